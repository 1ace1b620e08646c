//! An endpoint's path as OpenAPI's path template.

use serde_json::{Value, json};

pub struct Template {
    pub path: String,
    /// No two are equal.
    pub names: Vec<String>,
}

impl Template {
    /// Nothing for a path with a hole, such as `{?prefix}` or `{env:BASE}`, which is no parameter.
    pub fn parse(stored: &str) -> Option<Self> {
        let (mut path, mut names, mut rest) = (String::new(), Vec::new(), stored);
        if !stored.starts_with('/') || stored.contains(['?', '#']) {
            return None;
        }
        let literal = |text: &str| text.replace('{', "%7B").replace('}', "%7D");
        while let Some((before, after)) = rest.split_once('{')
            && let Some((given, tail)) = after.split_once('}')
        {
            if given.starts_with('$') || given.starts_with("env:") {
                return None;
            }
            let plain: String = given.chars().filter(|it| it.is_alphanumeric() || "_-".contains(*it)).collect();
            let stem = if plain.is_empty() { "parameter" } else { &plain };
            let numbered = (2..names.len() + 2).map(|number| format!("{stem}{number}"));
            let name = [stem.to_owned()].into_iter().chain(numbered).find(|it| !names.contains(it))?;
            path += &format!("{}{{{name}}}", literal(before));
            names.push(name);
            rest = tail;
        }
        Some(Self { path: path + &literal(rest), names })
    }

    pub fn parameters(&self) -> Value {
        let parameter = |name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } });
        self.names.iter().map(parameter).collect()
    }
}
