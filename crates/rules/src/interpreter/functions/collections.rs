//! Lists and dictionaries. A value that is no list counts as a list of one.

use cr_resolve::{Name, Value};

use super::super::documents::{placed, site_of, site_of_key};
use super::super::expressions::items_of;
use super::{Call, Table};

pub const FUNCTIONS: Table = &[
    ("first(list)", |call| call.of_elements(|all| all.into_iter().next())),
    ("last(list)", |call| call.of_elements(|mut all| all.pop())),
    ("at(list, position)", |call| {
        let position = call.number(1)?;
        call.for_alternatives(|list| {
            let Some(items) = list.as_object().map(|it| it.items()) else {
                return list.is_vague().then_some(Value::Unknown);
            };
            items.get(from_either_end(position, items.len())?).cloned()
        })
    }),
    ("slice(list, start, end?)", |call| {
        call.of_elements(|items| {
            let bound = |at| Some(from_either_end(call.number(at)?, items.len()).unwrap_or(0).min(items.len()));
            call.list(items.get(bound(1)?..bound(2).unwrap_or(items.len())).unwrap_or_default().to_vec())
        })
    }),
    ("count(list)", |call| Some(Value::Number(call.items(0).unwrap_or_default().len() as f64))),
    ("flat(list)", |call| call.list(call.value(0)?.flatten())),
    ("reverse(list)", |call| call.of_elements(|all| call.list(all.into_iter().rev()))),
    ("sortBy(list, each)", |call| {
        let mut items = call.items(0)?;
        items.sort_by_cached_key(|item| call.with_item(1, item).map(|key| key.to_text("").to_string()));
        call.list(items)
    }),
    ("distinct(list)", |call| {
        let items = call.items(0)?;
        call.list(
            items
                .iter()
                .enumerate()
                .filter(|(at, it)| !items[..*at].iter().any(|seen| seen.same(it)))
                .map(|it| it.1.clone()),
        )
    }),
    ("map(list, each)", |call| call.list(call.items(0)?.iter().filter_map(|item| call.with_item(1, item)))),
    ("where(list, each)", |call| call.list(call.items(0)?.into_iter().filter(|item| passes(call, item)))),
    ("find(list, each)", |call| call.items(0)?.into_iter().find(|item| passes(call, item))),
    ("choices(value, each)", |call| {
        let value = call.value(0).unwrap_or(Value::Null);
        let given = |it: &Value| Some(it.clone()).filter(|it| !it.is_null());
        let change = |it: &Value| call.run.value(&call.arguments[1], &call.scope.with("it", given(it)));
        super::any_of(value.alternatives().iter().filter_map(change))
    }),
    ("oneOf(list)", |call| super::any_of(call.items(0)?.into_iter())),
    ("get(dictionary, key)", |call| {
        let (from, keys) = (call.value(0)?, call.value(1)?);
        let get = |key: &Value| key.to_key().map_or(Some(Value::Unknown), |key| call.run.key(&from, key));
        super::any_of(keys.alternatives().iter().filter_map(get))
    }),
    ("has(dictionary, key)", |call| {
        let key = call.value(1)?.to_key()?;
        call.for_alternatives(|it| it.as_object()?.get(key).map(|_| it.clone()))
    }),
    ("keys(dictionary)", |call| call.list(entries(call)?.into_iter().map(|(key, _)| key))),
    ("values(dictionary)", |call| call.list(entries(call)?.into_iter().map(|(_, value)| value))),
    ("entries(dictionary)", |call| {
        let (cx, whole) = (call.cx(), call.value(0)?);
        let site = |value: &Value| site_of(cx, value.as_object().map(|_| value)?, call.scope.site);
        call.list(entries_of(call, &whole).into_iter().map(|(key, value)| {
            let site = site(&value).or_else(|| site_of_key(cx, &whole, &key)).or_else(|| site(&whole));
            let entry = cx.dictionary([("key".into(), key), ("value".into(), value)]);
            site.map_or(entry.clone(), |site| placed(cx, entry, site))
        }))
    }),
    ("dictionary(entries)", |call| {
        let entry = |it: &Value| Some((it.get("key")?.to_key()?, it.get("value").unwrap_or(Value::Null)));
        Some(call.cx().dictionary(Vec::<(Name, Value)>::from_iter(call.items(0)?.iter().filter_map(entry))))
    }),
    ("merge(dictionary, other…)", |call| {
        let given: Vec<_> = call.values_from(0).into_iter().filter(|it| !it.is_null()).collect();
        Some(call.cx().merged(&given))
    }),
    ("without(dictionary, key…)", |call| {
        let (whole, keys) = (call.value(0)?, call.values_from(1));
        let is_kept = |(key, _): &(Name, Value)| keys.iter().all(|it| it.to_key() != Some(*key));
        let rest = call.cx().dictionary(whole.as_object()?.entries().into_iter().filter(is_kept));
        Some(if whole.as_object()?.is_open() { call.cx().merged(&[Value::Unknown, rest]) } else { rest })
    }),
    ("mergeDeeply(list)", |call| call.items(0)?.into_iter().reduce(|all, more| call.cx().merged_deeply(&all, &more))),
    ("children(element, name)", |call| {
        let name = call.string(1)?;
        let all = call.items_of_elements()?.into_iter();
        call.list(all.filter(|it| name == "*" || it.get("#name").is_some_and(|it| it.as_str() == Some(&name))))
    }),
];

impl Call<'_, '_, '_, '_> {
    /// The elements inside an XML element, or inside each of a list of them.
    fn items_of_elements(&self) -> Option<Vec<Value>> {
        Some(
            self.value(0)?.flatten().iter().filter_map(|it| it.get("#children")).flat_map(|it| items_of(&it)).collect(),
        )
    }
}

fn passes(call: &Call, item: &Value) -> bool {
    call.arguments.get(1).is_some_and(|test| call.run.holds(test, &call.scope.with("it", Some(item.clone()))))
}

fn from_either_end(position: isize, length: usize) -> Option<usize> {
    usize::try_from(position).ok().or_else(|| length.checked_add_signed(position))
}

fn entries(call: &Call) -> Option<Vec<(Value, Value)>> {
    Some(entries_of(call, &call.value(0)?))
}

/// One that may have more than is known ends with an entry of which nothing is.
fn entries_of(call: &Call, value: &Value) -> Vec<(Value, Value)> {
    let (named, unknown) = (|(key, value): (Name, Value)| (Value::text(key), value), (Value::Unknown, Value::Unknown));
    let of = |value: &Value| match value {
        Value::Module(module) => call.cx().exports(module).into_iter().map(named).collect(),
        Value::Object(object) => {
            let numbered = object.items().into_iter().enumerate().map(|(at, it)| (Value::Number(at as f64), it));
            let more = (object.is_open() && !object.is_list() && object.class().is_none()).then(|| unknown.clone());
            numbered.chain(object.entries().into_iter().map(named)).chain(more).collect()
        }
        other => Vec::from_iter(other.is_vague().then(|| unknown.clone())),
    };
    value.alternatives().iter().flat_map(of).collect()
}
