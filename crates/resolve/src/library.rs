//! Library values: how they are described, and what happens when the program uses one.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use cr_syntax::{Language, Name};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::languages::Semantics;
use crate::named_calls::NamedCall;
use crate::names::name;
use crate::paths::{Automaton, Move, States};
use crate::values::Slots;
use crate::{Arguments, Class, Limit, PathError, Resolver, Step, Term, Type, Value, builtins, limits};

/// Is given the term that the program has just reached. A value that it returns takes the term's place.
type Hook = Rc<dyn Fn(&Resolver, &Rc<Term>) -> Option<Value>>;
type Injector = Box<dyn Fn(&Resolver, &Injection) -> Option<Value>>;
type Observer = Box<dyn Fn(&Resolver, &UnmodelledCall)>;
type Interceptor = Box<dyn Fn(&Resolver, &Attribute) -> Option<Value>>;

/// The paths that extractors care about, and their hooks.
pub struct Library {
    pub(crate) automaton: Automaton,
    /// The `resolve` that a promise's executor is given.
    pub(crate) promise_resolver: Type,
    hooks: Vec<(Type, Hook)>,
    /// How many of the hooks are the language's own functions.
    built_in: usize,
    hooks_by_states: RefCell<FxHashMap<States, Rc<[Hook]>>>,
    injectors: Vec<Injector>,
    pub(crate) named_calls: Vec<NamedCall>,
    ignored: Vec<String>,
    /// Generic types of libraries that stand for their first argument, and those that hold their last.
    pub(crate) type_wrappers: Vec<&'static str>,
    pub(crate) type_collections: Vec<&'static str>,
    /// Endings of the names of modules that a build writes, and that are therefore often missing.
    pub(crate) generated_modules: Vec<&'static str>,
    interceptors: Vec<Interceptor>,
    observers: Vec<Observer>,
}

/// A call that no path describes, and that is not to the program's own code.
pub struct UnmodelledCall<'a> {
    /// Nothing for a method of something that could not be followed.
    pub callee: Option<&'a Rc<Term>>,
    pub name: Name,
    pub arguments: &'a Arguments,
}

/// A parameter or field that the program's own code gives no value, so that a framework may.
pub struct Injection<'a> {
    pub name: Name,
    pub decorators: &'a [Value],
    /// The annotation, as a type: a class, not an instance of it.
    pub annotation: &'a Value,
    /// The default of a parameter.
    pub default: &'a Value,
    /// The class whose instance receives it.
    pub class: Option<&'a Rc<Class>>,
}

/// A member of one of the program's classes or instances, as it is read or assigned. A metaclass or a descriptor may
/// make more of that than the class's text says.
pub struct Attribute<'a> {
    /// The class or the instance.
    pub holder: &'a Value,
    pub class: &'a Rc<Class>,
    /// Empty for an assignment under a name that is not known.
    pub name: Name,
    pub is_assigned: bool,
}

impl Library {
    /// A library that knows the language's own functions.
    pub fn new(language: Language) -> Result<Self, PathError> {
        let mut automaton = Automaton::default();
        automaton.package_in_path = Semantics::of(language).typed.as_ref().map(|it| it.package_in_path);
        let _default_type = automaton.new_type();
        let mut library = Self {
            promise_resolver: automaton.new_type(),
            automaton,
            hooks: Vec::new(),
            built_in: 0,
            hooks_by_states: RefCell::default(),
            injectors: Vec::new(),
            named_calls: Vec::new(),
            ignored: Vec::new(),
            type_wrappers: Semantics::of(language).type_wrappers.to_vec(),
            type_collections: Semantics::of(language).type_collections.to_vec(),
            generated_modules: Vec::new(),
            interceptors: Vec::new(),
            observers: Vec::new(),
        };
        builtins::install(&mut library, Semantics::of(language))?;
        library.built_in = library.hooks.len();
        Ok(library)
    }

