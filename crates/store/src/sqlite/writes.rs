//! The writing steps, in SQL.

use cr_graph::{Observation, Ruling, index_name};
use cr_queries::sql;
use rusqlite::{Params, params};
use serde::Serialize;

use super::Sql;
use crate::{
    Error, HistoryRow, Repository, ShelvedLibrary,
    tables::{
        Anchor, Class, FactRow, Note, Refolded, Row, Tallies, Transaction, edge_type, is_notable, kind_of, last_part,
        search_name,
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

    fn add_observations(&self, observations: &[Observation], linked: bool) -> Result<(), Error> {
        self.attempt(|| {
            let (mut insert, mut body) = (self.db.prepare_cached(sql::INSERT_OBSERVATIONS)?, Vec::new());
            for observation in observations {
                let Observation { subject, repo, .. } = observation;
                body.clear();
                serde_json::to_writer(&mut body, observation)?;
                let (anchor, target) = (Anchor::of(subject.anchor()).0, subject.target().map(|urn| Anchor::of(urn).0));
                let (kind, edge_type) = (kind_of(subject), edge_type(subject).map(|it| it.as_str()));
                insert.execute(params![
                    repo,
                    anchor,
                    target,
                    kind,
                    edge_type,
                    linked,
                    is_notable(observation),
                    str::from_utf8(&body).ok()
                ])?;
            }
            Ok(())
        })
    }

    fn change_notes(&self, removed: &[Note], added: &[Note]) -> Result<(), Error> {
        self.run_for_each(sql::DELETE_NOTES, removed.iter().map(|note| [&note.key, &note.repo]))?;
        self.run_for_each(sql::INSERT_NOTES, added.iter().map(|it| [&it.key, &it.repo, &it.layer, &it.body]))
    }

    fn replace_facts(&self, changes: &[Refolded]) -> Result<(), Error> {
        let rows = |rulings: &[&Ruling]| rulings.iter().map(|ruling| FactRow::of(ruling)).collect::<Vec<_>>();
        self.attempt(|| {
            let mut delete = self.db.prepare_cached(sql::DELETE_FACTS)?;
            let mut insert = self.db.prepare_cached(sql::INSERT_FACTS)?;
            for change in changes {
                let (was, is) = (rows(&change.was), rows(&change.is));
                if was == is {
                    continue;
                }
                if !was.is_empty() {
                    delete.execute([change.anchor.0])?;
                }
                for (position, FactRow { class, target, name, rejected, extractors, marks }) in (0i64..).zip(is) {
                    insert.execute(params![
                        change.anchor.0,
                        position,
                        target.map(|target| target.0),
                        class.kind,
                        name,
                        name.as_deref().map(index_name),
                        name.as_deref().map(search_name),
                        class.source.as_str(),
                        class.quality.as_str(),
                        class.needs_review,
                        class.disputed,
                        rejected,
                        extractors,
                        marks,
                    ])?;
                }
            }
            Ok(())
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

    fn replace_libraries(&self, repo: &str, libraries: &[ShelvedLibrary]) -> Result<(), Error> {
        self.run(sql::DELETE_LIBRARIES, [repo])?;
        for shelved in libraries {
            let (library, body) = (&shelved.library, self.json(shelved)?);
            let rows = library.names.iter().map(|name| (name, repo, &library.digest, &body));
            self.run_for_each(sql::INSERT_LIBRARIES, rows)?;
        }
        Ok(())
    }
}
