//! Runs the extractors over a project: one evaluation for each unit and language, in parallel.

mod cache;
mod gaps;
mod jobs;
mod observe;
mod packs;
mod places;
mod tooling;
mod units;

use std::rc::Rc;
use std::sync::Arc;

use cr_extractors::contracts::Contracts;
use cr_extractors::deployment::Deployment;
use cr_extractors::{declarations, liquibase, sql_files, structure, unmodelled};
use cr_graph::claim::Variable;
use cr_graph::{Observation, Origin};
use cr_project::{Project, Unit};
use cr_resolve::{Language, Resolver, Site, Written};
use cr_rules::findings::{UnitFindings, drop_repeats};
use cr_rules::kit::{Phase, Session, Surroundings, Trigger};

use self::cache::Entry;
pub use self::cache::{EvaluationCache, RenewedCache};
use self::jobs::{Job, Output};
pub use self::packs::{Packs, check_rules};
use crate::Error;

/// What a repository's code states.
pub struct Extraction {
    pub observations: Vec<Observation>,
    /// Libraries that could hide a fact, and for which there is no rule.
    pub unmodelled: Vec<String>,
    /// Manifests and contracts that could not be read.
    pub warnings: Vec<String>,
    pub cache: Option<RenewedCache>,
    /// What the observations were made from. Freeing it takes long enough to be left to another thread.
    pub findings: Vec<UnitFindings>,
}

/// What was found in a project.
pub struct Found {
    /// In the order of the project's units.
    pub units: Vec<UnitFindings>,
    warnings: Vec<String>,
    documents: Arc<Documents>,
    cache: Option<RenewedCache>,
}

/// What a repository says beside its code.
struct Documents {
    deployment: Deployment,
    contracts: Contracts,
}

/// Evaluates only what the cache does not hold. `meanwhile` runs on this thread when a core is free.
pub fn extract(
    project: &Project,
    origin: &Origin,
    open_cache: impl FnOnce() -> Option<EvaluationCache> + Send,
    meanwhile: impl FnOnce(),
) -> Result<Extraction, Error> {
    find(project, &Packs::read(project.config())?, open_cache, meanwhile, |found| observed(project, origin, found))
}

fn observed(project: &Project, origin: &Origin, mut found: Found) -> Extraction {
    let idle = tooling::set_aside(project, &found.documents.deployment, &mut found.units);
    let (mut observations, holders) =
        observe::observations(project, origin, &mut found.units, &found.documents.deployment);
    let structure = structure::Structure::read(project, origin, &holders);
    observations.extend(structure.observations);
    observations.extend(declarations::observations(project, origin, &observations));
    let warnings = [project.warnings().to_vec(), found.warnings, structure.warnings].concat();
    observations.extend(gaps::of_unread_files(project, origin, &holders, &idle));
    let unmodelled = found.units.iter().flat_map(|unit| unmodelled::libraries_in(&unit.findings)).collect();
    Extraction { observations, unmodelled, warnings, cache: found.cache, findings: found.units }
}

