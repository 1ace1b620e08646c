//! Go's own functions, and those of its standard library that build names.

use crate::builtins::Builtin;
use crate::builtins::strings::{Ends, recase, trim};
use crate::names::name;
use crate::{Arguments, Name, Resolver, Shape, Value};

pub(super) const FUNCTIONS: &[Builtin] = &[
    (&["os.{Getenv,LookupEnv}", "syscall.Getenv"], |it, given| Some(it.env(given.at(0)?, None))),
    (&["global.append"], |it, given| {
        let all = it.new_object(Shape::List);
        given.at(0).into_iter().for_each(|list| it.extend(&all, list));
        given.positional.iter().skip(1).for_each(|item| all.push(item.clone()));
        all.open.set(all.is_open() || given.more_positional);
        Some(Value::Object(all))
    }),
    // `a = append(a, …)`. A copy for each branch would double the alternatives each time.
    (&["global.#push"], |it, given| {
        let list = given.positional.first()?.map(|list| match list {
            Value::Null => it.list([]),
            known if known.is_list() => known.clone(),
            _ => it.list_of(Value::Unknown),
        });
        it.append(&list, given.positional[1..].to_vec());
        list.alternatives()
            .iter()
            .filter_map(Value::as_object)
            .filter(|_| given.more_positional)
            .for_each(|it| it.open.set(true));
        Some(list)
    }),
    // What a variable holds after its address has been handed to a function.
    (&["global.#filled"], |it, given| {
        let declared = given.positional.get(1)?;
        let underlying = declared.class().and_then(|class| it.class_keyword(class, "underlying"));
        let promised = it.instance_of(underlying.as_ref().unwrap_or(declared));
        Some(given.positional.first()?.map(|before| match before {
            _ if promised.is_list() => promised.clone(),
            _ if before.id().is_some() && !before.is_list() => before.clone(),
            _ if promised.class().is_some() => promised.clone(),
            _ => Value::Unknown,
        }))
    }),
    // The callee is handed what it reads, or else the kind of list that it fills.
    (&["global.#address"], |_, given| {
        let is_empty = |it: &Value| {
            it.is_null()
                || it.as_str() == Some("")
                || it.as_object().is_some_and(|it| it.class().is_none() && it.is_empty())
        };
        given.positional.iter().find(|it| !is_empty(it)).or(given.positional.last()).cloned()
    }),
    (&["fmt.Sprintf"], |it, given| formatted(it, &given.positional)),
    (&["fmt.Sprint", "strconv.{Itoa,FormatInt,FormatUint}"], |it, given| {
        let is_one = given.positional.len() == 1 || !given.positional.iter().all(|it| it.as_text().is_some());
        Some(
            it.concat(
                given.positional.iter().take(if is_one { 1 } else { usize::MAX }).map(|it| (it.clone(), "value")),
            ),
        )
        .filter(|_| given.positional.len() <= 2 || !is_one)
    }),
    (&["fmt.Fprintf"], |it, given| {
        it.write_to(given.at(0)?, &formatted(it, &given.positional[1..]).unwrap_or_default())
    }),
    (&["strings.Builder", "bytes.Buffer"], |it, _| Some(it.text_builder(Value::text("")))),
    (
        &[
            "net/url.{PathEscape,QueryEscape}",
            "path.Clean",
            "path/filepath.{Clean,FromSlash,ToSlash}",
            "slices.Clone",
            "maps.Clone",
            "global.new",
            "text/template.Must",
            "net/http.HandlerFunc",
        ],
        |_, given| given.at(0).cloned(),
    ),
    (&["cmp.Or"], |it, given| {
        given
            .positional
            .iter()
            .cloned()
            .reduce(|first, next| it.or_default(&first, "value", true, &mut || next.clone()))
    }),
    (&["slices.Concat"], |it, given| Some(it.concatenated(&given.positional))),
    (&["strings.Join"], |it, given| Some(it.join(given.at(0)?, given.at(1)?))),
    (&["strings.Split"], |it, given| it.split(given.at(0)?.as_text()?, given.at(1)?.as_str()?)),
    (&["strings.ToLower"], |_, given| of_text(given, |text| Some(recase(text, str::to_lowercase)))),
    (&["strings.ToUpper"], |_, given| of_text(given, |text| Some(recase(text, str::to_uppercase)))),
    (&["strings.TrimSpace"], |_, given| of_text(given, |text| Some(trim(text, " \t\r\n", Ends::Both)))),
    (&["strings.Trim"], |_, given| of_text(given, |text| Some(trim(text, given.at(1)?.as_str()?, Ends::Both)))),
    (&["strings.TrimLeft"], |_, given| of_text(given, |text| Some(trim(text, given.at(1)?.as_str()?, Ends::Start)))),
    (&["strings.TrimRight"], |_, given| of_text(given, |text| Some(trim(text, given.at(1)?.as_str()?, Ends::End)))),
    (&["strings.TrimPrefix"], |it, given| as_method(it, "removeprefix", given)),
    (&["strings.TrimSuffix"], |it, given| as_method(it, "removesuffix", given)),
    (&["strings.{Replace,ReplaceAll}"], |it, given| {
        of_text(given, |text| {
            Some(it.replace(
                text,
                given.at(1)?.as_str()?,
                given.at(2)?,
                !matches!(given.at(3), Some(Value::Number(1.0))),
            ))
        })
    }),
    (&["strings.HasPrefix"], |it, given| as_method(it, "startsWith", given)),
    (&["strings.HasSuffix"], |it, given| as_method(it, "endsWith", given)),
    (&["strings.Contains"], |it, given| as_method(it, "includes", given)),
    (&["path.Join", "path/filepath.Join", "net/url.JoinPath"], |it, given| {
        Some(it.join_paths(&Vec::from_iter(given.positional.iter().filter(|it| it.as_str() != Some("")).cloned())))
    }),
    (&["net.JoinHostPort"], |it, given| {
        Some(it.concat([(given.at(0)?.clone(), "host"), (Value::text(":"), ""), (given.at(1)?.clone(), "port")]))
    }),
    (&["text/template.New().Parse"], |it, given| Some(it.dictionary([(name!("#template"), given.at(0)?.clone())]))),
    (&["sync.Once().Do"], |it, given| Some(it.call(given.at(0)?, Arguments::default()))),
    (&["sync.{OnceFunc,OnceValue,OnceValues}"], |_, given| given.at(0).cloned()),
];

