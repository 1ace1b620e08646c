//! The code of a Vue or Svelte file.

use std::ops::Range;

use super::template::{self, Embedded};
use crate::Grammar;

pub(super) struct Component<'s> {
    source: &'s str,
    /// The grammar that reads its code.
    pub grammar: Grammar,
    scripts: Vec<Range<usize>>,
    /// The expressions of its template that call something.
    calls: Vec<Embedded>,
}

impl<'s> Component<'s> {
    /// Nothing for a file of another kind.
    pub fn read(kind: Grammar, source: &'s str) -> Option<Self> {
        let find_calls = match kind {
            Grammar::Vue => template::of_vue,
            Grammar::Svelte => template::of_svelte,
            _ => return None,
        };
        let mut component = Self { source, grammar: Grammar::Tsx, scripts: Vec::new(), calls: Vec::new() };
        let (mut at, mut markup) = (0, 0);
        while let Some(found) = source[at..].find('<') {
            let start = at + found;
            at = start + 1;
            let rest = &source[at..];
            let is_block =
                |name: &&str| rest.strip_prefix(name).is_some_and(|it| it.starts_with(['>', ' ', '\t', '\r', '\n']));
            if rest.starts_with("!--") {
                at += rest.find("-->").unwrap_or(rest.len());
            } else if let Some(name) = ["script", "style", "i18n", "docs"].into_iter().find(is_block) {
                let Some(tag) = opening_tag(rest) else { break };
                at += tag.len();
                if tag.ends_with("/>") {
                    continue;
                }
                let end = source[at..].find(&format!("</{name}")).map_or(source.len(), |length| at + length);
                if name == "script" && !tag.contains("json") {
                    if ["=\"ts\"", "='ts'", "=ts", "typescript"].iter().any(|lang| tag.contains(lang)) {
                        component.grammar = Grammar::TypeScript;
                    }
                    component.scripts.push(at..end);
                }
                at = end;
            } else {
                continue;
            }
            component.calls.extend(find_calls(source, markup..start));
            markup = at;
        }
        component.calls.extend(find_calls(source, markup..source.len()));
        Some(component)
    }

    /// Its scripts, each on its own lines.
    pub fn scripts(&self) -> String {
        self.assemble(&[])
    }

    /// The same, with a function for each call of its template. Nothing if it has none.
    pub fn scripts_and_template(&self) -> Option<String> {
        (!self.calls.is_empty()).then(|| self.assemble(&self.calls))
    }

    fn assemble(&self, calls: &[Embedded]) -> String {
        let scripts = self.scripts.iter().map(|script| (script.clone(), format!("{};", &self.source[script.clone()])));
        let mut pieces: Vec<_> =
            scripts.chain(calls.iter().map(|call| (call.range.clone(), call.as_function(self.source)))).collect();
        pieces.sort_by_key(|(range, _)| range.start);
        let (mut code, mut copied) = (String::new(), 0);
        for (range, text) in pieces {
            code.extend(self.source[copied..range.start].matches('\n'));
            code.push_str(&text);
            copied = range.end;
        }
        code
    }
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
