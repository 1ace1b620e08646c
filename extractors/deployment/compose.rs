//! Compose files. Those of one folder are one network; one that names an environment is laid over those that do not.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use cr_formats::dotenv;
use cr_formats::yaml::Node;
use cr_graph::claim::{SetBy, Variables, Workload};
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use super::{Deployment, Placed, TEST, command_line, env_files, environment_of, images, is_yaml, set};

const ID: ExtractorId = ExtractorId::new("compose@v3");

pub fn read(project: &Project, files: &[FileId], deployment: &mut Deployment) {
    let is_compose = |file: &FileId| {
        let name = paths::file_name(project.path(*file));
        is_yaml(name) && name.split(['.', '-', '_']).any(|word| word == "compose") && environment_of(name) != Some(TEST)
    };
    let mut files: Vec<FileId> = files.iter().copied().filter(is_compose).collect();
    files.sort_by_key(|file| (environment_of(paths::file_name(project.path(*file))), project.path(*file).len()));
    let mut included = HashSet::new();
    let mut projects = Vec::new();
    for file in files {
        let (path, mut parts) = (project.path(file), Vec::new());
        let reader = Reader::new(project, paths::parent(path), Variables::new());
        reader.gather(file, &mut vec![file], &mut parts, deployment);
        included.extend(parts.iter().map(|part| part.file).filter(|it| *it != file));
        projects.push((file, parts));
    }
    // A file that another includes is no project of its own, unless they include each other.
    let has_top = projects.iter().any(|(file, _)| !included.contains(file));
    for (file, parts) in projects.iter().filter(|(file, _)| !has_top || !included.contains(file)) {
        let path = project.path(*file);
        let network = format!("compose:{}:{}", project.name(), paths::parent(path));
        parts.iter().for_each(|part| part.add(&network, environment_of(paths::file_name(path)), deployment));
    }
}

/// One document of a Compose project.
struct Part<'a> {
    file: FileId,
    document: Node,
    reader: Reader<'a>,
}

impl Part<'_> {
    fn add(&self, network: &str, environment: Option<&'static str>, deployment: &mut Deployment) {
        for (name, service) in self.document.get("services").into_iter().flat_map(Node::entries) {
            let layers = self.layers(service, deployment);
            let workload =
                place(deployment, network, name, environment, Site { file: self.file, line: service.key_line });
            layers.iter().for_each(|(reader, _, service)| reader.lay_over(service, workload));
            let folders = workload.folders.clone();
            for key in ["entrypoint", "command"].into_iter().filter(|_| !folders.is_empty()) {
                if let Some((file, command)) = layers.iter().rev().find_map(|(_, file, it)| Some((*file, it.get(key)?)))
                {
                    deployment.commands.push((
                        folders.clone(),
                        command_line(command),
                        Site { file, line: command.line },
                    ));
                }
            }
            let links = self.reader.list(service.get("links"));
            for (target, alias) in links.iter().filter_map(|link| link.split_once(':')) {
                for linked in deployment.named.get(&(network.to_owned(), target.to_owned())).into_iter().flatten() {
                    deployment.workloads[*linked].item.hosts.push(alias.to_owned());
                }
            }
        }
    }

    /// The services that one extends, the furthest first, and then itself. Paths in each start at its own file.
    fn layers(&self, service: &Node, deployment: &mut Deployment) -> Vec<(Reader<'_>, FileId, Node)> {
        let project = self.reader.project;
        let (mut layers, mut document) =
            (vec![(self.reader.clone(), self.file, service.clone())], self.document.clone());
        while let Some((reader, file, service)) = layers.last().cloned()
            && let Some(extends) = service.get("extends")
        {
            let other = reader.text(extends.get("file")).map(|it| project.file(&paths::join(&reader.folder, &it)));
            let (mut reader, mut base_file) = (reader, file);
            if let Some(other) = other {
                let documents = other.and_then(|it| deployment.documents(project, it, &project.read(it)?));
                document = documents.and_then(|it| it.into_iter().next()).unwrap_or_else(|| extends.clone());
                base_file = other.unwrap_or(file);
                reader.folder = paths::parent(project.path(base_file)).to_owned();
            }
            let name = reader.text(extends.get("service").or(Some(extends))).unwrap_or_default();
            let is_new = |base: &&Node| !layers.iter().any(|(_, known, it)| *known == base_file && it == *base);
            let Some(base) = document.get("services").and_then(|it| it.get(&name)).filter(is_new) else {
                project.note_malformed(
                    file,
                    extends.line,
                    &format!("the service `{name}` that it extends was not found"),
                );
                break;
            };
            layers.push((reader, base_file, base.clone()));
        }
        layers.reverse();
        layers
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
    let namesakes = deployment.named.entry((network.to_owned(), name.to_owned())).or_default();
    let find = |environment| namesakes.iter().copied().find(|it| workloads[*it].environment == environment);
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
        namesakes.push(position);
    }
    &mut workloads[position].item
}

#[derive(Clone)]
struct Reader<'a> {
    project: &'a Project,
    folder: String,
    dotenv: Rc<Variables>,
}

impl<'a> Reader<'a> {
    /// `prevailing` overrides the folder's `.env`.
    fn new(project: &'a Project, folder: &str, prevailing: Variables) -> Self {
        let mut dotenv = env_files::variables_at(project, &paths::join(folder, ".env"));
        dotenv.extend(prevailing);
        Self { project, folder: folder.to_owned(), dotenv: Rc::new(dotenv) }
    }

