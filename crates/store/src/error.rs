use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no graph at {}; run `cr analyze code PATH` first, or name another store with --db", .0.display())]
    Missing(PathBuf),
    #[error("{} is no graph; give --db a file that `cr analyze code` wrote, or a new one", .0.display())]
    NotAGraph(PathBuf),
    #[error("{} has format {found}, and this `cr` reads up to format {known}; upgrade `cr`", path.display())]
    NewerFormat { path: PathBuf, found: u32, known: u32 },
    #[error("another process has kept {} locked for too long; try again when it is done", .0.display())]
    Busy(PathBuf),
    #[error(
        "{} and {} would both be the repository `{name}`; analyse one alone with --repo-name NAME",
        stored.display(), analysed.display()
    )]
    NameTaken { name: String, stored: PathBuf, analysed: PathBuf },
    #[error("{} is damaged ({cause}); delete it and run `cr analyze code` again", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("cannot use the graph at {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("--db is no Neo4j address; {0}")]
    BadAddress(&'static str),
    #[error("cannot use the graph at {address}: {cause}")]
    Server { address: String, cause: String, is_transient: bool },
    #[error("`{repo}` was not stored: {objection}")]
    Refused { repo: String, objection: String },
    #[error("the graph has no repository `{0}`; `cr repos` lists them")]
    UnknownRepository(String),
    #[error("the graph already has a repository `{0}`; `cr forget` it first, or choose another name")]
    RepositoryExists(String),
    #[error("a repository needs a name of at most {0} bytes, such as `acme/shop`")]
    BadName(usize),
    #[error("cannot read {} as an export: {cause}; `cr export --full` writes one", path.display())]
    BadExport { path: PathBuf, cause: String },
}
