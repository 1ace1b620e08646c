//! Express: `use`, whose first argument may or may not be a path.

use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("Router.use()", use_on_receiver);
}

pub fn use_on_receiver(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let receiver = Value::Term(call.receiver()?.clone());
    mount_arguments(cx, cx.router(&receiver)?, call);
    Some(receiver)
}

/// Mounts the routers among the arguments of `use([path], ...middleware)`.
pub fn mount_arguments(cx: &Cx, parent: RouterId, call: &Term) {
    let arguments = &call.arguments().positional;
    let is_path = |first: &&Value| first.flatten().iter().any(|it| may_be_path(cx, it));
    let prefix = arguments.first().filter(|_| arguments.len() > 1).filter(is_path);
    for child in arguments.iter().flat_map(Value::flatten).filter_map(|child| cx.known_router(&child)) {
        let prefix = prefix.map(|prefix| cx.pattern(prefix.clone()));
        cx.mount(Mount { parent, child, prefix, replaces_prefix: false });
    }
}

/// A library makes middleware by a call, as in `cors()`. What is read from one, as in `config.get(…)`, is a setting.
fn may_be_path(cx: &Cx, value: &Value) -> bool {
    match value {
        Value::Text(_) | Value::Unknown => true,
        Value::Term(term) if value.is_vague() => {
            let is_read = !term.is_call() && term.chain().any(|it| it.is_call());
            cx.regex_source(value).is_some() || is_read || term.name() == "get"
        }
        _ => false,
    }
}
