//! Service containers: what a key or an interface stands for.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::callables::{class_name, elements};
use super::symfony::services;
use cr_rules::prelude::*;

/// The services that frameworks register under a word, with their classes.
const BUILT_IN: [(&str, &str); 16] = [
    ("app", r"Illuminate\Foundation\Application"),
    ("config", r"Illuminate\Config\Repository"),
    ("db", r"Illuminate\Database\DatabaseManager"),
    ("db.connection", r"Illuminate\Database\Connection"),
    ("db.schema", r"Illuminate\Database\Schema\Builder"),
    ("router", r"Illuminate\Routing\Router"),
    ("redis", r"Illuminate\Redis\RedisManager"),
    ("queue", r"Illuminate\Queue\QueueManager"),
    ("events", r"Illuminate\Events\Dispatcher"),
    ("http_client", r"Symfony\Contracts\HttpClient\HttpClientInterface"),
    ("messenger.default_bus", r"Symfony\Component\Messenger\MessageBusInterface"),
    ("doctrine", r"Doctrine\Persistence\ManagerRegistry"),
    ("doctrine.orm.entity_manager", r"Doctrine\ORM\EntityManager"),
    ("doctrine.orm.default_entity_manager", r"Doctrine\ORM\EntityManager"),
    ("doctrine.dbal.default_connection", r"Doctrine\DBAL\Connection"),
    ("database_connection", r"Doctrine\DBAL\Connection"),
];

#[derive(Default)]
struct Services {
    /// A class, another key, a factory or an instance.
    definitions: RefCell<FxHashMap<Name, Value>>,
    made: RefCell<FxHashMap<Name, Value>>,
    /// Containers that may have been given definitions by assignment, as Pimple's are.
    containers: RefCell<BTreeMap<u64, Rc<Term>>>,
}

pub fn install(kit: &mut Kit) {
    kit.on("Container", |cx, container| {
        cx.state::<Services>().containers.borrow_mut().insert(container.id(), container.clone());
        container.arguments().at(0).inspect(|definitions| define_all(cx, definitions));
        None
    });
    kit.on("Container.{get,make}()", |cx, call| Some(service(cx, call.arguments().at(0)?)));
    kit.on("Container.*!{get,make,set,has,call}", |cx, member| Some(defined(cx, member.name()).unwrap_or_default()));
    kit.on("Container.set()", |cx, call| {
        define(cx, call.arguments().at(0)?, call.arguments().at(1)?);
        None
    });
    kit.on("Builder.addDefinitions()", |cx, call| {
        for given in &call.arguments().positional {
            define_all(cx, &cx.file_at(given).map_or(given.clone(), |file| cx.include(file, &[])));
        }
        call.receiver().cloned().map(Value::Term)
    });
    for helper in [r"DI\autowire()", r"DI\create()", r"DI\get()", r"DI\factory()"] {
        kit.on(helper, |_, call| call.arguments().at(0).cloned());
    }
    kit.on_injection(|cx, injection| {
        let by_type = || defined(cx, injection.annotation.alternatives().iter().find_map(class_name)?);
        services::argument(cx, injection).or_else(by_type).filter(|service| !service.is_vague())
    });
}

pub fn define(cx: &Cx, key: &Value, definition: &Value) {
    if let Some(key) = class_name(key).filter(|_| !cx.circumstances().is_sweep()) {
        let services = cx.state::<Services>();
        let mut definitions = services.definitions.borrow_mut();
        // Under a condition that is not decided, the earlier definition may be the one that holds.
        let earlier = definitions.remove(&key).filter(|_| !cx.circumstances().conditions().is_empty());
        definitions.insert(key, Value::either(earlier.into_iter().chain([definition.clone()])));
        services.made.borrow_mut().remove(&key);
    }
}

pub fn define_all(cx: &Cx, definitions: &Value) {
    for (key, definition) in elements(definitions) {
        key.inspect(|key| define(cx, &Value::text(key), &definition));
    }
}

/// What the container gives for a key, which is a word or a class.
pub fn service(cx: &Cx, key: &Value) -> Value {
    key.map(|key| {
        let Some(name) = class_name(key) else { return Value::Unknown };
        let built_in = BUILT_IN.iter().find(|(word, _)| name == *word).map(|(_, class)| *class);
        let made = defined(cx, name).or_else(|| services::configured(cx, &name)).filter(|made| !made.is_vague());
        made.unwrap_or_else(|| cx.instance_of(&cx.php_class(built_in.unwrap_or(&name))))
    })
}

/// A container, as a factory or a closure that is bound to one sees it.
pub fn container(cx: &Cx) -> Value {
    cx.wrap(Value::Null, cx.type_named("container::Container"))
}

fn defined(cx: &Cx, key: Name) -> Option<Value> {
    let services = cx.state::<Services>();
    if let Some(made) = services.made.borrow().get(&key) {
        return Some(made.clone());
    }
    let assigned = |container: &Rc<Term>| cx.assigned_to(container).into_iter().find(|(name, _)| *name == key);
    let definition = services.definitions.borrow().get(&key).cloned();
    let of_containers = || Some(services.containers.borrow().values().find_map(assigned)?.1);
    let definition = definition.or_else(|| cx.has_assigned(key).then(of_containers)?)?;
    // A definition that needs itself finds this.
    services.made.borrow_mut().insert(key, Value::Unknown);
    let made = definition.map(|definition| match definition {
        Value::Function(_) => {
            let container =
                if cx.depends_on("laravel/framework") { service(cx, &Value::text("app")) } else { container(cx) };
            cx.afresh(|| cx.call(definition, Arguments::of([container]).and_unknown()))
        }
        Value::Class(_) => service(cx, definition),
        Value::Text(name) if cx.as_named_class(definition).class().is_some() || name.literal().contains('\\') => {
            service(cx, definition)
        }
        Value::Term(class) if class.imported().is_some() => service(cx, definition),
        instance => instance.clone(),
    });
    services.made.borrow_mut().insert(key, made.clone());
    Some(made)
}
