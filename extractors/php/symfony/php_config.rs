//! Configuration that is written in PHP. Each call becomes the piece of YAML that says the same.

use std::cell::Cell;
use std::sync::Arc;

use cr_formats::yaml::{self, Node};
use cr_resolve::Part;
use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use super::config::{self, ENVIRONMENT};
use crate::php::callables::{class_name, concrete_classes, elements, service_method, short_name, strings};
use cr_rules::prelude::*;

/// The methods of config builders that open a named entry, with the key of the entries.
const PROTOTYPES: [(&str, &str); 9] = [
    ("transport", "transports"),
    ("routing", "routing"),
    ("bus", "buses"),
    ("scopedClient", "scoped_clients"),
    ("connection", "connections"),
    ("entityManager", "entity_managers"),
    ("mapping", "mappings"),
    ("producer", "producers"),
    ("consumer", "consumers"),
];

#[derive(Default)]
struct Writing {
    /// The same calls in a compiler pass or a test kernel are not known to run.
    is_on: Cell<bool>,
    /// How many arguments have been added to each service.
    arguments: RefCell<FxHashMap<String, usize>>,
}

pub fn install(kit: &mut Kit) {
    type Hook = fn(&Cx, &Rc<Term>) -> Option<Value>;
    let hooks: [(&str, Hook); 4] = [
        ("Configurator.*()", configure),
        ("BundleSetting.*()", configure_bundle),
        ("ParameterSetting.set()", set_parameter),
        ("ServiceSetting.*()", configure_service),
    ];
    for (path, hook) in hooks {
        kit.on(path, move |cx, call| is_running(cx).then(|| hook(cx, call)).flatten());
    }
    kit.on(r"Symfony\Component\DependencyInjection\Loader\Configurator\App.config()", |_, call| {
        call.arguments().at(0).cloned()
    });
}

pub fn run_file(cx: &Cx, file: FileId) {
    writing(cx, || {
        match cx.include(file, &[("container", cx.wrap(Value::Null, cx.type_named("symfony::Configurator")))]) {
            configure @ Value::Function(_) => drop(cx.call(&configure, Arguments::unknown())),
            settings @ Value::Object(_) => config::add(cx, file, node_of(cx, &settings, Site { file, line: 1 }, 0)),
            _ => {}
        }
    });
}

pub fn run_kernel(cx: &Cx) {
    for kernel in concrete_classes(cx).iter().filter(|class| cx.inherits(class, cx.type_named("symfony::Kernel"))) {
        writing(cx, || {
            service_method(cx, kernel, "configureContainer").inspect(|it| drop(cx.call(it, Arguments::unknown())));
        });
    }
}

pub fn is_running(cx: &Cx) -> bool {
    cx.state::<Writing>().is_on.get()
}

fn writing(cx: &Cx, work: impl FnOnce()) {
    let before = cx.state::<Writing>().is_on.replace(true);
    cx.afresh(work);
    cx.state::<Writing>().is_on.set(before);
}

fn configure(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let given = call.arguments();
    match call.name().as_str() {
        "env" => return Some(Value::text(ENVIRONMENT)),
        "getParameter" => return Some(config::resolve(cx, &format!("%{}%", given.at(0)?.as_str()?)).into()),
        "setParameter" => return set_parameter(cx, call),
        "register" | "autowire" | "setAlias" => return configure_service(cx, call),
        "import" | "load" => config::import(cx, call.site().file, given.at(0)?.as_str()?),
        "extension" | "loadFromExtension" | "prependExtensionConfig" => {
            write(cx, &[given.at(0)?.as_str()?], given.at(1)?)
        }
        _ => {}
    }
    None
}

fn set_parameter(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    write(cx, &["parameters", call.arguments().at(0)?.as_str()?], call.arguments().at(1)?);
    call.receiver().cloned().map(Value::Term)
}

/// `$framework->messenger()->transport('async')->dsn(…)`
fn configure_bundle(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (receiver, given) = (call.receiver()?, call.arguments());
    let bundle = || vec![short_name(&receiver.name()).trim_end_matches("Config").to_snake_case()];
    let mut keys = receiver.owner().map_or_else(bundle, strings);
    let value = match PROTOTYPES.iter().find(|(method, _)| call.name() == *method).zip(given.at(0).and_then(class_name))
    {
        Some(((_, entries), name)) => {
            keys.extend([(*entries).to_owned(), name.to_string()]);
            given.at(1)
        }
        None => {
            keys.push(call.name().to_snake_case());
            if let Some(value) = given.at(0) {
                write(cx, &keys, value);
                return Some(Value::Term(receiver.clone()));
            }
            None
        }
    };
    value.inspect(|value| write(cx, &keys, value));
    Some(cx.wrap(cx.list(keys.iter().map(Value::text)), cx.type_named("BundleSetting")))
}

