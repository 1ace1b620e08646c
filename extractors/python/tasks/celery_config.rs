//! Celery's settings, wherever they come from, and the queue that they give a task.

use std::cell::OnceCell;

use crate::machinery::prelude::*;
use crate::python::objects::{entries, known, or_imported, setting_in};
use crate::python::{amqp, django};

/// A setting's name, and the one that it had before version 4.
pub type Key = (&'static str, &'static str);

pub const BROKER: Key = ("broker_url", "BROKER_URL");
pub const BACKEND: Key = ("result_backend", "CELERY_RESULT_BACKEND");
pub const SCHEDULE: Key = ("beat_schedule", "CELERYBEAT_SCHEDULE");
const ROUTES: Key = ("task_routes", "CELERY_ROUTES");
const DEFAULT_QUEUE: Key = ("task_default_queue", "CELERY_DEFAULT_QUEUE");

#[derive(Default)]
struct Config {
    /// `app.conf`, with what is assigned to it.
    conf: OnceCell<Value>,
    /// Oldest first, each with the prefix of its keys.
    sources: RefCell<Vec<(Value, String)>>,
    site: OnceCell<Site>,
}

pub fn install(kit: &mut Kit) {
    kit.on("App.conf", |cx, _| Some(conf(cx)));
    kit.on("AppClass()", |cx, call| {
        let given = call.arguments();
        cx.state::<Config>().site.get_or_init(|| call.site());
        let renamed = [("broker", BROKER), ("backend", BACKEND)];
        let short =
            renamed.iter().filter_map(|(short, (name, _))| Some(((*name).into(), given.keyword(short)?.clone())));
        add(
            cx,
            given.keyword("config_source").map_or(Value::Null, |it| or_imported(cx, it)),
            given.keyword("namespace"),
        );
        add(cx, cx.dictionary(given.named.iter().cloned().chain(short)), None)
    });
    kit.on("App.config_from_object()", |cx, call| {
        add(cx, or_imported(cx, call.arguments().get(0, "obj")?), call.arguments().keyword("namespace"))
    });
    kit.on("Conf.update()", |cx, call| {
        add(cx, call.arguments().at(0).cloned().unwrap_or(Value::Null), None);
        add(cx, cx.dictionary(call.arguments().named.iter().cloned()), None)
    });
}

/// Where the application is made.
pub fn site(cx: &Cx) -> Option<Site> {
    cx.state::<Config>().site.get().copied()
}

pub fn setting(cx: &Cx, (name, old_name): Key) -> Option<Value> {
    let assigned = conf(cx).as_term().map(|conf| cx.assigned_to(conf)).unwrap_or_default();
    let assigned = assigned.into_iter().find(|(key, _)| key == name || key == old_name).and_then(|(_, it)| known(it));
    let sources = cx.state::<Config>().sources.borrow().clone();
    let in_source = |(source, prefix): &(Value, String)| {
        let spellings = [format!("{prefix}{}", name.to_uppercase()), name.to_owned(), old_name.to_owned()];
        spellings.iter().find_map(|spelling| setting_in(cx, source, spelling))
    };
    assigned.or_else(|| sources.iter().rev().find_map(in_source))
}

/// Celery also reads the variable itself.
pub fn broker(cx: &Cx) -> Value {
    let of_django = || django::settings::setting(cx, "CELERY_BROKER_URL");
    setting(cx, BROKER).or_else(of_django).unwrap_or_else(|| Text::env("CELERY_BROKER_URL").into())
}

/// The queue of the first route that matches, or else the default one.
pub fn routed_queue(cx: &Cx, task: &Value) -> Value {
    let by_default = || setting(cx, DEFAULT_QUEUE).unwrap_or(Value::text("celery"));
    let Some(routes) = setting(cx, ROUTES) else { return by_default() };
    let name = task.to_text("task").by_default();
    let Some(name) = name.as_str() else { return Value::Unknown };
    let listed = routes.flatten();
    let pairs = listed
        .windows(2)
        .filter_map(|pair| Some((pair[0].to_key()?, pair[1].clone())))
        .filter(|(_, it)| it.as_object().is_some());
    let table: Vec<_> = listed.iter().flat_map(entries).filter(|(key, _)| key != "queue").chain(pairs).collect();
    let exact = table.iter().find(|(pattern, _)| pattern == name);
    let by_function = || {
        let mut routers = listed.iter().map(|it| or_imported(cx, it)).filter(|it| it.as_function().is_some());
        routers.find_map(|router| known(cx.call(&router, Arguments::of([Value::text(name)]).and_unknown())))
    };
    let route =
        exact.or_else(|| table.iter().find(|(pattern, _)| matches(pattern, name))).map(|(_, route)| route.clone());
    let Some(route) = route.or_else(by_function) else { return by_default() };
    route.map(|route| match route {
        Value::Object(_) | Value::Null => route.get("queue").map_or_else(by_default, |queue| amqp::named(cx, &queue)),
        name => name.clone(),
    })
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let Some(name) = name.strip_prefix(start) else { return false };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let after_each =
        |name: &str| middle.split('*').try_fold(name, |name, part| Some(name.split_once(part)?.1)).is_some();
    name.strip_suffix(end).is_some_and(after_each)
}

fn conf(cx: &Cx) -> Value {
    cx.state::<Config>().conf.get_or_init(|| cx.wrap(Value::Null, cx.type_named("Conf"))).clone()
}

fn add(cx: &Cx, source: Value, namespace: Option<&Value>) -> Option<Value> {
    let prefix = namespace.and_then(Value::as_str).map(|it| format!("{it}_")).unwrap_or_default();
    if !source.is_null() && !cx.circumstances().is_sweep() {
        cx.state::<Config>().sources.borrow_mut().push((source, prefix));
    }
    None
}
