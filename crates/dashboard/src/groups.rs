//! The services, and the groups into which the map folds them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use cr_graph::{EdgeType, Fact, Label, Urn};
use cr_impact::GraphView;
use cr_insight::Direction::Out;
use cr_store::Selection;

use crate::Error;

/// A group with more members than this is split into runs of their names.
const MAX_MEMBERS: usize = 48;
const RUN: usize = 24;
const ROOT: usize = 0;
/// The id of the group of those that have no system or team.
const UNGROUPED: &str = "none";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Service,
    System,
    Team,
    Repository,
}

pub struct Fleet {
    /// By name.
    pub services: Vec<Arc<Fact>>,
    pub links: Vec<Dependency>,
    /// For each service, the positions of its links in and out.
    pub links_of: Vec<Vec<usize>>,
    /// One for each grouping that tells services apart. That by repository is always there, as the filter opens it.
    pub trees: Vec<Tree>,
}

pub struct Dependency {
    pub from: usize,
    pub to: usize,
    pub edge: Arc<Fact>,
}

pub struct Tree {
    pub grouping: Grouping,
    pub groups: Vec<Group>,
    /// For each service.
    pub parents: Vec<usize>,
}

#[derive(Default)]
pub struct Group {
    /// Empty for the root.
    pub id: String,
    pub name: String,
    pub parent: Option<usize>,
    pub members: Vec<Member>,
    /// All that lie in it, at any depth.
    pub services: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Member {
    Service(usize),
    Group(usize),
}

impl Grouping {
    const ALL: [Self; 4] = [Self::Service, Self::System, Self::Team, Self::Repository];

    pub fn as_str(self) -> &'static str {
        ["service", "system", "team", "repository"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.as_str() == name)
    }

    fn group_of(self, graph: &GraphView, service: &Urn) -> Result<Option<String>, Error> {
        Ok(match self {
            Self::Service => None,
            Self::Repository => Some(service.repo().into_owned()),
            Self::Team => graph.home(service, None)?.teams.into_iter().next(),
            Self::System => {
                let wholes = graph.links(service, Out, &[EdgeType::PartOf])?;
                wholes
                    .iter()
                    .filter_map(|it| it.other.node())
                    .find(|it| it.label == Label::System)
                    .map(|it| it.name.clone())
            }
        })
    }
}

impl Fleet {
    pub fn read(graph: &GraphView) -> Result<Self, Error> {
        let mut services = graph.store.facts(Selection::Labelled(&[Label::Service]))?.facts;
        services.retain(|it| it.label() == Some(Label::Service));
        // So that `svc9` comes before `svc10`.
        services.sort_by_cached_key(|it| {
            let stem = name(it).trim_end_matches(|it: char| it.is_ascii_digit());
            (stem.to_lowercase(), name(it).len(), name(it).to_owned(), it.key().anchor().clone())
        });
        let urns: Vec<_> = services.iter().map(|it| it.key().anchor().clone()).collect();
        let repositories: Vec<_> = urns.iter().map(|urn| Urn::repository(&urn.repo())).collect();
        let kinds = [EdgeType::DependsOn, EdgeType::PartOf, EdgeType::Owns, EdgeType::OwnsRepository];
        graph.read_ahead(&[&urns[..], &repositories].concat(), &kinds)?;

        let positions: HashMap<_, _> = urns.iter().zip(0..).collect();
        let (mut links, mut links_of) = (Vec::new(), vec![Vec::new(); urns.len()]);
        for (from, urn) in urns.iter().enumerate() {
            for link in graph.links(urn, Out, &[EdgeType::DependsOn])? {
                let Some(&to) = positions.get(link.other.key().anchor()).filter(|to| **to != from) else { continue };
                [from, to].into_iter().for_each(|end: usize| links_of[end].push(links.len()));
                links.push(Dependency { from, to, edge: link.edge });
            }
        }
        let (services, mut trees): (Vec<_>, _) = (services.into_iter().map(Arc::new).collect(), Vec::new());
        for grouping in Grouping::ALL {
            let keys = urns.iter().map(|urn| grouping.group_of(graph, urn)).collect::<Result<Vec<_>, _>>()?;
            if matches!(grouping, Grouping::Service | Grouping::Repository) || keys.iter().any(|it| *it != keys[0]) {
                trees.push(Tree::new(grouping, &services, &keys));
            }
        }
        Ok(Self { services, links, links_of, trees })
    }

