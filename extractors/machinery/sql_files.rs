//! `.sql` files: migrations, dumps and set-up scripts.

use cr_formats::sql::{self, Effect};
use cr_grounding::{ExtractorId, ReviewCode};
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use super::findings::{Certainty, Finding, TableName};
use super::replay::{Step, StepKind};

const ID: ExtractorId = ExtractorId::new("sql-files@v1");

/// The changes that a file makes to the schema, and the statements in it that could not be read.
pub fn read(project: &Project, file: FileId) -> (Vec<Step>, Vec<Finding>) {
    let path = project.path(file);
    let text = project.read(file).unwrap_or_default();
    let Some(script) = sql::forward_part(path, &text).map(sql::read) else { return Default::default() };
    let name = |table: &sql::TableName| TableName::new(table.schema.as_deref(), &table.name);
    let mut steps = Vec::new();
    for statement in &script.statements {
        for effect in statement.effects.iter().filter(|effect| !effect.table().name.contains(sql::HOLE)) {
            let kind = match effect.clone() {
                Effect::Create { columns, .. } => StepKind::Create(columns),
                Effect::Drop(_) => StepKind::Drop,
                Effect::Rename { to, .. } => StepKind::Rename(name(&to)),
                Effect::Alter { added, dropped, renamed, .. } => StepKind::Alter { added, dropped, renamed },
                Effect::Read(_) | Effect::Write(_) | Effect::CreateView(_) => continue,
            };
            steps.push(Step {
                history: history_of(path).map(str::to_owned),
                position: path.to_owned(),
                table: name(if let Effect::Rename { from, .. } = effect { from } else { effect.table() }),
                kind,
                extractor: ID,
                site: Site { file, line: statement.line },
                certainty: Certainty::stated(),
            });
        }
    }
    let unparsed = |line: &u32| Finding::blind_spot(&ID, Site { file, line: *line }, ReviewCode::UNPARSED_SQL, "");
    (steps, script.unparsed.first().map(unparsed).into_iter().collect())
}

/// The folder whose files are applied one after another, if this is one of them.
fn history_of(path: &str) -> Option<&str> {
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
