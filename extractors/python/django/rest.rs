//! Django REST framework: the routes that a router makes of a view set.

use std::cell::OnceCell;

use cr_grounding::ReviewCode;
use rustc_hash::FxHashMap;

use super::views::{action_handler, allows};
use crate::python::objects::{entries, library_bases, package_of, receiver};
use cr_rules::prelude::*;

struct Standard {
    action: &'static str,
    method: &'static str,
    is_detail: bool,
    mixin: &'static str,
}

const STANDARD: [Standard; 6] = [
    Standard { action: "list", method: "get", is_detail: false, mixin: "ListModelMixin" },
    Standard { action: "create", method: "post", is_detail: false, mixin: "CreateModelMixin" },
    Standard { action: "retrieve", method: "get", is_detail: true, mixin: "RetrieveModelMixin" },
    Standard { action: "update", method: "put", is_detail: true, mixin: "UpdateModelMixin" },
    Standard { action: "partial_update", method: "patch", is_detail: true, mixin: "UpdateModelMixin" },
    Standard { action: "destroy", method: "delete", is_detail: true, mixin: "DestroyModelMixin" },
];

#[derive(Default)]
struct Registry {
    /// The path of one object, by router and registered prefix. Nested routers start there.
    details: RefCell<FxHashMap<(RouterId, String), Value>>,
    /// The same, by the call that registered it.
    items: RefCell<FxHashMap<u64, Value>>,
    standard_routes: OnceCell<Value>,
}

pub fn install(kit: &mut Kit) {
    // A router's table of routes is the program's to read, change or replace, so each row is a dictionary.
    for path in ["Routers.*.routes", "Router.routes"] {
        kit.on(path, |cx, _| Some(standard_routes(cx)));
    }
    kit.on("Routers.{Route,DynamicRoute}()", |cx, call| {
        let names: &[&str] =
            if call.name() == "Route" { &["url", "mapping", "name", "detail"] } else { &["url", "name", "detail"] };
        let given =
            |(position, name): (usize, &&str)| Some((Name::from(name), call.arguments().get(position, name)?.clone()));
        Some(cx.dictionary(names.iter().enumerate().filter_map(given)))
    });
    kit.on("Routers.*()", |cx, call| {
        cx.router(&Value::Term(cx.typed(&Value::Term(call.clone()), "Router")?));
        None
    });
    kit.on("Router.register()", register);
    kit.on("Item.register()", register);
    kit.on("Router.registry.extend()", |cx, call| {
        let parent = cx.router(&Value::Term(cx.nearest(call, cx.type_named("Router"))?.clone()))?;
        let child = cx.known_router(&receiver(call.arguments().at(0)?.as_term()?)?)?;
        cx.mount(Mount { parent, child, prefix: None, replaces_prefix: false });
        None
    });
}

/// Whether the view set has the action, of its own or from a mixin of the library.
pub fn has_action(cx: &Cx, class: &Rc<Class>, action: &str) -> bool {
    let Some(standard) = STANDARD.iter().find(|it| it.action == action) else {
        return cx.find_method(class, action).is_some();
    };
    let provides = |base: &Rc<Term>| match base.name().as_str() {
        name if name.ends_with("ReadOnlyModelViewSet") => standard.method == "get",
        name => name.ends_with("ModelViewSet") || name == standard.mixin,
    };
    let is_removed = cx.declared_value(class, action).is_some_and(|it| it.is_null());
    !is_removed && (cx.find_method(class, action).is_some() || library_bases(cx, class).iter().any(provides))
}

