//! Whether a gap can bear on a subject. A warning that stands under every answer says nothing.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    rc::Rc,
};

use cr_graph::{EdgeType as E, Fact, Label, Urn};
use cr_insight::{
    Checkouts,
    Direction::{In, Out},
};

use crate::{
    Error, Gap, GraphView, Place,
    columns::are_alike,
    graph::{in_same_service, name, text, urn},
};

/// A longer line is generated data.
const MAX_LINE: usize = 2000;
/// The files of one language. Only the first can run in a browser.
const LANGUAGES: [&[&str]; 5] = [
    &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "astro"],
    &["php"],
    &["py"],
    &["go"],
    &["java"],
];

/// The paths that a repository's code in one language spells, and that are no known route or call.
#[derive(Default)]
pub(crate) struct LoosePaths {
    /// By their last word, each with the word before that and its place.
    by_last_word: HashMap<String, Vec<(Option<String>, Place)>>,
    /// The text of each file that has a gap. Every endpoint of the repository asks for it.
    flagged_files: HashMap<String, String>,
}

/// The repositories that have the target, and those with a service that is linked to its service or its broker.
pub fn related_repositories(graph: &GraphView, target: &Fact) -> Result<BTreeSet<String>, Error> {
    let mut repos = BTreeSet::new();
    for own in target.urns() {
        repos.insert(own.repo().into_owned());
        let Some(service) = graph.service_of(&own)? else { continue };
        for direction in [In, Out] {
            let links = graph.links(urn(&service), direction, &[E::DependsOn])?;
            repos.extend(links.iter().map(|it| urn(&it.other).repo().into_owned()));
        }
    }
    if target.label() == Some(Label::MessageChannel) {
        for broker in graph.links(urn(target), Out, &[E::HostedOn])? {
            repos.extend(broker.other.urns().map(|it| it.repo().into_owned()));
        }
    }
    Ok(repos)
}

/// Whether the code at a gap, of whose URL nothing is known, could call the endpoint.
///
/// A server does not call itself. And code that spells the path nowhere is handed its URL at run time, so it does not
/// depend on where the route is. If the files are not on this machine, it could.
pub fn could_call(graph: &GraphView, holder: &Urn, gap: &Gap, endpoint: &Fact) -> Result<bool, Error> {
    let Some(Place { repo, file: Some(file), line }) = &gap.place else { return Ok(true) };
    let Some(language) = language_of(file) else { return Ok(true) };
    if language > 0 && in_same_service(holder, urn(endpoint)) {
        return Ok(false);
    }
    let words: Vec<_> = words_of(text(endpoint, "path")).collect();
    let (Some(last), "http", Some(paths)) =
        (words.last(), text(endpoint, "protocol"), loose_paths(graph, repo, language)?)
    else {
        return Ok(true);
    };
    let fits = |(before, _): &(Option<String>, Place)| {
        before.as_deref().is_none_or(|it| words.contains(&it) || words.len() == 1)
    };
    let is_quoted = |code: &str| ['"', '\'', '`'].iter().any(|quote| code.contains(&format!("{quote}{last}{quote}")));
    // A route may be called by its name, which mostly has the words of its path.
    let is_near = |(_, at): &(&str, u32)| line.is_some_and(|line| line.abs_diff(*at) <= 1);
    let has_word = |(code, _): (&str, u32)| code.split(['"', '\'', '`']).skip(1).step_by(2).any(|it| it.contains(last));
    let is_named = |code: &str| is_quoted(code) || code.lines().zip(1..).filter(is_near).any(has_word);
    Ok(paths.by_last_word.get(*last).is_some_and(|all| all.iter().any(fits))
        || match paths.flagged_files.get(file) {
            Some(code) => is_named(code),
            None => Checkouts::new(graph.store)?.text_of(repo, file)?.is_ok_and(is_named),
        })
}

/// Where the repository's scripts spell the last two words of an endpoint's path, and no call was seen.
pub fn spellings(graph: &GraphView, repo: &str, endpoint: &Fact) -> Result<Vec<Place>, Error> {
    let mut words = words_of(text(endpoint, "path")).rev();
    let (Some(last), Some(before), Some(paths)) = (words.next(), words.next(), loose_paths(graph, repo, 0)?) else {
        return Ok(Vec::new());
    };
    Ok(paths
        .by_last_word
        .get(last)
        .into_iter()
        .flatten()
        .filter(|it| it.0.as_deref() == Some(before))
        .map(|it| it.1.clone())
        .collect())
}

/// Keeps the gaps whose file has a table's or column's name in some spelling, or is not on this machine.
pub fn having_name(graph: &GraphView, name: &str, gaps: Vec<Gap>) -> Result<Vec<Gap>, Error> {
    let (mut checkouts, mut kept) = (Checkouts::new(graph.store)?, Vec::new());
    let has_name = |code: &str| code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| are_alike(it, name));
    for gap in gaps {
        let code = match &gap.place {
            Some(Place { repo, file: Some(file), .. }) if language_of(file).is_some() => {
                checkouts.text_of(repo, file)?.ok()
            }
            _ => None,
        };
        if code.is_none_or(has_name) {
            kept.push(gap);
        }
    }
    Ok(kept)
}

