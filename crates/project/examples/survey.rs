//! Prints the units of repositories, what is left out, and the imports that lead nowhere.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cr_project::{Error, Project, repositories};
use cr_syntax::Language;

fn main() -> Result<(), Error> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    for location in repositories(&paths)? {
        let project = Project::load(&location, &|_, _| {})?;
        println!("{}", project.name());
        for unit in project.units() {
            println!("  {:?} {:?}: {} files", unit.kind, unit.path, unit.files.len());
        }
        for (kind, count) in project.excluded() {
            println!("  {}: {} files", kind.label(), count.files);
        }
        for skipped in project.skipped() {
            println!("  skipped {}: {}", skipped.path, skipped.reason);
        }
        let mut outside = BTreeSet::new();
        for file in project.files_under(&location.scope) {
            let Some(summary) = project.summary(file) else { continue };
            let unresolved = summary.dependencies.iter().filter(|module| match summary.language {
                Language::TypeScript => project.resolve_script(file, module).is_none(),
                Language::Python => project.resolve_python(file, module).is_none(),
                Language::Php => project.resolve_php(file, cr_syntax::GlobalKind::Class, **module).is_none(),
            });
            outside.extend(unresolved.map(|module| module.as_str()));
        }
        println!("  outside: {}", Vec::from_iter(outside).join(" "));
    }
    Ok(())
}
