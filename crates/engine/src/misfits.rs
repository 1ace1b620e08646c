//! Sends to review each manifest that requires another version of a library than the store has.

use cr_graph::{EdgeType, Label, Observation, Origin, Scope, Urn};
use cr_grounding::{Basis, ExtractorId, Flag, Grounding, ReviewCode};
use cr_project::{Misfit, Project};

const EXTRACTOR: ExtractorId = ExtractorId::new("stored-libraries@v1");

pub(crate) fn observations(project: &Project, origin: &Origin) -> Vec<Observation> {
    let observe = |Misfit { manifest, line, reason }: &Misfit| {
        let unit = project.unit_of(*manifest).map(|unit| project.units()[unit].path.as_str());
        let service = unit.map_or("", |path| if path.is_empty() { "." } else { path });
        let (path, stated) = (project.path(*manifest), Grounding::observed(EXTRACTOR, Basis::Stated, &[]));
        let urn = Urn::file(Scope { repo: &origin.repo, service }, path);
        let mut node = origin.node(urn.clone(), Label::SourceFile, path, stated.clone()).at(path, *line);
        node.flags.push(Flag::new(ReviewCode::LIBRARY_VERSION, reason));
        [node, origin.edge(EdgeType::Contains, Urn::repository(&origin.repo), urn, stated).in_file(path)]
    };
    project.misfits().flat_map(observe).collect()
}
