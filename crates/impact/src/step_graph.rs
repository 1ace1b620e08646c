//! The steps that a walk can take, each once, for a reader that walks them itself under any filter.
//!
//! The answers for all subjects together grow with the square of a graph. Their steps grow with the graph.

use std::{collections::HashMap, sync::Arc};

use cr_graph::{EdgeType, Fact, Urn};
use cr_grounding::Quality;

use crate::{
    Effect, Error, Gap, GraphView, Link, gaps,
    graph::urn,
    steps::{self, Flow, Step},
};

#[derive(Default)]
pub struct StepGraph {
    steps: Vec<Numbered>,
    /// Many steps have the same ones after them.
    lists: Vec<Vec<usize>>,
    step_numbers: HashMap<Identity, usize>,
    list_numbers: HashMap<Vec<usize>, usize>,
    visits: HashMap<(Urn, Flow, String), usize>,
}

struct Numbered {
    step: Step,
    visit: usize,
    next: Option<usize>,
    /// How many listed steps may follow it.
    left: Option<usize>,
}

/// The edge, the two nodes, and how the step is judged.
type Identity =
    ((Urn, Option<(EdgeType, Urn, Option<String>)>), [Urn; 2], [Option<&'static str>; 2], Flow, Quality, bool);

pub struct KnownStep<'a> {
    pub link: &'a Link,
    pub on: &'a Fact,
    /// `None` for a step that is passed through without being listed or counted.
    pub relation: Option<&'static str>,
    pub quality: Quality,
    pub effect: Effect,
    pub note: Option<&'static str>,
    /// Of the steps that share this number, a walk goes on only from the first that it takes.
    pub visit: usize,
    /// The list of the steps after it. `None` beyond the depth that was asked for.
    pub next: Option<usize>,
}

impl StepGraph {
    /// Adds all that lies within `depth` of a subject. Returns the list of its first steps, and what could hide another.
    pub fn add(&mut self, graph: &GraphView, subject: &Arc<Fact>, depth: usize) -> Result<(usize, Vec<Gap>), Error> {
        let first = self.list(steps::from_subject(graph, subject)?);
        let mut pending: Vec<_> = self.lists[first].iter().map(|&at| (at, depth.saturating_sub(1))).collect();
        while let Some((at, left)) = pending.pop() {
            if self.steps[at].left >= Some(left) {
                continue;
            }
            let next = match self.steps[at].next {
                Some(next) => next,
                None => {
                    let step = &self.steps[at].step;
                    let after =
                        steps::after(graph, step)?.into_iter().map(|it| it.coming_from(urn(&step.on))).collect();
                    self.list(after)
                }
            };
            (self.steps[at].next, self.steps[at].left) = (Some(next), Some(left));
            let costs = |at: usize| usize::from(self.steps[at].step.relation.is_some());
            pending.extend(self.lists[next].iter().filter_map(|&at| Some((at, left.checked_sub(costs(at))?))));
        }
        Ok((first, gaps::around(graph, subject)?))
    }

    pub fn steps(&self) -> impl Iterator<Item = KnownStep<'_>> {
        self.steps.iter().map(|Numbered { step, visit, next, .. }| {
            let Step { link, on, relation, quality, effect, note, .. } = step;
            let (relation, quality, effect, note) = (*relation, *quality, *effect, *note);
            KnownStep { link, on, relation, quality, effect, note, visit: *visit, next: *next }
        })
    }

    /// Each has positions in [`Self::steps`].
    pub fn lists(&self) -> &[Vec<usize>] {
        &self.lists
    }

    fn list(&mut self, steps: Vec<Step>) -> usize {
        let numbers: Vec<_> = steps.into_iter().map(|step| self.number(step)).collect();
        *self.list_numbers.entry(numbers).or_insert_with_key(|numbers| {
            self.lists.push(numbers.clone());
            self.lists.len() - 1
        })
    }

    fn number(&mut self, step: Step) -> usize {
        let Link { edge, other } = &step.link;
        let end = edge.edge().map(|it| (it.kind, it.to.clone(), it.variant().map(str::to_owned)));
        let nodes = [urn(other).clone(), urn(&step.on).clone()];
        let is_sure = step.effect == Effect::Breaks;
        let identity = ((urn(edge).clone(), end), nodes, [step.relation, step.note], step.flow, step.quality, is_sure);
        *self.step_numbers.entry(identity).or_insert_with(|| {
            let count = self.visits.len();
            let visit = *self.visits.entry(step.visit()).or_insert(count);
            self.steps.push(Numbered { step, visit, next: None, left: None });
            self.steps.len() - 1
        })
    }
}
