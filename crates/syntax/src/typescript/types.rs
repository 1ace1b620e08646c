//! Types, as expressions.

use oxc_ast::ast::{self as js, TSType as T};
use oxc_span::GetSpan;

use super::TypeScript;
use super::expressions::identifier;
use crate::lowering::{Lower, MAX_LEANING_CHAIN, index, list, member, union};
use crate::summary::*;
use crate::{intern, literal};

impl TypeScript<'_> {
    pub(super) fn annotation(&mut self, annotation: Option<&js::TSTypeAnnotation>) -> Option<Expr> {
        annotation.map(|it| self.type_of(&it.type_annotation))
    }

    pub(super) fn type_of(&mut self, node: &T) -> Expr {
        self.nested(1, |this| this.any_type(node)).unwrap_or(Expr::Unknown)
    }

    fn any_type(&mut self, node: &T) -> Expr {
        match node {
            T::TSNullKeyword(_) | T::TSUndefinedKeyword(_) => Expr::Null,
            _ if node.is_keyword() && !matches!(node, T::TSThisType(_)) => Expr::Name(self.name(node.span())),
            T::TSTypeReference(it) => self.reference(&it.type_name, it.type_arguments.as_deref()),
            T::TSParenthesizedType(it) => self.type_of(&it.type_annotation),
            // Flow's `?A`.
            T::JSDocNullableType(it) => self.type_of(&it.type_annotation),
            T::TSTypeOperatorType(it) if it.operator == js::TSTypeOperatorOperator::Readonly => {
                self.type_of(&it.type_annotation)
            }
            T::TSArrayType(it) => list([self.type_of(&it.element_type)]),
            T::TSUnionType(_) | T::TSIntersectionType(_) => self.alternatives(node),
            T::TSTypeLiteral(it) => self.object_type(it.span, &it.members),
            T::TSMappedType(it) => self.object_type(it.span, &[]),
            T::TSTypeQuery(it) => Expr::TypeOf(Box::new(match &it.expr_name {
                js::TSTypeQueryExprName::TSImportType(it) => self.imported_type(it),
                name => self.type_name(name.to_ts_type_name()),
            })),
            T::TSImportType(it) => {
                let base = self.imported_type(it);
                self.applied(base, it.type_arguments.as_deref())
            }
            T::TSLiteralType(it) => self.literal_type(&it.literal),
            T::TSIndexedAccessType(it) => match &it.index_type {
                T::TSLiteralType(key) if let js::TSLiteral::StringLiteral(key) = &key.literal => {
                    member(self.type_of(&it.object_type), intern(&key.value), self.line(key.span))
                }
                _ => Expr::Unknown,
            },
            _ => Expr::Unknown,
        }
    }

    pub(super) fn reference(
        &mut self,
        name: &js::TSTypeName,
        arguments: Option<&js::TSTypeParameterInstantiation>,
    ) -> Expr {
        let base = self.type_name(name);
        self.applied(base, arguments)
    }

    pub(super) fn applied(&mut self, base: Expr, arguments: Option<&js::TSTypeParameterInstantiation>) -> Expr {
        let Some(arguments) = arguments else { return base };
        let line = self.line(arguments.span);
        index(base, list(arguments.params.iter().map(|it| self.type_of(it))), line)
    }

    fn type_name(&mut self, name: &js::TSTypeName) -> Expr {
        match name {
            js::TSTypeName::IdentifierReference(it) => identifier(&it.name),
            js::TSTypeName::QualifiedName(it) => self.qualified_type(it),
            js::TSTypeName::ThisExpression(_) => Expr::This,
        }
    }

    pub(super) fn qualified_type(&mut self, it: &js::TSQualifiedName) -> Expr {
        let owner = self.nested(1, |this| this.type_name(&it.left)).unwrap_or(Expr::Unknown);
        member(owner, intern(&it.right.name), self.line(it.right.span))
    }

    fn literal_type(&mut self, literal: &js::TSLiteral) -> Expr {
        match literal {
            js::TSLiteral::BooleanLiteral(it) => Expr::Bool(it.value),
            js::TSLiteral::NumericLiteral(it) => Expr::Number(it.value),
            js::TSLiteral::BigIntLiteral(it) => literal::number(self.text(it.span), Language::TypeScript),
            js::TSLiteral::StringLiteral(it) => self.string(it),
            js::TSLiteral::UnaryExpression(it) => self.unary(it),
            js::TSLiteral::TemplateLiteral(_) => Expr::Unknown,
        }
    }

    fn alternatives(&mut self, node: &T) -> Expr {
        let (mut pending, mut leaves) = (vec![node], Vec::new());
        while let Some(node) = pending.pop() {
            match node {
                T::TSUnionType(it) => pending.extend(&it.types),
                T::TSIntersectionType(it) => pending.extend(&it.types),
                _ => leaves.push(node),
            }
        }
        let lower = |this: &mut Self| leaves.iter().rev().map(|it| this.type_of(it)).collect();
        self.nested(leaves.len().min(MAX_LEANING_CHAIN), lower).map_or(Expr::Unknown, union)
    }

    fn imported_type(&mut self, it: &js::TSImportType) -> Expr {
        let (arguments, line) = (vec![Argument::Positional(self.string(&it.source))], self.line(it.span));
        let module = Expr::Call(self.invoke(CallKind::Plain, Expr::Name(intern("import")), arguments, line));
        let path = it.qualifier.as_ref().map(|path| self.text(path.span()).split('.')).into_iter().flatten();
        let members = |_: &mut Self| path.clone().fold(module, |owner, name| member(owner, intern(name.trim()), line));
        self.nested(path.clone().count(), members).unwrap_or(Expr::Unknown)
    }
}
