//! Reads a sentence of ordinary prose: each verb that it knows, with the names before and after it.

use cr_graph::Label;

use super::context::{Context, is_self};
use super::mentions::{Kind, Mention, Piece};
use super::statement::Statement;
use super::verbs::{Action, Form, Verb};
use super::{Claim, Footing, Relation, hedges, via_called};
use crate::names::View;
use crate::words::{DETERMINERS, PREPOSITIONS, PROGRAM, Words};

/// They may stand between a subject and its verb.
static HELPERS: Words = Words::new(
    "also then only just first next now still always often later both each all in turn is are was were be been being \
     gets does do will can may might could would should must has have responsible not never no longer doesn't don't \
     cannot can't won't isn't aren't",
);
static DENIALS: Words = Words::new("not never no doesn't don't cannot can't won't isn't aren't without neither nor");
static CLAUSE_OPENERS: Words = Words::new(
    "; : - when whenever after once while because since so where whereas but if unless before until although instead \
     rather without not except then",
);
static RELATIVES: Words = Words::new("which that who");
static JOINTS: Words = Words::new(", and & or + /");
static OTHER_SUBJECTS: Words = Words::new("you we they i users clients");
static MESSAGES: Words = Words::new("event events message messages");
static REPLIES: Words = Words::new("back response responses reply replies result results");

/// A word, or names that are joined by commas and "and".
struct Item<'a> {
    word: &'a str,
    names: Vec<Mention>,
    /// Where it begins in the sentence.
    at: usize,
}

/// What a verb acts on.
struct Object {
    item: usize,
    preposition: String,
}

/// Who acts, by the words before a verb.
enum Lead {
    /// The names of this item.
    Names(usize),
    /// The same after "which".
    Relative(usize),
    /// The subject of the verb before.
    Same,
    /// The same after "to" or "by".
    Purpose,
    /// What the section is about.
    Section,
    It,
    Other,
}

struct Sentence<'a> {
    view: View<'a>,
    context: &'a Context,
    pieces: &'a [Piece],
    items: Vec<Item<'a>>,
    footing: Footing,
    claims: Vec<Claim>,
    /// The items of which a claim was made.
    used: Vec<usize>,
}

/// `it` is what that word stands for, and becomes this sentence's subject.
pub(super) fn claims(pieces: &[Piece], view: View, context: &Context, it: &mut Vec<Mention>) -> Vec<Claim> {
    let (main, asides) = without_asides(pieces);
    let footing = hedges::of_sentence(pieces);
    let read = |places: &[usize], it: &mut Vec<Mention>| {
        let items = items(pieces, places);
        let mut sentence = Sentence { view, context, pieces, items, footing, claims: Vec::new(), used: Vec::new() };
        sentence.read_verbs(it);
        sentence.read_the_rest();
        sentence.claims
    };
    let mut claims = read(&main, it);
    claims.extend(asides.iter().flat_map(|aside| read(aside, &mut Vec::new())));
    claims
}

/// The names that a text begins with, such as those of "`a`, `b` (twice) and `c`: why".
pub(super) fn entries(pieces: &[Piece]) -> Vec<Mention> {
    let mut items = items(pieces, &without_asides(pieces).0).into_iter().skip_while(|it| DETERMINERS.has(it.word));
    let (first, next) = (items.next(), items.next());
    let is_whole =
        |it: &Item| next.as_ref().is_none_or(|next| !it.names.iter().all(Mention::is_bare) || !is_noun(next));
    first.filter(is_whole).map(|it| it.names).unwrap_or_default()
}

/// The places of the pieces outside brackets, and of those in each pair.
fn without_asides(pieces: &[Piece]) -> (Vec<usize>, Vec<Vec<usize>>) {
    let (mut main, mut asides, mut depth) = (Vec::new(), Vec::<Vec<usize>>::new(), 0_usize);
    let word = |at: usize| pieces.get(at).map_or("", Piece::word);
    for (at, piece) in pieces.iter().enumerate() {
        // In "the frontend (`web`)" and "an event (`order.placed`)", the brackets hold the name.
        if depth == 1 && at > 1 && piece.mention.is_some() && [word(at - 1), word(at + 1)] == ["(", ")"] {
            let (is_program, is_kind) = (
                PROGRAM.has(word(at - 2)) || matches!(word(at - 2), "frontend" | "service"),
                Kind::called(word(at - 2)).is_some(),
            );
            if is_program || is_kind {
                main.pop();
                main.push(at);
                continue;
            }
        }
        match (piece.word(), asides.last_mut().filter(|_| depth > 0)) {
            ("(", None) => {
                depth = 1;
                asides.push(Vec::new());
            }
            ("(", _) => depth += 1,
            (")", _) => depth = depth.saturating_sub(1),
            (_, Some(aside)) => aside.push(at),
            (_, None) => main.push(at),
        }
    }
    (main, asides)
}

