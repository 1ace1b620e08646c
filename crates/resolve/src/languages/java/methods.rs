//! Methods that no class of the program spells out: those of strings, collections, lambdas, enums, records and `Optional`,
//! and those that Lombok writes.

use std::rc::Rc;

use cr_syntax::ClassKind;

use super::names::surroundings;
use crate::builtins::strings::replace_matches;
use crate::evaluate::{equals, for_all};
use crate::names::name;
use crate::{Arguments, Class, Name, Object, Resolver, Text, Value};

pub(super) fn call(resolver: &Resolver, receiver: &Value, name: Name, given: &Arguments) -> Option<Value> {
    match receiver {
        Value::Term(_) | Value::Module(_) => None,
        Value::Function(_) if matches!(name.as_str(), "andThen" | "compose" | "and" | "or" | "negate") => {
            Some(resolver.call_unknown(&Arguments::of(given.values().chain([receiver]).cloned())))
        }
        Value::Function(_) => Some(resolver.call(receiver, given.clone())),
        Value::Text(text) => of_text(resolver, text, &name, given)
            .or_else(|| of_optional(resolver, receiver, &name, given))
            .or_else(|| resolver.common_method(receiver, name, given)),
        _ if let Some(class) = receiver.class() => of_class(resolver, receiver, class, name, given),
        Value::Object(collection) => {
            of_collection(resolver, collection, &name, given).or_else(|| resolver.common_method(receiver, name, given))
        }
        _ => of_optional(resolver, receiver, &name, given).filter(|it| !it.is_null() && !it.is_vague()),
    }
}

fn of_text(resolver: &Resolver, text: &Text, name: &str, given: &Arguments) -> Option<Value> {
    let this = Value::Text(text.clone());
    Some(match name {
        "equals" | "contentEquals" => for_all(&this, given.positional.first()?, equals).into(),
        "isEmpty" | "isBlank" => this.truth().map(|holds| !holds).into(),
        "contains" => resolver.string_method(text, "includes", given).unwrap_or_default(),
        "formatted" => super::functions::formatted(resolver, &this, &given.positional),
        "replaceAll" => {
            let replaced = || replace_matches(resolver, text, given.at(0)?.as_str()?, given.at(1)?.as_str()?);
            replaced().unwrap_or_default()
        }
        "intern" | "stripIndent" | "toURI" | "toASCIIString" | "normalize" => this,
        "toURL" => resolver
            .call(&resolver.term_member(&resolver.import(name!("java.net")), name!("URL")), Arguments::of([this])),
        "resolve" => resolver.resolve_url(&this, given.at(0)?),
        _ => return None,
    })
}

/// An `Optional` or a future is the value that it holds.
fn of_optional(resolver: &Resolver, value: &Value, name: &str, given: &Arguments) -> Option<Value> {
    Some(match (name, &given.positional[..]) {
        ("get" | "join" | "orElseThrow" | "filter", _) => {
            resolver.call_unknown(given);
            value.clone()
        }
        ("orElse", [other]) => resolver.or_default(value, "value", false, &mut || other.clone()),
        ("orElseGet", [other]) => {
            resolver.or_default(value, "value", false, &mut || resolver.call(other, Arguments::default()))
        }
        ("map" | "flatMap" | "ifPresent" | "ifPresentOrElse" | "thenApply" | "thenAccept", [work, ..])
            if value.id().is_some() || value.as_text().is_some() =>
        {
            resolver.call_unknown(&Arguments::of(given.at(1).cloned()));
            resolver.call(work, Arguments::of([value.clone()]))
        }
        _ => return None,
    })
}

