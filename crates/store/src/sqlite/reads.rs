//! The reading steps, in SQL.

use cr_graph::map_all;
use cr_queries::sql;
use rusqlite::{Params, params};
use serde::de::DeserializeOwned;

use super::{Fault, Sql};
use crate::{
    Error, HistoryRow, PublishedLibrary, Repository,
    tables::{Anchor, Body, Class, Index, Listed, Listing, Lookup, Note, Row, RowFilter, Tables, Tallies, as_limit},
    threads::beside,
};

const PARSED_AT_ONCE: usize = 512;

type Decode<T> = fn(&rusqlite::Row) -> Result<T, Fault>;

impl Sql<'_> {
    fn rows<T>(&self, query: &str, parameters: impl Params, decode: Decode<T>) -> Result<Vec<T>, Error> {
        self.rows_for_each(query, [parameters], decode)
    }

    fn rows_for_each<T>(
        &self,
        query: &str,
        each: impl IntoIterator<Item = impl Params>,
        decode: Decode<T>,
    ) -> Result<Vec<T>, Error> {
        self.attempt(|| {
            let (mut statement, mut found) = (self.db.prepare_cached(query)?, Vec::new());
            for parameters in each {
                for row in statement.query_and_then(parameters, decode)? {
                    found.push(row?);
                }
            }
            Ok(found)
        })
    }

    /// The wanted observations. Each batch is parsed on the other cores while the next is read.
    fn sift(
        &self,
        query: &str,
        each: impl IntoIterator<Item = impl Params>,
        is_wanted: &mut RowFilter,
    ) -> Result<Vec<Row>, Error> {
        self.attempt(|| {
            let (mut statement, mut found, mut unparsed) = (self.db.prepare_cached(query)?, Vec::new(), Vec::new());
            for parameters in each {
                let mut rows = statement.query(parameters)?;
                // Says whether the batch is full, so that rows may be left.
                let mut fill = |batch: &mut Vec<Unparsed>| {
                    while batch.len() < PARSED_AT_ONCE {
                        let Some(row) = rows.next()? else { return Ok(false) };
                        let (id, body) = (row.get(0)?, text(row, 2)?);
                        if is_wanted(id, Body::Text(body)) {
                            batch.push((id, row.get(1)?, body.to_owned()));
                        }
                    }
                    Ok::<_, Fault>(true)
                };
                let mut is_full = fill(&mut unparsed)?;
                while is_full {
                    let batch = std::mem::take(&mut unparsed);
                    let (filled, rows) = beside(|| fill(&mut unparsed), || parsed(&batch));
                    found.extend(rows?);
                    is_full = filled?;
                }
            }
            found.extend(parsed(&unparsed)?);
            Ok(found)
        })
    }
}

/// A row's id, whether it is linked, and its body.
type Unparsed = (i64, bool, String);

fn parsed(batch: &[Unparsed]) -> serde_json::Result<Vec<Row>> {
    let parse = |&(id, linked, ref body): &Unparsed| {
        serde_json::from_str(body).map(|observation| Row { id, linked, observation })
    };
    map_all(batch, parse).into_iter().collect()
}

