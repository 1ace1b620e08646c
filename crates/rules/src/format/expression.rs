//! Expressions: how a rule points at a value, and what it makes of it.

use std::borrow::Cow;
use std::sync::Arc;

use cr_syntax::Name;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value as Json;

use super::parser;

#[derive(Deserialize)]
#[serde(try_from = "Json")]
pub struct Expression(pub Node);

#[derive(Debug, PartialEq)]
pub enum Node {
    Text(Arc<str>),
    Number(f64),
    Bool(bool),
    List(Vec<Node>),
    Dictionary(Vec<(Name, Node)>),
    /// `a|b`: the first that is given.
    First(Vec<Node>),
    /// `a + b`.
    Joined(Vec<Node>),
    /// A variable, a constant, a type, or a word such as `receiver`.
    Word(Name),
    /// `a.b`: a key, or a word that is taken from `a` instead of from `this`.
    Member(Box<Node>, Name),
    /// `$0` is that of `this`.
    Argument(Box<Node>, Argument),
    /// `a.f(b)` is `f(a, b)`.
    Call(String, Vec<Node>),
}

#[derive(Debug, PartialEq)]
pub enum Argument {
    Position(usize),
    From(usize),
    Last,
    Keyword(String),
    Type(usize),
}

impl TryFrom<Json> for Expression {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        node_of(&json).map(Self)
    }
}

fn node_of(json: &Json) -> Result<Node, String> {
    Ok(match json {
        Json::String(text) => parser::expression(text)?,
        Json::Bool(value) => Node::Bool(*value),
        Json::Number(number) => Node::Number(number.as_f64().unwrap_or_default()),
        Json::Array(items) => Node::List(items.iter().map(node_of).collect::<Result<_, _>>()?),
        Json::Object(entries) => {
            let entry = |(key, value): (&String, &Json)| Ok((Name::from(key), node_of(value)?));
            Node::Dictionary(entries.iter().map(entry).collect::<Result<_, String>>()?)
        }
        Json::Null => {
            return Err("an expression is missing; between YAML's brackets, quote one that has a comma".into());
        }
    })
}

impl JsonSchema for Expression {
    fn schema_name() -> Cow<'static, str> {
        "Expression".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean", "array", "object"]})
    }
}
