//! Methods of strings.

use std::rc::Rc;

use regex::{Regex, RegexBuilder};

use crate::{Arguments, Name, Part, Resolver, Text, Value};

/// These bound the work of a pattern that may backtrack.
const BACKTRACKS: usize = 20_000;
pub(crate) const LONGEST_SUBJECT: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ends {
    Start,
    End,
    Both,
}

impl Resolver<'_> {
    pub(crate) fn string_method(&self, text: &Text, name: &str, arguments: &Arguments) -> Option<Value> {
        let this = Value::Text(text.clone());
        let given = |position: usize| arguments.at(position).cloned().unwrap_or(Value::Null);
        let word = |position: usize| arguments.at(position)?.as_str();
        let characters = || if arguments.at(0).is_none() { Some(" \t\r\n") } else { word(0) };
        Some(match name {
            "toString" | "valueOf" | "encode" | "decode" | "resolve" | "absolute" | "as_posix" | "unicode_string"
            | "get_secret_value" | "normalize" => this,
            "toLowerCase" | "toLocaleLowerCase" | "lower" | "casefold" => recase(text, str::to_lowercase),
            "toUpperCase" | "toLocaleUpperCase" | "upper" => recase(text, str::to_uppercase),
            "trim" | "strip" => trim(text, characters()?, Ends::Both),
            "trimStart" | "lstrip" => trim(text, characters()?, Ends::Start),
            "trimEnd" | "rstrip" => trim(text, characters()?, Ends::End),
            "removeprefix" => Value::text(text.as_str()?.strip_prefix(word(0)?).unwrap_or(text.as_str()?)),
            "removesuffix" => {
                let suffix = word(0)?;
                text.map_literals(&|it, _, last| it.strip_suffix(suffix).filter(|_| last).unwrap_or(it).to_owned())
                    .into()
            }
            "replace" | "replaceAll" => {
                let is_global = name == "replaceAll" || self.semantics.replaces_every_match;
                match self.regex_source(&given(0)) {
                    Some(pattern) if given(1).as_function().is_some() => {
                        self.replace_by_calls(text, pattern.as_str()?, &given(1))?
                    }
                    Some(pattern) => replace_matches(self, text, pattern.as_str()?, &word(1)?.replace("$&", "$0"))?,
                    None => self.replace(text, word(0)?, &given(1), is_global),
                }
            }
            "concat" => self.concat([this].iter().chain(&arguments.positional).map(|part| (part.clone(), "value"))),
            "slice" | "substring" => self.slice(&this, &given(0), &given(1)),
            "substr" if arguments.at(1).is_none() => self.slice(&this, &given(0), &Value::Null),
            "charAt" => self.index(&this, &given(0)),
            "startsWith" | "startswith" => any_word(text.as_str()?, &given(0), |text, word| text.starts_with(word))?,
            "endsWith" | "endswith" => any_word(text.as_str()?, &given(0), |text, word| text.ends_with(word))?,
            "includes" => Value::Bool(text.as_str()?.contains(word(0)?)),
            "indexOf" | "find" => Value::Number(text.as_str()?.find(word(0)?).map_or(-1.0, |at| at as f64)),
            "split" if arguments.at(1).is_none() => self.split(text, word(0)?)?,
            "join" => self.join(&given(0), &this),
            "format" => self.format_braces(text, arguments),
            _ => return self.path_method(text, name, arguments),
        })
    }

    /// A list's items with a separator between them.
    pub fn join(&self, items: &Value, separator: &Value) -> Value {
        items.map(|items| {
            let elements = self.elements(items);
            let items = elements.keyed.into_iter().map(|(_, item)| item).filter(|item| !item.is_null());
            let mut parts: Vec<Value> = items.flat_map(|item| [separator.clone(), item]).skip(1).collect();
            if !elements.is_exact && !parts.last().is_some_and(Value::is_vague) {
                parts.push(Value::Unknown);
            }
            self.concat(parts.into_iter().map(|part| (part, "items")))
        })
    }

    pub(crate) fn split(&self, text: &Text, separator: &str) -> Option<Value> {
        match text.as_str() {
            Some(known) if !separator.is_empty() => Some(self.list(known.split(separator).map(Value::text))),
            // A list of addresses in one variable.
            None if separator == "," => Some(self.list([text.clone().into()])),
            _ => None,
        }
    }

    pub(crate) fn compiled(&self, pattern: &str, ignores_case: bool) -> Option<Rc<Regex>> {
        let compile = || {
            // JavaScript, PHP and Python take a brace before a group or class for itself.
            let pattern = ["(", "[", "."].iter().fold(pattern.replace("\\/", "/"), |all, next| {
                all.replace(&format!("\\{{{next}"), &format!("{{{next}"))
                    .replace(&format!("{{{next}"), &format!("\\{{{next}"))
            });
            RegexBuilder::new(&pattern).case_insensitive(ignores_case).size_limit(1 << 18).build().ok()
        };
        self.regexes
            .borrow_mut()
            .entry((pattern.to_owned(), ignores_case))
            .or_insert_with(|| compile().map(Rc::new))
            .clone()
    }

    pub(crate) fn replace(&self, text: &Text, old: &str, new: &Value, is_global: bool) -> Value {
        let Some(known) = text.as_str().filter(|_| !old.is_empty()) else {
            let changed = new.as_str().filter(|new| new.len() <= old.len() + 64 && !old.is_empty());
            return changed.map(|new| text.map_literals(&|it, _, _| it.replace(old, new)).into()).unwrap_or_default();
        };
        let pieces = known.splitn(if is_global { usize::MAX } else { 2 }, old).map(Value::text);
        self.concat(pieces.flat_map(|piece| [new.clone(), piece]).skip(1).map(|part| (part, "value")))
    }

    /// Each match gives way to what the function makes of it and its groups. A hole is named for the last group.
    /// A hole stays as it is.
    fn replace_by_calls(&self, text: &Text, pattern: &str, function: &Value) -> Option<Value> {
        let (regex, count, mut parts) = (self.compiled(pattern, false)?, text.parts().count(), Vec::new());
        for (position, part) in text.parts().enumerate() {
            let (Part::Literal(known), true) = (&part, applies(pattern, position == 0, position + 1 == count)) else {
                parts.push((Text::from_parts([part]).into(), ""));
                continue;
            };
            let mut end = 0;
            for found in regex.captures_iter(known) {
                let groups = found.iter().map(|it| it.map_or(Value::Null, |it| Value::text(it.as_str())));
                let (whole, last) = (found.get(0)?, found.iter().flatten().last()?.as_str());
                let name = if last.chars().all(|it| it.is_alphanumeric() || it == '_') { last } else { "value" };
                parts.push((Value::text(&known[end..whole.start()]), ""));
                parts.push((self.call(function, Arguments::of(groups).and_unknown()), Name::from(name).as_str()));
                end = whole.end();
            }
            parts.push((Value::text(&known[end..]), ""));
        }
        Some(self.concat(parts))
    }
}

