//! Knex: its query builder and its schema builder.

use rustc_hash::FxHashSet;

use super::builders::{self, Builder};
use super::{identifiers, migrations, schema_changes};
use cr_rules::prelude::*;

/// How the names of the methods begin that only add a clause. Any other is a method of the rows.
const CLAUSES: [&str; 33] = [
    "where",
    "orWhere",
    "andWhere",
    "having",
    "orHaving",
    "andHaving",
    "order",
    "groupBy",
    "limit",
    "offset",
    "union",
    "intersect",
    "except",
    "returning",
    "onConflict",
    "merge",
    "ignore",
    "transacting",
    "forUpdate",
    "forShare",
    "skip",
    "noWait",
    "timeout",
    "debug",
    "options",
    "clear",
    "as",
    "with",
    "joinRaw",
    "column",
    "distinct",
    "select",
    "count",
];
const AGGREGATES: [&str; 8] = ["first", "pluck", "min", "max", "sum", "sumDistinct", "avg", "avgDistinct"];

/// The names that `with` has bound, each with the function in which it did.
#[derive(Default)]
struct Bound(FxHashSet<(Option<Symbol>, String)>);

pub fn install(kit: &mut Kit) {
    builders::install(kit);
    identifiers::install(kit);
    migrations::install(kit);
    kit.on("Knex()", |cx, call| {
        let query = new_query(cx, call);
        call.arguments().at(0).inspect(|table| cx.through(&query, || aim(cx, &query, table)));
        Some(query)
    });
    kit.on("Builder.*()", |cx, call| {
        let receiver = call.receiver()?;
        let is_query = cx.has_type(receiver, cx.type_named("Query"));
        let query = if is_query { Value::Term(receiver.clone()) } else { new_query(cx, call) };
        cx.through(&query, || build(cx, call, query.clone())).or(is_query.then_some(Value::Unknown))
    });
    kit.on_database("Knex.raw()", |cx, call| {
        super::statement_or_fragment(cx, &with_identifiers(cx, call.arguments())?);
        None
    });
    kit.on_database("Schema.*()", schema_changes::by_builder);
}

fn build(cx: &Cx, call: &Rc<Term>, query: Value) -> Option<Value> {
    let (name, given) = (call.name().as_str(), call.arguments());
    let builder = Builder(query.id()?);
    match name {
        "from" | "table" | "into" => aim(cx, &query, given.at(0)?),
        "insert" | "upsert" | "update" | "del" | "delete" | "truncate" | "increment" | "decrement" => {
            builder.write(cx, None);
        }
        "join" | "using" | "updateFrom" if name != "join" || given.at(1).is_some() => read(cx, given.at(0)?),
        _ if name.ends_with("Join") => read(cx, given.at(0)?),
        "clone" => {
            let copy = new_query(cx, call);
            let copied = Builder(copy.id()?);
            cx.through(&copy, || builder.copy_to(cx, copied));
            return Some(copy);
        }
        "modify" => {
            let passed = [query.clone()].into_iter().chain(given.positional.iter().skip(1).cloned());
            call_on(cx, given.at(0)?, &query, Arguments::of(passed));
            return Some(query);
        }
        "withSchema" => cx.selects_schema(&query, given.at(0).unwrap_or(&Value::Null)),
        "queryBuilder" => {}
        _ if AGGREGATES.contains(&name) || CLAUSES.iter().any(|it| name.starts_with(it)) => builder.refine(cx),
        _ => return None,
    }
    builder.table(cx).inspect(|table| cx.uses_columns_in(table, call));
    let bind = || {
        let bound = given.at(0).and_then(Value::as_str).filter(|_| name.starts_with("with") && name != "withSchema");
        let key = bound.map(|bound| (cx.actor(&Value::Unknown).symbol, bound.to_owned()));
        cx.state::<RefCell<Bound>>().borrow_mut().0.extend(key);
    };
    (name == "withRecursive").then(bind);
    for callback in given.values().flat_map(Value::flatten).filter(|it| it.as_function().is_some()) {
        let inner = new_query(cx, call);
        cx.selects_schema(&inner, &Value::Null);
        call_on(cx, &callback, &inner, Arguments::of([inner.clone()]));
    }
    bind();
    Some(query)
}

fn new_query(cx: &Cx, from: &Rc<Term>) -> Value {
    let query = cx.wrap(Value::Null, cx.type_named("Query"));
    cx.works_through(&query, &Value::Term(from.clone()));
    query
}

fn call_on(cx: &Cx, callback: &Value, this: &Value, arguments: Arguments) {
    callback.as_function().inspect(|it| drop(cx.call(&Value::Function(it.bound_to(this.clone())), arguments)));
}

fn aim(cx: &Cx, query: &Value, given: &Value) {
    cx.note_alias(given);
    Builder(query.id().unwrap_or_default()).aim(cx, &tables(cx, given));
}

fn read(cx: &Cx, given: &Value) {
    cx.access(Verb::Reads, &tables(cx, given));
}

/// The tables that an argument names. A subquery or a name that `with` has bound is none.
fn tables(cx: &Cx, given: &Value) -> Value {
    let (bound, actor) = (cx.state::<RefCell<Bound>>(), cx.actor(&Value::Unknown).symbol);
    let table = |value: &Value| match value {
        Value::Text(text) => {
            let name = Table::written(text).name.to_text("table").to_string();
            if bound.borrow().0.contains(&(actor.clone(), name)) { Value::Null } else { value.clone() }
        }
        unknown if unknown.is_vague() => Value::Unknown,
        _ => Value::Null,
    };
    given.map(|given| match given.as_object().filter(|it| it.class().is_none()) {
        Some(aliased) => Value::either(aliased.values().iter().map(|it| it.map(table))),
        None => table(given),
    })
}

/// The text of `raw`, with the identifier that is bound to each `??`.
fn with_identifiers(cx: &Cx, given: &Arguments) -> Option<Value> {
    let Some(text) = given.at(0)?.as_str().filter(|it| it.contains("??")) else { return given.at(0).cloned() };
    let mut bindings = given.at(1).map(|it| if it.is_list() { cx.items(it) } else { vec![it.clone()] })?.into_iter();
    let mut parts = Vec::new();
    for (position, piece) in text.split("??").enumerate() {
        parts.extend((position > 0).then(|| (bindings.next().unwrap_or_default(), "table")));
        bindings.by_ref().take(piece.matches('?').count()).for_each(drop);
        parts.push((Value::text(piece), ""));
    }
    Some(cx.concat(parts))
}
