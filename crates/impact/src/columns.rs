//! The code that names a column, from what the analysis has stored.

use std::{collections::BTreeMap, sync::Arc};

use cr_graph::{EdgeType, Fact, Scope, Urn};
use cr_insight::{Checkouts, Direction::In};

use crate::{
    Effect, Error, GraphView, Link, Place,
    graph::{in_same_service, name, texts, urn},
    rows,
    steps::{Flow, Step},
};

/// Stands for a whole row that SQL selects.
const ALL: &str = "*";

/// What the code of all services says about the columns of one table.
pub struct Columns {
    table: Arc<Fact>,
    links: Vec<Link>,
}

/// A column that is asked about, or that a change takes away.
#[derive(Default)]
pub struct Wanted<'a> {
    pub column: &'a str,
    /// The fields that stood for it before the change.
    pub former_fields: Vec<String>,
    /// Columns that the table has, whose names may be spelled much like it.
    pub others: Vec<String>,
    /// The database keeps the column, so only what names it through a model that has lost it counts.
    pub is_only_unmapped: bool,
}

/// An entry of a stored list: a name, a line, and a function or a column.
struct Entry<'a> {
    name: &'a str,
    line: u32,
    rest: &'a str,
}

impl Columns {
    pub fn of(graph: &GraphView, table: &Arc<Fact>) -> Result<Self, Error> {
        Ok(Self { table: table.clone(), links: graph.links(urn(table), In, &[EdgeType::UsesColumns])? })
    }

    /// Each field that a model maps, with its column and the model's file.
    pub fn mapped(&self) -> impl Iterator<Item = (&str, &str, &Urn)> {
        self.mapped_at().map(|(field, column, link, _)| (field, column, urn(&link.other)))
    }

    /// The same, with the edge that says so and the line of the field.
    pub fn mapped_at(&self) -> impl Iterator<Item = (&str, &str, &Link, u32)> {
        self.links.iter().flat_map(|link| entries(&link.edge, "maps").map(move |it| (it.name, it.rest, link, it.line)))
    }

    /// The models that map the column and the code that names it. `users` are those who read or write the table.
    pub fn naming(&self, graph: &GraphView, wanted: &Wanted, users: &[Step]) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        let mapped: Vec<_> = self.mapped().collect();
        for link in &self.links {
            let place = |line| Place {
                repo: urn(&link.other).repo().into(),
                file: Some(name(&link.other).to_owned()),
                line: Some(line),
            };
            let is_column = |name: &str| !wanted.is_only_unmapped && wanted.is(name);
            let maps: Vec<_> = entries(&link.edge, "maps").filter(|it| is_column(it.rest)).collect();
            if !maps.is_empty() {
                let step = Step::new(&self.table, link.clone(), Some("maps"), Flow::Both);
                let places = maps.iter().map(|it| place(it.line)).collect();
                steps.push(Step { places, note: Some("its model has the field"), ..step });
            }
            let is_field = |field: &str| {
                let of_repo = mapped.iter().filter(|it| it.0 == field && it.2.repo() == urn(&link.other).repo());
                let mut columns = of_repo.map(|it| it.1).peekable();
                match columns.peek() {
                    Some(_) => columns.any(is_column),
                    None => wanted.is_spelled(field),
                }
            };
            let fields = entries(&link.edge, "fields").filter(|it| is_field(it.name));
            let mut by_function: BTreeMap<&str, Vec<Place>> = BTreeMap::new();
            for used in fields.chain(entries(&link.edge, "columns").filter(|it| is_column(it.name))) {
                by_function.entry(used.rest).or_default().push(place(used.line));
            }
            for (function, mut places) in by_function {
                places.sort();
                places.dedup();
                let step = self.step_to(graph, link, function, users)?;
                steps.push(Step { places, note: Some("uses the field"), ..step });
            }
        }
        Ok(steps)
    }

    /// Why one who reads or writes the table may need a column that it does not name.
    pub fn doubt(&self, user: &Step) -> Option<&'static str> {
        let (edge, actor) = (&user.link.edge, &user.link.other);
        let is_read_by = |it: &Link| it.edge.evidence.extractors.iter().any(|it| edge.evidence.extractors.contains(it));
        let selects_all = |it: &Link| {
            let of_file = user.places.iter().filter(|place| place.file.as_deref() == Some(name(&it.other)));
            entries(&it.edge, "columns")
                .any(|used| used.name == ALL && of_file.clone().any(|it| it.line == Some(used.line)))
        };
        let is_same_repo = |it: &&Link| urn(&it.other).repo() == urn(actor).repo();
        if self.links.iter().filter(is_same_repo).any(selects_all) {
            Some("it selects whole rows")
        } else {
            (!self.links.iter().filter(is_same_repo).any(is_read_by)).then_some("its use of the field is not known")
        }
    }

    /// A function that is no node leads nowhere, so its file stands for it.
    fn step_to(&self, graph: &GraphView, link: &Link, function: &str, users: &[Step]) -> Result<Step, Error> {
        let (repo, file) = (urn(&link.other).repo(), name(&link.other));
        let mut node = None;
        for service in self.table.urns().chain([urn(&link.other).clone()]).filter(|it| it.repo() == repo) {
            let scope = Scope { repo: &repo, service: &service.service_path() };
            node = node.or(graph.node(&Urn::function(scope, file, function))?);
        }
        let other = node.unwrap_or_else(|| link.other.clone());
        let user = users.iter().find(|it| urn(&it.link.other) == urn(&other)).cloned();
        let link = Link { edge: link.edge.clone(), other };
        Ok(user.unwrap_or_else(|| Step::new(&self.table, link, Some("uses"), Flow::Both)))
    }
}

