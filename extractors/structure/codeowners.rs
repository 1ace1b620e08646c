//! CODEOWNERS, as GitHub and GitLab read it: gitignore patterns, of which the last that matches counts.

use cr_graph::{Label, Urn};
use cr_grounding::{Basis, ExtractorId};
use cr_project::{FileId, paths};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Structure;

const ID: ExtractorId = ExtractorId::new("codeowners@v1");
const PLACES: [&str; 4] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];
/// Stands for any file at the top of a folder, to ask who owns the folder as a whole.
const ANY_FILE: &str = "any-file";

struct Rule {
    pattern: Gitignore,
    /// `docs/*` leaves out what lies deeper.
    is_shallow: bool,
    owners: Vec<String>,
    line: u32,
}

/// A file gets an edge of its own only where its owners differ from those of its service.
pub fn read(structure: &mut Structure) -> Option<()> {
    let (project, holders) = (structure.project, structure.holders);
    let in_folder = |folder: &str| PLACES.iter().find_map(|place| project.file(&paths::join(folder, place)));
    let scope = project.location().scope.as_str();
    let (base, file) = [scope, ""].into_iter().find_map(|folder| Some((folder, in_folder(folder)?)))?;
    let rules = rules_in(&project.read(file)?);
    let rule_for = |path: &str| {
        let path = paths::relative_to(path, base)?;
        rules.iter().rfind(|rule| rule.matches(path))
    };

    let of_repository = rule_for(&paths::join(base, ANY_FILE)).filter(|_| base.is_empty());
    of_repository.inspect(|rule| state(structure, file, rule, &structure.repository()));
    for (unit, holder) in project.units().iter().zip(holders) {
        let of_unit = rule_for(&paths::join(&unit.path, ANY_FILE));
        of_unit.filter(|_| *holder != structure.repository()).inspect(|rule| state(structure, file, rule, holder));
        for path in unit.files.iter().filter(|it| project.summary(**it).is_some()).map(|it| project.path(*it)) {
            if let Some(rule) = rule_for(path).filter(|rule| of_unit.is_none_or(|it| it.owners != rule.owners)) {
                let scope = cr_graph::Scope {
                    repo: project.name(),
                    service: if unit.path.is_empty() { "." } else { &unit.path },
                };
                state(structure, file, rule, &Urn::new(Label::SourceFile, scope, None, path));
            }
        }
    }
    Some(())
}

fn state(structure: &mut Structure, file: FileId, rule: &Rule, owned: &Urn) {
    let by = structure.witness(ID, Basis::Stated, file, Some(rule.line));
    for owner in &rule.owners {
        let team = structure.team(&by, owner);
        structure.owns(&by, &team, owned);
    }
}

/// In GitLab, a section's heading may name the owners of those of its entries that name none.
fn rules_in(text: &str) -> Vec<Rule> {
    let (mut rules, mut of_section) = (Vec::new(), Vec::new());
    for (line, text) in (1..).zip(text.lines()) {
        let text = text.split(" #").next().unwrap_or_default().trim().replace("\\ ", "?");
        let mut words = text.split_whitespace();
        let Some(pattern) = words.next().filter(|first| !first.starts_with('#')) else { continue };
        let owners: Vec<String> = words.filter(|word| word.contains('@')).map(str::to_owned).collect();
        if pattern.trim_start_matches('^').starts_with('[') {
            of_section = owners;
        } else if let Ok(Ok(built)) = GitignoreBuilder::new("").add_line(None, pattern).map(|builder| builder.build()) {
            let owners = if owners.is_empty() { of_section.clone() } else { owners };
            rules.push(Rule { pattern: built, is_shallow: pattern.len() > 2 && pattern.ends_with("/*"), owners, line });
        }
    }
    rules
}

impl Rule {
    fn matches(&self, path: &str) -> bool {
        match self.is_shallow {
            true => self.pattern.matched(path, false).is_ignore(),
            false => self.pattern.matched_path_or_any_parents(path, false).is_ignore(),
        }
    }
}
