//! What reads and writes entities: operations on one, JPQL, and paths of attributes.

use cr_rules::prelude::*;
use rustc_hash::FxHashSet;

use super::mapping::{Attribute, attributes, element, entity_named, hierarchy, inheritance, is_entity};
use super::naming;

/// Stands for an unknown part of a query.
const HOLE: &str = "\u{1}";

pub fn install(kit: &mut Kit) {
    kit.function("reads", |cx, given| each(cx, Verb::Reads, given, &|_| {}));
    kit.function("writes", |cx, given| each(cx, Verb::Writes, given, &|_| {}));
    kit.function("loads", |cx, given| {
        each(cx, Verb::Reads, given, &|entity| {
            attributes(cx, entity).iter().filter(|it| it.has("fetch", &["EAGER"])).for_each(|it| join(cx, entity, it));
        })
    });
    kit.function("saves", |cx, given| {
        each(cx, Verb::Writes, given, &|it| cascade(cx, it, &["ALL", "PERSIST", "MERGE"]))
    });
    kit.function("removes", |cx, given| each(cx, Verb::Writes, given, &|it| cascade(cx, it, &["ALL", "REMOVE"])));
    kit.function("joins", |cx, given| {
        follow(cx, given.first()?.class()?, given.get(1)?.as_str()?, true).map(Value::Class)
    });
    kit.function("names", |cx, given| {
        follow(cx, given.first()?.class()?, given.get(1)?.as_str()?, false).map(Value::Class)
    });
    kit.function("physical", |cx, given| Some(naming::physical(cx, given.first()?, None).name));
    kit.function("jpql", |cx, given| {
        let root = given.get(1).and_then(Value::class);
        let selected = Vec::from_iter(given.first()?.alternatives().iter().filter_map(|it| jpql(cx, it, root)));
        (!selected.is_empty()).then(|| Value::either(selected.into_iter().map(Value::Class)))
    });
    kit.function("queryType", |cx, given| {
        let found = given.first()?.alternatives().iter().filter_map(|it| query_type(cx, it));
        Some(Value::either(found.map(|(entity, path)| cx.list([Value::Class(entity), Value::text(path.join("."))]))))
    });
}

/// Acts on each entity in the first value, which may be a class, a row or a list. Gives their classes.
fn each(cx: &Cx, verb: Verb, given: &[Value], then: &dyn Fn(&Rc<Class>)) -> Option<Value> {
    let all = given.first()?.flatten();
    let entities = Vec::from_iter(all.iter().filter_map(Value::class).flat_map(|it| match is_entity(cx, it) {
        true => vec![it.clone()],
        // An anonymous subclass.
        false => Vec::from_iter(hierarchy(cx, it).into_iter().next()),
    }));
    if entities.is_empty() {
        cx.access(verb, &Value::Unknown);
        return None;
    }
    for entity in &entities {
        access(cx, verb, entity);
        then(entity);
    }
    Some(Value::either(entities.into_iter().map(Value::Class)))
}

/// With the other tables that hold a part of its rows.
fn access(cx: &Cx, verb: Verb, entity: &Rc<Class>) {
    let below = || cx.descendants(entity).into_iter().filter(|it| verb == Verb::Reads && is_entity(cx, it));
    let all = match inheritance(cx, entity).as_str() {
        "JOINED" => hierarchy(cx, entity).into_iter().chain(below()).collect(),
        "TABLE_PER_CLASS" => [entity.clone()].into_iter().chain(below()).collect(),
        _ => vec![entity.clone()],
    };
    all.into_iter().for_each(|it| cx.access(verb, &Value::Class(it)));
    naming::secondary_tables(cx, entity).into_iter().for_each(|it| cx.access_table(verb, it));
}

/// Writes the collections that an entity owns, and the entities to which it passes on one of these operations.
fn cascade(cx: &Cx, entity: &Rc<Class>, operations: &[&str]) {
    let owned = attributes(cx, entity);
    let tables = owned.iter().filter(|it| it.mapped_by().is_none()).filter_map(|it| naming::join_table(cx, entity, it));
    tables.for_each(|it| cx.access_table(Verb::Writes, it));
    let removes_orphans =
        |it: &Attribute| element(it.relation(), "orphanRemoval").and_then(|it| it.as_bool()) == Some(true);
    cx.cascades(&Value::Class(entity.clone()), |from| {
        let all = from.class().map(|it| attributes(cx, it)).unwrap_or_default();
        let passing = all.iter().filter(|it| it.has("cascade", operations) || removes_orphans(it));
        passing.filter_map(|it| it.target.clone().map(Value::Class)).collect()
    });
}

fn join(cx: &Cx, entity: &Rc<Class>, attribute: &Attribute) {
    naming::join_table(cx, entity, attribute).into_iter().for_each(|it| cx.access_table(Verb::Reads, it));
    attribute.target.iter().filter(|it| is_entity(cx, it)).for_each(|it| access(cx, Verb::Reads, it));
}

