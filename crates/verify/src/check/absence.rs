//! What it means that the graph lacks a stated fact: it is false, unless something could hide it.

use cr_graph::{EdgeType as E, Label};
use cr_grounding::FactKind;

use super::Verdict;
use super::gaps::{Gap, Missing};
use super::judge::Judgement;
use super::paths::can_undergo;
use crate::claims::{Claim, Footing, Relation};
use crate::index::{Id, Index};
use crate::names::{View, technology};
use crate::routes::{Endpoint, Fit, Route};

const NAMED: [Label; 3] = [Label::Service, Label::MessageChannel, Label::DataContainer];

/// A claim for which the graph has no path.
pub(super) struct Absence<'a> {
    pub view: View<'a>,
    pub claim: &'a Claim,
    /// `None` for the system as a whole.
    pub subject: Option<Id>,
    pub route: Option<&'a Route>,
}

/// Why the graph could lack a fact that is true.
enum Excuse<'a> {
    Gap(&'a Gap),
    /// It holds even where a name is close.
    Reading(String),
    Doubt(String),
}

impl<'a> Absence<'a> {
    /// `lack` says what the graph has in its place.
    pub fn weigh(&self, lack: String, found: &mut Judgement) -> (Verdict, String) {
        let object = found.objects.first().copied();
        let near = self.near(object).filter(|_| !self.claim.is_negated);
        let excuse = self.excuse(object).filter(|it| match it {
            Excuse::Gap(gap) if gap.is_whole_service() => near.is_none() || self.subject.is_some(),
            Excuse::Gap(gap) => near.is_none() || gap.is_telling(),
            Excuse::Reading(_) => true,
            Excuse::Doubt(_) => near.is_none(),
        });
        match (excuse, near) {
            (Some(Excuse::Gap(gap)), _) => {
                found.gap = Some(gap.clone());
                (Verdict::Unknown, format!("{lack}, but a gap could hide it"))
            }
            (Some(Excuse::Reading(why) | Excuse::Doubt(why)), _) => (Verdict::Unknown, format!("{lack}, but {why}")),
            (None, Some(near)) => {
                let reason = format!("{lack}; did you mean `{near}`?");
                found.near = Some(near);
                (Verdict::Contradicted, reason)
            }
            (None, None) => {
                found.is_absent = true;
                (Verdict::Contradicted, format!("{lack}, and no gap could hide it"))
            }
        }
    }

    fn near(&self, object: Option<Id>) -> Option<String> {
        let (index, claim) = (self.view.index, self.claim);
        let Some(route) = self.route else {
            let mut labels = NAMED.into_iter().filter(|it| object.is_none() && claim.may_be_about(*it));
            return labels.find_map(|label| self.view.near(&claim.object, label));
        };
        let is_wanted = |it: &Endpoint| match (self.subject, claim.relation) {
            (None, _) => it.server.is_some() && self.view.is_own(it.id),
            (Some(subject), Relation::Serves) => it.server == Some(subject),
            (Some(subject), _) => object.is_none() && !index.paths(subject, Relation::Calls, None, it.id).is_empty(),
        };
        self.view.near_route(route, is_wanted).map(|it| index.node(it.id).name.clone())
    }

