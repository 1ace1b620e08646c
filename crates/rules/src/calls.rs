//! Calls that leave the service, and the gRPC and GraphQL operations that it implements.

use cr_formats::graphql;
use cr_graph::claim::{self, About, Protocol};
use cr_grounding::{Flag, ReviewCode};
use cr_resolve::{Part, Site, Text, Value};

use crate::claims::{template, templates};
use crate::findings::{Certainty, Kind};
pub use crate::format::Joining;
use crate::kit::{Cx, HttpRule};
use crate::routes::{handler_of, method_name};

pub struct HttpCall {
    pub method: Value,
    pub url: Value,
    pub base: Option<Value>,
    pub joining: Joining,
}

impl Cx<'_, '_> {
    /// States that the current call sends an HTTP request.
    pub fn http_call(&self, call: HttpCall) {
        self.request(call, None);
    }

    fn request(&self, call: HttpCall, body: Option<&Value>) {
        let named = |method: Value| {
            let method = method.as_text().map_or(method.clone(), |it| it.by_default().into());
            method_name(&method, &mut Certainty::stated())
        };
        let (methods, urls) = (Vec::from_iter(call.method.flatten().into_iter().map(named)), call.url.alternatives());
        for relative in urls.iter().filter(|url| !url.is_null() && !has_base_twice(url, urls)) {
            let relative = Value::Text(relative.to_text("url"));
            let actor = self.actor(&relative);
            self.note_request(&actor, body);
            for url in templates(Some(&self.whole_url(&call, &relative)), "url").into_iter().flatten() {
                let text = url.to_string();
                if ["data:", "blob:", "file:", "mailto:", "php:", "/repository/"]
                    .iter()
                    .any(|local| text.starts_with(local))
                {
                    continue;
                }
                let start = url.before_query();
                if start.is_blank() && start.to_string() != "/" {
                    let method = Some(&methods).filter(|it| it.len() == 1 && it[0] != "*").map(|it| it[0].as_str());
                    self.state_finding(self.gap_of(&actor, Flag::new(ReviewCode::UNRESOLVED_CALL, ""), method));
                    continue;
                }
                for method in methods.clone() {
                    self.claim(
                        About::Call(claim::Call {
                            protocol: Protocol::Http,
                            method,
                            url: url.clone(),
                            operation: None,
                        }),
                        &actor,
                    );
                }
            }
        }
    }

    /// The same, with a body that may be a GraphQL operation, serialised or not.
    pub fn http_call_with(&self, call: HttpCall, body: Option<&Value>) {
        let serialised = body.and_then(Value::as_term).filter(|it| it.name() == "stringify");
        if let Some(document) = serialised.and_then(|it| it.arguments().at(0)).or(body).and_then(|it| it.get("query")) {
            self.graphql_call(&document, call.base.as_ref().or(Some(&call.url)));
        }
        self.request(call, body);
    }

    /// States a call of a gRPC method. `service` may lack its package, and `method` be in any case: the repository's
    /// `.proto` files complete them. If they know the service and not the method, it is no call.
    pub fn grpc_call(&self, service: &str, method: &str, address: Option<&Value>) {
        let Some(operation) = self.grpc_method(service, method) else { return };
        self.operation_call(Protocol::Grpc, "RPC", &operation, address, &Value::Unknown);
    }

    /// Whether a `.proto` file of the repository has a service of this name, and then its methods.
    pub fn grpc_methods(&self, service: &str) -> Option<Vec<String>> {
        self.session.surroundings.as_ref()?.grpc_methods(service)
    }

    /// The HTTP routes that a `.proto` file binds the methods of a service to.
    pub fn grpc_routes(&self, service: &str) -> Vec<HttpRule> {
        self.session.surroundings.iter().flat_map(|it| it.grpc_routes(service)).collect()
    }

