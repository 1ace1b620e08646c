//! Joins what the jobs found for each unit, and settles what belongs to which.

use std::collections::BTreeSet;

use cr_extractors::contracts::Contracts;
use cr_extractors::{declarations, unmodelled};
use cr_graph::claim::{About, Role};
use cr_graph::{Template, positional};
use cr_grounding::Looseness;
use cr_project::{Project, Unit, UnitKind, paths};
use cr_resolve::Site;
use cr_rules::doubts;
use cr_rules::findings::{Finding, Kind, TableName, UnitFindings};
use cr_rules::replay::replay;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gaps;
use super::jobs::Output;

const FEW_FINDINGS: usize = 16;

/// Joins the jobs' outputs, and completes them. Also gives the warnings about declarations.
pub fn by_unit(
    project: &Project,
    contracts: &Contracts,
    outputs: impl Iterator<Item = (usize, Output)>,
) -> (Vec<UnitFindings>, Vec<String>) {
    let mut units = Vec::from_iter((0..project.units().len()).map(|unit| UnitFindings { unit, findings: Vec::new() }));
    let mut migrations: Vec<Vec<_>> = units.iter().map(|_| Vec::new()).collect();
    for (unit, (steps, findings)) in outputs {
        migrations[unit].extend(steps);
        match &mut units[unit].findings {
            none if none.is_empty() => *none = findings,
            earlier => earlier.extend(findings),
        }
    }
    units.iter_mut().zip(migrations).for_each(|(unit, steps)| unit.findings.extend(replay(steps)));
    // They follow their tables, wherever those end up.
    let is_column = |it: &mut Finding| matches!(it.kind, Kind::Columns { .. });
    let columns: Vec<Vec<_>> = units.iter_mut().map(|it| it.findings.extract_if(.., is_column).collect()).collect();
    units.iter_mut().for_each(|unit| drop_what_only_types_reach(project, unit));
    leave_libraries_the_rest(project, &mut units);
    hand_over_workspace_schemas(project, &mut units);
    hand_schemas_to_their_users(&mut units);
    for UnitFindings { unit, findings } in &mut units {
        findings.extend(contracts.findings(project, &project.units()[*unit], findings));
    }
    for unit in &mut units {
        unmodelled::add_well_known(project, unit);
    }
    let of_declarations = declarations::apply(project, &mut units);
    for unit in &mut units {
        unit.findings.extend(gaps::of_idle_service(project, unit));
        doubts::apply_to_garbled_names(&mut unit.findings);
        tidy(&mut unit.findings);
        weigh_rival_addresses(project, &mut unit.findings);
    }
    units.iter_mut().zip(columns).for_each(|(unit, columns)| unit.findings.extend(columns));
    (units, of_declarations)
}

/// A workspace's root holds what its services share, and is none itself unless it serves something.
pub fn kind_of(project: &Project, found: &UnitFindings) -> UnitKind {
    if is_workspace_root(project, found) { UnitKind::Library } else { project.units()[found.unit].kind }
}

pub fn is_workspace_root(project: &Project, found: &UnitFindings) -> bool {
    let root = &project.units()[found.unit];
    let is_member =
        |it: &Unit| it.kind == UnitKind::Service && it.path != root.path && paths::is_under(&it.path, &root.path);
    let is_served = |finding: &Finding| match &finding.kind {
        Kind::Endpoint { .. } | Kind::Operation { .. } => true,
        Kind::Process { schedule, .. } => schedule.is_some(),
        Kind::Claim { about, .. } => {
            matches!(&**about, About::Message(it) if !matches!(it.role, Role::Declares | Role::Publishes | Role::Requests))
        }
        _ => false,
    };
    // What a script imports from a member is not the root's own.
    let is_own = |it: &&Finding| project.unit_of(it.site.file).is_none_or(|unit| unit == found.unit);
    root.is_workspace && project.units().iter().any(is_member) && !found.findings.iter().filter(is_own).any(is_served)
}

