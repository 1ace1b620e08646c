//! Columns: which of them a model maps, and the lines that name one.

use std::cell::RefCell;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use cr_formats::sql::{self, Script};
use cr_grounding::ExtractorId;
use cr_resolve::{
    Actor, Arguments, Class, FileId, Invocation, Library, Name, Resolver, Site, Symbol, Term, Text, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::column_names::{self, Named};
use crate::findings::{Finding, Kind, TableName, drop_repeats};
use crate::format::Pack;
use crate::kit::{Cx, Session};
use crate::retired::History;
use crate::table::Table;

/// What a finding says about a table's columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ColumnFact {
    /// Code names it: in SQL as the database does, and elsewhere as its model does, if it has one.
    Used {
        name: Name,
        is_in_sql: bool,
        by: Option<Symbol>,
    },
    /// A model's field stands for it.
    Mapped {
        field: Name,
        column: Name,
    },
    Migrated(Box<History>),
}

/// A model, or a table that an extractor has named.
#[derive(Clone)]
pub enum Rows {
    Model(Value),
    Table(Rc<Table>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum RowsKey {
    Model(u64),
    Table(Text),
}

#[derive(Default)]
struct Columns {
    any_type: Option<Type>,
    stated: Vec<(Rows, Site, &'static Pack, ColumnFact)>,
    seen: FxHashSet<(RowsKey, Site, Name)>,
    /// What the library calls that read or write are about, by their ids. Later calls on them name their columns.
    queries: FxHashMap<u64, (Rows, &'static Pack)>,
    /// The fields that classes map, by their ids. Their subclasses inherit them.
    mapped: FxHashMap<u64, Vec<(Site, &'static Pack, ColumnFact)>>,
    /// What the code of a file calls its tables in the text of a query builder.
    aliases: FxHashMap<(FileId, String), Table>,
}

/// One finding for each table, file, extractor and kind of fact, in the order of their first facts.
#[derive(Default)]
struct ByFile<'a> {
    findings: Vec<Finding>,
    positions: FxHashMap<Group<'a>, usize>,
}

type Group<'a> = (Rc<TableName>, FileId, &'a ExtractorId, Discriminant<ColumnFact>);

impl<'a> ByFile<'a> {
    fn add(&mut self, table: &Rc<TableName>, extractor: &'a ExtractorId, site: Site, fact: ColumnFact) {
        let position =
            *self.positions.entry((table.clone(), site.file, extractor, discriminant(&fact))).or_insert_with(|| {
                let kind = Kind::Columns { table: TableName::clone(table), facts: Vec::new() };
                self.findings.push(Finding::new(kind, extractor, site));
                self.findings.len() - 1
            });
        if let Kind::Columns { facts, .. } = &mut self.findings[position].kind {
            facts.push((site.line, fact));
        }
    }

    fn finish(mut self) -> Vec<Finding> {
        for finding in &mut self.findings {
            if let Kind::Columns { facts, .. } = &mut finding.kind {
                drop_repeats(facts);
            }
        }
        self.findings
    }
}

impl Session {
    /// Has each call that gives one of these types name the columns of the queries that it goes on with.
    pub(crate) fn follow_queries(&self, types: impl Iterator<Item = Type>, library: &mut Library) {
        let state = self.state::<RefCell<Columns>>();
        let known = state.borrow().any_type;
        let any_type = known.unwrap_or_else(|| library.new_type());
        types.for_each(|it| library.imply(it, any_type));
        if state.borrow_mut().any_type.replace(any_type).is_some() {
            return;
        }
        library.on(any_type, move |resolver, call| {
            call.arguments().values().next()?;
            let known = |it: &Rc<Term>| state.borrow().queries.get(&it.id()).cloned();
            let mut queries: Vec<_> = call.chain().skip(1).filter(|it| it.is_call()).filter_map(known).collect();
            let names = queries.first().map(|_| column_names::in_call(call)).filter(|it| !it.is_empty())?;
            queries.dedup_by_key(|(rows, _)| rows.key());
            let actor = here(resolver, call.site());
            for (rows, pack) in queries {
                state.borrow_mut().note(resolver, &rows, &names, &actor, pack);
            }
            None
        });
    }
}

fn here(resolver: &Resolver, site: Site) -> Actor {
    Actor { site, symbol: resolver.function_here() }
}

impl Columns {
    /// A name that a caller has handed down counts at that call too.
    fn note(&mut self, resolver: &Resolver, rows: &Rows, names: &[Named], actor: &Actor, pack: &'static Pack) {
        let mut said = FxHashSet::default();
        for (qualifier, name) in names.iter().filter(|it| said.insert(*it)) {
            let other = qualifier.as_ref().map(|it| {
                let aliased = self.aliases.get(&(actor.site.file, it.clone())).cloned();
                Rows::Table(aliased.unwrap_or_else(|| Table::named(Value::text(it))).into())
            });
            let rows = other.as_ref().unwrap_or(rows);
            let Some(key) = rows.key() else { continue };
            let is_in_sql = matches!(rows, Rows::Table(table) if table.is_in_sql);
            for actor in [actor].into_iter().chain(&resolver.supplier_of(*name)) {
                if self.seen.insert((key.clone(), actor.site, *name)) {
                    let used = ColumnFact::Used { name: *name, is_in_sql, by: actor.symbol.clone() };
                    self.stated.push((rows.clone(), actor.site, pack, used));
                }
            }
        }
    }
}

impl Rows {
    fn key(&self) -> Option<RowsKey> {
        match self {
            Self::Model(model) => model.class().map(|it| it.id()).or(model.id()).map(RowsKey::Model),
            Self::Table(table) => table.name.as_text().cloned().map(RowsKey::Table),
        }
    }

    /// Each that a value stands for: a model, a name as [`Table::written`] takes it, or a list of those.
    pub fn of(subject: &Value) -> Vec<Self> {
        let one = |it: Value| it.as_text().map_or(Self::Model(it.clone()), |it| Self::Table(Table::written(it).into()));
        subject.flatten().into_iter().map(one).collect()
    }
}

impl Cx<'_, '_> {
    fn columns(&self) -> Rc<RefCell<Columns>> {
        self.state()
    }

    /// States that the code at `site` names these columns, or the fields of a model that stand for them.
    pub fn uses_columns(&self, rows: &[Rows], names: &[Named], site: Site) {
        if !names.is_empty() && !self.is_migrating() {
            let (columns, actor) = (self.columns(), here(self, site));
            rows.iter().for_each(|rows| columns.borrow_mut().note(self, rows, names, &actor, self.pack));
        }
    }

    /// The same for those that a call of a query builder's method names.
    pub fn uses_columns_in(&self, subject: &Value, call: &Term) {
        let names = column_names::in_call(call);
        if !names.is_empty() {
            self.uses_columns(&Rows::of(subject), &names, call.site());
        }
    }

    /// The same for a builder that knows what each of its aliases stands for.
    pub fn uses_columns_by_alias(&self, aliases: &[(&str, Value)], method: &str, given: &Arguments) {
        for (qualifier, name) in column_names::in_arguments(method, given) {
            let meant = aliases.iter().rfind(|(alias, _)| qualifier.as_deref() == Some(alias));
            let meant = meant.or(aliases.first().filter(|_| qualifier.is_none()));
            meant.inspect(|(_, subject)| self.uses_columns(&Rows::of(subject), &[(None, name)], self.site()));
        }
    }

    /// States that a field of a model stands for a column. A class hands it down to its subclasses.
    pub fn maps_column(&self, rows: Rows, field: Name, column: Name, site: Site) {
        let (columns, fact) = (self.columns(), ColumnFact::Mapped { field, column });
        let mut columns = columns.borrow_mut();
        match &rows {
            Rows::Model(Value::Class(class)) => {
                columns.mapped.entry(class.id()).or_default().push((site, self.pack, fact))
            }
            _ => columns.stated.push((rows, site, self.pack, fact)),
        }
    }

    /// Whether one of these classes maps the field. Where none maps any, a mapping file may.
    pub(crate) fn is_mapped(&self, classes: &[Rc<Class>], name: Name) -> bool {
        let columns = self.columns();
        let columns = columns.borrow();
        let mut fields = classes.iter().filter_map(|it| columns.mapped.get(&it.id())).flatten().peekable();
        fields.peek().is_none() || fields.any(|it| matches!(it.2, ColumnFact::Mapped { field, .. } if field == name))
    }

    /// The arguments of the call that reads or writes, and of those on the way to it, are about its first table.
    pub(crate) fn note_query(&self, rows: impl FnOnce() -> Rows, actor: &Actor) {
        let Some(Value::Term(call)) = self.current_handle().filter(|it| it.as_term().is_some_and(|it| it.is_call()))
        else {
            return;
        };
        let columns = self.columns();
        let mut columns = columns.borrow_mut();
        if columns.queries.contains_key(&call.id()) {
            return;
        }
        let rows = rows();
        if matches!(&rows, Rows::Table(table) if table.is_in_sql) {
            return;
        }
        let earlier = call.chain().take_while(|it| !columns.queries.contains_key(&it.id()));
        let calls = earlier.filter(|it| it.is_call() && it.site().file == call.site().file);
        let names: Vec<_> = calls.flat_map(|it| column_names::in_call(it)).collect();
        columns.note(self, &rows, &names, actor, self.pack);
        columns.queries.insert(call.id(), (rows, self.pack));
    }

    /// Remembers the alias in `table as alias`.
    pub fn note_alias(&self, written: &Value) {
        for text in written.alternatives().iter().filter_map(Value::as_text) {
            if let Some((_, alias)) = text.as_str().and_then(|it| it.trim().rsplit_once(' ')) {
                self.columns().borrow_mut().aliases.insert((self.site().file, alias.to_owned()), Table::written(text));
            }
        }
    }

    pub(crate) fn note_columns_of(&self, script: &Script, table: impl Fn(&sql::TableName) -> Table) {
        for of_table in script.columns.chunk_by(|a, b| a.0 == b.0) {
            let table = table(&of_table[0].0);
            let names: Vec<_> = of_table.iter().map(|(_, name)| (None, Name::from(name))).collect();
            if !self.is_migrating() {
                let actor = self.actor(&table.name);
                self.columns().borrow_mut().note(self, &Rows::Table(table.into()), &names, &actor, self.pack);
            }
        }
    }

    /// `found` has the tables, with their models.
    pub(crate) fn column_findings(&self, found: &[Finding], invocations: &[Invocation]) -> Vec<Finding> {
        let Columns { stated, mapped, .. } = self.columns().take();
        let (mut findings, mut named) = (ByFile::default(), FxHashMap::<_, Vec<Rc<TableName>>>::default());
        for (rows, site, pack, fact) in stated {
            let cx = Cx { pack, ..*self };
            let (key, table) = match &rows {
                Rows::Model(model) => (model.id().map(RowsKey::Model), None),
                Rows::Table(table) => (table.name.as_text().cloned().map(RowsKey::Table), Some(table)),
            };
            let tables = named.entry((key, &pack.id, table.and_then(|it| it.schema.clone()))).or_insert_with(|| {
                let table = match &rows {
                    Rows::Model(model) => cx.table_of_rows(model),
                    Rows::Table(table) => Some(Table::clone(table)),
                };
                table.into_iter().flat_map(|it| cx.renamed(it).settle(self)).flatten().map(|it| it.0.into()).collect()
            });
            tables.iter().for_each(|table| findings.add(table, &pack.id, site, fact.clone()));
        }
        let classes: FxHashMap<_, _> = self.classes().into_iter().map(|it| (Symbol::of_class(&it), it)).collect();
        let mut callers: FxHashMap<&Symbol, Vec<&Invocation>> = FxHashMap::default();
        invocations.iter().for_each(|it| callers.entry(&it.to).or_default().push(it));
        for finding in found {
            let Kind::Table { table, model: Some(model), .. } = &finding.kind else { continue };
            let Some(class) = classes.get(model) else { continue };
            let (ancestry, table) = (self.ancestry(class), Rc::new(table.clone()));
            let fields: Vec<_> = ancestry.iter().filter_map(|it| mapped.get(&it.id())).flatten().collect();
            let is_mapped =
                |name: Name| fields.iter().any(|it| matches!(it.2, ColumnFact::Mapped { field, .. } if field == name));
            let facts = fields.iter().map(|(site, _, fact)| (*site, fact.clone()));
            for (site, fact) in facts.chain(self.uses_of_rows(class, &is_mapped, &callers)) {
                findings.add(&table, &finding.extractor, site, fact);
            }
        }
        findings.finish()
    }

    /// A query that turns out to write withdraws its read, and still names its model's columns.
    fn table_of_rows(&self, model: &Value) -> Option<Table> {
        let owner = || self.table_of(model.as_term()?.owner()?);
        self.table_of(model).filter(|it| !it.name.is_null()).or_else(owner)
    }

    /// A member that the class does not have counts too, as its field may just have been removed. So does a call of a
    /// method that uses one.
    fn uses_of_rows(
        &self,
        class: &Rc<Class>,
        is_mapped: &dyn Fn(Name) -> bool,
        callers: &FxHashMap<&Symbol, Vec<&Invocation>>,
    ) -> Vec<(Site, ColumnFact)> {
        let (ancestry, own_name, mut uses) = (self.ancestry(class), Symbol::of_class(class).class, Vec::new());
        let is_other = |name: Name| {
            let is_plain_field = |it: &Rc<Class>| it.own_field(&name).is_some_and(|it| it.decorators.is_empty());
            let is_constant = !name.contains(char::is_lowercase);
            name.starts_with('_')
                || is_constant
                || self.find_method(class, &name).is_some()
                || ancestry.iter().any(is_plain_field) && !mapped_elsewhere(&ancestry, name)
        };
        for (name, site, by) in self.member_uses(class).into_iter().filter(|it| is_mapped(it.0) || !is_other(it.0)) {
            let calls = by.as_ref().filter(|it| it.class == own_name).and_then(|it| callers.get(it));
            let places = calls.into_iter().flatten().map(|it| (it.site, it.from.clone()));
            let used = |(site, by)| (site, ColumnFact::Used { name, is_in_sql: false, by });
            uses.extend([(site, by.clone())].into_iter().chain(places).map(used));
        }
        uses
    }
}

/// A field with a type or a call as its value may be one that a mapping file or a pack without `columns` maps.
fn mapped_elsewhere(ancestry: &[Rc<Class>], name: Name) -> bool {
    let fields = ancestry.iter().filter_map(|it| it.own_field(&name));
    fields.into_iter().any(|it| it.annotation.is_some() || matches!(it.value, Some(cr_syntax::Expr::Call(_))))
}
