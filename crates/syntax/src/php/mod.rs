//! The front end for PHP.

mod annotations;
mod classes;
mod expressions;
mod functions;
mod names;
mod patterns;
mod statements;
mod strings;
mod types;

use crate::lowering::{Lower, State};
use crate::tree::Node;
use crate::{Expr, Name, Stmt};

pub(crate) fn lower(root: Node, state: &mut State) -> Vec<Stmt> {
    let mut body = Vec::new();
    Php { state, scope: names::Scope::default(), frame: Frame::default() }.statements(root, &mut body);
    body
}

struct Php<'s> {
    state: &'s mut State,
    scope: names::Scope,
    frame: Frame,
}

/// What the body of the function being lowered has shown so far.
#[derive(Default)]
struct Frame {
    yields: bool,
    outer_names: Vec<Name>,
}

impl Lower for Php<'_> {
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
