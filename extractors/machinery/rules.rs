//! Turns a pack's types and rules into hooks.

use std::rc::Rc;

use cr_resolve::{Term, Value};

use super::capture::Capture;
use super::findings::Verb;
use super::kit::{Cx, Kit};
use super::pack::{MountRule, RouteRule, RouterRule, Rule, TableType};
use super::routes::{Mount, Route};
use super::tables::Table;
use super::{doubts, system_rules};

pub fn install(kit: &mut Kit) {
    let pack = kit.pack;
    for (name, paths) in &pack.types {
        for path in paths {
            if let (Some(end), Some(named)) = (kit.path(path), kit.session.find_type(pack, name)) {
                kit.library.imply(end, named);
            }
        }
    }
    if let Some(unknown) = pack.named_types().find(|name| kit.session.find_type(pack, name).is_none()) {
        kit.fail(format!("`{unknown}` is no type: list it under `types`"));
    }
    for table in &pack.tables {
        kit.names_tables(|cx, value| name_table(cx, table, value));
    }
    for rule in &pack.rules {
        let path = rule.call.as_ref().map(|callee| format!("{callee}()")).or(rule.member.clone());
        let uses_tables = [&rule.defines, &rule.reads, &rule.writes].iter().any(|it| it.is_some());
        if uses_tables || rule.sql.is_some() || rule.connects.is_some() {
            kit.on_database(&path.unwrap_or_default(), |cx, term| apply(cx, rule, term));
        } else {
            kit.on(&path.unwrap_or_default(), |cx, term| apply(cx, rule, term));
        }
    }
}

fn apply(cx: &Cx, rule: &Rule, term: &Rc<Term>) -> Option<Value> {
    let holds = |test: &Capture| test.value(cx, term).is_some_and(|value| value.as_bool() != Some(false));
    if !rule.when.as_ref().is_none_or(holds) || rule.unless.as_ref().is_some_and(holds) {
        return None;
    }
    rule.router.as_ref().map(|router| make_router(cx, router, term));
    rule.route.as_ref().map(|route| add_route(cx, route, term));
    rule.mount.as_ref().map(|mount| add_mount(cx, mount, term));
    if let Some(table) = rule.defines.as_ref().and_then(|defines| defines.table.as_ref()?.value(cx, term)) {
        cx.defines(&table, term.site());
    }
    for (verb, access) in [(Verb::Reads, &rule.reads), (Verb::Writes, &rule.writes)] {
        if let Some(table) = access.as_ref().and_then(|access| access.table.as_ref()?.value(cx, term)) {
            cx.access(verb, &table);
        }
        if let Some(bucket) = access.as_ref().and_then(|access| access.bucket.as_ref()?.value(cx, term)) {
            cx.bucket(verb, cx.pack.technology.as_deref().unwrap_or("s3"), &bucket);
        }
    }
    if let Some(sql) = rule.sql.as_ref().and_then(|sql| sql.value(cx, term)) {
        cx.sql(&sql);
    }
    if let Some(database) = rule.selects.as_ref().and_then(|selects| selects.database.value(cx, term)) {
        cx.selects_database(&Value::Term(term.clone()), &database);
    }
    system_rules::apply(cx, rule, term);
    doubts::apply_rule(cx, rule, term);
    rule.returns.as_ref()?.value(cx, term)
}

fn make_router(cx: &Cx, rule: &RouterRule, term: &Rc<Term>) -> Option<()> {
    let router = rule.of.as_ref().map_or(Some(Value::Term(term.clone())), |of| of.value(cx, term))?;
    let router = cx.router(&router)?;
    cx.set_prefix(router, cx.pattern(rule.prefix.as_ref()?.value(cx, term)?));
    Some(())
}

fn add_route(cx: &Cx, rule: &RouteRule, term: &Rc<Term>) -> Option<()> {
    let (routers, path) = (rule.router.value(cx, term)?, cx.pattern(rule.path.value(cx, term)?));
    let handler = rule.handler.as_ref().and_then(|handler| handler.value(cx, term)).unwrap_or_default();
    let methods = rule.method.as_ref().and_then(|method| method.value(cx, term));
    for router in routers.alternatives().iter().filter_map(|router| cx.router(router)) {
        let served = methods.clone().map_or_else(|| cx.verbs_of(&handler), |methods| vec![(methods, handler.clone())]);
        for (methods, handler) in served {
            cx.route(Route { router, methods, path: path.clone(), handler, site: term.site() });
        }
    }
    Some(())
}

fn add_mount(cx: &Cx, rule: &MountRule, term: &Rc<Term>) -> Option<()> {
    let parent = cx.router(&rule.on.value(cx, term)?)?;
    let prefix = rule.prefix.as_ref().and_then(|prefix| prefix.value(cx, term));
    for child in rule.router.value(cx, term)?.flatten().iter().filter_map(|child| cx.known_router(child)) {
        let replaces_prefix = rule.replaces && prefix.is_some();
        cx.mount(Mount { parent, child, prefix: prefix.clone().map(|it| cx.pattern(it)), replaces_prefix });
    }
    Some(())
}

fn name_table(cx: &Cx, rule: &TableType, value: &Value) -> Option<Table> {
    let term = cx.nearest(value.as_term()?, cx.type_named(&rule.of))?;
    let schema = rule.schema.as_ref().and_then(|schema| schema.value(cx, term));
    Some(Table::named(rule.name.value(cx, term).unwrap_or_default()).in_schema(schema.as_ref()))
}
