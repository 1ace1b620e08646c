//! TypeORM: repositories, managers and active records.

mod builder;
mod entities;
mod naming;

use self::naming::DataSources;
use super::nestjs::settings;
use super::{data_sources, schema_changes};
use cr_rules::prelude::*;

const READS: &str = "find,findBy,findOne,findOneBy,findOneOrFail,findOneByOrFail,findOneById,findByIds,findAndCount,\
    findAndCountBy,count,countBy,exist,exists,existsBy,sum,average,minimum,maximum,preload,reload,findTrees,findRoots,\
    findDescendants,findDescendantsTree,findAncestors,findAncestorsTree";
const WRITES: &str = "save,insert,update,updateAll,upsert,delete,deleteAll,remove,softDelete,softRemove,restore,recover,\
    increment,decrement,clear";

pub fn install(kit: &mut Kit) {
    entities::install(kit);
    naming::install(kit);
    builder::install(kit);
    for (verb, methods) in [(Some(Verb::Reads), READS), (Some(Verb::Writes), WRITES), (None, "create,merge")] {
        kit.on_database(&format!("Store.{{{methods}}}()"), move |cx, call| {
            Some(access(cx, verb, call, &entity_of(cx, call.receiver()?), call.arguments().at(0)))
        });
        kit.on_database(&format!("Manager.{{{methods}}}()"), move |cx, call| {
            Some(access(cx, verb, call, &entities::target(cx, call.arguments().at(0)?), call.arguments().at(1)))
        });
    }
    kit.on("Repository.extend()", |cx, call| {
        let repository = cx.wrap(entity_of(cx, call.receiver()?), cx.type_named("Repository"));
        cx.works_through(&repository, &Value::Term(call.clone()));
        for (name, method) in super::entries(call.arguments().at(0)?) {
            let Some(method) = method.as_function() else { continue };
            cx.set_member(&repository, name, Value::Function(method.bound_to(repository.clone())));
            super::run_later(cx, method, &repository);
        }
        Some(repository)
    });
    kit.on("Registry.getCustomRepository()", |cx, call| Some(cx.instance_of(call.arguments().at(0)?)));
    kit.on("Runner.*()", schema_changes::by_builder);
    kit.on("typeorm.{DataSource,createConnection}()", |cx, call| {
        let options = call.arguments().at(0).filter(|it| it.as_text().is_none())?.clone();
        cx.state::<DataSources>().0.borrow_mut().add(cx, Value::Term(call.clone()), options, call.site().file);
        None
    });
    kit.on("@nestjs/typeorm.TypeOrmModule.{forRoot,forRootAsync}()", |cx, call| {
        cx.state::<RefCell<Deferred>>().borrow_mut().0.push(call.clone());
        None
    });
    kit.on("@nestjs/typeorm.TypeOrmModule.forFeature()", |cx, call| {
        let name = call.arguments().at(1).cloned().unwrap_or(Value::text("default"));
        cx.state::<DataSources>().0.borrow_mut().assign(call.arguments().at(0)?, &name);
        None
    });
    for (path, position) in
        [("typeorm.{getConnection,getManager}()", 0), ("typeorm.{getRepository,getTreeRepository}()", 1)]
    {
        kit.on(path, move |cx, call| {
            cx.works_through(&Value::Term(call.clone()), call.arguments().at(position)?);
            None
        });
    }
    kit.at(Phase::Loaded, configure_modules);
    kit.at(Phase::Finish, |cx| {
        configure_modules(cx);
        configure_by_file(cx);
    });
    kit.on_injection(|cx, wanted| {
        let inject = cx.of_type(wanted.decorators, cx.type_named("InjectSource")).pop()?;
        let kind = if inject.name() == "InjectEntityManager" { "Manager" } else { "Source" };
        let (name, source) = (inject.arguments().at(0)?, cx.wrap(Value::Null, cx.type_named(kind)));
        cx.works_through(&source, name);
        Some(source)
    });
    kit.on_injection(|cx, wanted| {
        let inject = cx.of_type(wanted.decorators, cx.type_named("Inject")).into_iter().next()?;
        let entity = inject.arguments().at(0)?.clone();
        let is_custom =
            wanted.annotation.class().is_some_and(|it| cx.typed(&Value::Class(it.clone()), "Repository").is_some());
        let is_custom =
            is_custom || entity.class().is_some_and(|it| cx.typed(&cx.assumed_instance(it), "Repository").is_some());
        let repository = (!is_custom).then(|| cx.wrap(entity, cx.type_named("Repository")))?;
        inject.arguments().at(1).inspect(|name| cx.works_through(&repository, name));
        Some(repository)
    });
}

/// Options that need the configuration, which is whole only when every module has loaded.
#[derive(Default)]
struct Deferred(Vec<Rc<Term>>);

fn configure_modules(cx: &Cx) {
    for call in cx.state::<RefCell<Deferred>>().take().0.iter().filter(|call| call.arguments().at(0).is_some()) {
        let options = settings::options_of(cx, call, "createTypeOrmOptions");
        cx.state::<DataSources>().0.borrow_mut().add(
            cx,
            data_sources::module_name(call, &options),
            options,
            call.site().file,
        );
    }
}

/// Before version 0.3, a connection that is given no options reads them from `ormconfig`.
fn configure_by_file(cx: &Cx) {
    let in_root = |extension| cx.project().file(&paths::join(&cx.unit().base, &format!("ormconfig.{extension}")));
    let file = ["js", "ts", "json"].into_iter().find_map(in_root);
    let Some(file) = file.filter(|_| cx.state::<DataSources>().0.borrow().is_empty()) else { return };
    let exported = cx.require(file, &format!("./{}", paths::file_name(cx.project().path(file))));
    let exported = if let Value::Module(_) = exported { cx.member(&exported, "default".into()) } else { exported };
    for options in exported.flatten() {
        let name = options.get("name").unwrap_or(Value::text("default"));
        cx.state::<DataSources>().0.borrow_mut().add(cx, name, options, file);
    }
}

/// States the access, and returns what the call gives.
fn access(cx: &Cx, verb: Option<Verb>, call: &Term, entity: &Value, options: Option<&Value>) -> Value {
    verb.inspect(|verb| cx.access(*verb, entity));
    cx.uses_columns_in(entity, call);
    let name = call.name().as_str();
    match (name, options) {
        ("save", Some(rows)) => entities::save_along(cx, entity, rows),
        ("delete" | "remove" | "deleteAll", _) => entities::delete_along(cx, entity),
        _ => {}
    }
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
