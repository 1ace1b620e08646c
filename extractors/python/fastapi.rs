//! FastAPI: what it gives to the parameters of handlers.

use cr_resolve::Injection;

use super::applications;
use super::objects::{known, package_of};
use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("AppClass()", applications::remember);
    kit.on("Request.app", |cx, _| known(Value::either(applications::all(cx))));
    kit.on_injection(|cx, wanted| dependency(cx, wanted).or_else(|| only_application(cx, wanted)));
}

/// The result of the function in `Depends(…)`, which is the default or a part of `Annotated[…]`.
fn dependency(cx: &Cx, wanted: &Injection) -> Option<Value> {
    let annotated = wanted.annotation.as_term().map_or(&[][..], |annotation| annotation.type_arguments());
    let is_marker =
        |it: &&Rc<Term>| matches!(it.name().as_str(), "Depends" | "Security") && package_of(it) == "fastapi";
    let marker = annotated.iter().chain([wanted.default]).filter_map(Value::as_term).find(is_marker)?;
    let provider = marker.arguments().get(0, "dependency").filter(|it| it.as_term().is_none())?;
    let provided = cx.call(provider, Arguments::unknown());
    let is_generator = provider.as_function().is_some_and(|it| it.syntax().is_generator);
    known(if is_generator && provided.is_list() { Value::either(cx.items(&provided)) } else { provided })
}

/// The parameter of a lifespan function.
fn only_application(cx: &Cx, wanted: &Injection) -> Option<Value> {
    cx.typed(wanted.annotation, "AppClass")?;
    match &applications::all(cx)[..] {
        [only] => Some(only.clone()),
        _ => None,
    }
}