/// `then` runs while the last evaluations are freed.
pub fn find<T>(
    project: &Project,
    packs: &Packs,
    open_cache: impl FnOnce() -> Option<EvaluationCache> + Send,
    meanwhile: impl FnOnce(),
    then: impl FnOnce(Found) -> T,
) -> Result<T, Error> {
    let jobs = jobs::of(project);
    if rayon::current_num_threads() > 1 {
        read_packs_ahead(&jobs);
    }
    let no_threads = |error: &dyn ToString| cr_project::Error::Threads(error.to_string());
    let (deployment, (cache, contracts)) = cr_project::with_pool(cr_resolve::STACK_SIZE, |pool| {
        pool.join(|| Deployment::read(project), || rayon::join(open_cache, || Contracts::read(project)))
    })?;
    let cache = cache.as_ref();
    let (documents, scripts) = (Arc::new(Documents { deployment, contracts }), Arc::default());
    let run = |(unit, job): &(usize, Job)| -> Result<_, Error> {
        let language = match *job {
            Job::Evaluate(language, _) => language,
            Job::ReadSql(file) => return Ok(((sql_files::read(project, file), None), None)),
            Job::ReadChangelogs => return Ok(((liquibase::read(project, &project.units()[*unit]), None), None)),
        };
        let job = (*unit, language);
        if let Some((output, entry)) =
            cache.and_then(|it| it.get(job)).and_then(|entry| Some((entry.output(project)?, entry)))
        {
            return Ok(((output, Some((job, entry.clone()))), None));
        }
        let session = Session::new(documents.clone()).sharing(&scripts);
        let (output, files) = project.watch(|| evaluate(project, *unit, language, packs, session));
        let (output, heap) = output?;
        let entry = cache.map(|_| (job, Entry::new(project, files, &output)));
        Ok(((output, entry), Some(heap)))
    };
    let work = |job: &(usize, Job)| run(job).map_or_else(|error| (Err(error), None), |(done, heap)| (Ok(done), heap));
    let found = jobs::run(&jobs, work, meanwhile, |results| {
        let (outputs, entries): (Vec<Output>, Vec<_>) = results.into_iter().collect::<Result<_, Error>>()?;
        let (units, of_declarations) =
            units::by_unit(project, &documents.contracts, jobs.iter().map(|(unit, _)| *unit).zip(outputs));
        Ok(then(Found {
            units,
            cache: cache.and_then(|cache| cache.renewed(project, entries.into_iter().flatten().collect())),
            warnings: [&documents.deployment.warnings[..], &documents.contracts.warnings, &of_declarations].concat(),
            documents: documents.clone(),
        }))
    });
    found.map_err(|error| no_threads(&error))?
}

/// In a small repository, reading them is a tenth of the run. If no thread can be had, the first evaluation does it.
fn read_packs_ahead(jobs: &[(usize, Job)]) {
    let is_needed = |wanted: &Language| jobs.iter().any(|(_, job)| matches!(job, Job::Evaluate(it, _) if it == wanted));
    for language in cr_rules::format::LANGUAGES.into_iter().filter(is_needed) {
        std::thread::Builder::new().spawn(move || cr_extractors::packs::built_in(language).is_ok()).ok();
    }
}

fn evaluate<'p>(
    project: &'p Project,
    unit: usize,
    language: Language,
    packs: &Packs,
    session: Session,
) -> Result<(Output, (Resolver<'p>, Rc<Written>)), Error> {
    let (mut library, session) = packs.install(language, session)?;
    let unmodelled_uses = unmodelled::install(&mut library);
    let resolver = Resolver::new(project, unit, language, library);
    session.watch_replies(&resolver);
    resolver.declare();
    for phase in [Phase::Declare, Phase::Prepare, Phase::Start] {
        session.reach(phase, &resolver);
    }
    resolver.load();
    session.reach(Phase::Loaded, &resolver);
    resolver.explore();
    session.reach(Phase::Finish, &resolver);

    let (steps, mut findings) = session.findings(&resolver);
    findings.extend(gaps::of_evaluation(&resolver, &findings));
    findings.extend(resolver.afresh(|| unmodelled::gaps(&resolver, &unmodelled_uses, &findings)));
    drop_repeats(&mut findings);
    let written = Rc::new(resolver.take_written());
    findings.extend(session.field_findings(&resolver, &written, &findings));
    Ok(((steps, findings), (resolver, written)))
}

impl Surroundings for Documents {
    fn variable(&self, unit: &Unit, name: &str) -> Option<&Variable> {
        self.deployment.value_for(unit, name)
    }

    fn launch_commands(&self, project: &Project, unit: &Unit) -> Vec<(String, Site)> {
        self.deployment.commands_of(project, unit)
    }

    fn triggers(&self, project: &Project, unit: &Unit) -> Vec<&Trigger> {
        self.deployment.triggers_of(project, unit)
    }

    fn grpc_method(&self, service: &str, method: &str) -> Option<String> {
        self.contracts.grpc_method(service, method)
    }

    fn grpc_methods(&self, service: &str) -> Option<Vec<String>> {
        self.contracts.grpc_methods(service)
    }

    fn grpc_routes(&self, service: &str) -> Vec<cr_rules::kit::HttpRule> {
        self.contracts.grpc_routes(service)
    }
}
