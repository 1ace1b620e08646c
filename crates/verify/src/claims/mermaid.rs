//! The arrows of a flowchart or a sequence diagram.

use std::collections::{HashMap, HashSet};

use cr_graph::Label;

use super::context::Context;
use super::statement::Statement;
use super::{Claim, Footing, Passage, Relation, mentions, relation_called, tokens, via_called};
use crate::names::View;
use crate::routes::Route;

const KEYWORDS: [&str; 11] = [
    "graph",
    "flowchart",
    "subgraph",
    "end",
    "direction",
    "classDef",
    "class",
    "style",
    "linkStyle",
    "click",
    "accTitle",
];

struct Arrow<'a> {
    from: &'a str,
    to: &'a str,
    label: &'a str,
}

/// What each node's id is shown as.
type Titles<'a> = HashMap<&'a str, &'a str>;

pub(super) fn is_diagram(lines: &[(usize, &str)]) -> bool {
    matches!(kind(lines), Some("graph" | "flowchart" | "sequenceDiagram"))
}

fn kind<'a>(lines: &[(usize, &'a str)]) -> Option<&'a str> {
    statements(lines).next()?.1.split_whitespace().next()
}

fn statements<'a>(lines: &[(usize, &'a str)]) -> impl Iterator<Item = (usize, &'a str)> {
    let is_rule = |it: &(usize, &str)| it.1.trim() == "---";
    let front = lines.first().filter(|it| is_rule(it)).and_then(|_| lines[1..].iter().position(is_rule));
    let code = lines[front.map_or(0, |length| length + 2)..].iter().filter(|it| !it.1.trim().starts_with("%%"));
    let parts = code.flat_map(|&(at, line)| {
        let mut is_quoted = false;
        let ends = move |it: char| {
            is_quoted ^= it == '"';
            it == ';' && !is_quoted
        };
        line.split(ends).map(move |part| (at, part.trim()))
    });
    parts.filter(|(_, part)| !part.is_empty())
}

pub(super) fn passages(lines: &[(usize, &str)], view: View) -> Vec<Passage> {
    if !is_diagram(lines) {
        let unread = |(at, text)| Passage { is_prose: true, ..Passage::new(text, at, Vec::new()) };
        return Vec::from_iter(statements(lines).next().map(unread));
    }
    let (is_sequence, mut titles) = (kind(lines) == Some("sequenceDiagram"), Titles::new());
    let mut read = Vec::new();
    for (at, text) in statements(lines) {
        read.push((at, text, if is_sequence { Some(message(text, &mut titles)) } else { chain(text, &mut titles) }));
    }
    let name = |id: &str| {
        let title = titles.get(id).map(|it| it.split("<br").next().unwrap_or_default().trim().trim_matches('`'));
        let is_known = |name: &str| !view.called(name, |_| true).is_empty();
        let is_meant = |title: &&str| is_known(title) || !view.knows(id, Label::Service) || !title.contains(' ');
        title.filter(is_meant).unwrap_or(id).to_owned()
    };
    let mut sent = HashSet::new();
    let passage = |(at, text, arrows): (usize, &str, Option<Vec<Arrow>>)| match arrows {
        Some(arrows) if arrows.is_empty() => None,
        arrows => {
            let mut all = Vec::new();
            for Arrow { from, to, label } in arrows.into_iter().flatten() {
                sent.insert((from.to_owned(), to.to_owned()));
                let is_reply = is_sequence && sent.contains(&(to.to_owned(), from.to_owned()));
                let made = claims(&name(from), label, &name(to), view);
                all.extend(made.into_iter().map(|it| Claim { footing: footing(&it, is_reply, view), ..it }));
                all.extend(
                    routes(label, view)
                        .filter(|route| all.iter().all(|it: &Claim| it.object != route.object))
                        .collect::<Vec<_>>(),
                );
            }
            Some(Passage { is_prose: true, ..Passage::new(text, at, all) })
        }
    };
    read.into_iter().filter_map(passage).collect()
}

/// A diagram also shows people, browsers and steps, under any name.
fn footing(claim: &Claim, is_reply: bool, view: View) -> Footing {
    let is_person = [&claim.subject, &claim.object].iter().any(|it| mentions::PEOPLE.has(&it.to_lowercase()));
    let is_name = |it: &str| view.knows_any(it) || Route::parse(it).is_some() || it.contains(['-', '_', '.', ':', ' ']);
    match claim.relation {
        Relation::Arrow if is_reply => Footing::Hedged("the arrow may be a reply"),
        _ if is_person || !is_name(&claim.subject) || !is_name(&claim.object) => {
            Footing::Hedged("the diagram may mean something else by a name")
        }
        _ if view.knows_any(&claim.object) || Route::parse(&claim.object).is_some() => Footing::Stated,
        _ => Footing::Loose,
    }
}

/// That the routes in a label are served.
fn routes(label: &str, view: View) -> impl Iterator<Item = Claim> {
    let context = Context::new(None, Footing::Literal);
    let names = mentions::pieces(&tokens::of_text(label, 0), view).into_iter().filter_map(|it| it.mention);
    names.filter(|it| it.request.is_some() && it.is_kind_sure).flat_map(move |it| {
        Statement { view, context: &context, footing: Footing::Literal }.of_thing(&it, Footing::Loose)
    })
}

