//! The annotations that a class and its methods inherit, as frameworks look for them.

use cr_rules::prelude::*;
use cr_syntax::FunctionKind;

pub fn install(kit: &mut Kit) {
    kit.function("supertypes", |cx, given| {
        Some(cx.list(cx.supertypes(given.first()?.class()?).into_iter().map(Value::Class)))
    });
    kit.function("members", |cx, given| members(cx, given.first()?));
    kit.function("declaredType", |cx, given| {
        let method = given.first()?.as_function()?;
        Some(cx.evaluate_beside(method, method.syntax().returns.as_ref()?))
    });
}

/// Each method once, with the declarations that it overrides. Overloads stay apart.
fn members(cx: &Cx, holder: &Value) -> Option<Value> {
    let mut groups: Vec<Vec<Rc<Function>>> = Vec::new();
    for class in cx.supertypes(holder.class()?) {
        for method in class.own_methods().into_iter().filter(|it| it.syntax().kind == FunctionKind::Plain) {
            let is_its = |group: &&mut Vec<Rc<Function>>| {
                group.iter().all(|it| it.class().is_some_and(|it| it.id() != class.id()))
                    && group.iter().any(|it| overrides(it, &method))
            };
            match groups.iter_mut().find(is_its) {
                Some(group) => group.push(method),
                None => groups.push(vec![method]),
            }
        }
    }
    let member = |group: Vec<Rc<Function>>| {
        let marks = Vec::from_iter(group.iter().flat_map(|it| cx.function_decorators(it)));
        let mut declarations = group.iter().map(|it| Value::Function(it.bound_to(holder.clone())));
        let (all, method) = (cx.list(declarations.clone()), declarations.next()?);
        let entries = [("method", method), ("declarations", all), ("decorators", cx.list(marks))];
        (!group.iter().all(|it| it.syntax().decorators.is_empty()))
            .then(|| cx.dictionary(entries.map(|(key, value)| (key.into(), value))))
    };
    Some(cx.list(Vec::from_iter(groups.into_iter().filter_map(member))))
}

/// A type parameter fits any type.
fn overrides(method: &Function, above: &Function) -> bool {
    let (own, other) = (&method.syntax().parameters, &above.syntax().parameters);
    let written = |it: &cr_syntax::Parameter| it.annotation.as_ref().and_then(cr_resolve::written_name);
    let fits = |(own, other)| written(own).zip(written(other)).is_none_or(|(a, b)| a == b || b.starts_with('<'));
    method.name() == above.name() && own.len() == other.len() && own.iter().zip(other.iter()).all(fits)
}
