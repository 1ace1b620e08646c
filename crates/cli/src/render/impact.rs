//! What a change reaches, for the terminal and for a pull request. One wording serves both.

mod document;

use std::collections::BTreeSet;

use cr_grounding::Quality;
use cr_impact::{
    ChangeImpact, Dependent, Effect, FactChange, Gap, Impact, Loss, LossKind, Orphan, Orphans, Place, Verdict,
};

use self::document::{Document, Span};
use super::text::{Places, count, short_commit};
use crate::args::Format;

/// Longer lists are cut, and say so. JSON has them whole.
const MAX_GAPS: usize = 12;
const MAX_PLACES: usize = 3;
/// These keep a comment on a pull request short enough to be read.
const MAX_LOSSES: usize = 15;
const MAX_DEPENDENTS: usize = 12;
const MAX_FACTS: usize = 40;

pub struct View {
    format: Format,
    places: Places,
}

impl View {
    pub fn new(format: Format, places: Places) -> Self {
        Self { format, places }
    }

    pub fn impact(&self, impact: &Impact) -> String {
        let mut page = Document::new(self.format);
        let label = impact.subject.label.map(|label| format!(" ({label})")).unwrap_or_default();
        page.heading(2, &[Span::plain("Impact of "), Span::Code(subject(impact)), Span::Plain(label)]);
        page.paragraph(&verdict(impact));
        self.dependents(&mut page, impact, usize::MAX);
        self.gaps(&mut page, "Could also match", &impact.gaps);
        page.finish()
    }

    pub fn change(&self, change: &ChangeImpact) -> String {
        let mut page = Document::new(self.format);
        let against = Span::Plain(format!(" (merge base {})", short_commit(&change.merge_base)));
        page.heading(2, &[Span::plain("Impact of the change against "), Span::Code(change.base.clone()), against]);
        page.paragraph(&change_verdict(change));
        for loss in change.losses.iter().take(MAX_LOSSES) {
            page.heading(3, &loss_title(loss));
            page.paragraph(&verdict(&loss.impact));
            self.dependents(&mut page, &loss.impact, MAX_DEPENDENTS);
        }
        page.more(change.losses.len().saturating_sub(MAX_LOSSES));
        let gaps: BTreeSet<_> = change.losses.iter().flat_map(|loss| loss.impact.gaps.iter().cloned()).collect();
        self.gaps(&mut page, "Could also match", &Vec::from_iter(gaps));
        self.gaps(&mut page, "Changed and not read", &change.gaps);
        if !change.facts.is_empty() {
            page.heading(3, &[Span::Plain(format!("Facts that changed ({})", change.facts.len()))]);
        }
        let row = |it: &FactChange| {
            let mut tiers: Vec<_> = [it.before, it.after].into_iter().flatten().map(Span::Tier).collect();
            if tiers.len() > 1 {
                tiers.insert(1, Span::plain(" → "));
            }
            let (movement, name) = (Span::plain(it.change.shown()), Span::Code(it.name.clone()));
            vec![vec![movement], vec![Span::plain(it.kind)], vec![name], tiers, self.at(it.place.as_slice())]
        };
        page.table(
            &["Change", "Kind", "Fact", "Tier", "Place"],
            change.facts.iter().take(MAX_FACTS).map(row).collect(),
        );
        page.more(change.facts.len().saturating_sub(MAX_FACTS));
        page.finish()
    }

    pub fn orphans(&self, Orphans { orphans }: &Orphans) -> String {
        let mut page = Document::new(self.format);
        for group in orphans.chunk_by(|a, b| a.kind == b.kind) {
            page.heading(3, &[Span::Plain(format!("{} ({})", group[0].kind.shown(), group.len()))]);
            let row = |it: &Orphan| {
                let remark = match it.gaps {
                    _ if !it.writers.is_empty() => format!("written by {}", it.writers.join(", ")),
                    0 => String::new(),
                    gaps => format!("{} could match", count(gaps, "unseen place")),
                };
                let (name, service) = (it.thing.name.clone(), it.home.service.clone().unwrap_or_default());
                let mut cells = vec![vec![Span::Tier(it.quality)], vec![Span::Code(name)], vec![Span::Plain(service)]];
                cells.extend([teams(&it.home.teams), self.at(&it.places[..it.places.len().min(1)])]);
                cells.push(vec![Span::Plain(remark)]);
                cells
            };
            page.table(&["Tier", "Name", "Service", "Team", "Place", "Remark"], group.iter().map(row).collect());
        }
        if orphans.is_empty() {
            page.paragraph(&[Span::plain("No orphans found.")]);
        }
        page.finish()
    }

    fn dependents(&self, page: &mut Document, impact: &Impact, limit: usize) {
        let row = |it: &Dependent| {
            let mut what = vec![Span::Code(it.thing.name.clone()), Span::Plain(format!(" {} ", it.relation))];
            what.push(Span::Code(it.on.name.clone()));
            let through = it.through.iter().filter(|name| ![&it.on.name, &it.thing.name].contains(name));
            for (position, name) in through.enumerate() {
                what.extend([Span::plain(if position == 0 { " through " } else { ", " }), Span::Code(name.clone())]);
            }
            what.extend(it.note.map(|note| Span::Plain(format!("; {note}"))));
            let service = it.home.service.clone().unwrap_or_default();
            let mut cells = vec![vec![Span::Plain(it.depth.to_string())], vec![Span::plain(it.effect.shown())]];
            cells.extend([vec![Span::Tier(it.quality)], vec![Span::Plain(service)], teams(&it.home.teams)]);
            cells.extend([self.at(&it.places), what]);
            cells
        };
        let rows = impact.dependents.iter().take(limit).map(row).collect();
        page.table(&["Step", "Effect", "Tier", "Service", "Team", "Place", "Dependent"], rows);
        page.more(impact.dependents.len().saturating_sub(limit));
        if impact.filtered_out > 0 {
            page.paragraph(&[Span::Plain(format!(
                "The filters leave out {}.",
                count(impact.filtered_out, "dependent")
            ))]);
        }
        if impact.goes_further {
            page.paragraph(&[Span::plain("More lie further out; raise --depth to see them.")]);
        }
    }

