//! JPA and Hibernate: what entities map, the names that Hibernate gives their tables, and queries about entities.

mod mapping;
mod naming;
mod queries;

use cr_resolve::Actor;
use cr_rules::prelude::*;

use self::mapping::{attributes, is_entity};

pub fn install(kit: &mut Kit) {
    kit.names_tables(|cx, value| naming::table(cx, value.class()?));
    queries::install(kit);
    kit.function("transactional", |cx, given| {
        cx.flushes_after(Symbol::of_function(given.first()?.as_function()?)?);
        None
    });
    // A repository that implements such an interface has its default methods.
    kit.on_attribute(|cx, member| {
        let is_inherited = || {
            cx.find_method(member.class, &member.name).is_none()
                && cx.ancestry(member.class).iter().all(|it| it.field_named(member.name).is_none())
        };
        (cx.inherits(member.class, cx.type_named("Defaults")) && !member.is_assigned && is_inherited())
            .then(|| cx.member(&cx.wrap(member.holder.clone(), cx.type_named("Implemented")), member.name))
    });
    kit.at(Phase::Finish, |cx| cx.classes().iter().filter(|it| is_entity(cx, it)).for_each(|it| define(cx, it)));
}

fn define(cx: &Cx, entity: &Rc<Class>) {
    let (model, attributes) = (Value::Class(entity.clone()), attributes(cx, entity));
    cx.defines(&model, entity.site());
    naming::secondary_tables(cx, entity).into_iter().for_each(|it| cx.defines_table(it, entity.site(), None));
    for (field, column, site) in naming::columns(cx, entity) {
        cx.maps_column(Rows::Model(model.clone()), field, column.as_str().into(), site);
    }
    for attribute in attributes.iter().filter(|it| it.mapped_by().is_none()) {
        naming::join_table(cx, entity, attribute).into_iter().for_each(|it| cx.defines_table(it, attribute.site, None));
    }
    // A collection is loaded when it is first used.
    let assigned = cx.assignments(entity);
    for (name, site, symbol) in cx.member_uses(entity).into_iter().filter(|it| !assigned.contains(it)) {
        let Some(collection) = attributes.iter().find(|it| it.name == name && it.is_collection) else { continue };
        let function = symbol.as_ref().and_then(|it| it.function);
        if function.is_some_and(|it| !it.starts_with("set") && it != entity.name()) {
            let target = collection.target.as_ref().and_then(|it| naming::table(cx, it));
            for table in naming::join_table(cx, entity, collection).into_iter().chain(target) {
                cx.may_load(Table { columns: Vec::new(), ..table }, Actor { site, symbol: symbol.clone() });
            }
        }
    }
}
