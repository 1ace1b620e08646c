//! The program's functions, and their activations.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use cr_syntax::{Expr, Line, Name};

use super::{Class, Module, Scope, Slots, Value};
use crate::actor::heir;
use crate::languages::Semantics;
use crate::{Site, SyntaxId};

use crate::visit::Assigned;

/// A function, with the receiver that it was taken from, if any.
pub struct Function {
    pub(crate) definition: Rc<Definition>,
    pub(crate) this: Option<Value>,
}

/// One evaluation of a function's definition: a closure.
pub(crate) struct Definition {
    pub syntax: Arc<cr_syntax::Function>,
    pub scope: Rc<Scope>,
    /// The activation that defined it; for a method, that of its class's body.
    pub frame: Rc<Frame>,
    pub is_method: bool,
    pub id: u64,
    /// Its properties, such as `handler.autoPrefix`.
    pub slots: OnceCell<Rc<Slots>>,
    pub usage: Rc<Usage>,
    /// A name given by an extractor, such as the route of an inline handler.
    pub label: Cell<Option<Name>>,
    pub decorators: OnceCell<Vec<Value>>,
    pub has_run: Cell<bool>,
}

/// What is known of a function's syntax, over all its closures and calls.
#[derive(Default)]
pub(crate) struct Usage {
    pub has_run: Cell<bool>,
    /// On its own class, if it has one.
    pub spent: Rc<Spent>,
    /// On each class that inherits it, by id. To each of them it is a method of its own.
    pub spent_on_heirs: RefCell<BTreeMap<u64, Rc<Spent>>>,
    pub active: Cell<u32>,
    /// The program was seen to call it.
    pub is_called: Cell<bool>,
    /// A branch calls it which the real calls of its caller do not take.
    pub is_passed_over: Cell<bool>,
    /// It was called other than by a method that overrides it.
    pub is_called_directly: Cell<bool>,
    /// It has led to a fact.
    pub has_led_to_fact: Cell<bool>,
    /// It has returned a path, a URL or a query.
    pub gives_address_or_query: Cell<bool>,
    /// What it states may differ from one call to the next.
    pub depends_on_caller: Cell<bool>,
    /// A closure of it has stated a fact for its caller after it had returned, which no memo can show.
    pub acts_through_callback: Cell<bool>,

    /// Only an extractor runs it, as a migration is run.
    pub is_held_back: Cell<bool>,
    pub is_listed: Cell<bool>,
    pub assigned: OnceCell<Box<Assigned>>,
}

/// What the calls of a function have cost, and what they have left out.
#[derive(Default)]
pub(crate) struct Spent {
    pub runs: Cell<u64>,
    pub steps: Cell<u64>,
    /// Those of its steps that were not spent in the functions that it calls.
    pub own_steps: Cell<u64>,

    /// An activation in which part of the body was passed over.
    pub pruned: RefCell<Option<Rc<Function>>>,
}

/// An activation of a function, of a module's top level, or of a class's body.
pub(crate) struct Frame {
    pub module: Rc<Module>,
    pub definition: Option<Rc<Definition>>,
    pub this: Value,
    /// The class in whose text this code stands.
    pub class: Option<Rc<Class>>,
    pub arguments: Vec<Value>,
    /// It has parameters, and its caller is not seen.
    pub has_unseen_arguments: bool,
    pub caller: Option<(Rc<Frame>, Line)>,
    /// The call that its caller was making as it began.
    pub begun_by: Option<SyntaxId>,
    /// The last call that it has begun to make, with the name of the method.
    pub making: Cell<Option<(SyntaxId, Option<Name>)>>,
    pub depth: u32,
    /// The next id, as it began.
    pub began: u64,
    pub line: Cell<Line>,
    pub returned: RefCell<Option<Value>>,
    pub yielded: RefCell<Vec<Value>>,
    /// Every branch is taken, whatever its condition.
    pub takes_every_branch: bool,
    /// The same call must be evaluated again, because its effect depends on who makes it.
    pub must_repeat: Cell<bool>,
    /// What it has acted on for its caller.
    pub subjects: RefCell<Vec<Value>>,
    /// The same call may state something else, so it is evaluated again while that is cheap.
    pub may_differ: Cell<bool>,
}

impl Function {
    pub fn id(&self) -> u64 {
        self.definition.id ^ self.this.as_ref().and_then(Value::id).unwrap_or(0).rotate_left(32)
    }

    pub fn syntax(&self) -> &cr_syntax::Function {
        &self.definition.syntax
    }

    pub fn name(&self) -> Option<Name> {
        self.definition.syntax.name
    }

    pub fn site(&self) -> Site {
        Site { file: self.definition.frame.module.file, line: self.definition.syntax.line }
    }

    /// The class that declares it, if it is a method.
    pub fn class(&self) -> Option<&Rc<Class>> {
        self.definition.frame.class.as_ref().filter(|_| self.definition.is_method)
    }

