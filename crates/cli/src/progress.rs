//! Progress on stderr, drawn only on a terminal.

use std::time::Duration;

use cr_engine::Stage;
use indicatif::{ProgressBar, ProgressFinish};

use crate::render::escape;

pub struct Progress(ProgressBar);

impl Progress {
    /// It clears its line when dropped.
    pub fn start() -> Self {
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    pub fn show(&self, repo: &str, stage: Stage) {
        if self.0.is_hidden() {
            return;
        }
        let doing = match stage {
            Stage::Parsing { done, total } => format!("parsing {done}/{total} files"),
            Stage::Extracting => "following routes and tables".to_owned(),
            Stage::Storing => "storing the graph".to_owned(),
        };
        self.0.set_message(format!("{}: {doing}", escape(repo)));
    }
}
