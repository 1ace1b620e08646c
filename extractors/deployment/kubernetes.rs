//! Kubernetes manifests and Helm charts. Those of one repository are one network.

use std::collections::HashMap;

use cr_formats::yaml::Node;
use cr_formats::{dotenv, nginx};
use cr_graph::Template;
use cr_graph::claim::{Proxy, SetBy, Variables};
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use super::charts::Chart;
use super::compose::place;
use super::{Deployment, Placed, TEST, command_line, environment_of, is_yaml, set};

pub const ID: ExtractorId = ExtractorId::new("kubernetes@v2");
const WORKLOADS: [&str; 8] =
    ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Rollout", "DeploymentConfig"];

struct Object {
    node: Node,
    file: FileId,
    environment: Option<&'static str>,
}

/// The objects that workloads refer to.
#[derive(Default)]
struct Index<'a> {
    /// Each stands under the label of its selector that fewest others have.
    services: HashMap<Option<(&'a str, &'a str)>, Vec<&'a Object>>,
    /// ConfigMaps and Secrets, by name.
    maps: HashMap<&'a str, Vec<&'a Object>>,
    /// What Skaffold builds, by image.
    artifacts: HashMap<&'a str, Vec<(FileId, &'a Node)>>,
}

impl<'a> Index<'a> {
    fn new(objects: &'a [Object]) -> Self {
        let (mut index, mut uses) = (Self::default(), HashMap::<_, usize>::new());
        let selector = |service: &'a Object| text_entries(service.at("spec.selector"));
        objects.iter().flat_map(selector).for_each(|label| *uses.entry(label).or_default() += 1);
        for object in objects {
            match object.kind() {
                "Service" => index.services.entry(selector(object).min_by_key(|it| uses[it])).or_default().push(object),
                "ConfigMap" | "Secret" => index.maps.entry(object.name()).or_default().push(object),
                _ => {}
            }
            for artifact in object.at("build.artifacts").into_iter().flat_map(Node::items) {
                if let Some(image) = artifact.get("image").and_then(Node::as_str) {
                    index.artifacts.entry(image).or_default().push((object.file, artifact));
                }
            }
        }
        index
    }
}

fn text_entries(map: Option<&Node>) -> impl Iterator<Item = (&str, &str)> {
    map.into_iter().flat_map(Node::entries).filter_map(|(key, value)| Some((key, value.scalar_text()?)))
}

pub fn read(project: &Project, files: &[FileId], deployment: &mut Deployment) {
    let (mut objects, mut charts) = (Vec::new(), HashMap::new());
    for file in files.iter().filter(|file| is_yaml(project.path(**file))) {
        objects.extend(objects_in(project, *file, &mut charts, deployment));
    }
    objects.retain(|object| object.environment != Some(TEST));
    objects.sort_by_key(|object| object.environment);
    let network = format!("kubernetes:{}", project.name());
    let index = Index::new(&objects);
    for object in &objects {
        if WORKLOADS.contains(&object.kind()) {
            add_workload(project, object, &index, &network, deployment);
        } else if object.kind() == "Ingress" {
            add_ingress(object, &network, deployment);
        }
    }
}

