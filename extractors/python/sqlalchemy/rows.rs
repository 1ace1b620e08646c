//! The attributes of models and rows. A relationship loads when it is read, and a session saves what is assigned.

use cr_resolve::Attribute;
use rustc_hash::FxHashMap;

use super::models;
use super::queries::{access, query_of};
use crate::python::lazy_reads;
use crate::python::objects::{is_true, own_value};
use cr_rules::prelude::*;

#[derive(Clone)]
struct Relationship {
    target: Rc<Class>,
    secondary: Option<Value>,
    /// Nothing where only the foreign keys tell.
    is_many: Option<bool>,
    /// Its rows are deleted with their owner.
    is_owned: bool,
    /// Nothing that is done to it is stored.
    is_view: bool,
}

#[derive(Default)]
struct Relationships {
    /// By the id of the model, and the name under which it has the relationship.
    by_name: RefCell<FxHashMap<(u64, Name), Relationship>>,
    /// The join table of a collection that has been read, by its id.
    secondaries: RefCell<FxHashMap<u64, Value>>,
}

/// The attributes that each model's constructor assigns, by the id of the model.
#[derive(Default)]
struct Initialized(RefCell<FxHashMap<u64, Vec<Name>>>);

pub fn install(kit: &mut Kit) {
    kit.at(Phase::Loaded, note_relationships);
    kit.on_attribute(attribute);
    kit.on("SqlModel.{model_validate,from_orm,parse_obj}()", |cx, call| {
        Some(cx.call(&Value::Class(call.owner()?.class()?.clone()), Arguments::unknown()))
    });
    kit.on("SqlModel.sqlmodel_update()", |cx, call| access(cx, Verb::Writes, call.owner()?));
    kit.on("Attributes.{flag_modified,set_attribute}()", |cx, call| {
        let (rows, name) = (call.arguments().get(0, "instance")?, call.arguments().get(1, "key")?);
        let loaded = rows.alternatives().iter().filter(|it| it.as_object().is_some_and(|it| it.is_assumed()));
        for class in loaded.filter_map(Value::class).filter(|it| models::is_model(cx, it)) {
            assign(cx, class, name.to_key().unwrap_or_default());
        }
        None
    });
    kit.on("Related.{append,add,extend,remove,clear,add_all}()", |cx, call| {
        let secondary = cx.state::<Relationships>().secondaries.borrow().get(&call.receiver()?.id()).cloned();
        cx.access(Verb::Writes, secondary.as_ref().or(call.owner())?);
        Some(Value::Null)
    });
}

/// States that rows are written, with the new rows that they were made with.
pub fn save(cx: &Cx, rows: &Value) -> Option<Value> {
    for row in rows.flatten() {
        match &row {
            Value::Unknown => cx.access(Verb::Writes, &row),
            Value::Object(object) => {
                let held =
                    object.values().into_iter().flat_map(|value| value.flatten()).filter(|_| !object.is_assumed());
                let new = held.filter(|it| it.as_object().is_some_and(|it| !it.is_assumed()));
                access(cx, Verb::Writes, &cx.list([row.clone()].into_iter().chain(new)));
            }
            Value::Term(term) => drop(term.owner().map(|owner| access(cx, Verb::Writes, owner))),
            _ => {}
        }
    }
    None
}

/// Writes what a session deletes with these rows.
pub fn cascade(cx: &Cx, rows: &Value) {
    let relationships = cx.state::<Relationships>();
    let owned = |row: &Value| {
        let (all, ancestry) =
            (relationships.by_name.borrow(), row.class().map(|it| cx.ancestry(it)).unwrap_or_default());
        let fields = ancestry.iter().flat_map(|class| class.syntax().fields.iter().map(|it| (class.id(), it.name)));
        fields
            .filter_map(|it| all.get(&it))
            .filter(|it| it.is_owned)
            .map(|it| Value::Class(it.target.clone()))
            .collect()
    };
    rows.flatten().iter().for_each(|row| cx.cascades(row, owned));
}

