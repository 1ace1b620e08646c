//! Renders a Helm template with a chart's values.
//!
//! It runs Go's template language with the common functions. What only an installation knows, and the result of any other
//! function, is unknown: it is written as [`UNKNOWN`], and so is a setting under a condition that rests on it. The release
//! is taken to have the chart's name.

mod evaluate;
mod functions;
mod syntax;
mod value;

use std::collections::HashMap;

use self::syntax::Block;
use self::value::Value;
use crate::yaml::Node;

pub const UNKNOWN: &str = "${unset}";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Error {
    pub line: u32,
    pub message: &'static str,
}

pub struct Chart<'a> {
    pub name: &'a str,
    /// Later ones override earlier ones. Nothing if one of them could not be read.
    pub values: Option<&'a [&'a Node]>,
    pub definitions: &'a Definitions,
}

/// The named templates of a chart.
#[derive(Default)]
pub struct Definitions(HashMap<String, Block>);

#[derive(Debug, Default)]
pub struct Rendered {
    pub text: String,
    /// For each line break of the text, the template's line that follows it.
    lines: Vec<u32>,
}

impl Definitions {
    pub fn add(&mut self, template: &str) -> Result<(), Error> {
        syntax::parse(template, &mut self.0).map(drop)
    }
}

impl Rendered {
    /// The line of the template that gave a line of the text.
    pub fn source_line(&self, line: u32) -> u32 {
        (line as usize).checked_sub(2).and_then(|at| self.lines.get(at)).copied().unwrap_or(1)
    }
}

pub fn render(template: &str, chart: &Chart) -> Result<Rendered, Error> {
    let mut own = Definitions::default();
    let block = syntax::parse(template, &mut own.0)?;
    let merged = |files: &[&Node]| files.iter().fold(Value::map([]), |all, file| all.overlaid(&Value::of(file)));
    let named = |key: &str| Value::open_map([(key.to_owned(), Value::text(chart.name))]);
    let root = Value::open_map([
        ("Values".to_owned(), chart.values.map_or(Value::Unknown, merged)),
        ("Chart".to_owned(), named("Name")),
        ("Release".to_owned(), named("Name")),
    ]);
    evaluate::run(&block, root, chart.name, [&own, chart.definitions])
}
