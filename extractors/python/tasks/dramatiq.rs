//! Dramatiq. An actor names its queue, and the process has one broker.

use super::{new_task, on_decorator, task_of};
use crate::machinery::prelude::*;

#[derive(Default)]
struct State {
    broker: RefCell<Option<Rc<Term>>>,
    actors: RefCell<Vec<(Value, Rc<Term>)>>,
}

pub fn install(kit: &mut Kit) {
    kit.on("BrokerClass()", |cx, call| {
        cx.state::<State>().broker.replace(Some(call.clone()));
        None
    });
    on_decorator(kit, "Decorator", |cx, function, decorator| {
        cx.state::<State>().actors.borrow_mut().push((function.clone(), decorator.clone()));
        Some(new_task(cx, function, decorator))
    });
    kit.on("Task()", |cx, call| Some(cx.call(&task_of(call)?.function, call.arguments().clone())));
    kit.on("Task.{send,send_with_options,message,message_with_options}()", |cx, call| {
        cx.message(on_queue(cx, Role::Publishes, &task_of(call)?.decorator));
        None
    });
    kit.at(Phase::Finish, |cx| {
        for (handler, decorator) in cx.state::<State>().actors.take() {
            cx.message(Message { handler, site: Some(decorator.site()), ..on_queue(cx, Role::Listens, &decorator) });
        }
    });
}

fn on_queue(cx: &Cx, role: Role, decorator: &Term) -> Message {
    let broker = cx.state::<State>().broker.borrow().clone();
    let is_redis = broker.as_ref().is_some_and(|broker| broker.name() == "RedisBroker");
    let queue = decorator.arguments().keyword("queue_name").cloned().unwrap_or(Value::text("default"));
    Message {
        technology: broker.as_ref().map(|_| if is_redis { "redis" } else { "rabbitmq" }.to_owned()),
        broker: broker.map(Value::Term),
        ..Message::new(role, ChannelKind::Queue, queue)
    }
}
