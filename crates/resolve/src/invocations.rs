//! Which of the program's own functions call which.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::actor::{enclosing_named, is_named, symbol_on};
use crate::values::{Definition, Frame, Usage};
use crate::{Class, Resolver, Site, Symbol, Value};

/// A call of one named function, by another or by a file's top level.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub from: Option<Symbol>,
    pub to: Symbol,
    pub site: Site,
    /// The callee is one of several that the call may reach, such as the implementations of an interface.
    pub is_one_of_several: bool,
}

/// A function, with the class that it is called on. Its symbol is settled last, as an extractor may yet label it.
type Party = (Rc<Definition>, Option<Rc<Class>>);
type PartyKey = (*const Usage, u64);

struct Seen {
    from: Option<Party>,
    to: Party,
    site: Site,
    is_one_of_several: bool,
}

#[derive(Default)]
pub(crate) struct Invocations {
    seen: FxHashMap<(PartyKey, PartyKey), Seen>,
    /// The activation that is calling each alternative of one callee in turn.
    dispatching: Option<*const Frame>,
}

impl Resolver<'_> {
    /// In order of place.
    pub fn invocations(&self) -> Vec<Invocation> {
        let symbol = |(definition, class): &Party| symbol_on(definition, class.as_ref());
        let invocations = self.invocations.borrow();
        let all = invocations.seen.values().filter_map(|Seen { from, to, site, is_one_of_several }| {
            let (from, to) = (from.as_ref().and_then(symbol), symbol(to)?);
            Some(Invocation { from, to, site: *site, is_one_of_several: *is_one_of_several })
        });
        let mut all: Vec<_> = all.filter(|it| it.from.as_ref() != Some(&it.to)).collect();
        all.sort_by_key(|it| (it.site, it.to.site, it.from.as_ref().map(|from| from.site), it.is_one_of_several));
        all
    }

    pub(crate) fn note_invocation(&self, callee: &Rc<Definition>, this: &Value) {
        let Some(current) = self.frame.borrow().clone().filter(|_| is_named(callee)) else { return };
        let (mut caller, mut site) = (enclosing_named(&current), current.site());
        // What is handed a function calls it for the one who handed it over.
        let is_callee = |it: &Value| it.as_function().is_some_and(|it| Rc::ptr_eq(&it.definition, callee));
        while let Some((outer, line)) = caller.caller.clone().filter(|_| caller.arguments.iter().any(is_callee)) {
            (caller, site) = (enclosing_named(&outer), Site { file: outer.module.file, line });
        }
        // So does one of several instances that are each made with another helper.
        while let Some((outer, line)) = caller.caller.clone().filter(|_| self.is_own_helper(&caller.this, this)) {
            for frame in current.stack().take_while(|it| !Rc::ptr_eq(it, &outer)) {
                frame.must_repeat.set(true);
            }
            (caller, site) = (enclosing_named(&outer), Site { file: outer.module.file, line });
        }
        let key = |definition: &Definition, this: &Value| {
            (Rc::as_ptr(&definition.usage), this.class().map_or(0, |class| class.id()))
        };
        let from = match &caller.definition {
            Some(definition) => key(definition, &caller.this),
            None => (std::ptr::null(), caller.module.file.index() as u64),
        };
        let mut invocations = self.invocations.borrow_mut();
        let is_one_of_several = invocations.dispatching == Some(Rc::as_ptr(&current));
        let seen = invocations.seen.entry((from, key(callee, this))).or_insert_with(|| {
            let from = caller.definition.clone().map(|definition| (definition, caller.this.class().cloned()));
            Seen { from, to: (callee.clone(), this.class().cloned()), site, is_one_of_several }
        });
        if seen.is_one_of_several && !is_one_of_several {
            (seen.site, seen.is_one_of_several) = (site, false);
        }
    }

    /// Whether `instance` was constructed with `helper`, and another of its class with a helper of another class.
    fn is_own_helper(&self, instance: &Value, helper: &Value) -> bool {
        let (Some(class), Some(kind)) = (instance.class(), helper.as_object().and_then(|it| it.class())) else {
            return false;
        };
        let (others, constructed_with) = (class.instances.borrow(), self.constructed_with.borrow());
        let given = |it: &Value| it.id().and_then(|id| constructed_with.get(&id));
        let lacks_kind = |given: &Vec<Value>| given.iter().filter_map(Value::class).all(|it| it.id() != kind.id());
        others.len() > 1
            && given(instance).is_some_and(|all| all.iter().any(|it| it.same(helper)))
            && others.iter().filter_map(given).any(lacks_kind)
    }

    /// A call of an abstract method reaches each implementation, also where they are too many to be evaluated for it.
    pub(crate) fn note_implementations(&self, method: &Definition, this: &Value) {
        let Some((class, name)) = this.class().zip(method.syntax.name).filter(|_| self.loading.get() == 0) else {
            return;
        };
        let current = self.frame.borrow().as_ref().map(Rc::as_ptr);
        let outer = std::mem::replace(&mut self.invocations.borrow_mut().dispatching, current);
        for class in self.descendants(class).into_iter().filter(|it| !self.is_abstract(it)) {
            if let Some(implementation) = self.find_method(&class, &name) {
                self.note_invocation(&implementation.definition, &Value::Class(class));
            }
        }
        self.invocations.borrow_mut().dispatching = outer;
    }

    /// Runs `work`, which calls each alternative of `callee`.
    pub(crate) fn dispatching<T>(&self, callee: &Value, work: impl FnOnce() -> T) -> T {
        let mut targets = callee.alternatives().iter().filter_map(|it| match it {
            Value::Function(function) => Some(function.definition.id),
            other => other.class().map(|class| class.id()),
        });
        let first = targets.next();
        if targets.all(|other| Some(other) == first) {
            return work();
        }
        let current = self.frame.borrow().as_ref().map(Rc::as_ptr);
        let outer = std::mem::replace(&mut self.invocations.borrow_mut().dispatching, current);
        let result = work();
        self.invocations.borrow_mut().dispatching = outer;
        result
    }
}
