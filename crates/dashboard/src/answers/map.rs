//! The map of one group: its members, their neighbours outside it, and every link between those.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use super::Responder;
use crate::{
    Error, card,
    groups::{Fleet, Grouping, Member, Tree},
    layout::{Line, lay_out},
};

/// More neighbours than this are shown as their groups.
const MAX_NEIGHBOURS: usize = 16;
/// More lines than this cannot be followed by eye, so they are only listed.
const MAX_LINES: usize = 90;

impl Responder<'_> {
    pub(super) fn map(&mut self, grouping: Option<Grouping>, open: &str) -> Result<Value, Error> {
        let fleet = self.take_fleet()?;
        let opened =
            fleet.tree(grouping).and_then(|tree| Some((tree, tree.groups.iter().position(|it| it.id == open)?)));
        let answer = opened.map_or(Ok(Value::Null), |(tree, open)| self.map_of(&fleet, tree, open));
        self.fleet = Some(fleet);
        answer
    }

    /// The grouping and the id of each group that can be opened.
    pub fn maps(&mut self) -> Result<Vec<(Grouping, String)>, Error> {
        let fleet = self.take_fleet()?;
        let all =
            fleet.trees.iter().flat_map(|tree| tree.groups.iter().map(|it| (tree.grouping, it.id.clone()))).collect();
        self.fleet = Some(fleet);
        Ok(all)
    }

    fn take_fleet(&mut self) -> Result<Fleet, Error> {
        self.fleet.take().map_or_else(|| Fleet::read(&self.graph), Ok)
    }

    fn map_of(&mut self, fleet: &Fleet, tree: &Tree, open: usize) -> Result<Value, Error> {
        let group = &tree.groups[open];
        let services_of = |member: &Member| match member {
            Member::Service(service) => vec![*service],
            Member::Group(at) => tree.groups[*at].services.clone(),
        };
        let mut members = group.members.clone();
        let mut card_of: HashMap<usize, usize> = HashMap::new();
        for (position, member) in members.iter().enumerate() {
            card_of.extend(services_of(member).into_iter().map(|service| (service, position)));
        }
        let links: BTreeSet<_> = group.services.iter().flat_map(|service| &fleet.links_of[*service]).collect();
        let links: Vec<_> = links.into_iter().map(|at| &fleet.links[*at]).collect();
        let neighbours: BTreeSet<_> =
            links.iter().flat_map(|it| [it.from, it.to]).filter(|it| !card_of.contains_key(it)).collect();
        let around: Vec<_> = tree.ancestry(open).collect();
        for &service in &neighbours {
            let widest = tree.ancestry(tree.parents[service]).take_while(|it| !around.contains(it)).last();
            let member =
                widest.filter(|_| neighbours.len() > MAX_NEIGHBOURS).map_or(Member::Service(service), Member::Group);
            members.extend((!members.contains(&member)).then_some(member));
            card_of.extend(members.iter().position(|it| *it == member).map(|position| (service, position)));
        }

        let (mut joined, mut inner) = (BTreeMap::<_, Vec<_>>::new(), vec![0; members.len()]);
        for link in links {
            match (card_of[&link.from], card_of[&link.to]) {
                (from, to) if from == to => inner[from] += 1,
                ends => joined.entry(ends).or_default().push(&link.edge),
            }
        }
        let line = |(&(from, to), edges): (&(usize, usize), &Vec<&std::sync::Arc<cr_graph::Fact>>)| Line {
            from,
            to,
            rows: BTreeSet::from_iter(edges.iter().map(|it| it.edge().map(|edge| edge.variant()))).len(),
        };
        let is_drawn = joined.len() <= MAX_LINES;
        let layout = lay_out(members.len(), &Vec::from_iter(joined.iter().filter(|_| is_drawn).map(line)));

        let mut cards = Vec::new();
        for (position, member) in members.iter().enumerate() {
            let mut card = json!({ "at": layout.cards[position], "isOutside": position >= group.members.len() });
            match (member, &services_of(member)[..]) {
                (_, [only]) => card["id"] = self.mention(&fleet.services[*only])?.into(),
                (Member::Group(at), all) => {
                    card["id"] = tree.groups[*at].id.as_str().into();
                    card["group"] =
                        json!({ "name": tree.groups[*at].name, "services": all.len(), "links": inner[position] });
                }
                (Member::Service(_), _) => {}
            }
            cards.push(card);
        }
        let (mut lines, mut courses) = (Vec::new(), layout.lines.into_iter());
        for ((from, to), edges) in joined {
            let (points, at) = courses.next().unwrap_or_default();
            edges.iter().try_for_each(|edge| self.mention(edge).map(drop))?;
            let edges: Vec<_> = edges.iter().map(|edge| card::id(edge)).collect();
            lines.push(
                json!({ "from": cards[from]["id"], "to": cards[to]["id"], "points": points, "at": at, "edges": edges }),
            );
        }
        let trail =
            around.iter().rev().skip(1).map(|at| json!({ "id": tree.groups[*at].id, "name": tree.groups[*at].name }));
        Ok(json!({
            "grouping": tree.grouping.as_str(), "groupings": Vec::from_iter(fleet.trees.iter().map(|it| it.grouping.as_str())),
            "trail": Vec::from_iter(trail), "isDrawn": is_drawn, "width": layout.width, "height": layout.height,
            "isDownward": layout.is_downward, "cards": cards, "lines": lines,
        }))
    }
}