/// The users of one column. Any other may hand on a row that has it.
pub fn narrow(graph: &GraphView, table: &Arc<Fact>, given: &str, users: Vec<Step>) -> Result<Vec<Step>, Error> {
    let columns = Columns::of(graph, table)?;
    let column = columns.mapped().find(|it| it.0 == given).map_or(given, |it| it.1);
    let doubt = |columns: &Columns, user: &Step| columns.doubt(user).or(Some("its use of the field is not known"));
    users_of(graph, table, &Wanted { column, ..Wanted::default() }, users, doubt)
}

/// The code that names the column, and after it those of `users` for which `doubt` gives a reason.
pub fn users_of(
    graph: &GraphView,
    table: &Arc<Fact>,
    wanted: &Wanted,
    users: Vec<Step>,
    doubt: impl Fn(&Columns, &Step) -> Option<&'static str>,
) -> Result<Vec<Step>, Error> {
    let mut twins: Vec<_> = [table].into_iter().chain(users.iter().map(|it| &it.on)).cloned().collect();
    twins.sort_by(|a, b| urn(a).cmp(urn(b)));
    twins.dedup_by(|a, b| urn(a) == urn(b));
    let (mut steps, mut checkouts) = (Vec::new(), Checkouts::new(graph.store)?);
    for twin in twins {
        let own: Vec<_> = users.iter().filter(|it| urn(&it.on) == urn(&twin)).cloned().collect();
        let columns = Columns::of(graph, &twin)?;
        let best = own.iter().map(|it| it.quality).max().filter(|_| urn(&twin) != urn(table));
        let naming = columns.naming(graph, wanted, &own)?;
        let is_mapped_for = |user: &Step| {
            let is_its = |it: &&Step| urn(&it.link.other).repo() == urn(&user.link.other).repo();
            let extractors = &user.link.edge.evidence.extractors;
            let mut models = naming.iter().filter(|it| it.relation == Some("maps")).filter(is_its);
            models.any(|it| it.link.edge.evidence.extractors.iter().any(|it| extractors.contains(it)))
        };
        for user in own.into_iter().filter(|user| naming.iter().all(|it| urn(&it.link.other) != urn(&user.link.other)))
        {
            if let Some(step) = rows::reading(graph, &mut checkouts, &user, &|name| wanted.is_spelled(name))? {
                steps.push(step);
                continue;
            }
            let note = is_mapped_for(&user).then_some("its model has the field").or_else(|| doubt(&columns, &user));
            let is_near = !wanted.is_only_unmapped || in_same_service(urn(&user.link.other), urn(&twin));
            steps.extend((note.is_some() && is_near).then_some(Step { effect: Effect::MayBreak, note, ..user }));
        }
        steps.extend(
            naming.into_iter().map(|it| Step { quality: best.map_or(it.quality, |best| best.min(it.quality)), ..it }),
        );
    }
    Ok(steps)
}

impl Wanted<'_> {
    /// Whether a row would have it under this name.
    fn is_spelled(&self, name: &str) -> bool {
        self.is(name) || self.former_fields.iter().any(|it| it == name)
    }

    /// A model's `orderId` is the column `order_id`, unless the table has both.
    fn is(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(self.column)
            || are_alike(name, self.column) && !self.others.iter().any(|it| it == name)
    }
}

pub fn are_alike(a: &str, b: &str) -> bool {
    let letters = |name| str::chars(name).filter(|it| *it != '_').map(|it| it.to_ascii_lowercase());
    letters(a).eq(letters(b))
}

fn entries<'a>(edge: &'a Fact, key: &str) -> impl Iterator<Item = Entry<'a>> {
    texts(edge, key).filter_map(|text| {
        let mut parts = text.splitn(3, ' ');
        Some(Entry { name: parts.next()?, line: parts.next()?.parse().ok()?, rest: parts.next().unwrap_or_default() })
    })
}
