//! Threads with large stacks. A stack is hardly touched, yet a limit on the address space counts all of it.

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::Error;

/// With less, ordinary code would overflow it.
const MIN_STACK_BYTES: usize = 16 << 20;

/// One thread for each core, or as many as fit into an eighth of what `ulimit -v` and `ulimit -d` allow.
/// Also gives the size that their stacks may have.
pub fn threads_for(stack_bytes: usize) -> (usize, usize) {
    let room = memory_limit() / 8;
    let stack_bytes = stack_bytes.min(room / 2).max(MIN_STACK_BYTES);
    let threads = rayon::current_num_threads().min(room / stack_bytes).max(1);
    (threads, stack_bytes)
}

/// The threads have ended when it returns, so their stacks leave room for those of the next pool.
pub fn with_pool<T>(stack_bytes: usize, work: impl FnOnce(&ThreadPool) -> T) -> Result<T, Error> {
    let (threads, stack_bytes) = threads_for(stack_bytes);
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(stack_bytes);
    pool.build_scoped(ThreadBuilder::run, work).map_err(|error| Error::Threads(error.to_string()))
}

#[cfg(unix)]
fn memory_limit() -> usize {
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].into_iter().filter_map(|it| it.get_soft().ok());
    limits.filter_map(|bytes| bytes.try_into().ok()).min().unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn memory_limit() -> usize {
    usize::MAX
}
