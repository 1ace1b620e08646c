//! Turns findings into observations, with the structure that holds them: repository, services, files and functions.

use cr_graph::{EdgeType, Label, Observation, Origin, Scope, Urn};
use cr_grounding::{Basis, ExtractorId, Grounding};
use cr_project::{FileId, Project, UnitKind};
use cr_resolve::{Site, Symbol};
use rustc_hash::FxHashSet;

use super::findings::{Finding, Kind, TableName, Verb};
use super::run::UnitFindings;

const STRUCTURE: ExtractorId = ExtractorId::new("structure@v1");

pub fn observations(project: &Project, origin: &Origin, units: &[UnitFindings]) -> Vec<Observation> {
    let mut observer = Observer { project, origin, observations: Vec::new(), known: FxHashSet::default() };
    let repository = Urn::repository(&origin.repo);
    observer.observations.push(origin.node(repository.clone(), Label::Repository, &origin.repo, stated()));
    for unit in units {
        let holder = observer.unit(unit, &repository);
        let sources = project.units()[unit.unit].files.iter().filter(|file| project.summary(**file).is_some());
        sources.for_each(|file| drop(observer.file_in(*file, Some(&holder))));
    }
    for unit in units {
        unit.findings.iter().for_each(|finding| observer.finding(unit.unit, finding));
    }
    observer.observations
}

struct Observer<'a> {
    project: &'a Project,
    origin: &'a Origin,
    observations: Vec<Observation>,
    known: FxHashSet<Urn>,
}

impl<'a> Observer<'a> {
    /// Observes a service or library, and returns what holds its files.
    fn unit(&mut self, found: &UnitFindings, repository: &Urn) -> Urn {
        let unit = &self.project.units()[found.unit];
        let has_facts = found.findings.iter().any(|finding| finding.kind != Kind::BlindSpot);
        let has_source = unit.files.iter().any(|file| self.project.summary(*file).is_some());
        // The root of a monorepo has build scripts at most.
        let is_mere_root = unit.path.is_empty() && (self.project.units().len() > 1 || !has_source);
        if !has_facts && (is_mere_root || unit.files.is_empty()) {
            return repository.clone();
        }
        let (urn, path) = (self.unit_urn(found.unit), self.scope(found.unit).service);
        let label = if unit.kind == UnitKind::Library { Label::Library } else { Label::Service };
        let node = self.origin.node(urn.clone(), label, &unit.name, stated()).with("path", path);
        let contains = self.origin.edge(EdgeType::Contains, repository.clone(), urn.clone(), stated());
        let place = unit.manifest.or(unit.files.first().copied()).map(|file| self.project.path(file));
        self.observations.extend([node, contains].map(|it| if let Some(file) = place { it.in_file(file) } else { it }));
        urn
    }

    fn finding(&mut self, unit: usize, finding: &Finding) {
        let (scope, origin) = (self.scope(unit), self.origin);
        match &finding.kind {
            Kind::Endpoint { method, path, handler } => {
                let urn = Urn::endpoint(scope, method, path);
                let node =
                    origin.node(urn.clone(), Label::ApiEndpoint, format!("{method} {path}"), finding.grounding());
                let node = node.with("protocol", "http").with("direction", "inbound");
                self.flagged(node.with("method", method.as_str()).with("path", path.as_str()), finding);
                let interface = self.interface(unit, finding);
                self.state(
                    origin.edge(EdgeType::HasEndpoint, interface, urn.clone(), finding.grounding()),
                    finding.site,
                );
                let handler = self.actor(unit, handler.as_ref(), finding.site);
                self.state(origin.edge(EdgeType::HandledBy, urn, handler, finding.grounding()), finding.site);
            }
            Kind::Table { table, model, .. } => {
                let urn = self.table(unit, table, finding, true);
                let definer = self.actor(unit, model.as_ref(), finding.site);
                self.state(origin.edge(EdgeType::Defines, definer, urn, finding.grounding()), finding.site);
            }
            Kind::Access { verb, table, by } => {
                let (urn, actor) =
                    (self.table(unit, table, finding, false), self.actor(unit, by.as_ref(), finding.site));
                let kind = if *verb == Verb::Reads { EdgeType::Reads } else { EdgeType::Writes };
                self.state(origin.edge(kind, actor, urn, finding.grounding()), finding.site);
            }
            Kind::BlindSpot => {
                let urn = self.file_in(finding.site.file, None);
                self.flagged(
                    origin.node(urn, Label::SourceFile, self.project.path(finding.site.file), finding.grounding()),
                    finding,
                );
            }
        }
    }

