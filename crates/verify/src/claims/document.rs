//! The claims of a document's paragraphs, lists and code blocks.

use std::path::Path;

use cr_graph::Label;

use super::context::{Context, base_in};
use super::mentions::{self, Kind, Mention, Piece};
use super::statement::Statement;
use super::tokens::{self, Mark, Token};
use super::verbs::{Action, Verb};
use super::{Claim, Footing, Passage, Relation, citation_in, hedges, mermaid, prose, requests};
use crate::Index;
use crate::names::View;
use crate::routes::{Fit, Route};

/// A label before a colon or a dash has no more words than this.
const MAX_LABEL: usize = 8;
/// Reading a sentence takes time by the square of its length.
const MAX_SENTENCE: usize = 1000;
const SHELLS: [&str; 15] = [
    "",
    "sh",
    "bash",
    "zsh",
    "shell",
    "console",
    "shell-session",
    "powershell",
    "cmd",
    "curl",
    "http",
    "rest",
    "text",
    "txt",
    "plaintext",
];

/// Where a document lies.
#[derive(Default)]
pub(super) struct Place {
    pub repo: Option<String>,
    /// The service in whose folder it is, unless that is the whole repository.
    service: Option<String>,
    /// Within the repository, or else its end.
    path: String,
}

pub(super) struct Document<'a> {
    pub view: View<'a>,
    pub passages: Vec<Passage>,
}

impl Place {
    pub fn of(file: &str, index: &Index) -> Self {
        let whole = Path::new(file).canonicalize().unwrap_or_default();
        let inside = index.repositories.values().filter(|it| it.folder.is_absolute());
        let inside = inside.filter_map(|it| Some((whole.strip_prefix(it.folder.canonicalize().ok()?).ok()?, &it.name)));
        let Some((path, repo)) = inside.min_by_key(|(path, repo)| (path.as_os_str().len(), *repo)) else {
            let outer = whole.ancestors().nth(if file.to_lowercase().contains("readme") { 1 } else { 2 });
            let path =
                outer.and_then(|it| whole.strip_prefix(it).ok()).unwrap_or(&whole).to_string_lossy().into_owned();
            return Self { path, ..Self::default() };
        };
        let view = View { index, home: Some(repo) };
        let services = view.own(Label::Service).map(|id| index.node(id));
        let holders =
            services.filter(|it| !it.urn.service_path().is_empty() && path.starts_with(&*it.urn.service_path()));
        let service = holders.max_by_key(|it| it.urn.service_path().len()).map(|it| it.name.clone());
        Self { repo: Some(repo.clone()), service, path: path.to_string_lossy().into_owned() }
    }

    pub fn context(&self) -> Context {
        Context::new(self.service.as_ref().map(|it| Mention::new(it, None, true)), hedges::of_path(&self.path))
    }
}

