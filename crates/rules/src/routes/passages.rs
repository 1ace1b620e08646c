//! The middleware that a request passes on one way to a route.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cr_formats::route::Syntax;
use cr_grounding::Basis;
use rustc_hash::FxHashMap;

use super::middleware::{Applied, Order, Used};
use super::ways::Way;
use super::{Mounted, Pattern, RouterId, Routes, Stated};
use crate::guards::Approach;
use crate::kit::Cx;

pub(super) struct Passages<'a> {
    routes: &'a Routes,
    children: FxHashMap<RouterId, Vec<&'a Mounted>>,
    layers: RefCell<FxHashMap<RouterId, Rc<[Layer<'a>]>>>,
}

/// Middleware of a router, or of one below it that requests fall through.
struct Layer<'a> {
    used: &'a Used,
    /// When it came into this router.
    at: u64,
    /// From this router, innermost first.
    patterns: Vec<&'a Pattern>,
    /// Their canonical paths; nothing if those are not known.
    scopes: OnceCell<Option<Vec<String>>>,
    conditions: Vec<String>,
}

impl<'a> Passages<'a> {
    pub fn of(routes: &'a Routes) -> Self {
        let mut children: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mounts = routes.routers.values().flat_map(|it| &it.mounts).filter(|it| !it.circumstances.is_superseded());
        mounts.for_each(|it| children.entry(it.mount.parent).or_default().push(it));
        Self { routes, children, layers: RefCell::default() }
    }

    pub fn approach(&self, cx: &Cx, stated: &Stated, way: &Way, path: &str) -> Approach {
        let (is_whole, mut middleware) = (way.certainty.basis == Basis::Stated, Vec::new());
        for level in way.levels.iter().rev() {
            let (entered, local) = (level.mounted.map_or(stated.at, |it| it.at), OnceCell::new());
            let local_path = || {
                let paths = Way::of(way.patterns[..level.patterns].to_vec()).paths(cx, &mut false).into_iter();
                paths.map(|it| it.0).filter(|it| it == "/" || path.ends_with(it)).max_by_key(String::len)
            };
            for layer in self.layers(level.router).iter() {
                let (used, is_ordered) = (layer.used, layer.is_ordered());
                let is_covered = match layer.patterns.is_empty() {
                    _ if is_ordered && layer.at >= entered => Some(false),
                    true => Some(true),
                    false => local.get_or_init(local_path).as_deref().and_then(|it| layer.covers(cx, it)),
                };
                if is_covered != Some(false) {
                    let is_certain = is_covered.is_some()
                        && layer.conditions.iter().all(|it| way.conditions.contains(it))
                        && !(used.circumstances.is_uncalled_use_of(level.router.0) && is_whole)
                        && (is_whole || !is_ordered || level.mounted.is_none());
                    let (values, kind) = (used.middleware.values.clone(), used.middleware.kind.clone());
                    let is_exclusion = used.middleware.is_exclusion;
                    middleware.push(Applied { values, kind, pack: used.pack, is_certain, is_exclusion });
                }
            }
        }
        let own = |values| Applied { values, kind: None, pack: stated.pack, is_certain: true, is_exclusion: false };
        middleware.extend(stated.through.clone().map(own));
        let mounted_by = way.levels.iter().filter_map(|it| it.mounted).map(|it| it.pack).collect();
        Approach { pack: stated.pack, handler: stated.route.handler.clone(), middleware, mounted_by, is_whole }
    }

    fn layers(&self, router: RouterId) -> Rc<[Layer<'a>]> {
        if let Some(known) = self.layers.borrow().get(&router) {
            return known.clone();
        }
        // A router that is mounted inside itself finds this.
        self.layers.borrow_mut().insert(router, Rc::new([]));
        let own = self.routes.routers.get(&router).into_iter().flat_map(|it| &it.middleware);
        let own = own.filter(|it| !it.circumstances.is_superseded()).map(|used| Layer {
            used,
            at: used.at,
            patterns: used.middleware.path.iter().filter(|it| !matches!(it.value.as_str(), Some("*" | "/*"))).collect(),
            scopes: OnceCell::new(),
            conditions: used.circumstances.conditions(),
        });
        let mut layers: Vec<_> = own.collect();
        for mounted in self.children.get(&router).into_iter().flatten() {
            let inner = self.layers(mounted.mount.child);
            let open = inner.iter().filter(|it| it.used.middleware.order == Order::Pipeline);
            layers.extend(open.take(super::PATHS_PER_ROUTE).map(|layer| Layer {
                used: layer.used,
                at: mounted.at,
                patterns: layer.patterns.iter().copied().chain(&mounted.mount.prefix).collect(),
                scopes: OnceCell::new(),
                conditions: [layer.conditions.clone(), mounted.circumstances.conditions()].concat(),
            }));
        }
        layers.sort_by_key(|it| it.is_ordered().then_some(it.at));
        self.layers.borrow_mut().entry(router).insert_entry(layers.into()).get().clone()
    }
}

impl Layer<'_> {
    fn is_ordered(&self) -> bool {
        matches!(self.used.middleware.order, Order::Stated | Order::Pipeline)
    }

    /// Whether it takes in every request for the path. Nothing if it may take in some.
    fn covers(&self, cx: &Cx, path: &str) -> Option<bool> {
        let expand = || {
            let is_regex = |it: &&Pattern| {
                it.syntax == Syntax::Regex || it.value.flatten().iter().any(|it| cx.regex_source(it).is_some())
            };
            let paths = Way::of(self.patterns.clone()).paths(cx, &mut false);
            let is_known = !self.patterns.iter().any(is_regex) && paths.iter().all(|it| it.1.basis == Basis::Stated);
            is_known.then(|| paths.into_iter().map(|it| it.0).collect())
        };
        let has_wildcard =
            |it: &Pattern| it.value.flatten().iter().any(|it| it.as_str().is_none_or(|it| it.contains('*')));
        let has_wildcard = self.used.middleware.path.as_ref().is_some_and(has_wildcard);
        let is_exact = self.used.middleware.is_exact && !has_wildcard;
        let answers: Vec<_> = self
            .scopes
            .get_or_init(expand)
            .as_ref()?
            .iter()
            .map(|it| covers(it, path, is_exact, has_wildcard))
            .collect();
        if answers.contains(&Some(true)) { Some(true) } else { (!answers.contains(&None)).then_some(false) }
    }
}

/// Both are canonical paths.
fn covers(scope: &str, path: &str, is_exact: bool, has_wildcard: bool) -> Option<bool> {
    let segments = |path| str::split(path, '/').filter(|it| !it.is_empty());
    let (mut given, mut is_certain) = (segments(path), true);
    for wanted in segments(scope) {
        // A catch-all may stand for no segment at all.
        let Some(segment) = given.next() else { return (!has_wildcard || !wanted.starts_with('{')).then_some(false) };
        match wanted.split_once('{') {
            Some((start, _)) if segment.starts_with(start) => {}
            None if wanted.eq_ignore_ascii_case(segment) => {}
            Some(_) if segment.contains('{') => is_certain = false,
            // A parameter that takes that one word is not what the route is for.
            _ => return Some(false),
        }
    }
    if is_exact && given.next().is_some() { Some(false) } else { is_certain.then_some(true) }
}
