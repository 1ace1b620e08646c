//! Instances of the program's classes: those that it constructs, and those that annotations promise.

use std::rc::Rc;

use cr_syntax::ClassKind;

use super::Env;
use crate::paths::{Move, States};
use crate::{Arguments, Class, Function, Object, Resolver, Shape, Step, Term, Value, limits};

/// An interface with more implementations than this stands for none of them in particular.
const IMPLEMENTATIONS: usize = 4;

impl Resolver<'_> {
    pub(crate) fn construct(&self, class: &Rc<Class>, arguments: Arguments) -> Value {
        let object = self.new_object(Shape::Instance(class.clone()));
        self.track(&object.slots);
        let this = Value::Object(object.clone());
        let given: Vec<_> =
            arguments.values().filter(|it| it.class().is_some() || it.as_str().is_some()).cloned().collect();
        let made_for = given.iter().filter(|it| it.as_object().is_none()).map(Value::identity).collect::<Vec<_>>();
        if !given.is_empty() {
            self.constructed_with.borrow_mut().insert(object.id(), given);
        }
        self.run_constructor(&object, &self.lineage(class).classes, arguments);
        let is_guessed = self.circumstances.borrow().is_sweep();
        let mut instances = class.instances.borrow_mut();
        let is_new = !is_guessed && is_wired(&this) && class.made_for.borrow_mut().insert(made_for);
        if is_new || instances.len() < limits::FREE_INSTANCES && !is_guessed {
            instances.push(this.clone());
        }
        this
    }

    /// One for which no constructor has run.
    pub fn blank_instance(&self, class: &Rc<Class>) -> Value {
        let object = self.new_object(Shape::Instance(class.clone()));
        self.track(&object.slots);
        Value::Object(object)
    }

    pub(crate) fn construct_super(&self, arguments: Arguments, env: Env) {
        if let Some(object) = env.frame.this.as_object() {
            self.run_constructor(object, &self.classes_above(env), arguments);
        }
    }

    /// The classes in which `super` looks.
    pub(crate) fn classes_above(&self, env: Env) -> Vec<Rc<Class>> {
        let (Some(written), Some(actual)) = (&env.frame.class, env.frame.this.class()) else { return Vec::new() };
        self.lineage(actual).classes.iter().skip_while(|class| class.id() != written.id()).skip(1).cloned().collect()
    }

    fn run_constructor(&self, object: &Rc<Object>, classes: &[Rc<Class>], arguments: Arguments) {
        if self.semantics.typed.as_ref().is_some_and(|it| (it.fill)(self, object, classes, &arguments)) {
            return;
        }
        let this = Value::Object(object.clone());
        if let Some(constructor) = constructor_in(classes) {
            self.call(&Value::Function(constructor.bound_to(this)), arguments);
            return;
        }
        let Some(class) = object.class() else { return };
        let library = self.library_class(class, this);
        if self.semantics.generated_constructors {
            // A data class or a model, whose generated constructor takes its fields.
            let fields =
                classes.iter().rev().flat_map(|class| &class.syntax.fields).filter(|it| it.annotation.is_some());
            let positional = fields.map(|field| field.name).zip(arguments.positional.iter().cloned());
            for (name, value) in positional.chain(arguments.named.iter().cloned()) {
                object.slots.set(name, value);
            }
            object.open.set(arguments.more_named);
        }
        if let Some(library) = library {
            let constructed = self.call_term(&library, arguments);
            object.base.replace(constructed.as_term().cloned());
        }
    }

    /// The instance that a parameter annotated with this class has. With dependency injection there is one of each
    /// service, so one that the program wires up by hand is the best witness of what it holds.
    pub(crate) fn promised_instance(&self, class: &Rc<Class>) -> Value {
        if class.syntax.kind == ClassKind::Enum {
            return Value::Unknown;
        }
        let candidates = if self.is_abstract(class) {
            let mut concrete: Vec<_> = self.descendants(class).into_iter().filter(|it| !self.is_abstract(it)).collect();
            // A framework implements an interface that is marked for it. The program's own class is then a stand-in.
            let is_marked =
                || self.class_decorators(class).iter().any(|it| it.as_term().is_some_and(|it| it.is_modelled()));
            if self.semantics.typed.is_some() && class.syntax.kind == ClassKind::Interface && is_marked() {
                concrete.insert(0, class.clone());
            }
            if (1..=IMPLEMENTATIONS).contains(&concrete.len()) { concrete } else { vec![class.clone()] }
        } else {
            vec![class.clone()]
        };
        Value::either(candidates.iter().map(|class| {
            let wired = self.wired_instances(class);
            if (1..=IMPLEMENTATIONS).contains(&wired.len()) {
                Value::either(wired)
            } else {
                self.assumed_instance(class)
            }
        }))
    }

    /// The instances that the program has constructed and given a library object or another instance.
    pub(crate) fn wired_instances(&self, class: &Class) -> Vec<Value> {
        let lineage = class.lineage.borrow();
        let mut classes = lineage.iter().flat_map(|it| &it.classes);
        // Decorated fields are a framework's to fill, as those of a row are. The program's own instances are but examples.
        let is_filled = |it: &Rc<Class>| it.syntax.fields.iter().any(|field| !field.decorators.is_empty());
        let is_service = !class.instances.borrow().is_empty()
            && (self.semantics.typed.is_some() || classes.clone().any(|it| it.own_constructor().is_some()))
            && !classes.any(is_filled);
        class.instances.borrow().iter().filter(|it| is_service && is_wired(it)).cloned().collect()
    }

    /// Whether the class is only there to be extended.
    pub fn is_abstract(&self, class: &Rc<Class>) -> bool {
        let markers = self.semantics.abstract_bases.unwrap_or_default();
        let is_marker = |base: &Value| base.as_term().is_some_and(|it| markers.contains(&it.name().as_str()));
        !class.is_concrete() || !markers.is_empty() && self.lineage(class).bases.iter().any(is_marker)
    }

    /// The one instance that stands for those which we do not see being made. Its constructor has been given what its
    /// annotations promise.
    pub fn assumed_instance(&self, class: &Rc<Class>) -> Value {
        if let Some(known) = &*class.assumed.borrow() {
            return known.clone();
        }
        let object = self.new_object(Shape::Assumed(class.clone()));
        self.track(&object.slots);
        let this = Value::Object(object);
        class.assumed.replace(Some(this.clone()));
        if let Some(constructor) = constructor_in(&self.lineage(class).classes) {
            self.nested(|| self.detached(|| self.run_assumed(&constructor.bound_to(this.clone()), false)));
        }
        this
    }

    /// Says that a framework may have given a field of those instances another value than the class starts it with.
    pub fn overwrite_assumed(&self, class: &Rc<Class>, field: crate::Name, change: impl FnOnce(Value) -> Value) {
        let instance = self.assumed_instance(class);
        let value = change(self.member(&instance, field));
        instance.as_object().inspect(|it| _ = it.slots.set(field, value));
    }

    /// The value as a library's: a term itself, or a class or instance seen as the library class that it extends.
    pub fn as_library(&self, value: &Value) -> Option<Rc<Term>> {
        match value {
            Value::Term(term) => Some(term.clone()),
            Value::Class(class) => self.library_class(class, value.clone()),
            Value::Object(object) => {
                let class = self.library_class(object.class()?, value.clone())?;
                let automaton = &self.library.automaton;
                let states = automaton.union(class.states, automaton.advance(class.states, Move::Call));
                let constructed = object.base.borrow().clone();
                let id = constructed.as_ref().map_or(object.id(), |term| term.id);
                let parent = constructed.or_else(|| class.parent.clone());
                Some(self.new_term(parent.as_ref(), Step::Owner(value.clone()), states, id))
            }
            _ => None,
        }
    }

    fn library_class(&self, class: &Rc<Class>, owner: Value) -> Option<Rc<Term>> {
        let lineage = self.lineage(class);
        let base = lineage.libraries.iter().rfind(|term| term.is_modelled()).or(lineage.libraries.first())?;
        let states = lineage.libraries.iter().map(|term| term.states);
        let states = states.fold(States::default(), |all, more| self.library.automaton.union(all, more));
        Some(self.new_term(Some(base), Step::Owner(owner), states, class.id()))
    }
}

fn constructor_in(classes: &[Rc<Class>]) -> Option<Rc<Function>> {
    let definition = classes.iter().find_map(|class| class.own_constructor())?;
    Some(Rc::new(Function { definition, this: None }))
}

fn is_wired(instance: &Value) -> bool {
    let is_handle = |value: &Value| value.class().is_some() || value.as_term().is_some_and(|it| it.is_modelled());
    let holds_handle = |(_, field): &(_, Value)| field.alternatives().iter().any(is_handle);
    instance.as_object().is_some_and(|it| it.slots.entries.borrow().iter().any(holds_handle))
}
