//! Tells text that is no program from a program with a mistake. Recovering from an error at every token takes the
//! parser a hundred times as long as reading code does.

use super::{Syntax, run_parser};

const SAMPLES: usize = 8;
const SAMPLE_BYTES: usize = 2 << 10;
/// A piece cut out of code has errors at its ends, and few between them.
const BYTES_PER_ERROR: usize = 64;

/// Whether half of some evenly spread samples are full of errors.
pub(super) fn is_garbage(syntax: Syntax, text: &[u8]) -> bool {
    let is_dense = |sample: usize| {
        let start = text.len() / SAMPLES * sample;
        let opening: &[u8] = if syntax == Syntax::Php { b"<?php " } else { b"" };
        let sample = [opening, &text[start..text.len().min(start + SAMPLE_BYTES)]].concat();
        run_parser(syntax, &sample, false)
            .map_or(true, |it| it.is_some_and(|it| errors_in(&it) * BYTES_PER_ERROR > sample.len()))
    };
    (0..SAMPLES).filter(|sample| is_dense(*sample)).count() * 2 >= SAMPLES
}

/// Words and characters that the parser had to pass over, and tokens that it had to make up.
fn errors_in(tree: &tree_sitter::Tree) -> usize {
    let (mut errors, mut pending) = (0, vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        let mut follows_word = false;
        for child in node.children(&mut node.walk()) {
            let is_word = node.is_error() && child.is_named() && child.kind() != "comment";
            errors += usize::from(child.is_error() || child.is_missing() || is_word && follows_word);
            follows_word = is_word;
            pending.extend(child.has_error().then_some(child));
        }
    }
    errors
}
