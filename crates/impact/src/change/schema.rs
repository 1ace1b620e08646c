//! The columns and tables that a change drops, renames or retypes, by a migration or in a model.

use std::{collections::BTreeMap, sync::Arc};

use cr_graph::{EdgeType as E, Fact, Label};
use cr_insight::Direction::{In, Out};

use super::{LossKind, Removal, Versions};
use crate::{
    Effect, Error, GraphView,
    columns::{self, Columns, Wanted, are_alike},
    graph::{name, text, texts, urn},
    steps::{self, Flow, Step},
};

/// A database that services use beside their main one, often with tables of the same names, which the graph may hold as
/// one. Its extractors and the folders of its migrations have its name.
const SECOND_DATABASE: &str = "clickhouse";

/// A column, or a model's field, that is no longer as it was.
struct Lost {
    name: String,
    kind: LossKind,
    /// Otherwise the database keeps it.
    is_in_database: bool,
}

/// Adds its own to the `removals` that were found so far, of which it knows better what became of a table.
pub fn add_changes(versions: &Versions, removals: &mut Vec<Removal>) -> Result<(), Error> {
    let facts = versions.before.repository(versions.repo)?;
    let tables: Vec<_> = facts.iter().filter(|it| it.label() == Some(Label::DataContainer)).collect();
    let urns: Vec<_> = tables.iter().map(|it| urn(it).clone()).collect();
    for side in [versions.before, versions.after] {
        side.read_ahead(&urns, &[E::Migrates, E::UsesColumns, E::HasShape])?;
    }
    let new_names = new_names(versions)?;
    for old in tables {
        let kind = new_names
            .get(&name(old).to_lowercase())
            .map_or(LossKind::Removed, |to| LossKind::Renamed { to: to.clone() });
        let is_its_removal =
            |it: &Removal| urn(&it.subject) == urn(old) && it.field.is_none() && it.kind == LossKind::Removed;
        let earlier = histories(versions, versions.before, old)?;
        for table in versions.successors(old)? {
            let later = histories(versions, versions.after, &table)?;
            let is_gone = |it: &Arc<Fact>| it.properties().contains_key("gone");
            let ended: Vec<_> =
                later.iter().filter(|it| is_gone(it) && !counterparts(&earlier, it).into_iter().any(is_gone)).collect();
            if !ended.is_empty() {
                removals.retain(|it| !is_its_removal(it));
                let users = in_databases_of(&ended, users_of_table(versions, &table)?);
                join(removals, Removal { subject: table, field: None, kind: kind.clone(), users });
                continue;
            }
            for lost in lost_columns(versions, (old, &earlier), (&table, &later))? {
                let field = Some(lost.name.clone());
                let users = users_of_column(versions, (old, &table), &later, &lost)?;
                let has = |it: &Fact| texts(it, "columns").any(|it| are_alike(it, &lost.name));
                let had = |it: &Fact| counterparts(&earlier, it).iter().any(|it| has(it));
                let losing: Vec<_> = later.iter().filter(|it| !has(it) && had(it)).collect();
                let users = in_databases_of(&losing, users);
                join(removals, Removal { subject: table.clone(), field, kind: lost.kind, users });
            }
        }
        removals.iter_mut().filter(|it| is_its_removal(it)).for_each(|it| it.kind = kind.clone());
    }
    Ok(())
}

/// Those of `users` whose database one of these series of migrations is for. With none, all.
fn in_databases_of(series: &[&Arc<Fact>], mut users: Vec<Step>) -> Vec<Step> {
    let is_affected = |is_second| series.iter().any(|it| text(it, "series").contains(SECOND_DATABASE) == is_second);
    users.retain(|user| {
        let mut extractors = user.link.edge.evidence.extractors.iter();
        series.is_empty() || extractors.any(|it| is_affected(it.name().starts_with(SECOND_DATABASE)))
    });
    users
}

/// Services that share a schema, and are not known to share its database, each have a table of their own.
fn join(removals: &mut Vec<Removal>, new: Removal) {
    let is_same = |it: &&mut Removal| {
        it.subject.label() == new.subject.label()
            && (name(&it.subject), &it.field, &it.kind) == (name(&new.subject), &new.field, &new.kind)
    };
    let Some(known) = removals.iter_mut().find(is_same) else { return removals.push(new) };
    for user in new.users {
        if !known
            .users
            .iter()
            .any(|it| (&it.places, it.relation, it.effect) == (&user.places, user.relation, user.effect))
        {
            known.users.push(user);
        }
    }
}

