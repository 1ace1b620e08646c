//! Contracts: OpenAPI, AsyncAPI, protobuf and GraphQL SDL.
//!
//! A contract in a service's folder may be its own, a copy of another's, or out of date. So it adds a witness to what
//! the code serves, and stands alone only where the code cannot be read.

mod asyncapi;
mod openapi;
mod schemas;

use std::collections::{BTreeSet, HashMap, HashSet};

use cr_formats::yaml::{self, Node};
use cr_formats::{graphql, protobuf};
use cr_graph::claim::Protocol;
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, Unit, paths};
use cr_resolve::Site;

use cr_rules::findings::{Finding, Kind};

const PROTOBUF: ExtractorId = ExtractorId::new("protobuf@v1");
const SDL: ExtractorId = ExtractorId::new("graphql-sdl@v1");
const GRAPHQL_SERVERS: [&str; 12] = [
    "@apollo/server",
    "apollo-server",
    "apollo-server-express",
    "graphql-yoga",
    "mercurius",
    "express-graphql",
    "@nestjs/graphql",
    "ariadne",
    "strawberry-graphql",
    "graphene",
    "nuwave/lighthouse",
    "webonyx/graphql-php",
];

/// Each list is in the order of the units.
#[derive(Default)]
pub struct Contracts {
    services: Vec<(FileId, protobuf::Service)>,
    /// Indexes into `services`, by their names without the package.
    by_name: HashMap<String, Vec<usize>>,
    schemas: Vec<(FileId, Vec<graphql::Field>)>,
    documents: Vec<(FileId, Node)>,
    pub warnings: Vec<String>,
}

impl Contracts {
    pub fn read(project: &Project) -> Self {
        let mut contracts = Self::default();
        for file in project.units().iter().flat_map(|unit| unit.files.iter().copied()) {
            let (path, text) = (project.path(file), || project.read(file).unwrap_or_default());
            let is_named_so = || {
                ["api", "swagger", "spec"]
                    .iter()
                    .any(|word| path.to_ascii_lowercase().rsplit('/').take(2).any(|it| it.contains(word)))
            };
            match paths::extension(path) {
                "proto" => contracts.add_services(project, file, &text()),
                "graphql" | "graphqls" | "gql" => contracts.add_schema(project, file, &text()),
                "yaml" | "yml" | "json" if is_named_so() => contracts.add_document(project, file, &text()),
                _ => {}
            }
        }
        for (index, (_, service)) in contracts.services.iter().enumerate() {
            contracts.by_name.entry(unqualified(&service.name).to_owned()).or_default().push(index);
        }
        contracts
    }

    /// The full name of a method. Nothing if the service is known and has no such method.
    pub fn grpc_method(&self, service: &str, method: &str) -> Option<String> {
        let mut known = self.grpc_services(service).peekable();
        if known.peek().is_none() {
            return Some(format!("{service}/{}", heck::AsUpperCamelCase(method)));
        }
        let is_same = |name: &str| name.replace('_', "").eq_ignore_ascii_case(&method.replace('_', ""));
        known.find_map(|it| {
            it.methods.iter().find(|(name, _)| is_same(name)).map(|(name, _)| format!("{}/{name}", it.name))
        })
    }

    pub fn grpc_methods(&self, service: &str) -> Option<Vec<String>> {
        Some(self.grpc_services(service).next()?.methods.iter().map(|(name, _)| name.clone()).collect())
    }

    pub fn grpc_routes(&self, service: &str) -> Vec<protobuf::HttpRule> {
        self.grpc_services(service).next().map(|it| it.routes.clone()).unwrap_or_default()
    }

