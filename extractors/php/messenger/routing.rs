//! Where a message goes when it is dispatched.

use std::cell::OnceCell;

use cr_grounding::ReviewCode;
use rustc_hash::FxHashSet;

use super::transports;
use crate::php::callables::{attribute_arguments, class_name, concrete_classes, strings, supertypes};
use crate::php::symfony::config::{sections, value_of};
use cr_rules::prelude::*;

const MAIL: &str = r"Symfony\Component\Mailer\Messenger\SendEmailMessage";

#[derive(Default)]
pub struct Routing {
    /// Each class, interface or wildcard with its transports.
    routes: OnceCell<Vec<(String, Vec<String>)>>,
    /// The classes that the service itself dispatches, with all that they extend.
    pub dispatched: RefCell<FxHashSet<Name>>,
}

pub fn install(kit: &mut Kit) {
    for path in ["Bus.dispatch()", "symfony::Controller.dispatchMessage()"] {
        kit.on(path, |cx, call| {
            let stamps = call.arguments().get(1, "stamps").map(Value::flatten).unwrap_or_default();
            call.arguments().get(0, "message")?.flatten().iter().for_each(|it| dispatch(cx, it, stamps.clone()));
            None
        });
    }
    kit.on("Mailer.send()", |cx, _| {
        send(cx, &transports_of(cx, &cx.php_class(MAIL)), &Value::Unknown, None);
        None
    });
    kit.at(Phase::Finish, |cx| {
        for locator in concrete_classes(cx).iter().filter(|class| cx.inherits(class, cx.type_named("Locator"))) {
            cx.blind_spot(locator.site(), ReviewCode::DYNAMIC_ROUTING, "this class chooses the transports");
        }
    });
}

/// The names of the transports to which a class, or an instance of it, is routed.
pub fn transports_of(cx: &Cx, message: &Value) -> Vec<String> {
    let routing = cx.state::<Routing>();
    let senders = |key: &str| routes(cx, &routing).iter().find(|(its, _)| its == key).map(|(_, it)| it.clone());
    let types = types_of(cx, message);
    let mut names: Vec<String> = types.iter().filter_map(|name| senders(name)).flatten().collect();
    if let Some(name) = types.first().filter(|_| names.is_empty()) {
        let namespaces = name.rmatch_indices('\\').map(|(at, _)| &name[..=at]).chain([""]);
        names = namespaces.into_iter().find_map(|namespace| senders(&format!("{namespace}*"))).unwrap_or_default();
    }
    if names.is_empty() {
        let classes = types.iter().filter_map(|name| cx.php_class(name).class().cloned());
        let attributes =
            classes.flat_map(|class| cx.of_type(&cx.class_decorators(&class), cx.type_named("MessageAttribute")));
        names =
            attributes.filter_map(|it| attribute_arguments(&it).get(0, "transport").map(strings)).flatten().collect();
    }
    names
}

/// Whether the configuration routes anything to the transport.
pub fn is_target(cx: &Cx, transport: &str) -> bool {
    routes(cx, &cx.state::<Routing>()).iter().any(|(_, names)| names.iter().any(|name| name == transport))
}

fn routes<'r>(cx: &Cx, routing: &'r Routing) -> &'r [(String, Vec<String>)] {
    routing.routes.get_or_init(|| {
        let sections = sections(cx, &["framework", "messenger", "routing"]).into_iter();
        let routes = sections.map(|route| {
            let senders = value_of(cx, route.node.get("senders").unwrap_or(&route.node));
            if senders.flatten().iter().any(|sender| sender.as_str().is_none()) {
                cx.afresh(|| {
                    cx.blind_spot(route.site, ReviewCode::DYNAMIC_ROUTING, "the transport is not a fixed name")
                });
            }
            (route.name.trim_start_matches('\\').to_owned(), strings(&senders))
        });
        routes.collect()
    })
}

pub fn types_of(cx: &Cx, message: &Value) -> Vec<Name> {
    // An instance of a dependency's class is a call of that class.
    let constructed = message.as_term().filter(|term| term.is_call()).and_then(|call| call.parent()?.imported());
    let foreign = constructed.or_else(|| class_name(message)).filter(|name| name.contains('\\'));
    message.class().map_or_else(|| Vec::from_iter(foreign), |class| supertypes(cx, class))
}

fn dispatch(cx: &Cx, message: &Value, mut stamps: Vec<Value>) {
    if let Some(envelope) = cx.typed(message, "Envelope") {
        let given: Vec<_> = envelope.chain().filter(|step| step.is_call()).map(|call| call.arguments()).collect();
        stamps.extend(given.iter().flat_map(|given| given.values()).flat_map(Value::flatten));
        let inner = given.last().and_then(|given| given.get(0, "message")).cloned().unwrap_or_default();
        return inner.flatten().iter().for_each(|inner| dispatch(cx, inner, stamps.clone()));
    }
    let stamp = |kind: &'static str| {
        let stamp = cx.of_type(&stamps, cx.type_named(kind)).into_iter().next()?;
        stamp.arguments().values().next().filter(|it| !it.is_null()).cloned()
    };
    let types = types_of(cx, message);
    let (names, is_dynamic) = match stamp("TransportStamp") {
        Some(chosen) => (strings(&chosen), chosen.flatten().iter().any(|name| name.as_str().is_none())),
        None => {
            let (names, is_abstract) =
                (transports_of(cx, message), message.class().is_some_and(|it| !it.is_concrete()));
            let is_dynamic = types.is_empty() || is_abstract && names.is_empty();
            (names, is_dynamic)
        }
    };
    if is_dynamic && transports::all(cx).iter().any(|transport| !transport.is_local()) {
        cx.blind_spot(cx.site(), ReviewCode::DYNAMIC_ROUTING, "the message or its transport is chosen at run time");
    }
    cx.state::<Routing>().dispatched.borrow_mut().extend(types);
    send(cx, &names, message, stamp("KeyStamp").as_ref());
}

fn send(cx: &Cx, names: &[String], message: &Value, key: Option<&Value>) {
    transports::all(cx).iter().filter(|it| names.contains(&it.name)).for_each(|it| it.publish(cx, message, key));
}
