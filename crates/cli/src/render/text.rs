//! The pieces that all views share: styles, tiers, places and counts.

use anstyle::{Ansi256Color, AnsiColor, Style};
use cr_grounding::Quality;
pub use cr_scores::wording::{count, escape, short_commit};
use cr_store::Store;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const CYAN: Style = AnsiColor::Cyan.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const WARNING: Style = YELLOW.bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

/// Escapes the text too.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", escape(text))
}

/// A coloured dot and the tier's name, padded to `width`.
pub fn tier(quality: Quality, width: usize) -> String {
    let colour = match quality {
        Quality::Exact => AnsiColor::Green.on_default(),
        Quality::High => AnsiColor::BrightGreen.on_default(),
        Quality::Medium => Ansi256Color(214).on_default(),
        Quality::Low => Ansi256Color(208).on_default(),
        Quality::Speculative => AnsiColor::Red.on_default(),
    };
    format!("{} {:width$}", paint(colour, "●"), quality.shown())
}

/// The width of the longest tier name.
pub const TIER_WIDTH: usize = "Verified".len();

/// How wide a column of names is. One very long name does not push all the others aside.
pub fn column_width<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    names.map(|name| escape(name).chars().count()).filter(|&width| width <= 60).max().unwrap_or(0)
}

/// A place names its repository only where the graph has several.
#[derive(Clone, Copy, Debug)]
pub enum Places {
    InOneRepository,
    AcrossRepositories,
}

impl Places {
    pub fn of(store: &dyn Store) -> Result<Self, cr_store::Error> {
        Ok(if store.repository_count()? > 1 { Self::AcrossRepositories } else { Self::InOneRepository })
    }

    pub fn show(self, repo: &str, file: Option<&str>, line: Option<u32>) -> String {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = match (self, file) {
            (_, None) => repo.to_owned(),
            (Self::InOneRepository, Some(file)) => format!("{file}{line}"),
            (Self::AcrossRepositories, Some(file)) => format!("{file}{line} in {repo}"),
        };
        paint(DIM, &place)
    }

    pub fn of_witness(self, witness: &cr_graph::Witness) -> String {
        self.show(&witness.repo, witness.file.as_deref(), witness.line)
    }
}

/// Joins lines, each with its line end.
pub fn page(lines: Vec<String>) -> String {
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
