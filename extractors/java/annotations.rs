//! The annotations that a class and its methods inherit, as frameworks look for them.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use cr_rules::prelude::*;
use cr_syntax::FunctionKind;

pub fn install(kit: &mut Kit) {
    kit.function("supertypes", |cx, given| {
        Some(cx.list(cx.supertypes(given.first()?.class()?).into_iter().map(Value::Class)))
    });
    kit.function("members", |cx, given| members(cx, given.first()?));
    kit.function("holder", |_, given| given.first()?.as_function()?.receiver()?.class().cloned().map(Value::Class));
    kit.function("foreignTypes", |cx, given| Some(cx.list(cx.library_bases(given.first()?.class()?))));
    kit.function("libraries", |cx, _| Some(cx.state::<OnceCell<Libraries>>().get_or_init(|| libraries(cx)).0.clone()));
    kit.function("declaredType", |cx, given| {
        let method = given.first()?.as_function()?;
        Some(cx.evaluate_beside(method, method.syntax().returns.as_ref()?))
    });
}

struct Libraries(Value);

/// A build script does not show all that is on the class path, so the imports count too.
fn libraries(cx: &Cx) -> Libraries {
    let (project, mut names) = (cx.project(), BTreeSet::new());
    let files = BTreeSet::from_iter(cx.classes().iter().map(|it| it.site().file));
    let units = BTreeSet::from_iter(files.iter().filter_map(|it| project.unit_of(*it)));
    names.extend(units.into_iter().flat_map(|it| &project.units()[it].dependencies).map(String::as_str));
    names.retain(|name| project.units().iter().all(|it| it.package.as_deref() != Some(name)));
    let packages = BTreeSet::from_iter(files.iter().filter_map(|it| project.package_of(*it)).map(|it| it.as_str()));
    for import in files.iter().filter_map(|it| project.summary(*it)).flat_map(|it| &it.dependencies) {
        let import = import.as_str();
        let package = import.split(char::is_uppercase).next().unwrap_or(import).trim_end_matches('.');
        names.extend((!packages.contains(package)).then_some(package));
    }
    Libraries(Value::text(Vec::from_iter(names).join("\n")))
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
