//! The scripts of a Vue or Svelte file.

use std::borrow::Cow;

use crate::Grammar;

/// For a component, its scripts on their own lines, and the grammar that reads them. Any other file stays as it is.
pub(super) fn scripts(grammar: Grammar, source: &str) -> (Grammar, Cow<'_, str>) {
    if grammar != Grammar::Component {
        return (grammar, Cow::Borrowed(source));
    }
    let (mut grammar, mut code) = (Grammar::Tsx, String::new());
    let (mut at, mut copied) = (0, 0);
    while let Some(found) = source[at..].find('<') {
        at += found + 1;
        let rest = &source[at..];
        if rest.starts_with("!--") {
            at += rest.find("-->").unwrap_or(rest.len());
        } else if rest.strip_prefix("script").is_some_and(|it| it.starts_with(['>', ' ', '\t', '\r', '\n'])) {
            let Some(tag) = opening_tag(rest) else { break };
            at += tag.len();
            if tag.ends_with("/>") {
                continue;
            }
            let end = source[at..].find("</script").map_or(source.len(), |length| at + length);
            if !tag.contains("json") {
                if ["=\"ts\"", "='ts'", "=ts", "typescript"].iter().any(|lang| tag.contains(lang)) {
                    grammar = Grammar::TypeScript;
                }
                code.extend(source[copied..at].matches('\n'));
                code.push_str(&source[at..end]);
                code.push(';');
                copied = end;
            }
            at = end;
        }
    }
    (grammar, Cow::Owned(code))
}

/// Up to the `>` that stands outside quotes: `generic="T extends A<B>"` holds one that does not.
fn opening_tag(text: &str) -> Option<&str> {
    let mut quote = None;
    let end = text.bytes().position(|byte| {
        match quote {
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    })?;
    Some(&text[..=end])
}
