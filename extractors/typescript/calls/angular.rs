//! Injection: Angular's `inject`, and AngularJS, which goes by a parameter's name.

use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("@angular/core.inject()", |cx, call| {
        let token = call.arguments().at(0)?;
        Some(if token.as_term().is_some_and(|it| it.is_call()) { Value::Unknown } else { cx.instance_of(token) })
    });
    kit.on_injection(|cx, wanted| (wanted.name == "$http").then(|| cx.wrap(Value::Null, cx.type_named("Service"))));
}
