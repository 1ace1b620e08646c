//! The jobs of a project, and their order: one evaluation for each unit and language, each SQL file, and each unit's changelogs.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{io, thread};

use cr_extractors::liquibase;
use cr_project::{FileId, Project, paths};
use cr_resolve::Language;
use cr_rules::findings::Finding;
use cr_rules::format::LANGUAGES;
use cr_rules::replay::Step;

pub type Output = (Vec<Step>, Vec<Finding>);

pub enum Job {
    /// With the number of its files.
    Evaluate(Language, usize),
    ReadSql(FileId),
    ReadChangelogs,
}

/// Each with the index of its unit.
pub fn of(project: &Project) -> Vec<(usize, Job)> {
    let mut jobs = Vec::new();
    for (index, unit) in project.units().iter().enumerate() {
        let count = |language| unit.files.iter().filter(|file| project.language_of(**file) == Some(language)).count();
        let used = LANGUAGES.into_iter().map(|language| (language, count(language))).filter(|(_, files)| *files > 0);
        jobs.extend(used.map(|(language, files)| (index, Job::Evaluate(language, files))));
        let scripts =
            unit.files.iter().filter(|file| paths::extension(project.path(**file)).eq_ignore_ascii_case("sql"));
        jobs.extend(scripts.map(|file| (index, Job::ReadSql(*file))));
        jobs.extend(liquibase::candidates(project, unit).next().map(|_| (index, Job::ReadChangelogs)));
    }
    jobs
}

/// Runs the largest first, so that no thread starts a long job when the others are done. `then` is given the results in
/// the order of the jobs. Beside its result a job gives its heap, which is freed while `then` runs.
/// `meanwhile` starts once a thread is out of jobs, as before that it would slow the longest one.
pub fn run<T: Send, Heap, R>(
    jobs: &[(usize, Job)],
    work: impl Fn(&(usize, Job)) -> (T, Heap) + Sync,
    meanwhile: impl FnOnce(),
    then: impl FnOnce(Vec<T>) -> R,
) -> io::Result<R> {
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_key(|at| Reverse(if let Job::Evaluate(_, files) = jobs[*at].1 { files } else { 0 }));
    let (next, (threads, stack)) = (AtomicUsize::new(0), cr_project::threads_for(cr_resolve::STACK_SIZE));
    let take_jobs = |results: mpsc::Sender<_>| {
        while let Some(at) = order.get(next.fetch_add(1, Ordering::Relaxed)) {
            let (result, _heap) = work(&jobs[*at]);
            drop(results.send((*at, result)));
        }
    };
    // A thread that has ended leaves its free memory to the others.
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads.min(jobs.len())) {
            thread::Builder::new().stack_size(stack).spawn_scoped(scope, || take_jobs(sender))?;
        }
        // With one thread, nothing may run beside the freeing.
        let until_idle = if threads == 1 { usize::MAX } else { (jobs.len() + 1).saturating_sub(threads) };
        let mut done: Vec<_> = results.iter().take(until_idle).collect();
        meanwhile();
        done.extend(results.iter().take(jobs.len() - done.len()));
        done.sort_by_key(|(at, _)| *at);
        Ok(then(done.into_iter().map(|(_, result)| result).collect()))
    })
}
