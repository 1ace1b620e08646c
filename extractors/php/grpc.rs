//! gRPC: the stubs that `protoc` generates, and services for RoadRunner.

use super::callables::{attribute_arguments, concrete_classes, supertypes};
use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("Stub.{_simpleRequest,_clientStreamRequest,_serverStreamRequest,_bidiRequest}()", |cx, call| {
        let (service, method) = call.arguments().at(0)?.as_str()?.trim_start_matches('/').split_once('/')?;
        cx.grpc_call(service, method, attribute_arguments(call.receiver()?).get(0, "hostname"));
        None
    });
    kit.at(Phase::Finish, |cx| {
        for class in concrete_classes(cx).iter().filter(|class| cx.inherits(class, cx.type_named("Service"))) {
            supertypes(cx, class)
                .iter()
                .filter_map(|name| cx.php_class(name).class().cloned())
                .for_each(|it| serve(cx, class, &it));
        }
    });
}

/// The generated interface holds the service's name and lists its methods.
fn serve(cx: &Cx, class: &Rc<Class>, interface: &Rc<Class>) {
    let name = interface
        .own_field("NAME")
        .filter(|_| !interface.is_concrete())
        .and_then(|_| cx.declared_value(interface, "NAME"));
    let Some(service) = name.as_ref().and_then(Value::as_str) else { return };
    for name in interface.own_methods().iter().filter_map(|method| method.name()) {
        if let Some(method) = cx.find_method(class, &name) {
            cx.grpc_handler(service, &name, &Value::Function(method.clone()), method.site());
        }
    }
}
