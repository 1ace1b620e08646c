//! The changes that migrations written as code make to the schema.

use std::collections::BTreeSet;
use std::rc::Rc;

use cr_formats::sql::{Column, natural_order};
use cr_grounding::{FactKind, Flag, ReviewCode};
use cr_project::paths;
use cr_resolve::{Site, Text, Value};

use crate::findings::Certainty;
use crate::kit::Cx;
use crate::replay::{Step, StepKind};
use crate::table::Table;

/// What a migration does to a table.
pub enum Change {
    Create(Table),
    Drop(Table),
    Rename { from: Table, to: Table },
    Alter { table: Table, added: Vec<Column>, dropped: Vec<String>, renamed: Vec<(String, String)> },
}

impl Change {
    pub fn add_columns(table: Table, names: impl IntoIterator<Item = String>) -> Self {
        let added = names.into_iter().map(|name| Column { name, kind: String::new() }).collect();
        Self::Alter { table, added, dropped: Vec::new(), renamed: Vec::new() }
    }

    pub fn drop_columns(table: Table, names: impl IntoIterator<Item = String>) -> Self {
        Self::Alter { table, added: Vec::new(), dropped: Vec::from_iter(names), renamed: Vec::new() }
    }

    pub fn rename_column(table: Table, from: String, to: String) -> Self {
        Self::Alter { table, added: Vec::new(), dropped: Vec::new(), renamed: vec![(from, to)] }
    }
}

/// The migration that is being run.
struct Migration {
    history: String,
    position: String,
    defines: bool,
}

impl Cx<'_, '_> {
    /// Runs a migration's forward step. The migrations of one `history` are replayed in the natural order of their
    /// `position`. What they read and write makes no fact, as it may name tables that are long gone.
    pub fn migrate(&self, history: &str, position: &str, forward: impl FnOnce()) {
        self.in_mode(Rc::new(Migration { history: history.into(), position: position.into(), defines: true }), forward);
    }

    /// The same where the models say which tables there are, so that only what it takes away counts.
    pub fn migrate_models(&self, history: &str, position: &str, forward: impl FnOnce()) {
        self.in_mode(
            Rc::new(Migration { history: history.into(), position: position.into(), defines: false }),
            forward,
        );
    }

    /// Says that this SQL is a migration, so that it states nothing where the program runs it outside one.
    pub fn hold_back_script(&self, script: &Text) {
        self.tables().borrow_mut().migrations.insert(script.clone());
    }

    /// The names of the columns that a migration drops or renames. One that is not known is a gap.
    pub fn column_names(&self, given: impl IntoIterator<Item = Value>) -> Vec<String> {
        let name = |given: Value| {
            if given.as_str().is_none() && !given.is_null() && self.is_migrating() {
                let flag = Flag::new(ReviewCode::UNRESOLVED_TABLE, "the column that this migration changes");
                self.gap(self.site(), flag.hiding(&[FactKind::Fields]));
            }
            Some(given.as_str()?.trim_matches(['"', '`']).to_owned())
        };
        given.into_iter().flat_map(|it| it.flatten()).filter_map(name).collect()
    }

    /// States a change to the schema. Outside a migration a table that is created is simply defined.
    pub fn change(&self, change: Change, site: Site) {
        let Some(migration) = self.circumstances().mode::<Migration>() else {
            return self.change_at_run_time(change, site);
        };
        self.note_effect();
        let (Change::Create(table)
        | Change::Drop(table)
        | Change::Rename { from: table, .. }
        | Change::Alter { table, .. }) = &change;
        let connection = table.connection.as_ref().and_then(|it| it.as_str()).map(str::to_owned);
        for settled in self.renamed(table.clone()).settle(self) {
            let Some((name, mut certainty)) = settled else {
                let (flag, hides) = (
                    Flag::new(ReviewCode::UNRESOLVED_TABLE, "the table that this migration changes"),
                    [FactKind::Fields],
                );
                match &change {
                    Change::Alter { dropped, renamed, .. } if dropped.is_empty() && renamed.is_empty() => {}
                    Change::Alter { .. } => self.gap(site, flag.hiding(&hides)),
                    _ => self.gap(site, flag),
                }
                continue;
            };
            let kind = match &change {
                Change::Create(table) => StepKind::Create(table.columns.clone()),
                Change::Drop(_) => StepKind::Drop,
                Change::Alter { added, dropped, renamed, .. } => {
                    StepKind::Alter { added: added.clone(), dropped: dropped.clone(), renamed: renamed.clone() }
                }
                Change::Rename { to, .. } => match self.renamed(to.clone()).settle(self).into_iter().flatten().next() {
                    Some((to, of_new_name)) => {
                        certainty = of_new_name;
                        StepKind::Rename(to)
                    }
                    None => {
                        self.blind_spot(site, ReviewCode::UNRESOLVED_TABLE, "the table that this migration changes");
                        StepKind::Drop
                    }
                },
            };
            self.tables().borrow_mut().steps.push(Step {
                history: Some(migration.history.clone()),
                position: migration.position.clone(),
                connection: connection.clone(),
                table: name,
                kind,
                extractor: self.extractor().clone(),
                site,
                certainty,
                defines: migration.defines,
            });
        }
    }

