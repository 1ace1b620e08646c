//! What every front end does alike.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::Refusal;
use crate::name::intern;
use crate::summary::*;

/// Bounds the depth of a summary, and with it the stack. A chain of 500 calls is 1,000 deep.
const MAX_DEPTH: usize = 1_100;
/// A longer chain of one operator becomes a balanced tree.
pub(crate) const MAX_LEANING_CHAIN: usize = 16;

pub(crate) struct State {
    depth: usize,
    /// The target of `+=` is lowered twice, which nesting would make exponential.
    steps_left: usize,
    too_deep: bool,
    /// Whether a `break` leaves a `switch` rather than a loop.
    pub in_switch: bool,
    pub dependencies: Names,
    called: Names,
}

/// Names in the order of their first mention.
#[derive(Default)]
pub(crate) struct Names {
    list: Vec<Name>,
    seen: FxHashSet<Name>,
}

impl Names {
    pub fn add(&mut self, name: Name) {
        if self.seen.insert(name) {
            self.list.push(name);
        }
    }
}

impl State {
    /// `nodes` is about the size of the tree.
    pub fn new(nodes: usize) -> Self {
        let (dependencies, called) = Default::default();
        State {
            depth: 0,
            steps_left: nodes.saturating_mul(32),
            too_deep: false,
            in_switch: false,
            dependencies,
            called,
        }
    }

    /// Goes `levels` deeper in the summary, unless that is too deep.
    #[inline]
    pub fn descend(&mut self, levels: usize) -> bool {
        self.too_deep |= self.depth + levels > MAX_DEPTH || self.steps_left == 0;
        if !self.too_deep {
            self.steps_left -= 1;
            self.depth += levels;
        }
        !self.too_deep
    }

    #[inline]
    pub fn ascend(&mut self, levels: usize) {
        self.depth -= levels;
    }

    pub fn finish(self, language: Language, body: Vec<Stmt>, broken: Vec<Line>) -> Result<Summary, Refusal> {
        if self.too_deep {
            return Err(Refusal::TooDeep);
        }
        let (dependencies, called) = (exact(self.dependencies.list), exact(self.called.list));
        Ok(Summary { language, body: exact(body), dependencies, called, broken })
    }

    pub fn call(&mut self, kind: CallKind, callee: Expr, arguments: Vec<Argument>, line: Line) -> Box<Call> {
        match &callee {
            Expr::Name(name) | Expr::Member { name, .. } => self.called.add(*name),
            Expr::Global(global) => self.called.add(intern(global.name.rsplit('\\').next().unwrap_or_default())),
            _ => {}
        }
        Box::new(Call { callee, arguments: exact(arguments).into(), type_arguments: Box::default(), kind, line })
    }
}

/// A front end.
pub(crate) trait Lower: Sized {
    fn state(&mut self) -> &mut State;

    /// Lowers something that stands `levels` deeper in the summary, unless that is too deep. All recursion goes
    /// through here.
    fn nested<T>(&mut self, levels: usize, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.state().descend(levels) {
            return None;
        }
        let lowered = lower(self);
        self.state().ascend(levels);
        Some(lowered)
    }
}

/// Without spare capacity, which would be a third of a summary. `shrink_to_fit` lets the allocator keep up to half.
pub(crate) fn exact<T>(mut items: Vec<T>) -> Vec<T> {
    if items.len() == items.capacity() {
        return items;
    }
    let mut exact = Vec::with_capacity(items.len());
    exact.append(&mut items);
    exact
}

/// Joins operands with one operator.
pub(crate) fn fold(operator: Operator, mut operands: Vec<Expr>) -> Expr {
    if operands.len() <= MAX_LEANING_CHAIN {
        return operands.into_iter().reduce(|left, right| binary(operator, left, right)).unwrap_or(Expr::Unknown);
    }
    if matches!(operator, Operator::Modulo | Operator::Divide | Operator::Equal | Operator::In) {
        return opaque(operands);
    }
    let right = operands.split_off(operands.len() / 2);
    binary(operator, fold(operator, operands), fold(operator, right))
}

pub(crate) fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new([left, right]))
}

/// The first statement of a handler for some exceptions only: a text of their classes' last names.
pub(crate) fn caught_classes(written: &str) -> Option<Stmt> {
    let classes = written.split(|it: char| it.is_whitespace() || "(),|*".contains(it)).filter(|it| !it.is_empty());
    let names: Vec<_> = classes.filter_map(|it| it.rsplit(['.', '\\']).next()).collect();
    (!names.is_empty()).then(|| Stmt::Expr(Expr::Text(names.join(" ").into())))
}

/// A union of types, without its null.
pub(crate) fn union(mut types: Vec<Expr>) -> Expr {
    types.retain(|it| !matches!(it, Expr::Null));
    if types.is_empty() { Expr::Null } else { fold(Operator::Union, types) }
}

pub(crate) fn opaque(operands: impl IntoIterator<Item = Expr>) -> Expr {
    let mut kept = Vec::new();
    operands.into_iter().for_each(|operand| keep_operand(operand, &mut kept));
    Expr::Opaque(exact(kept).into())
}

/// Adds to the operands of an [`Expr::Opaque`].
pub(crate) fn keep_operand(operand: Expr, kept: &mut Vec<Expr>) {
    match operand {
        Expr::Opaque(inner) => kept.extend(inner),
        _ if is_inert(&operand) => {}
        _ => kept.push(operand),
    }
}

/// An expression as a statement, if it can do anything.
pub(crate) fn effect(expr: Expr) -> Option<Stmt> {
    (!is_inert(&expr)).then_some(Stmt::Expr(expr))
}

