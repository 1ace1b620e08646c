//! What a rule states.

use cr_graph::claim::{BindingKind, ChannelKind, Role};
use cr_grounding::{FactKind, Flag, ReviewCode};
use cr_resolve::{Symbol, Value};

use super::expressions::items_of;
use super::naming::column;
use super::scope::{Run, Scope};
use crate::calls::HttpCall;
use crate::databases::Connection;
use crate::findings::Verb;
use crate::format::*;
use crate::kit::Cx;
use crate::messages::{Binding, Delivery, Message};
use crate::migrations::Change;
use crate::routes::{Mount, Pattern, Route, RouterId};
use crate::table::Table;

impl Run<'_, '_, '_> {
    pub fn state(&self, rule: &'static Rule, scope: &Scope) {
        let cx = self.cx;
        rule.router.as_ref().map(|it| self.router(it, scope));
        rule.route.as_ref().map(|it| self.route(it, scope));
        rule.middleware.as_ref().map(|it| self.middleware(it, scope));
        rule.mount.as_ref().map(|it| self.mount(it, scope));
        rule.resolves.as_ref().map(|it| self.resolver(it, scope));
        for (verb, table) in
            [(None, &rule.defines), (Some(Verb::Reads), &rule.reads), (Some(Verb::Writes), &rule.writes)]
        {
            table.as_ref().inspect(|it| self.table(verb, it, scope));
        }
        rule.columns.as_ref().map(|it| self.columns(it, scope));
        rule.migrates.as_ref().inspect(|it| self.migration(it, scope));
        self.get(&rule.sql, scope).inspect(|sql| cx.sql(sql));
        rule.selects.as_ref().inspect(|it| self.selection(it, scope));
        let messages = [
            (Role::Declares, &rule.declares),
            (Role::Publishes, &rule.publishes),
            (Role::Listens, &rule.listens),
            (Role::Requests, &rule.requests),
            (Role::Replies, &rule.replies),
        ];
        for (role, message) in messages {
            message.as_ref().map(|it| self.message(role, it, scope));
        }
        rule.binds.as_ref().map(|it| self.binding(it, scope));
        rule.calls.as_ref().map(|it| self.http_call(it, scope));
        if let Some(query) = &rule.queries
            && let Some(document) = self.value(&query.document.0, scope)
        {
            cx.graphql_call(&document, self.get(&query.url, scope).as_ref());
        }
        rule.connects.as_ref().inspect(|it| self.connection(it, scope));
        self.get(&rule.spawns, scope).inspect(|command| cx.spawns(command));
        if let Some(scheduled) = &rule.schedules {
            let (job, schedule) = (self.value(&scheduled.job.0, scope), self.value(&scheduled.schedule.0, scope));
            cx.schedules(&job.unwrap_or_default(), &schedule.unwrap_or_default(), scope.site);
        }
        rule.doubts.as_ref().inspect(|it| cx.doubt_all(it.facts, &it.because));
        rule.options.as_ref().map(|it| self.options(it, scope));
        rule.misses.as_ref().inspect(|it| cx.gap(scope.site, gap_of(it)));
    }

    fn router(&self, rule: &'static RouterRule, scope: &Scope) -> Option<()> {
        let of = if rule.of.is_some() { self.get(&rule.of, scope)? } else { scope.this.clone() };
        let prefix = self.get_naming(rule.prefix.as_ref(), scope);
        for router in of.alternatives().iter().filter_map(|it| router_of(self.cx, it)) {
            rule.application.then(|| self.cx.make_application(router));
            match &prefix {
                Some(prefix) => self.cx.set_prefix(router, self.pattern(prefix.clone(), scope)),
                None if self.is_undecided.get() => self.cx.doubt_router(router, "the options of the router"),
                None => {}
            }
        }
        Some(())
    }

    fn route(&self, rule: &'static RouteRule, scope: &Scope) -> Option<()> {
        let cx = self.cx;
        let routers = if rule.router.is_some() { self.get(&rule.router, scope)? } else { application(cx) };
        let mut path = self.pattern(self.get_naming(Some(&rule.path), scope)?, scope);
        path.syntax = rule.syntax.unwrap_or(path.syntax);
        let defaults = self.get(&rule.defaults, scope).map(|it| it.flatten()).unwrap_or_default();
        path.defaults = defaults.iter().filter_map(Value::as_str).map(str::to_owned).collect();
        let (handler, methods) = (self.get(&rule.handler, scope).unwrap_or_default(), self.get(&rule.method, scope));
        let mut routers: Vec<_> = routers.alternatives().iter().filter_map(|router| router_of(cx, router)).collect();
        if routers.is_empty() {
            routers.push(cx.new_router());
        }
        let through = self.get(&rule.through, scope).unwrap_or(Value::Null);
        for router in routers {
            let served = methods.clone().map_or_else(|| cx.verbs_of(&handler), |it| vec![(it, handler.clone())]);
            for (methods, handler) in served {
                let route = Route { router, methods, path: path.clone(), handler, site: scope.site };
                cx.routes_through(&through, || cx.route(route));
            }
        }
        Some(())
    }

    fn mount(&self, rule: &'static MountRule, scope: &Scope) -> Option<()> {
        let cx = self.cx;
        let (parents, prefix) = (self.value(&rule.on.0, scope)?, self.get_naming(rule.prefix.as_ref(), scope));
        let parents: Vec<_> = parents.alternatives().iter().filter_map(|it| router_of(cx, it)).collect();
        for child in self.value(&rule.router.0, scope)?.flatten().iter().filter_map(|child| cx.known_router(child)) {
            for parent in parents.iter().copied() {
                let (replaces_prefix, prefix) = (rule.replaces && prefix.is_some(), prefix.clone());
                let mount = Mount { parent, child, prefix: prefix.map(|it| self.pattern(it, scope)), replaces_prefix };
                if rule.copies { cx.mount_copy(mount) } else { cx.mount(mount) }
            }
        }
        Some(())
    }

    /// In the syntax of the pack that the expression stands in.
    pub fn pattern(&self, value: Value, scope: &Scope) -> Pattern {
        Cx { pack: scope.pack, ..*self.cx }.pattern(value)
    }

    fn resolver(&self, rule: &'static ResolverRule, scope: &Scope) -> Option<()> {
        self.get(&rule.schema, scope).inspect(|schema| self.cx.graphql_schema(schema, scope.site));
        let (root, field) = (self.get(&rule.root, scope)?, self.get(&rule.field, scope)?);
        let handler = self.get(&rule.handler, scope).unwrap_or_default();
        match root.as_str().zip(field.as_str()) {
            Some((root, field)) => self.cx.graphql_resolver(root, field, &handler, scope.site),
            None => self.cx.blind_spot(scope.site, ReviewCode::UNRESOLVED_PATH, "the name of a GraphQL field"),
        }
        Some(())
    }

    fn table(&self, verb: Option<Verb>, rule: &'static TableRule, scope: &Scope) {
        let cx = self.cx;
        if let Some(table) = self.get(&rule.table, scope) {
            match (verb, &scope.class) {
                (None, _) => cx.defines(&table, scope.site),
                (Some(verb), None) => cx.access(verb, &table),
                (Some(verb), Some(class)) => {
                    table.flatten().iter().for_each(|it| cx.access_by(verb, it, Symbol::of_class(class)))
                }
            }
        }
        for name in self.get(&rule.name, scope).iter().flat_map(Value::flatten) {
            let table = Table::named(name).in_schema(self.get(&rule.schema, scope).as_ref());
            let table = table.on(self.get(&rule.connection, scope));
            match verb {
                Some(verb) => cx.access_table(verb, table),
                None => cx.defines_table(table, scope.site, None),
            }
        }
        self.get(&rule.changed, scope).filter(|_| verb == Some(Verb::Writes)).inspect(|_| cx.flushes());
        if let Some((verb, bucket)) = verb.zip(self.get(&rule.bucket, scope)) {
            cx.bucket(verb, cx.pack.technology.as_deref().unwrap_or("s3"), &bucket);
        }
    }

    fn migration(&self, rule: &'static MigrationRule, scope: &Scope) {
        let tables = |names| {
            let table = |name: Value| name.as_text().map_or(Table::named(name.clone()), Table::written);
            let placed =
                |it: Table| it.in_schema(self.get(&rule.schema, scope).as_ref()).on(self.get(&rule.connection, scope));
            Vec::from_iter(self.get(names, scope).iter().flat_map(Value::flatten).map(table).map(placed))
        };
        if rule.alters.is_some() {
            let changes = tables(&rule.alters).into_iter().map(|table| self.alteration(rule, table, scope));
            return changes.for_each(|change| self.cx.change(change, scope.site));
        }
        let columns = || self.get(&rule.columns, scope).iter().flat_map(items_of).filter_map(column).collect();
        let created = tables(&rule.creates).into_iter().map(|it| Change::Create(Table { columns: columns(), ..it }));
        let renamed =
            tables(&rule.renames).into_iter().zip(tables(&rule.to)).map(|(from, to)| Change::Rename { from, to });
        let changes = created.chain(tables(&rule.drops).into_iter().map(Change::Drop)).chain(renamed);
        changes.for_each(|change| self.cx.change(change, scope.site));
    }

    fn selection(&self, rule: &'static SelectRule, scope: &Scope) {
        let handle = self.get(&rule.of, scope).unwrap_or(scope.this.clone());
        self.get(&rule.database, scope).inspect(|it| self.cx.selects_database(&handle, it));
        self.get(&rule.schema, scope).inspect(|it| self.cx.selects_schema(&handle, it));
        self.get(&rule.through, scope).inspect(|it| self.cx.works_through(&handle, it));
    }

    fn message(&self, role: Role, rule: &'static MessageRule, scope: &Scope) -> Option<()> {
        let get = |expression| self.get(expression, scope);
        let holds = |expression| get(expression).is_some_and(|it| it.truth() != Some(false));
        let kinds = [
            (ChannelKind::RoutingKey, &rule.key),
            (ChannelKind::Queue, &rule.queue),
            (ChannelKind::Topic, &rule.topic),
            (ChannelKind::Subject, &rule.subject),
            (ChannelKind::Stream, &rule.stream),
            (ChannelKind::Exchange, &rule.exchange),
        ];
        let (kind, name) = kinds.into_iter().find_map(|(kind, name)| Some((kind, get(name)?)))?;
        self.cx.message(Message {
            within: get(&rule.exchange).filter(|_| kind == ChannelKind::RoutingKey),
            routing: get(&rule.routing),
            delivery: match () {
                () if holds(&rule.private) => Delivery::Private,
                () if holds(&rule.regex) => Delivery::Regex,
                () if holds(&rule.literal) => Delivery::Literal,
                () if let Some(prefix) = get(&rule.prefix) => Delivery::KeyPrefix(prefix),
                () => get(&rule.headers).map_or(Delivery::Usual, Delivery::Headers),
            },
            technology: self.technology(&rule.technology, scope),
            broker: get(&rule.broker).or_else(|| get(&scope.pack.broker)),
            handler: get(&rule.handler).unwrap_or_default(),
            payload: get(&rule.payload).unwrap_or_default(),
            job: get(&rule.job).unwrap_or_default(),
            ..Message::new(role, kind, name)
        });
        Some(())
    }

    fn binding(&self, rule: &'static BindRule, scope: &Scope) -> Option<()> {
        let get = |expression| self.get(expression, scope);
        let (queue, exchange) = (self.value(&rule.queue.0, scope)?, self.value(&rule.exchange.0, scope)?);
        let (technology, broker) =
            (self.technology(&rule.technology, scope), get(&rule.broker).or_else(|| get(&scope.pack.broker)));
        let binding = Binding { queue, exchange, key: get(&rule.key), technology, broker, site: None };
        let has_key = rule.kind == BindingKind::QueueAsKey && binding.key.is_some();
        match get(&rule.filter) {
            Some(filter) => self.cx.subscription(binding, filter.truth() != Some(false)),
            None => self.cx.binding_with(
                if has_key { BindingKind::Queue } else { rule.kind },
                binding,
                get(&rule.arguments).as_ref(),
            ),
        }
        Some(())
    }

    fn http_call(&self, rule: &'static CallRule, scope: &Scope) -> Option<()> {
        let (url, method) = (self.value(&rule.url.0, scope)?, self.value(&rule.method.0, scope).unwrap_or_default());
        let call = HttpCall { method, url, base: self.get(&rule.base, scope), joining: rule.joining };
        self.cx.http_call_with(call, self.get(&rule.body, scope).as_ref());
        Some(())
    }

    fn connection(&self, rule: &'static ConnectRule, scope: &Scope) {
        let (port, database) = (self.get(&rule.port, scope), self.get(&rule.database, scope));
        let settings = match self.value(&rule.address.0, scope).unwrap_or_default() {
            host @ Value::Text(_) if port.is_some() || database.is_some() => {
                self.cx.address_of(&host, port.as_ref(), database.as_ref())
            }
            whole => whole,
        };
        let name = self.get(&rule.name, scope).and_then(|it| it.as_str().map(str::to_owned));
        self.cx.connects(Connection {
            technology: self.technology(&rule.technology, scope),
            name,
            settings,
            site: None,
        });
    }

    fn technology(&self, given: &'static Option<Technology>, scope: &Scope) -> Option<String> {
        Some(self.value(&given.as_ref()?.0.0, scope)?.as_str()?.to_owned())
    }

    fn options(&self, rule: &'static OptionsRule, scope: &Scope) -> Option<()> {
        let term = self.cx.as_library(&scope.this);
        let what = match rule.of {
            Some(_) => self.cx.unknown_option(&self.get(&rule.of, scope)?, &rule.known)?,
            None => self.cx.unknown_keyword(term.as_ref()?.arguments(), &rule.known)?,
        };
        self.cx.doubt_all(rule.facts, &term.map_or(what.clone(), |term| format!("{what} of `{}`", term.name())));
        Some(())
    }
}

