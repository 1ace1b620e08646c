//! Kysely: tables by name, unless `with` has bound the name.

use super::{identifiers, schema_changes};
use cr_rules::prelude::*;

#[derive(Default)]
struct Naming {
    /// The options of `CamelCasePlugin`, or null, if that is used.
    snake_case: Option<Value>,
    has_unread_plugin: bool,
    /// The names that `with` has bound, each with the function in which it did.
    bound: Vec<(Option<Symbol>, String)>,
}

pub fn install(kit: &mut Kit) {
    kit.names_tables(|cx, value| Some(schema_changes::table_of(cx.typed(value, "Named")?.owner()?)));
    kit.renames_tables(by_plugins);
    kit.on_database("Source.selectFrom()", |cx, call| access(cx, Verb::Reads, call));
    kit.on_database("Query.{innerJoin,leftJoin,rightJoin,fullJoin,crossJoin,from,using}()", |cx, call| {
        access(cx, Verb::Reads, call)
    });
    kit.on_database("Db.{insertInto,replaceInto,updateTable,deleteFrom,mergeInto}()", |cx, call| {
        access(cx, Verb::Writes, call)
    });
    kit.on("kysely.Kysely()", |cx, call| install_plugins(cx, call, &call.arguments().at(0)?.get("plugins")?));
    kit.on("Db.withPlugin()", |cx, call| install_plugins(cx, call, call.arguments().at(0)?));
    kit.on("Db.{with,withRecursive}()", |cx, call| {
        let bound = (cx.actor(&Value::Unknown).symbol, bound_by(call)?.to_owned());
        cx.state::<RefCell<Naming>>().borrow_mut().bound.push(bound);
        None
    });
    kit.on("kysely.CamelCasePlugin()", |cx, call| {
        cx.state::<RefCell<Naming>>().borrow_mut().snake_case =
            Some(call.arguments().at(0).cloned().unwrap_or(Value::Null));
        None
    });
    kit.on("Schema.{createTable,dropTable}()", |cx, call| {
        let table = table(call, call.arguments().at(0)?);
        cx.change(if call.name() == "createTable" { Change::Create(table) } else { Change::Drop(table) }, call.site());
        None
    });
    kit.on("Schema.alterTable().renameTo()", |cx, call| {
        let from = table(call, call.receiver()?.arguments().at(0)?);
        cx.change(Change::Rename { from, to: table(call, call.arguments().at(0)?) }, call.site());
        None
    });
}

fn access(cx: &Cx, verb: Verb, call: &Rc<Term>) -> Option<Value> {
    let is_table = |it: &&Value| it.as_text().is_some() || matches!(it, Value::Unknown);
    for given in call.arguments().at(0)?.flatten().iter().filter(is_table) {
        let name = schema_changes::table_of(given).name;
        if verb == Verb::Writes || !name.as_str().is_some_and(|name| is_bound(cx, call, name)) {
            let schema = schema_in(call).filter(|_| given.as_text().is_some_and(|it| !it.literal().contains('.')));
            let written = schema.map_or(given.clone(), |schema| {
                cx.concat([(schema.clone(), "schema"), (Value::text("."), ""), (given.clone(), "table")])
            });
            cx.note_alias(given);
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

fn table(call: &Rc<Term>, given: &Value) -> Table {
    schema_changes::table_of(given).in_schema(schema_in(call))
}

fn install_plugins(cx: &Cx, db: &Rc<Term>, plugins: &Value) -> Option<Value> {
    for plugin in plugins.flatten() {
        if let Some(made) = plugin.as_term().filter(|it| it.name() == "WithSchemaPlugin") {
            cx.selects_schema(&Value::Term(db.clone()), made.arguments().at(0).unwrap_or(&Value::Unknown));
        }
        let own =
            plugin.class().map(|it| it.site()).or_else(|| Some(plugin.get("transformQuery")?.as_function()?.site()));
        let may_rename = match own.and_then(|site| cx.project().read(site.file)) {
            Some(text) => ["transformTable", "Identifier", "TableNode", "snakeCase"].iter().any(|it| text.contains(it)),
            None => cx.typed(&plugin, "KnownPlugin").is_none(),
        };
        cx.state::<RefCell<Naming>>().borrow_mut().has_unread_plugin |= may_rename;
    }
    None
}

fn by_plugins(cx: &Cx, table: Table) -> Table {
    let naming = cx.state::<RefCell<Naming>>();
    let naming = naming.borrow();
    let table = table.doubted_by(naming.has_unread_plugin.then_some("a plugin that may rewrite names"));
    match &naming.snake_case {
        Some(options) => identifiers::in_snake_case(table, options),
        None => table,
    }
}
