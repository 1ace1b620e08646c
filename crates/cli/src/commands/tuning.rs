//! How an analysis spends its time.

use anyhow::Result;
use cr_engine::{Analysis, Options};

use crate::{args::Common, render};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Speed")]
pub struct Tuning {
    /// Print how long each phase took, to stderr
    #[arg(long)]
    timings: bool,
}

impl Tuning {
    pub fn options(&self, _: &Common) -> Result<Options> {
        Ok(Options::default())
    }

    pub fn report(&self, analysis: &Analysis) {
        if self.timings {
            let line = |(phase, time): &(&str, std::time::Duration)| {
                format!("{phase:<10}{:>9.1} ms\n", time.as_secs_f64() * 1e3)
            };
            render::to_stderr(&analysis.timings.phases().iter().map(line).collect::<String>());
        }
    }
}
