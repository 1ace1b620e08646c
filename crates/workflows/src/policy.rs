//! The policies of a stored graph, or of a working tree laid over it.

use std::path::PathBuf;
use std::time::SystemTime;

use cr_insight::Filter;
use cr_policy::{Baseline, Options, Report, Search};
use cr_store::Store;

use crate::{BaselineSource, Error, StoreAddress, WorkingTree, overlaid};

pub struct PolicyRequest {
    /// Only the policies with these ids, if there are any.
    pub names: Vec<String>,
    pub shared: Vec<PathBuf>,
    pub overlay: Option<WorkingTree>,
    pub baseline: Option<BaselineSource>,
    pub options: Options,
}

/// The judged report, and the one repository that it is about, if there is one.
pub fn policy(address: &StoreAddress, request: PolicyRequest) -> Result<(Report, Option<String>), Error> {
    let PolicyRequest { names, shared, overlay, baseline, mut options } = request;
    let (stored, has_overlay, now) = (address.open_below(overlay.as_ref())?, overlay.is_some(), SystemTime::now());
    let (store, repo) = overlaid(&*stored, overlay, address.warn)?;
    let here = std::env::current_dir().map_err(Error::NoCurrentFolder)?;
    options.filter = Filter { repo: options.filter.repo.or(repo.clone()), ..options.filter }.resolved(&store)?;
    let about = options.filter.repo.as_deref();
    let search = Search { here: Some(&here), overlaid: repo.as_deref(), about, shared: &shared, names: &names };
    let policies = cr_policy::find(&store, &search)?;
    options.baseline = match baseline {
        None => None,
        Some(BaselineSource::File(file)) => Some(Baseline::read(&file)?),
        Some(BaselineSource::BelowOverlay) if has_overlay => {
            if let Some(repo) = repo.as_ref().filter(|repo| stored.repository(repo).is_ok_and(|it| it.is_none())) {
                (address.warn)(&format!("the graph has no repository `{repo}` yet, so all of it counts as new"));
            }
            let filter = Filter { repo: None, ..options.filter.clone() };
            let whole = Options { filter, limits: options.limits, ..Options::default() };
            Some(Baseline::below(&cr_policy::check(&*stored, &policies, &whole, now)?))
        }
        Some(BaselineSource::BelowOverlay) => {
            let cure = "--baseline needs a file that `cr policy --format json` wrote, or else --overlay";
            return Err(Error::Usage(cure.to_owned()));
        }
    };
    let only = match &store.repositories()?[..] {
        [only] => Some(only.name.clone()),
        _ => options.filter.repo.clone(),
    };
    Ok((cr_policy::check(&store, &policies, &options, now)?, only))
}
