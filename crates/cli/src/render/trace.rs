//! What a thing goes on to touch: as a tree, or as a Mermaid sequence diagram.

use cr_graph::Label;
use cr_grounding::Quality;
use cr_impact::{Action, Trace, TraceStep};

use super::text::{BOLD, CYAN, DIM, Places, escape, page, paint, tier};

pub fn tree(trace: &Trace, places: Places) -> String {
    let service = trace.home.service.as_ref().filter(|_| trace.subject.label != Some(Label::Service));
    let within = service.map(|it| format!(" in {}", escape(it))).unwrap_or_default();
    let mut lines = vec![format!("{}{within}", paint(BOLD, &trace.subject.name))];
    branches(&trace.steps, "", places, &mut lines);
    if trace.steps.is_empty() {
        lines.extend([String::new(), "It is not seen to reach any such table, channel or service.".to_owned()]);
    }
    if trace.goes_further {
        lines.extend([String::new(), "More lies further out; raise --depth to see it.".to_owned()]);
    }
    if !trace.gaps.is_empty() {
        lines.extend([String::new(), paint(BOLD, "Not followed, in the files on the way")]);
    }
    for gap in &trace.gaps {
        let place = gap.place.as_ref().map(|it| places.show(&it.repo, it.file.as_deref(), it.line));
        lines.push(format!("  {}  {}", place.unwrap_or_default(), escape(&gap.reason)));
    }
    page(lines)
}

fn branches(steps: &[TraceStep], margin: &str, places: Places, lines: &mut Vec<String>) {
    for (position, step) in steps.iter().enumerate() {
        let (fork, below) = if position + 1 == steps.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        let service = step.home.service.as_ref().filter(|_| matches!(step.action, Action::Calls | Action::IsHeardBy));
        let within = service.map(|it| format!(" in {}", escape(it))).unwrap_or_default();
        let place = step.places.first().map(|it| places.show(&it.repo, it.file.as_deref(), it.line));
        let by = step.through.last().map(|it| format!(" by {it}")).unwrap_or_default();
        let (name, again) = (paint(CYAN, &step.thing.name), if step.is_repeat { ", as above" } else { "" });
        let witness = place.unwrap_or_default() + &paint(DIM, &by);
        lines.push(format!(
            "{margin}{fork}{} {name}{within}{again}  {}  {witness}",
            step.action.shown(),
            tier(step.quality, 0)
        ));
        branches(&step.steps, &format!("{margin}{below}"), places, lines);
    }
}

pub fn sequence(trace: &Trace) -> String {
    let mut diagram = Diagram::default();
    let own = trace.home.service.as_deref().unwrap_or(&trace.subject.name);
    let start = match trace.subject.label {
        Some(Label::ApiEndpoint) => {
            let (caller, service) = (diagram.party("actor", "caller"), diagram.party("participant", own));
            diagram.arrows.push(format!("    p{caller}->>p{service}: {}", inert(&trace.subject.name)));
            service
        }
        Some(Label::MessageChannel) => diagram.party("participant", &format!("channel {}", trace.subject.name)),
        _ => diagram.party("participant", own),
    };
    diagram.add(start, &trace.steps);
    let declared =
        diagram.parties.iter().enumerate().map(|(at, (kind, name))| format!("    {kind} p{at} as {}", inert(name)));
    page(["sequenceDiagram".to_owned()].into_iter().chain(declared).chain(diagram.arrows).collect())
}

#[derive(Default)]
struct Diagram {
    parties: Vec<(&'static str, String)>,
    arrows: Vec<String>,
}

impl Diagram {
    fn party(&mut self, kind: &'static str, name: &str) -> usize {
        self.parties.iter().position(|it| it.0 == kind && it.1 == name).unwrap_or_else(|| {
            self.parties.push((kind, name.to_owned()));
            self.parties.len() - 1
        })
    }

    fn add(&mut self, from: usize, steps: &[TraceStep]) {
        for step in steps {
            let (name, action) = (&step.thing.name, step.action.shown());
            let service = step.home.service.clone().unwrap_or_else(|| "outside".to_owned());
            let (to, arrow, label) = match step.action {
                Action::Reads | Action::Writes => (format!("table {name}"), "->>", action.to_owned()),
                Action::Requests => (format!("channel {name}"), "->>", action.to_owned()),
                Action::Publishes => (format!("channel {name}"), "-)", action.to_owned()),
                Action::IsHeardBy => (service, "-)", name.clone()),
                Action::Calls => (service, "->>", name.clone()),
                Action::Serves | Action::Runs => (service, "->>", format!("{action} {name}")),
            };
            let doubt =
                if step.quality < Quality::High { format!(" ({})", step.quality.shown()) } else { String::new() };
            let to = self.party("participant", &to);
            self.arrows.push(format!("    p{from}{arrow}p{to}: {}{doubt}", inert(&label)));
            self.add(to, &step.steps);
        }
    }
}

/// Mermaid takes any character by its number, and gives a meaning to many.
fn inert(text: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || " _-./{}*".contains(it);
    escape(text).chars().map(|it| if is_plain(it) { it.to_string() } else { format!("#{};", u32::from(it)) }).collect()
}
