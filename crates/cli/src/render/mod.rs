//! Turns answers into text. Every analysed name passes through [`escape`] on its way out.

pub mod annotations;
pub mod coverage;
pub mod disputed;
mod explanation;
pub mod graph;
mod grounding;
pub mod impact;
pub mod listing;
mod markdown;
mod overview;
pub mod policy;
pub mod review;
pub mod rows;
pub mod scores;
pub mod setup;
pub mod sources;
pub mod text;
pub mod trace;
pub mod verdicts;

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use serde::Serialize;

use self::text::{ERROR, WARNING, paint};
pub use self::{
    explanation::explain,
    listing::list,
    overview::{Overview, overview},
    text::{Places, escape},
};
use crate::args::Format;

pub fn print(format: Format, answer: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    if format == Format::Json { print_json(answer) } else { print_text(&text()) }
}

pub fn print_text(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

pub fn print_json(answer: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer(&mut out, answer).map_err(io::Error::from)?;
    out.write_all(b"\n")?;
    Ok(out.flush()?)
}

pub fn warning(message: &str) {
    to_stderr(&format!("{} {}\n", paint(WARNING, "warning:"), escape(message)));
}

pub fn error(error: &anyhow::Error) {
    let message = format!("{error:#}");
    // Only a fault in `coderadius.yaml` or in SQL has lines of its own.
    let lines: Vec<_> = message.split("\n  ").map(escape).collect();
    let mut text = format!("{} {}\n", paint(ERROR, "error:"), lines.join("\n  "));
    if let Some(cr_insight::Error::AmbiguousName { candidates, .. } | cr_insight::Error::SeveralServeHttp(candidates)) =
        lookup_error(error)
    {
        for candidate in candidates {
            text +=
                &format!("  {} {}\n    {}\n", candidate.label, escape(&candidate.name), escape(candidate.urn.as_str()));
        }
    }
    to_stderr(&text);
}

fn lookup_error(error: &anyhow::Error) -> Option<&cr_insight::Error> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(cr_impact::Error::Insight(inner)), _) | (_, Some(cr_verify::Error::Insight(inner))) => Some(inner),
        _ => error.downcast_ref(),
    }
}

pub fn to_stderr(text: &str) {
    // When stderr is closed, there is nowhere left to say so.
    let _ = anstream::stderr().write_all(text.as_bytes());
}
