//! What the analysis could not see. No tier says anything about it.

use std::collections::BTreeMap;

use cr_grounding::ReviewCode;
use cr_store::Store;

use super::{Finding, Kind, Place};
use crate::{Error, Filter, Review};

/// The code of the blind spot that sums up review items.
pub(super) const UNRESOLVED_CALLS: &str = "unresolved-calls";

/// Of the filters, only `--repo` narrows the files, languages and libraries.
pub(super) fn of(store: &dyn Store, filter: &Filter, review: &Review) -> Result<Vec<Finding>, Error> {
    let repositories = match &filter.repo {
        Some(repo) => store.repository(repo)?.into_iter().collect(),
        None => store.repositories()?,
    };
    let mut spots = Vec::new();
    let mut add = |repo: &str, code: &str, subject: &str, file: Option<String>, message: String| {
        let (id, place) = (format!("{code} {repo} {subject}"), Place { repo: repo.to_owned(), file, line: None });
        spots.push(Finding { kind: Kind::BlindSpot, id, code: code.to_owned(), message, suggestion: None, place });
    };
    let unresolved = unresolved_calls(review);
    for repository in &repositories {
        let (repo, unseen) = (&repository.name, repository.blind_spots());
        for (file, reason) in unseen.skipped_files {
            add(repo, "skipped-file", &file, Some(file.clone()), format!("{file} was skipped: {reason}"));
        }
        for (language, files) in unseen.unparsed_languages {
            let files = if files == 1 { "1 file is".to_owned() } else { format!("{files} files are") };
            add(
                repo,
                "unparsed-language",
                &language,
                None,
                format!("{files} in {language}, a language that is not parsed"),
            );
        }
        for library in unseen.libraries_without_rule {
            let message = format!("{library} is used and has no rule, so its routes, tables or messages are missing");
            add(repo, "library-without-rule", &library, None, message);
        }
        if let Some(codes) = unresolved.get(repo.as_str()) {
            let total: usize = codes.values().sum();
            let calls = if total == 1 { "1 call was".to_owned() } else { format!("{total} calls were") };
            let tally: Vec<_> = codes.iter().map(|(code, count)| format!("{count} {code}")).collect();
            add(repo, UNRESOLVED_CALLS, "", None, format!("{calls} left unresolved: {}", tally.join(", ")));
        }
    }
    Ok(spots)
}

fn unresolved_calls(review: &Review) -> BTreeMap<&str, BTreeMap<&ReviewCode, usize>> {
    let is_unresolved = |code: &ReviewCode| {
        code.as_str().starts_with("unresolved-")
            || [ReviewCode::UNPARSED_SQL, ReviewCode::DYNAMIC_ROUTING].contains(code)
    };
    let mut counts: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for concern in review.items.iter().flat_map(|entry| &entry.concerns).filter(|it| is_unresolved(&it.code)) {
        *counts.entry(concern.repo.as_str()).or_default().entry(&concern.code).or_default() += 1;
    }
    counts
}
