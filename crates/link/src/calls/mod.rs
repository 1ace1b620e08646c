//! Calls between services: the host is resolved first, and the path matched second.

pub mod endpoints;
pub mod request;
mod routes;
mod routing;

use cr_graph::claim::{About, Call, Protocol};
use cr_graph::{EdgeType, Label, Scope, Urn};
use cr_grounding::{Basis, Grounding, Looseness, Quality, RegistryKind, ReviewCode};
use rustc_hash::FxHashMap;

use self::endpoints::Endpoint;
pub use self::endpoints::take_notes;
use self::request::Request;
use self::routing::{Destination, Router};
use crate::declared;
use crate::fill::{best_variants, doubted};
use crate::holder::Holder;
use crate::output::{Output, Stated, derived};
use crate::placement::WorkloadNote;

pub fn observe(holder: &Holder, output: &mut Output) {
    let is_script = |it: &Stated| it.at.grounding.extractor().name().ends_with("-ts");
    let has_pages = holder.claims.iter().any(|it| matches!(it.claim.about, About::Serves { .. }))
        && !holder.claims.iter().any(|it| matches!(it.claim.about, About::Serves { .. }) && is_script(it));
    // Many places call one URL.
    let mut routed = FxHashMap::default();
    for &stated in &holder.claims {
        let About::Call(call) = &stated.claim.about else { continue };
        let is_from_page = has_pages && is_script(&stated);
        let variants = routed.entry((call, is_from_page)).or_insert_with(|| route(holder, call, is_from_page));
        for (request, destination) in &*variants {
            observe_call(holder, stated, call, request, destination.as_ref(), output);
        }
    }
}

/// What a call becomes wherever the holder runs, each with where it leads.
fn route(holder: &Holder, call: &Call, is_from_page: bool) -> Vec<(Request, Option<Destination>)> {
    let variants = holder.placements.iter().map(|placement| {
        let request = Request { is_from_page, ..Request::new(call, placement, holder.reader) };
        let destination = Router { holder, placement }.destination(&request);
        (request, destination)
    });
    best_variants(variants, |(request, destination)| u8::from(request.has_known_host() || destination.is_some()))
}

fn observe_call(
    holder: &Holder,
    stated: Stated,
    call: &Call,
    request: &Request,
    destination: Option<&Destination>,
    output: &mut Output,
) {
    let Some(destination) = destination else { return observe_outbound(holder, stated, request, false, output) };
    let own = request.url.grounding(&stated.at.grounding).quality().min(destination.ceiling);
    let env = request.url.env.as_deref().or(destination.env.as_deref());
    for endpoint in &destination.endpoints {
        let grounding = derived(own, endpoint.quality, destination.footing);
        let edge = stated.edge(EdgeType::Calls, stated.actor(), &endpoint.urn, &grounding);
        output.add(if destination.is_routed { edge.with("routed", true) } else { edge }, env);
    }
    if destination.endpoints.is_empty() || destination.ceiling < Quality::Medium {
        observe_outbound(holder, stated, request, destination.ceiling >= Quality::Medium, output);
    }
    let is_rejected = |it: &Endpoint| {
        declared::is_rejected(holder, Label::ApiEndpoint, &format!("{} {}", it.method, it.path), Some(EdgeType::Calls))
    };
    let stands = destination.endpoints.is_empty() || !destination.endpoints.iter().all(is_rejected);
    if stands && holder.is_service() && destination.service != *holder.urn {
        destination.workload.iter().for_each(|workload| observe_unseen_service(stated, workload, output));
        let served = destination.endpoints.iter().map(|endpoint| endpoint.quality).max();
        let grounding = derived(own, served.unwrap_or(own), destination.footing);
        output.add(stated.depends_on(&destination.service, call.protocol.as_str(), &grounding), env);
    }
}

/// An endpoint that nobody is seen to serve, within the interface of its host.
fn observe_outbound(holder: &Holder, stated: Stated, request: &Request, is_placed: bool, output: &mut Output) {
    let (host, protocol, env) = (&request.address.host, request.protocol, request.url.env.as_deref());
    let is_open = request.address.has_open_host() && !is_placed;
    let grounding = match protocol {
        Protocol::Http if !request.has_known_path() => doubted(&stated.at.grounding, Looseness::Loose),
        // What stands for the host may hold the start of the path too.
        Protocol::Http if request.may_lack_prefix() => doubted(&stated.at.grounding, Looseness::Tight),
        Protocol::Http => request.url.grounding(&stated.at.grounding),
        _ => stated.at.grounding.clone(),
    };
    let urn = holder.scoped(|scope| Urn::outbound_endpoint(scope, Some(host), &request.method, &request.path));
    let name = format!("{} {}", request.method, request.path);
    let mut node = stated.node(&urn, Label::ApiEndpoint, &name, &grounding).with("protocol", protocol.as_str());
    node = node.with("direction", "outbound").with("method", &*request.method).with("path", &*request.path);
    if !host.is_empty() {
        node = node.with("host", host.as_str());
    }
    if !request.has_known_path() && !is_open {
        node = node.flagged(ReviewCode::UNRESOLVED_CALL, &request.url.text);
    }
    output.add(node, env);
    output.add(stated.edge(EdgeType::Calls, stated.actor(), &urn, &grounding), env);
    if host.is_empty() {
        return;
    }

    let interface = holder.scoped(|scope| Urn::new(Label::ApiInterface, scope, Some(protocol.as_str()), host));
    let of_host = if is_open {
        doubted(&stated.at.grounding, Looseness::Tight)
    } else {
        request.url.grounding(&stated.at.grounding)
    };
    let node = stated.node(&interface, Label::ApiInterface, host, &of_host);
    let node = node.with("protocol", protocol.as_str()).with("direction", "outbound");
    output.add_once(if is_open { node.flagged(ReviewCode::UNRESOLVED_HOST, host) } else { node }, env);
    output.add_once(stated.edge(EdgeType::HasEndpoint, &interface, &urn, &grounding), env);
    if request.address.is_global() && of_host.quality() >= Quality::High && !request.url.is_from_example() {
        output.add_once(stated.weld(&interface, Label::ApiInterface, (protocol.as_str(), host), "same-host", ""), None);
    }
}

/// A service that a manifest runs, and whose code is in no analysed repository.
fn observe_unseen_service(stated: Stated, note: &WorkloadNote, output: &mut Output) {
    let grounding =
        Grounding::observed(stated.at.grounding.extractor().clone(), Basis::Registry(RegistryKind::Manifest), &[]);
    let node = stated.node(&unseen_service(note), Label::Service, &note.workload.name, &grounding);
    output.add_once(node.with("path", "").with("unread", "only its manifest is known"), None);
}

fn unseen_service(note: &WorkloadNote) -> Urn {
    Urn::new(Label::Service, Scope { repo: &note.repo, service: "" }, None, &note.workload.name)
}
