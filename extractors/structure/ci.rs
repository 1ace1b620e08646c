//! What a pipeline takes from elsewhere: GitLab's includes, and GitHub's actions and reusable workflows.

use cr_formats::yaml::Node;
use cr_graph::secrets::without_credentials;
use cr_graph::{EdgeType, Label};
use cr_grounding::{Basis, ExtractorId};
use cr_project::{FileId, paths};

use super::Structure;

const ID: ExtractorId = ExtractorId::new("ci-includes@v1");

pub fn is_pipeline(path: &str) -> bool {
    matches!(paths::extension(path), "yaml" | "yml")
        && (paths::parent(path).ends_with(".github/workflows") || paths::file_name(path).starts_with(".gitlab-ci."))
}

pub fn read(structure: &mut Structure, file: FileId) {
    if !is_pipeline(structure.project.path(file)) {
        return;
    }
    let repository = structure.repository();
    for pipeline in structure.documents(file) {
        let included = pipeline.get("include").into_iter().flat_map(one_or_many).flat_map(included_by_gitlab);
        for (reference, line) in included.chain(used_by_github(&pipeline)) {
            let (name, version) =
                reference.rsplit_once('@').filter(|(_, it)| !it.contains('/')).unwrap_or((&reference, ""));
            let (by, name) = (structure.witness(ID, Basis::Stated, file, Some(line)), without_credentials(name));
            let urn = Structure::within(&repository, Label::CiComponent, Some(version), &name);
            structure.node(&by, &urn, Label::CiComponent, &name, &[("version", version)]);
            structure.edge(&by, EdgeType::IncludesComponent, &repository, &urn);
        }
    }
}

/// A local file is a part of the pipeline itself.
fn included_by_gitlab(include: &Node) -> Vec<(String, u32)> {
    let text = |key: &str| include.get(key).and_then(Node::scalar_text);
    let names = match text("project") {
        Some(project) => {
            let files = include.get("file").into_iter().flat_map(one_or_many).filter_map(Node::scalar_text);
            let version = text("ref").map(|it| format!("@{it}")).unwrap_or_default();
            files.map(|file| format!("{project}/{}{version}", file.trim_start_matches('/'))).collect()
        }
        None => {
            let remote = include.scalar_text().filter(|it| it.contains("://"));
            Vec::from_iter(["component", "remote", "template"].into_iter().find_map(text).or(remote).map(str::to_owned))
        }
    };
    names.into_iter().map(|name| (name, include.line)).collect()
}

fn used_by_github(workflow: &Node) -> impl Iterator<Item = (String, u32)> {
    let jobs = workflow.get("jobs").into_iter().flat_map(Node::entries).map(|(_, job)| job);
    let users = jobs.flat_map(|job| job.get("steps").into_iter().flat_map(Node::items).chain([job]));
    let used = users.filter_map(|user| user.get("uses")).filter_map(|it| Some((it.as_str()?.to_owned(), it.line)));
    used.filter(|(name, _)| !name.starts_with("./"))
}

fn one_or_many(node: &Node) -> Vec<&Node> {
    if node.items().len() == 0 { vec![node] } else { node.items().collect() }
}
