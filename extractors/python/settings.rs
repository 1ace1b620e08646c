//! Libraries that read settings from the environment. Each setting stays a hole, with its default beside it.

use super::objects::{inherited_option, known, own_value};
use cr_resolve::Attribute;
use cr_rules::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on_attribute(pydantic_field);
    kit.on("Reader()", read_variable);
    kit.on("Reader.{str,url,int,list,get_value,db,db_url,cache,cache_url,dj_db_url}()", read_variable);
    kit.on("Reader.bool()", |_, _| Some(Value::Unknown));
    for path in ["StarletteReader()", "StarletteReader.get()"] {
        kit.on(path, |cx, call| {
            Some(variable(cx, call.arguments().get(0, "key")?, call.arguments().get(2, "default")))
        });
    }
    kit.on("dj_database_url.config()", |cx, call| {
        let name = call.arguments().get(0, "env").cloned().unwrap_or(Value::text("DATABASE_URL"));
        Some(variable(cx, &name, call.arguments().get(1, "default")))
    });
    kit.on("Url.{build,create}()", build_url);
}

fn read_variable(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let given = call.arguments();
    let usual = call.name().contains("db").then(|| Value::text("DATABASE_URL"));
    let name = given.at(0).cloned().or(usual)?;
    // django-environ takes a type in the second place, and may have the default in its scheme.
    let in_scheme = || {
        let scheme = cx.nearest(call, cx.type_named("Reader"))?.arguments().keyword(name.as_str()?)?;
        scheme.is_list().then(|| cx.index(scheme, &Value::Number(1.0)))
    };
    let default = given.get(1, "default").filter(|it| it.as_term().is_none()).cloned().or_else(in_scheme);
    Some(variable(cx, &name, default.as_ref()))
}

/// A switch may be set either way.
fn variable(cx: &Cx, name: &Value, default: Option<&Value>) -> Value {
    if default.is_some_and(|default| default.as_bool().is_some()) { Value::Unknown } else { cx.env(name, default) }
}

fn pydantic_field(cx: &Cx, attribute: &Attribute) -> Option<Value> {
    let Attribute { class, name, .. } = *attribute;
    if attribute.is_assigned || attribute.holder.as_object().is_none() || !cx.inherits(class, cx.type_named("Settings"))
    {
        return None;
    }
    let declares = |owner: &Rc<Class>| owner.field_named(name).is_some() || cx.find_method(owner, &name).is_some();
    let owner = cx.ancestry(class).into_iter().find(declares).filter(|_| !name.starts_with('_'))?;
    let annotation = owner.own_field(&name)?.annotation.as_ref().map(|it| cx.evaluate_in(&owner, it));
    let is_fixed = |it: &Value| it.class().is_some() || it.as_term().is_some_and(|it| it.name() == "ClassVar");
    if annotation.as_ref().is_some_and(|it| it.alternatives().iter().any(is_fixed)) {
        return None;
    }
    let declared = own_value(cx, &owner, &name);
    let field = declared.as_ref().and_then(Value::as_term).filter(|it| it.name() == "Field").map(|it| it.arguments());
    let default = field.map_or(declared.as_ref(), |field| field.get(0, "default")).cloned().and_then(known);
    if default.as_ref().is_some_and(|it| it.alternatives().iter().any(|it| it.id().is_some())) {
        return default;
    }
    // A default that is itself read from the environment names the variable that the deployment sets.
    if default.as_ref().and_then(Value::as_text).is_some_and(|it| it.as_str().is_none()) {
        return default;
    }
    let alias = field.and_then(|field| ["validation_alias", "alias", "env"].iter().find_map(|key| field.keyword(key)));
    let alias = alias.map(|alias| alias.as_term().and_then(|choices| choices.arguments().at(0)).unwrap_or(alias));
    let prefixed = || format!("{}{name}", env_prefix(cx, class).unwrap_or_default());
    let spelled = alias.and_then(Value::as_str).map_or_else(prefixed, str::to_owned);
    Some(variable(cx, &Value::text(spelled.to_uppercase()), default.as_ref()))
}

fn env_prefix(cx: &Cx, class: &Rc<Class>) -> Option<String> {
    let of_class = |owner: &Rc<Class>| {
        let config = own_value(cx, owner, "model_config").unwrap_or_default();
        let by_call = config.as_term().and_then(|call| call.arguments().keyword("env_prefix")).cloned();
        by_call.or_else(|| config.get("env_prefix")).or_else(|| cx.class_keyword(owner, "env_prefix"))
    };
    let prefix = cx.ancestry(class).iter().find_map(of_class);
    Some(prefix.or_else(|| inherited_option(cx, class, "Config", "env_prefix"))?.as_str()?.to_owned())
}

fn build_url(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let given = call.arguments();
    let scheme = given.keyword("scheme").or(given.get(0, "drivername"))?;
    let path = given.keyword("path").or(given.keyword("database")).map(|path| {
        let bare = |it: &str, is_first: bool, _| if is_first { it.trim_start_matches('/') } else { it }.to_owned();
        path.map(|path| path.to_text("database").map_literals(&bare).into())
    });
    let address = cx.address_of(given.keyword("host")?, given.keyword("port"), path.as_ref());
    Some(cx.concat([(scheme.clone(), "scheme"), (Value::text("://"), ""), (address, "host")]))
}