/// A label may give a verb, a protocol, or the channel or endpoint between two services.
fn claims(from: &str, label: &str, to: &str, view: View) -> Vec<Claim> {
    let label = label.trim().trim_matches('"').split(',').next().unwrap_or_default().trim();
    let (first, rest) = label.split_once(' ').unwrap_or((label, ""));
    let relation = relation_called(label).or_else(|| relation_called(first));
    let thing = if relation.is_some() { rest } else { label };
    let (from_service, to_service) = (view.knows(from, Label::Service), view.knows(to, Label::Service));
    let is_slip = || thing.contains(['.', '_', ':', '-']) && view.near(thing, Label::MessageChannel).is_some();
    if from_service && to_service && via_called(label).is_none() {
        if view.knows(thing, Label::MessageChannel) || is_slip() {
            let (sender, listener) = if relation == Some(Relation::Listens) { (to, from) } else { (from, to) };
            return vec![
                Claim::new(sender, Relation::Publishes, thing),
                Claim::new(listener, Relation::Listens, thing),
            ];
        }
        if Route::parse(thing).is_some() && thing.split(' ').count() <= 2 {
            return vec![Claim::new(from, Relation::Calls, thing), Claim::new(to, Relation::Serves, thing)];
        }
    }
    vec![match relation {
        // Many diagrams draw the flow of data, into the service that takes it.
        Some(taking @ (Relation::Listens | Relation::Reads)) if to_service && !from_service => {
            Claim::new(to, taking, from)
        }
        Some(relation) => Claim::new(from, relation, to),
        None => Claim { via: via_called(label).filter(|_| to_service), ..Claim::new(from, Relation::Arrow, to) },
    }]
}

/// A dotted arrow is a reply, and claims nothing.
fn message<'a>(text: &'a str, titles: &mut Titles<'a>) -> Vec<Arrow<'a>> {
    if let Some(("participant" | "actor", rest)) = text.split_once(' ') {
        titles.extend(rest.split_once(" as ").map(|(id, title)| (id.trim(), title.trim())));
        return Vec::new();
    }
    let (ends, label) = text.split_once(':').unwrap_or((text, ""));
    let ends = ["->>", "->", "-)"].iter().find_map(|arrow| ends.split_once(arrow));
    let ends = ends.map(|(from, to)| (from.trim(), to.trim().trim_start_matches(['+', '-'])));
    let calls = ends.filter(|(from, to)| !from.ends_with('-') && from != to);
    Vec::from_iter(calls.map(|(from, to)| Arrow { from, to, label }))
}

/// `a --> b & c -->|label| d`. `None` if it is not understood.
fn chain<'a>(text: &'a str, titles: &mut Titles<'a>) -> Option<Vec<Arrow<'a>>> {
    if KEYWORDS.contains(&text.split([' ', ':']).next()?) {
        return Some(Vec::new());
    }
    let ((mut starts, mut rest), mut arrows) = (nodes(text, titles)?, Vec::new());
    while !rest.is_empty() {
        let (mut mark, mut after) = stroke(rest);
        let (is_both_ways, mut label) = (mark.starts_with('<'), "");
        if matches!(mark.trim_start_matches('<'), "--" | "==" | "-.") {
            let end = ["--", "==", ".-"].iter().filter_map(|it| after.find(it)).min()?;
            label = &after[..end];
            (mark, after) = stroke(&after[end..]);
        } else if let Some(piped) = after.strip_prefix('|') {
            (label, after) = piped.split_once('|')?;
        }
        // A line without a head has no direction to check, and an invisible one only arranges the drawing.
        if !mark.ends_with(['>', '~']) {
            return None;
        }
        let (ends, next) = nodes(after, titles)?;
        for (&from, &to) in starts.iter().flat_map(|from| ends.iter().map(move |to| (from, to))) {
            arrows.extend(mark.ends_with('>').then_some(Arrow { from, to, label }));
            arrows.extend(is_both_ways.then_some(Arrow { from: to, to: from, label }));
        }
        (starts, rest) = (ends, next);
    }
    Some(arrows)
}

fn stroke(text: &str) -> (&str, &str) {
    let (mark, rest) = text.split_at(text.find(|it| !"<-=.>~".contains(it)).unwrap_or(text.len()));
    (mark, rest.trim_start())
}

/// The ids of `a[Title] & b`, and the text after them.
fn nodes<'a>(text: &'a str, titles: &mut Titles<'a>) -> Option<(Vec<&'a str>, &'a str)> {
    let (mut ids, mut rest) = (Vec::new(), text.trim_start());
    loop {
        let stops = [":::", "--", "-.", "==", "~~"].iter().filter_map(|it| rest.find(it));
        let end = stops.chain(rest.find([' ', '\t', '[', '(', '{', '<', '&'])).min().unwrap_or(rest.len());
        let (id, after) = rest.split_at(end);
        ids.push(Some(id).filter(|it| !it.is_empty())?);
        rest = after.trim_start_matches(['[', '(', '{']);
        if rest.len() < after.len() {
            let (title, after) = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"')?,
                None => rest.split_at(rest.find([']', ')', '}'])?),
            };
            titles.insert(id, title);
            rest = after.trim_start_matches([']', ')', '}']);
        }
        if let Some(class) = rest.strip_prefix(":::") {
            rest = class.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
        }
        match rest.trim_start().strip_prefix('&') {
            Some(more) => rest = more.trim_start(),
            None => return Some((ids, rest.trim_start())),
        }
    }
}