    /// What the contracts add to the findings of a unit's code.
    pub fn findings(&self, project: &Project, unit: &Unit, found: &[Finding]) -> Vec<Finding> {
        let served = |wanted: Protocol| -> HashSet<&str> {
            let names = found.iter().filter_map(|it| match &it.kind {
                Kind::Operation { protocol, name, .. } if *protocol == wanted => Some(name.as_str()),
                _ => None,
            });
            names.collect()
        };
        let (methods, root_fields) = (served(Protocol::Grpc), served(Protocol::Graphql));
        let mut findings = Vec::new();
        let mut operation = |protocol: Protocol, method: &str, name: String, extractor: &ExtractorId, site: Site| {
            findings.push(Finding::new(
                Kind::Operation { protocol, method: method.to_owned(), name, handler: None },
                extractor,
                site,
            ));
        };
        let own = owned_by(project, unit, &self.services);
        let has_own_copy = |name: &str| self.services[own.clone()].iter().any(|(_, it)| it.name == name);
        let names: HashSet<&str> = methods.iter().filter_map(|it| Some(it.rsplit_once('/')?.0)).collect();
        let others = names.into_iter().filter(|name| !has_own_copy(name));
        let others = others.flat_map(|name| self.namesakes(name).filter(move |it| self.services[*it].1.name == name));
        for (file, service) in BTreeSet::from_iter(others.chain(own.clone())).into_iter().map(|it| &self.services[it]) {
            for (method, line) in &service.methods {
                let name = format!("{}/{method}", service.name);
                if methods.contains(name.as_str()) {
                    operation(Protocol::Grpc, "RPC", name, &PROTOBUF, Site { file: *file, line: *line });
                }
            }
        }
        let is_server = GRAPHQL_SERVERS.iter().any(|name| unit.dependencies.contains(*name));
        for (file, fields) in &self.schemas[owned_by(project, unit, &self.schemas)] {
            for field in fields.iter().filter(|field| is_server || root_fields.contains(field.name.as_str())) {
                operation(
                    Protocol::Graphql,
                    field.root.as_str(),
                    field.name.clone(),
                    &SDL,
                    Site { file: *file, line: field.line },
                );
            }
        }
        for (file, document) in &self.documents[owned_by(project, unit, &self.documents)] {
            findings.extend(match document.get("asyncapi") {
                Some(_) => asyncapi::findings(*file, document),
                None => openapi::findings(project, unit, *file, document, found),
            });
        }
        findings
    }

    fn grpc_services(&self, name: &str) -> impl Iterator<Item = &protobuf::Service> {
        let suffix = format!(".{name}");
        self.namesakes(name)
            .map(|index| &self.services[index].1)
            .filter(move |it| it.name == suffix[1..] || it.name.ends_with(&suffix))
    }

    fn namesakes(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.by_name.get(unqualified(name)).into_iter().flatten().copied()
    }

    fn add_services(&mut self, project: &Project, file: FileId, text: &str) {
        match protobuf::unbalanced(text) {
            Some(line) => project.note_malformed(file, line, "a brace has no partner"),
            None => self.services.extend(protobuf::services(text).into_iter().map(|it| (file, it))),
        }
    }

    fn add_schema(&mut self, project: &Project, file: FileId, text: &str) {
        match graphql::root_fields(text) {
            Ok(fields) => self.schemas.push((file, fields)),
            Err(error) if text.contains("type Query") => {
                let path = project.path(file);
                project.note_malformed(file, 1, "it is no valid GraphQL");
                self.warnings.push(format!("{path}: {error}; the schema is left out until it is mended"))
            }
            // A file of operations.
            Err(_) => {}
        }
    }

    fn add_document(&mut self, project: &Project, file: FileId, text: &str) {
        const KEYS: [&str; 3] = ["openapi", "swagger", "asyncapi"];
        let has_key = |key: &&str| {
            text.contains(&format!("\"{key}\"")) || text.lines().any(|line| line.starts_with(&format!("{key}:")))
        };
        if !KEYS.iter().any(has_key) {
            return;
        }
        match yaml::documents(text) {
            Ok(documents) => {
                let is_contract = |document: &Node| {
                    KEYS.iter().any(|key| document.get(key).is_some_and(|it| it.scalar_text().is_some()))
                };
                self.documents.extend(documents.into_iter().filter(is_contract).map(|document| (file, document)));
            }
            Err(yaml::Error { line, message, .. }) => {
                project.note_malformed(file, line, &message);
                let path = project.path(file);
                self.warnings.push(format!("{path}:{line}: {message}; the contract is left out until it is mended"));
            }
        }
    }
}

fn owned_by<T>(project: &Project, unit: &Unit, list: &[(FileId, T)]) -> std::ops::Range<usize> {
    let own = unit.files.first().and_then(|file| project.unit_of(*file));
    list.partition_point(|(file, _)| project.unit_of(*file) < own)
        ..list.partition_point(|(file, _)| project.unit_of(*file) <= own)
}

fn unqualified(service: &str) -> &str {
    service.rsplit('.').next().unwrap_or(service)
}

/// What a `$ref` within the document points at; any other node is itself.
fn resolve<'a>(document: &'a Node, node: &'a Node) -> &'a Node {
    let pointer = node.get("$ref").and_then(Node::as_str).and_then(|it| it.strip_prefix("#/"));
    let target = pointer.and_then(|it| {
        it.split('/').try_fold(document, |node, key| node.get(&key.replace("~1", "/").replace("~0", "~")))
    });
    target.unwrap_or(node)
}
