//! Patterns that write a parameter as `:name`.

use super::scanner::Scanner;
use super::{Piece, WILDCARD, push_optional, regex};

pub(super) fn express(text: &mut Scanner) -> Vec<Piece> {
    let mut choices = vec![express_sequence(text)];
    while !text.rest.is_empty() {
        choices.push(express_sequence(text));
    }
    vec![Piece::OneOf(choices)]
}

/// Reads up to the next `|`.
fn express_sequence(text: &mut Scanner) -> Vec<Piece> {
    let mut pieces = Vec::new();
    loop {
        if let Some(inside) = text.enclosed('{', '}') {
            // Optional by itself since version 8, and by a modifier before.
            let (group, is_required) = (express(&mut Scanner::new(inside)), text.eat("+"));
            let _ = text.eat("?") || text.eat("*");
            pieces.push(if is_required { Piece::OneOf(vec![group]) } else { Piece::optional(group) });
        } else if let Some(inside) = text.enclosed('(', ')') {
            let is_path = !inside.starts_with('?') && (inside.contains(':') || inside == "*" || inside.ends_with("/*"));
            let group =
                if is_path { Piece::OneOf(vec![express(&mut Scanner::new(inside))]) } else { regex::group(inside) };
            push_modified(&mut pieces, group, text);
        } else {
            match text.take() {
                None | Some('|') => return pieces,
                Some('\\') => pieces.extend(text.take().map(Piece::Char)),
                Some(':') if text.rest.starts_with(|next: char| next.is_alphanumeric() || "_$\"".contains(next)) => {
                    let parameter = Piece::parameter(express_name(text));
                    text.enclosed('(', ')');
                    push_modified(&mut pieces, parameter, text);
                }
                Some('*') => {
                    // `ab*cd` is version 4's wildcard between two texts; `/*name` is version 8's named one.
                    let is_named = matches!(pieces.last(), None | Some(Piece::Char('/')));
                    let name = Some(if is_named { express_name(text) } else { "" }).filter(|name| !name.is_empty());
                    pieces.push(Piece::parameter(name.unwrap_or(WILDCARD)));
                }
                Some('?') => {
                    let last = pieces.pop_if(|last| *last != Piece::Char('/'));
                    pieces.extend(last.map(|last| Piece::optional(vec![last])));
                }
                Some('$') if text.rest.is_empty() => {}
                Some('^') if pieces.iter().all(|piece| *piece == Piece::Char('/')) => {}
                Some(char) => pieces.push(Piece::Char(char)),
            }
        }
    }
}

fn express_name<'a>(text: &mut Scanner<'a>) -> &'a str {
    if !text.eat("\"") {
        return text.take_while(|char| char.is_alphanumeric() || "_$".contains(char)).trim_end_matches('$');
    }
    let name = text.take_while(|char| char != '"');
    text.take();
    name
}

fn push_modified(pieces: &mut Vec<Piece>, piece: Piece, text: &mut Scanner) {
    if !(text.eat("?") || text.eat("*")) {
        text.eat("+");
        pieces.push(piece);
    } else if text.rest.is_empty() || text.rest.starts_with(['/', '.']) {
        push_optional(pieces, piece);
    } else {
        pieces.push(Piece::optional(vec![piece]));
    }
}

pub(super) fn fastify(text: &mut Scanner) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some(char) = text.take() {
        match char {
            ':' if text.eat(":") => pieces.push(Piece::Char(':')),
            ':' => {
                let parameter = Piece::parameter(text.name());
                text.enclosed('(', ')');
                if text.eat("?") { push_optional(&mut pieces, parameter) } else { pieces.push(parameter) }
            }
            '*' => pieces.push(Piece::parameter(WILDCARD)),
            _ => pieces.push(Piece::Char(char)),
        }
    }
    pieces
}

/// In Hono a parameter is a whole segment, so `/books:batch` has none.
pub(super) fn hono(text: &mut Scanner) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some(char) = text.take() {
        match char {
            ':' if matches!(pieces.last(), None | Some(Piece::Char('/'))) => {
                let parameter = Piece::parameter(text.take_while(|char| char.is_ascii() && !"/{?".contains(char)));
                text.enclosed('{', '}');
                if text.eat("?") { push_optional(&mut pieces, parameter) } else { pieces.push(parameter) }
            }
            '*' => pieces.push(Piece::parameter(WILDCARD)),
            _ => pieces.push(Piece::Char(char)),
        }
    }
    pieces
}
