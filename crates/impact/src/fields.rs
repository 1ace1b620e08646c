//! Which consumers of a table, channel or endpoint use one of its fields.

use std::sync::Arc;

use cr_graph::{EdgeType, Fact, Label};
use cr_grounding::Quality;
use cr_insight::{Checkouts, Direction};
use heck::ToSnakeCase;

use crate::{
    Effect, Error, GraphView, Place, columns,
    consumers::{self, Body, Consumption},
    graph::{in_same_service, texts, urn},
    mentions,
    steps::{self, Step},
};

/// Stands in a list of uses where the whole payload or row is passed on.
const WHOLE: &str = "*";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    /// Empty where it is not known.
    pub kind: String,
}

/// Keeps the consumers that use the field, at the lines where they do, and those of which that is not known.
pub fn narrow(graph: &GraphView, holder: &Arc<Fact>, field: &str, consumers: Vec<Step>) -> Result<Vec<Step>, Error> {
    if holder.label() == Some(Label::DataContainer) {
        return columns::narrow(graph, holder, field, consumers);
    }
    if holder.label() == Some(Label::DataStructure) {
        let mut kept = Vec::new();
        for Step { link, .. } in consumers {
            kept.extend(narrow(graph, &link.other, field, steps::from_subject(graph, &link.other)?)?);
        }
        return Ok(kept);
    }
    let (shapes, mut checkouts, mut kept) = (shapes(graph, holder)?, Checkouts::new(graph.store)?, Vec::new());
    let places_of = |fact: &Fact| -> Vec<Place> {
        uses(fact).filter(|(used, _)| overlap(holder, used, field)).map(|(_, place)| place).collect()
    };
    let body = body_of(holder, &shapes);
    for step in consumers {
        let is_followed = Consumption::all_of(&step.link).iter().flatten().any(Consumption::is_followed);
        if is_followed || holder.label() == Some(Label::ApiEndpoint) {
            let sender = Some(step.clone()).filter(|it| consumers::sends(it, field));
            let sender = sender.map(|it| Step { note: Some("sends the field"), ..it });
            let reader = consumers::reader(step, &body, field).filter(|_| !is_only_taken(holder, field));
            kept.extend(reader.into_iter().chain(sender).min_by_key(|it| it.effect));
            continue;
        }
        let (edge, actor) = (&step.link.edge, &step.link.other);
        let stated = places_of(edge);
        if !stated.is_empty() {
            kept.push(Step { places: stated, note: Some("uses the field"), ..step });
            continue;
        }
        if edge.properties().contains_key("uses") && uses(edge).all(|(used, _)| used != WHOLE) {
            continue;
        }
        let mentioned = mentions::of(graph, &mut checkouts, &step.link, &[consumers::last(field).to_owned()])?;
        // A class knows the lines that use its fields, and the text tells which of those are this consumer's.
        let own_shapes = shapes.iter().filter(|shape| in_same_service(urn(shape), urn(actor)));
        let typed: Vec<_> = own_shapes.flat_map(|it| places_of(it)).filter(|it| mentioned.contains(it)).collect();
        kept.push(if !typed.is_empty() {
            Step { places: typed, note: Some("uses the field"), ..step }
        } else if !mentioned.is_empty() {
            let quality = step.quality.min(Quality::Medium);
            Step { places: mentioned, quality, note: Some("its code names the field"), ..step }
        } else {
            Step { effect: Effect::MayBreak, note: Some("its use of the field is not known"), ..step }
        });
    }
    Ok(kept)
}

/// The fields that an endpoint returns, or that any of a channel's shapes has.
fn body_of(holder: &Fact, shapes: &[Arc<Fact>]) -> Body {
    let fields: Vec<_> = shapes.iter().flat_map(|it| of(it)).collect();
    Body::new(texts(holder, "returns").chain(fields.iter().map(|it| it.name.as_str())))
}

fn is_only_taken(endpoint: &Fact, field: &str) -> bool {
    let returns = Body::of(endpoint, "returns");
    Body::of(endpoint, "takes").has(field) && !returns.is_unknown() && !returns.has(field)
}

/// The structures of a table's rows or of a channel's payloads, also of those that are routed to it.
pub fn shapes(graph: &GraphView, holder: &Arc<Fact>) -> Result<Vec<Arc<Fact>>, Error> {
    if holder.label() == Some(Label::DataStructure) {
        return Ok(vec![holder.clone()]);
    }
    let mut shapes = Vec::new();
    for (source, _) in steps::routed(graph, holder, Direction::In)? {
        shapes.extend(graph.links(urn(&source), Direction::Out, &[EdgeType::HasShape])?.into_iter().map(|it| it.other));
    }
    Ok(shapes)
}

pub fn of(structure: &Fact) -> Vec<Field> {
    let field = |text: &str| {
        let (name, kind) = text.split_once(": ").unwrap_or((text, ""));
        Field { name: name.to_owned(), kind: kind.to_owned() }
    };
    texts(structure, "fields").map(field).collect()
}

/// Whether two names are one field, or one lies within the other, as `ticket.price` does in `ticket`.
pub fn overlap(holder: &Fact, a: &str, b: &str) -> bool {
    // An ORM's `orderId` is the column `order_id`. A payload's keys are what they are.
    let is_table = holder.label() == Some(Label::DataContainer);
    a.split('.').zip(b.split('.')).all(|(a, b)| a == b || is_table && a.to_snake_case() == b.to_snake_case())
}

fn uses(fact: &Fact) -> impl Iterator<Item = (&str, Place)> {
    texts(fact, "uses").filter_map(|text| consumers::placed(text, &urn(fact).repo()))
}
