//! Go's packages. A file has its imports, and shares all that it declares with the others of its folder.

use std::rc::Rc;

use cr_project::paths;
use cr_syntax::{ClassKind, ImportBinding, Pattern, Stmt};
use rustc_hash::FxHashSet;

use crate::evaluate::Env;
use crate::names::name;
use crate::values::{Frame, Lazy, ScopeKind};
use crate::{Arguments, FileId, Function, Module, Name, Resolver, Value};

/// The systems that a service is not built for. Their files do not take a name from the others.
const OTHER_SYSTEMS: [&str; 5] = ["_windows.go", "_plan9.go", "_js.go", "_wasm.go", "_darwin.go"];

impl Resolver<'_> {
    pub(super) fn go_package(&self, file: FileId) -> Rc<Module> {
        let folder = paths::parent(self.project.path(file));
        let known = self.packages.borrow().get(folder).cloned();
        known.unwrap_or_else(|| {
            let package = self.new_module(file, Some(folder.to_owned()));
            self.packages.borrow_mut().insert(folder.to_owned(), package.clone());
            package
        })
    }

    /// Evaluates nothing: a variable gets its value when it is first read.
    pub(super) fn declare_go(&self, body: &[Stmt], env: Env) {
        let module = &env.frame.module;
        let Some(package) = &module.package else { return };
        let yields = OTHER_SYSTEMS.iter().any(|end| self.project.path(module.file).ends_with(end));
        let declare = |name: Option<Name>, value| {
            name.filter(|it| !(yields && package.scope.slots.has(*it))).map(|it| package.scope.slots.set(it, value));
        };
        module.has_run.set(true);
        for (position, statement) in body.iter().enumerate() {
            match statement {
                Stmt::Import(import) => match import.binding {
                    ImportBinding::Module { local } => {
                        module.lazy.borrow_mut().insert(local, Lazy::Import { module: import.module, member: None });
                    }
                    ImportBinding::Star => module.stars.borrow_mut().push(import.module),
                    _ => {}
                },
                Stmt::Function(function) => declare(function.name, self.define_function(function, env)),
                Stmt::Class(class) if class.kind != ClassKind::Trait => {
                    declare(class.name, Value::Class(self.define_class(class, env)));
                }
                Stmt::Declare(variable) => {
                    let declared = Lazy::Declared { file: module.file, position };
                    package.lazy.borrow_mut().extend(names_in(&variable.pattern).into_iter().map(|it| (it, declared)));
                }
                _ => {}
            }
        }
        self.once(package.scope.slots.id, name!("#declared"), || {
            let files = Vec::from_iter(self.files_of(package).map(|file| self.module(file)));
            files.iter().for_each(|file| self.add_methods(file, package));
        });
    }

    fn add_methods(&self, file: &Rc<Module>, package: &Module) {
        for statement in self.project.summary(file.file).iter().flat_map(|it| &it.body) {
            if let Stmt::Class(part) = statement
                && part.kind == ClassKind::Trait
                && let Some(Value::Class(class)) = part.name.and_then(|it| package.scope.slots.get(it))
            {
                let frame =
                    Rc::new(Frame::outside_functions(file.clone(), Some(class.clone()), Value::Class(class.clone())));
                let env = Env { frame: &frame, scope: &file.scope };
                class.methods.borrow_mut().extend(part.methods.iter().map(|method| self.define(method, true, env)));
            }
        }
    }

    fn files_of(&self, package: &Module) -> impl Iterator<Item = FileId> {
        let all = self.project.go_package(package.folder.as_deref().unwrap_or_default());
        all.iter().copied().filter(|file| self.project.summary(*file).is_some())
    }

    /// Evaluates a declaration at the top level of one of the package's files.
    pub(crate) fn initialise(&self, package: &Module, file: FileId, position: usize) {
        let Some(statement @ Stmt::Declare(declare)) = self.project.summary(file).and_then(|it| it.body.get(position))
        else {
            return;
        };
        let module = self.module(file);
        let scope = self.new_scope(Some(&module.scope), ScopeKind::Block);
        let frame = Rc::new(Frame::outside_functions(module, None, Value::Unknown));
        self.setting_up(|| self.enter(&frame, &scope, |env| self.run_body(std::slice::from_ref(statement), env)));
        for name in names_in(&declare.pattern) {
            package.lazy.borrow_mut().remove(&name);
            if !package.scope.slots.has(name) {
                package.scope.slots.set(name, scope.slots.get(name).unwrap_or_default());
            }
        }
        scope.slots.clear();
    }

    fn setting_up<T>(&self, work: impl FnOnce() -> T) {
        self.loading.set(self.loading.get() + 1);
        self.detached(work);
        self.loading.set(self.loading.get() - 1);
    }

    /// The unit's packages and all that they import, each after those that it imports.
    pub(super) fn imported_packages(&self) -> Vec<Rc<Module>> {
        let (mut ordered, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = Vec::from_iter(self.files().into_iter().rev().map(|file| (file, false)));
        while let Some((file, is_due)) = pending.pop() {
            let Some(package) = self.module(file).package.clone() else { continue };
            if is_due {
                ordered.push(package);
            } else if seen.insert(package.scope.slots.id) {
                pending.push((file, true));
                for file in self.files_of(&package) {
                    let imports = self.project.summary(file).into_iter().flat_map(|it| &it.dependencies);
                    pending.extend(
                        imports
                            .filter_map(|path| Some((self.first_read(self.project.resolve_go(file, path)?)?, false))),
                    );
                }
            }
        }
        ordered
    }

    fn first_read(&self, files: &[FileId]) -> Option<FileId> {
        files.iter().copied().find(|file| self.project.summary(*file).is_some())
    }

    /// As a program starts: each package's variables, then its `init` functions, and last `main`.
    pub(super) fn start_go(&self) {
        let packages = self.imported_packages();
        let named = |package: &Module, wanted: Name| {
            let all = package.definitions.borrow().clone().into_iter();
            let found = all.filter(move |it| {
                !it.is_method && it.syntax.name == Some(wanted) && !self.is_excluded(it.frame.module.file)
            });
            found.map(|definition| Value::Function(Rc::new(Function { definition, this: None })))
        };
        for package in &packages {
            for file in
                self.files_of(package).filter(|it| !self.project.is_generated_code(*it) && !self.is_excluded(*it))
            {
                for (position, statement) in self.project.summary(file).into_iter().flat_map(|it| &it.body).enumerate()
                {
                    let Stmt::Declare(declare) = statement else { continue };
                    if names_in(&declare.pattern).iter().all(|it| package.lazy.borrow().contains_key(it)) {
                        self.initialise(package, file, position);
                    }
                }
            }
            named(package, name!("init")).for_each(|init| self.setting_up(|| self.call(&init, Arguments::default())));
        }
        for package in packages.iter().filter(|it| self.owns(it.file)) {
            named(package, name!("main")).for_each(|main| drop(self.invoke(&main, Arguments::default())));
        }
    }

    pub(super) fn import_go(&self, from: FileId, path: &str) -> Value {
        let Some(files) = self.project.resolve_go(from, path) else {
            return Value::Term(self.import(without_version(path).as_str().into()));
        };
        let package = self.first_read(files).and_then(|file| self.module(file).package.clone());
        package.map_or_else(|| Value::Term(self.import(name!("unread"))), Value::Module)
    }

    /// What no file declares is in one that a build writes.
    pub(super) fn package_member(&self, module: &Rc<Module>, name: Name) -> Value {
        let found = self.module_variable(module.package.as_ref().unwrap_or(module), name);
        found.unwrap_or_else(|| self.term_member(&self.import(name!("unread")), name))
    }

    /// A name that neither a function nor the file's imports have bound so far.
    pub(super) fn go_name(&self, file: &Rc<Module>, name: Name) -> Option<Value> {
        if let Some(value) = self.module_variable(file.package.as_ref()?, name) {
            return Some(value);
        }
        if name == name!("#tag") {
            return Some(Value::Term(self.import(name!("tag"))));
        }
        if name.starts_with(char::is_uppercase) {
            let stars = file.stars.borrow().clone();
            let mut members = stars.iter().map(|star| self.member(&self.import_go(file.file, star), name));
            return members.find(|it| !it.is_vague()).or_else(|| Some(self.package_member(file, name)));
        }
        let local = name.strip_suffix('.').map_or(name, Name::from);
        // A package need not have the name of its folder.
        let declares_it = |path: &&Name| {
            let first = self.project.resolve_go(file.file, path).and_then(|files| self.first_read(files));
            first.and_then(|it| self.project.package_of(it)) == Some(local)
        };
        let by_clause = || {
            self.project
                .summary(file.file)?
                .dependencies
                .iter()
                .find(declares_it)
                .map(|it| self.import_go(file.file, it))
        };
        let value = self.imported_variable(file, local).or_else(by_clause);
        let value = value.unwrap_or_else(|| self.term_member(&self.import(name!("global")), name));
        file.scope.slots.set(name, value.clone());
        Some(value)
    }
}

fn names_in(pattern: &Pattern) -> Vec<Name> {
    match pattern {
        Pattern::Name(name) => vec![*name],
        Pattern::List { items, .. } => items.iter().flat_map(names_in).collect(),
        _ => Vec::new(),
    }
}

/// One rule serves every major version of a module.
pub fn without_version(path: &str) -> String {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok_and(|it| it > 1));
    let plain = |part| {
        str::rsplit_once(part, '.')
            .filter(|it| path.starts_with("gopkg.in/") && it.1.starts_with('v'))
            .map_or(part, |it| it.0)
    };
    Vec::from_iter(path.split('/').filter(|it| !is_version(it)).map(plain)).join("/")
}

/// It ends at the first dot after its last slash.
pub(super) fn package_in_path(path: &str) -> usize {
    let last = path.rfind('/').unwrap_or(0);
    path[last..].find(['.', '(']).map_or(path.len(), |at| last + at)
}