impl Tables for Sql<'_> {
    fn observations_where(&self, lookup: Lookup, is_wanted: &mut RowFilter) -> Result<Vec<Row>, Error> {
        match lookup {
            Lookup::All => self.sift(sql::ALL_OBSERVATIONS, [[]], is_wanted),
            Lookup::StatedBy(repo) => self.sift(sql::OBSERVATIONS_OF_REPOSITORY, [(repo, false)], is_wanted),
            Lookup::LinkedFor(repo) => self.sift(sql::OBSERVATIONS_OF_REPOSITORY, [(repo, true)], is_wanted),
            Lookup::NotableIn(repo) => self.sift(sql::NOTABLE_OBSERVATIONS, [[repo]], is_wanted),
            Lookup::ClaimsBy(repo) => self.sift(sql::CLAIMS, [[repo]], is_wanted),
            Lookup::ClaimsHeldBy(holder) => self.sift(sql::CLAIMS_OF_HOLDER, [[holder.0]], is_wanted),
            Lookup::Nodes(anchors) => self.sift(sql::OBSERVATIONS_OF_NODES, each(anchors), is_wanted),
            Lookup::EdgesAt(anchors, kinds) => {
                let kinds: String = kinds.iter().flat_map(|kind| [" ", kind.as_str(), " "]).collect();
                self.sift(sql::EDGES_AT, anchors.iter().map(|anchor| (anchor.0, &kinds)), is_wanted)
            }
            Lookup::EdgesFrom(anchors) => self.sift(sql::EDGES_FROM, each(anchors), is_wanted),
        }
    }

    fn anchors(&self, index: Index) -> Result<Vec<Anchor>, Error> {
        let decode: Decode<Anchor> = |row| Ok(Anchor(row.get(0)?));
        match index {
            Index::Labelled(label) => self.rows(sql::ANCHORS_WITH_LABEL, [label.as_str()], decode),
            Index::Named(name) => self.rows(sql::ANCHORS_NAMED, [name], decode),
            Index::NeedsReview => self.rows(sql::REVIEW_PENDING, [], decode),
            Index::Disputed => self.rows(sql::DISPUTED, [], decode),
            Index::Coverage => self.rows(sql::COVERAGE, [], decode),
            Index::Untagged => self.rows(sql::UNTAGGED, [], decode),
            Index::Extractor(id) => self.rows(sql::FACTS_BY_EXTRACTOR, [id], decode),
            Index::Marked(mark, limit) => self.rows(sql::ANCHORS_MARKED, params![mark, as_limit(limit)], decode),
            Index::ObservedBy(repo) => self.rows(sql::ANCHORS_OF_REPOSITORY, [repo], decode),
            Index::EdgesInto(targets) => self.rows_for_each(sql::ANCHORS_OF_EDGES_INTO, each(targets), decode),
        }
    }

    fn listed(&self, listing: Listing, limit: usize) -> Result<Vec<Listed>, Error> {
        let decode: Decode<Listed> = |row| Ok(Listed { search_name: row.get(0)?, anchor: Anchor(row.get(1)?) });
        let limit = as_limit(limit);
        match listing {
            Listing::Services => self.rows(sql::SERVICES, [limit], decode),
            Listing::Containing(text) => self.rows(sql::SEARCH, params![text, limit], decode),
        }
    }

    fn node_names(&self) -> Result<Vec<(Anchor, String)>, Error> {
        self.rows(sql::NODE_NAMES, [], |row| Ok((Anchor(row.get(0)?), row.get(1)?)))
    }

    fn tallies(&self) -> Result<Tallies, Error> {
        let tallies = self.rows(sql::TIER_BREAKDOWN, [], |row| {
            let word = |column| row.get::<_, String>(column).map(serde_json::Value::from);
            let (source, quality) = (serde_json::from_value(word(1)?)?, serde_json::from_value(word(2)?)?);
            let class = Class { kind: row.get(0)?, source, quality, needs_review: row.get(3)?, disputed: row.get(4)? };
            Ok((class, row.get(5)?))
        });
        Ok(tallies?.into_iter().collect())
    }

    fn notes_under(&self, keys: &[String]) -> Result<Vec<Note>, Error> {
        self.rows_for_each(sql::NOTES_UNDER_KEYS, keys.iter().map(|key| [key]), note)
    }

    fn notes_of(&self, repo: &str) -> Result<Vec<Note>, Error> {
        self.rows(sql::NOTES_OF_REPOSITORY, [repo], note)
    }

    fn history(&self) -> Result<Vec<HistoryRow>, Error> {
        self.rows(sql::HISTORY, [], |row| json(row, 0))
    }

    fn repositories(&self, last_part: Option<&str>) -> Result<Vec<Repository>, Error> {
        match last_part {
            Some(last_part) => self.rows(sql::REPOSITORIES_CALLED, [last_part], |row| json(row, 0)),
            None => self.rows(sql::REPOSITORIES, [], |row| json(row, 0)),
        }
    }

    fn repository_count(&self) -> Result<usize, Error> {
        let counts = self.rows(sql::REPOSITORY_COUNT, [], |row| Ok(row.get::<_, u32>(0)?))?;
        Ok(counts.into_iter().sum::<u32>() as usize)
    }

    fn libraries(&self, names: &[String]) -> Result<Vec<PublishedLibrary>, Error> {
        self.rows_for_each(sql::LIBRARIES, names.iter().map(|name| [name]), |row| json(row, 0))
    }

    fn library_digests(&self, names: &[String]) -> Result<Vec<[String; 3]>, Error> {
        let decode: Decode<_> = |row| Ok([row.get(0)?, row.get(1)?, row.get(2)?]);
        self.rows_for_each(sql::LIBRARY_DIGESTS, names.iter().map(|name| [name]), decode)
    }
}

fn each(anchors: &[Anchor]) -> impl Iterator<Item = [i64; 1]> {
    // In the order of the index, which then reads each of its pages once.
    let mut anchors = anchors.to_vec();
    anchors.sort_unstable();
    anchors.into_iter().map(|anchor| [anchor.0])
}

fn note(row: &rusqlite::Row) -> Result<Note, Fault> {
    Ok(Note { key: row.get(0)?, repo: row.get(1)?, layer: row.get(2)?, body: row.get(3)? })
}

fn json<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Result<T, Fault> {
    Ok(serde_json::from_str(text(row, column)?)?)
}

fn text<'a>(row: &'a rusqlite::Row, column: usize) -> Result<&'a str, Fault> {
    row.get_ref(column)?.as_str().map_err(|error| Fault::Damaged(error.to_string()))
}
