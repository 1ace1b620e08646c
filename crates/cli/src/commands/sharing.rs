//! Which store an analysis writes to, and on what terms.

mod checkout;
mod trunk;

use std::sync::Arc;

use anyhow::Result;
use cr_engine::Plan;
use cr_store::{Overlay, Store};

use self::trunk::Trunk;
use crate::{args::Common, db, render};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Shared stores")]
pub struct Sharing {
    /// Lay the working tree over the graph in memory, and store nothing
    #[arg(long, conflicts_with = "force")]
    overlay: bool,
    /// Hold a file store to the terms of a server: a clean default branch, no older than what is stored
    #[arg(long)]
    shared: bool,
    /// Write to a shared store whatever the branch, the working tree and the stored commit
    #[arg(long)]
    force: bool,
    /// The branch that a shared store takes [default: as the CI job or origin/HEAD says, or else main or master]
    #[arg(long, value_name = "NAME")]
    default_branch: Option<String>,
}

impl Sharing {
    pub fn open_store(&self, plan: &mut Plan, common: &Common) -> Result<Box<dyn Store>> {
        if self.overlay {
            return Ok(Box::new(Overlay::new(db::open_or_empty(common)?)));
        }
        let store = db::open_or_create(common)?;
        if self.shared || db::is_server(common) {
            for location in plan.locations().to_vec() {
                let refused = |objection| cr_store::Error::Refused { repo: location.name.clone(), objection };
                let trunk = Trunk::admit(&location, self.default_branch.as_deref(), self.force).map_err(refused)?;
                if location.commit.is_none() && !self.force {
                    render::warning(&format!(
                        "{} has no commit, so nothing shows that it is up to date",
                        location.name
                    ));
                }
                plan.guard(location.root, Arc::new(trunk));
            }
        }
        Ok(store)
    }
}
