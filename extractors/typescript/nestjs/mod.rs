//! NestJS: applications and the modules that they reach, controllers, injection and configuration.

mod config;
mod controllers;
mod decorated;
pub mod injection;
pub mod microservices;
mod modules;
pub mod settings;
mod transport;

use cr_resolve::Circumstances;
pub use decorated::{Decorated, decorated_methods};
pub use modules::{imports_beside, is_imported, managed_classes};

use cr_rules::prelude::*;

/// The applications that the program makes, and the calls of their methods.
#[derive(Default)]
struct Bootstrap {
    made: Vec<(Rc<Term>, Circumstances)>,
    calls: Vec<(Rc<Term>, Circumstances)>,
}

/// An application that serves requests.
struct Application {
    root: Value,
    /// What its HTTP adapter is made with: a server, or options.
    adapter: Option<Value>,
    calls: Vec<(Rc<Term>, Circumstances)>,
}

pub fn install(kit: &mut Kit) {
    // The modules must have declared their providers and configuration before the next line asks for them.
    kit.on("Context", |cx, call| {
        modules::start(cx, call.arguments().at(0)?);
        None
    });
    kit.on("Made", |cx, call| {
        cx.note_effect();
        cx.state::<RefCell<Bootstrap>>().borrow_mut().made.push((call.clone(), cx.circumstances()));
        None
    });
    kit.on(
        "App.{setGlobalPrefix,enableVersioning,listen,init,use,useGlobalGuards,useGlobalInterceptors}()",
        |cx, call| {
            cx.note_effect();
            cx.state::<RefCell<Bootstrap>>().borrow_mut().calls.push((call.clone(), cx.circumstances()));
            call.receiver().cloned().map(Value::Term)
        },
    );
    kit.on("Enhancers", modules::enhance);
    kit.at(Phase::Loaded, modules::exclude_unreached);
    kit.function("isManaged", |cx, given| {
        let class = given.first()?.class()?;
        let mut heirs = cx.descendants(class).into_iter().chain([class.clone()]);
        heirs.any(|it| modules::is_managed(cx, &it)).then_some(Value::Bool(true))
    });
    kit.function("isImported", |cx, given| is_imported(cx, given.first()?.as_term()?).then_some(Value::Bool(true)));
    kit.function("optionsOf", |cx, given| {
        Some(settings::options_of(cx, given.first()?.as_term()?, given.get(1)?.as_str()?))
    });
    kit.function("declare", |cx, given| given.first().inspect(|provider| injection::declare(cx, provider)).and(None));
    kit.function("resolve", |cx, given| Some(injection::resolve(cx, given.first()?)));
    config::install(kit);
    injection::install(kit);
    kit.at(Phase::Finish, |cx| controllers::serve(cx, &applications(cx)));
}

/// Beside one that listens, an application that does not is there to read configuration or to print documentation.
fn applications(cx: &Cx) -> Vec<Application> {
    let Bootstrap { made, calls } = cx.state::<RefCell<Bootstrap>>().take();
    let is_real = |(_, it): &&(Rc<Term>, Circumstances)| !it.is_sweep() && !it.is_superseded();
    let application = |(app, _): &(Rc<Term>, Circumstances)| {
        let is_own = |it: &Rc<Term>| it.id() == app.id() || matches!(it.step(), Step::Typed);
        let calls = calls.iter().filter(is_real).filter(|(call, _)| call.receiver().is_some_and(is_own));
        let adapter = app.arguments().at(1).and_then(Value::as_term).and_then(|it| it.arguments().at(0)).cloned();
        Application {
            root: app.arguments().at(0).cloned().unwrap_or_default(),
            adapter,
            calls: calls.cloned().collect(),
        }
    };
    let mut all: Vec<Application> = made.iter().filter(is_real).map(application).collect();
    let listens = |it: &Application| it.last("listen").or(it.last("init")).is_some();
    if all.iter().any(listens) {
        all.retain(listens);
    }
    all
}

impl Application {
    /// What stands before all its routes, as steps whose `kind` is the method or the token that has put it there.
    fn middleware(&self, cx: &Cx, graph: &modules::Graph) -> Value {
        let step = |kind: Name, used: &Value, is_certain: bool| {
            let optional = (!is_certain).then(|| ("optional".into(), Value::Bool(true)));
            cx.dictionary(
                [("kind".into(), Value::text(kind)), ("use".into(), used.clone())].into_iter().chain(optional),
            )
        };
        let mut steps = Vec::from_iter(graph.enhancers.iter().map(|(token, used)| step(*token, used, true)));
        for (call, circumstances) in self.calls.iter().filter(|(call, _)| call.name().starts_with("use")) {
            let given = cx.list(call.arguments().positional.clone()).flatten();
            let is_certain = circumstances.conditions().is_empty() && given.iter().all(|it| it.as_text().is_none());
            let used = given.iter().filter(|it| it.as_text().is_none() && cx.known_router(it).is_none());
            steps.extend(used.map(|it| step(call.name(), it, is_certain)));
        }
        cx.list(steps)
    }

    fn last(&self, method: &str) -> Option<&(Rc<Term>, Circumstances)> {
        self.calls.iter().rfind(|(call, _)| call.name() == method)
    }
}
