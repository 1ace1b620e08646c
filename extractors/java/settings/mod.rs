//! The settings of Spring, MicroProfile and Micronaut. What the committed files state is a plain text. What a variable
//! or another profile may change stays a hole, with that text as its default.

mod binding;
mod placeholders;
mod sources;

use cr_graph::secrets::{is_secret_name, words_of};
use cr_rules::prelude::*;

use self::sources::{Setting, Sources, canonical, segments};

/// Settings that refer to settings, and keys within keys.
const DEPTH: usize = 12;
/// After one of these, a last word such as `user` or `key` is no credential.
const NAMING_WORDS: [&str; 8] = ["TOPIC", "QUEUE", "EXCHANGE", "ROUTING", "BINDING", "SERVICE", "URL", "PATH"];

pub fn install(kit: &mut Kit) {
    kit.function("property", |cx, given| Some(given.first()?.map(|key| of_key(cx, key))).filter(|it| !it.is_null()));
    kit.function("expand", |cx, given| Some(expand(cx, given.first()?)).filter(|it| !it.is_null()));
    kit.function("required", |cx, given| Some(required(cx, given.first()?.as_str()?, 0)));
    kit.function("place", |cx, given| {
        let sources = Sources::of(cx);
        let first = sources.under(given.first()?.as_str()?).min_by_key(|it| it.site)?;
        Some(cx.placed(cx.dictionary([]), first.site))
    });
    kit.function("unread", |cx, _| {
        Sources::of(cx).is_partial.then(|| Value::text("settings that could not be read, as on a server"))
    });
    binding::install(kit);
}

fn of_key(cx: &Cx, key: &Value) -> Value {
    match key.as_str() {
        Some(key) => scalar(cx, key, 0).or_else(|| tree(cx, key, 0)).unwrap_or(Value::Null),
        None if key.is_null() => Value::Null,
        None => Value::Unknown,
    }
}

fn expand(cx: &Cx, value: &Value) -> Value {
    value.map(|value| match value {
        _ if let Some(text) = value.as_str() => placeholders::expand(cx, text, 0),
        _ if value.is_list() => cx.list(value.flatten().iter().flat_map(|it| expand(cx, it).flatten())),
        _ => value.clone(),
    })
}

fn scalar(cx: &Cx, key: &str, depth: usize) -> Option<Value> {
    let sources = Sources::of(cx);
    let stated = sources.get(key).map(|setting| value_of(cx, setting, depth));
    let is_open = sources.varies(key) && stated.is_some() || overriding(cx, key).is_some();
    match stated {
        // A value that is a variable says which one the deployment sets.
        Some(Value::Text(text)) if text.as_str().is_none() && overriding(cx, key).is_none() => Some(text.into()),
        _ if is_open => Some(variable(cx, key, stated.as_ref())),
        _ => stated,
    }
}

/// The program does not start without it, so some profile or variable must set it.
fn required(cx: &Cx, key: &str, depth: usize) -> Value {
    let elsewhere = || Sources::of(cx).inactive(key).map(|setting| value_of(cx, setting, depth));
    scalar(cx, key, depth).unwrap_or_else(|| match elsewhere() {
        Some(Value::Text(text)) if text.as_str().is_none() => text.into(),
        default => variable(cx, key, default.as_ref()),
    })
}

fn value_of(cx: &Cx, setting: &Setting, depth: usize) -> Value {
    let is_filtered = setting.value.len() > 2 && setting.value.starts_with('@') && setting.value.ends_with('@');
    if is_secret(setting) || is_filtered || setting.value.starts_with("{cipher}") || depth > DEPTH {
        return variable(cx, &setting.key, None);
    }
    placeholders::expand(cx, &setting.value, depth + 1)
}

fn is_secret(Setting { key, value, .. }: &Setting) -> bool {
    let words = words_of(key);
    let is_name = words.last().is_some_and(|it| ["USER", "AUTH", "KEY"].contains(&it.as_str()))
        && (value.contains("://") || words.iter().any(|it| NAMING_WORDS.contains(&it.trim_end_matches('S'))));
    is_secret_name(key) && !is_name
}

/// All that is set below a key, as dictionaries and lists.
fn tree(cx: &Cx, key: &str, depth: usize) -> Option<Value> {
    let children = children(cx, key);
    if children.is_empty() || depth > DEPTH {
        return None;
    }
    let value = |key: &str| scalar(cx, key, 0).or_else(|| tree(cx, key, depth + 1)).unwrap_or_default();
    let whole = match is_list(&children) {
        true => cx.list(children.iter().map(|(_, key)| value(key))),
        false => cx.dictionary(children.iter().map(|(name, key)| (name.as_str().into(), value(key)))),
    };
    Some(cx.placed(whole, Sources::of(cx).under(key).map(|it| it.site).min()?))
}

/// The name and the whole key of each setting or group directly below a key, in the order of the files.
fn children(cx: &Cx, key: &str) -> Vec<(String, String)> {
    let (sources, level) = (Sources::of(cx), segments(key).count());
    let mut below = Vec::from_iter(sources.under(key));
    below.sort_by_key(|it| it.site);
    let mut seen = rustc_hash::FxHashSet::default();
    let names = below.iter().filter_map(|it| segments(&it.key).nth(level)).filter(|it| seen.insert(canonical(it)));
    names.map(|name| (name.to_owned(), format!("{key}[{name}]"))).collect()
}

fn is_list(children: &[(String, String)]) -> bool {
    children.iter().all(|(name, _)| name.parse::<u32>().is_ok())
}

/// The variable that the repository's manifests set in the key's place.
fn overriding(cx: &Cx, key: &str) -> Option<String> {
    variable_names(key).into_iter().find(|name| cx.setting(name).is_some())
}

fn variable(cx: &Cx, key: &str, default: Option<&Value>) -> Value {
    let [usual, ..] = variable_names(key);
    cx.env(&Value::text(overriding(cx, key).unwrap_or(usual)), default)
}

/// Spring also leaves the hyphens out, and takes a variable that is spelled as the key is.
fn variable_names(key: &str) -> [String; 3] {
    let joined = Vec::from_iter(segments(key)).join("_").to_uppercase();
    [joined.replace(['-', '.', '/'], "_"), joined.replace('-', ""), key.to_owned()]
}
