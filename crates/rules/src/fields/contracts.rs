//! What each endpoint takes and returns. The packs' `requestOf` and `responseOf` know where a framework declares that.

mod locals;
mod outline;
mod words;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use cr_resolve::{Function, Site, Symbol, SyntaxId, Value, Written, WrittenCall};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::outline::Outlines;
use super::shapes::{Described, Direction, Shapes};
use crate::findings::{Finding, Kind};
use crate::kit::Cx;
use crate::routes::{Route, unwrapped};

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// Fields are spelled `a[].b`. `a.*` says that `a` may have more.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Contract {
    pub method: String,
    pub path: String,
    pub takes: Vec<String>,
    pub requires: Vec<String>,
    pub returns: Vec<String>,
    /// As `path number|string`.
    pub request_types: Vec<String>,
    pub response_types: Vec<String>,
    /// Where it may return more than is known: the keys that go into the response, each with its digests.
    pub outline: Vec<String>,
}

impl Contract {
    pub fn new(method: &str, path: &str, request: Described, response: Described) -> Self {
        Self {
            method: method.to_owned(),
            path: path.to_owned(),
            takes: request.fields,
            requires: request.required,
            returns: response.fields,
            request_types: request.types,
            response_types: response.types,
            outline: Vec::new(),
        }
    }
}

/// What was given as the handler of each route.
#[derive(Default)]
struct Handlers(FxHashMap<(Site, Option<Symbol>), Value>);

/// What the program's functions were seen to do.
#[derive(Default)]
struct Seen {
    written: Rc<Written>,
    /// The calls that stand in each function's text, sorted by the function.
    by_function: Vec<(SyntaxId, SyntaxId)>,
    /// Positions among the watched calls.
    replies: FxHashMap<SyntaxId, Vec<usize>>,
}

/// Makes known what the functions were seen to do, for as long as `work` runs.
pub fn having_seen<T>(cx: &Cx, written: &Rc<Written>, work: impl FnOnce() -> T) -> T {
    let seen = cx.state::<RefCell<Seen>>();
    seen.replace(Seen::new(written));
    let result = work();
    seen.take();
    result
}

pub fn has_routes(cx: &Cx) -> bool {
    !cx.state::<RefCell<Handlers>>().borrow().0.is_empty()
}

pub fn findings(cx: &Cx, shapes: &mut Shapes, found: &[Finding]) -> Vec<Finding> {
    let (handlers, mut findings) = (cx.state::<RefCell<Handlers>>().take(), Vec::new());
    let state = cx.state::<RefCell<Seen>>();
    let seen = state.borrow();
    let mut outlines = Outlines::new(cx, &seen);
    let mut at_routes: FxHashMap<Site, Vec<Value>> = handlers.0.keys().map(|(site, _)| (*site, Vec::new())).collect();
    for call in seen.written.calls.values() {
        at_routes.entry(call.site).and_modify(|all| all.extend(library_calls(call)));
    }
    at_routes.values_mut().for_each(|all| all.sort_by_key(Value::id));
    let mut methods: FxHashMap<_, BTreeSet<&str>> = FxHashMap::default();
    for finding in found {
        if let Kind::Endpoint { method, handler: Some(handler), .. } = &finding.kind {
            methods.entry(handler).or_default().insert(method);
        }
    }
    for finding in found {
        let Kind::Endpoint { method, path, handler } = &finding.kind else { continue };
        let Some(given) = handlers.0.get(&(finding.site, handler.clone())) else { continue };
        let is_shared = handler.as_ref().and_then(|it| methods.get(it)).is_some_and(|it| it.len() > 1);
        let handler = unwrapped(given).next().unwrap_or_default();
        let is_its = |call: &&Value| holds(call, &handler, 0);
        let calls = at_routes.get(&finding.site).cloned().unwrap_or_default();
        let registration = calls.iter().find(is_its).cloned();
        let route = cx.dictionary([
            ("handler".into(), handler.clone()),
            ("calls".into(), cx.list(calls)),
            ("method".into(), Value::text(method)),
            ("isShared".into(), Value::Bool(is_shared)),
            ("path".into(), Value::text(path)),
            ("pack".into(), Value::text(finding.extractor.name())),
            ("call".into(), registration.unwrap_or(Value::Null)),
        ]);
        let mut describe = |function, direction| {
            let declared = cx.afresh(|| cx.ask(function, std::slice::from_ref(&route)));
            cx.afresh(|| shapes.describe(&declared.unwrap_or_default(), direction))
        };
        let taken = describe("requestOf", Direction::Request);
        let mut returned = describe("responseOf", Direction::Response);
        let keys = describe("keysOf", Direction::Response).fields;
        let is_declared = !returned.fields.is_empty();
        if let Some(function) = handler.as_function().filter(|_| !is_declared) {
            returned = cx.afresh(|| returned_by(cx, function, method, shapes));
        }
        // Only a framework holds a handler to a shape. A literal or a type may have rows inside, of which nothing is known.
        let is_known = is_declared && !returned.fields.iter().any(|it| it.ends_with('*'));
        let mut outline = if is_known { Vec::new() } else { cx.afresh(|| outlines.of(&handler, method)) };
        outline.extend(keys.iter().map(|path| outline::entry_of(path)));
        if !returned.fields.is_empty() || !taken.fields.is_empty() || !outline.is_empty() {
            let contract = Contract { outline, ..Contract::new(method, path, taken, returned) };
            findings.push(Finding::new(Kind::Contract(Box::new(contract)), &super::ID, finding.site));
        }
    }
    findings
}

