//! Kubernetes manifests and Helm charts. Those of one repository are one network.

use cr_formats::yaml::{self, Node};
use cr_formats::{dotenv, helm, nginx};
use cr_graph::Template;
use cr_graph::claim::{Proxy, SetBy, Variables};
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use super::compose::place;
use super::{Deployment, Placed, TEST, command_line, environment_of, is_yaml, set};

pub const ID: ExtractorId = ExtractorId::new("kubernetes@v1");
const WORKLOADS: [&str; 8] =
    ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Rollout", "DeploymentConfig"];

struct Object {
    node: Node,
    file: FileId,
    environment: Option<&'static str>,
}

pub fn read(project: &Project, files: &[FileId], deployment: &mut Deployment) {
    let mut objects = Vec::new();
    for file in files.iter().filter(|file| is_yaml(project.path(**file))) {
        objects.extend(objects_in(project, *file, deployment));
    }
    objects.retain(|object| object.environment != Some(TEST));
    objects.sort_by_key(|object| object.environment);
    let network = format!("kubernetes:{}", project.name());
    for object in &objects {
        if WORKLOADS.contains(&object.kind()) {
            add_workload(project, object, &objects, &network, deployment);
        } else if object.kind() == "Ingress" {
            add_ingress(object, &network, deployment);
        }
    }
}

fn objects_in(project: &Project, file: FileId, deployment: &mut Deployment) -> Vec<Object> {
    let path = project.path(file);
    let is_data = path.split('/').any(|part| ["translations", "locales", "lang", "i18n", ".github"].contains(&part))
        || path.contains("-lock.");
    let Some(text) =
        (!is_data).then(|| project.read(file)).flatten().filter(|it| it.contains("apiVersion") && it.contains("kind"))
    else {
        return Vec::new();
    };
    let chart =
        paths::ancestors(paths::parent(path)).find(|folder| project.file(&paths::join(folder, "Chart.yaml")).is_some());
    let renderings = match chart.filter(|_| text.contains("{{")) {
        // What our small renderer gets wrong is no fault of the chart's, so it is no warning.
        Some(chart) => render_chart(project, chart, &text)
            .into_iter()
            .map(|(it, text)| (it, yaml::documents(&text).unwrap_or_default()))
            .collect(),
        None => vec![(environment_of(path), deployment.documents(path, &text))],
    };
    let mut objects = Vec::new();
    for (environment, documents) in renderings {
        for document in documents {
            let listed: Vec<Node> = document.get("items").into_iter().flat_map(Node::items).cloned().collect();
            objects.extend(listed.into_iter().chain([document]).map(|node| Object { node, file, environment }));
        }
    }
    objects
}

/// The template with the chart's values, and with each file of values for an environment laid over those.
fn render_chart(project: &Project, chart: &str, template: &str) -> Vec<(Option<&'static str>, String)> {
    let load = |file: FileId| yaml::documents(&project.read(file)?).ok()?.into_iter().next();
    let load_named = |name: &str| load(project.file(&paths::join(chart, name))?);
    let name = load_named("Chart.yaml").and_then(|it| Some(it.get("name")?.as_str()?.to_owned())).unwrap_or_default();
    let general = load_named("values.yaml");
    let mut renderings = vec![(None, helm::render(template, &name, &general.iter().collect::<Vec<_>>()))];
    for file in project.files_under(chart) {
        let inside = paths::relative_to(project.path(file), chart).unwrap_or_default();
        if let Some(environment) = environment_of(inside).filter(|_| inside.contains("values") && is_yaml(inside)) {
            let overlay = load(file);
            renderings.push((
                Some(environment),
                helm::render(template, &name, &general.iter().chain(&overlay).collect::<Vec<_>>()),
            ));
        }
    }
    renderings
}

