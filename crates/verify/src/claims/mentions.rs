//! Finds the names among the words of a text.

use cr_graph::Label;

use super::requests::{Request, methods_in};
use super::tokens::{Mark, Token};
use super::verbs::{Form, Verb};
use crate::names::{View, technology};
use crate::words::{DETERMINERS, OTHER_PRODUCTS, PREPOSITIONS, PROGRAM, SERVICE, Words};

const MAX_NAME_WORDS: usize = 4;
/// A shorter word is too often close to a service's name by chance.
const MIN_SLIP: usize = 6;

static CHANNELS: Words = Words::new("queue queues topic topics exchange exchanges");
/// These also have other meanings, or name a message and not its channel.
static EVENTS: Words = Words::new("event events message messages channel channels subject subjects pattern job");
static TABLES: Words = Words::new("table tables collection collections");
static ROUTES: Words = Words::new("endpoint endpoints route routes");
static FILE_TYPES: Words = Words::new(
    "js jsx mjs ts tsx py php go java cs rb rs md mdx yml yaml toml env sh sql conf ini txt log csv vue proto",
);
/// Before "queue", "table" or "service" they describe it, and are not its name.
static DESCRIPTIONS: Words = Words::new(
    "message messages event events job jobs task tasks work same other another following above below database db sql \
     main appropriate corresponding respective relevant dedicated separate single new own dead-letter retry priority \
     durable shared direct fanout topic default first second next right correct external internal third-party remote \
     downstream upstream target source web rest http grpc backend micro routing lookup join pivot hash temporary \
     specific given underlying individual each one no and or that which different background local cloud base",
);
/// A service may have such a name, and "the user" still mean a person.
pub(super) static PEOPLE: Words = Words::new("user users client clients customer customers admin admins");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Service,
    Channel,
    Table,
    Route,
    /// A kind of database or broker.
    Store,
}

#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub name: String,
    /// What the text says that it is.
    pub kind: Option<Kind>,
    /// The word for its kind has no other meaning.
    pub is_kind_sure: bool,
    /// It is written as a name: in backticks, or with a dot or an underscore.
    pub is_marked: bool,
    /// As in "the user" and "Client", where a service has that name.
    pub may_be_person: bool,
    pub request: Option<Request>,
}

/// A word, a sign, or all the words of a name.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub token: Token,
    pub mention: Option<Mention>,
}

impl Kind {
    /// With whether the word has no other meaning.
    pub fn called(word: &str) -> Option<(Self, bool)> {
        let all = [(&CHANNELS, Self::Channel, true), (&EVENTS, Self::Channel, false), (&TABLES, Self::Table, true)];
        all.into_iter().find(|it| it.0.has(word)).map(|(_, kind, is_sure)| (kind, is_sure))
    }

    pub fn label(self) -> Option<Label> {
        match self {
            Self::Service => Some(Label::Service),
            Self::Channel => Some(Label::MessageChannel),
            Self::Table => Some(Label::DataContainer),
            Self::Route | Self::Store => None,
        }
    }
}

impl Mention {
    pub fn new(name: &str, kind: Option<Kind>, is_marked: bool) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            is_kind_sure: kind.is_some(),
            is_marked,
            may_be_person: false,
            request: None,
        }
    }

    pub fn route(request: Request, is_kind_sure: bool) -> Self {
        Self { is_kind_sure, request: Some(request.clone()), ..Self::new(&request.path, Some(Kind::Route), true) }
    }

    /// An ordinary word, which is only known to be a name because the graph has it.
    pub fn is_bare(&self) -> bool {
        self.kind.is_none() && !self.is_marked
    }

    pub fn is_known(&self, view: View, kind: Kind) -> bool {
        self.kind.is_none_or(|it| it == kind) && kind.label().is_some_and(|label| view.knows(&self.name, label))
    }

    pub fn is_near(&self, view: View, kind: Kind) -> bool {
        self.kind.is_none_or(|it| it == kind)
            && kind.label().is_some_and(|label| view.near(&self.name, label).is_some())
    }

    /// Also one that the graph lacks.
    pub fn is_service(&self, view: View) -> bool {
        let is_slip = || self.is_near(view, Kind::Service) && !view.knows_any(&self.name);
        self.kind == Some(Kind::Service) || self.is_known(view, Kind::Service) || is_slip()
    }
}

