//! YAML and JSON as an ordered tree that knows its lines.

mod draft;
pub mod edit;
pub mod repeats;
mod spans;

use std::collections::HashMap;
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle};

pub use self::draft::Draft;

const MAX_DEPTH: usize = 128;
/// How many nodes the aliases of one text may stand for.
const MAX_ALIASED_NODES: usize = 1_000_000;
/// Symfony allows `%name%`, `@service` and `{ slug: -, … }`, which YAML forbids. Each has a private-use stand-in.
const RESERVED_STARTS: [(char, char); 3] = [('%', '\u{F0025}'), ('@', '\u{F0040}'), ('-', '\u{F002D}')];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct Error {
    pub line: u32,
    pub column: u32,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// Where the value starts, counted from 1.
    pub line: u32,
    /// The line of its key, or else `line`.
    pub key_line: u32,
    /// As written, such as `!php/const`.
    pub tag: Option<Arc<str>>,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Null,
    /// An unquoted boolean or number, as written.
    Literal(Arc<str>),
    Text(Arc<str>),
    List(Arc<[Node]>),
    /// Merge keys are applied, and of two equal keys the last one wins.
    Map(Arc<[(Arc<str>, Node)]>),
}

/// Every document of a text, in order.
pub fn documents(text: &str) -> Result<Vec<Node>, Error> {
    let text = text.trim_start_matches('\u{feff}');
    // Of two errors the later one counts, as the earlier may be a start that is tolerated.
    let later = |first: Error, second: Error| if second.line > first.line { second } else { first };
    let tolerant = |error| Builder::default().read(&hide_reserved_starts(text)).map_err(|it| later(error, it));
    Builder::default().read(text).or_else(tolerant)
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().find(|(name, _)| *name == key).map(|(_, node)| node)
    }

    /// A string; `None` for a number, a boolean or null.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Any scalar but null, as written.
    pub fn scalar_text(&self) -> Option<&str> {
        if let Value::Text(text) | Value::Literal(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Literal(text) = &self.value { text.to_ascii_lowercase().parse().ok() } else { None }
    }

    /// As YAML 1.1 reads it, where an unquoted `yes` or `off` is a boolean too.
    pub fn as_bool_1_1(&self) -> Option<bool> {
        self.as_bool().or_else(|| switch(self.as_str().filter(|_| self.tag.as_deref() == Some("!!bool"))?))
    }

    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> std::slice::Iter<'_, Node> {
        if let Value::List(items) = &self.value { items.iter() } else { [].iter() }
    }

    /// The entries of a map, in order; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.pairs().iter().map(|(key, node)| (&**key, node))
    }

    fn pairs(&self) -> &[(Arc<str>, Node)] {
        if let Value::Map(pairs) = &self.value { pairs } else { &[] }
    }
}

/// A node with its size and height once aliases are followed.
#[derive(Clone)]
struct Measured {
    node: Node,
    size: usize,
    height: usize,
}

struct Open {
    line: u32,
    anchor: usize,
    tag: Option<Arc<str>>,
    children: Vec<Measured>,
}

#[derive(Default)]
struct Builder {
    documents: Vec<Node>,
    open: Vec<Open>,
    anchors: HashMap<usize, Measured>,
    aliased: usize,
}