pub(crate) fn recase(text: &Text, change: fn(&str) -> String) -> Value {
    text.map_literals(&|it, _, _| change(it)).into()
}

pub(crate) fn trim(text: &Text, characters: &str, ends: Ends) -> Value {
    let is_trimmed = |character: char| characters.contains(character);
    let trimmed = text.map_literals(&|mut it, first, last| {
        if first && ends != Ends::End {
            it = it.trim_start_matches(is_trimmed);
        }
        if last && ends != Ends::Start {
            it = it.trim_end_matches(is_trimmed);
        }
        it.to_owned()
    });
    trimmed.into()
}

/// An anchored pattern applies only to the part at that end.
fn applies(pattern: &str, is_first: bool, is_last: bool) -> bool {
    (is_first || !pattern.starts_with('^')) && (is_last || !pattern.ends_with('$'))
}

/// Replaces every match.
pub(crate) fn replace_matches(resolver: &Resolver, text: &Text, pattern: &str, replacement: &str) -> Option<Value> {
    // `$1_` would name a group called `1_`.
    let replacement = (0..=9).fold(replacement.to_owned(), |all, group| {
        all.replace(&format!("${group}"), &format!("${{{group}}}"))
            .replace(&format!("\\{group}"), &format!("${{{group}}}"))
    });
    let is_bounded = replacement.len() <= 64;
    let Some(regex) = resolver.compiled(pattern, false) else {
        let (known, regex) =
            (text.as_str().filter(|it| is_bounded && it.len() <= LONGEST_SUBJECT)?, with_look_arounds(pattern)?);
        return regex.try_replacen(known, 0, replacement.as_str()).ok().map(|it| Value::text(&*it));
    };
    let replaced = text.map_literals(&|it, first, last| match is_bounded && applies(pattern, first, last) {
        true => regex.replace_all(it, &replacement).into_owned(),
        false => it.to_owned(),
    });
    is_bounded.then(|| replaced.into())
}

/// Table names are often made with these.
pub(crate) fn with_look_arounds(pattern: &str) -> Option<fancy_regex::Regex> {
    fancy_regex::RegexBuilder::new(pattern).backtrack_limit(BACKTRACKS).delegate_size_limit(1 << 20).build().ok()
}

fn any_word(text: &str, words: &Value, test: fn(&str, &str) -> bool) -> Option<Value> {
    let answers: Option<Vec<bool>> = words.flatten().iter().map(|word| Some(test(text, word.as_str()?))).collect();
    Some(Value::Bool(answers?.contains(&true)))
}
