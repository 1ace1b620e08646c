//! Spans as OTLP, Jaeger and Zipkin write them. Files in the wild stray from the specifications, so any scalar is text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::span::{Kind, Span, id_of};

/// A span of OTLP or of Jaeger. Their keys differ, but not what they mean.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WireSpan<'a> {
    #[serde(borrow, alias = "traceID", alias = "trace_id")]
    trace_id: Text<'a>,
    #[serde(borrow, alias = "spanID", alias = "span_id")]
    span_id: Text<'a>,
    #[serde(borrow, alias = "parentSpanID", alias = "parent_span_id")]
    parent_span_id: Text<'a>,
    #[serde(borrow, alias = "operationName")]
    name: Text<'a>,
    #[serde(borrow)]
    kind: Text<'a>,
    #[serde(borrow, alias = "tags")]
    attributes: Option<Vec<Attribute<'a>>>,
    #[serde(borrow, alias = "references")]
    links: Option<Vec<Link<'a>>>,
    #[serde(borrow)]
    status: Option<Status<'a>>,
    #[serde(borrow, rename = "processID")]
    pub process_id: Text<'a>,
    #[serde(borrow)]
    pub process: Option<Resource<'a>>,
}

/// OTLP's resource, Jaeger's process or Zipkin's endpoint.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource<'a> {
    #[serde(borrow)]
    service_name: Text<'a>,
    #[serde(borrow, alias = "tags")]
    attributes: Option<Vec<Attribute<'a>>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Service {
    pub name: String,
    pub env: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attribute<'a> {
    #[serde(borrow)]
    key: Text<'a>,
    #[serde(borrow)]
    value: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Link<'a> {
    #[serde(borrow)]
    ref_type: Text<'a>,
    #[serde(borrow, alias = "traceID", alias = "trace_id")]
    trace_id: Text<'a>,
    #[serde(borrow, alias = "spanID", alias = "span_id")]
    span_id: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status<'a> {
    #[serde(borrow)]
    code: Text<'a>,
}

impl<'a> WireSpan<'a> {
    pub fn into_span(self) -> Span<'a> {
        let (links, id) = (self.links.unwrap_or_default(), |link: &Link| id_of(&link.trace_id.0, &link.span_id.0));
        let child_of = || links.iter().find(|link| link.ref_type.0 == "CHILD_OF").and_then(id);
        let mut span = Span {
            id: id_of(&self.trace_id.0, &self.span_id.0),
            parent: id_of(&self.trace_id.0, &self.parent_span_id.0).or_else(child_of),
            links: links.iter().filter(|link| link.ref_type.0 != "CHILD_OF").filter_map(id).collect(),
            name: self.name.0,
            attributes: self.attributes.into_iter().flatten().map(|it| (it.key.0, it.value.0)).collect(),
            ..Span::default()
        };
        span.kind = Kind::parse(span.get(&["span.kind"]).unwrap_or(&self.kind.0));
        span.has_failed = self.status.is_some_and(|it| matches!(&*it.code.0, "2" | "STATUS_CODE_ERROR"))
            || span.get(&["error"]) == Some("true");
        span
    }
}

impl Resource<'_> {
    pub fn service(&self) -> Service {
        let get =
            |key: &str| self.attributes.iter().flatten().find(|it| it.key.0 == key).map(|it| it.value.0.to_string());
        let env = get("deployment.environment.name").or_else(|| get("deployment.environment"));
        Service { name: get("service.name").unwrap_or_else(|| self.service_name.0.to_string()), env }
    }
}

/// A span of Zipkin, gathered key by key: only its keys tell it from the other documents.
#[derive(Default)]
pub struct ZipkinSpan {
    pub fields: BTreeMap<String, String>,
    pub tags: Vec<(String, String)>,
    pub local: Service,
    pub remote: Service,
}

impl ZipkinSpan {
    pub fn is_one(&self) -> bool {
        self.fields.contains_key("traceId") && self.fields.contains_key("id")
    }

    pub fn to_span(&self) -> (Span<'_>, Service) {
        let get = |key: &str| self.fields.get(key).map_or("", String::as_str);
        let tags = self.tags.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let span = Span {
            id: id_of(get("traceId"), get("id")),
            parent: id_of(get("traceId"), get("parentId")),
            links: Vec::new(),
            name: get("name").into(),
            kind: Kind::parse(get("kind")),
            has_failed: self.tags.iter().any(|(key, _)| key == "error"),
            attributes: tags
                .chain([("peer.service", &*self.remote.name)])
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
        };
        let env = span.get(&["deployment.environment.name", "deployment.environment"]).map(str::to_owned);
        (span, Service { name: self.local.name.clone(), env })
    }
}

/// Any scalar, also inside OTLP's `{"stringValue": …}`. A list or a map is empty.
#[derive(Default)]
pub struct Text<'a>(pub Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyScalar).map(Self)
    }
}

struct AnyScalar;

macro_rules! written_out {
    ($($method:ident: $kind:ty),*) => {
        $(fn $method<E>(self, value: $kind) -> Result<Self::Value, E> {
            Ok(value.to_string().into())
        })*
    };
}

impl<'de> Visitor<'de> for AnyScalar {
    type Value = Cow<'de, str>;

    written_out!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok("".into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| "".into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut text = Cow::Borrowed("");
        while let Some((key, value)) = entries.next_entry::<Text, Text>()? {
            if key.0.ends_with("alue") {
                text = value.0;
            }
        }
        Ok(text)
    }
}
