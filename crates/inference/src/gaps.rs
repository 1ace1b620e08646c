//! The places that static analysis saw and could not resolve.

use std::collections::{BTreeMap, BTreeSet};

use cr_graph::claim::About;
use cr_graph::{Label, Observation, Origin, Piece, Subject, Urn};
use cr_grounding::{Grounding, ReviewCode};
use cr_project::Project;

use crate::excerpt::Sources;

pub struct Gap {
    pub origin: Origin,
    pub file: String,
    pub line: u32,
    pub topic: Topic,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Channel,
    Table,
    Call,
    Route,
    Command,
    /// A call that a hint names, and of which the analysis made nothing.
    Anything,
}

pub enum Place {
    /// Nothing is known of what happens here.
    Blind { holder: Urn, file: Urn },
    /// A claim of which linking can fill only a part.
    Claim { claim: Box<Observation>, partial: Partial },
    /// A node with a hole in its name.
    Node { urn: Urn, partial: Partial },
}

/// What static analysis made of it.
pub struct Partial {
    /// With its holes in braces.
    pub text: String,
    pub grounding: Grounding,
}

impl Gap {
    pub fn partial(&self) -> Option<&Partial> {
        match &self.place {
            Place::Blind { .. } => None,
            Place::Claim { partial, .. } | Place::Node { partial, .. } => Some(partial),
        }
    }
}

/// Sorted by place.
pub fn find(project: &Project, observations: &[Observation], sources: &Sources) -> Vec<Gap> {
    let claims: Vec<_> = observations.iter().filter(|it| matches!(it.subject, Subject::Claim(_))).cloned().collect();
    let holders: BTreeMap<_, _> = claims
        .iter()
        .filter(|it| matches!(about(it), Some(About::Service { .. })))
        .map(|it| (it.subject.anchor().service_path(), it.subject.anchor()))
        .collect();
    let blind =
        |file: &Urn| Some(Place::Blind { holder: (*holders.get(&file.service_path())?).clone(), file: file.clone() });

    let (mut gaps, mut asked) = (Vec::new(), BTreeSet::new());
    let mut add = |at: &Observation, line: Option<u32>, topic: Topic, place: Option<Place>| {
        let (Some(file), Some(line), Some(place)) = (at.file.clone(), line, place) else { return };
        let subject = match &place {
            Place::Blind { file: urn, .. } => (urn.to_string(), line),
            Place::Claim { claim, .. } => (format!("{:?} {file}", claim.subject), line),
            Place::Node { urn, .. } => (urn.to_string(), 0),
        };
        if asked.insert((subject, topic)) {
            gaps.push(Gap {
                origin: Origin { repo: at.repo.clone(), commit: at.commit.clone() },
                file,
                line,
                topic,
                place,
            });
        }
    };
    for at in observations.iter().chain(&cr_link::link_alone(&claims)).filter(|it| !it.is_moot) {
        let Subject::Node(node) = &at.subject else { continue };
        for (flag, topic) in at.flags.iter().filter_map(|flag| Some((flag, topic_of(&flag.code)?))) {
            let partial = |text: &str| Partial { text: text.to_owned(), grounding: at.grounding.clone() };
            match (node.label, topic) {
                (Label::SourceFile, _) => add(at, at.line, topic, blind(&node.urn)),
                // No code can tell a variable's value, and another repository's manifest may.
                _ if flag.detail.contains("{$") || flag.detail.contains("{env:") => {}
                (Label::DataContainer, Topic::Table) | (Label::ApiEndpoint, Topic::Route)
                    if node.name.contains("{?") =>
                {
                    let path = node.name.split_once(' ').map_or(node.name.as_str(), |(_, path)| path);
                    add(at, at.line, topic, Some(Place::Node { urn: node.urn.clone(), partial: partial(path) }));
                }
                (Label::MessageChannel, Topic::Channel) | (Label::ApiEndpoint, Topic::Call) => {
                    let is_its_name = topic == Topic::Call || flag.detail == node.name;
                    for claim in claims
                        .iter()
                        .filter(|it| is_its_name && (&it.file, it.line) == (&at.file, at.line) && is_open(it, topic))
                    {
                        add(
                            at,
                            at.line,
                            topic,
                            Some(Place::Claim { claim: Box::new(claim.clone()), partial: partial(&flag.detail) }),
                        );
                    }
                }
                _ => {}
            }
        }
    }

    let patterns: Vec<_> = project.config().sections.hints.iter().flat_map(|hint| &hint.patterns).collect();
    if !patterns.is_empty() {
        let is_structure = |it: &Observation| it.grounding.extractor().name() == "structure";
        let understood: BTreeSet<_> =
            observations.iter().filter(|it| !is_structure(it)).map(|it| (&it.file, it.line)).collect();
        for at in observations.iter().filter(|it| it.line.is_none()) {
            let Subject::Node(node) = &at.subject else { continue };
            let lines =
                if node.label == Label::SourceFile { sources.calls_of(&node.name, &patterns) } else { Vec::new() };
            for line in lines.into_iter().filter(|line| !understood.contains(&(&at.file, Some(*line)))) {
                add(at, Some(line), Topic::Anything, blind(&node.urn));
            }
        }
    }
    gaps.sort_by(|a, b| (&a.file, a.line, a.topic).cmp(&(&b.file, b.line, b.topic)));
    gaps
}

pub fn about(observation: &Observation) -> Option<&About> {
    if let Subject::Claim(claim) = &observation.subject { Some(&claim.about) } else { None }
}

fn is_open(claim: &Observation, topic: Topic) -> bool {
    let template = match (about(claim), topic) {
        (Some(About::Message(message)), Topic::Channel) => &message.name,
        (Some(About::Call(call)), Topic::Call) => &call.url,
        _ => return false,
    };
    template.pieces().iter().any(|piece| matches!(piece, Piece::Unknown(_, None)))
}

fn topic_of(code: &ReviewCode) -> Option<Topic> {
    let topics = [
        (ReviewCode::UNRESOLVED_CHANNEL, Topic::Channel),
        (ReviewCode::DYNAMIC_ROUTING, Topic::Channel),
        (ReviewCode::UNRESOLVED_TABLE, Topic::Table),
        (ReviewCode::UNPARSED_SQL, Topic::Table),
        (ReviewCode::UNRESOLVED_CALL, Topic::Call),
        (ReviewCode::UNRESOLVED_PATH, Topic::Route),
        (ReviewCode::UNRESOLVED_COMMAND, Topic::Command),
    ];
    topics.into_iter().find(|(known, _)| known == code).map(|(_, topic)| topic)
}
