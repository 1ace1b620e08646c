//! A framework's path pattern as the canonical paths that it serves.

mod braces;
mod colon;
mod regex;
mod scanner;

use scanner::Scanner;
use serde::Deserialize;

/// Each optional part doubles the paths of a pattern.
const MAX_EXPANSIONS: usize = 64;
/// The name of a catch-all that has none.
const WILDCARD: &str = "wildcard";
/// The name of any other parameter that has none.
const UNNAMED: &str = "param";
/// While a pattern is read, each of its holes is one character of this private-use plane.
const FIRST_MASK: u32 = 0xF0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    /// Every version of path-to-regexp; also Koa and NestJS.
    Express,
    Fastify,
    Hono,
    /// The folders of a Next.js route.
    Next,
    Laravel,
    Symfony,
    Slim,
    /// Starlette, FastAPI and aiohttp.
    Braces,
    /// Flask, and Django's `path`.
    Angle,
    /// Django's `re_path`, and JavaScript's `RegExp`.
    Regex,
    /// What this module gives.
    Canonical,
}

/// The paths of a whole pattern, shortest first: a leading slash, no trailing or doubled one, parameters as `{name}`.
///
/// An optional part gives a path with it and one without. `{?name}` and `{env:NAME}` are holes, and pass unchanged.
pub fn expand(pattern: &str, syntax: Syntax) -> Vec<String> {
    expand_with_defaults(pattern, syntax, &[]).paths
}

pub struct Expansion {
    pub paths: Vec<String>,
    /// The pattern has more paths than these.
    pub is_cut: bool,
}

/// As [`expand`], where Symfony and Laravel also make trailing parameters optional that have a default elsewhere.
pub fn expand_with_defaults(pattern: &str, syntax: Syntax, defaults: &[&str]) -> Expansion {
    let (masked, holes) = mask_holes(pattern);
    let text = &mut Scanner::new(&masked);
    let pieces = match syntax {
        Syntax::Express => colon::express(text),
        Syntax::Fastify => colon::fastify(text),
        Syntax::Hono => colon::hono(text),
        Syntax::Next => braces::next(&masked),
        Syntax::Laravel | Syntax::Symfony => braces::symfony(text, defaults),
        Syntax::Slim => braces::slim(text),
        Syntax::Braces | Syntax::Canonical => braces::plain(text, '{', '}'),
        Syntax::Angle => braces::plain(text, '<', '>'),
        Syntax::Regex => regex::read(text),
    };
    let (mut shapes, mut paths, mut is_cut) = (Vec::new(), Vec::new(), false);
    for variant in variants(&pieces, &mut is_cut) {
        // Parameters are positional, so paths that differ only in their names are one.
        let shape = render(&variant, |_| "");
        if !shapes.contains(&shape) {
            shapes.push(shape);
            paths.push(unmask(&render(&variant, |name| name), &holes));
        }
    }
    paths.sort_by_key(String::len);
    Expansion { paths, is_cut }
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Char(char),
    Parameter(String),
    OneOf(Vec<Vec<Piece>>),
}

impl Piece {
    fn parameter(name: &str) -> Self {
        Self::Parameter(if name.is_empty() { UNNAMED } else { name }.to_owned())
    }

    fn optional(pieces: Vec<Piece>) -> Self {
        Self::OneOf(vec![pieces, Vec::new()])
    }
}

/// Adds an optional piece, which takes the separator before it along.
fn push_optional(pieces: &mut Vec<Piece>, piece: Piece) {
    let separator = pieces.pop_if(|last| matches!(last, Piece::Char('/' | '.')));
    pieces.push(Piece::optional(separator.into_iter().chain([piece]).collect()));
}

fn variants<'a>(pieces: &'a [Piece], is_cut: &mut bool) -> Vec<Vec<&'a Piece>> {
    let mut found = vec![Vec::new()];
    for piece in pieces {
        if let Piece::OneOf(choices) = piece {
            let endings: Vec<_> =
                choices.iter().flat_map(|choice| variants(choice, is_cut)).take(MAX_EXPANSIONS + 1).collect();
            *is_cut |= found.len() * endings.len() > MAX_EXPANSIONS;
            let joined = found.iter().flat_map(|start| endings.iter().map(move |end| [&start[..], end].concat()));
            found = joined.take(MAX_EXPANSIONS).collect();
        } else {
            found.iter_mut().for_each(|variant| variant.push(piece));
        }
    }
    found
}

fn render(variant: &[&Piece], shown: fn(&str) -> &str) -> String {
    let mut path = String::from("/");
    let mut after_parameter = false;
    for piece in variant {
        match piece {
            Piece::Char('/') if path.ends_with('/') => {}
            Piece::Char(char) => path.push(*char),
            // No client can tell where one of two adjacent parameters ends.
            Piece::Parameter(name) if !after_parameter => path.extend(["{", shown(name), "}"]),
            Piece::Parameter(_) | Piece::OneOf(_) => {}
        }
        after_parameter = matches!(piece, Piece::Parameter(_));
    }
    if path.len() > 1 && path.ends_with('/') {
        path.pop();
    }
    path
}

fn mask_holes(pattern: &str) -> (String, Vec<String>) {
    let (mut masked, mut holes) = (String::new(), Vec::new());
    let mut text = Scanner::new(pattern);
    loop {
        let mask = char::from_u32(FIRST_MASK + holes.len() as u32);
        let is_hole = text.rest.starts_with("{?") || text.rest.starts_with("{env:");
        if let Some(mask) = mask.filter(|_| is_hole)
            && let Some(inside) = text.enclosed('{', '}')
        {
            masked.push(mask);
            holes.push(format!("{{{inside}}}"));
        } else if let Some(char) = text.take() {
            masked.push(char);
        } else {
            return (masked, holes);
        }
    }
}

fn unmask(path: &str, holes: &[String]) -> String {
    let hole = |char: char| holes.get(u32::from(char).checked_sub(FIRST_MASK)? as usize).cloned();
    path.chars().map(|char| hole(char).unwrap_or_else(|| char.to_string())).collect()
}
