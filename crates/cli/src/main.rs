//! The `cr` command: parse the arguments, call one library function, and render its answer.

mod args;
mod commands;
mod db;
mod progress;
mod render;

use std::{io, process::ExitCode};

use clap::Parser;

use crate::commands::Outcome;

/// Parsing and evaluation mostly allocate. It also takes the place of `malloc`, which tree-sitter uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match commands::run(args::Args::parse()) {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::GateFailed) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            render::error(&error);
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
