//! Java's `.properties` files, and YAML that stands for one: `a: {b: [c]}` is `a.b[0]=c`.

use crate::yaml::{self, Node};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub key: String,
    pub value: String,
    pub line: u32,
}

/// Every document of a file, whose path tells its format.
pub fn documents(path: &str, text: &str) -> Result<Vec<Vec<Property>>, yaml::Error> {
    if path.ends_with(".properties") {
        return Ok(of_lines(text));
    }
    let flattened = |root: &Node| {
        let mut all = Vec::new();
        flatten(root, "", &mut all);
        all
    };
    Ok(yaml::documents(text)?.iter().map(flattened).collect())
}

fn flatten(node: &Node, key: &str, all: &mut Vec<Property>) {
    for (name, inner) in node.entries() {
        let dot = if key.is_empty() || name.starts_with('[') { "" } else { "." };
        flatten(inner, &format!("{key}{dot}{name}"), all);
    }
    node.items().enumerate().for_each(|(position, item)| flatten(item, &format!("{key}[{position}]"), all));
    if let Some(value) = node.scalar_text().or(node.is_null().then_some("")).filter(|_| !key.is_empty()) {
        all.push(Property { key: key.to_owned(), value: value.to_owned(), line: node.key_line.max(1) });
    }
}

fn of_lines(text: &str) -> Vec<Vec<Property>> {
    let (mut documents, mut current) = (Vec::new(), Vec::new());
    let mut lines = text.trim_start_matches('\u{feff}').lines().flat_map(|it| it.split('\r')).zip(1..);
    while let Some((written, line)) = lines.next() {
        if matches!(written.trim_end(), "#---" | "!---") {
            documents.push(std::mem::take(&mut current));
        }
        let mut whole = written.trim_start().to_owned();
        if whole.is_empty() || whole.starts_with(['#', '!']) {
            continue;
        }
        while whole.bytes().rev().take_while(|it| *it == b'\\').count() % 2 == 1 {
            whole.pop();
            whole.push_str(lines.next().map_or("", |(next, _)| next.trim_start()));
        }
        let mut is_escaped = false;
        let ends_key = |it: char| {
            let is_plain = !std::mem::take(&mut is_escaped);
            is_escaped = is_plain && it == '\\';
            is_plain && (it == '=' || it == ':' || it.is_whitespace())
        };
        let (key, rest) = whole.split_at(whole.find(ends_key).unwrap_or(whole.len()));
        let value = rest.trim_start().strip_prefix(['=', ':']).unwrap_or(rest).trim();
        current.push(Property { key: unescaped(key), value: unescaped(value), line });
    }
    documents.push(current);
    documents
}

fn unescaped(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        plain.extend(match (letter == '\\').then(|| letters.next()) {
            None => Some(letter),
            Some(Some('n')) => Some('\n'),
            Some(Some('r')) => Some('\r'),
            Some(Some('t')) => Some('\t'),
            Some(Some('u')) => {
                u32::from_str_radix(&String::from_iter(letters.by_ref().take(4)), 16).ok().and_then(char::from_u32)
            }
            Some(other) => other,
        });
    }
    plain
}
