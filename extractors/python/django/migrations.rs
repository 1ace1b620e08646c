//! Migrations. The models say what their operations leave, so only the tables of `RunSQL` are facts.

use rustc_hash::FxHashSet;

use super::operations::State;
use cr_rules::prelude::*;

#[derive(Default)]
struct Files(RefCell<FxHashSet<FileId>>);

pub fn install(kit: &mut Kit) {
    kit.at(Phase::Start, |cx| {
        for file in cx.files().into_iter().filter(|file| is_migration(cx, *file)) {
            cx.exclude(file);
            cx.state::<Files>().0.borrow_mut().insert(file);
        }
    });
    kit.at(Phase::Loaded, |cx| {
        let runs_sql =
            |file: &FileId| cx.project().summary(*file).is_some_and(|it| it.called.contains(&"RunSQL".into()));
        cx.files().into_iter().filter(|file| holds(cx, *file)).filter(runs_sql).for_each(|file| replay(cx, file));
        let (mut files, mut models) =
            (Vec::from_iter(cx.state::<Files>().0.borrow().iter().copied()), State::default());
        files.sort_by(|a, b| cr_formats::sql::natural_order(cx.project().path(*a), cx.project().path(*b)));
        files.into_iter().for_each(|file| models.replay(cx, file));
    });
}

pub fn holds(cx: &Cx, file: FileId) -> bool {
    cx.state::<Files>().0.borrow().contains(&file)
}

fn is_migration(cx: &Cx, file: FileId) -> bool {
    let Some(summary) = cx.project().summary(file) else { return false };
    let is_class =
        |it: &cr_syntax::Stmt| matches!(it, cr_syntax::Stmt::Class(it) if it.name == Some("Migration".into()));
    summary.body.iter().any(is_class)
        && summary.dependencies.iter().any(|it| it.starts_with("django.") || it.starts_with("south"))
}

fn replay(cx: &Cx, file: FileId) {
    let (path, migration) = (cx.project().path(file), cx.member(&Value::Module(cx.module(file)), "Migration".into()));
    for operation in cx.member(&migration, "operations".into()).flatten().iter().filter_map(Value::as_term) {
        // With `state_operations`, a model has taken the table over.
        let given = operation.arguments();
        let sql =
            given.get(0, "sql").filter(|_| operation.name() == "RunSQL" && given.keyword("state_operations").is_none());
        for script in sql.map(Value::flatten).unwrap_or_default().iter().filter_map(Value::as_str) {
            for effect in cr_formats::sql::read(script).statements.into_iter().flat_map(|statement| statement.effects) {
                let schema = effect.table().schema.as_ref().map(Value::text);
                let table = Table::named(Value::text(&effect.table().name)).in_schema(schema.as_ref());
                let change = match effect {
                    cr_formats::sql::Effect::Create { columns, .. } => Change::Create(Table { columns, ..table }),
                    // `ALTER TABLE` also renames sequences and indexes, so the new name is not taken for a table's.
                    cr_formats::sql::Effect::Drop(_) | cr_formats::sql::Effect::Rename { .. } => Change::Drop(table),
                    cr_formats::sql::Effect::Alter { added, dropped, renamed, .. } => {
                        Change::Alter { table, added, dropped, renamed }
                    }
                    _ => continue,
                };
                cx.migrate(paths::parent(path), path, || cx.change(change, operation.site()));
            }
        }
    }
}
