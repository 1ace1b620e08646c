//! One service's HTTP endpoints as an OpenAPI 3.1 document. What the graph does not know is left open, or stands under
//! an `x-cr-` key.

mod operation;
mod schema;
mod template;

use std::collections::{BTreeMap, HashSet};

use cr_graph::{Fact, Label, Node, Urn, positional};
use cr_grounding::FactKind;
use cr_store::{Selection, Store};
use serde_json::{Map, Value, json};

use self::template::Template;
use crate::{Candidate, Error, Filter, find, gaps};

const DESCRIPTION: &str = "Read from the code by cr. A schema has the fields that are known: there may be others, and \
    any may be null. An operation without `security` may still need credentials. Headers, most query parameters, status \
    codes and the media types of requests are not known.";

/// The methods for which a Path Item has a field.
const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

#[derive(Debug)]
pub struct OpenApi {
    pub document: Value,
    /// What a tool that ignores `x-` keys will not see.
    pub warnings: Vec<String>,
}

impl OpenApi {
    /// Without a name, the service is the only one that serves HTTP.
    pub fn of(store: &dyn Store, service: Option<&str>, filter: &Filter) -> Result<Self, Error> {
        let filter = filter.resolved(store)?;
        let service = chosen(store, service, &filter)?;
        let (repo, mut warnings) = (service.urn.repo(), Vec::new());
        let facts = store.facts(Selection::Repository(&repo))?.facts;
        let own = facts.iter().filter(|it| folders_serving(it).any(|it| it == folder(&service.urn)));
        let (mut endpoints, others): (Vec<_>, Vec<_>) = own.partition(|it| is_http(it));
        if endpoints.is_empty() {
            return Err(Error::ServesNoHttp(Some(service.name)));
        }
        let served = endpoints.len();
        endpoints.retain(|it| filter.accepts(it, &[]));
        endpoints.sort_by_key(|it| (text(it, "path"), text(it, "method")));

        let mut by_path: BTreeMap<String, (Template, Map<String, Value>)> = BTreeMap::new();
        let (mut unresolved, mut extended) = (Vec::new(), 0);
        for endpoint in &endpoints {
            let Some(own) = Template::parse(text(endpoint, "path")) else {
                unresolved.push(operation::unresolved(endpoint));
                continue;
            };
            // Paths that differ only in the names of their parameters are one path to OpenAPI.
            let (template, item) = by_path.entry(positional(&own.path)).or_insert_with(|| {
                let parameters = (!own.names.is_empty()).then(|| ("parameters".to_owned(), own.parameters()));
                (own, Map::from_iter(parameters))
            });
            let key = match text(endpoint, "method").to_lowercase() {
                method if METHODS.contains(&method.as_str()) => method,
                method => {
                    extended += 1;
                    format!("x-cr-{}-method", method.replace('*', "any"))
                }
            };
            item.insert(key, operation::of(endpoint, template));
        }

        let gaps = gaps_of(&facts, &service.urn);
        let counted = [
            (extended, "endpoints that take any method, or an unusual one, are under `x-cr-…-method`"),
            (unresolved.len(), "endpoints whose path is not wholly known are under `x-cr-unresolved`"),
            (gaps.len(), "places that could hide endpoints or fields are under `x-cr-gaps`"),
            (others.len(), "GraphQL and gRPC endpoints are left out"),
            (served - endpoints.len(), "endpoints below the tier are left out"),
        ];
        warnings.extend(counted.iter().filter(|it| it.0 > 0).map(|(number, what)| format!("{what}: {number}")));

        let commit = store.repository(&repo)?.and_then(|it| it.commit);
        let mut document = json!({
            "openapi": "3.1.0",
            "info": {
                "title": service.name,
                "version": commit.as_deref().unwrap_or("unknown"),
                "description": DESCRIPTION,
                "x-cr-urn": service.urn,
            },
            "paths": Map::from_iter(by_path.into_values().map(|(template, item)| (template.path, item.into()))),
        });
        if endpoints.iter().any(|it| text(it, "auth") == "required") {
            document["components"] = json!({ "securitySchemes": operation::security_schemes() });
        }
        for (key, list) in [("x-cr-unresolved", unresolved), ("x-cr-gaps", gaps)] {
            if !list.is_empty() {
                document[key] = list.into();
            }
        }
        Ok(Self { document, warnings })
    }
}

fn chosen(store: &dyn Store, name: Option<&str>, filter: &Filter) -> Result<Node, Error> {
    let of_services = Filter { labels: vec![Label::Service], repo: filter.repo.clone(), ..Filter::default() };
    let facts = match name {
        Some(name) => return find(store, name, &of_services)?.fact.node().cloned().ok_or(Error::ServesNoHttp(None)),
        None => store.facts(Selection::Labelled(&[Label::Service, Label::ApiEndpoint]))?.facts,
    };
    let serving: HashSet<_> = facts.iter().filter(|it| is_http(it)).flat_map(folders_serving).collect();
    let services = facts.iter().filter(|it| of_services.accepts(it, it.label().as_slice())).filter_map(Fact::node);
    match Vec::from_iter(services.filter(|it| serving.contains(&folder(&it.urn))))[..] {
        [] => Err(Error::ServesNoHttp(None)),
        [only] => Ok(only.clone()),
        ref several => Err(Error::SeveralServeHttp(several.iter().copied().map(Candidate::of).collect())),
    }
}

/// The repository and the service's folder in it.
fn folder(urn: &Urn) -> (String, String) {
    (urn.repo().into_owned(), urn.service_path().into_owned())
}

/// An endpoint also has the URNs of the calls that were welded into it.
fn folders_serving(fact: &Fact) -> impl Iterator<Item = (String, String)> {
    let is_served = text(fact, "direction") == "inbound";
    fact.urns().filter(move |it| is_served && it.as_str().starts_with("cr:endpoint:")).map(|it| folder(&it))
}

fn is_http(endpoint: &Fact) -> bool {
    text(endpoint, "protocol") == "http"
}

fn gaps_of(facts: &[Fact], service: &Urn) -> Vec<Value> {
    let is_near = |fact: &&Fact| {
        let at = fact.key().anchor();
        fact.label() != Some(Label::ApiEndpoint) && (at.service_path().is_empty() || folder(at) == folder(service))
    };
    let mut gaps: Vec<_> = facts.iter().filter(is_near).flat_map(gaps::on).collect();
    gaps.retain(|it| it.could_hide(FactKind::Endpoints) || it.could_hide(FactKind::Fields));
    gaps.sort();
    gaps.dedup();
    gaps.iter().map(|it| json!({ "reason": it.reason(), "place": place(it.file.as_deref(), it.line) })).collect()
}

fn place(file: Option<&str>, line: Option<u32>) -> Option<String> {
    Some(format!("{}{}", file?, line.map(|it| format!(":{it}")).unwrap_or_default()))
}

fn text<'f>(fact: &'f Fact, key: &str) -> &'f str {
    fact.properties().get(key).and_then(|it| it.as_str()).unwrap_or_default()
}
