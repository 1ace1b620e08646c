//! The front end for Python.

mod definitions;
mod expressions;
mod imports;
mod matching;
mod statements;
mod strings;
mod types;

use crate::lowering::{Lower, State};
use crate::tree::Node;
use crate::{Expr, Name, Stmt};

pub(crate) fn lower(root: Node, state: &mut State) -> Vec<Stmt> {
    let mut body = Vec::new();
    Python { state, frame: Frame::default() }.statements(root, &mut body);
    body
}

struct Python<'s> {
    state: &'s mut State,
    frame: Frame,
}

/// What the body of the function being lowered has shown so far.
#[derive(Default)]
struct Frame {
    yields: bool,
    outer_names: Vec<Name>,
}

impl Lower for Python<'_> {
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
