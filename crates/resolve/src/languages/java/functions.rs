//! The functions of Java's standard library that build names and lists.

use crate::builtins::Builtin;
use crate::{Resolver, Value};

pub(super) const FUNCTIONS: &[Builtin] = &[
    (&["java.lang.System.getenv"], |it, given| match given.at(0) {
        Some(name) => Some(it.env(name, None)),
        None => Some(Value::Term(it.import("environment".into()))),
    }),
    (&["environment.{get,getOrDefault}"], |it, given| Some(it.env(given.at(0)?, given.at(1)))),
    (&["java.lang.System.getProperty"], |it, given| {
        Some(it.or_default(&Value::Unknown, given.at(0)?.as_str()?, false, &mut || {
            given.at(1).cloned().unwrap_or_default()
        }))
    }),
    (&["java.lang.String.format"], |it, given| {
        let (format, values) = given.positional[usize::from(given.at(0)?.as_term().is_some())..].split_first()?;
        Some(formatted(it, format, values))
    }),
    (&["java.text.MessageFormat.format"], |it, given| {
        Some(it.format_braces(given.at(0)?.as_text()?, &crate::Arguments::of(given.positional[1..].iter().cloned())))
    }),
    (&["java.lang.String.join"], |it, given| Some(it.join(&it.concatenated(given.positional.get(1..)?), given.at(0)?))),
    (&["java.lang.String.valueOf", "java.util.Objects.toString", "java.lang.{Integer,Long}.toString"], |it, given| {
        Some(it.concat([(given.at(0)?.clone(), "value")]))
    }),
    (&["java.lang.{StringBuilder,StringBuffer}"], |it, given| {
        let start = given.at(0).filter(|it| !matches!(it, Value::Number(_)));
        Some(it.text_builder(start.cloned().unwrap_or(Value::text(""))))
    }),
    (
        &[
            "java.util.Objects.requireNonNull",
            "java.util.Optional.{of,ofNullable}",
            "java.util.Collections.{unmodifiableList,unmodifiableMap,unmodifiableSet}",
            "java.util.{List,Map,Set}.copyOf",
            "java.util.Arrays.stream",
            "java.util.concurrent.CompletableFuture.completedFuture",
            "java.net.URLEncoder.encode",
            "java.net.URI.create",
        ],
        |_, given| given.positional.first().cloned(),
    ),
    (&["java.net.URI"], |_, given| given.at(0).filter(|_| given.positional.len() == 1).cloned()),
    (&["java.util.Objects.requireNonNullElse"], |it, given| {
        Some(it.or_default(given.positional.first()?, "value", false, &mut || given.at(1).cloned().unwrap_or_default()))
    }),
    (
        &[
            "java.util.{List,Set,EnumSet}.of",
            "java.util.Arrays.asList",
            "java.util.stream.Stream.of",
            "java.util.Collections.{singleton,singletonList,emptyList,emptySet}",
        ],
        |it, given| Some(it.concatenated(&given.positional)),
    ),
    (&["java.util.{ArrayList,LinkedList,HashSet,LinkedHashSet,TreeSet}"], |it, given| {
        Some(it.concatenated(given.at(0).filter(|it| !matches!(it, Value::Number(_)))))
    }),
    (&["java.util.Map.of", "java.util.Collections.{singletonMap,emptyMap}"], |it, given| {
        Some(
            it.dictionary_of_pairs(&Vec::from_iter(
                given.positional.chunks(2).map(|pair| it.list(pair.iter().cloned())),
            )),
        )
    }),
    (
        &["java.util.{HashMap,LinkedHashMap,TreeMap,Properties}", "java.util.concurrent.ConcurrentHashMap"],
        |it, given| Some(it.merged(&Vec::from_iter(given.at(0).filter(|it| !matches!(it, Value::Number(_))).cloned()))),
    ),
];

pub(super) fn formatted(resolver: &Resolver, format: &Value, values: &[Value]) -> Value {
    let with_newlines =
        |it: &Value| it.as_text().map(|text| text.map_literals(&|it, _, _| it.replace("%n", "\n")).into());
    resolver
        .format_percent(&format.map(|it| with_newlines(it).unwrap_or_default()), &resolver.list(values.iter().cloned()))
}
