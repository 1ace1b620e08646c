//! Shows the graph in a browser: from a server on loopback, or as one page that carries every answer.

mod answers;
mod card;
mod groups;
mod layout;
mod offline;
mod page;
mod server;
mod source_link;

use std::path::PathBuf;

pub use page::{check_replaceable, offline_page, report_page};
pub use server::Server;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Impact(#[from] cr_impact::Error),
    #[error(transparent)]
    Insight(#[from] cr_insight::Error),
    #[error(transparent)]
    Store(#[from] cr_store::Error),
    #[error("cannot compress the page: {0}")]
    Compression(#[from] std::io::Error),
    #[error("cannot listen on 127.0.0.1:{port} ({cause}); choose another with --port, or 0 for any")]
    Listen { port: u16, cause: String },
    #[error("{} exists and is not a page; give --out a new file", .0.display())]
    NotAPage(PathBuf),
}