fn attribute(cx: &Cx, attribute: &Attribute) -> Option<Value> {
    let Attribute { class, name, holder, is_assigned } = *attribute;
    if !models::is_model(cx, class) {
        return None;
    }
    let model = Value::Class(class.clone());
    let is_loaded = holder.as_object().is_some_and(|row| row.is_assumed());
    if is_assigned {
        is_loaded.then(|| assign(cx, class, name));
        return None;
    }
    if is_loaded && name == "__init__" {
        construct_again(cx, class);
    }
    let relationship = relationship(cx, class, name);
    let column_of = |model: Value| cx.wrap(model, cx.type_named("Column"));
    match (name.as_str(), relationship) {
        // A `declared_attr` method is given the class, and evaluated with an instance.
        ("__name__", _) => Some(Value::text(class.short_name())),
        ("query", _) if cx.find_method(class, "query").is_none() => {
            let query = query_of(cx, model.clone());
            lazy_reads::start(cx, query.id()?, &model);
            Some(query)
        }
        (_, Some(relationship)) if holder.as_object().is_some() => Some(load(cx, relationship, is_loaded)),
        (_, Some(Relationship { target, secondary, .. })) => {
            Some(column_of(cx.list([Value::Class(target)].into_iter().chain(secondary))))
        }
        _ if !models::is_column(cx, class, name) => None,
        _ => Some(if holder.as_object().is_some() { Value::Unknown } else { column_of(model) }),
    }
}

fn relationship(cx: &Cx, class: &Rc<Class>, name: Name) -> Option<Relationship> {
    let relationships = cx.state::<Relationships>();
    cx.ancestry(class).iter().find_map(|it| relationships.by_name.borrow().get(&(it.id(), name)).cloned())
}

/// An attribute of a loaded row is assigned.
fn assign(cx: &Cx, class: &Rc<Class>, name: Name) {
    let Some((written, is_certain)) = written_by(cx, class, name) else { return };
    // An instance that stands for loaded rows is given its constructor's assignments too.
    if cx.actor(&Value::Null).symbol.is_some_and(|it| it.function.is_some_and(|it| it == "__init__")) {
        let state = cx.state::<Initialized>();
        let mut all = state.0.borrow_mut();
        let names = all.entry(class.id()).or_default();
        if !names.contains(&name) {
            names.push(name);
        }
    } else {
        cx.changes_row(&Value::Class(class.clone()), &written, is_certain);
    }
}

/// `row.__init__(…)` updates a loaded row. The caller writes, as the constructor also makes rows that are never saved.
fn construct_again(cx: &Cx, class: &Rc<Class>) {
    let model = Value::Class(class.clone());
    let names = cx.state::<Initialized>().0.borrow().get(&class.id()).cloned().unwrap_or_default();
    let (related, own): (Vec<_>, Vec<_>) = names.into_iter().partition(|it| relationship(cx, class, *it).is_some());
    // A base class or a decorator may assign the keywords.
    cx.changes_row(&model, &model, own.iter().any(|it| !it.is_empty()));
    for (written, _) in related.into_iter().filter_map(|it| written_by(cx, class, it)) {
        cx.changes_row(&model, &written, false);
    }
}

/// The model or table that stores an attribute, and whether that is certain.
fn written_by(cx: &Cx, class: &Rc<Class>, name: Name) -> Option<(Value, bool)> {
    let model = Value::Class(class.clone());
    match relationship(cx, class, name) {
        None if name.is_empty() => Some((model, false)),
        None => models::is_column(cx, class, name).then_some((model, true)),
        Some(Relationship { is_view: true, .. }) => None,
        Some(Relationship { secondary: Some(secondary), .. }) => Some((secondary, true)),
        // The side that holds the foreign key is updated.
        Some(Relationship { target, is_many, .. }) => {
            Some(match (models::refers_to(cx, class, &target), models::refers_to(cx, &target, class)) {
                (true, false) => (model, true),
                (false, true) => (Value::Class(target), true),
                _ if is_many == Some(true) => (Value::Class(target), false),
                _ => (model, false),
            })
        }
    }
}

