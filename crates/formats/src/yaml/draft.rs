//! YAML that is to be written.

/// A value that is to be written. Whatever a text holds, it stays text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Draft {
    /// Written as it is, so only for the program's own words.
    Word(String),
    Text(String),
    List(Vec<Draft>),
    Map(Vec<(String, Draft)>),
    /// A key with this value is left out, and is removed from a text that has it.
    Absent,
}

/// How far what stands under a key is indented.
#[derive(Clone, Copy)]
pub(super) struct Indents {
    pub map: usize,
    pub dash: usize,
    /// From a dash to its item.
    pub item: usize,
}

impl Default for Indents {
    fn default() -> Self {
        Self { map: 2, dash: 2, item: 2 }
    }
}

impl Draft {
    pub fn word(word: impl ToString) -> Self {
        Self::Word(word.to_string())
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn map<'k>(entries: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// Joins maps by key, and lists without repeats. Of two scalars the later holds.
    pub fn add(&mut self, other: Self) {
        match (self, other) {
            (Self::Map(own), Self::Map(entries)) => {
                for (key, value) in entries {
                    match own.iter_mut().find(|(known, _)| *known == key) {
                        Some((_, known)) => known.add(value),
                        None => own.push((key, value)),
                    }
                }
            }
            (Self::List(own), Self::List(items)) => {
                for item in items {
                    if !own.contains(&item) {
                        own.push(item);
                    }
                }
            }
            (own, other) => *own = other,
        }
    }

    pub(super) fn scalar(&self) -> Option<&str> {
        if let Self::Word(text) | Self::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &(String, Self)> {
        let entries = if let Self::Map(entries) = self { &entries[..] } else { &[] };
        entries.iter().filter(|(_, value)| *value != Self::Absent)
    }

    /// On one line.
    pub(super) fn flow(&self) -> String {
        match self {
            Self::Word(word) => word.clone(),
            Self::Text(text) => quoted(text),
            Self::List(items) => format!("[{}]", items.iter().map(Self::flow).collect::<Vec<_>>().join(", ")),
            Self::Map(_) => format!("{{{}}}", self.flow_entries().join(", ")),
            Self::Absent => "null".to_owned(),
        }
    }

    pub(super) fn flow_entries(&self) -> Vec<String> {
        self.entries().map(|(key, value)| format!("{}: {}", as_key(key), value.flow())).collect()
    }

    /// Whether it stands on the line of its key.
    pub(super) fn is_inline(&self) -> bool {
        match self {
            Self::List(items) => items.iter().all(|it| it.scalar().is_some()),
            other => !matches!(other, Self::Map(_)),
        }
    }

    pub(super) fn lines(&self, indents: Indents) -> Vec<String> {
        let entry = |(key, value): &(String, Self)| match value.is_inline() {
            true => vec![format!("{}: {}", as_key(key), value.flow())],
            false => [vec![format!("{}:", as_key(key))], value.lines_under_key(indents)].concat(),
        };
        let item = |item: &Self| {
            let start = |at: usize| format!("{:1$}", if at == 0 { "-" } else { "" }, indents.item);
            item.lines(indents).into_iter().enumerate().map(|(at, line)| start(at) + &line).collect::<Vec<_>>()
        };
        match self {
            Self::Map(_) => self.entries().flat_map(entry).collect(),
            Self::List(items) => items.iter().flat_map(item).collect(),
            scalar => vec![scalar.flow()],
        }
    }

    pub(super) fn lines_under_key(&self, indents: Indents) -> Vec<String> {
        let margin = " ".repeat(if matches!(self, Self::List(_)) { indents.dash } else { indents.map });
        self.lines(indents).iter().map(|line| format!("{margin}{line}")).collect()
    }
}

impl std::fmt::Display for Draft {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.lines(Indents::default()).join("\n"))
    }
}

fn as_key(key: &str) -> String {
    let is_word = key.starts_with(|it: char| it.is_ascii_alphabetic())
        && key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let is_text = matches!(super::scalar(key, true), super::Value::Text(_)) && super::switch(key).is_none();
    if is_word && is_text { key.to_owned() } else { quoted(key) }
}

/// What could end a line, or cannot be seen, is escaped.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\n' => "\\n".to_owned(),
        '\u{F0000}'.. => format!("\\U{:08X}", letter as u32),
        '\0'..' ' | '\u{7F}'..='\u{9F}' | '\u{2028}'..='\u{202E}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => {
            format!("\\u{:04X}", letter as u32)
        }
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
