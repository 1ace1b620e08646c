//! gRPC, by the names that `protoc` and its plugins give: `RegisterCartServer`, `NewCartClient`, and grpc-gateway's
//! `RegisterCartHandler`. What they write is not read, and may lie in another module.

use cr_rules::prelude::*;
use rustc_hash::FxHashMap;

/// The addresses that the clients of each service were made for.
type Addresses = RefCell<FxHashMap<String, Value>>;

pub fn install(kit: &mut Kit) {
    kit.on("Generated()", generated);
    kit.on("Stub.*()", |cx, call| {
        let [service, address] = &call.owner()?.as_object()?.items()[..] else { return None };
        cx.grpc_call(service.as_str()?, &call.name(), Some(address));
        Some(Value::Unknown)
    });
    // A client that only its type promises.
    kit.on_injection(|cx, injection| {
        let name = injection.annotation.as_term()?.name().as_str();
        let service = name.strip_suffix("Client").filter(|_| is_generated(injection.annotation))?;
        let address = cx.state::<Addresses>().borrow().get(service).cloned();
        (address.is_some() || is_service(cx, service)).then(|| stub(cx, service, address.unwrap_or_default()))
    });
    kit.at(Phase::Finish, |cx| cx.settle_grpc_methods());
}

fn generated(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let (name, given) = (call.name().as_str(), call.arguments());
    let between = |start: &str, end: &str| name.strip_prefix(start)?.strip_suffix(end).filter(|it| !it.is_empty());
    let is_given = |position: usize, wanted| given.at(position).is_some_and(|it| cx.typed(it, wanted).is_some());
    if let Some(service) = between("New", "Client") {
        let address = match &given.positional[..] {
            [connection] if is_given(0, "Connection") || is_service(cx, service) && connection.as_text().is_none() => {
                address_of(cx, connection)
            }
            // Connect's client is given an HTTP client and a URL.
            [_, url, ..] if cx.depends_on("connectrpc.com/connect") && is_service(cx, service) => url.clone(),
            _ => return None,
        };
        let all = cx.state::<Addresses>();
        all.borrow_mut()
            .entry(service.to_owned())
            .and_modify(|it| *it = it.clone().or_else(address.clone()))
            .or_insert(address.clone());
        return Some(stub(cx, service, address));
    }
    if let Some((service, way)) =
        name.strip_prefix("Register")?.rsplit_once("Handler").filter(|_| is_given(1, "Gateway"))
    {
        return gateway(cx, service, way, given).and(None);
    }
    let service = between("Register", "Server").filter(|it| is_given(0, "Server") || is_service(cx, it))?;
    serve(cx, service, given.at(1)?);
    None
}

/// A library's own client, such as a cloud's, has its module's name in its path.
fn is_generated(annotation: &Value) -> bool {
    let import = annotation.as_term().and_then(|it| it.chain().last()?.imported());
    import
        .is_some_and(|it| it == "unread" || ["proto", "pb", "gen", "grpc", "api"].iter().any(|word| it.contains(word)))
}

fn is_service(cx: &Cx, name: &str) -> bool {
    cx.grpc_methods(name).is_some() || name.ends_with("Service") && cx.depends_on("google.golang.org/grpc")
}

fn stub(cx: &Cx, service: &str, address: Value) -> Value {
    cx.wrap(cx.list([Value::text(service), address]), cx.type_named("Stub"))
}

fn address_of(cx: &Cx, connection: &Value) -> Value {
    cx.apply("target", [connection.clone()]).unwrap_or_default()
}

fn serve(cx: &Cx, service: &str, implementation: &Value) {
    let declared = cx.grpc_methods(service);
    let mut classes: Vec<_> = implementation.alternatives().iter().filter_map(Value::class).cloned().collect();
    if classes.is_empty() {
        let base = format!("Unimplemented{service}Server");
        let embeds =
            |it: &Rc<Class>| cx.bases(it).iter().filter_map(Value::as_term).any(|it| it.name() == base.as_str());
        classes.extend(cx.classes().into_iter().filter(embeds));
    }
    if classes.is_empty() && implementation.as_term().is_none_or(|it| !it.is_call()) {
        cx.apply("missServer", []);
    }
    for method in classes.iter().flat_map(|class| cx.methods(class)) {
        let name = method.name().unwrap_or_default();
        if declared
            .as_ref()
            .map_or_else(|| looks_like_method(cx, &method), |all| all.iter().any(|it| it.eq_ignore_ascii_case(&name)))
        {
            cx.grpc_handler(service, &name, &Value::Function(method.clone()), method.site());
        }
    }
}

/// Without the `.proto` file, a method of the service is told by what it takes: a generated message or stream.
fn looks_like_method(cx: &Cx, method: &Function) -> bool {
    let syntax = method.syntax();
    let last = syntax.parameters.last().and_then(|it| it.annotation.as_ref()).map(|it| cx.evaluate_beside(method, it));
    !syntax.is_hidden && !syntax.is_abstract && syntax.parameters.len() <= 2 && last.as_ref().is_some_and(is_generated)
}

/// The gateway serves the routes that the `.proto` file gives, and calls the service for each.
fn gateway(cx: &Cx, service: &str, way: &str, given: &Arguments) -> Option<()> {
    let (mux, target, rules) = (given.at(1)?, given.at(2)?, cx.grpc_routes(service));
    let address = match way {
        "FromEndpoint" => cx.apply("host", [target.clone()]),
        "" => Some(address_of(cx, target)),
        "Client" => {
            Some(cx.typed(target, "Stub").and_then(|it| it.owner()?.as_object()?.items().pop()).unwrap_or_default())
        }
        _ => None,
    };
    rules.is_empty().then(|| cx.apply("missRoutes", []));
    for rule in rules {
        let handler = if address.is_some() { Value::Unknown } else { cx.member(target, rule.method.as_str().into()) };
        cx.apply("transcode", [mux.clone(), Value::text(&rule.verb), Value::text(&rule.template), handler]);
        address.iter().for_each(|it| cx.grpc_call(service, &rule.method, Some(it)));
    }
    Some(())
}
