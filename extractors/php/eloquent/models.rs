//! What a model inherits from Eloquent: its own methods, its relations as properties, and the way to a builder.

use heck::ToUpperCamelCase;

use super::builder::{self, method_named};
use super::naming::{inherited_name, is_model};
use super::query::{CHOSEN_CONNECTION, Query, Role, custom_builder};
use super::relations;
use crate::php::callables::{is_among, service_method};
use crate::php::laravel::collections::any_item;
use cr_rules::prelude::*;

const WRITING: &str = "save saveQuietly saveOrFail push pushQuietly updateQuietly updateOrFail deleteQuietly deleteOrFail \
    forceDeleteQuietly restoreQuietly touchQuietly incrementQuietly decrementQuietly";
const LOADING: &str = "load loadMissing loadCount loadSum loadAvg loadMin loadMax loadExists";
const RETURNING_ITSELF: &str = "fill forceFill setAttribute setRawAttributes setRelation setRelations unsetRelation \
    withoutRelations replicate replicateQuietly newInstance newFromBuilder makeHidden makeVisible append";
const EVENTS: &str = "retrieved creating created updating updated saving saved deleting deleted restoring restored \
    forceDeleting forceDeleted replicating";
const OTHERS: &str = "refresh fresh setTable setConnection getConnection addGlobalScope withoutEvents withoutTimestamps unguarded \
    notify";

pub fn install(kit: &mut Kit) {
    kit.on("Model.*", member);
    kit.on("Model.*()", |cx, call| Some(method(cx, call).unwrap_or_default()));
    kit.on("laravel::Collection.{load,loadMissing,loadCount}()", |cx, call| {
        relations::read_named(cx, &Query::of(cx, &any_item(cx, call.receiver()?))?, call);
        None
    });
    kit.loads_parameters(<[Value]>::is_empty);
    kit.at(Phase::Loaded, run_scopes);
    // Factories make test data.
    kit.at(Phase::Start, |cx| {
        cx.classes()
            .iter()
            .filter(|it| cx.inherits(it, cx.type_named("Factory")))
            .for_each(|it| cx.exclude(it.site().file));
    });
}

/// Anything but a method of Eloquent's is a relation, an accessor or a column.
fn member(cx: &Cx, member: &Rc<Term>) -> Option<Value> {
    let (name, owner) = (member.name(), member.owner().cloned().unwrap_or_default());
    let is_inherited = method_named(&name).is_some()
        || [WRITING, LOADING, RETURNING_ITSELF, EVENTS, OTHERS, relations::KINDS].iter().any(|it| is_among(it, &name));
    if is_inherited {
        return None;
    }
    let Some(class) = owner.class() else { return Some(Value::Unknown) };
    let is_forwarded = builder::scope(cx, class, &name).is_some()
        || custom_builder(cx, class).is_some_and(|builder| cx.find_method(&builder, &name).is_some());
    if is_forwarded && cx.find_method(class, &name).is_none() {
        return None;
    }
    if let Some(accessor) = cx.find_method(class, &format!("get{}Attribute", name.to_upper_camel_case())) {
        return Some(cx.call(&Value::Function(accessor.bound_to(owner)), Arguments::unknown()));
    }
    let load = |relation: Query| {
        relation.read(cx);
        if matches!(relation.role, Role::ToOne) { relation.row(cx) } else { relation.rows(cx) }
    };
    Some(Value::either(relations::named(cx, &owner, &name).into_iter().map(load)))
}

fn method(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (name, owner) = (call.name(), call.owner().cloned().unwrap_or_default());
    let query = Query::of(cx, &owner).unwrap_or_default();
    let this = if owner.as_object().is_some() { owner.clone() } else { query.row(cx) };
    let closure = call.arguments().values().find(|it| it.as_function().is_some());
    match name.as_str() {
        "getTable" => return query.table.or_else(|| inherited_name(cx, owner.class()?)),
        "getConnection" => return Some(builder::connection_of(cx, &query)),
        "notify" => return None,
        "setTable" => cx.set_member(&this, "table".into(), call.arguments().get(0, "table")?.clone()),
        "setConnection" => cx.set_member(&this, CHOSEN_CONNECTION.into(), call.arguments().get(0, "name")?.clone()),
        "refresh" | "fresh" => query.read(cx),
        "addGlobalScope" => return Some(cx.call(closure?, Arguments::of([query.value(cx)]))),
        "withoutEvents" | "withoutTimestamps" | "unguarded" => return Some(cx.call(closure?, Arguments::default())),
        _ if is_among(EVENTS, &name) => return Some(cx.call(closure?, Arguments::of([this]))),
        _ if is_among(relations::KINDS, &name) => return relations::declare(cx, owner.class()?, call),
        _ if is_among(LOADING, &name) => relations::read_named(cx, &query, call),
        _ if is_among(RETURNING_ITSELF, &name) => query.uses_columns_in(cx, call, builder::Method::Other),
        _ if is_among(WRITING, &name) => {
            query.write(cx);
            return None;
        }
        _ => return Some(builder::apply(cx, &query, call)),
    }
    Some(this)
}

/// Gives each scope a builder of its model, as nothing in its signature says which.
fn run_scopes(cx: &Cx) {
    for model in cx.classes().iter().filter(|it| it.is_concrete() && cx.owns(it.site().file) && is_model(cx, it)) {
        let names = model.own_methods().into_iter().filter_map(|it| it.name()).filter(|name| name.starts_with("scope"));
        for scope in names.filter_map(|name| service_method(cx, model, &name)) {
            cx.invoke(&scope, Arguments::of([Query::of_model(model).value(cx)]));
        }
    }
}
