//! What a function's text puts into each of its variables, and what it gives, in whichever order that happens.

use cr_resolve::{Name, SyntaxId};
use cr_syntax::{Argument, Call, Expr, Function, Item, ParameterKind, Pattern, Stmt};
use rustc_hash::FxHashMap;

use super::words::{self, CHANGING, CHANGING_FIRST, ITERATING};

/// Of expressions. What lies deeper is left out.
pub const NESTING: u32 = 200;

/// A position among the function and its closures. The function's own is 0.
pub type ScopeId = usize;
pub type Variable = (ScopeId, Name);

#[derive(Default)]
pub struct Locals<'s> {
    pub variables: FxHashMap<Variable, Vec<Source<'s>>>,
    pub scopes: Vec<Scope<'s>>,
    pub closures: FxHashMap<SyntaxId, ScopeId>,
    /// The calls that stand alone or are returned, in any scope, and what is assigned to a parameter's `body`.
    pub effects: Vec<(&'s Expr, ScopeId)>,
    pub bodies: Vec<(&'s Expr, ScopeId)>,
    /// A variable that stands for each item of another.
    items: FxHashMap<Variable, Variable>,
    depth: u32,
}

#[derive(Default)]
pub struct Scope<'s> {
    outer: Option<ScopeId>,
    pub results: Vec<&'s Expr>,
}

