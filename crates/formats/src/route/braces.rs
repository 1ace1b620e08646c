//! Patterns that enclose a parameter in brackets of some kind.

use super::scanner::Scanner;
use super::{Piece, push_optional};

/// `{name:converter}` and `<converter:name>`, with nothing optional.
pub(super) fn plain(text: &mut Scanner, open: char, close: char) -> Vec<Piece> {
    std::iter::from_fn(|| piece(text, open, close)).collect()
}

fn piece(text: &mut Scanner, open: char, close: char) -> Option<Piece> {
    let Some(inside) = text.enclosed(open, close) else { return text.take().map(Piece::Char) };
    let name = if open == '<' { inside.rsplit(':').next() } else { inside.split(':').next() };
    Some(Piece::parameter(Scanner::new(name.unwrap_or(inside).trim()).name()))
}

pub(super) fn slim(text: &mut Scanner) -> Vec<Piece> {
    let next = || match text.enclosed('[', ']') {
        Some(inside) => Some(Piece::optional(slim(&mut Scanner::new(inside)))),
        None => piece(text, '{', '}'),
    };
    std::iter::from_fn(next).collect()
}

/// Laravel compiles its routes with Symfony, where a default makes a parameter optional only if nothing required follows.
pub(super) fn symfony(text: &mut Scanner, defaults: &[&str]) -> Vec<Piece> {
    const SEPARATORS: &str = "/,;.:-_~+*=@|";
    let mut pieces = Vec::new();
    // Where the path may end: before each parameter of the trailing optional ones.
    let mut ends = Vec::new();
    let mut last_parameter_end = 0;
    loop {
        if let Some(inside) = text.enclosed('{', '}') {
            let mut inside = Scanner::new(inside.trim());
            let (is_forced, name) = (inside.eat("!"), inside.name());
            let has_default =
                inside.rest.rsplit('>').next().is_some_and(|rest| rest.contains('?')) || defaults.contains(&name);
            let has_separator = matches!(pieces.last(), Some(Piece::Char(last)) if SEPARATORS.contains(*last));
            let start = pieces.len() - usize::from(has_separator);
            if start != last_parameter_end || !has_default || is_forced {
                ends.clear();
            }
            ends.extend((has_default && !is_forced).then_some(start));
            pieces.push(Piece::parameter(name));
            last_parameter_end = pieces.len();
        } else if let Some(char) = text.take() {
            pieces.push(Piece::Char(char));
        } else {
            break;
        }
    }
    if pieces[last_parameter_end..].iter().any(|piece| *piece != Piece::Char('/')) {
        return pieces;
    }
    let shorter = ends.iter().rev().take(super::MAX_EXPANSIONS).map(|end| pieces[..*end].to_vec());
    vec![Piece::OneOf([pieces.clone()].into_iter().chain(shorter).collect())]
}

pub(super) fn next(path: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let is_invisible = |segment: &str| segment.starts_with('@') || (segment.starts_with('(') && segment.ends_with(')'));
    for segment in path.split('/').filter(|segment| !is_invisible(segment)) {
        pieces.push(Piece::Char('/'));
        let name = segment.trim_matches(['[', ']']).trim_start_matches("...");
        if segment.starts_with("[[") && segment.ends_with("]]") {
            push_optional(&mut pieces, Piece::parameter(name));
        } else if segment.starts_with('[') && segment.ends_with(']') {
            pieces.push(Piece::parameter(name));
        } else {
            // A folder whose name starts with `_` is private, so a route spells that character encoded.
            pieces.extend(segment.replace("%5F", "_").chars().map(Piece::Char));
        }
    }
    pieces
}
