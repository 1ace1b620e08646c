//! `go.mod`.

use serde_json::{Value, json};

/// Its `name`, the versions that it must `require`, and the folders that `replace` modules.
pub(super) fn document(text: &str) -> Value {
    let (mut document, mut block) = (json!({ "require": {}, "replace": {} }), None);
    for line in text.lines().filter(|it| !it.trim_end().ends_with("// indirect")) {
        let code = line.split("//").next().unwrap_or_default().replace('(', " ( ");
        let words = block.iter().map(String::as_str).chain(code.split_whitespace());
        match Vec::from_iter(words.map(|it| it.trim_matches(['"', '`'])))[..] {
            [directive, "("] => block = Some(directive.to_owned()),
            [_, ")"] => block = None,
            ["module", name] => document["name"] = name.into(),
            ["require", name, version] => document["require"][name] = version.into(),
            ["replace", name, .., "=>", folder] if folder.starts_with('.') => document["replace"][name] = folder.into(),
            _ => {}
        }
    }
    document
}
