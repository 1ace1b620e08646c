//! What lies inside an `http.Handler`. Go's middleware is a handler around another, so a router or an endpoint's own
//! function is found by taking the wrappers off one by one.

use cr_resolve::{SyntaxId, each_expression, written_name};
use cr_rules::prelude::*;
use cr_syntax::{Expr, Parameter, Pattern};
use rustc_hash::FxHashMap;

const LAYERS: usize = 24;
const WAYS: usize = 16;

/// One way through the wrappers.
#[derive(Clone, Default)]
struct Way {
    /// What `StripPrefix` has taken off the path.
    stripped: Vec<Value>,
    /// The wrappers as steps, outermost first.
    through: Vec<Value>,
    passed: Vec<u64>,
    is_doubtful: bool,
}

/// What each function was seen to decode or to answer with, by the pack's word for it.
type Bodies = RefCell<FxHashMap<(SyntaxId, Name), Value>>;

/// The status that each response was last given, and the conditions under which it was.
type Statuses = RefCell<FxHashMap<u64, (Value, Vec<String>)>>;

pub fn install(kit: &mut Kit) {
    kit.function("ways", |cx, given| {
        let mut found = Vec::new();
        walk(cx, given.first()?, &Way::default(), &mut found);
        Some(cx.list(found))
    });
    kit.function("confine", |cx, given| {
        let start = given.get(1)?.as_text()?.by_default();
        cx.confine(cx.known_router(given.first()?)?, start.as_str()?.split(['{', '*']).next()?);
        None
    });
    kit.function("defaultMux", |cx, _| {
        Some(cx.member(&Value::Term(cx.import("net/http".into())), "DefaultServeMux".into()))
    });
    kit.function("several", |cx, given| Some(cx.list(given.to_vec())));
    kit.function("conditions", |cx, _| Some(cx.list(cx.circumstances().conditions().into_iter().map(Value::text))));
    kit.function("noteBody", |cx, given| {
        let (kind, body, bodies) =
            (given.first()?.to_key()?, given.get(1).filter(|it| !it.is_null())?, cx.state::<Bodies>());
        // A helper answers for each of its callers.
        cx.repeat_calls();
        for activation in cx.activations() {
            let mut bodies = bodies.borrow_mut();
            let known = bodies.entry((activation.function.0, kind)).or_insert_with(|| body.clone());
            *known = known.clone().or_else(body.clone());
        }
        None
    });
    kit.function("noteStatus", |cx, given| {
        let status = (given.get(1)?.clone(), cx.circumstances().conditions());
        cx.state::<Statuses>().borrow_mut().insert(given.first()?.id()?, status);
        None
    });
    // One that was set in another branch does not count.
    kit.function("takeStatus", |cx, given| {
        let (status, conditions) = cx.state::<Statuses>().borrow_mut().remove(&given.first()?.id()?)?;
        cx.circumstances().conditions().starts_with(&conditions).then_some(status)
    });
    kit.function("notedBody", |cx, given| {
        let key = (SyntaxId::of(given.get(1)?.as_function()?.syntax()), given.first()?.to_key()?);
        cx.state::<Bodies>().borrow().get(&key).cloned()
    });
}

fn walk(cx: &Cx, handler: &Value, way: &Way, found: &mut Vec<Value>) {
    for handler in handler.alternatives().iter().filter(|it| !it.is_null()) {
        let mut way = way.clone();
        let is_cut = way.passed.len() >= LAYERS || found.len() >= WAYS;
        if is_cut || handler.id().is_some_and(|it| way.passed.contains(&it)) {
            found.push(way.ending_at(cx, &Value::Unknown));
            continue;
        }
        way.passed.extend(handler.id());
        match handler {
            Value::Term(term) if cx.has_type(term, cx.type_named("Stripped")) => {
                let step = [("use", handler.clone()), ("kind", Value::text("stripped")), ("name", Value::Bool(false))];
                way.through.push(cx.dictionary(step.map(|(key, value)| (key.into(), value))));
                way.stripped.push(term.arguments().at(0).cloned().unwrap_or_default());
                walk(cx, term.arguments().at(1).unwrap_or(&Value::Unknown), &way, found);
            }
            _ if let Some(same) = stands_for(cx, handler) => walk(cx, &same, &way, found),
            _ => match &inner_handlers(cx, handler)[..] {
                [] => found.push(way.ending_at(cx, handler)),
                inner => inner.iter().for_each(|one| {
                    let mut way = way.clone();
                    way.is_doubtful |= handler.as_function().is_some_and(|it| cuts_path(it));
                    way.through.push(step(cx, handler, one));
                    walk(cx, one, &way, found);
                }),
            },
        }
    }
}

