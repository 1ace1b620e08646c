//! Code that no service runs keeps its facts, and raises no review item.

use cr_extractors::deployment::Deployment;
use cr_graph::claim::{About, Role};
use cr_grounding::ReviewCode;
use cr_project::{FileId, Project, Runs};
use cr_rules::findings::{Finding, Kind, UnitFindings};
use rustc_hash::FxHashSet;

/// Makes the findings in such files moot. Returns the files, or none if that matters to nothing.
pub fn set_aside(project: &Project, deployment: &Deployment, units: &mut [UnitFindings]) -> FxHashSet<FileId> {
    let findings = || units.iter().flat_map(|unit| &unit.findings);
    let could_raise = |it: &&Finding| !it.certainty.flags.is_empty() || matches!(it.kind, Kind::Claim { .. });
    let mut raising: FxHashSet<_> = findings().filter(could_raise).map(|it| it.site.file).collect();
    raising.extend(project.skipped().iter().filter_map(|it| project.file(&it.path)));
    if !raising.iter().any(|file| project.is_source(*file) && project.looks_like_tooling(*file)) {
        return FxHashSet::default();
    }
    let idle = project.idle_tooling(&Runs {
        files: findings().flat_map(|it| run_by_service(project, it)).collect(),
        spawners: findings().filter(|it| spawns(it)).flat_map(|it| [it.site.file, it.origin.file]).collect(),
        commands: deployment.commands().collect(),
    });
    for UnitFindings { findings, .. } in units {
        findings.iter_mut().for_each(|it| it.certainty.is_moot |= idle.contains(&it.site.file));
        // A table's first use raises its review item.
        findings.sort_by_key(|it| it.certainty.is_moot && matches!(it.kind, Kind::Access { .. }));
    }
    idle
}

fn run_by_service(project: &Project, finding: &Finding) -> Vec<FileId> {
    let handler = match &finding.kind {
        Kind::Endpoint { handler, .. } | Kind::Operation { handler, .. } => handler,
        Kind::Process { schedule: Some(_), by, .. } => by,
        Kind::Claim { about, by, .. } if matches!(&**about, About::Message(it) if matches!(it.role, Role::Listens | Role::Replies)) => {
            by
        }
        // Only the calls on the way from a handler are findings.
        Kind::Invocation { to, .. } => return vec![to.site.file],
        _ if finding.origin.file != finding.site.file && !project.looks_like_tooling(finding.site.file) => {
            return vec![finding.origin.file];
        }
        _ => return Vec::new(),
    };
    handler.iter().map(|it| it.site.file).chain([finding.site.file]).collect()
}

fn spawns(finding: &Finding) -> bool {
    matches!(finding.kind, Kind::Process { .. })
        || finding.certainty.flags.iter().any(|it| it.code == ReviewCode::UNRESOLVED_COMMAND)
}
