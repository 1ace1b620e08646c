//! The gaps that no pack records: limits of the resolver, files that were not read, and services that gave nothing.

use cr_graph::{EdgeType, Label, Observation, Origin, Scope, Urn};
use cr_grounding::{Basis, FactKind, Flag, Grounding, ReviewCode};
use cr_project::{FileId, Project, SkipReason, Skipped, UnitKind, paths};
use cr_resolve::{Limit, Resolver, Site};
use rustc_hash::FxHashSet;

use cr_rules::findings::{Finding, Kind, RESOLVER, UnitFindings};

/// `found` is all that the evaluation did find.
pub fn of_evaluation(resolver: &Resolver, found: &[Finding]) -> Vec<Finding> {
    let gap = |site: Site, limit: Limit, hides: &[FactKind]| {
        Finding::gap(&RESOLVER, site, Flag::new(ReviewCode::ANALYSIS_LIMIT, limit.to_string()).hiding(hides))
    };
    let reached = resolver.limits_reached();
    let mut gaps: Vec<_> = reached.iter().map(|(site, limit)| gap(*site, *limit, hidden_by(*limit))).collect();
    for finding in found {
        let is_unresolved = |flag: &&Flag| flag.code.as_str().starts_with("unresolved-");
        if let Some(flag) = finding.certainty.flags.iter().find(is_unresolved)
            && let Some(limit) = resolver.limit_behind(finding.origin)
            && !reached.iter().any(|(site, known)| site.file == finding.site.file && *known == limit)
        {
            gaps.push(gap(finding.site, limit, flag.could_hide()));
        }
    }
    for file in resolver.files() {
        let broken = resolver.project().summary(file).and_then(|summary| summary.broken.first());
        gaps.extend(
            broken.map(|line| Finding::blind_spot(&RESOLVER, Site { file, line: *line }, ReviewCode::SYNTAX_ERROR, "")),
        );
    }
    gaps
}

fn hidden_by(limit: Limit) -> &'static [FactKind] {
    if limit == Limit::QueryForms { &[FactKind::Tables] } else { &FactKind::ALL }
}

/// A service that is run does something. Where nothing says why that was not seen, this does.
pub fn of_idle_service(project: &Project, found: &UnitFindings) -> Option<Finding> {
    let unit = &project.units()[found.unit];
    let source = unit.files.iter().copied().find(|file| project.summary(*file).is_some())?;
    let is_workspace = unit.is_workspace || unit.path.is_empty() && project.units().len() > 1;
    let is_whole = paths::is_under(&unit.path, &project.location().scope);
    let is_read = project.unread_language(unit).is_none()
        && !project.skipped().iter().any(|it| paths::is_under(&it.path, &unit.path));
    let is_idle = found.findings.iter().all(|it| matches!(it.kind, Kind::Invocation { .. }));
    let site = Site { file: unit.manifest.unwrap_or(source), line: 1 };
    (unit.kind == UnitKind::Service && project.is_run(unit) && !is_workspace && is_whole && is_read && is_idle)
        .then(|| Finding::blind_spot(&RESOLVER, site, ReviewCode::SERVICE_WITHOUT_FACTS, &unit.folder_name))
}

/// Call it when every reader is done. `holders` has, for each unit, the node that holds its files. `idle` are the files
/// that no service runs.
pub fn of_unread_files(
    project: &Project,
    origin: &Origin,
    holders: &[Urn],
    idle: &FxHashSet<FileId>,
) -> Vec<Observation> {
    let stated = || Grounding::observed(RESOLVER, Basis::Stated, &[]);
    let mut observations = Vec::new();
    for Skipped { path, reason } in project.unread() {
        let units = project.units().iter().zip(holders).filter(|(unit, _)| paths::is_under(&path, &unit.path));
        let Some((unit, holder)) = units.max_by_key(|(unit, _)| unit.path.len()) else { continue };
        let urn = Urn::file(
            Scope { repo: &origin.repo, service: if unit.path.is_empty() { "." } else { &unit.path } },
            &path,
        );
        let line = if let SkipReason::Malformed(line, _) = reason { line } else { 1 };
        let mut node = origin.node(urn.clone(), Label::SourceFile, &path, stated()).at(&path, line);
        node.flags.push(Flag::new(ReviewCode::UNREAD_FILE, reason.to_string()).hiding(hidden_in(&path, &reason)));
        node.is_moot = project.file(&path).is_some_and(|file| idle.contains(&file));
        observations.extend([node, origin.edge(EdgeType::Contains, holder.clone(), urn, stated()).in_file(&path)]);
    }
    observations
}

fn hidden_in(path: &str, reason: &SkipReason) -> &'static [FactKind] {
    use FactKind::{Calls, Endpoints, Owners, Tables};
    let name = paths::file_name(path);
    match paths::extension(path) {
        _ if name == "CODEOWNERS"
            || name.starts_with("catalog-info")
            || name.starts_with(".gitlab-ci")
            || path.contains(".github/") =>
        {
            &[Owners]
        }
        // It is built for a browser.
        _ if *reason == SkipReason::Minified => &[Calls],
        "sql" | "prisma" => &[Tables],
        "proto" | "graphql" | "graphqls" | "gql" => &[Endpoints, Calls],
        _ => &FactKind::ALL,
    }
}
