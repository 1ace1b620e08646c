//! Analyses one repository, unless the store already has what that would give.

use std::time::SystemTime;

use cr_extractors::Extraction;
use cr_graph::{Origin, secrets};
use cr_project::{Contents, Listing, Location, Project, Supplies};
use cr_store::{Batch, Store};

use crate::cache::{Cache, LastRun, VERSION};
use crate::libraries::{self, Borrowed};
use crate::{Analysis, Error, Plan, RepositoryReport, Stage, Witness, misfits};

pub(crate) struct Job<'a, 'w> {
    pub plan: &'a Plan,
    pub location: &'a Location,
    pub cache: Option<Cache>,
    pub store: &'a mut dyn Store,
    pub witness: Option<&'a mut (dyn Witness + 'w)>,
    pub progress: &'a (dyn Fn(Stage) + Sync),
    pub analysis: &'a mut Analysis,
}

impl Job<'_, '_> {
    pub fn run(mut self) -> Result<(), Error> {
        let (analysed_at, listing) = (SystemTime::now(), Listing::of(self.location)?);
        self.analysis.timings.lap("walk");
        if let Some(former) = self.location.former_name() {
            self.store.adopt(&former, &self.location.name)?;
        }
        if self.confirm(&listing, analysed_at)? {
            return Ok(());
        }
        let mut contents = Contents::listed(&listing);
        let (project, borrowed) = self.open(listing)?;
        self.analysis.timings.lap("parse");

        (self.progress)(Stage::Extracting);
        let origin = Origin { repo: self.location.name.clone(), commit: self.location.commit.clone() };
        // Evaluating one service takes one thread, so there is often a core to spare for this.
        let (extraction, saved) = std::thread::scope(|scope| {
            let saver = scope.spawn(|| Some(self.cache.as_ref()?.save_summaries(&project.renewed_cache()?)));
            (cr_extractors::extract(&project, &origin), saver.join().unwrap_or_default())
        });
        let Extraction { mut observations, unmodelled, warnings } = extraction?;
        self.analysis.warnings.extend(warnings.clone());
        self.analysis.timings.lap("extract");
        observations.extend(misfits::observations(&project, &origin));
        observations.iter_mut().for_each(secrets::purge_observation);
        let earlier = self.store.model_facts(&origin.repo)?;
        if let Some(witness) = &mut self.witness {
            self.analysis.warnings.extend(witness.testify(&project, &earlier, &mut observations));
            self.analysis.timings.lap("model");
        } else {
            cr_llm::keep(&project, &earlier, self.plan.keeping, &mut observations);
        }

        (self.progress)(Stage::Storing);
        let libraries = libraries::offered(&project, &observations);
        project.record_contents(&mut contents);
        let (report, (inputs, files)) = (RepositoryReport::new(&project, unmodelled), project.digest());
        let (digest, required) =
            (digest(self.location, &files, &borrowed), borrowed.uses.iter().map(|it| it.0.clone()).collect());
        let batch = Batch {
            libraries,
            contents: Some(contents),
            library_uses: borrowed.uses,
            digest: self.witness.is_none().then(|| digest.clone()),
            ..self.plan.batch(self.location, &report, analysed_at, observations)
        };
        // Freeing the summaries takes as long as a small sync.
        let synced = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(cr_project::PARSER_STACK_BYTES);
            thread.spawn_scoped(scope, move || drop(project)).ok();
            self.store.sync(&batch)
        })?;
        let run = LastRun { inputs, required, digest, report, warnings };
        if let Some(cache) = &self.cache
            && let Err(error) = saved.unwrap_or(Ok(())).and_then(|()| cache.save_run(&run))
        {
            self.analysis.warnings.push(cache.warning(&error));
        }
        self.analysis.add(run.report, synced);
        self.analysis.timings.lap("store");
        Ok(())
    }

    /// Whether every input is as it was for the sync that the store holds.
    fn confirm(&mut self, listing: &Listing, analysed_at: SystemTime) -> Result<bool, Error> {
        let Some(last) = self.cache.as_ref().filter(|_| self.witness.is_none()).and_then(Cache::last_run) else {
            return Ok(false);
        };
        let Location { name, scope, .. } = self.location;
        let borrowed = Borrowed::look_up(self.store, name, &last.required)?;
        let is_unchanged =
            digest(self.location, &listing.digest(self.location, &last.inputs), &borrowed) == last.digest;
        self.analysis.timings.lap("compare");
        let confirmed = if is_unchanged { self.store.confirm(name, scope, &last.digest, analysed_at)? } else { None };
        let Some(synced) = confirmed else { return Ok(false) };
        self.analysis.warnings.extend(last.warnings);
        self.analysis.add(last.report, synced);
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

fn digest(location: &Location, files: &str, borrowed: &Borrowed) -> String {
    blake3::hash(format!("{:?}", (VERSION, &location.root, files, &borrowed.uses)).as_bytes()).to_hex().to_string()
}
