//! Celery's tasks: where they are defined, sent and run.

use super::celery_config::{self as config, BACKEND, Key, SCHEDULE, TASK_CLASS};
use super::celery_routes::{Choice, on_queue};
use super::{new_task, on_decorator, task_of, worker_commands};
use crate::python::objects::{entries, or_imported};
use cr_rules::prelude::*;

const ANNOTATIONS: Key = ("task_annotations", "CELERY_ANNOTATIONS");

#[derive(Clone)]
struct Defined {
    name: Value,
    decorator: Rc<Term>,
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
        let class = call.owner()?.class()?;
        let name = cx.declared_value(class, "name").unwrap_or_default();
        publish(cx, of_call(call).or(Choice::new(|key| cx.declared_value(class, key))), &name, None);
        None
    });
    kit.on("Canvas()", |cx, call| {
        call.arguments().values().for_each(|signatures| send_all(cx, signatures));
        None
    });
    kit.on("Canvas().apply_async()", |cx, call| {
        let queue = call.arguments().keyword("queue")?;
        publish(cx, Choice::new(|key| (key == "queue").then(|| queue.clone())), &Value::Unknown, None);
        None
    });
    kit.on("App.register_task()", |cx, call| {
        let task = call.arguments().get(0, "task")?;
        Some(if matches!(task, Value::Class(_)) { cx.call(task, Arguments::default()) } else { task.clone() })
    });
    kit.on("App.add_periodic_task()", |cx, call| {
        let signature = cx
            .typed(call.arguments().get(1, "sig")?, "Signature")
            .or_else(|| call.arguments().at(1)?.as_term().cloned())?;
        let schedule = described(cx, call.arguments().get(0, "schedule")?);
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
    let task = Defined {
        name: given.keyword("name").cloned().unwrap_or(usual),
        decorator: decorator.clone(),
        function: function.clone(),
        site: decorator.site(),
    };
    given.keyword("run_every").inspect(|it| cx.schedules(function, &described(cx, it), task.site));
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
    match defined_at(cx, call) {
        Some(task) => publish(cx, of_call(call).or(of_task(cx, &task)), &task.name, None),
        None => {
            let is_by_name =
                |it: &&Rc<Term>| it.is_call() && matches!(it.name().as_str(), "send_task" | "signature" | "subtask");
            let names = call.chain().find(is_by_name)?.arguments().get(0, "name")?;
            names.alternatives().iter().for_each(|name| publish(cx, of_call(call), name, None));
        }
    }
    ["link", "link_error"].iter().filter_map(|name| call.arguments().keyword(name)).for_each(|it| send_all(cx, it));
    None
}

fn send_all(cx: &Cx, signatures: &Value) {
    signatures.flatten().iter().filter_map(|it| cx.typed(it, "Signature")).for_each(|it| drop(send(cx, &it)));
}

fn of_call(call: &Rc<Term>) -> Choice {
    // The keywords of `delay` and `s` are the task's own.
    let takes_options = |step: &&Rc<Term>| !matches!(step.name().as_str(), "delay" | "delay_on_commit" | "s" | "si");
    let given = || call.chain().filter(takes_options).map(|step| step.arguments());
    let option =
        |key: &str| given().find_map(|it| it.keyword(key).cloned().or_else(|| it.keyword("options")?.get(key)));
    let mut choice = Choice::new(option);
    if given().any(|it| it.more_named) && option("queue").is_none() {
        choice.doubt = Some("the options of the call".to_owned());
    }
    choice
}

/// An annotation overrides the decorator, and that the task's class.
fn of_task(cx: &Cx, task: &Defined) -> Choice {
    let given = task.decorator.arguments();
    let of_application = || {
        let own = cx.nearest(&task.decorator, cx.type_named("App")).cloned();
        let applications = own.into_iter().chain(config::applications(cx)).collect::<Vec<_>>();
        let declared = || applications.iter().find_map(|it| cx.declared_value(it.owner()?.class()?, "task_cls"));
        let assigned = applications.iter().find_map(|it| cx.attribute(&Value::Term(it.clone()), "Task"));
        assigned.or_else(|| config::stated(cx, TASK_CLASS)).or_else(declared)
    };
    let base = given.keyword("base").cloned().or_else(of_application).map(|it| or_imported(cx, &it));
    let of_base = match &base {
        Some(Value::Unknown) => Choice::doubted("the class of the task"),
        Some(base) => Choice::new(|key| cx.declared_value(base.class()?, key)),
        None => Choice::default(),
    };
    let mut own = Choice::new(|key| given.keyword(key).cloned()).or(of_base);
    own.doubt = base.and_then(|base| cx.overridden(&base, &["apply_async", "delay"])).or(own.doubt);
    if given.more_named && given.keyword("queue").is_none() {
        own.doubt = Some("the options of the task".to_owned());
    }
    let annotations = config::stated(cx, ANNOTATIONS).map(|it| it.flatten()).unwrap_or_default();
    let annotated =
        |pattern: &str| match annotations.iter().all(|it| it.as_object().is_some_and(|it| it.class().is_none())) {
            true => Choice::new(|key| annotations.iter().find_map(|it| it.get(pattern)?.get(key))),
            false => Choice::doubted("the setting `task_annotations`"),
        };
    annotated("*").or(annotated(task.name.as_str().unwrap_or_default())).or(own)
}

fn publish(cx: &Cx, choice: Choice, task: &Value, site: Option<Site>) {
    let message = Message::new(Role::Publishes, ChannelKind::Queue, Value::Unknown);
    choice.state(cx, task, &Message { site, job: task.clone(), ..message });
}

fn listening(handler: Value, site: Site) -> Message {
    Message { handler, site: Some(site), ..Message::new(Role::Listens, ChannelKind::Queue, Value::Unknown) }
}

/// A service consumes the queues of its tasks, and those that its workers are started with.
fn state_listeners(cx: &Cx) {
    let tasks = cx.state::<Tasks>().0.borrow().clone();
    let is_worker =
        |words: &[&str]| words.iter().position(|it| it.ends_with("celery")).filter(|_| words.contains(&"worker"));
    let workers = worker_commands(cx, is_worker);
    // A library's tasks run in the services that start a worker.
    for task in tasks.iter().filter(|task| cx.owns(task.site.file) || !workers.is_empty()) {
        of_task(cx, task).state(
            cx,
            &task.name,
            &Message { job: task.name.clone(), ..listening(task.function.clone(), task.site) },
        );
    }
    for (words, site) in workers.iter().filter(|_| config::site(cx).is_some()) {
        let separate =
            words.windows(2).filter(|pair| pair[0] == "-Q" || pair[0] == "--queues").map(|pair| pair[1].as_str());
        let lists = separate.chain(words.iter().filter_map(|word| word.strip_prefix("--queues=")));
        for queue in lists.flat_map(|list| list.split(',')).filter(|queue| !queue.contains(['$', '%', '{'])) {
            cx.message(on_queue(cx, Value::text(queue), &listening(Value::Unknown, *site)));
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
        let schedule = described(cx, &entry.get("schedule").unwrap_or_default());
        let site = task.map_or(site, |task| task.site);
        cx.schedules(task.map_or(&name, |task| &task.function), &schedule, site);
        let own = task.map(|task| of_task(cx, task)).unwrap_or_default();
        publish(cx, Choice::new(|key| entry.get("options")?.get(key)).or(own), &name, Some(site));
    }
}

fn described(cx: &Cx, schedule: &Value) -> Value {
    cx.apply("processes::described", [schedule.clone()]).unwrap_or_default()
}
