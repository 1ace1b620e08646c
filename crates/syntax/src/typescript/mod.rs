//! The front end for TypeScript and JavaScript.

mod classes;
mod expressions;
mod functions;
mod modules;
mod statements;
mod types;

use crate::lowering::{Lower, State};
use crate::tree::Node;
use crate::{Expr, Stmt};

pub(crate) fn lower(root: Node, state: &mut State) -> Vec<Stmt> {
    let mut body = Vec::new();
    TypeScript { state, yields: false, lifted_prefix: None }.statements(root, &mut body);
    body
}

struct TypeScript<'s> {
    state: &'s mut State,
    /// Whether the function being lowered has a `yield` so far.
    yields: bool,
    /// The offset of a prefix operator that is already taken out of the callee where the grammar put it.
    lifted_prefix: Option<usize>,
}

impl Lower for TypeScript<'_> {
    fn state(&mut self) -> &mut State {
        self.state
    }

    fn lower_expr(&mut self, node: Node) -> Expr {
        self.any_expression(node)
    }

    fn lower_statement(&mut self, node: Node, out: &mut Vec<Stmt>) {
        self.any_statement(node, out);
    }
}
