//! A stored [`Body`] as a JSON Schema that every real value passes.

use serde_json::{Map, Value, json};

use crate::bodies::{Body, Field};

/// Nothing where neither a field nor a type is known.
pub fn of(body: &Body) -> Option<Value> {
    Some(schema(body, false)).filter(|it| *it != json!({}))
}

/// The graph does not say which fields can be null, so each may.
pub fn schema(body: &Body, may_be_null: bool) -> Value {
    let (mut whole, mut members) = (Map::new(), Map::new());
    // An open shape may be one alternative among values of which nothing is known, not even their type.
    if !body.types.is_empty() && !body.is_open {
        let types: Vec<_> = body.types.iter().copied().chain(may_be_null.then_some("null")).collect();
        whole.insert("type".into(), if let [only] = types[..] { only.into() } else { types.into() });
    }
    if !body.fields.is_empty() {
        let property = |it: &Field| (it.name.to_owned(), schema(&it.body, true));
        members.insert("properties".into(), Map::from_iter(body.fields.iter().map(property)).into());
    }
    let required: Vec<_> = body.fields.iter().filter(|it| it.is_required).map(|it| it.name).collect();
    members.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    members.extend((body.is_open || body.is_cut).then(|| ("x-cr-open".into(), true.into())));
    if body.is_list {
        whole.insert("items".into(), members.into());
    } else {
        whole.extend(members);
    }
    whole.into()
}