    /// Without a choice: each service where all fit, or else the first grouping whose groups do, and that holds most services.
    pub fn tree(&self, grouping: Option<Grouping>) -> Option<&Tree> {
        let fits = |tree: &&Tree| {
            let root = &tree.groups[ROOT];
            let is_split = root.members.iter().any(|it| matches!(it, Member::Group(at) if tree.groups[*at].is_run()));
            let ungrouped = tree.groups.iter().find(|it| it.id == UNGROUPED).map_or(0, |it| it.services.len());
            !is_split && 2 * ungrouped <= self.services.len() && (root.members.len() > 1 || self.services.len() <= 1)
        };
        match grouping {
            Some(grouping) => self.trees.iter().find(|it| it.grouping == grouping),
            None => self
                .trees
                .iter()
                .find(fits)
                .or(self.trees.iter().find(|it| it.grouping == Grouping::Team))
                .or(self.trees.first()),
        }
    }
}

impl Tree {
    fn new(grouping: Grouping, services: &[Arc<Fact>], keys: &[Option<String>]) -> Self {
        let mut tree = Self { grouping, groups: vec![Group::default()], parents: vec![ROOT; services.len()] };
        let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (position, key) in keys.iter().enumerate() {
            let stem = key.as_deref().map(|it| it.trim_end_matches(|it: char| it.is_ascii_digit()));
            by_key
                .entry((key.is_none(), stem, key.as_ref().map(String::len), key))
                .or_default()
                .push(Member::Service(position));
        }
        let mut members = Vec::new();
        for ((.., key), own) in by_key {
            match key {
                _ if grouping == Grouping::Service => members = own,
                Some(name) => members.push(tree.add(format!("={name}"), name.clone(), own, services)),
                None => {
                    members.push(tree.add(UNGROUPED.to_owned(), format!("No {}", grouping.as_str()), own, services))
                }
            }
        }
        tree.fill(ROOT, members, services);
        tree
    }

    fn add(&mut self, id: String, name: String, members: Vec<Member>, services: &[Arc<Fact>]) -> Member {
        self.groups.push(Group { id, name, ..Group::default() });
        let at = self.groups.len() - 1;
        self.fill(at, members, services);
        Member::Group(at)
    }

    fn fill(&mut self, at: usize, mut members: Vec<Member>, services: &[Arc<Fact>]) {
        while members.len() > MAX_MEMBERS {
            let run = |run: &[Member]| {
                let shown = |member: &Member| match *member {
                    Member::Service(at) => name(&services[at]).to_owned(),
                    Member::Group(at) => self.groups[at].name.rsplit('/').next().unwrap_or_default().to_owned(),
                };
                let (first, last) = (shown(&run[0]), shown(&run[run.len() - 1]));
                let ends = [first.split(" – ").next(), last.rsplit(" – ").next()].map(Option::unwrap_or_default);
                self.add(self.groups.len().to_string(), ends.join(" – "), run.to_vec(), services)
            };
            members = members.chunks(RUN).map(run).collect();
        }
        let mut within = Vec::new();
        for member in &members {
            match *member {
                Member::Service(service) => {
                    self.parents[service] = at;
                    within.push(service);
                }
                Member::Group(group) => {
                    self.groups[group].parent = Some(at);
                    within.extend(&self.groups[group].services);
                }
            }
        }
        (self.groups[at].members, self.groups[at].services) = (members, within);
    }

    /// The group, and those around it up to the root.
    pub fn ancestry(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |at| self.groups[*at].parent)
    }
}

impl Group {
    fn is_run(&self) -> bool {
        self.id.starts_with(|it: char| it.is_ascii_digit())
    }
}

fn name(fact: &Fact) -> &str {
    fact.node().map_or("", |node| &node.name)
}
