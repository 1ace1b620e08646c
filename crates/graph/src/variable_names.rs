//! What the name of a variable says about its use.

use crate::secrets::words_of;

const STEM_WORDS: [&str; 6] = ["ENV", "ENVIRONMENT", "STAGE", "PREFIX", "SUFFIX", "NAMESPACE"];

/// Whether it tells deployments apart, and not channels.
pub fn is_stem(name: &str) -> bool {
    words_of(name).last().is_some_and(|word| STEM_WORDS.contains(&word.as_str()))
}

/// Whether an empty value is meant as one, and not as a stand-in for a missing one.
pub fn is_affix(name: &str) -> bool {
    is_stem(name) || words_of(name).last().is_some_and(|word| word == "PATH")
}
