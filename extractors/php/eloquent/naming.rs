//! The table of a model.

use cr_formats::inflect::{laravel_plural_studly, laravel_singular, laravel_snake};
use rustc_hash::FxHashMap;

use super::migrations::Created;
use crate::machinery::prelude::*;
use crate::php::callables::{attribute_value, short_name, table_written};
use crate::php::laravel::connections::table_prefix;

/// The tables of packages' models that do not follow the convention.
const PACKAGE_TABLES: [(&str, &str); 4] = [
    ("DatabaseNotification", "notifications"),
    ("Client", "oauth_clients"),
    ("Token", "oauth_access_tokens"),
    ("Activity", "activity_log"),
];

/// The tables that relations give to their pivot models, by the model's id.
#[derive(Default)]
pub struct PivotModels(pub RefCell<FxHashMap<u64, Value>>);

pub fn install(kit: &mut Kit) {
    kit.names_tables(|cx, value| {
        let class =
            value.class().filter(|class| is_model(cx, class) && !cx.inherits(class, cx.type_named("Tableless")))?;
        let name = table_name(cx, class).unwrap_or_default();
        Some(with_prefix(cx, &name))
    });
    kit.at(Phase::Finish, |cx| {
        for class in cx.classes().iter().filter(|it| it.is_concrete() && cx.owns(it.site().file) && is_model(cx, it)) {
            let is_bare_pivot = cx.inherits(class, cx.type_named("Pivot")) && stated_name(cx, class).is_none();
            if !is_bare_pivot && class.syntax().name.is_some() && table_name(cx, class).is_some() {
                cx.defines(&Value::Class(class.clone()), class.site());
            }
        }
    });
}

pub fn is_model(cx: &Cx, class: &Rc<Class>) -> bool {
    cx.inherits(class, cx.type_named("Model"))
}

/// The table that a name stands for on the default connection.
pub fn with_prefix(cx: &Cx, name: &Value) -> Table {
    let (table, prefix) = (table_written(name), table_prefix(cx));
    let prefixed = |name: &Value| name.as_text().map_or(name.clone(), |name| Text::concat([&prefix, name]).into());
    Table { name: table.name.map(prefixed), ..table }
}

/// Reads or writes a model, or a table by its name.
pub fn access(cx: &Cx, verb: Verb, subject: &Value) {
    for subject in subject.flatten() {
        match subject {
            Value::Text(_) => cx.access_table(verb, with_prefix(cx, &subject)),
            model => cx.access(verb, &model),
        }
    }
}

fn table_name(cx: &Cx, class: &Rc<Class>) -> Option<Value> {
    let Some(method) = cx.find_method(class, "getTable").filter(|_| class.is_concrete()) else {
        return inherited_name(cx, class);
    };
    let name = cx.call(&Value::Function(method.bound_to(cx.assumed_instance(class))), Arguments::default());
    // `$this->table ?? …` leaves an unknown alternative beside the name.
    let known: Vec<_> = name.alternatives().iter().filter(|it| it.as_text().is_some()).cloned().collect();
    (!known.is_empty() || !is_base(cx, class)).then(|| Value::either(known))
}

/// What Eloquent's own `getTable` gives. Nothing for a class that is only there to be extended.
pub fn inherited_name(cx: &Cx, class: &Rc<Class>) -> Option<Value> {
    if let Some(name) =
        stated_name(cx, class).or_else(|| cx.state::<PivotModels>().0.borrow().get(&class.id()).cloned())
    {
        return Some(name);
    }
    if cx.inherits(class, cx.type_named("ChildModel")) {
        let root =
            cx.ancestry(class).into_iter().find(|it| is_model(cx, it) && !cx.inherits(it, cx.type_named("ChildModel")));
        return Some(Value::text(conventional_name(cx, &root?)));
    }
    let mut bases = cx.ancestry(class).into_iter().flat_map(|it| cx.bases(&it));
    if let Some(package) = bases.find_map(|base| cx.typed(&base, "PackageModel").filter(|_| base.as_term().is_some())) {
        let model = short_name(package.name().as_str());
        let listed = PACKAGE_TABLES.iter().find(|(name, _)| *name == model);
        return Some(
            listed.map_or_else(|| Value::text(laravel_snake(&laravel_plural_studly(model))), |it| Value::text(it.1)),
        );
    }
    (!is_base(cx, class)).then(|| Value::text(conventional_name(cx, class)))
}

/// `$table`, as it is declared or as the constructor sets it.
fn stated_name(cx: &Cx, class: &Rc<Class>) -> Option<Value> {
    let constructed = cx.assumed_instance(class).get("table");
    let declared =
        || ["table", "collection"].iter().find_map(|name| cx.declared_value(class, name).filter(|it| !it.is_null()));
    let attribute = || attribute_value(cx, class, "eloquent::TableAttribute").filter(|it| it.as_text().is_some());
    constructed.or_else(declared).or_else(attribute)
}

fn conventional_name(cx: &Cx, class: &Rc<Class>) -> String {
    match cx.inherits(class, cx.type_named("Pivot")) {
        true => laravel_snake(&laravel_singular(class.short_name())),
        false => laravel_snake(&laravel_plural_studly(class.short_name())),
    }
}

/// A shared base need not be declared abstract. It is told by having subclasses, and no table in the migrations.
pub fn is_base(cx: &Cx, class: &Rc<Class>) -> bool {
    let created = cx.state::<Created>();
    let created = created.0.borrow();
    if !class.is_concrete() || created.contains(&conventional_name(cx, class)) {
        return !class.is_concrete();
    }
    let name = class.short_name();
    let is_named_as_one = matches!(name, "Model" | "BaseModel" | "AbstractModel" | "Eloquent");
    let is_likely =
        !created.is_empty() || name.ends_with("Model") || name.starts_with("Base") || name.starts_with("Abstract");
    is_named_as_one || is_likely && !cx.descendants(class).is_empty()
}