pub fn language_of(file: &str) -> Option<usize> {
    let (_, extension) = file.rsplit_once('.')?;
    LANGUAGES.iter().position(|it| it.contains(&extension))
}

/// Nothing if a file cannot be read as it was analysed.
fn loose_paths(graph: &GraphView, repo: &str, language: usize) -> Result<Option<Rc<LoosePaths>>, Error> {
    if let Some(known) = graph.loose_paths.borrow().get(&(repo.to_owned(), language)) {
        return Ok(known.clone());
    }
    let paths = read_loose_paths(graph, repo, language)?.map(Rc::new);
    graph.loose_paths.borrow_mut().insert((repo.to_owned(), language), paths.clone());
    Ok(paths)
}

fn read_loose_paths(graph: &GraphView, repo: &str, language: usize) -> Result<Option<LoosePaths>, Error> {
    let (facts, mut checkouts, mut paths) =
        (graph.repository(repo)?, Checkouts::new(graph.store)?, LoosePaths::default());
    let (mut explained, mut called) = (HashSet::new(), HashSet::new());
    for fact in facts.iter() {
        let end = match fact.edge().filter(|it| it.kind == E::Calls) {
            Some(call) => graph.node(&call.to)?,
            None => Some(fact.clone()),
        };
        let Some(end) = end.filter(|it| it.label() == Some(Label::ApiEndpoint)) else { continue };
        let mut words = words_of(text(&end, "path")).rev().map(str::to_owned);
        let Some(last) = words.next() else { continue };
        explained.extend(fact.witnesses.iter().filter_map(|it| Some((it.file.as_deref()?, it.line?))));
        // A path may be spelled far from the call that it goes into.
        let is_in_language = fact.witnesses.iter().any(|it| it.file.as_deref().and_then(language_of) == Some(language));
        called.extend(
            [(last.clone(), words.next()), (last, None)]
                .into_iter()
                .filter(|_| fact.edge().is_some() && is_in_language),
        );
    }
    let flagged: HashSet<_> = facts.iter().flat_map(|it| &it.review).filter_map(|it| it.file.as_deref()).collect();
    let files = facts.iter().filter(|it| it.label() == Some(Label::SourceFile)).map(|it| name(it));
    for file in files.filter(|it| language_of(it) == Some(language) && !it.starts_with("(libraries)")) {
        let Ok(code) = checkouts.text_of(repo, file)? else { return Ok(None) };
        paths.flagged_files.extend(flagged.contains(file).then(|| (file.to_owned(), code.to_owned())));
        let lines = code.lines().zip(1..).filter(|(line, _)| line.len() <= MAX_LINE && line.contains('/'));
        let lines = lines.filter(|(_, at)| !explained.contains(&(file, *at)));
        for ((last, before), at) in lines.flat_map(|(line, at)| paths_in(line).map(move |it| (it, at))) {
            let (last, before) = (last.to_owned(), before.map(str::to_owned));
            if !called.contains(&(last.clone(), before.clone())) {
                paths
                    .by_last_word
                    .entry(last)
                    .or_default()
                    .push((before, Place { repo: repo.into(), file: Some(file.into()), line: Some(at) }));
            }
        }
    }
    Ok(Some(paths))
}

/// The last two words of each path in a string on this line.
fn paths_in(line: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let is_no_code =
        ["import ", "from ", "} from ", "//", "/*", "* ", "#"].iter().any(|it| line.trim_start().starts_with(it));
    let pieces = line.split(['"', '\'', '`']).skip(if is_no_code { usize::MAX } else { 1 });
    let is_path = |it: &&str| it.contains('/') && !it.starts_with(['.', '@', '~']) && !it.contains(['<', '>']);
    pieces.filter(is_path).filter_map(|path| {
        let mut words = words_of(path.split('?').find(|it| it.contains('/'))?).rev();
        Some((words.next()?, words.next()))
    })
}

/// The segments that are no parameter. A hole at the end of one may be a query string.
fn words_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_word = |it: &&str| !it.is_empty() && it.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
    path.split('/').filter_map(|it| it.split(['$', '{']).next()).filter(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_known_by_its_last_words() {
        let paths = |line| paths_in(line).collect::<Vec<_>>();
        assert_eq!(paths("load(`${base}/plots/${plot.id}/seeds?page=1`)"), [("seeds", Some("plots"))]);
        assert_eq!(paths("load('/plots/' + id)"), [("plots", None)]);
        assert!(paths("import plots from 'lib/plots'").is_empty() && paths("half = plots / 2").is_empty());
    }
}
