//! Finds the service that a request reaches: by its host, through proxies, or at last by its path alone.

use cr_graph::Urn;
use cr_graph::claim::Protocol;
use cr_graph::secrets::words_of;
use cr_grounding::{Footing, Quality};

use super::endpoints::{self, Endpoint, Fit};
use super::request::{Request, route_of, segments};
use super::unseen_service;
use crate::address::Address;
use crate::fill::Filled;
use crate::holder::Holder;
use crate::hosts::{self, share_environment};
use crate::placement::{self, Placement, ProxyNote, WorkloadNote};
use crate::services::Services;
use crate::vocabulary::VOCABULARY;

/// Proxies in a row. More is a ring.
const HOPS: u32 = 4;
/// Nearly every service has these, so they tell none apart.
const COMMON_SEGMENTS: &str = "api v1 v2 v3 health healthz ready live metrics status ping version graphql";

#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub service: Urn,
    /// The workload, if its code is in no analysed repository.
    pub workload: Option<WorkloadNote>,
    pub endpoints: Vec<Endpoint>,
    pub footing: Footing,
    /// Its host or a proxy leads there, and not merely its path or a name like the service's.
    pub is_routed: bool,
    pub ceiling: Quality,
    pub env: Option<String>,
}

pub struct Router<'a> {
    pub holder: &'a Holder<'a>,
    pub placement: &'a Placement,
}

