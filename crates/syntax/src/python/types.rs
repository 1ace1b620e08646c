//! Annotations.

use ruff_python_ast::{self as py, Expr as E};

use super::Python;
use super::expressions::chain;
use crate::lowering::{Lower, index, list, member, union};
use crate::summary::*;
use crate::type_text;

/// The most names in a dotted path that is read from text.
const MAX_PATH: usize = 32;

impl Python<'_> {
    pub(super) fn annotation(&mut self, node: Option<&E>) -> Option<Expr> {
        node.map(|node| self.type_of(node))
    }

    pub(super) fn type_of(&mut self, node: &E) -> Expr {
        self.nested(1, |this| this.any_type(node)).unwrap_or(Expr::Unknown)
    }

    fn any_type(&mut self, node: &E) -> Expr {
        match node {
            E::Subscript(it) => self.applied(it),
            E::BinOp(it) if it.op == py::Operator::BitOr => {
                union(chain(it).into_iter().map(|it| self.type_of(it)).collect())
            }
            E::List(it) => list(it.iter().map(|it| self.type_of(it))),
            E::StringLiteral(_) | E::BytesLiteral(_) | E::FString(_) => match self.expr(node) {
                Expr::Text(text) => quoted(&text, self.line(node)),
                _ => Expr::Unknown,
            },
            E::Name(_) | E::Attribute(_) | E::Call(_) | E::NoneLiteral(_) | E::BooleanLiteral(_) => self.expr(node),
            E::NumberLiteral(it) if it.value.is_int() => self.expr(node),
            _ => Expr::Unknown,
        }
    }

    /// The arguments of `Literal` are values, and so are those of `Annotated` after the first.
    fn applied(&mut self, node: &py::ExprSubscript) -> Expr {
        let types = match self.text(&*node.value).rsplit('.').next() {
            Some("Literal") => 0,
            Some("Annotated") => 1,
            _ => usize::MAX,
        };
        let arguments = match &*node.slice {
            E::Tuple(tuple) if !tuple.parenthesized => &tuple.elts,
            only => std::slice::from_ref(only),
        };
        let arguments = list(arguments.iter().enumerate().map(|(position, argument)| match argument {
            _ if position < types => self.type_of(argument),
            E::Subscript(it) if it.value.is_name_expr() => self.type_of(argument),
            _ => self.expr(argument),
        }));
        index(self.type_of(&node.value), arguments, self.line(node))
    }
}

fn quoted(text: &str, line: Line) -> Expr {
    match type_text::parse(text, line, &|path| dotted_path(path, line)) {
        Some((found, rest)) if rest.trim().is_empty() => found,
        _ => Expr::Unknown,
    }
}

fn dotted_path(path: &str, line: Line) -> Expr {
    let mut names = path.split('.').map(str::trim);
    match names.next() {
        Some("None") => Expr::Null,
        Some(first) if !first.is_empty() && names.clone().count() < MAX_PATH => {
            names.fold(Expr::Name(first.into()), |object, name| member(object, name.into(), line))
        }
        _ => Expr::Unknown,
    }
}