    pub fn grpc_handler(&self, service: &str, method: &str, handler: &Value, site: Site) {
        if let Some(name) = self.grpc_method(service, method) {
            self.operation(Protocol::Grpc, "RPC", name, handler, site);
        }
    }

    /// States that the current call sends the operations of a GraphQL document.
    pub fn graphql_call(&self, document: &Value, url: Option<&Value>) {
        for text in document.alternatives().iter().filter_map(Value::as_text) {
            for field in graphql::operations(&text.literal()) {
                self.operation_call(Protocol::Graphql, field.root.as_str(), &field.name, url, document);
            }
        }
    }

    /// States that the service resolves a field of `Query`, `Mutation` or `Subscription`.
    pub fn graphql_resolver(&self, root: &str, field: &str, handler: &Value, site: Site) {
        self.operation(Protocol::Graphql, &root.to_uppercase(), field.to_owned(), handler, site);
    }

    /// States that the service serves a schema written in SDL.
    pub fn graphql_schema(&self, schema: &Value, site: Site) {
        for text in schema.flatten().iter().filter_map(Value::as_text) {
            for field in graphql::root_fields(&text.literal()).unwrap_or_default() {
                self.operation(Protocol::Graphql, field.root.as_str(), field.name, &Value::Unknown, site);
            }
        }
    }

    fn grpc_method(&self, service: &str, method: &str) -> Option<String> {
        self.session.surroundings.as_ref()?.grpc_method(service, method)
    }

    fn operation(&self, protocol: Protocol, method: &str, name: String, handler: &Value, site: Site) {
        let handler = handler_of(handler, &name);
        self.state_kind(Kind::Operation { protocol, method: method.to_owned(), name, handler }, site);
    }

    fn operation_call(
        &self,
        protocol: Protocol,
        method: &str,
        operation: &str,
        address: Option<&Value>,
        subject: &Value,
    ) {
        let (actor, address) = (self.actor(subject), address.and_then(|it| self.address(it)));
        for url in templates(address.as_ref(), "address") {
            let url = url.unwrap_or_else(|| template(&Text::unknown("address")));
            let call = claim::Call { protocol, method: method.to_owned(), url, operation: Some(operation.to_owned()) };
            self.claim(About::Call(call), &actor);
        }
    }

    fn whole_url(&self, call: &HttpCall, relative: &Value) -> Value {
        let text = relative.to_text("url");
        let first = text.by_default().parts().next();
        let is_absolute = match &first {
            Some(Part::Literal(start)) => start.split('?').next().is_some_and(|it| it.contains("://")),
            _ => matches!(text.parts().next(), Some(Part::Env { .. })),
        };
        let Some(base) = call.base.as_ref().filter(|_| !is_absolute) else { return relative.clone() };
        base.map(|base| match (base, call.joining) {
            (Value::Null, _) => relative.clone(),
            _ if base.as_str() == Some("") => relative.clone(),
            (_, Joining::Resolve) => self.resolve_url(&base.to_text("base").into(), relative),
            (_, Joining::Append) => {
                let base = base
                    .to_text("base")
                    .map_literals(&|it, _, last| if last { it.trim_end_matches('/') } else { it }.to_owned());
                let path =
                    text.map_literals(&|it, first, _| if first { it.trim_start_matches('/') } else { it }.to_owned());
                Text::concat([&base, &Text::from("/"), &path]).into()
            }
        })
    }
}

/// A wrapper puts the base before a URL that lacks one. It also seems to do so for a URL whose own start is unknown, and that
/// says no more than the URL alone does.
fn has_base_twice(url: &Value, alternatives: &[Value]) -> bool {
    let parts = url.as_text().map(Text::built_parts).unwrap_or_default();
    let [Part::Unknown { .. }, Part::Literal(slash), rest @ ..] = parts else { return false };
    &**slash == "/"
        && matches!(rest, [Part::Unknown { .. }, _, ..])
        && alternatives.iter().filter_map(Value::as_text).any(|it| it.built_parts() == rest)
}