fn gap_of(rule: &DoubtRule) -> Flag {
    let code = match rule.facts {
        FactKind::Tables => ReviewCode::UNRESOLVED_TABLE,
        FactKind::Channels => ReviewCode::UNRESOLVED_CHANNEL,
        FactKind::Calls => ReviewCode::UNRESOLVED_CALL,
        _ => ReviewCode::UNRESOLVED_PATH,
    };
    Flag::new(code, &rule.because).hiding(&[rule.facts])
}

/// The router that serves the pack's routes where its program makes no application of its own.
pub fn application(cx: &Cx) -> Value {
    let value = named_router(cx, "");
    cx.router_for(&value).inspect(|router| cx.make_application(*router));
    value
}

/// A library value, a class or an object is a router by its identity, and a text by its name.
pub fn router_of(cx: &Cx, value: &Value) -> Option<RouterId> {
    cx.router_for(&router_value(cx, value))
}

pub fn router_value(cx: &Cx, value: &Value) -> Value {
    value.as_str().map_or_else(|| value.clone(), |name| named_router(cx, &format!(": {name}")))
}

/// No package has such a name, and importing it again gives the same value.
fn named_router(cx: &Cx, name: &str) -> Value {
    Value::Term(cx.import(format!("router of {}{name}", cx.pack.prefix()).as_str().into()))
}
