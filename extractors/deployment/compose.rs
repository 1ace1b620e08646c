//! Compose files. Those of one folder are one network; one that names an environment is laid over those that do not.

use std::cell::Cell;

use cr_formats::dotenv;
use cr_formats::yaml::Node;
use cr_graph::claim::{SetBy, Variables, Workload};
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use super::{Deployment, Placed, TEST, command_line, env_files, environment_of, is_yaml, set};

const ID: ExtractorId = ExtractorId::new("compose@v1");

pub fn read(project: &Project, files: &[FileId], deployment: &mut Deployment) {
    let is_compose = |file: &FileId| {
        let name = paths::file_name(project.path(*file));
        is_yaml(name) && name.split(['.', '-', '_']).any(|word| word == "compose") && environment_of(name) != Some(TEST)
    };
    let mut files: Vec<FileId> = files.iter().copied().filter(is_compose).collect();
    files.sort_by_key(|file| (environment_of(paths::file_name(project.path(*file))), project.path(*file).len()));
    for file in files {
        let path = project.path(file);
        let folder = paths::parent(path);
        let reader = Reader { project, folder, dotenv: env_files::variables_at(project, &paths::join(folder, ".env")) };
        for document in deployment.documents(path, &project.read(file).unwrap_or_default()) {
            for (name, service) in document.get("services").into_iter().flat_map(Node::entries) {
                let site = Site { file, line: service.key_line };
                let network = format!("compose:{}:{folder}", project.name());
                let workload = place(deployment, &network, name, environment_of(paths::file_name(path)), site);
                reader.lay_over(service, workload);
                let (folders, links) = (workload.folders.clone(), reader.list(service.get("links")));
                for command in ["entrypoint", "command"]
                    .into_iter()
                    .filter_map(|key| service.get(key))
                    .filter(|_| !folders.is_empty())
                {
                    deployment.commands.push((
                        folders.clone(),
                        command_line(command),
                        Site { file, line: command.line },
                    ));
                }
                for (target, alias) in links.iter().filter_map(|link| link.split_once(':')) {
                    let linked = deployment
                        .workloads
                        .iter_mut()
                        .filter(|it| it.item.network == network && it.item.name == target);
                    linked.for_each(|it| it.item.hosts.push(alias.to_owned()));
                }
            }
        }
    }
}

/// The workload that a file adds to. In an environment it starts as a copy of the general one.
pub fn place<'a>(
    deployment: &'a mut Deployment,
    network: &str,
    name: &str,
    environment: Option<&'static str>,
    site: Site,
) -> &'a mut Workload {
    let workloads = &mut deployment.workloads;
    let find = |environment| {
        workloads
            .iter()
            .position(|it| it.item.network == network && it.item.name == name && it.environment == environment)
    };
    let position = find(environment).unwrap_or(workloads.len());
    if position == workloads.len() {
        let item = find(None).map(|general| workloads[general].item.clone()).unwrap_or_else(|| Workload {
            network: network.to_owned(),
            name: name.to_owned(),
            hosts: Vec::new(),
            image: None,
            folders: Vec::new(),
            ports: Vec::new(),
            variables: Variables::new(),
        });
        let extractor = if network.starts_with("compose") { ID } else { super::kubernetes::ID };
        workloads.push(Placed { item, site, environment, extractor });
    }
    &mut workloads[position].item
}

struct Reader<'a> {
    project: &'a Project,
    folder: &'a str,
    dotenv: Variables,
}

impl Reader<'_> {
    fn lay_over(&self, service: &Node, workload: &mut Workload) {
        let networks = service.get("networks").into_iter().flat_map(Node::entries);
        let aliases = networks.flat_map(|(_, network)| self.list(network.get("aliases")));
        let named = ["container_name", "hostname"].into_iter().filter_map(|key| self.text(service.get(key)));
        for host in [workload.name.clone()].into_iter().chain(named).chain(aliases) {
            if !workload.hosts.contains(&host) {
                workload.hosts.push(host);
            }
        }
        workload.image = self.text(service.get("image")).or(workload.image.take());
        workload.folders.extend(self.folders(service));
        workload.ports.extend(
            self.list(service.get("ports")).iter().filter_map(|port| port.rsplit(':').nth(1)?.parse::<u16>().ok()),
        );

        let listed = service
            .get("env_file")
            .into_iter()
            .flat_map(|it| it.items().map(|file| file.get("path").unwrap_or(file)).chain([it]));
        for path in listed.filter_map(|file| self.text(Some(file))) {
            workload.variables.extend(env_files::variables_at(self.project, &paths::join(self.folder, &path)));
        }
        let Some(environment) = service.get("environment") else { return };
        let listed = environment
            .items()
            .filter_map(Node::scalar_text)
            .map(|it| it.split_once('=').map_or((it, None), |(name, value)| (name, Some(value))));
        for (name, value) in listed.chain(environment.entries().map(|(name, value)| (name, value.scalar_text()))) {
            // A name without a value is passed on from the shell, or from `.env`.
            let (value, set_by) = self.interpolate(value.unwrap_or(&format!("${{{name}}}")));
            if !(value.starts_with("${") && value.ends_with('}') && workload.variables.contains_key(name)) {
                set(&mut workload.variables, name, &value, set_by);
            }
        }
    }

    /// The Dockerfile's folder says more than a context that is the whole repository.
    fn folders(&self, service: &Node) -> Vec<String> {
        let build = service.get("build");
        let context = build
            .map(|build| self.text(build.get("context").or(Some(build))).unwrap_or_default())
            .map(|it| paths::join(self.folder, &it));
        let dockerfile = context
            .as_ref()
            .zip(self.text(build.and_then(|it| it.get("dockerfile"))))
            .map(|(context, it)| paths::join(context, &it));
        let volumes = self.list(service.get("volumes"));
        let mounted =
            volumes.iter().filter_map(|volume| volume.split(':').next()).filter(|source| source.starts_with('.'));
        let is_unit =
            |folder: &String| self.project.units().iter().any(|unit| unit.path == *folder || unit.base == *folder);
        let mounted = mounted.map(|source| paths::join(self.folder, source)).filter(is_unit);
        let of_dockerfile = dockerfile.map(|it| paths::parent(&it).to_owned()).filter(|it| !it.is_empty());
        let mut folders: Vec<String> = of_dockerfile.into_iter().chain(context).chain(mounted).collect();
        folders.sort_by_key(String::is_empty);
        folders.dedup();
        folders
    }

    fn text(&self, node: Option<&Node>) -> Option<String> {
        Some(self.interpolate(node?.scalar_text()?).0)
    }

    fn list(&self, node: Option<&Node>) -> Vec<String> {
        node.into_iter().flat_map(Node::items).filter_map(|item| self.text(Some(item))).collect()
    }

    fn interpolate(&self, text: &str) -> (String, SetBy) {
        let set_by = Cell::new(SetBy::Manifest);
        let value = dotenv::interpolate(text, &|name| {
            // The file's own default says more than an example does.
            let has_default = text.contains(&format!("{name}:-")) || text.contains(&format!("{name}-"));
            let variable = self.dotenv.get(name).filter(|it| it.set_by != SetBy::Example || !has_default)?;
            // An example's password does not make the host beside it an example.
            if variable.set_by == SetBy::Example && !cr_graph::secrets::is_secret_name(name) {
                set_by.set(SetBy::Example);
            }
            Some(variable.value.clone())
        });
        (value, set_by.get())
    }
}