    /// A type that no value has yet.
    pub fn new_type(&mut self) -> Type {
        self.automaton.new_type()
    }

    /// The type of the values at the end of a path. `named` tells which first words are types, not imports.
    pub fn path(&mut self, path: &str, named: &dyn Fn(&str) -> Option<Type>) -> Result<Type, PathError> {
        self.automaton.add(path, named)
    }

    /// Gives every value of the first type the second type too.
    pub fn imply(&mut self, narrow: Type, wide: Type) {
        self.automaton.imply(narrow, wide);
    }

    /// Calls `hook` whenever a call or a member of the program has this type. All hooks run, in the order in which
    /// they were added, and the first value returned counts.
    pub fn on(&mut self, reached: Type, hook: impl Fn(&Resolver, &Rc<Term>) -> Option<Value> + 'static) {
        self.hooks.push((reached, Rc::new(hook)));
    }

    pub fn on_injection(&mut self, injector: impl Fn(&Resolver, &Injection) -> Option<Value> + 'static) {
        self.injectors.push(Box::new(injector));
    }

    /// Calls `interceptor` for each [`Attribute`]. A value that it returns for one that is read takes its place.
    pub fn on_attribute(&mut self, interceptor: impl Fn(&Resolver, &Attribute) -> Option<Value> + 'static) {
        self.interceptors.push(Box::new(interceptor));
    }

    pub fn on_unmodelled_call(&mut self, observer: impl Fn(&Resolver, &UnmodelledCall) + 'static) {
        self.observers.push(Box::new(observer));
    }

    /// Says that an annotation `name[T]` promises a `T`.
    pub fn add_type_wrapper(&mut self, name: &'static str) {
        self.type_wrappers.push(name);
    }

    /// Says that an annotation `name<…, T>` promises a collection of `T`.
    pub fn add_type_collection(&mut self, name: &'static str) {
        self.type_collections.push(name);
    }

    /// Says that a module whose name ends so is the path `unread.name`, whether or not its file is there.
    pub fn add_generated_module(&mut self, ending: &'static str) {
        self.generated_modules.push(ending);
    }

    /// No path leads through this package, or through what lies below this name.
    pub fn ignore(&mut self, package: &str) {
        self.ignored.push(package.to_owned());
    }

    fn states_of_import(&self, name: Name) -> States {
        let covers = |ignored: &String| {
            name.strip_prefix(ignored).is_some_and(|it| {
                it.is_empty()
                    || it.starts_with(['/', '\\'])
                    || self.automaton.package_in_path.is_some() && it.starts_with('.')
            })
        };
        if self.ignored.iter().any(covers) { States::default() } else { self.automaton.import(name) }
    }

    fn hooks(&self, states: States) -> Rc<[Hook]> {
        let matching = || self.hooks.iter().filter(|(reached, _)| self.automaton.contains(states, *reached));
        let mut known = self.hooks_by_states.borrow_mut();
        known.entry(states).or_insert_with(|| matching().map(|(_, hook)| hook.clone()).collect()).clone()
    }
}

