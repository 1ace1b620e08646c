//! The pipeline: for each repository, load it, extract observations, and sync them into the store.

mod cache;
pub mod catalogue;
mod evaluation;
pub mod examples;
mod libraries;
mod misfits;
mod plan;
mod report;
mod revision;
mod sync;
mod timings;

use std::path::{Path, PathBuf};

use cr_config::Config;
use cr_graph::Observation;
pub use cr_inference::Retention;
use cr_project::Project;
use cr_store::Store;

use crate::cache::Cache;
use crate::sync::Job;

pub use cr_rules::format::schema as rules_schema;
pub use plan::{Duplicate, Plan};
pub use report::{Analysis, RepositoryReport, SkippedFile};
pub use revision::recall;
pub use timings::Timings;

/// Each repository is a transaction of its own, so an error leaves the earlier ones stored and the later ones as they were.
pub fn analyze(
    plan: &Plan,
    options: &Options,
    store: &mut dyn Store,
    inference: Option<&mut dyn Inference>,
    progress: &(dyn Fn(&str, Stage) + Sync),
) -> Result<Analysis, Error> {
    run(plan, options, store, inference, progress, &mut || ())
}

/// The same without a model. While a repository is evaluated and a core is free, it calls `meanwhile` on this thread,
/// with no transaction open. It does not for one that has not changed.
pub fn analyze_while(
    plan: &Plan,
    options: &Options,
    store: &mut dyn Store,
    meanwhile: &mut dyn FnMut(),
) -> Result<Analysis, Error> {
    run(plan, options, store, None, &|_, _| {}, meanwhile)
}

fn run(
    plan: &Plan,
    options: &Options,
    store: &mut dyn Store,
    mut inference: Option<&mut dyn Inference>,
    progress: &(dyn Fn(&str, Stage) + Sync),
    meanwhile: &mut dyn FnMut(),
) -> Result<Analysis, Error> {
    let mut analysis = Analysis::default();
    let mut unreported = Vec::new();
    for location in plan.locations() {
        let cache = Cache::of(options, location);
        let (inference, progress) = (inference.as_deref_mut(), &|stage| progress(&location.name, stage));
        let job =
            Job { plan, location, options, cache, store, inference, progress, meanwhile, analysis: &mut analysis };
        if !job.run()? {
            unreported.push(location.name.as_str());
        }
    }
    if !options.omits_facts && !unreported.is_empty() {
        analysis.add_facts(store.report(&unreported)?);
        analysis.timings.lap("store");
    }
    Ok(analysis)
}

/// How the work is done. Nothing here changes the graph.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The folder in which an analysis leaves what spares the next one work.
    pub cache: Option<PathBuf>,
    /// Names the content of a tree that never changes, such as a commit's. Its analysis reads the cache of the working
    /// tree and evicts nothing from it, and its outcome is kept for [`recall`].
    pub revision: Option<String>,
    /// The caller has no use for [`Analysis::facts`].
    pub omits_facts: bool,
    /// The process ends soon, so what takes long to free is left to the system.
    pub exits_after: bool,
}

impl Options {
    /// Frees something large, unless the process is about to end.
    pub fn discard<T>(&self, value: T) {
        if self.exits_after {
            std::mem::forget(value);
        }
    }
}

/// A step after static analysis, such as asking a language model.
pub trait Inference {
    /// Adds to the observations, or amends them. `earlier` is what a model said last time. Returns warnings.
    fn infer(&mut self, project: &Project, earlier: &[Observation], observations: &mut Vec<Observation>)
    -> Vec<String>;
}

impl Inference for cr_inference::Analyzer {
    fn infer(
        &mut self,
        project: &Project,
        earlier: &[Observation],
        observations: &mut Vec<Observation>,
    ) -> Vec<String> {
        Self::infer(self, project, earlier, observations)
    }
}

/// Checks a `coderadius.yaml` or a rule pack, and the shared packs. `path` is the file, or a folder for which it holds.
pub fn validate(path: &Path) -> Result<Config, Error> {
    use cr_project::config::{SHARED_PACKS, packs_at, read, shared_packs};
    let of_packs = |shown: &str, packs| -> Result<Config, Error> {
        let mut config = Config::parse(shown, "")?;
        config.packs = packs;
        Ok(config)
    };
    let config = if path.is_file() {
        let packs = packs_at(path).ok().filter(|packs| packs.iter().any(|it| it.id().is_some()));
        let shown = path.to_string_lossy();
        let mut config = packs.map_or_else(|| Ok(read(path, &shown)?), |packs| of_packs(&shown, packs))?;
        config.packs.extend(shared_packs()?);
        config
    } else {
        let (locations, shared) = (cr_project::repositories(&[path.to_owned()])?, shared_packs()?);
        match locations.iter().find(|location| location.config_file().is_some()) {
            Some(location) => cr_project::config::load(location)?,
            None if shared.is_empty() => return Err(Error::NoConfig(path.to_owned())),
            None => of_packs(SHARED_PACKS, shared)?,
        }
    };
    evaluation::check_rules(&config)?;
    Ok(config)
}

#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Parsing { done: usize, total: usize },
    Extracting,
    Storing,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Checkout(#[from] cr_checkout::Error),
    #[error(transparent)]
    Project(#[from] cr_project::Error),
    #[error(transparent)]
    Pack(#[from] cr_rules::format::PackError),
    #[error(transparent)]
    Config(#[from] cr_config::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error(
        "there is no coderadius.yaml in `{0}` or above it; `cr` needs none, and `cr review pending` suggests entries"
    )]
    NoConfig(PathBuf),
    #[error("`{0}` holds no example: write a `##` section with a file's name in backticks, and its text in a fence")]
    NoExamples(PathBuf),
    #[error("cannot write an example's files: {0}")]
    Scratch(#[from] std::io::Error),
    #[error("--repo-name names one repository, but the paths hold {0}; analyse them one at a time")]
    OneNameForMany(usize),
    #[error("--repo-name needs a name, such as `acme/shop`")]
    EmptyName,
}
