//! Types, as expressions.

use super::TypeScript;
use super::expressions::written_name;
use crate::kind::{Kind as K, Role as F};
use crate::lowering::{Lower, index, list, member, union};
use crate::summary::*;
use crate::tree::Node;

impl TypeScript<'_> {
    pub(super) fn annotation(&mut self, node: Node) -> Option<Expr> {
        node.present().map(|node| self.type_of(node))
    }

    pub(super) fn type_of(&mut self, node: Node) -> Expr {
        self.nested(1, |this| this.any_type(node)).unwrap_or(Expr::Unknown)
    }

    fn any_type(&mut self, node: Node) -> Expr {
        match node.kind() {
            K::TypeAnnotation | K::ParenthesizedType | K::ReadonlyType => self.type_of(node.first()),
            K::TypeIdentifier | K::Identifier | K::PredefinedType => match node.text() {
                "undefined" => Expr::Null,
                // A mask makes one word of `import("a")`.
                text if text.starts_with("import(") => self.imported_type(node),
                _ => Expr::Name(node.name()),
            },
            K::NestedTypeIdentifier | K::NestedIdentifier | K::MemberExpression => {
                member(self.type_of(node.first()), node.last().name(), node.line())
            }
            K::GenericType => {
                let base = self.type_of(node.field(F::Name));
                self.applied(base, node.field(F::TypeArguments))
            }
            K::ArrayType => list([self.type_of(node.first())]),
            K::UnionType | K::IntersectionType => self.alternatives(node),
            K::ObjectType => Expr::Class(self.interface(node)),
            K::TypeQuery => Expr::TypeOf(self.boxed(node.first())),
            K::LiteralType => self.expr(node.first()),
            K::CallExpression => self.expr(node),
            K::LookupType => match node.nth(1).first() {
                key if key.kind() == K::String => member(self.type_of(node.first()), written_name(key), key.line()),
                _ => Expr::Unknown,
            },
            _ => Expr::Unknown,
        }
    }

    pub(super) fn applied(&mut self, base: Expr, arguments: Node) -> Expr {
        if arguments.present().is_none() {
            return base;
        }
        index(base, list(arguments.children().map(|it| self.type_of(it))), arguments.line())
    }

    fn alternatives(&mut self, node: Node) -> Expr {
        let (mut pending, mut leaves) = (vec![node], Vec::new());
        while let Some(node) = pending.pop() {
            match node.kind() {
                K::UnionType | K::IntersectionType => pending.extend(node.children()),
                _ => leaves.push(node),
            }
        }
        let types = self.nested(leaves.len().min(16), |this| leaves.iter().rev().map(|it| this.type_of(*it)).collect());
        types.map_or(Expr::Unknown, union)
    }

    fn imported_type(&mut self, node: Node) -> Expr {
        let Some(module) = node.text().split(['"', '\'']).nth(1) else { return Expr::Unknown };
        self.state.dependencies.add(module.into());
        let arguments = vec![Argument::Positional(Expr::Text(module.into()))];
        Expr::Call(self.state.call(CallKind::Plain, Expr::Name("import".into()), arguments, node.line()))
    }
}
