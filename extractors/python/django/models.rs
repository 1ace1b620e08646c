//! Which classes are models, and the names of their tables.
//!
//! A model is a value: one of the program's classes, or for one of Django's own the name of its table.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::{apps, databases, migrations, operations, relations, settings};
use crate::python::objects::{inner_option, is_true, library_bases, own_value, package_of};
use cr_rules::prelude::*;

const BUILT_IN: [(&str, &str); 6] = [
    ("User", "auth_user"),
    ("Group", "auth_group"),
    ("Permission", "auth_permission"),
    ("ContentType", "django_content_type"),
    ("Session", "django_session"),
    ("Site", "django_site"),
];

#[derive(Default)]
struct Models {
    is_model: RefCell<FxHashMap<u64, bool>>,
    /// Every model that is not abstract, by its name in lower case.
    by_name: RefCell<FxHashMap<String, Vec<Rc<Class>>>>,
    is_loaded: Cell<bool>,
    /// The `_meta` of each model that the program has asked for it, by the model's id.
    options: RefCell<FxHashMap<u64, Value>>,
}

pub fn install(kit: &mut Kit) {
    kit.names_tables(|cx, model| {
        let class = model.class().filter(|class| is_model(cx, class))?;
        Some(table(cx, class)?.on(Some(databases::of_model(cx, class))))
    });
    kit.on("django.db.models.signals.class_prepared", |cx, signal| {
        mentions_table(cx, signal.site().file)
            .then(|| cx.doubt_all(FactKind::Tables, "a receiver of `class_prepared`"));
        None
    });
    kit.on("Options.app_label", |cx, member| {
        Some(Value::text(label_of(cx, member.owner()?.class().filter(|_| is_loaded(cx))?)))
    });
    kit.on("Options.object_name", |_, member| Some(Value::text(member.owner()?.class()?.short_name())));
    kit.names_tables(relations::name_join_table);
    kit.at(Phase::Loaded, define_tables);
    kit.on("Options.model_name", |_, member| Some(Value::text(member.owner()?.class()?.short_name().to_lowercase())));
    kit.on("Options.db_table", |cx, member| Some(table(cx, member.owner()?.class().filter(|_| is_loaded(cx))?)?.name));
    kit.on("django.contrib.auth.get_user_model()", |cx, _| {
        let custom = settings::located(cx, "AUTH_USER_MODEL");
        let Some((name, file)) = custom.filter(|(name, _)| name.as_str() != Some("auth.User")) else {
            return Some(crate::python::objects::imported(cx, cx.site().file, "django.contrib.auth.models.User"));
        };
        named(cx, name.as_str()?, file).map(Value::Class)
    });
    kit.on("django.apps.apps.get_model()", |cx, call| {
        let words: Option<Vec<_>> = call.arguments().values().take(2).map(Value::as_str).collect();
        named(cx, &words?.join("."), call.site().file).map(Value::Class)
    });
}

/// The model's `_meta`.
pub fn options(cx: &Cx, class: &Rc<Class>) -> Value {
    let made = || cx.wrap(Value::Class(class.clone()), cx.type_named("django-orm::Options"));
    cx.state::<Models>().options.borrow_mut().entry(class.id()).or_insert_with(made).clone()
}

fn mentions_table(cx: &Cx, file: FileId) -> bool {
    cx.project().read(file).is_some_and(|text| text.contains("db_table"))
}

pub fn is_loaded(cx: &Cx) -> bool {
    cx.state::<Models>().is_loaded.get()
}

/// It extends Django's model, or a library's class while it declares Django's fields.
pub fn is_model(cx: &Cx, class: &Rc<Class>) -> bool {
    let state = cx.state::<Models>();
    if let Some(known) = state.is_model.borrow().get(&class.id()) {
        return *known;
    }
    state.is_model.borrow_mut().insert(class.id(), false);
    let has_fields = |owner: &Rc<Class>| {
        owner.syntax().fields.iter().any(|field| match &field.value {
            Some(cr_syntax::Expr::Call(call)) if !matches!(call.callee, cr_syntax::Expr::Call(_)) => {
                is_field_class(cx, &cx.evaluate_in(owner, &call.callee))
            }
            _ => false,
        })
    };
    let has_foreign_base = || {
        let is_plain = |base: &Rc<Term>| ["global", "abc", "typing", "django"].contains(&package_of(base).as_str());
        let imports_django = |it: &cr_syntax::Summary| it.dependencies.iter().any(|it| it.starts_with("django."));
        cx.project().summary(class.site().file).is_some_and(imports_django)
            && !library_bases(cx, class).iter().all(is_plain)
    };
    let is_model = cx.inherits(class, cx.type_named("django-orm::Model"))
        || has_foreign_base() && cx.ancestry(class).iter().any(has_fields);
    state.is_model.borrow_mut().insert(class.id(), is_model);
    is_model
}

fn is_field_class(cx: &Cx, callee: &Value) -> bool {
    let Some(term) = callee.as_term().filter(|it| it.name().ends_with("Field") || it.name() == "ForeignKey") else {
        return false;
    };
    term.parent().is_some_and(|module| cx.has_type(module, cx.type_named("django-orm::Models")))
}

