//! Words, quoted strings and punctuation, for the small languages that are made of nothing else.

pub struct Token<'a> {
    /// A quoted string keeps its quotes, so that it is never taken for a keyword.
    pub text: &'a str,
    pub line: u32,
}

/// `comment` starts one that runs to the end of the line. Where that is `//`, `/* … */` is one too.
pub fn tokens<'a>(text: &'a str, comment: &str, punctuation: &str) -> Vec<Token<'a>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let through = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let (length, is_token) = match first {
            _ if first.is_whitespace() => (first.len_utf8(), false),
            _ if rest.starts_with(comment) => (through("\n", 0), false),
            '/' if comment == "//" && rest.starts_with("/*") => (through("*/", 2), false),
            '"' | '\'' => (string_length(rest, first), true),
            _ if punctuation.contains(first) => (1, true),
            _ => (word_length(rest, comment, punctuation), true),
        };
        let (text, after) = rest.split_at(length);
        tokens.extend(is_token.then_some(Token { text, line }));
        line += text.matches('\n').count() as u32;
        rest = after;
    }
    tokens
}

fn string_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let closes = |character: char| {
        let was_escaped = is_escaped;
        is_escaped = character == '\\' && !was_escaped;
        character == quote && !was_escaped
    };
    text[1..].find(closes).map_or(text.len(), |at| at + 2)
}

/// The braces of `${VARIABLE}` belong to the word.
fn word_length(text: &str, comment: &str, punctuation: &str) -> usize {
    let mut is_in_variable = false;
    let ends = |(at, character): &(usize, char)| {
        let was_in_variable = is_in_variable;
        is_in_variable = text[*at..].starts_with("${") || is_in_variable && *character != '}';
        let is_comment = comment == "//" && text[*at..].starts_with(comment);
        character.is_whitespace() || is_comment || !was_in_variable && punctuation.contains(*character)
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at.max(1))
}