impl Router<'_> {
    pub fn destination(&self, request: &Request) -> Option<Destination> {
        let mut found = self.first_stop(request)?;
        found.endpoints.extend(self.behind_gateway(&found, request).into_iter().flatten());
        Some(found)
    }

    /// The endpoints that a gateway hands the request on to.
    fn behind_gateway(&self, gateway: &Destination, request: &Request) -> Option<Vec<Endpoint>> {
        let entry = gateway.endpoints.iter().find(|it| segments(&it.path).any(endpoints::is_catch_all))?;
        let routes = self.holder.reader.get::<ProxyNote>(format!("gateway {}", gateway.service));
        let found = self.through(routes.iter(), self.placement, &request.path, request, HOPS)?;
        let ceiling =
            entry.quality.min(if found.footing == Footing::Resolved { Quality::High } else { Quality::Medium });
        Some(found.endpoints.into_iter().map(|it| Endpoint { quality: it.quality.min(ceiling), ..it }).collect())
    }

    fn first_stop(&self, request: &Request) -> Option<Destination> {
        let address = &request.address;
        let path = route_of(&address.path);
        if request.has_known_host() {
            let found = self.at_host(address, &path, request, self.placement, HOPS);
            let found = if request.url.is_from_example() { found.map(Destination::assumed) } else { found };
            return found
                .or_else(|| self.by_path(request).filter(|_| !address.is_global() || request.url.is_from_example()));
        }
        let near = match address.host.as_str() {
            "" => self.at_own_origin(&path, request),
            _ if address.is_loopback() => self.at_published_port(address, &path, request),
            _ => None,
        };
        near.or_else(|| self.by_path(request)).or_else(|| self.by_path(&request.without_open_prefix()?))
    }

    fn at_host(
        &self,
        address: &Address,
        path: &str,
        request: &Request,
        placement: &Placement,
        hops: u32,
    ) -> Option<Destination> {
        let reader = self.holder.reader;
        if let Some(workload) = hosts::workload_at(address, placement, reader) {
            return self.at_workload(&workload, path, request, hops);
        }
        if address.is_global() {
            let proxies = reader.get::<ProxyNote>(format!("proxies-at {}", address.host));
            return self.through(proxies.iter(), placement, path, request, hops);
        }
        // The manifests that define the host may be others than the caller's.
        let host = address.short_host();
        let elsewhere = reader.get::<WorkloadNote>(format!("host {host}"));
        let mut services: Vec<_> = elsewhere.iter().filter_map(|workload| workload.service(reader)).collect();
        if services.iter().any(|service| service.repo() == self.holder.urn.repo()) {
            services.retain(|service| service.repo() == self.holder.urn.repo());
        }
        let defined = services.first().filter(|first| services.iter().all(|other| other == *first)).cloned();
        let named = || placement::service_named(host.split('.').next()?, &self.holder.urn.repo(), reader);
        let by_ingress = || self.at_ingress(path, request).filter(|_| host.contains("ingress"));
        defined
            .or_else(named)
            .map(|service| self.at_service(service, path, request))
            .or_else(by_ingress)
            .map(Destination::assumed)
    }

    fn at_workload(&self, note: &WorkloadNote, path: &str, request: &Request, hops: u32) -> Option<Destination> {
        let reader = self.holder.reader;
        let service = note.service(reader);
        let direct = service.clone().map(|service| self.at_service(service, path, request));
        let is_proxy = note.image_name().is_some_and(|image| image.contains("nginx"));
        let proxies = reader.get::<ProxyNote>(format!("proxies {}", note.repo));
        let is_its_own = |it: &&ProxyNote| match &service {
            Some(service) if !is_proxy => it.holder == *service,
            _ => is_proxy || !note.workload.folders.is_empty(),
        };
        let placement = Placement {
            env: self.placement.env.clone(),
            network: Some(note.workload.network.clone()),
            variables: note.workload.variables.clone(),
        };
        let proxied = || self.through(proxies.iter().filter(is_its_own), &placement, path, request, hops);
        let unseen = || {
            let destination = self.at_service(unseen_service(note), path, request);
            (!is_proxy && !note.is_stock()).then(|| Destination { workload: Some(note.clone()), ..destination })
        };
        let served = direct.clone().filter(|it| !it.endpoints.is_empty());
        let found = served.or_else(proxied).or(direct).or_else(unseen);
        // A proxy whose routes were not read, such as one for FastCGI, leaves only the path.
        let found = found.or_else(|| self.by_path(request).filter(|_| is_proxy))?;
        Some(Destination { env: self.placement.env.clone(), ..found })
    }

    fn at_service(&self, service: Urn, path: &str, request: &Request) -> Destination {
        let is_open = request.protocol == Protocol::Http && (!request.has_known_path() || request.is_forwarded());
        let endpoints = if is_open {
            Vec::new()
        } else {
            endpoints::matching(&service, request, path, Fit::Served, self.holder.reader)
        };
        Destination {
            service,
            workload: None,
            endpoints,
            footing: Footing::Resolved,
            is_routed: true,
            ceiling: Quality::Exact,
            env: None,
        }
    }

    /// Follows the route with the longest prefix. `placement` is the proxy's own.
    fn through<'p>(
        &self,
        proxies: impl Iterator<Item = &'p ProxyNote>,
        placement: &Placement,
        path: &str,
        request: &Request,
        hops: u32,
    ) -> Option<Destination> {
        let applies = |it: &&ProxyNote| {
            format!("{path}/").starts_with(&it.proxy.prefix)
                && share_environment(it.env.as_deref(), placement.env.as_deref())
        };
        let ProxyNote { proxy, env, .. } = proxies.filter(applies).max_by_key(|it| it.proxy.prefix.len())?;
        let network = proxy.network.clone().or(placement.network.clone());
        let placement = Placement { network, env: env.clone().or(placement.env.clone()), ..placement.clone() };
        let target = Address::parse(&Filled::new(&proxy.target, &placement).text);
        let rest = path.get(proxy.prefix.len()..).unwrap_or_default();
        let path = if target.path.is_empty() { path.to_owned() } else { route_of(&format!("{}/{rest}", target.path)) };
        let is_usable = !target.has_open_host() && !target.is_loopback();
        let found = self.at_host(&target, &path, request, &placement, hops.checked_sub(1).filter(|_| is_usable)?)?;
        Some(Destination { env: placement.env, ..found })
    }

    /// A page's relative URL goes to what served the page: the service itself, or a proxy before it.
    fn at_own_origin(&self, path: &str, request: &Request) -> Option<Destination> {
        let own = self.at_service(self.holder.urn.clone(), path, request);
        if !own.endpoints.is_empty() {
            return Some(own);
        }
        let proxies = self.holder.reader.get::<ProxyNote>(format!("proxies {}", self.holder.urn.repo()));
        let through = |is_own: bool| {
            let proxies = proxies.iter().filter(|it| (it.holder == *self.holder.urn) == is_own);
            self.through(proxies, self.placement, path, request, HOPS)
        };
        let found = through(true).or_else(|| self.at_ingress(path, request));
        found.or_else(|| through(false).map(Destination::assumed)).filter(|it| it.service != *self.holder.urn)
    }

    fn at_ingress(&self, path: &str, request: &Request) -> Option<Destination> {
        let routes = self.holder.reader.get::<ProxyNote>(format!("proxies {}", self.placement.network.as_ref()?));
        self.through(routes.iter(), self.placement, path, request, HOPS)
    }

    fn at_published_port(&self, address: &Address, path: &str, request: &Request) -> Option<Destination> {
        let workloads = self.holder.reader.get::<WorkloadNote>(format!("workloads {}", self.holder.urn.repo()));
        let publishing = workloads.iter().filter(|it| it.workload.ports.contains(&address.port.unwrap_or(80)));
        let found = publishing.filter_map(|workload| self.at_workload(workload, path, request, HOPS));
        found.max_by_key(|it| !it.endpoints.is_empty()).map(Destination::assumed)
    }

    /// The one service that serves the path. The caller's own repository comes first, and the name of the hole that stands
    /// for the host settles a tie. Where that name points at none of the candidates, the match is Weak.
    fn by_path(&self, request: &Request) -> Option<Destination> {
        let (reader, repo) = (self.holder.reader, self.holder.urn.repo());
        let is_distinctive = |it: &str| !it.contains('{') && !COMMON_SEGMENTS.split(' ').any(|common| common == it);
        let hint = self.hint(request);
        let named = hint.as_ref().and_then(|hint| placement::service_named(hint, &repo, reader));
        let fit = if request.may_lack_prefix() { Fit::End } else { Fit::Whole };
        let serving = |service: Urn| {
            let fit = if service.repo() == repo || Some(&service) == named.as_ref() { fit } else { Fit::Whole };
            let endpoints = endpoints::matching(&service, request, &request.path, fit, reader);
            let (footing, ceiling) = (Footing::Assumed, Quality::Exact);
            Destination { service, workload: None, endpoints, footing, is_routed: false, ceiling, env: None }
        };
        if let Some(service) = named.clone().filter(|service| service != self.holder.urn) {
            return Some(serving(service));
        }
        if !segments(&request.path).any(is_distinctive) {
            return None;
        }
        let mut found: Vec<_> = endpoints::candidates(&request.path, reader).into_iter().map(serving).collect();
        found.retain(|it| !it.endpoints.is_empty() && (it.service != *self.holder.urn || request.is_from_page));
        let preferences: [&dyn Fn(&Destination) -> bool; 2] =
            [&|it| self.is_hinted_at(&it.service, hint.as_deref()), &|it| it.service.repo() == repo];
        for is_preferred in preferences {
            if found.iter().any(is_preferred) {
                found.retain(is_preferred);
            }
        }
        let [only] = <[Destination; 1]>::try_from(found).ok()?;
        let is_elsewhere = request.protocol == Protocol::Http
            && (hint.is_some() && !self.is_hinted_at(&only.service, hint.as_deref())
                || hint.is_none() && only.service.repo() != repo && !request.address.host.contains('$'));
        Some(if is_elsewhere { Destination { ceiling: Quality::Low, ..only } } else { only })
    }

    /// `ORDERS` of `{$ORDERS_SERVICE_URL}`, or of the bare host `orders`.
    fn hint(&self, request: &Request) -> Option<String> {
        let mut words = if request.address.is_loopback() { Vec::new() } else { words_of(&request.address.host) };
        words.retain(|word| !VOCABULARY.plain_words.contains(word));
        Some(words.join("_")).filter(|hint| !hint.is_empty())
    }

    fn is_hinted_at(&self, service: &Urn, hint: Option<&str>) -> bool {
        let services = Services::of(&service.repo(), self.holder.reader);
        let names = services.plain_names(service);
        let words = hint.into_iter().flat_map(|hint| hint.split('_')).map(|word| word.trim_end_matches('S'));
        words.filter(|word| word.len() > 2).any(|word| names.iter().any(|name| name.contains(word)))
    }
}

impl Destination {
    fn assumed(self) -> Self {
        Self { footing: Footing::Assumed, ..self }
    }
}
