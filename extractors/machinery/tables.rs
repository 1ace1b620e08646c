//! Tables: their definitions, who reads and writes them, and the changes that migrations make.

use std::rc::Rc;

use cr_formats::sql::{self, Column, Effect, HOLE};
use cr_grounding::ReviewCode;
use cr_resolve::{Actor, Circumstances, Part, Site, Symbol, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Certainty, Finding, Kind, TableName, Verb};
use super::kit::Cx;
use super::pack::Pack;
use super::replay::{Step, StepKind};

/// A table as the code names it.
#[derive(Clone, Debug)]
pub struct Table {
    pub name: Value,
    pub schema: Option<Text>,
    /// Known for a definition, where the extractor reads them.
    pub columns: Vec<Column>,
}

/// What a migration does to a table.
pub enum Change {
    Create(Table),
    Drop(Table),
    Rename { from: Table, to: Table },
}

#[derive(Default)]
pub struct Tables {
    uses: Vec<Use>,
    pub(super) steps: Vec<Step>,
    scripts: FxHashMap<String, Rc<sql::Script>>,
}

struct Use {
    /// Nothing for a definition.
    verb: Option<Verb>,
    subject: Subject,
    actor: Actor,
    origin: Site,
    pack: &'static Pack,
    circumstances: Circumstances,
}

enum Subject {
    Named(Table),
    Model(Value),
}

/// The migration that is being run.
struct Migration {
    history: String,
    position: String,
}

impl Table {
    /// A name that is taken as it is, dots and all.
    pub fn named(name: impl Into<Value>) -> Self {
        Self { name: name.into(), schema: None, columns: Vec::new() }
    }

    /// A name as query builders take it: `table`, `schema.table`, `table as alias`.
    pub fn written(name: &Text) -> Self {
        let without_alias = name.map_literals(&|part, _, is_last| {
            let alias =
                part.to_ascii_lowercase().find(" as ").or_else(|| part.trim_end().rfind(' ').filter(|_| is_last));
            part[..alias.unwrap_or(part.len())].trim_end().replace(['"', '`'], "")
        });
        let parts: Vec<Part> = without_alias.parts().collect();
        let dotted = |(at, part): (usize, &Part)| match part {
            Part::Literal(text) => text
                .rsplit_once('.')
                .map(|(before, after)| (at, Part::Literal(before.into()), Part::Literal(after.into()))),
            _ => None,
        };
        let Some((at, before, after)) = parts.iter().enumerate().rev().find_map(dotted) else {
            return Self::named(without_alias);
        };
        let schema = Text::from_parts(parts[..at].iter().cloned().chain([before]));
        Self {
            schema: Some(schema),
            ..Self::named(Text::from_parts([after].into_iter().chain(parts[at + 1..].iter().cloned())))
        }
    }

    #[must_use]
    pub fn in_schema(self, schema: Option<&Value>) -> Self {
        Self { schema: schema.and_then(Value::as_text).cloned().or(self.schema), ..self }
    }

    /// Each name that it may have, or nothing in the place of one of which no part is known.
    fn settle(&self, cx: &Cx) -> Vec<Option<(TableName, Certainty)>> {
        let schema = self.schema.as_ref().map(Text::by_default);
        let settle = |name: &Value| {
            let (text, mut certainty) = (name.as_text()?, Certainty::stated());
            let name = certainty.read(cx, text, ReviewCode::UNRESOLVED_TABLE);
            let known = if certainty.flags.is_empty() { name.clone() } else { text.by_default().literal() };
            known.chars().find(|it| it.is_alphanumeric())?;
            Some((TableName::new(schema.as_ref().and_then(Text::as_str), &name), certainty))
        };
        self.name.alternatives().iter().filter(|name| !name.is_null()).map(settle).collect()
    }
}

impl Cx<'_, '_> {
    /// States that a table exists. `subject` is a name, or a model that some extractor names.
    pub fn defines(&self, subject: &Value, site: Site) {
        for subject in subject.flatten() {
            let actor = Actor { site, symbol: subject.class().map(|class| Symbol::of_class(class)) };
            self.record(None, subject_of(&subject), actor, site);
        }
    }

