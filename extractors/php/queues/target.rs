//! The connection and queue that a job goes to.

use crate::php::callables::{attribute_value, supertypes};
use crate::php::laravel::config::configured;
use crate::php::laravel::connections::redis_prefix;
use crate::php::laravel::connections::{database_settings, redis_settings};
use cr_rules::prelude::*;

/// Drivers that run a job in the process that dispatches it.
const IN_PROCESS: [&str; 4] = ["sync", "null", "deferred", "background"];

/// What the code chooses. The configuration supplies the rest.
#[derive(Clone, Default)]
pub struct Choice {
    pub connection: Option<Value>,
    pub queue: Option<Value>,
}

#[derive(Clone)]
pub struct Target {
    pub queue: Value,
    /// The name of the connection.
    connection: String,
    technology: String,
    broker: Option<Value>,
    /// What the driver adds to the queue's name: for Redis before its keys, for SQS after it.
    affix: Option<Value>,
    /// As the repository sets its variables, jobs are not queued at all.
    pub is_in_process: bool,
}

/// What `Queue::route` says of each class.
#[derive(Default)]
pub struct Routes(pub RefCell<Vec<(Name, Choice)>>);

impl Choice {
    /// What a job, a listener or a notification says of itself.
    pub fn of(cx: &Cx, job: &Value) -> Self {
        let Some(class) = job.class() else { return Self::default() };
        let own = |methods: &[&str], field: &str, attribute: &'static str| {
            let method = methods.iter().find_map(|name| cx.find_method(class, name));
            let by_method = method.map(|it| cx.call(&Value::Function(it.bound_to(job.clone())), Arguments::unknown()));
            let by_attribute = || attribute_value(cx, class, attribute);
            let found =
                by_method.or_else(|| job.get(field)).or_else(by_attribute).or_else(|| cx.declared_value(class, field));
            found.filter(|value| !value.is_null())
        };
        let queue = own(&["viaQueue", "broadcastQueue"], "queue", "laravel-queue::QueueAttribute");
        let per_channel = || {
            let queues = cx.call(&Value::Function(cx.find_method(class, "viaQueues")?), Arguments::default());
            Some(Value::either(queues.as_object()?.values()))
        };
        let chosen = Self {
            connection: own(&["viaConnection"], "connection", "laravel-queue::ConnectionAttribute"),
            queue: per_channel().or(queue).or_else(|| own(&[], "broadcastQueue", "laravel-queue::QueueAttribute")),
        };
        let routes = cx.state::<Routes>().0.borrow().clone();
        let types = if routes.is_empty() { Vec::new() } else { supertypes(cx, class) };
        let routed = types.iter().find_map(|name| routes.iter().find(|(routed, _)| routed == name));
        chosen.or(routed.map(|(_, choice)| choice.clone()).unwrap_or_default())
    }

    pub fn or(self, other: Self) -> Self {
        Self { connection: self.connection.or(other.connection), queue: self.queue.or(other.queue) }
    }

    /// Nothing where the code itself says that the job is not queued.
    pub fn target(&self, cx: &Cx) -> Option<Target> {
        let named = self.connection.clone().or_else(|| configured(cx, "queue.default"))?;
        let connection = cx.as_deployed(&named).unwrap_or_default();
        let settings = configured(cx, &format!("queue.connections.{connection}")).unwrap_or_default();
        let driver = settings.get("driver").and_then(|it| cx.as_deployed(&it)).unwrap_or_else(|| connection.clone());
        let is_in_process = IN_PROCESS.contains(&driver.as_str());
        if is_in_process && named.as_str().is_some() {
            return None;
        }
        let inner = settings.get("connection").and_then(|name| cx.as_deployed(&name));
        let broker = match driver.as_str() {
            "database" => database_settings(cx, inner.as_deref()),
            "redis" => redis_settings(cx, inner.as_deref()),
            "sqs" => None,
            _ => Some(settings.get("hosts").unwrap_or_else(|| settings.clone())),
        };
        let affix = match driver.as_str() {
            "redis" => redis_prefix(cx, inner.as_deref()),
            // A variable that nothing sets is the usual way to give no suffix.
            "sqs" => settings.get("suffix").filter(|it| cx.as_deployed(it).is_some_and(|it| !it.is_empty())),
            _ => None,
        };
        let default = || settings.get("queue").unwrap_or(Value::text("default"));
        let queue = self
            .queue
            .as_ref()
            .map_or_else(default, |it| it.map(|it| if it.is_null() { default() } else { it.clone() }));
        let technology = if is_in_process { String::new() } else { driver };
        Some(Target { queue, connection, technology, broker, affix, is_in_process })
    }
}

impl Target {
    pub fn message_of(&self, role: Role, job: &Value) -> Message {
        let name = job.class().filter(|it| it.is_concrete()).map(|it| Value::text(it.short_name()));
        Message { payload: job.clone(), job: name.unwrap_or_default(), ..self.message(role) }
    }

    pub fn message(&self, role: Role) -> Message {
        let kind = if self.technology == "kafka" { ChannelKind::Topic } else { ChannelKind::Queue };
        let (technology, broker) = (Some(self.technology.clone()), self.broker.clone());
        let message = Message { technology, broker, ..Message::new(role, kind, self.queue.clone()) };
        let affix = self.affix.as_ref().map_or(Text::from(""), |it| it.to_text("prefix"));
        match self.technology.as_str() {
            "redis" => Message {
                delivery: Delivery::KeyPrefix(Text::concat([&affix, &Text::from("queues:")]).into()),
                ..message
            },
            "sqs" if self.affix.is_some() => Message { name: self.queue.map(|it| with_suffix(it, &affix)), ..message },
            _ => message,
        }
    }

    /// One for each queue that it may be.
    pub fn each(&self) -> impl Iterator<Item = Self> {
        self.queue.flatten().into_iter().map(|queue| Self { queue, ..self.clone() })
    }

    pub fn is_same(&self, cx: &Cx, other: &Self) -> bool {
        let is_same_connection = self.connection == other.connection || self.is_in_process || other.is_in_process;
        let name = cx.as_deployed(&self.queue);
        is_same_connection && (self.queue.same(&other.queue) || name.is_some() && name == cx.as_deployed(&other.queue))
    }
}

/// The suffix goes before `.fifo`, and neither on a URL nor on a name that has it.
fn with_suffix(queue: &Value, suffix: &Text) -> Value {
    let name = queue.to_text("queue");
    let (stem, ending) = match name.as_str().and_then(|it| it.strip_suffix(".fifo")) {
        Some(stem) => (Text::from(stem), ".fifo"),
        None => (name, ""),
    };
    let is_whole = stem.literal().contains("://") || suffix.as_str().is_some_and(|it| stem.literal().ends_with(it));
    if is_whole { queue.clone() } else { Text::concat([&stem, suffix, &Text::from(ending)]).into() }
}
