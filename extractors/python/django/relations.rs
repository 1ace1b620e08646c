//! Foreign keys and many-to-many fields, from both ends.

use rustc_hash::FxHashMap;

use super::{databases, models};
use crate::python::objects::own_value;
use cr_rules::prelude::*;

#[derive(Clone)]
pub struct Relation {
    pub target: Value,
    /// The model or table that joins the two.
    pub through: Option<Value>,
    pub is_many: bool,
}

/// By the id of the model, and the name under which it has the relation.
#[derive(Default)]
struct Relations(RefCell<FxHashMap<(u64, Name), Relation>>);

/// The models whose rows go with those of another, by its id.
#[derive(Default)]
struct Dependents(RefCell<FxHashMap<u64, Vec<Value>>>);

/// By the id of the value that stands for a join table.
#[derive(Default)]
struct Joining(RefCell<FxHashMap<u64, JoinTable>>);

#[derive(Clone)]
struct JoinTable {
    /// The model with the field.
    class: Rc<Class>,
    /// The field's `db_table`.
    stated: Option<Value>,
}

pub fn find(cx: &Cx, class: &Rc<Class>, name: Name) -> Option<Relation> {
    let relations = cx.state::<Relations>();
    cx.ancestry(class).iter().find_map(|owner| relations.0.borrow().get(&(owner.id(), name)).cloned())
}

/// Writes what is deleted with the rows of a model.
pub fn cascade(cx: &Cx, model: &Value) {
    let dependents = cx.state::<Dependents>();
    cx.cascades(model, |it| it.class().and_then(|it| dependents.0.borrow().get(&it.id()).cloned()).unwrap_or_default());
}

/// Notes the relations that the model declares or takes from abstract parents, and defines their join tables.
pub fn define(cx: &Cx, class: &Rc<Class>) {
    let ancestry = cx.ancestry(class);
    let has_table = |it: &&Rc<Class>| it.id() != class.id() && models::is_model(cx, it) && !models::is_abstract(cx, it);
    let of_parents: Vec<u64> =
        ancestry.iter().filter(has_table).flat_map(|it| cx.ancestry(it)).map(|it| it.id()).collect();
    let mut seen = Vec::new();
    for owner in ancestry.iter().filter(|it| models::is_model(cx, it) && !of_parents.contains(&it.id())) {
        for field in &owner.syntax().fields {
            if !seen.contains(&field.name) {
                seen.push(field.name);
                let site = Site { line: field.line, ..owner.site() };
                own_value(cx, owner, &field.name).map(|declared| define_field(cx, class, field.name, &declared, site));
            }
        }
    }
    if of_parents.is_empty() && cx.inherits(class, cx.type_named("WithPermissions")) {
        for name in ["groups", "user_permissions"].into_iter().filter(|name| !seen.contains(&Name::from(name))) {
            join_table(cx, class, name, None).inspect(|table| cx.defines(table, class.site()));
        }
    }
}

fn define_field(cx: &Cx, class: &Rc<Class>, name: Name, declared: &Value, site: Site) -> Option<()> {
    let is_many = cx.typed(declared, "ToMany").is_some();
    let field = cx.typed(declared, if is_many { "ToMany" } else { "ToOne" })?;
    let given = field.chain().find(|it| it.is_call())?.arguments();
    let through = match given.keyword("through") {
        Some(through) => target_of(cx, class, through),
        None if is_many => {
            let table = join_table(cx, class, &name, given.keyword("db_table"));
            table.inspect(|table| cx.defines(table, site))
        }
        None => None,
    };
    let (target, relations) = (target_of(cx, class, given.get(0, "to")?)?, cx.state::<Relations>());
    let forward = Relation { target: target.clone(), through: through.clone(), is_many };
    relations.0.borrow_mut().insert((class.id(), name), forward);
    if given.get(1, "on_delete").and_then(Value::as_term).is_some_and(|it| it.name() == "CASCADE") {
        cx.state::<Dependents>()
            .0
            .borrow_mut()
            .entry(target.class()?.id())
            .or_default()
            .push(Value::Class(class.clone()));
    }

    let lower = class.short_name().to_lowercase();
    let is_single = field.name() == "OneToOneField";
    let related =
        given.keyword("related_name").cloned().or_else(|| models::meta_option(cx, class, "default_related_name"));
    let names = match related.as_ref().and_then(Value::as_str) {
        Some(related) => vec![related.replace("%(class)s", &lower).replace("%(model_name)s", &lower)],
        None => vec![format!("{lower}_set"), lower],
    };
    let reverse = Relation { target: Value::Class(class.clone()), through, is_many: !is_single };
    for name in names {
        relations.0.borrow_mut().entry((target.class()?.id(), name.into())).or_insert(reverse.clone());
    }
    Some(())
}

/// A value that stands for the join table of a field, which is named late, as a model is.
fn join_table(cx: &Cx, class: &Rc<Class>, field: &str, stated: Option<&Value>) -> Option<Value> {
    let joining = cx.wrap(Value::text(field), cx.type_named("django-orm::Joining"));
    cx.state::<Joining>()
        .0
        .borrow_mut()
        .insert(joining.id()?, JoinTable { class: class.clone(), stated: stated.cloned() });
    Some(joining)
}

pub fn name_join_table(cx: &Cx, value: &Value) -> Option<Table> {
    let JoinTable { class, stated } = cx.state::<Joining>().0.borrow().get(&value.id()?).cloned()?;
    let (own, field) = (models::table(cx, &class)?, value.as_term()?.owner()?.as_str()?);
    let table = match stated {
        Some(name) => name.as_text().map_or(Table::named(name.clone()), Table::written),
        None => {
            let name = cx.concat([(own.name.clone(), "table"), (Value::text(format!("_{field}")), "")]);
            let table = name.as_str().map_or(Table::named(name.clone()), |name| databases::shortened(cx, name));
            Table { schema: own.schema, ..table }.doubted_by(own.doubt)
        }
    };
    Some(table.on(Some(databases::of_model(cx, &class))))
}

fn target_of(cx: &Cx, class: &Rc<Class>, named: &Value) -> Option<Value> {
    match named.as_str() {
        Some("self") => Some(Value::Class(class.clone())),
        Some(name) => models::named(cx, name, class.site().file).map(Value::Class),
        None => models::model(cx, named),
    }
}
