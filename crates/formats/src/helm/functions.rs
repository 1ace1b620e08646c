//! The functions of Go's templates, Sprig and Helm that charts use to build names and settings.

use super::UNKNOWN;
use super::value::Value;

const MAX_INDENT: usize = 256;
const MAX_REPLACED: usize = 1 << 20;

/// Nothing where the result is unknown.
pub fn call(name: &str, given: &[Value]) -> Option<Value> {
    logic(name, given).or_else(|| collection(name, given)).or_else(|| text(name, given).map(|it| Value::text(&it)))
}

fn logic(name: &str, given: &[Value]) -> Option<Value> {
    // The first with that truth decides, or else the last. One that follows an unknown one settles the truth alone.
    let first_that_is = |truth: bool| match given.iter().position(|it| it.truth() == Some(truth)) {
        Some(at) if given[..at].iter().all(|it| it.truth().is_some()) => Some(given[at].clone()),
        Some(_) => (!truth).then_some(Value::Bool(false)),
        None => given.last().filter(|_| given.iter().all(|it| it.truth().is_some())).cloned(),
    };
    Some(Value::Bool(match (name, given) {
        ("true" | "false", []) => name == "true",
        ("nil", []) => return Some(Value::Nil),
        ("and", _) => return first_that_is(false),
        ("or" | "coalesce", _) => return first_that_is(true),
        ("default", [default, value]) => return Some(if value.truth()? { value } else { default }.clone()),
        ("ternary", [then, otherwise, test]) => return Some(if test.truth()? { then } else { otherwise }.clone()),
        ("required", [_, value]) => return value.truth()?.then(|| value.clone()),
        ("int" | "int64" | "float64", [value]) => return value.known()?.parse().ok().map(Value::Number),
        ("not" | "empty", [value]) => !value.truth()?,
        ("eq", [first, others @ ..]) => {
            others.iter().map(Value::known).collect::<Option<Vec<_>>>()?.contains(&first.known()?)
        }
        ("ne", [first, second]) => first.known()? != second.known()?,
        ("lt", [Value::Number(a), Value::Number(b)]) => a < b,
        ("le", [Value::Number(a), Value::Number(b)]) => a <= b,
        ("gt", [Value::Number(a), Value::Number(b)]) => a > b,
        ("ge", [Value::Number(a), Value::Number(b)]) => a >= b,
        ("contains", [part, whole]) => whole.known()?.contains(&part.known()?),
        ("hasPrefix", [part, whole]) => whole.known()?.starts_with(&part.known()?),
        ("hasSuffix", [part, whole]) => whole.known()?.ends_with(&part.known()?),
        ("has", [wanted, Value::List(items)]) => {
            items.iter().map(Value::known).collect::<Option<Vec<_>>>()?.contains(&wanted.known()?)
        }
        ("hasKey", [Value::Map { entries, is_open: false }, key]) => entries.borrow().contains_key(&key.known()?),
        ("kindIs" | "typeIs", [kind, value]) if kind.known()? == "string" && value.truth().is_some() => {
            matches!(value, Value::Text(_))
        }
        _ => return None,
    }))
}

fn collection(name: &str, given: &[Value]) -> Option<Value> {
    let element = |of: Value, key: &Value| match (&of, key) {
        (Value::List(items), Value::Number(at)) => items.get(*at as usize).cloned(),
        _ => Some(of.get(&key.known()?)),
    };
    Some(match (name, given) {
        ("list", _) => Value::List(given.into()),
        ("dict", _) => Value::map(given.as_chunks().0.iter().map(|[key, value]| (key.printed(), value.clone()))),
        ("index" | "get", [of, keys @ ..]) => keys.iter().try_fold(of.clone(), element)?,
        ("len", [Value::List(items)]) => Value::Number(items.len() as f64),
        ("len", [Value::Map { entries, is_open: false }]) => Value::Number(entries.borrow().len() as f64),
        ("append", [Value::List(items), item]) => Value::List(items.iter().chain([item]).cloned().collect()),
        ("concat", [Value::List(first), Value::List(second)]) => Value::List([&first[..], second].concat().into()),
        _ => return None,
    })
}

fn text(name: &str, given: &[Value]) -> Option<String> {
    let texts: Vec<String> = given.iter().map(Value::printed).collect();
    Some(match (name, given, &texts[..]) {
        ("toYaml", [Value::Unknown], _) => return None,
        ("toYaml", [value], _) => value.to_yaml(),
        ("toJson", [value], _) => {
            let mut json = String::new();
            value.write_flow(&mut json, 0);
            json
        }
        ("indent" | "nindent", [_, Value::Unknown], _) => String::new(),
        ("indent" | "nindent", [Value::Number(width), _], [_, text]) => {
            let start = format!("\n{}", " ".repeat((*width as usize).min(MAX_INDENT)));
            [&start[usize::from(name == "indent")..], &text.replace('\n', &start)].concat()
        }
        ("join", [_, Value::List(items)], [separator, _]) if items.len() * separator.len() < MAX_REPLACED => {
            items.iter().map(Value::printed).collect::<Vec<_>>().join(separator)
        }
        ("trunc", [Value::Number(length), value], _) if *length >= 0.0 => {
            value.known()?.chars().take(*length as usize).collect()
        }
        ("quote", _, [text]) => format!("{text:?}"),
        ("squote", _, [text]) => format!("'{text}'"),
        ("toString" | "print", _, _) => texts.concat(),
        ("printf", _, [format, values @ ..]) => printf(format, values),
        ("lower", _, [text]) => text.to_lowercase(),
        ("upper", [value], _) => value.known()?.to_uppercase(),
        ("trim", _, [text]) => text.trim().to_owned(),
        ("trimPrefix", _, [part, text]) => text.strip_prefix(part).unwrap_or(text).to_owned(),
        ("trimSuffix", _, [part, text]) => text.strip_suffix(part).unwrap_or(text).to_owned(),
        ("replace", [_, _, value], [old, new, text]) if text.len() * new.len() < MAX_REPLACED => {
            value.known()?.replace(old, new)
        }
        _ => return None,
    })
}

fn printf(format: &str, values: &[String]) -> String {
    let (mut out, mut letters, mut values) = (String::new(), format.chars(), values.iter());
    while let Some(letter) = letters.next() {
        match (letter == '%').then(|| letters.next()) {
            None | Some(Some('%')) => out.push(letter),
            Some(Some('s' | 'v' | 'd')) => out.push_str(values.next().map_or(UNKNOWN, String::as_str)),
            Some(Some('q')) => out.push_str(&format!("{:?}", values.next().map_or(UNKNOWN, String::as_str))),
            Some(_) => return UNKNOWN.to_owned(),
        }
    }
    out
}
