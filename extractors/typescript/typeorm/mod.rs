//! TypeORM: repositories, managers and active records.

mod builder;
mod entities;

use super::nestjs::injection;
use super::schema_changes;
use crate::machinery::prelude::*;

const READS: &str = "find,findBy,findOne,findOneBy,findOneOrFail,findOneByOrFail,findOneById,findByIds,findAndCount,\
    findAndCountBy,count,countBy,exist,exists,existsBy,sum,average,minimum,maximum,preload,reload,findTrees,findRoots,\
    findDescendants,findDescendantsTree,findAncestors,findAncestorsTree";
const WRITES: &str = "save,insert,update,updateAll,upsert,delete,deleteAll,remove,softDelete,softRemove,restore,recover,\
    increment,decrement,clear";

pub fn install(kit: &mut Kit) {
    entities::install(kit);
    builder::install(kit);
    for (verb, methods) in [(Some(Verb::Reads), READS), (Some(Verb::Writes), WRITES), (None, "create,merge")] {
        kit.on(&format!("Store.{{{methods}}}()"), move |cx, call| {
            Some(access(cx, verb, call, &entity_of(cx, call.receiver()?), call.arguments().at(0)))
        });
        kit.on(&format!("Manager.{{{methods}}}()"), move |cx, call| {
            Some(access(cx, verb, call, &entities::target(cx, call.arguments().at(0)?), call.arguments().at(1)))
        });
    }
    kit.on("Repository.extend()", |cx, call| {
        let repository = cx.wrap(entity_of(cx, call.receiver()?), cx.type_named("Repository"));
        for (name, method) in super::entries(call.arguments().at(0)?) {
            let Some(method) = method.as_function() else { continue };
            cx.set_member(&repository, name, Value::Function(method.bound_to(repository.clone())));
            super::run_later(cx, method, &repository);
        }
        Some(repository)
    });
    kit.on("Registry.getCustomRepository()", |cx, call| Some(cx.instance_of(call.arguments().at(0)?)));
    kit.on("Runner.*()", schema_changes::by_builder);
    kit.on("typeorm.{DataSource,createConnection}()", |cx, call| entities::configure(cx, call.arguments().at(0)?));
    kit.on("@nestjs/typeorm.TypeOrmModule.forRoot()", |cx, call| entities::configure(cx, call.arguments().at(0)?));
    kit.on("@nestjs/typeorm.TypeOrmModule.forRootAsync()", |cx, call| {
        cx.state::<RefCell<Deferred>>().borrow_mut().0.push(call.arguments().at(0)?.clone());
        None
    });
    kit.at(Phase::Loaded, |cx| {
        for provider in cx.state::<RefCell<Deferred>>().take().0 {
            entities::configure(cx, &injection::async_options(cx, &provider, "createTypeOrmOptions"));
        }
    });
    kit.on_injection(|cx, wanted| {
        let entity = cx.of_type(wanted.decorators, cx.type_named("Inject")).first()?.arguments().at(0)?.clone();
        let is_custom =
            wanted.annotation.class().is_some_and(|it| cx.typed(&Value::Class(it.clone()), "Repository").is_some());
        let is_custom =
            is_custom || entity.class().is_some_and(|it| cx.typed(&cx.assumed_instance(it), "Repository").is_some());
        (!is_custom).then(|| cx.wrap(entity, cx.type_named("Repository")))
    });
}

/// Options that need the configuration, which is whole only when every module has loaded.
#[derive(Default)]
struct Deferred(Vec<Value>);

/// States the access, and returns what the call gives.
fn access(cx: &Cx, verb: Option<Verb>, call: &Term, entity: &Value, options: Option<&Value>) -> Value {
    verb.inspect(|verb| cx.access(*verb, entity));
    let name = call.name().as_str();
    if name.starts_with("find") {
        for entity in entity.flatten() {
            let wanted = options.map(|it| ["relations", "where"].map(|key| it.get(key).unwrap_or(Value::Null)));
            wanted.iter().flatten().for_each(|it| entities::read_relations(cx, &entity, it, 0));
            entities::read_eager(cx, &entity);
        }
    }
    let row = entity.map(|it| it.class().map(|class| cx.assumed_instance(class)).unwrap_or_default());
    match name {
        "find" | "findBy" | "findByIds" => cx.list_of(row),
        _ if name.starts_with("findOne") || ["create", "save", "merge", "preload"].contains(&name) => row,
        _ => Value::Unknown,
    }
}

/// The entity of a repository or an active record.
fn entity_of(cx: &Cx, store: &Rc<Term>) -> Value {
    let owner = store.owner().cloned().unwrap_or_default();
    let custom = owner.class().and_then(|it| cx.of_type(&cx.class_decorators(it), cx.type_named("Custom")).pop());
    let made = custom.iter().chain(store.chain().take(2)).find_map(|it| it.arguments().at(0).cloned());
    let is_own = matches!(store.step(), Step::Owner(_));
    let candidates = [is_own.then(|| owner.clone()), made, store.type_arguments().first().cloned(), Some(owner)];
    let targets = candidates.into_iter().flatten().map(|it| entities::target(cx, &it));
    targets.into_iter().find(|it| !it.is_vague()).unwrap_or_default()
}
