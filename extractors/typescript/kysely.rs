//! Kysely: tables by name, unless `with` has bound the name.

use super::schema_changes;
use crate::machinery::prelude::*;

#[derive(Default)]
struct Naming {
    is_snake_case: bool,
    /// The names that `with` has bound, each with the function in which it did.
    bound: Vec<(Option<Symbol>, String)>,
}

pub fn install(kit: &mut Kit) {
    // The plugin that changes names may be installed after a query has been evaluated.
    kit.names_tables(|cx, value| Some(recased(cx, schema_changes::table_of(cx, cx.typed(value, "Named")?.owner()?))));
    kit.on("Source.selectFrom()", |cx, call| access(cx, Verb::Reads, call));
    kit.on("Query.{innerJoin,leftJoin,rightJoin,fullJoin,crossJoin,from,using}()", |cx, call| {
        access(cx, Verb::Reads, call)
    });
    kit.on("Db.{insertInto,replaceInto,updateTable,deleteFrom,mergeInto}()", |cx, call| access(cx, Verb::Writes, call));
    kit.on("Db.{with,withRecursive}()", |cx, call| {
        let bound = (cx.actor(&Value::Unknown).symbol, bound_by(call)?.to_owned());
        cx.state::<RefCell<Naming>>().borrow_mut().bound.push(bound);
        None
    });
    kit.on("kysely.CamelCasePlugin()", |cx, _| {
        cx.state::<RefCell<Naming>>().borrow_mut().is_snake_case = true;
        None
    });
    kit.on("Schema.{createTable,dropTable}()", |cx, call| {
        let table = table(cx, call, call.arguments().at(0)?);
        cx.change(if call.name() == "createTable" { Change::Create(table) } else { Change::Drop(table) }, call.site());
        None
    });
    kit.on("Schema.alterTable().renameTo()", |cx, call| {
        let from = table(cx, call, call.receiver()?.arguments().at(0)?);
        cx.change(Change::Rename { from, to: table(cx, call, call.arguments().at(0)?) }, call.site());
        None
    });
}

fn access(cx: &Cx, verb: Verb, call: &Rc<Term>) -> Option<Value> {
    let is_table = |it: &&Value| it.as_text().is_some() || matches!(it, Value::Unknown);
    for given in call.arguments().at(0)?.flatten().iter().filter(is_table) {
        let name = schema_changes::table_of(cx, given).name;
        if verb == Verb::Writes || !name.as_str().is_some_and(|name| is_bound(cx, call, name)) {
            let schema = schema_in(call).filter(|_| given.as_text().is_some_and(|it| !it.literal().contains('.')));
            let written = schema.map_or(given.clone(), |schema| {
                cx.concat([(schema.clone(), "schema"), (Value::text("."), ""), (given.clone(), "table")])
            });
            cx.access(verb, &if written.is_vague() { written } else { cx.wrap(written, cx.type_named("Named")) });
        }
    }
    None
}

/// Within its own definition a name still means the table, unless it is recursive.
fn is_bound(cx: &Cx, call: &Rc<Term>, name: &str) -> bool {
    let binding = call.chain().zip(call.chain().skip(1)).find(|(_, with)| bound_by(with) == Some(name));
    match binding {
        Some((inside, with)) => !matches!(inside.step(), Step::Parameter(_)) || with.name() == "withRecursive",
        None => cx.state::<RefCell<Naming>>().borrow().bound.contains(&(cx.actor(&Value::Unknown).symbol, name.into())),
    }
}

fn bound_by(call: &Term) -> Option<&str> {
    let given = call.arguments().at(0).filter(|_| matches!(call.name().as_str(), "with" | "withRecursive"))?;
    given.as_str()?.split('(').next().map(str::trim)
}

fn schema_in(call: &Rc<Term>) -> Option<&Value> {
    call.chain().find(|it| it.is_call() && it.name() == "withSchema")?.arguments().at(0)
}

fn table(cx: &Cx, call: &Rc<Term>, given: &Value) -> Table {
    recased(cx, schema_changes::table_of(cx, given).in_schema(schema_in(call)))
}

fn recased(cx: &Cx, mut table: Table) -> Table {
    if let Some(name) = table.name.as_text().filter(|_| cx.state::<RefCell<Naming>>().borrow().is_snake_case) {
        table.name = name.map_literals(&|it, _, _| super::snake_case(it)).into();
    }
    table
}
