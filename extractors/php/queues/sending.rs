//! The ways in which a job, a notification or a mail gets on to a queue.

use cr_grounding::ReviewCode;
use cr_resolve::{Actor, Circumstances};

use super::target::{Choice, Routes, Target};
use super::workers::Worker;
use crate::php::callables::{chained, class_name, elements};
use cr_rules::prelude::*;

struct Sent {
    /// The id of the value on which the program may still choose the queue.
    pending: Option<u64>,
    job: Value,
    /// What the call says, which overrides what the job says.
    choice: Choice,
    own: Choice,
    actor: Actor,
    circumstances: Circumstances,
}

#[derive(Default)]
struct Outbox(RefCell<Vec<Sent>>);

pub fn install(kit: &mut Kit) {
    for (method, field) in [("onQueue", "queue"), ("onConnection", "connection")] {
        kit.on(&format!("Queueable.{method}()"), move |cx, call| {
            cx.set_member(call.owner()?, field.into(), call.arguments().values().next()?.clone());
            call.owner().cloned()
        });
    }
    kit.on("Queueable.{delay,withoutDelay,afterCommit,beforeCommit,through,chain,onGroup}()", |_, call| {
        call.owner().cloned()
    });
    kit.on("Dispatchable.{dispatch,dispatchIf,dispatchUnless}()", |cx, call| {
        let mut given = call.arguments().clone();
        given.positional.drain(..usize::from(call.name() != "dispatch").min(given.positional.len()));
        // A job that also uses `DispatchesJobs` is handed another one.
        let class =
            call.owner().filter(|owner| matches!(owner, Value::Class(_)) || cx.typed(owner, "Bus").is_none())?;
        Some(dispatch(cx, &cx.call(&Value::Class(class.class()?.clone()), given)))
    });
    kit.on("Dispatchable.withChain()", |cx, call| {
        let first = cx.call(call.owner()?, Arguments::unknown());
        Some(dispatch(cx, &cx.list([first, call.arguments().at(0)?.clone()])))
    });
    for path in ["dispatch()", "Bus.{dispatch,dispatchToQueue,chain,batch}()"] {
        kit.on(path, |cx, call| {
            let is_static = matches!(call.owner(), Some(Value::Class(_)));
            Some(dispatch(cx, call.arguments().values().next().filter(|_| !is_static)?))
        });
    }
    kit.on("Pending.*()", choose);
    kit.on("Queue.{push,pushRaw,pushOn,later,laterOn,bulk}()", push);
    kit.on("Queue.route()", route);
    for path in ["Notifiable.notify()", "Notifications.send()", "Mailer.send()"] {
        kit.on(path, |cx, call| {
            send_if_queued(cx, call.arguments().values().last()?, None, None);
            None
        });
    }
    kit.on("Mailer.{queue,later}()", |cx, call| {
        send_to(cx, call.arguments().values().find(|it| it.class().is_some())?, None, None);
        None
    });
}

pub fn is_queued(cx: &Cx, job: &Value) -> bool {
    job.class().is_some_and(|class| cx.inherits(class, cx.type_named("laravel-queue::Queued")))
}

pub fn send_if_queued(cx: &Cx, job: &Value, queue: Option<&Value>, connection: Option<&Value>) {
    job.alternatives().iter().filter(|job| is_queued(cx, job)).for_each(|job| send_to(cx, job, queue, connection));
}

/// Notes that the current call puts something on a queue.
pub fn send_to(cx: &Cx, job: &Value, queue: Option<&Value>, connection: Option<&Value>) {
    record(cx, None, job, Choice { queue: queue.cloned(), connection: connection.cloned() });
}

/// States what was sent, and returns each job with where it goes.
pub fn publish(cx: &Cx, workers: &[Worker]) -> Vec<(Value, Target)> {
    let all = cx.state::<Outbox>().0.take();
    let is_firm = |it: &Sent| !it.circumstances.is_superseded();
    let is_covered = |it: &Sent| all.iter().any(|other| is_firm(other) && other.actor.site == it.actor.site);
    let mut published = Vec::new();
    for sent in all.iter().filter(|it| is_firm(it) || !is_covered(it)) {
        let choice = sent.choice.clone().or(sent.own.clone());
        // With `sync` in an example env file, a named queue or a worker shows that production has a real driver.
        let is_real = |target: &Target| !target.is_in_process || choice.queue.is_some() || !workers.is_empty();
        let Some(target) = choice.target(cx).filter(is_real) else { continue };
        if sent.job.is_vague() && choice.queue.is_none() {
            is_firm(sent)
                .then(|| cx.blind_spot(sent.actor.site, ReviewCode::UNRESOLVED_CHANNEL, "the queue of this job"));
            continue;
        }
        if is_firm(sent) || target.queue.flatten().iter().all(|queue| queue.as_text().is_some()) {
            cx.message(Message { actor: Some(sent.actor.clone()), ..target.message_of(Role::Publishes, &sent.job) });
            published.extend(target.each().map(|target| (sent.job.clone(), target)));
        }
    }
    published
}

