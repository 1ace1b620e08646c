//! Env files, and the `${VARIABLE}` interpolation that they share with Compose.

use std::collections::HashMap;

/// Names that end so are of no use when empty, as a value built from them is not.
const ADDRESS_ENDINGS: [&str; 9] = ["URL", "URI", "HOST", "ADDR", "ADDRESS", "ENDPOINT", "ORIGIN", "QUEUE", "TOPIC"];
/// Of a value that is built from others.
const LONGEST: usize = 8 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub value: String,
    pub line: u32,
}

/// Who reads an env file. No two agree on all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Also a shell, and Symfony.
    Compose,
    /// The `dotenv` package: backticks quote, and any `#` outside quotes starts a comment. Only `dotenv-expand` replaces
    /// variables, and it does so within any quotes.
    Node { expands: bool },
    /// `python-dotenv` replaces only `${NAME}`, within any quotes.
    Python,
    /// `phpdotenv` replaces only `${NAME}`, and any `#` outside quotes starts a comment.
    Php,
}

/// The entries in order, each interpolated with those above it. A line that is no entry is passed over.
pub fn entries(text: &str, dialect: Dialect) -> Vec<Entry> {
    let (mut entries, mut known) = (Vec::new(), HashMap::<&str, String>::new());
    let (mut rest, mut line) = (text, 1);
    while !rest.is_empty() {
        let mut after = rest;
        if let Some((name, start)) = assignment(rest, dialect) {
            let (quote, written);
            (quote, written, after) = value_at(start, dialect);
            let earlier = |name: &str| known.get(name).cloned();
            let value = match dialect {
                Dialect::Compose | Dialect::Php if quote == Some('\'') => written,
                Dialect::Node { expands: false } => written,
                Dialect::Compose | Dialect::Node { .. } => interpolate(&written, &earlier),
                Dialect::Python | Dialect::Php => expand(&written, &earlier, false),
            };
            known.insert(name, value.clone());
            entries.push(Entry { name: name.to_owned(), value, line });
        }
        let next = after.split_once('\n').map_or("", |(_, next)| next);
        line += rest[..rest.len() - next.len()].matches('\n').count() as u32;
        rest = next;
    }
    entries
}

/// The name that the first line assigns, and all the text from its value on.
fn assignment(text: &str, dialect: Dialect) -> Option<(&str, &str)> {
    let text = text.trim_start_matches([' ', '\t']);
    let text = text
        .strip_prefix("export")
        .filter(|it| it.starts_with([' ', '\t']))
        .unwrap_or(text)
        .trim_start_matches([' ', '\t']);
    let (name, rest) = text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric() && !"_.-".contains(it))?);
    let as_yaml = rest.strip_prefix(": ").filter(|_| matches!(dialect, Dialect::Compose | Dialect::Node { .. }));
    Some((name, rest.trim_start_matches([' ', '\t']).strip_prefix('=').or(as_yaml)?)).filter(|_| !name.is_empty())
}

/// The quote, the value, and the text after it. A quoted value may span lines.
fn value_at(text: &str, dialect: Dialect) -> (Option<char>, String, &str) {
    let is_node = matches!(dialect, Dialect::Node { .. });
    let start = text.trim_start_matches([' ', '\t']);
    if let Some(quote) = start.chars().next().filter(|it| "'\"".contains(*it) || is_node && *it == '`') {
        let (mut letters, mut value) = (start[1..].chars(), String::new());
        while let Some(letter) = letters.next() {
            match (letter == '\\').then(|| letters.next()).flatten() {
                None if letter == quote => return (Some(quote), value, letters.as_str()),
                None => value.push(letter),
                Some('n') if quote == '"' => value.push('\n'),
                Some(escaped) if !is_node && (escaped == quote || escaped == '\\' && quote == '"') => {
                    value.push(escaped)
                }
                Some(other) => value.extend([letter, other]),
            }
        }
    }
    let line = text.split('\n').next().unwrap_or_default();
    let is_comment = |at: &usize| is_node || dialect == Dialect::Php || line[..*at].ends_with([' ', '\t']);
    let end = line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len());
    (None, line[..end].trim().to_owned(), &text[line.len()..])
}

/// Replaces `$A` and `${A}`, the latter also with `-`, `+` or `?` and their forms with a colon. A variable that is not
/// known stays as `${A}`, and so does an address that is empty.
pub fn interpolate(text: &str, value_of: &dyn Fn(&str) -> Option<String>) -> String {
    expand(text, value_of, true)
}

fn expand(text: &str, value_of: &dyn Fn(&str) -> Option<String>, takes_bare_names: bool) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$').filter(|_| result.len() < LONGEST && text.len() < LONGEST) {
        result.push_str(before);
        let (expression, after) = match after.strip_prefix('{') {
            Some(inner) => closing_brace(inner).map_or((inner, ""), |end| (&inner[..end], &inner[end + 1..])),
            None => after.split_at(if takes_bare_names { name_length(after) } else { 0 }),
        };
        let (name, operation) = expression.split_at(name_length(expression));
        let value = value_of(name).filter(|value| !value.is_empty() || !operation.starts_with(':'));
        let replaced = match (value, operation.trim_start_matches(':').split_at_checked(1)) {
            _ if name.is_empty() => Some("$".to_owned()),
            (Some(_), Some(("+", other))) | (None, Some(("-", other))) => {
                Some(expand(other, value_of, takes_bare_names))
            }
            (None, Some(("+", _))) => Some(String::new()),
            (value, _) => value,
        };
        let is_address = !operation.contains('+') && ADDRESS_ENDINGS.iter().any(|ending| name.ends_with(ending));
        result
            .push_str(&replaced.filter(|it| !(it.is_empty() && is_address)).unwrap_or_else(|| format!("${{{name}}}")));
        rest = if name.is_empty() && takes_bare_names { after.strip_prefix('$').unwrap_or(after) } else { after };
    }
    result + rest
}

fn name_length(text: &str) -> usize {
    text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len())
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.char_indices().find_map(|(at, character)| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        (depth < 0).then_some(at)
    })
}
