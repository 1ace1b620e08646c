//! The fields that an OpenAPI operation takes and returns.

use std::collections::VecDeque;

use cr_formats::yaml::Node;
use cr_rules::fields::{Contract, Described, is_field_name};

use super::resolve;

/// A level beyond these is marked as one that may have more fields.
const FIELDS: usize = 400;
const DEPTH: usize = 5;

pub fn contract(document: &Node, operation: &Node, method: &str, path: &str) -> Option<Contract> {
    let mut parameters = operation.get("parameters").into_iter().flat_map(Node::items).map(|it| resolve(document, it));
    let in_body = parameters.find(|it| it.get("in").and_then(Node::as_str) == Some("body"));
    let mut responses = operation.get("responses").into_iter().flat_map(Node::entries);
    let success = responses.find(|(status, _)| status.starts_with('2')).map(|(_, it)| it);
    let [request, response] = [operation.get("requestBody").or(in_body), success].map(|body| {
        body.and_then(|it| schema_of(resolve(document, it))).map(|it| describe(document, it)).unwrap_or_default()
    });
    let contract = Contract::new(method, path, request, response);
    (!contract.takes.is_empty() || !contract.returns.is_empty()).then_some(contract)
}

fn schema_of(body: &Node) -> Option<&Node> {
    let content = || body.get("content").into_iter().flat_map(Node::entries);
    let media = content().find(|(kind, _)| kind.contains("json")).or_else(|| content().next());
    media.map_or(body, |(_, it)| it).get("schema")
}

fn describe(document: &Node, schema: &Node) -> Described {
    let (mut all, mut required, mut types) = (Vec::new(), Vec::new(), Vec::new());
    let mut pending = VecDeque::from([(String::new(), schema, 0)]);
    while let Some((mut path, schema, depth)) = pending.pop_front() {
        let mut parts = Vec::new();
        if gather(document, schema, true, &mut parts) {
            path.push_str("[]");
        }
        let below = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let start = all.len();
        for (name, inner) in parts.iter().filter_map(|(it, _)| it.get("properties")).flat_map(Node::entries) {
            if depth >= DEPTH || depth > 0 && start >= FIELDS {
                all.push(below("*"));
                break;
            }
            if is_field_name(name) && !all[start..].contains(&below(name)) {
                let lists = parts.iter().filter(|(_, is_certain)| *is_certain).filter_map(|(it, _)| it.get("required"));
                let is_listed = lists.flat_map(Node::items).any(|it| it.as_str() == Some(name));
                let is_read_only = inner.get("readOnly").and_then(Node::scalar_text).is_some_and(|it| it == "true");
                required.extend((is_listed && !is_read_only).then(|| below(name)));
                all.push(below(name));
                let stated = resolve(document, inner).get("type").and_then(Node::as_str);
                types.extend(stated.map(|it| format!("{} {}", below(name), it.replace("integer", "number"))));
                pending.push_back((below(name), inner, depth + 1));
            }
        }
    }
    Described { fields: all, required, types }
}

/// Adds the schemas that make up one level, each with whether it always applies. Returns whether the level is a list.
fn gather<'d>(document: &'d Node, schema: &'d Node, is_certain: bool, parts: &mut Vec<(&'d Node, bool)>) -> bool {
    let schema = resolve(document, schema);
    if parts.len() > 64 || parts.iter().any(|(known, _)| std::ptr::eq(*known, schema)) {
        return false;
    }
    parts.push((schema, is_certain));
    let mut is_list = schema.get("items").inspect(|items| _ = gather(document, items, is_certain, parts)).is_some();
    for key in ["allOf", "oneOf", "anyOf"] {
        for part in schema.get(key).into_iter().flat_map(Node::items) {
            is_list |= gather(document, part, is_certain && key == "allOf", parts);
        }
    }
    is_list
}
