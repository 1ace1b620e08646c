//! Turns a file's bytes into text and a summary, or says why not.

use std::sync::OnceLock;

use cr_checkout::{SkipReason, decode};
use cr_syntax::{Grammar, Summary};

use crate::cache::Reading;
use crate::tree::Tree;
use crate::{FileId, SummaryCache, exclusion, generated, paths};

pub(crate) const MAX_SOURCE_BYTES: u64 = 2 << 20;

pub(crate) enum Parsed {
    Source(Summary),
    /// Outside the scope, it is parsed when an import leads to it.
    Generated(OnceLock<Option<Summary>>),
    Skipped(SkipReason),
}

/// A file that `is_wanted` is source, whatever its text looks like.
pub(crate) fn parse(
    tree: &Tree,
    cache: Option<&SummaryCache>,
    file: FileId,
    grammar: Grammar,
    is_wanted: bool,
) -> Parsed {
    let (path, (bytes, hash)) = (tree.path(file), tree.bytes(file, MAX_SOURCE_BYTES));
    let reading = if is_wanted { Reading::Wanted } else { Reading::Plain };
    if let Some(summary) = cache.and_then(|cache| cache.get(path, reading, &hash)) {
        return Parsed::Source(summary);
    }
    match bytes.and_then(|bytes| decode(bytes).ok_or(SkipReason::Binary)) {
        Err(reason) => Parsed::Skipped(reason),
        Ok(text) if !is_wanted && generated::says_so(path, &text) => Parsed::Generated(OnceLock::new()),
        Ok(text) if !is_wanted && is_built_asset(path, &text) => Parsed::Generated(None.into()),
        Ok(text) if !is_wanted && is_minified(path, &text) => Parsed::Skipped(SkipReason::Minified),
        Ok(text) => match cr_syntax::summarize(grammar, &text) {
            Ok(summary) => Parsed::Source(summary),
            Err(refusal) => Parsed::Skipped(SkipReason::Refused(refusal.to_string())),
        },
    }
}

/// Nothing for code that is not followed. An import of it gives a value that is known only by its name.
pub(crate) fn parse_generated(tree: &Tree, cache: Option<&SummaryCache>, file: FileId) -> Option<Summary> {
    let (path, (bytes, hash)) = (tree.path(file), tree.bytes(file, MAX_SOURCE_BYTES));
    let text = decode(bytes.ok()?)?;
    if generated::is_known_by_name(tree, path, &text) || is_minified(path, &text) {
        return None;
    }
    let cached = cache.and_then(|cache| cache.get(path, Reading::Generated, &hash));
    cached.or_else(|| cr_syntax::summarize(Grammar::of_path(path)?, &generated::simplified(text)).ok())
}

fn is_built_asset(path: &str, text: &str) -> bool {
    exclusion::is_among_assets(path) && (is_minified(path, text) || generated::is_bundle(text))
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
        "astro" => "Astro",
        "coffee" => "CoffeeScript",
        _ => return None,
    })
}
