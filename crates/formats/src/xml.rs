//! XML configuration in the shape of its YAML twin, so that one reader serves both.

use std::sync::Arc;

use crate::yaml::{Node, Value};

const MAX_DEPTH: usize = 32;

/// The root element. Each element is a map of its attributes, with its own name under `#name`, its text under `#text`
/// and its elements under `#children`. The error is the line at which the file is malformed or nests too deeply.
pub fn read(text: &str) -> Result<Node, u32> {
    let document = roxmltree::Document::parse(text).map_err(|error| error.pos().row)?;
    if let Some(deep) = document.descendants().find(|it| it.ancestors().nth(MAX_DEPTH).is_some()) {
        return Err(document.text_pos_at(deep.range().start).row);
    }
    let line_starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    Ok(convert(document.root_element(), &line_starts))
}

/// The elements of that name inside one.
pub fn children<'n>(element: &'n Node, name: &'n str) -> impl Iterator<Item = &'n Node> {
    let all = element.get("#children").into_iter().flat_map(Node::items);
    all.filter(move |child| name == "*" || attribute(child, "#name") == Some(name))
}

pub fn attribute<'n>(element: &'n Node, name: &str) -> Option<&'n str> {
    element.get(name)?.scalar_text()
}

fn convert(element: roxmltree::Node, line_starts: &[usize]) -> Node {
    let line = line_starts.partition_point(|start| *start < element.range().start) as u32 + 1;
    let node = |value: Value| Node { line, key_line: line, tag: None, value };
    let entry = |key: &str, text: &str| (Arc::from(key), node(Value::Text(text.trim().into())));
    let mut entries: Vec<_> = element.attributes().map(|it| entry(it.name(), it.value())).collect();
    let text = String::from_iter(element.children().filter(roxmltree::Node::is_text).filter_map(|it| it.text()));
    entries.extend([entry("#name", element.tag_name().name()), entry("#text", &text)]);
    let inner = element.children().filter(roxmltree::Node::is_element);
    entries.push(("#children".into(), node(Value::List(inner.map(|it| convert(it, line_starts)).collect()))));
    node(Value::Map(entries.into()))
}
