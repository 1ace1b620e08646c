//! `coderadius.yaml`: what a team declares where its code does not say enough.
//!
//! The types in `sections` are the format. The JSON Schema is made from them, and a file is checked against that schema,
//! so an editor and `cr` agree on what is wrong.

mod adding;
mod checks;
mod conform;
mod error;
mod placeholders;
mod sections;

use cr_formats::yaml::{self, Node};
use schemars::generate::SchemaSettings;

use self::conform::Conformer;
pub use self::error::Error;
use self::error::Source;
pub use self::sections::*;

/// In the order in which they are looked for.
pub const FILE_NAMES: [&str; 2] = ["coderadius.yaml", "coderadius.yml"];
const WITHOUT_EFFECT: [&str; 6] =
    ["crossplane", "sink_classifier", "ingestion", "symbols", "datastores", "database_scope"];

/// A file that has been read and checked. The default is that of a repository without one.
#[derive(Debug, Default)]
pub struct Config {
    pub sections: Sections,
    pub warnings: Vec<String>,
    source: Source,
    documents: Vec<Node>,
}

impl Config {
    /// `path` names the file in messages. Repeated keys and several documents add up.
    pub fn parse(path: &str, text: &str) -> Result<Self, Error> {
        let source = Source::new(path, text);
        let documents = yaml::repeats::documents_with_repeats(text).map_err(|error| source.syntax_error(error))?;
        let mut conformer = Conformer { source: &source, warnings: Vec::new() };
        let (schema, mut merged) = (schema(), serde_json::json!({}));
        if let Some(whole) = adding::added_up(&source, &documents, &schema)? {
            placeholders::check(&source, &whole, false)?;
            merged = conformer.conform(&whole, &schema, "the file")?;
            for (key, node) in whole.entries().filter(|(key, _)| WITHOUT_EFFECT.contains(key)) {
                let cure = if ["datastores", "database_scope"].contains(&key) { "; use `databases`" } else { "" };
                conformer.warnings.push(format!("{path}:{}: the section `{key}` has no effect{cure}", node.key_line));
            }
        }
        let warnings = conformer.warnings;
        let sections = serde_json::from_value(merged).map_err(|error| source.error(1, "", error.to_string(), None))?;
        let mut config = Self { sections, warnings, source, documents };
        checks::check(&mut config)?;
        Ok(config)
    }

    /// As it was given to [`Config::parse`]; empty where there is no file.
    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// An error in the entry that starts at `line`. If the message quotes a word of the entry, it points there, and if it
    /// goes on to quote the valid words, it suggests the nearest.
    pub fn error_in(&self, line: u32, message: &str) -> Error {
        let mut quoted = message.split('`').skip(1).step_by(2);
        let word = quoted.next().unwrap_or_default();
        let entry = self.documents.iter().find_map(|document| entry_at(document, line));
        let line = entry.and_then(|entry| line_of(entry, word)).unwrap_or(line);
        let help =
            error::nearest(word, quoted.filter(|choice| is_word(choice))).map(|near| format!("did you mean `{near}`?"));
        self.source.error(line, word, message.to_owned(), help)
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
}

/// The JSON Schema of the file.
pub fn schema() -> serde_json::Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<Sections>().to_value()
}

/// The one spelling of an environment's name.
pub fn environment(name: &str) -> &str {
    match name.to_lowercase().as_str() {
        "prod" | "production" => "production",
        "stage" | "staging" => "staging",
        "dev" | "development" => "development",
        _ => name,
    }
}

fn entry_at(node: &Node, line: u32) -> Option<&Node> {
    let within = || node.entries().map(|(_, value)| value).chain(node.items()).find_map(|it| entry_at(it, line));
    node.items().find(|item| item.line == line).or_else(within)
}

fn line_of(node: &Node, word: &str) -> Option<u32> {
    if !word.is_empty() && node.scalar_text().is_some_and(|text| text.contains(word)) {
        return Some(node.line);
    }
    let in_entries =
        node.entries().find_map(|(key, it)| if key == word { Some(it.key_line) } else { line_of(it, word) });
    in_entries.or_else(|| node.items().find_map(|item| line_of(item, word)))
}
