//! A list of claims, alone or under `claims`. Each is a sentence, or an object with its parts.

use serde_json::Value;

use super::{Claim, Passage, citation_in, in_sentence, relation_called, via_called};
use crate::Index;

pub(super) fn passages(text: &str, index: &Index) -> Result<Vec<Passage>, String> {
    let document: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let expected = r#"write ["A calls B"] or [{"subject": "A", "relation": "calls", "object": "B"}]"#;
    let items = document.get("claims").unwrap_or(&document).as_array().ok_or(expected)?;
    let passage = |(item, at): (&Value, usize)| {
        let sentence = item.as_str().or_else(|| field(item, &["claim", "text"]));
        let mut claims = sentence.map_or_else(|| Vec::from_iter(in_parts(item)), |it| in_sentence(it, index));
        match field(item, &["cites"]).map(|it| citation_in(it).1) {
            Some(None) => claims.clear(),
            Some(place) => claims.iter_mut().for_each(|claim| claim.cites.clone_from(&place)),
            None => {}
        }
        Passage::new(&sentence.map_or_else(|| item.to_string(), str::to_owned), at, claims)
    };
    Ok(items.iter().zip(1..).map(passage).collect())
}

fn in_parts(item: &Value) -> Option<Claim> {
    let relation = relation_called(field(item, &["relation", "type"])?)?;
    let claim = Claim::new(field(item, &["subject", "from"])?, relation, field(item, &["object", "to"])?);
    let via = match field(item, &["via"]) {
        Some(word) => Some(via_called(word)?),
        None => None,
    };
    Some(Claim { via, is_negated: item["negated"] == true, ..claim })
}

fn field<'a>(item: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| item.get(key)?.as_str())
}
