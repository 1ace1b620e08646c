//! Env files, and the `${VARIABLE}` interpolation that they share with Compose.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub value: String,
    pub line: u32,
}

/// The entries in order, each interpolated with those above it. A line that is no entry is passed over.
pub fn entries(text: &str) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let text = text.trim();
        let Some((name, value)) = text.strip_prefix("export ").unwrap_or(text).split_once('=') else { continue };
        let (name, value) = (name.trim(), value.trim());
        if name.is_empty() || !name.chars().all(|it| it.is_ascii_alphanumeric() || "_.-".contains(it)) {
            continue;
        }
        let quoted = |quote: char| value.strip_prefix(quote).map(|inner| inner.split(quote).next().unwrap_or(inner));
        let bare = || value.split(" #").next().unwrap_or(value).split("\t#").next().unwrap_or(value).trim_end();
        let earlier = |name: &str| entries.iter().rfind(|entry| entry.name == name).map(|entry| entry.value.clone());
        let value = quoted('\'').map_or_else(|| interpolate(quoted('"').unwrap_or_else(bare), &earlier), str::to_owned);
        entries.push(Entry { name: name.to_owned(), value, line });
    }
    entries
}

/// Replaces `$A`, `${A}`, `${A:-default}` and `${A:?message}`. A variable that is not known stays as `${A}`.
pub fn interpolate(text: &str, value_of: &dyn Fn(&str) -> Option<String>) -> String {
    const LONGEST: usize = 8 << 10;
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$').filter(|_| result.len() < LONGEST && text.len() < LONGEST) {
        result.push_str(before);
        let (expression, after) = match after.strip_prefix('{') {
            Some(inner) => closing_brace(inner).map_or((inner, ""), |end| (&inner[..end], &inner[end + 1..])),
            None => after.split_at(name_length(after)),
        };
        let (name, operation) = expression.split_at(name_length(expression));
        let default = operation.trim_start_matches(':').strip_prefix('-');
        match (value_of(name).filter(|value| !value.is_empty() || !operation.starts_with(':')), default) {
            _ if name.is_empty() => result.push('$'),
            (Some(value), _) => result.push_str(&value),
            (None, Some(default)) => result.push_str(&interpolate(default, value_of)),
            (None, None) => result.push_str(&format!("${{{name}}}")),
        }
        rest = if name.is_empty() { after.strip_prefix('$').unwrap_or(after) } else { after };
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
