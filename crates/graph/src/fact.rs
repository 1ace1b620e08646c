//! A node or edge with everything that is known about it.

use cr_grounding::{Evidence, Flag, Grounding, Stance, Verdict};
use rustc_hash::FxHashMap;

use crate::review_id;
use crate::{Edge, FactKey, Folded, Label, Node, Observation, Properties, Ruling, Subject, Urn, map_all, merge};

/// Both lists hold nodes and then edges, sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub facts: Vec<Fact>,
    /// Retracted by a declaration, and kept to be shown as disputed.
    pub rejected: Vec<Fact>,
}

impl FromIterator<Fact> for Graph {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Self {
        let (rejected, facts) = facts.into_iter().partition(|fact| fact.verdict.is_rejected());
        Self { facts, rejected }
    }
}

/// Only the fold makes these, so each has a grounding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fact {
    pub entity: Entity,
    pub verdict: Verdict,
    pub evidence: Evidence,
    pub review: Vec<ReviewItem>,
    /// Supporting ones first, by tier, repository, file and line.
    pub witnesses: Vec<Witness>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entity {
    Node(Node),
    Edge(Edge),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    pub grounding: Grounding,
    pub stance: Stance,
    pub repo: String,
    pub commit: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub env: Option<String>,
    /// Its own account of the properties, kept only if the fact is disputed. A contradiction may have a `because`.
    pub says: Properties,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewItem {
    /// Stays the same when lines move.
    pub id: String,
    pub flag: Flag,
    pub repo: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Fact {
    pub fn key(&self) -> FactKey<'_> {
        match &self.entity {
            Entity::Node(node) => FactKey::Node(&node.urn),
            Entity::Edge(edge) => edge.key(),
        }
    }

    pub fn node(&self) -> Option<&Node> {
        match &self.entity {
            Entity::Node(node) => Some(node),
            Entity::Edge(_) => None,
        }
    }

    pub fn edge(&self) -> Option<&Edge> {
        match &self.entity {
            Entity::Node(_) => None,
            Entity::Edge(edge) => Some(edge),
        }
    }

    pub fn label(&self) -> Option<Label> {
        self.node().map(|node| node.label)
    }

    pub fn properties(&self) -> &Properties {
        match &self.entity {
            Entity::Node(Node { properties, .. }) | Entity::Edge(Edge { properties, .. }) => properties,
        }
    }

    /// A node's own URN, and those that were welded into it.
    pub fn urns(&self) -> impl Iterator<Item = Urn> {
        let own = self.node().map(|node| node.urn.clone());
        own.into_iter().chain(self.evidence.merged_from.iter().map(|urn| Urn::verbatim(urn)))
    }

    pub fn needs_review(&self) -> bool {
        !self.review.is_empty()
    }

    pub fn last_seen_commit(&self) -> Option<&str> {
        self.witnesses.first()?.commit.as_deref()
    }
}

impl Folded<'_> {
    pub fn to_graph(&self) -> Graph {
        map_all(self.rulings(), Ruling::to_fact).into_iter().collect()
    }
}

impl Ruling<'_> {
    pub fn to_fact(&self) -> Fact {
        let mut support: Vec<_> = self.support().collect();
        support.sort_by_key(|observation| self.precedence(observation));
        let properties = merge::properties(&support);
        let entity = match self.key() {
            FactKey::Node(urn) => {
                let node = self.node().expect("a ruling on a node has a supporting observation of a node");
                Entity::Node(Node { urn: urn.clone(), label: node.label, name: node.name.clone(), properties })
            }
            FactKey::Edge { from, kind, to, .. } => {
                Entity::Edge(Edge { kind, from: from.clone(), to: to.clone(), properties })
            }
        };
        let merged_from = support.iter().filter_map(|observation| match &observation.subject {
            Subject::Node(node) if &node.urn != self.key().anchor() => Some(node.urn.to_string()),
            _ => None,
        });
        let is_disputed = self.verdict().dispute.is_some();
        let mut witnesses: Vec<_> =
            self.observations().iter().map(|observation| witness(observation, is_disputed)).collect();
        witnesses.dedup();
        Fact {
            entity,
            verdict: self.verdict(),
            evidence: Evidence::gather(support.iter().map(|observation| &observation.grounding), merged_from.collect()),
            review: self.review_items(),
            witnesses,
        }
    }

    fn review_items(&self) -> Vec<ReviewItem> {
        let mut flags = self.flags();
        flags.sort_by(|(a, at_a), (b, at_b)| order(a, at_a).cmp(&order(b, at_b)));
        flags.dedup_by(|(later, at_later), (kept, at_kept)| {
            let is_repeat = later.is_like(kept) && place(at_later) == place(at_kept);
            if is_repeat && !at_later.is_moot && later.context.verb != kept.context.verb {
                kept.context.verb = None;
            }
            is_repeat
        });

        // Equal flags in one file are told apart by their order, which moving lines leaves alone. One that is answered keeps
        // its number, or the next would take its id.
        let mut seen = FxHashMap::default();
        let item = |(flag, at): (Flag, &Observation)| {
            let alike = review_id::likeness(&at.repo, at.file.as_deref(), &flag.code, &flag.detail);
            let ordinal: &mut u32 = seen.entry(alike.clone()).or_default();
            *ordinal += 1;
            let id = review_id::of(self.key(), &alike, *ordinal);
            (!at.is_moot).then(|| ReviewItem { id, flag, repo: at.repo.clone(), file: at.file.clone(), line: at.line })
        };
        flags.into_iter().filter_map(item).collect()
    }
}

fn order<'a>(flag: &'a Flag, at: &'a Observation) -> impl Ord + 'a {
    (place(at), &flag.code, &flag.detail, flag.could_hide(), at.is_moot, flag)
}

fn place(observation: &Observation) -> (&str, Option<&str>, Option<u32>) {
    (&observation.repo, observation.file.as_deref(), observation.line)
}

fn witness(observation: &Observation, is_disputed: bool) -> Witness {
    Witness {
        grounding: observation.grounding.clone(),
        stance: observation.stance,
        repo: observation.repo.clone(),
        commit: observation.commit.clone(),
        file: observation.file.clone(),
        line: observation.line,
        env: observation.env.clone(),
        says: observation.subject.properties().filter(|_| is_disputed).cloned().unwrap_or_default(),
    }
}
