//! `.env` files.

use cr_formats::dotenv;
use cr_graph::claim::{SetBy, Variables};
use cr_graph::secrets::words_of;
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use super::{Deployment, Placed, TEST, environment_of, set};
use crate::declarations;

const ID: ExtractorId = ExtractorId::new("env-files@v1");

pub fn read(project: &Project, files: &[FileId], deployment: &mut Deployment) {
    for file in files {
        let path = project.path(*file);
        let name = paths::file_name(path);
        let is_env_file =
            [".env", "env.", "env-", "env_"].iter().any(|start| name.starts_with(start)) || name.ends_with(".env");
        let environment = environment_of(name);
        if is_env_file && project.summary(*file).is_none() && name != ".envrc" && environment != Some(TEST) {
            let item = (paths::parent(path).to_owned(), variables_in(project, *file));
            deployment.variables.push(Placed { item, site: Site { file: *file, line: 1 }, environment, extractor: ID });
        }
    }
}

/// The section `variables` of `coderadius.yaml`.
pub fn read_declared(project: &Project, deployment: &mut Deployment) {
    let mut variables = Variables::new();
    for (name, value) in &project.config().sections.variables {
        set(&mut variables, name, value, SetBy::Declaration);
    }
    if let Some(site) = declarations::site(project, 1).filter(|_| !variables.is_empty()) {
        let item = (paths::parent(project.config().path()).to_owned(), variables);
        deployment.variables.push(Placed { item, site, environment: None, extractor: declarations::ID });
    }
}

/// The variables of the env file at `path`, or else of the example that it is to be copied from.
pub fn variables_at(project: &Project, path: &str) -> Variables {
    let candidates = ["", ".example", ".sample", ".dist", ".template", "-example"]
        .map(|suffix| project.file(&[path, suffix].concat()));
    candidates.into_iter().flatten().next().map(|file| variables_in(project, file)).unwrap_or_default()
}

fn variables_in(project: &Project, file: FileId) -> Variables {
    let words = words_of(paths::file_name(project.path(file)));
    let is_example = words.iter().any(|word| ["EXAMPLE", "SAMPLE", "DIST", "TEMPLATE"].contains(&word.as_str()));
    let mut variables = Variables::new();
    for entry in dotenv::entries(&project.read(file).unwrap_or_default()) {
        set(&mut variables, &entry.name, &entry.value, if is_example { SetBy::Example } else { SetBy::EnvFile });
    }
    variables
}
