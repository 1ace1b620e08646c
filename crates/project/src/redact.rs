//! Takes the credentials out of a summary that is to be shared.

use cr_graph::secrets::{is_secret_name, is_token, without_credentials};
use cr_syntax::Summary;
use serde_json::Value;

/// It walks the summary's serialised form, in which every kind of node looks alike.
pub(crate) fn without_secrets(summary: &Summary) -> Option<Summary> {
    let mut tree = serde_json::to_value(summary).ok()?;
    redact(&mut tree, false);
    serde_json::from_value(tree).ok()
}

fn redact(node: &mut Value, is_secret: bool) {
    if let Some(text) = node.get("Text").and_then(Value::as_str) {
        match text {
            _ if is_secret && !is_variable_name(text) || is_token(text) && !text.contains('/') => {
                *node = "Unknown".into()
            }
            _ if may_hold_credentials(text) => node["Text"] = without_credentials(text).into(),
            _ => {}
        }
        return;
    }
    // A condition keeps its source, with any literal in it.
    if let Some(source) = node.get("text").and_then(Value::as_str).filter(|_| node.get("test").is_some()) {
        node["text"] = source.split(['"', '\'', '`']).step_by(2).collect::<Vec<_>>().join("…").into();
    }
    let is_secret = node.get("body").is_none() && (is_secret || gives_value_to_secret(node));
    match node {
        Value::Array(items) => items.iter_mut().for_each(|item| redact(item, is_secret)),
        Value::Object(fields) => fields.values_mut().for_each(|field| redact(field, is_secret)),
        _ => {}
    }
}

/// A declaration, field, parameter, assignment, comparison, key or named argument whose name says that it is a secret.
fn gives_value_to_secret(node: &Value) -> bool {
    let named = match node {
        Value::Array(pair) if pair.len() == 2 => &pair[0],
        _ if node.get("value").or(node.get("default")).is_some() => node.get("pattern").unwrap_or(&node["name"]),
        _ => return false,
    };
    let place = named.get("Place").unwrap_or(named);
    let name = [named, &place["Name"], &place["Member"]["name"]].into_iter().find_map(Value::as_str);
    // `USER` and `KEY` alone are as often the name of a channel or a table.
    let is_plain = |name: &&str| ["user", "key", "auth"].iter().any(|word| name.to_lowercase().ends_with(word));
    name.filter(|name| !is_plain(name) || name.to_lowercase().contains("api")).is_some_and(is_secret_name)
}

fn is_variable_name(text: &str) -> bool {
    text.contains('_') && text.chars().all(|it| it.is_ascii_uppercase() || it == '_')
}

fn may_hold_credentials(text: &str) -> bool {
    let has_secret_setting = || {
        text.split(['?', '&', ';', ' '])
            .filter_map(|it| it.split_once('='))
            .any(|(name, value)| is_secret_name(name) && value.starts_with(char::is_alphanumeric))
    };
    !text.contains('\n')
        && (text.contains("://") && (text.contains('@') || is_token(&text.replace('/', "."))) || has_secret_setting())
}