fn configure_service(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (receiver, given) = (call.receiver()?, call.arguments());
    let open = |id: &str| Some(cx.wrap(Value::text(id), cx.type_named("ServiceSetting")));
    let id = receiver.owner().and_then(Value::as_str).unwrap_or_default();
    let set = |keys: &[&str], value: &Value| write(cx, &[&["services", id], keys].concat(), value);
    match (call.name().as_str(), given.at(0)) {
        ("defaults", _) => return open("_defaults"),
        (method @ ("set" | "get" | "load" | "register" | "autowire" | "alias" | "setAlias"), Some(first))
            if let Some(id) = class_name(first) =>
        {
            let key = if method.to_lowercase().ends_with("alias") { "alias" } else { "class" };
            let second = given.at(1).filter(|_| method != "load");
            write(cx, &["services", &id], &cx.dictionary(second.map(|second| (key.into(), second.clone()))));
            return open(&id);
        }
        ("class" | "setClass", Some(class)) => set(&["class"], class),
        ("factory" | "setFactory", Some(factory)) => set(&["factory"], factory),
        ("args" | "setArguments", Some(all)) => set(&["arguments"], all),
        ("arg" | "setArgument", Some(key)) => set(&["arguments", &key.to_key()?], given.at(1)?),
        ("bind", Some(key)) => set(&["bind", &key.to_key()?], given.at(1)?),
        ("tag" | "addTag", Some(tag)) => set(&["tags", &tag.to_key()?], &cx.merged(&given.positional[1..])),
        ("addArgument", value) => {
            let state = cx.state::<Writing>();
            let position = *state.arguments.borrow_mut().entry(id.to_owned()).and_modify(|it| *it += 1).or_default();
            set(&["arguments", &position.to_string()], value.unwrap_or(&Value::Null));
        }
        _ => {}
    }
    Some(Value::Term(receiver.clone()))
}

fn write(cx: &Cx, keys: &[impl AsRef<str>], value: &Value) {
    cx.note_effect();
    let site = cx.site();
    let below = |inner: Node, key: &str| node(yaml::Value::Map([(key.into(), inner)].into()), site);
    config::add(cx, site.file, keys.iter().map(AsRef::as_ref).rev().fold(node_of(cx, value, site, 0), below));
}

fn node(value: yaml::Value, site: Site) -> Node {
    Node { line: site.line, key_line: site.line, tag: None, value }
}

const MAX_DEPTH: u32 = 16;

pub fn node_of(cx: &Cx, value: &Value, site: Site, depth: u32) -> Node {
    let text = |text: String| yaml::Value::Text(text.into());
    let referred = |kind: &'static str| {
        let calls = cx.typed(value, kind)?;
        class_name(calls.chain().filter(|step| step.is_call()).last()?.arguments().at(0)?)
    };
    let written = match value {
        Value::Null => yaml::Value::Null,
        Value::Bool(holds) => yaml::Value::Literal(holds.to_string().into()),
        Value::Object(array) if array.class().is_none() && depth == MAX_DEPTH => {
            let cause = format!("a setting nests more than {MAX_DEPTH} levels");
            FactKind::ALL.into_iter().for_each(|kind| cx.limit_reached(site, kind, &cause));
            yaml::Value::Null
        }
        Value::Object(array) if array.class().is_none() => {
            let inner = elements(value).into_iter().map(|(key, item)| (key, node_of(cx, &item, site, depth + 1)));
            let key = |at: usize, key: Option<Name>| Arc::from(key.map_or(at.to_string(), |key| key.to_string()));
            match array.entries().is_empty() && !array.items().is_empty() {
                true => yaml::Value::List(inner.map(|(_, item)| item).collect()),
                false => yaml::Value::Map(inner.enumerate().map(|(at, (name, item))| (key(at, name), item)).collect()),
            }
        }
        _ if let Some(name) = referred("symfony::EnvReference") => text(format!("%env({name})%")),
        _ if let Some(name) = referred("symfony::ParameterReference") => text(format!("%{name}%")),
        _ if let Some(name) = referred("symfony::ServiceReference") => text(format!("@{name}")),
        Value::Term(class) if let Some(name) = class.imported() => text(name.to_string()),
        _ => text(with_placeholders(cx, &value.to_text("setting"), site)),
    };
    node(written, site)
}

/// A variable's default becomes the parameter `env(NAME)`. An unknown part becomes a parameter that nothing sets.
fn with_placeholders(cx: &Cx, text: &Text, site: Site) -> String {
    text.render(|hole| match hole {
        Part::Env { name, default } => {
            if let Some(default) = default {
                let defaults = cx.dictionary([(format!("env({name})").as_str().into(), default.clone().into())]);
                config::add(cx, site.file, node_of(cx, &cx.dictionary([("parameters".into(), defaults)]), site, 0));
            }
            format!("%env({name})%")
        }
        _ => "%setting%".to_owned(),
    })
}
