//! The writing steps, in SQL.

use cr_graph::{Observation, Ruling, index_name, map_all};
use cr_queries::sql;
use rusqlite::{Params, params};
use serde::Serialize;

use super::Sql;
use crate::{
    Error, HistoryRow, PublishedLibrary, Repository,
    body::encode,
    tables::{
        Anchor, Class, FactRow, Note, Refolded, Restamp, Row, Tallies, Transaction, edge_type, is_notable, kind_of,
        last_part, search_name,
    },
};

impl Sql<'_> {
    fn run(&self, statement: &str, parameters: impl Params) -> Result<(), Error> {
        self.run_for_each(statement, [parameters])
    }

    fn run_for_each(&self, statement: &str, each: impl IntoIterator<Item = impl Params>) -> Result<(), Error> {
        self.attempt(|| {
            let mut statement = self.db.prepare_cached(statement)?;
            Ok(each.into_iter().try_for_each(|parameters| statement.execute(parameters).map(drop))?)
        })
    }

    fn json(&self, value: &impl Serialize) -> Result<String, Error> {
        self.attempt(|| Ok(serde_json::to_string(value)?))
    }
}

impl Transaction for Sql<'_> {
    fn remove_observations(&self, rows: &[Row]) -> Result<(), Error> {
        self.run_for_each(sql::DELETE_OBSERVATIONS, rows.iter().map(|row| [row.id]))
    }

    fn add_observations(&self, observations: &[&Observation], linked: bool) -> Result<(), Error> {
        for of_repo in observations.chunk_by(|a, b| a.repo == b.repo) {
            let repo: i64 = self.attempt(|| {
                Ok(self.db.prepare_cached(sql::REPOSITORY_ID)?.query_row([&of_repo[0].repo], |row| row.get(0))?)
            })?;
            let mut anchored = map_all(of_repo, |&it| (Anchor::of(it.subject.anchor()).0, it));
            anchored.sort_by_key(|&(anchor, _)| anchor);
            let prepare = |&(anchor, it): &(i64, &Observation)| {
                let (subject, body) = (&it.subject, encode(it));
                let (target, edge_type) = (subject.target().map(|urn| Anchor::of(urn).0), edge_type(subject));
                [(repo, anchor, target, kind_of(subject), edge_type.map(|it| it.as_str()), is_notable(it), body)]
            };
            self.insert(sql::INSERT_OBSERVATIONS, &anchored, prepare, |row, bind| {
                let (repo, anchor, target, kind, edge_type, notable, body) = row;
                bind(params![repo, anchor, target, kind, edge_type, linked, notable, body])
            })?;
        }
        Ok(())
    }

    fn can_restamp(&self) -> bool {
        true
    }

    fn restamp(&self, restamp: &Restamp) -> Result<(), Error> {
        self.run(sql::RESTAMP_OBSERVATIONS, [&restamp.repo, &restamp.from_text, &restamp.to_text])
    }

    fn change_notes(&self, removed: &[Note], added: &[Note]) -> Result<(), Error> {
        self.run_for_each(sql::DELETE_NOTES, removed.iter().map(|note| [&note.key, &note.repo]))?;
        self.run_for_each(sql::INSERT_NOTES, added.iter().map(|it| [&it.key, &it.repo, &it.layer, &it.body]))
    }

    fn replace_facts(&self, changes: &[Refolded]) -> Result<(), Error> {
        let rows = |rulings: &[&Ruling]| rulings.iter().map(|ruling| FactRow::of(ruling)).collect::<Vec<_>>();
        let differs = |change: &Refolded| change.was.len() != change.is.len() || rows(&change.was) != rows(&change.is);
        let changed = changes.iter().zip(map_all(changes, differs)).filter(|(_, differs)| *differs);
        let changed: Vec<_> = changed.map(|(change, _)| change).collect();
        if self.attempt(|| Ok(self.db.query_row(sql::HAS_FACTS, [], |row| row.get(0))?))? {
            self.run_for_each(sql::DELETE_FACTS, changed.iter().map(|it| [it.anchor.0]))?;
        }
        let prepare = |change: &&Refolded| {
            let row = |(position, row): (i64, FactRow)| {
                let names = row.name.as_deref().map(|name| (index_name(name), search_name(name))).unzip();
                (change.anchor.0, position, names, row)
            };
            (0..).zip(rows(&change.is)).map(row).collect::<Vec<_>>()
        };
        self.insert(sql::INSERT_FACTS, &changed, prepare, |(anchor, position, (index_name, search_name), row), bind| {
            let FactRow { class, target, name, rejected, extractors, marks } = row;
            bind(params![
                anchor,
                position,
                target.map(|target| target.0),
                class.kind,
                name,
                index_name,
                search_name,
                class.source.as_str(),
                class.quality.as_str(),
                class.needs_review,
                class.disputed,
                rejected,
                extractors,
                marks,
            ])
        })
    }

    fn add_tallies(&self, differences: &Tallies) -> Result<(), Error> {
        let rows = differences.iter().map(|(Class { kind, source, quality, needs_review, disputed }, difference)| {
            (kind, source.as_str(), quality.as_str(), needs_review, disputed, difference)
        });
        self.run_for_each(sql::ADD_TALLIES, rows)
    }

    fn append_history(&self, rows: &[HistoryRow]) -> Result<(), Error> {
        rows.iter().try_for_each(|row| self.run(sql::INSERT_HISTORY, [self.json(row)?]))
    }

    fn clear_history(&self) -> Result<(), Error> {
        self.run(sql::DELETE_HISTORY, [])
    }

    fn save_repository(&self, repository: &Repository) -> Result<(), Error> {
        self.run(sql::SAVE_REPOSITORY, [&repository.name, last_part(&repository.name), &self.json(repository)?])
    }

    fn remove_repository(&self, name: &str) -> Result<(), Error> {
        self.run(sql::DELETE_REPOSITORY, [name])
    }

    fn replace_libraries(&self, repo: &str, libraries: &[PublishedLibrary]) -> Result<(), Error> {
        self.run(sql::DELETE_LIBRARIES, [repo])?;
        for published in libraries {
            let (library, body) = (&published.library, self.json(published)?);
            let rows = library.names.iter().map(|name| (name, repo, &library.digest, &body));
            self.run_for_each(sql::INSERT_LIBRARIES, rows)?;
        }
        Ok(())
    }
}