impl Piece {
    /// Empty for a name or a code span.
    pub fn word(&self) -> &str {
        if self.mention.is_some() || self.token.mark == Mark::Code { "" } else { &self.token.lower }
    }
}

pub(super) fn pieces(tokens: &[Token], view: View) -> Vec<Piece> {
    let (mut pieces, mut at) = (Vec::<Piece>::new(), 0);
    while let Some(first) = tokens.get(at) {
        let text = Text { view, before: &pieces, rest: &tokens[at..] };
        let found = (first.mark != Mark::Punctuation).then(|| text.mention()).flatten();
        let (length, mention) = found.map_or((1, None), |(length, it)| (length, Some(it)));
        let token = match &mention {
            Some(Mention { request: Some(request), .. }) => Token::new(&shown(request), Mark::Code, first.line),
            _ if length == 1 => first.clone(),
            _ => Token::new(&joined(&tokens[at..at + length]), first.mark, first.line),
        };
        pieces.push(Piece { token, mention });
        at += length;
    }
    pieces
}

/// Without its query and headers, which may hold a key.
pub(super) fn shown(request: &Request) -> String {
    format!("{} {}", request.methods.join("/"), request.path).trim().to_owned()
}

fn joined(tokens: &[Token]) -> String {
    Vec::from_iter(tokens.iter().map(|it| it.text.as_str())).join(" ")
}

/// A place in a text.
struct Text<'a> {
    view: View<'a>,
    before: &'a [Piece],
    rest: &'a [Token],
}

type Found = Option<(usize, Mention)>;