pub(super) fn method(resolver: &Resolver, receiver: &Value, name: Name, given: &Arguments) -> Option<Value> {
    match (receiver, name.as_str()) {
        // A named type of string mostly spells itself so.
        (Value::Text(_), "String") => Some(receiver.clone()),
        (Value::Function(_), "ServeHTTP") => Some(resolver.call(receiver, given.clone())),
        (Value::Object(_), "#send") => {
            resolver.append(receiver, given.at(0).filter(|it| it.id().is_some()).cloned());
            Some(Value::Null)
        }
        (Value::Object(holder), "Execute") => {
            let data = given.at(1).cloned().unwrap_or_default();
            resolver.write_to(given.at(0)?, &holder.get(name!("#template"))?.map(|it| rendered(resolver, it, &data)));
            Some(Value::Unknown)
        }
        (Value::Object(_), "String") => resolver.built_text(receiver),
        (Value::Object(_), "WriteString" | "WriteByte" | "WriteRune") => resolver.write_to(receiver, given.at(0)?),
        _ => None,
    }
}

fn formatted(resolver: &Resolver, given: &[Value]) -> Option<Value> {
    let (format, values) = given.split_first()?;
    let by_position =
        |it: &str, _, _| (1..10).fold(it.to_owned(), |all, at| all.replace(&format!("%[{at}]"), &format!("%{at}$")));
    let format = format.map(|format| match format.as_text().filter(|it| it.literals().any(|it| it.contains("%["))) {
        Some(text) => text.map_literals(&by_position).into(),
        None => format.clone(),
    });
    Some(resolver.format_percent(&format, &resolver.list(values.iter().cloned())))
}

fn of_text(given: &Arguments, change: impl Fn(&crate::Text) -> Option<Value>) -> Option<Value> {
    Some(given.at(0)?.map(|it| it.as_text().and_then(&change).unwrap_or_default()))
}

fn as_method(resolver: &Resolver, name: &str, given: &Arguments) -> Option<Value> {
    of_text(given, |text| resolver.string_method(text, name, &Arguments::of(given.positional[1..].iter().cloned())))
}

/// A template whose actions are plain fields. One that is a setting stays so, with what its default gives.
fn rendered(resolver: &Resolver, template: &Value, data: &Value) -> Value {
    let by_default = template.as_text().map(|it| it.by_default());
    let Some(mut rest) = by_default.as_ref().and_then(|it| it.as_str()) else { return Value::Unknown };
    let mut parts = Vec::new();
    while let Some((before, (action, after))) = rest.split_once("{{").and_then(|(a, b)| Some((a, b.split_once("}}")?)))
    {
        let field = action.trim().strip_prefix('.').filter(|it| it.chars().all(char::is_alphanumeric));
        let Some(field) = field else { return Value::Unknown };
        parts.extend([(Value::text(before), ""), (resolver.member(data, field.into()), "value")]);
        rest = after;
    }
    let text = resolver.concat(parts.into_iter().chain([(Value::text(rest), "")]));
    match template.as_str() {
        Some(_) => text,
        None => resolver.or_default(&Value::Unknown, "template", false, &mut || text.clone()),
    }
}
