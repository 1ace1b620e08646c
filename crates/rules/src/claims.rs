//! What calls, messages, connections and processes have in common: how they are recorded, and their addresses.

use std::cell::RefCell;
use std::rc::Rc;

use cr_graph::claim::{About, Role};
use cr_graph::{Piece, Template};
use cr_grounding::FactKind;
use cr_resolve::{Actor, Arguments, Circumstances, Part, Site, Symbol, Term, Text, Value};
use rustc_hash::FxHashSet;

use crate::findings::{Finding, Kind};
use crate::kit::Cx;

/// Options that hold a whole address, and then those that hold further options.
const ADDRESS_KEYS: [&str; 16] = [
    "url",
    "uri",
    "connectionString",
    "dsn",
    "conninfo",
    "urls",
    "brokers",
    "servers",
    "bootstrap.servers",
    "bootstrap_servers",
    "metadata.broker.list",
    "broker",
    "broker_url",
    "target",
    "endpoint",
    "endpoint_url",
];
const NESTED_KEYS: [&str; 10] = [
    "connection",
    "connection_pool",
    "redis",
    "options",
    "socket",
    "client",
    "parameters",
    "pool",
    "dialect",
    "config",
];
const HOST_KEYS: [&str; 4] = ["host", "hostname", "HOST", "server"];
const DATABASE_KEYS: [&str; 8] = ["database", "dbname", "dbName", "db", "NAME", "vhost", "virtual_host", "virtualhost"];
/// Python's clients that take a host, a port and a database or virtual host, in that order.
const POSITIONAL_CLIENTS: [&str; 4] = ["ConnectionParameters", "Redis", "StrictRedis", "Valkey"];

#[derive(Default)]
pub struct Claims {
    pub(crate) stated: Vec<(Rc<Finding>, Circumstances)>,
    /// A function states the same again for each of its calls.
    distinct: FxHashSet<Rc<Finding>>,
    /// The calls of wrappers that lie between a finding and the one that it is stated for.
    passed: Vec<(Site, Circumstances)>,
    /// The functions that were handed to a library to receive messages.
    pub(crate) handlers: FxHashSet<Symbol>,
}

impl Cx<'_, '_> {
    pub(crate) fn claims(&self) -> Rc<RefCell<Claims>> {
        self.state()
    }

    /// The address in whatever a library takes for one: a URL, a host, a list of them, options such as
    /// `{host, port, database}`, or a library value that was made from any of those.
    pub fn address(&self, settings: &Value) -> Option<Value> {
        self.address_within(settings, &mut FxHashSet::default())
    }

    /// The same, with the database or virtual host that is given beside a URL, or that could not be followed.
    pub fn address_with_database(&self, settings: &Value) -> Option<Value> {
        let address = self.address(settings)?;
        let Some(database) = self.database_within(settings, &mut FxHashSet::default()) else { return Some(address) };
        Some(address.map(|address| {
            let written = address.to_text("address").literal();
            let has_path = written.rsplit("://").next().is_some_and(|rest| rest.contains(['/', '?']));
            let parts = [(address.clone(), "address"), (Value::text("/"), ""), (database.clone(), "database")];
            if has_path { address.clone() } else { self.concat(parts) }
        }))
    }

    /// Lowers all that `work` states to Probable, if there is something that was not understood.
    pub fn doubting<T>(&self, what: Option<&str>, work: impl FnOnce() -> T) -> T {
        let (claims, routes) = (self.claims().borrow().stated.len(), self.route_count());
        let result = work();
        if let Some(what) = what {
            self.doubt_routes_since(routes, what);
            for (finding, _) in self.claims().borrow_mut().stated.iter_mut().skip(claims) {
                let finding = Rc::make_mut(finding);
                match &finding.kind {
                    Kind::Operation { .. } => finding.certainty.not_understood(FactKind::Endpoints, what),
                    Kind::Claim { about, .. } if matches!(**about, About::Message(_) | About::Binding(_)) => {
                        finding.certainty.not_understood(FactKind::Channels, what);
                    }
                    _ => {}
                }
            }
        }
        result
    }

    /// `host:port/database`, of which only the host must be given.
    pub fn address_of(&self, host: &Value, port: Option<&Value>, database: Option<&Value>) -> Value {
        let is_usable =
            |value: &&Value| value.alternatives().iter().any(|it| matches!(it, Value::Text(_) | Value::Number(_)));
        let mut parts = vec![(host.clone(), "host")];
        if !host.as_text().is_some_and(|host| host.literal().contains(':')) {
            parts.extend(
                port.filter(is_usable).into_iter().flat_map(|port| [(Value::text(":"), ""), (port.clone(), "port")]),
            );
        }
        parts.extend(
            database
                .filter(is_usable)
                .into_iter()
                .flat_map(|name| [(Value::text("/"), ""), (name.clone(), "database")]),
        );
        self.concat(parts)
    }

