//! A call with its URL filled and taken apart.

use cr_graph::claim::{Call, Protocol};

use crate::address::Address;
use crate::fill::Filled;
use crate::hosts;
use crate::notes::NoteReader;
use crate::placement::Placement;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub protocol: Protocol,
    pub method: String,
    pub url: Filled,
    pub address: Address,
    /// An HTTP path with its parameters as `{name}`, or an operation's name.
    pub path: String,
    /// A script makes it, in a service that is written in another language.
    pub is_from_page: bool,
}

impl Request {
    pub fn new(call: &Call, placement: &Placement, reader: &NoteReader) -> Self {
        let url = Filled::new(&call.url, placement);
        let mut address = Address::parse(url.text.trim_start_matches("dns:///"));
        // Without a scheme, `orders/api` has a host only if something shows `orders` to be one.
        let is_host = || {
            address.has_open_host()
                || address.port.is_some()
                || address.is_loopback()
                || call.protocol == Protocol::Grpc
                || address.is_global() && !address.path.is_empty() && !address.host.starts_with('.')
                || hosts::workload_at(&address, placement, reader).is_some()
        };
        if address.scheme.is_empty() && !address.host.is_empty() && !is_host() {
            address = Address::parse(&format!("/{}", url.text.trim_start_matches(['.', '/'])));
        }
        let path = call.operation.clone().unwrap_or_else(|| route_of(&address.path));
        Self { protocol: call.protocol, method: call.method.clone(), url, address, path, is_from_page: false }
    }

    pub fn has_known_host(&self) -> bool {
        !self.address.host.is_empty() && !self.address.has_open_host() && !self.address.is_loopback()
    }

    pub fn has_known_path(&self) -> bool {
        let has_literal = segments(&self.path).any(|segment| !segment.contains('{'));
        has_literal || (self.path == "/" || self.is_forwarded()) && !self.may_lack_prefix()
    }

    /// A gateway hands on whatever path it is sent below a prefix, so this calls no endpoint in particular.
    pub fn is_forwarded(&self) -> bool {
        self.path.ends_with("/{wildcard}")
    }

    /// The same without the holes that follow a hole for the base URL, as they may be further parts of that base.
    pub fn without_open_prefix(&self) -> Option<Self> {
        let is_hole = |it: &&str| it.starts_with('{') && it.ends_with('}');
        let path: String = segments(&self.path).skip_while(is_hole).map(|it| format!("/{it}")).collect();
        (self.may_lack_prefix() && segments(&path).count() > 1 && path != self.path)
            .then(|| Self { path, ..self.clone() })
    }

    /// Whether the URL starts with a hole that stands for a whole base URL.
    pub fn may_lack_prefix(&self) -> bool {
        self.address.host.starts_with('{') && self.address.host.ends_with('}') && self.address.scheme.is_empty()
    }
}

pub fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// A hole that is glued to the end of the last segment is a query string.
pub fn route_of(path: &str) -> String {
    let mut path = format!("/{}", segments(path).collect::<Vec<_>>().join("/")).replace("{$", "{");
    while let Some((before, _)) = path.strip_suffix('}').and_then(|it| it.rsplit_once('{'))
        && before.ends_with(|it: char| it.is_alphanumeric() || it == '}')
    {
        path.truncate(before.len());
    }
    path
}
