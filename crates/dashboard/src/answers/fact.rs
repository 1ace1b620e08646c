//! What the drawer shows of one node or edge.

use cr_graph::{EdgeType, Fact, Label, Urn, Witness};
use cr_grounding::Basis;
use cr_impact::TraceStep;
use cr_insight::{Direction, Entry, Filter};
use cr_review::Side;
use cr_scores::{Scope, Scorer, centre};
use serde_json::{Value, json};

use super::{Responder, radius};
use crate::card::{self, State};
use crate::{Error, source_link};

/// They are for comparing two versions, and tell a reader nothing.
const UNSHOWN: [&str; 3] = ["consumes", "outline", "uses"];

impl Responder<'_> {
    pub(super) fn fact(&mut self, id: &str) -> Result<Value, Error> {
        self.find(id)?.map_or(Ok(Value::Null), |fact| self.detail(&fact))
    }

    pub fn detail(&mut self, fact: &Fact) -> Result<Value, Error> {
        let id = self.mention(fact)?;
        let is_standing = self.cards[&id].state == State::Standing;
        let Entry { concerns, .. } = Entry::new(self.without_accepted(fact)?.into_owned(), String::new(), None);
        let properties = fact.properties().iter().filter(|(name, _)| !UNSHOWN.contains(&&***name));
        let texts = |value: &cr_graph::Value| value.items().iter().map(ToString::to_string).collect::<Vec<_>>();
        let mut detail = json!({
            "properties": Vec::from_iter(properties.map(|(name, value)| json!([name, texts(value)]))),
            "lastSeenCommit": fact.last_seen_commit(),
            "rule": rule(fact),
            "dispute": fact.verdict.dispute.map(|dispute| dispute.describe()),
            "evidence": fact.evidence,
            "concerns": concerns,
            "witnesses": self.witnesses(fact, &id)?,
            "scores": self.scores(fact, &id)?,
            "id": id,
        });
        if let Some(edge) = fact.edge().filter(|_| is_standing) {
            let mut ends = Vec::new();
            for urn in [&edge.from, &edge.to] {
                ends.extend(self.graph.node(urn)?.map(|node| self.mention(&node)).transpose()?);
            }
            detail["ends"] = ends.into();
            detail["isDerived"] =
                matches!(fact.witnesses.first().map(|it| it.grounding.basis()), Some(Basis::Derived(_))).into();
            if edge.kind == EdgeType::DependsOn {
                detail["crossings"] = self.crossings(edge)?.into();
            }
        } else if is_standing {
            detail["trace"] = self.trace(fact.key().anchor())?;
        }
        Ok(detail)
    }

    fn crossings(&mut self, dependency: &cr_graph::Edge) -> Result<Vec<Value>, Error> {
        let mut all = Vec::new();
        for it in self.crossings.behind(&self.graph, dependency)? {
            let providing =
                it.providing.iter().map(|fact| self.end(fact, &dependency.to)).collect::<Result<Vec<_>, _>>()?;
            let using = self.end(&it.using, &dependency.from)?;
            all.push(json!({ "thing": self.mention(&it.thing)?, "using": using, "providing": providing }));
        }
        Ok(all)
    }

    /// One end of a link, with its best line in the repository of `service`.
    fn end(&mut self, fact: &Fact, service: &Urn) -> Result<Value, Error> {
        let mut support = fact.witnesses.iter().filter(|it| it.stance.supports());
        let best = support.clone().find(|it| it.repo == service.repo()).or_else(|| support.next());
        let code = best.map(|it| self.checkouts.line_for(fact, it)).transpose()?.flatten();
        Ok(json!({ "id": self.mention(fact)?, "code": code, "by": best.map(witness) }))
    }

    /// One step far, for what starts something. The page goes on from there.
    fn trace(&mut self, urn: &Urn) -> Result<Value, Error> {
        let Some(node) = self.graph.node(urn)? else { return Ok(Value::Null) };
        let has = |key: &str, value: Option<&str>| {
            node.properties().get(key).is_some_and(|it| value.is_none() || it.as_str() == value)
        };
        let is_entry = match node.label() {
            Some(Label::ApiEndpoint) => has("direction", Some("inbound")),
            Some(Label::SystemProcess) => has("schedule", None),
            _ => !self.graph.links(urn, Direction::Out, &[EdgeType::ListensTo])?.is_empty(),
        };
        if !is_entry {
            return Ok(Value::Null);
        }
        let trace = cr_impact::trace_of(&self.graph, &node, &Filter::default(), 1)?;
        Ok(json!({ "steps": self.trace_steps(&trace.steps)?, "gaps": radius::shown(&trace.gaps) }))
    }

    fn trace_steps(&mut self, steps: &[TraceStep]) -> Result<Vec<Value>, Error> {
        let mut all = Vec::new();
        for step in steps {
            let Some(node) = self.graph.node(&step.thing.urn)? else { continue };
            all.push(json!({
                "action": step.action.shown(), "id": self.mention(&node)?, "quality": step.quality,
                "place": step.places.first(), "steps": self.trace_steps(&step.steps)?,
            }));
        }
        Ok(all)
    }

    fn scores(&mut self, fact: &Fact, id: &str) -> Result<Value, Error> {
        let scorer = match &self.scorer {
            Some(scorer) => scorer,
            None => self.scorer.insert(Scorer::new(self.graph.store, Scope::default())?),
        };
        let past = self.past.as_ref().and_then(|all| all.get(id)).map(|(_, past)| past);
        let links = |direction| self.graph.links(centre(fact), direction, EdgeType::ALL);
        let (incoming, outgoing) = (links(Direction::In)?, links(Direction::Out)?);
        let scores = scorer.score_among(fact, past, incoming.iter().chain(&outgoing).map(|it| &*it.edge).collect())?;
        Ok(json!({ "note": scores.note, "rows": scores.rows() }))
    }

    /// A disputed fact has sides that no witness of its own stands for, such as a value that a model displaced.
    fn witnesses(&mut self, fact: &Fact, id: &str) -> Result<Vec<Value>, Error> {
        let is_past = self.cards[id].state == State::Retracted;
        if fact.verdict.dispute.is_some()
            && let Some(dispute) = self.disputed()?.get(id)
        {
            return Ok(dispute.sides.iter().map(side).collect());
        }
        let mut all = Vec::new();
        for it in &fact.witnesses {
            // The checkout does not have the lines of a past fact.
            let code = if is_past { None } else { self.checkouts.line_for(fact, it)? };
            let says = it.grounding.basis().describe();
            all.push(json!({ "isFor": it.stance.supports(), "says": says, "code": code, "by": witness(it) }));
        }
        Ok(all)
    }

    /// Looks among standing, rejected and past facts.
    fn find(&mut self, id: &str) -> Result<Option<Fact>, Error> {
        if let Some(node) = self.graph.node(&Urn::verbatim(id))? {
            return Ok(Some(Fact::clone(&node)));
        }
        let start = Urn::verbatim(id.split(' ').next().unwrap_or_default());
        if let Some(link) =
            self.graph.links(&start, Direction::Out, EdgeType::ALL)?.iter().find(|it| card::id(&it.edge) == id)
        {
            return Ok(Some(Fact::clone(&link.edge)));
        }
        match self.disputed()?.get(id) {
            Some(rejected) => Ok(Some(rejected.entry.fact.clone())),
            None => self.mention_past(id),
        }
    }
}

