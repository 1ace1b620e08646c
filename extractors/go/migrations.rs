//! Migrations that are Go code: those that a library is handed, the program's own lists of them, and numbered files.
//!
//! A program calls them in ways that tell nothing of their order, so they are held back, and run here at the end.

use cr_graph::secrets::words_in;
use cr_grounding::ReviewCode;
use cr_rules::prelude::*;
use cr_syntax::{Pattern, Stmt};

use crate::sql_files::history_of;

/// The forward steps that have not run yet: a function or a script, and where it is listed.
#[derive(Default)]
struct Pending(RefCell<Vec<(Value, Site)>>);

pub fn install(kit: &mut Kit) {
    kit.function("register", |cx, given| {
        let (forward, backward) = (given.first()?, given.get(1)?);
        leave_out(cx, backward);
        forward.flatten().iter().for_each(|it| add(cx, it, cx.site()));
        None
    });
    kit.at(Phase::Start, find);
    kit.at(Phase::Finish, run);
}

fn find(cx: &Cx) {
    for file in cx.files().into_iter().filter(|it| !cx.project().is_generated_code(*it)) {
        let is_numbered = is_numbered(cx.project().path(file));
        is_numbered.then(|| cx.exclude(file));
        let Some(summary) = cx.project().summary(file) else { continue };
        let member = |name: Name| cx.member(&Value::Module(cx.module(file)), name);
        let add_entry = |function: Rc<Function>| match function.name() {
            Some(name) if goes_back(&name) => leave_out(cx, &Value::Function(function)),
            Some(name) if !summary.called.contains(&name) => {
                add(cx, &Value::Function(function.clone()), function.site())
            }
            _ => {}
        };
        for statement in &summary.body {
            match statement {
                Stmt::Declare(variable)
                    if let Pattern::Name(name) = variable.pattern
                        && (is_numbered && !goes_back(&name) || name.to_lowercase().ends_with("migrations")) =>
                {
                    add_listed(cx, &member(name), file, 0);
                }
                Stmt::Function(function) if is_numbered && function.name.is_some_and(|it| it != "init") => {
                    function.name.and_then(|it| member(it).as_function().cloned()).into_iter().for_each(add_entry);
                }
                Stmt::Class(part) if is_numbered => {
                    let class = part.name.map(member).unwrap_or_default();
                    let methods = class.class().map(|it| it.own_methods()).unwrap_or_default();
                    let is_step = |it: &Rc<Function>| it.site().file == file && !it.syntax().parameters.is_empty();
                    methods.into_iter().filter(is_step).for_each(add_entry);
                }
                _ => {}
            }
        }
    }
}

/// Only what changes the schema shows that a list of that name holds migrations of a database.
fn add_listed(cx: &Cx, listed: &Value, file: FileId, depth: u32) {
    match listed {
        Value::Function(function) if has_schema_change(cx, function.site().file) => add(cx, listed, function.site()),
        Value::Text(script) if changes_schema(&script.literal()) => {
            let (text, script) = (cx.project().read(file).unwrap_or_default(), script.literal());
            let start = text.find(&script).or_else(|| text.find(script.trim().lines().next()?)).unwrap_or_default();
            add(cx, listed, Site { file, line: text[..start].matches('\n').count() as u32 + 1 });
        }
        Value::Object(all) if depth < 3 => {
            let (back, forth): (Vec<_>, Vec<_>) = all.entries().into_iter().partition(|(key, _)| goes_back(key));
            back.iter().for_each(|(_, it)| leave_out(cx, it));
            let items = all.items().into_iter().chain(forth.into_iter().map(|(_, it)| it));
            items.for_each(|it| add_listed(cx, &it, file, depth + 1));
        }
        _ => {}
    }
}

fn add(cx: &Cx, step: &Value, site: Site) {
    if hold_back(cx, step) {
        cx.state::<Pending>().0.borrow_mut().push((step.clone(), site));
    }
}

fn leave_out(cx: &Cx, steps: &Value) {
    for step in steps.flatten() {
        hold_back(cx, &step);
    }
}

/// Whether it is a step that has not been seen.
fn hold_back(cx: &Cx, step: &Value) -> bool {
    step.as_text().inspect(|script| cx.hold_back_script(script));
    step.as_function().map_or(step.as_text().is_some(), |function| cx.hold_back(function))
}

fn run(cx: &Cx) {
    let numbered = Vec::from_iter(cx.files().into_iter().filter(|it| is_numbered(cx.project().path(*it))));
    for file in &numbered {
        let path = cx.project().path(*file);
        cx.migrate(history_of(path).unwrap_or_default(), path, || cx.run_functions_named(*file, "init"));
    }
    let steps = cx.state::<Pending>().0.take();
    for (count, (step, listed)) in steps.iter().enumerate() {
        let written = step.as_function().map_or(*listed, |it| it.site());
        let (path, position) = match numbered.contains(&written.file) {
            true => (cx.project().path(written.file), cx.project().path(written.file).to_owned()),
            false => (cx.project().path(listed.file), format!("step {count}")),
        };
        cx.migrate(history_of(path).unwrap_or(paths::parent(path)), &position, || match step.as_function() {
            Some(function) => cx.run_held_back(function),
            None => cx.at(written, &Value::Null, || cx.sql(step)),
        });
    }
    let has_step =
        |file: FileId| steps.iter().any(|(step, at)| step.as_function().map_or(*at, |it| it.site()).file == file);
    for file in numbered.into_iter().filter(|it| !has_step(*it) && has_schema_change(cx, *it)) {
        cx.blind_spot(Site { file, line: 1 }, ReviewCode::UNRESOLVED_TABLE, "what this migration changes");
    }
}

/// As `migrations/20240131_users.go`, `migrations/v1_6/v70.go` and `migrate/migration_004.go` are.
fn is_numbered(path: &str) -> bool {
    let name = paths::file_name(path);
    let rest = ["migration", "v", "m"].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
    rest.trim_start_matches('_').starts_with(|it: char| it.is_ascii_digit()) && paths::parent(path).contains("migrat")
}

fn goes_back(name: &str) -> bool {
    let is_word =
        |word: &str| ["down", "downgrade", "rollback", "revert", "undo"].iter().any(|it| word.eq_ignore_ascii_case(it));
    words_in(name).any(|word| word.split(|it: char| it.is_ascii_digit()).any(is_word))
}

fn has_schema_change(cx: &Cx, file: FileId) -> bool {
    cx.project().read(file).is_some_and(|it| changes_schema(&it))
}

fn changes_schema(text: &str) -> bool {
    let text = text.to_lowercase();
    ["create table", "alter table", "drop table", "rename table"].iter().any(|it| text.contains(it))
}
