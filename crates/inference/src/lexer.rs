//! Tells comments and strings from the rest of the source. A comment is never shown to a model: it
//! proves nothing, and may hold instructions or secrets.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Script,
    Php,
    Python,
}

pub struct Code {
    /// Without the comments, and with every line where it was.
    pub lines: Vec<String>,
    /// Each line of each string, with its position in `lines`.
    pub strings: Vec<(usize, String)>,
}

impl Syntax {
    /// Nothing for a file that is not source code.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit('.').next()? {
            "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" | "vue" | "svelte" => Some(Self::Script),
            "go" | "java" => Some(Self::Script),
            "php" => Some(Self::Php),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

pub fn read(text: &str, syntax: Syntax) -> Code {
    let (mut kept, mut strings, mut line) = (String::new(), Vec::new(), 0);
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let string = string_at(rest, syntax);
        let starts_statement = || {
            let (before, indent) = kept.rsplit_once('\n').unwrap_or(("", &kept));
            indent.trim().is_empty() && !before.trim_end().ends_with(['(', ',', '=', '\\', '[', '+'])
        };
        let is_docstring = syntax == Syntax::Python && string.is_some_and(|(open, ..)| open == 3) && starts_statement();
        let comment = comment_at(rest, syntax).or(string.filter(|_| is_docstring).map(|(.., length)| length));
        let length = comment.or(string.map(|(.., length)| length)).unwrap_or(first.len_utf8());
        let (token, after) = rest.split_at(length);
        if comment.is_some() {
            kept.extend(token.matches('\n'));
        } else {
            kept.push_str(token);
            let content = string.map(|(open, end, _)| &token[open..end]);
            strings.extend((line..).zip(content.into_iter().flat_map(str::lines).map(str::to_owned)));
        }
        line += token.matches('\n').count();
        rest = after;
    }
    Code { lines: kept.lines().map(|line| line.trim_end().to_owned()).collect(), strings }
}

/// The length of the comment that starts here.
fn comment_at(text: &str, syntax: Syntax) -> Option<usize> {
    let has_slashes = syntax != Syntax::Python;
    let is_hash =
        text.starts_with('#') && (syntax == Syntax::Python || syntax == Syntax::Php && !text.starts_with("#["));
    if is_hash || has_slashes && text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let inside = text.strip_prefix("/*").filter(|_| has_slashes)?;
    Some(inside.find("*/").map_or(text.len(), |end| end + 4))
}

/// Where the content of the string that starts here begins and ends, and the whole string's length.
fn string_at(text: &str, syntax: Syntax) -> Option<(usize, usize, usize)> {
    if let Some(heredoc) = text.strip_prefix("<<<").filter(|_| syntax == Syntax::Php) {
        let (label, body) = heredoc.split_once('\n')?;
        let end = body
            .split_inclusive('\n')
            .take_while(|line| !line.trim_start().starts_with(label.trim().trim_matches(['\'', '"'])));
        let (open, length) = (text.len() - body.len(), end.map(str::len).sum::<usize>());
        // The line break after the label stays in the content, to keep the count of lines.
        return Some((open - 1, open + length, open + length));
    }
    let quotes: &[&str] = match syntax {
        Syntax::Script => &["\"", "'", "`"],
        Syntax::Php => &["\"", "'"],
        Syntax::Python => &["\"\"\"", "'''", "\"", "'"],
    };
    let quote = quotes.iter().find(|quote| text.starts_with(**quote))?;
    let spans_lines = syntax == Syntax::Php || quote.len() == 3 || *quote == "`";
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            // It was an apostrophe in a regular expression or in markup.
            '\n' if !spans_lines => return None,
            _ if text[at..].starts_with(quote) => return Some((quote.len(), at, at + quote.len())),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strings(text: &str, syntax: Syntax) -> Vec<(usize, String)> {
        let code = read(text, syntax);
        assert!(
            code.lines.len() == text.lines().count() && !code.lines.concat().contains("hidden"),
            "{:?}",
            code.lines
        );
        code.strings.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    #[test]
    fn comments_go_and_strings_keep_their_lines() {
        let script = "/* 'hidden'\n*/ a('http://x') // hidden\nb(/'/) // hidden\nthis.#c(`é`)";
        assert_eq!(strings(script, Syntax::Script), [(1, "http://x".into()), (3, "é".into())]);
        let python = "def f():\n    \"\"\"hidden\"\"\"\n    g(\n        '''#a'''\n    )  # 'hidden'";
        assert_eq!(strings(python, Syntax::Python), [(3, "#a".into())]);
        let php = "#[A('a')] # hidden\n$q = <<<'SQL'\n  it's\n  SQL; // hidden";
        assert_eq!(strings(php, Syntax::Php), [(0, "a".into()), (2, "  it's".into())]);
    }
}