/// To learn what a type is, the evaluation runs the module that exports it. The program does not.
fn drop_what_only_types_reach(project: &Project, UnitFindings { unit, findings }: &mut UnitFindings) {
    let elsewhere = |site: Site| project.unit_of(site.file).filter(|it| it != unit);
    let mut others: BTreeSet<usize> = findings.iter().filter_map(|it| elsewhere(it.site)).collect();
    // A value that is injected shows only by its type, so a use of it counts as an import.
    for own in findings.iter().filter(|it| elsewhere(it.site).is_none()) {
        match &own.kind {
            Kind::Access { .. } => return,
            Kind::Invocation { to, .. } => drop(elsewhere(to.site).map(|it| others.remove(&it))),
            _ => drop(elsewhere(own.origin).map(|it| others.remove(&it))),
        }
    }
    if !others.is_empty() {
        let unloaded = project.imported_only_for_types(*unit, &Vec::from_iter(others));
        findings.retain(|it| elsewhere(it.site).is_none_or(|other| !unloaded.contains(&other)));
    }
}

/// The tables that services use or define.
pub fn tables_of_services(project: &Project, units: &[UnitFindings]) -> FxHashMap<TableName, BTreeSet<usize>> {
    let mut users: FxHashMap<TableName, BTreeSet<usize>> = FxHashMap::default();
    for service in units.iter().filter(|it| kind_of(project, it) == UnitKind::Service) {
        for table in service.findings.iter().filter_map(Finding::table) {
            users.entry(table.folded()).or_default().insert(service.unit);
        }
    }
    users
}

/// A schema at a workspace's root belongs to the services that use its tables, even if a seed script there writes them.
fn hand_over_workspace_schemas(project: &Project, units: &mut [UnitFindings]) {
    let defined = |finding: &Finding| match &finding.kind {
        Kind::Table { table, .. } | Kind::Row { table, .. } => Some(table.folded()),
        _ => None,
    };
    for root in (0..units.len()).filter(|it| is_workspace_root(project, &units[*it])).collect::<Vec<_>>() {
        let (users, own) = (tables_of_services(project, units), std::mem::take(&mut units[root].findings));
        let related: BTreeSet<usize> =
            own.iter().filter_map(|it| users.get(&defined(it)?)).flatten().copied().collect();
        for finding in own {
            match defined(&finding).and_then(|table| users.get(&table).or(Some(&related).filter(|it| it.len() == 1))) {
                // The root's connection is not the service's.
                Some(heirs) => heirs.iter().for_each(|heir| {
                    units[*heir].findings.push(Finding { placement: Default::default(), ..finding.clone() })
                }),
                None => units[root].findings.push(finding),
            }
        }
        let (users, left) = (tables_of_services(project, units), &mut units[root].findings);
        if left.iter().filter_map(Finding::table).all(|table| users.contains_key(&table.folded())) {
            left.retain(|it| !matches!(&it.kind, Kind::Claim { about, .. } if matches!(**about, About::Connection(_))));
        }
    }
}

/// A library's code acts for the services that use it. It keeps only what none of them reaches.
fn leave_libraries_the_rest(project: &Project, units: &mut [UnitFindings]) {
    let is_library = |it: &UnitFindings| kind_of(project, it) == UnitKind::Library;
    let of_services = units.iter().filter(|it| !is_library(it)).flat_map(|it| &it.findings);
    let reached: FxHashSet<Site> = of_services.map(|finding| finding.origin).collect();
    for library in units.iter_mut().filter(|it| is_library(it)) {
        library.findings.retain(|finding| !reached.contains(&finding.origin));
    }
}

