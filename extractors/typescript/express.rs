//! Express: `use`, whose first argument may or may not be a path, and `all`, which may be only middleware.

use rustc_hash::FxHashSet;

use crate::machinery::prelude::*;

/// The results of `router.route(path)`, by id.
#[derive(Default)]
struct Paths {
    with_verbs: FxHashSet<u64>,
    calls_of_all: Vec<(Rc<Term>, cr_resolve::Circumstances)>,
}

pub fn install(kit: &mut Kit) {
    kit.on("Router.use()", use_on_receiver);
    kit.on("Path.{get,post,put,patch,delete}()", |cx, call| {
        cx.state::<RefCell<Paths>>().borrow_mut().with_verbs.insert(call.receiver()?.id());
        None
    });
    kit.on("Path.all()", |cx, call| {
        cx.note_effect();
        cx.state::<RefCell<Paths>>().borrow_mut().calls_of_all.push((call.clone(), cx.circumstances()));
        call.receiver().cloned().map(Value::Term)
    });
    // Beside a handler for a verb, `all` guards the path or refuses the other verbs.
    kit.at(Phase::Finish, |cx| {
        let Paths { with_verbs, calls_of_all } = cx.state::<RefCell<Paths>>().take();
        for (call, _) in calls_of_all.iter().filter(|(_, it)| !it.is_sweep() && !it.is_superseded()) {
            call.receiver().filter(|path| !with_verbs.contains(&path.id())).and_then(|path| serve_all(cx, path, call));
        }
    });
}

fn serve_all(cx: &Cx, path: &Term, call: &Term) -> Option<()> {
    cx.route(Route {
        router: cx.router(&Value::Term(path.receiver()?.clone()))?,
        methods: Value::text("all"),
        path: cx.pattern(path.arguments().at(0)?.clone()),
        handler: call.arguments().positional.last()?.clone(),
        site: call.site(),
    });
    Some(())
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
