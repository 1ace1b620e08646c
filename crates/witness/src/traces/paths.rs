//! Makes parameters of the segments of concrete paths that are values: ids, tokens, and whatever varies without end.

use cr_graph::claim::{Act, SeenRequest};
use cr_graph::secrets::is_token;
use rustc_hash::FxHashMap;

const PARAMETER: &str = "{id}";
/// A place in a path with more names than this holds a value.
const MAX_BRANCHES: usize = 200;
const MAX_SEGMENTS: usize = 24;
const MAX_SEGMENT_LENGTH: usize = 64;
const MAX_NODES: usize = 200_000;

/// The paths so far, as a tree for each host.
#[derive(Default)]
pub struct Paths {
    roots: FxHashMap<String, Branch>,
    nodes: usize,
}

#[derive(Default)]
struct Branch {
    children: FxHashMap<String, Branch>,
    is_value: bool,
}

impl Paths {
    /// `host` is empty for what is served.
    pub fn generalise(&mut self, host: &str, path: &str) -> String {
        let (mut unrecorded, is_full) = (Branch::default(), self.nodes >= MAX_NODES);
        let mut branch = if is_full && !self.roots.contains_key(host) {
            &mut unrecorded
        } else {
            self.roots.entry(host.to_owned()).or_default()
        };
        let mut general = Vec::new();
        for segment in segments(path) {
            let is_new = !branch.children.contains_key(segment);
            if is_new && branch.children.len() >= MAX_BRANCHES {
                branch.is_value = true;
            }
            let segment =
                if branch.is_value || is_new && is_full || looks_like_value(segment) { PARAMETER } else { segment };
            self.nodes += usize::from(!branch.children.contains_key(segment));
            branch = branch.children.entry(segment.to_owned()).or_default();
            general.push(segment);
        }
        format!("/{}", general.join("/"))
    }

    /// Applies what later paths have shown to an act from before.
    pub fn settled(&self, mut act: Act) -> Act {
        let (request, host) = match &mut act {
            Act::Serves { request, .. } => (request, ""),
            Act::Calls { request, host } => (request, host.as_str()),
            _ => return act,
        };
        if let SeenRequest { path, is_route: false, .. } = request {
            let mut branch = self.roots.get(host);
            let settle = |segment| {
                let segment = if branch.is_some_and(|it| it.is_value) { PARAMETER } else { segment };
                branch = branch.and_then(|it| it.children.get(segment));
                segment
            };
            *path = format!("/{}", segments(path).map(settle).collect::<Vec<_>>().join("/"));
        }
        act
    }
}

/// What follows a semicolon is a parameter, such as a session's id.
pub fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter_map(|segment| segment.split(';').next()).filter(|it| !it.is_empty()).take(MAX_SEGMENTS)
}

pub fn looks_like_value(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    let is_hex = segment.len() >= 12 && digits > 0 && segment.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-');
    // A date names the version of some APIs.
    let is_date = matches!(segment.as_bytes(), [b'2', b'0', _, _, b'-', _, _, b'-', _, _]);
    digits == segment.len()
        || digits > 4 && !is_date
        || is_hex
        || segment.len() > MAX_SEGMENT_LENGTH
        || segment.contains(['@', '%', '=', '{', '}'])
        || is_token(segment)
}

#[cfg(test)]
mod tests {
    use cr_graph::claim::Protocol;

    use super::*;

    #[test]
    fn ids_become_parameters_and_words_stay() {
        let general = |path| Paths::default().generalise("", path);
        assert_eq!(general("/v1/users/42/orders/ord_837261/"), "/v1/users/{id}/orders/{id}");
        assert_eq!(general("/oauth2/ada@example.com;jsessionid=x/s3"), "/oauth2/{id}/s3");
        assert_eq!(general("/a/550e8400-e29b-41d4-a716-446655440000"), "/a/{id}");
    }

    #[test]
    fn a_segment_that_keeps_varying_is_a_parameter_from_the_start() {
        let mut paths = Paths::default();
        let first = paths.generalise("", "/tags/red/posts");
        (0..=MAX_BRANCHES).for_each(|number| drop(paths.generalise("", &format!("/tags/word{number}/posts"))));
        let serves = |path: &str| {
            let request =
                SeenRequest { protocol: Protocol::Http, method: "GET".into(), path: path.into(), is_route: false };
            Act::Serves { request, caller: None }
        };
        assert_eq!(paths.settled(serves(&first)), serves("/tags/{id}/posts"));
    }
}
