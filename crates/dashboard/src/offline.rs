//! Every answer, for a page that has no server. They come in compressed parts, and the page unpacks only those it needs.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use cr_graph::{EdgeType, Fact};
use cr_impact::GraphView;
use cr_insight::Direction;
use cr_store::Store;
use flate2::{Compression, write::GzEncoder};
use serde_json::Value;

use crate::answers::{Question, Responder, Wanted};
use crate::{Error, card};

/// Enough to compress well, and few enough to unpack at a click.
const ANSWERS_IN_A_PART: usize = 400;

/// Each part under its first key, as gzip in Base64. A key is the name of a question, and its id after a space.
pub fn parts(store: &dyn Store) -> Result<BTreeMap<String, String>, Error> {
    let (mut responder, mut parts, all) =
        (Responder::new(GraphView::whole(store)?)?, BTreeMap::new(), Wanted::default());
    let alone = [
        ("summary", Question::Summary(all)),
        ("map", Question::Map { grouping: None, open: "" }),
        ("review", Question::Review),
        ("disputes", Question::Disputes),
        ("orphans", Question::Orphans(all)),
        ("policies", Question::Policies),
        ("search", Question::Search(all)),
        ("blast", Question::Blast { id: None }),
    ];
    add(&mut parts, &mut responder, 1, alone.map(|(key, it)| (key.to_owned(), it)), |to, it| to.answer(*it))?;

    let maps =
        responder.maps()?.into_iter().map(|it| (format!("map {} {}", it.0.as_str(), it.1).trim_end().to_owned(), it));
    add(&mut parts, &mut responder, ANSWERS_IN_A_PART, maps, |to, (grouping, open)| {
        to.answer(Question::Map { grouping: Some(*grouping), open })
    })?;

    let mut facts: Vec<(String, Option<std::sync::Arc<Fact>>)> = Vec::new();
    for node in responder.graph.nodes() {
        let edges =
            responder.graph.links(node.key().anchor(), Direction::Out, EdgeType::ALL)?.into_iter().map(|it| it.edge);
        // A structural edge has no dot to click on.
        facts.extend(edges.filter(|it| cr_insight::shows_tier(it)).map(|it| (card::id(&it), Some(it))));
        facts.extend(node.urns().map(|urn| (urn.to_string(), Some(node.clone()))));
    }
    facts.extend(responder.past()?.keys().map(|id| (id.clone(), None)));
    facts.extend(responder.disputed()?.iter().filter(|(_, it)| it.retracted).map(|(id, _)| (id.clone(), None)));
    let facts = facts.into_iter().map(|it| (format!("fact {}", it.0), it));
    add(&mut parts, &mut responder, ANSWERS_IN_A_PART, facts, |to, (id, fact)| match fact {
        Some(fact) => to.detail(fact),
        None => to.answer(Question::Fact { id }),
    })?;
    Ok(parts)
}

fn add<T>(
    parts: &mut BTreeMap<String, String>,
    responder: &mut Responder,
    size: usize,
    questions: impl IntoIterator<Item = (String, T)>,
    answer: impl Fn(&mut Responder, &T) -> Result<Value, Error>,
) -> Result<(), Error> {
    let mut questions = Vec::from_iter(questions);
    // In the order in which the page compares texts.
    questions.sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
    for questions in questions.chunks(size) {
        let answers = questions.iter().map(|(key, it)| Ok((key.clone(), answer(responder, it)?)));
        let answers = answers.collect::<Result<Vec<_>, Error>>()?;
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(packed(responder.part(answers)).to_string().as_bytes())?;
        parts.insert(questions[0].0.clone(), BASE64_STANDARD.encode(gzip.finish()?));
    }
    Ok(())
}

/// `[strings, value]`, in which `~7` stands for the eighth string. URNs are long, and each is named many times, too far apart for gzip.
fn packed(value: Value) -> Value {
    fn pack(value: Value, text: &mut impl FnMut(String) -> String) -> Value {
        match value {
            Value::String(it) => text(it).into(),
            Value::Array(items) => items.into_iter().map(|it| pack(it, text)).collect(),
            Value::Object(entries) => entries.into_iter().map(|(key, it)| (text(key), pack(it, text))).collect(),
            other => other,
        }
    }
    let (mut strings, mut numbers) = (Vec::new(), HashMap::new());
    let value = pack(value, &mut |text| {
        if text.len() <= "~12345".len() && !text.starts_with('~') {
            return text;
        }
        let number = numbers.entry(text).or_insert_with_key(|text: &String| {
            strings.push(text.clone());
            strings.len() - 1
        });
        format!("~{number}")
    });
    Value::Array(vec![strings.into(), value])
}
