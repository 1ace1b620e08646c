//! The mount graph. Routes and mounts are collected in any order; in the end each route gets the prefixes of every way
//! from its router up to an application.

use cr_formats::route::{self, Syntax};
use cr_grounding::{ExtractorId, Flag, Looseness, ReviewCode};
use cr_resolve::{Circumstances, Resolver, Site, Step, Symbol, Text, Value};
use rustc_hash::FxHashMap;

use super::findings::{Certainty, Finding, Kind};
use super::kit::Cx;

const VERBS: [&str; 8] = ["get", "post", "put", "patch", "delete", "head", "options", "trace"];
/// Whole paths of one route. More come only from routers mounted in a lattice.
const PATHS_PER_ROUTE: usize = 256;
const MOUNT_DEPTH: usize = 32;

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
}

#[derive(Default)]
struct Router {
    standing: Standing,
    prefix: Option<Pattern>,
    mounts: Vec<(Mount, Circumstances)>,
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
    extractor: &'static ExtractorId,
    circumstances: Circumstances,
}

/// One way from a route up to an application, or to where the mounts end.
#[derive(Clone)]
struct Way<'a> {
    /// Innermost first.
    patterns: Vec<&'a Pattern>,
    routers: Vec<RouterId>,
    conditions: Vec<String>,
    certainty: Certainty,
}

impl Cx<'_, '_> {
    /// A pattern in the syntax that the pack names.
    pub fn pattern(&self, value: Value) -> Pattern {
        let style = self.pack.routes.as_ref();
        let (syntax, glued) = style.map_or((Syntax::Canonical, false), |style| (style.syntax, style.glued));
        Pattern { value, syntax, glued, defaults: Vec::new() }
    }

    /// The router that a library value is. It is an application if it has the type that the pack names for those.
    pub fn router(&self, value: &Value) -> Option<RouterId> {
        self.note_effect();
        let term = self.as_library(value)?;
        let application = self.pack.routes.as_ref().and_then(|style| style.application.as_ref());
        let standing = match application.filter(|name| self.has_type(&term, self.type_named(name))) {
            Some(_) if matches!(term.step(), Step::Typed) => Standing::PromisedApplication,
            Some(_) => Standing::Application,
            None => Standing::NeedsMount,
        };
        let id = RouterId(term.id());
        self.session.routes.borrow_mut().routers.entry(id).or_insert(Router { standing, ..Router::default() });
        Some(id)
    }

    /// The router that a value is, if an extractor has made it one.
    pub fn known_router(&self, value: &Value) -> Option<RouterId> {
        let id = RouterId(self.as_library(value)?.id());
        self.session.routes.borrow().routers.contains_key(&id).then_some(id)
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
        self.session.routes.borrow_mut().routers.insert(id, Router { standing, ..Router::default() });
        id
    }

    /// Sets the prefix that all of the router's routes have, wherever it is mounted.
    pub fn set_prefix(&self, router: RouterId, prefix: Pattern) {
        if !self.circumstances().is_sweep() {
            self.session.routes.borrow_mut().routers.entry(router).or_default().prefix = Some(prefix);
        }
    }

    pub fn mount(&self, mount: Mount) {
        self.note_effect();
        let circumstances = self.circumstances();
        if !circumstances.is_sweep() {
            self.session
                .routes
                .borrow_mut()
                .routers
                .entry(mount.child)
                .or_default()
                .mounts
                .push((mount, circumstances));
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
        let handler = handler_of(&route.handler, label.trim_end(), 0);
        self.session.routes.borrow_mut().routes.push(Stated {
            route,
            handler,
            extractor: self.extractor(),
            circumstances,
        });
    }

    /// The verbs that a class-based view defines or inherits, each with its method.
    pub fn verbs_of(&self, view: &Value) -> Vec<(Value, Value)> {
        let Some(class) = view.class() else { return vec![(Value::text("*"), view.clone())] };
        let served = |verb: &&str| Some((Value::text(verb), Value::Function(self.find_method(class, verb)?)));
        VERBS.iter().filter_map(served).collect()
    }
}

impl Routes {
    pub fn findings(&self, cx: &Cx) -> Vec<Finding> {
        let mut findings = Vec::new();
        for stated in self.routes.iter().filter(|stated| !stated.circumstances.is_superseded()) {
            let route = &stated.route;
            let mut start = Way {
                patterns: vec![&route.path],
                routers: Vec::new(),
                conditions: Vec::new(),
                certainty: Certainty::stated(),
            };
            start.pass(&stated.circumstances, route.router);
            let mut ways = Vec::new();
            self.climb(route.router, start, &mut ways, &mut (PATHS_PER_ROUTE * MOUNT_DEPTH));
            if ways.len() > PATHS_PER_ROUTE {
                let detail = "the route is mounted in too many ways";
                findings.push(Finding::blind_spot(stated.extractor, route.site, ReviewCode::ANALYSIS_LIMIT, detail));
            }
            for way in ways.iter().take(PATHS_PER_ROUTE) {
                for (path, certainty) in way.paths(cx) {
                    for method in route.methods.flatten() {
                        let mut certainty = certainty.clone();
                        let method = method_name(&method, &mut certainty);
                        let kind = Kind::Endpoint { method, path: path.clone(), handler: stated.handler.clone() };
                        let conditions = way.conditions.clone();
                        findings.push(Finding {
                            certainty,
                            conditions,
                            ..Finding::new(kind, stated.extractor, route.site)
                        });
                    }
                }
            }
        }
        findings
    }

