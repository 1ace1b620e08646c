//! What lies around a node: the steps from which the page finds its dependents, and its edges.

use std::collections::BTreeMap;

use cr_graph::{EdgeType, Urn};
use cr_impact::{Effect, Gap, StepGraph};
use cr_insight::Direction;
use serde_json::{Map, Value, json};

use super::{MAX_DEPTH, Responder};
use crate::Error;

const MAX_GAPS: usize = 50;

impl Responder<'_> {
    pub(super) fn blast(&mut self, id: Option<&str>) -> Result<Value, Error> {
        let centres = match id {
            Some(id) => Vec::from_iter(self.graph.node(&Urn::verbatim(id))?),
            None => self.graph.nodes(),
        };
        let (mut graph, mut subjects, mut aliases) = (StepGraph::default(), Map::new(), Map::new());
        // Most subjects of a repository have the same gaps.
        let (mut gap_lists, mut gap_numbers) = (Vec::new(), BTreeMap::new());
        for centre in &centres {
            let (first, gaps) = graph.add(&self.graph, centre, MAX_DEPTH)?;
            let gaps = *gap_numbers.entry(gaps).or_insert_with_key(|gaps| {
                gap_lists.push(shown(gaps));
                gap_lists.len() - 1
            });
            let (id, mut edges) = (self.mention(centre)?, Vec::new());
            for direction in [Direction::In, Direction::Out] {
                for link in self.graph.links(centre.key().anchor(), direction, EdgeType::ALL)? {
                    edges.push(json!([
                        self.mention(&link.edge)?,
                        self.mention(&link.other)?,
                        direction == Direction::In
                    ]));
                }
            }
            aliases.extend(centre.urns().skip(1).map(|former| (former.to_string(), id.as_str().into())));
            subjects.insert(id, json!({ "first": first, "gaps": gaps, "edges": edges }));
        }
        let mut steps = Vec::new();
        for step in graph.steps() {
            let (node, edge, on) =
                (self.mention(&step.link.other)?, self.mention(&step.link.edge)?, self.mention(step.on)?);
            let may_break = step.effect == Effect::MayBreak;
            steps.push(json!([
                node,
                edge,
                on,
                step.relation,
                step.quality,
                may_break,
                step.note,
                step.visit,
                step.next
            ]));
        }
        let mut answer = json!({ "lists": graph.lists(), "aliases": aliases });
        (answer["subjects"], answer["steps"], answer["gaps"]) = (subjects.into(), steps.into(), gap_lists.into());
        Ok(answer)
    }
}

pub(super) fn shown(gaps: &[Gap]) -> Value {
    let gap = |it: &Gap| json!({ "kind": it.kind.shown(), "name": it.name, "reason": it.reason, "place": it.place });
    let open = gaps.iter().filter(|it| it.is_open()).count();
    json!({ "count": gaps.len(), "open": open, "first": Vec::from_iter(gaps.iter().take(MAX_GAPS).map(gap)) })
}