fn of_collection(resolver: &Resolver, collection: &Rc<Object>, name: &str, given: &Arguments) -> Option<Value> {
    let this = Value::Object(collection.clone());
    if let Some(text) = resolver.built_text(&this) {
        return if name == "append" {
            resolver.write_to(&this, given.positional.first()?)
        } else {
            (name == "toString").then_some(text)
        };
    }
    let like = |other: &str| resolver.collection_method(collection, other, given);
    match (name, &given.positional[..]) {
        ("stream" | "parallelStream" | "toList" | "toArray" | "collect" | "distinct" | "sorted" | "iterator", _) => {
            Some(this)
        }
        ("addAll", _) => like("extend"),
        ("put" | "putIfAbsent", [key, value]) if key.to_key().is_none() => {
            collection.open.set(true);
            resolver.append(&this, [value.clone()]);
            Some(Value::Unknown)
        }
        ("put" | "putIfAbsent" | "setProperty", _) => like("set"),
        ("putAll", _) => like("update"),
        ("getOrDefault" | "getProperty", _) => like("get"),
        ("keySet", _) => like("keys"),
        ("findFirst" | "findAny" | "getFirst" | "next", _) => like("shift"),
        ("forEach", [work]) if !collection.is_list() => {
            let visit = |(key, value)| resolver.call(work, Arguments::of([key, value]));
            resolver.elements(&this).keyed.into_iter().map(visit).last().or(Some(resolver.call_unknown(given)))
        }
        _ => None,
    }
}

fn of_class(resolver: &Resolver, receiver: &Value, class: &Rc<Class>, name: Name, given: &Arguments) -> Option<Value> {
    let lineage = resolver.lineage(class);
    if lineage.classes.iter().any(|it| it.own_method(name).is_some()) {
        return None;
    }
    let call_on = |owner: &Rc<Class>, this: Value| {
        Some(resolver.call(&Value::Function(resolver.find_method(owner, &name)?.bound_to(this)), given.clone()))
    };
    let mut interfaces = lineage.interfaces.iter().filter_map(Value::class);
    let in_outer = || {
        let current = resolver.frame.borrow().clone().filter(|it| it.this.same(receiver))?;
        let mut around = surroundings(current.class.clone()?, receiver.clone()).skip(1);
        around
            .find_map(|(outer, this)| call_on(&outer, this))
            .or_else(|| Some(resolver.call(&resolver.through_wildcards(&current.module, name)?, given.clone())))
    };
    let written = || {
        accessor(resolver, receiver, class, &name, given).or_else(|| of_enum(resolver, receiver, class, &name, given))
    };
    let is_plain = !lineage.libraries.iter().any(|it| it.is_modelled()) && matches!(receiver, Value::Object(_));
    written()
        .or_else(|| interfaces.find_map(|it| call_on(it, receiver.clone())))
        .or_else(in_outer)
        .or_else(|| is_plain.then(|| of_optional(resolver, receiver, &name, given))?)
}

/// A builder is the instance that it will give.
fn accessor(resolver: &Resolver, receiver: &Value, class: &Rc<Class>, name: &str, given: &Arguments) -> Option<Value> {
    let field = |prefixes: &[&str]| {
        let lowered = prefixes
            .iter()
            .filter_map(|it| name.strip_prefix(it)?.split_at_checked(1))
            .map(|(first, rest)| first.to_lowercase() + rest);
        let is_field = |it: &Name| resolver.declarer_of(class, *it).is_some();
        lowered.map(|it| Name::from(&it)).chain([name.into()]).find(is_field)
    };
    match (receiver, name, &given.positional[..]) {
        (Value::Class(_), "builder", []) => Some(resolver.blank_instance(class)),
        (Value::Class(_), "getSimpleName", []) => Some(Value::text(class.short_name())),
        (Value::Object(_), "getClass", []) => Some(Value::Class(class.clone())),
        (Value::Object(_), "build" | "toBuilder", []) => Some(receiver.clone()),
        (_, _, []) => Some(resolver.member(receiver, field(&["get", "is"])?)),
        (Value::Object(_), _, [value]) => {
            resolver.set_member(receiver, field(&["set", "with"])?, value.clone());
            Some(receiver.clone())
        }
        _ => None,
    }
}

fn of_enum(resolver: &Resolver, receiver: &Value, class: &Rc<Class>, name: &str, given: &Arguments) -> Option<Value> {
    match (receiver, name) {
        (Value::Object(constant), "#named") => {
            constant.slots.set(name!("#name"), given.at(0)?.clone());
            Some(receiver.clone())
        }
        (Value::Object(constant), "name" | "toString") => constant.get(name!("#name")),
        (Value::Class(_), "values") if class.syntax().kind == ClassKind::Enum => {
            let constants = class.syntax().fields.iter().filter(|it| it.is_static && it.annotation.is_none());
            Some(
                resolver
                    .list(constants.map(|it| resolver.member(receiver, it.name)).filter(|it| it.as_object().is_some())),
            )
        }
        _ => None,
    }
}