    /// States that a table exists, for one that the extractor has named itself.
    pub fn defines_table(&self, table: Table, site: Site, model: Option<Symbol>) {
        self.record(None, Subject::Named(table), Actor { site, symbol: model }, site);
    }

    /// States that the current call reads or writes a table. `subject` is a name as [`Table::written`] takes it, a
    /// model that some extractor names, or a list of those. An unknown one goes to review.
    pub fn access(&self, verb: Verb, subject: &Value) {
        for subject in subject.flatten() {
            let supplied = match subject_of(&subject) {
                Subject::Named(table) => table.name,
                Subject::Model(model) => model.as_term().and_then(|term| term.owner()).cloned().unwrap_or(model),
            };
            self.record(Some(verb), subject_of(&subject), self.actor(&supplied), self.site());
        }
    }

    /// States that a library reads or writes a model on behalf of a class, as a generic view does.
    pub fn access_by(&self, verb: Verb, model: &Value, by: Symbol) {
        let site = by.site;
        self.record(Some(verb), subject_of(model), Actor { site, symbol: Some(by) }, site);
    }

    pub fn access_table(&self, verb: Verb, table: Table) {
        let actor = self.actor(&table.name);
        self.record(Some(verb), Subject::Named(table), actor, self.site());
    }

    /// The table that a model stands for. Call it no earlier than `Phase::Finish`, or from a namer.
    pub fn table_of(&self, model: &Value) -> Option<Table> {
        let ask = |model: &Value| {
            self.session.namers.borrow().iter().find_map(|(pack, namer)| namer(&Cx { pack, ..*self }, model))
        };
        ask(model).or_else(|| ask(model.as_term()?.owner()?))
    }

    /// States that the current call sends this text to a database.
    pub fn sql(&self, statement: &Value) {
        let is_migrating = self.circumstances().mode::<Migration>().is_some();
        for statement in statement.alternatives().iter().filter(|it| is_migrating || !self.is_repeat(it)) {
            match statement {
                Value::Text(text) if !text.by_default().literal().trim().is_empty() => self.run_script(text),
                Value::Text(_) | Value::Unknown => self.access(Verb::Reads, &Value::Unknown),
                _ => {}
            }
        }
    }

    /// Runs a migration's forward step. The migrations of one `history` are replayed in the natural order of their
    /// `position`. What they read and write makes no fact, as it may name tables that are long gone.
    pub fn migrate(&self, history: &str, position: &str, forward: impl FnOnce()) {
        self.in_mode(Rc::new(Migration { history: history.to_owned(), position: position.to_owned() }), forward);
    }

    /// States a change to the schema. Outside a migration a table that is created is simply defined.
    pub fn change(&self, change: Change, site: Site) {
        let Some(migration) = self.circumstances().mode::<Migration>() else {
            if let Change::Create(table) = change {
                self.defines_table(table, site, None);
            }
            return;
        };
        self.note_effect();
        let (Change::Create(table) | Change::Drop(table) | Change::Rename { from: table, .. }) = &change;
        for settled in table.settle(self) {
            let Some((name, certainty)) = settled else {
                self.blind_spot(site, ReviewCode::UNRESOLVED_TABLE, "the table that this migration changes");
                continue;
            };
            let kind = match &change {
                Change::Create(table) => StepKind::Create(table.columns.clone()),
                Change::Drop(_) => StepKind::Drop,
                Change::Rename { to, .. } => {
                    to.settle(self).into_iter().flatten().next().map_or(StepKind::Drop, |(to, _)| StepKind::Rename(to))
                }
            };
            self.session.tables.borrow_mut().steps.push(Step {
                history: Some(migration.history.clone()),
                position: migration.position.clone(),
                table: name,
                kind,
                extractor: self.extractor().clone(),
                site,
                certainty,
            });
        }
    }