impl Document<'_> {
    /// A paragraph, a heading or an item of a list. Returns what it says of the text under it.
    pub fn read_block(&mut self, tokens: &[Token], context: &Context, is_entry: bool) -> Context {
        let pieces = mentions::pieces(tokens, self.view);
        let (mut inner, mut it) = (context.without_list(), Vec::from_iter(context.service.clone()));
        let whole = Context {
            footing: context.footing.min(hedges::of_time(if is_entry { &pieces } else { &[] })),
            ..context.clone()
        };
        for (at, sentence) in sentences(&pieces).into_iter().enumerate() {
            if sentence.len() > MAX_SENTENCE {
                let (start, cause) =
                    (written(&sentence[..MAX_LABEL]), format!("it has more than {MAX_SENTENCE} words"));
                let passage = Passage::new(&format!("{start} …"), sentence[0].token.line, Vec::new());
                self.passages.push(Passage { is_prose: true, cause: Some(cause), ..passage });
                continue;
            }
            let (label, rest) = labelled(sentence);
            let under = whole.under(label, self.view);
            let is_first_entry = is_entry && at == 0;
            let mut claims = if is_first_entry { self.entries(label, &whole) } else { Vec::new() };
            if rest.is_empty()
                || label.iter().skip(1).any(|it| Verb::of(it.word()).is_some()) && label[0].mention.is_some()
            {
                let own = if is_first_entry || at == 0 { &whole } else { &inner };
                claims.extend(prose::claims(sentence, self.view, own, &mut it));
            } else {
                it = Vec::from_iter(under.service.clone());
                claims.extend(prose::claims(label, self.view, &whole, &mut Vec::new()));
                claims.extend(self.entries(rest, &under));
                claims.extend(prose::claims(rest, self.view, &under, &mut it));
            }
            let is_lead = sentence.last().is_some_and(|it| it.word() == ":");
            if is_lead || is_first_entry {
                inner = if rest.is_empty() {
                    under
                } else if is_lead {
                    under.under(rest, self.view)
                } else {
                    under.without_list()
                };
            }
            inner.base = base_in(sentence, false).or(inner.base);
            self.add(sentence, claims);
        }
        inner
    }

    /// The names that a text begins with, as entries of the list that the context describes.
    pub fn entries(&self, pieces: &[Piece], context: &Context) -> Vec<Claim> {
        let statement = Statement { view: self.view, context, footing: hedges::of_product(pieces) };
        let plain = Statement { footing: Footing::Literal, ..statement };
        let claims = |entry: Mention| {
            let is_service = entry.is_service(self.view);
            let acted = match (context.role, &context.service) {
                (Some(role), service) if role.is_inverse && is_service => {
                    let object = context.thing.as_ref().or(service.as_ref());
                    object.map(|it| self.acts(&plain, &entry, role.action, it))
                }
                (Some(role), Some(service))
                    if entry.request.is_none() || matches!(role.action, Action::Call | Action::Serve) =>
                {
                    let entry = if entry.kind == Some(Kind::Service) {
                        entry.clone()
                    } else {
                        context.with_kind(entry.clone())
                    };
                    Some(self.acts(&plain, service, role.action, &entry))
                }
                _ => None,
            };
            match (acted.filter(|it| !it.is_empty()), &entry.request) {
                (Some(claims), _) => claims,
                (None, Some(request)) if entry.is_kind_sure || context.is_api => {
                    statement.of_request(None, request, context.is_api && entry.is_kind_sure)
                }
                (None, None) if context.kind.is_some() && !is_service => {
                    let entry = context.with_kind(entry);
                    // Such a list may also hold the options of a queue, or the columns of a table.
                    plain.of_thing(
                        &Mention { is_kind_sure: true, ..entry.clone() },
                        if entry.is_kind_sure { Footing::Stated } else { Footing::Unsettled },
                    )
                }
                _ => Vec::new(),
            }
        };
        prose::entries(pieces).into_iter().flat_map(claims).collect()
    }

    /// As a label says it, without a preposition.
    pub fn acts(&self, statement: &Statement, subject: &Mention, action: Action, object: &Mention) -> Vec<Claim> {
        let preposition = match action {
            Action::Publish | Action::Send | Action::Listen => "to",
            Action::Talk => "with",
            Action::Depend => "on",
            _ => "",
        };
        statement.of_action(subject, action, preposition, object)
    }

    pub fn read_code(&mut self, language: &str, lines: &[(usize, &str)], context: &Context) {
        if language == "mermaid" {
            return self.read_diagram(lines, context);
        }
        let requests = if SHELLS.contains(&language) { requests::in_block(lines) } else { Vec::new() };
        for (line, request, comment) in requests {
            let footing = hedges::of_time(&mentions::pieces(&tokens::of_text(comment, line), self.view));
            let statement = Statement { view: self.view, context, footing };
            let claims = statement.of_request(None, &request, context.is_api && !request.is_example);
            self.add_text(&mentions::shown(&request), line, claims);
        }
    }

    fn read_diagram(&mut self, lines: &[(usize, &str)], context: &Context) {
        for mut passage in mermaid::passages(lines, self.view) {
            passage.claims.iter_mut().for_each(|it| it.footing = it.footing.min(context.footing));
            self.passages.push(passage);
        }
    }

    /// A sentence with no claim is kept if it names a service and another thing, as it may relate them.
    pub fn add(&mut self, pieces: &[Piece], claims: Vec<Claim>) {
        let Some(first) = pieces.first() else { return };
        let is_name = |it: &Piece, kinds: &[Kind]| {
            let name = it.mention.as_ref().filter(|it| !it.is_bare());
            name.is_some_and(|name| kinds.iter().any(|kind| name.is_known(self.view, *kind)))
        };
        let relates = || {
            let is_thing = |it: &Piece| is_name(it, &[Kind::Service, Kind::Channel, Kind::Table]);
            // Names that are only listed have nothing between them.
            let groups = pieces
                .split(|it| it.mention.is_none() && it.token.is_word() && !matches!(it.word(), "and" | "or" | "the"));
            first.word() != "|"
                && pieces.iter().any(|it| is_name(it, &[Kind::Service]))
                && groups.filter(|it| it.iter().any(is_thing)).nth(1).is_some()
        };
        if claims.is_empty() && relates() {
            self.passages.push(Passage { is_prose: true, ..Passage::new(&written(pieces), first.token.line, claims) });
        } else {
            self.add_text(&written(pieces), first.token.line, claims);
        }
    }

    fn add_text(&mut self, text: &str, line: usize, claims: Vec<Claim>) {
        // Of two readings of one fact, the first is the more exact.
        let mut kept: Vec<Claim> = Vec::new();
        for claim in claims {
            let is_said = |it: &Claim| {
                let is_weaker = claim.relation == Relation::Has || claim.subject == super::SYSTEM;
                it.object == claim.object
                    && (is_weaker || (&it.subject, it.relation) == (&claim.subject, claim.relation))
            };
            if !kept.iter().any(is_said) {
                kept.push(Claim { cites: citation_in(text).1, ..claim });
            }
        }
        self.passages.extend((!kept.is_empty()).then(|| Passage { is_prose: true, ..Passage::new(text, line, kept) }));
    }

    /// A route or a name that nothing ties to the system is taken for its own if most others in the document are.
    pub fn settle(mut self, place: &Place) -> Vec<Passage> {
        let view = self.view;
        let fit = |claim: &Claim| match Route::parse(&claim.object) {
            Some(route) => view.serving(&route, claim.is_example).next().map(|it| it.0),
            None => claim.kind.filter(|label| view.knows(&claim.object, *label)).map(|_| Fit::Same),
        };
        let is_readme = place.path.to_lowercase().contains("readme");
        for kind in [None, Some(Label::MessageChannel), Some(Label::DataContainer)] {
            let claims = self.passages.iter_mut().flat_map(|it| &mut it.claims);
            let is_of_kind =
                |it: &&mut Claim| it.kind == kind && (kind.is_some() || Route::parse(&it.object).is_some());
            let claims: Vec<_> = claims.filter(is_of_kind).map(|it| (fit(it), it)).collect();
            let count = |most: Fit| claims.iter().filter(|it| it.0.is_some_and(|fit| fit <= most)).count();
            let (others, found, same) = (claims.len().saturating_sub(1), count(Fit::Sure), count(Fit::Same));
            let is_own = 2 * found >= others && (found > 0 || is_readme && kind.is_none());
            for (_, claim) in claims {
                if claim.footing == Footing::Unsettled {
                    claim.footing = if is_own { Footing::Stated } else { Footing::Loose };
                }
                // Where the other routes are written whole, one that is not is wrong.
                if claim.footing == Footing::Stated
                    && kind.is_none()
                    && same == found
                    && same > 0
                    && claim.object.contains(' ')
                {
                    claim.footing = Footing::Literal;
                }
            }
        }
        // A word in backticks beside "event" or "table" is mostly no channel or table at all.
        let is_noise = |it: &Claim| {
            let is_unknown = |label| !view.knows(&it.object, label) && view.near(&it.object, label).is_none();
            it.relation == Relation::Has && it.footing < Footing::Stated && it.kind.is_some_and(is_unknown)
        };
        self.passages.retain_mut(|passage| {
            let was_read = !passage.claims.is_empty();
            passage.claims.retain(|it| !is_noise(it));
            !was_read || !passage.claims.is_empty()
        });
        self.passages
    }
}

