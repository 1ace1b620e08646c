//! How names, numbers and commits are written for a person or an agent.

/// Shows control characters and changes of writing direction as escapes, so that a name cannot drive the terminal
/// or pass for a line of its own.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn short_commit(commit: &str) -> String {
    commit.chars().take(7).collect()
}
