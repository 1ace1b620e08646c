//! Turns findings into observations, with the structure that holds them: repository, services, files and functions.

mod bodies;
mod columns;

use std::borrow::Cow;
use std::collections::BTreeSet;

use cr_extractors::deployment::Deployment;
use cr_graph::claim::{About, Access, Claim, Protocol, TableUse};
use cr_graph::{EdgeType, Label, Observation, Origin, Scope, Urn};
use cr_grounding::{Basis, ExtractorId, Grounding, ReviewCode};
use cr_project::{FileId, Project, UnitKind};
use cr_resolve::{Site, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{Place, Places};
use super::units::{is_workspace_root, kind_of, tables_of_services};
use cr_rules::findings::{Finding, Kind, Structure, TableName, UnitFindings, Verb};

const STRUCTURE: ExtractorId = ExtractorId::new("structure@v2");

/// Also returns, for each unit, the node that holds its files.
pub fn observations(
    project: &Project,
    origin: &Origin,
    found: &mut [UnitFindings],
    deployment: &Deployment,
) -> (Vec<Observation>, Vec<Urn>) {
    let units = &*found;
    let mut observer = Observer::new(project, origin, units);
    let repository = Urn::repository(&origin.repo);
    observer.observations.push(origin.node(repository.clone(), Label::Repository, &origin.repo, stated()));
    observer.holders = units.iter().map(|unit| observer.unit(unit, &repository)).collect();
    for unit in units {
        let sources = project.units()[unit.unit].files.iter().filter(|file| project.summary(**file).is_some());
        sources.for_each(|file| drop(observer.file_in(*file)));
    }
    let places: Vec<_> = units.iter().map(|unit| Places::of(&unit.findings)).collect();
    for UnitFindings { unit, findings } in units {
        for finding in findings {
            match observer.owners_of_table(*unit, finding) {
                Some(owners) => {
                    owners.iter().for_each(|it| observer.script_access(*unit, finding, &units[*it], &places[*it]))
                }
                None => observer.finding(*unit, &places[*unit], finding),
            }
        }
    }
    observer.columns(units, &places);
    observer.add_bodies(found);
    let read: FxHashSet<&str> = found.iter().flat_map(|unit| &unit.findings).flat_map(Finding::variables).collect();
    for statement in deployment.statements(project, &|name| read.contains(name)) {
        let holder = statement.unit.map_or(repository.clone(), |unit| observer.unit_urn(unit));
        let grounding = Grounding::observed(statement.extractor, Basis::Stated, &[]);
        let claim = origin.claim(Claim { holder, actor: None, about: statement.about }, grounding);
        observer.state(Observation { env: statement.environment.map(str::to_owned), ..claim }, statement.site);
    }
    (observer.observations, observer.holders)
}

struct Observer<'a> {
    project: &'a Project,
    origin: &'a Origin,
    observations: Vec<Observation>,
    known: FxHashSet<Urn>,
    said: FxHashSet<(Urn, &'static str)>,
    claimed: FxHashSet<(Claim, &'static str)>,
    /// Most findings name a unit, a file and a function that others have named.
    units: Vec<Urn>,
    /// For each unit, what holds its files.
    holders: Vec<Urn>,
    workspace_roots: Vec<bool>,
    /// Filled only where there is such a root.
    tables_of_services: FxHashMap<TableName, BTreeSet<usize>>,
    files: Vec<Option<Urn>>,
    actors: FxHashMap<(usize, Symbol), Urn>,
    for_collections: FxHashMap<ExtractorId, bool>,
}

impl<'a> Observer<'a> {
    fn new(project: &'a Project, origin: &'a Origin, found: &[UnitFindings]) -> Self {
        let findings: usize = found.iter().map(|unit| unit.findings.len()).sum();
        let workspace_roots: Vec<_> = found.iter().map(|unit| is_workspace_root(project, unit)).collect();
        let tables_of_services =
            if workspace_roots.contains(&true) { tables_of_services(project, found) } else { FxHashMap::default() };
        // Room that is not used takes no memory, and growing would copy the list.
        let (observations, files) =
            (Vec::with_capacity(4 * (findings + project.file_count())), vec![None; project.file_count()]);
        let (known, said, claimed, units, actors, for_collections) = Default::default();
        let mut observer = Self {
            project,
            origin,
            observations,
            known,
            said,
            claimed,
            units,
            files,
            actors,
            for_collections,
            workspace_roots,
            tables_of_services,
            holders: Vec::new(),
        };
        for unit in found {
            let scope = observer.scope(unit.unit);
            observer.units.push(match kind_of(project, unit) {
                UnitKind::Service => Urn::service(scope),
                UnitKind::Library => Urn::new(Label::Library, scope, None, scope.service),
            });
        }
        observer
    }

    /// Observes a service or library, and returns what holds its files.
    fn unit(&mut self, found: &UnitFindings, repository: &Urn) -> Urn {
        let unit = &self.project.units()[found.unit];
        let is_workspace_root = self.workspace_roots[found.unit];
        let is_fact = |it: &Finding| match it.kind {
            Kind::Columns { .. } => false,
            Kind::Contract(_) | Kind::Consumption(_) => false,
            Kind::Invocation { .. } => !is_workspace_root,
            _ => it.kind != Kind::BlindSpot && self.owners_of_table(found.unit, it).is_none(),
        };
        let has_facts = found.findings.iter().any(is_fact);
        let has_source = unit.files.iter().any(|file| self.project.summary(*file).is_some());
        // The root of a monorepo has build scripts at most.
        let is_mere_root = unit.path.is_empty() && (self.project.units().len() > 1 || !has_source);
        if !has_facts && (is_mere_root || is_workspace_root || unit.files.is_empty()) {
            return repository.clone();
        }
        let (urn, path) = (self.unit_urn(found.unit), self.scope(found.unit).service);
        let label = if kind_of(self.project, found) == UnitKind::Library { Label::Library } else { Label::Service };
        let mut node = self.origin.node(urn.clone(), label, &unit.name, stated()).with("path", path);
        if let Some(language) = self.project.unread_language(unit) {
            node = node.with("unread", format!("it is written in {language}"));
        }
        let contains = self.origin.edge(EdgeType::Contains, repository.clone(), urn.clone(), stated());
        let mut names: Vec<_> = [&unit.folder_name].into_iter().chain(&unit.package).cloned().collect();
        names.extend(Some(unit.name.clone()).filter(|name| !names.contains(name)));
        let about = About::Service { folder: unit.path.clone(), names };
        let claim = self.origin.claim(Claim { holder: urn.clone(), actor: None, about }, stated());
        let place = unit.manifest.or(unit.files.first().copied()).map(|file| self.project.path(file));
        self.observations
            .extend([node, contains, claim].map(|it| if let Some(file) = place { it.in_file(file) } else { it }));
        urn
    }

    fn finding(&mut self, unit: usize, places: &Places, finding: &Finding) {
        let (scope, origin) = (self.scope(unit), self.origin);
        match &finding.kind {
            Kind::Endpoint { method, path, handler } => {
                self.endpoint(unit, Protocol::Http, method, path, handler, finding)
            }
            Kind::Operation { protocol, method, name, handler } => {
                self.endpoint(unit, *protocol, method, name, handler, finding)
            }
            Kind::Claim { about, by, payload } => {
                let mut about = (**about).clone();
                if let (About::Message(message), Some(payload)) = (&mut about, payload) {
                    message.payload =
                        Some(self.structure(unit, payload, &format!("{} payload", message.name), finding));
                }
                if let About::Connection(connection) = &mut about {
                    places.name(connection);
                }
                let actor = self.actor(unit, by.as_ref(), acting_site(finding));
                self.claim(unit, Some(actor), about, finding);
                // Linking makes the node, so what is in doubt about it is raised on the file.
                if !finding.certainty.flags.is_empty() {
                    let urn = self.file_in(finding.site.file);
                    let file = origin.node(urn, Label::SourceFile, self.project.path(finding.site.file), stated());
                    self.flagged(file, finding);
                }
            }
            Kind::Process { name, schedule, by } => {
                let (urn, actor) = (
                    Urn::new(Label::SystemProcess, scope, None, name),
                    self.actor(unit, by.as_ref(), acting_site(finding)),
                );
                let node = origin.node(urn.clone(), Label::SystemProcess, name, finding.grounding());
                let (node, from, to) = match schedule {
                    Some(schedule) => (node.with("kind", "schedule").with("schedule", schedule.as_str()), urn, actor),
                    None => (node.with("kind", "command"), actor, urn),
                };
                self.flagged(node, finding);
                self.state(origin.edge(EdgeType::Runs, from, to, finding.grounding()), finding.site);
            }
            Kind::Row { table, .. } | Kind::Table { table, .. } | Kind::Access { table, .. } => {
                let mut finding = Cow::Borrowed(finding);
                if finding.certainty.flags.iter().any(|flag| places.answers(&finding, flag)) {
                    let open = finding.certainty.flags.iter().filter(|flag| !places.answers(&finding, flag));
                    finding.to_mut().certainty.flags = open.cloned().collect();
                }
                places.of_table(&finding, table).iter().for_each(|place| self.table_finding(unit, place, &finding));
            }
            Kind::Invocation { from, to } => {
                let is_class = from.as_ref().is_some_and(|from| from.function.is_none());
                let kind = if is_class { EdgeType::Contains } else { EdgeType::Calls };
                let (from, to) =
                    (self.actor(unit, from.as_ref(), finding.site), self.actor(unit, Some(to), finding.site));
                self.state(origin.edge(kind, from, to, finding.grounding()), finding.site);
            }
            Kind::Columns { .. } => {}
            Kind::Contract(_) | Kind::Consumption(_) => {}
            Kind::BlindSpot => {
                let urn = self.file_in(finding.site.file);
                self.flagged(
                    origin.node(urn, Label::SourceFile, self.project.path(finding.site.file), finding.grounding()),
                    finding,
                );
            }
        }
    }

    /// For what a script at a workspace's root reads or writes: the services whose table that is.
    fn owners_of_table(&self, unit: usize, finding: &Finding) -> Option<BTreeSet<usize>> {
        let Kind::Access { table, .. } = &finding.kind else { return None };
        self.workspace_roots[unit].then(|| self.tables_of_services.get(&table.folded()).cloned())?
    }

    /// The script uses the service's table, and is no part of that service.
    fn script_access(&mut self, root: usize, finding: &Finding, owner: &UnitFindings, places: &Places) {
        let Kind::Access { verb, table, by } = &finding.kind else { return };
        let is_same = |it: &&TableName| it.name.eq_ignore_ascii_case(&table.name) && it.folded() == table.folded();
        let Some((own, table)) = owner.findings.iter().find_map(|it| Some((it, it.table().filter(is_same)?))) else {
            return;
        };
        let kind = if *verb == Verb::Reads { EdgeType::Reads } else { EdgeType::Writes };
        for Place { table, connection, .. } in places.of_table(own, table) {
            let urn = Urn::table(self.scope(owner.unit), connection.as_deref(), table.schema.as_deref(), &table.name);
            let actor = self.actor(root, by.as_ref(), acting_site(finding));
            self.state(self.origin.edge(kind, actor, urn, finding.grounding()), finding.site);
        }
    }

    fn table_finding(&mut self, unit: usize, place: &Place, finding: &Finding) {
        let (origin, table) = (self.origin, &place.table);
        let urn = Urn::table(self.scope(unit), place.connection.as_deref(), table.schema.as_deref(), &table.name);
        match &finding.kind {
            Kind::Row { structure, .. } => {
                let shape = self.structure(unit, structure, &table.name, finding);
                self.state(origin.edge(EdgeType::HasShape, urn, shape, finding.grounding()), finding.site);
            }
            Kind::Table { model, columns, .. } => {
                self.table(unit, &urn, place, finding, None);
                if model.is_none() && !columns.is_empty() {
                    let fields = columns.iter().map(|column| (column.name.clone(), column.kind.clone())).collect();
                    let structure = Structure { class: None, fields, uses: Vec::new() };
                    let shape = self.structure(unit, &structure, &format!("{} row", table.name), finding);
                    self.state(origin.edge(EdgeType::HasShape, urn.clone(), shape, finding.grounding()), finding.site);
                }
                let definer = self.actor(unit, model.as_ref(), finding.site);
                self.state(origin.edge(EdgeType::Defines, definer, urn, finding.grounding()), finding.site);
            }
            Kind::Access { verb, by, .. } => {
                let (access, kind) = match verb {
                    Verb::Reads => (Access::Reads, EdgeType::Reads),
                    Verb::Writes => (Access::Writes, EdgeType::Writes),
                };
                self.table(unit, &urn, place, finding, Some(access));
                let actor = self.actor(unit, by.as_ref(), acting_site(finding));
                self.state(origin.edge(kind, actor, urn, finding.grounding()), finding.site);
            }
            _ => {}
        }
    }

    fn endpoint(
        &mut self,
        unit: usize,
        protocol: Protocol,
        method: &str,
        path: &str,
        handler: &Option<Symbol>,
        finding: &Finding,
    ) {
        let (urn, origin) = (Urn::endpoint(self.scope(unit), method, path), self.origin);
        let node = origin.node(urn.clone(), Label::ApiEndpoint, format!("{method} {path}"), finding.grounding());
        let node = node.with("protocol", protocol.as_str()).with("direction", "inbound");
        let guarding = finding.guarding.as_deref().cloned().unwrap_or_default();
        let node = match self.is_first(&urn, "auth") {
            true => node
                .with("auth", guarding.auth.as_str())
                .with("middleware", guarding.middleware)
                .with("refusedBy", guarding.refused_by),
            false => node,
        };
        self.flagged(node.with("method", method).with("path", path), finding);
        for code in &guarding.code {
            let code = self.actor(unit, Some(code), finding.site);
            self.state(origin.edge(EdgeType::PassesThrough, urn.clone(), code, finding.grounding()), finding.site);
        }
        let is_first = self.is_first(&urn, finding.grounding().quality().as_str());
        if is_first {
            let interface = self.interface(unit, protocol, finding);
            self.state(origin.edge(EdgeType::HasEndpoint, interface, urn.clone(), finding.grounding()), finding.site);
            let about =
                About::Serves { endpoint: urn.clone(), protocol, method: method.to_owned(), path: path.to_owned() };
            self.claim(unit, None, about, finding);
        }
        // A contract states the endpoint, and handles nothing.
        if handler.is_some() || is_first {
            let handler = self.actor(unit, handler.as_ref(), finding.site);
            self.state(origin.edge(EdgeType::HandledBy, urn, handler, finding.grounding()), finding.site);
        }
    }

    fn structure(&mut self, unit: usize, structure: &Structure, unnamed: &str, finding: &Finding) -> Urn {
        let name = structure.class.as_ref().map_or(unnamed.to_owned(), Symbol::to_string);
        let site = structure.class.as_ref().map_or(finding.site, |class| class.site);
        let declared_in = match (&structure.class, &finding.kind) {
            // Each place that sends an object literal has a shape of its own.
            (None, Kind::Claim { by: Some(by), .. }) => format!("{}#{by} ", self.project.path(site.file)),
            (None, Kind::Claim { .. }) | (Some(_), _) => format!("{}#", self.project.path(site.file)),
            (None, _) => String::new(),
        };
        let urn = Urn::new(Label::DataStructure, self.scope(unit), None, &(declared_in + &name));
        if self.known.insert(urn.clone()) {
            let field = |(name, kind): &(String, String)| {
                if kind.is_empty() { name.clone() } else { format!("{name}: {kind}") }
            };
            let usage =
                |(name, site): &(String, Site)| format!("{name} {}:{}", self.project.path(site.file), site.line);
            let node = self.origin.node(urn.clone(), Label::DataStructure, name, finding.grounding());
            let node = node.with("fields", structure.fields.iter().map(field).collect::<Vec<_>>());
            self.state(node.with("uses", structure.uses.iter().map(usage).collect::<Vec<_>>()), site);
        }
        urn
    }

    fn claim(&mut self, unit: usize, actor: Option<Urn>, about: About, finding: &Finding) {
        if finding.certainty.is_rejected {
            return;
        }
        let claim = Claim { holder: self.unit_urn(unit), actor, about };
        let is_moot = finding.certainty.is_moot;
        self.state(Observation { is_moot, ..self.origin.claim(claim, finding.grounding()) }, finding.site);
    }

    /// Whether this is the first time that something is said of a node.
    fn is_first(&mut self, urn: &Urn, said: &'static str) -> bool {
        self.said.insert((urn.clone(), said))
    }

    /// A table's witnesses are its definitions. One that has none is witnessed by its first use at each tier.
    fn table(&mut self, unit: usize, urn: &Urn, place: &Place, finding: &Finding, access: Option<Access>) {
        let (table, tier) = (&place.table, finding.grounding().quality().as_str());
        let is_first = self.is_first(urn, tier);
        if !finding.certainty.flags.iter().any(|flag| flag.code == ReviewCode::UNRESOLVED_TABLE) {
            let name = table.schema.iter().chain([&table.name]).cloned().collect::<Vec<_>>().join(".");
            let is_collection =
                *self.for_collections.entry(finding.extractor.clone()).or_insert_with_key(is_for_collections);
            let used = TableUse { table: urn.clone(), name, is_collection, access };
            // What acts for a table is the datastore that it is reached through, with the database that is selected there.
            let datastore = |(name, database): &(String, String)| {
                Urn::new(Label::Datastore, self.scope(unit), Some(name), database)
            };
            let actor = place.datastore.as_ref().map(datastore);
            let claim = Claim { holder: self.unit_urn(unit), actor, about: About::Table(used) };
            if self.claimed.insert((claim.clone(), tier)) {
                self.claim(unit, claim.actor, claim.about, finding);
            }
        }
        if access.is_none() || is_first {
            let node = self.origin.node(urn.clone(), Label::DataContainer, &table.name, finding.grounding());
            self.flagged(
                if let Some(schema) = &table.schema { node.with("schema", schema.as_str()) } else { node },
                finding,
            );
        }
    }

    /// The service's own API, witnessed by its first endpoint at each tier.
    fn interface(&mut self, unit: usize, protocol: Protocol, finding: &Finding) -> Urn {
        let urn = Urn::interface(self.scope(unit), protocol.as_str());
        if self.is_first(&urn, finding.grounding().quality().as_str()) {
            let name = format!("{} {} API", self.project.units()[unit].name, protocol.shown());
            let node = self.origin.node(urn.clone(), Label::ApiInterface, name, finding.grounding());
            self.state(node.with("protocol", protocol.as_str()).with("direction", "inbound"), finding.site);
            self.state(
                self.origin.edge(EdgeType::Exposes, self.unit_urn(unit), urn.clone(), finding.grounding()),
                finding.site,
            );
        }
        urn
    }

    /// The function or class, or else the file. It is scoped by the service that it acts for.
    fn actor(&mut self, unit: usize, symbol: Option<&Symbol>, site: Site) -> Urn {
        let Some(symbol) = symbol else { return self.file_in(site.file) };
        if let Some(known) = self.actors.get(&(unit, symbol.clone())) {
            return known.clone();
        }
        let (scope, path) = (self.scope(unit), self.project.path(symbol.site.file));
        let name = symbol.to_string();
        let (urn, label) = match symbol.function {
            Some(_) => (Urn::function(scope, path, &name), Label::Function),
            None => (Urn::class(scope, path, &name), Label::Class),
        };
        if self.known.insert(urn.clone()) {
            self.state(self.origin.node(urn.clone(), label, name, stated()), symbol.site);
            let file = self.file_in(symbol.site.file);
            self.state(self.origin.edge(EdgeType::Contains, file, urn.clone(), stated()), symbol.site);
        }
        self.actors.insert((unit, symbol.clone()), urn.clone());
        urn
    }

    fn file_in(&mut self, file: FileId) -> Urn {
        if let Some(known) = &self.files[file.index()] {
            return known.clone();
        }
        let (path, unit) = (self.project.path(file), self.project.unit_of(file));
        let scope = unit.map_or(Scope { repo: &self.origin.repo, service: "" }, |unit| self.scope(unit));
        let urn = Urn::file(scope, path);
        self.observations.push(self.origin.node(urn.clone(), Label::SourceFile, path, stated()).in_file(path));
        let holder = unit.map_or_else(|| Urn::repository(&self.origin.repo), |unit| self.holders[unit].clone());
        self.observations.push(self.origin.edge(EdgeType::Contains, holder, urn.clone(), stated()).in_file(path));
        self.files[file.index()].insert(urn).clone()
    }

    fn flagged(&mut self, mut observation: Observation, finding: &Finding) {
        observation.flags.clone_from(&finding.certainty.flags);
        observation.is_moot = finding.certainty.is_moot && !observation.flags.is_empty();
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
        self.units[unit].clone()
    }
}

/// A declaration stands in one file, and speaks for another.
fn acting_site(finding: &Finding) -> Site {
    if finding.certainty.basis == Basis::Declared { finding.origin } else { finding.site }
}

fn is_for_collections(extractor: &ExtractorId) -> bool {
    let of_mongodb = |language| {
        cr_extractors::packs::built_in(language).is_ok_and(|packs| {
            packs.iter().any(|it| it.id == *extractor && it.technology.as_deref() == Some("mongodb"))
        })
    };
    matches!(cr_rules::format::languages_of(extractor.name()), [language] if of_mongodb(*language))
}

fn stated() -> Grounding {
    Grounding::observed(STRUCTURE, Basis::Stated, &[])
}