fn items<'a>(pieces: &'a [Piece], places: &[usize]) -> Vec<Item<'a>> {
    let (mut items, mut rest) = (Vec::<Item>::new(), places);
    let word = |places: &[usize]| places.first().map_or(".", |at| pieces[*at].word());
    while let Some((&at, after)) = rest.split_first() {
        rest = after;
        let Some(first) = pieces[at].mention.clone() else {
            items.push(Item { word: pieces[at].word(), names: Vec::new(), at });
            continue;
        };
        let before = items.iter().rev().map(|it| it.word).find(|it| !DETERMINERS.has(it));
        let is_object = before.is_some_and(|it| !CLAUSE_OPENERS.has(it) && !JOINTS.has(it));
        let mut names = vec![first];
        while JOINTS.has(word(rest)) {
            let is_link = |at: &&usize| JOINTS.has(pieces[**at].word()) || DETERMINERS.has(pieces[**at].word());
            let next = &rest[rest.iter().take_while(is_link).count()..];
            let Some(name) = next.first().and_then(|at| pieces[*at].mention.clone()) else { break };
            // In "A calls B and C reads D", C begins a clause.
            if is_finite(word(&next[1..])) && (is_object || word(rest) == "," && names.len() == 1) {
                break;
            }
            names.push(name);
            rest = &next[1..];
        }
        // In "the `a` and `b` tables", the kind is said once.
        let said = names.iter().find(|it| matches!(it.kind, Some(Kind::Channel | Kind::Table))).cloned();
        for (name, said) in names.iter_mut().filter(|it| it.kind.is_none()).zip(said.iter().cycle()) {
            (name.kind, name.is_kind_sure) = (said.kind, said.is_kind_sure);
        }
        items.push(Item { word: "", names, at });
    }
    items
}

/// Whether a word looks like the verb of a subject in the singular.
fn is_finite(word: &str) -> bool {
    let is_plural =
        Kind::called(word).is_some() || matches!(word, "services" | "endpoints" | "routes" | "apis" | "as" | "'s");
    word.ends_with('s') && !is_plural && !DETERMINERS.has(word)
        || matches!(word, "will" | "can" | "then" | "also" | "never")
}

fn is_noun(item: &Item) -> bool {
    let word = item.word;
    let is_other =
        [&PREPOSITIONS, &CLAUSE_OPENERS, &JOINTS, &RELATIVES, &HELPERS, &DETERMINERS].iter().any(|it| it.has(word));
    word.starts_with(char::is_alphabetic) && !is_other && !word.ends_with("ly") && !word.ends_with("ed")
}

