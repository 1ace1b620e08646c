//! The mount graph. Routes and mounts are collected in any order; in the end each route gets the prefixes of every way
//! from its router up to an application.

mod middleware;
mod passages;
mod ways;

use std::cell::RefCell;
use std::rc::Rc;

use cr_formats::route::Syntax;
use cr_grounding::{Flag, Looseness, ReviewCode};
use cr_resolve::{Circumstances, Site, Step, Symbol, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use self::middleware::Used;
pub use self::middleware::{Applied, Middleware, Order};
use crate::findings::Certainty;
use crate::format::Pack;
use crate::kit::Cx;

const VERBS: [&str; 8] = ["get", "post", "put", "patch", "delete", "head", "options", "trace"];
/// Ways of one route, and paths of one way. Either can double with each level of routers.
pub const PATHS_PER_ROUTE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RouterId(u64);

/// A path or prefix in a framework's own spelling.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// A string or a regular expression, or a list of them.
    pub value: Value,
    pub syntax: Syntax,
    /// It follows its prefix as it is, with no slash added.
    pub glued: bool,
    /// Parameters that have a default, which makes a trailing one optional.
    pub defaults: Vec<String>,
}

pub struct Route {
    pub router: RouterId,
    /// A name or a list of names, in any case. `all`, `any` and `*` mean any method.
    pub methods: Value,
    pub path: Pattern,
    /// A function or class; also a list that ends with one, or a library's wrapper around one.
    pub handler: Value,
    pub site: Site,
}

pub struct Mount {
    pub parent: RouterId,
    pub child: RouterId,
    pub prefix: Option<Pattern>,
    /// The prefix takes the place of the child's own.
    pub replaces_prefix: bool,
}

#[derive(Default)]
pub struct Routes {
    routers: FxHashMap<RouterId, Router>,
    routes: Vec<Stated>,
    /// The call that the program's override of a library's method adds routes for.
    site: Option<Site>,
    /// The router of each mount and prefix, in order.
    placed: Vec<RouterId>,
}

#[derive(Default)]
struct Router {
    standing: Standing,
    prefix: Option<Pattern>,
    /// When the prefix was set. Each moment is an id, as those only grow.
    prefixed_at: u64,
    /// These go before the whole path, the last one first.
    leading: Vec<Pattern>,
    /// Only the paths that start so come to it.
    within: Option<String>,
    mounts: Vec<Mounted>,
    middleware: Vec<Used>,
    /// What was not understood about the paths of its routes.
    doubt: Option<String>,
}

struct Mounted {
    mount: Mount,
    pack: &'static Pack,
    at: u64,
    /// The parent took the routes that the child had at that moment.
    is_copy: bool,
    circumstances: Circumstances,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Standing {
    #[default]
    NeedsMount,
    Application,
    /// An annotation says that it is an application, and nothing shows where it comes from.
    PromisedApplication,
}

struct Stated {
    route: Route,
    handler: Option<Symbol>,
    /// Its own middleware.
    through: Option<Value>,
    pack: &'static Pack,
    at: u64,
    doubt: Option<String>,
    circumstances: Circumstances,
}

impl Cx<'_, '_> {
    pub(crate) fn routes(&self) -> Rc<RefCell<Routes>> {
        self.state()
    }

    /// A pattern in the syntax that the pack names.
    pub fn pattern(&self, value: Value) -> Pattern {
        let style = self.pack.routes.as_ref();
        let (syntax, glued) = style.map_or((Syntax::Canonical, false), |style| (style.syntax, style.glued));
        Pattern { value, syntax, glued, defaults: Vec::new() }
    }

    /// The router that a library value is. It is an application if it has the type that any pack names for those.
    pub fn router(&self, value: &Value) -> Option<RouterId> {
        self.note_effect();
        let term = self.as_library(value)?;
        let id = RouterId(term.id());
        if !self.routes().borrow().routers.contains_key(&id) {
            term.is_call().then(|| self.note_present(&term));
            let is_its_application = |pack: &&'static Pack| {
                let name = pack.routes.as_ref().and_then(|style| style.application.as_ref());
                name.and_then(|name| self.session.find_type(pack, name)).is_some_and(|it| self.has_type(&term, it))
            };
            let standing = match self.session.packs.iter().any(is_its_application) {
                true if matches!(term.step(), Step::Typed) => Standing::PromisedApplication,
                true => Standing::Application,
                false => Standing::NeedsMount,
            };
            self.routes().borrow_mut().routers.insert(id, Router { standing, ..Router::default() });
        }
        Some(id)
    }

