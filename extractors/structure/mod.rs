//! How a repository is laid out, owned and built: packages, releases, directories, teams, catalogs and CI.

mod backstage;
mod ci;
mod codeowners;
mod layout;

use cr_formats::yaml::{self, Node};
use cr_graph::{EdgeType, Label, Observation, Origin, Scope, Urn};
use cr_grounding::{Basis, ExtractorId, Grounding};
use cr_project::{FileId, Project};

/// Teams, systems and domains have one name throughout an organisation.
const EVERYWHERE: Scope = Scope { repo: "", service: "" };

pub struct Structure<'a> {
    project: &'a Project,
    origin: &'a Origin,
    /// For each unit, its service or library; for a root that is neither, the repository.
    holders: &'a [Urn],
    pub observations: Vec<Observation>,
    pub warnings: Vec<String>,
}

/// Who states something, and where.
struct Witness<'a> {
    grounding: Grounding,
    file: Option<&'a str>,
    line: Option<u32>,
}

impl<'a> Structure<'a> {
    pub fn read(project: &'a Project, origin: &'a Origin, holders: &'a [Urn]) -> Self {
        let mut structure = Self { project, origin, holders, observations: Vec::new(), warnings: Vec::new() };
        layout::read(&mut structure);
        codeowners::read(&mut structure);
        for file in project.units().iter().flat_map(|unit| &unit.files) {
            backstage::read(&mut structure, *file);
            ci::read(&mut structure, *file);
        }
        structure
    }

    fn witness(&self, extractor: ExtractorId, basis: Basis, file: FileId, line: Option<u32>) -> Witness<'a> {
        Witness { grounding: Grounding::observed(extractor, basis, &[]), file: Some(self.project.path(file)), line }
    }

    fn node(&mut self, by: &Witness, urn: &Urn, label: Label, name: &str, properties: &[(&'static str, &str)]) {
        let node = self.origin.node(urn.clone(), label, name, by.grounding.clone());
        let given = properties.iter().filter(|(_, value)| !value.is_empty());
        self.add(by, given.fold(node, |node, (key, value)| node.with(key, *value)));
    }

    fn edge(&mut self, by: &Witness, kind: EdgeType, from: &Urn, to: &Urn) {
        self.add(by, self.origin.edge(kind, from.clone(), to.clone(), by.grounding.clone()));
    }

    /// `@acme/payments` and `group:default/payments` are aliases of the team `payments`.
    fn team(&mut self, by: &Witness, handle: &str) -> Urn {
        let name = handle.rsplit(['/', ':']).next().unwrap_or(handle).trim_start_matches('@').to_lowercase();
        let team = Urn::new(Label::Team, EVERYWHERE, None, &name);
        self.node(by, &team, Label::Team, &name, &[]);
        if handle != name {
            let alias = Urn::new(Label::TeamAlias, EVERYWHERE, None, handle);
            self.node(by, &alias, Label::TeamAlias, handle, &[]);
            self.edge(by, EdgeType::PartOf, &alias, &team);
        }
        team
    }

    fn owns(&mut self, by: &Witness, team: &Urn, owned: &Urn) {
        let kind = if *owned == self.repository() { EdgeType::OwnsRepository } else { EdgeType::Owns };
        self.edge(by, kind, team, owned);
    }

    fn repository(&self) -> Urn {
        Urn::repository(&self.origin.repo)
    }

    fn holder_of(&self, file: FileId) -> Urn {
        self.project.unit_of(file).map_or_else(|| self.repository(), |unit| self.holders[unit].clone())
    }

    /// A URN within the service or repository that `holder` is.
    fn within(holder: &Urn, label: Label, connection: Option<&str>, name: &str) -> Urn {
        Urn::new(label, Scope { repo: &holder.repo(), service: &holder.service_path() }, connection, name)
    }

    fn documents(&mut self, file: FileId) -> Vec<Node> {
        yaml::documents(&self.project.read(file).unwrap_or_default()).unwrap_or_else(|error| {
            let (path, line, message) = (self.project.path(file), error.line, error.message);
            self.project.note_malformed(file, line, &message);
            self.warnings.push(format!("{path}:{line}: {message}; the file is left out until its YAML is mended"));
            Vec::new()
        })
    }

    fn add(&mut self, by: &Witness, observation: Observation) {
        self.observations.push(Observation { file: by.file.map(str::to_owned), line: by.line, ..observation });
    }
}
