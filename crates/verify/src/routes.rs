//! Which endpoints a route may mean, as documents write routes: with example values, and without a prefix.

use cr_graph::likeness::{could_be, property};
use cr_graph::{EdgeType, Label, positional};
use rustc_hash::FxHashMap;

use crate::index::{Id, Index};
use crate::names::{View, slips};
use crate::words::Words;

const PARAMETER: &str = "{}";

pub(crate) static METHODS: Words = Words::new("get post put patch delete head options");
/// The segments of an application's own prefix, besides versions.
static PREFIXES: Words = Words::new("api apis rest public");
/// The graph does not mark a parameter that takes the rest of a path, but these are its usual names.
static CATCH_ALLS: Words = Words::new("{wildcard} {path} {rest} {splat} {any} {all} {proxy} {filepath} {file_path}");
/// Libraries serve these with no route in the application's code.
static FROM_LIBRARIES: Words = Words::new(
    "docs doc redoc swagger swagger-ui swagger.json swagger-ui.html api-docs api-json openapi openapi.json openapi.yaml \
     documentation metrics graphql graphiql playground admin static socket.io ws oauth sanctum horizon telescope \
     _profiler actuator .well-known favicon.ico robots.txt",
);

#[derive(Clone, Debug)]
pub(crate) struct Route {
    /// `None` for any.
    pub method: Option<String>,
    /// A parameter is `{}`.
    segments: Vec<String>,
}

pub(crate) struct Endpoint {
    pub id: Id,
    pub route: Route,
    /// `None` if it is only called.
    pub server: Option<Id>,
    takes_rest: bool,
    /// How many of its first segments are its application's prefix.
    prefix: usize,
}

/// Lower is closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Same,
    /// Without the application's prefix, or after a prefix that names the service.
    Sure,
    /// A word stands where the endpoint has a parameter, and may be a value of it.
    AsValue,
    /// It is the end of the endpoint's path.
    Tail,
    /// It has a prefix that a proxy may take off.
    Longer,
}

impl Route {
    /// `GET /users/:id`, or a path alone.
    pub fn parse(text: &str) -> Option<Self> {
        let (method, path) = match text.trim().split_once(' ') {
            Some((method, path)) if method == "*" || METHODS.has(&method.to_lowercase()) => (method, path.trim()),
            _ => ("*", text.trim()),
        };
        let segment = |it: &str| {
            let is_parameter = it.starts_with([':', '<', '[', '$', '(']) || it.starts_with('{') && it.ends_with('}');
            if is_parameter { PARAMETER.to_owned() } else { positional(&it.to_lowercase()) }
        };
        let segments = path.strip_prefix('/')?.split('/').filter(|it| !it.is_empty()).map(segment).collect();
        Some(Self { method: (method != "*").then(|| method.to_uppercase()), segments })
    }

    pub fn path(&self) -> String {
        format!("/{}", self.segments.join("/"))
    }

    /// The first segment that tells it from the other routes of an API.
    pub fn first_word(&self) -> Option<&str> {
        self.words().next()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().map(String::as_str).filter(|it| !is_prefix(it) && *it != PARAMETER)
    }

    pub fn may_be_from_library(&self) -> bool {
        self.first_word().is_none_or(|it| FROM_LIBRARIES.has(it))
    }

    /// Frameworks answer `HEAD` and `OPTIONS` by themselves.
    pub fn shares_method(&self, own: &Self) -> bool {
        let methods = self.method.as_deref().zip(own.method.as_deref());
        methods.is_none_or(|(given, own)| given == own || given == "OPTIONS" || (given, own) == ("HEAD", "GET"))
    }
}

