//! The whole paths of a route: one for each way from its router up to an application.

use cr_formats::route::{self, Syntax};
use cr_grounding::{FactKind, Flag, Looseness, ReviewCode};
use cr_resolve::{Circumstances, Language, Part, Resolver, Text, Value, names_base_path};
use rustc_hash::FxHashSet;

use super::passages::Passages;
use super::{Mounted, PATHS_PER_ROUTE, Pattern, Router, RouterId, Routes, Standing, Stated, method_name};
use crate::findings::{Certainty, Finding, Kind};
use crate::guards::Approach;
use crate::kit::Cx;

/// One way from a route up to an application, or to where the mounts end.
#[derive(Clone)]
pub(super) struct Way<'a> {
    /// Innermost first.
    pub patterns: Vec<&'a Pattern>,
    pub levels: Vec<Level<'a>>,
    leading: Vec<&'a Pattern>,
    routers: FxHashSet<RouterId>,
    pub conditions: Vec<String>,
    pub certainty: Certainty,
    /// When the route came to have the path that it has so far.
    since: u64,
    is_unmounted: bool,
}

/// A router on a way, and how the route comes into it.
#[derive(Clone)]
pub(super) struct Level<'a> {
    pub router: RouterId,
    /// How many of the way's patterns lie inside the router.
    pub patterns: usize,
    /// Nothing for the route's own router.
    pub mounted: Option<&'a Mounted>,
}

impl Routes {
    /// Adds the endpoints, and gives the position of each with its approach.
    pub(crate) fn add_findings(&self, cx: &Cx, findings: &mut Vec<Finding>) -> Vec<(usize, Approach)> {
        let (mut approaches, passages) = (Vec::new(), Passages::of(self));
        for stated in self.routes.iter().filter(|stated| !stated.circumstances.is_superseded()) {
            let (route, mut ways, mut is_cut) = (&stated.route, self.ways(stated), false);
            if ways.iter().any(|way| self.admits(cx, way)) {
                ways.retain(|way| self.admits(cx, way));
            } else {
                ways.iter_mut().for_each(|way| way.doubt_mount("its router is handed only other paths"));
            }
            // A shared package's router belongs to the services that mount it. The package reports what none does.
            let (project, file) = (cx.project(), route.site.file);
            let is_foreign = !cx.owns(file) && (project.unit_of(file).is_some() || project.is_generated_code(file));
            // A helper that the program passes over would only add its caller's path to its caller's router.
            let is_idle = stated.circumstances.is_passed_over() && route.path.value.to_text("path").is_unknown();
            for way in ways.iter().take(PATHS_PER_ROUTE).filter(|way| !(way.is_unmounted && (is_foreign || is_idle))) {
                for (path, certainty) in way.paths(cx, &mut is_cut) {
                    let approach = passages.approach(cx, stated, way, &path);
                    for method in route.methods.flatten() {
                        approaches.push((findings.len(), approach.clone()));
                        let mut certainty = certainty.clone();
                        let method = method_name(&method, &mut certainty);
                        let kind = Kind::Endpoint { method, path: path.clone(), handler: stated.handler.clone() };
                        let conditions = way.conditions.clone();
                        findings.push(Finding {
                            certainty,
                            conditions,
                            ..Finding::new(kind, &stated.pack.id, route.site)
                        });
                    }
                }
            }
            let causes = [
                (ways.len() > PATHS_PER_ROUTE, "the route is mounted in too many ways"),
                (is_cut, "the route's optional parts and prefixes give too many paths"),
            ];
            for (_, cause) in causes.into_iter().filter(|(holds, _)| *holds) {
                let flag = Flag::new(ReviewCode::ANALYSIS_LIMIT, cause).hiding(&[FactKind::Endpoints]);
                findings.push(Finding::gap(&stated.pack.id, route.site, flag));
            }
        }
        approaches
    }

    /// Whether the route's path is among those that each router on the way is handed.
    fn admits(&self, cx: &Cx, way: &Way) -> bool {
        way.levels.iter().all(|level| {
            let Some(start) = self.routers.get(&level.router).and_then(|it| it.within.as_ref()) else { return true };
            let paths = Way::of(way.patterns[..level.patterns].to_vec()).paths(cx, &mut false);
            paths.iter().any(|(path, _)| {
                let (fixed, rest) = path.split_once('{').unzip();
                path.starts_with(start.trim_end_matches('/')) || rest.and(fixed).is_some_and(|it| start.starts_with(it))
            })
        })
    }

    /// It stops at one more than a route may have. Each climb ends in a way, so that also bounds the work.
    fn ways<'a>(&'a self, stated: &'a Stated) -> Vec<Way<'a>> {
        let levels = vec![Level { router: stated.route.router, patterns: 1, mounted: None }];
        let mut start = Way { since: stated.at, levels, ..Way::of(vec![&stated.route.path]) };
        start.pass(&stated.circumstances, stated.route.router);
        stated.doubt.iter().for_each(|what| start.certainty.not_understood(FactKind::Endpoints, what));
        let (mut ways, mut pending) = (Vec::new(), vec![(stated.route.router, start)]);
        while let Some((id, mut way)) = pending.pop().filter(|_| ways.len() <= PATHS_PER_ROUTE) {
            let Some(router) = self.routers.get(&id) else { continue };
            way.routers.insert(id);
            way.leading.extend(&router.leading);
            router.doubt.iter().for_each(|what| way.certainty.not_understood(FactKind::Endpoints, what));
            let is_usable =
                |it: &&Mounted| !it.circumstances.is_superseded() && !way.routers.contains(&it.mount.parent);
            let mounts: Vec<_> = router.mounts.iter().filter(is_usable).collect();
            match mounts.split_first() {
                Some((first, others)) => {
                    pending.extend(others.iter().rev().map(|it| way.clone().through(router, it)));
                    pending.push(way.through(router, first));
                }
                None => ways.push(way.ending_at(router)),
            }
        }
        ways
    }
}