impl Text<'_> {
    fn mention(&self) -> Found {
        let found = self.route().or_else(|| self.store()).or_else(|| self.with_kind()).or_else(|| self.service());
        found.or_else(|| self.unknown_service()).or_else(|| self.alone())
    }

    /// The word this many places on, unless it is code.
    fn word(&self, at: usize) -> &str {
        self.rest.get(at).filter(|it| it.mark != Mark::Code).map_or("", |it| &it.lower)
    }

    fn word_before(&self, distance: usize) -> &str {
        self.before.len().checked_sub(distance).map_or("", |at| self.before[at].word())
    }

    fn route(&self) -> Found {
        let first = &self.rest[0];
        if first.mark == Mark::Code && first.text.contains(' ') {
            return Some((1, Mention::route(Request::of_command(&first.text)?, true)));
        }
        let is_link = |at: usize| {
            matches!(
                self.word(at),
                "," | "/" | "|" | "&" | "or" | "and" | ":" | "-" | "(" | ")" | "the" | "to" | "on" | "at"
            ) || matches!(self.word(at), "request" | "requests" | "call" | "towards" | "endpoint" | "url")
        };
        let (mut methods, mut at) = (Vec::new(), 0);
        while let Some(token) = self.rest.get(at) {
            match methods_in(&token.text) {
                Some(more) => methods.extend(more),
                None if at > 0 && is_link(at) && (token.text != "/" || self.is_method(at + 1)) => {}
                None => break,
            }
            at += 1;
        }
        let address = self.rest.get(at)?;
        let is_relative = !methods.is_empty() && (address.mark == Mark::Code || address.lower.starts_with("api/"));
        let is_address = address.text.starts_with('/') || !methods.is_empty() && address.text.contains("://");
        let mut request = Request::to(&address.text, methods).filter(|_| is_address || is_relative)?;
        let mut length = at + 1;
        if request.methods.is_empty() && matches!(self.word(1), "(" | "-" | ":") && self.is_method(2) {
            (request.methods, length) = (methods_in(&self.rest[2].text)?, if self.word(3) == ")" { 4 } else { 3 });
        }
        if request.methods.is_empty() && (is_file(&request.path) || request.path == "/" && first.mark != Mark::Code) {
            return None;
        }
        let is_named = ROUTES.has(self.word(1)) || (1..=2).any(|it| ROUTES.has(self.word_before(it)));
        let is_sure = !request.methods.is_empty() || is_named;
        Some((length, Mention::route(request, is_sure)))
    }

    fn is_method(&self, at: usize) -> bool {
        self.rest.get(at).is_some_and(|it| methods_in(&it.text).is_some())
    }

    fn store(&self) -> Found {
        let name = &self.rest[0].text;
        technology(name).map(|_| (1, Mention::new(name, Some(Kind::Store), false)))
    }

    /// "`orders` table", "the order placed event", "queue `mail`".
    fn with_kind(&self) -> Found {
        let first = &self.rest[0];
        let named = |name: &str, (kind, is_kind_sure), is_marked| Mention {
            is_kind_sure,
            ..Mention::new(name, Some(kind), is_marked)
        };
        let is_key = |at: usize| self.word(at) == "routing" && self.word(at + 1).starts_with("key");
        let kind_at = |at: usize| {
            let skipped = usize::from(technology(self.word(at)).is_some() || self.word(at) == "database");
            let word = Kind::called(self.word(at + skipped)).map(|kind| (kind, skipped + 1));
            word.or(is_key(at).then_some(((Kind::Channel, true), 2)))
        };
        if let Some((kind, length)) = kind_at(0) {
            let at = length + usize::from(matches!(self.word(length), "named" | "called"));
            // In "the topic exchange `shop`", only the last of the words is the kind.
            if let Some(name) = self.rest.get(at).filter(|it| is_marked(it) && kind_at(at + 1).is_none()) {
                return Some((at + 1, named(&name.text, kind, true)));
            }
        }
        if is_marked(first) || is_camel_case(first) {
            return kind_at(1).map(|(kind, length)| (length + 1, named(&first.text, kind, true)));
        }
        (1..MAX_NAME_WORDS).rev().find_map(|words| {
            let (kind, length) = kind_at(words)?;
            let is_name = self.rest[..words].iter().all(|it| it.is_word() && !DETERMINERS.has(&it.lower));
            let (name, whole) = (joined(&self.rest[..words]), joined(&self.rest[..words + length]));
            let mention =
                [&name, &whole].into_iter().map(|it| named(it, kind, false)).find(|it| it.is_known(self.view, kind.0));
            let is_unknown_name = || {
                words == 1
                    && kind.1
                    && self.word_before(1) == "the"
                    && !DESCRIPTIONS.has(&first.lower)
                    && first.text == first.lower
            };
            let mention = mention.or_else(|| is_unknown_name().then(|| named(&name, kind, false)));
            Some((words + length, mention.filter(|_| is_name && !self.is_verb())?))
        })
    }

    fn service(&self) -> Found {
        let first = &self.rest[0];
        let is_part = |it: &Token| SERVICE.has(&it.lower) || PROGRAM.has(&it.lower);
        let head = first.lower.split(['-', '_']).next().unwrap_or_default();
        let is_said = SERVICE.has(self.word(1)) || first.lower.ends_with("service");
        if !(is_said || self.view.is_in_service_name(head) || head == "api")
            || SERVICE.has(&first.lower)
            || self.is_verb()
        {
            return None;
        }
        let may_follow = |it: &&Token| it.is_word() && (is_part(it) || self.view.is_in_service_name(&it.lower));
        let most = 1 + self.rest[1..].iter().take(MAX_NAME_WORDS - 1).take_while(may_follow).count();
        let is_known = |length: &usize| self.view.knows(&joined(&self.rest[..*length]), Label::Service);
        let length = (1..=most).rev().find(is_known)?;
        let is_said = length > 1 || ["service", "-svc", "-srv"].iter().any(|it| first.lower.ends_with(it));
        let is_marked = first.mark != Mark::Plain || first.text.contains(['-', '_']);
        let is_noun = first.text != first.lower || DETERMINERS.has(self.word_before(1)) || first.lower.ends_with('s');
        let may_be_person = !is_said && !is_marked && is_noun && PEOPLE.has(&first.lower);
        let name = joined(&self.rest[..length]);
        Some((length, Mention { may_be_person, ..Mention::new(&name, is_said.then_some(Kind::Service), is_marked) }))
    }

    /// "the Billing Service", `billing-service`.
    fn unknown_service(&self) -> Found {
        let first = &self.rest[0];
        let is_whole = ["-service", "_service", "-svc", "-srv"].iter().any(|it| first.lower.ends_with(it));
        if is_whole && (first.mark == Mark::Code || first.lower != "self-service") && is_name(&first.text) {
            return Some((1, Mention::new(&first.text, Some(Kind::Service), true)));
        }
        let is_proper =
            |it: &&Token| it.is_word() && it.text.starts_with(char::is_uppercase) && !SERVICE.has(&it.lower);
        let words = self.rest.iter().take(MAX_NAME_WORDS).take_while(is_proper).count().max(1);
        let is_plain =
            DETERMINERS.has(&first.lower) || DESCRIPTIONS.has(&first.lower) || PREPOSITIONS.has(&first.lower);
        let is_named = is_marked(first) || is_proper(&first) || self.word_before(1) == "the";
        let is_service =
            matches!(self.word(words), "service" | "microservice") && is_named && !is_plain && !self.is_verb();
        is_service
            .then(|| (words + 1, Mention::new(&joined(&self.rest[..=words]), Some(Kind::Service), is_marked(first))))
    }

    fn alone(&self) -> Found {
        let first = &self.rest[0];
        let is_channel = || {
            self.view.knows(&first.text, Label::MessageChannel)
                || self.view.near(&first.text, Label::MessageChannel).is_some()
        };
        if is_marked(first) || is_camel_case(first) && is_channel() {
            return Some((1, Mention::new(&first.text, None, true)));
        }
        let is_slip = || {
            let is_in_place = Verb::of(self.word(1)).is_some_and(|it| it.form == Form::Third && it.action.is_plain())
                || self.word_before(1) == "calls"
                || self.word_before(2) == "depends";
            is_in_place && first.text.len() >= MIN_SLIP && self.view.near(&first.text, Label::Service).is_some()
        };
        let is_person =
            PEOPLE.has(&first.lower) && !Verb::of(self.word_before(1)).is_some_and(|it| it.action.is_plain());
        let is_name = first.is_word() && !is_person && (self.view.index.is_word_a_name(&first.lower) || is_slip());
        (is_name && !self.is_verb()).then(|| (1, Mention::new(&first.text, None, first.text.contains('-'))))
    }

    /// Whether a word that may be a name or a verb, such as "store" or "posts", is the verb here.
    fn is_verb(&self) -> bool {
        let Some(verb) = Verb::of(self.word(0)) else { return false };
        let before = self.word_before(1);
        let is_noun = DETERMINERS.has(before)
            || PREPOSITIONS.has(before) && (before != "to" || verb.form == Form::Third || SERVICE.has(self.word(1)))
            || Verb::of(before).is_some();
        let is_subject = SERVICE.has(self.word(1)) || Verb::of(self.word(1)).is_some_and(|it| it.form == Form::Third);
        !(is_noun || verb.form == Form::Base && (is_subject || self.rest.len() == 1))
    }
}

fn is_marked(token: &Token) -> bool {
    let is_identifier = || token.text.contains('_') || token.text.contains(['.', ':']) && token.text == token.lower;
    (token.mark == Mark::Code || token.is_word() && is_identifier())
        && is_name(&token.text)
        && (token.mark == Mark::Code || Verb::of(&token.lower).is_none())
}

/// `OrderPlaced`, but not "RabbitMQ" or "GitHub".
fn is_camel_case(token: &Token) -> bool {
    let is_hump = |it: &[u8]| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase() && it[2].is_ascii_lowercase();
    token.text.as_bytes().windows(3).any(is_hump) && is_name(&token.text) && !OTHER_PRODUCTS.has(&token.lower)
}

/// Not a call, an option, an address or a file.
fn is_name(text: &str) -> bool {
    let last = text.rsplit(['.', ':']).next().filter(|it| it.len() < text.len()).unwrap_or_default();
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|it| it.is_alphanumeric() || "._-:*#{}".contains(it))
        && !text.ends_with(['.', ':'])
        && !is_file(text)
        && !matches!(last, "com" | "org" | "io" | "net" | "json" | "g" | "e")
        && last.parse::<u16>().is_err()
}

fn is_file(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, extension)| FILE_TYPES.has(extension))
}
