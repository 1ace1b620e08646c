//! Where a Neo4j server is, and who we are to it.

use std::{env, fmt, path::PathBuf};

use crate::Error;

const SCHEMES: [&str; 6] = ["bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc"];

#[derive(Clone)]
pub struct Server {
    /// Holds no secret, so messages may show it.
    address: String,
    pub user: String,
    pub password: String,
    /// `None` for the user's home database.
    pub database: Option<String>,
    /// The only authority to trust, in PEM, in place of the system's.
    pub ca_file: Option<PathBuf>,
}

impl Server {
    /// Takes the rest from `NEO4J_USERNAME`, `NEO4J_PASSWORD`, `NEO4J_DATABASE` and `NEO4J_CA_FILE`.
    pub fn from_env(address: &str) -> Result<Self, Error> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        Ok(Self {
            address: checked(address)?,
            user: variable("NEO4J_USERNAME").or_else(|| variable("NEO4J_USER")).unwrap_or_else(|| "neo4j".to_owned()),
            password: variable("NEO4J_PASSWORD").unwrap_or_default(),
            database: variable("NEO4J_DATABASE"),
            ca_file: variable("NEO4J_CA_FILE").map(PathBuf::from),
        })
    }

    pub fn address(&self) -> &str {
        &self.address
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.address)
    }
}

/// No error repeats the address, as it may hold a password.
fn checked(address: &str) -> Result<String, Error> {
    let (scheme, rest) = address.trim().split_once("://").unwrap_or_default();
    let (scheme, host) = (scheme.to_ascii_lowercase(), rest.trim_end_matches('/'));
    let port = host.rsplit_once(':').map(|(_, port)| port).filter(|_| !host.ends_with(']'));
    let is_plain = |c: char| c.is_alphanumeric() || "-._:[]".contains(c);
    Err(Error::BadAddress(match () {
        _ if !SCHEMES.contains(&scheme.as_str()) => "start it with bolt://, neo4j://, bolt+s:// or neo4j+s://",
        _ if host.contains('@') => "leave the credentials out, and set NEO4J_USERNAME and NEO4J_PASSWORD",
        _ if host.contains(['/', '?', '#']) => "end it at the port, and name the database in NEO4J_DATABASE",
        _ if host.is_empty() || !host.chars().all(is_plain) || port.is_some_and(|it| it.parse::<u16>().is_err()) => {
            "give a host and a port, as in bolt://localhost:7687"
        }
        _ => return Ok(format!("{scheme}://{host}")),
    }))
}
