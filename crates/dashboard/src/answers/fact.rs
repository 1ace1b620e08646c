//! What the drawer shows of one node or edge.

use cr_graph::{EdgeType, Fact, Urn, Witness};
use cr_insight::{Direction, Entry, Testimony};
use cr_store::Selection;
use serde_json::{Value, json};

use super::Desk;
use crate::{Error, card, source_link};

impl Desk<'_> {
    pub(super) fn fact(&mut self, id: &str) -> Result<Value, Error> {
        let id = self.find(id)?;
        let Entry { fact, concerns, .. } = Entry::new(self.facts[&id].clone(), String::new(), None);
        let home = self.web.home(fact.key().anchor(), fact.witnesses.first().and_then(|it| it.file.as_deref()))?;
        // What several services share lies in none of them.
        let home = if fact.evidence.merged_from.is_empty() { home } else { Default::default() };
        let properties = fact
            .properties()
            .iter()
            .map(|(name, value)| json!([name, value.items().iter().map(ToString::to_string).collect::<Vec<_>>()]));
        Ok(json!({
            "properties": properties.collect::<Vec<_>>(),
            "service": home.service,
            "teams": home.teams,
            "lastSeenCommit": fact.last_seen_commit(),
            "rule": fact.verdict.rule.describe(),
            "dispute": fact.verdict.dispute.map(|dispute| dispute.describe()),
            "evidence": fact.evidence,
            "concerns": concerns,
            "witnesses": self.testimonies(&fact.witnesses, self.cards[&id].is_past)?,
            "id": id,
        }))
    }

    /// The checkout does not have the lines of a past fact.
    pub(super) fn testimonies(&mut self, witnesses: &[Witness], is_past: bool) -> Result<Vec<Value>, Error> {
        let mut all = Vec::new();
        for witness in witnesses {
            let code = if is_past { None } else { self.checkouts.line_of(witness)? };
            let mut testimony =
                json!(Testimony { witness: witness.clone(), how: witness.grounding.basis().describe(), code });
            let at = witness.commit.as_deref().zip(witness.file.as_deref());
            testimony["url"] =
                json!(at.and_then(|(commit, file)| source_link::url(&witness.repo, commit, file, witness.line)));
            all.push(testimony);
        }
        Ok(all)
    }

    /// Looks among standing, rejected and past facts, and returns the id that the fact has now.
    fn find(&mut self, id: &str) -> Result<String, Error> {
        if self.facts.contains_key(id) {
            return Ok(id.to_owned());
        }
        if let Some(node) = self.web.node(&Urn::verbatim(id))? {
            return self.mention(&node);
        }
        let start = Urn::verbatim(id.split(' ').next().unwrap_or_default());
        let is_it = |fact: &Fact| card::id(fact) == id;
        if let Some(link) = self.web.links(&start, Direction::Out, EdgeType::ALL)?.iter().find(|it| is_it(&it.edge)) {
            return self.mention(&link.edge);
        }
        if let Some(rejected) = self.web.store.facts(Selection::Disputed)?.rejected.iter().find(|it| is_it(it)) {
            return self.mention(rejected);
        }
        self.past_nodes("")?;
        self.cards.retain(|known, _| known == id);
        self.cards.contains_key(id).then(|| id.to_owned()).ok_or_else(|| Error::UnknownFact(id.to_owned()))
    }
}
