//! Sets of English words, and the ones that several readers share.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// Words in lower case, written with spaces between them.
pub(crate) struct Words {
    text: &'static str,
    set: OnceLock<FxHashSet<&'static str>>,
}

impl Words {
    pub const fn new(text: &'static str) -> Self {
        Self { text, set: OnceLock::new() }
    }

    pub fn has(&self, word: &str) -> bool {
        self.get(word).is_some()
    }

    pub fn get(&self, word: &str) -> Option<&'static str> {
        self.set.get_or_init(|| self.text.split_whitespace().collect()).get(word).copied()
    }
}

/// They say that a name is a service's, and do not tell services apart.
pub(crate) static SERVICE: Words =
    Words::new("service services microservice microservices micro-service micro-services svc srv ms");
/// They stand beside a service's name, and may be a part of it.
pub(crate) static PROGRAM: Words = Words::new("api app application server worker backend");
pub(crate) static DETERMINERS: Words =
    Words::new("the a an its their our your this these those each every all both any some");
pub(crate) static PREPOSITIONS: Words =
    Words::new("to into onto on upon from by with via through over in at for of using about as against");
/// Programs that serve routes of their own, and that a README also shows how to call.
pub(crate) static OTHER_PRODUCTS: Words = Words::new(
    "external third-party 3rd-party github gitlab stripe paypal slack discord twilio sendgrid mailgun openai ollama \
     keycloak auth0 okta elasticsearch opensearch meilisearch kibana grafana prometheus loki jaeger zipkin consul vault \
     eureka minio mailhog mailpit localstack debezium datadog sentry traefik kong envoy",
);
