//! A handler's whole path: global prefix, version, module, controller and method, in that order.

use cr_formats::route;
use rustc_hash::FxHashSet;

use super::Application;
use super::modules::Graph;
use cr_rules::prelude::*;
use cr_rules::routes::PATHS_PER_ROUTE;

/// Where the routes of a controller go.
struct Place<'a> {
    router: RouterId,
    application: Option<&'a Application>,
    module_path: Option<&'a Value>,
}

pub fn serve(cx: &Cx, applications: &[Application]) {
    let mut listed = FxHashSet::default();
    for application in applications {
        let (graph, router) = (Graph::from(cx, &application.root), router_of(cx, application));
        if let Some(what) =
            not_understood(application).or(graph.has_unseen_paths.then_some("the paths of `RouterModule`"))
        {
            cx.doubt_router(router, what);
        }
        cx.use_middleware(router, Middleware::of(application.middleware(cx, &graph)));
        for (class, module) in &graph.controllers {
            listed.extend(cx.ancestry(class).iter().map(|it| it.id()));
            controller(
                cx,
                class,
                &Place { router, application: Some(application), module_path: graph.paths.get(module) },
            );
        }
    }
    let application = applications.first().filter(|_| applications.len() == 1);
    for class in cx.classes().iter().filter(|it| cx.owns(it.site().file) && !listed.contains(&it.id())) {
        if class.is_concrete() && !cx.of_type(&cx.class_decorators(class), cx.type_named("Controller")).is_empty() {
            controller(cx, class, &Place { router: cx.new_router(), application, module_path: None });
        }
    }
}

/// An adapter may be given an Express application, which may itself be mounted.
fn router_of(cx: &Cx, application: &Application) -> RouterId {
    let server = application.adapter.as_ref().and_then(|options| cx.known_router(options));
    server.map_or_else(|| cx.new_application(), |server| cx.group(server, None))
}

fn not_understood(application: &Application) -> Option<&'static str> {
    let argument = |method: &str, position: usize| application.last(method)?.0.arguments().at(position);
    let is_unseen = |value: &Value| {
        value
            .alternatives()
            .iter()
            .any(|it| matches!(it, Value::Unknown) || it.is_vague() && it.as_term().is_some_and(|it| it.is_call()))
    };
    let is_open = |options: &Value, key: &str| {
        is_unseen(options) || options.get(key).is_some_and(|it| is_unseen(&it) || it.as_text().is_some())
    };
    let is_open_exclusion =
        |entry: &Value| entry.get("path").unwrap_or(entry.clone()).to_text("path").by_default().as_str().is_none();
    let excluded = |options: &Value| options.get("exclude").map(|it| it.flatten()).unwrap_or_default();
    // The routes are made when the application starts.
    let mut after_start =
        application.calls.iter().map(|(call, _)| call.name()).skip_while(|it| it != "listen" && it != "init");
    if after_start.any(|name| name == "setGlobalPrefix" || name == "enableVersioning") {
        Some("a prefix or version that is set after the application has started")
    } else if argument("enableVersioning", 0).is_some_and(|options| is_open(options, "type")) {
        Some("the options of `enableVersioning`")
    } else if argument("setGlobalPrefix", 1)
        .is_some_and(|it| is_unseen(it) || excluded(it).iter().any(is_open_exclusion))
    {
        Some("what `setGlobalPrefix` excludes")
    } else {
        application.adapter.as_ref()?.get("rewriteUrl").map(|_| "the option `rewriteUrl`")
    }
}

fn controller(cx: &Cx, class: &Rc<Class>, place: &Place) {
    let decorators: Vec<Value> = cx.ancestry(class).iter().flat_map(|it| cx.class_decorators(it)).collect();
    let declared = cx.of_type(&decorators, cx.type_named("Controller"));
    // A decorator that could not be followed may give it any path.
    let given = declared.first().map_or(Some(Value::Unknown), |it| it.arguments().at(0).cloned());
    let is_options = |it: &Value| it.as_object().is_some() && !it.is_list();
    let base = given.clone().and_then(|it| if is_options(&it) { it.get("path") } else { Some(it) });
    let own = cx.dictionary([("kind".into(), Value::text("controller")), ("use".into(), Value::Class(class.clone()))]);
    for method in cx.methods(class) {
        let decorators = cx.function_decorators(&method);
        // Decorators are applied from the bottom up, and each verb replaces the one before it.
        let Some(verb) = cx.of_type(&decorators, cx.type_named("Verb")).into_iter().next() else { continue };
        let own_version =
            cx.of_type(&decorators, cx.type_named("Version")).first().and_then(|it| it.arguments().at(0).cloned());
        let version = own_version.or_else(|| given.as_ref()?.get("version"));
        let (name, own_path) = verb_and_path(&verb);
        for path in joined(cx, verb.site(), [place.module_path.cloned(), base.clone(), own_path]) {
            let prefix = place.application.and_then(|it| global_prefix(it, &name, &path));
            let versions = place.application.and_then(|it| versions(cx, it, version.clone()));
            let whole = joined(cx, verb.site(), [prefix, versions, Some(path.into())]).into_iter().map(Value::from);
            let (methods, handler) = (Value::text(&name), Value::Function(method.clone()));
            let (router, path, site) = (place.router, cx.pattern(cx.list(whole)), verb.site());
            cx.routes_through(&own, || cx.route(Route { router, methods, path, handler, site }));
        }
    }
}

