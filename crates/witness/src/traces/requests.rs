//! HTTP and gRPC spans, under the current and the older conventions.

use cr_formats::route::{self, Syntax};
use cr_graph::claim::{Act, Protocol, SeenRequest};
use cr_graph::secrets::without_credentials;

use super::paths::{Paths, segments};
use super::span::{Kind, Span};

const METHODS: [&str; 10] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT", "QUERY"];

/// Only a server's or a client's span says which way a request went.
pub fn act(span: &Span, paths: &mut Paths) -> Option<Act> {
    if !matches!(span.kind, Kind::Server | Kind::Client) {
        return None;
    }
    let url = span.get(&["url.full", "http.url"]).map(split_url);
    let host = match span.kind {
        Kind::Client => {
            let named = || span.get(&["http.host", "peer.service"]).map(without_credentials);
            url.as_ref().map(|it| it.0.clone()).filter(|it| !it.is_empty()).or_else(|| span.peer()).or_else(named)
        }
        _ => None,
    };
    let host = host.unwrap_or_default();
    let request = match span.get(&["rpc.system.name", "rpc.system"]) {
        Some("grpc" | "connect_rpc" | "connectrpc") => grpc(span)?,
        _ => http(span, &host, url.as_ref().map(|it| it.1.as_str()), paths)?,
    };
    Some(if span.kind == Kind::Server { Act::Serves { request, caller: None } } else { Act::Calls { request, host } })
}

fn grpc(span: &Span) -> Option<SeenRequest> {
    let status = span.get(&["rpc.response.status_code", "rpc.grpc.status_code"]);
    let is_refused = span.kind == Kind::Server && matches!(status, Some("12" | "UNIMPLEMENTED"));
    let method = span.get(&["rpc.method"]).unwrap_or(&span.name).trim_start_matches('/');
    let path = span
        .get(&["rpc.service"])
        .filter(|_| !method.contains('/'))
        .map_or(method.to_owned(), |it| format!("{it}/{method}"));
    (path.contains('/') && !is_refused).then(|| SeenRequest {
        protocol: Protocol::Grpc,
        method: "RPC".to_owned(),
        path,
        is_route: true,
    })
}

fn http(span: &Span, host: &str, url_path: Option<&str>, paths: &mut Paths) -> Option<SeenRequest> {
    let method = span.get(&["http.request.method", "http.method"])?.to_uppercase();
    let path =
        span.get(&["url.path", "http.target", "http.path"]).and_then(|it| it.split(['?', '#']).next()).or(url_path);
    let route = match span.kind {
        Kind::Server => {
            span.get(&["http.route"]).and_then(|route| whole_route(route, path)).or_else(|| route_in_name(span, path?))
        }
        _ => None,
    };
    let status = span.get(&["http.response.status_code", "http.status_code"]);
    // Anyone can ask for any path, and middleware answers before a route is chosen.
    let may_have_no_route =
        matches!(status, Some("301" | "308" | "401" | "403" | "404" | "405" | "429" | "501")) || method == "OPTIONS";
    if !METHODS.contains(&method.as_str()) || span.kind == Kind::Server && route.is_none() && may_have_no_route {
        return None;
    }
    let is_route = route.is_some();
    let path = route.or_else(|| Some(paths.generalise(host, path.or(span.get(&["url.template"]))?)))?;
    Some(SeenRequest { protocol: Protocol::Http, method, path, is_route })
}

/// The route in our spelling. Some servers name only the part below the router's mount.
fn whole_route(route: &str, path: Option<&str>) -> Option<String> {
    let syntax = match route {
        // It matches everything, and so names nothing.
        "*" | "/*" | "/**" => return None,
        _ if route.contains("(?P<") || route.contains('^') || route.ends_with('$') => Syntax::Regex,
        _ if route.contains('<') => Syntax::Angle,
        _ if route.contains("/:") || route.starts_with(':') || route.contains('*') && !route.contains('{') => {
            Syntax::Express
        }
        _ if route.contains('[') && !route.contains('{') => Syntax::Next,
        _ if route.contains("?}") => Syntax::Laravel,
        _ => Syntax::Braces,
    };
    let spellings = route::expand(route, syntax);
    let Some(path) = path else { return spellings.into_iter().next_back() };
    let given: Vec<_> = segments(path).collect();
    let fits =
        |route: &str, given: &[&str]| segments(route).zip(given).all(|(own, given)| own.contains('{') || own == *given);
    if let Some(whole) = spellings.iter().find(|it| segments(it).count() == given.len()) {
        return Some(whole.clone());
    }
    let longest = spellings.into_iter().next_back()?;
    let (mount, rest) = given.split_at(given.len().saturating_sub(segments(&longest).count()));
    let spans_segments = route.contains(['*', '+']) || route.contains("path") || route.contains("...");
    // With only its last part known, the concrete path says more.
    (spans_segments || mount.is_empty() || !fits(&longest, rest)).then_some(longest)
}

/// Older instrumentation names a span after its route.
fn route_in_name(span: &Span, path: &str) -> Option<String> {
    let named = span
        .name
        .rsplit(' ')
        .next()
        .filter(|it| it.starts_with('/') && (it.contains(['{', '<']) || it.contains("/:")))?;
    whole_route(named, Some(path)).filter(|route| segments(route).count() == segments(path).count())
}

/// The host and the path, without credentials or a query.
fn split_url(url: &str) -> (String, String) {
    let url = without_credentials(url.split(['?', '#']).next().unwrap_or(url));
    let Some((_, rest)) = url.split_once("://") else { return (String::new(), url) };
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    (host.to_lowercase(), path.to_owned())
}
