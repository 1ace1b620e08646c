//! The conventions of migration tools for `.sql` files.

use std::cmp::Ordering;

/// The part of a migration file that moves the schema forward; `None` for a file that only undoes. Lines keep their numbers.
pub fn forward_part<'a>(path: &str, text: &'a str) -> Option<&'a str> {
    if only_undoes(path) {
        return None;
    }
    let forward = text.split_inclusive('\n').take_while(|line| !starts_way_back(line));
    Some(&text[..forward.map(str::len).sum()])
}

fn only_undoes(path: &str) -> bool {
    const BACKWARD: [&str; 6] = ["down", "undo", "rollback", "rollbacks", "revert", "downgrade"];
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_flyway_undo =
        name.starts_with('U') && name[1..].starts_with(|c: char| c.is_ascii_digit()) && name.contains("__");
    let (folders, name) = (folders.to_lowercase(), name.to_lowercase());
    let stem = name.strip_suffix(".sql").unwrap_or(&name);
    // `004_revert_prices.sql` goes forward: only a whole folder, a dotted part or the last word gives the direction.
    is_flyway_undo
        || folders.split('/').chain(stem.split('.')).any(|part| BACKWARD.contains(&part))
        || ["-down", "_down", "_rollback", "-rollback"].iter().any(|end| stem.ends_with(end))
}

fn starts_way_back(line: &str) -> bool {
    let Some(comment) = line.trim_start().strip_prefix("--").or_else(|| line.strip_prefix("# ---")) else {
        return false;
    };
    let words = comment.trim_matches(['-', ' ', '\t', '\r', '\n']).to_lowercase();
    let markers = ["+goose down", "migrate:down", "+migrate down", "down migration", "//@undo", "!downs"];
    markers.iter().any(|marker| words.starts_with(marker))
        || matches!(words.as_str(), "down" | "create above / drop below")
}

/// Orders names as migration tools do: runs of digits by their value, so `V2` comes before `V10`, and `V1__` before `V1.1__`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    chunks(a).cmp(chunks(b)).then_with(|| a.cmp(b))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Chunk<'a> {
    EndOfVersion,
    /// Its length, then its digits, both without leading zeros.
    Number(usize, &'a [u8]),
    Text(&'a [u8]),
}

fn chunks(name: &str) -> impl Iterator<Item = Chunk<'_>> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).flat_map(|run| {
        if run.iter().all(u8::is_ascii_digit) {
            let digits = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
            return [None, Some(Chunk::Number(digits.len(), digits))].into_iter().flatten();
        }
        [run.starts_with(b"__").then_some(Chunk::EndOfVersion), Some(Chunk::Text(run))].into_iter().flatten()
    })
}
