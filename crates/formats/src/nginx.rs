//! The routes of an nginx configuration that pass requests on.

use crate::tokens::tokens;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub line: u32,
    pub host: Option<String>,
    pub prefix: String,
    /// A URL. If it has a path, that takes the place of the prefix.
    pub target: String,
}

pub fn routes(text: &str) -> Vec<Route> {
    let (mut routes, mut upstreams) = (Vec::<Route>::new(), Vec::new());
    let (mut blocks, mut words) = (Vec::<Vec<&str>>::new(), Vec::new());
    let (mut host, mut rewritten) = (None, None);
    for token in tokens(text, "#", "{};") {
        match token.text {
            "{" => blocks.push(std::mem::take(&mut words)),
            "}" => {
                host = host.filter(|_| blocks.last().and_then(|block| block.first()) != Some(&"server"));
                rewritten = None;
                blocks.pop();
            }
            ";" => match (&std::mem::take(&mut words)[..], blocks.last().map(Vec::as_slice)) {
                (["server", address, ..], Some(["upstream", name])) => upstreams.push((*name, *address)),
                (["server_name", name, ..], _) => host = name.contains('.').then(|| (*name).to_owned()),
                (["rewrite", _, to, ..], Some(["location", ..])) => rewritten = to.split('$').next(),
                (["proxy_pass" | "grpc_pass", target], Some(["location", .., pattern])) => {
                    // What follows a variable in the path, as in `/$1`, is the rest of the request's.
                    let target = target
                        .find("/$")
                        .filter(|at| !target[..*at].ends_with(":/"))
                        .map_or(*target, |at| &target[..=at]);
                    let target = [target, rewritten.unwrap_or_default()].concat();
                    routes.push(Route {
                        line: token.line,
                        host: host.clone(),
                        prefix: literal_prefix(pattern),
                        target,
                    });
                }
                _ => {}
            },
            word => words.push(word.trim_matches(['"', '\''])),
        }
    }
    for route in &mut routes {
        let Some((scheme, rest)) = route.target.split_once("://") else { continue };
        let (name, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        if let Some((_, address)) = upstreams.iter().find(|(upstream, _)| *upstream == name) {
            route.target = format!("{scheme}://{address}{path}");
        }
    }
    routes
}

/// What every path that a pattern matches starts with.
pub fn literal_prefix(pattern: &str) -> String {
    let pattern = pattern.trim_start_matches('^');
    let fixed = &pattern[..pattern.find(['(', '[', '*', '?', '$', '\\', '+']).unwrap_or(pattern.len())];
    fixed.trim_end_matches('.').to_owned()
}
