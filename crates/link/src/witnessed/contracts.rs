//! A contract against its implementation: the code contradicts an endpoint that only the contract has.

use cr_graph::claim::{About, Declaration};
use cr_graph::{Label, positional};
use cr_grounding::{Basis, ExtractorId, Grounding};

use crate::output::{Output, Stated};
use crate::repository::Holder;

const ID: ExtractorId = ExtractorId::new("contract-check@v1");

pub fn observe(holder: &Holder, output: &mut Output) {
    let is_contract = |it: &Stated| it.at.grounding.extractor().name() == "openapi";
    let routes = || {
        holder.claims.iter().filter_map(|stated| match &stated.claim.about {
            About::Serves { endpoint, method, path, .. } => Some((stated, endpoint, method, path)),
            _ => None,
        })
    };
    // The contract's extractor doubts exactly those endpoints for which it found no code.
    let unserved = routes().filter(|(it, ..)| is_contract(it) && matches!(it.at.grounding.basis(), Basis::Naming(_)));
    for (_, urn, method, path) in unserved {
        let name = format!("{method} {path}");
        let is_declared = holder.declarations.iter().any(|(it, _)| {
            matches!(it, Declaration::Fact(fact) if fact.names(Label::ApiEndpoint, &name) && fact.is_within(urn))
        });
        let code = || routes().filter(|(it, ..)| !is_contract(it));
        if is_declared || code().any(|(_, served, ..)| served == urn) {
            continue;
        }
        let (stated, because) = match code().find(|(.., served)| positional(served) == positional(path)) {
            Some((stated, _, other, _)) => {
                (stated, format!("the code serves this path with {other}, and not with {method}"))
            }
            None => match code().next() {
                Some((stated, ..)) => (stated, "no route of the service's code has this path".to_owned()),
                None => continue,
            },
        };
        let node = stated.node(urn, Label::ApiEndpoint, &name, &Grounding::observed(ID, Basis::Stated, &[]));
        output.add(node.with("because", because).contradicting(), None);
    }
}
