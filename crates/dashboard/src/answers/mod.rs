//! The questions that the page asks. `web/js/types.d.ts` describes the answers.
//!
//! The page alone applies the filters, served and offline alike. A server may leave out only what they would hide.

mod fact;
mod lists;
mod map;
mod radius;
mod summary;

use std::collections::{BTreeMap, HashMap};
use std::time::SystemTime;

use cr_graph::{Fact, Label};
use cr_impact::{Crossings, GraphView};
use cr_insight::{Checkouts, Past};
use cr_review::Disputed;
use cr_scores::Scorer;
use serde_json::{Value, json};

use crate::{
    Error,
    card::{self, Card},
    groups::{Fleet, Grouping},
};

pub const MAX_DEPTH: usize = 4;

#[derive(Clone, Copy)]
pub enum Question<'a> {
    Summary(Wanted<'a>),
    Map {
        grouping: Option<Grouping>,
        open: &'a str,
    },
    /// Without an id, for every node.
    Blast {
        id: Option<&'a str>,
    },
    Fact {
        id: &'a str,
    },
    Search(Wanted<'a>),
    Review,
    Disputes,
    Orphans(Wanted<'a>),
    Policies,
}

/// What a server can tell of the nodes that the page will show. The default is all of them.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// A part of the name.
    text: &'a str,
    /// Its full name.
    repo: Option<&'a str>,
    labels: &'a str,
    /// Neither structural nodes nor the history.
    is_usual: bool,
    has_no_history: bool,
    /// No filter looks at witnesses.
    is_coarse: bool,
}

impl<'a> Question<'a> {
    pub fn named(name: &str, parameters: &'a HashMap<String, String>) -> Option<Self> {
        let text = |key| parameters.get(key).map_or("", String::as_str);
        let wanted = Wanted {
            text: text("q"),
            repo: Some(text("repo")).filter(|it| !it.is_empty()),
            labels: text("label"),
            is_usual: ["q", "label", "extractor"].iter().all(|key| text(key).is_empty()),
            has_no_history: text("history").is_empty(),
            is_coarse: ["repo", "extractor", "env"].iter().all(|key| text(key).is_empty()),
        };
        Some(match name {
            "summary" => Self::Summary(wanted),
            "map" => {
                let (grouping, open) = text("id").split_once(' ').unwrap_or((text("id"), ""));
                Self::Map { grouping: Grouping::named(grouping), open }
            }
            "blast" => Self::Blast { id: Some(text("id")) },
            "fact" => Self::Fact { id: text("id") },
            "search" => Self::Search(wanted),
            "review" => Self::Review,
            "disputes" => Self::Disputes,
            "orphans" => Self::Orphans(wanted),
            "policies" => Self::Policies,
            _ => return None,
        })
    }
}

impl Wanted<'_> {
    fn labels(self) -> Vec<Label> {
        self.labels.split(',').filter_map(|label| label.parse().ok()).collect()
    }
}

/// Answers name facts by id, and share the cards that stand behind the ids.
pub struct Responder<'a> {
    pub graph: GraphView<'a>,
    checkouts: Checkouts<'a>,
    cards: BTreeMap<String, Card>,
    crossings: Crossings,
    now: SystemTime,
    /// Each of these is read when it is first needed.
    fleet: Option<Fleet>,
    disputes: Option<HashMap<String, Disputed>>,
    scorer: Option<Scorer<'a>>,
    /// The retracted nodes, each as it last stood.
    past: Option<BTreeMap<String, (Fact, Past)>>,
}

impl<'a> Responder<'a> {
    pub fn new(graph: GraphView<'a>) -> Result<Self, Error> {
        let (checkouts, now) = (Checkouts::new(graph.store)?, SystemTime::now());
        let (cards, crossings, fleet, disputes, scorer, past) = Default::default();
        Ok(Self { graph, checkouts, cards, crossings, now, fleet, disputes, scorer, past })
    }

    /// Null if the graph has nothing with that id.
    pub fn answer(&mut self, question: Question) -> Result<Value, Error> {
        match question {
            Question::Summary(wanted) => self.summary(wanted),
            Question::Map { grouping, open } => self.map(grouping, open),
            Question::Blast { id } => self.blast(id),
            Question::Fact { id } => self.fact(id),
            Question::Search(wanted) => self.search(wanted),
            Question::Review => self.review(),
            Question::Disputes => self.disputes(),
            Question::Orphans(wanted) => self.orphans(wanted),
            Question::Policies => self.policies(),
        }
    }

    /// The answers under their keys, with the cards that have been mentioned since the last part.
    pub fn part(&mut self, answers: impl IntoIterator<Item = (String, Value)>) -> Value {
        let mut part = json!({ "cards": std::mem::take(&mut self.cards) });
        part["answers"] = answers.into_iter().collect();
        part
    }

    /// Returns the fact's id, and sees to it that its card goes with the answer.
    fn mention(&mut self, fact: &Fact) -> Result<String, Error> {
        let id = card::id(fact);
        if !self.cards.contains_key(&id) {
            let needs_review = self.without_accepted(fact)?.needs_review();
            self.cards.insert(id.clone(), Card::new(&self.graph, fact, needs_review)?);
        }
        Ok(id)
    }

    fn without_accepted<'f>(&self, fact: &'f Fact) -> Result<std::borrow::Cow<'f, Fact>, Error> {
        let mut fact = std::borrow::Cow::Borrowed(fact);
        if fact.needs_review() {
            cr_review::drop_accepted(self.graph.store, std::slice::from_mut(fact.to_mut()), self.now)?;
        }
        Ok(fact)
    }
}