impl Way {
    fn ending_at(self, cx: &Cx, core: &Value) -> Value {
        let prefix = (!self.stripped.is_empty()).then(|| cx.concat(self.stripped.into_iter().map(|it| (it, "prefix"))));
        let is_promised = core.as_term().is_some_and(|it| matches!(it.step(), Step::Typed));
        cx.dictionary([
            (if is_router(cx, core) { "router" } else { "handler" }.into(), core.clone()),
            ("prefix".into(), prefix.unwrap_or(Value::Null)),
            ("through".into(), cx.list(self.through)),
            ("isLost".into(), Value::Bool(is_promised || matches!(core, Value::Unknown))),
            ("isDoubtful".into(), Value::Bool(self.is_doubtful)),
        ])
    }
}

fn step(cx: &Cx, wrapper: &Value, inner: &Value) -> Value {
    let name = wrapper.as_function().and_then(|function| match function.name() {
        _ if cx.project().is_generated_code(function.site().file) => Some(Value::Bool(false)),
        Some(name) if name == "ServeHTTP" => Some(Value::text(function.class()?.name())),
        _ => None,
    });
    let entries = [("use", wrapper.clone()), ("inner", inner.clone()), ("name", name.unwrap_or(Value::Null))];
    cx.dictionary(entries.map(|(key, value)| (key.into(), value)))
}

fn is_router(cx: &Cx, value: &Value) -> bool {
    value.as_term().is_some() && cx.known_router(value).is_some()
}

/// The `ServeHTTP` of a struct, or the library's value whose `ServeHTTP` it is.
fn stands_for(cx: &Cx, handler: &Value) -> Option<Value> {
    match handler {
        Value::Term(term) if term.name() == "ServeHTTP" => term.receiver().cloned().map(Value::Term),
        Value::Object(object) if object.class().is_some() => {
            Some(cx.member(handler, "ServeHTTP".into())).filter(|it| it.id().is_some()).or(handler.get("#call"))
        }
        _ => None,
    }
}

/// The routers that a wrapper hands requests to, or else the one handler that it was made for.
fn inner_handlers(cx: &Cx, wrapper: &Value) -> Vec<Value> {
    let (mut called, mut handed) = (Vec::new(), Vec::new());
    match wrapper {
        Value::Term(term) if !is_router(cx, wrapper) => {
            handed.extend(cx.attribute(wrapper, "#inner"));
            handed.extend(term.chain().flat_map(|it| it.arguments().positional.clone()));
        }
        Value::Function(function) => {
            if let Some(implementation) = implementation(cx, function) {
                return implementation.flatten();
            }
            called = served_by(cx, function);
            handed.extend(function.maker_arguments().iter().rev().cloned());
            // The program's own function may call any other, but is a wrapper only of what it holds.
            let holder = function.receiver().filter(|_| function.name().is_some_and(|it| it == "ServeHTTP"));
            handed.extend(holder.and_then(|it| it.get("#call")));
            handed.extend(called.iter().filter(|_| holder.is_some() && called.len() == 1).cloned());
        }
        _ => {}
    }
    let all = [Value::flatten_all(&called), Value::flatten_all(&handed)];
    let mut routers: Vec<_> = all.iter().flatten().filter(|it| holds_router(cx, it)).cloned().collect();
    routers.sort_by_key(Value::id);
    routers.dedup_by_key(|it| it.id());
    if !routers.is_empty() {
        return routers;
    }
    let is_one = |it: &&Value| it.alternatives().iter().any(|it| is_handler(cx, it, 0));
    handed.iter().find(is_one).map(Value::flatten).unwrap_or_default()
}

