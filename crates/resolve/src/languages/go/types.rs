//! Go's types: conversions, composite literals, embedding, and interfaces that are met without a word.

use std::rc::Rc;

use cr_syntax::{CallKind, ClassKind, Expr};

use crate::{Arguments, Class, Name, Object, Resolver, Value, written_name};

/// `T(value)` and `T{…}`. Nothing for a struct's literal, which is constructed as any instance is.
pub(super) fn apply(resolver: &Resolver, callee: &Value, kind: CallKind, given: &Arguments) -> Option<Value> {
    let fields = || given.named.iter().filter(|(name, _)| !name.starts_with('#')).cloned();
    match (kind, callee) {
        (CallKind::New, Value::Term(library)) => {
            let made = resolver.call_term(library, given.clone());
            fields()
                .filter(|_| made.as_term().is_some())
                .for_each(|(name, value)| resolver.set_member(&made, name, value));
            Some(made)
        }
        (CallKind::New, Value::Class(class)) => match (class.syntax().kind, class.syntax().keywords.first()) {
            (ClassKind::Interface, _) => Some(Value::either([Value::Null, resolver.instance_of(callee)])),
            (ClassKind::Enum, Some((_, Expr::List(_)))) => Some(resolver.list(given.positional.iter().cloned())),
            (ClassKind::Enum, _) if fields().next().is_some() => Some(resolver.dictionary(fields())),
            (ClassKind::Enum, _) => Some(Value::Unknown),
            _ => None,
        },
        // The methods of a type of function call their receiver.
        (_, Value::Class(class))
            if class.syntax().kind == ClassKind::Enum
                && let Some(function @ Value::Function(_)) = given.at(0)
                && !class.own_methods().is_empty() =>
        {
            let instance = resolver.blank_instance(class);
            resolver.set_member(&instance, resolver.semantics.call_method.into(), function.clone());
            Some(instance)
        }
        // `(*T)(nil)` is written for the sake of its type.
        (_, Value::Class(class)) if class.syntax().kind == ClassKind::Concrete && given.at(0).is_none() => {
            Some(resolver.blank_instance(class))
        }
        (_, Value::Class(_)) => Some(given.positional.first().cloned().unwrap_or_default()),
        _ => None,
    }
}

pub(super) fn fill(resolver: &Resolver, object: &Rc<Object>, classes: &[Rc<Class>], given: &Arguments) -> bool {
    for class in classes.iter().take(1).filter(|it| resolver.has_zero_values(it)) {
        for field in class.syntax().fields.iter().filter(|it| it.decorators.is_empty()) {
            let zero = match &field.annotation {
                Some(Expr::Name(name)) if name == "string" => Value::text(""),
                Some(Expr::List(_)) => resolver.list([]),
                Some(library @ Expr::Member { .. }) if resolver.evaluate_in(class, library).class().is_none() => {
                    Value::Null
                }
                _ => continue,
            };
            object.slots.set(field.name, zero);
        }
    }
    let names = classes.iter().take(1).flat_map(|it| &it.syntax().fields).map(|field| field.name);
    for (name, value) in names.zip(given.positional.iter().cloned()).chain(given.named.iter().cloned()) {
        object.slots.set(name, value);
    }
    true
}

/// A member of an embedded field. The program's own types come before those of libraries, which may have any.
pub(super) fn promoted(resolver: &Resolver, this: &Value, class: &Rc<Class>, name: Name) -> Option<Value> {
    let embedded = Vec::from_iter(class.syntax().bases.iter().filter_map(|written| {
        let plain = if let Expr::Index { object, .. } = written { object } else { written };
        Some((written_name(plain)?, resolver.evaluate_in(class, written)))
    }));
    let declares = |base: &Value| {
        let has = |it: &Rc<Class>| it.field_named(name).is_some() || it.own_method(name).is_some();
        base.class().is_some_and(|it| resolver.lineage(it).classes.iter().any(has))
    };
    let from_library = |base: &Value| resolver.as_library(base).map(|it| it.is_modelled());
    let (field, _) = embedded.iter().find(|(_, base)| declares(base)).or_else(|| {
        embedded
            .iter()
            .filter(|(_, base)| from_library(base).is_some())
            .rev()
            .max_by_key(|(_, base)| from_library(base))
    })?;
    resolver.acyclic(this.id()?, name, || resolver.member(&resolver.member(this, *field), name))
}

/// The types that have all of an interface's methods.
pub(super) fn implementations(resolver: &Resolver, interface: &Rc<Class>) -> Vec<Rc<Class>> {
    let wanted = resolver.methods(interface);
    let shape = |it: &cr_syntax::Function| (it.parameters.len(), it.returns.is_some());
    let meets = |class: &Rc<Class>| {
        let (lineage, mut has_own) = (resolver.lineage(class), false);
        let has_all = wanted.iter().all(|method| {
            let found = lineage.classes.iter().find_map(|it| it.own_method(method.name()?));
            has_own |= found.as_ref().is_some_and(|it| !it.syntax.is_abstract);
            found.is_some_and(|it| shape(&it.syntax) == shape(method.syntax()))
        });
        has_all && has_own
    };
    let all = resolver.classes.borrow().clone();
    all.into_iter().filter(|it| it.is_concrete() && it.syntax().name.is_some()).filter(meets).collect()
}
