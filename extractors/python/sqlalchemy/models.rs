//! Which classes are mapped, and to which tables.

use cr_formats::inflect::{flask_sqlalchemy_2_snake, flask_sqlalchemy_snake};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{alembic, metadata};
use crate::python::objects::{is_true, library_bases, own_value};
use cr_rules::prelude::*;

#[derive(Default)]
struct Models {
    is_model: RefCell<FxHashMap<u64, bool>>,
    /// By the id of the model.
    columns: RefCell<FxHashSet<(u64, Name)>>,
    /// Classes that a decorator has made a declarative base.
    bases: RefCell<Vec<u64>>,
    /// The tables of classes that are mapped by a call.
    imperative: RefCell<FxHashMap<u64, Value>>,
}

pub fn install(kit: &mut Kit) {
    kit.names_tables(|cx, model| table(cx, model.class().filter(|class| is_model(cx, class))?));
    kit.on("Api.Table()", |cx, call| {
        let is_reflected = ["autoload_with", "autoload"].iter().any(|key| call.arguments().keyword(key).is_some());
        if !is_reflected && !alembic::holds(cx, call.site().file) {
            cx.defines(&Value::Term(call.clone()), call.site());
        }
        None
    });
    for path in ["Api.as_declarative()()", "Api.registry().as_declarative_base()()"] {
        kit.on(path, |cx, call| {
            cx.state::<Models>().bases.borrow_mut().push(call.arguments().at(0)?.class()?.id());
            None
        });
    }
    for path in ["Api.mapper()", "Api.registry().map_imperatively()"] {
        kit.on(path, |cx, call| {
            let (class, table) = (call.arguments().get(0, "class_")?.class()?, call.arguments().get(1, "local_table")?);
            cx.state::<Models>().imperative.borrow_mut().insert(class.id(), table.clone());
            cx.state::<Models>().is_model.borrow_mut().insert(class.id(), true);
            None
        });
    }
    kit.at(Phase::Finish, |cx| {
        all(cx).iter().for_each(|class| map_columns(cx, class));
        for class in all(cx).iter().filter(|class| class.own_field("__table__").is_none()) {
            if !cx.state::<Models>().imperative.borrow().contains_key(&class.id()) {
                cx.defines(&Value::Class(class.clone()), class.site());
            }
        }
    });
}

/// With those of its mixins. A parent that is mapped itself hands its own down.
fn map_columns(cx: &Cx, class: &Rc<Class>) {
    for owner in cx.ancestry(class).iter().filter(|it| it.id() == class.id() || !is_model(cx, it)) {
        for field in owner.syntax().fields.iter().filter(|field| is_column(cx, class, field.name)) {
            let value = own_value(cx, owner, &field.name).unwrap_or_default();
            let made =
                value.as_term().map(|it| it.arguments().keyword("sa_column").and_then(Value::as_term).unwrap_or(it));
            let named = made.filter(|it| it.name() != "Field").and_then(|it| it.arguments().get(0, "name")?.as_str());
            if cx.typed(&value, "Relationship").is_none() {
                let (rows, site) =
                    (Rows::Model(Value::Class(class.clone())), Site { line: field.line, ..owner.site() });
                cx.maps_column(rows, field.name, named.map_or(field.name, Name::from), site);
            }
        }
    }
}

pub fn all(cx: &Cx) -> Vec<Rc<Class>> {
    cx.classes().into_iter().filter(|class| !alembic::holds(cx, class.site().file) && is_model(cx, class)).collect()
}

pub fn is_model(cx: &Cx, class: &Rc<Class>) -> bool {
    let state = cx.state::<Models>();
    if let Some(known) = state.is_model.borrow().get(&class.id()) {
        return *known;
    }
    let is_model = is_mapped(cx, class);
    state.is_model.borrow_mut().insert(class.id(), is_model);
    is_model
}

fn is_mapped(cx: &Cx, class: &Rc<Class>) -> bool {
    if is_true(own_value(cx, class, "__abstract__")) {
        return false;
    }
    if cx.inherits(class, cx.type_named("SqlModel")) {
        return is_true(cx.class_keyword(class, "table"));
    }
    let bases = cx.bases(class);
    if bases.iter().filter_map(Value::as_term).any(|base| cx.has_type(base, cx.type_named("Root"))) {
        return false;
    }
    let decorated = cx.state::<Models>().bases.borrow().clone();
    let has_base = cx.inherits(class, cx.type_named("Base"))
        || cx.ancestry(class).iter().skip(1).any(|ancestor| decorated.contains(&ancestor.id()));
    // The base may come from a package that is not in the repository, or a decorator may map the class.
    let is_foreign = || {
        let is_unread = |base: &Value| base.is_vague() && base.as_term().is_none_or(|it| it.name() != "object");
        let mut above = cx.ancestry(class).into_iter().flat_map(|ancestor| cx.bases(&ancestor));
        !class.syntax().decorators.is_empty() || above.any(|base| is_unread(&base))
    };
    let has_columns = || class.syntax().fields.iter().any(|field| is_column(cx, class, field.name));
    has_base || class.own_field("__tablename__").is_some() && is_foreign() && has_columns()
}

