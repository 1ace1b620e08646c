//! What stands before an endpoint's handler, and what that does to a request without credentials.
//!
//! A pack's `guards` make a chain of steps from the middleware of the mount graph and from the handler's own
//! decorators. Each step is [tried](cr_resolve::trial) in turn, with the request as the step before has left it.

mod chain;
pub(crate) mod models;
mod outcomes;
mod verdict;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cr_grounding::Basis;
use cr_resolve::trial::{Credentials, Trials};
use cr_resolve::{Symbol, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use self::chain::steps_of;
use self::models::Installed;
pub(crate) use self::outcomes::Asked;
use self::outcomes::Outcomes;
use crate::findings::{Finding, Kind};
use crate::format::Pack;
use crate::kit::Cx;
use crate::routes::Applied;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Guarding {
    pub auth: Auth,
    /// Names, in order.
    pub middleware: Vec<String>,
    /// Those that turn some request away for want of credentials.
    pub refused_by: Vec<String>,
    /// The program's own functions among the middleware.
    pub code: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Auth {
    Required,
    None,
    #[default]
    Unknown,
}

impl Auth {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Required => "required",
            Self::None => "none",
            Self::Unknown => "unknown",
        }
    }

    fn agreeing(self, other: Self) -> Self {
        if self == other { self } else { Self::Unknown }
    }
}

/// How requests come to one endpoint.
#[derive(Clone)]
pub(crate) struct Approach {
    /// The one that states the route.
    pub pack: &'static Pack,
    pub handler: Value,
    /// Outermost first.
    pub middleware: Vec<Applied>,
    /// The packs that state the mounts on the way.
    pub mounted_by: Vec<&'static Pack>,
    /// The way is known up to an application.
    pub is_whole: bool,
}

/// The trials of one service.
#[derive(Default)]
pub(crate) struct Checker {
    pub trials: Trials,
    pub installed: Installed,
    pub endpoint: RefCell<Endpoint>,
    /// Which parts of the endpoint the current step has asked for.
    pub asked: Cell<Asked>,
    outcomes: Outcomes,
}

/// The endpoint that is being tried.
#[derive(Clone, Default)]
pub(crate) struct Endpoint {
    pub method: String,
    /// As a request has it, with values for the parameters.
    pub path: String,
    pub is_path_known: bool,
    /// The program's code is not told the path.
    pub is_blind: bool,
    pub handler: Value,
    pub used: Value,
    pub without: Value,
}

/// The one of a service, from when its first endpoint is tried.
#[derive(Default)]
pub(crate) struct CurrentChecker(pub RefCell<Option<Rc<Checker>>>);

/// Gives each endpoint its middleware and its `auth`. Each approach comes with the position of its finding.
pub(crate) fn decide(cx: &Cx, findings: &mut [Finding], approaches: Vec<(usize, Approach)>) {
    let mut verdicts: FxHashMap<(String, String), Auth> = FxHashMap::default();
    let mut tried = Vec::new();
    for (position, approach) in &approaches {
        let Kind::Endpoint { method, path, .. } = &findings[*position].kind else { continue };
        let is_stated = findings[*position].certainty.basis == Basis::Stated;
        let (guarding, missing) = cx.afresh(|| guarding(cx, approach, method, path, is_stated)).unwrap_or_default();
        tried.push((*position, guarding, missing));
    }
    let logins = logins(tried.iter().filter(|it| it.1.auth == Auth::Required).map(|it| it.2));
    for (position, mut guarding, missing) in tried {
        let Kind::Endpoint { method, path, .. } = &findings[position].kind else { continue };
        if guarding.auth == Auth::Required && !missing.each().any(|it| logins.contains(&it)) {
            guarding.auth = Auth::Unknown;
        }
        let verdict = verdicts.entry((method.clone(), path.clone())).or_insert(guarding.auth);
        *verdict = verdict.agreeing(guarding.auth);
        findings[position].guarding = Some(Box::new(guarding));
    }
    // Which of two routes with one path is served is not known.
    for (position, _) in approaches {
        if let Finding { kind: Kind::Endpoint { method, path, .. }, guarding: Some(own), .. } = &mut findings[position]
        {
            own.auth = verdicts.get(&(method.clone(), path.clone())).copied().unwrap_or_default();
        }
    }
    cx.state::<CurrentChecker>().0.take();
}

/// Of the credentials that each refusal rests on, those that stand for a login. A cookie that few endpoints ask for may
/// be one that anyone is given, as at the first step of a login or with a shopping cart.
fn logins(refusals: impl Iterator<Item = Credentials>) -> Vec<Credentials> {
    let mut counts: FxHashMap<Credentials, usize> = FxHashMap::default();
    refusals.flat_map(Credentials::each).for_each(|it| *counts.entry(it).or_default() += 1);
    let most = counts.values().copied().max().unwrap_or_default();
    counts.into_iter().filter(|(_, count)| count * 2 >= most).map(|(it, _)| it).chain([Credentials::OTHER]).collect()
}

/// Also what its refusals rest on.
fn guarding(
    cx: &Cx,
    approach: &Approach,
    method: &str,
    path: &str,
    is_path_known: bool,
) -> Option<(Guarding, Credentials)> {
    let pack = guards_of(cx, approach.pack)?;
    let current = cx.state::<CurrentChecker>();
    let checker = current.0.borrow_mut().get_or_insert_with(|| Rc::new(models::checker(cx))).clone();
    checker.endpoint.replace(Endpoint { is_path_known, handler: approach.handler.clone(), ..Endpoint::default() });
    let (guarding, missing) = verdict::of(&Cx { pack, ..*cx }, &checker, approach, method, path);
    let is_understood = approach.is_whole && approach.mounted_by.iter().all(|it| guards_of(cx, it).is_some());
    let auth = if guarding.auth == Auth::None && !is_understood { Auth::Unknown } else { guarding.auth };
    Some((Guarding { auth, ..guarding }, missing))
}

/// The pack whose `guards` cover this one.
fn guards_of(cx: &Cx, covered: &Pack) -> Option<&'static Pack> {
    let covers = |it: &&&Pack| it.guards.iter().flat_map(|it| &it.covers).any(|it| it == covered.prefix());
    cx.session.packs.iter().rfind(covers).copied()
}