    /// What it was taken from.
    pub fn receiver(&self) -> Option<&Value> {
        self.this.as_ref()
    }

    /// The same function, called on `this`.
    pub fn bound_to(&self, this: Value) -> Rc<Function> {
        Rc::new(Self { definition: self.definition.clone(), this: Some(this) })
    }

    /// For a nameless closure made by a wrapper such as `catchErrors(handler)`: the function that was wrapped.
    pub fn wrapped(&self) -> Option<Value> {
        let maker = Some(&self.definition.frame).filter(|_| self.name().is_none())?;
        // One that is declared to take only strings and numbers is an option of the maker's.
        let is_plain = |it: &cr_syntax::Parameter| matches!(it.annotation, Some(Expr::Name(name)) if name.starts_with(char::is_lowercase));
        let is_typed = Semantics::of(maker.module.language).typed.is_some();
        let is_option =
            |it: &Function| is_typed && it.syntax().returns.is_some() && it.syntax().parameters.iter().all(is_plain);
        maker.arguments.iter().rfind(|argument| argument.as_function().is_some_and(|it| !is_option(it))).cloned()
    }

    /// What the function that made this closure was handed.
    pub fn maker_arguments(&self) -> &[Value] {
        &self.definition.frame.arguments
    }

    /// Whether it is a nameless closure whose maker was handed `inner`, also as one of its options.
    pub fn was_made_for(&self, inner: &Function) -> bool {
        let is_inner = |it: &Value| it.as_function().is_some_and(|it| Rc::ptr_eq(&it.definition, &inner.definition));
        let holds = |it: &Value| is_inner(it) || it.as_object().is_some_and(|it| it.values().iter().any(is_inner));
        self.name().is_none() && self.definition.frame.arguments.iter().any(holds)
    }

    /// Gives a nameless function a name, so that what it does is told apart from what the code around it does.
    pub fn label(&self, label: &str) {
        if self.name().is_none() && self.definition.label.get().is_none() {
            self.definition.label.set(Some(label.into()));
        }
    }
}

impl Usage {
    pub fn all_spent(&self) -> Vec<Rc<Spent>> {
        [&self.spent].into_iter().chain(self.spent_on_heirs.borrow().values()).cloned().collect()
    }
}

impl Definition {
    pub fn spent_on(&self, this: &Value) -> Rc<Spent> {
        match heir(self, this.class()) {
            Some(class) => self.usage.spent_on_heirs.borrow_mut().entry(class.id()).or_default().clone(),
            None => self.usage.spent.clone(),
        }
    }

    pub fn assigned(&self) -> &Assigned {
        self.usage.assigned.get_or_init(|| Assigned::in_function(&self.syntax).into())
    }
}

impl Frame {
    pub fn is_closure(&self) -> bool {
        self.definition.as_ref().is_some_and(|definition| definition.frame.definition.is_some())
    }

    /// An activation that no function call made.
    pub fn outside_functions(module: Rc<Module>, class: Option<Rc<Class>>, this: Value) -> Self {
        Self {
            module,
            definition: None,
            this,
            class,
            arguments: Vec::new(),
            has_unseen_arguments: false,
            caller: None,
            begun_by: None,
            making: Cell::new(None),
            depth: 0,
            began: 0,
            line: Cell::new(1),
            returned: RefCell::default(),
            yielded: RefCell::default(),
            takes_every_branch: false,
            must_repeat: Cell::new(false),
            subjects: RefCell::default(),
            may_differ: Cell::new(false),
        }
    }

    /// Whether both were given the same strings, classes and collections, as in a retry.
    pub fn has_same_names(&self, other: &Frame) -> bool {
        let is_name = |it: &&Value| {
            matches!(it, Value::Text(_) | Value::Class(_) | Value::Either(_))
                || it.as_object().is_some_and(|it| it.class().is_none())
        };
        self.arguments.iter().filter(is_name).map(Value::identity).eq(other
            .arguments
            .iter()
            .filter(is_name)
            .map(Value::identity))
    }

    /// Whether it was handed a collection that is older than `outer` and that `outer` was not: a part of some finite data.
    pub fn descends_from<'f>(&self, outer: impl Iterator<Item = &'f Rc<Frame>> + Clone, began: u64) -> bool {
        let is_part =
            |it: &&Value| it.as_object().is_some_and(|it| !it.is_assumed() && !it.is_open() && it.id() < began);
        self.arguments
            .iter()
            .filter(is_part)
            .any(|part| !outer.clone().flat_map(|frame| &frame.arguments).any(|it| it.same(part)))
    }

    /// This activation, then its callers.
    pub fn stack(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Frame>> + Clone {
        std::iter::successors(Some(self), |frame| frame.caller.as_ref().map(|(caller, _)| caller))
    }

    pub fn site(&self) -> Site {
        Site { file: self.module.file, line: self.line.get() }
    }
}