fn add_workload(project: &Project, object: &Object, objects: &[Object], network: &str, deployment: &mut Deployment) {
    let Some(pod) = object.at("spec.template").or_else(|| object.at("spec.jobTemplate.spec.template")) else { return };
    let Some(container) = at(pod, "spec.containers").and_then(|containers| containers.items().next()) else { return };
    let visible =
        || objects.iter().filter(|other| other.environment.is_none() || other.environment == object.environment);
    let site = Site { file: object.file, line: object.node.line };
    let workload = place(deployment, network, object.name(), object.environment, site);

    let labels = at(pod, "metadata.labels");
    let selects = |service: &&Object| {
        let mut selector = service.at("spec.selector").into_iter().flat_map(Node::entries).peekable();
        selector.peek().is_some()
            && selector.all(|(key, value)| labels.and_then(|it| it.get(key)?.scalar_text()) == value.scalar_text())
    };
    for service in visible().filter(|other| other.kind() == "Service").filter(selects) {
        let namespace = service.at("metadata.namespace").and_then(Node::as_str).unwrap_or("default");
        workload.hosts.extend([service.name().to_owned(), format!("{}.{namespace}", service.name())]);
    }
    workload.hosts.sort();
    workload.hosts.dedup();

    workload.image = container.get("image").and_then(Node::as_str).map(str::to_owned).or(workload.image.take());
    let artifacts = objects.iter().filter_map(|it| Some((it.file, it.at("build.artifacts")?)));
    for (file, artifact) in artifacts.flat_map(|(file, list)| list.items().map(move |artifact| (file, artifact))) {
        let image = workload.image.as_deref().and_then(|image| image.split(':').next());
        if image.is_some() && artifact.get("image").and_then(Node::as_str) == image {
            let context = artifact.get("context").and_then(Node::as_str).unwrap_or_default();
            workload.folders.push(paths::join(paths::parent(project.path(file)), context));
        }
    }

    let data = |name: Option<&Node>| {
        let name = name.and_then(Node::as_str);
        let maps = visible().filter(move |it| matches!(it.kind(), "ConfigMap" | "Secret") && Some(it.name()) == name);
        let data = maps.filter_map(|map| map.at(if map.kind() == "Secret" { "stringData" } else { "data" }));
        data.flat_map(Node::entries).filter_map(|(key, value)| Some((key, value.scalar_text()?))).collect::<Vec<_>>()
    };
    for source in container.get("envFrom").into_iter().flat_map(Node::items) {
        let entries = data(at(source, "configMapRef.name").or(at(source, "secretRef.name")));
        entries.into_iter().for_each(|(name, value)| set(&mut workload.variables, name, value, SetBy::Manifest));
    }
    for entry in container.get("env").into_iter().flat_map(Node::items) {
        let reference = at(entry, "valueFrom.configMapKeyRef").or(at(entry, "valueFrom.secretKeyRef"));
        let referred = reference.and_then(|it| {
            data(it.get("name")).into_iter().rfind(|(key, _)| Some(*key) == it.get("key").and_then(Node::as_str))
        });
        let value = entry.get("value").and_then(Node::scalar_text).or(referred.map(|(_, value)| value));
        if let Some((name, value)) = entry.get("name").and_then(Node::as_str).zip(value) {
            let value = expand(value, &workload.variables);
            set(&mut workload.variables, name, &value, SetBy::Manifest);
        }
    }
    let folders = if workload.folders.is_empty() {
        vec![paths::parent(project.path(object.file)).to_owned()]
    } else {
        workload.folders.clone()
    };
    let command: Vec<_> =
        ["command", "args"].into_iter().filter_map(|key| container.get(key)).map(command_line).collect();
    deployment.commands.extend((!command.is_empty()).then(|| (folders, command.join(" "), site)));
}

fn add_ingress(object: &Object, network: &str, deployment: &mut Deployment) {
    let annotations = object.at("metadata.annotations").into_iter().flat_map(Node::entries);
    let rewrite = annotations
        .filter(|(key, _)| key.ends_with("/rewrite-target"))
        .find_map(|(_, target)| target.as_str()?.split('$').next());
    for rule in object.at("spec.rules").into_iter().flat_map(Node::items) {
        for route in at(rule, "http.paths").into_iter().flat_map(Node::items) {
            let Some(service) =
                at(route, "backend.service.name").or(at(route, "backend.serviceName")).and_then(Node::as_str)
            else {
                continue;
            };
            let item = Proxy {
                network: Some(network.to_owned()),
                host: rule.get("host").and_then(Node::as_str).map(str::to_owned),
                prefix: nginx::literal_prefix(route.get("path").and_then(Node::as_str).unwrap_or("/")),
                target: Template::text(&format!("http://{service}{}", rewrite.unwrap_or_default())),
            };
            let site = Site { file: object.file, line: route.line };
            deployment.proxies.push(Placed { item, site, environment: object.environment, extractor: ID });
        }
    }
}

/// Kubernetes writes a reference to an earlier variable as `$(NAME)`.
fn expand(value: &str, earlier: &Variables) -> String {
    if !value.contains("$(") {
        return value.to_owned();
    }
    dotenv::interpolate(&value.replace("$(", "${").replace(')', "}"), &|name| {
        earlier.get(name).map(|it| it.value.clone())
    })
}

impl Object {
    fn at(&self, path: &str) -> Option<&Node> {
        at(&self.node, path)
    }

    fn kind(&self) -> &str {
        self.at("kind").and_then(Node::as_str).unwrap_or_default()
    }

    fn name(&self) -> &str {
        self.at("metadata.name").and_then(Node::as_str).unwrap_or_default()
    }
}

fn at<'a>(node: &'a Node, path: &str) -> Option<&'a Node> {
    path.split('.').try_fold(node, |node, key| node.get(key))
}
