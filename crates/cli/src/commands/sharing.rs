//! Which store an analysis writes to, and on what terms.

use anyhow::Result;
use cr_engine::Plan;
use cr_store::Store;

use crate::{args::Common, db};

#[derive(Debug, clap::Args)]
pub struct Sharing {}

impl Sharing {
    pub fn open_store(&self, _: &mut Plan, common: &Common) -> Result<Box<dyn Store>> {
        db::open_or_create(common)
    }
}