fn load(cx: &Cx, relationship: Relationship, is_loaded: bool) -> Value {
    let target = Value::Class(relationship.target.clone());
    if is_loaded {
        cx.access(Verb::Reads, &target);
        relationship.secondary.iter().for_each(|secondary| cx.access(Verb::Reads, secondary));
    }
    let (one, many) = (cx.assumed_instance(&relationship.target), query_of(cx, target));
    cx.state::<Relationships>().secondaries.borrow_mut().extend(many.id().zip(relationship.secondary));
    match relationship.is_many {
        Some(true) => many,
        Some(false) => one,
        None => Value::either([one, many]),
    }
}

fn note_relationships(cx: &Cx) {
    let (models, state) = (models::all(cx), cx.state::<Relationships>());
    let by_name: FxHashMap<_, _> = models.iter().map(|class| (class.short_name(), class)).collect();
    let model_in = |named: &Value| match named {
        Value::Function(_) => cx.call(named, Arguments::default()).class().cloned(),
        Value::Text(name) => by_name.get(name.as_str()?.rsplit('.').next()?).map(|class| (*class).clone()),
        other => other.class().cloned(),
    };
    for class in &models {
        for field in &class.syntax().fields {
            let Some(call) = own_value(cx, class, &field.name).and_then(|it| cx.typed(&it, "Relationship")) else {
                continue;
            };
            let given = call.arguments();
            let annotated = field.annotation.as_ref().map(innermost_name);
            let named = given.get(0, "argument").cloned().or(annotated.map(|(name, _)| Value::text(name)));
            let Some(target) = named.as_ref().and_then(model_in) else { continue };
            let secondary = given.get(1, "secondary").or(given.keyword("link_model"));
            let secondary = secondary
                .map(|it| if it.as_function().is_some() { cx.call(it, Arguments::default()) } else { it.clone() });
            let secondary = secondary.filter(|it| !it.is_vague());
            let is_many = given.keyword("uselist").and_then(Value::as_bool).or(annotated.map(|(_, is_many)| is_many));
            let is_many = is_many.or(secondary.as_ref().map(|_| true));
            let is_view = is_true(given.keyword("viewonly").cloned());
            let backref =
                given.keyword("backref").map(|it| it.as_term().and_then(|it| it.arguments().at(0)).unwrap_or(it));
            if let Some(backref) = backref.and_then(Value::to_key) {
                let reverse = Relationship {
                    target: class.clone(),
                    secondary: secondary.clone(),
                    is_many: None,
                    is_owned: false,
                    is_view,
                };
                state.by_name.borrow_mut().insert((target.id(), backref), reverse);
            }
            let cascade = given.keyword("cascade").and_then(Value::as_str).unwrap_or_default();
            let is_owned = cascade.split(',').any(|it| ["all", "delete"].contains(&it.trim()))
                || given.keyword("cascade_delete").and_then(Value::as_bool) == Some(true);
            state
                .by_name
                .borrow_mut()
                .insert((class.id(), field.name), Relationship { target, secondary, is_many, is_owned, is_view });
        }
    }
}

/// The `Book` of `Mapped[list["Book"]]`, and whether a collection holds it. It is often imported for type checkers
/// alone, or not at all.
fn innermost_name(annotation: &cr_syntax::Expr) -> (Name, bool) {
    use cr_syntax::{Expr, Item};
    match annotation {
        Expr::Name(name) | Expr::Member { name, .. } => (*name, false),
        Expr::List(items) if let Some(Item::One(last)) = items.last() => innermost_name(last),
        Expr::Index { object, index, .. } => {
            let (name, is_many) = innermost_name(index);
            (name, is_many || !["Mapped", "Optional"].contains(&innermost_name(object).0.as_str()))
        }
        _ => (Name::default(), false),
    }
}
