//! `coderadius.yaml`: what a team declares where its code does not say enough.
//!
//! The types in `sections` are the format. The JSON Schema is made from them, and a file is checked against that schema,
//! so an editor and `cr` agree on what is wrong.

mod adding;
mod checks;
mod conform;
mod error;
mod packs;
mod placeholders;
pub mod policies;
mod sections;

use cr_formats::yaml::{self, Node};
use schemars::generate::SchemaSettings;

pub use self::checks::is_date;
use self::conform::Conformer;
pub use self::error::Error;
use self::error::Source;
pub use self::packs::PackSource;
pub use self::sections::*;
pub use error::{advice, nearest};

/// In the order in which they are looked for.
pub const FILE_NAMES: [&str; 2] = ["coderadius.yaml", "coderadius.yml"];
const WITHOUT_EFFECT: [&str; 6] =
    ["crossplane", "sink_classifier", "ingestion", "symbols", "datastores", "database_scope"];

/// A file that has been read and checked. The default is that of a repository without one.
#[derive(Debug, Default)]
pub struct Config {
    pub sections: Sections,
    pub warnings: Vec<String>,
    /// Those that stand in the file. Whoever reads the files that it names adds theirs.
    pub packs: Vec<PackSource>,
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
        let mut config = Self { sections, warnings, packs: Vec::new(), source, documents };
        for entry in &config.sections.rules {
            if let RuleEntry::Pack(pack) = entry
                && let Some(node) = config.entry_at(pack.line)
            {
                config.packs.push(PackSource::inline(&config.source, node));
            }
        }
        checks::check(&mut config)?;
        Ok(config)
    }

    /// As it was given to [`Config::parse`]; empty where there is no file.
    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// An error in the entry that starts at `line`.
    pub fn error_in(&self, line: u32, message: &str) -> Error {
        match self.entry_at(line) {
            Some(entry) => self.source.error_within(entry, message),
            None => self.source.error(line, "", message.to_owned(), None),
        }
    }

    /// An error in the entry of `rules` that names this file or folder.
    pub fn error_in_path(&self, path: &str, message: &str) -> Error {
        let mut entries = self.documents.iter().filter_map(|it| it.get("rules")).flat_map(Node::items);
        let line = entries.find(|it| it.as_str().map(str::trim) == Some(path)).map_or(1, |it| it.line);
        self.source.error(line, path, message.to_owned(), None)
    }

    fn entry_at(&self, line: u32) -> Option<&Node> {
        self.documents.iter().find_map(|document| entry_at(document, line))
    }
}

/// The JSON Schema of the file.
pub fn schema() -> serde_json::Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<Sections>().to_value();
    schema.sort_all_objects();
    schema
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