/// A line that begins with a label or a route is a sentence, though the one before has no full stop.
fn sentences(pieces: &[Piece]) -> Vec<&[Piece]> {
    let (mut sentences, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, piece) in pieces.iter().enumerate() {
        depth = match piece.word() {
            "(" => depth + 1,
            ")" => depth.saturating_sub(1),
            _ => depth,
        };
        let next = pieces.get(at + 1).filter(|it| it.token.line > piece.token.line);
        let is_label = || pieces[at + 1..].iter().take(4).any(|it| it.word() == ":");
        let is_open = piece.token.is_word() && piece.mention.is_none() || piece.word() == ",";
        let opens = next.is_some_and(|it| {
            it.token.mark == Mark::Bold && is_label()
                || !is_open && it.mention.as_ref().is_some_and(|it| it.request.is_some())
        });
        if depth == 0 && matches!(piece.word(), "." | "!" | "?")
            || opens
            || piece.word() == "\n"
            || at + 1 == pieces.len()
        {
            sentences.push(&pieces[start..at + usize::from(piece.word() != "\n")]);
            (start, depth) = (at + 1, 0);
        }
    }
    sentences.retain(|it| !it.is_empty());
    sentences
}

/// The two sides of "Publishes: `a`, `b`". A sentence without a label is all label.
fn labelled(sentence: &[Piece]) -> (&[Piece], &[Piece]) {
    let at = sentence.iter().take(MAX_LABEL + 1).position(|it| matches!(it.word(), ":" | "-")).filter(|at| *at > 0);
    at.map_or((sentence, &[]), |at| (&sentence[..at], &sentence[at + 1..]))
}

fn written(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for Token { text: word, .. } in pieces.iter().map(|it| &it.token) {
        let is_joined = text.is_empty()
            || text.ends_with('(')
            || [".", ",", ";", ":", "!", "?", ")", "'s"].contains(&word.as_str());
        text.extend([if is_joined { "" } else { " " }, word]);
    }
    text
}
