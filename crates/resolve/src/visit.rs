//! Finds what a function assigns and calls, without evaluating it.

use cr_syntax::{Argument, Entry, Expr, Function, Item, Name, Pattern, Stmt};

/// The names that a function, or one inside it, assigns to.
#[derive(Default)]
pub(crate) struct Assigned {
    pub variables: Vec<Name>,
    /// Fields of `this` or `self`.
    pub fields: Vec<Name>,
}

impl Assigned {
    pub fn in_function(function: &Function) -> Self {
        let mut assigned = Self::default();
        each_expression(function, &mut |it| {
            if let Expr::Assign(assign) = it {
                assigned.pattern(&assign.0);
            }
        });
        assigned
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Name(name) => self.variables.push(*name),
            Pattern::Place(place) => {
                if let Expr::Member { object, name, .. } = &**place
                    && (matches!(**object, Expr::This) || matches!(**object, Expr::Name(it) if it == "self"))
                {
                    self.fields.push(*name);
                }
            }
            Pattern::List { items, .. } => items.iter().for_each(|item| self.pattern(item)),
            Pattern::Object { entries, .. } => entries.iter().for_each(|(_, item)| self.pattern(item)),
            Pattern::WithDefault(inner) => self.pattern(&inner.0),
            Pattern::Ignore | Pattern::Append(_) => {}
        }
    }
}

/// Looks at the expressions in which a function, or one inside it, may assign or call something.
pub fn each_expression(function: &Function, look: &mut dyn FnMut(&Expr)) {
    Walk(look).statements(&function.body);
}

struct Walk<'l>(&'l mut dyn FnMut(&Expr));

impl Walk<'_> {
    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Expr(value) => self.expression(value),
                Stmt::Return(Some(value)) => self.expression(value),
                Stmt::Declare(declare) => declare.value.iter().for_each(|value| self.expression(value)),
                Stmt::Function(function) => self.statements(&function.body),
                Stmt::If(branch) => {
                    self.expression(&branch.condition.test);
                    self.statements(&branch.then);
                    self.statements(&branch.otherwise);
                }
                Stmt::ForEach(each) => self.statements(&each.body),
                Stmt::Loop(body) | Stmt::Block(body) => self.statements(body),
                Stmt::Try(attempt) => {
                    let blocks = [&attempt.body, &attempt.finally].into_iter().chain(&attempt.handlers);
                    blocks.for_each(|block| self.statements(block));
                }
                _ => {}
            }
        }
    }

    fn expression(&mut self, expression: &Expr) {
        (self.0)(expression);
        match expression {
            Expr::Assign(assign) => self.expression(&assign.1),
            Expr::Function(function) => self.statements(&function.body),
            Expr::Member { object: inner, .. } | Expr::Not(inner) | Expr::Cast { value: inner, .. } => {
                self.expression(inner);
            }
            Expr::Call(call) => {
                self.expression(&call.callee);
                for argument in &call.arguments {
                    if let Argument::Positional(value) | Argument::Named(_, value) = argument {
                        self.expression(value);
                    }
                }
            }
            Expr::List(items) => items.iter().for_each(|(Item::One(it) | Item::Spread(it))| self.expression(it)),
            Expr::Object(entries) => {
                for entry in entries {
                    if let Entry::Named(_, value) = entry {
                        self.expression(value);
                    }
                }
            }
            Expr::Binary(_, operands) => operands.iter().for_each(|operand| self.expression(operand)),
            Expr::Sequence(operands) | Expr::Opaque(operands) => operands.iter().for_each(|it| self.expression(it)),
            Expr::Choice(choice) => [&choice.then, &choice.otherwise].into_iter().for_each(|it| self.expression(it)),
            _ => {}
        }
    }
}
