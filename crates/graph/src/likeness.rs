//! Whether a name that is known only in part could be a given one. In doubt it could.

use crate::{Fact, Value, positional};

/// Each `{hole}` stands for any text.
pub fn could_be(template: &str, name: &str) -> bool {
    let (template, name) = (positional(template).to_lowercase(), name.to_lowercase());
    let mut pieces = template.split("{}").collect::<Vec<_>>().into_iter();
    let Some(mut rest) = name.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

/// Whether a prefix, a plural or another case could make one name of the other.
pub fn could_be_renamed(name: &str, other: &str) -> bool {
    let stem =
        |name: &str| name.to_lowercase().replace(['_', '-', '.'], "").trim_end_matches(['s', 'e', 'i', 'y']).to_owned();
    stem(name).ends_with(&stem(other)) || stem(other).ends_with(&stem(name))
}

/// Whether a call to the endpoint `called` could arrive at `served`.
pub fn could_reach(called: &Fact, served: &Fact) -> bool {
    let methods = [property(called, "method"), property(served, "method")];
    property(called, "protocol") == property(served, "protocol")
        && (methods[0] == methods[1] || methods.contains(&"*"))
        && paths_could_meet(property(called, "path"), property(served, "path"))
}

/// They are compared from the end, as a base URL or a proxy can add or drop a prefix.
fn paths_could_meet(called: &str, served: &str) -> bool {
    let segments = |path| str::split(path, '/').filter(|it| !it.is_empty()).rev().collect::<Vec<_>>();
    let (called, served) = (segments(called), segments(served));
    let is_open = |segment: &&str| segment.contains('{');
    if called.is_empty() || served.is_empty() {
        return called.iter().all(is_open);
    }
    let pairs = || called.iter().zip(&served);
    let all_fit = pairs().all(|(called, served)| is_open(served) || could_be(called, served));
    // Parameters alone would let `/users/{id}` meet every path.
    let is_whole = called.len() == served.len();
    let is_distinctive = |(called, served): (&&str, &&str)| !is_open(served) && (is_whole || called == served);
    all_fit && (called.iter().all(is_open) || pairs().any(is_distinctive))
}

/// A name on the internet, as opposed to one within a cluster or one that is not known.
pub fn is_public_host(host: &str) -> bool {
    let host = host.split(':').next().unwrap_or_default();
    let is_inner = |last: &str| ["local", "svc", "internal", "localhost"].contains(&last) || last.parse::<u8>().is_ok();
    !host.contains('{') && host.rsplit_once('.').is_some_and(|(_, last)| !is_inner(last))
}

/// A property's text, which is empty if the fact has none.
pub fn property<'a>(fact: &'a Fact, key: &str) -> &'a str {
    fact.properties().get(key).and_then(Value::as_str).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_stand_for_any_text() {
        assert!(could_be("order.{kind}", "order.paid") && could_be("{name}", "users") && could_be("a{x}b{y}", "a-b"));
        assert!(!could_be("order.{kind}", "refund.paid") && !could_be("ab{x}b", "ab") && !could_be("order", "orders"));
    }

    #[test]
    fn a_path_may_lack_its_prefix_and_must_share_a_word() {
        assert!(paths_could_meet("/users/{}", "/api/users/{id}") && paths_could_meet("/v1/users/7", "/users/{id}"));
        assert!(paths_could_meet("/{path}", "/api/users") && paths_could_meet("/api/{what}", "/api/users"));
        assert!(paths_could_meet("/{kind}/7", "/users/{id}") && !paths_could_meet("/orders/{}", "/users"));
        assert!(!paths_could_meet("/orders/{}", "/users/{id}") && !paths_could_meet("/orders", "/users/{id}"));
    }
}
