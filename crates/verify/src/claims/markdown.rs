//! The sentences and the Mermaid diagrams of a Markdown document.

use cr_graph::Label;

use super::{Passage, mermaid, sentence};
use crate::Index;

const ACTORS: [Label; 4] = [Label::Service, Label::MessageChannel, Label::DataContainer, Label::ApiEndpoint];

pub(super) fn passages(lines: &[(usize, &str)], index: &Index) -> Vec<Passage> {
    let (mut passages, mut rest) = (Vec::new(), lines);
    while let Some(((at, line), after)) = rest.split_first() {
        let line = line.trim();
        let until = |ends: &dyn Fn(&str) -> bool| after.iter().position(|it| ends(it.1.trim())).unwrap_or(after.len());
        let taken = if let Some(fence) = fence_of(line).or((*at == 1 && line == "---").then_some(line)) {
            let length = until(&|it| it.starts_with(fence));
            if line[fence.len()..].trim().starts_with("mermaid") {
                passages.extend(mermaid::passages(&after[..length], index));
            }
            length + 2
        } else if line.starts_with("<!--") {
            if line.contains("-->") { 1 } else { until(&|it| it.contains("-->")) + 2 }
        } else if line.is_empty() || line.starts_with('#') {
            1
        } else if line.starts_with('|') {
            passages.extend(line.split('|').flat_map(|cell| paragraph(&[(*at, cell)], index)));
            1
        } else {
            let opens_block =
                |it: &str| it.starts_with(['#', '|', '<']) || fence_of(it).is_some() || item(it).is_some();
            let length = until(&|it| it.is_empty() || opens_block(it)) + 1;
            passages.extend(paragraph(&rest[..length], index));
            length
        };
        rest = rest.get(taken..).unwrap_or_default();
    }
    passages
}

/// Lines that are claims each on its own need no full stops between them.
fn paragraph(lines: &[(usize, &str)], index: &Index) -> Vec<Passage> {
    let texts: Vec<_> = lines.iter().map(|(at, line)| (*at, plain(line))).collect();
    let is_claim = |text: &str| !sentence::claims(text, index).is_empty();
    let (mut sentences, mut open): (Vec<(usize, String)>, bool) = (Vec::new(), false);
    for (at, text) in &texts {
        open &= !(sentences.last().is_some_and(|it| is_claim(&it.1)) && is_claim(text));
        for word in text.split_whitespace() {
            match sentences.last_mut().filter(|_| open) {
                Some((_, sentence)) => sentence.extend([" ", word]),
                None => sentences.push((*at, word.to_owned())),
            }
            open = !word.ends_with(['.', '!', '?', ';']);
        }
    }
    let passage = |(at, text): (usize, String)| {
        let claims = if text.ends_with('?') { Vec::new() } else { sentence::claims(&text, index) };
        let is_about_graph = || names_known(&text, index) > usize::from(!sentence::has_verb(&text));
        (!claims.is_empty() || is_about_graph()).then(|| Passage { is_prose: true, ..Passage::new(&text, at, claims) })
    };
    sentences.into_iter().filter_map(passage).collect()
}

fn names_known(text: &str, index: &Index) -> usize {
    let words = text.split_whitespace().map(|it| sentence::bare(it.trim_end_matches(['.', ',', ';', ':', '!', '?'])));
    words.filter(|word| index.has(word, &ACTORS)).count()
}

/// Without the marks of quotes and lists, and with each link as its text.
fn plain(line: &str) -> String {
    let line = line.trim_start_matches([' ', '\t', '>']);
    let (mut rest, mut text) = (item(line).unwrap_or(line), String::new());
    while let Some((before, target)) = rest.split_once("](")
        && let Some((head, shown)) = before.rsplit_once('[')
        && let Some((_, after)) = target.split_once(')')
    {
        text.extend([head, shown]);
        rest = after;
    }
    text + rest
}

fn item(line: &str) -> Option<&str> {
    let (mark, text) = line.split_once(' ')?;
    let is_number = mark.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok());
    let text = ["[ ] ", "[x] "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    (is_number || matches!(mark, "-" | "*" | "+")).then_some(text)
}

fn fence_of(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|it| matches!(it, '`' | '~'))?;
    Some(&line[..line.len() - line.trim_start_matches(mark).len()]).filter(|fence| fence.len() >= 3)
}
