//! The words of a run of Markdown text.

use super::requests::methods_in;

const ARROWS: [&str; 6] = ["-->", "->", "=>", "→", "➔", "➡"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Plain,
    Bold,
    /// A code span, or a word in quotes.
    Code,
    Punctuation,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub text: String,
    pub lower: String,
    pub mark: Mark,
    pub line: usize,
}

/// Text with one mark, on one line.
pub(super) struct Run {
    pub text: String,
    pub mark: Mark,
    pub line: usize,
}

impl Token {
    pub fn new(text: &str, mark: Mark, line: usize) -> Self {
        Self { text: text.to_owned(), lower: text.to_lowercase(), mark, line }
    }

    pub fn is_word(&self) -> bool {
        matches!(self.mark, Mark::Plain | Mark::Bold)
    }
}

pub(super) fn of_text(text: &str, line: usize) -> Vec<Token> {
    of_runs(&[Run { text: text.to_owned(), mark: Mark::Plain, line }])
}

pub(super) fn of_runs(runs: &[Run]) -> Vec<Token> {
    let mut tokens = Vec::new();
    for Run { text, mark, line } in runs {
        let mut add = |text: &str, mark: Mark| tokens.push(Token::new(text, mark, *line));
        match mark {
            Mark::Punctuation => add(text, *mark),
            Mark::Code => match text.trim().split_once(' ') {
                Some((first, rest)) if methods_in(first).is_some() => {
                    [first, rest.split_whitespace().next().unwrap_or_default()]
                        .into_iter()
                        .for_each(|it| add(it, *mark));
                }
                _ => add(text.trim(), *mark),
            },
            _ => {
                let spaced = ARROWS.iter().fold(text.replace('—', " — "), |text, arrow| text.replace(arrow, " → "));
                spaced.split_whitespace().for_each(|word| split(word, *mark, &mut add));
            }
        }
    }
    tokens
}

/// Takes the punctuation off both ends of a word.
fn split(word: &str, mark: Mark, add: &mut impl FnMut(&str, Mark)) {
    const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
    let opened = word.trim_start_matches(['(', '[']);
    let closers = [',', '.', ';', ':', '!', '?', ')', if opened.contains('[') { ')' } else { ']' }];
    let short = ["e.g.", "E.g.", "i.e.", "vs."].into_iter().find(|it| opened.starts_with(it));
    let closed = short.filter(|it| opened.len() <= it.len() + 1).unwrap_or(opened.trim_end_matches(closers));
    let unquoted = closed.trim_matches(QUOTES);
    let bare = unquoted.trim_end_matches(['.', ',']);
    let owner = ["'s", "’s"].iter().find_map(|it| closed.strip_suffix(it));

    (0..word.len() - opened.len()).for_each(|_| add("(", Mark::Punctuation));
    match (owner, bare) {
        (Some(owner), _) => {
            if !owner.is_empty() {
                add(owner, mark);
            }
            add("'s", Mark::Punctuation);
        }
        (_, "-" | "–" | "—" | "--") => add("-", Mark::Punctuation),
        (_, "→" | "&" | "|" | "+") => add(bare, Mark::Punctuation),
        (_, "❌" | "🚧" | "⏳") => add("todo", mark),
        _ if bare.contains(|it: char| it.is_alphanumeric() || it == '/') => {
            let is_quoted = closed.starts_with(QUOTES) && closed.ends_with(QUOTES);
            add(&bare.replace('’', "'"), if is_quoted { Mark::Code } else { mark });
        }
        _ => {}
    }
    for it in opened[closed.len()..].chars() {
        add(if it == ']' { ')' } else { it }.encode_utf8(&mut [0; 4]), Mark::Punctuation);
    }
}
