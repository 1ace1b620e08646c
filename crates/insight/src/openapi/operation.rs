//! One endpoint as an Operation Object.

use cr_graph::Fact;
use cr_grounding::Quality;
use serde_json::{Value, json};

use super::{place, schema, template::Template, text};
use crate::bodies::{Body, Field, texts};

const SCHEME: &str = "credentials";

/// The extractors whose shapes are a procedure's argument and result, which travel in an envelope that is not known.
const ENVELOPED: [&str; 1] = ["trpc-ts"];

pub fn of(endpoint: &Fact, template: &Template) -> Value {
    let (taken, returned) = (Body::taken_by(endpoint), Body::returned_by(endpoint));
    let is_enveloped = endpoint.evidence.extractors.iter().any(|it| ENVELOPED.contains(&it.name()));
    let mut operation = json!({});
    if let Some(doubt) = doubt(endpoint) {
        operation["description"] = doubt.into();
    }

    // The graph does not say where in a request its fields go. Only some methods settle that.
    match (schema::of(&taken), text(endpoint, "method")) {
        (None, _) => {}
        (Some(schema), "POST" | "PUT" | "PATCH") if !is_enveloped => {
            operation["requestBody"] = json!({ "content": { "*/*": { "schema": schema } } });
            if taken.fields.iter().any(|it| it.is_required) && !taken.is_list {
                operation["requestBody"]["required"] = true.into();
            }
        }
        (Some(_), "GET" | "HEAD") if !is_enveloped && fits_a_query(&taken) => {
            let own = Template::parse(text(endpoint, "path")).map(|it| it.names).unwrap_or_default();
            let fields = taken.fields.iter().filter(|field| own.iter().all(|it| it != field.name));
            operation["parameters"] = fields.map(query_parameter).collect();
        }
        (Some(schema), _) => operation["x-cr-takes"] = schema,
    }
    operation["responses"] = json!({ "default": { "description": "Not known." } });
    match schema::of(&returned) {
        Some(schema) if is_enveloped => operation["x-cr-returns"] = schema,
        Some(schema) if !returned.fields.is_empty() => {
            let content = json!({ "application/json": { "schema": schema } });
            // Only a response that no framework holds to a shape has an outline.
            let description = match endpoint.properties().get("outline") {
                Some(_) => "What the handler is seen to return. Some fields may be those of its failures.",
                None => "What the handler declares.",
            };
            operation["responses"]["2XX"] = json!({ "description": description, "content": content });
        }
        // A text may be a page or a file as well as JSON.
        Some(schema) => operation["x-cr-returns"] = schema,
        None => {}
    }

    let auth = Some(text(endpoint, "auth")).filter(|it| !it.is_empty()).unwrap_or("unknown");
    match auth {
        "required" => operation["security"] = json!([{ SCHEME: [] }]),
        "none" => operation["security"] = json!([]),
        _ => {}
    }
    operation["x-cr-auth"] = auth.into();
    for (key, property) in [("x-cr-refused-by", "refusedBy"), ("x-cr-conditions", "conditions")] {
        let list: Vec<_> = texts(endpoint, property).collect();
        if !list.is_empty() {
            operation[key] = list.into();
        }
    }
    if text(endpoint, "path") != template.path {
        operation["x-cr-path"] = text(endpoint, "path").into();
    }
    operation["x-cr-tier"] = endpoint.verdict.quality.shown().into();
    operation["x-cr-source"] = json!(endpoint.verdict.source);
    operation["x-cr-place"] = json!(place_of(endpoint));
    operation["x-cr-urn"] = json!(endpoint.key().anchor());
    operation
}

/// An endpoint that cannot stand under `paths`.
pub fn unresolved(endpoint: &Fact) -> Value {
    json!({
        "method": text(endpoint, "method"),
        "path": text(endpoint, "path"),
        "tier": endpoint.verdict.quality.shown(),
        "place": place_of(endpoint),
    })
}

/// OpenAPI cannot require credentials without naming a scheme, and the graph knows none.
pub fn security_schemes() -> Value {
    let description = "A request without credentials is refused. Which kind it needs is not known, so this scheme only \
                       stands in for the real one.";
    json!({ SCHEME: { "type": "http", "scheme": "unknown", "description": description } })
}

/// Viewers hide `x-` keys, so a reason not to rely on the operation is also said in words.
fn doubt(endpoint: &Fact) -> Option<String> {
    let tier = endpoint.verdict.quality;
    let doubts = [
        (tier < Quality::High).then(|| format!("Its tier is only {}.", tier.shown())),
        endpoint.verdict.dispute.map(|it| format!("It is disputed: {}.", it.describe().trim_end_matches('.'))),
        endpoint.needs_review().then(|| "It needs review.".to_owned()),
        texts(endpoint, "conditions").next().map(|_| "It is served only under a condition.".to_owned()),
    ];
    Some(Vec::from_iter(doubts.into_iter().flatten()).join(" ")).filter(|it| !it.is_empty())
}

/// Frameworks spell a nested field of a query in different ways.
fn fits_a_query(body: &Body) -> bool {
    !body.is_list && !body.fields.is_empty() && body.fields.iter().all(|it| it.body.fields.is_empty())
}

fn query_parameter(field: &Field) -> Value {
    let schema = schema::schema(&field.body, false);
    json!({ "name": field.name, "in": "query", "required": field.is_required, "schema": schema })
}

fn place_of(endpoint: &Fact) -> Option<String> {
    endpoint.witnesses.first().and_then(|it| place(it.file.as_deref(), it.line))
}
