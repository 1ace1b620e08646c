//! OpenAPI 2 and 3.

use std::collections::HashMap;

use cr_formats::route::{self, Syntax};
use cr_formats::yaml::Node;
use cr_graph::positional;
use cr_grounding::{ExtractorId, Flag, Looseness, ReviewCode};
use cr_project::{FileId, Project, Unit, paths};
use cr_resolve::Site;

use super::resolve;
use cr_rules::findings::{Finding, Kind};

const ID: ExtractorId = ExtractorId::new("openapi@v2");
const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
/// Libraries that make a service's routes from its contract.
const CONTRACT_FIRST: [&str; 6] =
    ["connexion", "express-openapi", "openapi-backend", "oas3-tools", "swagger-express-mw", "fastify-openapi-glue"];
/// Those that are not read, and those whose routes a build often writes from the contract.
const UNREAD_LANGUAGES: [&str; 9] = ["go", "java", "kt", "cs", "rb", "rs", "scala", "ex", "cpp"];

pub fn findings(project: &Project, unit: &Unit, file: FileId, document: &Node, found: &[Finding]) -> Vec<Finding> {
    let mut served: HashMap<String, Vec<(&str, &str)>> = HashMap::new();
    for finding in found {
        if let Kind::Endpoint { method, path, .. } = &finding.kind {
            served.entry(positional(path)).or_default().push((method.as_str(), path.as_str()));
        }
    }
    let (base, mut matched, mut unmatched) = (base_path(document), Vec::new(), Vec::new());
    let mut bodies = Vec::new();
    for (pattern, item) in
        document.get("paths").into_iter().flat_map(Node::entries).filter(|(it, _)| it.starts_with('/'))
    {
        let canonical = |pattern: &str| route::expand(pattern, Syntax::Braces).pop().unwrap_or_default();
        let (whole, relative) = (canonical(&format!("{base}{pattern}")), positional(&canonical(pattern)));
        for (method, operation) in resolve(document, item).entries().filter(|(method, _)| METHODS.contains(method)) {
            let method = method.to_uppercase();
            let at = |wanted: &str| served.get(wanted)?.iter().find(|(its, _)| *its == method || *its == "*");
            let endpoint = |method: &str, path: &str| {
                let kind = Kind::Endpoint { method: method.to_owned(), path: path.to_owned(), handler: None };
                Finding::new(kind, &ID, Site { file, line: operation.key_line })
            };
            // A gateway may add the base path, so that the code never sees it.
            let served = at(&positional(&whole)).or_else(|| at(&relative));
            let (its_method, its_path) = served.copied().unwrap_or((&method, &whole));
            let contract = super::schemas::contract(document, operation, its_method, its_path);
            let site = Site { file, line: operation.key_line };
            bodies.extend(contract.map(|it| Finding::new(Kind::Contract(Box::new(it)), &ID, site)));
            match served {
                Some((method, path)) => matched.push(endpoint(method, path)),
                None => unmatched.push(endpoint(&method, &whole)),
            }
        }
    }
    let is_unread = served.is_empty()
        && unit.files.iter().any(|file| UNREAD_LANGUAGES.contains(&paths::extension(project.path(*file))));
    if is_unread || CONTRACT_FIRST.iter().any(|library| unit.dependencies.contains(*library)) {
        return [matched, unmatched, bodies].concat();
    }
    // A contract that the code mostly does not serve is another service's.
    if matched.len() < unmatched.len() {
        return Vec::new();
    }
    for finding in &mut unmatched {
        finding.certainty.doubt(Looseness::Loose, Some(Flag::new(ReviewCode::CONTRACT_WITHOUT_CODE, "")));
    }
    [matched, unmatched, bodies].concat()
}

fn base_path(document: &Node) -> String {
    let server = document.get("servers").and_then(|servers| servers.items().next());
    let url =
        server.and_then(|it| it.get("url")).or(document.get("basePath")).and_then(Node::as_str).unwrap_or_default();
    let variables = server.and_then(|it| it.get("variables")).into_iter().flat_map(Node::entries);
    let url = variables.fold(url.to_owned(), |url, (name, variable)| {
        url.replace(&format!("{{{name}}}"), variable.get("default").and_then(Node::scalar_text).unwrap_or_default())
    });
    let after_scheme = url.split_once("//").map_or(&*url, |(_, rest)| rest);
    after_scheme.find('/').map_or("", |at| &after_scheme[at..]).trim_end_matches('/').to_owned()
}
