//! What the analysis could not see. No tier says anything about it.

use std::collections::{BTreeMap, HashSet};

use cr_grounding::ReviewCode;
use cr_insight::{Error, Filter, gaps};
use cr_review::Review;
use cr_store::Store;

use crate::{Finding, Kind, Place};

/// The code of the blind spot that sums up review items.
pub(crate) const UNRESOLVED_CALLS: &str = "unresolved-calls";

/// Of the filters, only `--repo` narrows what was not read.
pub(crate) fn of(store: &dyn Store, filter: &Filter, review: &Review) -> Result<Vec<Finding>, Error> {
    let repositories = match &filter.repo {
        Some(repo) => store.repository(repo)?.into_iter().collect(),
        None => store.repositories()?,
    };
    let mut spots = Vec::new();
    let mut add = |place: Place, code: &str, subject: &str, message: String| {
        let id = format!("{code} {} {subject}", place.repo);
        spots.push(Finding {
            kind: Kind::BlindSpot,
            id,
            code: code.to_owned(),
            message,
            suggestion: None,
            place,
            also: Vec::new(),
        });
    };
    for gap in gaps::unread(store, filter.repo.as_deref())? {
        let (file, detail, code) = (gap.file.clone().unwrap_or_default(), &gap.flag.detail, &gap.flag.code);
        let place = Place { repo: gap.repo.clone(), file: gap.file.clone(), line: gap.line };
        if *code == ReviewCode::UNREAD_FILE {
            add(place, "skipped-file", &file, format!("{file} was skipped: {detail}"));
        } else if *code == ReviewCode::LIBRARY_WITHOUT_RULE {
            let message = format!("{detail} is used and has no rule, so {} may be missing", gap.flag.hidden_in_words());
            add(place, code.as_str(), detail, message);
        } else {
            add(place, code.as_str(), &file, format!("{file}: {}", gap.reason()));
        }
    }
    let unresolved = unresolved_calls(review);
    for repository in &repositories {
        let (repo, unseen) = (&repository.name, repository.blind_spots());
        let whole = || Place { repo: repo.clone(), file: None, line: None };
        for (language, files) in unseen.unparsed_languages {
            let files = if files == 1 { "1 file is".to_owned() } else { format!("{files} files are") };
            add(
                whole(),
                "unparsed-language",
                &language,
                format!("{files} in {language}, a language that is not parsed"),
            );
        }
        if let Some(codes) = unresolved.get(repo.as_str()) {
            let total: usize = codes.values().sum();
            let calls = if total == 1 { "1 call was".to_owned() } else { format!("{total} calls were") };
            let tally: Vec<_> = codes.iter().map(|(code, count)| format!("{count} {code}")).collect();
            add(whole(), UNRESOLVED_CALLS, "", format!("{calls} left unresolved: {}", tally.join(", ")));
        }
    }
    // Several services may use one library, and several limits strike one file.
    let mut seen = HashSet::new();
    spots.retain(|spot| seen.insert(spot.id.clone()));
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
