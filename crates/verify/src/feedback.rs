//! Turns "this fact is wrong, see here" into the lines of `coderadius.yaml` that reject it.

use cr_graph::{EdgeType as E, Fact, Label, Node, Urn};
use cr_insight::Filter;
use cr_scores::{Brief, is_observed};
use cr_store::Store;
use serde::Serialize;
use serde_json::json;

use crate::index::State;
use crate::{Error, Index, Verdict, claims};

const REJECTABLE: [E; 7] = [E::Calls, E::Reads, E::Writes, E::PublishesTo, E::ListensTo, E::Runs, E::DependsOn];

#[derive(Debug, Serialize)]
pub struct Feedback {
    pub fact: Brief,
    /// The repository whose `coderadius.yaml` takes the lines.
    pub repo: String,
    pub paste: String,
}

impl Feedback {
    /// `fact` is a claim or a name. `see` is the place that shows it to be wrong; give that, or `because`.
    pub fn on(store: &dyn Store, fact: &str, see: Option<&str>, because: Option<&str>) -> Result<Self, Error> {
        let given = |text: Option<&str>| text.filter(|it| !it.trim().is_empty()).map(str::to_owned);
        let reason =
            Vec::from_iter(given(because).into_iter().chain(given(see).map(|it| format!("see {it}")))).join("; ");
        if reason.is_empty() {
            return Err(Error::Feedback("say where it shows with --see, or why it is wrong with --because".to_owned()));
        }
        match Self::on_claim(&Index::load(store)?, fact, &reason)? {
            Some(feedback) => Ok(feedback),
            None => Self::on_node(&cr_insight::find(store, fact, &Filter::default())?.fact, &reason),
        }
    }

    /// `None` if the text is not one claim in a plain form.
    fn on_claim(index: &Index, text: &str, because: &str) -> Result<Option<Self>, Error> {
        let stated = claims::in_plain_form(text, index);
        let [claim] = &stated[..] else { return Ok(None) };
        let found = index.judge(&claims::Claim { is_negated: false, ..claim.clone() });
        let stands = found.state == State::Standing && !found.edges.is_empty();
        if !stands {
            let cure = if found.verdict == Verdict::Ambiguous { "" } else { ", so there is nothing to reject" };
            return Err(Error::Feedback(format!("`{text}` is {}: {}{cure}", found.verdict, found.reason)));
        }
        let (first, object) = (&index.records[found.path[0]].fact, &index.records[found.objects[0]].fact);
        let edge =
            first.edge().filter(|it| REJECTABLE.contains(&it.kind) && claim.relation != claims::Relation::Reaches);
        match edge.and_then(|edge| Some((edge, index.node(index.id_of(&edge.to)?)))) {
            Some((edge, target)) => {
                let mut lines = entity(target, service_of(&edge.from), because);
                lines.insert(2, format!("    edge: {}", edge.kind));
                lines.extend(edge.variant().map(|via| format!("      via: {via}")));
                Ok(Some(Self::new(first, &edge.from.repo(), lines)))
            }
            None if claim.relation == claims::Relation::Serves => Self::on_node(object, because).map(Some),
            None => Err(Error::Feedback(format!(
                "coderadius.yaml cannot reject `{}`; name a call, a read, a write, a message or a dependency, or the thing itself",
                claim.relation
            ))),
        }
    }

    fn on_node(fact: &Fact, because: &str) -> Result<Self, Error> {
        let Some((node, witness)) = fact.node().zip(fact.witnesses.iter().find(|it| !is_observed(it))) else {
            let cure = "only a snapshot or a trace states it; replace that, or retract it with `cr forget`";
            return Err(Error::Feedback(cure.to_owned()));
        };
        let own = fact.urns().find(|urn| urn.repo() == witness.repo).filter(|_| node.label != Label::Service);
        Ok(Self::new(fact, &witness.repo, entity(node, own.as_ref().and_then(service_of), because)))
    }

    fn new(fact: &Fact, repo: &str, lines: Vec<String>) -> Self {
        Self { fact: Brief::of(fact), repo: repo.to_owned(), paste: format!("entities:\n{}\n", lines.join("\n")) }
    }
}

/// A JSON string is also a YAML one. `properties` comes last, so that more can follow.
fn entity(node: &Node, service: Option<String>, because: &str) -> Vec<String> {
    let mut lines = vec![format!("  - label: {}", node.label), format!("    name: {}", json!(node.name))];
    lines.extend(service.map(|it| format!("    service: {}", json!(it))));
    lines.extend([
        "    reject: true".to_owned(),
        "    properties:".to_owned(),
        format!("      because: {}", json!(because)),
    ]);
    lines
}

fn service_of(urn: &Urn) -> Option<String> {
    Some(urn.service_path().into_owned()).filter(|it| !it.is_empty())
}
