//! Annotations.

use super::Python;
use crate::kind::{Kind as K, Role as F};
use crate::lowering::{Lower, index, list, member, union};
use crate::summary::*;
use crate::tree::Node;
use crate::type_text;

/// The most names in a dotted path that is read from text.
const MAX_PATH: usize = 32;

impl Python<'_> {
    pub(super) fn annotation(&mut self, node: Node) -> Option<Expr> {
        node.present().map(|node| self.type_of(node))
    }

    pub(super) fn type_of(&mut self, node: Node) -> Expr {
        self.nested(1, |this| this.any_type(node)).unwrap_or(Expr::Unknown)
    }

    fn any_type(&mut self, node: Node) -> Expr {
        match node.kind() {
            K::Type | K::ParenthesizedExpression => self.type_of(node.first()),
            K::GenericType => self.applied(node.first(), node.child(K::TypeParameter).children()),
            K::Subscript => self.applied(node.first(), node.fields(F::Subscript)),
            K::MemberType => member(self.type_of(node.first()), node.last().name(), node.line()),
            K::UnionType | K::BinaryOperator if node.operator() == "|" => {
                let (mut pending, mut types) = (vec![node], Vec::new());
                while let Some(node) = pending.pop() {
                    match node.kind() {
                        K::Type | K::UnionType | K::BinaryOperator => pending.extend(node.children()),
                        _ => types.push(self.type_of(node)),
                    }
                }
                types.reverse();
                union(types)
            }
            K::List => list(node.children().map(|it| self.type_of(it))),
            K::String | K::ConcatenatedString => match self.expr(node) {
                Expr::Text(text) => quoted(&text, node.line()),
                _ => Expr::Unknown,
            },
            K::Identifier | K::Attribute | K::None | K::Call | K::Integer | K::True | K::False => self.expr(node),
            _ => Expr::Unknown,
        }
    }

    /// The arguments of `Literal` are values, and so are those of `Annotated` after the first.
    fn applied<'t>(&mut self, base: Node, arguments: impl Iterator<Item = Node<'t>>) -> Expr {
        let types = match base.text().rsplit('.').next() {
            Some("Literal") => 0,
            Some("Annotated") => 1,
            _ => usize::MAX,
        };
        let arguments = list(arguments.enumerate().map(|(position, argument)| match argument.kind() {
            _ if position < types => self.type_of(argument),
            K::Type if !matches!(argument.first().kind(), K::GenericType | K::MemberType | K::UnionType) => {
                self.expr(argument.first())
            }
            K::Type => self.type_of(argument),
            _ => self.expr(argument),
        }));
        index(self.type_of(base), arguments, base.line())
    }
}

fn quoted(text: &str, line: Line) -> Expr {
    match type_text::parse(text, line, &|path| dotted_path(path, line)) {
        Some((found, rest)) if rest.trim().is_empty() => found,
        _ => Expr::Unknown,
    }
}

pub(super) fn dotted_path(path: &str, line: Line) -> Expr {
    let mut names = path.split('.').map(str::trim);
    match names.next() {
        Some("None") => Expr::Null,
        Some(first) if !first.is_empty() && names.clone().count() < MAX_PATH => {
            names.fold(Expr::Name(first.into()), |object, name| member(object, name.into(), line))
        }
        _ => Expr::Unknown,
    }
}
