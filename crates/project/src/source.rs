//! Turns a file's bytes into text and a summary, or says why not.

use std::fmt;
use std::io::ErrorKind;

use cr_syntax::{Grammar, Summary};

use crate::inputs::Inputs;
use crate::{SummaryCache, exclusion, paths};

const MAX_SOURCE_BYTES: u64 = 2 << 20;
/// Database dumps are far larger than any code.
pub(crate) const MAX_DATA_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub path: String,
    pub reason: SkipReason,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipReason {
    Unreadable(ErrorKind),
    Binary,
    Minified,
    TooLarge,
    NameNotUtf8,
    /// The front end's own reason, such as nesting that is too deep.
    Refused(String),
}

impl fmt::Display for SkipReason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(cause) => write!(out, "unreadable ({cause})"),
            Self::Binary => out.write_str("binary"),
            Self::Minified => out.write_str("minified"),
            Self::TooLarge => write!(out, "too large (over {} MB)", MAX_SOURCE_BYTES >> 20),
            Self::NameNotUtf8 => out.write_str("its name is not UTF-8"),
            Self::Refused(reason) => out.write_str(reason),
        }
    }
}

pub(crate) enum Parsed {
    Source(Summary),
    Generated,
    Skipped(SkipReason),
}

pub(crate) fn parse(inputs: &Inputs, cache: Option<&SummaryCache>, path: &str, grammar: Grammar) -> Parsed {
    let (bytes, hash) = inputs.read(path, MAX_SOURCE_BYTES);
    if let Some(summary) = cache.and_then(|cache| cache.get(path, &hash)) {
        return Parsed::Source(summary);
    }
    match bytes.and_then(|bytes| decode(bytes).ok_or(SkipReason::Binary)) {
        Err(reason) => Parsed::Skipped(reason),
        Ok(text) if exclusion::has_generated_header(path, &text) => Parsed::Generated,
        Ok(text) if is_minified(path, &text) => Parsed::Skipped(SkipReason::Minified),
        Ok(text) => match cr_syntax::summarize(grammar, &text) {
            Ok(summary) => Parsed::Source(summary),
            Err(refusal) => Parsed::Skipped(SkipReason::Refused(refusal.to_string())),
        },
    }
}

/// Text with `\n` line ends and no byte order mark, from UTF-8, marked UTF-16 or Latin-1. `None` for binary data.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => with_latin1(rest),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| with_latin1(error.as_bytes())),
    };
    // A lone NUL in a string literal does not make source binary.
    let head = &text.as_bytes()[..text.len().min(8192)];
    let controls = head.iter().filter(|byte| **byte < 9).count();
    if head.contains(&0) && controls * 100 > head.len() {
        return None;
    }
    Some(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

/// Most of the file is long lines of dense code. One long line of data or SQL is not enough.
fn is_minified(path: &str, text: &str) -> bool {
    if !matches!(paths::extension(path), "js" | "mjs" | "cjs") {
        return false;
    }
    let is_dense =
        |line: &str| line.bytes().filter(|byte| matches!(byte, b';' | b'{' | b'(')).count() * 100 > line.len();
    let packed: usize = text.lines().filter(|line| line.len() > 1000 && is_dense(line)).map(str::len).sum();
    packed * 2 > text.len()
}

/// The language of a source file that no front end reads.
pub(crate) fn unsupported_language(path: &str) -> Option<&'static str> {
    Some(match paths::extension(path) {
        "go" => "Go",
        "java" => "Java",
        "kt" => "Kotlin",
        "scala" => "Scala",
        "cs" => "C#",
        "fs" => "F#",
        "rs" => "Rust",
        "rb" => "Ruby",
        "ex" | "exs" => "Elixir",
        "erl" => "Erlang",
        "c" => "C",
        "cc" | "cpp" | "cxx" => "C++",
        "swift" => "Swift",
        "dart" => "Dart",
        "clj" => "Clojure",
        "vue" => "Vue",
        "svelte" => "Svelte",
        "astro" => "Astro",
        "coffee" => "CoffeeScript",
        _ => return None,
    })
}
