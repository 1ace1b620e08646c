//! Adds to a YAML text in place, so that its comments, order, indentation and line ends stay.
//!
//! Repeated keys and several documents are taken to add up, and the items of a list that have one `id` to be one.

use std::ops::Range;

use super::draft::{Draft, Indents};
use super::repeats::documents_with_repeats;
use super::spans::{self, Shape, Spanned};
use super::{Node, RESERVED_STARTS, Value, hide_reserved_starts};

/// The text with all that `addition`, a map, has. What it has already is not added again, and a scalar takes the place of
/// another. Where that cannot be done in place, as behind an alias, the addition becomes a document of its own.
pub fn with(text: &str, addition: &Draft) -> String {
    let line_end = text.find(['\r', '\n']).map_or("\n", |at| match &text[at..] {
        rest if rest.starts_with("\r\n") => "\r\n",
        rest => &rest[..1],
    });
    in_place(text, addition, line_end).unwrap_or_else(|| {
        let lines = [vec!["---".to_owned()], addition.lines(Indents::default())].concat();
        at_the_end(text, &lines, line_end)
    })
}

/// Each step is found in a fresh parse, so none has to know where the others have moved the text.
fn in_place(original: &str, addition: &Draft, line_end: &str) -> Option<String> {
    let before = documents_with_repeats(original).ok()?;
    let needs_stand_ins = spans::documents(original).is_none();
    let mut text = if needs_stand_ins { hide_reserved_starts(original) } else { original.to_owned() };
    let mut added = Vec::new();
    draft_leaves(addition, "", &mut added);
    for _ in 0..=2 * added.len() {
        let documents = spans::documents(&text)?;
        let maps: Vec<_> = documents.iter().filter(|it| it.is_map()).collect();
        let editor = Editor { text: &text, line_end, indents: indents_of(&text, &maps) };
        let splices = match maps.is_empty() {
            true => vec![(0..text.len(), at_the_end(&text, &addition.lines(editor.indents), line_end))],
            false => editor.in_maps(&maps, addition)?,
        };
        if splices.is_empty() {
            for (shown, hidden) in RESERVED_STARTS.iter().filter(|_| needs_stand_ins) {
                text = text.replace(*hidden, &shown.to_string());
            }
            return differs_only_by(&before, &documents_with_repeats(&text).ok()?, &added).then_some(text);
        }
        splices.into_iter().rev().for_each(|(bytes, new)| text.replace_range(bytes, &new));
    }
    None
}

fn at_the_end(text: &str, lines: &[String], line_end: &str) -> String {
    let is_ended = text.is_empty() || text.ends_with(['\r', '\n']);
    [text, if is_ended { "" } else { line_end }, &lines.join(line_end), line_end].concat()
}

/// Bytes, and what takes their place, in the order of the text.
type Splices = Vec<(Range<usize>, String)>;

struct Editor<'a> {
    text: &'a str,
    line_end: &'a str,
    indents: Indents,
}

/// A key of a map, with its value.
#[derive(Clone, Copy)]
struct Entry<'a> {
    map: &'a Spanned,
    key: &'a Spanned,
    value: &'a Spanned,
}

