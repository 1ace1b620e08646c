//! Modules: loading, importing and exporting.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cr_project::{FileId, paths};
use cr_syntax::{Export, Import, ImportBinding, Name, Stmt};

use crate::evaluate::Env;
use crate::names::name;
use crate::values::{Exported, Frame, Lazy, ScopeKind};
use crate::{Module, Resolver, Value};

impl Resolver<'_> {
    /// The file as a module, after its top level has been evaluated. A PHP file is only declared: see
    /// [`Resolver::include`].
    pub fn module(&self, file: FileId) -> Rc<Module> {
        let file = self.project.original(file);
        if let Some(known) = self.modules.borrow().get(&file) {
            return known.clone();
        }
        let path = self.project.path(file);
        let folder =
            (Some(paths::file_name(path)) == self.semantics.package_file).then(|| paths::parent(path).to_owned());
        let package = self.semantics.typed.as_ref().and_then(|it| (it.package_of)(self, file));
        let module = self.new_module_in(package, file, folder);
        self.modules.borrow_mut().insert(file, module.clone());
        let body = self.project.summary(file).map_or(&[][..], |summary| &summary.body);
        let frame = Rc::new(Frame::outside_functions(module.clone(), None, Value::Unknown));
        self.detached(|| {
            self.enter(&frame, &module.scope, |env| (self.semantics.run_top_level)(self, body, env));
        });
        module
    }

    /// What `require(specifier)`, or Python's `import_module(specifier)`, gives in `from`.
    pub fn require(&self, from: FileId, specifier: &str) -> Value {
        (self.semantics.imported)(self, self.import_module(from, specifier), None)
    }

    /// What `import * from specifier` gives in `from`: a module of the program, a JSON value, or a library.
    pub fn import_module(&self, from: FileId, specifier: &str) -> Value {
        (self.semantics.import_module)(self, from, specifier)
    }

    /// Everything that a module exports, in order.
    pub fn exports(&self, module: &Rc<Module>) -> Vec<(Name, Value)> {
        let mut names: Vec<Name> = module.exports.borrow().names.clone();
        if self.semantics.variables_are_exported {
            names.extend(module.scope.slots.entries.borrow().iter().map(|(name, _)| *name));
        }
        let mut exports: Vec<_> = names.into_iter().map(|name| (name, self.module_member(module, name))).collect();
        if let Some(Value::Object(object)) = self.commonjs_exports(module) {
            exports.extend(object.entries());
        }
        let stars = module.stars.borrow().clone();
        self.acyclic(module.scope.slots.id, name!("*"), || {
            for star in stars {
                if let Value::Module(inner) = self.import_module(module.file, &star) {
                    exports.extend(self.exports(&inner).into_iter().filter(|(name, _)| name != "default"));
                }
            }
        });
        exports
    }

    /// The file and line at which a module exports a name of its own.
    pub fn export_line(&self, module: &Module, name: &str) -> Option<cr_syntax::Line> {
        self.project.summary(module.file)?.body.iter().find_map(|statement| match statement {
            Stmt::Export(export) => match &**export {
                Export::Local { exported, line, .. } | Export::From { exported, line, .. } => {
                    (exported == name).then_some(*line)
                }
                Export::Default { line, .. } => (name == "default").then_some(*line),
                Export::Star { .. } => None,
            },
            _ => None,
        })
    }

    pub(crate) fn module_member(&self, module: &Rc<Module>, name: Name) -> Value {
        let found = (self.semantics.module_member)(self, module, name);
        found.or_else(|| self.through_library_star(module, name)).unwrap_or_default()
    }

    /// The value of a name that an import or a type alias binds at a module's top level.
    pub(crate) fn imported_variable(&self, module: &Rc<Module>, name: Name) -> Option<Value> {
        let Some(lazy) = module.lazy.borrow().get(&name).copied() else {
            return self.semantics.variables_are_exported.then(|| self.through_stars(module, name)).flatten();
        };
        let cycles = self.cycles.get();
        let value = self.acyclic(module.scope.slots.id, name, || match lazy {
            Lazy::Import { module: specifier, member } => self.imported(module.file, specifier, member),
            Lazy::Alias(position) => self.type_alias(module, position),
            Lazy::Declared { file, position } => {
                self.initialise(module, file, position);
                module.scope.slots.get(name).unwrap_or_default()
            }
        })?;
        // An import is a live binding: one that has no value yet may get it later.
        let is_settled_type = matches!(lazy, Lazy::Alias(_))
            && matches!(value, Value::Unknown | Value::Either(_))
            && self.is_set_up()
            && self.cycles.get() == cycles;
        if value.id().is_some() || value.as_text().is_some() || is_settled_type {
            module.scope.slots.set(name, value.clone());
        }
        Some(value)
    }

    pub(crate) fn run_import(&self, import: &Import, env: Env) {
        let module = &env.frame.module;
        env.frame.line.set(import.line);
        let (local, member) = match import.binding {
            ImportBinding::Module { local } => (local, None),
            ImportBinding::Member { name, local } => (local, Some(name)),
            ImportBinding::None => return drop(self.import_module(module.file, &import.module)),
            ImportBinding::Star => {
                // It overrides what was assigned above it, as local settings do.
                if let Value::Module(source) = self.import_module(module.file, &import.module) {
                    let variables = source.scope.slots.entries.borrow().clone();
                    let public = variables.into_iter().filter(|(name, _)| !name.starts_with('_'));
                    public.for_each(|(name, value)| self.write(&module.scope.slots, name, value));
                }
                return module.stars.borrow_mut().push(import.module);
            }
        };
        if self.semantics.imports_are_hoisted {
            return;
        }
        let is_plain = matches!(env.scope.kind, ScopeKind::Module) && !self.is_conditional(&env.scope.slots);
        if is_plain && !env.scope.slots.has(local) {
            module.lazy.borrow_mut().insert(local, Lazy::Import { module: import.module, member });
        } else if !module.lazy.borrow().contains_key(&local) || !matches!(env.scope.kind, ScopeKind::Module) || is_plain
        {
            self.assign_variable(local, self.imported(module.file, import.module, member), env);
        }
    }

    pub(crate) fn run_export(&self, export: &Export, env: Env) {
        if let Export::Default { value, .. } = export {
            let value = Exported::Value(self.evaluate(value, env));
            env.frame.module.exports.borrow_mut().add(name!("default"), value);
        }
    }

    pub(crate) fn new_module(&self, file: FileId, folder: Option<String>) -> Rc<Module> {
        self.new_module_in(None, file, folder)
    }

    fn new_module_in(&self, package: Option<Rc<Module>>, file: FileId, folder: Option<String>) -> Rc<Module> {
        let scope = self.new_scope(package.as_ref().map(|it| &it.scope), ScopeKind::Module);
        self.track(&scope.slots);
        Rc::new(Module {
            file,
            language: self.language,
            package,
            folder,
            scope,
            lazy: RefCell::default(),
            exports: RefCell::default(),
            stars: RefCell::default(),
            definitions: RefCell::default(),
            setters: RefCell::default(),
            has_run: Cell::new(false),
        })
    }

    pub(crate) fn run_module(&self, body: &[Stmt], env: Env) {
        env.frame.module.has_run.set(true);
        self.loading.set(self.loading.get() + 1);
        self.run_body(body, env);
        self.loading.set(self.loading.get() - 1);
        self.top_level_ended(env.frame.module.file);
    }

    pub(crate) fn imported(&self, from: FileId, specifier: Name, member: Option<Name>) -> Value {
        let module = self.nested(|| self.imported_module(from, specifier));
        module.map(|module| (self.semantics.imported)(self, module, member)).unwrap_or_default()
    }

    fn imported_module(&self, from: FileId, specifier: Name) -> Value {
        if let Some(known) = self.imported_modules.borrow().get(&(from, specifier)) {
            return known.clone();
        }
        let module = self.import_module(from, &specifier);
        // A bundler's aliases are known by then. A library's members may yet be assigned.
        let is_fixed = matches!(module, Value::Module(_)) || module.as_term().is_some_and(|it| it.imported().is_some());
        if is_fixed && self.has_started.get() {
            self.imported_modules.borrow_mut().insert((from, specifier), module.clone());
        }
        module
    }

    pub(crate) fn module_variable(&self, module: &Rc<Module>, name: Name) -> Option<Value> {
        match module.scope.slots.get(name) {
            Some(value) => Some(self.settle(module, name, value)),
            None => self.imported_variable(module, name),
        }
    }

    pub(crate) fn through_stars(&self, module: &Rc<Module>, name: Name) -> Option<Value> {
        let stars = (self.semantics.stars_with)(self, module, name);
        let search = || {
            stars.iter().find_map(|star| match self.nested(|| self.imported_module(module.file, *star))? {
                Value::Module(inner) if self.semantics.variables_are_exported => self.module_variable(&inner, name),
                Value::Module(inner) => (self.semantics.module_member)(self, &inner, name),
                _ => None,
            })
        };
        if stars.is_empty() { None } else { self.acyclic(module.scope.slots.id + (1 << 60), name, search)? }
    }

    /// A name that nothing in the program defines may come from a library that is re-exported whole.
    pub(crate) fn through_library_star(&self, module: &Rc<Module>, name: Name) -> Option<Value> {
        if module.stars.borrow().is_empty() {
            return None;
        }
        let (key, cycles) = ((module.scope.slots.id, name), self.cycles.get());
        if let Some(known) = self.library_stars.borrow().get(&key) {
            return known.clone();
        }
        let stars = (self.semantics.stars_with)(self, module, name);
        let search = || {
            stars.iter().find_map(|star| match self.imported_module(module.file, *star) {
                Value::Module(inner) => self.through_library_star(&inner, name),
                library => Some(self.member(&library, name)).filter(|member| !member.is_vague()),
            })
        };
        let found = self.acyclic(module.scope.slots.id + (1 << 59), name, search)?;
        if self.has_started.get() && self.semantics.imports_are_hoisted && self.cycles.get() == cycles {
            self.library_stars.borrow_mut().insert(key, found.clone());
        }
        found
    }

    fn type_alias(&self, module: &Rc<Module>, position: usize) -> Value {
        let statement = self.project.summary(module.file).and_then(|summary| summary.body.get(position));
        let Some(Stmt::TypeAlias { value, .. }) = statement else { return Value::Unknown };
        let frame = Rc::new(Frame::outside_functions(module.clone(), None, Value::Unknown));
        self.detached(|| self.enter(&frame, &module.scope, |env| self.evaluate(value, env)))
    }
}
