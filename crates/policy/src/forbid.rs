//! The short form of a policy: which uses a `forbid` selects, and which gaps could hide one.

use std::collections::BTreeSet;

use cr_config::policies::{FORBIDDEN_EDGES, Forbid};
use cr_graph::{EdgeType, Label, Urn};
use cr_grounding::FactKind::{Channels, Endpoints, Tables};
use cr_impact::GraphView;
use cr_query::Row;

use crate::doubts::{hides_any, hiding_edge};
use crate::names::{endings, forms, names_of};
use crate::pattern::Pattern;

pub struct Selector {
    /// The patterns for `service`, `team`, `repo` and `file`.
    actors: [(&'static str, Label, Vec<Pattern>); 4],
    edges: Vec<EdgeType>,
    names: Vec<Pattern>,
}

impl Selector {
    pub fn new(forbid: &Forbid) -> Self {
        let is_wanted = |edge: &EdgeType| {
            (forbid.edge.is_empty() || forbid.edge.contains(edge))
                && (forbid.label.is_empty() || forbid.label.contains(&Forbid::label_of(*edge)))
        };
        // CODEOWNERS writes a team as `@acme/billing`.
        let team = |it: &String| Pattern::new(it.strip_prefix('@').and_then(|it| it.rsplit('/').next()).unwrap_or(it));
        Self {
            actors: [
                ("service", Label::Service, Pattern::all(&forbid.service)),
                ("team", Label::Team, forbid.team.iter().map(team).collect()),
                ("repo", Label::Repository, Pattern::all(&forbid.repo)),
                ("file", Label::SourceFile, Pattern::all(&forbid.file)),
            ],
            edges: FORBIDDEN_EDGES.into_iter().filter(is_wanted).collect(),
            names: Pattern::all(&forbid.name),
        }
    }

    pub fn selects(&self, graph: &GraphView, row: &Row) -> bool {
        let target = || graph.node(&Urn::verbatim(row.text("urn")?)).ok()?;
        self.edges.iter().any(|edge| row.text("type") == Some(edge.as_str()))
            && self.is_by_actor(row, false)
            && (self.names.is_empty() || target().is_some_and(|it| fits_any(&self.names, &names_of(&it))))
    }

    pub fn could_be_hidden_by(&self, gap: &Row) -> bool {
        let pattern = gap.text("pattern").unwrap_or("*");
        let could_be_named = self.names.is_empty() || self.names.iter().any(|it| it.could_fit(pattern));
        // A dependency is named after a service, whatever the table or channel behind it is called.
        let could_hide =
            |edge: &EdgeType| hides_any(gap, hiding_edge(*edge)) && (could_be_named || *edge == EdgeType::DependsOn);
        // It also rests on what the other service serves, writes and publishes.
        let is_at_other_end = self.edges.contains(&EdgeType::DependsOn)
            && hides_any(gap, &[Endpoints, Tables, Channels])
            && fits_any(&self.names, &service_names(gap));
        is_at_other_end
            || self.edges.iter().any(could_hide) && self.is_by_actor(gap, gap.text("service_urn") == gap.text("urn"))
    }

    /// Leaves out the edges that lead to nothing of the wanted name. Returns a sentence for each name that the graph lacks.
    pub fn narrow_to(&mut self, graph: &GraphView) -> Vec<String> {
        let nodes = graph.nodes();
        let names = |labels: &[Label]| -> Vec<String> {
            let nodes = nodes.iter().filter(|it| it.label().is_some_and(|label| labels.contains(&label)));
            nodes.flat_map(|it| names_of(it)).collect()
        };
        let mut sentences = Vec::new();
        for (key, label, patterns) in self.actors.iter().filter(|it| !it.2.is_empty()) {
            let known =
                names(&[&[*label][..], if *label == Label::Service { &[Label::Library] } else { &[] }].concat());
            sentences.extend(unmatched(key, label.as_str(), patterns, &known));
        }
        let labels = Vec::from_iter(BTreeSet::from_iter(self.edges.iter().map(|edge| Forbid::label_of(*edge))));
        let nouns: Vec<_> = labels.iter().map(|label| label.as_str()).collect();
        sentences.extend(unmatched("name", &nouns.join(" or "), &self.names, &names(&labels)));
        if !self.names.is_empty() && !fits_any(&self.names, &names(&[Label::Service])) {
            self.edges.retain(|edge| *edge != EdgeType::DependsOn);
        }
        sentences
    }

    /// A gap of a whole service could be in any of its files.
    fn is_by_actor(&self, row: &Row, is_any_file: bool) -> bool {
        self.actors.iter().filter(|it| !it.2.is_empty()).all(|(key, label, patterns)| {
            let given = row.text(key).unwrap_or_default();
            let names: Vec<_> = match label {
                Label::Service => service_names(row),
                Label::Team => given.split(", ").filter(|it| !it.is_empty()).flat_map(endings).collect(),
                Label::Repository => endings(given),
                _ => vec![given.to_owned()],
            };
            is_any_file && *label == Label::SourceFile || fits_any(patterns, &names)
        })
    }
}

fn service_names(row: &Row) -> Vec<String> {
    let name = row.text("service").unwrap_or_default();
    row.text("service_urn").map(|urn| forms(Label::Service, name, &Urn::verbatim(urn))).unwrap_or_default()
}

fn unmatched(key: &str, noun: &str, patterns: &[Pattern], known: &[String]) -> Vec<String> {
    let sentence = |pattern: &Pattern| {
        let near = cr_config::nearest(&pattern.written, known.iter().map(String::as_str));
        let near = near.map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default();
        format!("`{key}: {}` matches no {noun} in the graph.{near}", pattern.written)
    };
    patterns.iter().filter(|pattern| !known.iter().any(|name| pattern.fits(name))).map(sentence).collect()
}

fn fits_any(patterns: &[Pattern], names: &[String]) -> bool {
    patterns.iter().any(|pattern| names.iter().any(|name| pattern.fits(name)))
}