    /// The command lines that start this service: those of its manifests, Dockerfiles, Procfile and supervisor files.
    pub fn launch_commands(&self) -> Vec<(String, Site)> {
        self.session.surroundings.iter().flat_map(|it| it.launch_commands(self.project(), self.unit())).collect()
    }

    /// What this repository's own manifests and env files, examples too, set a variable to. It serves to choose, say,
    /// a transport. A name or an address must keep its hole, so that linking can fill it and give the tier.
    pub fn setting(&self, variable: &str) -> Option<String> {
        self.variable(variable).map(|found| found.value.clone())
    }

    /// `seen` holds the objects that have been searched, as options may refer to themselves.
    fn address_within(&self, settings: &Value, seen: &mut FxHashSet<u64>) -> Option<Value> {
        let found = settings.alternatives().iter().filter_map(|settings| match settings {
            Value::Text(_) => Some(settings.clone()),
            _ if !seen.insert(settings.id()?) => None,
            Value::Object(list) if list.is_list() => self.address_within(list.items().first()?, seen),
            Value::Object(options) if options.class().is_none() => self.address_in_options(settings, seen),
            _ => self.as_library(settings)?.chain().filter(|term| term.is_call()).find_map(|call| {
                let by_keyword = self.address_in_options(&self.keywords(call), seen);
                by_keyword.or_else(|| self.address_within(call.arguments().at(0)?, seen))
            }),
        });
        Some(Value::either(found)).filter(|address| !address.is_vague())
    }

    fn database_within(&self, settings: &Value, seen: &mut FxHashSet<u64>) -> Option<Value> {
        if !seen.insert(settings.id()?) {
            return None;
        }
        if settings.as_object().is_some_and(|it| it.class().is_none()) {
            let own = DATABASE_KEYS.iter().find_map(|key| settings.get(key));
            return own.or_else(|| NESTED_KEYS.iter().find_map(|key| self.database_within(&settings.get(key)?, seen)));
        }
        self.as_library(settings)?.chain().filter(|term| term.is_call()).find_map(|call| {
            let mut given = [self.keywords(call)].into_iter().chain(call.arguments().values().cloned());
            given.find_map(|it| self.database_within(&it, seen))
        })
    }

    fn keywords(&self, call: &Term) -> Value {
        let Arguments { positional, named, .. } = call.arguments();
        let is_positional =
            self.language() == cr_resolve::Language::Python && POSITIONAL_CLIENTS.contains(&call.name().as_str());
        let names: &[&str] = match &positional[..] {
            _ if is_positional => &["host", "port", "database"],
            // As ioredis takes them.
            [Value::Number(_), Value::Text(_), ..] => &["port", "host"],
            _ => &[],
        };
        let by_position = names.iter().copied().zip(positional);
        self.dictionary(by_position.map(|(key, value)| (key.into(), value.clone())).chain(named.iter().cloned()))
    }

    fn address_in_options(&self, options: &Value, seen: &mut FxHashSet<u64>) -> Option<Value> {
        let first = |keys: &[&str]| keys.iter().find_map(|key| options.get(key));
        let mut within = |keys: &[&str]| keys.iter().find_map(|key| self.address_within(&options.get(key)?, seen));
        let by_host = || {
            Some(self.address_of(
                &first(&HOST_KEYS)?,
                first(&["port", "PORT"]).as_ref(),
                first(&DATABASE_KEYS).as_ref(),
            ))
        };
        within(&ADDRESS_KEYS).or_else(by_host).or_else(|| within(&NESTED_KEYS))
    }

    pub(crate) fn claim(&self, about: About, actor: &Actor) {
        self.state_kind(Kind::Claim { about: Box::new(about), by: actor.symbol.clone(), payload: None }, actor.site);
    }

    pub(crate) fn state_kind(&self, kind: Kind, site: Site) {
        self.state_finding(Finding::new(kind, self.extractor(), site));
    }

    pub(crate) fn state_finding(&self, finding: Finding) {
        self.note_statement();
        let origin = if self.is_evaluating() { self.site() } else { finding.site };
        let state = self.claims();
        let (mut claims, finding) = (state.borrow_mut(), Finding { origin, ..finding });
        if finding.site != origin {
            let lines = self.lines_under_way();
            let inner = lines.iter().skip(1).take_while(|it| **it != finding.site).chain([&finding.site]);
            claims.passed.extend(inner.map(|it| (*it, self.circumstances())));
        }
        let shared = claims.distinct.get(&finding).cloned().unwrap_or_else(|| {
            let new = Rc::new(finding);
            claims.distinct.insert(new.clone());
            new
        });
        claims.stated.push((shared, self.circumstances()));
    }

