//! Express: `use`, whose first argument may or may not be a path.

use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("Router.use()", mount);
}

fn mount(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let receiver = Value::Term(call.receiver()?.clone());
    let parent = cx.router(&receiver)?;
    let arguments = &call.arguments().positional;
    let is_path = |value: &Value| {
        value.as_text().is_some() || cx.regex_source(value).is_some() || matches!(value, Value::Unknown)
    };
    let prefix = arguments.first().filter(|first| arguments.len() > 1 && first.flatten().iter().any(is_path));
    for child in arguments.iter().flat_map(Value::flatten).filter_map(|child| cx.known_router(&child)) {
        cx.mount(Mount {
            parent,
            child,
            prefix: prefix.map(|prefix| cx.pattern(prefix.clone())),
            replaces_prefix: false,
        });
    }
    Some(receiver)
}
