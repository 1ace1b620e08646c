//! A working tree, laid over a stored graph in memory.

use std::path::PathBuf;

use cr_engine::{Options, Plan, Stage};
use cr_store::{Overlay, Store};

use crate::{Error, StoreAddress, Warn};

pub struct WorkingTree {
    pub path: PathBuf,
    pub repo_name: Option<String>,
    pub options: Options,
    /// It is dropped when the analysis ends.
    pub progress: Box<Progress>,
}

type Progress = dyn Fn(&str, Stage) + Sync;

impl StoreAddress {
    /// A working tree needs no graph below it.
    pub fn open_below(&self, tree: Option<&WorkingTree>) -> Result<Box<dyn Store>, Error> {
        if tree.is_some() { self.open_or_empty(None) } else { self.open() }
    }
}

/// With the name of the tree's repository, if it is one.
pub fn overlaid<'a>(
    stored: &'a dyn Store,
    tree: Option<WorkingTree>,
    warn: Warn,
) -> Result<(Overlay<'a>, Option<String>), Error> {
    let mut store = Overlay::over(stored);
    let Some(WorkingTree { path, repo_name, options, progress }) = tree else { return Ok((store, None)) };
    let plan = Plan::new(&[path], repo_name.as_deref())?;
    let analysis = cr_engine::analyze(&plan, &Options { omits_facts: true, ..options }, &mut store, None, &*progress)?;
    drop(progress);
    analysis.warnings.iter().for_each(|warning| warn(warning));
    Ok((store, if let [only] = plan.locations() { Some(only.name.clone()) } else { None }))
}