impl<'a> Way<'a> {
    pub fn of(patterns: Vec<&'a Pattern>) -> Self {
        let (levels, leading, routers, conditions) = Default::default();
        let certainty = Certainty::stated();
        Self { patterns, levels, leading, routers, conditions, certainty, since: 0, is_unmounted: false }
    }

    fn through(mut self, router: &'a Router, mounted: &'a Mounted) -> (RouterId, Self) {
        let mount = &mounted.mount;
        self.patterns.extend(router.prefix.iter().filter(|_| !mount.replaces_prefix).chain(&mount.prefix));
        self.levels.push(Level { router: mount.parent, patterns: self.patterns.len(), mounted: Some(mounted) });
        self.pass(&mounted.circumstances, mount.parent);
        // A file that is loaded by a computed name may run earlier than it seems, so this only costs the tier.
        if mounted.is_copy && self.since.max(router.prefixed_at) > mounted.at {
            self.doubt_mount("it is added or prefixed after its router's routes were copied");
        }
        self.since = self.since.max(mounted.at);
        (mount.parent, self)
    }

    fn ending_at(mut self, router: &'a Router) -> Self {
        self.patterns.extend(&router.prefix);
        self.patterns.append(&mut self.leading);
        self.is_unmounted = router.standing == Standing::NeedsMount;
        match router.standing {
            Standing::Application => {}
            Standing::PromisedApplication => self.doubt_mount(""),
            Standing::NeedsMount => {
                self.certainty.doubt(Looseness::Loose, Some(Flag::new(ReviewCode::UNMOUNTED_ROUTER, "")))
            }
        }
        self
    }

    /// Takes on the circumstances under which something was added to a router.
    fn pass(&mut self, circumstances: &Circumstances, router: RouterId) {
        let new: Vec<_> = circumstances.conditions().into_iter().filter(|it| !self.conditions.contains(it)).collect();
        self.conditions.splice(0..0, new);
        if circumstances.is_uncalled_use_of(router.0) {
            self.doubt_mount("nothing was seen to call the function that registers it");
        }
    }

    fn doubt_mount(&mut self, detail: &str) {
        self.certainty.doubt(Looseness::Tight, Some(Flag::new(ReviewCode::UNMOUNTED_ROUTER, detail)));
    }

    /// The canonical paths, one for each combination of the patterns' alternatives.
    pub fn paths(&self, cx: &Cx, is_cut: &mut bool) -> Vec<(String, Certainty)> {
        let mut combinations = vec![(Vec::<(Syntax, String)>::new(), self.certainty.clone())];
        for pattern in self.patterns.iter().rev() {
            let spellings = spellings(cx, pattern);
            let extend = |(pieces, certainty): &(Vec<(Syntax, String)>, Certainty), (syntax, text): &(Syntax, Text)| {
                let (mut pieces, mut certainty) = (pieces.clone(), certainty.clone());
                let text = without_unset_base(cx, text, &mut certainty);
                let text = certainty.read(cx, &text, ReviewCode::UNRESOLVED_PATH);
                match pieces.last_mut().filter(|(before, _)| before == syntax && *syntax != Syntax::Regex) {
                    Some((_, before)) if pattern.glued || text.is_empty() => before.push_str(&text),
                    Some((_, before)) => *before = join(before, &text),
                    None => pieces.push((*syntax, text)),
                }
                (pieces, certainty)
            };
            *is_cut |= combinations.len() * spellings.len() > PATHS_PER_ROUTE;
            let all =
                combinations.iter().flat_map(|start| spellings.iter().map(move |spelling| extend(start, spelling)));
            combinations = all.take(PATHS_PER_ROUTE).collect();
        }
        let defaults: Vec<&str> = self.patterns.iter().flat_map(|it| &it.defaults).map(String::as_str).collect();
        let mut paths = Vec::new();
        for (pieces, certainty) in combinations {
            let mut starts = vec!["/".to_owned()];
            for (syntax, text) in &pieces {
                let ends = route::expand_with_defaults(text, *syntax, &defaults);
                *is_cut |= ends.is_cut || starts.len() * ends.paths.len() > PATHS_PER_ROUTE;
                let all = starts.iter().flat_map(|start| ends.paths.iter().map(move |end| join_canonical(start, end)));
                starts = all.take(PATHS_PER_ROUTE).collect();
            }
            paths.extend(starts.into_iter().map(|path| (path, certainty.clone())));
        }
        paths
    }
}

/// In Go a setting that nothing sets is empty, which is the usual value of a base path. That something is a setting is
/// known of a variable, and is a guess otherwise.
fn without_unset_base(cx: &Cx, text: &Text, certainty: &mut Certainty) -> Text {
    match text.built_parts() {
        _ if cx.language() != Language::Go => text.clone(),
        [Part::Env { name, default: None }, rest @ ..] if names_base_path(name) => {
            Text::from_parts([&[Part::Env { name: *name, default: Some("".into()) }], rest].concat())
        }
        [Part::Unknown { name, default: None }, rest @ ..] if names_base_path(name) => {
            certainty.doubt(Looseness::Tight, Some(Flag::new(ReviewCode::UNRESOLVED_PATH, format!("`{text}`"))));
            Text::from_parts(rest.iter().cloned())
        }
        _ => text.clone(),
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
