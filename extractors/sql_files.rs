//! `.sql` files: migrations, dumps and set-up scripts.

use cr_formats::sql::{self, Effect};
use cr_grounding::{ExtractorId, FactKind, Flag, ReviewCode};
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use cr_rules::findings::{Certainty, Finding, TableName};
use cr_rules::replay::{SQL_FILES, Step, StepKind};

/// The changes that a file makes to the schema, and the statements in it that could not be read.
pub fn read(project: &Project, file: FileId) -> (Vec<Step>, Vec<Finding>) {
    let (path, start) = (project.path(file), Site { file, line: 1 });
    let unread = |history, path| Step::unknown((history, path), ReviewCode::UNREAD_FILE, path, &SQL_FILES, start);
    let history = history_of(path);
    let Some(text) = project.read(file) else {
        let step = history.filter(|_| sql::forward_part(path, "").is_some());
        return (step.map(|it| unread(it, path)).into_iter().collect(), Vec::new());
    };
    let Some(forward) = sql::forward_part(path, &text) else { return Default::default() };
    let (mut steps, gaps) = steps_of(project, forward, start, history, &SQL_FILES);
    if let Some(history) = history {
        // A folder that cannot be listed, or a file whose name cannot be read, has no job of its own.
        let skipped = project.skipped().iter().map(|it| it.path.as_str());
        let unlisted = skipped.filter(|it| paths::is_under(it, history) && project.file(it).is_none());
        steps.extend(unlisted.map(|it| unread(history, it)));
    }
    (steps, gaps)
}

/// The same for a script that begins at `start`.
pub(crate) fn steps_of(
    project: &Project,
    text: &str,
    start: Site,
    history: Option<&str>,
    extractor: &ExtractorId,
) -> (Vec<Step>, Vec<Finding>) {
    let (path, script) = (project.path(start.file), sql::read(text));
    let site = |line: u32| Site { line: start.line + line - 1, ..start };
    let (mut steps, mut unknown_changes) = (Vec::new(), script.unknown_changes.clone());
    for (line, effect) in script.statements.iter().flat_map(|it| it.effects.iter().map(move |effect| (it.line, effect)))
    {
        let has_hole = |table: &sql::TableName| table.name.contains(sql::HOLE);
        let kind = match effect.clone() {
            Effect::Drop(table) | Effect::Rename { from: table, .. } if has_hole(&table) => {
                unknown_changes.push(line);
                continue;
            }
            _ if has_hole(effect.table()) => continue,
            Effect::Create { columns, .. } => StepKind::Create(columns),
            Effect::Rename { to, .. } if !has_hole(&to) => StepKind::Rename(name_of(&to)),
            Effect::Drop(_) | Effect::Rename { .. } => StepKind::Drop,
            Effect::Alter { added, dropped, renamed, .. } => StepKind::Alter { added, dropped, renamed },
            Effect::Read(_) | Effect::Write(_) | Effect::CreateView(_) => continue,
        };
        let mut certainty = Certainty::stated();
        if effect.table().schema.as_ref().is_some_and(|schema| schema.contains(sql::HOLE)) {
            certainty.not_understood(FactKind::Tables, "a placeholder for the schema");
        }
        steps.push(Step {
            history: history.map(str::to_owned),
            position: path.to_owned(),
            connection: None,
            table: name_of(effect.table()),
            kind,
            extractor: extractor.clone(),
            site: site(line),
            certainty,
            defines: true,
        });
    }
    if let Some(history) = history {
        let unknown = |line| Step::unknown((history, path), ReviewCode::UNPARSED_SQL, path, extractor, site(line));
        steps.extend(unknown_changes.into_iter().map(unknown));
        steps.sort_by_key(|step| step.site.line);
    }
    let gap = |line: &u32, flag: Flag| Finding::gap(extractor, site(*line), flag);
    let unparsed = script.unparsed.first().map(|line| gap(line, Flag::new(ReviewCode::UNPARSED_SQL, "")));
    let limit = || Flag::new(ReviewCode::ANALYSIS_LIMIT, sql::too_long()).hiding(&[FactKind::Tables]);
    (steps, unparsed.into_iter().chain(script.too_long.first().map(|line| gap(line, limit()))).collect())
}

fn name_of(table: &sql::TableName) -> TableName {
    TableName::new(table.schema.as_deref().filter(|schema| !schema.contains(sql::HOLE)), &table.name)
}

/// The folder whose files are applied one after another, if this is one of them.
pub(crate) fn history_of(path: &str) -> Option<&str> {
    let is_named_so = |folder: &&str| {
        let name = paths::file_name(folder).to_ascii_lowercase();
        name.contains("migrat")
            || ["changelog", "changelogs", "evolutions", "upgrades", "patches"].contains(&name.as_str())
    };
    let is_numbered =
        |path: &str| paths::file_name(path).trim_start_matches(['V', 'v']).starts_with(|it: char| it.is_ascii_digit());
    let folder = paths::parent(path);
    let by_number = [path, folder].into_iter().rfind(|it| is_numbered(it)).map(paths::parent);
    by_number.or_else(|| paths::ancestors(path).find(is_named_so))
}
