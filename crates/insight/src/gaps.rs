//! Where the analysis stopped, and what that could hide. Review, coverage, impact and verify all read these.

use cr_graph::{Fact, Label, ReviewItem};
use cr_grounding::{FactKind, Flag, ReviewCode};
use cr_store::{Repository, Selection, Store};

use crate::Error;

/// The codes of code that was not read, or not to its end, as opposed to a single name that is not known.
pub const UNREAD: [ReviewCode; 6] = [
    ReviewCode::UNREAD_FILE,
    ReviewCode::SYNTAX_ERROR,
    ReviewCode::ANALYSIS_LIMIT,
    ReviewCode::LIBRARY_WITHOUT_RULE,
    ReviewCode::LIBRARY_VERSION,
    ReviewCode::SERVICE_WITHOUT_FACTS,
];

/// As many as a store can be asked for.
const MAX_FLAGGED: usize = i32::MAX as usize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub repo: String,
    pub flag: Flag,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// That of its review item. A sync in format 1 made none.
    pub id: Option<String>,
}

impl Gap {
    pub fn of(item: &ReviewItem) -> Self {
        let ReviewItem { id, flag, repo, file, line } = item.clone();
        Self { repo, flag, file, line, id: Some(id) }
    }

    pub fn could_hide(&self, kind: FactKind) -> bool {
        self.flag.could_hide().contains(&kind)
    }

    pub fn reason(&self) -> String {
        cr_graph::secrets::mask_credentials(&self.flag.advice(None).reason)
    }
}

/// The gaps of a fact.
pub fn on(fact: &Fact) -> impl Iterator<Item = Gap> {
    fact.review.iter().filter(|item| !item.flag.could_hide().is_empty()).map(Gap::of)
}

/// What was not read in one repository or in all, accepted or not, in order.
pub fn unread(store: &dyn Store, repo: Option<&str>) -> Result<Vec<Gap>, Error> {
    let (selection, repositories) = match repo {
        Some(repo) => (Selection::Repository(repo), Vec::from_iter(store.repository(repo)?)),
        None => (Selection::NeedsReview, store.repositories()?),
    };
    let is_wanted = |gap: &Gap| UNREAD.contains(&gap.flag.code) && repo.is_none_or(|it| it == gap.repo);
    let mut gaps: Vec<_> =
        store.facts(selection)?.facts.iter().filter(is_file).flat_map(on).filter(is_wanted).collect();
    gaps.extend(repositories.iter().flat_map(of_format_1));
    gaps.sort();
    gaps.dedup_by(|a, b| (&a.repo, &a.flag, &a.file, a.line) == (&b.repo, &b.flag, &b.file, b.line));
    Ok(gaps)
}

/// The files of a repository that were skipped.
pub fn skipped_files(store: &dyn Store, repo: &str) -> Result<Vec<String>, cr_store::Error> {
    let flagged = store.facts(Selection::Flagged { codes: &[ReviewCode::UNREAD_FILE], limit: MAX_FLAGGED })?.facts;
    let repository = store.repository(repo)?;
    let all = flagged.iter().filter(is_file).flat_map(on).chain(repository.iter().flat_map(of_format_1));
    Ok(all.filter(|it| it.repo == repo && it.flag.code == ReviewCode::UNREAD_FILE).filter_map(|it| it.file).collect())
}

/// A sync in format 1 kept skipped files and libraries with the repository, and did not say what they could hide.
pub fn of_format_1(repository: &Repository) -> Vec<Gap> {
    let spots = repository.blind_spots();
    let gap = |flag, file| Gap { repo: repository.name.clone(), flag, file, line: None, id: None };
    let files =
        spots.skipped_files.into_iter().map(|(file, why)| gap(Flag::new(ReviewCode::UNREAD_FILE, why), Some(file)));
    let libraries = spots
        .libraries_without_rule
        .into_iter()
        .map(|name| gap(Flag::new(ReviewCode::LIBRARY_WITHOUT_RULE, name), None));
    files.chain(libraries).collect()
}

/// A table may be flagged for a file that was not read, and is then no gap of its own.
fn is_file(fact: &&Fact) -> bool {
    fact.label() == Some(Label::SourceFile)
}