/// Why it has its tier. With one kind of witness that is how it was found, and no rule of agreement.
fn rule(fact: &Fact) -> String {
    let support = || fact.witnesses.iter().filter(|it| it.stance.supports()).map(|it| &it.grounding);
    let is_of_one_source = |best: &&cr_grounding::Grounding| {
        best.quality() == fact.verdict.quality && support().all(|it| it.source() == best.source())
    };
    let Some(best) = support().next().filter(is_of_one_source) else { return fact.verdict.rule.describe().to_owned() };
    let how = match best.basis() {
        Basis::Derived(derivation) => derivation.describe(),
        basis => basis.describe().to_owned(),
    };
    match best.fallbacks() {
        [] => how,
        fallbacks => {
            let names: Vec<_> = fallbacks.iter().map(|it| format!("`{}`", it.as_str())).collect();
            format!("{how}, and one tier lower for {}", names.join(" and "))
        }
    }
}

pub(super) fn side(side: &Side) -> Value {
    json!({ "isFor": side.is_for, "says": side.says, "code": side.code, "by": side.witness.as_ref().map(witness) })
}

fn witness(it: &Witness) -> Value {
    let (mut witness, at) = (json!(it), it.commit.as_deref().zip(it.file.as_deref()));
    witness["url"] = json!(at.and_then(|(commit, file)| source_link::url(&it.repo, commit, file, it.line)));
    witness["env"] = json!(it.env);
    witness
}
