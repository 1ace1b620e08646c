//! Methods and constructors of one name, and the constructors that the compiler or Lombok writes.

use std::rc::Rc;

use cr_syntax::{Expr, FunctionKind, ParameterKind};

use crate::values::Definition;
use crate::{Arguments, Class, Function, Object, Resolver, Value, written_name};

/// The method of that name that these arguments fit best, if that is another.
pub(super) fn choose(resolver: &Resolver, function: &Rc<Function>, given: &Arguments) -> Option<Value> {
    let (class, name) = (function.class().filter(|_| !given.more_positional)?, function.name()?);
    if takes(&function.definition, given) && !class.is_overloaded(name) {
        return None;
    }
    let is_constructor = function.syntax().kind == FunctionKind::Constructor;
    let lineage = resolver.lineage(class);
    let owners = lineage.classes.iter().chain(lineage.interfaces.iter().filter_map(Value::class));
    let all = owners.take(if is_constructor { 1 } else { usize::MAX }).flat_map(|it| it.methods.borrow().clone());
    let fitting = Vec::from_iter(all.filter(|it| it.syntax.name == Some(name) && takes(it, given)));
    // Where the arguments do not tell, one that is under way is handing over to another.
    let rank = |it: &Rc<Definition>| (!it.syntax.is_abstract, fit(resolver, it, given), it.usage.active.get() == 0);
    match fitting.into_iter().rev().max_by_key(rank) {
        Some(definition) => Some(Value::Function(Rc::new(Function { definition, this: function.this.clone() }))),
        None => resolver.as_library(function.this.as_ref()?).map(|library| resolver.term_member(&library, name)),
    }
}

fn takes(method: &Definition, given: &Arguments) -> bool {
    let (parameters, count) = (&method.syntax.parameters, given.positional.len());
    count == parameters.len()
        || parameters.last().is_some_and(|it| it.kind == ParameterKind::Rest) && count + 1 >= parameters.len()
}

fn fit(resolver: &Resolver, method: &Definition, given: &Arguments) -> i32 {
    let one = |(parameter, value): (&cr_syntax::Parameter, &Value)| {
        let written = match &parameter.annotation {
            Some(Expr::List(_)) => "List",
            Some(Expr::Index { object, .. }) => written_name(object).unwrap_or_default().as_str(),
            other => other.as_ref().and_then(written_name).map_or("Object", |it| it.as_str()),
        };
        let is_among = |names: &str| names.split(' ').any(|it| it.eq_ignore_ascii_case(written));
        let fits = match value.alternatives().iter().find(|it| !it.is_null() && !matches!(it, Value::Unknown)) {
            _ if written == "Object" || written.starts_with('<') => None,
            Some(Value::Text(_)) => Some(is_among("String CharSequence char")),
            Some(Value::Number(_)) => Some(is_among("int Integer long short byte double float Number")),
            Some(Value::Bool(_)) => Some(is_among("boolean")),
            Some(Value::Class(_)) => Some(is_among("Class")),
            Some(Value::Term(term)) => (term.name() == *written).then_some(true),
            Some(Value::Object(object)) => Some(match object.class() {
                Some(class) => {
                    let lineage = resolver.lineage(class);
                    let mut above = lineage.classes.iter().chain(lineage.interfaces.iter().filter_map(Value::class));
                    above.any(|it| it.short_name() == written)
                }
                None => is_among("List Set Collection Iterable Map"),
            }),
            _ => None,
        };
        fits.map_or(0, |fits| if fits { 2 } else { -2 }) - i32::from(parameter.kind == ParameterKind::Rest)
    };
    method.syntax.parameters.iter().zip(&given.positional).map(one).sum()
}

/// Gives the arguments to the fields, where no constructor is written that takes them.
pub(super) fn fill(_: &Resolver, object: &Rc<Object>, classes: &[Rc<Class>], given: &Arguments) -> bool {
    let Some(class) = classes.first().filter(|it| it.syntax().name.is_some() && !given.more_positional) else {
        return false;
    };
    let is_fitting = |it: &Rc<Definition>| it.syntax.kind == FunctionKind::Constructor && takes(it, given);
    let is_inherited = class.own_constructor().is_none() && given.values().next().is_none();
    if class.methods.borrow().iter().any(is_fitting) || is_inherited {
        return false;
    }
    let fields = Vec::from_iter(class.syntax().fields.iter().filter(|it| !it.is_static));
    let taken = fields.iter().filter(|it| fields.len() == given.positional.len() || it.value.is_none());
    for (name, value) in
        taken.map(|it| it.name).zip(given.positional.iter().cloned()).chain(given.named.iter().cloned())
    {
        object.slots.set(name, value);
    }
    true
}