    fn gaps(&self, page: &mut Document, title: &str, gaps: &[Gap]) {
        if gaps.is_empty() {
            return;
        }
        page.heading(3, &[Span::Plain(format!("{title} ({})", gaps.len()))]);
        let row = |it: &Gap| {
            let is_file = it.place.as_ref().is_some_and(|place| place.file.as_ref() == Some(&it.name));
            let name = if is_file { Vec::new() } else { vec![Span::Code(it.name.clone())] };
            let (kind, reason) = (Span::plain(it.kind.shown()), Span::Plain(it.reason.clone()));
            vec![vec![kind], name, self.at(it.place.as_slice()), vec![reason]]
        };
        page.table(&["Kind", "Name", "Place", "Why"], gaps.iter().take(MAX_GAPS).map(row).collect());
        page.more(gaps.len().saturating_sub(MAX_GAPS));
    }

    /// Further lines of the same file are given by number alone.
    fn at(&self, places: &[Place]) -> Vec<Span> {
        let Some(first) = places.first() else { return Vec::new() };
        let mut text = first.file.clone().unwrap_or_else(|| first.repo.clone());
        let in_file = places.iter().filter(|it| (&it.repo, &it.file) == (&first.repo, &first.file));
        let lines: Vec<_> = in_file.filter_map(|it| it.line).take(MAX_PLACES).map(|it| it.to_string()).collect();
        if !lines.is_empty() {
            text += &format!(":{}", lines.join(","));
        }
        let mut spans = vec![Span::Place(text)];
        if first.file.is_some() && matches!(self.places, Places::AcrossRepositories) {
            spans.push(Span::Plain(format!(" in {}", first.repo)));
        }
        let more = places.len() - lines.len().max(1);
        spans.extend((more > 0).then(|| Span::Plain(format!(" +{more}"))));
        spans
    }
}

fn subject(impact: &Impact) -> String {
    let field = impact.field.as_ref().map(|field| format!(".{field}")).unwrap_or_default();
    format!("{}{field}", impact.subject.name)
}

fn verdict(impact: &Impact) -> Vec<Span> {
    let having = |effect| impact.dependents.iter().filter(move |it| it.effect == effect);
    let mut parts = Vec::new();
    if impact.verdict == Verdict::Breaks {
        let services: BTreeSet<_> = having(Effect::Breaks).filter_map(|it| it.home.service.as_ref()).collect();
        let within =
            if services.is_empty() { String::new() } else { format!(" in {}", count(services.len(), "service")) };
        parts.push(count(having(Effect::Breaks).count(), "dependent") + &within);
    }
    let doubts = [
        (having(Effect::MayBreak).count(), "dependent", "may break"),
        (impact.gaps.len(), "unseen place", "could match"),
        (impact.filtered_out, "dependent", "filtered out"),
    ];
    let doubts = doubts.into_iter().filter(|(number, ..)| *number > 0);
    parts.extend(doubts.map(|(number, noun, rest)| format!("{} {rest}", count(number, noun))));
    if parts.is_empty() {
        parts.push("nothing in the analysed code depends on it".into());
    }
    sentence(impact.verdict, &parts, impact.quality)
}

fn sentence(verdict: Verdict, parts: &[String], quality: Option<Quality>) -> Vec<Span> {
    let mut spans = vec![Span::Verdict(verdict), Span::Plain(format!(": {}", parts.join("; ")))];
    spans.extend(quality.into_iter().flat_map(|it| [Span::plain(". Surest path: "), Span::Tier(it)]));
    spans.push(Span::plain("."));
    spans
}

fn change_verdict(change: &ChangeImpact) -> Vec<Span> {
    let having = |verdict| change.losses.iter().filter(|loss| loss.impact.verdict == verdict).count();
    let parts = [
        (having(Verdict::Breaks), "change", "with dependents that break"),
        (having(Verdict::Unknown), "change", "of unknown effect"),
        (change.gaps.len(), "changed place", "not read"),
    ];
    let parts = parts.iter().filter(|(number, ..)| *number > 0);
    let mut parts: Vec<_> = parts.map(|(number, noun, rest)| format!("{} {rest}", count(*number, noun))).collect();
    if parts.is_empty() {
        parts.push("the change takes away nothing that analysed code depends on".into());
    }
    sentence(change.verdict, &parts, change.quality)
}

fn loss_title(Loss { kind, impact }: &Loss) -> Vec<Span> {
    let code = |text: &String| Span::Code(text.clone());
    let mut title = vec![Span::Code(subject(impact))];
    title.extend(match kind {
        LossKind::Removed => vec![Span::plain(" is removed")],
        LossKind::NoLongerPublished => vec![Span::plain(" is no longer published")],
        LossKind::NoLongerHeard => vec![Span::plain(" is no longer listened to")],
        LossKind::NoLongerWritten => vec![Span::plain(" is no longer written")],
        LossKind::Renamed { to } => vec![Span::plain(" is renamed to "), code(to)],
        LossKind::Retyped { from, to } => {
            vec![Span::plain(" changes from "), code(from), Span::plain(" to "), code(to)]
        }
        LossKind::ShapeUnknown => vec![Span::plain(" has fields that are no longer known")],
    });
    title
}

fn teams(teams: &[String]) -> Vec<Span> {
    vec![Span::Plain(teams.join(", "))]
}
