//! Refuses the `<angle brackets>` of a suggestion that was pasted and not filled in.

use cr_formats::yaml::Node;

use crate::error::{Error, Source};

/// Prose, patterns and names that the analysis gave may hold such brackets of their own.
const FREE_TEXT: [&str; 7] = ["query", "description", "because", "reason", "rules", "completes", "from"];

pub fn check(source: &Source, node: &Node, is_free: bool) -> Result<(), Error> {
    let refuse = |text: &str, line: u32| {
        let Some(found) = placeholder_in(text.trim()).filter(|it| !is_free || *it == text.trim()) else {
            return Ok(());
        };
        let help = "write the real value in its place, without the angle brackets, or delete the entry".to_owned();
        Err(source.error(line, found, format!("`{found}` is a placeholder"), Some(help)))
    };
    node.scalar_text().map_or(Ok(()), |text| refuse(text, node.line))?;
    for (key, value) in node.entries() {
        refuse(key, value.key_line)?;
        check(source, value, is_free || FREE_TEXT.contains(&key))?;
    }
    node.items().try_for_each(|item| check(source, item, is_free))
}

/// `Page<User>` is a type, and `GET /users/<id>` has a parameter.
fn placeholder_in(text: &str) -> Option<&str> {
    text.match_indices('<').find_map(|(start, _)| {
        let (before, found) = (&text[..start], &text[start..=start + text[start..].find('>')?]);
        let is_parameter =
            before.ends_with('/') && !before.ends_with("//") && before.contains(' ') && !found.contains(' ');
        let is_words = found[1..].starts_with(char::is_alphabetic);
        (is_words && !is_parameter && !before.ends_with(char::is_alphanumeric)).then_some(found)
    })
}