impl Builder {
    fn read(mut self, text: &str) -> Result<Vec<Node>, Error> {
        let at = |place: &granit_parser::Marker, message: String| Error {
            line: place.line() as u32,
            column: place.col() as u32 + 1,
            message,
        };
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| at(error.marker(), error.info()))?;
            self.event(event, span.start.line() as u32).map_err(|message| at(&span.start, message.to_owned()))?;
        }
        Ok(self.documents)
    }

    fn event(&mut self, event: Event, line: u32) -> Result<(), &'static str> {
        let (anchor, measured) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let tag: Option<Arc<str>> = tag.map(|tag| tag.original().into());
                let is_switch = matches!(style, ScalarStyle::Plain { .. }) && switch(&value).is_some();
                let tag = tag.or_else(|| is_switch.then(|| "!!bool".into()));
                let value =
                    scalar(&value, matches!(style, ScalarStyle::Plain { .. }) && tag.as_deref() != Some("!!str"));
                (anchor_id, Measured { node: Node { line, key_line: line, tag, value }, size: 1, height: 0 })
            }
            Event::SequenceStart { anchor_id, tag, .. } | Event::MappingStart { anchor_id, tag, .. } => {
                let tag = tag.map(|tag| tag.original().into());
                self.open.push(Open { line, anchor: anchor_id, tag, children: Vec::new() });
                return Ok(());
            }
            Event::SequenceEnd { .. } => self.close(|items| Value::List(items.into()))?,
            Event::MappingEnd { .. } => self.close(map)?,
            Event::Alias { anchor_id, .. } => {
                let target =
                    self.anchors.get(&anchor_id).ok_or("an alias stands inside its own anchor: move it out")?;
                self.aliased += target.size;
                if self.aliased > MAX_ALIASED_NODES {
                    return Err("aliases expand to more than a million values: nest fewer of them");
                }
                (0, target.clone())
            }
            _ => return Ok(()),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, measured.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(measured),
            None => self.documents.push(measured.node),
        }
        Ok(())
    }

    fn close(&mut self, build: fn(Vec<Node>) -> Value) -> Result<(usize, Measured), &'static str> {
        let Open { line, anchor, tag, children } = self.open.pop().ok_or("a collection ends that never starts")?;
        let size = 1 + children.iter().map(|child| child.size).sum::<usize>();
        let height = 1 + children.iter().map(|child| child.height).max().unwrap_or(0);
        if height > MAX_DEPTH {
            return Err("values nest too deeply: flatten them");
        }
        let value = build(children.into_iter().map(|child| child.node).collect());
        Ok((anchor, Measured { node: Node { line, key_line: line, tag, value }, size, height }))
    }
}

fn switch(text: &str) -> Option<bool> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

fn scalar(text: &str, is_plain: bool) -> Value {
    let is_number = || text.bytes().any(|byte| byte.is_ascii_digit()) && text.parse::<f64>().is_ok();
    match text {
        "" | "~" | "null" | "Null" | "NULL" if is_plain => Value::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" if is_plain => Value::Literal(text.into()),
        _ if is_plain && is_number() => Value::Literal(text.into()),
        _ => {
            let restore = |char| RESERVED_STARTS.iter().find(|(_, hidden)| *hidden == char).map_or(char, |(it, _)| *it);
            Value::Text(text.chars().map(restore).collect::<String>().into())
        }
    }
}

fn map(keys_and_values: Vec<Node>) -> Value {
    let mut pairs: Vec<(Arc<str>, Node)> = Vec::new();
    let mut places: HashMap<Arc<str>, usize> = HashMap::new();
    for [key, value] in keys_and_values.as_chunks().0 {
        let name: Arc<str> = key.scalar_text().unwrap_or_default().into();
        if &*name == "<<" {
            for (name, node) in value.items().chain([value]).flat_map(Node::pairs) {
                places.entry(name.clone()).or_insert_with(|| {
                    pairs.push((name.clone(), node.clone()));
                    pairs.len() - 1
                });
            }
            continue;
        }
        let node = Node { key_line: key.line, ..value.clone() };
        match places.get(&name) {
            Some(place) => pairs[*place].1 = node,
            None => {
                places.insert(name.clone(), pairs.len());
                pairs.push((name, node));
            }
        }
    }
    Value::Map(pairs.into())
}

fn hide_reserved_starts(text: &str) -> String {
    let mut last_visible = '\n';
    let hide = |(at, char): (usize, char)| {
        let is_lone_dash = || text[at + 1..].trim_start_matches(' ').starts_with([',', ']', '}']);
        let starts_value = ":-[{,".contains(last_visible) && (char != '-' || is_lone_dash());
        if char != ' ' {
            last_visible = char;
        }
        RESERVED_STARTS.iter().find(|(it, _)| starts_value && *it == char).map_or(char, |(_, hidden)| *hidden)
    };
    text.char_indices().map(hide).collect()
}
