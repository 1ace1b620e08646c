//! What a change reaches, for the terminal and for a pull request. One wording serves both.

mod document;
mod groups;

use std::collections::BTreeSet;

use cr_graph::Label;
use cr_grounding::Quality;
use cr_impact::{
    ChangeImpact, Compared, Dependent, Effect, FactChange, Gap, Impact, LossKind, Orphan, Orphans, Place, Verdict,
};

use self::document::{Document, Span};
use self::groups::Group;
use super::text::{Places, count, short_commit};
use crate::args::Format;

/// Longer lists are cut, and say so. JSON has them whole.
const MAX_GAPS: usize = 12;
const MAX_LINES: usize = 12;
const MAX_FILES: usize = 3;
/// A row names more, as each is a file to mend.
const MAX_FILES_IN_ROW: usize = 12;
/// These keep a comment on a pull request short enough to be read.
const MAX_LOSSES: usize = 15;
const MAX_HEADLINES: usize = 50;
/// The same for the lines of what is not known to break, and for the tables where nothing does.
const MAX_OTHER_HEADLINES: usize = 10;
const MAX_UNKNOWN_LOSSES: usize = 5;
const MAX_DIRECT_BREAKS: usize = 40;
const MAX_OTHER_DEPENDENTS: usize = 8;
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
        self.dependents(&mut page, impact, &Vec::from_iter(&impact.dependents));
        self.gaps(&mut page, "Could also match", &impact.gaps);
        page.finish()
    }

    pub fn change(&self, change: &ChangeImpact) -> String {
        let mut page = Document::new(self.format);
        let against = Span::Plain(format!(" (merge base {})", short_commit(&change.merge_base)));
        page.heading(2, &[Span::plain("Impact of the change against "), Span::Code(change.base.clone()), against]);
        let groups = groups::of(&change.losses);
        page.paragraph(&change_verdict(change, &groups));
        let (breaking, others) = groups.split_at(groups.partition_point(|it| it.impact.verdict == Verdict::Breaks));
        let listed = Vec::from_iter(breaking.iter().take(MAX_HEADLINES).chain(others.iter().take(MAX_OTHER_HEADLINES)));
        page.list(listed.iter().map(|it| self.headline(it)).collect());
        page.more(groups.len() - listed.len());
        if change.verdict != Verdict::Breaks {
            page.paragraph(&[Span::Plain(compared(&change.compared))]);
        }
        let has_rows = |loss: &&Group| !loss.impact.dependents.is_empty() || loss.impact.filtered_out > 0;
        let (detailed, limit) = if breaking.is_empty() { (others, MAX_UNKNOWN_LOSSES) } else { (breaking, MAX_LOSSES) };
        for loss in detailed.iter().filter(has_rows).take(limit) {
            page.heading(3, &loss_title(loss));
            page.paragraph(&verdict(&loss.impact));
            let (direct, mut others): (Vec<_>, Vec<_>) =
                loss.impact.dependents.iter().partition(|it| is_direct_break(it));
            others.sort_by_key(|it| it.effect);
            let shown = direct.into_iter().take(MAX_DIRECT_BREAKS).chain(others.into_iter().take(MAX_OTHER_DEPENDENTS));
            self.dependents(&mut page, &loss.impact, &Vec::from_iter(shown));
        }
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

    /// One line for a loss: what it is, and the first place that breaks.
    fn headline(&self, loss: &Group) -> Vec<Span> {
        let (mut line, impact) = (loss_title(loss), &loss.impact);
        let direct: Vec<_> = impact.dependents.iter().filter(|it| is_direct_break(it)).collect();
        match (direct.first(), impact.verdict) {
            (Some(first), _) => {
                line.push(Span::plain(", which breaks "));
                line.extend(self.at(&first.places));
                line.extend(first.home.service.as_ref().map(|it| Span::Plain(format!(" ({it})"))));
                line.extend((direct.len() > 1).then(|| Span::Plain(format!(" and {} more", direct.len() - 1))));
            }
            (None, Verdict::Breaks) => {}
            (None, Verdict::Unknown) => line.push(Span::Plain(format!("; unknown: {}", doubts(impact).join(", ")))),
            (None, Verdict::NoneFound) => line.push(Span::plain("; no dependent found")),
        }
        line
    }

    fn dependents(&self, page: &mut Document, impact: &Impact, shown: &[&Dependent]) {
        let row = |it: &&Dependent| {
            let is_file = it.places.first().is_some_and(|place| place.file.as_ref() == Some(&it.thing.name));
            let name = if is_file { it.thing.name.rsplit('/').next().unwrap_or_default() } else { &it.thing.name };
            let mut what = vec![Span::Code(name.to_owned()), Span::Plain(format!(" {} ", it.relation))];
            what.push(Span::Code(it.on.name.clone()));
            let through = it.through.iter().filter(|name| ![&it.on.name, &it.thing.name].contains(name));
            for (position, name) in through.enumerate() {
                what.extend([Span::plain(if position == 0 { " through " } else { ", " }), Span::Code(name.clone())]);
            }
            what.extend(it.note.map(|note| Span::Plain(format!("; {note}"))));
            let service = it.home.service.clone().unwrap_or_default();
            let mut cells = vec![vec![Span::Plain(it.depth.to_string())], vec![Span::plain(it.effect.shown())]];
            cells.extend([vec![Span::Tier(it.quality)], vec![Span::Plain(service)], teams(&it.home.teams)]);
            cells.extend([self.at_most(MAX_FILES_IN_ROW, &it.places), what]);
            cells
        };
        let rows = shown.iter().map(row).collect();
        page.table(&["Step", "Effect", "Tier", "Service", "Team", "Place", "Dependent"], rows);
        page.more(impact.dependents.len() - shown.len());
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

    fn at(&self, places: &[Place]) -> Vec<Span> {
        self.at_most(MAX_FILES, places)
    }

    /// Each file with its lines, in order and each once.
    fn at_most(&self, limit: usize, places: &[Place]) -> Vec<Span> {
        let mut files: Vec<(&Place, BTreeSet<u32>)> = Vec::new();
        for place in places {
            match files.iter_mut().find(|(it, _)| (&it.repo, &it.file) == (&place.repo, &place.file)) {
                Some((_, lines)) => lines.extend(place.line),
                None => files.push((place, place.line.into_iter().collect())),
            }
        }
        let (mut spans, mut more) = (Vec::new(), files.iter().skip(limit).map(|it| it.1.len().max(1)).sum::<usize>());
        for (place, lines) in files.iter().take(limit) {
            let shown: Vec<_> = lines.iter().take(MAX_LINES).map(u32::to_string).collect();
            let (file, colon) = (place.file.as_ref().unwrap_or(&place.repo), if shown.is_empty() { "" } else { ":" });
            spans.extend((!spans.is_empty()).then(|| Span::plain(", ")));
            spans.push(Span::Place(format!("{file}{colon}{}", shown.join(","))));
            if place.file.is_some() && matches!(self.places, Places::AcrossRepositories) {
                spans.push(Span::Plain(format!(" in {}", place.repo)));
            }
            more += lines.len() - shown.len();
        }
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
    parts.extend(doubts(impact));
    if parts.is_empty() {
        let uses = match impact.subject.label {
            _ if impact.field.is_some() => "uses that field",
            Some(Label::ApiEndpoint) => "calls it",
            Some(Label::MessageChannel) => "listens to it",
            Some(Label::DataContainer) => "reads or writes it",
            _ => "depends on it",
        };
        parts.push(format!("nothing in the analysed code {uses}"));
    }
    sentence(impact.verdict, &parts, impact.quality)
}

fn doubts(impact: &Impact) -> Vec<String> {
    let doubts = [
        (impact.dependents.iter().filter(|it| it.effect == Effect::MayBreak).count(), "dependent", "may break"),
        (impact.gaps.iter().filter(|it| it.is_open()).count(), "unseen place", "could match"),
        (impact.gaps.iter().filter(|it| !it.is_open()).count(), "unseen place", "accepted as hiding nothing"),
        (impact.filtered_out, "dependent", "filtered out"),
    ];
    let doubts = doubts.into_iter().filter(|(number, ..)| *number > 0);
    doubts.map(|(number, noun, rest)| format!("{} {rest}", count(number, noun))).collect()
}

fn is_direct_break(dependent: &Dependent) -> bool {
    dependent.depth == 1 && dependent.effect == Effect::Breaks
}

fn compared(it: &Compared) -> String {
    let kinds = [
        (it.endpoints, "endpoint"),
        (it.calls, "call"),
        (it.channels, "channel"),
        (it.tables, "table"),
        (it.shapes, "shape"),
    ];
    let kinds: Vec<_> = kinds.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun)).collect();
    let kinds = if kinds.is_empty() {
        "no endpoint, call, channel or table, as it has none".to_owned()
    } else {
        kinds.join(", ")
    };
    let within = if it.repositories > 1 {
        format!("{} repositories", it.repositories)
    } else {
        "this repository alone".to_owned()
    };
    format!(
        "Compared across {}: {kinds}. Dependents were looked for in {within}.",
        count(it.changed_files, "changed file")
    )
}