fn objects_in<'p>(
    project: &'p Project,
    file: FileId,
    charts: &mut HashMap<&'p str, Chart>,
    deployment: &mut Deployment,
) -> Vec<Object> {
    let path = project.path(file);
    let is_data = path.split('/').any(|part| ["translations", "locales", "lang", "i18n", ".github"].contains(&part))
        || path.contains("-lock.");
    let Some(text) =
        (!is_data).then(|| project.read(file)).flatten().filter(|it| it.contains("apiVersion") && it.contains("kind"))
    else {
        return Vec::new();
    };
    let renderings = match Chart::folder_of(project, path).filter(|_| text.contains("{{")) {
        Some(folder) => charts
            .entry(folder)
            .or_insert_with(|| Chart::read(project, folder, deployment))
            .render(project, file, &text),
        None => vec![(environment_of(path), deployment.documents(project, file, &text).unwrap_or_default())],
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

fn add_workload<'a>(
    project: &Project,
    object: &'a Object,
    index: &Index<'a>,
    network: &str,
    deployment: &mut Deployment,
) {
    let Some(pod) = object.at("spec.template").or_else(|| object.at("spec.jobTemplate.spec.template")) else { return };
    let Some(container) = main_container(pod, object.name()) else { return };
    let is_visible = |other: &&Object| other.environment.is_none() || other.environment == object.environment;
    let site = Site { file: object.file, line: object.node.line };
    let workload = place(deployment, network, object.name(), object.environment, site);

    let labels = at(pod, "metadata.labels");
    let selects = |service: &&Object| {
        let mut selector = service.at("spec.selector").into_iter().flat_map(Node::entries).peekable();
        selector.peek().is_some()
            && selector.all(|(key, value)| labels.and_then(|it| it.get(key)?.scalar_text()) == value.scalar_text())
    };
    let filed_under = text_entries(labels).map(Some).chain([None]);
    let services = filed_under.filter_map(|label| index.services.get(&label)).flatten().copied();
    for service in services.filter(is_visible).filter(selects) {
        let namespace = service.at("metadata.namespace").and_then(Node::as_str).unwrap_or("default");
        workload.hosts.extend([service.name().to_owned(), format!("{}.{namespace}", service.name())]);
    }
    workload.hosts.sort();
    workload.hosts.dedup();

    workload.image = container.get("image").and_then(Node::as_str).map(str::to_owned).or(workload.image.take());
    let image = workload.image.as_deref().and_then(|image| image.split(':').next());
    for (file, artifact) in image.and_then(|image| index.artifacts.get(image)).into_iter().flatten() {
        let context = artifact.get("context").and_then(Node::as_str).unwrap_or_default();
        workload.folders.push(paths::join(paths::parent(project.path(*file)), context));
    }

    let data = |name: Option<&Node>| {
        let name = name.and_then(Node::as_str);
        let maps = name.and_then(|name| index.maps.get(name)).into_iter().flatten().copied().filter(is_visible);
        let data = maps.filter_map(|map| map.at(if map.kind() == "Secret" { "stringData" } else { "data" }));
        data.flat_map(Node::entries).filter_map(|(key, value)| Some((key, value.scalar_text()?))).collect::<Vec<_>>()
    };
    for source in container.get("envFrom").into_iter().flat_map(Node::items) {
        let entries = data(at(source, "configMapRef.name").or(at(source, "secretRef.name")));
        let prefix = source.get("prefix").and_then(Node::as_str).unwrap_or_default();
        for (name, value) in entries {
            set(&mut workload.variables, &[prefix, name].concat(), value, SetBy::Manifest);
        }
    }
    for entry in container.get("env").into_iter().flat_map(Node::items) {
        let reference = at(entry, "valueFrom.configMapKeyRef").or(at(entry, "valueFrom.secretKeyRef"));
        let referred = reference.and_then(|it| {
            data(it.get("name")).into_iter().rfind(|(key, _)| Some(*key) == it.get("key").and_then(Node::as_str))
        });
        let value = entry.get("value").and_then(Node::scalar_text).or(referred.map(|(_, value)| value));
        if let Some(name) = entry.get("name").and_then(Node::as_str) {
            // One that is set from what is not committed still hides the image's value.
            let value = value.map_or_else(|| format!("${{{name}}}"), |value| expand(value, &workload.variables));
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

/// The others are sidecars.
fn main_container<'a>(pod: &'a Node, workload: &str) -> Option<&'a Node> {
    let containers = at(pod, "spec.containers")?;
    let stated =
        at(pod, "metadata.annotations").and_then(|it| it.get("kubectl.kubernetes.io/default-container")?.as_str());
    let is_named = |it: &&Node| it.get("name").and_then(Node::as_str) == Some(stated.unwrap_or(workload));
    containers.items().find(is_named).or(containers.items().next())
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
                is_gateway: false,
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