/// What the repository's migrations and dumps leave of a table: one edge for each series of them.
fn histories(versions: &Versions, side: &GraphView, table: &Fact) -> Result<Vec<Arc<Fact>>, Error> {
    let edges = side.links(urn(table), In, &[E::Migrates])?.into_iter().map(|it| it.edge);
    Ok(edges.filter(|it| urn(it).repo() == versions.repo).collect())
}

/// The same series before the change. If its folder has moved, it may be any.
fn counterparts<'a>(earlier: &'a [Arc<Fact>], later: &Fact) -> Vec<&'a Arc<Fact>> {
    let same: Vec<_> = earlier.iter().filter(|it| text(it, "series") == text(later, "series")).collect();
    if same.is_empty() { earlier.iter().collect() } else { same }
}

/// By the former name in lower case.
fn new_names(versions: &Versions) -> Result<BTreeMap<String, String>, Error> {
    let mut names = BTreeMap::new();
    for fact in versions.after.repository(versions.repo)?.iter() {
        let Some(edge) = fact.edge().filter(|it| it.kind == E::Migrates) else { continue };
        for former in texts(fact, "formerNames") {
            names.extend(versions.after.node(&edge.to)?.map(|table| (former.to_lowercase(), name(&table).to_owned())));
        }
    }
    Ok(names)
}

fn lost_columns(
    versions: &Versions,
    (old, earlier): (&Arc<Fact>, &[Arc<Fact>]),
    (table, later): (&Arc<Fact>, &[Arc<Fact>]),
) -> Result<Vec<Lost>, Error> {
    let mut lost: Vec<Lost> = Vec::new();
    let mut add = |name: &str, kind: LossKind, is_in_database: bool| {
        if !lost.iter().any(|it| are_alike(&it.name, name)) {
            lost.push(Lost { name: name.to_owned(), kind, is_in_database });
        }
    };
    for history in later {
        let known: Vec<_> = counterparts(earlier, history).into_iter().flat_map(|it| texts(it, "retired")).collect();
        for retired in texts(history, "retired").filter(|it| !known.contains(it)) {
            match retired.split_once(" -> ") {
                Some((from, to)) => add(from, LossKind::Renamed { to: to.to_owned() }, true),
                None => add(retired, LossKind::Removed, true),
            }
        }
    }
    // A table may be made anew without a column, and a dump or an old migration may be edited.
    for history in later.iter().filter(|it| it.properties().contains_key("columns")) {
        let same = earlier.iter().filter(|it| text(it, "series") == text(history, "series"));
        let (before, after): (Vec<_>, Vec<_>) =
            (same.flat_map(|it| texts(it, "columns")).collect(), texts(history, "columns").collect());
        gone(&before, &after).into_iter().for_each(|(name, kind)| add(name, kind, true));
    }
    let (were, are) = (Columns::of(versions.before, old)?, Columns::of(versions.after, table)?);
    let (old_shapes, new_shapes) = (shapes(versions, versions.before, old)?, shapes(versions, versions.after, table)?);
    let is_own = |it: &(&str, &str, &cr_graph::Urn)| it.2.repo() == versions.repo;
    let (before, after): (Vec<_>, Vec<_>) =
        (were.mapped().filter(is_own).collect(), are.mapped().filter(is_own).collect());
    let [old_fields, new_fields] = [&before, &after].map(|all| all.iter().map(|it| it.0).collect::<Vec<_>>());
    for (field, kind) in gone(&old_fields, &new_fields).into_iter().filter(|_| !after.is_empty()) {
        let column = before.iter().find(|it| it.0 == field).map_or(field, |it| it.1);
        let is_kept = after.iter().any(|it| it.1 == column);
        add(if is_kept { field } else { column }, kind, later.is_empty() && !is_kept);
    }
    for (shape, before) in &old_shapes {
        let Some(after) = new_shapes.get(shape) else { continue };
        let [old_names, new_names] = [before, after].map(|all| all.iter().map(|it| it.0.as_str()).collect::<Vec<_>>());
        for (name, kind) in gone(&old_names, &new_names).into_iter().filter(|it| !old_fields.contains(&it.0)) {
            add(name, kind, later.is_empty());
        }
        for (name, from) in before.iter().filter(|it| !it.1.is_empty()) {
            let retyped = after.iter().find(|it| it.0 == *name && !it.1.is_empty() && it.1 != *from);
            retyped
                .inspect(|it| add(name, LossKind::Retyped { from: from.clone(), to: it.1.clone() }, shape.is_of_rows));
        }
    }
    Ok(lost)
}

