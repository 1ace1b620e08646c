//! Boots the application as Laravel does: `bootstrap/app.php`, then each registered provider, then the route files.

use super::routing::{self, Attributes};
use super::{app_file, config};
use crate::php::callables::{own_class, service_method};
use crate::php::container;
use cr_rules::prelude::*;

#[derive(Default)]
struct Boot {
    providers: RefCell<Vec<Rc<Class>>>,
    /// The calls of `withRouting`.
    routing: RefCell<Vec<Rc<Term>>>,
}

pub fn install(kit: &mut Kit) {
    kit.at(Phase::Start, |cx| routing::while_booting(cx, || boot(cx)));
    for path in ["Application.register()", "Builder.withProviders()"] {
        kit.on(path, |cx, call| {
            register(cx, call.arguments().at(0)?);
            None
        });
    }
    kit.on("Builder.withRouting()", |cx, call| {
        cx.state::<Boot>().routing.borrow_mut().push(call.clone());
        None
    });
    kit.on("Builder.{withBindings,withSingletons}()", |cx, call| {
        container::define_all(cx, call.arguments().at(0)?);
        None
    });
    kit.on("DefaultProviders.toArray()", |cx, call| {
        Some(cx.list(call.chain().filter(|it| it.name() == "merge").filter_map(|it| it.arguments().at(0).cloned())))
    });
    for path in ["Application.{booted,booting}()", "Provider.{booted,booting}()", "RouteProvider.routes()"] {
        kit.on(path, |cx, call| Some(cx.call(call.arguments().at(0)?, Arguments::unknown())));
    }
    kit.on("Application.{routesAreCached,configurationIsCached,runningUnitTests}()", |_, _| Some(Value::Bool(false)));
    kit.on("Provider.loadRoutesFrom()", |cx, call| {
        routing::load(cx, call.arguments().at(0)?);
        None
    });
}

fn boot(cx: &Cx) {
    let state = cx.state::<Boot>();
    let include = |path: &str| app_file(cx, path).map(|file| cx.include(file, &[]));
    let is_laravel =
        |file: FileId| cx.project().read(file).is_some_and(|it| it.contains("Illuminate") || it.contains("Lumen"));
    if app_file(cx, "bootstrap/app.php").is_some_and(is_laravel) {
        include("bootstrap/app.php");
    }
    let is_provider = |class: &Rc<Class>| class.is_concrete() && cx.inherits(class, cx.type_named("Provider"));
    let own: Vec<_> = cx.classes().into_iter().filter(|it| is_provider(it) && cx.owns(it.site().file)).collect();
    let lists = [config::stated(cx, "app.providers"), include("bootstrap/providers.php")];
    lists.iter().flatten().for_each(|list| register(cx, list));
    if lists.iter().all(Option::is_none) && state.providers.borrow().is_empty() {
        own.into_iter().for_each(|provider| register(cx, &Value::Class(provider)));
    }
    discovered_providers(cx).iter().for_each(|provider| register(cx, &Value::text(provider)));
    for position in 0.. {
        let Some(provider) = state.providers.borrow().get(position).cloned() else { break };
        run(cx, &provider, "boot");
        if cx.inherits(&provider, cx.type_named("RouteProvider")) {
            run(cx, &provider, "map");
        }
    }
    state.routing.take().iter().for_each(|call| with_routing(cx, call));
    if let Some(web) = app_file(cx, "routes/web.php").filter(|_| !routing::has_routes(cx)) {
        routing::load(cx, &cx.absolute(cx.project().path(web)));
    }
}

fn register(cx: &Cx, providers: &Value) {
    let state = cx.state::<Boot>();
    for provider in providers.flatten().iter().filter_map(|provider| own_class(cx, provider)) {
        if state.providers.borrow().iter().any(|known| known.id() == provider.id()) {
            continue;
        }
        state.providers.borrow_mut().push(provider.clone());
        run(cx, &provider, "register");
        for bindings in ["bindings", "singletons"].iter().filter_map(|name| cx.declared_value(&provider, name)) {
            container::define_all(cx, &bindings);
        }
        // An aggregate provider lists others.
        cx.declared_value(&provider, "providers").inspect(|inner| register(cx, inner));
    }
}

fn run(cx: &Cx, provider: &Rc<Class>, method: &str) {
    if let Some(method) = service_method(cx, provider, method) {
        cx.invoke(&method, Arguments::default());
    }
}

/// The providers that the manifests of packages and modules inside the application name.
fn discovered_providers(cx: &Cx) -> Vec<String> {
    let project = cx.project();
    let is_manifest = |file: &FileId| matches!(paths::file_name(project.path(*file)), "composer.json" | "module.json");
    let has_application = app_file(cx, "bootstrap/app.php").is_some();
    let files =
        project.files_under(&cx.unit().base).filter(is_manifest).filter(|file| has_application || cx.owns(*file));
    let manifests = files.filter_map(|file| serde_json::from_str::<serde_json::Value>(&project.read(file)?).ok());
    let listed = |manifest: serde_json::Value| {
        let list = manifest.pointer("/extra/laravel/providers").or(manifest.get("providers"))?.as_array()?;
        Some(list.iter().filter_map(|name| Some(name.as_str()?.to_owned())).collect::<Vec<_>>())
    };
    manifests.filter_map(listed).flatten().collect()
}

fn with_routing(cx: &Cx, call: &Rc<Term>) {
    let given = call.arguments();
    if let Some(using) = given.get(0, "using") {
        cx.invoke(using, Arguments::default());
        return;
    }
    let through = |group: &str| Attributes { middleware: Some(Value::text(group)), ..Attributes::default() };
    if let Some(api) = given.get(2, "api") {
        let prefix = given.get(7, "apiPrefix").cloned().unwrap_or(Value::text("api"));
        routing::group(cx, Attributes { prefix: Some(prefix), ..through("api") }, || routing::load(cx, api));
    }
    if let Some(health) = given.get(6, "health") {
        routing::add(cx, Value::text("get"), health.clone(), Value::Unknown, call.site());
    }
    given.get(1, "web").inspect(|web| routing::group(cx, through("web"), || routing::load(cx, web)));
    given.get(8, "then").inspect(|then| drop(cx.invoke(then, Arguments::default())));
}