/// A generated server decodes the parameters, and calls the method of the same name on the program's own.
fn implementation(cx: &Cx, function: &Function) -> Option<Value> {
    let holder = function.receiver().filter(|_| cx.project().is_generated_code(function.site().file))?;
    let own = holder.get("Handler").or(holder.get("ssi"))?;
    Some(cx.member(&own, function.name()?)).filter(|it| it.alternatives().iter().any(|it| it.as_function().is_some()))
}

/// The variables and fields whose `ServeHTTP` it calls.
fn served_by(cx: &Cx, function: &Function) -> Vec<Value> {
    fn value_of(cx: &Cx, function: &Function, place: &Expr) -> Option<Value> {
        match place {
            Expr::This if function.class().is_some() => function.receiver().cloned(),
            Expr::This | Expr::Name(_) => Some(cx.evaluate_beside(function, place)),
            Expr::Member { object, name, .. } => Some(cx.member(&value_of(cx, function, object)?, *name)),
            _ => None,
        }
    }
    let mut found = Vec::new();
    each_expression(function.syntax(), &mut |it| {
        if let Expr::Call(call) = it
            && let Expr::Member { object, name, .. } = &call.callee
            && name == "ServeHTTP"
        {
            found.extend(value_of(cx, function, object));
        }
    });
    found.dedup_by_key(|it| it.id());
    found
}

fn holds_router(cx: &Cx, handler: &Value) -> bool {
    let (mut pending, mut seen) = (vec![handler.clone()], Vec::new());
    while let Some(next) = pending.pop().filter(|_| seen.len() < LAYERS * WAYS) {
        if is_router(cx, &next) {
            return true;
        }
        let Some(id) = next.id().filter(|it| !seen.contains(it)) else { continue };
        seen.push(id);
        pending.extend(Value::flatten_all(&match &next {
            Value::Function(function) => [served_by(cx, function), function.maker_arguments().to_vec()].concat(),
            Value::Term(term) if term.is_call() => term
                .chain()
                .flat_map(|it| it.arguments().positional.clone())
                .chain(cx.attribute(&next, "#inner"))
                .collect(),
            Value::Object(_) if !is_handler(cx, &next, 0) => Vec::new(),
            _ => Vec::from_iter(stands_for(cx, &next)),
        }));
    }
    false
}

fn is_handler(cx: &Cx, value: &Value, depth: usize) -> bool {
    match value {
        Value::Function(function) => {
            let parameters = &function.syntax().parameters;
            parameters.iter().any(|it| is_of_request(it, parameters.len()))
        }
        Value::Term(term) => depth < 4 && term.arguments().positional.iter().any(|it| is_handler(cx, it, depth + 1)),
        Value::Object(object) => object.class().is_some_and(|class| {
            let has_embedded =
                || cx.bases(class).iter().any(|it| it.as_term().is_some_and(|it| is_serving(&it.name())));
            cx.find_method(class, "ServeHTTP").is_some() || value.get("#call").is_some() || has_embedded()
        }),
        _ => false,
    }
}

fn is_serving(embedded: &str) -> bool {
    ["Handler", "Router", "Mux", "ServeMux", "Engine", "Echo"].contains(&embedded)
}

/// A function that takes nothing but a `context.Context` is no handler.
fn is_of_request(parameter: &Parameter, count: usize) -> bool {
    match &parameter.annotation {
        Some(Expr::Member { object, .. }) if written_name(object).is_some_and(|it| it == "context.") => count > 1,
        written => written.as_ref().and_then(written_name).is_some_and(|name| {
            name == "Request" || name == "ResponseWriter" || name.ends_with("Context") || name.ends_with("Ctx")
        }),
    }
}

/// Whether it assigns a path, and takes the start off something.
fn cuts_path(function: &Function) -> bool {
    let (mut assigns, mut cuts) = (false, false);
    each_expression(function.syntax(), &mut |it| match it {
        Expr::Assign(assign) if let Pattern::Place(place) = &assign.0 => {
            assigns |= written_name(place).is_some_and(|it| it == "Path" || it == "RoutePath");
        }
        Expr::Slice(parts) => cuts |= !matches!(parts[1], Expr::Null),
        Expr::Member { name, .. } => cuts |= ["TrimPrefix", "CutPrefix", "Replace"].contains(&name.as_str()),
        _ => {}
    });
    assigns && cuts
}
