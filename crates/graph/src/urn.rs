//! Identity: `cr:<kind>:<repo>:<service path>:<connection>:<name>`.
//!
//! Stored graphs and other people's tools depend on every byte that this module produces.

use std::{borrow::Cow, fmt, sync::Arc};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::Label;

/// The connection of a thing whose code gives it no name.
pub const DEFAULT_CONNECTION: &str = "default";

/// Slashes, dots and braces stay as they are, so that a URN can be read.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b':').add(b'"').add(b'\'').add(b'`').add(b'\\');

/// A node's identity. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Urn(Arc<str>);

/// The service in which a thing is observed.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub repo: &'a str,
    /// The service's folder, relative to the repository: `.` for its root, and empty for no service at all.
    pub service: &'a str,
}

impl Urn {
    /// For a label that has no constructor of its own.
    pub fn new(label: Label, scope: Scope, connection: Option<&str>, name: &str) -> Self {
        Self::of_kind(label.urn_kind(), scope, connection, name)
    }

    pub fn repository(repo: &str) -> Self {
        Self::new(Label::Repository, Scope { repo, service: "" }, None, repo)
    }

    /// A service is its folder, so renaming it keeps its identity.
    pub fn service(scope: Scope) -> Self {
        Self::new(Label::Service, scope, None, scope.service)
    }

    /// `file` is relative to the repository, here and below.
    pub fn file(scope: Scope, file: &str) -> Self {
        Self::new(Label::SourceFile, scope, None, file)
    }

    /// A method's `name` includes its class: `Users.list`.
    pub fn function(scope: Scope, file: &str, name: &str) -> Self {
        Self::new(Label::Function, scope, None, &[file, name].join("#"))
    }

    pub fn class(scope: Scope, file: &str, name: &str) -> Self {
        Self::new(Label::Class, scope, None, &[file, name].join("#"))
    }

    /// For a service's own API, `name` is the protocol.
    pub fn interface(scope: Scope, name: &str) -> Self {
        Self::new(Label::ApiInterface, scope, None, name)
    }

    /// An endpoint that the service serves. `path` has its parameters as `{name}`; their names are no part of it.
    pub fn endpoint(scope: Scope, method: &str, path: &str) -> Self {
        Self::new(Label::ApiEndpoint, scope, None, &endpoint_name(method, path))
    }

    /// An endpoint that the service calls. It has its own kind, as a proxy serves and calls the same path.
    pub fn outbound_endpoint(scope: Scope, connection: Option<&str>, method: &str, path: &str) -> Self {
        Self::of_kind("outbound-endpoint", scope, connection, &endpoint_name(method, path))
    }

    pub fn table(scope: Scope, connection: Option<&str>, schema: Option<&str>, name: &str) -> Self {
        let name = schema.map_or(Cow::Borrowed(name), |schema| [schema, name].join(".").into());
        Self::new(Label::DataContainer, scope, connection, &name)
    }

    pub fn channel(scope: Scope, connection: Option<&str>, name: &str) -> Self {
        Self::new(Label::MessageChannel, scope, connection, name)
    }

    /// Takes a URN as someone wrote it. Another tool's URN need not have our form, and its parts are then empty.
    pub fn verbatim(text: &str) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn repo(&self) -> Cow<'_, str> {
        self.part(2)
    }

    pub fn service_path(&self) -> Cow<'_, str> {
        self.part(3)
    }

    pub fn connection(&self) -> Cow<'_, str> {
        self.part(4)
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.part(5)
    }

    /// How many of repository, service and connection it names.
    pub fn specificity(&self) -> usize {
        let names_connection = !matches!(&*self.connection(), "" | DEFAULT_CONNECTION);
        usize::from(!self.repo().is_empty())
            + usize::from(!self.service_path().is_empty())
            + usize::from(names_connection)
    }

    /// The same kind of thing in the same service, under other names.
    pub(crate) fn respelled(&self, repo: &str, connection: &str, name: &str) -> Self {
        Self::of_kind(&self.part(1), Scope { repo, service: &self.service_path() }, Some(connection), name)
    }

    fn of_kind(kind: &str, scope: Scope, connection: Option<&str>, name: &str) -> Self {
        let connection = connection.filter(|name| !name.is_empty()).unwrap_or(DEFAULT_CONNECTION);
        let mut text = String::with_capacity(160);
        text.push_str("cr");
        for part in [kind, scope.repo, scope.service, connection, name] {
            text.push(':');
            text.extend(utf8_percent_encode(part, ESCAPED));
        }
        Self(text.into())
    }

    fn part(&self, index: usize) -> Cow<'_, str> {
        let part = self.0.starts_with("cr:").then(|| self.0.splitn(6, ':').nth(index)).flatten();
        percent_decode_str(part.unwrap_or_default()).decode_utf8_lossy()
    }
}

impl fmt::Display for Urn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

fn endpoint_name(method: &str, path: &str) -> String {
    [method.to_ascii_uppercase(), positional(path)].join(" ")
}

/// Drops the names of a path's parameters: `/users/{id}` becomes `/users/{}`.
pub fn positional(path: &str) -> String {
    let mut result = String::with_capacity(path.len());
    let mut rest = path;
    while let Some((before, after)) = rest.split_once('{')
        && let Some((_, tail)) = after.split_once('}')
    {
        result.extend([before, "{}"]);
        rest = tail;
    }
    result + rest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const API: Scope = Scope { repo: "example.com/acme/shop", service: "apps/api" };

    #[test]
    fn the_spellings_are_frozen() {
        let spellings = [
            (Urn::repository("shop"), "cr:repository:shop::default:shop"),
            (Urn::service(API), "cr:service:example.com/acme/shop:apps/api:default:apps/api"),
            (Urn::function(API, "a.ts", "A.b"), "cr:function:example.com/acme/shop:apps/api:default:a.ts#A.b"),
            (Urn::endpoint(API, "get", "/u/{id}"), "cr:endpoint:example.com/acme/shop:apps/api:default:GET%20/u/{}"),
            (
                Urn::table(API, Some("ro"), Some("auth"), "users"),
                "cr:table:example.com/acme/shop:apps/api:ro:auth.users",
            ),
            (Urn::channel(API, None, "a:é"), "cr:channel:example.com/acme/shop:apps/api:default:a%3A%C3%A9"),
        ];
        for (urn, text) in spellings {
            assert_eq!(urn.as_str(), text);
        }
    }

    proptest! {
        #[test]
        fn every_part_reads_back(repo in ".*", service in ".*", connection in ".+", name in ".*") {
            let urn = Urn::channel(Scope { repo: &repo, service: &service }, Some(&connection), &name);
            prop_assert_eq!([urn.repo(), urn.service_path(), urn.connection(), urn.name()], [repo, service, connection, name]);
        }
    }
}
