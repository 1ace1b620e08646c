//! The options by which a question is asked of a working tree.

use std::path::PathBuf;

use cr_workflows::WorkingTree;

use super::tuning::Caching;
use crate::{args::Common, progress::Progress};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Working tree")]
pub struct OverlayArgs {
    /// Analyse this working tree, and lay it over the graph in memory
    #[arg(long, value_name = "PATH")]
    overlay: Option<PathBuf>,
    /// The name under which that working tree is stored [default: its remote's host/path, or its folder's name]
    #[arg(long, value_name = "NAME", requires = "overlay")]
    repo_name: Option<String>,
    #[command(flatten)]
    caching: Caching,
}

impl OverlayArgs {
    pub fn tree(self, common: &Common) -> Option<WorkingTree> {
        let (path, progress) = (self.overlay?, Progress::start());
        let progress = Box::new(move |repo: &str, stage| progress.show(repo, stage));
        Some(WorkingTree { path, repo_name: self.repo_name, options: self.caching.for_a_question(common), progress })
    }
}
