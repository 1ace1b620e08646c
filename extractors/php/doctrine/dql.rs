//! DQL, and the builder that writes it.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::manager::{access, access_entity};
use super::mapping::{Mapping, entity};
use super::naming::{association, join_table};
use crate::php::callables::is_among;
use cr_rules::prelude::*;

#[derive(Default)]
struct Statement {
    /// The entities that it selects from or changes.
    roots: RefCell<Vec<Value>>,
    aliases: RefCell<Vec<(String, Rc<Mapping>)>>,
    is_change: Cell<bool>,
    is_run: Cell<bool>,
}

#[derive(Default)]
struct Statements {
    by_term: RefCell<FxHashMap<u64, Rc<Statement>>>,
    pending: RefCell<FxHashMap<u64, (Rc<Statement>, Value)>>,
}

pub fn install(kit: &mut Kit) {
    kit.on("Manager.createQueryBuilder()", |cx, _| Some(handle(cx, &Rc::default(), "Builder")));
    kit.on("Manager.createQuery()", |cx, call| {
        let statement = Rc::<Statement>::default();
        call.arguments().get(0, "dql").inspect(|dql| statement.read_whole(cx, dql));
        Some(handle(cx, &statement, "Query"))
    });
    kit.on("Builder.*()", |cx, call| Some(build(cx, call).unwrap_or_default()));
    kit.on("Query.*()", |cx, call| Some(run(cx, call).unwrap_or_default()));
    kit.names_tables(|cx, value| {
        let (statement, root) = cx.state::<Statements>().pending.borrow().get(&value.as_term()?.id())?.clone();
        cx.table_of(&root).filter(|_| !statement.is_run.get() && !statement.is_change.get())
    });
}

/// A builder that selects from an entity.
pub fn builder_from(cx: &Cx, root: &Value, alias: Option<&Value>) -> Value {
    let statement = Rc::default();
    select_from(cx, &statement, root, alias);
    handle(cx, &statement, "Builder")
}

fn handle(cx: &Cx, statement: &Rc<Statement>, kind: &'static str) -> Value {
    let value = cx.wrap(Value::Null, cx.type_named(kind));
    cx.state::<Statements>().by_term.borrow_mut().extend(value.id().map(|id| (id, statement.clone())));
    value
}

fn statement_of(cx: &Cx, term: &Term) -> Rc<Statement> {
    cx.state::<Statements>().by_term.borrow_mut().entry(term.id()).or_default().clone()
}

fn select_from(cx: &Cx, statement: &Rc<Statement>, root: &Value, alias: Option<&Value>) {
    statement.add_root(cx, root, alias);
    // A paginator, or the statement around a subquery, runs it out of sight.
    let pending = cx.wrap(Value::Null, cx.type_named("PendingRead"));
    cx.state::<Statements>()
        .pending
        .borrow_mut()
        .extend(pending.id().map(|id| (id, (statement.clone(), root.clone()))));
    cx.access(Verb::Reads, &pending);
}

fn build(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (receiver, given) = (call.receiver()?, call.arguments());
    let statement = statement_of(cx, receiver);
    let first = given.values().next();
    match call.name().as_str() {
        "from" if statement.is_change.get() => access(cx, Verb::Writes, first?),
        "from" => select_from(cx, &statement, first?, given.get(1, "alias")),
        "update" | "delete" => {
            statement.is_change.set(true);
            if let Some(target) = first {
                statement.roots.take();
                statement.add_root(cx, target, given.get(1, "alias"));
            }
            statement.roots.borrow().clone().iter().for_each(|root| access(cx, Verb::Writes, root));
        }
        "join" | "innerJoin" | "leftJoin" => {
            let alias = given.get(1, "alias").and_then(Value::as_str).unwrap_or_default();
            for joined in first?.alternatives() {
                statement.join(cx, joined, alias);
            }
            given.values().for_each(|part| statement.use_fields(cx, part));
        }
        "getQuery" => {
            statement.is_run.set(true);
            let roots = statement.roots.borrow().clone();
            roots.iter().filter(|_| !statement.is_change.get()).for_each(|root| access(cx, Verb::Reads, root));
            return Some(handle(cx, &statement, "Query"));
        }
        "getEntityManager" => return Some(cx.wrap(Value::Null, cx.type_named("Manager"))),
        "getRootAliases" => {
            return Some(cx.list(statement.aliases.borrow().first().map(|(alias, _)| Value::text(alias))));
        }
        name if name == "expr" || name.starts_with("get") => return None,
        name if name.starts_with("set") && name != "set" => {}
        _ => {
            for part in given.values().flat_map(Value::flatten) {
                statement.read(cx, &part);
            }
        }
    }
    Some(Value::Term(receiver.clone()))
}