fn register(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (given, made) = (call.arguments(), cx.nearest(call, cx.type_named("Router"))?);
    let (router, written) = (cx.router(&Value::Term(made.clone()))?, given.get(0, "prefix")?);
    let viewset = given.get(1, "viewset")?;
    let is_foreign = |base: &Rc<Term>| base.name().ends_with("ViewSet") && !is_generic(base);
    if viewset.class().is_none_or(|class| library_bases(cx, class).iter().any(is_foreign)) {
        cx.blind_spot(call.site(), ReviewCode::UNRESOLVED_PATH, "the actions of this view set");
    }
    let (class, registry) = (viewset.class()?, cx.state::<Registry>());
    let options = made.parent().filter(|_| matches!(made.step(), Step::Owner(_))).unwrap_or(made).arguments();
    let above = registry.items.borrow().get(&call.receiver()?.id()).cloned().or_else(|| {
        let parent = cx.known_router(options.get(0, "parent_router")?)?;
        registry.details.borrow().get(&(parent, options.get(1, "parent_prefix")?.as_str()?.to_owned())).cloned()
    });
    let is_regex = options.keyword("use_regex_path").is_none_or(|it| it.as_bool() != Some(false));
    let lookup = ["lookup_url_kwarg", "lookup_field"].iter().find_map(|it| cx.declared_value(class, it));
    let lookup = lookup.as_ref().and_then(Value::as_str).unwrap_or("pk");
    let lookup = Value::text(if is_regex { format!("(?P<{lookup}>[^/.]+)") } else { format!("<{lookup}>") });
    let list = below(cx, &above.unwrap_or(Value::text("")), written);
    let detail = below(cx, &list, &lookup);
    registry.details.borrow_mut().insert((router, written.to_text("prefix").to_string()), detail.clone());
    registry.items.borrow_mut().insert(call.id(), detail.clone());

    let syntax = if is_regex { Syntax::Regex } else { Syntax::Angle };
    let serve = |method: &Value, path: &Value, handler: Value, action: Value| {
        if method.as_str().is_none_or(|method| allows(cx, class, method)) {
            let path = Pattern { syntax, ..cx.pattern(path.clone()) };
            let route = Route { router, methods: method.clone(), path, handler, site: call.site() };
            let view = cx.dictionary([("use".into(), viewset.clone()), ("action".into(), action)]);
            cx.routes_through(&view, || cx.route(route));
        }
    };
    let object = Value::Term(made.clone());
    let declared = || cx.declared_value(made.owner()?.class()?, "routes");
    let table = cx.attribute(&object, "routes").or_else(declared).unwrap_or_else(|| standard_routes(cx));
    let is_read = |row: &Value| row.get("url").is_some_and(|url| url.as_str().is_some());
    let (mut rows, unread): (Vec<_>, Vec<_>) = table.flatten().into_iter().partition(is_read);
    let overridden = cx.overridden(&object, &["get_routes", "get_lookup_regex", "get_method_map", "get_urls"]);
    let doubt = overridden.or((!unread.is_empty()).then(|| "the `routes` of the router".to_owned()));
    if rows.is_empty() {
        rows = standard_routes(cx).flatten();
    }
    let actions = extra_actions(cx, class);
    cx.doubting(doubt.as_deref(), || {
        for row in rows {
            let url = row.get("url").unwrap_or_default();
            let path = |own: &Value| filled(cx, url.as_str().unwrap_or_default(), [&list, &lookup, own]);
            let Some(mapping) = row.get("mapping") else {
                let is_detail = row.get("detail").and_then(|it| it.as_bool());
                let listed = actions.iter().filter(|it| Some(it.is_detail) == is_detail);
                let name = |it: &Value| it.as_function().and_then(|it| it.name()).map(Value::text).unwrap_or_default();
                listed.for_each(|it| serve(&it.method, &path(&it.path), it.handler.clone(), name(&it.handler)));
                continue;
            };
            for (method, action) in entries(&mapping) {
                if let Some(action) = action.as_str().filter(|action| has_action(cx, class, action)) {
                    serve(
                        &Value::text(method),
                        &path(&Value::Unknown),
                        action_handler(cx, viewset, action),
                        Value::text(action),
                    );
                }
            }
        }
    });
    None
}

