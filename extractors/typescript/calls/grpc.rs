//! gRPC: clients and servers made from a loaded `.proto` file, or from generated code.
//!
//! Generated code is not read. What it exports is known by the names that the generators give it.

use heck::ToUpperCamelCase;

use crate::typescript::entries;
use cr_rules::prelude::*;

/// Every client has these beside the methods of its service.
const OWN_METHODS: &str = "close,getChannel,waitForReady,makeUnaryRequest,on,toString,hasOwnProperty";
pub const UNLISTED: &str = "which methods the service has, as no contract lists them";

pub fn install(kit: &mut Kit) {
    kit.on("unread.*!{PrismaClient,Prisma,gql,graphql,getRequestEvent}", |cx, member| {
        Some(generated(cx, member.name()))
    });
    kit.on("Grpc.{makeGenericClientConstructor,makeClientConstructor}()", |cx, call| {
        let service = service_of(cx, call.arguments().at(0)?).map(Value::text).or(call.arguments().at(1).cloned())?;
        Some(cx.wrap(service, cx.type_named("Constructor")))
    });
    kit.on(&format!("Stub.*!{{{OWN_METHODS}}}()"), call_method);
    kit.on("Server.{addService,addProtoService}()", |cx, call| {
        let (service, handlers) = (service_of(cx, call.arguments().at(0)?)?, call.arguments().at(1)?);
        let definition: Vec<_> =
            entries(call.arguments().at(0)?).into_iter().map(|(name, _)| name.to_lowercase()).collect();
        // A class or a module also has functions that are no method of the service.
        let is_unlisted = definition.is_empty()
            && cx.grpc_methods(&service).is_none()
            && (handlers.class().is_some() || matches!(handlers, Value::Module(_)));
        for (method, handler) in handlers_in(cx, &service, handlers) {
            if definition.is_empty() || definition.contains(&method.to_lowercase()) {
                cx.doubting(is_unlisted.then_some(UNLISTED), || {
                    cx.grpc_handler(&service, &method, &handler, call.site())
                });
            }
        }
        None
    });
    kit.at(Phase::Finish, |cx| cx.settle_grpc_methods());
}

/// A client of a service, for a framework that makes one.
pub fn stub(cx: &Cx, service: &Value, address: Value) -> Value {
    cx.call(&cx.wrap(service.clone(), cx.type_named("grpc::Constructor")), Arguments::of([address]))
}

fn generated(cx: &Cx, name: Name) -> Value {
    let carrying = |service: &str, kind: &'static str| cx.wrap(Value::text(service), cx.type_named(kind));
    let is_known = |service: &&str| cx.grpc_methods(service).is_some();
    if let Some(service) = name.strip_suffix("PromiseClient").or(name.strip_suffix("Client")) {
        return carrying(service, "Generated");
    }
    if let Some(service) = name.strip_suffix("ControllerMethods") {
        return carrying(service, "Handlers");
    }
    if let Some(service) = name.strip_suffix("Service").filter(is_known) {
        return carrying(service, "Definition");
    }
    if let Some(stem) = name.strip_suffix("_SERVICE_NAME").map(str::to_upper_camel_case) {
        let spellings = [format!("{stem}Service"), stem];
        return spellings.iter().map(String::as_str).find(is_known).map(Value::text).unwrap_or_default();
    }
    // No path leads through this one, so the name is as vague as it would be without the hook.
    cx.member(&Value::Term(cx.import("generated code".into())), name)
}

fn call_method(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let stub = call.receiver()?;
    let made = stub.chain().find(|it| it.is_call() || matches!(it.step(), Step::Typed))?;
    let constructor = Value::Term(made.parent()?.clone());
    let service = service_of(cx, &constructor)?;
    let has_credentials = made.arguments().at(1).is_some_and(|it| cx.typed(it, "Credentials").is_some());
    let is_doubtful = cx.typed(&constructor, "Generated").is_some() && cx.grpc_methods(&service).is_none();
    if (has_credentials || !is_doubtful) && !call.name().is_empty() {
        cx.grpc_call(&service, &call.name(), made.arguments().at(0));
    }
    Some(Value::Unknown)
}

/// The name of the service that a client's class or a definition stands for.
fn service_of(cx: &Cx, value: &Value) -> Option<String> {
    if let Some((_, method)) = entries(value).first() {
        let path = method.get("path")?;
        return Some(path.as_str()?.trim_start_matches('/').split_once('/')?.0.to_owned());
    }
    if let Some(carried) = value.as_term()?.owner().and_then(Value::as_str) {
        return Some(carried.to_owned());
    }
    let loaded = cx.typed(value, "Loaded")?;
    let members = loaded.chain().take_while(|it| matches!(it.step(), Step::Member(_))).map(|it| it.name().as_str());
    let mut names: Vec<&str> = members.skip_while(|name| *name == "service").collect();
    names.reverse();
    (!names.is_empty()).then(|| names.join("."))
}

/// The functions of an object, or the methods of an instance. For one that is not known, all that the contract lists.
fn handlers_in(cx: &Cx, service: &str, handlers: &Value) -> Vec<(String, Value)> {
    let functions = match (handlers, handlers.class()) {
        (_, Some(class)) => {
            let methods = cx.methods(class).into_iter().filter(|it| !it.syntax().is_hidden).filter_map(|it| it.name());
            let fields = class.syntax().fields.iter().map(|field| field.name);
            let members = methods.chain(fields).filter(|name| name != "constructor");
            members.map(|name| (name, cx.member(handlers, name))).filter(|it| it.1.as_function().is_some()).collect()
        }
        (Value::Module(module), _) => cx.exports(module),
        _ if handlers.is_vague() => {
            let listed = cx.grpc_methods(service).unwrap_or_default();
            return listed.into_iter().map(|method| (method, Value::Unknown)).collect();
        }
        _ => entries(handlers),
    };
    functions.into_iter().map(|(name, handler)| (name.to_string(), handler)).collect()
}
