//! What a heading, a parent item or a column's title says of the text under it.

use super::mentions::{Kind, Mention, Piece};
use super::verbs::{Action, Form, Verb};
use super::{Footing, hedges};
use crate::names::View;
use crate::words::{DETERMINERS, PROGRAM, SERVICE, Words};

/// A longer text is a sentence, and only its start can give a subject.
const MAX_TITLE_WORDS: usize = 6;

static API: Words = Words::new("api apis endpoint endpoints route routes rest");
static DEPLOYMENT: Words = Words::new("docker compose docker-compose container containers deployment startup");
static BASES: Words = Words::new("base prefix prefixed under relative");

#[derive(Clone, Debug)]
pub(super) struct Context {
    pub service: Option<Mention>,
    /// The channel, table or route that the section is about.
    pub thing: Option<Mention>,
    /// What the service does with each entry of a list.
    pub role: Option<Role>,
    /// What each entry is, and whether that is sure.
    pub kind: Option<(Kind, bool)>,
    /// The most that a claim here can have.
    pub footing: Footing,
    /// It names another product, whose routes it may show.
    pub is_foreign: bool,
    pub is_api: bool,
    /// It is about containers, which "depend on" those that start before them.
    pub is_deployment: bool,
    pub base: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Role {
    pub action: Action,
    /// The entries are those who act: "Consumers".
    pub is_inverse: bool,
}

impl Context {
    pub fn new(service: Option<Mention>, footing: Footing) -> Self {
        Self {
            service,
            thing: None,
            role: None,
            kind: None,
            footing,
            is_foreign: false,
            is_api: false,
            is_deployment: false,
            base: None,
        }
    }

    pub fn under(&self, label: &[Piece], view: View) -> Self {
        let words: Vec<_> = label.iter().filter(|it| it.token.text.contains(char::is_alphabetic)).collect();
        let is_title = words.iter().take_while(|it| it.word() != "port").count() <= MAX_TITLE_WORDS;
        let service = subject_of(&words, is_title, view);
        let is_about_subject = is_title || service.is_some() || words.iter().take(2).any(|it| is_self(it.word()));
        let (role, kind) = (role_of(label).filter(|_| is_about_subject), kind_of(&words, is_title));
        let thing = words.first().and_then(|it| it.mention.clone()).filter(|it| service.is_none() && !it.is_bare());
        let is_denied = role.is_some() && words.iter().any(|it| matches!(it.word(), "not" | "never" | "no"));
        let doubt = if is_title { hedges::of_title(label) } else { hedges::of_time(label) };
        let doubt = doubt.min(role.map_or(doubt, |_| hedges::of_sentence(label)));

        Self {
            role: role.or(self.role.filter(|_| service.is_some() && self.service.is_none())),
            kind: kind.or(self.kind.filter(|_| role.is_some() || service.is_some())),
            thing: thing
                .filter(|it| it.kind != Some(Kind::Store))
                .map(|it| self.with_kind(it))
                .or_else(|| self.thing.clone()),
            service: service.or_else(|| self.service.clone()),
            footing: self.footing.min(if is_denied { hedges::UNCERTAIN } else { doubt }),
            is_foreign: self.is_foreign || hedges::of_product(label) != Footing::Literal,
            is_api: self.is_api || words.iter().any(|it| it.token.lower.split(' ').any(|word| API.has(word))),
            is_deployment: self.is_deployment || is_title && words.iter().any(|it| DEPLOYMENT.has(it.word())),
            base: base_in(label, is_title).or_else(|| self.base.clone()),
        }
    }

    /// The entry of a list, with the kind that the list gives it.
    pub fn with_kind(&self, entry: Mention) -> Mention {
        match self.kind.filter(|_| entry.kind.is_none()) {
            Some((kind, is_kind_sure)) => Mention { kind: Some(kind), is_kind_sure, ..entry },
            None => entry,
        }
    }

