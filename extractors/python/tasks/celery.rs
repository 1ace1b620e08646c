//! Celery. A task goes to the queue of its call, else of its decorator, else of its route.

use super::celery_config::{self as config, BACKEND, SCHEDULE};
use super::{new_task, on_decorator, task_of, worker_commands};
use crate::machinery::prelude::*;
use crate::python::objects::entries;
use crate::python::{amqp, schedules};

#[derive(Clone)]
struct Defined {
    name: Value,
    queue: Option<Value>,
    function: Value,
    site: Site,
}

#[derive(Default)]
struct Tasks(RefCell<Vec<Defined>>);

pub fn install(kit: &mut Kit) {
    config::install(kit);
    on_decorator(kit, "Decorator", define);
    for path in ["Task()", "Task.run()"] {
        kit.on(path, run_in_place);
    }
    kit.on("Task.name", |cx, member| Some(defined_at(cx, member)?.name));
    kit.on("Task.{delay,delay_on_commit,apply_async,apply_async_on_commit}()", send);
    kit.on("Signature.{delay,apply_async}()", send);
    kit.on("App.send_task()", send);
    kit.on("Base.{delay,apply_async}()", |cx, call| {
        let declared = |name: &str| cx.declared_value(call.owner()?.class()?, name);
        let queue = call.arguments().keyword("queue").cloned().or_else(|| declared("queue"));
        publish(cx, queue.unwrap_or_else(|| config::routed_queue(cx, &declared("name").unwrap_or_default())), None);
        None
    });
    kit.on("Canvas()", |cx, call| {
        call.arguments().values().for_each(|signatures| send_all(cx, signatures));
        None
    });
    kit.on("App.add_periodic_task()", |cx, call| {
        let signature = cx
            .typed(call.arguments().get(1, "sig")?, "Signature")
            .or_else(|| call.arguments().at(1)?.as_term().cloned())?;
        let schedule = schedules::described(call.arguments().get(0, "schedule")?);
        cx.schedules(&task_of(&signature)?.function, &schedule, call.site());
        send(cx, &signature)
    });
    kit.at(Phase::Finish, |cx| {
        state_listeners(cx);
        state_configuration(cx);
    });
}

fn define(cx: &Cx, function: &Value, decorator: &Rc<Term>) -> Option<Value> {
    let (written, given) = (function.as_function()?, decorator.arguments());
    let usual = Value::text(format!("{}.{}", cx.project().python_name(written.site().file), written.name()?));
    let of_base = || cx.declared_value(given.keyword("base")?.class()?, "queue");
    let task = Defined {
        name: given.keyword("name").cloned().unwrap_or(usual),
        queue: given.keyword("queue").cloned().or_else(of_base),
        function: function.clone(),
        site: decorator.site(),
    };
    given.keyword("run_every").inspect(|it| cx.schedules(function, &schedules::described(it), task.site));
    cx.state::<Tasks>().0.borrow_mut().push(task);
    Some(new_task(cx, function, decorator))
}

fn defined_at(cx: &Cx, call: &Rc<Term>) -> Option<Defined> {
    let function = task_of(call)?.function;
    cx.state::<Tasks>().0.borrow().iter().find(|task| task.function.same(&function)).cloned()
}

fn run_in_place(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (task, mut given) = (task_of(call)?, call.arguments().clone());
    if task.decorator.arguments().keyword("bind").is_some() {
        given.positional.insert(0, Value::Unknown);
    }
    Some(cx.call(&task.function, given))
}