    /// Adds the documents of a file, each after those that it includes.
    fn gather(&self, file: FileId, seen: &mut Vec<FileId>, parts: &mut Vec<Part<'a>>, deployment: &mut Deployment) {
        let project = self.project;
        for document in deployment.documents(project, file, &project.read(file).unwrap_or_default()).unwrap_or_default()
        {
            for include in document.get("include").into_iter().flat_map(Node::items) {
                let listed = self.paths(include.get("path").or(Some(include)));
                let first_folder = listed.first().map(|path| paths::parent(path).to_owned());
                let folder = self.paths(include.get("project_directory")).pop().or(first_folder).unwrap_or_default();
                let env_files = self.paths(include.get("env_file"));
                let given = env_files.iter().flat_map(|path| env_files::variables_at(project, path));
                let reader = Self::new(project, &folder, given.chain(Variables::clone(&self.dotenv)).collect());
                for path in listed {
                    match project.file(&path) {
                        Some(inner) if seen.contains(&inner) => {}
                        Some(inner) => {
                            seen.push(inner);
                            reader.gather(inner, seen, parts, deployment);
                        }
                        None => project.note_malformed(
                            file,
                            include.line,
                            "a file that it includes is not in the repository",
                        ),
                    }
                }
            }
            parts.push(Part { file, document, reader: self.clone() });
        }
    }

    /// One path or a list of them, each perhaps as `{path: …}`.
    fn paths(&self, node: Option<&Node>) -> Vec<String> {
        let listed =
            node.into_iter().flat_map(|it| it.items().map(|file| file.get("path").unwrap_or(file)).chain([it]));
        listed.filter_map(|file| self.text(Some(file))).map(|path| paths::join(&self.folder, &path)).collect()
    }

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

        let is_replaced = |node: &Node| matches!(node.tag.as_deref(), Some("!reset" | "!override"));
        if service.get("environment").is_some_and(is_replaced) {
            workload.variables.retain(|_, it| it.set_by != SetBy::Manifest);
        }
        // `environment` prevails over an env file, whichever layer names them.
        for (name, variable) in
            self.paths(service.get("env_file")).iter().flat_map(|it| env_files::variables_at(self.project, it))
        {
            if workload.variables.get(&name).is_none_or(|it| it.set_by != SetBy::Manifest) {
                workload.variables.insert(name, variable);
            }
        }
        let Some(environment) = service.get("environment") else { return };
        let listed = environment
            .items()
            .filter_map(Node::scalar_text)
            .map(|it| it.split_once('=').map_or((it, None), |(name, value)| (name, Some(value))));
        for (name, value) in listed.chain(environment.entries().map(|(name, value)| (name, value.scalar_text()))) {
            if environment.get(name).is_some_and(|it| it.tag.as_deref() == Some("!reset")) {
                workload.variables.remove(name);
                continue;
            }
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
            .map(|it| paths::join(&self.folder, &it));
        let dockerfile = context
            .as_ref()
            .zip(self.text(build.and_then(|it| it.get("dockerfile"))))
            .map(|(context, it)| paths::join(context, &it));
        let volumes = self.list(service.get("volumes"));
        let mounted =
            volumes.iter().filter_map(|volume| volume.split(':').next()).filter(|source| source.starts_with('.'));
        let is_unit = |folder: &String| self.project.unit_at(folder).is_some();
        let mounted = mounted.map(|source| paths::join(&self.folder, source)).filter(is_unit);
        let program = context.as_ref().and_then(|context| self.program(service, context, dockerfile.as_deref()));
        let of_dockerfile = dockerfile.map(|it| paths::parent(&it).to_owned()).filter(|it| !it.is_empty());
        let mut folders: Vec<String> = program.into_iter().chain(of_dockerfile).chain(context).chain(mounted).collect();
        folders.sort_by_key(String::is_empty);
        folders.dedup();
        folders
    }

    /// The one of a Go module's programs that a container runs. Of several in its image, its command names that.
    fn program(&self, service: &Node, context: &str, dockerfile: Option<&str>) -> Option<String> {
        let (given, mut arguments) = (service.get("build")?.get("args"), Variables::new());
        let listed =
            self.list(given).into_iter().filter_map(|it| it.split_once('=').map(|(a, b)| (a.to_owned(), b.to_owned())));
        let named = given
            .into_iter()
            .flat_map(Node::entries)
            .filter_map(|(name, it)| Some((name.to_owned(), self.text(Some(it))?)));
        listed.chain(named).for_each(|(name, value)| set(&mut arguments, &name, &value, SetBy::Manifest));
        let file = self.project.file(&dockerfile.map_or_else(|| paths::join(context, "Dockerfile"), str::to_owned))?;
        let command =
            Vec::from_iter(["entrypoint", "command"].iter().filter_map(|key| service.get(key)).map(command_line))
                .join(" ");
        let text = format!("{}\nWORKDIR /\n{command}", self.project.read(file)?);
        let mut built = images::go_programs(self.project, context, &text, &arguments);
        if built.len() > 1 {
            built.retain(|it| command.split([' ', '/']).any(|word| word == paths::file_name(it)));
        }
        built.pop().filter(|_| built.is_empty())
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