pub fn is_column(cx: &Cx, class: &Rc<Class>, name: Name) -> bool {
    let state = cx.state::<Models>();
    if state.columns.borrow().contains(&(class.id(), name)) {
        return true;
    }
    let declares = |owner: &Rc<Class>| {
        let Some(field) = owner.field_named(name).filter(|_| !name.starts_with("__")) else { return false };
        let is_mapped = own_value(cx, owner, &name).is_some_and(|value| cx.typed(&value, "Mapped").is_some());
        let promises = |annotation| cx.evaluate_in(owner, annotation).as_term().is_some_and(|it| it.name() == "Mapped");
        is_mapped
            || field.annotation.as_ref().is_some_and(|it| cx.inherits(class, cx.type_named("SqlModel")) || promises(it))
    };
    let is_column = cx.ancestry(class).iter().any(declares);
    state.columns.borrow_mut().extend(is_column.then(|| (class.id(), name)));
    is_column
}

/// Whether a foreign key among the model's columns leads to the table of `target`.
pub fn refers_to(cx: &Cx, class: &Rc<Class>, target: &Rc<Class>) -> bool {
    let Some(target) = table(cx, target) else { return false };
    let leads_there = |key: &Value| {
        key.as_str().and_then(|it| it.rsplit('.').nth(1)).is_some_and(|it| Some(it) == target.name.as_str())
    };
    let holds_key = |column: Rc<Term>| {
        let keys =
            column.arguments().positional.iter().filter_map(Value::as_term).filter(|it| it.name() == "ForeignKey");
        keys.filter_map(|it| it.arguments().get(0, "column"))
            .chain(column.arguments().keyword("foreign_key"))
            .any(leads_there)
    };
    cx.ancestry(class).iter().any(|owner| {
        let values = owner.syntax().fields.iter().filter_map(|field| own_value(cx, owner, &field.name));
        values.filter_map(|it| cx.typed(&it, "Mapped")).any(holds_key)
    })
}

fn table(cx: &Cx, class: &Rc<Class>) -> Option<Table> {
    let mapped_to = cx.state::<Models>().imperative.borrow().get(&class.id()).cloned();
    if let Some(table) = mapped_to.or_else(|| own_value(cx, class, "__table__")) {
        return cx.table_of(&Value::Term(table.as_term().filter(|it| it.owner().is_none())?.clone()));
    }
    let parent = cx.ancestry(class).into_iter().skip(1).find(|ancestor| is_model(cx, ancestor));
    let is_flask = cx.inherits(class, cx.type_named("FlaskModel"));
    let by_convention = || {
        if cx.inherits(class, cx.type_named("SqlModel")) {
            return Some(Table::named(Value::text(class.short_name().to_lowercase())));
        }
        let [older, newer] = [flask_sqlalchemy_2_snake(class.short_name()), flask_sqlalchemy_snake(class.short_name())];
        let is_unread = |base: &Rc<Term>| {
            base.chain().any(|it| it.arguments().keyword("model_class").is_some_and(|it| cx.is_unread(it)))
        };
        let doubt = library_bases(cx, class).iter().any(is_unread).then_some("the option `model_class`");
        is_flask.then(|| cx.table_by_version(("flask-sqlalchemy", "3"), &older, &newer).doubted_by(doubt))
    };
    let named = match directive(cx, class, "__tablename__") {
        // Without a key of its own, a subclass shares its parent's table, even if it names another.
        _ if is_flask && parent.is_some() && !has_own_key(cx, class) => None,
        Some(name) => Some(name).filter(|name| !name.is_null()).map(Table::named),
        None => by_convention(),
    };
    let Some(named) = named else { return table(cx, &parent?) };
    let options = directive(cx, class, "__table_args__").unwrap_or_default().flatten();
    let is_metaclass = |it: &Rc<Class>| {
        cx.project()
            .read(it.site().file)
            .is_some_and(|it| it.contains("\"__tablename__\"") || it.contains(".__tablename__ ="))
    };
    let rewrites = |it: &Rc<Class>| {
        let has_hook = it.own_methods().iter().any(|it| it.name().is_some_and(|name| name == "__table_cls__"));
        has_hook || cx.class_keyword(it, "metaclass").is_some_and(|meta| meta.class().is_some_and(is_metaclass))
    };
    let named = named.doubted_by(cx.ancestry(class).iter().any(rewrites).then_some("a metaclass or `__table_cls__`"));
    Some(metadata::place(cx, class, named, options.iter().find_map(|options| options.get("schema"))))
}

/// A field or a `declared_attr` method. The field of a parent that is mapped itself is not inherited.
fn directive(cx: &Cx, class: &Rc<Class>, name: &str) -> Option<Value> {
    let given_to_base = library_bases(cx, class).into_iter().filter_map(|base| {
        ["cls", "model_class"]
            .iter()
            .find_map(|key| base.chain().find_map(|it| it.arguments().keyword(key))?.class())
            .cloned()
    });
    let owners: Vec<_> = cx.ancestry(class).into_iter().chain(given_to_base.flat_map(|it| cx.ancestry(&it))).collect();
    owners.iter().find_map(|owner| {
        if let Some(method) = owner.own_methods().into_iter().find(|it| it.name().is_some_and(|it| it == name)) {
            return Some(cx.call(&Value::Function(method.bound_to(Value::Class(class.clone()))), Arguments::default()));
        }
        owner.own_field(name).filter(|it| it.value.is_some() && (owner.id() == class.id() || !is_model(cx, owner)))?;
        Some(own_value(cx, owner, name).unwrap_or(Value::Null))
    })
}

fn has_own_key(cx: &Cx, class: &Rc<Class>) -> bool {
    let is_key =
        |column: Value| is_true(column.as_term().and_then(|it| it.arguments().keyword("primary_key").cloned()));
    class.syntax().fields.iter().filter_map(|field| own_value(cx, class, &field.name)).any(is_key)
}
