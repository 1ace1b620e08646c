//! YAML as a tree that knows the bytes of each value, for editing a text in place.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};

use super::{Value, scalar};

pub(super) struct Spanned {
    pub shape: Shape,
    /// A block collection reaches from its first value to its last. A value that is not written is empty.
    pub bytes: Range<usize>,
    pub is_flow: bool,
}

pub(super) enum Shape {
    Null,
    Scalar(String),
    Alias,
    List(Vec<Spanned>),
    /// Keys and values in turn.
    Map(Vec<Spanned>),
}

/// Every document of a text. Nothing if it is malformed.
pub(super) fn documents(text: &str) -> Option<Vec<Spanned>> {
    let (mut open, mut done) = (Vec::<(usize, bool, Vec<Spanned>)>::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.ok()?;
        let (start, end) = (span.start.byte_offset(), span.end.byte_offset());
        let value = match event {
            Event::Scalar { value, style, .. } => {
                let shape = match scalar(&value, matches!(style, ScalarStyle::Plain { .. })) {
                    Value::Text(text) | Value::Literal(text) => Shape::Scalar(text.to_string()),
                    _ => Shape::Null,
                };
                // A block scalar takes in the blank lines after it, and a value that is left out has the next token's place.
                let written = text.get(start?..end?)?.trim_end();
                let is_left_out = matches!(shape, Shape::Null) && written != value;
                Spanned { shape, bytes: start?..start? + if is_left_out { 0 } else { written.len() }, is_flow: false }
            }
            Event::Alias { .. } => Spanned { shape: Shape::Alias, bytes: start?..end?, is_flow: false },
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                open.push((start?, matches!(style, StructureStyle::Flow), Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let (opened, is_flow, children) = open.pop()?;
                let mut written = children.iter().map(|it| it.bytes.clone()).filter(|it| !it.is_empty());
                let first = written.next().unwrap_or(opened..opened);
                let last = written.next_back().unwrap_or(first.clone());
                let bytes = if is_flow { opened..start? + 1 } else { first.start..last.end };
                let is_list = matches!(event, Event::SequenceEnd { .. });
                Spanned { shape: if is_list { Shape::List(children) } else { Shape::Map(children) }, bytes, is_flow }
            }
            _ => continue,
        };
        open.last_mut().map_or(&mut done, |(.., children)| children).push(value);
    }
    Some(done)
}

impl Spanned {
    pub fn scalar(&self) -> Option<&str> {
        if let Shape::Scalar(text) = &self.shape { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Shape::List(items) = &self.shape { items } else { &[] }
    }

    /// Each key with its value.
    pub fn entries(&self) -> &[[Self; 2]] {
        if let Shape::Map(children) = &self.shape { children.as_chunks().0 } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|[name, _]| name.scalar() == Some(key)).map(|[_, value]| value)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.shape, Shape::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List(_))
    }
}
