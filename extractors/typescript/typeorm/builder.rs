//! The query builder, which joins relations by the aliases that it has given.

use rustc_hash::FxHashMap;

use super::{entities, entity_of};
use crate::typescript::builders::Builder;
use cr_rules::prelude::*;

/// The entity behind an alias, by the id of the builder.
#[derive(Default)]
struct Aliases(FxHashMap<u64, Vec<(String, Value)>>);

pub fn install(kit: &mut Kit) {
    kit.on("Store.createQueryBuilder()", |cx, call| {
        start(cx, call, Some(entity_of(cx, call.receiver()?)), call.arguments().at(0))
    });
    kit.on("Access.createQueryBuilder()", |cx, call| {
        let entity = call.arguments().at(1).and(call.arguments().at(0));
        start(cx, call, entity.map(|it| entities::target(cx, it)), call.arguments().at(1))
    });
    kit.on_database("Builder.*()", build);
    for (methods, verb, end) in
        [("add,remove,set,addAndRemove", Verb::Writes, "link"), ("loadOne,loadMany", Verb::Reads, "target")]
    {
        kit.on(&format!("Related.of().{{{methods}}}()"), move |cx, call| {
            cx.access(verb, &call.owner()?.get(end)?);
            None
        });
    }
}

fn start(cx: &Cx, from: &Rc<Term>, entity: Option<Value>, alias: Option<&Value>) -> Option<Value> {
    let query = cx.wrap(Value::Null, cx.type_named("Builder"));
    cx.works_through(&query, &Value::Term(from.clone()));
    if let Some(entity) = entity {
        let builder = Builder(query.id()?);
        cx.through(&query, || builder.aim(cx, &entity));
        name(cx, query.id()?, alias, &entity);
    }
    Some(query)
}

fn build(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (query, method, given) = (call.receiver()?, call.name().as_str(), call.arguments());
    let (id, builder) = (query.id(), Builder(query.id()));
    let is_subquery =
        |it: &Value| it.as_function().is_some() || it.as_text().is_some_and(|it| it.literal().starts_with('('));
    let target = || given.at(0).filter(|it| !is_subquery(it)).map(|it| entities::target(cx, it));
    match method {
        "from" | "into" if builder.is_write(cx) => builder.write(cx, target().as_ref()),
        "from" | "addFrom" => {
            if let Some(entity) = target() {
                builder.aim(cx, &entity);
                name(cx, id, given.at(1), &entity);
            }
        }
        "update" => builder.write(
            cx,
            given.at(0).filter(|it| it.class().is_some() || it.as_object().is_none()).and(target()).as_ref(),
        ),
        // Its own table is only a default, until `into` or `from` names another.
        "insert" | "delete" | "softDelete" | "restore" => builder.turn_to_write(cx),
        "execute" if builder.is_write(cx) => {
            builder.write(cx, None);
            return Some(Value::Unknown);
        }
        "relation" => return relation(cx, builder, given),
        _ if method.starts_with("leftJoin") || method.starts_with("innerJoin") => {
            let skipped = usize::from(method.contains("AndMap"));
            if let Some(joined) = given.at(skipped).filter(|it| !is_subquery(it)) {
                name(cx, id, given.at(skipped + 1), &join(cx, id, joined));
            }
        }
        "subQuery" | "createQueryBuilder" => return start(cx, call, None, None),
        "clone" => {
            let (copy, aliases) = (start(cx, call, None, None)?, cx.state::<RefCell<Aliases>>());
            builder.copy_to(cx, Builder(copy.id()?));
            let known = aliases.borrow().0.get(&id).cloned().unwrap_or_default();
            aliases.borrow_mut().0.insert(copy.id()?, known);
            return Some(copy);
        }
        "getOne" | "getOneOrFail" | "getMany" => {
            builder.read(cx);
            let row = builder.table(cx)?.class().map(|it| cx.assumed_instance(it)).unwrap_or_default();
            return Some(if method == "getMany" { cx.list_of(row) } else { row });
        }
        _ if method.starts_with("get") || method == "execute" || method == "stream" => {
            builder.refine(cx);
            return Some(Value::Unknown);
        }
        _ => builder.refine(cx),
    }
    let named = cx.state::<RefCell<Aliases>>().borrow().0.get(&id).cloned().unwrap_or_default();
    let own = builder.table(cx).map(|table| ("", table));
    let aliases: Vec<_> = own.into_iter().chain(named.iter().map(|(alias, it)| (alias.as_str(), it.clone()))).collect();
    cx.uses_columns_by_alias(&aliases, method, given);
    for callback in given.values().filter(|it| it.as_function().is_some()) {
        cx.call(callback, Arguments::of(start(cx, call, None, None)));
    }
    Some(Value::Term(query.clone()))
}

/// Reads what is joined, which is an entity or `alias.relation`, and returns its entity.
fn join(cx: &Cx, builder: u64, joined: &Value) -> Value {
    let Some((alias, property)) = joined.as_str().and_then(|it| it.split_once('.')) else {
        let is_dotted = joined.as_text().is_some_and(|it| it.literal().contains('.'));
        let entity = if is_dotted { Value::Unknown } else { entities::target(cx, joined) };
        cx.access(Verb::Reads, &entity);
        return entity;
    };
    let aliases = cx.state::<RefCell<Aliases>>().borrow().0.get(&builder).cloned().unwrap_or_default();
    let owner = aliases.iter().rfind(|(name, _)| name == alias);
    owner.and_then(|(_, owner)| entities::read_relation(cx, owner, property)).unwrap_or_else(|| {
        cx.access(Verb::Reads, &Value::Unknown);
        Value::Unknown
    })
}

/// `relation(Post, 'tags').of(post).add(tag)`.
fn relation(cx: &Cx, builder: Builder, given: &Arguments) -> Option<Value> {
    let entity = given.at(1).and(given.at(0)).map(|it| entities::target(cx, it)).or(builder.table(cx))?;
    builder.turn_to_write(cx);
    let relation = entities::relations(cx, &entity, Some(given.positional.last()?.as_str()?)).pop()?;
    let link = relation.link(cx).map(|it| it.name);
    let ends = [("target".into(), relation.target), ("link".into(), link.unwrap_or(Value::Unknown))];
    Some(cx.wrap(cx.dictionary(ends), cx.type_named("Related")))
}

fn name(cx: &Cx, builder: u64, alias: Option<&Value>, entity: &Value) {
    let named = alias.and_then(Value::as_str).map(|alias| (alias.to_owned(), entity.clone()));
    cx.state::<RefCell<Aliases>>().borrow_mut().0.entry(builder).or_default().extend(named);
}
