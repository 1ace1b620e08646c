//! The entity manager and repositories.

use super::dql;
use super::mapping::{Association, Mapping, entities, entity, lineage};
use super::naming::association;
use crate::php::callables::{attribute_arguments, class_name, own_class};
use cr_rules::prelude::*;

pub fn install(kit: &mut Kit) {
    for path in ["Manager.getRepository()", "Registry.getRepository()"] {
        kit.on(path, |cx, call| Some(call.arguments().values().next()?.map(|class| repository(cx, class))));
    }
    kit.on_database("Manager.{persist,remove,merge}()", |cx, call| {
        let subject = call.arguments().values().next()?;
        access(cx, Verb::Writes, subject);
        for row in subject.alternatives() {
            cx.cascades(row, |row| cascaded(cx, row, call.name() == "remove"));
        }
        Some(Value::Null)
    });
    kit.on("Manager.flush()", |cx, _| {
        cx.flushes();
        None
    });
    // The others fill a parameter from the request or the session.
    kit.loads_parameters(|attributes| {
        let is_loading = |name: &str| ["MapEntity", "SensitiveParameter"].iter().any(|it| name.ends_with(it));
        attributes.iter().all(|it| it.as_term().is_some_and(|it| is_loading(&it.name())))
    });
    kit.on_database("Manager.{find,refresh,getReference,getPartialReference}()", |cx, call| {
        let subject = call.arguments().values().next()?;
        if !call.name().ends_with("Reference") {
            access(cx, Verb::Reads, subject);
        }
        Some(subject.map(|class| entity(cx, class).map(|it| it.instance(cx)).unwrap_or_default()))
    });
    kit.on("Repository.*()", repository_method);
    // A collection's type seldom says what it holds, but its mapping does.
    kit.on_injection(|cx, injection| {
        let is_collection =
            |it: &Value| it.as_term().is_some_and(|it| it.name().starts_with(r"Doctrine\Common\Collections"));
        let class = injection.class.filter(|_| injection.annotation.alternatives().iter().any(is_collection))?;
        let (_, association) = association(cx, &entity(cx, &Value::Class(class.clone()))?, &injection.name)?;
        Some(cx.list_of(entity(cx, &Value::text(association.target?))?.instance(cx)))
    });
    kit.at(Phase::Start, |cx| {
        cx.classes()
            .iter()
            .filter(|it| cx.inherits(it, cx.type_named("Fixture")))
            .for_each(|it| cx.exclude(it.site().file));
    });
}

/// Reads or writes the table of each entity that a value may be.
pub fn access(cx: &Cx, verb: Verb, subject: &Value) {
    let known: Vec<_> = subject.alternatives().iter().filter_map(|it| entity(cx, it)).collect();
    known.iter().for_each(|mapping| access_entity(cx, verb, mapping));
    // A class that is named and not mapped here is a dependency's.
    let is_foreign = |value: &Value| value.is_null() || value.class().is_none() && class_name(value).is_some();
    if known.is_empty() && !subject.alternatives().iter().all(is_foreign) {
        cx.access(verb, &Value::Unknown);
    }
}

/// What is removed with an entity, or the new rows that it holds and that are persisted with it.
fn cascaded(cx: &Cx, row: &Value, is_removal: bool) -> Vec<Value> {
    let lineage = entity(cx, row).map(|it| lineage(cx, &it)).unwrap_or_default();
    let related = |it: &Association| match it.target {
        Some(target) if is_removal && it.cascade.removes => vec![cx.php_class(&target)],
        _ if !is_removal && it.cascade.persists => new_rows(&row.get(&it.field).unwrap_or_default()),
        _ => Vec::new(),
    };
    lineage.iter().flat_map(|it| &it.associations).flat_map(related).filter(|it| entity(cx, it).is_some()).collect()
}

pub fn access_entity(cx: &Cx, verb: Verb, mapping: &Rc<Mapping>) {
    match mapping.subject(cx) {
        class @ Value::Class(_) => cx.access(verb, &class),
        _ => cx.table_of(&Value::text(mapping.class)).into_iter().for_each(|table| cx.access_table(verb, table)),
    }
}

fn repository(cx: &Cx, class: &Value) -> Value {
    match entity(cx, class).and_then(|mapping| own_class(cx, &Value::text(mapping.repository?))) {
        Some(own) if entities(cx).iter().filter(|it| it.repository == Some(own.name())).count() == 1 => {
            cx.assumed_instance(&own)
        }
        // Several entities share the class, so each needs an instance of its own.
        Some(own) => {
            let instance = cx.call(&Value::Class(own), Arguments::unknown());
            cx.set_member(&instance, "_entityName".into(), class.clone());
            instance
        }
        None => cx.wrap(class.clone(), cx.type_named("Repository")),
    }
}

/// The class of the entity that a repository holds.
fn held_by(cx: &Cx, repository: &Rc<Term>) -> Value {
    let owner = repository.owner().cloned().unwrap_or_default();
    let Some(class) = owner.as_object().and_then(|instance| instance.class()) else {
        return repository.type_arguments().first().cloned().unwrap_or(owner);
    };
    let constructed = attribute_arguments(repository).get(1, "entityClass").filter(|it| class_name(it).is_some());
    let mapped = || entities(cx).iter().find(|it| it.repository == Some(class.name())).map(|it| it.subject(cx));
    owner.get("_entityName").or(constructed.cloned()).or_else(mapped).unwrap_or_default()
}

fn repository_method(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (name, held) = (call.name().to_lowercase(), held_by(cx, call.receiver()?));
    match name.as_str() {
        "createquerybuilder" => return Some(dql::builder_from(cx, &held, call.arguments().get(0, "alias"))),
        "getclassname" | "getentityname" => return Some(held),
        _ if name.starts_with("find") || name.starts_with("count") || name == "matching" => {
            access(cx, Verb::Reads, &held);
            let magic = call.name().as_str().split_once("By").filter(|it| !it.1.is_empty());
            let names = match magic {
                Some((_, field)) => vec![(None, Name::from(&heck::AsLowerCamelCase(field).to_string()))],
                None => cr_rules::column_names::in_call(call),
            };
            cx.uses_columns(&[Rows::Model(held.clone())], &names, call.site());
        }
        _ => return None,
    }
    let row = entity(cx, &held).filter(|_| !name.starts_with("count")).map(|it| it.instance(cx));
    let is_one = name == "find" || name.starts_with("findoneby");
    Some(row.map(|row| if is_one { row } else { cx.list_of(row) }).unwrap_or_default())
}

/// The instances in a value that the code has made.
fn new_rows(held: &Value) -> Vec<Value> {
    held.flatten()
        .into_iter()
        .filter(|it| it.as_object().is_some_and(|it| it.class().is_some() && !it.is_assumed()))
        .collect()
}
