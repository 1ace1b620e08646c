//! PHP's global classes, functions and constants, and its `require`.

use std::rc::Rc;

use cr_project::{FileId, paths};
use cr_syntax::{Expr, Global, GlobalKind, Language, Name, Stmt};

use crate::evaluate::Env;
use crate::names::name;
use crate::values::{Frame, ScopeKind};
use crate::{Limit, Resolver, Value, limits};

/// No constant has this name.
const VARIABLES: &str = "$GLOBALS";

impl Resolver<'_> {
    /// The class with this qualified name: the program's, or else a library's.
    pub fn php_class(&self, name: &str) -> Value {
        let global =
            Global { kind: GlobalKind::Class, name: name.trim_start_matches('\\').into(), has_fallback: false };
        self.global(&global, self.site().file)
    }

    /// Gives a value to the name of a class whose text is not read, as one that a build generates.
    pub fn stand_in_for_php_class(&self, name: &str, value: Value) {
        self.globals.borrow_mut().insert((GlobalKind::Class, name.into()), value);
    }

    /// Gives a value to a constant, or to a global variable if the name starts with `$`.
    pub fn define_php(&self, name: &str, value: Value) {
        let (name, value) = match name.strip_prefix('$') {
            Some(variable) => {
                let earlier = self.global_variables().unwrap_or(Value::Null);
                (VARIABLES, self.merged(&[earlier, self.dictionary([(variable.into(), value)])]))
            }
            None => (name, value),
        };
        self.globals.borrow_mut().insert((GlobalKind::Constant, name.into()), value);
    }

    /// Those that [`Self::define_php`] was given, as a dictionary.
    pub(super) fn global_variables(&self) -> Option<Value> {
        self.globals.borrow().get(&(GlobalKind::Constant, VARIABLES.into())).cloned()
    }

    /// The program's function with this qualified name.
    pub fn php_function(&self, name: &str) -> Option<Value> {
        let found = self.declared_php(GlobalKind::Function, name.trim_start_matches('\\').into(), self.site().file);
        found.filter(|it| it.as_function().is_some())
    }

    /// Makes the classes and functions of a file a library's, as where a framework is committed with its application.
    pub fn take_for_library(&self, file: FileId) {
        self.exclude(file);
        self.project.summary(file).inspect(|summary| self.import_all(&summary.body));
    }

    fn import_all(&self, body: &[Stmt]) {
        for statement in body {
            let (kind, name) = match statement {
                Stmt::Class(class) => (GlobalKind::Class, class.name.unwrap_or_default()),
                Stmt::Function(function) => (GlobalKind::Function, function.name.unwrap_or_default()),
                Stmt::If(branch) => {
                    self.import_all(&branch.then);
                    self.import_all(&branch.otherwise);
                    continue;
                }
                _ => continue,
            };
            self.globals.borrow_mut().insert((kind, name), Value::Term(self.import(name)));
        }
    }

    /// A class, also where it is given as a string.
    pub fn as_named_class(&self, value: &Value) -> Value {
        match value.as_str() {
            Some(name) if self.semantics.names_are_callables => self.php_class(name),
            _ => value.clone(),
        }
    }

    /// Evaluates a PHP file as `require` does, with these variables in scope, and gives what it returns.
    pub fn include(&self, file: FileId, variables: &[(&str, Value)]) -> Value {
        let module = self.module(file);
        let scope = self.new_scope(Some(&module.scope), ScopeKind::Function);
        variables.iter().for_each(|(name, value)| drop(scope.slots.set((*name).into(), value.clone())));
        let frame = Rc::new(Frame::outside_functions(module, None, Value::Unknown));
        self.run_included(file, Env { frame: &frame, scope: &scope })
    }

    /// Whether the file's top level has been evaluated.
    pub fn has_run(&self, file: FileId) -> bool {
        self.modules.borrow().get(&self.project.original(file)).is_some_and(|module| module.has_run.get())
    }

    pub(crate) fn evaluate_include(&self, path: &Value, once: bool, env: Env) -> Value {
        path.map(|path| {
            let folder = paths::parent(self.project.path(env.frame.module.file));
            let relative = |base: &str| self.project.file(&paths::join(base, path.as_str()?));
            match self.file_at(path).or_else(|| relative(folder)).or_else(|| relative(&self.unit().base)) {
                Some(file) if !(once && self.has_run(file)) => self.run_included(file, env),
                _ => Value::Unknown,
            }
        })
    }

    fn run_included(&self, file: FileId, includer: Env) -> Value {
        let Some(summary) = self.project.summary(file).filter(|it| it.language == Language::Php) else {
            return Value::Unknown;
        };
        let module = self.module(file);
        let caller = self.frame.borrow().as_ref().map(|frame| (frame.clone(), frame.line.get()));
        let depth = caller.as_ref().map_or(0, |(frame, _)| frame.depth + 1);
        if depth >= limits::CALL_DEPTH {
            self.limit_reached(Limit::CallDepth);
        }
        if depth >= limits::CALL_DEPTH || self.is_out_of_steps() {
            return Value::Unknown;
        }
        module.has_run.set(true);
        let (this, class) = (includer.frame.this.clone(), includer.frame.class.clone());
        let frame = Rc::new(Frame { caller, depth, ..Frame::outside_functions(module.clone(), class, this) });
        self.acyclic(module.scope.slots.id, name!("include"), || {
            self.loading.set(self.loading.get() + 1);
            self.enter(&frame, includer.scope, |env| self.run_body(&summary.body, env));
            self.loading.set(self.loading.get() - 1);
        });
        frame.returned.take().unwrap_or_default()
    }

    /// Defines the classes and functions of a file, which exist without its top level being run.
    pub(crate) fn declare_php(&self, body: &[Stmt], env: Env) {
        for statement in body {
            let (kind, name, value) = match statement {
                Stmt::Class(class) => (GlobalKind::Class, class.name, Value::Class(self.define_class(class, env))),
                Stmt::Function(function) => (GlobalKind::Function, function.name, self.define_function(function, env)),
                Stmt::If(branch) => {
                    self.declare_php(&branch.otherwise, env);
                    self.declare_php(&branch.then, env);
                    continue;
                }
                _ => continue,
            };
            env.scope.slots.set(declared_as(kind, name.unwrap_or_default()), value);
        }
    }

    pub(crate) fn global(&self, global: &Global, from: FileId) -> Value {
        let key = (global.kind, global.name);
        if let Some(known) = self.globals.borrow().get(&key) {
            return known.clone();
        }
        let mut names = [global.name].into_iter().chain(global.fallback());
        let value = names.find_map(|name| self.declared_php(global.kind, name, from)).unwrap_or_else(|| {
            let library = self.import(global.fallback().unwrap_or(global.name));
            self.php_constant(global.kind, library.name()).unwrap_or(Value::Term(library))
        });
        if global.kind != GlobalKind::Constant || !value.is_vague() {
            self.globals.borrow_mut().insert(key, value.clone());
        }
        value
    }

    fn declared_php(&self, kind: GlobalKind, name: Name, from: FileId) -> Option<Value> {
        if let Some(known) = self.globals.borrow().get(&(kind, name)) {
            return Some(known.clone());
        }
        let file = self.project.resolve_php(from, kind, name)?;
        let module = self.module(file);
        if kind != GlobalKind::Constant {
            return module.scope.slots.get(declared_as(kind, name));
        }
        let value = constant_in(&self.project.summary(file)?.body, name)?;
        let frame = Rc::new(Frame::outside_functions(module.clone(), None, Value::Unknown));
        self.acyclic(0, name, || self.detached(|| self.enter(&frame, &module.scope, |env| self.evaluate(value, env))))
    }

    fn php_constant(&self, kind: GlobalKind, name: Name) -> Option<Value> {
        match (kind, name.as_str()) {
            (GlobalKind::Constant, "DIRECTORY_SEPARATOR") => Some(Value::text("/")),
            (GlobalKind::Constant, "PHP_EOL") => Some(Value::text("\n")),
            _ => None,
        }
    }
}

/// A key that no variable has. Classes and functions are found in any case.
fn declared_as(kind: GlobalKind, name: Name) -> Name {
    Name::from(&format!("{kind:?} {}", name.to_ascii_lowercase()))
}

fn constant_in(body: &[Stmt], wanted: Name) -> Option<&Expr> {
    body.iter().find_map(|statement| match statement {
        Stmt::Constant { name, value } if *name == wanted => Some(&**value),
        Stmt::If(branch) => constant_in(&branch.then, wanted).or_else(|| constant_in(&branch.otherwise, wanted)),
        _ => None,
    })
}