impl Endpoint {
    pub fn all_of(index: &Index) -> Vec<Self> {
        let endpoint = |id: Id| {
            let (fact, node) = (&index.records[id].fact, index.node(id));
            let last = node.name.rsplit('/').next().unwrap_or_default();
            let is_spread = fact.witnesses.iter().any(|it| it.file.as_ref().is_some_and(|it| it.contains("[...")));
            Some(Self {
                id,
                route: Route::parse(&node.name).filter(|_| !node.name.contains("{?"))?,
                server: index.service_of(&node.urn).filter(|_| property(fact, "direction") != "outbound"),
                takes_rest: CATCH_ALLS.has(last) || is_spread,
                prefix: 0,
            })
        };
        let ids = index.all_nodes().filter(|it| it.1.label == Label::ApiEndpoint).map(|it| it.0);
        let mut all: Vec<_> = ids.filter_map(endpoint).collect();

        // What most routes of a service begin with is its prefix too.
        let mut counts: FxHashMap<(Option<Id>, &[String]), usize> = FxHashMap::default();
        for it in &all {
            (0..it.route.segments.len())
                .for_each(|end| *counts.entry((it.server, &it.route.segments[..end])).or_default() += 1);
        }
        let prefix = |it: &Self| {
            let (own, count) = (&it.route.segments, |head| counts.get(&(it.server, head)).copied().unwrap_or(0));
            let is_common = |end: &usize| count(&own[..*end]) > 3 && 4 * count(&own[..*end]) >= 3 * count(&own[..0]);
            let common = (1..own.len()).take_while(is_common).count();
            common + own[common..].iter().take_while(|it| is_prefix(it)).count()
        };
        let prefixes: Vec<_> = all.iter().map(prefix).collect();
        all.iter_mut().zip(prefixes).for_each(|(it, prefix)| it.prefix = prefix);
        all
    }
}

impl<'a> View<'a> {
    /// The endpoints that a route may mean, the closest first. In an example, any word may be a parameter's value.
    pub fn fitting(&self, route: &Route, is_example: bool) -> Vec<(Fit, &'a Endpoint)> {
        let all = self.index.endpoints().iter().filter(|it| route.shares_method(&it.route));
        let mut found: Vec<_> = all.filter_map(|it| Some((self.fit(route, it)?, it))).collect();
        found.sort_by_key(|it| it.0);
        // `/users/archivd` is a slip for `/users/archived`, and no user.
        let is_slip = || self.near_route(route, |it| it.server.is_some() && route.shares_method(&it.route)).is_some();
        if is_example && found.first().is_some_and(|it| it.0 == Fit::AsValue) && !is_slip() {
            found.iter_mut().filter(|it| it.0 == Fit::AsValue).for_each(|it| it.0 = Fit::Sure);
        }
        found
    }

    /// The standing endpoints that surely serve a route.
    pub fn serving(&self, route: &Route, is_example: bool) -> impl Iterator<Item = (Fit, &'a Endpoint)> {
        let found = self.fitting(route, is_example).into_iter();
        found.filter(|(fit, it)| *fit <= Fit::Sure && it.server.is_some() && self.index.is_standing(it.id))
    }