#[derive(Clone)]
pub enum Source<'s> {
    /// The parameter at this position, or what a pattern picks from it by a key.
    Parameter(usize, Option<Name>),
    /// The value, or what a pattern picks from it by these keys.
    Value(&'s Expr, ScopeId, Vec<Name>),
    /// A member is assigned, perhaps inside another.
    Key {
        outer: Option<Name>,
        name: Name,
        value: &'s Expr,
        scope: ScopeId,
    },
    Deleted(Name),
    /// A call that adds to it or takes from it.
    Change(&'s Call, ScopeId),
}

impl<'s> Locals<'s> {
    pub fn of(function: &'s Function) -> Self {
        let mut locals = Self::default();
        locals.function(function, None, None);
        locals
    }

    pub fn without_variables() -> Self {
        Self { scopes: vec![Scope::default()], ..Self::default() }
    }

    pub fn find(&self, name: Name, scope: ScopeId) -> Option<Variable> {
        let outwards = std::iter::successors(Some(scope), |it| self.scopes[*it].outer);
        outwards.map(|it| (it, name)).find(|it| self.variables.contains_key(it))
    }

    /// The variable that a chain of members and calls starts at.
    pub fn root(&self, mut expression: &Expr, scope: ScopeId) -> Option<Variable> {
        loop {
            expression = match expression {
                Expr::Name(name) => return self.find(*name, scope),
                Expr::Member { object, .. } | Expr::Index { object, .. } | Expr::Cast { value: object, .. } => object,
                Expr::Call(call) => &call.callee,
                _ => return None,
            };
        }
    }

    pub fn is_parameter(&self, variable: Variable) -> bool {
        matches!(self.variables[&variable].first(), Some(Source::Parameter(..)))
    }

    /// `over` is the collection whose items it is called with.
    fn function(&mut self, function: &'s Function, outer: Option<ScopeId>, over: Option<Variable>) {
        let scope = self.scopes.len();
        self.scopes.push(Scope { outer, results: Vec::new() });
        self.closures.insert(SyntaxId::of(function), scope);
        for (position, parameter) in function.parameters.iter().enumerate() {
            for (name, keys) in picks(&parameter.pattern) {
                let is_rest = matches!(parameter.pattern, Pattern::Object { rest: Some(rest), .. } if rest == name);
                let source =
                    outer.is_none().then(|| Source::Parameter(position, keys.first().copied().filter(|_| !is_rest)));
                self.variables.insert((scope, name), Vec::from_iter(source));
            }
            if let (Pattern::Name(name), Some(over), 0, ParameterKind::Plain) =
                (&parameter.pattern, over, position, parameter.kind)
            {
                self.items.insert((scope, *name), over);
            }
        }
        self.statements(&function.body, scope);
    }

    fn statements(&mut self, statements: &'s [Stmt], scope: ScopeId) {
        self.depth += 1;
        if self.depth < NESTING {
            statements.iter().for_each(|it| self.statement(it, scope));
        }
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &'s Stmt, scope: ScopeId) {
        match statement {
            Stmt::Expr(expression) => {
                self.effect(expression, scope);
                self.expression(expression, scope);
            }
            Stmt::Declare(declare) => {
                for (name, _) in picks(&declare.pattern) {
                    self.variables.entry((scope, name)).or_default();
                }
                declare.value.iter().for_each(|it| self.assign(&declare.pattern, it, scope));
            }
            Stmt::Return(Some(value)) => {
                self.scopes[scope].results.push(value);
                self.effects.push((value, scope));
                self.expression(value, scope);
            }
            Stmt::If(branch) => {
                self.expression(&branch.condition.test, scope);
                self.statements(&branch.then, scope);
                self.statements(&branch.otherwise, scope);
            }
            Stmt::ForEach(each) => {
                self.assign(&each.item, &each.iterable, scope);
                if let (Pattern::Name(name), Some(over)) = (&each.item, self.root(&each.iterable, scope)) {
                    self.items.extend(self.find(*name, scope).map(|item| (item, over)));
                }
                self.statements(&each.body, scope);
            }
            Stmt::Loop(body) | Stmt::Block(body) => self.statements(body, scope),
            Stmt::Try(attempt) => {
                let blocks = [&attempt.body].into_iter().chain(&attempt.handlers).chain([&attempt.finally]);
                blocks.for_each(|it| self.statements(it, scope));
            }
            _ => {}
        }
    }

    fn effect(&mut self, expression: &'s Expr, scope: ScopeId) {
        match expression {
            Expr::Call(call) => {
                self.effects.push((expression, scope));
                let name = words::called(call);
                let changed = match (&call.callee, call.arguments.first()) {
                    (_, Some(Argument::Positional(first))) if CHANGING_FIRST.has(name) => first,
                    (Expr::Member { object, .. }, _) if CHANGING.has(name) => object,
                    _ => return,
                };
                self.change(changed, scope, Source::Change(call, scope));
            }
            // The summary keeps only the operands of `delete`, `del` and `unset`.
            Expr::Opaque(places) => places.iter().for_each(|it| self.effect(it, scope)),
            place if let Some((object, Some(name))) = member(place) => {
                self.change(object, scope, Source::Deleted(name))
            }
            _ => {}
        }
    }

    fn assign(&mut self, pattern: &'s Pattern, value: &'s Expr, scope: ScopeId) {
        for (name, keys) in picks(pattern) {
            let variable = self.find(name, scope).unwrap_or((scope, name));
            self.variables.entry(variable).or_default().push(Source::Value(value, scope, keys));
        }
        match pattern {
            Pattern::Append(list) => self.change(list, scope, Source::Value(value, scope, Vec::new())),
            Pattern::Place(place) if let Some((object, name)) = member(place) => {
                let is_given = matches!(object, Expr::Name(_)) && self.root(object, scope).is_some_and(|it| it.0 == 0);
                self.bodies.extend((is_given && name.is_some_and(|it| it == "body")).then_some((value, scope)));
                let outer = member(object).and_then(|it| it.1);
                let key = name.map(|name| Source::Key { outer, name, value, scope });
                self.change(object, scope, key.unwrap_or(Source::Value(value, scope, Vec::new())));
            }
            _ => {}
        }
        self.expression(value, scope);
    }

    /// What changes an item changes its collection.
    fn change(&mut self, place: &Expr, scope: ScopeId, source: Source<'s>) {
        let changed = std::iter::successors(self.root(place, scope), |it| self.items.get(it).copied());
        for variable in Vec::from_iter(changed.take(3)) {
            self.variables.entry(variable).or_default().push(source.clone());
        }
    }

    /// Finds the assignments and closures in it.
    fn expression(&mut self, expression: &'s Expr, scope: ScopeId) {
        if self.depth >= NESTING {
            return;
        }
        self.depth += 1;
        match expression {
            Expr::Assign(assign) => self.assign(&assign.0, &assign.1, scope),
            Expr::Function(function) => self.function(function, Some(scope), None),
            Expr::Call(call) => {
                self.expression(&call.callee, scope);
                let over = self.root(&call.callee, scope).filter(|_| ITERATING.has(words::called(call)));
                for argument in call.arguments.iter().map(value_of) {
                    match argument {
                        Expr::Function(function) => self.function(function, Some(scope), over),
                        other => self.expression(other, scope),
                    }
                }
            }
            Expr::Comprehension { body, .. } => {
                let inner = self.scopes.len();
                self.scopes.push(Scope { outer: Some(scope), results: Vec::new() });
                self.closures.insert(SyntaxId::of(expression), inner);
                self.statements(body, inner);
            }
            Expr::Yield { value, .. } => {
                self.scopes[scope].results.push(value);
                self.expression(value, scope);
            }
            Expr::Member { object: inner, .. }
            | Expr::Index { object: inner, .. }
            | Expr::Cast { value: inner, .. }
            | Expr::Not(inner) => self.expression(inner, scope),
            Expr::List(items) => items.iter().for_each(|(Item::One(it) | Item::Spread(it))| self.expression(it, scope)),
            Expr::Object(entries) => entries.iter().for_each(|it| self.expression(it.value(), scope)),
            Expr::Binary(_, operands) => operands.iter().for_each(|it| self.expression(it, scope)),
            Expr::Sequence(operands) => operands.iter().for_each(|it| self.expression(it, scope)),
            Expr::Choice(it) => [&it.then, &it.otherwise].into_iter().for_each(|it| self.expression(it, scope)),
            _ => {}
        }
        self.depth -= 1;
    }
}

pub fn value_of(argument: &Argument) -> &Expr {
    let (Argument::Positional(it) | Argument::Named(_, it) | Argument::Spread(it) | Argument::SpreadNamed(it)) =
        argument;
    it
}

/// What a member or element is taken from, and its name unless that is computed.
pub fn member(expression: &Expr) -> Option<(&Expr, Option<Name>)> {
    match expression {
        Expr::Member { object, name, .. } => Some((object, Some(*name))),
        Expr::Index { object, index, .. } if let Expr::Text(key) = &**index => Some((object, Some(Name::from(key)))),
        Expr::Index { object, .. } => Some((object, None)),
        _ => None,
    }
}

/// Each name that a pattern binds, with the keys that choose its value. Those of a rest are the ones that it lacks.
fn picks(pattern: &Pattern) -> Vec<(Name, Vec<Name>)> {
    match pattern {
        Pattern::Name(name) => vec![(*name, Vec::new())],
        Pattern::WithDefault(inner) => picks(&inner.0),
        Pattern::List { items, rest } => items.iter().chain(rest.as_deref()).flat_map(picks).collect(),
        Pattern::Object { entries, rest } => {
            let below = |(key, inner): &(Name, Pattern)| {
                Vec::from_iter(picks(inner).into_iter().map(|(name, keys)| (name, [vec![*key], keys].concat())))
            };
            let rest = rest.map(|name| (name, entries.iter().map(|it| it.0).collect()));
            entries.iter().flat_map(below).chain(rest).collect()
        }
        Pattern::Ignore | Pattern::Place(_) | Pattern::Append(_) => Vec::new(),
    }
}
