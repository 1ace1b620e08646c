//! Takes requests without credentials through the steps of a chain.

use cr_resolve::Value;
use cr_resolve::trial::{Credentials, Outcome, State};

use super::chain::{self, Step};
use super::{Approach, Asked, Auth, Checker, Guarding};
use crate::kit::Cx;

/// Values for the parameters of a path. A rule about paths may take in one kind and not another.
const PARAMETERS: [&str; 3] = ["7301946285", "en", "6f1c2b9e-4d3a-4b7c-9a58-0e2d7c1f3b64"];

/// What the steps have done with the requests to one endpoint.
#[derive(Default)]
struct Record {
    asked: Asked,
    refused_by: Vec<String>,
    /// What the refusals rest on.
    missing: Credentials,
    /// A step has been let pass without being told the path.
    was_blind: bool,
    /// What the handler does with a request in the state of this shape, and in doubt or not, if it asks nothing else.
    of_handler: Option<((u64, bool), Auth)>,
}

/// Further methods and paths are tried only if something has asked for them.
pub(super) fn of(cx: &Cx, checker: &Checker, approach: &Approach, method: &str, path: &str) -> (Guarding, Credentials) {
    let methods = if method == "*" { vec!["GET", "POST"] } else { vec![method] };
    let (mut record, mut verdict, mut of_chain) = (Record::default(), None, Asked::default());
    let (mut guarding, mut steps) = (Guarding::default(), Vec::new());
    for (at, method) in methods.into_iter().enumerate() {
        for (position, value) in PARAMETERS.iter().enumerate() {
            let is_repeat =
                at > 0 && !record.asked.method || position > 0 && !(record.asked.path && path.contains('{'));
            if verdict == Some(Auth::Unknown) || is_repeat {
                break;
            }
            method.clone_into(&mut checker.endpoint.borrow_mut().method);
            checker.endpoint.borrow_mut().path = filled(path, value);
            if verdict.is_none() || of_chain.path || at > 0 && of_chain.method {
                checker.asked.take();
                steps = chain::of(cx, checker, approach);
                of_chain = checker.asked.get();
                record.asked = record.asked.with(of_chain);
            }
            if verdict.is_none() {
                guarding.middleware = steps.iter().filter_map(|it| it.name(cx.language())).collect();
                guarding.code = steps.iter().flat_map(Step::code).collect();
            }
            let auth = match of_request(cx, checker, &steps, true, &mut record) {
                Auth::Unknown if record.was_blind => of_request(cx, checker, &steps, false, &mut record),
                auth => auth,
            };
            verdict = Some(verdict.unwrap_or(auth).agreeing(auth));
        }
    }
    (Guarding { auth: verdict.unwrap_or_default(), refused_by: record.refused_by, ..guarding }, record.missing)
}

fn filled(path: &str, value: &str) -> String {
    let mut pieces = path.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |all, piece| all + value + piece.split_once('}').map_or("", |it| it.1))
}

/// Most middleware that reads the path lets any pass, so with `may_be_blind` it is first tried once for all paths.
fn of_request(cx: &Cx, checker: &Checker, steps: &[Step], may_be_blind: bool, record: &mut Record) -> Auth {
    let (mut state, mut shape, mut is_doubtful) = (State::default(), 0, false);
    for step in steps {
        let attempt = |is_blind| checker.outcomes.of(cx, checker, step, (&state, shape), is_blind);
        let blind = may_be_blind.then(|| attempt(true)).flatten();
        let blind = blind.filter(|it| !it.asked.url || it.lets_all_pass());
        let Some(tried) = blind.or_else(|| attempt(false)) else {
            is_doubtful = true;
            continue;
        };
        record.asked = record.asked.with(tried.asked);
        record.was_blind |= tried.asked.url;
        let Outcome { passed, is_turned_away, asks_for_credentials, .. } = &tried.outcome;
        if *is_turned_away || *asks_for_credentials {
            record.refused_by.extend(step.name(cx.language()).filter(|it| !record.refused_by.contains(it)));
        }
        let rests_on_guess = (tried.asked.path || step.is_chosen_by_path()) && !checker.endpoint.borrow().is_path_known;
        if passed.is_none() && *is_turned_away && !step.is_optional() && !rests_on_guess {
            record.missing = record.missing.with(tried.outcome.missing);
            return Auth::Required;
        }
        is_doubtful |= *is_turned_away || tried.outcome.is_doubtful || passed.is_none() && !step.is_optional();
        match passed {
            Some(_) if tried.shape == shape => {}
            Some(passed) if step.is_optional() => {
                state = state.join(passed.clone());
                shape = checker.outcomes.shape_of(cx, checker, &state);
            }
            Some(passed) => (state, shape) = (passed.clone(), tried.shape),
            None => {}
        }
    }
    // A handler seldom repeats the check of a guard that a setting can switch off, and trying it takes long.
    if is_doubtful && !record.refused_by.is_empty() {
        return Auth::Unknown;
    }
    checker.asked.take();
    let known = record.of_handler.filter(|(before, _)| *before == (shape, is_doubtful));
    let auth = known.map_or_else(|| of_handler(cx, checker, &state, !is_doubtful, record), |(_, auth)| auth);
    let asked = checker.asked.get();
    record.of_handler = (!asked.method && !asked.path).then_some(((shape, is_doubtful), auth));
    record.asked = record.asked.with(asked);
    if is_doubtful && auth == Auth::None { Auth::Unknown } else { auth }
}

/// A handler may be a wrapper, and may have a check of its own.
fn of_handler(cx: &Cx, checker: &Checker, state: &State, is_thorough: bool, record: &mut Record) -> Auth {
    let Some(calls) = cx.pack.guards.as_ref().and_then(|it| it.handler.as_ref()) else { return Auth::None };
    let entry = cx.pack.guards.as_ref().and_then(|it| cx.evaluate_for(it.entry.as_ref()?, None));
    let handler = entry.unwrap_or_else(|| checker.endpoint.borrow().handler.clone());
    let call = || cx.evaluate_for(calls, Some(handler.clone())).unwrap_or(Value::Null);
    let (outer, is_wrapper) = cx.trial(checker, |it| it.handler(state, &handler, is_thorough, call));
    let mut own = |it: &Outcome| {
        record.missing = record.missing.with(it.missing);
        match (it.is_denied, &it.passed) {
            (true, None) => Auth::Required,
            (false, None) if it.is_sent_away => Auth::Unknown,
            (false, _) if !it.may_be_denied => Auth::None,
            _ => Auth::Unknown,
        }
    };
    let (Some(passed), true) = (&outer.passed, is_wrapper) else {
        return match own(&outer) {
            _ if is_wrapper && outer.is_turned_away => Auth::Required,
            Auth::None if is_wrapper || outer.is_doubtful && handler.as_function().is_none() => Auth::Unknown,
            auth => auth,
        };
    };
    let is_doubtful = outer.is_turned_away || outer.is_doubtful;
    let inner = outer.entered.as_ref().map(|(function, given)| {
        let is_thorough = is_thorough && !is_doubtful;
        own(&cx.trial(checker, |it| it.handler(passed, function, is_thorough, || it.call(function, given.clone())).0))
    });
    match inner.unwrap_or(Auth::None) {
        Auth::None if is_doubtful => Auth::Unknown,
        auth => auth,
    }
}
