//! The fields of requests, responses and messages: those that an endpoint takes and returns, and those that a consumer
//! reads and sends.
//!
//! This runs after the evaluation, and changes none of its facts. A received value is followed through a graph of the
//! summaries, along the calls that the evaluation has seen. So it finds the readers of a store or a prop whichever ran
//! first, and a call that was answered from memory hides none.

mod build;
mod callees;
mod contracts;
mod decoded;
mod follow;
mod graph;
mod knowledge;
mod sequence;
mod shapes;
mod sources;
mod uses;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use cr_grounding::ExtractorId;
use cr_resolve::{Actor, Resolver, Site, Symbol, Written};
use cr_syntax::Expr;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::contracts::Contract;
use self::decoded::Readers;
use self::follow::{Follower, Parts};
use self::knowledge::Knowledge;
pub use self::shapes::Described;
use self::shapes::{Direction, Shapes};
use self::sources::{Received, Sources};
pub use self::uses::is_field_name;
use self::uses::{FieldUse, Lines, UseKind};
use crate::findings::{Finding, Kind};
use crate::format::Root;
use crate::kit::{Cx, Session};

const ID: ExtractorId = ExtractorId::new("fields@v1");
const LOSSES: usize = 3;

/// What a function does with the response of one call, or with the messages of one listener.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Consumption {
    pub by: Option<Symbol>,
    /// Nothing if the value could not be followed at all.
    pub reads: Option<Vec<(String, Site)>>,
    /// The fields of each body or payload that it may send.
    pub sends: Vec<Vec<String>>,
    /// The fields of the type that a listener declares for its messages.
    pub expects: Vec<String>,
    /// The fields of a listener's reply.
    pub returns: Vec<String>,
}

impl Session {
    /// Call it before the evaluation.
    pub fn watch_replies(&self, resolver: &Resolver) {
        let flows = self.packs.iter().flat_map(|pack| &pack.flows);
        let replying = flows.filter(|flow| flow.moves.0.iter().any(|it| it.to.root == Root::Reply));
        resolver.watch_methods(replying.flat_map(|flow| &flow.method).map(|it| it.as_str().into()));
    }

    /// The contracts of the endpoints among `found`, and what its calls and listeners consume. It may evaluate more of
    /// the program, so call it after all other findings have been taken.
    pub fn field_findings(&self, resolver: &Resolver, written: &Rc<Written>, found: &[Finding]) -> Vec<Finding> {
        let Some(cx) = self.packs.first().map(|pack| Cx { resolver, session: self, pack }) else { return Vec::new() };
        let mut sources = cx.state::<RefCell<Sources>>().take();
        let mut received = Vec::new();
        for finding in found {
            if let Kind::Claim { by, .. } = &finding.kind {
                received.extend(sources.0.remove_entry(&Actor { site: finding.site, symbol: by.clone() }));
            }
        }
        let (knowledge, mut shapes) = (Knowledge::new(&self.packs), Shapes::new(&cx));
        let (mut findings, mut replies) = (Vec::new(), FxHashMap::default());
        if contracts::has_routes(&cx) || received.iter().any(|(_, it)| it.replier.is_some()) {
            contracts::having_seen(&cx, written, || {
                findings = contracts::findings(&cx, &mut shapes, found);
                let repliers = received.iter().filter_map(|(actor, it)| Some((actor.clone(), it.replier.as_ref()?)));
                replies.extend(repliers.map(|(actor, it)| {
                    (actor, cx.afresh(|| contracts::returned_by(&cx, it, "*", &mut shapes).fields))
                }));
            });
        }
        let parts = Parts::default();
        let (mut follower, mut lines) = (Follower::new(&cx, written, &knowledge, &parts), Lines::default());
        let readers = Readers::default();
        for (actor, received) in received {
            let mut consumption = cx.afresh(|| consumption(&actor, &received, &mut follower, &mut shapes, &mut lines));
            if !received.decoded.is_empty() && !received.is_cut {
                let reads = received
                    .decoded
                    .iter()
                    .flat_map(|it| cx.afresh(|| readers.reads(&cx, it, actor.site, &mut shapes)));
                consumption.reads = Some(Vec::from_iter(BTreeSet::from_iter(reads)));
            }
            let consumption = Consumption { returns: replies.remove(&actor).unwrap_or_default(), ..consumption };
            findings.push(Finding::new(Kind::Consumption(Box::new(consumption)), &ID, actor.site));
        }
        findings
    }
}

fn consumption(
    actor: &Actor,
    received: &Received,
    follower: &mut Follower,
    shapes: &mut Shapes,
    lines: &mut Lines,
) -> Consumption {
    let (cx, mut reads, mut expects) = (follower.cx, BTreeSet::new(), Vec::new());
    let mut is_followed = !received.is_cut;
    for source in &received.sources {
        let Some(followed) = source.follow(follower) else {
            is_followed = false;
            continue;
        };
        for used @ FieldUse { path, kind, site } in &followed.uses {
            let site = match (kind, path.last()) {
                (UseKind::ReadFrom, Some(name)) => lines.locate(cx.project(), *name, *site),
                _ => *site,
            };
            reads.insert((used.spelled(), site));
        }
        for (file, names) in followed.types.iter().filter(|_| source.is_message()) {
            let member = |object, name: &_| Expr::Member { object: Box::new(object), name: *name, line: 1 };
            let declared = cx.evaluate_at_top(*file, &names[1..].iter().fold(Expr::Name(names[0]), member));
            expects.extend(shapes.describe(&declared, Direction::Response).fields);
        }
    }
    crate::findings::drop_repeats(&mut expects);
    // A body that was made of guessed arguments counts only where no real one is seen.
    let has_firm = received.bodies.iter().any(|(_, then)| !then.is_superseded());
    let bodies = received.bodies.iter().filter(|(_, then)| !has_firm || !then.is_superseded());
    let sent = |(body, _): &([cr_resolve::Value; 2], _)| {
        let mut described = body.iter().map(|it| shapes.describe(it, Direction::Request).fields);
        described.find(|it| !it.is_empty()).unwrap_or_else(|| vec!["*".to_owned()])
    };
    let sends = Vec::from_iter(BTreeSet::from_iter(bodies.map(sent)));
    // A few places are enough to show that a value is lost.
    let mut reads = Vec::from_iter(reads);
    let is_spare = |at: usize| reads[at].0.ends_with('*') && at >= LOSSES && reads[at - LOSSES].0 == reads[at].0;
    let mut are_spare = Vec::from_iter((0..reads.len()).map(is_spare)).into_iter();
    reads.retain(|_| are_spare.next() != Some(true));
    Consumption { by: actor.symbol.clone(), reads: is_followed.then_some(reads), sends, expects, returns: Vec::new() }
}
