//! Tables: their definitions, and who reads and writes them.

mod scratch;

mod implied;

use std::cell::RefCell;
use std::rc::Rc;

use cr_formats::sql::Column;
use cr_graph::EdgeType;
use cr_grounding::{FactKind, Flag, Looseness, ReviewCode};
use cr_resolve::{Actor, Circumstances, Site, Symbol, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::columns::Rows;
use crate::findings::{Certainty, Finding, Kind, TableName, Verb};
use crate::format::Pack;
use crate::kit::{Cx, Kit};
use crate::placement::{Home, Placement};
use crate::replay::Step;
use crate::table::Table;

/// How often naming a model may lead to the use of another, which must be named in turn.
const NAMING_ROUNDS: usize = 8;
/// How deeply the options of a query may nest. They can also hold themselves.
const NESTING: u32 = 8;

type Namer = Box<dyn Fn(&Cx, &Value) -> Option<Table>>;
type Renamer = fn(&Cx, Table) -> Table;

#[derive(Default)]
struct Namers(RefCell<Vec<(&'static Pack, Namer)>>);

#[derive(Default)]
pub struct Tables {
    uses: Vec<Use>,
    renamers: Vec<(&'static Pack, Renamer)>,
    pub(crate) steps: Vec<Step>,
    /// Scripts that are replayed as migrations.
    pub(crate) migrations: FxHashSet<Text>,
    pub(crate) scratch: scratch::Scratch,
}

struct Use {
    /// Nothing for a definition.
    verb: Option<Verb>,
    subject: Subject,
    actor: Actor,
    /// For a definition: the code that creates the table as it runs.
    creator: Option<Box<Actor>>,
    origin: Site,
    /// Where the name was lost, if it is not known: the model, or the function that makes the query.
    cause: Site,
    pack: &'static Pack,
    circumstances: Circumstances,
    /// The library value that it goes through.
    handle: Option<Value>,
    doubt: Option<String>,
    /// The code only looks as if it did this.
    is_assumed: bool,
}

enum Subject {
    Named(Box<Table>),
    Model(Value),
}

impl Subject {
    fn rows(&self) -> Rows {
        match self {
            Self::Named(table) => Rows::Table(Table::clone(table).into()),
            Self::Model(model) => Rows::Model(model.clone()),
        }
    }
}

impl Kit<'_> {
    /// Says which table a model stands for. It is asked after the whole program has been evaluated, so a naming option
    /// counts wherever it is set. It is given a class, an instance or a term; for a term that nobody names, its owner.
    pub fn names_tables(&mut self, namer: impl Fn(&Cx, &Value) -> Option<Table> + 'static) {
        self.session.state::<Namers>().0.borrow_mut().push((self.pack, Box::new(namer)));
    }

    /// The same, for a namer that is asked before the others.
    pub fn names_tables_first(&mut self, namer: impl Fn(&Cx, &Value) -> Option<Table> + 'static) {
        self.session.state::<Namers>().0.borrow_mut().insert(0, (self.pack, Box::new(namer)));
    }

    /// Says what the library's options make of each name that this pack gives, outside SQL text. It is asked late, as a
    /// namer is.
    pub fn renames_tables(&mut self, renamer: Renamer) {
        self.session.state::<RefCell<Tables>>().borrow_mut().renamers.push((self.pack, renamer));
    }
}

impl Cx<'_, '_> {
    pub(crate) fn tables(&self) -> Rc<RefCell<Tables>> {
        self.state()
    }

    /// States that a table exists. `subject` is a name, or a model that some extractor names.
    pub fn defines(&self, subject: &Value, site: Site) {
        for subject in subject.flatten() {
            let actor = Actor { site, symbol: subject.class().map(|class| Symbol::of_class(class)) };
            self.record(None, subject_of(&subject), actor, site);
        }
    }

    /// States that a table exists, for one that the extractor has named itself.
    pub fn defines_table(&self, table: Table, site: Site, model: Option<Symbol>) {
        self.record(None, Subject::Named(table.into()), Actor { site, symbol: model }, site);
    }

    /// The same for one that code creates as it runs.
    pub(crate) fn defines_created(&self, table: Table, site: Site, by: Actor) {
        let position = self.table_use_count();
        self.defines_table(table, site, None);
        self.tables().borrow_mut().uses.iter_mut().skip(position).for_each(|it| it.creator = Some(by.clone().into()));
    }

    /// States that the current call reads or writes a table. `subject` is a name as [`Table::written`] takes it, a
    /// model that some extractor names, or a list of those. An unknown one goes to review.
    pub fn access(&self, verb: Verb, subject: &Value) {
        self.note_alias(subject);
        for subject in subject.flatten() {
            let supplied = match subject_of(&subject) {
                Subject::Named(table) => table.name,
                Subject::Model(model) => model.as_term().and_then(|term| term.owner()).cloned().unwrap_or(model),
            };
            self.record(Some(verb), subject_of(&subject), self.actor(&supplied), self.site());
        }
    }

    /// States that writing `subject` also writes the models that `next` leads to, and those that it leads to from them.
    pub fn cascades(&self, subject: &Value, next: impl Fn(&Value) -> Vec<Value>) {
        let (mut pending, mut seen) = (next(subject), FxHashSet::default());
        while let Some(related) = pending.pop() {
            if related.class().map(|it| it.id()).or(related.id()).is_some_and(|id| seen.insert(id)) {
                pending.extend(next(&related));
                self.record(Some(Verb::Writes), subject_of(&related), self.actor(subject), self.site());
            }
        }
    }

    /// States that a change to a row of `model` writes `written`: that model, or one that holds a relation of it. Unless
    /// it `is_certain`, the write is Probable, and there is nothing to review.
    pub fn changes_row(&self, model: &Value, written: &Value, is_certain: bool) {
        let position = self.table_use_count();
        for written in written.flatten() {
            self.record(Some(Verb::Writes), subject_of(&written), self.actor(model), self.site());
        }
        self.tables().borrow_mut().uses.iter_mut().skip(position).for_each(|it| it.is_assumed = !is_certain);
    }

    /// States that a library reads or writes a model on behalf of a class, as a generic view does.
    pub fn access_by(&self, verb: Verb, model: &Value, by: Symbol) {
        let site = by.site;
        self.record(Some(verb), subject_of(model), Actor { site, symbol: Some(by) }, site);
    }

    /// States that some code may load a table through a relation of a row. That is Probable, and nothing to review.
    pub fn may_load(&self, table: Table, by: Actor) {
        let (position, site) = (self.table_use_count(), by.site);
        self.record(Some(Verb::Reads), Subject::Named(table.into()), by, site);
        self.tables().borrow_mut().uses.iter_mut().skip(position).for_each(|it| it.is_assumed = true);
    }

    pub fn access_table(&self, verb: Verb, table: Table) {
        let actor = self.actor(&table.name);
        self.record(Some(verb), Subject::Named(table.into()), actor, self.site());
    }

    /// The table that a model stands for. Call it no earlier than `Phase::Finish`, or from a namer.
    pub fn table_of(&self, model: &Value) -> Option<Table> {
        let ask = |model: &Value| {
            self.state::<Namers>().0.borrow().iter().find_map(|(pack, namer)| namer(&Cx { pack, ..*self }, model))
        };
        ask(model).or_else(|| ask(model.as_term()?.owner()?))
    }

    /// Whether the value comes from a package that is neither read nor one of this pack's.
    pub fn is_unread(&self, value: &Value) -> bool {
        let is_known = |package: &str| {
            let covers =
                |own: &String| package.strip_prefix(own).is_some_and(|it| it.is_empty() || it.starts_with('/'));
            // Python imports `flask-sqlalchemy` as `flask_sqlalchemy`.
            let is_own = |own: &String| covers(own) || own.replace('-', "_") == package;
            ["global", "untyped"].contains(&package) || self.pack.libraries.iter().any(is_own)
        };
        let mut terms = value.alternatives().iter().filter_map(Value::as_term).filter(|term| !term.is_modelled());
        terms.any(|term| term.chain().find_map(|step| step.imported()).is_some_and(|package| !is_known(&package)))
    }

    /// Whether to stop following what a query nests, such as the relations that it loads. Stopping leaves a gap.
    pub fn nests_too_deeply(&self, depth: u32) -> bool {
        if depth >= NESTING {
            self.limit_reached(self.site(), FactKind::Tables, &format!("a query nests more than {NESTING} levels"));
        }
        depth >= NESTING
    }

    pub(crate) fn renamed(&self, table: Table) -> Table {
        let renamers = self.tables().borrow().renamers.clone();
        let own = renamers.iter().find(|(pack, _)| pack.id == self.pack.id && !table.is_in_sql);
        match own {
            Some((_, renamer)) => renamer(self, table),
            None => table,
        }
    }

    fn record(&self, verb: Option<Verb>, subject: Subject, actor: Actor, origin: Site) {
        if self.is_migrating() {
            return;
        }
        let (circumstances, handle) = (self.circumstances(), self.current_handle());
        if verb.is_some() {
            self.note_query(|| subject.rows(), &actor);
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
        let model = match &subject {
            Subject::Model(model) => model.class().map(|it| it.site()),
            Subject::Named(_) => actor.symbol.as_ref().filter(|_| verb.is_none()).map(|it| it.site),
        };
        let cause = model.or_else(|| is_unknown.then(|| self.wrapper())?).unwrap_or(origin);
        self.tables().borrow_mut().uses.push(Use {
            cause,
            verb,
            subject,
            actor,
            creator: None,
            origin,
            pack: self.pack,
            circumstances,
            handle,
            doubt: None,
            is_assumed: false,
        });
    }

    pub(crate) fn table_use_count(&self) -> usize {
        self.tables().borrow().uses.len()
    }

    pub(crate) fn doubt_tables_since(&self, count: usize, what: &str) {
        self.tables().borrow_mut().uses.iter_mut().skip(count).for_each(|it| it.doubt = Some(what.to_owned()));
    }

    /// Names every model that was used. A namer may evaluate more of the program, and so find more uses.
    pub(crate) fn table_findings(&self) -> Vec<Finding> {
        let (mut findings, mut unresolved) = (Vec::new(), Vec::new());
        let mut named: FxHashMap<u64, Option<Table>> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for _ in 0..NAMING_ROUNDS {
            let uses = std::mem::take(&mut self.tables().borrow_mut().uses);
            for used in uses {
                let table = match &used.subject {
                    Subject::Named(table) => Some(Table::clone(table)),
                    Subject::Model(model) if model.is_vague() => Some(Table::named(Value::Unknown)),
                    Subject::Model(Value::Class(class)) => {
                        named.entry(class.id()).or_insert_with(|| self.table_of(&Value::Class(class.clone()))).clone()
                    }
                    Subject::Model(model) => self.table_of(model),
                };
                let Some(table) = table else { continue };
                let cx = Cx { pack: used.pack, ..*self };
                let scratch =
                    self.tables().borrow().scratch.has(&table, used.creator.as_deref().unwrap_or(&used.actor));
                let table = table.doubted_by(scratch.then_some(scratch::DOUBT));
                let (mut table, is_guessed) =
                    (cx.renamed(table.doubted_by(used.doubt.as_ref())), used.circumstances.is_superseded());
                let placement = cx.place(&mut table, used.handle.as_ref());
                let said = (used.verb, used.actor.clone(), used.origin, is_guessed, used.is_assumed);
                let is_plain = table.schema.is_none() && table.doubt.is_none() && used.verb.is_some();
                if let Some(name) = table
                    .name
                    .as_text()
                    .filter(|it| is_plain && it.as_str().is_some_and(|it| it.contains(char::is_alphanumeric)))
                    && !seen.insert((said, &used.pack.id, name.clone(), placement.clone()))
                {
                    continue;
                }
                for settled in table.settle(self) {
                    let is_hole = |flag: &Flag| flag.code == ReviewCode::UNRESOLVED_TABLE;
                    let is_partial = settled.as_ref().is_none_or(|(_, certainty)| certainty.flags.iter().any(is_hole));
                    match settled {
                        _ if is_partial && is_guessed => {}
                        Some((name, certainty)) => {
                            findings.push((used.finding(name, &table.columns, certainty, &placement), is_guessed));
                        }
                        None => unresolved.push((used.blind_spot(&cx), used.circumstances.is_called_with_unknown())),
                    }
                }
            }
        }
        let mut findings = with_shared_homes(findings);
        // A generic function is also evaluated with arguments that nobody passes.
        let resolved: FxHashSet<Site> = findings.iter().map(|finding| finding.origin).collect();
        let is_real = |(finding, is_called): &(Finding, bool)| *is_called || !resolved.contains(&finding.origin);
        findings.extend(unresolved.into_iter().filter(is_real).map(|(finding, _)| finding));
        for left in std::mem::take(&mut self.tables().borrow_mut().uses) {
            let flag = Flag::new(ReviewCode::ANALYSIS_LIMIT, "naming a model keeps leading to further queries");
            findings.push(Finding::gap(&left.pack.id, left.actor.site, flag.hiding(&[FactKind::Tables])));
        }
        self.place_steps();
        self.note_unread_migrations();
        findings
    }
}

/// Findings that differ only in their connection count as one, which has the homes of them all. What was found with
/// guessed arguments counts only where nothing was found with real ones.
fn with_shared_homes(findings: Vec<(Finding, bool)>) -> Vec<Finding> {
    let key = |finding: &Finding| (finding.site, finding.table().cloned(), verb_of(finding));
    let mut homes: FxHashMap<_, Vec<Home>> = FxHashMap::default();
    let mut firm = FxHashSet::default();
    for (finding, _) in findings.iter().filter(|(_, is_guessed)| !is_guessed) {
        firm.insert(finding.origin);
        let known = homes.entry(key(finding)).or_default();
        for home in &finding.placement.homes {
            if let Err(at) = known.binary_search(home) {
                known.insert(at, home.clone());
            }
        }
    }
    let share = |(mut finding, is_guessed): (Finding, bool)| {
        match homes.get(&key(&finding)) {
            _ if is_guessed && !finding.certainty.flags.is_empty() && firm.contains(&finding.origin) => return None,
            Some(all) => finding.placement.homes.clone_from(all),
            None => finding.placement.homes.retain(|home| home.connection.is_known()),
        }
        Some(finding)
    };
    findings.into_iter().filter_map(share).collect()
}

fn verb_of(finding: &Finding) -> Option<Verb> {
    if let Kind::Access { verb, .. } = finding.kind { Some(verb) } else { None }
}

impl Use {
    fn finding(
        &self,
        table: TableName,
        columns: &[Column],
        mut certainty: Certainty,
        placement: &Placement,
    ) -> Finding {
        if self.is_assumed {
            certainty.doubt(Looseness::Tight, None);
        }
        let symbol = self.actor.symbol.clone();
        let (kind, conditions) = match self.verb {
            Some(verb) => (Kind::Access { verb, table, by: symbol }, Vec::new()),
            None => (Kind::Table { table, model: symbol, columns: columns.to_vec() }, self.circumstances.conditions()),
        };
        let (origin, placement) = (self.origin, placement.clone());
        Finding { origin, certainty, conditions, placement, ..Finding::new(kind, &self.pack.id, self.actor.site) }
    }

    fn blind_spot(&self, cx: &Cx) -> Finding {
        let detail = match self.verb {
            Some(Verb::Reads) => "the table of this query",
            Some(Verb::Writes) => "the table that is written here",
            None => "the table that is defined here",
        };
        let (flag, edge) =
            (Flag::new(ReviewCode::UNRESOLVED_TABLE, detail), self.verb.map_or(EdgeType::Defines, Verb::edge));
        Finding { origin: self.origin, ..cx.gap_caused_at(self.cause, &self.actor, flag, Some(edge.as_str())) }
    }
}

fn subject_of(value: &Value) -> Subject {
    match value {
        Value::Text(name) => Subject::Named(Table::written(name).into()),
        model => Subject::Model(model.clone()),
    }
}
