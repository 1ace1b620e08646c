//! A framework's rule gives Verified only if all that feeds it was understood. What was not costs the tier, and says why.

use std::cell::RefCell;
use std::rc::Rc;

use cr_graph::claim::About;
use cr_grounding::{ExtractorId, FactKind, Flag, Looseness, ReviewCode};
use cr_resolve::{Arguments, Value};

use crate::findings::{Certainty, Finding, Kind};
use crate::kit::Cx;

/// Something that bears on all the names of one kind that a pack gives in a service.
pub struct Doubt {
    extractor: &'static ExtractorId,
    facts: FactKind,
    what: String,
}

/// How much had been stated at some moment.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    claims: usize,
    routes: usize,
    routers: usize,
    tables: usize,
}

impl Certainty {
    /// Lowers one finding to Probable. `what` names the option or override, and holds no value of the program.
    pub fn not_understood(&mut self, facts: FactKind, what: &str) {
        self.doubt(Looseness::Tight, Some(Flag::new(ReviewCode::UNKNOWN_OPTION, what).hiding(&[facts])));
    }
}

impl Cx<'_, '_> {
    pub(crate) fn doubts(&self) -> Rc<RefCell<Vec<Doubt>>> {
        self.state()
    }

    /// Lowers every finding of that kind which this pack makes in the service, as a global naming option must.
    pub fn doubt_all(&self, facts: FactKind, what: &str) {
        self.note_statement();
        self.doubts().borrow_mut().push(Doubt { extractor: self.extractor(), facts, what: what.to_owned() });
    }

    pub(crate) fn progress(&self) -> Progress {
        let (routes, routers) = (self.route_count(), self.placement_count());
        Progress { claims: self.claims().borrow().stated.len(), routes, routers, tables: self.table_use_count() }
    }

    /// Lowers all that has been stated since to Probable, and the routes of each router that was mounted or prefixed.
    pub(crate) fn doubt_since(&self, start: Progress, what: &str) {
        self.doubt_routes_since(start.routes, what);
        self.doubt_placements_since(start.routers, what);
        self.doubt_tables_since(start.tables, what);
        for (finding, _) in self.claims().borrow_mut().stated.iter_mut().skip(start.claims) {
            if let Some(facts) = kind_of(&finding.kind) {
                Rc::make_mut(finding).certainty.not_understood(facts, what);
            }
        }
    }

    /// The first key of an options object that is not among `known`, worded for [`Certainty::not_understood`].
    pub fn unknown_option(&self, options: &Value, known: &[impl AsRef<str>]) -> Option<String> {
        let objects = options.alternatives().iter().filter_map(Value::as_object).filter(|it| it.class().is_none());
        first_unknown(objects.flat_map(|object| object.entries()), known)
    }

    /// The same for a call's keyword arguments.
    pub fn unknown_keyword(&self, arguments: &Arguments, known: &[impl AsRef<str>]) -> Option<String> {
        first_unknown(arguments.named.iter().cloned(), known)
    }
}

pub(crate) fn apply(doubts: &[Doubt], findings: &mut [Finding]) {
    for finding in findings {
        let bears = |it: &&Doubt| *it.extractor == finding.extractor && Some(it.facts) == kind_of(&finding.kind);
        if let Some(doubt) = doubts.iter().filter(bears).min_by_key(|it| &it.what) {
            finding.certainty.not_understood(doubt.facts, &doubt.what);
        }
    }
}

/// A file in another encoding than UTF-8 or UTF-16 does not say which, so its letters outside ASCII are lost.
pub fn apply_to_garbled_names(findings: &mut [Finding]) {
    let is_garbled = |name: &str| name.contains(char::REPLACEMENT_CHARACTER);
    for finding in findings {
        let has_garbled_name = match &finding.kind {
            Kind::Endpoint { path, .. } => is_garbled(path),
            Kind::Claim { about, .. } => about.templates().iter().any(|it| is_garbled(&it.to_string())),
            _ => finding.table().is_some_and(|table| is_garbled(&table.name)),
        };
        if has_garbled_name {
            finding.certainty.doubt(Looseness::Loose, Some(Flag::new(ReviewCode::UNKNOWN_ENCODING, "")));
        }
    }
}

fn first_unknown(given: impl Iterator<Item = (cr_resolve::Name, Value)>, known: &[impl AsRef<str>]) -> Option<String> {
    let mut set = given.filter(|(_, value)| !value.is_null()).map(|(key, _)| key);
    set.find(|key| !known.iter().any(|it| it.as_ref() == key.as_str())).map(|key| format!("the option `{key}`"))
}

pub fn kind_of(kind: &Kind) -> Option<FactKind> {
    match kind {
        Kind::Endpoint { .. } | Kind::Operation { .. } => Some(FactKind::Endpoints),
        Kind::Table { .. } | Kind::Access { .. } | Kind::Row { .. } => Some(FactKind::Tables),
        Kind::Claim { about, .. } => match **about {
            About::Call(_) => Some(FactKind::Calls),
            About::Message(_) | About::Binding(_) => Some(FactKind::Channels),
            _ => None,
        },
        Kind::Process { .. } | Kind::Columns { .. } | Kind::Invocation { .. } | Kind::BlindSpot => None,
        Kind::Contract(_) | Kind::Consumption(_) => None,
    }
}