    fn climb<'a>(&'a self, id: RouterId, mut way: Way<'a>, ways: &mut Vec<Way<'a>>, budget: &mut usize) {
        let Some(router) = self.routers.get(&id).filter(|_| *budget > 0 && ways.len() <= PATHS_PER_ROUTE) else {
            return;
        };
        *budget -= 1;
        way.routers.push(id);
        let is_usable = |(mount, circumstances): &&(Mount, Circumstances)| {
            !circumstances.is_superseded() && !way.routers.contains(&mount.parent) && way.routers.len() < MOUNT_DEPTH
        };
        let mounts: Vec<_> = router.mounts.iter().filter(is_usable).collect();
        for (mount, circumstances) in &mounts {
            let mut above = way.clone();
            above.patterns.extend(router.prefix.iter().filter(|_| !mount.replaces_prefix).chain(&mount.prefix));
            above.pass(circumstances, mount.parent);
            self.climb(mount.parent, above, ways, budget);
        }
        if !mounts.is_empty() {
            return;
        }
        way.patterns.extend(&router.prefix);
        let unmounted = Some(Flag::new(ReviewCode::UNMOUNTED_ROUTER, ""));
        match router.standing {
            Standing::Application => {}
            Standing::PromisedApplication => way.certainty.doubt(Looseness::Tight, unmounted),
            Standing::NeedsMount => way.certainty.doubt(Looseness::Loose, unmounted),
        }
        ways.push(way);
    }
}

impl Way<'_> {
    /// Takes on the circumstances under which something was added to a router.
    fn pass(&mut self, circumstances: &Circumstances, router: RouterId) {
        let new: Vec<_> = circumstances.conditions().into_iter().filter(|it| !self.conditions.contains(it)).collect();
        self.conditions.splice(0..0, new);
        if circumstances.is_uncalled_use_of(router.0) {
            let detail = "nothing was seen to call the function that registers it";
            self.certainty.doubt(Looseness::Tight, Some(Flag::new(ReviewCode::UNMOUNTED_ROUTER, detail)));
        }
    }

    /// The canonical paths, one for each combination of the patterns' alternatives.
    fn paths(&self, cx: &Cx) -> Vec<(String, Certainty)> {
        let mut combinations = vec![(Vec::<(Syntax, String)>::new(), self.certainty.clone())];
        for pattern in self.patterns.iter().rev() {
            let spellings = spellings(cx, pattern);
            let extend = |(pieces, certainty): &(Vec<(Syntax, String)>, Certainty), (syntax, text): &(Syntax, Text)| {
                let (mut pieces, mut certainty) = (pieces.clone(), certainty.clone());
                let text = certainty.read(cx, text, ReviewCode::UNRESOLVED_PATH);
                match pieces.last_mut().filter(|(before, _)| before == syntax && *syntax != Syntax::Regex) {
                    Some((_, before)) if pattern.glued || text.is_empty() => before.push_str(&text),
                    Some((_, before)) => *before = join(before, &text),
                    None => pieces.push((*syntax, text)),
                }
                (pieces, certainty)
            };
            let all =
                combinations.iter().flat_map(|start| spellings.iter().map(move |spelling| extend(start, spelling)));
            combinations = all.take(PATHS_PER_ROUTE).collect();
        }
        let defaults: Vec<&str> = self.patterns.iter().flat_map(|it| &it.defaults).map(String::as_str).collect();
        let expand = |pieces: &[(Syntax, String)]| {
            pieces.iter().fold(vec!["/".to_owned()], |starts, (syntax, text)| {
                let ends = route::expand_with_defaults(text, *syntax, &defaults);
                let all = starts.iter().flat_map(|start| ends.iter().map(move |end| join_canonical(start, end)));
                all.take(route::MAX_EXPANSIONS).collect()
            })
        };
        let mut paths = Vec::new();
        for (pieces, certainty) in combinations {
            paths.extend(expand(&pieces).into_iter().map(|path| (path, certainty.clone())));
        }
        paths
    }
}

fn spellings(resolver: &Resolver, pattern: &Pattern) -> Vec<(Syntax, Text)> {
    let mut values = pattern.value.flatten();
    // A prefix that may be null is also no prefix.
    if values.is_empty() || pattern.value.alternatives().iter().any(Value::is_null) {
        values.push(Value::text(""));
    }
    let spell = |value: &Value| match resolver.regex_source(value) {
        Some(source) => (Syntax::Regex, source),
        None => (pattern.syntax, value.to_text("path")),
    };
    values.iter().map(spell).collect()
}

/// An optional segment brings its own slash.
fn join(prefix: &str, path: &str) -> String {
    let has_slash = ["/", "{/", "[/", "(/"].iter().any(|start| path.starts_with(start));
    [prefix.trim_end_matches('/'), path].join(if has_slash { "" } else { "/" })
}

fn join_canonical(prefix: &str, path: &str) -> String {
    if path == "/" { prefix.to_owned() } else { [prefix.trim_end_matches('/'), path].concat() }
}

pub(super) fn method_name(method: &Value, certainty: &mut Certainty) -> String {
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

pub(super) fn handler_of(handler: &Value, label: &str, depth: u32) -> Option<Symbol> {
    handler.flatten().iter().rev().find_map(|handler| match handler {
        Value::Function(function) => match function.wrapped().filter(|_| depth < 3) {
            Some(inner) => handler_of(&inner, label, depth + 1),
            None => {
                function.label(label);
                Symbol::of_function(function)
            }
        },
        Value::Term(wrapper) if depth < 3 => {
            let given = wrapper
                .arguments()
                .positional
                .iter()
                .rev()
                .filter(|it| it.as_function().is_some())
                .chain(wrapper.owner());
            given.into_iter().find_map(|inner| handler_of(inner, label, depth + 1))
        }
        other => other.class().map(|class| Symbol::of_class(class)),
    })
}
