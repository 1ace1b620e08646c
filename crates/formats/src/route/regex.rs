//! Patterns that are regular expressions. What varies without limit is a parameter.

use super::scanner::Scanner;
use super::{Piece, UNNAMED, WILDCARD};

pub(super) fn read(text: &mut Scanner) -> Vec<Piece> {
    let (mut choices, mut pieces) = (Vec::new(), Vec::new());
    while !text.rest.is_empty() {
        if text.eat("|") {
            choices.push(std::mem::take(&mut pieces));
            continue;
        }
        let is_dot = text.rest.starts_with('.');
        let Some(atom) = atom(text) else { continue };
        pieces.push(match (repetition(text), atom) {
            (Repetition::Once, atom) | (_, atom @ Piece::Char('/')) => atom,
            (Repetition::Optional, atom) => Piece::optional(vec![atom]),
            (_, _) if is_dot => Piece::parameter(WILDCARD),
            (Repetition::Any, group @ Piece::OneOf(_)) if has_slash(&group) => Piece::optional(vec![group]),
            (_, atom) if has_slash(&atom) || matches!(atom, Piece::Parameter(_)) => atom,
            _ => Piece::parameter(UNNAMED),
        });
    }
    if choices.is_empty() {
        return pieces;
    }
    choices.push(pieces);
    vec![Piece::OneOf(choices)]
}

/// `None` for an anchor. A dot that is not repeated is nearly always meant as a dot.
fn atom(text: &mut Scanner) -> Option<Piece> {
    if let Some(inside) = text.enclosed('(', ')') {
        return Some(group(inside));
    }
    // A prefix that is already canonical.
    if text
        .rest
        .strip_prefix('{')
        .is_some_and(|rest| rest.starts_with(|first: char| first.is_alphabetic() || first == '_'))
        && let Some(name) = text.enclosed('{', '}')
    {
        return Some(Piece::parameter(name));
    }
    Some(match text.take()? {
        '^' | '$' => return None,
        '\\' => match text.take()? {
            'A' | 'Z' | 'z' | 'b' | 'B' => return None,
            class if class.is_alphanumeric() => Piece::parameter(UNNAMED),
            escaped => Piece::Char(escaped),
        },
        '[' => match text.class().chars().collect::<Vec<_>>()[..] {
            [only] if only != '^' => Piece::Char(only),
            _ => Piece::parameter(UNNAMED),
        },
        char => Piece::Char(char),
    })
}

/// A group, given what stands between its round brackets.
pub(super) fn group(inside: &str) -> Piece {
    let mut text = Scanner::new(inside);
    if ["?=", "?!", "?<=", "?<!", "?#"].iter().any(|mark| text.eat(mark)) {
        return Piece::OneOf(vec![Vec::new()]);
    }
    if text.eat("?P<") || text.eat("?<") || text.eat("?P=") {
        let name = Piece::parameter(text.name());
        text.eat(">");
        let slash = (text.eat("/") || text.eat("\\/")).then_some(Piece::Char('/'));
        return slash.map_or(name.clone(), |slash| Piece::OneOf(vec![vec![slash, name]]));
    }
    let captures = !text.eat("?");
    if !captures {
        text.take_while(|flag| flag.is_ascii_alphabetic() || flag == '-');
        text.eat(":");
    }
    let pieces = read(&mut text);
    if let [Piece::Parameter(name)] = &pieces[..] {
        return Piece::parameter(name);
    }
    let group = Piece::OneOf(vec![pieces]);
    let is_variable = contains(&group, &|piece| matches!(piece, Piece::Parameter(_)));
    if captures && is_variable && !has_slash(&group) { Piece::parameter(UNNAMED) } else { group }
}

enum Repetition {
    Once,
    Optional,
    Any,
    Several,
}

fn repetition(text: &mut Scanner) -> Repetition {
    let is_counted =
        text.rest.strip_prefix('{').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == ','));
    let repetition = match is_counted.then(|| text.enclosed('{', '}')).flatten() {
        Some("0,1" | ",1") => Repetition::Optional,
        Some("1") => Repetition::Once,
        Some(_) => Repetition::Several,
        None if text.eat("?") => Repetition::Optional,
        None if text.eat("*") => Repetition::Any,
        None if text.eat("+") => Repetition::Several,
        None => return Repetition::Once,
    };
    // Laziness changes what is captured, not what matches.
    text.eat("?");
    repetition
}

fn has_slash(piece: &Piece) -> bool {
    contains(piece, &|piece| *piece == Piece::Char('/'))
}

fn contains(piece: &Piece, is_wanted: &dyn Fn(&Piece) -> bool) -> bool {
    match piece {
        Piece::OneOf(choices) => choices.iter().flatten().any(|inner| contains(inner, is_wanted)),
        _ => is_wanted(piece),
    }
}
