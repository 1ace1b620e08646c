//! Stores what is known of columns as one edge from each file to each table, which keeps the graph small.

use std::collections::{BTreeMap, BTreeSet};

use cr_graph::{EdgeType, Urn};
use cr_project::{FileId, UnitKind};
use cr_rules::columns::ColumnFact;
use cr_rules::findings::{Finding, Kind, TableName, UnitFindings};
use cr_rules::retired::History;
use rustc_hash::FxHashMap;

use super::{Observer, Places, kind_of};

/// The tables of one unit, by their names in lower case, each with its schema.
type Tables = FxHashMap<String, BTreeSet<(Option<String>, Urn)>>;

impl Observer<'_> {
    pub(super) fn columns(&mut self, units: &[UnitFindings], places: &[Places]) {
        let tables: Vec<_> = units.iter().map(|unit| self.tables_in(unit, &places[unit.unit])).collect();
        let mut uses: BTreeMap<(FileId, &Urn), Vec<&Finding>> = BTreeMap::new();
        for unit in units {
            let serves = unit.findings.iter().any(|it| matches!(it.kind, Kind::Endpoint { .. }));
            let is_shared = !serves || kind_of(self.project, unit) == UnitKind::Library;
            for finding in &unit.findings {
                let Kind::Columns { table, facts } = &finding.kind else { continue };
                // They are all of one kind.
                let Some((_, fact)) = facts.first() else { continue };
                let mut meant = named(&tables[unit.unit], table);
                // A schema often lies outside the services that use it.
                let has_services = matches!(fact, ColumnFact::Migrated(_)) || meant.is_empty();
                if is_shared && has_services && !matches!(fact, ColumnFact::Used { .. }) {
                    let is_user =
                        |it: &&UnitFindings| it.unit != unit.unit && (meant.is_empty() || self.uses(it, unit));
                    let others: Vec<_> = units.iter().filter(is_user).map(|it| &tables[it.unit]).collect();
                    meant.extend(others.into_iter().flat_map(|it| named(it, table)));
                }
                match fact {
                    ColumnFact::Migrated(history) => self.migrated(finding, history, meant),
                    _ => {
                        meant.into_iter().for_each(|it| uses.entry((finding.site.file, it)).or_default().push(finding))
                    }
                }
            }
        }
        uses.into_iter().for_each(|((file, table), findings)| self.used(file, table, &findings));
    }

    /// Whether a unit takes a table's definition from another.
    fn uses(&self, user: &UnitFindings, other: &UnitFindings) -> bool {
        let is_others = |it: &Finding| self.project.unit_of(it.site.file) == Some(other.unit);
        user.findings.iter().take_while(|it| matches!(it.kind, Kind::Table { .. })).any(is_others)
    }

    fn tables_in(&self, unit: &UnitFindings, places: &Places) -> Tables {
        let (mut tables, mut seen) = (Tables::default(), rustc_hash::FxHashSet::default());
        let of_tables = unit.findings.iter().filter_map(|it| Some((it, it.table()?)));
        for (finding, table) in of_tables.filter(|(finding, table)| seen.insert((*table, &finding.placement))) {
            for place in places.of_table(finding, table) {
                let TableName { schema, name } = &place.table;
                let urn = Urn::table(self.scope(unit.unit), place.connection.as_deref(), schema.as_deref(), name);
                tables.entry(name.to_lowercase()).or_default().insert((place.table.folded().schema, urn));
            }
        }
        tables
    }

    fn migrated(&mut self, finding: &Finding, history: &History, mut tables: Vec<&Urn>) {
        let is_on_it = |it: &&Urn| it.connection() == history.connection.as_deref().unwrap_or("default");
        if tables.iter().any(is_on_it) {
            tables.retain(is_on_it);
        }
        let retired = |(name, to): (&String, &Option<String>)| {
            to.as_ref().map_or_else(|| name.clone(), |to| format!("{name} -> {to}"))
        };
        for table in tables {
            let file = self.file_in(finding.site.file);
            let mut edge = self.origin.edge(EdgeType::Migrates, file, table.clone(), finding.grounding());
            edge = edge.with("series", history.series.as_str());
            let lists = [
                ("columns", Vec::from_iter(history.columns.iter().cloned())),
                ("retired", history.retired.iter().map(retired).collect()),
                ("formerNames", history.former_names.iter().cloned().collect()),
            ];
            edge = lists.into_iter().filter(|it| !it.1.is_empty()).fold(edge, |edge, (key, list)| edge.with(key, list));
            self.state(if history.is_gone { edge.with("gone", true) } else { edge }, finding.site);
        }
    }

    fn used(&mut self, file: FileId, table: &Urn, findings: &[&Finding]) {
        let mut lists: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        let facts = findings
            .iter()
            .filter_map(|it| if let Kind::Columns { facts, .. } = &it.kind { Some(facts) } else { None });
        for (line, fact) in facts.flatten() {
            let (key, entry) = match fact {
                ColumnFact::Used { name, is_in_sql, by } => {
                    let function = by.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
                    (if *is_in_sql { "columns" } else { "fields" }, format!("{name} {line}{function}"))
                }
                ColumnFact::Mapped { field, column } => ("maps", format!("{field} {line} {column}")),
                ColumnFact::Migrated(_) => continue,
            };
            lists.entry(key).or_default().insert(entry);
        }
        // One observation has the lists. The others only say which further extractors are behind them.
        let mut extractors = BTreeSet::new();
        for finding in findings.iter().filter(|it| extractors.insert(&it.extractor)) {
            let edge = self.origin.edge(EdgeType::UsesColumns, self.file_in(file), table.clone(), finding.grounding());
            let lists = std::mem::take(&mut lists).into_iter();
            self.state(lists.fold(edge, |edge, (key, list)| edge.with(key, Vec::from_iter(list))), finding.site);
        }
    }
}

/// A search path may have given the table a schema that the code does not name.
fn named<'t>(tables: &'t Tables, table: &TableName) -> Vec<&'t Urn> {
    let table = table.folded();
    let namesakes = tables.get(&table.name).into_iter().flatten();
    let is_exact = table.schema.is_some() || namesakes.clone().any(|(schema, _)| schema.is_none());
    namesakes.filter(|(schema, _)| !is_exact || *schema == table.schema).map(|(_, urn)| urn).collect()
}
