//! SQL that the program sends as text.

mod forms;

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use cr_formats::sql::{self, Effect, HOLE};
use cr_grounding::{FactKind, ReviewCode};
use cr_resolve::{Part, Text, Value};
use regex::Regex;
use rustc_hash::FxHashMap;

use self::forms::{CommonTable, Forms};
use crate::findings::{TableName, Verb};
use crate::kit::{Cx, Session};
use crate::migrations::Change;
use crate::table::Table;

/// The texts that have been read, by their hash. Services that share a package send the same ones.
#[derive(Default)]
pub struct Scripts(Mutex<FxHashMap<blake3::Hash, Arc<sql::Script>>>);

#[derive(Default)]
struct Shared(RefCell<Arc<Scripts>>);

impl Session {
    /// The sessions of a project are given the same, so that each query is read once.
    pub fn sharing(self, scripts: &Arc<Scripts>) -> Self {
        self.state::<Shared>().0.replace(scripts.clone());
        self
    }
}

impl Scripts {
    fn read(&self, text: &str) -> Arc<sql::Script> {
        let (all, key) = (|| self.0.lock().unwrap_or_else(PoisonError::into_inner), blake3::hash(text.as_bytes()));
        let known = all().get(&key).cloned();
        known.unwrap_or_else(|| {
            let script = Arc::new(sql::read(text));
            all().insert(key, script.clone());
            script
        })
    }
}

impl Cx<'_, '_> {
    /// States that the current call sends this text to a database. Give it all the forms of a query at once.
    pub fn sql(&self, statement: &Value) {
        let (is_migrating, forms) = (self.is_migrating(), Forms::of(statement));
        let mut selects = Vec::new();
        let alternatives = statement.alternatives().iter().enumerate();
        for (at, statement) in alternatives.filter(|(_, it)| is_migrating || !self.is_repeat(it)) {
            match statement {
                Value::Text(text) if !is_migrating && self.tables().borrow().migrations.contains(text) => {}
                Value::Text(_) if selects.iter().any(|longer| forms.is_abridged(at, *longer)) => {}
                Value::Text(text) if text.by_default().literals().any(|it| !it.trim().is_empty()) => {
                    let only_reads = self.run_script(text, &forms.undefined_in(at));
                    selects.extend(only_reads.then_some(at));
                }
                Value::Text(_) | Value::Unknown => {
                    self.access(Verb::Reads, &Value::Unknown);
                    (is_migrating && self.may_build_a_change())
                        .then(|| self.note_unknown_change(ReviewCode::UNPARSED_SQL));
                }
                _ => {}
            }
        }
    }

    /// Whether the current file has the words to rename or drop a table. A statement that it only passes on, as from a
    /// `.sql` file, is read where it is written.
    fn may_build_a_change(&self) -> bool {
        let text = self.project().read(self.site().file).unwrap_or_default().to_lowercase();
        ["drop table", "rename t", "sp_rename"].iter().any(|words| text.contains(words))
    }