impl Editor<'_> {
    /// The next step for maps that add up; an empty one if they have it all, and nothing if it cannot be taken.
    fn in_maps(&self, maps: &[&Spanned], wanted: &Draft) -> Option<Splices> {
        let Draft::Map(entries) = wanted else { return None };
        for (name, wanted) in entries {
            let all =
                maps.iter().flat_map(|&map| map.entries().iter().map(move |[key, value]| Entry { map, key, value }));
            let (blank, filled): (Vec<_>, Vec<_>) =
                all.filter(|it| it.key.scalar() == Some(name)).partition(|it| self.is_blank(it));
            let splices = match (wanted, blank.last()) {
                (Draft::Absent, _) => filled.first().map(|it| self.removed(it)).unwrap_or_default(),
                _ if !filled.is_empty() => self.in_values(&filled, wanted)?,
                (_, Some(entry)) => self.filled(entry, wanted)?,
                (_, None) => self.with_entry(maps.last()?, &Draft::map([(name.as_str(), wanted.clone())]))?,
            };
            if !splices.is_empty() {
                return Some(splices);
            }
        }
        Some(Vec::new())
    }

    fn in_values(&self, entries: &[Entry], wanted: &Draft) -> Option<Splices> {
        let values = || entries.iter().map(|it| it.value);
        match wanted {
            Draft::Map(_) => self.in_maps(&Vec::from_iter(values().filter(|it| it.is_map())), wanted),
            Draft::List(items) => self.in_lists(&Vec::from_iter(values().filter(|it| it.is_list())), items),
            _ => match entries.iter().find(|it| it.value.scalar() != wanted.scalar()) {
                Some(other) => self.filled(other, wanted),
                None => Some(Vec::new()),
            },
        }
    }

    fn in_lists(&self, lists: &[&Spanned], wanted: &[Draft]) -> Option<Splices> {
        let (items, mut missing) = (|| lists.iter().flat_map(|it| it.items()), Vec::new());
        for item in wanted {
            let id = item.entries().find(|(key, _)| key == "id").and_then(|(_, id)| id.scalar());
            let has_id = |it: &&Spanned| id.is_some() && it.get("id").and_then(Spanned::scalar) == id;
            let namesakes: Vec<_> = items().filter(has_id).collect();
            if !namesakes.is_empty() {
                let splices = self.in_maps(&namesakes, item)?;
                if !splices.is_empty() {
                    return Some(splices);
                }
            } else if !items().any(|it| is_same(it, item)) {
                missing.push(item.clone());
            }
        }
        let list = lists.last()?;
        Some(match list.items().iter().rfind(|it| !it.bytes.is_empty()) {
            _ if missing.is_empty() => Vec::new(),
            last if list.is_flow => {
                self.in_flow(list, last.map(|it| it.bytes.clone()), missing.iter().map(Draft::flow).collect())
            }
            last => {
                let last = last?;
                let (column, item) = dash_of(self.text, last)?;
                let lines = match last.is_flow {
                    true => missing.iter().map(|it| format!("{:item$}{}", "-", it.flow())).collect(),
                    false => Draft::List(missing).lines(Indents { item, ..self.indents }),
                };
                vec![self.after(list.bytes.end, column, lines)]
            }
        })
    }

    fn with_entry(&self, map: &Spanned, entry: &Draft) -> Option<Splices> {
        if map.is_flow {
            let last = map.entries().last().map(|[key, value]| key.bytes.start..key.bytes.end.max(value.bytes.end));
            return Some(self.in_flow(map, last, entry.flow_entries()));
        }
        let column = column_at(self.text, map.entries().first()?[0].bytes.start);
        let has_blank_lines = self.text.trim().contains(&self.line_end.repeat(2));
        let blank_line = (column == 0 && has_blank_lines).then(String::new);
        Some(vec![self.after(map.bytes.end, column, blank_line.into_iter().chain(entry.lines(self.indents)).collect())])
    }

    /// `last` is the collection's last item. If the bracket closes on a later line, each new one has a line of its own.
    fn in_flow(&self, collection: &Spanned, last: Option<Range<usize>>, items: Vec<String>) -> Splices {
        let Some(last) = last else {
            let inside = collection.bytes.start + 1;
            return vec![(inside..inside, items.join(", "))];
        };
        let end_of_line = self.end_of_line(last.end);
        if collection.bytes.end <= end_of_line {
            return vec![(last.end..last.end, format!(", {}", items.join(", ")))];
        }
        let has_comma = self.text[last.end..].trim_start().starts_with(',');
        let start = format!("{}{}", self.line_end, " ".repeat(column_at(self.text, last.start)));
        let lines = items.iter().map(|item| format!("{start}{item}")).collect::<Vec<_>>().join(",");
        match has_comma {
            true => vec![(end_of_line..end_of_line, lines + ",")],
            false => vec![(last.end..last.end, ",".to_owned()), (end_of_line..end_of_line, lines)],
        }
    }

    /// Gives a key another value.
    fn filled(&self, Entry { map, key, value }: &Entry, wanted: &Draft) -> Option<Splices> {
        let colon = key.bytes.end + self.text[key.bytes.end..].find(':')? + 1;
        let old = colon..if value.bytes.is_empty() { colon } else { value.bytes.end.max(colon) };
        if map.is_flow || wanted.is_inline() {
            return Some(vec![(old, format!(" {}", wanted.flow()))]);
        }
        let lines = self.after(old.end, column_at(self.text, key.bytes.start), wanted.lines_under_key(self.indents));
        Some(vec![(old, String::new()), lines])
    }

    /// A line that holds anything else stays, and the value becomes null.
    fn removed(&self, entry @ Entry { map, key, value }: &Entry) -> Splices {
        let (before, end) = (self.text[..key.bytes.start].trim_end_matches(' '), self.end_of_line(value.bytes.end));
        match before.strip_suffix(self.line_end) {
            Some(kept) if !map.is_flow && self.text[value.bytes.end..end].trim().is_empty() => {
                vec![(kept.len()..end, String::new())]
            }
            _ => self.filled(entry, &Draft::Absent).unwrap_or_default(),
        }
    }

    /// Whole lines at this column, after the line of `at` and the comments below it that are indented further.
    fn after(&self, at: usize, column: usize, lines: Vec<String>) -> (Range<usize>, String) {
        let mut end = self.end_of_line(at);
        while let Some(next) = self.text[end..].strip_prefix(self.line_end)
            && let comment = next.trim_start_matches(' ')
            && comment.starts_with('#')
            && next.len() - comment.len() > column
        {
            end = self.end_of_line(end + self.line_end.len());
        }
        let line = |line: &String| format!("{}{}{line}", self.line_end, " ".repeat(column));
        (end..end, lines.iter().map(line).collect())
    }

    fn end_of_line(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    fn is_blank(&self, Entry { value, .. }: &Entry) -> bool {
        matches!(value.shape, Shape::Null) || value.is_flow && ["[]", "{}"].contains(&&self.text[value.bytes.clone()])
    }
}

