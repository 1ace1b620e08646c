//! Answers review items in `coderadius.yaml`, and brings the graph up to date.

mod additions;
mod config_file;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cr_checkout::{Location, paths};
use cr_engine::{Options, Plan};
use cr_formats::yaml::Draft;
use cr_graph::claim::{SNAPSHOT_PREFIX, TRACES_PREFIX};
use cr_insight::Filter;
use cr_review::{Chosen, review_pending};
use cr_store::Store;
use serde::Serialize;

pub use self::additions::Answer;
use self::config_file::ConfigFile;
use crate::{Error, StoreAddress};

pub struct Triage {
    /// Ids, starts of ids, and review codes.
    pub names: Vec<String>,
    pub repo: Option<String>,
    pub answer: Answer,
    /// How to analyse the repositories afterwards. Nothing leaves the graph as it is.
    pub analysis: Option<Options>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Triaged {
    /// The ids of the items that were named.
    pub items: Vec<String>,
    pub files: Vec<Edited>,
    /// The repositories whose graph has the answers.
    pub analysed: Vec<String>,
    pub to_analyse: Vec<ToAnalyse>,
    /// Items that were not named, and have left the queue too.
    pub also_answered: Vec<String>,
    /// Items that were named, and that the analysis still raises.
    pub still_pending: Vec<String>,
    /// How many items the queue has now.
    pub pending: usize,
}

#[derive(Debug, Serialize)]
pub struct Edited {
    pub path: PathBuf,
    /// False if it had the lines already.
    pub changed: bool,
    pub lines: String,
}

/// A folder whose answers are not in the graph yet.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToAnalyse {
    pub path: PathBuf,
    /// Its name in the graph, where it would take another by itself.
    pub repo_name: Option<String>,
    /// The store takes only what is committed.
    pub shared: bool,
}

/// An analysed folder on this machine.
struct Checkout {
    repo: String,
    location: Location,
    is_shared: bool,
    /// The graph was made from this very folder.
    is_analysed: bool,
}

impl Triage {
    /// No file is written unless all of them can be given their lines.
    pub fn run(&self, address: &StoreAddress, now: SystemTime) -> Result<Triaged, Error> {
        self.answer.check(now)?;
        let (store, filter) = (address.open()?, Filter { repo: self.repo.clone(), ..Filter::default() });
        let chosen = cr_review::choose(&*store, &filter, &self.names, now)?;
        let before = pending_ids(&*store, &filter, now)?;
        self.answer.check_fits_all(&chosen)?;

        let (mut checkouts, mut additions) = (BTreeMap::new(), BTreeMap::<_, Draft>::new());
        for item in &chosen {
            let Some(checkout) = Checkout::of(item, &*store, address)? else {
                return Err(not_here(item, &self.answer.lines_for(item, "")?));
            };
            let file = checkout.location.config_file().unwrap_or(cr_config::FILE_NAMES[0].to_owned());
            let lines = self.answer.lines_for(item, paths::parent(&file))?;
            additions.entry((checkout.location.root.clone(), file)).or_insert(Draft::map([])).add(lines);
            checkouts.insert(checkout.folder(), checkout);
        }
        drop(store);

        let mut done = Triaged { items: chosen.iter().map(|it| it.item().id.clone()).collect(), ..Triaged::default() };
        let edits = additions.iter().map(|((root, file), lines)| Ok((ConfigFile::with(root, file, lines)?, lines)));
        let edits = edits.collect::<Result<Vec<_>, Error>>()?;
        for (file, lines) in &edits {
            done.files.push(Edited { changed: file.save()?, path: file.path.clone(), lines: lines.to_string() });
        }
        for (path, checkout) in checkouts {
            let repo_name = Some(checkout.repo.clone()).filter(|it| *it != checkout.location.name);
            match self.analysis.as_ref().filter(|_| checkout.is_analysed && !checkout.is_shared) {
                Some(options) => {
                    analyse(&path, repo_name.as_deref(), options, address)
                        .map_err(|it| Error::NotAnalysed { path, failure: Box::new(it) })?;
                    done.analysed.push(checkout.repo);
                }
                None => done.to_analyse.push(ToAnalyse { path, repo_name, shared: checkout.is_shared }),
            }
        }

        let after = pending_ids(&*address.open()?, &filter, now)?;
        let left: BTreeSet<_> = after.iter().flatten().collect();
        let (kept, gone): (Vec<_>, Vec<_>) = before.iter().partition(|ids| ids.iter().any(|id| left.contains(id)));
        let is_named = |ids: &&Vec<String>| done.items.contains(&ids[0]);
        done.also_answered = gone.into_iter().filter(|it| !is_named(it)).map(|ids| ids[0].clone()).collect();
        let kept: BTreeSet<_> =
            kept.into_iter().filter(|it| is_named(it) && done.to_analyse.is_empty()).flatten().collect();
        done.still_pending = after.iter().filter(|ids| kept.contains(&ids[0])).map(|ids| ids[0].clone()).collect();
        done.pending = after.len();
        Ok(done)
    }
}

