//! What Symfony's container gives to a service: its `arguments`, what `bind` and aliases say, and `#[Autowire]`.

use std::cell::{Cell, OnceCell};

use cr_formats::yaml::Node;
use cr_resolve::Injection;
use cr_syntax::Pattern as Binding;
use heck::ToLowerCamelCase;
use rustc_hash::{FxHashMap, FxHashSet};

use super::config::{Section, resolve, sections, value_of};
use crate::php::callables::{attribute_arguments, class_name, elements};
use crate::php::container::service;
use cr_rules::prelude::*;

#[derive(Default)]
struct Services {
    definitions: OnceCell<Definitions>,
    /// What bundles register from their own configuration, by id and by the name of the parameter that receives it.
    provided: RefCell<FxHashMap<String, Value>>,
    made: RefCell<FxHashMap<String, Option<Value>>>,
    /// How many are being made.
    making: Cell<u32>,
    /// The parameters that are simply given the service of their type.
    autowired: RefCell<FxHashSet<ParameterKey>>,
}

/// The class's id, the parameter's name and its type.
type ParameterKey = (Option<u64>, Name, Option<Name>);

#[derive(Default)]
struct Definitions {
    by_id: FxHashMap<String, Node>,
    by_class: FxHashMap<String, Vec<Node>>,
    /// The entries that load a namespace, and `_defaults` with an empty one. The most specific comes first.
    by_namespace: Vec<(String, Node)>,
}

/// Registers a service of a bundle. `parameter` is the name by which it is autowired, in any spelling.
pub fn provide(cx: &Cx, id: &str, parameter: &str, made: &Value) {
    let keys = [id.to_owned(), format!("${}", parameter.to_lower_camel_case())];
    let services = cx.state::<Services>();
    services.autowired.take();
    services.provided.borrow_mut().extend(keys.map(|key| (key, made.clone())));
}

/// The service with this id, where the configuration says more of it than its class does.
pub fn configured(cx: &Cx, id: &str) -> Option<Value> {
    let services = cx.state::<Services>();
    let provided = services.provided.borrow().get(id).cloned();
    if let Some(known) = provided.map(Some).or_else(|| services.made.borrow().get(id).cloned()) {
        return known;
    }
    let definition = definitions(cx, &services).by_id.get(id)?;
    // A service that needs itself finds this.
    services.made.borrow_mut().insert(id.to_owned(), None);
    services.making.update(|it| it + 1);
    let made = cx.afresh(|| make(cx, id, definition));
    services.making.update(|it| it - 1);
    services.made.borrow_mut().insert(id.to_owned(), made.clone());
    made
}

/// The class of the service with this id.
pub fn class_of(cx: &Cx, id: &str) -> Value {
    let services = cx.state::<Services>();
    let stated = definitions(cx, &services).by_id.get(id).and_then(|definition| definition.get("class"));
    cx.php_class(&resolve(cx, stated.and_then(Node::as_str).unwrap_or(id)).literal())
}

/// What a parameter is given, if not simply the service of its type.
pub fn argument(cx: &Cx, injection: &Injection) -> Option<Value> {
    let wanted = injection.annotation.alternatives().iter().find_map(class_name);
    let (services, key) = (cx.state::<Services>(), (injection.class.map(|it| it.id()), injection.name, wanted));
    let marked = from_attribute(cx, injection);
    if marked.is_some() || services.autowired.borrow().contains(&key) {
        return marked;
    }
    let (name, wanted) = (format!("${}", injection.name.trim_start_matches('$')), wanted.unwrap_or_default());
    let by_name = || {
        let provided = services.provided.borrow().get(&name).cloned();
        provided.filter(|_| wanted.ends_with("ClientInterface") || wanted.ends_with("ProducerInterface"))
    };
    let given = from_definition(cx, injection, &name, &wanted)
        .or_else(|| configured(cx, &format!("{wanted} {name}")))
        .or_else(by_name)
        .or_else(|| configured(cx, &wanted));
    services.autowired.borrow_mut().extend((given.is_none() && services.making.get() == 0).then_some(key));
    given
}

fn from_attribute(cx: &Cx, injection: &Injection) -> Option<Value> {
    let first = |name: &'static str| cx.of_type(injection.decorators, cx.type_named(name)).into_iter().next();
    if let Some(target) = first("symfony::Target") {
        let name = attribute_arguments(&target).get(0, "name")?.as_str()?;
        return configured(cx, &format!("${}", name.to_lower_camel_case()));
    }
    let attribute = first("symfony::Autowire")?;
    let given = attribute_arguments(&attribute);
    let text = |name: &str| given.keyword(name)?.as_str();
    let written = text("env").map(|name| format!("%env({name})%")).or(text("param").map(|name| format!("%{name}%")));
    match written.or_else(|| Some(given.get(0, "value")?.as_str()?.to_owned())) {
        Some(written) => Some(with_services(cx, &resolve(cx, &written).into())),
        None => Some(service(cx, given.keyword("service")?)),
    }
}

