//! Makes claims of names: decides what kind of thing each is, and how much it counts that the graph lacks it.

use cr_graph::Label;

use super::context::Context;
use super::mentions::{Kind, Mention};
use super::requests::Request;
use super::verbs::Action;
use super::{Claim, Footing, Relation, SYSTEM, hedges};
use crate::index::Id;
use crate::names::{View, spellings, stems, technology};
use crate::routes::Route;
use crate::words::OTHER_PRODUCTS;

/// Where databases, brokers and monitors listen unless they are told otherwise.
const OTHER_PORTS: [&str; 14] =
    ["2375", "3100", "5601", "5984", "7700", "8025", "8123", "8200", "8222", "8500", "9090", "9200", "11434", "15672"];

#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    pub view: View<'a>,
    pub context: &'a Context,
    /// The most that the wording allows.
    pub footing: Footing,
}

impl Statement<'_> {
    /// What a service does with a thing. `preposition` is empty for a direct object.
    pub fn of_action(&self, subject: &Mention, action: Action, preposition: &str, object: &Mention) -> Vec<Claim> {
        let Some(kind) = self.kind_of(object, action, preposition) else { return Vec::new() };
        let Some(relation) = action.relation(preposition, kind) else { return Vec::new() };
        let footing = match (&object.request, kind) {
            (Some(_), _) if !object.is_kind_sure && !matches!(action, Action::Call | Action::Serve | Action::Send) => {
                return Vec::new();
            }
            (Some(request), _) => return self.of_request(Some((subject, relation)), request, false),
            (_, Kind::Store) if self.view.called(&object.name, |_| true).is_empty() => return Vec::new(),
            (_, Kind::Service) if self.is_same(subject, object) => return Vec::new(),
            _ if object.is_bare() && !action.is_plain() && kind != Kind::Service => return Vec::new(),
            _ if object.may_be_person => Footing::Loose,
            _ if action == Action::Depend
                && (object.is_bare() && preposition.is_empty() || self.context.is_deployment) =>
            {
                Footing::Loose
            }
            _ if object.is_known(self.view, kind) => Footing::Stated,
            _ => self.of_unknown(object, kind, action.is_plain()),
        };
        vec![self.claim(Some(subject), relation, object, kind, footing)]
    }

    /// That the system has a thing. `footing` is for one that the graph lacks.
    pub fn of_thing(&self, thing: &Mention, footing: Footing) -> Vec<Claim> {
        if let Some(request) = &thing.request {
            return self.of_request(None, request, footing > Footing::Loose && self.context.is_api);
        }
        let Some(kind) = thing.kind.filter(|it| matches!(it, Kind::Channel | Kind::Table)) else { return Vec::new() };
        let is_known = thing.is_known(self.view, kind);
        if !(is_known || thing.is_marked && self.has_any(kind)) {
            return Vec::new();
        }
        let footing = if is_known { Footing::Stated } else { footing.min(self.of_unknown(thing, kind, true)) };
        vec![self.claim(None, Relation::Has, thing, kind, footing)]
    }

    pub fn of_arrow(&self, from: &Mention, to: &Mention) -> Vec<Claim> {
        let kind = |it: &Mention| {
            let is_channel = !it.is_bare() && (it.is_known(self.view, Kind::Channel) || it.kind == Some(Kind::Channel));
            let is_service = it.is_known(self.view, Kind::Service) || !is_channel && it.is_service(self.view);
            is_service.then_some(Kind::Service).or(is_channel.then_some(Kind::Channel))
        };
        match (kind(from), kind(to)) {
            (Some(Kind::Service), Some(Kind::Channel)) => self.of_action(from, Action::Publish, "to", to),
            (Some(Kind::Channel), Some(Kind::Service)) => self.of_action(to, Action::Listen, "to", from),
            (Some(Kind::Service), Some(Kind::Service)) => {
                // Menus and steps are joined by arrows too.
                let is_sure = [from, to].iter().all(|it| !it.is_bare() && it.is_known(self.view, Kind::Service));
                let footing = if is_sure { Footing::Stated } else { Footing::Loose };
                vec![self.claim(Some(from), Relation::Arrow, to, Kind::Service, footing)]
            }
            _ => Vec::new(),
        }
    }

    /// `actor` calls or serves it; with none, some service serves it. `is_listed` if it is in a list of routes.
    pub fn of_request(&self, actor: Option<(&Mention, Relation)>, request: &Request, is_listed: bool) -> Vec<Claim> {
        let host = request.host.as_deref().map_or(Host::Open, |it| self.host(it));
        let methods = if request.methods.is_empty() { &[String::new()][..] } else { &request.methods };
        let claim = |method: &String| {
            let object = self.with_base(method, request)?;
            let route = Route::parse(&object)?;
            let is_served = self.view.serving(&route, request.is_example).next().is_some();
            if method.is_empty() && !is_served && (self.view.is_base(&route) || route.first_word().is_none()) {
                return None;
            }
            let (subject, relation, footing) = match (actor, &host) {
                (_, Host::Other) => return None,
                (Some((actor, relation)), _) => (actor.name.clone(), relation, self.footing_of(actor)),
                (None, Host::Service(name)) => (name.clone(), Relation::Serves, Footing::Stated),
                (None, _) => {
                    let is_own = host == Host::Own || is_listed || self.view.shared_words(&route) > 0;
                    // A file may be served from a folder, with no route of its own.
                    let is_file =
                        request.path.rsplit_once('.').is_some_and(|(_, end)| end.chars().all(char::is_alphabetic));
                    let footing = if is_file {
                        Footing::Loose
                    } else if is_own {
                        Footing::Stated
                    } else {
                        Footing::Unsettled
                    };
                    (self.server(&route, request, is_listed), Relation::Serves, footing)
                }
            };
            let foreign = match self.context.is_foreign.then(|| self.view.shared_words(&route)) {
                Some(0) => hedges::OTHER_SYSTEM,
                Some(1) => Footing::Loose,
                _ => footing,
            };
            let footing = self.limited(footing.min(foreign));
            Some(Claim { footing, is_example: request.is_example, ..Claim::new(&subject, relation, &object) })
        };
        methods.iter().filter_map(claim).collect()
    }

    fn claim(
        &self,
        subject: Option<&Mention>,
        relation: Relation,
        object: &Mention,
        kind: Kind,
        footing: Footing,
    ) -> Claim {
        let footing = self.limited(subject.map_or(footing, |it| footing.min(self.footing_of(it))));
        let claim = Claim::new(subject.map_or(SYSTEM, |it| &it.name), relation, &object.name);
        Claim { footing, kind: kind.label(), ..claim }
    }

    fn limited(&self, footing: Footing) -> Footing {
        footing.min(self.footing).min(self.context.footing)
    }

    /// The name of a repository's root may be meant for all its services.
    fn footing_of(&self, subject: &Mention) -> Footing {
        let is_root = self.view.service(&subject.name).is_some_and(|id| self.is_root(id));
        if subject.may_be_person || is_root && self.view.own(Label::Service).nth(1).is_some() {
            Footing::Loose
        } else {
            Footing::Stated
        }
    }

    fn is_root(&self, service: Id) -> bool {
        self.view.index.node(service).urn.service_path() == "."
    }

    fn is_same(&self, one: &Mention, other: &Mention) -> bool {
        self.view.service(&one.name).is_some_and(|id| Some(id) == self.view.service(&other.name))
    }

    fn has_any(&self, kind: Kind) -> bool {
        kind.label().is_some_and(|label| self.view.own(label).next().is_some())
    }

    fn kind_of(&self, object: &Mention, action: Action, preposition: &str) -> Option<Kind> {
        let all = action.kinds(preposition);
        let fitting = || all.iter().copied().filter(|it| action.relation(preposition, *it).is_some());
        let is_plural = |kind: Kind| object.is_bare() && kind != Kind::Service;
        let known = || fitting().find(|it| object.is_known(self.view, *it));
        let near = || {
            fitting().find(|it| !is_plural(*it) && !self.view.knows_any(&object.name) && object.is_near(self.view, *it))
        };
        // What is called may be a function, and what is used a package.
        let implied = || {
            let is_other = self.view.knows(&object.name, Label::Service);
            Some(all[0]).filter(|it| object.is_marked && action.is_plain() && *it != Kind::Service && !is_other)
        };
        object.kind.or_else(known).or_else(near).or_else(implied)
    }

    fn of_unknown(&self, object: &Mention, kind: Kind, is_verb_plain: bool) -> Footing {
        let words = stems(&object.name);
        let is_variable = !object.name.contains(char::is_lowercase);
        let is_member = object.name.starts_with(char::is_lowercase) && object.name.contains(char::is_uppercase);
        let is_sure = match kind {
            Kind::Service => {
                // It may be another name for a service that the graph has, or an outside one.
                let is_other = |it: &String| OTHER_PRODUCTS.has(it) || technology(it).is_some();
                let is_akin = words.iter().any(|it| self.view.is_in_service_name(it) || is_other(it));
                is_verb_plain && !is_akin && self.view.own(Label::Service).nth(1).is_some()
            }
            // A table of another schema may be in another database.
            Kind::Table if object.name.contains('.') => false,
            _ if object.is_kind_sure => !is_variable,
            _ => is_verb_plain && object.is_marked && !is_variable && !is_member && self.has_any(kind),
        };
        if is_sure { Footing::Stated } else { Footing::Loose }
    }

    /// The route, after the section's base path if it is only found there.
    fn with_base(&self, method: &str, request: &Request) -> Option<String> {
        let named = |path: &str| format!("{method} {path}").trim().to_owned();
        let is_served = |name: &str| {
            Route::parse(name).is_some_and(|it| self.view.serving(&it, request.is_example).next().is_some())
        };
        let base = self.context.base.as_deref().filter(|_| request.host.is_none()).map(|it| it.trim_end_matches('/'));
        let base = base
            .filter(|it| !request.path.starts_with(it) && Route::parse(it).is_some_and(|it| self.view.is_base(&it)));
        let (own, whole) = (named(&request.path), base.map(|it| named(&[it, &request.path].concat())));
        Some(whole.filter(|it| is_served(it) || !is_served(&own)).unwrap_or(own))
    }

    /// A service's section also shows the routes by which others lead to it, and those that it calls.
    fn server(&self, route: &Route, request: &Request, is_listed: bool) -> String {
        let (view, index) = (self.view, self.view.index);
        let section = self.context.service.as_ref().and_then(|it| Some((it, view.service(&it.name)?)));
        let Some((mention, service)) = section else { return SYSTEM.to_owned() };
        let serving: Vec<_> = view.serving(route, request.is_example).map(|it| it.1).collect();
        let is_server = !index.is_gateway(service)
            && !self.is_root(service)
            && index.endpoints().iter().any(|it| it.server == Some(service));
        let is_elsewhere = serving.iter().any(|it| {
            it.server.is_some_and(|it| index.is_gateway(it))
                || !index.paths(service, Relation::Calls, None, it.id).is_empty()
        });
        let is_meant = serving.iter().any(|it| it.server == Some(service))
            || is_server && (serving.is_empty() || is_listed && mention.kind.is_some() && !is_elsewhere);
        if is_meant && !self.is_root(service) { mention.name.clone() } else { SYSTEM.to_owned() }
    }

    fn host(&self, host: &str) -> Host {
        let (name, port) = host.rsplit('@').next().map_or((host, ""), |it| it.split_once(':').unwrap_or((it, "")));
        let words = stems(name);
        let is_own_name =
            |id: Id| spellings(self.view.index, id).iter().any(|it| name.split('.').any(|part| part == it));
        let is_product = || {
            self.view.own(Label::Service).any(|id| self.is_root(id) && is_own_name(id))
                || self
                    .view
                    .home
                    .and_then(|it| it.rsplit(['/', '+']).next())
                    .is_some_and(|it| words.contains(&it.to_lowercase()))
        };
        match name {
            _ if OTHER_PORTS.contains(&port) || words.iter().any(|it| OTHER_PRODUCTS.has(it)) => Host::Other,
            "" | "localhost" | "127.0.0.1" | "0.0.0.0" => Host::Own,
            _ if !name.contains(['.', '$', '{', '<']) && self.view.service(name).is_some() => {
                Host::Service(name.to_owned())
            }
            _ if !name.contains('.') || name.contains(['$', '{', '<']) || is_product() => Host::Open,
            _ if words.iter().any(|it| {
                ["example", "your", "yourdomain", "domain", "local", "test", "dev"].contains(&it.as_str())
            }) =>
            {
                Host::Open
            }
            _ => Host::Other,
        }
    }
}

#[derive(PartialEq, Eq)]
enum Host {
    Own,
    Service(String),
    /// None is given, or a placeholder.
    Open,
    Other,
}
