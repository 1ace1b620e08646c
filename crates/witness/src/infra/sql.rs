//! The tables of a schema dump. Views and partitions are none, and rows are never read.

use std::collections::BTreeMap;

use cr_formats::sql::{self, Effect};
use cr_graph::claim::Listed;

use super::Snapshot;
use crate::{Error, own_schema};

/// What each tool writes first, and last.
const FRAMES: [(&str, &str); 3] = [
    ("-- PostgreSQL database dump", "-- PostgreSQL database dump complete"),
    ("-- MySQL dump", "-- Dump completed"),
    ("-- MariaDB dump", "-- Dump completed"),
];

pub fn is_one(text: &str) -> bool {
    let creates = |line: &str| {
        let words: Vec<_> = line.split_whitespace().take(3).map(str::to_uppercase).collect();
        words.first().is_some_and(|it| it == "CREATE") && words.iter().any(|it| it == "TABLE")
    };
    FRAMES.iter().any(|(first, _)| text.contains(first)) || text.lines().any(creates)
}

pub fn read(text: &str, snapshot: &mut Snapshot) -> Result<(), Error> {
    if FRAMES.iter().any(|(first, last)| text.contains(first) && !text.contains(last)) {
        snapshot.warn(text.lines().count() as u32, "the dump lacks its closing comment, so it may be cut off");
    }
    let (script, mut tables) = (sql::read(text), BTreeMap::new());
    for statement in &script.statements {
        for effect in &statement.effects {
            match effect {
                Effect::Create { table, .. } => drop(tables.insert(table, statement.line)),
                Effect::Drop(table) => drop(tables.remove(table)),
                Effect::Rename { from, to } => drop(tables.remove(from).and_then(|line| tables.insert(to, line))),
                _ => {}
            }
        }
    }
    if let Some(&line) = script.unparsed.first() {
        if tables.is_empty() {
            return Err(snapshot.broken(line as usize, "this is no SQL that creates a table"));
        }
        let count = script.unparsed.len();
        snapshot.warn(line, &format!("this statement could not be parsed ({count} in all), so tables may be missing"));
    }
    let named = |line: &str| Some(line.strip_prefix("-- Host:")?.split_once("Database:")?.1.trim().to_owned());
    let name = text.lines().take(10).find_map(named).filter(|name| !name.is_empty());
    let database = snapshot.host(technology(text), Some(""), name.as_deref());
    for (table, line) in tables {
        let schema = own_schema(table.schema.as_deref());
        snapshot.list(Listed::Container { database: database.clone(), schema, name: table.name.clone() }, line);
    }
    Ok(())
}

fn technology(text: &str) -> &'static str {
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    if has(&["PostgreSQL database dump", "pg_catalog."]) {
        "postgres"
    } else if has(&["-- MySQL dump", "-- MariaDB dump", "ENGINE=", "/*!40"]) {
        "mysql"
    } else {
        ""
    }
}
