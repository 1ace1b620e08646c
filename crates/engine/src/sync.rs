//! Analyses one repository, unless the store already has what that would give.

use std::io;
use std::time::SystemTime;

use cr_config::Config;
use cr_graph::{Origin, secrets};
use cr_project::{Contents, Listing, Location, Project, Supplies};
use cr_store::{Batch, Store, Synced};
use rayon::prelude::*;

use crate::cache::{Cache, LastRun, VERSION};
use crate::evaluation::{self, Extraction};
use crate::libraries::{self, Borrowed};
use crate::{Analysis, Error, Inference, Options, Plan, RepositoryReport, Stage, misfits, revision};

pub(crate) struct Job<'a, 'w> {
    pub plan: &'a Plan,
    pub location: &'a Location,
    pub options: &'a Options,
    pub cache: Option<Cache>,
    pub store: &'a mut dyn Store,
    pub inference: Option<&'a mut (dyn Inference + 'w)>,
    pub progress: &'a (dyn Fn(Stage) + Sync),
    pub meanwhile: &'a mut dyn FnMut(),
    pub analysis: &'a mut Analysis,
}

impl Job<'_, '_> {
    /// Returns whether its facts are in the analysis. Otherwise they are read at the end, once for all repositories.
    pub fn run(mut self) -> Result<bool, Error> {
        let (analysed_at, listing) = (SystemTime::now(), Listing::of(self.location)?);
        self.analysis.timings.lap("walk");
        if let Some(former) = self.location.former_name() {
            self.store.adopt(&former, &self.location.name)?;
        }
        if self.confirm(&listing, analysed_at)? {
            return Ok(false);
        }
        let mut contents = Contents::listed(&listing);
        let (project, borrowed) = self.open(listing)?;
        self.analysis.timings.lap("parse");

        (self.progress)(Stage::Extracting);
        let origin = Origin { repo: self.location.name.clone(), commit: self.location.commit.clone() };
        let cache = self.cache.as_ref().filter(|cache| !cache.is_borrowed());
        let (open_cache, mut saved) = (|| self.cache.as_ref().map(|cache| cache.evaluations(&project)), None);
        let save_summaries = || Some(cache?.save_summaries(&project));
        let meanwhile = || saved = beside(&mut *self.meanwhile, save_summaries).1.ok().flatten();
        let Extraction { mut observations, unmodelled, warnings, cache: renewed, findings } =
            evaluation::extract(&project, &origin, open_cache, meanwhile)?;
        self.analysis.warnings.extend(warnings.clone());
        self.analysis.timings.lap("extract");
        observations.extend(misfits::observations(&project, &origin));
        observations.par_iter_mut().with_min_len(4096).for_each(secrets::purge_observation);
        let earlier = self.store.model_facts(&origin.repo)?;
        if let Some(inference) = &mut self.inference {
            self.analysis.warnings.extend(inference.infer(&project, &earlier, &mut observations));
            self.analysis.timings.lap("model");
        } else {
            cr_inference::keep(&project, &earlier, self.plan.keeping, &mut observations);
        }

        (self.progress)(Stage::Storing);
        let libraries = libraries::offered(&project, &observations);
        project.record_contents(&mut contents);
        let (report, files) = (RepositoryReport::new(&project, unmodelled), project.digest());
        let (digest, required) = (
            digest(self.location, project.config(), &files.contents, &borrowed),
            borrowed.uses.iter().map(|it| it.0.clone()).collect(),
        );
        let is_reported =
            !self.options.omits_facts && (self.plan.locations().len() == 1 || !self.location.scope.is_empty());
        let batch = Batch {
            libraries,
            contents: Some(contents),
            library_uses: borrowed.uses,
            digest: self.inference.is_none().then(|| digest.clone()),
            is_reported,
            ..self.plan.batch(self.location, &report, analysed_at, observations)
        };
        let run = LastRun { files, required, digest, report, warnings };
        // A run that the store does not hold is never confirmed, so it can be saved before the sync has ended.
        let save = |cache: &Cache| match &self.options.revision {
            Some(revision) => revision::save(cache, &revision::key(revision, &earlier), &batch),
            None => cache.save_run(&run),
        };
        let is_last = self.options.exits_after && self.plan.locations().last() == Some(self.location);
        let clean_up = || {
            drop(findings);
            // Freeing the summaries takes as long as a small sync.
            if is_last {
                std::mem::forget(project)
            } else {
                drop(project)
            }
            let evaluations = cache.zip(renewed).map(|(cache, renewed)| cache.save_evaluations(renewed));
            saved
                .into_iter()
                .chain(evaluations)
                .collect::<Result<(), _>>()
                .and_then(|()| self.cache.as_ref().map_or(Ok(()), save))
        };
        let (synced, saved) = beside(|| self.store.sync(&batch), clean_up);
        if let Some((cache, error)) = self.cache.as_ref().zip(saved.flatten().err()) {
            self.analysis.warnings.push(cache.warning(&error));
        }
        self.analysis.add(run.report, synced?);
        if is_last {
            std::mem::forget(batch);
        }
        self.analysis.timings.lap("store");
        Ok(is_reported)
    }

