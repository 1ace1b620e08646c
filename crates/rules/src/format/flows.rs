//! What a library does with a value that is being followed.

use schemars::JsonSchema;
use serde::Deserialize;

use cr_syntax::Name;

use super::Several;

/// Selects calls by `of` and `call`, by `method`, or by `pack`; or the default export of files by `extension`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    /// Packages. `global` stands for names that need no import.
    #[serde(default)]
    pub of: Vec<String>,
    /// The last one or two names on the way to what is called.
    #[serde(default)]
    pub call: Vec<String>,
    /// Names of methods, whatever they are called on, unless that is the program's own.
    #[serde(default)]
    pub method: Vec<String>,
    /// Packs, without their versions, whose calls or listeners this is about. `call` narrows them.
    #[serde(default)]
    pub pack: Vec<String>,
    #[serde(default)]
    pub extension: Vec<String>,
    /// The members of an envelope that are no fields of what it holds.
    #[serde(default)]
    pub besides: Vec<String>,
    pub moves: Several<Move>,
}

/// `FROM -> TO`, as in `$0.queryFn() -> result.data`.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Move {
    pub from: Place,
    pub to: Place,
}

pub struct Place {
    pub root: Root,
    /// Outermost first.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Argument(usize),
    AnyArgument,
    Receiver,
    Result,
    /// The result of the call that the callee comes from.
    Made,
    /// What a pipe feeds to one of its operators.
    Input,
    /// The arguments as operators, one after the other.
    Pipe,
    /// The members of the component in whose file the call stands.
    Component,
    /// The template that a decorator's options give to its class.
    Template,
    Export,
    Response,
    Message,
    Handler,
    /// What the handler under way answers with.
    Reply,
    Nothing,
}

/// One thing around a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Member(Name),
    /// A member that an interceptor may have taken off.
    Envelope(Name),
    /// A reactive cell, which a template opens without saying so.
    Cell,
    /// Stands for the same member on both sides of a move.
    AnyMember,
    Position(usize),
    /// What a call gives.
    Result,
    /// What is handed to a call.
    Argument(usize),
    /// What a function is given.
    Parameter(usize),
    /// No layer: the field that the text in this argument names.
    Key(usize),
}

/// The member that opens a cell.
pub const CELL: &str = "value";

impl TryFrom<String> for Move {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (from, to) = text.split_once("->").ok_or_else(|| format!("`{text}` lacks its `->`"))?;
        Ok(Self { from: Place::read(from.trim())?, to: Place::read(to.trim())? })
    }
}

impl Place {
    fn read(text: &str) -> Result<Self, String> {
        let spaced = text.replace("()", ".()");
        let mut words = spaced.split('.');
        let root = match words.next().unwrap_or_default() {
            "$*" => Root::AnyArgument,
            "receiver" => Root::Receiver,
            "result" => Root::Result,
            "made" => Root::Made,
            "input" => Root::Input,
            "pipe" => Root::Pipe,
            "component" => Root::Component,
            "template" => Root::Template,
            "export" => Root::Export,
            "response" => Root::Response,
            "message" => Root::Message,
            "handler" => Root::Handler,
            "reply" => Root::Reply,
            "nothing" => Root::Nothing,
            word => Root::Argument(number(word, "$", "").ok_or_else(|| format!("`{word}` starts no place"))?),
        };
        let layer = |word: &str| match word {
            "()" => Layer::Result,
            "*" => Layer::AnyMember,
            "value?" => Layer::Cell,
            _ if let Some(name) = word.strip_suffix('?') => Layer::Envelope(name.into()),
            _ if let Some(at) = number(word, "", "") => Layer::Position(at),
            _ if let Some(at) = number(word, "$", "") => Layer::Argument(at),
            _ if let Some(at) = number(word, "<", ">") => Layer::Parameter(at),
            _ if let Some(at) = number(word, "{$", "}") => Layer::Key(at),
            _ => Layer::Member(word.into()),
        };
        Ok(Self { root, layers: words.map(layer).collect() })
    }
}

fn number(word: &str, before: &str, after: &str) -> Option<usize> {
    word.strip_prefix(before)?.strip_suffix(after)?.parse().ok()
}
