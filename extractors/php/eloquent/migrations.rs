//! Migrations, and the schema builder.

use cr_syntax::Stmt;
use rustc_hash::FxHashSet;

use super::connections::{self, table_on};
use crate::php::callables::{is_among, service_method};
use cr_rules::prelude::*;

/// Every name that the schema builder has given to a table.
#[derive(Default)]
pub struct Created(pub RefCell<FxHashSet<String>>);

/// The methods of a blueprint that take a name, and add no column of it.
const WITHOUT_COLUMN: &str = "index unique primary foreign fullText spatialIndex rawIndex comment engine charset collation \
    after rename renameIndex create";

/// The `$connection` of the migration that is being run.
#[derive(Default)]
struct Running(RefCell<Option<Value>>);

pub fn install(kit: &mut Kit) {
    kit.at(Phase::Start, replay);
    kit.on("SchemaBuilder.{create,drop,dropIfExists,rename}()", |cx, call| {
        let given = call.arguments();
        change(cx, call, given.get(0, "table").or(given.keyword("from")).into_iter().chain(given.get(1, "to")))
    });
    kit.on("Alteration.<0>.{create,drop,dropIfExists,rename}()", |cx, call| {
        let altered = cx.nearest(call, cx.type_named("Alteration"))?.arguments().get(0, "table");
        change(cx, call, altered.into_iter().chain(call.arguments().values()))
    });
    kit.on("SchemaBuilder.{create,table}().<0>.*()", alter);
    kit.on("SchemaBuilder.{create,table}().<0>.after().<0>.*()", alter);
    kit.on("SchemaBuilder.dropColumns()", |cx, call| {
        let (table, names) = (call.arguments().get(0, "table")?, call.arguments().get(1, "columns").cloned());
        cx.change(Change::drop_columns(table_of(cx, call, table), cx.column_names(names)), call.site());
        None
    });
}

fn replay(cx: &Cx) {
    let is_migration = |class: &Rc<Class>| cx.inherits(class, cx.type_named("Migration"));
    let run = |file: FileId, class: &Rc<Class>| {
        cx.exclude(file);
        cx.migrate("laravel", paths::file_name(cx.project().path(file)), || {
            if let Some(up) = service_method(cx, class, "up").filter(|_| class.is_concrete()) {
                let connection = cx.declared_value(class, "connection").and_then(|it| connections::named(cx, &it));
                cx.state::<Running>().0.replace(connection);
                cx.invoke(&up, Arguments::default());
                cx.state::<Running>().0.take();
            }
        });
    };
    for class in cx.classes().iter().filter(|class| is_migration(class) && cx.owns(class.site().file)) {
        run(class.site().file, class);
    }
    for file in cx.files().into_iter().filter(|file| may_return_migration(cx, *file)) {
        cx.afresh(|| cx.include(file, &[]))
            .class()
            .filter(|class| is_migration(class))
            .inspect(|class| run(file, class));
    }
}

fn may_return_migration(cx: &Cx, file: FileId) -> bool {
    let path = cx.project().path(file);
    let is_placed = path.to_lowercase().contains("migration") || paths::file_name(path).starts_with(char::is_numeric);
    is_placed && cx.project().summary(file).is_some_and(|it| it.body.iter().any(|it| matches!(it, Stmt::Return(_))))
}

fn change<'a>(cx: &Cx, call: &Rc<Term>, mut names: impl Iterator<Item = &'a Value>) -> Option<Value> {
    let (first, second) = (names.next()?, names.next());
    let table = |name: &Value| table_of(cx, call, name);
    let change = match call.name().as_str() {
        "create" => Change::Create(table(first)),
        "rename" => Change::Rename { from: table(first), to: table(second?) },
        _ => Change::Drop(table(first)),
    };
    if !matches!(change, Change::Drop(_)) {
        let named = second.filter(|_| call.name() == "rename").unwrap_or(first);
        cx.state::<Created>().0.borrow_mut().extend(named.as_str().map(str::to_owned));
    }
    cx.change(change, call.site());
    None
}

/// A migration that names no connection may be run on any.
fn table_of(cx: &Cx, call: &Rc<Term>, name: &Value) -> Table {
    let connection = connections::of_chain(cx, call).or_else(|| cx.state::<Running>().0.borrow().clone());
    Table { connection: connection.clone(), ..table_on(cx, name, connection.as_ref()) }
}

/// Applies a method of a blueprint to its table's columns.
fn alter(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let blueprint = call.chain().skip(1).find(|it| it.is_call() && is_among("create table", &it.name()))?;
    let (table, given) = (table_of(cx, call, blueprint.arguments().get(0, "table")?), call.arguments());
    let (method, first) = (call.name().to_lowercase(), given.values().next());
    let (is_drop, kind) = method.strip_prefix("drop").map_or((false, method.as_str()), |kind| (true, kind));
    let name = first.and_then(Value::as_str);
    let columns = match kind.trim_start_matches("nullable").trim_end_matches("tz") {
        "renamecolumn" => {
            let [from, to] = <[_; 2]>::try_from(cx.column_names(given.values().cloned())).ok()?;
            cx.change(Change::rename_column(table, from, to), call.site());
            return None;
        }
        "column" | "constrainedforeignid" if is_drop => cx.column_names(given.values().cloned()),
        "timestamps" | "datetimes" => vec!["created_at".into(), "updated_at".into()],
        "softdeletes" | "softdeletesdatetime" => vec![name.unwrap_or("deleted_at").into()],
        "remembertoken" => vec!["remember_token".into()],
        "id" => vec![name.unwrap_or("id").into()],
        "addcolumn" => vec![given.get(1, "name")?.as_str()?.into()],
        "foreignidfor" | "constrainedforeignidfor" => match given.get(1, "column") {
            Some(column) => vec![column.as_str()?.into()],
            None => vec![format!("{}_id", heck::AsSnakeCase(cx.as_named_class(first?).class()?.short_name()))],
        },
        morphs if morphs.ends_with("morphs") => vec![format!("{}_type", name?), format!("{}_id", name?)],
        _ if is_drop || is_among(WITHOUT_COLUMN, &call.name()) => return None,
        _ => vec![name?.into()],
    };
    cx.change(
        if is_drop { Change::drop_columns(table, columns) } else { Change::add_columns(table, columns) },
        call.site(),
    );
    None
}
