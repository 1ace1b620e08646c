//! A service's connections to databases and caches.

use cr_graph::claim::{About, Connection, Declaration, TableUse};
use cr_graph::{EdgeType, Label, Scope, Urn};
use cr_grounding::Footing;

use crate::address::Address;
use crate::fill::{Filled, best_variants};
use crate::hosts::Server;
use crate::output::{Output, Stated};
use crate::placement::Placement;
use crate::repository::Holder;
use crate::technology::{self, Class};

pub struct Datastore<'a> {
    pub stated: Stated<'a>,
    pub urn: Urn,
    pub env: Option<String>,
    pub setting: String,
    connection: &'a Connection,
    technology: String,
    filled: Filled,
    address: Address,
    server: Server,
}

pub fn settle<'a>(holder: &Holder<'a>) -> Vec<Datastore<'a>> {
    let mut all = Vec::new();
    for &stated in &holder.claims {
        if let About::Connection(connection) = &stated.claim.about {
            let variants =
                holder.placements.iter().map(|placement| Datastore::new(holder, stated, connection, placement));
            all.extend(best_variants(variants, |it| {
                2 * u8::from(it.server != Server::Unknown) + u8::from(it.has_target())
            }));
        }
    }
    all.retain(|it| technology::class(&it.technology) != Class::Broker);
    all
}

/// The datastores that may hold a table: of its kind, and the default ones if there are any.
pub fn homes<'a, 'b>(table: &TableUse, datastores: &'a [Datastore<'b>]) -> Vec<&'a Datastore<'b>> {
    let mut homes: Vec<_> = datastores.iter().filter(|it| can_hold(&it.technology, table)).collect();
    let is_default = |it: &&Datastore| it.connection.name.as_deref().is_none_or(|name| name == "default");
    for is_preferred in [&is_default as &dyn Fn(&&Datastore) -> bool, &|it| it.has_target()] {
        if homes.iter().any(is_preferred) {
            homes.retain(is_preferred);
        }
    }
    homes
}

pub fn can_hold(technology: &str, table: &TableUse) -> bool {
    let technology = technology::name(technology, "");
    technology::class(&technology) == Class::Database && (technology == "mongodb") == table.is_collection
}

pub fn declared_urn(holder: &Holder, id: &str) -> Urn {
    Urn::new(Label::Datastore, Scope { repo: &holder.urn.repo(), service: "" }, None, id)
}

pub fn declared_place(holder: &Holder, id: &str, is_shared: bool) -> String {
    if is_shared { format!("declared {id}") } else { format!("declared {id} in {}", holder.urn.repo()) }
}

pub fn observe_declared(holder: &Holder, declaration: &Declaration, stated: Stated, output: &mut Output) {
    let Declaration::Database { id, technology, is_shared, .. } = declaration else { return };
    let (technology, grounding) = (technology::name(technology, ""), &stated.at.grounding);
    let (datastore, label) = (declared_urn(holder, id), label_of(&technology));
    let database = holder.scoped(|scope| Urn::new(label, scope, Some(&technology), id));
    output.add(stated.node(&datastore, Label::Datastore, id, grounding).with("technology", &*technology), None);
    output.add(stated.node(&database, label, id, grounding).with("technology", &*technology), None);
    output.add(stated.edge(EdgeType::ConnectsTo, &datastore, &database, grounding), None);
    let place = declared_place(holder, id, *is_shared);
    output.add(stated.weld(&database, label, (&technology, &place), "same-declared-id", ""), None);
}

impl<'a> Datastore<'a> {
    fn new(holder: &Holder, stated: Stated<'a>, connection: &'a Connection, placement: &Placement) -> Self {
        let filled = connection.address.as_ref().map(|it| Filled::new(it, placement)).unwrap_or_default();
        let address = Address::parse(&filled.text);
        let technology = technology::name(&connection.technology, &address.scheme);
        let server = match technology.as_str() {
            "sqlite" => Server::Unknown,
            _ => Server::at(&filled, &technology, address.first_segment(), placement, holder.shelf),
        };
        // Where only the address tells the technology, it may differ by environment, and so is no part of the identity.
        let stated_technology = technology::name(&connection.technology, "");
        let name = if stated_technology.is_empty() { "database" } else { &stated_technology };
        let urn = holder.scoped(|scope| Urn::new(Label::Datastore, scope, connection.name.as_deref(), name));
        let env = if server == Server::Unknown { filled.env.clone() } else { placement.env.clone() };
        Self { stated, urn, env, setting: placement.setting(), connection, technology, filled, address, server }
    }

    pub fn observe(&self, holder: &Holder, output: &mut Output) {
        let (stated, claimed, env) = (self.stated, &self.stated.at.grounding, self.env.as_deref());
        let technology = technology::name(&self.connection.technology, "");
        let name =
            self.connection.name.clone().filter(|name| name != "default").unwrap_or(self.urn.name().into_owned());
        let node = stated.node(&self.urn, Label::Datastore, &name, claimed);
        output.add(if technology.is_empty() { node } else { node.with("technology", technology) }, None);
        output.add_once(stated.edge(EdgeType::ConnectsTo, holder.urn, &self.urn, claimed), None);
        if !self.has_target() {
            return;
        }

        let (label, name, grounding) = (label_of(&self.technology), self.target(), self.filled.grounding(claimed));
        let urn = holder.scoped(|scope| Urn::new(label, scope, Some(&self.technology), &name));
        let node = stated.node(&urn, label, &name, &grounding);
        output
            .add_once(if self.technology.is_empty() { node } else { node.with("technology", &*self.technology) }, env);
        output.add_once(stated.edge(EdgeType::ConnectsTo, &self.urn, &urn, &grounding), env);
        if let Some(identity) = self.server.identity() {
            output.add_once(stated.weld(&urn, label, (&self.technology, &identity), "same-host", &self.setting), None);
        }
    }

    /// What all users of this database have in common. Services of one repository that spell out the same local
    /// database are assumed to share it.
    pub fn place(&self, holder: &Holder) -> Option<(String, Footing)> {
        let database = self.address.first_segment();
        let is_named = !database.is_empty() && self.has_target() && self.technology != "sqlite";
        let assumed = format!("{} {:?} of {}", self.target(), self.address.port, holder.urn.repo());
        match self.server.identity() {
            // Without the database's name, one server may still hold one for each service.
            Some(identity) => Some((identity, if is_named { Footing::Resolved } else { Footing::Assumed })),
            None => is_named.then_some((assumed, Footing::Assumed)),
        }
    }

    fn has_target(&self) -> bool {
        !self.target().is_empty() && !self.target().contains('{')
    }

    fn target(&self) -> String {
        let Address { host, path, .. } = &self.address;
        match (self.technology.as_str(), self.address.first_segment()) {
            ("sqlite", _) => self.filled.text.rsplit('/').next().unwrap_or(path).trim_start_matches("file:").to_owned(),
            (_, "") => host.clone(),
            (_, database) => format!("{host}/{database}"),
        }
    }
}

impl PartialEq for Datastore<'_> {
    fn eq(&self, other: &Self) -> bool {
        (&self.filled, &self.server, &self.env, &self.setting)
            == (&other.filled, &other.server, &other.env, &other.setting)
    }
}

fn label_of(technology: &str) -> Label {
    if technology::class(technology) == Class::Cache { Label::Cache } else { Label::Database }
}
