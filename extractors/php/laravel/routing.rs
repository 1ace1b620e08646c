//! Routes and groups. As in Laravel, a route belongs to the groups whose closures or files are running.

use std::cell::{Cell, OnceCell};

use cr_grounding::ReviewCode;
use rustc_hash::FxHashMap;

use crate::php::callables::{action, callable, class_name, elements, own_class};
use cr_rules::prelude::*;

/// What a group adds to its routes.
#[derive(Default)]
pub struct Attributes {
    pub prefix: Option<Value>,
    pub namespace: Option<Value>,
    pub controller: Option<Value>,
    pub middleware: Option<Value>,
    pub without: Option<Value>,
    /// The start of the routes' names.
    pub name: Option<Value>,
}

#[derive(Clone)]
pub struct Group {
    pub router: RouterId,
    namespace: String,
    controller: Option<Value>,
}

#[derive(Default)]
struct Routing {
    application: OnceCell<RouterId>,
    open: RefCell<Vec<Group>>,
    is_booting: Cell<bool>,
    has_routes: Cell<bool>,
    is_lumen: Cell<bool>,
    /// The group that each route has to itself, by the id of the call that added it.
    added: RefCell<FxHashMap<u64, RouterId>>,
}

pub fn install(kit: &mut Kit) {
    kit.on("Lumen", |cx, _| {
        cx.state::<Routing>().is_lumen.set(true);
        None
    });
    let verbs = "get,post,put,patch,delete,options,any,match,addRoute";
    kit.on(&format!("Registrar.{{{verbs},redirect,permanentRedirect,view,inertia,livewire,fallback}}()"), route);
    kit.on(r"Livewire\Volt\Volt.route()", route);
    kit.on("Registrar.group()", |cx, call| {
        let given = call.arguments();
        let routes = given.keyword("routes").or(given.keyword("callback")).or(given.positional.last())?;
        let array = given.keyword("attributes").or(given.at(0).filter(|_| given.positional.len() > 1));
        within(cx, call, || {
            group(cx, array.map(|it| Attributes::of_array(cx, it)).unwrap_or_default(), || load(cx, routes))
        });
        call.receiver().cloned().map(Value::Term)
    });
    kit.on("Added.{prefix,setUri}()", change_path);
    kit.on("Added.{middleware,withoutMiddleware,can,name}()", |cx, call| {
        let own = call.chain().find_map(|it| cx.state::<Routing>().added.borrow().get(&it.id()).copied())?;
        let given = Some(cx.list(call.arguments().values().cloned()));
        let attributes = match call.name().as_str() {
            "middleware" => Attributes { middleware: given, ..Attributes::default() },
            "can" => Attributes { middleware: Some(Value::text("can")), ..Attributes::default() },
            "name" => Attributes { name: call.arguments().values().next().cloned(), ..Attributes::default() },
            _ => Attributes { without: given, ..Attributes::default() },
        };
        attributes.put_middleware_on(cx, own);
        None
    });
    kit.on("Listed.{prefix,setUri}()", |cx, _| {
        cx.doubt_all(FactKind::Endpoints, "the change to the paths of `getRoutes`");
        None
    });
    kit.at(Phase::Finish, |cx| {
        let routers = cx.classes().into_iter().filter(|class| cx.inherits(class, cx.type_named("RouterClass")));
        let names = ["addRoute", "createRoute", "newRoute", "prefix", "group", "get", "post", "match", "resource"];
        let overrides = routers.filter_map(|class| cx.overridden(&Value::Class(class), &names));
        overrides.for_each(|what| cx.doubt_all(FactKind::Endpoints, &what));
    });
    super::macros::install(kit);
}

/// On a route that has been added, `prefix` goes before the whole path, and `setUri` replaces that.
fn change_path(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let state = cx.state::<Routing>();
    let own = call.chain().find_map(|it| state.added.borrow().get(&it.id()).copied())?;
    let given = call.arguments().values().next()?.clone();
    if call.name() == "prefix" {
        cx.lead_with(own, pattern(cx, given));
    } else {
        cx.doubt_router(own, "the call of `setUri`");
    }
    None
}