    fn change_at_run_time(&self, change: Change, site: Site) {
        let remove = |table: &Table| {
            let by = self.actor(&table.name);
            self.tables().borrow_mut().scratch.note_removed(table, &by)
        };
        let created = match change {
            Change::Create(table) => table,
            Change::Rename { from, to } if remove(&from) => to,
            Change::Drop(table) => {
                remove(&table);
                return;
            }
            _ => return,
        };
        let by = self.actor(&created.name);
        self.tables().borrow_mut().scratch.note_created(&created, &by);
        self.defines_created(created, site, by);
    }

    pub fn is_migrating(&self) -> bool {
        self.circumstances().mode::<Migration>().is_some()
    }

    /// Says that the running migration, if there is one, may rename or drop any table here.
    pub(crate) fn note_unknown_change(&self, code: ReviewCode) {
        let Some(migration) = self.circumstances().mode::<Migration>() else { return };
        let (site, at) = (self.site(), (migration.history.as_str(), migration.position.as_str()));
        let step = Step::unknown(at, code, self.project().path(site.file), self.extractor(), site);
        self.tables().borrow_mut().steps.push(step);
    }

    /// Puts the tables that migrations name without a schema into that of their connection's search path.
    pub(crate) fn place_steps(&self) {
        let mut steps = std::mem::take(&mut self.tables().borrow_mut().steps);
        for step in steps.iter_mut().filter(|step| step.table.schema.is_none()) {
            let connection = Value::text(step.connection.as_deref().unwrap_or("default"));
            let mut table = Table::named(Value::text(&step.table.name)).on(Some(connection));
            self.place(&mut table, None);
            if let Some((name, placed)) =
                table.settle(self).into_iter().flatten().next().filter(|it| it.0 != step.table)
            {
                step.table = name;
                if step.certainty == Certainty::stated() {
                    step.certainty = placed;
                }
            }
        }
        self.tables().borrow_mut().steps = steps;
    }

    /// Adds a step for each source file among the migrations that was skipped, or only partly understood.
    pub(crate) fn note_unread_migrations(&self) {
        let project = self.project();
        let state = self.tables();
        let steps = &mut state.borrow_mut().steps;
        let path_of = |step: &Step| project.path(step.site.file);
        let kind_of = |path| (paths::parent(path), paths::extension(path));
        let folders: BTreeSet<_> = steps.iter().map(|step| kind_of(path_of(step))).collect();
        let is_broken = |file: &_| project.summary(*file).is_some_and(|it| !it.broken.is_empty());
        let broken = self.unit().files.iter().filter(|file| is_broken(file)).map(|file| project.path(*file));
        let unread = project.skipped().iter().map(|it| it.path.as_str()).chain(broken);
        for path in unread.filter(|path| folders.contains(&kind_of(path))) {
            // Where the names of the files give their order, it comes after those before it. Otherwise it may be last.
            let is_earlier = |step: &&Step| {
                let stem = paths::file_name(path_of(step)).split('.').next().unwrap_or_default();
                let is_by_name = step.position.contains(stem) && !step.position.contains(' ');
                kind_of(path_of(step)) == kind_of(path) && (!is_by_name || natural_order(path_of(step), path).is_le())
            };
            let last = steps.iter().filter(is_earlier).max_by(|a, b| natural_order(&a.position, &b.position));
            let step = last.and_then(|last| {
                let at = (last.history.as_deref()?, last.position.as_str());
                Some(Step::unknown(at, ReviewCode::UNREAD_FILE, path, &last.extractor, last.site))
            });
            steps.extend(step);
        }
    }
}
