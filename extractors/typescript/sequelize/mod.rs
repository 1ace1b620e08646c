//! Sequelize: models, however they are defined, and their queries.

mod associations;
mod naming;

use rustc_hash::FxHashMap;

use super::data_sources::{self, Sources};
use super::nestjs::settings;
use super::schema_changes;
use cr_rules::prelude::*;

#[derive(Default)]
struct Models {
    /// The name and the options of each model that `define` or `init` has made, by its id.
    defined: FxHashMap<u64, (Value, Value)>,
    sources: Sources,
    /// `sequelize.models`.
    by_name: Option<Value>,
    deferred: Vec<Rc<Term>>,
}

pub fn install(kit: &mut Kit) {
    kit.names_tables(naming::table);
    kit.on("New", |cx, call| {
        let given = call.arguments();
        let url = given.at(0).and_then(Value::as_text).and_then(|it| cx.as_set(it));
        let scheme = url.as_ref().and_then(|it| it.split_once(':')).map(|it| ("dialect".into(), Value::text(it.0)));
        let options = given.positional.last().filter(|it| it.as_text().is_none()).cloned().unwrap_or(Value::Null);
        // An address is no package's options.
        let options = if options.is_vague() && given.positional.len() == 1 { Value::Null } else { options };
        let options = if cx.is_unread(&options) { options } else { cx.merged(&[options, cx.dictionary(scheme)]) };
        cx.state::<RefCell<Models>>().borrow_mut().sources.add(
            cx,
            Value::Term(call.clone()),
            options,
            call.site().file,
        );
        None
    });
    kit.on("@nestjs/sequelize.SequelizeModule.{forRoot,forRootAsync}()", |cx, call| {
        cx.state::<RefCell<Models>>().borrow_mut().deferred.push(call.clone());
        None
    });
    kit.on("@nestjs/sequelize.SequelizeModule.forFeature()", |cx, call| {
        let name = call.arguments().at(1).cloned().unwrap_or(Value::text("default"));
        cx.state::<RefCell<Models>>().borrow_mut().sources.assign(call.arguments().at(0)?, &name);
        None
    });
    kit.on("Connection.addModels()", |cx, call| {
        let connection = Value::Term(call.receiver()?.clone());
        cx.state::<RefCell<Models>>().borrow_mut().sources.assign(call.arguments().at(0)?, &connection);
        None
    });
    kit.on("Connection.addHook()", |cx, call| {
        (call.arguments().at(0)?.as_str() == Some("beforeDefine"))
            .then(|| cx.doubt_all(FactKind::Tables, naming::HOOK));
        None
    });
    kit.on("Defined", |cx, call| {
        let connection = cx.dictionary([("sequelize".into(), Value::Term(call.receiver()?.clone()))]);
        let options = cx.merged(&[call.arguments().at(2).cloned().unwrap_or(Value::Null), connection]);
        define(cx, &Value::Term(call.clone()), call.arguments().at(0)?, &options, call.site())
    });
    kit.on("Model.init()", |cx, call| {
        let (class, options) = (call.owner()?.class()?, call.arguments().at(1)?);
        let name = options.get("modelName").unwrap_or(Value::text(class.short_name()));
        define(cx, &Value::Class(class.clone()), &name, options, class.site())
    });
    kit.on("Connection.models", |cx, _| Some(by_name(cx)));
    kit.on("Connection.model()", |cx, call| Some(cx.index(&by_name(cx), call.arguments().at(0)?)));
    kit.on("Connection.import()", |cx, call| {
        let factory =
            cx.member(&cx.import_module(call.site().file, call.arguments().at(0)?.as_str()?), "default".into());
        Some(cx.call(&factory, Arguments::of([Value::Term(call.receiver()?.clone()), Value::Unknown])))
    });
    kit.on("Model.{findAll,findOne,findByPk,findById,find,findAndCountAll,count,max,min,sum,aggregate,reload}()", read);
    kit.on("Model.{findOrCreate,findOrBuild,findCreateFind}()", read);
    kit.on("Row.reload()", read);
    kit.on("Model.{create,bulkCreate,update,upsert,destroy,restore,truncate,increment,decrement}()", write);
    kit.on("Model.{findOrCreate,findCreateFind}()", write);
    kit.on("Row.{save,update,destroy,restore,increment,decrement}()", write);
    kit.on("Interface.*()", schema_changes::by_builder);
    kit.on_injection(|cx, wanted| {
        cx.of_type(wanted.decorators, cx.type_named("Inject")).first()?.arguments().at(0).cloned()
    });
    associations::install(kit);
    kit.at(Phase::Loaded, define_decorated);
}

fn define(cx: &Cx, model: &Value, name: &Value, options: &Value, site: Site) -> Option<Value> {
    cx.note_effect();
    cx.state::<RefCell<Models>>().borrow_mut().defined.insert(model.id()?, (name.clone(), options.clone()));
    cx.defines(model, site);
    cx.set_member(model, "name".into(), name.clone());
    cx.set_member(&by_name(cx), name.to_key()?, model.clone());
    Some(model.clone())
}

fn define_decorated(cx: &Cx) {
    let deferred = cx.state::<RefCell<Models>>().borrow().deferred.clone();
    for call in deferred {
        let options = settings::options_of(cx, &call, "createSequelizeOptions");
        cx.state::<RefCell<Models>>().borrow_mut().sources.add(
            cx,
            data_sources::module_name(&call, &options),
            options,
            call.site().file,
        );
    }
    for class in cx.classes().into_iter().filter(|it| it.is_concrete()) {
        let is_table = |it: &Value| {
            it.as_term().is_some_and(|it| {
                cx.has_type(it, cx.type_named("Table"))
                    || it.name() == "Table" && cx.typed(&Value::Class(class.clone()), "Model").is_some()
            })
        };
        let Some(Value::Term(declared)) = cx.class_decorators(&class).into_iter().find(is_table) else { continue };
        let options = declared.arguments().at(0).cloned().unwrap_or(Value::Null);
        let name = options.get("modelName").unwrap_or(Value::text(class.short_name()));
        define(cx, &Value::Class(class.clone()), &name, &options, class.site());
        associations::declared_by(cx, &class);
    }
}

fn by_name(cx: &Cx) -> Value {
    cx.state::<RefCell<Models>>().borrow_mut().by_name.get_or_insert_with(|| cx.merged(&[Value::Unknown])).clone()
}

fn read(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let model = model_of(cx, call);
    cx.access(Verb::Reads, &naming::moved(cx, call, model.clone()));
    cx.uses_columns_in(&model, call);
    call.arguments().values().for_each(|options| associations::include(cx, &model, options, 0));
    None
}

fn write(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    cx.access(Verb::Writes, &naming::moved(cx, call, model_of(cx, call)));
    cx.uses_columns_in(&model_of(cx, call), call);
    None
}

/// The model that a call is made on, or on one of whose rows.
fn model_of(cx: &Cx, call: &Rc<Term>) -> Value {
    let class = || call.owner().or(call.type_arguments().first())?.class().cloned().map(Value::Class);
    let model = cx.nearest(call, cx.type_named("Defined")).cloned().map(Value::Term).or_else(class);
    model
        .filter(|it| it.class().is_none_or(|it| it.syntax().kind != cr_syntax::ClassKind::Interface))
        .unwrap_or_default()
}

fn definition(cx: &Cx, model: &Value) -> Option<(Value, Value)> {
    let id = model.class().map(|it| it.id()).or(model.id())?;
    cx.state::<RefCell<Models>>().borrow().defined.get(&id).cloned()
}