fn verb_and_path(verb: &Term) -> (String, Option<Value>) {
    let given = verb.arguments().at(0);
    match verb.name().as_str() {
        "Sse" => ("GET".to_owned(), given.cloned()),
        "RequestMapping" => {
            let method = given.and_then(|it| it.get("method")).and_then(|it| Some(it.as_term()?.name().to_string()));
            (method.unwrap_or("GET".to_owned()), given.and_then(|it| it.get("path")))
        }
        name => (name.to_uppercase(), given.cloned()),
    }
}

/// One path for each choice from the parts, each of which may be a list.
fn joined<const N: usize>(cx: &Cx, site: Site, parts: [Option<Value>; N]) -> Vec<Text> {
    let choices = parts.into_iter().flatten().map(|part| part.flatten()).filter(|choices| !choices.is_empty());
    choices.fold(vec![Text::from("")], |starts, choices| {
        let join = |start: &Text, choice: &Value| {
            let choice = choice.to_text("path");
            let has_slash = ["/", "{/"].iter().any(|it| choice.to_string().starts_with(it));
            Text::concat([start, &Text::from(if has_slash { "" } else { "/" }), &choice])
        };
        if starts.len() * choices.len() > PATHS_PER_ROUTE {
            cx.limit_reached(site, FactKind::Endpoints, "the lists of paths and versions give too many paths");
        }
        let all = starts.iter().flat_map(|start| choices.iter().map(move |choice| join(start, choice)));
        all.take(PATHS_PER_ROUTE).collect()
    })
}

fn versions(cx: &Cx, application: &Application, version: Option<Value>) -> Option<Value> {
    let options = application.last("enableVersioning")?.0.arguments().at(0).cloned().unwrap_or(Value::Null);
    if options.get("type").is_some_and(|kind| kind.as_term().is_some_and(|it| it.name() != "URI")) {
        return None;
    }
    let prefix = match options.get("prefix") {
        Some(Value::Bool(false)) => Value::text(""),
        given => given.unwrap_or(Value::text("v")),
    };
    let segment = |version: Value| match version.as_term() {
        Some(term) if term.name() == "VERSION_NEUTRAL" => Value::text(""),
        _ => cx.concat([(prefix.clone(), "prefix"), (version, "version")]),
    };
    Some(cx.list(version.or_else(|| cx.option(&options, "defaultVersion"))?.flatten().into_iter().map(segment)))
}

fn global_prefix(application: &Application, method: &str, path: &Text) -> Option<Value> {
    let (call, circumstances) = application.last("setGlobalPrefix")?;
    let excluded = call.arguments().at(1).and_then(|it| it.get("exclude")).unwrap_or(Value::Null);
    let excludes = |entry: &Value| {
        let only = entry.get("method").and_then(|it| Some(it.as_term()?.name()));
        let pattern = entry.get("path").unwrap_or(entry.clone()).to_text("path").by_default();
        only.is_none_or(|it| it == "ALL" || it == method) && pattern.as_str().is_some_and(|it| covers(it, path))
    };
    let prefix = call.arguments().at(0).filter(|_| !excluded.flatten().iter().any(excludes))?;
    // `if (prefix) app.setGlobalPrefix(prefix)`.
    let is_optional = !circumstances.conditions().is_empty();
    Some(prefix.map(|it| match it {
        Value::Text(text) if is_optional => text.with_default(&Text::from("")).into(),
        other => other.clone(),
    }))
}

/// Whether the pattern of an exclusion matches a route's own pattern, taken as a path.
fn covers(pattern: &str, path: &Text) -> bool {
    let paths = route::expand(&path.by_default().to_string(), Syntax::Express);
    let segments: Vec<&str> = paths.last().map(|it| it.split('/').collect()).unwrap_or_default();
    route::expand(pattern, Syntax::Express).iter().any(|variant| {
        let wanted: Vec<&str> = variant.split('/').collect();
        let takes_the_rest = pattern.contains('*') && variant.ends_with('}');
        let matches = |(wanted, segment): (&&str, &&str)| match wanted.split_once('{') {
            Some((start, _)) => !segment.is_empty() && segment.starts_with(start),
            None => wanted == segment,
        };
        (wanted.len() == segments.len() || takes_the_rest && wanted.len() < segments.len())
            && wanted.iter().zip(&segments).all(matches)
    })
}