/// By its declared type, or else by what it was seen to give.
pub fn returned_by(cx: &Cx, function: &Function, method: &str, shapes: &mut Shapes) -> Described {
    let declared = shapes.describe(&cx.return_type(function), Direction::Response);
    if declared.fields.is_empty() {
        shapes.describe(&cx.results_of(function, method), Direction::Response)
    } else {
        declared
    }
}

impl Seen {
    fn new(written: &Rc<Written>) -> Self {
        let mut seen = Self { written: written.clone(), ..Self::default() };
        seen.by_function = written.calls.iter().map(|(id, call)| (call.within, *id)).collect();
        seen.by_function.sort_unstable();
        for (position, call) in written.watched.iter().enumerate() {
            for function in &call.within {
                seen.replies.entry(*function).or_default().push(position);
            }
        }
        seen
    }
}

impl Cx<'_, '_> {
    pub(crate) fn note_route(&self, route: &Route, handler: &Option<Symbol>) {
        self.state::<RefCell<Handlers>>().borrow_mut().0.insert((route.site, handler.clone()), route.handler.clone());
    }

    pub(crate) fn return_type(&self, function: &Function) -> Value {
        let annotation = function.syntax().returns.as_ref();
        annotation.map_or(Value::Null, |it| self.type_value(it, &|it| self.evaluate_beside(function, it)))
    }

    /// What it was seen to return, or to answer with by a method such as `json`.
    pub(crate) fn results_of(&self, function: &Function, method: &str) -> Value {
        let (state, id) = (self.state::<RefCell<Seen>>(), SyntaxId::of(function.syntax()));
        let seen = state.borrow();
        let replies = seen.replies.get(&id).filter(|_| function.syntax().parameters.len() > 1);
        let Some(replies) = replies else {
            return Value::either(seen.written.results.get(&id).into_iter().flatten().cloned());
        };
        let replies = replies.iter().map(|at| &seen.written.watched[*at]);
        Value::either(
            replies.filter(|it| it.conditions.iter().all(|it| admits(it, method))).map(|it| it.argument.clone()),
        )
    }

    /// The library calls that stand in its text, or whose results it hands to the program's other functions.
    pub(crate) fn library_calls_in(&self, function: &Function) -> Vec<Value> {
        let state = self.state::<RefCell<Seen>>();
        let (seen, id, mut calls) = (state.borrow(), SyntaxId::of(function.syntax()), Vec::new());
        let own = &seen.by_function[seen.by_function.partition_point(|(within, _)| *within < id)..];
        for call in own.iter().take_while(|(within, _)| *within == id).map(|(_, it)| &seen.written.calls[it]) {
            calls.extend(library_calls(call).chain(call.handed.clone().map(Value::Term)).map(|it| (call.site, it)));
        }
        calls.sort_by_key(|(site, call)| (*site, call.id()));
        calls.into_iter().map(|(_, call)| call).collect()
    }
}

fn library_calls(call: &WrittenCall) -> impl Iterator<Item = Value> {
    call.targets.iter().filter(|it| it.as_term().is_some()).cloned()
}

/// Whether a request with this method gets past a condition. One handler may answer each method in its own branch.
fn admits(condition: &str, method: &str) -> bool {
    let named: Vec<_> = condition.split(['"', '\'']).filter(|it| METHODS.contains(it)).collect();
    let is_negated = condition.starts_with("not (") != condition.contains("!=");
    named.is_empty() || !METHODS.contains(&method) || condition.contains("&&") || named.contains(&method) != is_negated
}

fn holds(value: &Value, handler: &Value, depth: u32) -> bool {
    let inner = |it: &Value| depth < 3 && holds(it, handler, depth + 1);
    match (value, handler) {
        (Value::Function(a), Value::Function(b)) => a.site() == b.site() || a.wrapped().as_ref().is_some_and(inner),
        (Value::Term(call), _) => call.arguments().values().any(inner),
        (Value::Object(options), _) => options.class().is_none() && options.values().iter().any(inner),
        _ => false,
    }
}