    /// For what stands beside a list's entries, or under one.
    pub fn without_list(&self) -> Self {
        Self { role: None, kind: None, ..self.clone() }
    }
}

/// The path that the routes after a text are relative to.
pub(super) fn base_in(pieces: &[Piece], is_title: bool) -> Option<String> {
    let is_said = pieces.iter().any(|it| BASES.has(it.word()));
    pieces.iter().find_map(|it| match it.mention.as_ref().and_then(|it| it.request.as_ref()) {
        Some(request) => (request.methods.is_empty() && (is_title || is_said)).then(|| request.path.clone()),
        None => super::requests::Request::to(&it.token.text, Vec::new())
            .filter(|it| is_said && it.host.is_some())
            .map(|it| it.path),
    })
}

fn subject_of(words: &[&Piece], is_title: bool, view: View) -> Option<Mention> {
    let mut services = words.iter().enumerate().filter_map(|(at, it)| Some((at, it.mention.as_ref()?)));
    let (at, first) = services.find(|(_, it)| it.kind == Some(Kind::Service) || it.is_known(view, Kind::Service))?;
    let is_first = words[..at].iter().all(|it| DETERMINERS.has(it.word()));
    let is_beside =
        |word: &str| word.is_empty() || word == "port" || API.has(word) || PROGRAM.has(word) || SERVICE.has(word);
    let next = words.get(at + 1).map_or("", |it| it.word());
    // "Create orders" and "Orders table" are not about the service `orders`.
    let is_meant = match first.kind {
        Some(_) => is_first || is_title && !matches!(words[at - 1].word(), "to" | "from" | "with" | "on"),
        None => is_first && (is_beside(next) || Verb::of(next).is_some_and(|it| it.form == Form::Third)),
    };
    let is_alone = !is_title || services.all(|(_, it)| it.kind != Some(Kind::Service) || it.is_marked);
    (is_meant && is_alone).then(|| first.clone())
}

fn role_of(label: &[Piece]) -> Option<Role> {
    let role = |(at, piece): (usize, &Piece)| {
        let (word, next) = (piece.word(), label.get(at + 1).map_or("", Piece::word));
        let (action, is_inverse) = match word.trim_end_matches('s') {
            "producer" | "publisher" | "emitter" => (Action::Publish, true),
            "consumer" | "subscriber" | "listener" => (Action::Listen, true),
            "caller" => (Action::Call, true),
            "reader" => (Action::Read, true),
            "writer" => (Action::Write, true),
            "subscription" => (Action::Listen, false),
            "dependencie" => (Action::Depend, false),
            _ => {
                let verb = Verb::of(word)
                    .filter(|it| it.form == Form::Third || it.may_be_passive() || it.action.is_plain())?;
                let is_agent_missing = next == "by" && label[at..].iter().all(|it| it.mention.is_none());
                let is_noun = matches!(verb.stem, "route" | "request" | "post" | "record" | "update" | "process");
                (Some(verb.action).filter(|_| !is_noun)?, is_agent_missing)
            }
        };
        Some(Role { action, is_inverse })
    };
    let mut roles = label.iter().enumerate().filter_map(|it| Some((it.0, role(it)?)));
    let (at, first) = roles.next()?;
    // In "Other teams consume these", the verb has a subject of its own.
    let is_other = |it: &Piece| {
        let word = it.word();
        word.starts_with(char::is_alphabetic)
            && !DETERMINERS.has(word)
            && !is_self(word)
            && !word.ends_with("ly")
            && !matches!(word, "also" | "then")
    };
    let is_active = Verb::of(label[at].word()).is_some_and(|it| !it.may_be_passive());
    let has_subject = is_active && at > 0 && is_other(&label[at - 1]) && Kind::called(label[at - 1].word()).is_none();
    (roles.all(|it| it.1 == first) && !has_subject).then_some(first)
}

fn kind_of(words: &[&Piece], is_title: bool) -> Option<(Kind, bool)> {
    // The word may be a name too, as where the graph has a table `events`.
    let mut own =
        words.iter().filter(|it| it.mention.as_ref().is_none_or(Mention::is_bare)).map(|it| it.token.lower.as_str());
    if own.clone().any(|it| matches!(it, "contents" | "variables" | "options" | "settings" | "columns" | "fields")) {
        return None;
    }
    let is_key = own.clone().any(|it| it == "routing");
    let last = own.clone().rfind(|it| !matches!(*it, "name" | "names" | "used"));
    let kind = |word: &str| Kind::called(word).or((is_key && word.starts_with("key")).then_some((Kind::Channel, true)));
    let is_listed = is_title || own.clone().any(|it| matches!(it, "following" | "these"));
    let of_last = last.and_then(kind).map(|(kind, is_sure)| (kind, is_sure && is_listed));
    of_last.or_else(|| own.find_map(|it| kind(it).filter(|_| it.ends_with('s'))).map(|(kind, _)| (kind, false)))
}

pub(super) fn is_self(word: &str) -> bool {
    matches!(word, "it" | "service" | "microservice")
}
