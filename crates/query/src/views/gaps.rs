//! Review items, and what they and unread services could hide.

use std::sync::Arc;

use cr_graph::{EdgeType, Fact, Label, ReviewItem, Urn, positional};
use cr_grounding::{FactKind, ReviewCode};
use cr_insight::Acceptances;
use cr_insight::gaps::{Gap, of_format_1};

use super::facts::is_served;
use super::source::{label, name, property, urn};
use super::{Cells, Source, cells};
use crate::Error;

const ANY_NAME: &str = "*";

pub fn review(source: &Source) -> Result<Vec<Cells>, Error> {
    let (flagged, mut rows) = (flagged(source)?, Vec::new());
    let acceptances = Acceptances::new(source.graph.store, source.now);
    for (fact, item) in items(source, &flagged) {
        let own = cells![
            item.id.as_str(),
            item.flag.code.as_str(),
            Gap::of(item).reason(),
            acceptances.of(fact, item)?.is_some()
        ];
        rows.push(source.placed(
            [own, subject(fact)].concat(),
            urn(fact),
            &item.repo,
            item.file.as_deref(),
            item.line,
        )?);
    }
    Ok(rows)
}

/// A filter by tier or source says nothing of what is missing, so only that by repository applies.
pub fn gaps(source: &Source) -> Result<Vec<Cells>, Error> {
    let (flagged, mut rows) = (flagged(source)?, Vec::new());
    let is_wanted = |repo: &str| source.filter.repo.as_deref().is_none_or(|it| it == repo);
    let acceptances = Acceptances::new(source.graph.store, source.now);
    for (fact, item) in items(source, &flagged) {
        if acceptances.of(fact, item)?.is_some_and(|it| it.hides_nothing) {
            continue;
        }
        for kind in item.flag.could_hide().iter().filter(|kind| could_stand_for(fact, **kind)) {
            let (code, reason) = (item.flag.code.as_str(), Gap::of(item).reason());
            let own = [cells![item.id.as_str(), code, reason, kind.as_str(), pattern(fact, item)], subject(fact)];
            rows.push(source.placed(own.concat(), urn(fact), &item.repo, item.file.as_deref(), item.line)?);
        }
    }
    for service in source.all_nodes.iter().filter(|it| is_wanted(&urn(it).repo())) {
        let Some(why) = property(service, "unread").filter(|_| service.label() == Some(Label::Service)) else {
            continue;
        };
        let (reason, witness) =
            (format!("The code of {} was not read: {why}", name(service)), service.witnesses.first());
        let (file, line) = witness.map_or((None, None), |it| (it.file.as_deref(), it.line));
        for kind in FactKind::ALL {
            let own =
                [cells![urn(service), "unread-service", reason.as_str(), kind.as_str(), ANY_NAME], subject(service)];
            rows.push(source.placed(own.concat(), urn(service), &urn(service).repo(), file, line)?);
        }
    }
    for gap in source.graph.store.repositories()?.iter().filter(|it| is_wanted(&it.name)).flat_map(of_format_1) {
        let (holder, name) = (Urn::repository(&gap.repo), gap.file.as_deref().unwrap_or(&gap.flag.detail));
        for kind in gap.flag.could_hide() {
            let own = cells![name, gap.flag.code.as_str(), gap.reason(), kind.as_str(), ANY_NAME, &holder];
            let own = [own, cells![Label::Repository.as_str(), name]].concat();
            rows.push(source.placed(own, &holder, &gap.repo, gap.file.as_deref(), None)?);
        }
    }
    Ok(rows)
}

fn flagged(source: &Source) -> Result<Vec<Arc<Fact>>, Error> {
    let mut flagged = Vec::new();
    for node in &source.all_nodes {
        let links = source.graph.links(urn(node), cr_insight::Direction::Out, EdgeType::ALL)?;
        let facts = [node].into_iter().chain(links.iter().map(|link| &link.edge));
        flagged.extend(facts.filter(|it| it.needs_review()).cloned());
    }
    Ok(flagged)
}

fn items<'a>(source: &'a Source, flagged: &'a [Arc<Fact>]) -> impl Iterator<Item = (&'a Fact, &'a ReviewItem)> {
    let items = flagged.iter().flat_map(|fact| fact.review.iter().map(move |item| (&**fact, item)));
    items.filter(|(_, item)| source.filter.repo.as_ref().is_none_or(|repo| *repo == item.repo))
}

fn subject(fact: &Fact) -> Cells {
    cells![urn(fact), label(fact), fact.node().map_or_else(|| urn(fact).name().into(), |node| node.name.clone())]
}

/// A name that is in doubt hides only its own kind of thing.
fn could_stand_for(fact: &Fact, kind: FactKind) -> bool {
    match fact.label() {
        Some(Label::DataContainer) => kind == FactKind::Tables,
        Some(Label::MessageChannel) => kind == FactKind::Channels,
        Some(Label::ApiEndpoint) if is_served(fact) => kind == FactKind::Endpoints,
        Some(Label::ApiEndpoint | Label::ApiInterface) => kind == FactKind::Calls,
        _ => true,
    }
}

fn pattern(fact: &Fact, item: &ReviewItem) -> String {
    let is_partly_named = matches!(fact.label(), Some(Label::DataContainer | Label::MessageChannel));
    if !is_partly_named || item.flag.code == ReviewCode::UNKNOWN_OPTION {
        return ANY_NAME.to_owned();
    }
    let literal = positional(name(fact)).to_lowercase().replace('[', "[[]").replace('*', "[*]").replace('?', "[?]");
    literal.replace("{}", ANY_NAME)
}
