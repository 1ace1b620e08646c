//! Alembic's revisions, replayed in the order of their graph.

use rustc_hash::{FxHashMap, FxHashSet};

use super::queries::send_text;
use cr_rules::prelude::*;

#[derive(Default)]
struct Files(RefCell<FxHashSet<FileId>>);

struct Revision {
    file: FileId,
    name: String,
    parents: Vec<String>,
}

pub fn install(kit: &mut Kit) {
    kit.at(Phase::Start, |cx| {
        for file in cx.files().into_iter().filter(|file| is_revision(cx, *file)) {
            cx.exclude(file);
            cx.state::<Files>().0.borrow_mut().insert(file);
        }
    });
    kit.at(Phase::Loaded, replay);
    kit.on("Operations.{create_table,drop_table,rename_table}()", change);
    for (path, skipped) in [("Operations", 1), ("Operations.batch_alter_table()", 0)] {
        kit.on(&format!("{path}.{{add_column,drop_column,alter_column}}()"), move |cx, call| alter(cx, call, skipped));
    }
    kit.on("Operations.execute()", |cx, call| {
        match call.arguments().get(0, "sqltext")? {
            Value::Unknown => cx.sql(&Value::Unknown),
            statement => send_text(cx, statement),
        }
        None
    });
}

pub fn holds(cx: &Cx, file: FileId) -> bool {
    cx.state::<Files>().0.borrow().contains(&file)
}

fn is_revision(cx: &Cx, file: FileId) -> bool {
    let is_upgrade =
        |it: &cr_syntax::Stmt| matches!(it, cr_syntax::Stmt::Function(it) if it.name == Some("upgrade".into()));
    cx.project().summary(file).is_some_and(|summary| summary.body.iter().any(is_upgrade))
        && cx.project().read(file).is_some_and(|text| text.contains("down_revision"))
}

fn replay(cx: &Cx) {
    let read = |file: FileId| {
        let member = |name: &str| cx.member(&Value::Module(cx.module(file)), name.into());
        let parents = member("down_revision").flatten().iter().filter_map(Value::as_str).map(str::to_owned).collect();
        Revision { file, name: member("revision").to_text("revision").to_string(), parents }
    };
    let revisions: Vec<_> = cx.files().into_iter().filter(|file| holds(cx, *file)).map(read).collect();
    let by_name: FxHashMap<_, _> = revisions.iter().map(|revision| (revision.name.as_str(), revision)).collect();
    let mut depths = FxHashMap::default();
    for revision in &revisions {
        let (path, module) = (cx.project().path(revision.file), cx.module(revision.file));
        let is_versions = |folder: &&str| paths::file_name(folder) == "versions";
        let history = paths::ancestors(path).find(is_versions).unwrap_or(paths::parent(path));
        let position = format!("{} {path}", depth(revision, &by_name, &mut depths));
        // With several databases, `upgrade` finds `upgrade_<name>` among the globals.
        let is_forward = |(name, value): &(Name, Value)| {
            let is_own = value.as_function().is_some_and(|it| it.site().file == revision.file);
            is_own && (name == "upgrade" || name.starts_with("upgrade_"))
        };
        for (_, forward) in cx.exports(&module).into_iter().filter(is_forward) {
            cx.migrate(history, &position, || drop(cx.invoke(&forward, Arguments::default())));
        }
    }
}

/// The length of the longest way back to a first revision.
fn depth<'a>(
    revision: &'a Revision,
    all: &FxHashMap<&str, &'a Revision>,
    known: &mut FxHashMap<&'a str, usize>,
) -> usize {
    if let Some(depth) = known.get(revision.name.as_str()) {
        return *depth;
    }
    known.insert(&revision.name, 0);
    let parents = revision.parents.iter().filter_map(|parent| all.get(parent.as_str()));
    let found = parents.map(|parent| depth(parent, all, known) + 1).max().unwrap_or_default();
    known.insert(&revision.name, found);
    found
}

fn change(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let given = call.arguments();
    let table =
        |position, key| Some(Table::named(given.get(position, key)?.clone()).in_schema(given.keyword("schema")));
    let change = match call.name().as_str() {
        "create_table" => Change::Create(table(0, "table_name")?),
        "drop_table" => Change::Drop(table(0, "table_name")?),
        _ => Change::Rename { from: table(0, "old_table_name")?, to: table(1, "new_table_name")? },
    };
    cx.change(change, call.site());
    if call.name() == "create_table" {
        cx.change(Change::add_columns(table(0, "table_name")?, given.values().filter_map(column_name)), call.site());
    }
    None
}

/// `first` is the position of the column, which follows the table unless a batch has named that.
fn alter(cx: &Cx, call: &Rc<Term>, first: usize) -> Option<Value> {
    let (given, naming) = (call.arguments(), if first == 0 { call.receiver()? } else { call }.arguments());
    let table = Table::named(naming.get(0, "table_name")?.clone()).in_schema(naming.keyword("schema"));
    let named = || cx.column_names(given.get(first, "column_name").cloned());
    let change = match call.name().as_str() {
        "add_column" => Change::add_columns(table, column_name(given.get(first, "column")?)),
        "drop_column" => Change::drop_columns(table, named()),
        _ => {
            let to = cx.column_names([given.keyword("new_column_name")?.clone()]).pop()?;
            Change::rename_column(table, named().pop()?, to)
        }
    };
    cx.change(change, call.site());
    None
}

fn column_name(column: &Value) -> Option<String> {
    Some(column.as_term().filter(|it| it.name() == "Column")?.arguments().get(0, "name")?.as_str()?.to_owned())
}