fn send(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    // The keywords of `delay` and `s` are the task's own.
    let takes_options = |step: &&Rc<Term>| !matches!(step.name().as_str(), "delay" | "delay_on_commit" | "s" | "si");
    let option = |name: &str| call.chain().filter(takes_options).find_map(|step| step.arguments().keyword(name));
    let queue = match (option("queue"), defined_at(cx, call)) {
        (Some(queue), _) => amqp::named(cx, queue),
        (None, Some(task)) => queue_of(cx, &task),
        (None, None) => {
            let is_by_name = |it: &&Rc<Term>| matches!(it.name().as_str(), "send_task" | "signature" | "subtask");
            call.chain().find(is_by_name)?.arguments().get(0, "name")?.map(|name| config::routed_queue(cx, name))
        }
    };
    publish(cx, queue, None);
    ["link", "link_error"].iter().filter_map(|name| call.arguments().keyword(name)).for_each(|it| send_all(cx, it));
    None
}

fn send_all(cx: &Cx, signatures: &Value) {
    signatures.flatten().iter().filter_map(|it| cx.typed(it, "Signature")).for_each(|it| drop(send(cx, &it)));
}

fn queue_of(cx: &Cx, task: &Defined) -> Value {
    task.queue.as_ref().map_or_else(|| config::routed_queue(cx, &task.name), |queue| amqp::named(cx, queue))
}

fn publish(cx: &Cx, queue: Value, site: Option<Site>) {
    cx.message(Message { site, ..on_queue(cx, Role::Publishes, queue) });
}

fn on_queue(cx: &Cx, role: Role, queue: Value) -> Message {
    Message { broker: Some(config::broker(cx)), ..Message::new(role, ChannelKind::Queue, queue) }
}

/// A service consumes the queues of its tasks, and those that its workers are started with.
fn state_listeners(cx: &Cx) {
    let tasks = cx.state::<Tasks>().0.borrow().clone();
    let is_worker =
        |words: &[&str]| words.iter().position(|it| it.ends_with("celery")).filter(|_| words.contains(&"worker"));
    let workers = worker_commands(cx, is_worker);
    // A library's tasks run in the services that start a worker.
    for task in tasks.iter().filter(|task| cx.owns(task.site.file) || !workers.is_empty()) {
        let message = on_queue(cx, Role::Listens, queue_of(cx, task));
        cx.message(Message { handler: task.function.clone(), site: Some(task.site), ..message });
    }
    for (words, site) in workers.iter().filter(|_| config::site(cx).is_some()) {
        let separate =
            words.windows(2).filter(|pair| pair[0] == "-Q" || pair[0] == "--queues").map(|pair| pair[1].as_str());
        let lists = separate.chain(words.iter().filter_map(|word| word.strip_prefix("--queues=")));
        for queue in lists.flat_map(|list| list.split(',')).filter(|queue| !queue.contains(['$', '%', '{'])) {
            cx.message(Message { site: Some(*site), ..on_queue(cx, Role::Listens, Value::text(queue)) });
        }
    }
}

fn state_configuration(cx: &Cx) {
    let Some(site) = config::site(cx) else { return };
    let is_server = |url: &Value| {
        url.as_text().is_some_and(|it| it.as_str().is_none_or(|it| it.contains("://") && !it.starts_with("rpc")))
    };
    for settings in [config::broker(cx)].into_iter().chain(config::setting(cx, BACKEND).filter(is_server)) {
        cx.connects(Connection { settings, site: Some(site), ..Connection::default() });
    }
    let tasks = cx.state::<Tasks>().0.borrow().clone();
    for (_, entry) in entries(&config::setting(cx, SCHEDULE).unwrap_or_default()) {
        let Some(name) = entry.get("task") else { continue };
        let task = tasks.iter().find(|task| task.name.same(&name));
        let schedule = schedules::described(&entry.get("schedule").unwrap_or_default());
        let site = task.map_or(site, |task| task.site);
        cx.schedules(task.map_or(&name, |task| &task.function), &schedule, site);
        let routed = || task.map_or_else(|| config::routed_queue(cx, &name), |task| queue_of(cx, task));
        publish(cx, entry.get("options").and_then(|options| options.get("queue")).unwrap_or_else(routed), Some(site));
    }
}