fn dispatch(cx: &Cx, jobs: &Value) -> Value {
    let pending = cx.wrap(Value::Null, cx.type_named("Pending"));
    let is_sent = |job: &Value| job.class().is_none_or(|class| is_queued(cx, job) || is_action(cx, class));
    jobs.flatten().iter().filter(|job| is_sent(job)).for_each(|job| record(cx, pending.id(), job, Choice::default()));
    pending
}

/// An action of `lorisleiva/laravel-actions` is wrapped in a queued job.
fn is_action(cx: &Cx, class: &Rc<Class>) -> bool {
    let traits = cx
        .ancestry(class)
        .into_iter()
        .flat_map(|it| it.syntax().traits.iter().map(|name| cx.evaluate_in(&it, name)).collect::<Vec<_>>());
    traits.filter_map(|it| class_name(&it)).any(|name| name.starts_with("Lorisleiva"))
}

fn record(cx: &Cx, pending: Option<u64>, job: &Value, choice: Choice) {
    cx.note_effect();
    let (own, actor, circumstances) = (Choice::of(cx, job), cx.actor(job), cx.circumstances());
    cx.state::<Outbox>().0.borrow_mut().push(Sent { pending, job: job.clone(), choice, own, actor, circumstances });
}

fn choose(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (pending, chosen) = (call.receiver()?, call.arguments().values().next().filter(|it| !it.is_null()).cloned());
    if ["chain", "add"].contains(&call.name().as_str()) {
        let jobs = chosen.iter().flat_map(Value::flatten).filter(|job| is_queued(cx, job));
        jobs.for_each(|job| record(cx, Some(pending.id()), &job, Choice::default()));
    }
    let outbox = cx.state::<Outbox>();
    let mut outbox = outbox.0.borrow_mut();
    for sent in outbox.iter_mut().filter(|sent| sent.pending == Some(pending.id())) {
        match call.name().as_str() {
            "onQueue" | "allOnQueue" => sent.choice.queue.clone_from(&chosen),
            "onConnection" | "allOnConnection" => sent.choice.connection.clone_from(&chosen),
            "afterResponse" | "dispatchAfterResponse" => sent.choice.connection = Some(Value::text("sync")),
            _ => {}
        }
    }
    Some(Value::Term(pending.clone()))
}

fn push(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (job, queue) = match call.name().as_str() {
        "push" | "bulk" => (0, 2),
        "pushRaw" => (0, 1),
        "pushOn" => (1, 0),
        "later" => (1, 3),
        _ => (2, 0),
    };
    let (given, connection) = (call.arguments(), chained(call, "connection").and_then(|it| it.at(0)));
    // A raw payload is no job that could name a queue of its own.
    let is_raw = |job: &Value| job.is_vague() && call.name() == "pushRaw";
    for job in given.get(job, "job").or(given.keyword("payload"))?.flatten() {
        let job = if is_raw(&job) { Value::text("") } else { job };
        // The queue itself does not ask the job where it wants to go.
        let (choice, own) =
            (Choice { queue: given.get(queue, "queue").cloned(), connection: connection.cloned() }, Choice::default());
        let (actor, circumstances) = (cx.actor(choice.queue.as_ref().unwrap_or(&job)), cx.circumstances());
        cx.note_effect();
        cx.state::<Outbox>().0.borrow_mut().push(Sent { pending: None, job, choice, own, actor, circumstances });
    }
    None
}

fn route(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let given = call.arguments();
    for (key, value) in elements(given.get(0, "class")?) {
        let route = match (key, value.as_object().map(|pair| pair.items()).as_deref()) {
            (Some(class), Some([connection, queue])) => (class, Some(connection.clone()), Some(queue.clone())),
            (Some(class), _) => (class, None, Some(value)),
            (None, _) => (class_name(&value)?, given.get(2, "connection").cloned(), given.get(1, "queue").cloned()),
        };
        let (class, connection, queue) = route;
        cx.state::<Routes>().0.borrow_mut().push((class, Choice { connection, queue }));
    }
    None
}