/// The table that all routers share: for the list and for one object, the standard actions and then the extra ones.
fn standard_routes(cx: &Cx) -> Value {
    let rows = |is_detail: bool| {
        let url = if is_detail { "^{prefix}/{lookup}" } else { "^{prefix}" };
        let row = |ending: &str| {
            [("url".into(), Value::text(format!("{url}{ending}$"))), ("detail".into(), Value::Bool(is_detail))]
        };
        let standard = STANDARD.iter().filter(|it| it.is_detail == is_detail);
        let mapping = cx.dictionary(standard.map(|it| (it.method.into(), Value::text(it.action))));
        [cx.dictionary(row("").into_iter().chain([("mapping".into(), mapping)])), cx.dictionary(row("/{url_path}"))]
    };
    cx.state::<Registry>().standard_routes.get_or_init(|| cx.list([false, true].into_iter().flat_map(rows))).clone()
}

/// A row's URL, which is a format string, with the prefix, the lookup and an extra action's path.
fn filled(cx: &Cx, url: &str, values: [&Value; 3]) -> Value {
    let url = url.trim_start_matches('^').trim_end_matches('$').replace("{trailing_slash}", "");
    let (mut parts, mut rest) = (Vec::new(), url.as_str());
    let literal = |text: &str| (Value::text(text.replace("{{", "{").replace("}}", "}")), "");
    let fields = ["{prefix}", "{lookup}", "{url_path}"].into_iter().zip(values);
    while let Some((at, field, value)) =
        fields.clone().filter_map(|(field, value)| Some((rest.find(field)?, field, value))).min_by_key(|it| it.0)
    {
        parts.extend([literal(&rest[..at]), (value.clone(), if field == "{prefix}" { "prefix" } else { "path" })]);
        rest = &rest[at + field.len()..];
    }
    cx.concat(parts.into_iter().chain([literal(rest)]))
}

fn is_generic(base: &Rc<Term>) -> bool {
    ["ViewSet", "GenericViewSet"].contains(&base.name().as_str()) || base.name().ends_with("ModelViewSet")
}

fn below(cx: &Cx, prefix: &Value, path: &Value) -> Value {
    cx.concat([(prefix.clone(), "prefix"), (Value::text("/"), ""), (path.clone(), "path")])
}

#[derive(Clone)]
struct Action {
    method: Value,
    path: Value,
    is_detail: bool,
    handler: Value,
}

fn extra_actions(cx: &Cx, class: &Rc<Class>) -> Vec<Action> {
    let (methods, mut actions) = (cx.methods(class), Vec::new());
    for function in &methods {
        let decorators = cx.function_decorators(function);
        let is_action = |it: &&Rc<Term>| {
            matches!(it.name().as_str(), "action" | "detail_route" | "list_route") && package_of(it) == "rest_framework"
        };
        let Some(decorator) = decorators.iter().filter_map(Value::as_term).find(is_action) else { continue };
        let (given, name) = (decorator.arguments(), function.name().unwrap_or_default());
        let action = Action {
            method: given.get(0, "methods").cloned().unwrap_or(Value::text("get")),
            path: given.get(2, "url_path").filter(|it| it.as_str() != Some("")).cloned().unwrap_or(Value::text(name)),
            is_detail: given.get(1, "detail").and_then(Value::as_bool).unwrap_or(decorator.name() == "detail_route"),
            handler: Value::Function(function.clone()),
        };
        actions.extend(action.method.flatten().into_iter().map(|method| Action { method, ..action.clone() }));
        for other in &methods {
            let mapped = other.syntax().decorators.iter().filter_map(|decorator| mapped_method(decorator, name));
            let handler = Value::Function(other.clone());
            actions.extend(mapped.map(|method| Action { method, handler: handler.clone(), ..action.clone() }));
        }
    }
    actions
}

/// The `delete` of `@password.mapping.delete`, which adds a method to the action `password`.
fn mapped_method(decorator: &cr_syntax::Expr, action: Name) -> Option<Value> {
    use cr_syntax::Expr::{Member, Name};
    let Member { object, name: method, .. } = decorator else { return None };
    let Member { object, name, .. } = &**object else { return None };
    (name == "mapping" && matches!(**object, Name(it) if it == action)).then(|| Value::text(method))
}
