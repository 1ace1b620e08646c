//! The modules that an application reaches, with their controllers.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::machinery::prelude::*;

#[derive(Default)]
pub struct Graph {
    /// Each with the id of its module.
    pub controllers: Vec<(Rc<Class>, u64)>,
    /// What `RouterModule` puts before the paths of a module's controllers, by the module's id.
    pub paths: FxHashMap<u64, Value>,
    seen: FxHashSet<u64>,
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
                    let declared = cx.of_type(&cx.class_decorators(class), cx.type_named("Module"));
                    declared.iter().filter_map(|it| it.arguments().at(0)).for_each(|it| self.add(cx, it, class.id()));
                }
                Value::Term(call) if cx.has_type(call, cx.type_named("Routes")) => {
                    call.arguments().values().for_each(|routes| self.add_routes(cx, routes, &Value::text(""), 0));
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
        let listed = metadata.get("controllers").unwrap_or_default().flatten();
        self.controllers.extend(listed.iter().filter_map(Value::class).map(|class| (class.clone(), module)));
        self.import(cx, &metadata.get("imports").unwrap_or_default());
    }

    fn add_routes(&mut self, cx: &Cx, routes: &Value, above: &Value, depth: u32) {
        for route in routes.flatten().iter().filter(|_| depth < 8) {
            let parts = [above.clone()].into_iter().chain(route.get("path"));
            let path = cx.join(&cx.list(parts), &Value::text("/"));
            if let Some(module) = route.get("module").as_ref().unwrap_or(route).class() {
                self.paths.insert(module.id(), path.clone());
            }
            self.add_routes(cx, &route.get("children").unwrap_or(Value::Null), &path, depth + 1);
        }
    }
}
