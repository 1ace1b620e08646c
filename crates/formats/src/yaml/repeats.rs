//! YAML whose maps keep every entry of a repeated key, for a reader that must lose none.

use granit_parser::{Event, Parser};

use super::{Builder, Error, Node, Value, documents, hide_reserved_starts};

/// While the tree is built, a key that repeats has this and its position behind it.
const MARK: char = '\0';

/// As [`documents`], but a map has all its entries in order. Those of a merge key still give way to its own.
pub fn documents_with_repeats(text: &str) -> Result<Vec<Node>, Error> {
    // This finds every fault, with its place.
    let plain = documents(text)?;
    let text = text.trim_start_matches('\u{feff}');
    let marked = with_marks(text).or_else(|| with_marks(&hide_reserved_starts(text)));
    Ok(marked.map_or(plain, |all| all.iter().map(without_marks).collect()))
}

fn with_marks(text: &str) -> Option<Vec<Node>> {
    let mut builder = Builder::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.ok()?;
        if let (Event::MappingEnd { .. }, Some(map)) = (&event, builder.open.last_mut()) {
            let mut seen = std::collections::HashSet::new();
            for (position, key) in map.children.iter_mut().enumerate().step_by(2) {
                let name = key.node.scalar_text().unwrap_or_default().to_owned();
                if name != "<<" && !seen.insert(name.clone()) {
                    key.node.value = Value::Text(format!("{name}{MARK}{position}").into());
                }
            }
        }
        builder.event(event, span.start.line() as u32).ok()?;
    }
    Some(builder.documents)
}

fn without_marks(node: &Node) -> Node {
    let entry = |(key, value): (&str, &Node)| (key.split(MARK).next().unwrap_or(key).into(), without_marks(value));
    let value = match &node.value {
        Value::List(items) => Value::List(items.iter().map(without_marks).collect()),
        Value::Map(_) => Value::Map(node.entries().map(entry).collect()),
        scalar => scalar.clone(),
    };
    Node { value, ..node.clone() }
}