fn from_definition(cx: &Cx, injection: &Injection, name: &str, wanted: &str) -> Option<Value> {
    let (services, class) = (cx.state::<Services>(), injection.class?);
    let definitions = definitions(cx, &services);
    if definitions.by_id.is_empty() {
        return None;
    }
    let constructor = cx.find_method(class, "__construct")?;
    let is_named = |it: &cr_syntax::Parameter| matches!(it.pattern, Binding::Name(its) if its == injection.name);
    let position = constructor.syntax().parameters.iter().position(is_named)?;
    let keys = [format!("{wanted} {name}"), name.to_owned(), wanted.to_owned(), position.to_string()];
    let stated = |definition: &Node| {
        let lists = ["arguments", "bind"].into_iter().filter_map(|key| definition.get(key));
        let mut found = lists.filter_map(|it| keys.iter().find_map(|key| it.get(key)).or(it.items().nth(position)));
        found.next().map(|node| with_services(cx, &value_of(cx, node)))
    };
    let own: Vec<_> = definitions.by_class.get(&*class.name()).into_iter().flatten().filter_map(stated).collect();
    if !own.is_empty() {
        return Some(Value::either(own));
    }
    let around = definitions.by_namespace.iter().filter(|(namespace, _)| class.name().starts_with(namespace));
    around.into_iter().find_map(|(_, definition)| stated(definition))
}

fn make(cx: &Cx, id: &str, definition: &Node) -> Option<Value> {
    if let Some(alias) = definition.get("alias").unwrap_or(definition).as_str() {
        return Some(service(cx, &Value::text(alias.trim_start_matches('@'))));
    }
    let mut arguments = Arguments::unknown();
    let stated = definition.get("arguments").map(|node| with_services(cx, &value_of(cx, node)));
    for (key, value) in stated.iter().flat_map(elements) {
        match key.as_ref().and_then(|key| key.strip_prefix('$')) {
            Some(name) => arguments.named.push((name.into(), value)),
            None if key.is_none_or(|key| key.parse() == Ok(arguments.positional.len())) => {
                arguments.positional.push(value)
            }
            None => {}
        }
    }
    let class = class_of(cx, id);
    let Some(factory) = definition.get("factory").map(|node| with_services(cx, &value_of(cx, node))) else {
        // The one instance of a class that is its own id is given its arguments by injection.
        let is_plain = stated.is_none() || class.class().is_some_and(|class| class.name() == id);
        return Some(if is_plain { cx.instance_of(&class) } else { cx.call(&class, arguments) });
    };
    let made = match factory.as_str().and_then(|text| text.split_once("::")) {
        Some((maker, method)) => cx.call_method(&cx.php_class(maker), method.into(), arguments),
        None => cx.call(&factory, arguments),
    };
    Some(made).filter(|made| !made.is_vague())
}

fn with_services(cx: &Cx, value: &Value) -> Value {
    match value {
        Value::Object(list) if list.is_list() => cx.list(list.items().iter().map(|item| with_services(cx, item))),
        Value::Object(map) if map.class().is_none() => {
            cx.dictionary(map.entries().iter().map(|(key, item)| (*key, with_services(cx, item))))
        }
        _ => match value.as_str().and_then(|text| text.strip_prefix('@')) {
            Some(id) if !id.starts_with('@') => service(cx, &Value::text(id.trim_start_matches('?'))),
            _ => value.clone(),
        },
    }
}

fn definitions<'s>(cx: &Cx, services: &'s Services) -> &'s Definitions {
    static NONE: std::sync::LazyLock<Definitions> = std::sync::LazyLock::new(Definitions::default);
    if let Some(known) = services.definitions.get() {
        return known;
    }
    // The functions that write the configuration have parameters too.
    if super::php_config::is_running(cx) {
        return &NONE;
    }
    let mut definitions = Definitions::default();
    for Section { name, node, .. } in sections(cx, &["services"]) {
        if name == "_defaults" || name.ends_with('\\') {
            definitions.by_namespace.push((name.replace("_defaults", ""), node.clone()));
        }
        let class = resolve(cx, node.get("class").and_then(Node::as_str).unwrap_or(&name)).literal();
        definitions.by_class.entry(class.trim_start_matches('\\').to_owned()).or_default().push(node.clone());
        definitions.by_id.insert(name, node);
    }
    definitions.by_namespace.sort_by_key(|(namespace, _)| std::cmp::Reverse(namespace.len()));
    services.definitions.get_or_init(|| definitions)
}
