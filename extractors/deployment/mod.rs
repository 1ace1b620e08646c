//! How services are deployed: the manifests and env files that complete what their code leaves open.

mod charts;
mod compose;
mod env_files;
mod images;
mod kubernetes;
mod lambda;
mod proxies;
mod stored;

use std::collections::HashMap;

use cr_formats::yaml::{self, Node};
use cr_graph::claim::{Proxy, SetBy, Variable, Variables, Workload};
use cr_graph::secrets::words_of;
use cr_graph::variable_names::is_affix;
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, Unit, paths};
use cr_resolve::Site;
use cr_rules::kit::Trigger;

/// Values are as the files have them, credentials included. `stored` decides what may leave.
#[derive(Default)]
pub struct Deployment {
    workloads: Vec<Placed<Workload>>,
    /// What env files and images set, each for the folder that it lies in.
    variables: Vec<Placed<(String, Variables)>>,
    proxies: Vec<Placed<Proxy>>,
    /// Each command line with the folders of what it starts.
    commands: Vec<(Vec<String>, String, Site)>,
    /// By the index of the unit that holds the function.
    triggers: HashMap<usize, Vec<Trigger>>,
    pub warnings: Vec<String>,
    /// Indexes into `workloads`, by network and name.
    named: HashMap<(String, String), Vec<usize>>,
    by_folder: HashMap<String, InFolder>,
}

/// Indexes of what bears on the units of one folder.
#[derive(Default)]
struct InFolder {
    workloads: Vec<usize>,
    variables: Vec<usize>,
    commands: Vec<usize>,
}

struct Placed<T> {
    item: T,
    site: Site,
    environment: Option<&'static str>,
    extractor: ExtractorId,
}

impl Deployment {
    pub fn read(project: &Project) -> Self {
        let mut files: Vec<FileId> = project.units().iter().flat_map(|unit| unit.files.iter().copied()).collect();
        files.sort_unstable();
        let mut deployment = Self::default();
        env_files::read(project, &files, &mut deployment);
        images::read(project, &files, &mut deployment);
        compose::read(project, &files, &mut deployment);
        kubernetes::read(project, &files, &mut deployment);
        lambda::read(project, &files, &mut deployment);
        proxies::read(project, &files, &mut deployment);
        env_files::read_declared(project, &mut deployment);
        deployment.index(project);
        deployment
    }

    /// The value that prevails for a unit, outside any particular environment if there is such a one. An empty one is unset.
    pub fn value_for(&self, unit: &Unit, name: &str) -> Option<&Variable> {
        let own = [unit.path.as_str(), &unit.base];
        let of_workloads = in_order(&self.workloads, self.in_folders(own).flat_map(|it| &it.workloads));
        let around = self.in_folders(own.into_iter().chain(paths::ancestors(&unit.path)));
        let of_folders = in_order(&self.variables, around.flat_map(|it| &it.variables));
        let all = of_workloads
            .map(|it| (it.environment, &it.item.variables))
            .chain(of_folders.map(|it| (it.environment, &it.item.1)));
        let found = all.filter_map(|(environment, variables)| Some((environment.is_none(), variables.get(name)?)));
        let prevailing = found.max_by_key(|(is_general, variable)| (*is_general, variable.set_by));
        prevailing.map(|(_, variable)| variable).filter(|it| !it.value.trim().is_empty() || is_affix(name))
    }

    pub fn commands_of(&self, project: &Project, unit: &Unit) -> Vec<(String, Site)> {
        let is_own = |site: &Site| project.unit_of(site.file).is_some_and(|it| project.units()[it].path == unit.path);
        let near = self.in_folders([unit.path.as_str(), &unit.base]).flat_map(|it| &it.commands);
        let commands = in_order(&self.commands, near).filter(|(folders, _, site)| !folders.is_empty() || is_own(site));
        commands.map(|(_, command, site)| (command.clone(), *site)).collect()
    }

    /// Those of every service.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().map(|(_, command, _)| command.as_str())
    }

    pub fn triggers_of(&self, project: &Project, unit: &Unit) -> Vec<&Trigger> {
        let index = unit.files.first().and_then(|file| project.unit_of(*file));
        index.and_then(|index| self.triggers.get(&index)).into_iter().flatten().collect()
    }

    fn index(&mut self, project: &Project) {
        for (index, workload) in self.workloads.iter().enumerate() {
            for folder in &workload.item.folders {
                self.by_folder.entry(folder.clone()).or_default().workloads.push(index);
            }
        }
        for (index, variables) in self.variables.iter().enumerate() {
            self.by_folder.entry(variables.item.0.clone()).or_default().variables.push(index);
        }
        for (index, (folders, _, site)) in self.commands.iter().enumerate() {
            let own = project.unit_of(site.file).filter(|_| folders.is_empty()).map(|it| &project.units()[it].path);
            for folder in folders.iter().chain(own) {
                self.by_folder.entry(folder.clone()).or_default().commands.push(index);
            }
        }
    }

    fn in_folders<'a>(&self, folders: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = &InFolder> {
        folders.into_iter().filter_map(|folder| self.by_folder.get(folder))
    }

    /// A file that cannot be read is a gap and a warning, and the rest goes on.
    fn documents(&mut self, project: &Project, file: FileId, text: &str) -> Option<Vec<Node>> {
        let mut complain = |error: yaml::Error| {
            let (path, line, message) = (project.path(file), error.line, error.message);
            project.note_malformed(file, line, &message);
            let warning = format!("{path}:{line}: {message}; the file is left out until its YAML is mended");
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        };
        yaml::documents(text).map_err(&mut complain).ok()
    }
}

/// The items at these indexes, each once.
fn in_order<'a, 'i, T>(items: &'a [T], indexes: impl Iterator<Item = &'i usize>) -> std::vec::IntoIter<&'a T> {
    let mut indexes: Vec<usize> = indexes.copied().collect();
    indexes.sort_unstable();
    indexes.dedup();
    indexes.into_iter().map(|index| &items[index]).collect::<Vec<_>>().into_iter()
}

fn is_yaml(path: &str) -> bool {
    matches!(paths::extension(path), "yaml" | "yml")
}

/// The environment that a file's name, or else a folder above it, names.
fn environment_of(path: &str) -> Option<&'static str> {
    words_of(path).iter().rev().find_map(|word| match word.as_str() {
        "PROD" | "PRODUCTION" => Some("production"),
        "STAGE" | "STAGING" => Some("staging"),
        "DEV" | "DEVELOPMENT" | "DEVCONTAINER" => Some("development"),
        "TEST" | "TESTS" | "TESTING" | "CI" | "E2E" => Some(TEST),
        "QA" => Some("qa"),
        _ => None,
    })
}

/// What runs the tests says nothing about the system.
const TEST: &str = "test";

fn set(variables: &mut Variables, name: &str, value: &str, set_by: SetBy) {
    variables.insert(name.to_owned(), Variable { value: value.to_owned(), set_by });
}

/// A string, or a list of them as one line.
fn command_line(node: &Node) -> String {
    node.scalar_text()
        .map_or_else(|| node.items().filter_map(Node::scalar_text).collect::<Vec<_>>().join(" "), str::to_owned)
}
