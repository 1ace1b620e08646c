//! Managers, query sets and rows.

use cr_resolve::Attribute;
use rustc_hash::FxHashMap;

use super::{models, relations};
use crate::python::lazy_reads;
use crate::python::objects::{is_element, library_bases};
use cr_rules::prelude::*;

#[derive(Default)]
struct Queries {
    /// The program's manager and query set classes, by the id of each model that uses them.
    custom: RefCell<FxHashMap<u64, Vec<Rc<Class>>>>,
    /// The models that use each such class, by its id.
    users: RefCell<FxHashMap<u64, Vec<Value>>>,
    /// An instance of such a class for a model, by the ids of both.
    instances: RefCell<FxHashMap<(u64, u64), Value>>,
    /// The join table of a related manager, by its id.
    through: RefCell<FxHashMap<u64, Value>>,
    /// What the write of a row's latest `save` or `delete` goes through, by the row's id. Its arguments come later.
    saving: RefCell<FxHashMap<u64, Value>>,
}

pub fn install(kit: &mut Kit) {
    kit.on_attribute(attribute);
    kit.on("django.contrib.*.models.*.objects", |cx, member| {
        Some(manager(cx, models::model(cx, &Value::Term(member.parent()?.clone()))?))
    });
    kit.on("Query.*", member_of_query);
    kit.on_database("Query.*()", call_on_query);
    kit.on_database("Model.{save,asave,delete,adelete}()", |cx, call| {
        if let Some(alias) = call.arguments().keyword("using").filter(|it| it.as_text().is_some()) {
            let saving = cx.state::<Queries>().saving.borrow().get(&call.owner()?.id()?).cloned();
            saving.into_iter().chain([Value::Term(call.clone())]).for_each(|it| cx.works_through(&it, alias));
        }
        cx.access(Verb::Writes, &models::model(cx, call.owner()?)?);
        None
    });
    kit.on("django.shortcuts.{get_object_or_404,aget_object_or_404,get_list_or_404}()", get_or_fail);
    kit.on("rest_framework.generics.get_object_or_404()", get_or_fail);
}

pub fn manager(cx: &Cx, model: Value) -> Value {
    cx.wrap(model, cx.type_named("Manager"))
}

pub fn row(cx: &Cx, model: &Value) -> Value {
    model.map(|model| model.class().map(|class| cx.assumed_instance(class)).unwrap_or_default())
}

/// The model of a query set, or the model itself.
pub fn model_of(cx: &Cx, value: &Value) -> Option<Value> {
    if let Some(model) = models::model(cx, value) {
        return Some(model);
    }
    let query = cx.typed(value, "Query")?;
    let Some(owner) = query.owner() else { return models::model(cx, query.type_arguments().first()?) };
    let Some(custom) = owner.class().filter(|class| !models::is_model(cx, class)) else { return Some(owner.clone()) };
    let made = query.chain().filter(|it| it.is_call()).last();
    let given = made.and_then(|made| models::model(cx, made.arguments().get(0, "model")?));
    let only_user =
        || cx.state::<Queries>().users.borrow().get(&custom.id()).filter(|it| it.len() == 1)?.first().cloned();
    owner.get("model").or(given).or_else(only_user)
}

/// Notes which of the program's classes the model's managers are made of.
pub fn note_managers(cx: &Cx, class: &Rc<Class>) {
    let state = cx.state::<Queries>();
    let fields =
        cx.ancestry(class).into_iter().flat_map(|it| it.syntax().fields.iter().map(|it| it.name).collect::<Vec<_>>());
    let declared = fields.filter_map(|name| cx.declared_value(class, &name)).filter(|it| is_manager(cx, it));
    let mut custom: Vec<Rc<Class>> = Vec::new();
    for manager in declared {
        let mut terms: Vec<_> = manager.as_term().into_iter().cloned().collect();
        terms.extend(manager.class().map(|class| library_bases(cx, class)).unwrap_or_default());
        let parts = terms
            .iter()
            .flat_map(|term| term.chain())
            .flat_map(|it| it.arguments().at(0).into_iter().chain(it.owner()));
        for part in [&manager].into_iter().chain(parts).filter_map(Value::class) {
            if !custom.iter().any(|known| known.id() == part.id()) {
                custom.push(part.clone());
                state.users.borrow_mut().entry(part.id()).or_default().push(Value::Class(class.clone()));
            }
        }
    }
    state.custom.borrow_mut().insert(class.id(), custom);
}