    /// The same for any value that has an identity, such as a controller's class.
    pub(crate) fn router_for(&self, value: &Value) -> Option<RouterId> {
        self.router(value).or_else(|| {
            let id = RouterId(value.id()?);
            self.routes().borrow_mut().routers.entry(id).or_default();
            Some(id)
        })
    }

    pub(crate) fn make_application(&self, router: RouterId) {
        self.change_router(router, |it| it.standing = Standing::Application);
    }

    /// The router that a value is, if an extractor has made it one.
    pub fn known_router(&self, value: &Value) -> Option<RouterId> {
        let id = RouterId(self.as_library(value).map(|term| term.id()).or(value.id())?);
        self.routes().borrow().routers.contains_key(&id).then_some(id)
    }

    /// A router that is no value of the program, such as a group or a controller.
    pub fn new_router(&self) -> RouterId {
        self.new_router_with(Standing::NeedsMount)
    }

    pub fn new_application(&self) -> RouterId {
        self.new_router_with(Standing::Application)
    }

    /// A new router below `parent`.
    pub fn group(&self, parent: RouterId, prefix: Option<Pattern>) -> RouterId {
        let child = self.new_router();
        self.mount(Mount { parent, child, prefix, replaces_prefix: false });
        child
    }

    fn new_router_with(&self, standing: Standing) -> RouterId {
        self.note_effect();
        let id = RouterId(self.new_id());
        self.routes().borrow_mut().routers.insert(id, Router { standing, ..Router::default() });
        id
    }

    /// Sets the prefix that all of the router's routes have, wherever it is mounted.
    pub fn set_prefix(&self, router: RouterId, prefix: Pattern) {
        self.routes().borrow_mut().placed.push(router);
        self.change_router(router, |it| (it.prefix, it.prefixed_at) = (Some(prefix), self.new_id()));
    }

    /// Puts a prefix before the whole path of the router's routes, even before those of the routers above it.
    pub fn lead_with(&self, router: RouterId, prefix: Pattern) {
        self.note_effect();
        self.change_router(router, |it| it.leading.push(prefix));
    }

    /// Says that the router is handed only the paths that start so, and with that start.
    pub fn confine(&self, router: RouterId, start: &str) {
        self.change_router(router, |it| it.within = Some(start.to_owned()));
    }

    /// Lowers all routes in and below the router to Probable. `what` names the option or override.
    pub fn doubt_router(&self, router: RouterId, what: &str) {
        self.note_effect();
        self.change_router(router, |it| it.doubt = Some(what.to_owned()));
    }

    fn change_router(&self, router: RouterId, change: impl FnOnce(&mut Router)) {
        if !self.circumstances().is_sweep() {
            change(self.routes().borrow_mut().routers.entry(router).or_default());
        }
    }

    /// The routers that it has been mounted on.
    pub fn parents_of(&self, router: RouterId) -> Vec<RouterId> {
        let state = self.routes();
        let routes = state.borrow();
        routes.routers.get(&router).into_iter().flat_map(|it| &it.mounts).map(|it| it.mount.parent).collect()
    }

    pub fn mount(&self, mount: Mount) {
        self.add_mount(mount, false);
    }

    /// A mount that takes the routes which the child has now, and none that it is given later.
    pub fn mount_copy(&self, mount: Mount) {
        self.add_mount(mount, true);
    }

    fn add_mount(&self, mount: Mount, is_copy: bool) {
        self.note_effect();
        let (at, circumstances) = (self.new_id(), self.circumstances());
        if !circumstances.is_sweep() {
            let state = self.routes();
            let mut routes = state.borrow_mut();
            routes.placed.push(mount.child);
            let mounts = &mut routes.routers.entry(mount.child).or_default().mounts;
            mounts.push(Mounted { mount, pack: self.pack, at, is_copy, circumstances });
        }
    }

    pub fn route(&self, route: Route) {
        self.note_effect();
        let circumstances = self.circumstances();
        if circumstances.is_sweep() {
            return;
        }
        let first = |value: &Value| value.flatten().first().map(|it| it.to_text("").to_string()).unwrap_or_default();
        let label = format!("{} {}", first(&route.methods).to_uppercase(), first(&route.path.value));
        let (handler, pack, at) = (handler_of(&route.handler, label.trim_end()), self.pack, self.new_id());
        let state = self.routes();
        let mut routes = state.borrow_mut();
        let route = Route { site: routes.site.unwrap_or(route.site), ..route };
        self.note_route(&route, &handler);
        routes.routes.push(Stated { route, handler, through: None, pack, at, doubt: None, circumstances });
    }

