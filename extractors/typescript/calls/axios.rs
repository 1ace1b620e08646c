//! Axios, and NestJS's `HttpService`, which is an instance that its module configures.

use super::request::{Request, is_options, method_in};
use crate::machinery::prelude::*;
use crate::typescript::nestjs::{self, injection};

pub fn install(kit: &mut Kit) {
    kit.on("Client()", configured);
    kit.on("Client.request()", configured);
    kit.on("Client.{get,delete,head,options}()", |cx, call| shorthand(cx, call, None, call.arguments().at(1)));
    kit.on("Client.{post,put,patch,postForm,putForm,patchForm}()", |cx, call| {
        shorthand(cx, call, call.arguments().at(1), call.arguments().at(2))
    });
    kit.on_injection(|cx, wanted| {
        cx.typed(&cx.instance_of(wanted.annotation), "Service")?;
        let imports = nestjs::imports_beside(cx, wanted.class?);
        let module = cx.of_type(&imports, cx.type_named("Module")).pop()?;
        let options = match module.name().as_str() {
            "register" => module.arguments().at(0)?.clone(),
            _ => injection::async_options(cx, module.arguments().at(0)?, "createHttpOptions"),
        };
        Some(cx.wrap(options, cx.type_named("Service")))
    });
}

/// `axios(config)` and `axios(url, config)`.
fn configured(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let first = call.arguments().at(0)?;
    let (url, config) = match is_options(first) {
        true => (cx.option(first, "url").unwrap_or_default(), Some(first)),
        false => (first.clone(), call.arguments().at(1)),
    };
    let (base, body) = (base(cx, call, config), config.and_then(|it| it.get("data")));
    Request { method: method_in(config, "method"), url, base, body }.send(cx)
}

fn shorthand(cx: &Cx, call: &Rc<Term>, body: Option<&Value>, config: Option<&Value>) -> Option<Value> {
    let (method, url) = (Value::text(call.name().trim_end_matches("Form")), call.arguments().at(0)?.clone());
    Request { method, url, base: base(cx, call, config), body: body.cloned() }.send(cx)
}

/// The base URL of the request, or else of the nearest instance that it inherits from.
fn base(cx: &Cx, call: &Rc<Term>, config: Option<&Value>) -> Option<Value> {
    let of_client = |client: &Rc<Term>| {
        let defaults = cx.member(&Value::Term(client.clone()), "defaults".into());
        let assigned = defaults.as_term().map(|it| cx.assigned_to(it)).unwrap_or_default();
        let later = assigned.into_iter().find(|(name, _)| name == "baseURL").map(|(_, value)| value);
        later.or_else(|| match client.step() {
            Step::Owner(options) if options.class().is_none() => options.get("baseURL"),
            Step::Typed if cx.has_type(client, cx.type_named("Promised")) => Some(Value::Unknown),
            _ => cx.option(client.arguments().at(0)?, "baseURL"),
        })
    };
    let mut clients = call.chain().skip(1).filter(|it| cx.has_type(it, cx.type_named("Client")));
    config.and_then(|it| it.get("baseURL")).or_else(|| clients.find_map(of_client))
}