/// Names the attributes of a path such as `owner.city`, or `ownerCity` in the name of a method, and gives the class at its
/// end. A relation is read if the path goes on to more than its key, or if it `is_joined`.
fn follow(cx: &Cx, start: &Rc<Class>, mut path: &str, is_joined: bool) -> Option<Rc<Class>> {
    let mut class = start.clone();
    while !path.is_empty() {
        let all = attributes(cx, &class);
        let fits = |it: &&Attribute| {
            let split = path.split_at_checked(it.name.len());
            split.is_some_and(|(head, rest)| {
                head.eq_ignore_ascii_case(&it.name) && !rest.starts_with(char::is_lowercase)
            })
        };
        let attribute = all.iter().filter(fits).max_by_key(|it| it.name.len());
        // The attribute may just have been removed from the class.
        let name = attribute.map_or_else(|| Name::from(path.split('.').next().unwrap_or(path)), |it| it.name);
        cx.uses_columns(&[Rows::Model(Value::Class(class.clone()))], &[(None, name)], cx.site());
        let attribute = attribute?;
        path = path[name.len()..].trim_start_matches(['.', '_']);
        let needs_rows = attribute.is_collection || !(path.is_empty() || path.eq_ignore_ascii_case("id"));
        if attribute.relation().is_some() && (is_joined || needs_rows) {
            join(cx, &class, attribute);
        }
        class = attribute.target.clone()?;
    }
    Some(class)
}

/// Reads a query, or a part of one about `root`. Gives the first entity that it names.
fn jpql(cx: &Cx, query: &Value, root: Option<&Rc<Class>>) -> Option<Rc<Class>> {
    let text = query.as_text().map_or(HOLE.to_owned(), |it| it.by_default().render(|_| HOLE.to_owned()));
    let text = text.replace("#{#entityName}", root.map_or(HOLE, |it| it.short_name()));
    let code =
        String::from_iter(text.split('\'').step_by(2).flat_map(|it| [it, " "])).replace(',', " , ").replace('(', " ( ");
    let is_letter = |it: char| it.is_alphanumeric() || "_.$:,(\u{1}".contains(it);
    let words = Vec::from_iter(code.split(|it| !is_letter(it)).filter(|it| !it.is_empty()));
    let word = |at: usize| words.get(at).copied().unwrap_or_default();
    let is_among = |at: usize, choices: &str| choices.split(' ').any(|it| it.eq_ignore_ascii_case(word(at)));
    let is_change = is_among(0, "update delete insert");
    let (mut aliases, mut seen, mut is_listing) = (Vec::<(&str, Rc<Class>)>::new(), FxHashSet::default(), false);
    for at in 1..words.len() {
        is_listing = is_among(at - 1, "from") || is_listing && !is_among(at - 1, "where select order group set having");
        let starts = is_among(at - 1, "from join fetch") || at <= 2 && is_among(at - 1, "update delete into versioned");
        if !(starts || is_listing && word(at - 1) == ",") {
            continue;
        }
        let verb = if is_change && aliases.is_empty() { Verb::Writes } else { Verb::Reads };
        let aliased =
            word(at).split_once('.').and_then(|(alias, path)| Some((aliases.iter().rfind(|it| it.0 == alias)?, path)));
        let found = match aliased {
            Some(((_, from), path)) => follow(cx, from, path, true),
            None => entity_named(cx, word(at)).inspect(|it| access(cx, verb, it)),
        };
        (starts && word(at).contains(HOLE)).then(|| cx.access(verb, &Value::Unknown));
        seen.insert(at);
        aliases.extend(found.map(|it| (word(if is_among(at + 1, "as") { at + 2 } else { at + 1 }), it)));
    }
    let first = aliases.first().map(|it| &it.1).or(root);
    if first.is_none() && !query.is_null() {
        cx.access(if is_change { Verb::Writes } else { Verb::Reads }, &Value::Unknown);
    }
    let own = attributes(cx, first?);
    for word in words.iter().enumerate().filter(|(at, _)| !seen.contains(at)).map(|it| *it.1) {
        let (head, path) = word.split_once('.').unwrap_or((word, ""));
        match aliases.iter().rfind(|it| it.0 == head) {
            Some((_, entity)) => drop(follow(cx, entity, path, false)),
            None if own.iter().any(|it| it.name == head) => drop(follow(cx, first?, word, false)),
            None => {}
        }
    }
    first.cloned()
}

/// The entity of a class that Querydsl generates, and the attributes that were taken from it, as in `QOwner.owner.pets`.
fn query_type(cx: &Cx, value: &Value) -> Option<(Rc<Class>, Vec<&'static str>)> {
    let of_class = |name: &str| entity_named(cx, name.strip_prefix('Q')?);
    if let Some(class) = value.class() {
        return Some((of_class(class.short_name())?, Vec::new()));
    }
    let steps =
        Vec::from_iter(value.as_term()?.chain().filter(|it| matches!(it.step(), Step::Member(_) | Step::Call(_))));
    let (at, entity) = steps.iter().enumerate().rev().find_map(|(at, it)| Some((at, of_class(&it.name())?)))?;
    // After the class comes its instance. A member that is called is an operator.
    let after = Vec::from_iter(steps[..at].iter().rev().skip(1));
    let members =
        after.iter().enumerate().filter(|(at, it)| !it.is_call() && after.get(at + 1).is_none_or(|it| !it.is_call()));
    Some((entity, members.map(|(_, it)| it.name().as_str()).collect()))
}
