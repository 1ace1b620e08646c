//! What a name means in Java: a member that is inherited or lies around it, an import, or a class of its package.

use std::rc::Rc;

use cr_project::paths;
use cr_syntax::{Expr, ImportBinding, Item, Stmt};

use crate::evaluate::Env;
use crate::names::name;
use crate::values::Lazy;
use crate::{Arguments, Class, FileId, Module, Name, Resolver, Value};

/// Those classes of `java.lang` that ordinary code names.
const IMPORTED_ANYWAY: &str = "AutoCloseable Boolean Byte CharSequence Character Class Comparable Deprecated Double Enum \
    Error Exception Float FunctionalInterface IllegalArgumentException IllegalStateException Integer InterruptedException \
    Iterable Long Math Number NumberFormatException Object Process ProcessBuilder Runnable Runtime RuntimeException \
    SafeVarargs Short String StringBuffer StringBuilder SuppressWarnings System Thread ThreadLocal Throwable \
    UnsupportedOperationException Void";

impl Resolver<'_> {
    pub(super) fn declare_java(&self, body: &[Stmt], env: Env) {
        let module = &env.frame.module;
        module.has_run.set(true);
        for statement in body {
            match statement {
                Stmt::Import(import) => match import.binding {
                    ImportBinding::Module { local } => {
                        module.lazy.borrow_mut().insert(local, Lazy::Import { module: import.module, member: None });
                    }
                    _ => module.stars.borrow_mut().push(import.module),
                },
                Stmt::Class(syntax) => {
                    let class = self.define_class(syntax, env);
                    env.scope.slots.set(class.name(), Value::Class(class.clone()));
                    self.declare_nested(&class);
                }
                _ => {}
            }
        }
    }

    fn declare_nested(&self, class: &Rc<Class>) {
        for field in class.syntax().fields.iter().filter(|it| matches!(it.value, Some(Expr::Class(_)))) {
            self.field_value(class, field, &Value::Unknown).class().inspect(|it| self.declare_nested(it));
        }
    }

    /// A container finds the annotated classes of the modules that a service depends on, although nothing imports them.
    pub(super) fn declare_components(&self) {
        let is_annotated = |it: &Stmt| matches!(it, Stmt::Class(class) if !class.decorators.is_empty());
        let has_component =
            |file: &FileId| self.project.summary(*file).is_some_and(|it| it.body.iter().any(is_annotated));
        self.project
            .java_dependencies(self.unit)
            .into_iter()
            .filter(has_component)
            .for_each(|file| drop(self.module(file)));
    }

    pub(super) fn start_java(&self) {
        for class in self.classes().iter().filter(|it| self.owns(it.site().file) && !self.is_excluded(it.site().file)) {
            if class.own_method(name!("main")).is_some_and(|it| it.syntax.is_static) {
                self.invoke(&self.method(&Value::Class(class.clone()), name!("main")), Arguments::default());
            }
        }
    }

    /// A class by its qualified name, or a static member of one.
    pub(super) fn import_java(&self, from: FileId, qualified: &str) -> Value {
        let (start, rest) = match self.project.resolve_java(from, qualified) {
            Some((file, rest)) => (Value::Module(self.module(file)), rest),
            None => {
                let (package, rest) = qualified.split_at(package_in_path(qualified));
                let class = rest.split('.').nth(1).unwrap_or_default();
                let is_generated = self.library.generated_modules.iter().any(|it| class.ends_with(it));
                (Value::Term(self.import(if is_generated { name!("unread") } else { package.into() })), rest)
            }
        };
        rest.split('.').filter(|it| !it.is_empty()).fold(start, |outer, name| self.static_import(&outer, name.into()))
    }

    fn static_import(&self, outer: &Value, name: Name) -> Value {
        match outer.class() {
            Some(class) if self.declarer_of(class, name).is_none() => self.method(outer, name),
            _ => self.member(outer, name),
        }
    }

    pub(super) fn java_name(&self, module: &Rc<Module>, name: Name) -> Value {
        let library = |package: &str| self.term_member(&self.import(package.into()), name);
        let value = match name.as_str() {
            qualified if qualified.contains('.') => self.import_java(module.file, qualified),
            "int" | "long" | "short" | "byte" | "char" | "float" | "double" | "boolean" => library("global"),
            _ if let Some(class) = self.in_own_package(module.file, name) => class,
            _ if let Some(found) = self.through_wildcards(module, name) => found,
            simple if IMPORTED_ANYWAY.split_whitespace().any(|it| it == simple) => library("java.lang"),
            // Lombok declares it.
            "log" => self.term_member(&self.import(name!("org.slf4j")), name!("Logger")),
            simple if !simple.starts_with(char::is_uppercase) => Value::Unknown,
            // It is from one of the packages that are imported whole, or a build writes it.
            simple => {
                let is_generated = self.library.generated_modules.iter().any(|it| simple.ends_with(it));
                let own = self.project.package_of(module.file).unwrap_or_default();
                let stars = module.stars.borrow().clone();
                let foreign = stars
                    .iter()
                    .filter(|it| it.split('.').take(2).ne(own.split('.').take(2)) && package_in_path(it) == it.len());
                foreign
                    .min_by_key(|it| it.starts_with("java."))
                    .filter(|_| !is_generated)
                    .map_or_else(|| library("unread"), |it| library(it))
            }
        };
        module.scope.slots.set(name, value.clone());
        value
    }

    fn in_own_package(&self, from: FileId, name: Name) -> Option<Value> {
        let declares = |file: &FileId| {
            let is_it = |it: &Stmt| matches!(it, Stmt::Class(class) if class.name == Some(name));
            self.project.summary(*file).is_some_and(|it| it.body.iter().any(is_it))
        };
        // A class that is not public may stand in a neighbour's file.
        let beside = || {
            let folder = paths::parent(self.project.path(from));
            let is_hopeless = !name.starts_with(char::is_uppercase) || IMPORTED_ANYWAY.contains(name.as_str());
            let files = self.project.files_under(folder).take_while(|_| !is_hopeless);
            files.filter(|it| paths::parent(self.project.path(*it)) == folder).find(declares)
        };
        let package = self.project.package_of(from).unwrap_or_default();
        let file = self.project.java_class(from, &package, &name, false).or_else(beside)?;
        self.module(file).scope.slots.get(name)
    }

    /// Of a library's package, only what some rule names can be known to be there.
    pub(super) fn through_wildcards(&self, module: &Module, name: Name) -> Option<Value> {
        let stars = module.stars.borrow().clone();
        let own = stars.iter().find_map(|star| self.project.java_class(module.file, star, &name, false));
        own.and_then(|file| self.module(file).scope.slots.get(name)).or_else(|| {
            stars.iter().find_map(|star| match self.import_java(module.file, star) {
                Value::Class(class)
                    if self.declarer_of(&class, name).is_none() && self.find_method(&class, &name).is_none() =>
                {
                    None
                }
                outer @ Value::Class(_) => Some(self.static_import(&outer, name)),
                library => Some(self.member(&library, name)).filter(|it| !it.is_vague()),
            })
        })
    }

    /// The class, ancestor or interface that has this field or nested class.
    pub(super) fn declarer_of(&self, class: &Rc<Class>, name: Name) -> Option<Rc<Class>> {
        let lineage = self.lineage(class);
        let mut all = lineage.classes.iter().chain(lineage.interfaces.iter().filter_map(Value::class));
        all.find(|it| it.field_named(name).is_some()).cloned()
    }

    pub(super) fn inherited_name(&self, name: Name, env: Env) -> Option<Value> {
        let mut around = surroundings(env.frame.class.clone()?, env.frame.this.clone());
        if name.starts_with('<') {
            return Some(
                around
                    .find_map(|(class, this)| self.type_argument(this.class().unwrap_or(&class), name))
                    .unwrap_or_default(),
            );
        }
        around.find_map(|(class, this)| {
            if name.strip_suffix(".this").is_some_and(|it| it == class.short_name()) {
                return Some(self.instance_around(&class, this));
            }
            let Some(declarer) = self.declarer_of(&class, name) else {
                // A field of a library's base class is known only where a rule gives its value.
                let base =
                    self.as_library(&this).filter(|it| it.is_modelled() && name.starts_with(char::is_lowercase))?;
                return Some(self.term_member(&base, name)).filter(|it| it.class().is_some());
            };
            let holder = if declarer.field_named(name)?.is_static {
                Value::Class(declarer)
            } else {
                self.instance_around(&class, this)
            };
            Some(self.member(&holder, name))
        })
    }

    pub(super) fn instance_around(&self, class: &Rc<Class>, this: Value) -> Value {
        if this.as_object().is_some() { this } else { self.assumed_instance(class) }
    }

    /// What a class makes of the type parameter `<Base.T>` of one above it, or else that parameter's bound.
    fn type_argument(&self, actual: &Rc<Class>, parameter: Name) -> Option<Value> {
        let lineage = self.lineage(actual);
        let all = || lineage.classes.iter().chain(lineage.interfaces.iter().filter_map(Value::class));
        let position_in = |it: &Rc<Class>| it.syntax().type_parameters.iter().position(|it| *it == parameter);
        let (declarer, position) = all().find_map(|it| Some((it, position_in(it)?)))?;
        let given = all().find_map(|below| {
            let argument =
                below.syntax().bases.iter().chain(&below.syntax().interfaces).find_map(|written| match written {
                    Expr::Index { object, index, .. } if crate::written_name(object) == declarer.syntax().name => {
                        match &**index {
                            Expr::List(items) => items.get(position),
                            _ => None,
                        }
                    }
                    _ => None,
                })?;
            let (Item::One(argument) | Item::Spread(argument)) = argument;
            Some((below, argument))
        });
        let (written_in, written) = given.unwrap_or((declarer, &declarer.syntax().keywords.get(position)?.1));
        self.acyclic(actual.id(), parameter, || self.evaluate_for(written_in, actual, written))
    }

    /// The classes and interfaces of libraries above a class, with the type arguments that this one gives them.
    pub fn library_bases(&self, class: &Rc<Class>) -> Vec<Value> {
        let lineage = self.lineage(class);
        let all = lineage.classes.iter().chain(lineage.interfaces.iter().filter_map(Value::class));
        let written =
            all.flat_map(|it| it.syntax().bases.iter().chain(&it.syntax().interfaces).map(move |base| (it, base)));
        written.map(|(owner, base)| self.evaluate_for(owner, class, base)).filter(|it| it.as_term().is_some()).collect()
    }
}

/// A class with its instance, and then each that it is written in.
pub(super) fn surroundings(class: Rc<Class>, this: Value) -> impl Iterator<Item = (Rc<Class>, Value)> {
    std::iter::successors(Some((class, this)), |(class, _)| class.outer.borrow().clone())
}

/// It ends before the first name that is no plain word in lower case.
pub(super) fn package_in_path(path: &str) -> usize {
    let is_word = |it: &&str| {
        it.starts_with(|it: char| it.is_ascii_lowercase()) && it.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    let length = path.split('.').take_while(is_word).map(|it| it.len() + 1).sum::<usize>();
    length.checked_sub(1).unwrap_or_else(|| path.find(['.', '(']).unwrap_or(path.len()))
}
