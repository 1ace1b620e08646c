//! Which teams answer for a place in the code.

use std::collections::{BTreeSet, HashMap};

use cr_graph::{EdgeType, Fact, Label, Urn};
use cr_store::{Selection, Store};

use crate::Error;

/// Teams by the repository, service folder and file that they own. What is not narrowed down is empty.
#[derive(Debug, Default)]
pub struct Owners(HashMap<[String; 3], BTreeSet<String>>);

impl Owners {
    pub fn load(store: &dyn Store) -> Result<Self, Error> {
        let mut owners = Self::default();
        for team in store.facts(Selection::Labelled(&[Label::Team]))?.facts.iter().filter_map(Fact::node) {
            let around = store.facts(Selection::Around(&team.urn))?.facts;
            let edges = around.iter().filter_map(Fact::edge).filter(|edge| edge.from == team.urn);
            for edge in edges.filter(|edge| matches!(edge.kind, EdgeType::Owns | EdgeType::OwnsRepository)) {
                let file = if edge.to.as_str().starts_with("cr:file:") { edge.to.name() } else { "".into() };
                let place = [edge.to.repo(), edge.to.service_path(), file].map(String::from);
                owners.0.entry(place).or_default().insert(team.name.clone());
            }
        }
        Ok(owners)
    }

    /// The owners of the file, or else of the service that `urn` lies in, or else of its repository.
    pub fn of(&self, urn: &Urn, file: Option<&str>) -> Vec<String> {
        let (repo, service) = (urn.repo(), urn.service_path());
        let places = [[&*repo, &service, file.unwrap_or_default()], [&repo, &service, ""], [&repo, "", ""]];
        let found = places.into_iter().find_map(|place| self.0.get(&place.map(String::from)));
        found.into_iter().flatten().cloned().collect()
    }
}
