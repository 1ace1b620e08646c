//! The state of a rule while it is applied.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cr_grounding::{FactKind, Flag, ReviewCode};
use cr_resolve::{Class, Name, Site, Type, Value};

use crate::format::{Bindings, Expression, Pack};
use crate::kit::Cx;

/// Steps and calls of functions in one application of a rule.
const STEPS: u32 = 2_000_000;

/// One of the pack's own functions that is under way, with its arguments.
type OpenCall = (&'static str, Vec<Option<Value>>);

/// One application of a rule.
pub struct Run<'c, 'a, 'p> {
    pub cx: &'c Cx<'a, 'p>,
    /// A test has met a value that could not be followed.
    pub is_undecided: Cell<bool>,
    /// A key was missing from a dictionary that may have more than is known.
    pub has_missed_key: Cell<bool>,
    pub calls: RefCell<Vec<OpenCall>>,
    steps: Cell<u32>,
}

#[derive(Clone)]
pub struct Scope {
    /// The pack in whose text the expression stands. Facts go to that of the rule.
    pub pack: &'static Pack,
    pub this: Value,
    pub site: Site,
    /// The class that acts, where no function does.
    pub class: Option<Rc<Class>>,
    pub variables: Option<Rc<Variable>>,
}

pub struct Variable {
    pub binding: Binding,
    pub outer: Option<Rc<Variable>>,
}

pub enum Binding {
    Given(&'static str, Option<Value>),
    /// Each is evaluated when it is first read, so their order means nothing.
    Lets(&'static Bindings, Vec<RefCell<Let>>),
}

#[derive(Clone)]
pub enum Let {
    Unread,
    /// In its own expression, its name means the variable further out.
    UnderWay,
    /// And whether a test in it was undecided.
    Known(Option<Value>, bool),
}

impl<'c, 'a, 'p> Run<'c, 'a, 'p> {
    pub fn new(cx: &'c Cx<'a, 'p>) -> Self {
        Self {
            cx,
            is_undecided: false.into(),
            has_missed_key: false.into(),
            calls: RefCell::default(),
            steps: 0.into(),
        }
    }

    /// Nothing once the rule has taken too many.
    pub fn take_step(&self, scope: &Scope) -> Option<()> {
        self.steps.set(self.steps.get().saturating_add(1));
        if self.steps.get() == STEPS {
            self.stop(scope, "takes too many steps");
        }
        (self.steps.get() < STEPS).then_some(())
    }

    /// The rest of the rule is left out too.
    pub fn stop(&self, scope: &Scope, cause: &str) {
        self.steps.set(STEPS);
        let flag = Flag::new(ReviewCode::ANALYSIS_LIMIT, format!("a rule of {} {cause}", self.cx.extractor()));
        self.cx.gap(scope.site, flag.hiding(&FactKind::ALL));
    }

    /// What a test gives that cannot be decided. The facts that rest on it lose their tier.
    pub fn undecided(&self) -> Value {
        self.is_undecided.set(true);
        Value::Unknown
    }

    pub fn type_named(&self, scope: &Scope, name: Name) -> Option<Type> {
        self.meaning(name, scope).as_type
    }
}

impl Scope {
    pub fn new(cx: &Cx, this: Value, site: Site) -> Self {
        Self { pack: cx.pack, this, site, class: None, variables: None }
    }

    pub fn at(&self, site: Site, within: &Value) -> Self {
        Self { site, class: within.class().cloned(), ..self.clone() }
    }

    pub fn with(&self, name: &'static str, value: Option<Value>) -> Self {
        self.with_binding(Binding::Given(name, value))
    }

    pub fn with_lets(&self, lets: &'static Bindings) -> Self {
        self.with_binding(Binding::Lets(lets, vec![RefCell::new(Let::Unread); lets.len()]))
    }

    fn with_binding(&self, binding: Binding) -> Self {
        Self { variables: Some(Rc::new(Variable { binding, outer: self.variables.clone() })), ..self.clone() }
    }

    pub fn has_variable(&self, wanted: &str) -> bool {
        self.all_variables().any(|variable| match &variable.binding {
            Binding::Given(name, _) => *name == wanted,
            Binding::Lets(lets, _) => lets.contains_key(wanted),
        })
    }

    /// Innermost first.
    pub fn all_variables(&self) -> impl Iterator<Item = &Rc<Variable>> {
        std::iter::successors(self.variables.as_ref(), |it| it.outer.as_ref())
    }
}

/// The expression of a `let`, and what is known of its value.
pub fn find_let<'v>(
    lets: &'static Bindings,
    values: &'v [RefCell<Let>],
    wanted: &str,
) -> Option<(&'static Expression, &'v RefCell<Let>)> {
    lets.iter().zip(values).find(|((name, _), _)| *name == wanted).map(|((_, expression), value)| (expression, value))
}