    /// The standing endpoints that the document's repository serves, or all if it serves none.
    pub fn own_endpoints(&self) -> Vec<&'a Endpoint> {
        let served = self.index.endpoints().iter().filter(|it| it.server.is_some() && self.index.is_standing(it.id));
        let (own, others): (Vec<_>, _) = served.partition(|it| self.is_own(it.id));
        if own.is_empty() { others } else { own }
    }

    /// Whether an endpoint is served, and is one that the document may be about: its repository serves or calls it,
    /// or serves nothing.
    pub fn offers(&self, endpoint: Id) -> bool {
        let is_called = || self.index.edges_into(endpoint, &[EdgeType::Calls]).any(|it| self.is_own(it.1));
        let is_listed = || self.own_endpoints().iter().any(|it| it.id == endpoint);
        property(&self.index.records[endpoint].fact, "direction") == "inbound"
            && (self.is_own(endpoint) || is_called() || is_listed())
    }

    /// How many of its first words a route has in common with one of the system's. The name of a service that has
    /// routes, which a proxy goes by, counts for two.
    pub fn shared_words(&self, route: &Route) -> usize {
        let service = route.first_word().and_then(|it| self.service_in_path(it));
        let shared = |it: &Endpoint| {
            let common = route.words().zip(it.route.words()).take_while(|(given, own)| given == own).count();
            if service.is_some() && it.server == service { common.max(2) } else { common }
        };
        self.own_endpoints().into_iter().map(shared).max().unwrap_or(0)
    }

    /// Whether a path is what routes begin with, and so a name for all of them.
    pub fn is_base(&self, path: &Route) -> bool {
        let begins = |own: &[String]| own.len() > path.segments.len() && own.starts_with(&path.segments);
        let segments = |it: &'a Endpoint| [&it.route.segments[..], &it.route.segments[it.prefix..]];
        self.own_endpoints().into_iter().flat_map(segments).any(begins)
    }

    /// An endpoint that differs by a slip in one segment, or else only by its method.
    pub fn near_route(&self, route: &Route, is_wanted: impl Fn(&Endpoint) -> bool) -> Option<&'a Endpoint> {
        let distance = |it: &Endpoint| {
            let (extra, omitted, pairs) = ends(route, &it.route);
            let has_prefix = omitted.len() <= it.prefix && (extra.is_empty() || self.names_server(extra, it));
            if !has_prefix || pairs.clone().all(|(_, own)| own == PARAMETER) {
                return None;
            }
            let mut differing = pairs.filter(|(given, own)| !matches!(segment_fit(given, own), Some(Fit::Same)));
            match (differing.next(), differing.next(), route.shares_method(&it.route)) {
                (None, _, false) => Some(usize::MAX),
                (Some((given, own)), None, true) if is_version(given) && is_version(own) => Some(1),
                (Some((given, own)), None, true) if own != PARAMETER => slips(given, own),
                _ => None,
            }
        };
        let all = self.index.endpoints().iter().filter(|it| self.index.is_standing(it.id));
        let close = all.filter_map(|it| Some((distance(it)?, it))).filter(|it| is_wanted(it.1));
        close.min_by_key(|it| it.0).map(|it| it.1)
    }

    fn fit(&self, route: &Route, endpoint: &Endpoint) -> Option<Fit> {
        let own = &endpoint.route.segments;
        let aligned = || {
            let (extra, omitted, mut pairs) = ends(route, &endpoint.route);
            let shares_word =
                pairs.clone().any(|(given, own)| given != PARAMETER && own != PARAMETER && !is_prefix(own));
            let is_literal = pairs.clone().all(|(given, own)| given == own);
            let fit = pairs.try_fold(Fit::Same, |worst, (given, own)| Some(worst.max(segment_fit(given, own)?)))?;
            let place = match (extra, omitted) {
                ([], []) => Fit::Same,
                ([], _) if omitted.len() <= endpoint.prefix => Fit::Sure,
                ([], _) => Fit::Tail,
                _ if self.names_server(extra, endpoint) => Fit::Sure,
                _ if shares_word && fit == Fit::Same && extra.iter().all(|it| is_prefix(it)) => Fit::Longer,
                _ => return None,
            };
            // A route of parameters alone, such as the one that answers "not found", would fit anything.
            (shares_word || is_literal && !(endpoint.takes_rest && place != Fit::Same)).then_some(fit.max(place))
        };
        let as_rest = || {
            let head = own.split_last().filter(|_| endpoint.takes_rest && endpoint.route.first_word().is_some())?.1;
            route.segments.starts_with(head).then_some(Fit::AsValue)
        };
        aligned().or_else(as_rest)
    }

    /// Whether a prefix is one by which a proxy would choose the endpoint's service, such as `/api/cart`.
    fn names_server(&self, prefix: &[String], endpoint: &Endpoint) -> bool {
        let mut words = prefix.iter().filter(|it| !is_prefix(it));
        let (Some(word), None, Some(server)) = (words.next(), words.next(), endpoint.server) else { return false };
        endpoint.route.first_word() != Some(word) && self.service_in_path(word) == Some(server)
    }

    pub fn service_in_path(&self, segment: &str) -> Option<Id> {
        let service = self.service(&format!("{segment} service"));
        service.filter(|id| self.index.node(*id).urn.service_path() != ".")
    }
}

/// What each has before the part that is as long as the other, and the segments of those parts.
fn ends<'a>(
    given: &'a Route,
    own: &'a Route,
) -> (&'a [String], &'a [String], impl Iterator<Item = (&'a str, &'a str)> + Clone) {
    let length = given.segments.len().min(own.segments.len());
    let [(extra, given), (omitted, own)] = [given, own].map(|it| it.segments.split_at(it.segments.len() - length));
    (extra, omitted, given.iter().map(String::as_str).zip(own.iter().map(String::as_str)))
}

fn segment_fit(given: &str, own: &str) -> Option<Fit> {
    match (given, own) {
        _ if given == own => Some(Fit::Same),
        (PARAMETER, _) => own.contains(PARAMETER).then_some(Fit::Same),
        (_, PARAMETER) if given.contains(|it: char| it.is_ascii_digit() || "@{".contains(it)) => Some(Fit::Same),
        (_, PARAMETER) if given == "id" || given.ends_with("_id") => Some(Fit::Same),
        (_, PARAMETER) => Some(Fit::AsValue),
        _ => (own.contains(PARAMETER) && could_be(own, given)).then_some(Fit::Same),
    }
}

fn is_prefix(segment: &str) -> bool {
    is_version(segment) || PREFIXES.has(segment)
}

fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok())
}