/// It is the only option that a `Meta` does not inherit.
pub fn is_abstract(cx: &Cx, class: &Rc<Class>) -> bool {
    is_true(own_value(cx, class, "Meta").and_then(|meta| own_value(cx, meta.class()?, "abstract")))
}

/// The model that a value is: a class, or one of Django's own.
pub fn model(cx: &Cx, value: &Value) -> Option<Value> {
    match value {
        Value::Term(term) if package_of(term) == "django" && !term.is_call() => {
            BUILT_IN.iter().find(|(name, _)| term.name() == *name).map(|(_, table)| Value::text(table))
        }
        _ => value.class().filter(|class| is_model(cx, class)).cloned().map(Value::Class),
    }
}

/// The model that `Book` or `library.Book` names.
pub fn named(cx: &Cx, name: &str, from: FileId) -> Option<Rc<Class>> {
    let (label, name) = name.rsplit_once('.').map_or((None, name), |(label, name)| (Some(label), name));
    if !is_loaded(cx) {
        return named_while_loading(cx, label?, name);
    }
    let label = label.map_or_else(|| apps::label_of(cx, from), str::to_owned);
    let candidates = cx.state::<Models>().by_name.borrow().get(&name.to_lowercase()).cloned()?;
    candidates.into_iter().find(|class| label_of(cx, class) == label)
}

/// Django has imported every application's models before anything may ask for one.
fn named_while_loading(cx: &Cx, label: &str, name: &str) -> Option<Rc<Class>> {
    let endings = [format!("/{label}/models.py"), format!("/{label}/models/__init__.py")];
    let holds = |file: &FileId| endings.iter().any(|ending| format!("/{}", cx.project().path(*file)).ends_with(ending));
    let file = cx.files().into_iter().find(holds)?;
    cx.member(&Value::Module(cx.module(file)), name.into()).class().cloned()
}

fn label_of(cx: &Cx, class: &Rc<Class>) -> String {
    let declared = meta_option(cx, class, "app_label");
    declared.as_ref().and_then(Value::as_str).map_or_else(|| apps::label_of(cx, class.site().file), str::to_owned)
}

/// A model without a `Meta` takes that of its abstract parent.
pub fn meta_option(cx: &Cx, class: &Rc<Class>, name: &str) -> Option<Value> {
    let owner = cx.ancestry(class).into_iter().find(|owner| owner.own_field("Meta").is_some())?;
    inner_option(cx, &owner, "Meta", name).filter(|_| owner.id() == class.id() || is_abstract(cx, &owner))
}

pub fn table(cx: &Cx, class: &Rc<Class>) -> Option<Table> {
    if is_abstract(cx, class) {
        return None;
    }
    if is_true(meta_option(cx, class, "proxy")) {
        let is_concrete =
            |it: &&Rc<Class>| is_model(cx, it) && !is_abstract(cx, it) && !is_true(meta_option(cx, it, "proxy"));
        return match cx.ancestry(class).iter().skip(1).find(is_concrete) {
            Some(parent) => table(cx, parent),
            None => library_bases(cx, class).into_iter().find_map(|it| model(cx, &Value::Term(it))).map(Table::named),
        };
    }
    let options = cx.state::<Models>().options.borrow().get(&class.id()).cloned();
    let assigned = options.and_then(|it| cx.assigned_to(it.as_term()?).into_iter().find(|(key, _)| key == "db_table"));
    let table = match assigned.map(|(_, name)| name).or_else(|| meta_option(cx, class, "db_table")) {
        Some(Value::Text(name)) if name.literal().contains('"') => Table::written(&name),
        Some(name) => Table::named(name),
        None => databases::shortened(cx, &format!("{}_{}", label_of(cx, class), class.short_name().to_lowercase())),
    };
    let metaclass = cx.ancestry(class).iter().find_map(|it| cx.class_keyword(it, "metaclass"));
    let renames = metaclass.is_some_and(|meta| meta.class().is_some_and(|it| mentions_table(cx, it.site().file)));
    let has_prefix = cx.depends_on("django-db-prefix") && settings::setting(cx, "DB_PREFIX").is_some();
    Some(table.doubted_by(renames.then_some("a metaclass")).doubted_by(has_prefix.then_some("the setting `DB_PREFIX`")))
}

fn define_tables(cx: &Cx) {
    let has_table = |it: &Rc<Class>| !migrations::holds(cx, it.site().file) && is_model(cx, it) && !is_abstract(cx, it);
    let (state, classes): (_, Vec<_>) = (cx.state::<Models>(), cx.classes().into_iter().filter(has_table).collect());
    for class in &classes {
        state.by_name.borrow_mut().entry(class.short_name().to_lowercase()).or_default().push(class.clone());
    }
    state.is_loaded.set(true);
    for class in cx.classes().into_iter().filter(|it| !migrations::holds(cx, it.site().file) && is_model(cx, it)) {
        for (field, column) in class.syntax().fields.iter().filter_map(|it| Some((it, operations::column_of(it)?))) {
            let site = Site { line: field.line, ..class.site() };
            cx.maps_column(Rows::Model(Value::Class(class.clone())), field.name, Name::from(&column), site);
        }
    }
    for class in &classes {
        super::queries::note_managers(cx, class);
        if !is_true(meta_option(cx, class, "proxy")) {
            cx.defines(&Value::Class(class.clone()), class.site());
            relations::define(cx, class);
        }
    }
}