/// A schema often lies outside the services, as at the root of a monorepo. It belongs to those that use its tables.
fn hand_schemas_to_their_users(units: &mut [UnitFindings]) {
    let is_definition = |finding: &Finding| matches!(finding.kind, Kind::Table { .. });
    let tables = |unit: &UnitFindings, wanted: &dyn Fn(&Finding) -> bool| -> FxHashSet<TableName> {
        unit.findings.iter().filter(|it| wanted(it)).filter_map(Finding::table).map(TableName::folded).collect()
    };
    let used: Vec<_> = units.iter().map(|unit| tables(unit, &|finding| !is_definition(finding))).collect();
    let mut users_of: FxHashMap<&TableName, Vec<usize>> = FxHashMap::default();
    for (user, tables) in used.iter().enumerate() {
        tables.iter().for_each(|table| users_of.entry(table).or_default().push(user));
    }
    for owner in 0..units.len() {
        let serves = units[owner].findings.iter().any(|finding| matches!(finding.kind, Kind::Endpoint { .. }));
        if serves || !used[owner].is_empty() {
            continue;
        }
        let defined = tables(&units[owner], &is_definition);
        let users: BTreeSet<usize> = defined.iter().filter_map(|it| users_of.get(it)).flatten().copied().collect();
        let users = Vec::from_iter(users);
        if users.is_empty() {
            continue;
        }
        for definition in units[owner].findings.extract_if(.., |it| is_definition(it)).collect::<Vec<_>>() {
            let name = definition.table().map(TableName::folded);
            let direct: Vec<_> =
                users.iter().filter(|user| name.as_ref().is_some_and(|it| used[**user].contains(it))).collect();
            let heirs = match (&direct[..], &users[..]) {
                ([], [only]) => vec![only],
                ([], _) => vec![&owner],
                _ => direct,
            };
            heirs.into_iter().for_each(|heir| units[*heir].findings.push(definition.clone()));
        }
    }
}

/// A generated client picks its base at run time. Where one call gives a path under several, only one of them is true.
fn weigh_rival_addresses(project: &Project, findings: &mut Vec<Finding>) {
    let call_of = |finding: &Finding| match &finding.kind {
        Kind::Claim { about, .. } if project.is_generated_code(finding.origin.file) => match &**about {
            About::Call(call) if call.operation.is_none() => {
                Some(((finding.site, call.method.clone()), without_query(&call.url)))
            }
            _ => None,
        },
        _ => None,
    };
    let mut urls: FxHashMap<_, BTreeSet<String>> = FxHashMap::default();
    for (call, url) in findings.iter().filter_map(call_of) {
        urls.entry(call).or_default().insert(url);
    }
    findings.retain_mut(|finding| {
        let Some((all, url)) = call_of(finding).and_then(|(call, url)| Some((urls.get(&call)?, url))) else {
            return true;
        };
        // The client leaves its base out only if its HTTP library has one.
        let lacks_base = |url: &String| url.starts_with('/') && all.iter().any(|it| it != url && it.ends_with(url));
        let is_rival = |it: &&String| **it != url && last_word(it) == last_word(&url);
        if all.iter().filter(is_rival).any(|it| !lacks_base(it)) {
            finding.certainty.doubt(Looseness::Tight, None);
        }
        !lacks_base(&url)
    });
}

fn last_word(url: &str) -> Option<&str> {
    url.rsplit('/').find(|segment| !matches!(*segment, "" | "{}"))
}

/// Parameters are positional.
fn without_query(url: &Template) -> String {
    positional(url.to_string().replace("{?", "{").split('?').next().unwrap_or_default())
}

/// Gives each table one spelling, that of its definition, and drops repeats.
fn tidy(findings: &mut Vec<Finding>) {
    findings.sort_by_cached_key(|finding| {
        (!matches!(finding.kind, Kind::Table { .. }), finding.site, finding.conditions.len())
    });
    let mut spellings: FxHashMap<TableName, TableName> = FxHashMap::default();
    for finding in findings.iter_mut() {
        if let Kind::Table { table, .. } | Kind::Access { table, .. } | Kind::Row { table, .. } = &mut finding.kind {
            table.clone_from(spellings.entry(table.folded()).or_insert_with(|| table.clone()));
        }
    }
    let mut are_first = Vec::with_capacity(findings.len());
    for here in findings.chunk_by(|a, b| a.site == b.site) {
        let statements = here.iter().map(|it| (&it.kind, &it.certainty));
        // Two findings mostly differ in their first bytes, whereas a hash reads all their fields.
        if here.len() <= FEW_FINDINGS {
            let is_first = |(at, it)| !statements.clone().take(at).any(|earlier| earlier == it);
            are_first.extend(statements.clone().enumerate().map(is_first));
        } else {
            let mut seen = FxHashSet::default();
            are_first.extend(statements.map(|it| seen.insert(it)));
        }
    }
    let mut are_first = are_first.into_iter();
    findings.retain(|_| are_first.next() == Some(true));
}
