//! Takes a request without credentials through the steps of a chain.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use cr_resolve::Value;
use cr_resolve::trial::{Outcome, State};
use rustc_hash::{FxHashMap, FxHasher};

use super::chain::Step;
use super::{Asked, Auth, Court};
use crate::kit::Cx;

/// Values for the parameters of a path. A rule about paths may take in one kind and not another.
const PARAMETERS: [&str; 3] = ["7301946285", "en", "6f1c2b9e-4d3a-4b7c-9a58-0e2d7c1f3b64"];

/// Most endpoints share most of their steps.
#[derive(Default)]
pub(super) struct Outcomes {
    /// What each step has asked of any endpoint so far.
    asked: RefCell<FxHashMap<u64, Asked>>,
    known: RefCell<FxHashMap<u64, Rc<Tried>>>,
}

struct Tried {
    outcome: Outcome,
    /// Of the state in which the request goes on.
    shape: u64,
}

/// The methods and paths of the requests that stand for all those to an endpoint. There is at least one of each.
pub(super) fn requests_for<'m>(method: &'m str, path: &str) -> (Vec<&'m str>, Vec<String>) {
    let filled = |value: &&str| {
        let mut pieces = path.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |all, piece| all + value + piece.split_once('}').map_or("", |it| it.1))
    };
    let mut paths: Vec<_> = PARAMETERS.iter().map(filled).collect();
    paths.dedup();
    (if method == "*" { vec!["GET", "POST"] } else { vec![method] }, paths)
}

/// Also gives the positions of the steps that turn a request away. Further methods and paths are tried only if a step
/// has asked for them.
pub(super) fn of(
    cx: &Cx,
    court: &Court,
    steps: &[Step],
    methods: &[&str],
    paths: &[String],
) -> (Auth, BTreeSet<usize>) {
    let (mut verdict, mut asked, mut refusing) = (None, Asked::default(), BTreeSet::new());
    for (at, method) in methods.iter().enumerate() {
        for (position, path) in paths.iter().enumerate() {
            if verdict == Some(Auth::Unknown) || at > 0 && !asked.method || position > 0 && !asked.path {
                break;
            }
            (*method).clone_into(&mut court.endpoint.borrow_mut().method);
            path.clone_into(&mut court.endpoint.borrow_mut().path);
            let auth = of_request(cx, court, steps, &mut asked, &mut refusing);
            verdict = Some(verdict.unwrap_or(auth).agreeing(auth));
        }
    }
    (verdict.unwrap_or_default(), refusing)
}

fn of_request(cx: &Cx, court: &Court, steps: &[Step], asked: &mut Asked, refusing: &mut BTreeSet<usize>) -> Auth {
    let (mut state, mut shape, mut is_doubtful) = (State::default(), 0, false);
    for (position, step) in steps.iter().enumerate() {
        let Some(tried) = tried(cx, court, step, (&state, shape), asked) else {
            is_doubtful = true;
            continue;
        };
        let Outcome { passed, is_turned_away, .. } = &tried.outcome;
        refusing.extend((*is_turned_away || tried.outcome.asks_for_credentials).then_some(position));
        if passed.is_none() && *is_turned_away && !step.is_optional() {
            return Auth::Required;
        }
        is_doubtful |= *is_turned_away || tried.outcome.is_doubtful || passed.is_none() && !step.is_optional();
        match passed {
            Some(passed) if step.is_optional() && tried.shape != shape => {
                state = state.join(passed.clone());
                shape = cx.trial(court, |it| it.shape_of(&state));
            }
            Some(passed) => (state, shape) = (passed.clone(), tried.shape),
            None => {}
        }
    }
    court.asked.take();
    let auth = of_handler(cx, court, &state);
    *asked = asked.with(court.asked.get());
    if is_doubtful && auth == Auth::None { Auth::Unknown } else { auth }
}

