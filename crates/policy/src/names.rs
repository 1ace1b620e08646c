//! The names by which a policy or an exception can refer to a thing.

use cr_graph::{Fact, Label, Urn, folder_name};

/// A call to another host also goes by that host.
pub fn names_of(fact: &Fact) -> Vec<String> {
    let Some(node) = fact.node() else { return Vec::new() };
    let host = node.properties.get("host").and_then(|it| it.as_str());
    [forms(node.label, &node.name, &node.urn), Vec::from_iter(host.map(str::to_owned))].concat()
}

pub fn forms(label: Label, name: &str, urn: &Urn) -> Vec<String> {
    match label {
        Label::Service | Label::Library => vec![name.to_owned(), urn.service_path().into_owned(), folder_name(urn)],
        Label::Repository => endings(&urn.repo()),
        Label::Team => endings(name),
        Label::DataContainer => vec![name.to_owned(), urn.name().into_owned()],
        _ => vec![name.to_owned()],
    }
}

/// `github.com/acme/shop` is also `acme/shop` and `shop`.
pub fn endings(path: &str) -> Vec<String> {
    [path].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[at + 1..])).map(str::to_owned).collect()
}