impl Sentence<'_> {
    fn word(&self, at: usize) -> &str {
        self.items.get(at).map_or(".", |it| it.word)
    }

    fn services(&self, at: usize) -> Vec<Mention> {
        self.items[at].names.iter().filter(|it| it.is_service(self.view)).cloned().collect()
    }

    /// The item before this one, past articles.
    fn before(&self, at: usize) -> Option<usize> {
        (0..at).rev().find(|it| !DETERMINERS.has(self.word(*it)))
    }

    fn opens_clause(&self, at: usize) -> bool {
        self.before(at).map(|it| self.word(it)).is_none_or(|it| CLAUSE_OPENERS.has(it) || JOINTS.has(it) || it == "→")
    }

    fn read_verbs(&mut self, it: &mut Vec<Mention>) {
        let section = Vec::from_iter(self.context.service.clone());
        let antecedent = std::mem::take(it);
        // `is_sure` ends where another service could be the one that goes on acting.
        let (mut subject, mut is_sure, mut has_met_service, mut patient) = (Vec::new(), true, false, None);
        for at in 0..self.items.len() {
            let (word, is_first) = (self.word(at), self.before(at).is_none());
            if self.opens_clause(at) && !self.items[at].names.is_empty() && (is_first || is_finite(self.word(at + 1))) {
                let is_head = !is_noun(&self.items[(at + 1).min(self.items.len() - 1)]) || is_finite(self.word(at + 1));
                (subject, is_sure, has_met_service) =
                    (if is_head { self.services(at) } else { Vec::new() }, true, false);
            } else if self.opens_clause(at) && is_self(word) && is_finite(self.word(at + 1)) {
                let known = if word != "it" {
                    &section
                } else if subject.is_empty() {
                    &antecedent
                } else {
                    &subject
                };
                subject = known.clone();
            } else if is_first && at == 0 && (is_finite(word) || word == "responsible") {
                subject.clone_from(&section);
            } else if self.opens_clause(at)
                && (OTHER_SUBJECTS.has(word)
                    || at > 0 && DETERMINERS.has(self.word(at - 1)) && is_noun(&self.items[at]))
                || RELATIVES.has(word)
                    && !self.word(at.saturating_sub(1)).contains("service")
                    && Verb::of(self.word(at + 1)).is_none()
            {
                subject.clear();
            } else if !self.services(at).is_empty() {
                has_met_service = true;
            }
            if it.is_empty() {
                it.clone_from(&subject);
            }
            let Some(verb) = self.verb(at) else { continue };
            let (lead, is_negated, is_passive) = self.lead(at);
            if verb.form == Form::Participle || verb.may_be_passive() && (is_passive || self.word(at + 1) == "by") {
                patient = match lead {
                    Lead::Names(item) | Lead::Relative(item) => Some(item),
                    Lead::Same if self.word(at - 1) == "," => self.thing_before(at),
                    Lead::Same => patient,
                    _ => None,
                };
                self.read_passive(at, verb, patient, is_negated);
                continue;
            }
            let actors = match lead {
                Lead::Names(item) if verb.form == Form::Gerund && item + 1 == at => {
                    if has_met_service {
                        Vec::new()
                    } else {
                        subject.clone()
                    }
                }
                Lead::Names(item) if self.before(item).is_some_and(|it| PREPOSITIONS.has(self.word(it))) => Vec::new(),
                // "These tools call" has no service for a subject, whatever the services are called.
                Lead::Names(item)
                    if verb.form == Form::Base
                        && item + 1 == at
                        && !self.word(at).contains('_')
                        && matches!(&self.items[item].names[..], [only] if only.is_bare()) =>
                {
                    Vec::new()
                }
                Lead::Names(item) | Lead::Relative(item) => {
                    self.read_owner(at, verb, item);
                    (subject, is_sure, has_met_service) = (self.services(item), matches!(lead, Lead::Names(_)), false);
                    self.read_active(at, verb, &subject, is_negated, true);
                    continue;
                }
                Lead::Purpose if has_met_service => Vec::new(),
                Lead::Same if verb.form == Form::Gerund && has_met_service => Vec::new(),
                Lead::Same | Lead::Purpose | Lead::It => subject.clone(),
                Lead::Section
                    if verb.form == Form::Base && !matches!(verb.action, Action::Publish | Action::Listen) =>
                {
                    Vec::new()
                }
                Lead::Section if verb.form == Form::Gerund && at == 0 => Vec::new(),
                Lead::Section => {
                    subject.clone_from(&section);
                    subject.clone()
                }
                Lead::Other => {
                    subject.clear();
                    Vec::new()
                }
            };
            // In "does not read a and write b", it is open how far the negation goes.
            let follows_denial =
                matches!(lead, Lead::Same) && verb.form == Form::Base && (0..at).any(|it| DENIALS.has(self.word(it)));
            if follows_denial {
                return self.claims.clear();
            }
            self.read_active(at, verb, &actors, is_negated, is_sure || self.word(at.saturating_sub(2)) != ",");
        }
    }

    /// The verb here, unless the word is a noun, as in "makes HTTP calls" and "orders and requests from".
    fn verb(&self, at: usize) -> Option<Verb> {
        let verb = Verb::of(self.word(at))?;
        let before = at.checked_sub(1).map_or("", |it| self.word(it));
        let is_thing =
            matches!(verb.stem, "request" | "call" | "update" | "post" | "record" | "route" | "query" | "store");
        let is_noun = match verb.form {
            Form::Participle => false,
            _ if DETERMINERS.has(before) && !HELPERS.has(before) || before == "'s" => true,
            _ if Verb::of(before).is_some_and(|it| it.form == Form::Third) => true,
            Form::Gerund => false,
            _ if PREPOSITIONS.has(before) && (before != "to" || verb.form == Form::Third) => true,
            _ if !is_thing || at == 0 => false,
            _ if JOINTS.has(before) => matches!(self.word(at + 1), "from" | "to"),
            _ => match self.lead(at).0 {
                Lead::Names(item) => {
                    self.services(item).is_empty() || !self.opens_clause(item) && verb.form == Form::Base
                }
                lead => matches!(lead, Lead::Other),
            },
        };
        (!is_noun).then_some(verb)
    }

    /// With whether the verb is denied, and whether a form of "be" stands before it.
    fn lead(&self, verb: usize) -> (Lead, bool, bool) {
        let is_helper = |at: &usize| {
            let word = self.word(*at);
            HELPERS.has(word) || word.ends_with("ly") || word == "for" && *at > 0 && self.word(at - 1) == "responsible"
        };
        let start = verb - (0..verb).rev().take_while(is_helper).count();
        let has = |test: &dyn Fn(&str) -> bool| (start..verb).any(|at| test(self.word(at)));
        let is_negated = has(&|it| DENIALS.has(it)) && !has(&|it| it == "only");
        let names = |at: usize| Some(at).filter(|it| !self.items[*it].names.is_empty());
        let lead = match start.checked_sub(1).map(|at| (at, self.word(at))) {
            None => Lead::Section,
            Some((at, _)) if names(at).is_some() => Lead::Names(at),
            Some((at, word)) if RELATIVES.has(word) => match (0..at).rev().find(|it| self.word(*it) != ",") {
                Some(it) if names(it).is_some() => Lead::Relative(it),
                Some(it) if is_self(self.word(it)) || PROGRAM.has(self.word(it)) => Lead::Purpose,
                _ => Lead::Other,
            },
            Some((at, word)) if is_self(word) && self.opens_clause(at) => Lead::It,
            Some((_, word)) if JOINTS.has(word) || matches!(word, "→" | "but" | ";") => Lead::Same,
            Some((_, "to" | "by" | "before" | "after")) => Lead::Purpose,
            Some(_) if self.word(verb) == "using" => Lead::Purpose,
            Some(_) if has(&|it| it == "then") => Lead::Same,
            Some(_) => Lead::Other,
        };
        (lead, is_negated, has(&|it| matches!(it, "is" | "are" | "be" | "been" | "was" | "were" | "gets")))
    }

    fn thing_before(&self, at: usize) -> Option<usize> {
        (0..at).rev().find(|it| self.items[*it].names.iter().any(|name| name.kind != Some(Kind::Store)))
    }

    /// The names after a verb, and the item at which its clause ends.
    fn objects(&self, verb: usize) -> (Vec<Object>, usize) {
        let (mut objects, mut preposition, mut at) = (Vec::new(), "", verb + 1);
        while let Some(item) = self.items.get(at) {
            let (word, next) = (item.word, self.items.get(at + 1));
            let is_next_plain = next.is_some_and(|it| it.names.is_empty() && !DETERMINERS.has(it.word));
            if !item.names.is_empty() {
                if self.opens_clause(at) && at > verb + 1 && is_finite(self.word(at + 1)) {
                    break;
                }
                // "orders data" and "the order service's database" are other things.
                let is_part = |it: &Item| {
                    is_noun(it) || it.word == "'s" && self.items.get(at + 2).is_none_or(|it| it.names.is_empty())
                };
                let is_api = |at: usize| {
                    matches!(
                        self.word(at),
                        "api" | "apis" | "endpoint" | "endpoints" | "rest" | "http" | "grpc" | "services"
                    )
                };
                let may_be_part = item.names.iter().any(|it| it.is_bare() || it.kind == Some(Kind::Service));
                if !(may_be_part && next.is_some_and(is_part))
                    || is_api(at + 1)
                    || self.word(at + 1) == "'s" && is_api(at + 2)
                {
                    objects.push(Object { item: at, preposition: preposition.to_owned() });
                }
            } else if self.verb(at).is_some_and(|it| it.form != Form::Participle || self.word(at + 1) == "by")
                && word != "using"
            {
                // In "reads from and writes to T", the first verb has the objects of the second.
                if objects.is_empty()
                    && self.word(at - 1) == "and"
                    && (verb + 1..at - 1).all(|it| PREPOSITIONS.has(self.word(it)))
                {
                    let (shared, end) = self.objects(at);
                    let first =
                        shared.into_iter().take(1).map(|it| Object { preposition: preposition.to_owned(), ..it });
                    return (first.collect(), end);
                }
                break;
            } else if CLAUSE_OPENERS.has(word) && (word != ":" || next.is_none_or(|it| it.names.is_empty()))
                || RELATIVES.has(word)
                || word == "→"
                || word == "," && is_next_plain
                || word == "and" && is_finite(self.word(at + 1)) && Verb::of(self.word(at + 1)).is_none()
                || word == "to"
                    && is_next_plain
                    && self.word(at + 1) != "and"
                    && self.items.get(at + 2).is_none_or(|it| it.names.is_empty())
                    && !MESSAGES.has(self.word(at + 1))
            {
                break;
            } else if PREPOSITIONS.has(word) {
                preposition = word;
            }
            at += 1;
        }
        (objects, at)
    }

    fn read_active(&mut self, at: usize, verb: Verb, actors: &[Mention], is_negated: bool, is_sure: bool) {
        let (mut objects, end) = self.objects(at);
        if verb.stem == "notify" {
            objects.iter_mut().filter(|it| it.preposition.is_empty()).for_each(|it| it.preposition = "to".to_owned());
        }
        // In "`order.placed`, which shipping consumes", the object comes first.
        let relative = at.checked_sub(1).and_then(|it| self.before(it)).filter(|it| RELATIVES.has(self.word(*it)));
        if let Some(item) = relative.filter(|_| objects.is_empty()).and_then(|it| self.thing_before(it)) {
            objects.push(Object { item, preposition: String::new() });
        }
        let is_denied = is_negated || self.word(at + 1) == "no";
        // A denial that goes on, as "does not call B to log in", leaves other calls open.
        let is_whole = objects.last().is_some_and(|it| {
            (it.item + 1..self.items.len()).all(|at| {
                matches!(self.word(at), "." | "!" | "directly" | "anymore" | "at" | "all")
                    || at >= end && matches!(self.word(end), ";" | "but")
            })
        });
        let of_clause = hedges::of_clause(self.pieces, self.items.get(end).map_or(self.pieces.len(), |it| it.at));
        let footing = if is_sure && (!is_denied || is_whole) { of_clause } else { hedges::UNCERTAIN };
        let claims = self.read_objects(at..end, verb.action, actors, &objects, footing);
        self.claims.extend(claims.into_iter().map(|it| Claim { is_negated: is_denied, ..it }));
    }

    fn read_passive(&mut self, at: usize, verb: Verb, patient: Option<usize>, is_negated: bool) {
        let (mut objects, end) = self.objects(at);
        let Some(agent) = objects.iter().position(|it| it.preposition == "by") else { return };
        let actors = self.services(objects.remove(agent).item);
        objects.extend(patient.map(|item| Object { item, preposition: String::new() }));
        let mut claims = self.read_objects(at..end, verb.action, &actors, &objects, self.footing);
        if let Some(thing) = self.context.thing.as_ref().filter(|_| at == 0) {
            let statement = self.statement(self.footing);
            claims.extend(actors.iter().flat_map(|actor| statement.of_action(actor, verb.action, "", thing)));
        }
        self.claims.extend(claims.into_iter().map(|it| Claim { is_negated, ..it }));
    }

    fn read_objects(
        &mut self,
        span: std::ops::Range<usize>,
        action: Action,
        actors: &[Mention],
        objects: &[Object],
        footing: Footing,
    ) -> Vec<Claim> {
        let has = |words: &Words| span.clone().any(|at| words.has(self.word(at)));
        let names = || objects.iter().flat_map(|it| &self.items[it.item].names);
        let is_message = has(&MESSAGES)
            || names()
                .any(|it| it.kind == Some(Kind::Channel) || it.is_marked && it.is_known(self.view, Kind::Channel));
        let has_place = names().any(|it| it.kind == Some(Kind::Channel) && it.is_kind_sure);
        let via = span
            .clone()
            .filter(|at| *at > 0 && matches!(self.word(at - 1), "via" | "over" | "using" | "through"))
            .find_map(|at| via_called(self.word(at)));
        let (mut claims, mut used) = (Vec::new(), Vec::new());
        for (object, actor) in objects.iter().flat_map(|it| actors.iter().map(move |actor| (it, actor))) {
            for name in &self.items[object.item].names {
                // Beside its queue, an unknown name is that of the message.
                let is_aside = has_place && !name.is_kind_sure && !name.is_known(self.view, Kind::Channel);
                let footing =
                    footing.min(if is_aside { Footing::Loose } else { footing }).min(self.footing_of_route(name));
                let mut made = self.statement(footing).of_action(actor, action, &object.preposition, name);
                for claim in made.iter_mut().filter(|it| it.kind == Some(Label::Service)) {
                    claim.relation = match (claim.relation, action) {
                        (Relation::Sends, _) if has(&REPLIES) => Relation::Communicates,
                        (Relation::Communicates, Action::Receive) if is_message && !has(&REPLIES) => {
                            std::mem::swap(&mut claim.subject, &mut claim.object);
                            Relation::Sends
                        }
                        (relation, _) => relation,
                    };
                    claim.via = via.filter(|it| *it != "data" || claim.relation == Relation::DependsOn);
                }
                used.extend((!made.is_empty()).then_some(object.item));
                claims.append(&mut made);
            }
        }
        self.used.append(&mut used);
        claims
    }

    fn read_owner(&mut self, at: usize, verb: Verb, item: usize) {
        let is_team = |it: &&Mention| verb.action == Action::Own && self.view.knows(&it.name, Label::Team);
        for team in self.items[item].names.iter().filter(is_team) {
            let owned = self.objects(at).0.into_iter().take(1).flat_map(|it| self.services(it.item));
            let footing = self.footing.min(self.context.footing).min(Footing::Stated);
            let claims: Vec<_> =
                owned.map(|it| Claim { footing, ..Claim::new(&team.name, Relation::Owns, &it.name) }).collect();
            self.claims.extend(claims);
        }
    }

    /// Arrows, and the things that are named without a verb.
    fn read_the_rest(&mut self) {
        let mut claims = Vec::new();
        for (at, item) in self.items.iter().enumerate() {
            if let Some(to) = self.items.get(at + 2).filter(|_| self.word(at + 1) == "→") {
                let pairs = item.names.iter().flat_map(|from| to.names.iter().map(move |to| (from, to)));
                let is_end = self.items.get(at + 3).is_none_or(|it| !is_noun(it));
                claims.extend(
                    pairs.filter(|_| is_end).flat_map(|(from, to)| self.statement(self.footing).of_arrow(from, to)),
                );
            }
            for name in item.names.iter().filter(|it| it.is_kind_sure || it.is_marked && it.kind == Some(Kind::Channel))
            {
                let footing = hedges::of_thing(self.pieces, item.at).min(self.footing_of_route(name));
                let statement = self.statement(footing);
                match (&name.request, self.server_of(at)) {
                    (Some(request), Some(server))
                        if !self.view.service(&server.name).is_some_and(|it| self.view.index.is_gateway(it)) =>
                    {
                        claims.extend(statement.of_request(Some((&server, Relation::Serves)), request, false));
                    }
                    _ if self.used.contains(&at) => {}
                    _ if name.is_kind_sure && name.request.is_none() => {
                        claims.extend(statement.of_thing(name, Footing::Unsettled))
                    }
                    _ => claims.extend(statement.of_thing(name, Footing::Loose)),
                }
            }
        }
        self.claims.append(&mut claims);
    }

    /// The service of "`GET /x` on the order service" and "the order service's `GET /x`".
    fn server_of(&self, at: usize) -> Option<Mention> {
        let after = (at + 2..self.items.len()).take(3).find(|it| !DETERMINERS.has(self.word(*it)));
        let after = after.filter(|_| matches!(self.word(at + 1), "to" | "on" | "of" | "at"));
        let before = at.checked_sub(2).filter(|_| self.word(at - 1) == "'s");
        let mut services = after.or(before).into_iter().flat_map(|it| self.services(it));
        services.find(|it| !it.is_bare() && it.is_known(self.view, Kind::Service))
    }

    /// A sentence that names another product may give that one's routes.
    fn footing_of_route(&self, name: &Mention) -> Footing {
        let is_other_api = |it: &[Piece]| {
            let is_proper = it[0].mention.is_none() && it[0].token.text.starts_with(char::is_uppercase);
            let is_acronym = !it[0].token.text.contains(char::is_lowercase) || DETERMINERS.has(it[0].word());
            is_proper && !is_acronym && matches!(it[1].word(), "api" | "'s")
        };
        match name.request {
            Some(_) if self.pieces.windows(2).any(is_other_api) => hedges::of_product(self.pieces).min(Footing::Loose),
            Some(_) => hedges::of_product(self.pieces),
            None => Footing::Literal,
        }
    }

    fn statement(&self, footing: Footing) -> Statement<'_> {
        Statement { view: self.view, context: self.context, footing }
    }
}
