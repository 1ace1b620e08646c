//! Search, the two queues, orphans and policies.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cr_graph::{EdgeType, Fact, Scope, Urn};
use cr_insight::{Filter, Past};
use cr_review::{Disputed, review_disputed};
use cr_store::Selection;
use serde_json::{Value, json};

use super::{Responder, Wanted, fact::side, summary::usual_labels};
use crate::Error;
use crate::card::{self, State};

/// As many as a store can be asked for.
const ALL_FOUND: usize = i32::MAX as usize;

impl Responder<'_> {
    pub(super) fn search(&mut self, wanted: Wanted) -> Result<Value, Error> {
        let (store, text, labels) = (self.graph.store, wanted.text.to_lowercase(), wanted.labels());
        let mut nodes = match wanted.repo {
            _ if !text.is_empty() => store.search(&text, ALL_FOUND)?,
            Some(repo) => store.facts(Selection::Repository(repo))?.facts,
            None if !labels.is_empty() => store.facts(Selection::Labelled(&labels))?.facts,
            None if wanted.is_usual => store.facts(Selection::Labelled(&usual_labels()))?.facts,
            None => store.facts(Selection::All)?.facts,
        };
        nodes.retain(|it| it.node().is_some() && !it.verdict.is_rejected());
        nodes.extend(self.disputed()?.values().map(|it| &it.entry.fact).filter(|it| it.verdict.is_rejected()).cloned());
        let urns: Vec<_> = nodes.iter().map(|it| it.key().anchor().clone()).collect();
        self.read_homes(&urns)?;
        let mut found = Vec::new();
        for node in nodes.iter().filter(|it| it.node().is_some()) {
            found.push(self.mention(node)?);
        }
        if !wanted.has_no_history {
            for id in Vec::from_iter(self.past()?.keys().cloned()) {
                found.extend(self.mention_past(&id)?.map(|_| id));
            }
        }
        Ok(found.into())
    }

    /// Reads the owners of the services and repositories of these nodes together.
    fn read_homes(&self, urns: &[Urn]) -> Result<(), Error> {
        let homes = urns.iter().flat_map(|urn| {
            [Urn::service(Scope { repo: &urn.repo(), service: &urn.service_path() }), Urn::repository(&urn.repo())]
        });
        let homes = Vec::from_iter(BTreeSet::from_iter(homes));
        Ok(self.graph.read_ahead(&homes, &[EdgeType::Owns, EdgeType::OwnsRepository])?)
    }

    pub fn past(&mut self) -> Result<&BTreeMap<String, (Fact, Past)>, Error> {
        if self.past.is_none() {
            let mut past = BTreeMap::new();
            for it in self.graph.store.history()?.into_iter().filter(|it| it.fact.node().is_some()) {
                let id = card::id(&it.fact);
                if self.graph.node(it.fact.key().anchor())?.is_none() && !self.disputed()?.contains_key(&id) {
                    past.insert(id, (it.fact, Past { ending: it.ending, commit: it.commit }));
                }
            }
            self.past = Some(past);
        }
        Ok(self.past.get_or_insert_default())
    }

    pub(super) fn mention_past(&mut self, id: &str) -> Result<Option<Fact>, Error> {
        let Some(fact) = self.past()?.get(id).map(|(fact, _)| fact.clone()) else { return Ok(None) };
        self.mention(&fact)?;
        self.cards.entry(id.to_owned()).and_modify(|card| card.state = State::Retracted);
        Ok(Some(fact))
    }

    /// By id, the rejected ones too.
    pub fn disputed(&mut self) -> Result<&HashMap<String, Disputed>, Error> {
        if self.disputes.is_none() {
            let all = review_disputed(self.graph.store, &Filter::default())?;
            self.disputes = Some(all.into_iter().map(|it| (card::id(&it.entry.fact), it)).collect());
        }
        Ok(self.disputes.get_or_insert_default())
    }

    pub(super) fn review(&mut self) -> Result<Value, Error> {
        let (mut review, mut items) =
            (cr_review::review_pending(self.graph.store, &Filter::default(), self.now)?, Vec::new());
        review.name_teams(self.graph.store)?;
        self.read_homes(&Vec::from_iter(review.items.iter().map(|it| it.fact.key().anchor().clone())))?;
        for entry in &review.items {
            let id = self.mention(&entry.fact)?;
            items.extend(entry.concerns.iter().map(|concern| json!({ "id": id, "concern": concern })));
        }
        Ok(json!({ "items": items, "accepted": review.accepted }))
    }

    pub(super) fn disputes(&mut self) -> Result<Value, Error> {
        let mut items = Vec::new();
        for it in review_disputed(self.graph.store, &Filter::default())? {
            let (id, sides) = (self.mention(&it.entry.fact)?, it.sides.iter().map(side).collect::<Vec<_>>());
            items.push(json!({ "id": id, "reason": it.reason, "suggestion": it.suggestion, "witnesses": sides }));
        }
        Ok(items.into())
    }

    pub(super) fn orphans(&mut self, wanted: Wanted) -> Result<Value, Error> {
        let (filter, mut items) = (Filter { repo: wanted.repo.map(str::to_owned), ..Filter::default() }, Vec::new());
        for it in cr_impact::orphans(self.graph.store, &filter)?.orphans {
            let id = self.mention(&it.node)?;
            items.push(json!({ "id": id, "heading": it.kind.shown(), "writers": it.writers, "gaps": it.gaps }));
        }
        Ok(items.into())
    }

    /// A policy that cannot be checked does not keep the other views from being written.
    pub(super) fn policies(&mut self) -> Result<Value, Error> {
        let (store, here) = (self.graph.store, std::env::current_dir().ok());
        let found = cr_policy::find(store, &cr_policy::Search { here: here.as_deref(), ..Default::default() });
        let report = match found.and_then(|found| cr_policy::check(store, &found, &Default::default(), self.now)) {
            Ok(report) => report,
            Err(cr_policy::Error::NoPolicies) => return Ok(json!({ "policies": [] })),
            Err(error) => return Ok(json!({ "policies": [], "error": error.to_string() })),
        };
        let violations = report.policies.iter().flat_map(|it| it.violations.iter().chain(&it.unknown));
        for urn in violations.filter_map(|it| it.urn.as_deref()) {
            self.graph.node(&Urn::verbatim(urn))?.map(|node| self.mention(&node)).transpose()?;
        }
        Ok(json!({ "policies": report.policies }))
    }
}
