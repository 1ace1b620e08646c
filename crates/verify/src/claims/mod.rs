//! Reads claims from arguments, lists, JSON, Markdown and Mermaid.

mod context;
mod document;
mod hedges;
mod json;
mod markdown;
mod mentions;
mod mermaid;
mod prose;
mod requests;
mod sentence;
mod statement;
mod table;
mod tokens;
mod verbs;

use cr_graph::Label;
use cr_scores::worded;
use serde::Serialize;

use self::document::Place;
use crate::names::View;
use crate::routes::Route;
use crate::{Error, Index};

/// The forms that need no model.
pub const FORMS: [&str; 9] = [
    "A calls B",
    "A depends on B [via http|grpc|graphql|rpc|message|data]",
    "A reaches B",
    "A reads TABLE, A writes TABLE",
    "A publishes to CHANNEL, A listens to CHANNEL, CHANNEL routes to CHANNEL",
    "A serves GET /path, or GET /path alone",
    "A uses B, A connects to B, A sends to B, A communicates with B, TEAM owns A",
    "A -> B",
    "any of these, and then (see file:line)",
];

/// The subject of a route, a channel or a table that is stated of no one service.
pub const SYSTEM: &str = "the system";

const VIAS: [&str; 6] = ["http", "grpc", "graphql", "rpc", "message", "data"];

worded! {
    Relation {
        Calls = "calls",
        DependsOn = "depends on",
        /// Depends on, through any number of other services.
        Reaches = "reaches",
        Reads = "reads",
        Writes = "writes",
        Publishes = "publishes to",
        Listens = "listens to",
        Routes = "routes to",
        Serves = "serves",
        Uses = "uses",
        Connects = "connects to",
        Owns = "owns",
        /// Calls, or publishes to.
        Sends = "sends to",
        /// Either depends on the other.
        Communicates = "communicates with",
        /// Of the system: the channel or table is there.
        Has = "has",
        /// An arrow that does not say what it means.
        Arrow = "->",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    pub subject: String,
    pub relation: Relation,
    pub object: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<&'static str>,
    #[serde(rename = "negated", skip_serializing_if = "std::ops::Not::not")]
    pub is_negated: bool,
    #[serde(skip)]
    pub cites: Option<(String, u32)>,
    /// The model that read it out of free prose.
    #[serde(rename = "readBy", skip_serializing_if = "Option::is_none")]
    pub read_by: Option<String>,
    #[serde(skip)]
    pub(crate) footing: Footing,
    /// What the text says that the object is.
    #[serde(skip)]
    pub(crate) kind: Option<Label>,
    /// The repository in which the document lies.
    #[serde(skip)]
    pub(crate) home: Option<String>,
    /// The route is shown as it is sent, with values for its parameters.
    #[serde(skip)]
    pub(crate) is_example: bool,
}

/// How much it counts against a claim that the graph lacks it, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Footing {
    /// Nothing, for this reason.
    Hedged(&'static str),
    /// The name may be no part of the system, so it counts only if the graph has one that is close.
    Loose,
    /// Loose or stated, as the rest of the document will show.
    Unsettled,
    /// It counts, with the allowances that everyday wording needs.
    Stated,
    Literal,
}

impl Footing {
    /// Loose where the graph has nothing of the object's name.
    pub(crate) fn unless_unknown(self, index: &Index, object: &str) -> Self {
        let is_known = !View { index, home: None }.called(object, |_| true).is_empty();
        if is_known || Route::parse(object).is_some() { self } else { Self::Loose }
    }
}

/// A piece of the input, with the claims in it. One with none was not understood.
#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    pub text: String,
    /// `None` for an argument.
    pub file: Option<String>,
    /// For an argument or an item of a JSON list, its position from 1.
    pub line: usize,
    /// It is from a document, where not every sentence is meant as a claim.
    #[serde(rename = "prose")]
    pub is_prose: bool,
    /// Why the model could not read it either.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip)]
    pub claims: Vec<Claim>,
}

impl Claim {
    pub fn new(subject: &str, relation: Relation, object: &str) -> Self {
        let (subject, object) = (subject.to_owned(), object.to_owned());
        Self {
            subject,
            relation,
            object,
            via: None,
            is_negated: false,
            cites: None,
            read_by: None,
            footing: Footing::Literal,
            kind: None,
            home: None,
            is_example: false,
        }
    }
}

impl Passage {
    fn new(text: &str, line: usize, claims: Vec<Claim>) -> Self {
        Self { text: text.trim().to_owned(), file: None, line, is_prose: false, cause: None, claims }
    }
}

pub fn from_arguments(arguments: &[String], index: &Index) -> Vec<Passage> {
    arguments.iter().zip(1..).map(|(text, at)| Passage::new(text, at, in_sentence(text, index))).collect()
}

/// The form follows from the extension, and else from the content. The last resort is one claim on each line.
pub fn from_file(name: &str, text: &str, index: &Index) -> Result<Vec<Passage>, Error> {
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let place = Place::of(name, index);
    let view = View { index, home: place.repo.as_deref() };
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let lines: Vec<_> = (1..).zip(text.lines()).collect();
    let mut passages = match extension.as_str() {
        "md" | "markdown" | "mdx" => markdown::passages(text, index, &place),
        "mmd" | "mermaid" => mermaid::passages(&lines, view),
        _ if extension == "json" || text.trim_start().starts_with(['[', '{']) => {
            json::passages(text, index).map_err(|cause| Error::BadJson { file: name.to_owned(), cause })?
        }
        _ if mermaid::is_diagram(&lines) => mermaid::passages(&lines, view),
        _ if text.contains("```") => markdown::passages(text, index, &place),
        _ => {
            let stated = lines.iter().filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'));
            stated.map(|(at, line)| Passage::new(line, *at, in_sentence(line, index))).collect()
        }
    };
    for passage in &mut passages {
        passage.file = Some(name.to_owned());
        passage.claims.iter_mut().for_each(|it| it.home.clone_from(&place.repo));
    }
    Ok(passages)
}

/// A text that is given as a claim: a plain form, or else what can be read of it as Markdown.
fn in_sentence(text: &str, index: &Index) -> Vec<Claim> {
    let plain = in_plain_form(text, index);
    if !plain.is_empty() {
        return plain;
    }
    let claims = markdown::passages(text, index, &Place::default()).into_iter().flat_map(|it| it.claims);
    // Whoever gives it as a claim means this system.
    claims.map(|it| if it.footing == Footing::Loose { Claim { footing: Footing::Stated, ..it } } else { it }).collect()
}

pub(crate) use sentence::{citation_in, claims as in_plain_form, relation_called};

fn via_called(word: &str) -> Option<&'static str> {
    let word = match word.to_lowercase().as_str() {
        "rest" | "https" => "http".to_owned(),
        "messages" | "messaging" | "events" => "message".to_owned(),
        other => other.to_owned(),
    };
    VIAS.into_iter().find(|via| *via == word)
}
