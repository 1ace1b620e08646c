//! Objection.js: models over Knex, with relations.

use super::builders::Builder;
use super::entries;
use crate::machinery::prelude::*;

const WRITES: [&str; 8] = ["insert", "patch", "update", "upsert", "delete", "truncate", "increment", "decrement"];

pub fn install(kit: &mut Kit) {
    kit.names_tables(|cx, model| {
        let name = cx.member(&Value::Class(model_class(cx, model)?), "tableName".into());
        Some(name.as_text().map_or(Table::named(Value::Unknown), Table::written))
    });
    kit.on("Model.{query,$query}()", |cx, call| start(cx, Value::Class(call.owner()?.class()?.clone())));
    kit.on("Model().$query()", |cx, call| start(cx, Value::Class(call.owner()?.class()?.clone())));
    for path in ["Model.relatedQuery()", "Model().$relatedQuery()"] {
        kit.on(path, |cx, call| start(cx, related(cx, call.owner()?, call.arguments().at(0)?.as_str()?)?));
    }
    kit.on("Query.*!{map,filter,forEach,find}()", build);
    kit.at(Phase::Finish, |cx| {
        for class in cx.classes().into_iter().filter(|it| cx.owns(it.site().file)) {
            let model = Value::Class(class.clone());
            if model_class(cx, &model).is_some() && cx.member(&model, "tableName".into()).as_text().is_some() {
                cx.defines(&model, class.site());
            }
        }
    });
}

fn model_class(cx: &Cx, model: &Value) -> Option<Rc<Class>> {
    model.class().filter(|class| cx.inherits(class, cx.type_named("Model"))).cloned()
}

fn start(cx: &Cx, model: Value) -> Option<Value> {
    let query = cx.wrap(model.clone(), cx.type_named("Query"));
    Builder(query.id()?).aim(cx, &model);
    Some(query)
}

fn build(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (query, name) = (call.receiver()?, call.name().as_str());
    if WRITES.iter().any(|start| name.starts_with(start)) {
        Builder(query.id()).write(cx, None);
    }
    if name.starts_with("withGraph") || name.ends_with("oinRelated") {
        let expression = call.arguments().at(0).and_then(Value::as_str).unwrap_or_default();
        let top_level = expression.trim_matches(['[', ']']).split(['[', '(']).next().unwrap_or_default().split(',');
        let relations = top_level.filter_map(|path| path.trim().split('.').next());
        relations.filter_map(|it| related(cx, call.owner()?, it)).for_each(|model| cx.access(Verb::Reads, &model));
    }
    Some(Value::Term(query.clone()))
}

fn related(cx: &Cx, model: &Value, relation: &str) -> Option<Value> {
    let mappings = cx.member(&Value::Class(model.class()?.clone()), "relationMappings".into());
    let mappings = if mappings.as_function().is_some() { cx.call(&mappings, Arguments::default()) } else { mappings };
    let (_, mapping) = entries(&mappings).into_iter().find(|(name, _)| name == relation)?;
    mapping.get("modelClass").filter(|it| it.class().is_some())
}