fn column_at(text: &str, at: usize) -> usize {
    text[..at].chars().rev().take_while(|it| !['\r', '\n'].contains(it)).count()
}

/// The column of the dash before an item of a block list, and how far the item stands from it.
fn dash_of(text: &str, item: &Spanned) -> Option<(usize, usize)> {
    let column = column_at(text, text[..item.bytes.start].rfind('-')?);
    Some((column, column_at(text, item.bytes.start).saturating_sub(column).max(2)))
}

/// As the first map and the first list under a key of the top level have them.
fn indents_of(text: &str, maps: &[&Spanned]) -> Indents {
    let entries = || maps.iter().flat_map(|it| it.entries()).filter(|[_, value]| !value.is_flow);
    let column = |it: &Spanned| column_at(text, it.bytes.start);
    let map = entries().find_map(|[key, value]| column(&value.entries().first()?[0]).checked_sub(column(key)));
    let list = entries().find_map(|[key, value]| {
        let (dash, item) = dash_of(text, value.items().iter().find(|it| !it.bytes.is_empty())?)?;
        Some((dash.checked_sub(column(key))?, item))
    });
    let map = map.or(list.map(|(dash, item)| if dash == 0 { item } else { dash })).unwrap_or(2).max(1);
    let (dash, item) = list.unwrap_or((map, 2));
    Indents { map, dash, item }
}

fn is_same(written: &Spanned, draft: &Draft) -> bool {
    match draft {
        Draft::Map(_) => {
            written.entries().len() == draft.entries().count()
                && draft.entries().all(|(key, value)| written.get(key).is_some_and(|it| is_same(it, value)))
        }
        Draft::List(items) => {
            written.items().len() == items.len() && written.items().iter().zip(items).all(|(a, b)| is_same(a, b))
        }
        scalar => written.scalar() == scalar.scalar(),
    }
}

/// A scalar with the keys that lead to it.
type Leaf = (String, Option<String>);

/// Whether all that came is of the addition, and all that went stood under a key that it sets. An anchor, or a layout that
/// was misjudged, would fail this.
fn differs_only_by(before: &[Node], after: &[Node], added: &[Leaf]) -> bool {
    let (mut went, mut came) = (Vec::new(), Vec::new());
    before.iter().for_each(|it| leaves(it, "", &mut went));
    after.iter().for_each(|it| leaves(it, "", &mut came));
    came.retain(|leaf| went.iter().position(|it| it == leaf).map(|at| went.swap_remove(at)).is_none());
    came.iter().all(|it| added.contains(it)) && went.iter().all(|(path, _)| added.iter().any(|it| it.0 == *path))
}

fn leaves(node: &Node, path: &str, found: &mut Vec<Leaf>) {
    if let Value::Text(text) | Value::Literal(text) = &node.value {
        found.push((path.to_owned(), Some(text.to_string())));
    }
    node.items().for_each(|item| leaves(item, path, found));
    node.entries().for_each(|(key, value)| leaves(value, &format!("{path}\0{key}"), found));
}

fn draft_leaves(draft: &Draft, path: &str, found: &mut Vec<Leaf>) {
    match draft {
        Draft::List(items) => items.iter().for_each(|item| draft_leaves(item, path, found)),
        Draft::Map(entries) => entries.iter().for_each(|(key, it)| draft_leaves(it, &format!("{path}\0{key}"), found)),
        scalar => found.push((path.to_owned(), scalar.scalar().map(str::to_owned))),
    }
}
