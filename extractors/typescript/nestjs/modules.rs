//! The modules that an application reaches, with their controllers.

use rustc_hash::{FxHashMap, FxHashSet};

use cr_rules::prelude::*;

#[derive(Default)]
pub struct Graph {
    /// Each with the id of its module.
    pub controllers: Vec<(Rc<Class>, u64)>,
    /// What `RouterModule` puts before the paths of a module's controllers, by the module's id.
    pub paths: FxHashMap<u64, Value>,
    /// Something that `RouterModule` is given could not be followed.
    pub has_unseen_paths: bool,
    /// What is provided as `APP_GUARD` and its like, each with that name.
    pub enhancers: Vec<(Name, Value)>,
    /// Each with the last place in the service's own code on the way to it.
    providers: Vec<(Rc<Class>, Option<Site>)>,
    way_in: Option<Site>,
    seen: FxHashSet<u64>,
}

/// The ids of the modules, controllers and providers that some application reaches.
#[derive(Default)]
struct Reached(FxHashSet<u64>);

/// Evaluates the modules of an application that is being made.
pub fn start(cx: &Cx, root: &Value) {
    let graph = Graph::from(cx, root);
    let controllers = graph.controllers.iter().map(|(class, _)| class.id());
    let providers = graph.providers.iter().map(|(class, _)| class.id());
    cx.state::<RefCell<Reached>>().borrow_mut().0.extend(controllers.chain(providers).chain(graph.seen));
    for (class, way_in) in &graph.providers {
        way_in.inspect(|site| cx.adopt(class, *site));
    }
}

/// Whether a call of a library's module, such as `forRoot`, takes effect in this service.
pub fn is_imported(cx: &Cx, call: &Term) -> bool {
    let reached = cx.state::<RefCell<Reached>>();
    cx.owns(call.site().file) || reached.borrow().0.is_empty() || reached.borrow().0.contains(&call.id())
}

/// Guards, interceptors, pipes and filters are used without being listed by a module.
pub fn enhance(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    for class in call.arguments().values().filter_map(Value::class) {
        cx.state::<RefCell<Reached>>().borrow_mut().0.insert(class.id());
        cx.adopt(class, call.site());
    }
    None
}

/// A shared library's index loads all its classes. Those that this service's modules do not reach never run in it.
pub fn exclude_unreached(cx: &Cx) {
    if cx.state::<RefCell<Reached>>().borrow().0.is_empty() {
        return;
    }
    for method in managed_classes(cx).iter().flat_map(|class| cx.methods(class)) {
        cx.function_decorators(&method);
    }
    // Middleware is applied by code that has not run yet.
    let middleware = cx.classes().into_iter().filter(|class| cx.find_method(class, "use").is_some());
    let used = managed_classes(cx).into_iter().chain(middleware).flat_map(|class| cx.ancestry(&class));
    let used: FxHashSet<FileId> = used.map(|class| class.site().file).collect();
    let decorated = cx.classes().into_iter().filter(|class| !class.syntax().decorators.is_empty());
    let files = decorated.map(|class| class.site().file);
    files.filter(|file| !cx.owns(*file) && !used.contains(file)).for_each(|file| cx.exclude(file));
}

/// The classes whose decorators take effect in this service: its own, and those that it takes from a library's module.
pub fn managed_classes(cx: &Cx) -> Vec<Rc<Class>> {
    cx.classes().into_iter().filter(|class| is_managed(cx, class)).collect()
}

pub fn is_managed(cx: &Cx, class: &Class) -> bool {
    class.is_concrete()
        && (cx.owns(class.site().file) || cx.state::<RefCell<Reached>>().borrow().0.contains(&class.id()))
}

