//! PHP's own functions.

use regex::RegexBuilder;

use super::files::path_info;
use crate::builtins::Builtin;
use crate::builtins::files::{base_name, folder_of};
use crate::builtins::strings::{Ends, recase, replace_matches, trim};
use crate::evaluate::{contains, for_all};
use crate::{Arguments, Text, Value};

pub(super) const FUNCTIONS: &[Builtin] = &[
    (&["getenv"], |it, given| Some(it.env(given.at(0)?, None))),
    (&["getcwd"], |it, _| Some(it.working_folder())),
    (&["realpath"], |it, given| Some(it.join_paths(&given.positional))),
    (&["strval", "urlencode", "rawurlencode", "array_unique", "array_reverse", "iterator_to_array"], |_, given| {
        given.at(0).cloned()
    }),
    (&["sprintf"], |it, given| {
        let (format, values) = given.positional.split_first()?;
        Some(it.format_percent(format, &it.list(values.iter().cloned())))
    }),
    (&["vsprintf"], |it, given| Some(it.format_percent(given.at(0)?, given.at(1)?))),
    (&["strtolower", "mb_strtolower"], |_, given| Some(recase(given.at(0)?.as_text()?, str::to_lowercase))),
    (&["strtoupper", "mb_strtoupper"], |_, given| Some(recase(given.at(0)?.as_text()?, str::to_uppercase))),
    (&["ucfirst"], |_, given| first_letter(given, str::to_uppercase)),
    (&["lcfirst"], |_, given| first_letter(given, str::to_lowercase)),
    (&["trim"], |_, given| trimmed(given, Ends::Both)),
    (&["ltrim"], |_, given| trimmed(given, Ends::Start)),
    (&["rtrim"], |_, given| trimmed(given, Ends::End)),
    (&["str_replace"], |it, given| {
        let (olds, new) = (given.at(0)?.flatten(), given.positional.get(1)?);
        olds.iter().enumerate().try_fold(given.at(2)?.clone(), |text, (at, old)| {
            let new = if new.is_list() { it.index(new, &Value::Number(at as f64)) } else { new.clone() };
            let old = old.as_str()?;
            Some(text.map(|text| it.replace(&text.to_text("value"), old, &new, true)))
        })
    }),
    (&["preg_replace"], |it, given| {
        let pattern = given.at(0)?.as_str()?;
        let (inner, _) = pattern.get(1..)?.rsplit_once(pattern.chars().next()?)?;
        replace_matches(it, &text_of(given.at(2)?)?, inner, &given.at(1)?.as_str()?.replace(r"\\", r"\"))
    }),
    (&["preg_match"], |_, given| {
        let [pattern, text] = &given.positional[..] else { return None };
        is_match(pattern, text).map(|holds| Value::Number(holds.into()))
    }),
    (&["substr"], |it, given| {
        let rest = it.slice(&text_of(given.at(0)?)?.into(), given.at(1)?, &Value::Null);
        Some(it.slice(&rest, &Value::Null, given.at(2).unwrap_or(&Value::Null)))
    }),
    (&["strpos"], |_, given| position(given, |text, wanted| text.find(wanted))),
    (&["strrpos"], |_, given| position(given, |text, wanted| text.rfind(wanted))),
    (&["str_starts_with"], |_, given| Some(Value::Bool(given.at(0)?.as_str()?.starts_with(given.at(1)?.as_str()?)))),
    (&["str_ends_with"], |_, given| Some(Value::Bool(given.at(0)?.as_str()?.ends_with(given.at(1)?.as_str()?)))),
    (&["str_contains"], |_, given| Some(Value::Bool(given.at(0)?.as_str()?.contains(given.at(1)?.as_str()?)))),
    (&["implode", "join"], |it, given| Some(it.join(given.at(1)?, given.at(0)?))),
    (&["explode"], |it, given| it.split(&text_of(given.at(1)?)?, given.at(0)?.as_str()?)),
    (&["array_merge", "array_replace"], |it, given| Some(it.merged(&given.positional))),
    (&["array_keys"], |it, given| Some(it.keys(given.at(0)?))),
    (&["array_values"], |it, given| Some(it.values(given.at(0)?))),
    (&["array_map"], |it, given| Some(it.map_items(given.at(1)?, given.at(0)?))),
    (&["array_filter"], |it, given| match given.at(0)? {
        keyed if !keyed.is_list() => Some(keyed.clone()),
        items => Some(it.filter_items(items, given.at(1).unwrap_or(&Value::Null))),
    }),
    (&["array_diff"], |it, given| {
        let [kept, dropped] = &given.positional[..] else { return None };
        let (kept, dropped) = (texts_in(kept)?, texts_in(dropped)?);
        Some(it.list(kept.into_iter().filter(|text| !dropped.iter().any(|it| it.same(text)))))
    }),
    (&["array_push"], |it, given| {
        let (list, items) = given.positional.split_first()?;
        it.append(list, items.to_vec());
        None
    }),
    (&["in_array"], |it, given| Some(for_all(&it.values(given.at(1)?), given.at(0)?, contains).into())),
    (&["isset"], |_, given| match given.positional[..] {
        [Value::Null] => Some(Value::Bool(false)),
        [ref value] => value.truth().filter(|holds| *holds).map(Value::Bool),
        _ => None,
    }),
    (&["empty"], |_, given| given.positional.first()?.truth().map(|holds| Value::Bool(!holds))),
    (&["is_null"], |_, given| match given.positional.first()? {
        Value::Null => Some(Value::Bool(true)),
        value => value.truth().filter(|holds| *holds).map(|_| Value::Bool(false)),
    }),
    (&["get_class"], |_, given| given.at(0)?.class().cloned().map(Value::Class)),
    (&["call_user_func"], |it, given| {
        let (callee, rest) = given.positional.split_first()?;
        Some(it.call(callee, Arguments::of(rest.iter().cloned())))
    }),
    (&["call_user_func_array"], |it, given| {
        Some(it.call(given.at(0)?, Arguments::of(it.items(given.at(1)?)).and_unknown()))
    }),
    (&["dirname"], |_, given| {
        let levels = if let Some(Value::Number(levels)) = given.at(1) { *levels as usize } else { 1 };
        (0..levels.min(64)).try_fold(given.at(0)?.clone(), |path, _| folder_of(&path))
    }),
    (&["basename"], |_, given| base_name(given.at(0)?, given.at(1))),
    (&["file_exists", "is_file", "is_readable"], |it, given| it.exists(given.at(0)?)),
    (&["is_dir"], |it, given| it.is_folder(given.at(0)?)),
    (&["pathinfo"], |_, given| path_info(given.at(0)?, &given.at(1)?.to_key()?)),
    (&["glob", "GlobIterator"], |it, given| it.glob_entries(given.at(0)?, given.at(1))),
    (&["DirectoryIterator", "FilesystemIterator", "RecursiveDirectoryIterator"], |it, given| {
        it.glob_entries(&it.join_paths(&[given.at(0)?.clone(), Value::text("*")]), None)
    }),
    (&["RecursiveIteratorIterator"], |it, given| it.files_below(given.at(0)?)),
    (&["RegexIterator"], |it, given| {
        let paths = given.at(0).filter(|it| it.is_list() && given.at(2).is_none())?.flatten();
        let matched: Option<Vec<_>> = paths.iter().map(|path| is_match(given.at(1)?, path)).collect();
        Some(it.list(paths.into_iter().zip(matched?).filter(|(_, holds)| *holds).map(|(path, _)| path)))
    }),
    (&["scandir"], |it, given| it.folder_entries(given.at(0)?)),
    (&["file_get_contents"], |it, given| it.file_text(given.at(0)?)),
];

/// `Name::class` is a string.
fn text_of(value: &Value) -> Option<Text> {
    matches!(value, Value::Text(_) | Value::Class(_)).then(|| value.to_text("name"))
}

/// Nothing unless it is a list of which all is known.
fn texts_in(list: &Value) -> Option<Vec<Value>> {
    let items = list.as_object().filter(|it| it.is_list() && !it.is_open())?.items();
    items.iter().all(|it| it.as_str().is_some()).then_some(items)
}

fn is_match(pattern: &Value, text: &Value) -> Option<bool> {
    let (pattern, text) = (pattern.as_str()?, text.as_str()?);
    let (inner, flags) = pattern.get(1..)?.rsplit_once(pattern.chars().next()?)?;
    // The two dialects differ on what nests in a class, and on `\<`.
    let is_plain = ["", "i"].contains(&flags) && ![r"\<", r"\>", "[[", "&&"].iter().any(|it| inner.contains(it));
    let mut regex = is_plain.then(|| RegexBuilder::new(inner))?;
    Some(regex.case_insensitive(flags == "i").build().ok()?.is_match(text))
}

/// PHP counts bytes, and the evaluator's slices count letters.
fn position(given: &Arguments, find: fn(&str, &str) -> Option<usize>) -> Option<Value> {
    let [text, wanted] = &given.positional[..] else { return None };
    let found = find(text.as_str().filter(|it| it.is_ascii())?, wanted.as_str()?);
    Some(found.map_or(Value::Bool(false), |at| Value::Number(at as f64)))
}

fn trimmed(given: &Arguments, ends: Ends) -> Option<Value> {
    let characters = given.at(1).map_or(Some(" \t\r\n"), Value::as_str)?;
    Some(given.at(0)?.map(|text| text.as_text().map(|text| trim(text, characters, ends)).unwrap_or_default()))
}

fn first_letter(given: &Arguments, change: fn(&str) -> String) -> Option<Value> {
    let text = given.at(0)?.as_str()?;
    let (first, rest) = text.split_at(text.chars().next()?.len_utf8());
    Some(Value::text(change(first) + rest))
}
