//! Settings as the program receives them: in an annotated field or parameter, or in a class that stands for a prefix.

use cr_resolve::{Attribute, Injection};
use cr_rules::prelude::*;
use rustc_hash::FxHashMap;

use super::placeholders::listed;
use super::{children, expand, required, scalar, sources::Sources};
use crate::java::beans;

#[derive(Default)]
struct Bound {
    /// Of the instances that stand for a key, by their ids.
    prefixes: RefCell<FxHashMap<u64, String>>,
    /// By the class and the key.
    instances: RefCell<FxHashMap<(u64, String), Value>>,
}

pub fn install(kit: &mut Kit) {
    kit.on_injection(inject);
    kit.on_attribute(field);
    kit.on("abstract()", accessor);
    kit.function("bind", |cx, given| {
        let (id, prefix) = (given.first()?.id()?, given.get(1)?.as_str()?);
        cx.state::<Bound>().prefixes.borrow_mut().insert(id, prefix.to_owned());
        None
    });
}

fn inject(cx: &Cx, wanted: &Injection) -> Option<Value> {
    let mark = cx.of_type(wanted.decorators, cx.type_named("Setting")).into_iter().next()?;
    Some(converted(cx, cx.apply("valueOf", [Value::Term(mark)])?, wanted.annotation))
}

fn field(cx: &Cx, attribute: &Attribute) -> Option<Value> {
    let prefix = prefix_of(cx, attribute.holder).filter(|_| !attribute.is_assigned)?;
    let declares = |owner: &Rc<Class>| owner.field_named(attribute.name).is_some_and(|it| !it.is_static);
    let owner = cx.ancestry(attribute.class).into_iter().find(declares)?;
    let field = owner.field_named(attribute.name)?;
    let (marks, declared) = (cx.field_decorators(&owner, field), cx.evaluate_in(&owner, field.annotation.as_ref()?));
    let is_filled = !cx.of_type(&marks, cx.type_named("Setting")).is_empty();
    let initial = || field.value.as_ref().map(|_| cx.field_value(&owner, field, attribute.holder));
    (!is_filled).then(|| member(cx, (&prefix, &attribute.name), &marks, &declared, initial))?
}

/// A method of an interface.
fn accessor(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let method = call.owner()?.as_function()?;
    let prefix = prefix_of(cx, method.receiver()?)?;
    let declared = cx.evaluate_beside(method, method.syntax().returns.as_ref()?);
    let name = call.name();
    let name = name.strip_prefix("get").filter(|it| it.starts_with(char::is_uppercase)).unwrap_or(&name);
    member(cx, (&prefix, name), &cx.function_decorators(method), &declared, || None)
}

fn member(
    cx: &Cx,
    (prefix, name): (&str, &str),
    marks: &[Value],
    declared: &Value,
    initial: impl Fn() -> Option<Value>,
) -> Option<Value> {
    let stated = |kind| cx.of_type(marks, cx.type_named(kind)).first()?.arguments().values().next().cloned();
    let renamed = stated("Renamed").and_then(|it| Some(it.as_str()?.to_owned()));
    let key = format!("{prefix}.{}", renamed.unwrap_or_else(|| heck::AsKebabCase(name).to_string()));
    let default = || stated("Default").map(|it| converted(cx, expand(cx, &it), declared)).or_else(&initial);
    bound(cx, &key, declared).or_else(|| match default() {
        Some(default @ Value::Text(_)) if Sources::of(cx).may_set(&key) => {
            Some(super::variable(cx, &key, Some(&default)))
        }
        None if matches!(type_name(declared).as_str(), "String" | "URI" | "URL") => Some(required(cx, &key, 0)),
        default => default,
    })
}

/// Nothing if the key is unset.
fn bound(cx: &Cx, key: &str, declared: &Value) -> Option<Value> {
    if let Some(value) = scalar(cx, key, 0) {
        return Some(converted(cx, value, declared));
    }
    let (below, item) = (children(cx, key), item_type(declared));
    let inner = |key: &str| bound(cx, key, &item).unwrap_or_default();
    match type_name(declared).as_str() {
        _ if let Some(class) = declared.class().filter(|it| it.syntax().kind != cr_syntax::ClassKind::Enum) => {
            (!below.is_empty() || !beans::is_component(cx, class)).then(|| instance(cx, class, key))
        }
        "Optional" => bound(cx, key, &item),
        _ if below.is_empty() => None,
        "Map" | "HashMap" => Some(cx.dictionary(below.iter().map(|(name, key)| (name.as_str().into(), inner(key))))),
        _ => super::is_list(&below).then(|| cx.list(below.iter().map(|(_, key)| inner(key)))),
    }
}

fn instance(cx: &Cx, class: &Rc<Class>, key: &str) -> Value {
    let (state, id) = (cx.state::<Bound>(), (class.id(), key.to_owned()));
    let known = state.instances.borrow().get(&id).cloned();
    known.unwrap_or_else(|| {
        let made = cx.blank_instance(class);
        state.prefixes.borrow_mut().extend(made.id().map(|id| (id, key.to_owned())));
        state.instances.borrow_mut().insert(id, made.clone());
        made
    })
}

fn prefix_of(cx: &Cx, holder: &Value) -> Option<String> {
    let object = holder.as_object()?;
    let known = cx.state::<Bound>().prefixes.borrow().get(&object.id()).cloned();
    known.or_else(|| {
        let mark = cx.of_type(&cx.class_decorators(object.class()?), cx.type_named("Group")).into_iter().next()?;
        let given = mark.arguments().keyword("prefix").or(mark.arguments().keyword("value"));
        given.map_or(Some(""), Value::as_str).map(str::to_owned)
    })
}

/// A switch may be set either way.
fn converted(cx: &Cx, value: Value, declared: &Value) -> Value {
    match type_name(declared).as_str() {
        "String" | "URI" | "URL" | "Object" => value,
        "int" | "Integer" | "long" | "Long" => {
            value.as_str().and_then(|it| it.parse().ok()).map_or(value, Value::Number)
        }
        "List" | "Set" | "Collection" => listed(cx, &value),
        "Optional" => converted(cx, value, &item_type(declared)),
        _ if value.as_text().is_some() => Value::Unknown,
        _ => value,
    }
}

fn type_name(declared: &Value) -> Name {
    declared.as_term().map_or(if declared.is_list() { "List" } else { "" }.into(), |it| it.name())
}

fn item_type(declared: &Value) -> Value {
    let of_array = || declared.as_object()?.items().pop();
    declared.as_term().and_then(|it| it.type_arguments().last().cloned()).or_else(of_array).unwrap_or_default()
}
