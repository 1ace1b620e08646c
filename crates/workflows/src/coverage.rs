//! Coverage of a stored graph, or of a working tree laid over it.

use std::path::PathBuf;
use std::time::SystemTime;

use cr_coverage::{Baseline, Coverage, Gates};
use cr_insight::Filter;
use cr_store::Store;

use crate::{Error, StoreAddress, Warn, WorkingTree, overlaid};

pub struct CoverageRequest {
    pub filter: Filter,
    pub overlay: Option<WorkingTree>,
    pub baseline: Option<BaselineSource>,
    pub gates: Gates,
}

pub enum BaselineSource {
    File(PathBuf),
    BelowOverlay,
}

/// The judged report, and how many repositories it is about.
pub fn coverage(address: &StoreAddress, request: CoverageRequest) -> Result<(Coverage, usize), Error> {
    let CoverageRequest { mut filter, overlay, baseline, gates } = request;
    let (has_overlay, now) = (overlay.is_some(), SystemTime::now());
    let stored = address.open_below(overlay.as_ref())?;
    let (store, repo) = overlaid(&*stored, overlay, address.warn)?;
    filter.repo = filter.repo.or(repo);
    let filter = filter.resolved(&store)?;
    let baseline = match baseline {
        None => None,
        Some(BaselineSource::File(file)) => Some(Baseline::read(&file, &filter)?),
        Some(BaselineSource::BelowOverlay) if has_overlay => {
            Some(baseline_below(&*stored, &filter, now, address.warn)?)
        }
        Some(BaselineSource::BelowOverlay) => {
            let cure = "--baseline needs a file that `cr coverage --format json` wrote, or else --overlay";
            return Err(Error::Usage(cure.to_owned()));
        }
    };
    let mut coverage = Coverage::of(&store, &filter, now)?;
    coverage.judge(&Gates { baseline, ..gates });
    Ok((coverage, if filter.repo.is_some() { 1 } else { store.repository_count()? }))
}

fn baseline_below(stored: &dyn Store, filter: &Filter, now: SystemTime, warn: Warn) -> Result<Baseline, Error> {
    if let Some(repo) = &filter.repo
        && stored.repository(repo)?.is_none()
    {
        warn(&format!("the graph has no repository `{repo}` yet, so all of it counts as new"));
        return Ok(Baseline::default());
    }
    Ok(Baseline::of(&Coverage::of(stored, filter, now)?))
}