    fn run_script(&self, text: &Text) {
        let holes: Vec<Part> = text.parts().filter(|part| !matches!(part, Part::Literal(_))).collect();
        // A hole with a default is written with it, and marked, so that only a table named by it loses a tier.
        let written = text.render(|hole| match hole.default().map(Text::by_default) {
            Some(default) if default.literal().contains(|it: char| !it.is_alphanumeric() && it != '_') => {
                default.render(|_| HOLE.into())
            }
            _ => format!("{HOLE}{}_", holes.iter().position(|it| it == hole).unwrap_or_default()),
        });
        let script = self
            .session
            .tables
            .borrow_mut()
            .scripts
            .entry(written)
            .or_insert_with_key(|it| Rc::new(sql::read(it)))
            .clone();
        if !script.unparsed.is_empty() && self.circumstances().mode::<Migration>().is_none() {
            self.blind_spot(self.site(), ReviewCode::UNPARSED_SQL, "");
        }
        let table = |name: &sql::TableName| Table {
            schema: name.schema.as_deref().map(|schema| with_holes(schema, &holes)),
            ..Table::named(with_holes(&name.name, &holes))
        };
        for effect in script.statements.iter().flat_map(|statement| &statement.effects) {
            match effect {
                Effect::Read(name) if is_numbered_cte(&name.name, text) => {}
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
                Effect::CreateView(_) | Effect::Alter { .. } => {}
            }
        }
    }

    fn record(&self, verb: Option<Verb>, subject: Subject, actor: Actor, origin: Site) {
        let circumstances = self.circumstances();
        if circumstances.mode::<Migration>().is_some() {
            return;
        }
        let is_unknown = match &subject {
            Subject::Named(table) => table.name.as_str().is_none(),
            Subject::Model(model) => model.is_vague(),
        };
        if is_unknown {
            self.note_statement()
        } else {
            self.note_fact()
        }
        self.session.tables.borrow_mut().uses.push(Use {
            verb,
            subject,
            actor,
            origin,
            pack: self.pack,
            circumstances,
        });
    }

    /// Names every model that was used. A namer may evaluate more of the program, and so find more uses.
    pub(super) fn table_findings(&self) -> Vec<Finding> {
        let (mut findings, mut unresolved) = (Vec::new(), Vec::new());
        let mut named: FxHashMap<u64, Option<Table>> = FxHashMap::default();
        for _ in 0..3 {
            let uses = std::mem::take(&mut self.session.tables.borrow_mut().uses);
            for used in uses {
                let table = match &used.subject {
                    Subject::Named(table) => Some(table.clone()),
                    Subject::Model(model) if model.is_vague() => Some(Table::named(Value::Unknown)),
                    Subject::Model(Value::Class(class)) => {
                        named.entry(class.id()).or_insert_with(|| self.table_of(&Value::Class(class.clone()))).clone()
                    }
                    Subject::Model(model) => self.table_of(model),
                };
                let Some(table) = table else { continue };
                for settled in table.settle(self) {
                    let is_partial = settled.as_ref().is_none_or(|(_, certainty)| !certainty.flags.is_empty());
                    match settled {
                        _ if is_partial && used.circumstances.is_superseded() => {}
                        Some((name, certainty)) => findings.push(used.finding(name, &table.columns, certainty)),
                        None => unresolved.push(used.blind_spot()),
                    }
                }
            }
        }
        // A generic function is also evaluated with arguments that nobody passes.
        let resolved: FxHashSet<Site> = findings.iter().map(|finding| finding.origin).collect();
        findings.extend(unresolved.into_iter().filter(|finding| !resolved.contains(&finding.origin)));
        findings
    }
}

impl Use {
    fn finding(&self, table: TableName, columns: &[Column], certainty: Certainty) -> Finding {
        let symbol = self.actor.symbol.clone();
        let (kind, conditions) = match self.verb {
            Some(verb) => (Kind::Access { verb, table, by: symbol }, Vec::new()),
            None => (Kind::Table { table, model: symbol, columns: columns.to_vec() }, self.circumstances.conditions()),
        };
        Finding { origin: self.origin, certainty, conditions, ..Finding::new(kind, &self.pack.id, self.actor.site) }
    }

    fn blind_spot(&self) -> Finding {
        let detail = match self.verb {
            Some(Verb::Reads) => "the table of this query",
            Some(Verb::Writes) => "the table that is written here",
            None => "the table that is defined here",
        };
        Finding {
            origin: self.origin,
            ..Finding::blind_spot(&self.pack.id, self.actor.site, ReviewCode::UNRESOLVED_TABLE, detail)
        }
    }
}

fn subject_of(value: &Value) -> Subject {
    match value {
        Value::Text(name) => Subject::Named(Table::written(name)),
        model => Subject::Model(model.clone()),
    }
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