    /// Who acts: at `site` if the extractor knows better than the call stack, and as `handler` if there is one.
    pub(crate) fn acting(&self, subject: &Value, site: Option<Site>, handler: Option<Symbol>) -> Actor {
        let actor = site.map_or_else(|| self.actor(subject), |site| Actor { site, symbol: None });
        Actor { symbol: handler.or(actor.symbol), site: actor.site }
    }
}

impl Claims {
    /// What was stated with guessed arguments counts only where nothing was stated with real ones.
    pub fn findings(self) -> Vec<Finding> {
        let (guessed, firm): (Vec<_>, Vec<_>) = self.stated.into_iter().partition(|(_, it)| it.is_superseded());
        let is_sighted = |finding: &Finding| finding.kind != Kind::BlindSpot;
        let passed = self.passed.iter().filter(|(_, then)| !then.is_superseded()).map(|(site, _)| *site);
        let covered: FxHashSet<Site> = firm.iter().map(|(finding, _)| finding.origin).chain(passed).collect();
        // All the callers of a wrapper share its library call. One in a branch that no known call takes is a fact too.
        let is_new = |it: &Finding, then: &Circumstances| {
            !covered.contains(&it.origin) || then.is_sweep() && !covered.contains(&it.site)
        };
        let guessed = guessed.into_iter().filter(|(finding, then)| is_sighted(finding) && is_new(finding, then));
        let called = firm.iter().filter(|(finding, then)| !is_sighted(finding) && then.is_called_with_unknown());
        let open: FxHashSet<Site> = called.map(|(finding, _)| finding.origin).collect();
        let mut seen = FxHashSet::default();
        let distinct =
            firm.into_iter().chain(guessed).map(|(finding, _)| finding).filter(|it| seen.insert(Rc::as_ptr(it)));
        let mut findings: Vec<Finding> = distinct.map(Rc::unwrap_or_clone).collect();
        // A call that connects and subscribes at once has not named its channel by connecting.
        let connects =
            |it: &Finding| matches!(&it.kind, Kind::Claim { about, .. } if matches!(**about, About::Connection(_)));
        let resolved: FxHashSet<Site> =
            findings.iter().filter(|it| is_sighted(it) && !connects(it)).map(|it| it.origin).collect();
        findings.retain(|it| is_sighted(it) || !resolved.contains(&it.origin) || open.contains(&it.origin));
        // Some libraries subscribe in one call and take the handler in the next.
        let has_handler =
            |it: &Finding| matches!(&it.kind, Kind::Claim { by: Some(by), .. } if self.handlers.contains(by));
        let listened = |it: &Finding| match &it.kind {
            Kind::Claim { about, .. } if matches!(&**about, About::Message(it) if it.role == Role::Listens) => {
                Some((it.origin.file, about.clone()))
            }
            _ => None,
        };
        let handled: FxHashSet<_> = findings.iter().filter(|it| has_handler(it)).filter_map(listened).collect();
        let is_handled = |it: &mut Finding| !has_handler(it) && listened(it).is_some_and(|it| handled.contains(&it));
        for subscription in findings.extract_if(.., is_handled).collect::<Vec<_>>() {
            let handlers = findings.iter_mut().filter(|it| listened(it) == listened(&subscription));
            handlers.for_each(|it| it.origin = subscription.origin);
        }
        findings
    }
}

pub fn template(text: &Text) -> Template {
    Template::new(text.parts().map(|part| match part {
        Part::Literal(text) => Piece::Text(text.to_string()),
        Part::Env { name, default } => Piece::Env(name.to_string(), default.as_ref().map(template)),
        Part::Unknown { name, default } => Piece::Unknown(name.to_string(), default.as_ref().map(template)),
    }))
}

pub(crate) fn text_of(template: &Template) -> Text {
    Text::from_parts(template.pieces().iter().map(|piece| match piece {
        Piece::Text(text) => Part::Literal(text.as_str().into()),
        Piece::Env(name, default) => Part::Env { name: name.as_str().into(), default: default.as_ref().map(text_of) },
        Piece::Unknown(name, default) => {
            Part::Unknown { name: name.as_str().into(), default: default.as_ref().map(text_of) }
        }
    }))
}

/// One template for each string that the value is or lists; one that is nothing if the value is absent.
pub(crate) fn templates(value: Option<&Value>, name: &str) -> Vec<Option<Template>> {
    let values = value.map(Value::flatten).unwrap_or_default();
    if values.is_empty() { vec![None] } else { values.iter().map(|it| Some(template(&it.to_text(name)))).collect() }
}