fn is_inert(expr: &Expr) -> bool {
    match expr {
        Expr::Unknown | Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::Text(_) | Expr::Regex(_) => true,
        Expr::Name(_) | Expr::Global(_) | Expr::This | Expr::Super | Expr::OwnClass | Expr::CalledClass => true,
        Expr::Opaque(operands) => operands.is_empty(),
        Expr::Concat(parts) => parts.iter().all(is_inert),
        Expr::Binary(_, operands) => operands.iter().all(is_inert),
        Expr::Not(operand) => is_inert(operand),
        _ => false,
    }
}

pub(crate) fn not(operand: Expr) -> Expr {
    Expr::Not(Box::new(operand))
}

pub(crate) fn signed(sign: &str, operand: Expr) -> Expr {
    match (sign, operand) {
        ("-", Expr::Number(number)) => Expr::Number(-number),
        ("+", Expr::Number(number)) => Expr::Number(number),
        (_, operand) => opaque([operand]),
    }
}

pub(crate) fn member(object: Expr, name: Name, line: Line) -> Expr {
    Expr::Member { object: Box::new(object), name, line }
}

pub(crate) fn index(object: Expr, index: Expr, line: Line) -> Expr {
    Expr::Index { object: Box::new(object), index: Box::new(index), line }
}

pub(crate) fn list(items: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::List(exact(items.into_iter().map(Item::One).collect()).into())
}

pub(crate) fn assign(pattern: Pattern, value: Expr) -> Expr {
    let value = named_after(&pattern, value);
    Expr::Assign(Box::new((pattern, value)))
}

pub(crate) fn declare(pattern: Pattern, annotation: Option<Expr>, value: Option<Expr>, block_scoped: bool) -> Stmt {
    let value = value.map(|value| named_after(&pattern, value));
    Stmt::Declare(Box::new(Declare { pattern, annotation, value, block_scoped }))
}

/// The pattern that assigns to what an expression reads.
pub(crate) fn place(target: Expr) -> Pattern {
    match target {
        Expr::Name(name) => Pattern::Name(name),
        Expr::Member { .. } | Expr::Index { .. } => Pattern::Place(Box::new(target)),
        Expr::Cast { value, .. } => place(*value),
        _ => Pattern::Ignore,
    }
}

/// An entry whose key is an expression, which may be a literal.
pub(crate) fn entry(key: Expr, value: Expr) -> Entry {
    match key_name(&key) {
        Some(name) => Entry::Named(name, named(name, value)),
        None => Entry::Computed(key.into(), value.into()),
    }
}

pub(crate) fn key_name(key: &Expr) -> Option<Name> {
    match key {
        Expr::Text(text) => Some(intern(text)),
        Expr::Number(number) => Some(intern(&number.to_string())),
        _ => None,
    }
}

fn named_after(pattern: &Pattern, value: Expr) -> Expr {
    match pattern {
        Pattern::Name(name) => named(*name, value),
        Pattern::Place(place) => match **place {
            Expr::Member { name, .. } => named(name, value),
            _ => value,
        },
        _ => value,
    }
}

/// Gives a nameless function the name of what it is assigned to.
pub(crate) fn named(name: Name, mut value: Expr) -> Expr {
    if let Expr::Function(function) = &mut value
        && let Some(function) = Arc::get_mut(function)
    {
        function.name.get_or_insert(name);
    }
    value
}

/// In a list of arguments with an error, any text may be a fragment of the one that is meant.
pub(crate) fn distrust_texts(arguments: &mut [Argument]) {
    for argument in arguments {
        if let Argument::Positional(value) | Argument::Named(_, value) = argument
            && matches!(value, Expr::Text(_) | Expr::Concat(_) | Expr::Binary(..))
        {
            *value = opaque([std::mem::replace(value, Expr::Unknown)]);
        }
    }
}

/// The text of a [`Condition`].
pub(crate) fn one_line<'t>(pieces: impl IntoIterator<Item = &'t str>) -> Arc<str> {
    let (mut line, mut length, mut after_space) = (String::with_capacity(80), 0, true);
    for letter in pieces.into_iter().flat_map(str::chars) {
        if !(letter.is_whitespace() && after_space) {
            after_space = letter.is_whitespace();
            line.push(if after_space { ' ' } else { letter });
            length += 1;
            if length == 80 {
                break;
            }
        }
    }
    line.trim_end().into()
}

impl Function {
    pub(crate) fn shared(self) -> Arc<Self> {
        let (parameters, body, decorators) = (exact(self.parameters), exact(self.body), exact(self.decorators));
        Arc::new(Function { parameters, body, decorators, ..self })
    }

    pub(crate) fn empty(name: Option<Name>, kind: FunctionKind, line: Line) -> Self {
        Function {
            name,
            parameters: Vec::new(),
            returns: None,
            body: Vec::new(),
            decorators: Vec::new(),
            outer_names: Vec::new(),
            kind,
            is_static: false,
            is_abstract: false,
            is_hidden: false,
            is_generator: false,
            line,
        }
    }
}

impl Class {
    pub(crate) fn shared(self) -> Arc<Self> {
        let (bases, decorators) = (exact(self.bases), exact(self.decorators));
        Arc::new(Class {
            bases,
            decorators,
            fields: exact(self.fields),
            methods: exact(self.methods),
            setup: exact(self.setup),
            ..self
        })
    }

    pub(crate) fn empty(name: Option<Name>, kind: ClassKind, line: Line) -> Self {
        Class {
            name,
            kind,
            bases: Vec::new(),
            interfaces: Vec::new(),
            traits: Vec::new(),
            keywords: Vec::new(),
            type_parameters: Vec::new(),
            decorators: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            setup: Vec::new(),
            line,
        }
    }
}