fn sentence(verdict: Verdict, parts: &[String], quality: Option<Quality>) -> Vec<Span> {
    let mut spans = vec![Span::Verdict(verdict), Span::Plain(format!(": {}", parts.join("; ")))];
    spans.extend(quality.into_iter().flat_map(|it| [Span::plain(". Surest path: "), Span::Tier(it)]));
    spans.push(Span::plain("."));
    spans
}

fn change_verdict(change: &ChangeImpact, groups: &[Group]) -> Vec<Span> {
    let having = |verdict| groups.iter().filter(|loss| loss.impact.verdict == verdict).count();
    let parts = [
        (having(Verdict::Breaks), "change", "with dependents that break"),
        (having(Verdict::Unknown), "change", "of unknown effect"),
        (change.gaps.iter().filter(|it| it.is_open()).count(), "changed place", "not read"),
    ];
    let parts = parts.iter().filter(|(number, ..)| *number > 0);
    let mut parts: Vec<_> = parts.map(|(number, noun, rest)| format!("{} {rest}", count(*number, noun))).collect();
    if parts.is_empty() {
        parts.push("the change takes away nothing that analysed code depends on".into());
    }
    sentence(change.verdict, &parts, change.quality)
}

fn loss_title(Group { kind, impact, endpoints }: &Group) -> Vec<Span> {
    let code = |text: &String| Span::Code(text.clone());
    let mut title = match &impact.field {
        // A path may have dots of its own.
        Some(field) if impact.subject.label == Some(Label::ApiEndpoint) => {
            vec![code(field), Span::plain(" of "), code(&impact.subject.name)]
        }
        _ => vec![Span::Code(subject(impact))],
    };
    let others = endpoints.len().saturating_sub(1);
    title.extend((others > 0).then(|| Span::Plain(format!(" and {}", count(others, "other endpoint")))));
    title.extend(match kind {
        LossKind::Removed => vec![Span::plain(" is removed")],
        LossKind::NoLongerPublished => vec![Span::plain(" is no longer published")],
        LossKind::NoLongerHeard => vec![Span::plain(" is no longer listened to")],
        LossKind::NoLongerWritten => vec![Span::plain(" is no longer written")],
        LossKind::NoLongerReached => vec![Span::plain(" is no longer reached")],
        LossKind::Renamed { to } => vec![Span::plain(" is renamed to "), code(to)],
        LossKind::Retyped { from, to } => {
            vec![Span::plain(" changes from "), code(from), Span::plain(" to "), code(to)]
        }
        LossKind::Required => vec![Span::plain(" is now required")],
        LossKind::AuthRemoved => vec![Span::plain(" no longer requires authentication")],
        LossKind::AuthUnknown => vec![Span::plain(" may no longer require authentication")],
        LossKind::MayDiffer if impact.field.is_some() => vec![Span::plain(" may be gone or different")],
        LossKind::MayDiffer => vec![Span::plain(" may return other fields")],
        LossKind::ShapeUnknown => vec![Span::plain(" has fields that are no longer known")],
    });
    title
}

fn teams(teams: &[String]) -> Vec<Span> {
    vec![Span::Plain(teams.join(", "))]
}