/// Runs the work in which routes reach the application. Any other route is in code that nothing was seen to load.
pub fn while_booting(cx: &Cx, work: impl FnOnce()) {
    cx.state::<Routing>().is_booting.set(true);
    work();
    cx.state::<Routing>().is_booting.set(false);
}

pub fn has_routes(cx: &Cx) -> bool {
    cx.state::<Routing>().has_routes.get()
}

/// Runs route files or closures.
pub fn load(cx: &Cx, routes: &Value) {
    for routes in routes.flatten() {
        let path = routes.as_text().map(|path| cx.join_paths(&[path.by_default().into()]));
        match path.as_ref().and_then(|path| cx.file_at(path)) {
            Some(file) => drop(cx.include(file, &[("router", router(cx))])),
            None if routes.as_function().is_some() => drop(cx.call(&routes, Arguments::of([router(cx)]))),
            // The file is a dependency's, or is not in the repository.
            None if routes.as_str().is_some() || cx.circumstances().is_sweep() => {}
            None => cx.blind_spot(cx.site(), ReviewCode::UNRESOLVED_PATH, "the route file that is loaded here"),
        }
    }
}

pub fn group<T>(cx: &Cx, attributes: Attributes, work: impl FnOnce() -> T) -> T {
    let outer = current(cx);
    let namespace = match attributes.namespace.as_ref().and_then(Value::as_str) {
        Some(inner) if inner.starts_with('\\') || outer.namespace.is_empty() => inner.trim_matches('\\').to_owned(),
        Some(inner) => format!("{}\\{}", outer.namespace, inner.trim_matches('\\')),
        None => outer.namespace,
    };
    let router = cx.group(outer.router, attributes.prefix.clone().map(|prefix| pattern(cx, prefix)));
    attributes.put_middleware_on(cx, router);
    let state = cx.state::<Routing>();
    state.open.borrow_mut().push(Group { router, namespace, controller: attributes.controller.or(outer.controller) });
    let result = work();
    state.open.borrow_mut().pop();
    result
}

/// Runs `work` in the group that the fluent calls before this one describe.
pub fn within<T>(cx: &Cx, call: &Rc<Term>, work: impl FnOnce() -> T) -> T {
    group(cx, Attributes::before(cx, call), work)
}

/// The same for a route or a resource. The fluent prefix is then no group's: a route takes it, a resource does not.
pub fn within_unprefixed<T>(cx: &Cx, call: &Rc<Term>, work: impl FnOnce() -> T) -> T {
    group(cx, Attributes { prefix: None, ..Attributes::before(cx, call) }, work)
}

pub fn current(cx: &Cx) -> Group {
    let state = cx.state::<Routing>();
    let open = state.open.borrow().last().cloned();
    open.unwrap_or_else(|| {
        let is_served = state.is_booting.get() || state.is_lumen.get() && cx.circumstances().conditions().is_empty();
        state.has_routes.set(true);
        let router = if is_served { *state.application.get_or_init(|| cx.new_application()) } else { cx.new_router() };
        Group { router, namespace: String::new(), controller: None }
    })
}

pub fn add(cx: &Cx, methods: Value, path: Value, handler: Value, site: Site) {
    cx.route(Route { router: current(cx).router, methods, path: pattern(cx, path), handler, site });
}

fn route(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let given = call.arguments();
    let uri = |position: usize| given.get(position, "uri").cloned();
    let (methods, path, target) = match call.name().as_str() {
        "match" | "addRoute" => (given.get(0, "methods")?.clone(), uri(1)?, given.get(2, "action")),
        "redirect" | "permanentRedirect" => (Value::text("any"), uri(0)?, None),
        "view" | "inertia" | "livewire" | "route" => (Value::text("get"), uri(0)?, None),
        "fallback" => (Value::text("get"), Value::text("{fallbackPlaceholder}"), given.get(0, "action")),
        verb => (Value::text(verb), uri(0)?, given.get(1, "action")),
    };
    within_unprefixed(cx, call, || {
        let (state, own) = (cx.state::<Routing>(), current(cx));
        state.added.borrow_mut().insert(call.id(), own.router);
        // A route's own prefix goes before those of its groups. Lumen has none.
        let prefix = target.and_then(|target| target.get("prefix")).or(Attributes::before(cx, call).prefix);
        prefix.filter(|_| !state.is_lumen.get()).into_iter().for_each(|it| cx.lead_with(own.router, pattern(cx, it)));
        let options = target.filter(|it| it.as_object().is_some());
        options.inspect(|it| Attributes::of_array(cx, it).put_middleware_on(cx, own.router));
        let (handler, class) = target.map(|target| own.handler(cx, target)).unwrap_or_default();
        let controller = cx.dictionary([("kind".into(), Value::text("controller")), ("use".into(), class)]);
        cx.routes_through(&controller, || add(cx, methods, path, handler, call.site()));
    });
    None
}

