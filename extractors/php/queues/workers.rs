//! Who takes jobs off a queue: the workers that command lines and Horizon start, and the jobs that they run.

use cr_formats::dotenv;

use super::sending::is_queued;
use super::target::{Choice, Target};
use crate::php::callables::{concrete_classes, elements};
use crate::php::environment::{launches, option_values};
use crate::php::laravel::{app_file, config};
use cr_rules::prelude::*;

pub struct Worker {
    target: Target,
    site: Site,
}

pub fn all(cx: &Cx) -> Vec<Worker> {
    let mut workers = Vec::new();
    let mut add = |choice: Choice, site: Site| {
        workers.extend(choice.target(cx).iter().flat_map(Target::each).map(|target| Worker { target, site }));
    };
    for (words, site) in launches(cx, &["queue:work", "queue:listen", "rabbitmq:consume"]) {
        let written = |word: &str| Value::text(dotenv::interpolate(word, &|name| cx.setting(name)));
        let lists = option_values(&words, "queue").into_iter().map(written);
        let queues: Vec<_> = lists.flat_map(|list| split(&list)).collect();
        let connection = words.get(1).filter(|word| !word.starts_with('-')).map(|word| written(word));
        add(Choice { connection, queue: (!queues.is_empty()).then(|| cx.list(queues)) }, site);
    }
    if app_file(cx, "config/horizon.php").is_some() {
        let defaults = config::stated(cx, "horizon.defaults").unwrap_or(Value::Null);
        let production = config::stated(cx, "horizon.environments.production").unwrap_or(Value::Null);
        for name in [&defaults, &production].into_iter().flat_map(elements).filter_map(|(name, _)| name) {
            let option = |key: &str| [&production, &defaults].into_iter().find_map(|all| all.get(&name)?.get(key));
            let queue = option("queue").map(|queues| cx.list(queues.flatten().iter().flat_map(split)));
            add(Choice { connection: option("connection"), queue }, config::site_of(cx, "horizon", &name));
        }
    }
    workers
}

/// A job listens where it is sent. Where the repository starts workers, only their queues count.
pub fn listen(cx: &Cx, workers: &[Worker], sent: &[(Value, Target)]) {
    let is_sent = |class: &Rc<Class>| sent.iter().any(|(job, _)| job.class().is_some_and(|its| its.id() == class.id()));
    let mut runs = sent.to_vec();
    // Another service sends these: it has a class of the same name.
    for class in concrete_classes(cx).iter().filter(|it| it.name().contains(r"\Jobs\") && !is_sent(it)) {
        let job = Value::Class(class.clone());
        if !is_queued(cx, &job) {
            continue;
        }
        let job = cx.assumed_instance(class);
        let choice = Choice::of(cx, &job);
        let target = match workers {
            [first, ..] if choice.queue.is_none() && workers.iter().all(|it| it.target.is_same(cx, &first.target)) => {
                Some(first.target.clone())
            }
            _ => choice.target(cx).filter(|target| !target.is_in_process),
        };
        runs.extend(target.iter().flat_map(Target::each).map(|target| (job.clone(), target)));
    }
    let mut is_served = vec![false; workers.len()];
    for (job, target) in runs.iter().filter(|(_, target)| target.queue.as_text().is_some()) {
        let Some((handler, site)) = handler_of(cx, job) else { continue };
        let running: Vec<usize> = (0..workers.len()).filter(|at| workers[*at].target.is_same(cx, target)).collect();
        if workers.is_empty() || !running.is_empty() {
            running.into_iter().for_each(|at| is_served[at] = true);
            cx.message(Message { handler, site: Some(site), ..target.message_of(Role::Listens, job) });
        }
    }
    for (worker, _) in workers.iter().zip(is_served).filter(|(_, is_served)| !is_served) {
        cx.message(Message { site: Some(worker.site), ..worker.target.message(Role::Listens) });
    }
}

/// Nothing for a job with an empty `handle`, which only carries data to another service.
fn handler_of(cx: &Cx, job: &Value) -> Option<(Value, Site)> {
    let class = job.class()?;
    match cx.find_method(class, "handle").or_else(|| cx.find_method(class, "__invoke")) {
        Some(method) if method.syntax().body.is_empty() => None,
        Some(method) => Some((Value::Function(method.clone()), method.site())),
        None => Some((Value::Class(class.clone()), class.site())),
    }
}

fn split(names: &Value) -> Vec<Value> {
    let each = |names: &str| names.split(',').filter(|name| !name.is_empty()).map(Value::text).collect();
    names.as_str().map_or_else(|| vec![names.clone()], each)
}
