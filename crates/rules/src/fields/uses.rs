//! What a consumer does with the fields of a value that it receives.

use cr_project::Project;
use cr_resolve::{FileId, Name, Site};
use rustc_hash::FxHashMap;

pub struct FieldUse {
    pub path: Vec<Name>,
    pub kind: UseKind,
    pub site: Site,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum UseKind {
    Read,
    /// It is read at this line or soon after, by a pattern.
    ReadFrom,
    /// Some item or field of it is read, by a name that is computed.
    Computed,
    /// It goes where it cannot be followed.
    Lost,
}

impl FieldUse {
    /// `a.b`; with `*` at its end for all that it holds, and `[]` for what a computed name picks.
    pub fn spelled(&self) -> String {
        let end = match self.kind {
            UseKind::Read | UseKind::ReadFrom => None,
            UseKind::Computed => Some("[]"),
            UseKind::Lost => Some("*"),
        };
        self.path.iter().map(|it| it.as_str()).chain(end).collect::<Vec<_>>().join(".")
    }
}

/// Whether a key is short and plain. Any other is data, and may be a secret.
pub fn is_field_name(key: &str) -> bool {
    let is_plain = key.chars().all(|it| it.is_alphanumeric() || "_-$@:".contains(it));
    is_plain && (1..=48).contains(&key.len()) && key.bytes().filter(u8::is_ascii_digit).count() <= 4
}

/// The lines of the names in patterns, which a summary does not keep.
#[derive(Default)]
pub struct Lines {
    texts: FxHashMap<FileId, String>,
    found: FxHashMap<(Name, Site), Site>,
}

impl Lines {
    /// The first line, from `start` on, in which a word stands that is known to follow.
    pub fn locate(&mut self, project: &Project, word: Name, start: Site) -> Site {
        *self.found.entry((word, start)).or_insert_with(|| {
            let text = self.texts.entry(start.file).or_insert_with(|| project.read(start.file).unwrap_or_default());
            locate(text, &word, start)
        })
    }
}

pub fn locate(text: &str, word: &str, start: Site) -> Site {
    let is_part = |it: char| it.is_alphanumeric() || it == '_';
    let has_word = |code: &str| {
        let stands_alone = |at: usize| {
            !code[..at].ends_with(|it| is_part(it) || it == '.') && !code[at + word.len()..].starts_with(is_part)
        };
        !["//", "*", "/*"].iter().any(|it| code.trim_start().starts_with(it))
            && code.match_indices(word).any(|(at, _)| stands_alone(at))
    };
    let mut lines = (1..).zip(text.lines()).skip(start.line.saturating_sub(1) as usize).take(200);
    lines.find(|(_, code)| has_word(code)).map_or(start, |(line, _)| Site { line, ..start })
}
