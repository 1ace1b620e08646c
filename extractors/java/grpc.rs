//! gRPC, by the names that `protoc` gives: `CartGrpc`, with `CartImplBase` and `CartBlockingStub` inside.

use cr_rules::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.library().add_generated_module("Grpc");
    kit.function("send", |cx, given| {
        cx.grpc_call(given.first()?.as_str()?, given.get(1)?.as_str()?, given.get(2).filter(|it| !it.is_null()));
        None
    });
    kit.function("serve", |cx, given| {
        serve(cx, given.first()?.as_str()?, given.get(1)?.class()?);
        None
    });
    kit.function("isService", |cx, given| {
        given.first().filter(|it| it.as_str().and_then(|it| cx.grpc_methods(it)).is_some()).cloned()
    });
    kit.at(Phase::Finish, |cx| cx.settle_grpc_methods());
}

fn serve(cx: &Cx, service: &str, class: &Rc<Class>) {
    let is_declared = cx.grpc_methods(service).is_some();
    let is_stream = |written: &cr_syntax::Expr| {
        let plain = if let cr_syntax::Expr::Index { object, .. } = written { object } else { written };
        cr_resolve::written_name(plain)
            .is_some_and(|it| ["StreamObserver", "Uni", "Multi", "Mono", "Flux"].contains(&&*it))
    };
    for method in cx.methods(class).into_iter().filter(|it| !it.syntax().is_hidden && !it.syntax().is_static) {
        // Without the `.proto` file, a method of the service is told by its types.
        let last = method.syntax().parameters.last().and_then(|it| it.annotation.as_ref());
        if is_declared || last.into_iter().chain(&method.syntax().returns).any(is_stream) {
            let name = method.name().unwrap_or_default();
            cx.grpc_handler(service, &name, &Value::Function(method.clone()), method.site());
        }
    }
}