/// What the modules that list a class import.
pub fn imports_beside(cx: &Cx, class: &Rc<Class>) -> Vec<Value> {
    let decorators: Vec<Value> = cx.classes().iter().flat_map(|it| cx.class_decorators(it)).collect();
    let modules = cx.of_type(&decorators, cx.type_named("nestjs::Module"));
    let metadata = modules.iter().filter_map(|module| module.arguments().at(0));
    let listing = metadata.filter(|it| {
        ["providers", "controllers"].iter().flat_map(|key| listed(it, key)).any(|it| it.id() == class.id())
    });
    listing.filter_map(|it| it.get("imports")).flat_map(|imports| imports.flatten()).collect()
}

fn listed(metadata: &Value, key: &str) -> Vec<Rc<Class>> {
    let entries = metadata.get(key).unwrap_or_default().flatten();
    entries.iter().filter_map(|entry| entry.get("useClass").as_ref().unwrap_or(entry).class().cloned()).collect()
}

impl Graph {
    pub fn from(cx: &Cx, root: &Value) -> Self {
        let mut graph = Self::default();
        graph.import(cx, root);
        graph
    }

    fn import(&mut self, cx: &Cx, modules: &Value) {
        for module in modules.flatten() {
            if !module.id().is_some_and(|id| self.seen.insert(id)) {
                continue;
            }
            match &module {
                Value::Class(class) => {
                    let declared = cx.of_type(&cx.class_decorators(class), cx.type_named("nestjs::Module"));
                    let outer = self.way_in;
                    self.way_in = Some(class.site()).filter(|site| cx.owns(site.file)).or(outer);
                    declared.iter().filter_map(|it| it.arguments().at(0)).for_each(|it| self.add(cx, it, class.id()));
                    self.way_in = outer;
                }
                Value::Term(call) if cx.has_type(call, cx.type_named("nestjs::Routes")) => {
                    call.arguments().values().for_each(|routes| self.add_routes(cx, routes, &Value::text(""), &[]));
                }
                // A library's module, or a static method that the program's own has from `ConfigurableModuleBuilder`.
                Value::Term(call) => {
                    let imports = call.arguments().values().filter_map(|options| options.get("imports"));
                    imports.chain(call.owner().cloned()).for_each(|it| self.import(cx, &it));
                }
                dynamic => {
                    let class = dynamic.get("module").unwrap_or_default();
                    self.import(cx, &class);
                    self.add(cx, dynamic, class.id().unwrap_or_default());
                }
            }
        }
    }

    fn add(&mut self, cx: &Cx, metadata: &Value, module: u64) {
        self.controllers.extend(listed(metadata, "controllers").into_iter().map(|class| (class, module)));
        self.providers.extend(listed(metadata, "providers").into_iter().map(|class| (class, self.way_in)));
        for provider in metadata.get("providers").unwrap_or_default().flatten() {
            let token = provider.get("provide").and_then(|it| Some(it.as_term()?.name()));
            let used = ["useClass", "useExisting", "useValue"].iter().find_map(|key| provider.get(key));
            self.enhancers.extend(token.filter(|it| it.starts_with("APP_")).zip(Some(used.unwrap_or_default())));
        }
        self.import(cx, &metadata.get("imports").unwrap_or_default());
    }

    /// `within` holds the ids of the routes around these, as one may list itself.
    fn add_routes(&mut self, cx: &Cx, routes: &Value, above: &Value, within: &[u64]) {
        for route in routes.flatten().iter().filter(|it| it.id().is_none_or(|id| !within.contains(&id))) {
            self.has_unseen_paths |= matches!(route, Value::Unknown);
            let parts = [above.clone()].into_iter().chain(route.get("path"));
            let path = cx.join(&cx.list(parts), &Value::text("/"));
            if let Some(module) = route.get("module").as_ref().unwrap_or(route).class() {
                self.paths.insert(module.id(), path.clone());
            }
            self.add_routes(
                cx,
                &route.get("children").unwrap_or(Value::Null),
                &path,
                &[within, route.id().as_slice()].concat(),
            );
        }
    }
}
