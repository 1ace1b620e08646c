//! Helm charts: the values and named templates with which each template is rendered.

use cr_formats::helm::{self, Definitions, Rendered};
use cr_formats::yaml::{self, Node, Value};
use cr_project::{FileId, Project, paths};

use super::{Deployment, environment_of, is_yaml};

pub struct Chart {
    name: String,
    definitions: Definitions,
    /// The files of values in general, and for each environment that has some. Nothing where one could not be read.
    values: Vec<(Option<&'static str>, Option<Vec<Node>>)>,
}

impl Chart {
    /// The folder of the chart that the file lies in.
    pub fn folder_of<'p>(project: &Project, path: &'p str) -> Option<&'p str> {
        paths::ancestors(paths::parent(path)).find(|folder| project.file(&paths::join(folder, "Chart.yaml")).is_some())
    }

    pub fn read(project: &Project, folder: &str, deployment: &mut Deployment) -> Self {
        let mut load = |file: FileId| deployment.documents(project, file, &project.read(file)?);
        let described = project.file(&paths::join(folder, "Chart.yaml")).and_then(&mut load).unwrap_or_default();
        let name = described.first().and_then(|it| it.get("name")?.as_str()).unwrap_or_default().to_owned();
        let parent = Self::folder_of(project, folder).filter(|_| paths::file_name(paths::parent(folder)) == "charts");
        let (mut definitions, mut layers) = (Definitions::default(), Vec::new());
        for owner in [folder].into_iter().chain(parent) {
            for file in project.files_under(owner) {
                let inside = paths::relative_to(project.path(file), owner).unwrap_or_default();
                let environment = environment_of(inside).filter(|_| inside.contains("values") && is_yaml(inside));
                if paths::file_name(inside).starts_with('_') && inside.contains("templates/") {
                    if let Err(error) = definitions.add(&project.read(file).unwrap_or_default()) {
                        project.note_malformed(file, error.line, error.message);
                    }
                } else if inside == "values.yaml" || environment.is_some() && !inside.starts_with("charts/") {
                    let for_chart = |all: Vec<Node>| if owner == folder { all } else { handed_down(&all, &name) };
                    layers.push((environment, load(file).map(for_chart)));
                }
            }
        }
        layers.sort_by_key(|(environment, _)| *environment);
        let mut environments: Vec<_> = [None].into_iter().chain(layers.iter().map(|(it, _)| *it)).collect();
        environments.dedup();
        let files_for = |wanted: Option<&'static str>| {
            let files = layers.iter().filter(|(it, _)| it.is_none() || *it == wanted).map(|(_, it)| it.clone());
            (wanted, files.collect::<Option<Vec<_>>>().map(|files| files.concat()))
        };
        Self { values: environments.into_iter().map(files_for).collect(), name, definitions }
    }

    /// The objects of a template in general, and in each environment.
    pub fn render(&self, project: &Project, file: FileId, template: &str) -> Vec<(Option<&'static str>, Vec<Node>)> {
        let render = |(environment, files): &(Option<&'static str>, Option<Vec<Node>>)| {
            let values = files.as_ref().map(Vec::from_iter);
            let chart = helm::Chart { name: &self.name, values: values.as_deref(), definitions: &self.definitions };
            let rendered = helm::render(template, &chart)
                .inspect_err(|it| project.note_malformed(file, it.line, it.message))
                .ok()?;
            let complain = |error: &yaml::Error| {
                project.note_malformed(
                    file,
                    rendered.source_line(error.line),
                    "what could be rendered of it is no YAML",
                );
            };
            let documents = yaml::documents(&rendered.text).inspect_err(complain).ok()?;
            Some((*environment, documents.iter().map(|node| at_source_lines(node, &rendered)).collect()))
        };
        self.values.iter().filter_map(render).collect()
    }
}

/// What a parent's values say to one of its charts: the key of that name, and `global`.
fn handed_down(documents: &[Node], chart: &str) -> Vec<Node> {
    let of_document = |all: &Node| {
        let global = all
            .get("global")
            .map(|it| Node { value: Value::Map([("global".into(), it.clone())].into()), ..all.clone() });
        all.get(chart).cloned().into_iter().chain(global)
    };
    documents.iter().flat_map(of_document).collect()
}

fn at_source_lines(node: &Node, rendered: &Rendered) -> Node {
    let value = match &node.value {
        Value::List(items) => Value::List(items.iter().map(|it| at_source_lines(it, rendered)).collect()),
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, it)| (key.clone(), at_source_lines(it, rendered))).collect())
        }
        scalar => scalar.clone(),
    };
    Node {
        line: rendered.source_line(node.line),
        key_line: rendered.source_line(node.key_line),
        tag: node.tag.clone(),
        value,
    }
}
