//! Checks YAML against the schema, and turns it into the JSON that the sections are read from.

use cr_formats::yaml::{self, Node};
use serde_json::{Map, Value as Json, json};

use crate::error::{Error, Source, advice, nearest};

/// The key under which each entry is told its line.
const LINE: &str = "$line";

pub struct Conformer<'a> {
    pub source: &'a Source,
    pub warnings: Vec<String>,
}

impl Conformer<'_> {
    /// `what` names the node in messages.
    pub fn conform(&mut self, node: &Node, schema: &Json, what: &str) -> Result<Json, Error> {
        let choices = choices_in(schema);
        if !choices.is_empty() {
            let given = node.scalar_text().unwrap_or_default();
            let chosen = choices.iter().find(|choice| choice.eq_ignore_ascii_case(given.trim()));
            let message = format!("{what} cannot be `{given}`");
            return chosen.map(|it| json!(it)).ok_or_else(|| self.error(node, message, advice(given, &choices)));
        }
        if let Some(forms) = schema["anyOf"].as_array() {
            let is_map = matches!(node.value, yaml::Value::Map(_));
            let form = forms.iter().find(|form| (type_of(form) == "object") == is_map).or(forms.first());
            return self.conform(node, form.unwrap_or(&Json::Null), what);
        }
        let wrong =
            |wanted: &str, cure: &str| Err(self.error(node, format!("{what} must be {wanted}"), cure.to_owned()));
        match (type_of(schema), &node.value, node.scalar_text()) {
            ("object", yaml::Value::Map(_), _) => self.conform_map(node, schema, what),
            ("object", ..) => wrong("a mapping", "write `key: value` lines below it, indented"),
            ("array", yaml::Value::List(items), _) => {
                let (schema, what) = (&schema["items"], format!("an entry of {what}"));
                items.iter().filter(|item| !item.is_null()).map(|item| self.conform(item, schema, &what)).collect()
            }
            // One name is a list of one. A glob may have commas of its own, between braces.
            ("array", _, Some(text)) if takes_text(&schema["items"]) => {
                let names = text.split(|it| it == ',' && !text.contains('{')).filter(|name| !name.trim().is_empty());
                let item = |name: &str| Node { value: yaml::Value::Text(name.into()), ..node.clone() };
                names.map(|name| self.conform(&item(name), &schema["items"], what)).collect()
            }
            ("array", ..) => wrong("a list", "start each entry with `- `"),
            ("string", _, Some(text)) => Ok(json!(text.trim())),
            ("string", ..) => wrong("text", "put it in quotes"),
            ("boolean", _, text) => match text.map(str::to_lowercase).as_deref() {
                Some("true" | "yes") => Ok(json!(true)),
                Some("false" | "no") => Ok(json!(false)),
                _ => wrong("true or false", "write `true` or `false`"),
            },
            ("integer", _, text) => match text.and_then(|text| text.trim().parse::<u16>().ok()) {
                Some(number) => Ok(json!(number)),
                None => wrong("a whole number up to 65535", "write digits alone"),
            },
            _ => Ok(as_it_is(node)),
        }
    }

    fn conform_map(&mut self, node: &Node, schema: &Json, what: &str) -> Result<Json, Error> {
        let Some(properties) = schema["properties"].as_object() else {
            let entries = node.entries().filter(|(_, value)| !value.is_null());
            let conform = |(key, value): (&str, &Node)| {
                Ok((key.to_owned(), self.conform(value, &schema["additionalProperties"], &format!("`{key}`"))?))
            };
            return entries.map(conform).collect::<Result<Map<_, _>, _>>().map(Json::Object);
        };
        let known: Vec<&str> = properties.keys().map(String::as_str).collect();
        let mut map = Map::from_iter([(LINE.to_owned(), json!(node.line))]);
        for (key, value) in node.entries() {
            match properties.get(key) {
                Some(_) if value.is_null() => {}
                Some(schema) => drop(map.insert(key.to_owned(), self.conform(value, schema, &format!("`{key}`"))?)),
                None if schema["additionalProperties"] == true => drop(map.insert(key.to_owned(), as_it_is(value))),
                None if is_for_tools(key) => {}
                // A key that a policy ignored would change what it checks.
                None if what == "the file"
                    || schema["x-strict"] == true
                    || nearest(key, known.iter().copied()).is_some() =>
                {
                    let message = format!("unknown key `{key}`");
                    return Err(self.source.error(value.key_line, key, message, Some(advice(key, &known))));
                }
                None => self
                    .warnings
                    .push(format!("{}:{}: the key `{key}` has no effect", self.source.path, value.key_line)),
            }
        }
        let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str);
        match required.find(|key| !map.contains_key(*key)) {
            Some(key) => Err(self.error(node, format!("{what} lacks `{key}`"), format!("add `{key}: …` to it"))),
            None => Ok(Json::Object(map)),
        }
    }

    fn error(&self, node: &Node, message: String, help: String) -> Error {
        self.source.error(node.line, node.scalar_text().unwrap_or_default(), message, Some(help))
    }
}

/// By convention these hold anchors, or are for editors.
pub fn is_for_tools(key: &str) -> bool {
    key.starts_with("x-") || key.starts_with(['.', '$'])
}

pub fn type_of(schema: &Json) -> &str {
    let listed = || schema["type"].as_array()?.iter().filter_map(Json::as_str).find(|name| *name != "null");
    schema["type"].as_str().or_else(listed).unwrap_or_default()
}

fn takes_text(schema: &Json) -> bool {
    type_of(schema) == "string" || schema["anyOf"].as_array().is_some_and(|forms| forms.iter().any(takes_text))
}

fn choices_in(schema: &Json) -> Vec<&str> {
    let listed = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]).filter_map(Json::as_str);
    listed.chain(schema["oneOf"].as_array().into_iter().flatten().flat_map(choices_in)).collect()
}

pub fn as_it_is(node: &Node) -> Json {
    match &node.value {
        yaml::Value::Null => Json::Null,
        yaml::Value::Literal(text) => serde_json::from_str(&text.to_lowercase()).unwrap_or_else(|_| json!(**text)),
        yaml::Value::Text(text) => json!(**text),
        yaml::Value::List(items) => items.iter().map(as_it_is).collect(),
        yaml::Value::Map(_) => node.entries().map(|(key, value)| (key.to_owned(), as_it_is(value))).collect(),
    }
}