    /// A table's witnesses are its definitions. One that has none is witnessed by its first use at each tier.
    fn table(&mut self, unit: usize, table: &TableName, finding: &Finding, is_definition: bool) -> Urn {
        let urn = Urn::table(self.scope(unit), None, table.schema.as_deref(), &table.name);
        let is_first = self.known.insert(Urn::verbatim(&format!("{urn} {:?}", finding.grounding().quality())));
        if is_definition || is_first {
            let node = self.origin.node(urn.clone(), Label::DataContainer, &table.name, finding.grounding());
            self.flagged(
                if let Some(schema) = &table.schema { node.with("schema", schema.as_str()) } else { node },
                finding,
            );
        }
        urn
    }

    /// The service's own API, witnessed by its first endpoint at each tier.
    fn interface(&mut self, unit: usize, finding: &Finding) -> Urn {
        let urn = Urn::interface(self.scope(unit), "http");
        if self.known.insert(Urn::verbatim(&format!("{urn} {:?}", finding.grounding().quality()))) {
            let name = format!("{} HTTP API", self.project.units()[unit].name);
            let node = self.origin.node(urn.clone(), Label::ApiInterface, name, finding.grounding());
            self.state(node.with("protocol", "http").with("direction", "inbound"), finding.site);
            self.state(
                self.origin.edge(EdgeType::Exposes, self.unit_urn(unit), urn.clone(), finding.grounding()),
                finding.site,
            );
        }
        urn
    }

    /// The function or class, or else the file. It is scoped by the service that it acts for.
    fn actor(&mut self, unit: usize, symbol: Option<&Symbol>, site: Site) -> Urn {
        let Some(symbol) = symbol else { return self.file_in(site.file, None) };
        let (scope, path) = (self.scope(unit), self.project.path(symbol.site.file));
        let name = symbol.to_string();
        let (urn, label) = match symbol.function {
            Some(_) => (Urn::function(scope, path, &name), Label::Function),
            None => (Urn::class(scope, path, &name), Label::Class),
        };
        if self.known.insert(urn.clone()) {
            self.state(self.origin.node(urn.clone(), label, name, stated()), symbol.site);
            let file = self.file_in(symbol.site.file, None);
            self.state(self.origin.edge(EdgeType::Contains, file, urn.clone(), stated()), symbol.site);
        }
        urn
    }

    fn file_in(&mut self, file: FileId, holder: Option<&Urn>) -> Urn {
        let (path, unit) = (self.project.path(file), self.project.unit_of(file));
        let scope = unit.map_or(Scope { repo: &self.origin.repo, service: "" }, |unit| self.scope(unit));
        let urn = Urn::file(scope, path);
        if self.known.insert(urn.clone()) {
            self.observations.push(self.origin.node(urn.clone(), Label::SourceFile, path, stated()).in_file(path));
            let holder = holder
                .cloned()
                .or(unit.map(|unit| self.unit_urn(unit)))
                .unwrap_or_else(|| Urn::repository(&self.origin.repo));
            self.observations.push(self.origin.edge(EdgeType::Contains, holder, urn.clone(), stated()).in_file(path));
        }
        urn
    }

    fn flagged(&mut self, mut observation: Observation, finding: &Finding) {
        observation.flags.clone_from(&finding.certainty.flags);
        if !finding.conditions.is_empty() {
            observation = observation.with("conditions", finding.conditions.clone());
        }
        self.state(observation, finding.site);
    }

    fn state(&mut self, observation: Observation, site: Site) {
        self.observations.push(observation.at(self.project.path(site.file), site.line));
    }

    fn scope(&self, unit: usize) -> Scope<'a> {
        let path = &self.project.units()[unit].path;
        Scope { repo: &self.origin.repo, service: if path.is_empty() { "." } else { path } }
    }

    fn unit_urn(&self, unit: usize) -> Urn {
        let scope = self.scope(unit);
        match self.project.units()[unit].kind {
            UnitKind::Service => Urn::service(scope),
            UnitKind::Library => Urn::new(Label::Library, scope, None, scope.service),
        }
    }
}

fn stated() -> Grounding {
    Grounding::observed(STRUCTURE, Basis::Stated, &[])
}
