//! Follows steps outward: nearest first, and among equally near paths the surest.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use cr_graph::{Fact, Label, Urn};
use cr_grounding::Quality;
use cr_insight::Filter;

use crate::{
    Dependent, Effect, Error, GraphView, Thing,
    answer::Reach,
    graph::{name, urn},
    steps::{self, Step},
};

/// A step, with the quality and effect of the whole path that ends in it.
struct Path {
    step: Step,
    depth: usize,
    parent: Urn,
    through: Vec<String>,
}

/// A step that fails the filter's tier, source, extractor or environment is not taken. Label and repository only choose
/// what is listed, as a path to an endpoint leads through functions.
pub fn walk(
    graph: &GraphView,
    subject: &Arc<Fact>,
    first: Vec<Step>,
    filter: &Filter,
    depth: usize,
) -> Result<Reach, Error> {
    let of_steps = Filter { labels: Vec::new(), repo: None, ..filter.clone() };
    let of_rows = Filter { labels: filter.labels.clone(), repo: filter.repo.clone(), ..Filter::default() };
    let mut queue = Queue::default();
    first
        .into_iter()
        .for_each(|step| queue.push(Path { step, depth: 1, parent: urn(subject).clone(), through: vec![] }));

    let (mut reached, mut expanded) = (HashSet::from([urn(subject).clone()]), HashSet::new());
    let (mut dependents, mut left_out, mut goes_further) = (Vec::new(), HashSet::new(), false);
    while let Some(path) = queue.pop() {
        let (step, node) = (&path.step, &path.step.link.other);
        // Each direct use is listed; further out, only the first path to a node.
        let is_listed = step.relation.is_some() && (path.depth == 1 || !reached.contains(urn(node)));
        if urn(node) == urn(subject) || step.relation.is_some() && !is_listed && expanded.contains(&step.visit()) {
            continue;
        }
        if path.depth > depth {
            goes_further |= is_listed;
            continue;
        }
        if !of_steps.accepts(&step.link.edge, &[]) || filter.quality_at_least.is_some_and(|it| step.quality < it) {
            left_out.insert(urn(node).clone());
            continue;
        }
        if is_listed {
            reached.insert(urn(node).clone());
            if of_rows.accepts(&step.link.edge, node.label().as_slice()) {
                dependents.push(path.to_dependent(graph)?);
            } else {
                left_out.insert(urn(node).clone());
            }
        }
        if expanded.insert(step.visit()) {
            steps::after(graph, step)?.into_iter().for_each(|next| queue.push(path.extended(next)));
        }
    }
    for dependent in &dependents {
        left_out.remove(&dependent.thing.urn);
    }
    dependents.sort_by_cached_key(|it| (it.depth, it.effect, it.home.service.clone(), it.places.clone()));
    Ok(Reach { dependents, filtered_out: left_out.len(), goes_further })
}

impl Step {
    pub(crate) fn visit(&self) -> (Urn, steps::Flow, String) {
        let jobs = steps::jobs(&self.link.edge).filter(|_| self.flow == steps::Flow::Downstream);
        (urn(&self.link.other).clone(), self.flow, jobs.collect())
    }
}

impl Path {
    fn extended(&self, next: Step) -> Self {
        let next = next.coming_from(urn(&self.step.on));
        let (node, depth) = (&self.step.link.other, self.depth + usize::from(next.relation.is_some()));
        let (parent, mut through) = match self.step.relation {
            Some(_) => (urn(node).clone(), Vec::new()),
            None => (self.parent.clone(), self.through.clone()),
        };
        through.extend(next.relation.is_none().then(|| name(&next.link.other).to_owned()));
        let (quality, effect) = (self.step.quality.min(next.quality), self.step.effect.max(next.effect));
        let note = next.note.or(self.step.note.filter(|_| self.step.relation.is_none()));
        Self { step: Step { quality, effect, note, ..next }, depth, parent, through }
    }

    fn to_dependent(&self, graph: &GraphView) -> Result<Dependent, Error> {
        let Step { link, on, relation, quality, effect, places, note, .. } = self.step.clone();
        // A shared channel or table lies in no one service, so it is shown with the one that uses it here.
        let is_shared = matches!(link.other.label(), Some(Label::MessageChannel | Label::DataContainer));
        let file = places.first().and_then(|place| place.file.as_deref());
        Ok(Dependent {
            thing: Thing::of(&link.other),
            depth: self.depth,
            parent: self.parent.clone(),
            relation: relation.unwrap_or_default(),
            on: Thing::of(&on),
            through: self.through.clone(),
            home: graph.home(urn(if is_shared { &link.edge } else { &link.other }), file)?,
            places,
            quality,
            effect,
            note,
            edge: link.edge,
            node: link.other,
        })
    }
}

#[derive(Default)]
struct Queue {
    paths: BTreeMap<(usize, Effect, Reverse<Quality>, usize), Path>,
    pushed: usize,
}

impl Queue {
    fn push(&mut self, path: Path) {
        self.pushed += 1;
        self.paths.insert((path.depth, path.step.effect, Reverse(path.step.quality), self.pushed), path);
    }

    fn pop(&mut self) -> Option<Path> {
        self.paths.pop_first().map(|(_, path)| path)
    }
}
