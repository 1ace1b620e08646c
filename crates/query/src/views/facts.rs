//! The views whose rows are nodes and edges as they stand.

use cr_graph::{EdgeType as E, Fact, Label};
use cr_grounding::Quality;
use cr_impact::Link;
use cr_insight::Direction;

use super::source::{json, label, name, property, rank, urn};
use super::{Cells, Source, cells};
use crate::Error;

type Rows = Result<Vec<Cells>, Error>;

pub const USES: [E; 5] = [E::Calls, E::Reads, E::Writes, E::PublishesTo, E::ListensTo];

pub fn nodes(source: &Source) -> Rows {
    let row = |it: &Fact| source.row([cells![urn(it), label(it), name(it)], state(it)].concat(), it);
    source.nodes().map(|it| row(it)).collect()
}

pub fn edges(source: &Source) -> Rows {
    let own = |it: &Link| [cells![kind(it), urn(&it.edge), urn(&it.other)], state(&it.edge)].concat();
    source.edges(E::ALL)?.iter().map(|(_, link)| source.row(own(link), &link.edge)).collect()
}

pub fn uses(source: &Source) -> Rows {
    let mut edges = source.edges(&USES)?;
    edges.retain(|(_, link)| !matches!(link.other.label(), Some(Label::Function | Label::Class)));
    let row = |from: &Fact, it: &Link| {
        source.row(cells![kind(it), label(&it.other), name(&it.other), urn(&it.other), name(from), urn(from)], &it.edge)
    };
    edges.iter().map(|(from, link)| row(from, link)).collect()
}

pub fn reaches(source: &Source) -> Rows {
    let mut rows = Vec::new();
    for entry in &source.all_nodes {
        let listens = || source.graph.links(urn(entry), Direction::Out, &[E::ListensTo]).map(|it| !it.is_empty());
        if !(is_served(entry) || property(entry, "schedule").is_some() || listens()?) {
            continue;
        }
        for act in cr_impact::acts_of(&source.graph, entry, &source.filter)? {
            let (link, to) = (&act.link, &act.link.other);
            let own = cells![name(entry), label(entry), urn(entry), kind(link), label(to), name(to), urn(to)];
            if source.accepts(entry, link) {
                let own = [own, cells![act.through.last().map(String::as_str)]].concat();
                rows.push(source.row_at(own, &link.edge, act.quality.min(entry.verdict.quality), urn(entry))?);
            }
        }
    }
    Ok(rows)
}

pub fn services(source: &Source) -> Rows {
    let row = |it: &Fact| source.row(cells![urn(it), name(it), property(it, "path"), property(it, "unread")], it);
    source.labelled(Label::Service).map(|it| row(it)).collect()
}

pub fn endpoints(source: &Source) -> Rows {
    let row = |it: &Fact| {
        let handlers = source.graph.links(urn(it), Direction::Out, &[E::HandledBy])?;
        let own = cells![
            urn(it),
            name(it),
            property(it, "method"),
            property(it, "path"),
            property(it, "protocol"),
            property(it, "auth").unwrap_or("unknown"),
            it.properties().get("middleware").and_then(json).unwrap_or_else(|| "[]".to_owned()),
            handlers.first().map(|link| name(&link.other)),
        ];
        source.row(own, it)
    };
    source.nodes().filter(|it| is_served(it)).map(|it| row(it)).collect()
}

pub fn dependencies(source: &Source) -> Rows {
    source.edges(&[E::DependsOn])?.iter().map(|(_, link)| source.row(dependency(link), &link.edge)).collect()
}

pub fn dependency(link: &Link) -> Cells {
    cells![name(&link.other), urn(&link.other), property(&link.edge, "via")]
}

pub fn witnesses(source: &Source) -> Rows {
    let (edges, mut rows) = (source.edges(E::ALL)?, Vec::new());
    for fact in source.nodes().chain(edges.iter().map(|(_, link)| &link.edge)) {
        rows.extend(fact.witnesses.iter().map(|it| {
            cells![
                urn(fact),
                fact.edge().map(|edge| edge.kind.as_str()),
                fact.key().target(),
                if it.stance.supports() { "supports" } else { "contradicts" },
                it.grounding.extractor().as_str(),
                it.grounding.quality().as_str(),
                it.grounding.source().as_str(),
                it.repo.as_str(),
                it.file.as_deref(),
                it.line,
                it.commit.as_deref(),
                it.env.as_deref(),
            ]
        }));
    }
    Ok(rows)
}

pub fn history(source: &Source) -> Rows {
    let mut rows = Vec::new();
    for past in source.graph.store.history()? {
        let (fact, edge) = (&past.fact, past.fact.edge());
        let own = cells![
            urn(fact),
            label(fact),
            fact.node().map(|_| name(fact)),
            edge.map(|it| it.kind.as_str()),
            edge.map(|it| &it.to),
            past.ending.as_str(),
            past.commit.as_deref(),
        ];
        if source.filter.accepts(fact, fact.label().as_slice()) {
            rows.push(source.row(own, fact)?);
        }
    }
    Ok(rows)
}

pub fn tiers(_: &Source) -> Rows {
    Ok(Quality::ALL.map(|tier| cells![tier.as_str(), rank(tier), tier.shown()]).into())
}

fn state(fact: &Fact) -> Cells {
    cells![json(fact.properties()), fact.verdict.dispute.is_some(), fact.needs_review()]
}

fn kind(link: &Link) -> Option<&'static str> {
    link.kind().map(E::as_str)
}

pub fn is_served(fact: &Fact) -> bool {
    fact.label() == Some(Label::ApiEndpoint) && property(fact, "direction") == Some("inbound")
}