pub fn router(cx: &Cx) -> Value {
    cx.wrap(Value::Null, cx.type_named("Router"))
}

fn pattern(cx: &Cx, path: Value) -> Pattern {
    let syntax = if cx.state::<Routing>().is_lumen.get() { Syntax::Slim } else { Syntax::Laravel };
    Pattern { syntax, ..cx.pattern(path) }
}

impl Attributes {
    /// Those of the fluent calls before this one.
    fn before(cx: &Cx, call: &Rc<Term>) -> Self {
        let last = |name: &str| call.chain().find(|it| it.is_call() && it.name() == name).map(|it| it.arguments());
        let given = |name: &str| last(name)?.values().next().cloned();
        let all = |name: &str| Some(cx.list(last(name)?.values().cloned()));
        let (prefix, namespace, controller) = (given("prefix"), given("namespace"), given("controller"));
        // Unlike the others, exclusions add up.
        let exclusions = call.chain().filter(|it| it.is_call() && it.name() == "withoutMiddleware");
        let without = exclusions.flat_map(|it| it.arguments().values().cloned()).collect::<Vec<_>>();
        let without = (!without.is_empty()).then(|| cx.list(without));
        let (middleware, name) = (all("middleware"), given("name").or(given("as")));
        Self { prefix, namespace, controller, middleware, without, name }
    }

    fn put_middleware_on(&self, cx: &Cx, router: RouterId) {
        let all = [
            self.middleware.clone().map(Middleware::of),
            self.without.clone().map(|it| Middleware { is_exclusion: true, ..Middleware::of(it) }),
            self.name.clone().map(|it| Middleware { kind: Some(Value::text("name")), ..Middleware::of(it) }),
        ];
        all.into_iter().flatten().for_each(|it| cx.use_middleware(router, it));
    }

    fn of_array(cx: &Cx, array: &Value) -> Self {
        let keys = ["prefix", "namespace", "controller", "middleware", "excluded_middleware", "as"];
        let [prefix, namespace, controller, middleware, without, name] = keys.map(|key| cx.option(array, key));
        Self { prefix, namespace, controller, middleware, without, name }
    }
}

impl Group {
    /// The controller that a class or a name stands for in this group.
    pub fn controller(&self, cx: &Cx, given: &Value) -> Value {
        let Some(name) = class_name(given).filter(|_| given.as_text().is_some()) else { return given.clone() };
        let candidates =
            [format!("{}\\{name}", self.namespace), name.to_string(), format!(r"App\Http\Controllers\{name}")];
        candidates.iter().find_map(|name| own_class(cx, &Value::text(name))).map(Value::Class).unwrap_or_default()
    }

    /// With its controller, which may only inherit it.
    fn handler(&self, cx: &Cx, target: &Value) -> (Value, Value) {
        let closure = || elements(target).into_iter().map(|(_, it)| it).find(|it| it.as_function().is_some());
        let target = target.get("uses").or_else(closure).unwrap_or_else(|| target.clone());
        let Some(text) = target.as_str() else {
            return (callable(cx, &target), target.flatten().into_iter().next().unwrap_or_default());
        };
        let (class, method) = match (text.split_once('@'), &self.controller) {
            (Some((class, method)), _) => (self.controller(cx, &Value::text(class)), method),
            (None, Some(class)) if !text.contains('\\') => (self.controller(cx, class), text),
            (None, _) => (self.controller(cx, &target), "__invoke"),
        };
        (action(cx, &class, method), class)
    }
}
