//! A pack as it is written. Nothing here gives it a meaning.

mod expression;
mod flows;
mod forms;
mod guards;
mod parser;
mod statements;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use cr_formats::route::Syntax;
use cr_grounding::ExtractorId;
use cr_resolve::Language;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Deserializer, de};

pub use self::expression::{Argument, Expression, Node};
pub use self::flows::{CELL, Flow, Layer, Move, Place, Root};
pub use self::guards::{GuardRule, Guards};
pub use self::statements::*;

pub const LANGUAGES: [Language; 5] =
    [Language::TypeScript, Language::Php, Language::Python, Language::Go, Language::Java];

/// A fault in one of the built-in packs.
#[derive(Debug, Clone, thiserror::Error)]
#[error("rule pack {pack}: {message}")]
pub struct PackError {
    pub pack: String,
    pub message: String,
}

/// The first word that the message quotes is what is wrong. Any others are what would be right.
#[derive(Debug)]
pub struct Fault {
    /// The keys and positions that lead to it.
    pub place: Vec<String>,
    pub message: String,
}

/// What a library's calls, classes and files mean.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    /// Always 1.
    format: u32,
    /// A name that ends in `-ts`, `-php`, `-py` or `-any`, and a version: `acme-py@v1`.
    #[schemars(with = "String")]
    pub id: ExtractorId,
    /// The packages that it covers, as a manifest names them.
    #[serde(default)]
    pub libraries: Vec<String>,
    /// Built-in Rust that goes with the rules.
    pub code: Option<String>,
    pub routes: Option<RouteStyle>,
    /// The kind of database or broker that it talks to, such as `mongodb` or `rabbitmq`.
    pub technology: Option<String>,
    /// Where its rules about messages find the broker's address.
    pub broker: Option<Expression>,
    /// Each type with the paths that lead to a value of it.
    #[serde(default)]
    pub types: BTreeMap<String, Several<String>>,
    /// Constants, taken as they are written.
    #[serde(default)]
    pub data: BTreeMap<String, serde_json::Value>,
    /// By name and parameters, as in `tableOf(model)`.
    #[serde(default, deserialize_with = "functions")]
    #[schemars(with = "Option<BTreeMap<String, Body>>")]
    pub functions: BTreeMap<String, Function>,
    #[serde(default)]
    pub tables: Vec<Naming>,
    pub renaming: Option<Renaming>,
    pub guards: Option<Guards>,
    #[serde(default)]
    pub rules: Vec<Rule>,
    /// What the library does with a received value, and where it puts one.
    #[serde(default)]
    pub flows: Vec<Flow>,
    #[serde(skip)]
    prefix: OnceLock<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RouteStyle {
    #[schemars(with = "String")]
    pub syntax: Syntax,
    /// The type of a router that serves its routes without being mounted.
    pub application: Option<String>,
    /// A prefix and a path are put together as they are, with no slash added.
    #[serde(default)]
    pub glued: bool,
}

pub struct Function {
    /// As it is written.
    pub head: String,
    pub parameters: Vec<String>,
    pub body: Body,
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Body {
    Expression(Expression),
    Steps(Several<Rule>),
}

/// One, or a list of them.
pub struct Several<T>(pub Vec<T>);

impl Function {
    pub fn name(&self) -> &str {
        self.head.split('(').next().unwrap_or_default().trim()
    }

    /// Whether the pack's Rust supplies it.
    pub fn is_code(&self) -> bool {
        matches!(&self.body, Body::Expression(Expression(Node::Word(word))) if word == "code")
    }
}

impl Pack {
    /// Reads a user's pack. The faults that depend on other packs are found later.
    pub fn read(json: &serde_json::Value) -> Result<Self, Fault> {
        let pack: Self = serde_path_to_error::deserialize(json).map_err(|error| {
            let place = error.path().iter().map(|it| it.to_string().trim_matches(['[', ']']).to_owned()).collect();
            Fault { place, message: error.into_inner().to_string() }
        })?;
        let fault = |key: &str, message: String| Err(Fault { place: vec![key.to_owned()], message });
        if pack.format != 1 {
            return fault("format", format!("format {} is not known: write `format: 1`", pack.format));
        }
        if languages_of(pack.id.name()).is_empty() {
            return fault("id", format!("`{}` names no language; put -ts, -php or -py before its version", pack.id));
        }
        Ok(pack)
    }

    /// The name by which other packs refer to its types, as in `knex::Query`: the id without language and version.
    pub fn prefix(&self) -> &str {
        self.prefix.get_or_init(|| {
            let name = self.id.name();
            name.rsplit_once('-').map_or(name, |(library, _)| library).to_owned()
        })
    }

    /// The pack that a name such as `knex::Query` or `Query` points into, and the name within it.
    pub fn locate<'n>(&'static self, name: &'n str, all: &[&'static Pack]) -> Option<(&'static Pack, &'n str)> {
        match name.bytes().position(|it| it == b':').and_then(|at| Some((&name[..at], name.get(at + 2..)?))) {
            Some((prefix, name)) => Some((all.iter().rfind(|pack| pack.prefix() == prefix)?, name)),
            None => Some((self, name)),
        }
    }
}

/// Those that the ending of a pack's id names.
pub fn languages_of(id: &str) -> &'static [Language] {
    match id.split('@').next().and_then(|name| name.rsplit_once('-')) {
        Some((_, "ts")) => &[Language::TypeScript],
        Some((_, "php")) => &[Language::Php],
        Some((_, "py")) => &[Language::Python],
        Some((_, "go")) => &[Language::Go],
        Some((_, "java")) => &[Language::Java],
        Some((_, "any")) => &LANGUAGES,
        _ => &[],
    }
}

/// The JSON Schema of a pack.
pub fn schema() -> serde_json::Value {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Pack>().to_value();
    schema.sort_all_objects();
    schema
}

fn functions<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, Function>, D::Error> {
    let function = |(head, body): (String, Body)| {
        let (name, parameters) = parser::function_head(&head).map_err(de::Error::custom)?;
        Ok((name, Function { head, parameters, body }))
    };
    BTreeMap::<String, Body>::deserialize(from)?.into_iter().map(function).collect()
}