    /// Whether every input is as it was for the sync that the store holds.
    fn confirm(&mut self, listing: &Listing, analysed_at: SystemTime) -> Result<bool, Error> {
        let cache = self.cache.as_ref().filter(|it| self.inference.is_none() && !it.is_borrowed());
        let Some((cache, mut last)) = cache.and_then(|cache| Some((cache, cache.last_run()?))) else {
            return Ok(false);
        };
        let files = listing.confirm(self.location, &last.files);
        self.analysis.timings.lap("compare");
        let Some(files) = files else { return Ok(false) };
        let Location { name, scope, .. } = self.location;
        let borrowed = Borrowed::look_up(self.store, name, &last.required)?;
        let config = cr_project::config::load(self.location)?;
        if digest(self.location, &config, &files.contents, &borrowed) != last.digest
            || !self.store.confirm(name, scope, &last.digest, analysed_at)?
        {
            return Ok(false);
        }
        if files != last.files {
            last.files = files;
            // The new stamps only spare the next run its reading.
            cache.save_run(&last).ok();
        }
        self.analysis.warnings.extend(last.warnings);
        self.analysis.add(last.report, Synced::default());
        self.analysis.timings.lap("store");
        Ok(true)
    }

    fn open(&self, listing: Listing) -> Result<(Project, Borrowed), Error> {
        let mut borrowed = Ok(Borrowed::default());
        let mut libraries = |required: &[String]| {
            borrowed = Borrowed::look_up(self.store, &self.location.name, required);
            borrowed.as_mut().map(|it| std::mem::take(&mut it.libraries)).unwrap_or_default()
        };
        let progress = self.progress;
        let supplies = Supplies {
            cache: self.cache.as_ref().map(Cache::summaries),
            libraries: &mut libraries,
            progress: &|done, total| progress(Stage::Parsing { done, total }),
        };
        Ok((Project::open(self.location, listing, supplies)?, borrowed?))
    }
}

fn digest(location: &Location, config: &Config, files: &str, borrowed: &Borrowed) -> String {
    let packs = cr_project::config::packs_hash(&config.packs);
    format!("{VERSION} {}", blake3::hash(format!("{:?}", (&location.root, files, packs, &borrowed.uses)).as_bytes()))
}

/// Runs `other` on a thread with a large stack while this one runs `own`, or before it where one thread is asked for.
fn beside<A, B: Send>(own: impl FnOnce() -> A, other: impl FnOnce() -> B + Send) -> (A, io::Result<B>) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(cr_project::PARSER_STACK_BYTES).spawn_scoped(scope, other);
        let join = || thread?.join().map_err(|_| io::Error::other("its thread has failed"));
        if rayon::current_num_threads() == 1 {
            let theirs = join();
            (own(), theirs)
        } else {
            (own(), join())
        }
    })
}