fn is_manager(cx: &Cx, declared: &Value) -> bool {
    let is_named_so = |it: &Rc<Term>| it.name().ends_with("Manager") && it.name() != "TaggableManager";
    cx.typed(declared, "Manager").is_some() || cx.as_library(declared).is_some_and(|it| is_named_so(&it))
}

fn attribute(cx: &Cx, attribute: &Attribute) -> Option<Value> {
    let Attribute { class, name, holder, .. } = *attribute;
    if attribute.is_assigned || !models::is_model(cx, class) {
        return None;
    }
    let model = Value::Class(class.clone());
    if name == "_meta" {
        return Some(models::options(cx, class));
    }
    let Some(instance) = holder.as_object() else {
        let is_implied = ["objects", "_default_manager", "_base_manager"].contains(&name.as_str());
        let is_declared = || cx.declared_value(class, &name).is_some_and(|it| is_manager(cx, &it));
        return if is_implied || is_declared() { Some(manager(cx, model)) } else { descriptor(cx, class, name) };
    };
    // The caller writes, also where the model overrides the method.
    if ["save", "asave", "delete", "adelete"].contains(&name.as_str()) {
        let saving = cx.wrap(Value::Null, Default::default());
        cx.through(&saving, || {
            cx.access(Verb::Writes, &model);
            name.ends_with("delete").then(|| relations::cascade(cx, &model));
        });
        cx.state::<Queries>().saving.borrow_mut().insert(instance.id(), saving);
        return None;
    }
    let relation = relations::find(cx, class, name).filter(|_| cx.find_method(class, &name).is_none())?;
    if !relation.is_many {
        instance.is_assumed().then(|| cx.access(Verb::Reads, &relation.target));
        return Some(row(cx, &relation.target));
    }
    let related = manager(cx, relation.target);
    cx.state::<Queries>().through.borrow_mut().extend(related.id().zip(relation.through));
    Some(related)
}

/// A many-to-many field as the class has it: `Post.tags.through` is the model of the join table.
fn descriptor(cx: &Cx, class: &Rc<Class>, name: Name) -> Option<Value> {
    let through = match relations::find(cx, class, name)?.through? {
        model @ Value::Class(_) => model,
        table => cx.dictionary([("objects".into(), manager(cx, table))]),
    };
    Some(cx.dictionary([("through".into(), through)]))
}

fn member_of_query(cx: &Cx, member: &Rc<Term>) -> Option<Value> {
    let query = member.parent()?;
    let model = model_of(cx, &Value::Term(query.clone()))?;
    if is_element(member) {
        let has_rows = !query.chain().any(|it| matches!(it.name().as_str(), "values" | "values_list" | "dates"));
        return Some(if has_rows { row(cx, &model) } else { Value::Unknown });
    }
    if member.name() == "model" {
        return Some(model);
    }
    // Inside the program's own manager, this is a method that it leaves to the library.
    let is_inherited = matches!(query.step(), Step::Owner(Value::Object(_)));
    let is_library_method =
        ["all", "filter", "get", "create", "update", "delete", "get_queryset"].contains(&member.name().as_str());
    (!is_inherited && !is_library_method).then(|| custom_method(cx, &model, member.name()))?
}

fn custom_method(cx: &Cx, model: &Value, name: Name) -> Option<Value> {
    let (state, id) = (cx.state::<Queries>(), model.id()?);
    let classes = state.custom.borrow().get(&id).cloned()?;
    let class = classes.iter().find(|class| cx.find_method(class, &name).is_some())?;
    let known = state.instances.borrow().get(&(id, class.id())).cloned();
    let instance = known.unwrap_or_else(|| {
        let instance = cx.call(&Value::Class(class.clone()), Arguments::default());
        cx.set_member(&instance, "model".into(), model.clone());
        state.instances.borrow_mut().insert((id, class.id()), instance.clone());
        instance
    });
    Some(cx.member(&instance, name))
}

