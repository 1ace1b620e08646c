//! The YAML configuration of the production environment, and container parameters.

use std::cell::OnceCell;

use cr_formats::yaml::{self, Node};

use crate::machinery::prelude::*;
use crate::php::callables::attribute_arguments;
use crate::php::container::service;

pub const ENVIRONMENT: &str = "prod";
/// In the order in which later files override earlier ones.
const FILES: [&str; 6] = [
    "app/config/{parameters.yml.dist,parameters.yml,services.yml,config.yml,config_prod.yml}",
    "config/packages/*.{yaml,yml}",
    "config/packages/prod/*.{yaml,yml}",
    "config/{parameters,config,services}.{yaml,yml}",
    "config/services/*.{yaml,yml}",
    "config/services_prod.{yaml,yml}",
];

#[derive(Default)]
struct Config(OnceCell<Vec<(FileId, Node)>>);

pub fn install(kit: &mut Kit) {
    for path in ["Controller.getParameter()", "Parameters.get()", "container::Container.getParameter()"] {
        kit.on(path, |cx, call| Some(parameter(cx, call.arguments().at(0)?.as_str()?, 0).into()));
    }
    kit.on("Controller.get()", |cx, call| Some(service(cx, call.arguments().at(0)?)));
    kit.on("Kernel.environment", |_, _| Some(Value::text(ENVIRONMENT)));
    kit.on("Kernel.getEnvironment()", |_, _| Some(Value::text(ENVIRONMENT)));
    kit.on("Kernel.getProjectDir()", |cx, _| Some(cx.absolute(&cx.unit().base)));
    kit.on("Kernel.getConfigDir()", |cx, _| Some(cx.absolute(&paths::join(&cx.unit().base, "config"))));
    kit.on_injection(|cx, injection| {
        let attribute = cx.of_type(injection.decorators, cx.type_named("Autowire")).into_iter().next()?;
        let given = attribute_arguments(&attribute);
        let text = |name: &str| given.keyword(name)?.as_str();
        let written =
            text("env").map(|name| format!("%env({name})%")).or(text("param").map(|name| format!("%{name}%")));
        let written =
            written.or_else(|| Some(given.get(0, "value")?.as_str().filter(|it| !it.starts_with('@'))?.to_owned()))?;
        Some(resolve(cx, &written).into())
    });
}

/// Each value that the configuration gives at a path of keys, in the order in which they override each other.
pub fn settings(cx: &Cx, keys: &[&str]) -> Vec<(FileId, Node)> {
    let config = cx.state::<Config>();
    let documents = config.0.get_or_init(|| {
        let files = FILES.iter().flat_map(|pattern| cx.glob(&paths::join(&cx.unit().base, pattern)));
        let mut documents = Vec::new();
        files.for_each(|file| read(cx, file, &mut documents, 0));
        documents
    });
    let at =
        |(file, root): &(FileId, Node)| Some((*file, keys.iter().try_fold(root, |node, key| node.get(key))?.clone()));
    documents.iter().filter_map(at).collect()
}

/// The value that holds at a path of keys.
pub fn setting(cx: &Cx, keys: &[&str]) -> Option<Node> {
    settings(cx, keys).pop().map(|(_, node)| node)
}

/// Replaces each `%parameter%` and `%env(NAME)%`.
pub fn resolve(cx: &Cx, text: &str) -> Text {
    resolve_within(cx, text, 0)
}

fn read(cx: &Cx, file: FileId, documents: &mut Vec<(FileId, Node)>, depth: u32) {
    let text = cx.project().read(file).filter(|_| depth < 4 && paths::extension(cx.project().path(file)) != "php");
    for root in text.and_then(|text| yaml::documents(&text).ok()).unwrap_or_default() {
        let imports = root.get("imports").into_iter().flat_map(Node::items);
        for resource in imports.filter_map(|import| import.get("resource").unwrap_or(import).as_str()) {
            let pattern = paths::join(paths::parent(cx.project().path(file)), resource);
            let pattern = if resource.ends_with('/') { format!("{pattern}/*.{{yaml,yml}}") } else { pattern };
            cx.glob(&pattern).into_iter().for_each(|imported| read(cx, imported, documents, depth + 1));
        }
        let specific = root.get(&format!("when@{ENVIRONMENT}")).cloned();
        documents.extend([root].into_iter().chain(specific).map(|node| (file, node)));
    }
}

fn resolve_within(cx: &Cx, text: &str, depth: u32) -> Text {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = rest.split_once('%')
        && let Some((name, after)) = after.split_once('%').filter(|(name, _)| !name.contains(char::is_whitespace))
    {
        pieces.extend([Text::from(before), if name.is_empty() { Text::from("%") } else { parameter(cx, name, depth) }]);
        rest = after;
    }
    pieces.push(Text::from(rest));
    Text::concat(&pieces)
}

fn parameter(cx: &Cx, name: &str, depth: u32) -> Text {
    let stated = |name: &str| {
        let node = setting(cx, &["parameters", name]).filter(|_| depth < 6)?;
        Some(resolve_within(cx, node.scalar_text()?, depth + 1))
    };
    if let Some(processed) = name.strip_prefix("env(").and_then(|it| it.strip_suffix(')')) {
        let variable = processed.rsplit(':').next().unwrap_or_default();
        let fallback = || stated(processed.strip_prefix("default:")?.split(':').next()?);
        let default = stated(&format!("env({variable})")).or_else(fallback);
        return default.map_or(Text::env(variable), |default| Text::env(variable).with_default(&default));
    }
    match name {
        "kernel.project_dir" => cx.absolute(&cx.unit().base).to_text(name),
        "kernel.root_dir" => cx.absolute(&paths::join(&cx.unit().base, "app")).to_text(name),
        "kernel.environment" => Text::from(ENVIRONMENT),
        _ => stated(name).unwrap_or_else(|| Text::unknown(name)),
    }
}