impl Resolver<'_> {
    /// The term for a package, or for a PHP class or function.
    pub fn import(&self, name: Name) -> Rc<Term> {
        let mut imports = self.imports.borrow_mut();
        let fresh = || self.new_term(None, Step::Import(name), self.library.states_of_import(name), self.new_id());
        imports.entry(name).or_insert_with(fresh).clone()
    }

    /// Whether the term has the type.
    pub fn has_type(&self, term: &Term, wanted: Type) -> bool {
        self.library.automaton.contains(term.states, wanted)
    }

    /// The value as a term of the given type: itself, or the library class that it extends or is an instance of.
    pub fn as_type(&self, value: &Value, wanted: Type) -> Option<Rc<Term>> {
        self.as_library(value).filter(|term| self.has_type(term, wanted))
    }

    /// The last term of the type on the way to this one, itself included.
    pub fn nearest<'t>(&self, term: &'t Rc<Term>, wanted: Type) -> Option<&'t Rc<Term>> {
        term.chain().find(|term| self.has_type(term, wanted))
    }

    /// Makes a term of the given type that carries `owner`, which [`Term::owner`] finds again on whatever the program
    /// reaches from it.
    pub fn wrap(&self, owner: Value, as_type: Type) -> Value {
        let states = self.library.automaton.set_of(vec![as_type]);
        Value::Term(self.new_term(None, Step::Owner(owner), states, self.new_id()))
    }

    /// What the program has assigned to members of a library value.
    pub fn assigned_to(&self, term: &Term) -> Vec<(Name, Value)> {
        self.term_fields.borrow().get(&term.id).map(|slots| slots.entries.borrow().clone()).unwrap_or_default()
    }

    /// Whether the program has assigned a member of this name to any library value.
    pub fn has_assigned(&self, name: Name) -> bool {
        self.term_field_names.borrow().contains(&name)
    }

    pub(crate) fn fields_of(&self, term: &Term) -> Rc<Slots> {
        self.term_fields.borrow_mut().entry(term.id).or_insert_with(|| Slots::new(self.new_id())).clone()
    }

    pub(crate) fn term_member(&self, term: &Rc<Term>, name: Name) -> Value {
        if term.imported().is_some() && self.semantics.imports_are_hoisted && name == name!("default") {
            return Value::Term(term.clone());
        }
        let assigned = self.term_fields.borrow().get(&term.id).and_then(|slots| slots.get(name));
        // What is read from a file or a server says less than what the path promises.
        if let Some(assigned) = assigned.filter(|value| !value.is_vague()) {
            return assigned;
        }
        let states = self.library.automaton.advance(term.states, Move::Member(name));
        let id = FxBuildHasher.hash_one((term.id, name.as_str())) | (1 << 62);
        self.reach(term, Step::Member(name), states, id)
    }

    pub(crate) fn term_index(&self, term: &Rc<Term>, index: &Value) -> Value {
        match index {
            Value::Text(_) | Value::Unknown | Value::Number(_) => {}
            Value::Term(index) if index.is_call() => {}
            types => {
                let types = types.as_object().filter(|it| it.is_list()).map_or(vec![types.clone()], |it| it.items());
                return Value::Term(self.new_term(Some(term), Step::Generic(types), term.states, term.id));
            }
        }
        let states = self.library.automaton.advance(term.states, Move::UnknownMember);
        self.reach(term, Step::Index(index.clone()), states, self.new_id())
    }

    pub(crate) fn call_term(&self, callee: &Rc<Term>, arguments: Arguments) -> Value {
        if callee.is_call()
            && let Some(applied) = self.applied.borrow_mut().as_mut()
        {
            applied.push(Value::Term(callee.clone()));
        }
        let callbacks: Vec<_> =
            arguments.values().flat_map(Value::alternatives).filter_map(Value::as_function).cloned().collect();
        let automaton = &self.library.automaton;
        let states = automaton.advance(callee.states, Move::Call);
        if callee.length >= limits::TERM_LENGTH {
            self.limit_reached(Limit::Chain);
            return Value::Unknown;
        }
        // A path through code that was not read fits any name.
        if !callee.is_modelled()
            || callee.chain().last().and_then(|root| root.imported()).is_some_and(|it| it == "unread")
        {
            self.note_unmodelled(Some(callee), callee.name(), &arguments);
        }
        let call = self.new_term(Some(callee), Step::Call(Box::new(arguments)), states, self.new_id());
        self.note_library_call(&call);
        let result = self.run_hooks(&call);
        for callback in callbacks {
            let parameter = |position: usize| match automaton.advance(states, Move::Parameter(position)) {
                none if none.is_empty() => Value::Unknown,
                states => Value::Term(self.new_term(Some(&call), Step::Parameter(position), states, self.new_id())),
            };
            let count = callback.syntax().parameters.len();
            let parameters: Vec<Value> = (0..count).map(parameter).collect();
            if parameters.iter().all(Value::is_vague) {
                self.defer(callback);
            } else {
                self.call(&Value::Function(callback), Arguments::of(parameters));
            }
        }
        result.unwrap_or(Value::Term(call))
    }

    /// For a probe, which runs no extractor's hook. Nothing unless it is one of the language's own functions.
    pub(crate) fn call_built_in(&self, callee: &Rc<Term>, arguments: &Arguments) -> Option<Value> {
        let states = self.library.automaton.advance(callee.states, Move::Call);
        self.run_hooks(&self.new_term(Some(callee), Step::Call(Box::new(arguments.clone())), states, self.new_id()))
    }

    /// The instance of a library class that an annotation promises.
    pub(crate) fn typed_term(&self, class: &Rc<Term>) -> Rc<Term> {
        let automaton = &self.library.automaton;
        let states = automaton.union(class.states, automaton.advance(class.states, Move::Call));
        self.new_term(Some(class), Step::Typed, states, self.new_id())
    }

    pub(crate) fn note_unmodelled(&self, callee: Option<&Rc<Term>>, name: Name, arguments: &Arguments) {
        self.library
            .observers
            .iter()
            .filter(|_| !self.is_probing())
            .for_each(|observer| observer(self, &UnmodelledCall { callee, name, arguments }));
    }

    pub(crate) fn inject(&self, injection: &Injection) -> Option<Value> {
        self.library.injectors.iter().find_map(|injector| injector(self, injection))
    }

    pub(crate) fn intercept(&self, holder: &Value, name: Name, is_assigned: bool) -> Option<Value> {
        let attribute = Attribute { holder, class: holder.class()?, name, is_assigned };
        self.library.interceptors.iter().find_map(|interceptor| interceptor(self, &attribute))
    }

    /// A method of something that could not be followed is the path `untyped.name()`. Its hooks must tell by the
    /// arguments whether it is theirs.
    pub(crate) fn call_untyped(&self, name: Name, arguments: &Arguments) -> Option<Value> {
        let (automaton, untyped) = (&self.library.automaton, self.import(name!("untyped")));
        let method = Some(automaton.advance(untyped.states, Move::Member(name))).filter(|states| !states.is_empty())?;
        let callee = self.new_term(Some(&untyped), Step::Member(name), method, self.new_id());
        let step = Step::Call(Box::new(arguments.clone()));
        self.run_hooks(&self.new_term(Some(&callee), step, automaton.advance(method, Move::Call), self.new_id()))
    }

    fn reach(&self, from: &Rc<Term>, step: Step, states: States, id: u64) -> Value {
        if from.length >= limits::TERM_LENGTH {
            self.limit_reached(Limit::Chain);
            return Value::Unknown;
        }
        let term = self.new_term(Some(from), step, states, id);
        self.run_hooks(&term).unwrap_or(Value::Term(term))
    }

    pub(crate) fn run_hooks(&self, term: &Rc<Term>) -> Option<Value> {
        if !term.is_modelled() {
            return None;
        }
        if self.is_probing() {
            let mut own = self.library.hooks[..self.library.built_in].iter();
            return own.find(|(reached, _)| self.has_type(term, *reached)).and_then(|(_, hook)| hook(self, term));
        }
        let (hooks, facts) = (self.library.hooks(term.states), self.facts.get());
        let result = hooks.iter().fold(None, |first, hook| first.or(hook(self, term)));
        if self.facts.get() != facts {
            self.note_cuts_before(term);
        }
        result
    }

    pub(crate) fn new_term(&self, parent: Option<&Rc<Term>>, step: Step, states: States, id: u64) -> Rc<Term> {
        let length = parent.map_or(0, |parent| parent.length + 1);
        Rc::new(Term { id, parent: parent.cloned(), step, states, site: self.site(), length })
    }
}
