//! The tests of rule packs, which are examples in Markdown. `docs/frameworks.md` describes their form.
//!
//! Each `##` section is a repository. A mark in a comment names a finding that its line must give, and a line without
//! a mark must give none.

mod bodies;
mod marks;
mod page;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cr_project::{Project, config};
use serde::Serialize;

use self::marks::describe;
pub use self::page::Example;
use crate::Error;
use crate::evaluation::{self, Packs};

/// Some findings come with most examples or with their decoys, so only one that marks them checks them.
const INCIDENTAL: [&str; 12] = [
    "body",
    "consumes ",
    "uses ",
    "maps ",
    "migrates ",
    "retires ",
    "connects",
    "row",
    "invokes",
    "review unresolved-receiver",
    "review library-without-rule",
    "review service-without-facts",
];

/// Which packs an example is run with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Using {
    BuiltIn,
    BuiltInReversed,
    /// Also the one that lies beside the page, under the same name.
    Own,
}

#[derive(Debug, Serialize)]
pub struct Outcome {
    pub page: PathBuf,
    pub example: String,
    pub mismatches: BTreeSet<Mismatch>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Mismatch {
    /// Of the page.
    pub line: u32,
    /// Otherwise it was found, and no mark expects it.
    pub is_missing: bool,
    pub mark: String,
}

/// Runs the examples of each page, of the page beside each pack, and of the pages in each folder.
pub fn test(paths: &[PathBuf]) -> Result<Vec<Outcome>, Error> {
    let mut outcomes = Vec::new();
    for path in paths {
        let examples = examples_at(path)?;
        if examples.is_empty() {
            return Err(Error::NoExamples(path.clone()));
        }
        for example in examples {
            let mismatches = example.run(Using::Own)?;
            outcomes.push(Outcome { page: example.page, example: example.name, mismatches });
        }
    }
    Ok(outcomes)
}

pub fn examples_at(path: &Path) -> Result<Vec<Example>, Error> {
    if !path.is_dir() {
        let page = path.with_extension("md");
        return page::examples(&page, &config::text_of(&page)?);
    }
    let unreadable = |cause| cr_project::Error::Unreadable { path: path.to_owned(), cause };
    let entries: BTreeSet<PathBuf> =
        fs::read_dir(path).and_then(|all| all.map(|it| Ok(it?.path())).collect()).map_err(unreadable)?;
    let is_page = |it: &Path| it.extension().is_some_and(|it| it == "md") && !it.ends_with("README.md");
    let mut examples = Vec::new();
    for entry in entries.iter().filter(|it| it.is_dir() && !it.is_symlink() || is_page(it)) {
        examples.extend(examples_at(entry)?);
    }
    Ok(examples)
}

impl Example {
    pub fn run(&self, using: Using) -> Result<BTreeSet<Mismatch>, Error> {
        let scratch = tempfile::tempdir()?;
        let root = scratch.path().join("example");
        for file in &self.files {
            let path = root.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(&root))?;
            fs::write(path, &file.text)?;
        }
        let location = cr_project::repositories(std::slice::from_ref(&root))?.pop();
        let location = location.ok_or(cr_checkout::Error::Missing(root))?;
        let (project, mut config) = (Project::load(&location, &|_, _| {})?, config::load(&location)?);
        for pack in ["yaml", "yml"].map(|it| self.page.with_extension(it)) {
            if using == Using::Own && pack.is_file() {
                config.packs.splice(0..0, config::packs_at(&pack)?);
            }
        }
        evaluation::check_rules(&config)?;
        let mut packs = Packs::read(&config)?;
        packs.is_reversed = using == Using::BuiltInReversed;
        let found = evaluation::find(&project, &packs, || None, || (), |found| found.units)?;

        let (mut mismatches, mut met) = (BTreeSet::new(), BTreeSet::new());
        let is_marked = |start: &str| self.marks.iter().any(|(_, mark)| mark.starts_with(start));
        let findings = found.iter().flat_map(|unit| &unit.findings);
        for (finding, (line, [full, short])) in findings.flat_map(|it| std::iter::repeat(it).zip(describe(it))) {
            let line = self.line_of(project.path(finding.site.file), line);
            let expecting = self.marks.iter().filter(|(at, mark)| *at == line && [&full, &short].contains(&mark));
            // An example about middleware need not name each endpoint twice.
            let is_incidental = finding.guarding.is_some() && is_marked("auth ")
                || INCIDENTAL.iter().any(|start| short.starts_with(start) && !is_marked(start));
            if expecting.clone().next().is_none() && !is_incidental {
                mismatches.insert(Mismatch { line, is_missing: false, mark: full.clone() });
            }
            met.extend(expecting);
            for (start, mark) in marks::describe_auth(finding).into_iter().filter(|(start, _)| is_marked(start)) {
                match self.marks.iter().find(|(at, it)| *at == line && *it == mark) {
                    Some(expected) => drop(met.insert(expected)),
                    None if start == "auth " => drop(mismatches.insert(Mismatch { line, is_missing: false, mark })),
                    None => {}
                }
            }
        }
        let missing = self.marks.iter().filter(|it| !met.contains(it));
        mismatches.extend(missing.map(|(line, mark)| Mismatch { line: *line, is_missing: true, mark: mark.clone() }));
        Ok(mismatches)
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.mismatches.iter().try_for_each(|Mismatch { line, is_missing, mark }| {
            writeln!(
                out,
                "  {}:{line}: {}: {mark}",
                self.page.display(),
                if *is_missing { "missing" } else { "unexpected" }
            )
        })
    }
}