/// A handler may be a wrapper, and may begin with a check of its own.
fn of_handler(cx: &Cx, court: &Court, state: &State) -> Auth {
    let Some(calls) = cx.pack.guards.as_ref().and_then(|it| it.handler.as_ref()) else { return Auth::None };
    let entry = cx.pack.guards.as_ref().and_then(|it| cx.evaluate_for(it.entry.as_ref()?, None));
    let handler = entry.unwrap_or_else(|| court.endpoint.borrow().handler.clone());
    let call = || cx.evaluate_for(calls, Some(handler.clone())).unwrap_or(Value::Null);
    let (outer, is_wrapper) = cx.trial(court, |it| it.handler(state, &handler, call));
    let own = |it: &Outcome| match (it.is_denied, &it.passed) {
        (true, None) => Auth::Required,
        (true, Some(_)) => Auth::Unknown,
        (false, _) => Auth::None,
    };
    let (Some(passed), true) = (&outer.passed, is_wrapper) else {
        return match own(&outer) {
            _ if is_wrapper && outer.is_turned_away => Auth::Required,
            Auth::None if is_wrapper || outer.is_doubtful && handler.as_function().is_none() => Auth::Unknown,
            auth => auth,
        };
    };
    let inner = outer.entered.as_ref().map(|(function, given)| {
        own(&cx.trial(court, |it| it.handler(passed, function, || it.call(function, given.clone())).0))
    });
    let is_doubtful = outer.is_turned_away || outer.is_doubtful;
    match inner.unwrap_or(Auth::None) {
        Auth::None if is_doubtful => Auth::Unknown,
        auth => auth,
    }
}

fn tried(cx: &Cx, court: &Court, step: &Step, (state, shape): (&State, u64), asked: &mut Asked) -> Option<Rc<Tried>> {
    let cx = Cx { pack: step.pack?, ..*cx };
    let tries = cx.pack.guards.as_ref()?.tries.as_ref()?;
    let identity = hashed(|hasher| {
        cx.pack.prefix().hash(hasher);
        hash_value(&step.item, 4, hasher);
    });
    let key = |asked: Asked| {
        let endpoint = court.endpoint.borrow();
        hashed(|hasher| {
            (identity, shape, asked.method.then_some(&endpoint.method), asked.path.then_some(&endpoint.path))
                .hash(hasher);
            [&endpoint.handler, &endpoint.used]
                .iter()
                .filter(|_| asked.handler)
                .for_each(|it| hash_value(it, 3, hasher));
        })
    };
    let outcomes = &court.outcomes;
    let mut own = outcomes.asked.borrow().get(&identity).copied().unwrap_or_default();
    let known = outcomes.known.borrow().get(&key(own)).cloned();
    let tried = known.unwrap_or_else(|| {
        court.asked.take();
        let work = || cx.evaluate_for(tries, Some(step.item.clone())).unwrap_or(Value::Null);
        let outcome = cx.trial(court, |it| it.middleware(state, work));
        let shape = outcome.passed.as_ref().map_or(shape, |passed| cx.trial(court, |it| it.shape_of(passed)));
        let tried = Rc::new(Tried { outcome, shape });
        own = own.with(court.asked.get());
        outcomes.asked.borrow_mut().insert(identity, own);
        outcomes.known.borrow_mut().insert(key(own), tried.clone());
        tried
    });
    *asked = asked.with(own);
    Some(tried)
}

impl Asked {
    pub fn with(self, other: Self) -> Self {
        Self {
            method: self.method || other.method,
            path: self.path || other.path,
            handler: self.handler || other.handler,
        }
    }
}

fn hashed(write: impl FnOnce(&mut FxHasher)) -> u64 {
    let mut hasher = FxHasher::default();
    write(&mut hasher);
    hasher.finish()
}

/// A chain's lists and dictionaries are new for each endpoint, so they count by what they hold.
fn hash_value(value: &Value, levels: u32, hasher: &mut FxHasher) {
    for value in value.alternatives() {
        match value {
            Value::Object(all) if all.class().is_none() && levels > 0 => {
                (all.values().len(), all.is_open()).hash(hasher);
                all.entries().iter().for_each(|(key, _)| key.as_str().hash(hasher));
                all.values().iter().for_each(|it| hash_value(it, levels - 1, hasher));
            }
            _ if let Some(id) = value.id() => id.hash(hasher),
            Value::Text(text) => text.hash(hasher),
            plain => format!("{plain:?}").hash(hasher),
        }
    }
}