fn call_on_query(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (query, state) = (call.receiver()?, cx.state::<Queries>());
    let model = model_of(cx, &Value::Term(query.clone()))?;
    let through = query.chain().find_map(|it| state.through.borrow().get(&it.id()).cloned());
    let read = || {
        cx.access(Verb::Reads, &model);
        through.iter().for_each(|through| cx.access(Verb::Reads, through));
        read_joins(cx, &model, call);
    };
    cx.uses_columns_in(&model, call);
    let name = call.name().as_str();
    let is_async = ["aget", "acreate", "aupdate", "adelete", "abulk", "afirst", "alast", "acount", "aexists", "aadd"];
    match if is_async.iter().any(|it| name.starts_with(it)) { &name[1..] } else { name } {
        "get" | "first" | "last" | "latest" | "earliest" | "get_by_natural_key" => {
            read();
            return Some(row(cx, &model));
        }
        "count" | "exists" | "aggregate" | "in_bulk" | "contains" => read(),
        "create" | "create_user" | "create_superuser" => {
            cx.access(Verb::Writes, &model);
            return Some(row(cx, &model));
        }
        "get_or_create" | "update_or_create" => {
            read();
            cx.access(Verb::Writes, &model);
            return Some(cx.list([row(cx, &model), Value::Unknown]));
        }
        "update" | "delete" | "bulk_create" | "bulk_update" => {
            lazy_reads::withdraw(cx, call, &model);
            cx.access(Verb::Writes, &model);
            name.ends_with("delete").then(|| relations::cascade(cx, &model));
        }
        "add" | "remove" | "set" | "clear" => cx.access(Verb::Writes, through.as_ref().unwrap_or(&model)),
        // A query set is mostly evaluated by a template or a serializer, so the function that starts it reads.
        _ if cx.has_type(call, cx.type_named("Narrowed")) => {
            if cx.has_type(query, cx.type_named("Manager")) {
                lazy_reads::start(cx, call.id(), &model);
                through.iter().for_each(|through| cx.access(Verb::Reads, through));
            }
            read_joins(cx, &model, call);
        }
        _ => {}
    }
    None
}

/// The tables that `filter(author__name=…)` and `select_related("author")` lead to.
fn read_joins(cx: &Cx, model: &Value, call: &Term) {
    let is_loading = matches!(call.name().as_str(), "select_related" | "prefetch_related");
    let given = call.arguments();
    let loaded = given.positional.iter().filter_map(Value::as_str).filter(|_| is_loading);
    let is_filter = matches!(call.name().as_str(), "filter" | "exclude" | "get");
    for lookup in loaded.chain(given.named.iter().filter(|_| is_filter).map(|(name, _)| name.as_str())) {
        let (mut class, mut names) = (model.class().cloned(), lookup.split("__").peekable());
        while let Some(relation) = class.zip(names.next()).and_then(|(it, name)| relations::find(cx, &it, name.into()))
        {
            let further = Vec::from_iter(names.peek().map(|it| (None, Name::from(it))));
            cx.uses_columns(&Rows::of(&relation.target), &further, call.site());
            let compares_key =
                !is_loading && names.peek().is_none_or(|it| ["id", "pk", "in", "isnull", "exact"].contains(it));
            relation.through.iter().for_each(|through| cx.access(Verb::Reads, through));
            if !compares_key || relation.is_many && relation.through.is_none() {
                cx.access(Verb::Reads, &relation.target);
            }
            class = relation.target.class().cloned();
        }
    }
}

fn get_or_fail(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let source = call.arguments().at(0)?;
    let model = source.map(|source| model_of(cx, source).unwrap_or(Value::Null));
    cx.access(Verb::Reads, &model);
    cx.uses_columns_in(&model, call);
    let found = row(cx, &model);
    Some(if call.name().contains("list") { cx.list_of(found) } else { found })
}