/// A name counts as renamed where it is the only one to go, and one comes.
fn gone<'a>(before: &[&'a str], after: &[&str]) -> Vec<(&'a str, LossKind)> {
    let lacks = |names: &[&str], name: &str| !names.iter().any(|it| it.eq_ignore_ascii_case(name));
    let gone: Vec<_> = before.iter().filter(|it| lacks(after, it)).collect();
    let kind = match (&gone[..], &after.iter().filter(|it| lacks(before, it)).collect::<Vec<_>>()[..]) {
        ([_], [heir]) => LossKind::Renamed { to: (**heir).to_owned() },
        _ => LossKind::Removed,
    };
    gone.into_iter().map(|name| (*name, kind.clone())).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    service: String,
    name: String,
    /// Types are comparable only where one extractor has spelled both.
    extractors: Vec<String>,
    /// Otherwise it is a class, whose annotations say nothing of the database.
    is_of_rows: bool,
}

type Fields = Vec<(String, String)>;

/// The fields of the repository's models of a table, with their types, by the model's name.
fn shapes(versions: &Versions, side: &GraphView, table: &Fact) -> Result<BTreeMap<Shape, Fields>, Error> {
    let field =
        |text: &str| text.split_once(": ").map_or((text.into(), String::new()), |it| (it.0.into(), it.1.into()));
    let shapes = side.links(urn(table), Out, &[E::HasShape])?.into_iter().map(|it| it.other);
    let own = shapes.filter(|it| urn(it).repo() == versions.repo);
    let key = |it: &Fact| Shape {
        service: urn(it).service_path().into(),
        name: name(it).to_owned(),
        extractors: it.evidence.extractors.iter().map(|it| it.name().to_owned()).collect(),
        is_of_rows: !urn(it).name().contains('#'),
    };
    Ok(own.map(|it| (key(&it), texts(&it, "fields").map(field).collect())).collect())
}

/// Those who read or write it, and the models that still map it.
fn users_of_table(versions: &Versions, table: &Arc<Fact>) -> Result<Vec<Step>, Error> {
    let mut users = steps::from_subject(versions.after, table)?;
    let migrations = versions.after.links(urn(table), In, &[E::Migrates])?;
    let mut models = versions.after.links(urn(table), In, &[E::Defines])?;
    models.retain(|model| {
        migrations.iter().all(|it| {
            it.edge.evidence.extractors != model.edge.evidence.extractors || model.other.label() == Some(Label::Class)
        })
    });
    users.extend(models.into_iter().map(|link| Step::new(table, link, Some("maps"), Flow::Both)));
    Ok(users.into_iter().map(|it| it.coming_from(urn(table))).collect())
}

fn users_of_column(
    versions: &Versions,
    (old, table): (&Arc<Fact>, &Arc<Fact>),
    later: &[Arc<Fact>],
    lost: &Lost,
) -> Result<Vec<Step>, Error> {
    let were = Columns::of(versions.before, old)?;
    let wanted = Wanted {
        column: &lost.name,
        former_fields: were.mapped().filter(|it| are_alike(it.1, &lost.name)).map(|it| it.0.to_owned()).collect(),
        others: later.iter().flat_map(|it| texts(it, "columns")).map(str::to_owned).collect(),
        is_only_unmapped: !lost.is_in_database,
    };
    let users = steps::from(versions.after, table, Flow::Both)?;
    let doubt = |columns: &Columns, user: &Step| columns.doubt(user).filter(|_| lost.is_in_database);
    let mut users = columns::users_of(versions.after, table, &wanted, users, doubt)?;
    if let LossKind::Retyped { from, to } = &lost.kind {
        // A model converts what it maps, and a new size, as from `varchar(80)` to `varchar(200)`, breaks little.
        users.retain(|it| it.note != Some("its model has the field"));
        let is_resized = from.split('(').next() == to.split('(').next() || to.contains(from.as_str());
        let is_mild = is_resized || !wanted.former_fields.is_empty();
        users.iter_mut().filter(|_| is_mild).for_each(|it| it.effect = Effect::MayBreak);
    }
    let origin = table.urns().find(|it| it.repo() == versions.repo).unwrap_or_else(|| urn(table).clone());
    Ok(users.into_iter().map(|it| it.coming_from(&origin)).collect())
}
