//! How an analysis spends its time.

use std::path::PathBuf;

use anyhow::Result;
use cr_engine::{Analysis, Options};

use crate::{args::Common, db, render};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Speed")]
pub struct Tuning {
    /// Print how long each phase took, to stderr
    #[arg(long)]
    timings: bool,
    /// The folder of the cache [default: beside the graph's file, or else .coderadius/cache]
    #[arg(long, env = "CR_CACHE", value_name = "FOLDER")]
    cache: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Tuning {
    pub fn options(&self, common: &Common) -> Result<Options> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        let cache = || self.cache.clone().unwrap_or_else(|| db::cache_folder(common));
        Ok(Options { cache: (!self.no_cache).then(cache) })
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
