//! `${key:default}`, and the plain expressions among `#{…}`.

use cr_rules::prelude::*;

use super::{DEPTH, required, scalar};
use crate::java::beans;

pub fn expand(cx: &Cx, text: &str, depth: usize) -> Value {
    if depth > DEPTH || !spend(cx, depth) {
        return Text::unknown("setting").into();
    }
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.match_indices('{').map(|it| it.0).find(|at| rest[..*at].ends_with(['$', '#']))
        && let Some((inside, after)) = split_outside(&rest[start + 1..], "}")
    {
        parts.extend((start > 1).then(|| Value::text(&rest[..start - 1])));
        let fill = if rest[..start].ends_with('$') { placeholder } else { expression };
        parts.push(fill(cx, inside, depth + 1));
        rest = after;
    }
    parts.extend((!rest.is_empty()).then(|| Value::text(rest)));
    match <[Value; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) => cx.concat(parts.into_iter().map(|it| (it, "setting"))),
    }
}

/// Settings that each name another many times would take exponential time.
fn spend(cx: &Cx, depth: usize) -> bool {
    #[derive(Default)]
    struct Spent(std::cell::Cell<u32>);
    let spent = cx.state::<Spent>();
    spent.0.set(if depth == 0 { 0 } else { spent.0.get().saturating_add(1) });
    spent.0.get() < 1_000
}

fn placeholder(cx: &Cx, inside: &str, depth: usize) -> Value {
    let (key, default) = split_outside(inside, ":").map_or((inside, None), |(key, default)| (key, Some(default)));
    let key = expand(cx, key.trim(), depth);
    let Some(key) = key.as_str() else { return Text::unknown("setting").into() };
    // Micronaut quotes a default that holds a colon.
    let default = default.map(|it| expand(cx, it.trim_matches('`'), depth));
    let is_variable = !key.contains(char::is_lowercase);
    match (scalar(cx, key, depth), default) {
        (stated, default) if is_variable && stated.as_ref().is_none_or(|it| it.as_str().is_none()) => {
            cx.env(&Value::text(key), default.as_ref())
        }
        (Some(stated), _) => stated,
        (None, Some(default)) if super::Sources::of(cx).may_set(key) => super::variable(cx, key, Some(&default)),
        (None, Some(default)) => default,
        (None, None) => required(cx, key, depth),
    }
}

fn expression(cx: &Cx, text: &str, depth: usize) -> Value {
    let (text, inner) = (text.trim(), |it: &str| expression(cx, it, depth + 1));
    let within = |start: &str, end: &str| text.strip_prefix(start)?.strip_suffix(end);
    match text {
        _ if depth > DEPTH => Value::Unknown,
        "null" => Value::Null,
        _ if let Some((value, default)) = split_outside(text, "?:") => {
            cx.or_default(&inner(value), "setting", false, &mut || inner(default))
        }
        _ if let Some((start, end)) = split_outside(text, "+") => {
            cx.concat([start, end].map(|it| (inner(it), "setting")))
        }
        _ if let Some((list, _)) = split_outside(text, ".split(") => listed(cx, &inner(list)),
        _ if let Some(quoted) = within("'", "'").filter(|it| !it.contains('\'')) => expand(cx, quoted, depth),
        _ if let Some(key) = ["systemEnvironment['", "environment['"].iter().find_map(|it| within(it, "']")) => {
            placeholder(cx, key, depth)
        }
        _ if let Some(key) = within("environment.getProperty('", "')").or(within("environment.", "")) => {
            placeholder(cx, key, depth)
        }
        _ => path(cx, text).unwrap_or_default(),
    }
}

/// `bean.member.method()`, or the same from `T(a.Class)`.
fn path(cx: &Cx, text: &str) -> Option<Value> {
    let (start, rest) = match text.strip_prefix("T(") {
        Some(rest) => rest.split_once(").").map(|(class, rest)| (cx.import_named(cx.site().file, class), rest))?,
        None => {
            let (bean, rest) = text.split_once('.').unwrap_or((text, ""));
            (beans::named(cx, bean.trim_start_matches('@'))?, rest)
        }
    };
    rest.split('.').filter(|it| !it.is_empty()).try_fold(start, |value, step| {
        let name = step.trim_end_matches("()");
        let getter = format!("get{}", heck::AsUpperCamelCase(name));
        let call = |name: &str| cx.call_method(&value, name.into(), Arguments::default());
        name.chars().all(|it| it.is_alphanumeric() || it == '_').then(|| match value {
            _ if name != step => call(name),
            Value::Class(_) => cx.member(&value, name.into()),
            _ => call(&getter),
        })
    })
}

/// The items of a text with commas.
pub fn listed(cx: &Cx, value: &Value) -> Value {
    match value.as_str() {
        Some(text) => cx.list(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Value::text)),
        None if value.as_text().is_some() => cx.list([value.clone()]),
        None => value.clone(),
    }
}

/// At the first separator that stands in no braces.
fn split_outside<'t>(text: &'t str, separator: &str) -> Option<(&'t str, &'t str)> {
    let mut open = 0_usize;
    text.char_indices().find_map(|(at, letter)| {
        let found = text[at..].strip_prefix(separator).filter(|_| open == 0).map(|rest| (&text[..at], rest));
        open = (open + usize::from(letter == '{')).saturating_sub(usize::from(letter == '}'));
        found
    })
}