    /// The one that weighs most.
    fn excuse(&self, object: Option<Id>) -> Option<Excuse<'a>> {
        let (index, claim) = (self.view.index, self.claim);
        let doubt = |why: &str| Some(Excuse::Doubt(why.to_owned()));
        let actors: Vec<_> = match self.subject.map(|id| (id, index.node(id))) {
            Some((id, node)) if node.label == Label::Service => vec![id],
            Some((_, node)) if node.label == Label::Repository => {
                View { index, home: Some(&node.urn.repo()) }.own(Label::Service).collect()
            }
            Some((_, node)) if node.label == Label::Team => return self.of_owner(object),
            Some((_, node)) => return doubt(&format!("it does not hold all that a {} leads to", node.label)),
            None => self.suspects(),
        };
        let excuses = actors.iter().filter_map(|actor| match self.route {
            Some(route) => self.of_route(*actor, route),
            None => self.of_name(*actor, object),
        });
        let of_text = match claim.footing {
            _ if actors.is_empty() => doubt("no service of this repository is in it"),
            Footing::Loose | Footing::Unsettled => doubt("the document may mean something else"),
            _ => None,
        };
        let weight = |it: &Excuse| match it {
            Excuse::Reading(_) => 0,
            Excuse::Gap(gap) if gap.is_whole_service() => 2,
            Excuse::Gap(gap) if gap.is_telling() => 1,
            Excuse::Doubt(_) => 3,
            Excuse::Gap(_) => 4,
        };
        excuses.chain(self.route.and_then(|it| self.of_spelling(it))).chain(of_text).min_by_key(weight)
    }

    /// The services that could have a fact which is stated of none. A route that begins with a service's name is that
    /// service's, or a gateway's.
    fn suspects(&self) -> Vec<Id> {
        let (view, endpoints) = (self.view, self.view.own_endpoints());
        let named = self.route.and_then(|it| view.service_in_path(it.first_word()?));
        let named = named.filter(|id| endpoints.iter().any(|it| it.server == Some(*id)));
        view.own(Label::Service).filter(|id| named.is_none_or(|it| it == *id) || view.index.is_gateway(*id)).collect()
    }

    fn of_route(&self, actor: Id, route: &Route) -> Option<Excuse<'a>> {
        let kind = if self.claim.relation == Relation::Serves { FactKind::Endpoints } else { FactKind::Calls };
        self.view.index.gap(actor, kind, Missing::Route(route)).map(Excuse::Gap)
    }

    /// A route may be another spelling of one that the graph has.
    fn of_spelling(&self, route: &Route) -> Option<Excuse<'a>> {
        let (index, is_served) = (self.view.index, self.claim.relation == Relation::Serves);
        let is_subject = |it: &Endpoint| match self.subject {
            Some(subject) => !index.paths(subject, self.claim.relation, None, it.id).is_empty(),
            None => it.server.is_some(),
        };
        let mut fits = self.view.fitting(route, self.claim.is_example).into_iter();
        let fit = fits.find(|(fit, it)| {
            index.is_standing(it.id)
                && is_subject(it)
                && (*fit <= Fit::AsValue || self.claim.footing != Footing::Literal)
        });
        Some(Excuse::Doubt(match fit.map(|(fit, it)| (fit, index.node(it.id))) {
            Some((Fit::Same | Fit::Sure, node)) => format!("{} serves `{}`", node.urn.repo(), node.name),
            Some((Fit::AsValue, node)) => format!("it may be an example of `{}`", node.name),
            Some((Fit::Tail, node)) => format!("it may be short for `{}`", node.name),
            Some((Fit::Longer, node)) => format!("a proxy may lead it to `{}`", node.name),
            None if is_served && route.may_be_from_library() && self.view.shared_words(route) == 0 => {
                "libraries serve such paths".to_owned()
            }
            None => return None,
        }))
    }

    fn of_name(&self, actor: Id, object: Option<Id>) -> Option<Excuse<'a>> {
        let (index, claim) = (self.view.index, self.claim);
        let name = object.map_or(&claim.object, |id| &index.node(id).name);
        let is_sent = matches!(claim.relation, Relation::Publishes | Relation::Sends);
        let missing = if is_sent { Missing::Sent(name) } else { Missing::Named(name) };
        let gap = |kind| index.gap(actor, kind, missing).map(Excuse::Gap);
        let doubt = |why: &str| Some(Excuse::Doubt(why.to_owned()));
        if technology(&claim.object).is_some() {
            return Some(Excuse::Reading("a library may connect to it unseen".to_owned()));
        }
        let implied = match claim.relation {
            Relation::Calls | Relation::DependsOn | Relation::Reaches => Some(Label::Service),
            Relation::Reads | Relation::Writes => Some(Label::DataContainer),
            Relation::Publishes | Relation::Listens => Some(Label::MessageChannel),
            Relation::Serves => Some(Label::ApiEndpoint),
            _ => None,
        };
        match (object, object.map(|id| index.node(id).label).or(claim.kind).or(implied)) {
            (Some(other), Some(Label::Service)) => self.of_dependency(actor, other),
            (None, Some(Label::Service)) if claim.relation != Relation::Calls => {
                gap(FactKind::Calls).or_else(|| self.may_message(actor))
            }
            (_, Some(Label::ApiEndpoint | Label::ApiInterface)) if claim.relation == Relation::Serves => {
                index.gap(actor, FactKind::Endpoints, Missing::Any).map(Excuse::Gap)
            }
            (_, Some(Label::Service | Label::ApiEndpoint | Label::ApiInterface)) => {
                gap(FactKind::Calls).or_else(|| self.calls_host(actor))
            }
            (_, Some(Label::MessageChannel)) => gap(FactKind::Channels),
            (_, Some(Label::DataContainer)) => gap(FactKind::Tables),
            _ => doubt("it does not hold all such things"),
        }
    }

    /// A service that is not in the graph may be at the other end of a channel.
    fn may_message(&self, actor: Id) -> Option<Excuse<'a>> {
        let kind = if matches!(self.claim.relation, Relation::Sends | Relation::Publishes) {
            E::PublishesTo
        } else {
            E::ListensTo
        };
        let channel = self.view.index.channels_of(actor, kind).next()?;
        Some(Excuse::Doubt(format!("it may be at the other end of `{channel}`")))
    }

    fn calls_host(&self, actor: Id) -> Option<Excuse<'a>> {
        let (index, word) = (self.view.index, self.claim.object.split([' ', '-', '_']).next()?.to_lowercase());
        let mut hosts =
            self.view.all(Label::ApiInterface).filter(|id| index.node(*id).name.to_lowercase().contains(&word));
        let host = hosts.find(|id| !index.paths(actor, Relation::Calls, None, *id).is_empty())?;
        Some(Excuse::Doubt(format!("it may mean `{}`", index.node(host).name)))
    }

    fn of_dependency(&self, actor: Id, other: Id) -> Option<Excuse<'a>> {
        let (index, claim) = (self.view.index, self.claim);
        let is_by = |vias: &[&str]| claim.via.is_none_or(|it| vias.contains(&it));
        let call = |from, to| is_by(&["http", "grpc", "graphql"]).then(|| self.of_call(from, to)).flatten();
        let message = |from, to| is_by(&["message", "rpc"]).then(|| self.of_message(from, to)).flatten();
        let data = || is_by(&["data"]).then(|| self.of_data(actor, other)).flatten();
        let whole = |id| index.gap(id, FactKind::Calls, Missing::Any).filter(|it| it.is_whole_service());
        let hidden = whole(actor).map(Excuse::Gap).or_else(|| match claim.relation {
            Relation::Publishes => message(actor, other),
            Relation::Listens => message(other, actor),
            Relation::Calls | Relation::Connects | Relation::Sends => {
                call(actor, other).or_else(|| message(actor, other))
            }
            Relation::Communicates => [(actor, other), (other, actor)]
                .into_iter()
                .find_map(|(from, to)| call(from, to).or_else(|| message(from, to))),
            Relation::Reaches => {
                let is_reached = |id: &Id| *id == actor || index.stands(actor, Relation::Reaches, *id);
                let mut reached = self.view.all(Label::Service).filter(is_reached);
                reached.find_map(|from| call(from, other).or_else(|| message(other, from)))
            }
            _ => call(actor, other).or_else(|| message(other, actor)).or_else(|| message(actor, other)).or_else(data),
        });
        hidden.or_else(|| self.of_wording(actor, other))
    }

    /// People also say "calls" of a message that is sent, and of a request that passes through another service.
    fn of_wording(&self, actor: Id, other: Id) -> Option<Excuse<'a>> {
        let (index, claim) = (self.view.index, self.claim);
        if claim.footing == Footing::Literal || matches!(claim.relation, Relation::Publishes | Relation::Listens) {
            return None;
        }
        if claim.relation == Relation::Calls && claim.via.is_none() && index.stands(actor, Relation::Publishes, other) {
            return Some(Excuse::Doubt("it sends messages there".to_owned()));
        }
        let is_between =
            |id: &Id| index.stands(actor, Relation::Calls, *id) && index.stands(*id, Relation::Calls, other);
        let between = self.view.all(Label::Service).find(is_between).filter(|_| actor != other)?;
        Some(Excuse::Doubt(format!("it gets there through `{}`", index.node(between).name)))
    }

    fn of_call(&self, caller: Id, server: Id) -> Option<Excuse<'a>> {
        let index = self.view.index;
        let is_unknown_gateway = || index.is_gateway(caller) && index.edges_from(caller, E::DependsOn).next().is_none();
        let gap = index.gap(caller, FactKind::Calls, Missing::CallOf(server)).map(Excuse::Gap);
        gap.or_else(|| is_unknown_gateway().then(|| Excuse::Doubt("no route of this gateway is known".to_owned())))
    }

    fn of_message(&self, sender: Id, listener: Id) -> Option<Excuse<'a>> {
        let index = self.view.index;
        if index.stands(sender, Relation::Sends, listener) {
            return None;
        }
        let is_heard = |name: &&str| index.channels_of(listener, E::ListensTo).any(|it| it == *name);
        let namesake = index.channels_of(sender, E::PublishesTo).find(is_heard).filter(|_| sender != listener);
        let unjoined = namesake.map(|name| Excuse::Doubt(format!("both use a channel `{name}`, and may share it")));
        index.message_gap(sender, listener).map(Excuse::Gap).or(unjoined)
    }

    /// Only services with one database can share a table.
    fn of_data(&self, reader: Id, writer: Id) -> Option<Excuse<'a>> {
        let index = self.view.index;
        let is_shared = |id: Id| [reader, writer].iter().all(|it| index.stands(*it, Relation::Connects, id));
        let gap = [reader, writer].into_iter().find_map(|it| index.gap(it, FactKind::Tables, Missing::Any))?;
        (self.claim.via.is_some() || self.view.all(Label::Database).any(is_shared)).then_some(Excuse::Gap(gap))
    }

    fn of_owner(&self, object: Option<Id>) -> Option<Excuse<'a>> {
        let index = self.view.index;
        let is_owned = |id: &Id| index.edges_into(*id, &[E::Owns, E::OwnsRepository]).any(|it| index.is_standing(it.0));
        match object.filter(is_owned) {
            Some(owned) => index.gap(owned, FactKind::Owners, Missing::Any).map(Excuse::Gap),
            None => Some(Excuse::Doubt("no owner of it is known".to_owned())),
        }
    }
}

impl Index {
    fn stands(&self, subject: Id, relation: Relation, object: Id) -> bool {
        self.paths(subject, relation, None, object).iter().any(|path| path.iter().all(|it| self.is_standing(*it)))
    }
}

impl Claim {
    pub(super) fn may_be_about(&self, label: Label) -> bool {
        can_undergo(self.relation, label) && self.kind.is_none_or(|it| it == label)
    }
}
