//! Which arguments of a query builder's method name columns. Builders take their words from SQL, so one list serves all.

use std::sync::LazyLock;

use cr_formats::sql;
use cr_resolve::{Arguments, Name, Term, Value};
use rustc_hash::FxHashSet;

/// A column or a model's field, with the table or alias before its dot.
pub type Named = (Option<String>, Name);

type Words = LazyLock<FxHashSet<&'static str>>;

const DEPTH: u32 = 6;
/// Each of their texts is a column, or a piece of SQL.
static LISTING: Words = LazyLock::new(|| {
    words(
        "select addselect distinct distincton returning groupby addgroupby orderby only defer column columns \
    values valueslist loadonly omit cols mustcols columnexpr excludecolumn",
    )
});
/// Their first text is, and the others are values.
static LEADING: Words = LazyLock::new(|| {
    words(
        "where wherenot wherein wherenotin wherenull wherenotnull wherebetween wherenotbetween wherelike \
    whereilike wheredate whereyear wheremonth whereday wheretime wherejsoncontains wherefulltext whereraw whereintegerinraw \
    whereany whereall firstwhere having havingraw selectraw orderbyraw groupbyraw orderbydesc addorderby order sort latest \
    oldest earliest pluck value sum avg average min max count countdistinct increment decrement set update eq neq gt gte \
    lt lte like ilike is in on onconflict updatecolumn group notin asc desc incr decr orderexpr whereor",
    )
});
/// Their texts after the table are.
static JOINING: Words = LazyLock::new(|| words("join innerjoin leftjoin rightjoin fulljoin leftouterjoin"));
static COMPARING: Words = LazyLock::new(|| words("wherecolumn whereref onref"));
/// They take a key's value, options, or the values of placeholders.
static WITHOUT_COLUMNS: Words = LazyLock::new(|| {
    words(
        "setparameter setparameters params bindparams execute options executionoptions with from table \
    into then catch map foreach raw whereraw selectraw havingraw orderbyraw annotate aggregate",
    )
});
/// Keys that group columns.
static CLAUSES: Words = LazyLock::new(|| {
    words(
        "where data select order orderby attributes columns fields set values defaults create update filter \
    and or not by distinct cursor omit sum avg min max count having group updatefields setoninsert inc push pull unset",
    )
});

/// Those whose lists hold columns.
static LISTING_CLAUSES: Words =
    LazyLock::new(|| words("select attributes columns fields by distinct group order updatefields"));

pub fn in_call(call: &Term) -> Vec<Named> {
    in_arguments(&call.name(), call.arguments())
}

pub fn in_arguments(method: &str, given: &Arguments) -> Vec<Named> {
    let mut names = Vec::new();
    if given.values().next().is_none() {
        return names;
    }
    let method = plain(method);
    let is_joined = |it: &&str| ["where", "having", "on"].iter().any(|word| it.starts_with(word));
    let method = ["or", "and"].iter().find_map(|it| method.strip_prefix(it).filter(is_joined)).unwrap_or(&method);
    let texts = match method {
        _ if LISTING.contains(method) || COMPARING.contains(method) => &given.positional[..],
        _ if JOINING.contains(method) => given.positional.get(1..).unwrap_or_default(),
        _ if LEADING.contains(method) => given.positional.get(..1).unwrap_or_default(),
        _ => &[],
    };
    let texts = texts.iter().flat_map(Value::alternatives);
    // A condition in a list has its value beside its column.
    let is_clause = |it: &Value| method.starts_with("where") && it.is_list();
    for text in texts {
        let conditions = text.as_object().filter(|_| is_clause(text)).map(|it| it.items()).unwrap_or_default();
        let firsts: Vec<_> = conditions.iter().filter_map(|it| it.as_object()?.items().into_iter().next()).collect();
        if firsts.is_empty() {
            in_texts(text, &mut names)
        } else {
            firsts.iter().for_each(|it| in_texts(it, &mut names))
        }
    }
    if JOINING.contains(method) {
        names.retain(|(qualifier, _)| qualifier.is_some());
    }
    let has_placeholders = given.at(0).is_some_and(|it| it.as_text().is_some()) && !names.is_empty();
    if !WITHOUT_COLUMNS.contains(method) && !has_placeholders {
        given.positional.iter().for_each(|it| in_keys(it, 0, &mut names));
        given.named.iter().for_each(|(key, value)| in_entry(*key, value, 1, &mut names));
    }
    names
}

/// Those in a text or a list of texts, or the keys of a dictionary.
pub fn in_value(value: &Value) -> Vec<Named> {
    let mut names = Vec::new();
    in_texts(value, &mut names);
    in_keys(value, 1, &mut names);
    names
}

fn in_texts(value: &Value, names: &mut Vec<Named>) {
    for text in value.flatten().iter().filter_map(Value::as_text) {
        match text.as_str() {
            Some(word) if word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') => in_key(word.into(), names),
            _ => {
                let found = sql::references(&text.render(|_| sql::HOLE.into())).into_iter();
                names.extend(found.map(|(qualifier, name)| (qualifier, before_lookup(&name).into())));
            }
        }
    }
}

fn in_keys(value: &Value, depth: u32, names: &mut Vec<Named>) {
    for value in value.alternatives().iter().filter(|_| depth < DEPTH) {
        match value {
            Value::Object(list) if list.is_list() => list.for_each(|_, item| in_keys(item, depth + 1, names)),
            Value::Object(object) if object.class().is_none() => {
                object.for_each(|key, value| key.into_iter().for_each(|key| in_entry(key, value, depth, names)));
            }
            // A condition that is made by a class of its own, from keywords.
            Value::Term(made) if made.is_call() && made.name().starts_with(char::is_uppercase) => {
                made.arguments().named.iter().for_each(|(key, value)| in_entry(*key, value, depth + 1, names));
                made.arguments().positional.iter().for_each(|it| in_keys(it, depth + 1, names));
            }
            _ => {}
        }
    }
}

fn in_entry(key: Name, value: &Value, depth: u32, names: &mut Vec<Named>) {
    let holds = |test: fn(&Value) -> bool| value.alternatives().iter().any(test);
    let clause = holds(|it| it.as_object().is_some()).then(|| plain(&key));
    let Some(clause) = clause.filter(|it| CLAUSES.contains(&**it)) else { return in_key(key, names) };
    in_keys(value, depth + 1, names);
    if holds(Value::is_list) && LISTING_CLAUSES.contains(&*clause) {
        in_texts(value, names);
    }
}

fn in_key(key: Name, names: &mut Vec<Named>) {
    // Each row of a long list has the same keys.
    if names.iter().any(|(qualifier, name)| *name == key && qualifier.is_none()) {
        return;
    }
    let (qualifier, name) =
        key.as_str().rsplit_once('.').map_or((None, key.as_str()), |(qualifier, name)| (Some(qualifier), name));
    let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if is_name && !["asc", "desc"].iter().any(|it| name.eq_ignore_ascii_case(it)) {
        names.push((qualifier.map(str::to_owned), before_lookup(name).into()));
    }
}

/// The `title` of `title__contains`.
fn before_lookup(name: &str) -> &str {
    name.split_once("__").map_or(name, |it| it.0)
}

fn plain(word: &str) -> String {
    word.chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect()
}

fn words(list: &'static str) -> FxHashSet<&'static str> {
    list.split_ascii_whitespace().collect()
}
