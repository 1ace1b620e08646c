//! What each endpoint takes and returns. The packs' `requestOf` and `responseOf` know where a framework declares that.

use std::cell::RefCell;
use std::rc::Rc;

use cr_resolve::{Function, Site, Symbol, SyntaxId, Value, Written};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::shapes::{Direction, Shapes};
use crate::findings::{Finding, Kind};
use crate::kit::Cx;
use crate::routes::Route;

/// Fields are spelled `a[].b`. `a.*` says that `a` may have more.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Contract {
    pub method: String,
    pub path: String,
    pub takes: Vec<String>,
    pub requires: Vec<String>,
    pub returns: Vec<String>,
}

/// What was given as the handler of each route.
#[derive(Default)]
struct Handlers(FxHashMap<(Site, Option<Symbol>), Value>);

/// What the program's functions were seen to do.
#[derive(Default)]
struct Seen {
    written: Rc<Written>,
    /// The library calls that each function makes or hands on, and those at each line.
    by_function: FxHashMap<SyntaxId, Vec<(Site, Value)>>,
    by_site: FxHashMap<Site, Vec<Value>>,
    replies: FxHashMap<SyntaxId, Vec<Value>>,
}

pub fn findings(cx: &Cx, written: &Rc<Written>, shapes: &mut Shapes, found: &[Finding]) -> Vec<Finding> {
    let (handlers, mut findings) = (cx.state::<RefCell<Handlers>>().take(), Vec::new());
    if handlers.0.is_empty() {
        return findings;
    }
    let seen = cx.state::<RefCell<Seen>>();
    seen.replace(Seen::new(written));
    for finding in found {
        let Kind::Endpoint { method, path, handler } = &finding.kind else { continue };
        let Some(given) = handlers.0.get(&(finding.site, handler.clone())) else { continue };
        let handler = innermost(given, 0).unwrap_or_default();
        let is_its = |call: &&Value| holds(call, &handler, 0);
        let calls = seen.borrow().by_site.get(&finding.site).cloned().unwrap_or_default();
        let registration = calls.iter().find(is_its).cloned();
        let route = cx.dictionary([
            ("handler".into(), handler.clone()),
            ("calls".into(), cx.list(calls)),
            ("method".into(), Value::text(method)),
            ("path".into(), Value::text(path)),
            ("pack".into(), Value::text(finding.extractor.name())),
            ("call".into(), registration.unwrap_or(Value::Null)),
        ]);
        let mut describe = |function: &str, direction| {
            let declared = cx.afresh(|| cx.ask(function, std::slice::from_ref(&route)));
            cx.afresh(|| shapes.describe(&declared.unwrap_or_default(), direction))
        };
        let has_body = !["GET", "HEAD", "OPTIONS"].contains(&method.as_str());
        let taken = has_body.then(|| describe("requestOf", Direction::Request)).unwrap_or_default();
        let mut returns = describe("responseOf", Direction::Response).fields;
        if let Some(function) = handler.as_function().filter(|_| returns.is_empty()) {
            let declared = cx.afresh(|| shapes.describe(&cx.return_type(function), Direction::Response).fields);
            let given = || cx.afresh(|| shapes.describe(&cx.results_of(function), Direction::Response).fields);
            returns = Some(declared).filter(|it| !it.is_empty()).unwrap_or_else(given);
        }
        if !returns.is_empty() || !taken.fields.is_empty() {
            let (method, path) = (method.clone(), path.clone());
            let contract = Contract { method, path, takes: taken.fields, requires: taken.required, returns };
            findings.push(Finding::new(Kind::Contract(Box::new(contract)), &super::ID, finding.site));
        }
    }
    seen.take();
    findings
}

impl Seen {
    fn new(written: &Rc<Written>) -> Self {
        let mut seen = Self { written: written.clone(), ..Self::default() };
        for call in written.calls.values() {
            let made = call.targets.iter().filter(|it| it.as_term().is_some()).cloned();
            seen.by_site.entry(call.site).or_default().extend(made.clone());
            let all = made.chain(call.handed.clone().map(Value::Term)).map(|it| (call.site, it));
            seen.by_function.entry(call.within).or_default().extend(all);
        }
        seen.by_site.values_mut().for_each(|all| all.sort_by_key(Value::id));
        for call in &written.watched {
            for function in &call.within {
                seen.replies.entry(*function).or_default().extend(call.arguments.at(0).cloned());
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
    pub(crate) fn results_of(&self, function: &Function) -> Value {
        let (state, id) = (self.state::<RefCell<Seen>>(), SyntaxId::of(function.syntax()));
        let seen = state.borrow();
        let replies = seen.replies.get(&id).filter(|_| function.syntax().parameters.len() > 1).map(Vec::as_slice);
        let results = seen.written.results.get(&id).map(|it| &it[..]);
        Value::either(replies.or(results).unwrap_or_default().iter().cloned())
    }

    /// The library calls that stand in its text, or whose results it hands to the program's other functions.
    pub(crate) fn library_calls_in(&self, function: &Function) -> Vec<Value> {
        let state = self.state::<RefCell<Seen>>();
        let mut calls = state.borrow().by_function.get(&SyntaxId::of(function.syntax())).cloned().unwrap_or_default();
        calls.sort_by_key(|(site, call)| (*site, call.id()));
        calls.into_iter().map(|(_, call)| call).collect()
    }
}

/// The function or class inside any wrappers.
fn innermost(handler: &Value, depth: u32) -> Option<Value> {
    handler.flatten().iter().rev().filter(|_| depth < 8).find_map(|handler| match handler {
        Value::Function(function) => {
            function.wrapped().and_then(|it| innermost(&it, depth + 1)).or(Some(handler.clone()))
        }
        Value::Term(wrapper) => {
            wrapper.arguments().positional.iter().rev().chain(wrapper.owner()).find_map(|it| innermost(it, depth + 1))
        }
        other => other.class().map(|_| other.clone()),
    })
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
