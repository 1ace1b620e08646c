//! Flask, and the frameworks that have its interface.

pub mod config;
pub mod rest;

use super::applications;
use super::objects::entries;
use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    config::install(kit);
    kit.on("AppClass()", applications::remember);
    kit.at(Phase::Loaded, |cx| {
        if cx.depends_on("flask") || cx.depends_on("quart") {
            applications::call_factories(cx, &["create_app", "make_app"]);
        }
    });
    kit.on("Package.current_app.*", |cx, member| applications::stored(cx, member.name()));
    kit.on("Router.route()()", |cx, call| {
        let view = call.arguments().at(0)?;
        add_rule(cx, call.parent()?, view);
        Some(view.clone())
    });
    kit.on("Router.add_url_rule()", |cx, call| {
        add_rule(cx, call, call.arguments().get(2, "view_func").unwrap_or(&Value::Unknown));
        None
    });
    kit.on("flask_smorest.Api().register_blueprint()", |cx, call| {
        let prefix = call.arguments().keyword("url_prefix").map(|it| cx.pattern(it.clone()));
        let child = cx.known_router(call.arguments().get(0, "blp")?)?;
        cx.mount(Mount { parent: cx.new_application(), child, replaces_prefix: prefix.is_some(), prefix });
        None
    });
    kit.on("werkzeug.middleware.dispatcher.DispatcherMiddleware()", dispatch_by_prefix);
}

fn add_rule(cx: &Cx, call: &Rc<Term>, view: &Value) -> Option<()> {
    let router = cx.router(&Value::Term(cx.nearest(call, cx.type_named("Router"))?.clone()))?;
    let given = call.arguments();
    if given.keyword("build_only").is_none() && given.keyword("websocket").is_none() {
        let path = cx.pattern(given.get(0, "rule")?.clone());
        serve(cx, router, &path, view, given.keyword("methods"), call.site());
    }
    Some(())
}

/// States the routes of a view function or class.
fn serve(cx: &Cx, router: RouterId, path: &Pattern, view: &Value, listed: Option<&Value>, site: Site) {
    let class = Some(view).filter(|it| matches!(it, Value::Class(_))).and_then(Value::class);
    let declared = class.and_then(|class| cx.declared_value(class, "methods")).filter(|it| !it.is_null());
    let verbs = class.map(|_| cx.verbs_of(view)).unwrap_or_default();
    let served = match listed.cloned().or(declared) {
        None if !verbs.is_empty() => verbs,
        None => vec![(Value::text("GET"), view.clone())],
        Some(methods) => {
            let with_handler = |method: Value| {
                let own = class.zip(method.as_str()).and_then(|(it, name)| cx.find_method(it, &name.to_lowercase()));
                (method, own.map_or(view.clone(), Value::Function))
            };
            methods.flatten().into_iter().map(with_handler).collect()
        }
    };
    for (methods, handler) in served {
        cx.route(Route { router, methods, path: path.clone(), handler, site });
    }
}

fn dispatch_by_prefix(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    for (prefix, application) in entries(call.arguments().get(1, "mounts")?) {
        let Some(child) = cx.known_router(&application) else { continue };
        let prefix = Some(cx.pattern(Value::text(prefix)));
        cx.mount(Mount { parent: cx.new_application(), child, prefix, replaces_prefix: false });
    }
    None
}
