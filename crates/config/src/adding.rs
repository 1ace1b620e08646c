//! Repeated keys and further documents add up, so that pasting lines never takes others away.

use std::sync::Arc;

use cr_formats::yaml::{Node, Value};
use serde_json::Value as Json;

use crate::conform::{is_for_tools, type_of};
use crate::error::{Error, Source};

/// One map without repeats at any depth. Nothing for a file that has no content.
pub fn added_up(source: &Source, documents: &[Node], schema: &Json) -> Result<Option<Node>, Error> {
    let adder = Adder(source);
    let mut whole: Option<Node> = None;
    for document in documents.iter().filter(|document| !document.is_null()) {
        if !matches!(document.value, Value::Map(_)) {
            return Ok(Some(document.clone()));
        }
        let own = document.entries().filter(|(key, _)| !is_for_tools(key));
        let own = own.map(|(key, value)| (key.into(), if key == "hints" { hints(value) } else { value.clone() }));
        let first = whole.as_ref().unwrap_or(document);
        whole = Some(with(first, Value::Map(whole.iter().flat_map(pairs).chain(own).collect())));
    }
    whole.map(|whole| adder.without_repeats(&whole, schema)).transpose()
}

struct Adder<'a>(&'a Source);

impl Adder<'_> {
    fn without_repeats(&self, node: &Node, schema: &Json) -> Result<Node, Error> {
        let schema = form_of(schema, node);
        let value = match &node.value {
            Value::List(items) => Value::List(
                items.iter().map(|it| self.without_repeats(it, &schema["items"])).collect::<Result<_, _>>()?,
            ),
            Value::Map(_) => {
                let of_key = |key: &str| schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
                let mut entries: Vec<(Arc<str>, Node)> = Vec::new();
                for (key, value) in pairs(node) {
                    match entries.iter_mut().find(|(known, _)| *known == key) {
                        Some((_, earlier)) => *earlier = self.sum(&key, earlier, &value, of_key(&key))?,
                        None => entries.push((key, value)),
                    }
                }
                for (key, value) in &mut entries {
                    *value = self.without_repeats(value, of_key(key))?;
                }
                Value::Map(entries.into())
            }
            scalar => scalar.clone(),
        };
        Ok(with(node, value))
    }

    fn sum(&self, key: &str, earlier: &Node, later: &Node, schema: &Json) -> Result<Node, Error> {
        let takes_list = type_of(form_of(schema, earlier)) == "array";
        match (&earlier.value, &later.value) {
            (_, Value::Null) => Ok(earlier.clone()),
            (Value::Null, _) => Ok(later.clone()),
            (Value::Map(_), Value::Map(_)) => Ok(joined(earlier, later)),
            (Value::List(_), Value::List(_)) => Ok(appended(earlier, later)),
            (Value::Map(_), _) | (_, Value::Map(_)) => Err(self.conflict(key, earlier, later)),
            _ if takes_list => Ok(appended(earlier, later)),
            _ if is_same(earlier, later) => Ok(earlier.clone()),
            _ => Err(self.conflict(key, earlier, later)),
        }
    }

    /// The values are not repeated, as a variable's may hold a password.
    fn conflict(&self, key: &str, earlier: &Node, later: &Node) -> Error {
        let message =
            format!("`{key}` has one value on line {} and another on line {}", earlier.key_line, later.key_line);
        let help = "keep one of them; if they belong to two entries of a list, start the second with `- `";
        self.0.error(later.key_line, key, message, Some(help.to_owned()))
    }
}

/// An entry that is there already is not added again, and one with a known `id` adds to its namesake.
fn appended(earlier: &Node, later: &Node) -> Node {
    let items = |node: &Node| if let Value::List(items) = &node.value { items.to_vec() } else { vec![node.clone()] };
    let id = |node: &Node| node.get("id").and_then(Node::scalar_text).map(str::to_owned);
    let mut all = items(earlier);
    let count = all.len();
    for item in items(later) {
        match all[..count]
            .iter_mut()
            .find(|known| is_same(known, &item) || id(known).is_some() && id(known) == id(&item))
        {
            Some(known) if is_same(known, &item) => {}
            Some(known) => *known = joined(known, &item),
            None => all.push(item),
        }
    }
    with(earlier, Value::List(all.into()))
}

fn joined(earlier: &Node, later: &Node) -> Node {
    with(earlier, Value::Map(pairs(earlier).chain(pairs(later)).collect()))
}

fn is_same(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_same(a, b)),
        (Value::Map(ours), Value::Map(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs.iter()).all(|(a, b)| a.0 == b.0 && is_same(&a.1, &b.1))
        }
        _ => a.scalar_text().is_some() && a.scalar_text() == b.scalar_text(),
    }
}

/// As a map, `hints` is one hint, or a text or a hint under each key.
fn hints(node: &Node) -> Node {
    fn collect(node: &Node, title: Option<&str>, found: &mut Vec<Node>) {
        match (&node.value, node.scalar_text()) {
            (Value::Map(_), _) if node.get("description").or(node.get("patterns")).is_some() => {
                found.push(node.clone())
            }
            (Value::Map(_), _) => node.entries().for_each(|(key, value)| collect(value, Some(key), found)),
            (_, Some(text)) => {
                let title =
                    title.filter(|it| *it != "custom_knowledge").map(|it| format!("{it}: ")).unwrap_or_default();
                let description = with(node, Value::Text((title + text).into()));
                found.push(with(node, Value::Map([("description".into(), description)].into())));
            }
            _ => node.items().for_each(|item| collect(item, title, found)),
        }
    }
    if !matches!(node.value, Value::Map(_)) {
        return node.clone();
    }
    let mut found = Vec::new();
    collect(node, None, &mut found);
    with(node, Value::List(found.into()))
}

fn form_of<'a>(schema: &'a Json, node: &Node) -> &'a Json {
    let is_map = matches!(node.value, Value::Map(_));
    let mut forms = schema["anyOf"].as_array().into_iter().flatten();
    forms.find(|form| (type_of(form) == "object") == is_map).unwrap_or(schema)
}

fn pairs(node: &Node) -> impl Iterator<Item = (Arc<str>, Node)> {
    node.entries().map(|(key, value)| (key.into(), value.clone()))
}

fn with(node: &Node, value: Value) -> Node {
    Node { value, ..node.clone() }
}