    /// `common` are the names that only its other forms define. Returns whether it is understood, and only reads.
    fn run_script(&self, text: &Text, common: &[&CommonTable]) -> bool {
        let holes: Vec<Part> = text.parts().filter(|part| !matches!(part, Part::Literal(_))).collect();
        // A hole with a default is written with it, and marked, so that only a table named by it loses a tier.
        let written = text.render(|hole| match hole.default().map(Text::by_default) {
            Some(default) if default.literal().contains(|it: char| !it.is_alphanumeric() && it != '_') => {
                default.render(|_| HOLE.into())
            }
            _ => format!("{HOLE}{}_", holes.iter().position(|it| it == hole).unwrap_or_default()),
        });
        let has_unknown_with = !holes.is_empty() && has_unknown_with(&written);
        let script = self.state::<Shared>().0.borrow().read(&written);
        let table = |name: &sql::TableName| Table {
            schema: name.schema.as_deref().map(|schema| with_holes(schema, &holes)),
            is_in_sql: true,
            ..Table::named(with_holes(&name.name, &holes))
        };
        for effect in script.statements.iter().flat_map(|statement| &statement.effects) {
            match effect {
                Effect::Read(name) if is_numbered_cte(&name.name, text) => {}
                Effect::Read(name) if name.schema.is_none() => {
                    let elsewhere = common.iter().find(|it| name.name.eq_ignore_ascii_case(&it.name));
                    if elsewhere.is_none_or(|it| !it.is_fragment) {
                        let doubt =
                            (elsewhere.is_some() || has_unknown_with).then_some("a `WITH` that may define this name");
                        self.access_table(Verb::Reads, table(name).doubted_by(doubt));
                    }
                }
                Effect::Read(name) => self.access_table(Verb::Reads, table(name)),
                Effect::Write(name) => self.access_table(Verb::Writes, table(name)),
                Effect::Create { table: name, columns } => {
                    let created = Table { columns: columns.clone(), ..table(name) };
                    let site = self.actor(&created.name).site;
                    self.change(Change::Create(created), site);
                }
                Effect::Drop(name) => self.change(Change::Drop(table(name)), self.site()),
                Effect::Rename { from, to } => {
                    self.change(Change::Rename { from: table(from), to: table(to) }, self.site())
                }
                Effect::Alter { table: name, added, dropped, renamed } => {
                    let (added, dropped, renamed) = (added.clone(), dropped.clone(), renamed.clone());
                    self.change(Change::Alter { table: table(name), added, dropped, renamed }, self.site());
                }
                Effect::CreateView(_) => {}
            }
        }
        self.note_columns_of(&script, table);
        self.note_unread_parts(&script);
        let only_reads =
            |it: &sql::Statement| !it.effects.is_empty() && it.effects.iter().all(|it| matches!(it, Effect::Read(_)));
        matches!(&script.statements[..], [only] if only_reads(only))
            && script.unparsed.is_empty()
            && script.too_long.is_empty()
    }

    fn note_unread_parts(&self, script: &sql::Script) {
        if !script.unknown_changes.is_empty() {
            self.note_unknown_change(ReviewCode::UNPARSED_SQL);
        }
        if self.is_migrating() {
            return;
        }
        if !script.unparsed.is_empty() {
            self.blind_spot(self.site(), ReviewCode::UNPARSED_SQL, "");
        }
        if !script.too_long.is_empty() {
            self.limit_reached(self.site(), FactKind::Tables, &sql::too_long());
        }
        // One that is set only if the deployment names a schema is no more the code's than one that the server sets.
        let is_optional = |schema: &str| schema.contains(HOLE) && !self.circumstances().conditions().is_empty();
        if script.search_path.as_deref().is_some_and(|it| !TableName::is_default_schema(it) && !is_optional(it)) {
            self.note_search_path_statement();
        }
    }
}

/// Whether all that stands between a `WITH` and its query is a hole.
fn has_unknown_with(written: &str) -> bool {
    static WITH: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(&format!(r"(?i)\bwith(?:\s+recursive)?\s+{HOLE}\w*\s+select\b")).ok());
    WITH.as_ref().is_some_and(|it| it.is_match(written))
}

/// Whether a name such as `level{i}` is one of a series that the query defines as `level{j} AS (…)`.
fn is_numbered_cte(name: &str, query: &Text) -> bool {
    let Some((stem, _)) = name.split_once(HOLE).filter(|(stem, _)| !stem.is_empty()) else { return false };
    query.render(|_| HOLE.into()).to_lowercase().contains(&format!("{stem}{HOLE} as (").to_lowercase())
}

/// Puts the holes back into a name that the SQL reader found.
fn with_holes(name: &str, holes: &[Part]) -> Text {
    let mut pieces = name.split(HOLE);
    let mut parts = vec![Part::Literal(pieces.next().unwrap_or_default().into())];
    for piece in pieces {
        let numbered = piece
            .split_once('_')
            .and_then(|(number, rest)| Some((holes.get(number.parse::<usize>().ok()?)?.clone(), rest)));
        let (hole, rest) = numbered.unwrap_or((Part::Unknown { name: "table".into(), default: None }, piece));
        parts.extend([hole, Part::Literal(rest.into())]);
    }
    Text::from_parts(parts)
}