fn run(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let receiver = call.receiver()?;
    let statement = statement_of(cx, receiver);
    let row = || Some(statement.aliases.borrow().first()?.1.clone()).map(|root| root.instance(cx));
    match call.name().as_str() {
        "getResult" | "execute" | "toIterable" => return Some(cx.list_of(row()?)),
        "getOneOrNullResult" | "getSingleResult" => return row(),
        "setDQL" => statement.read_whole(cx, call.arguments().at(0)?),
        name if name.starts_with("get") => return None,
        _ => {}
    }
    Some(Value::Term(receiver.clone()))
}

impl Statement {
    fn add_root(&self, cx: &Cx, root: &Value, alias: Option<&Value>) {
        self.roots.borrow_mut().push(root.clone());
        let alias = alias.and_then(Value::as_str).unwrap_or_default().to_owned();
        let mapping = entity(cx, root);
        self.aliases.borrow_mut().extend(mapping.map(|mapping| (alias, mapping)));
    }

    /// Reads an entity, or an association such as `p.tags` with its join table.
    fn join(&self, cx: &Cx, joined: &Value, alias: &str) -> Option<()> {
        let target = match joined.as_str().and_then(|path| path.split_once('.')) {
            Some((from, field)) => {
                let from = self.aliases.borrow().iter().rfind(|(alias, _)| alias == from)?.1.clone();
                let (owner, association) = association(cx, &from, field)?;
                join_table(cx, &owner, &association).into_iter().for_each(|table| cx.access_table(Verb::Reads, table));
                entity(cx, &Value::text(association.target?))?
            }
            None => entity(cx, joined)?,
        };
        access_entity(cx, Verb::Reads, &target);
        self.aliases.borrow_mut().push((alias.to_owned(), target));
        Some(())
    }

    fn read_whole(&self, cx: &Cx, dql: &Value) {
        for dql in dql.alternatives().iter().filter(|dql| self.read(cx, dql).is_none()) {
            let is_select =
                dql.as_text().is_none_or(|text| text.literal().trim_start().to_lowercase().starts_with("select"));
            cx.access(if is_select { Verb::Reads } else { Verb::Writes }, &Value::Unknown);
        }
    }

    /// Reads a statement or a part of one. Nothing if it names no entity.
    fn read(&self, cx: &Cx, dql: &Value) -> Option<()> {
        let text = dql.as_text()?.by_default().render(|_| "?".to_owned()).replace(',', " , ");
        let words: Vec<&str> =
            text.split(|it: char| it.is_whitespace() || "()".contains(it)).filter(|it| !it.is_empty()).collect();
        let word = |at: usize| words.get(at).copied().unwrap_or_default();
        let mut found = None;
        for at in 1..words.len() {
            let (before, subject) = (word(at - 1), Value::text(word(at)));
            let is_listed = before == "," && word(at).contains('\\');
            if !is_listed && !is_among("from join update delete", before) {
                continue;
            }
            let alias = if word(at + 1).eq_ignore_ascii_case("as") { word(at + 2) } else { word(at + 1) };
            if at <= 2 && is_among("update delete", word(0)) && entity(cx, &subject).is_some() {
                access(cx, Verb::Writes, &subject);
                self.add_root(cx, &subject, Some(&Value::text(alias)));
                found = Some(());
            } else {
                found = self.join(cx, &subject, alias).or(found);
            }
        }
        self.use_fields(cx, dql);
        found
    }

    /// States the fields that a part of the statement names, each after the alias of its entity.
    fn use_fields(&self, cx: &Cx, dql: &Value) {
        for (alias, field) in cr_rules::column_names::in_value(dql) {
            let aliases = self.aliases.borrow();
            let entity = aliases.iter().rfind(|it| Some(&it.0) == alias.as_ref()).map(|it| it.1.subject(cx));
            entity.inspect(|it| cx.uses_columns(&[Rows::Model(it.clone())], &[(None, field)], cx.site()));
        }
    }
}