impl Checkout {
    /// Where the item's repository was analysed, or else the current folder if that is the same repository.
    fn of(chosen: &Chosen, store: &dyn Store, address: &StoreAddress) -> Result<Option<Self>, Error> {
        let repo = repository_of(chosen);
        let Some(stored) = store.repository(&repo)? else { return Ok(None) };
        let file = chosen.item().file.as_deref().unwrap_or_default();
        let scopes = stored.analyses.keys().map(String::as_str);
        let scope = scopes.max_by_key(|scope| paths::is_under(file, scope).then_some(scope.len())).unwrap_or_default();
        let location_at = |folder: PathBuf| {
            let found = cr_checkout::repositories(&[folder]).ok()?;
            <[Location; 1]>::try_from(found).ok().map(|[only]| only)
        };
        let analysed = stored.folder.is_absolute().then(|| location_at(stored.folder.join(scope))).flatten();
        let analysed = analysed.filter(|it| it.root == stored.folder);
        let here = || location_at(location_at(".".into()).filter(|it| it.name == repo)?.root.join(scope));
        let (is_shared, is_analysed) = (address.is_server() || stored.committed_at.is_some(), analysed.is_some());
        Ok(analysed.or_else(here).map(|location| Self { repo, location, is_shared, is_analysed }))
    }

    fn folder(&self) -> PathBuf {
        self.location.root.join(&self.location.scope).components().collect()
    }
}

/// A trace or a snapshot has no `coderadius.yaml`.
fn repository_of(chosen: &Chosen) -> String {
    let own = &chosen.item().repo;
    let is_code = ![SNAPSHOT_PREFIX, TRACES_PREFIX].iter().any(|prefix| own.starts_with(prefix));
    if is_code { own.clone() } else { chosen.fact().key().anchor().repo().into_owned() }
}

fn not_here(chosen: &Chosen, lines: &Draft) -> Error {
    let (repo, lines) = (repository_of(chosen), lines.to_string().replace('\n', "\n  "));
    Error::Usage(format!(
        "the checkout of {repo} is not on this machine; run this in a checkout of it, or add to its coderadius.yaml:\n  {lines}"
    ))
}

fn analyse(folder: &Path, repo_name: Option<&str>, options: &Options, address: &StoreAddress) -> Result<(), Error> {
    let plan = Plan::new(&[folder.to_owned()], repo_name)?;
    let analysis = cr_engine::analyze(&plan, options, &mut *address.open_to_change()?, None, &|_, _| {})?;
    let of_the_file = analysis.warnings.iter().filter(|it| cr_config::FILE_NAMES.iter().any(|name| it.contains(name)));
    of_the_file.for_each(|warning| (address.warn)(warning));
    Ok(())
}

/// For each pending item, the ids of all its places.
fn pending_ids(store: &dyn Store, filter: &Filter, now: SystemTime) -> Result<Vec<Vec<String>>, Error> {
    let review = review_pending(store, filter, now)?;
    Ok(review.items.iter().flat_map(|it| &it.concerns).map(|it| it.ids().map(str::to_owned).collect()).collect())
}
