//! Routes as every loader gives them: a tree of routes and of collections that add to the routes inside them.

use rustc_hash::FxHashMap;

use super::config::resolve;
use crate::php::callables::elements;
use cr_rules::prelude::*;

pub type Shared = Rc<RefCell<Entry>>;

/// A route, or a collection. A collection's name and paths are prefixes.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub paths: Paths,
    pub methods: Vec<Value>,
    pub handler: Option<Value>,
    /// The parameters that have a default.
    pub defaults: Vec<String>,
    pub site: Site,
    /// The type of a bundle's loader, whose routes this one stands for.
    pub loader: Option<String>,
    /// Nothing for a route.
    pub children: Option<Vec<Shared>>,
}

/// One path, or one for each locale.
#[derive(Clone, Default)]
pub struct Paths(pub Vec<(Option<Name>, Text)>);

/// The types that are imported from bundles, each with a prefix.
#[derive(Default)]
struct Imports(RefCell<Vec<(String, Value)>>);

impl Entry {
    pub fn route(name: &str, paths: Paths, site: Site) -> Self {
        Self {
            name: name.to_owned(),
            paths,
            methods: Vec::new(),
            handler: None,
            defaults: Vec::new(),
            site,
            loader: None,
            children: None,
        }
    }

    pub fn collection(children: Vec<Shared>, site: Site) -> Self {
        Self { children: Some(children), ..Self::route("", Paths::default(), site) }
    }

    pub fn shared(self) -> Shared {
        Rc::new(RefCell::new(self))
    }

    /// The route of this name in a collection.
    pub fn find(&self, name: &str) -> Option<Shared> {
        let name = name.strip_prefix(&self.name)?;
        self.children.iter().flatten().rev().find_map(|shared| {
            // A collection that holds itself is being searched already.
            let child = shared.try_borrow_mut().ok()?;
            if child.children.is_some() { child.find(name) } else { (child.name == name).then(|| shared.clone()) }
        })
    }

    fn flatten(&self) -> Vec<Entry> {
        let Some(children) = &self.children else { return vec![self.clone()] };
        // A collection that holds itself is borrowed already.
        let inner = children.iter().filter_map(|child| child.try_borrow_mut().ok()).flat_map(|child| child.flatten());
        let extend = |route: Entry| Entry {
            name: if route.loader.is_some() { String::new() } else { format!("{}{}", self.name, route.name) },
            paths: self.paths.before(&route.paths, "/"),
            methods: if self.methods.is_empty() { route.methods } else { self.methods.clone() },
            handler: self.handler.clone().or(route.handler),
            defaults: [route.defaults, self.defaults.clone()].concat(),
            ..route
        };
        inner.map(extend).collect()
    }
}

impl Paths {
    pub fn of(value: &Value) -> Self {
        Self(elements(value).into_iter().map(|(locale, path)| (locale, path.to_text("path"))).collect())
    }

    /// These as prefixes of the others. A prefix for one locale goes only with that locale's path.
    pub fn before(&self, others: &Paths, separator: &str) -> Paths {
        if self.0.is_empty() || others.0.is_empty() {
            return Paths([&self.0[..], &others.0[..]].concat());
        }
        let pairs = self.0.iter().flat_map(|prefix| others.0.iter().map(move |path| (prefix, path)));
        let pairs = pairs.filter(|((a, _), (b, _))| a.is_none() || b.is_none() || a == b);
        Paths(
            pairs
                .map(|((a, prefix), (b, path))| (a.or(*b), Text::concat([prefix, &Text::from(separator), path])))
                .collect(),
        )
    }
}

/// States the routes. Of two with one name, the later replaces the earlier.
pub fn add_routes(cx: &Cx, router: RouterId, root: &Entry) {
    let routes = root.flatten();
    let last: FxHashMap<&str, usize> = routes.iter().enumerate().map(|(at, route)| (route.name.as_str(), at)).collect();
    for (_, route) in
        routes.iter().enumerate().filter(|(at, it)| it.name.is_empty() || last.get(it.name.as_str()) == Some(at))
    {
        let paths =
            route.paths.0.iter().map(|(_, path)| path.as_str().map_or(path.clone(), |it| resolve(cx, it)).into());
        if let Some(loader) = &route.loader {
            let prefixes: Vec<_> = paths.map(|prefix| (loader.clone(), prefix)).collect();
            cx.state::<Imports>().0.borrow_mut().extend(prefixes);
            continue;
        }
        let has_get = route.methods.iter().any(|method| is_method(method, "GET"));
        let methods = route.methods.iter().filter(|method| !(has_get && is_method(method, "HEAD"))).cloned();
        let name = cx.dictionary([("kind".into(), Value::text("name")), ("use".into(), Value::text(&route.name))]);
        let route = Route {
            router,
            methods: if route.methods.is_empty() { Value::text("*") } else { cx.list(methods) },
            path: Pattern { defaults: route.defaults.clone(), ..cx.pattern(cx.list(paths)) },
            handler: route.handler.clone().unwrap_or_default(),
            site: route.site,
        };
        cx.routes_through(&name, || cx.route(route));
    }
}

/// The prefix of each import of this type.
pub fn import_prefixes(cx: &Cx, loader: &str) -> Vec<Value> {
    cx.state::<Imports>().0.borrow().iter().filter(|(kind, _)| kind == loader).map(|it| it.1.clone()).collect()
}

fn is_method(method: &Value, name: &str) -> bool {
    method.as_str().is_some_and(|it| it.eq_ignore_ascii_case(name))
        || method.as_term().is_some_and(|it| it.name().ends_with(name))
}