    pub(crate) fn placement_count(&self) -> usize {
        self.routes().borrow().placed.len()
    }

    pub(crate) fn doubt_placements_since(&self, count: usize, what: &str) {
        let placed = self.routes().borrow().placed[count..].to_vec();
        placed.into_iter().for_each(|router| self.doubt_router(router, what));
    }

    pub(crate) fn route_count(&self) -> usize {
        self.routes().borrow().routes.len()
    }

    pub(crate) fn doubt_routes_since(&self, count: usize, what: &str) {
        self.routes().borrow_mut().routes.iter_mut().skip(count).for_each(|it| it.doubt = Some(what.to_owned()));
    }

    /// The routes that `work` adds stand at `site`, unless it is itself part of such work.
    pub(crate) fn routes_at(&self, site: Site, work: impl FnOnce()) {
        let state = self.routes();
        let outer = state.borrow().site;
        self.routes().borrow_mut().site = outer.or(Some(site));
        work();
        self.routes().borrow_mut().site = outer;
    }

    /// The verbs that a class-based view defines or inherits, each with its method.
    pub fn verbs_of(&self, view: &Value) -> Vec<(Value, Value)> {
        let Some(class) = view.class() else { return vec![(Value::text("*"), view.clone())] };
        // A class may also assign another method to a verb, or withdraw an inherited one with `None`.
        let served = |verb: &&str| match self.declared_value(class, verb) {
            Some(Value::Null) => None,
            Some(assigned @ Value::Function(_)) => Some((Value::text(verb), assigned)),
            _ => Some((Value::text(verb), Value::Function(self.find_method(class, verb)?))),
        };
        VERBS.iter().filter_map(served).collect()
    }
}

pub(crate) fn method_name(method: &Value, certainty: &mut Certainty) -> String {
    // A constant of a library, such as `HTTPMethod.GET` or `Request::METHOD_GET`.
    let constant = method
        .as_term()
        .map(|term| term.name().trim_start_matches("METHOD_").trim_start_matches("METH_").to_lowercase());
    let constant = constant.filter(|name| VERBS.contains(&name.as_str()) || name == "all" || name == "any");
    let Some(name) = constant.or_else(|| method.as_str().map(str::to_lowercase)) else {
        certainty.doubt(Looseness::Tight, Some(Flag::new(ReviewCode::UNRESOLVED_PATH, "its method")));
        return "*".to_owned();
    };
    match name.as_str() {
        "all" | "any" => "*".to_owned(),
        "del" => "DELETE".to_owned(),
        _ => name.to_uppercase(),
    }
}

/// That of the innermost function or class, which is given the label if it has no name.
pub(crate) fn handler_of(handler: &Value, label: &str) -> Option<Symbol> {
    unwrapped(handler).find_map(|inner| match inner.as_function() {
        Some(function) => {
            (!label.is_empty()).then(|| function.label(label));
            Symbol::of_function(function)
        }
        None => inner.class().map(|class| Symbol::of_class(class)),
    })
}

/// The functions, classes and instances inside any number of wrappers. The likeliest handler comes first.
pub(crate) fn unwrapped(handler: &Value) -> impl Iterator<Item = Value> {
    let (mut pending, mut seen) = (handler.flatten(), FxHashSet::default());
    std::iter::from_fn(move || {
        loop {
            let handler = pending.pop()?;
            match &handler {
                Value::Function(function) if let Some(inner) = function.wrapped() => pending.push(inner),
                Value::Term(wrapper) if seen.insert(Rc::as_ptr(wrapper)) => {
                    pending.extend(wrapper.owner().into_iter().flat_map(Value::flatten));
                    let given = &wrapper.arguments().positional;
                    let is_wrapper =
                        |it: &Value| given.len() == 1 && matches!(it, Value::Term(inner) if inner.is_call());
                    pending.extend(given.iter().filter(|it| it.as_function().is_some() || is_wrapper(it)).cloned());
                }
                _ if handler.as_function().is_some() || handler.class().is_some() => return Some(handler),
                _ => {}
            }
        }
    })
}
