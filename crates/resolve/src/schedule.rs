//! The order of evaluation.
//!
//! 1. [`Resolver::declare`]: the classes and functions of PHP, Go and Java come to exist.
//! 2. [`Resolver::load`]: the top level of every file, entry points first, with all that it calls; or else `main`.
//! 3. [`Resolver::explore`]: callbacks; then each function that nothing has called, with the arguments that its
//!    annotations promise; then once more each function of which a branch was passed over.

mod types_only;

use std::rc::Rc;

use cr_project::{FileId, paths};
use cr_syntax::{FunctionKind, Name, Stmt};
use rustc_hash::FxHashSet;

use crate::actor::heir;
use crate::languages::Definitions;
use crate::values::Definition;
use crate::{Arguments, Circumstances, Class, Function, Resolver, Value};

impl Resolver<'_> {
    /// The unit's own source files in this language.
    pub fn files(&self) -> Vec<FileId> {
        let is_ours = |file: &FileId| self.project.language_of(*file) == Some(self.language);
        self.unit().files.iter().copied().filter(is_ours).collect()
    }

    /// Keeps a file's top level and functions from being evaluated unless something calls them. An extractor that
    /// knows how its framework runs the file, as with a migration, then does that itself.
    pub fn exclude(&self, file: FileId) {
        self.excluded.borrow_mut().insert(file);
    }

    /// Keeps a function from being evaluated, also where the program calls it. Returns whether that is new.
    pub fn hold_back(&self, function: &Function) -> bool {
        !function.definition.usage.is_held_back.replace(true)
    }

    /// Invokes a function that is held back.
    pub fn run_held_back(&self, function: &Rc<Function>) {
        function.definition.usage.is_held_back.set(false);
        self.invoke(&Value::Function(function.clone()), Arguments::default());
        self.hold_back(function);
    }

    pub fn declare(&self) {
        if self.semantics.definitions.precede_code() {
            self.files().into_iter().for_each(|file| drop(self.module(file)));
        }
        self.semantics.typed.iter().for_each(|it| (it.declare)(self));
    }

    pub fn load(&self) {
        self.has_started.set(true);
        for file in self.entry_points_first() {
            if self.is_excluded(file) {
                continue;
            }
            let is_declaration = |it: &Stmt| matches!(it, Stmt::Class(_) | Stmt::Function(_));
            let is_script = || self.project.summary(file).is_some_and(|it| !it.body.iter().all(is_declaration));
            match self.semantics.definitions {
                Definitions::Global if is_script() && !self.has_run(file) => {
                    drop(self.detached(|| self.include(file, &[])))
                }
                _ => drop(self.module(file)),
            }
        }
        self.realise_classes(0);
        self.semantics.typed.iter().for_each(|it| (it.start)(self));
    }

    pub fn explore(&self) {
        self.explored_since.set(self.new_id());
        let summaries = self.files().into_iter().filter_map(|file| self.project.summary(file));
        let called: FxHashSet<Name> = summaries.flat_map(|summary| summary.called.iter().copied()).collect();
        // A function whose name nothing calls is likely a starting point, and will call the others with real arguments.
        let is_start = |it: &Definition| {
            let short = |name: Name| name.rsplit_once('\\').map_or(name, |(_, short)| short.into());
            it.syntax.name.is_none_or(|name| !called.contains(&short(name)))
        };
        // A method that is private, or there to be inherited, is likely called by one that is neither.
        let is_helper = |it: &Definition| {
            it.syntax.is_hidden
                || it.is_method && it.frame.class.as_ref().is_some_and(|class| !self.descendants(class).is_empty())
        };
        let (mut starts, mut others, mut helpers, mut classes) = (0, 0, 0, 0);
        self.run_callbacks(0);
        loop {
            if let Some(definition) = self.definition_at(&mut starts) {
                (!definition.usage.has_run.get() && is_start(&definition)).then(|| self.visit(&definition));
            } else if let Some(definition) = self.definition_at(&mut others) {
                (!definition.usage.has_run.get() && !is_helper(&definition)).then(|| self.visit(&definition));
            } else if let Some(definition) = self.definition_at(&mut helpers) {
                self.visit(&definition);
            } else if classes < self.classes.borrow().len() {
                let first = std::mem::replace(&mut classes, self.classes.borrow().len());
                self.realise_classes(first);
                let new = self.classes.borrow()[first..classes].to_vec();
                new.iter().for_each(|class| self.initialise_fields(class));
                self.run_callbacks(0);
            } else {
                break;
            }
        }
        let mut swept = 0;
        while let Some(definition) = self.definition_at(&mut swept) {
            self.sweep(&definition);
        }
        // Little is evaluated from here on, and the findings need the room.
        self.memos.take();
    }

    /// Runs an extractor's own work between the phases, with a full budget.
    pub fn afresh<T>(&self, work: impl FnOnce() -> T) -> T {
        self.detached(|| {
            let result = work();
            self.report_dropped_values();
            result
        })
    }

    /// Calls a function as a framework would, with the arguments that its annotations promise after the given ones,
    /// and then the callbacks that it leaves.
    pub fn invoke(&self, callee: &Value, arguments: Arguments) -> Value {
        let (circumstances, waiting) = (self.circumstances(), self.callbacks.borrow().len());
        let result = self.detached(|| self.under(circumstances, || self.call(callee, arguments.and_unknown())));
        self.run_callbacks(waiting);
        result
    }

    /// Evaluates the functions at a file's top level that have not run yet, for the sake of what they set up.
    pub fn run_functions_in(&self, file: FileId) {
        let definitions = self.module(file).definitions.borrow().clone();
        definitions.iter().for_each(|definition| self.visit(definition));
    }

    /// Invokes those of one name, of which Go allows several.
    pub fn run_functions_named(&self, file: FileId, name: &str) {
        let definitions = self.module(file).definitions.borrow().clone();
        for definition in definitions.into_iter().filter(|it| it.syntax.name.is_some_and(|it| it == name)) {
            self.invoke(&Value::Function(Rc::new(Function { definition, this: None })), Arguments::default());
        }
    }

    /// Queues a function that code which we cannot see will call, probably after the current code has finished.
    pub(crate) fn defer(&self, function: Rc<Function>) {
        let is_unbound_method = function.definition.is_method && function.this.is_none();
        let is_bodiless = function.syntax().is_abstract && self.semantics.typed.is_some();
        if !(is_unbound_method || is_bodiless || self.loading.get() > 0 && self.is_loading_for_types()) {
            self.callbacks.borrow_mut().push_back((function, self.circumstances()));
        }
    }

    /// Evaluates a function now although no call of it was seen, and then its callbacks.
    pub(crate) fn run_uncalled(&self, function: &Rc<Function>) {
        let waiting = self.callbacks.borrow().len();
        self.detached(|| self.run_assumed(function, true));
        self.run_callbacks(waiting);
    }

    pub(crate) fn run_assumed(&self, function: &Rc<Function>, is_unreferenced: bool) -> Value {
        let mut circumstances = self.circumstances().assuming(&function.definition.usage);
        if is_unreferenced {
            circumstances.uncalled_since = Some(self.new_id());
        }
        self.under(circumstances, || self.run_function(function, Arguments::unknown(), false))
    }

    /// Runs the queued callbacks, except the first `kept`.
    fn run_callbacks(&self, kept: usize) {
        loop {
            let Some((function, circumstances)) = self.callbacks.borrow_mut().remove(kept) else { return };
            let definition = &function.definition;
            // A callback that queues a new closure of itself, as a retry does, would never end.
            let is_repeat = circumstances.assumptions().any(|assumed| Rc::ptr_eq(assumed, &definition.usage));
            if !is_repeat && (!definition.has_run.get() || definition.is_method) {
                self.detached(|| self.under(circumstances, || self.run_assumed(&function, false)));
            }
        }
    }

    fn definition_at(&self, position: &mut usize) -> Option<Rc<Definition>> {
        let definition = self.definitions.borrow().get(*position).cloned()?;
        *position += 1;
        Some(definition)
    }

    fn visit(&self, definition: &Rc<Definition>) {
        let (usage, has_run) = (&definition.usage, definition.usage.has_run.get());
        // A call from an override says nothing of the classes that only inherit the method.
        let is_done = has_run && (!definition.is_method || usage.is_called_directly.get() || !usage.is_called.get());
        if is_done || definition.syntax.is_abstract || !self.is_in_scope(definition) {
            return;
        }
        let function = Rc::new(Function { definition: definition.clone(), this: None });
        let Some(class) = function.class() else { return self.run_uncalled(&function) };
        let is_left = |receiver: &Value| {
            !has_run || heir(definition, receiver.class()).is_some() && definition.spent_on(receiver).runs.get() == 0
        };
        if has_run && (definition.syntax.kind == FunctionKind::Constructor || !self.owns(definition.frame.module.file))
        {
            return;
        }
        for receiver in self.receivers(class, definition).into_iter().filter(is_left).collect::<Vec<_>>() {
            match definition.syntax.kind {
                FunctionKind::Constructor => self.run_callbacks(0),
                _ => self.run_uncalled(&function.bound_to(receiver)),
            }
        }
    }

    fn sweep(&self, definition: &Rc<Definition>) {
        if definition.syntax.is_abstract || !self.is_in_scope(definition) {
            return;
        }
        let mut functions: Vec<_> =
            definition.usage.all_spent().iter().filter_map(|it| it.pruned.borrow().clone()).collect();
        // It was defined in a branch that only a sweep has reached.
        if !definition.usage.has_run.get() {
            functions.push(Rc::new(Function { definition: definition.clone(), this: None }));
        }
        for function in functions {
            let circumstances =
                Circumstances { is_sweep: true, ..Circumstances::default() }.assuming(&definition.usage);
            self.detached(|| self.under(circumstances, || self.run_function(&function, Arguments::unknown(), true)));
            self.run_callbacks(0);
        }
    }

    /// A shared library's function belongs to a service only if the service, or its framework, calls it.
    fn is_in_scope(&self, definition: &Definition) -> bool {
        let file = definition.frame.module.file;
        let is_managed = |class: &Rc<Class>| {
            !class.syntax().decorators.is_empty() && class.is_concrete() && !definition.syntax.is_static
        };
        let is_reached = definition.frame.definition.is_some() || definition.usage.has_run.get();
        // The service has not reached a closure that was made only for the sake of a type.
        let is_for_types = || definition.frame.definition.is_some() && self.was_started_for_types(&definition.frame);
        !self.is_excluded(file)
            && self.project.may_run_uncalled(file, definition.syntax.name.or(definition.label.get()))
            && (self.owns(file)
                || is_reached && !is_for_types()
                || definition.frame.class.as_ref().is_some_and(is_managed))
    }

    pub(crate) fn is_excluded(&self, file: FileId) -> bool {
        self.excluded.borrow().contains(&file)
    }

    /// What a method that nothing calls may be called on: its class, and each subclass that inherits it.
    fn receivers(&self, class: &Rc<Class>, method: &Rc<Definition>) -> Vec<Value> {
        let name = method.syntax.name.unwrap_or_default();
        let inherits =
            |it: &Rc<Class>| self.find_method(it, &name).is_some_and(|it| Rc::ptr_eq(&it.definition, method));
        let mut classes: Vec<_> =
            self.descendants(class).into_iter().filter(|it| !self.is_abstract(it) && inherits(it)).collect();
        let is_only_a_base =
            self.is_abstract(class) || self.semantics.abstract_bases.is_some() && class.instances.borrow().is_empty();
        if classes.is_empty() || !is_only_a_base {
            classes.insert(0, class.clone());
        }
        let receivers = |class: &Rc<Class>| match self.wired_instances(class) {
            _ if method.syntax.is_static || method.syntax.kind == FunctionKind::ClassMethod => {
                vec![Value::Class(class.clone())]
            }
            wired if wired.is_empty() => vec![self.assumed_instance(class)],
            wired => wired,
        };
        classes.iter().flat_map(receivers).collect()
    }

    fn realise_classes(&self, first: usize) {
        for position in first.. {
            let Some(class) = self.classes.borrow().get(position).cloned() else { return };
            if !self.is_excluded(class.site().file) {
                self.realise(&class);
            }
        }
    }

    /// Instance fields are evaluated when they are read. These are the rest, among them methods written as arrows.
    fn initialise_fields(&self, class: &Rc<Class>) {
        let file = class.site().file;
        let have_code = self.semantics.fields_hold_methods || self.semantics.typed.is_some();
        if !have_code || !self.owns(file) || self.is_excluded(file) || !class.is_concrete() {
            return;
        }
        let fields: Vec<_> = class.syntax().fields.iter().filter(|it| !it.is_static && it.value.is_some()).collect();
        if fields.is_empty() {
            return;
        }
        let made = class.instances.borrow().first().cloned();
        let instance = made.unwrap_or_else(|| self.assumed_instance(class));
        fields.iter().for_each(|field| drop(self.member(&instance, field.name)));
    }

    /// Starting where the program starts makes import cycles resolve as they do when it runs.
    fn entry_points_first(&self) -> Vec<FileId> {
        let mut files = self.files();
        files.sort_by_cached_key(|file| {
            let path = self.project.path(*file);
            let stem = paths::file_name(path).split('.').next().unwrap_or_default();
            let rank = self.semantics.entry_points.iter().position(|name| *name == stem);
            let is_front_controller = self.semantics.front_controller == Some(stem);
            (
                !is_front_controller,
                rank.is_none(),
                rank.or(is_front_controller.then_some(0)).map(|_| path.matches('/').count()),
                rank,
                *file,
            )
        });
        files
    }
}
