//! Statements, and the targets of assignments.

use super::Python;
use crate::branches;
use crate::kind::{Kind as K, Role as F};
use crate::lowering::{Lower, assign, caught_classes, declare, place, unbracketed};
use crate::summary::*;
use crate::tree::Node;

impl Python<'_> {
    pub(super) fn any_statement(&mut self, node: Node, out: &mut Vec<Stmt>) {
        match node.kind() {
            K::ExpressionStatement | K::Block => self.statements(node, out),
            K::String if node.first().present().is_none() => {}
            K::Assignment if node.field(F::Type).present().is_some() => self.annotated(node, out),
            K::FunctionDefinition | K::ClassDefinition | K::DecoratedDefinition => {
                out.push(match node.field(F::Definition).or(node).kind() {
                    K::ClassDefinition => Stmt::Class(self.class(node)),
                    _ => Stmt::Function(self.function(node).shared()),
                });
            }
            K::ImportStatement => self.import(node, out),
            K::ImportFromStatement => self.import_from(node, out),
            K::ReturnStatement => out.push(Stmt::Return(self.optional(node.first()).map(Box::new))),
            K::RaiseStatement => out.push(Stmt::Throw(self.optional(node.first()).map(Box::new))),
            K::IfStatement if is_type_checking(node) => self.statements(node.field(F::Consequence), out),
            K::IfStatement => branches::if_statement(self, node, F::Consequence, out),
            K::MatchStatement => self.match_statement(node, out),
            K::ForStatement | K::WhileStatement => {
                out.push(self.any_loop(node));
                self.statements(node.field(F::Alternative).field(F::Body), out);
            }
            K::TryStatement => out.push(self.try_statement(node)),
            K::WithStatement => self.with(node, out),
            K::GlobalStatement | K::NonlocalStatement => self.frame.outer_names.extend(node.children().map(Node::name)),
            K::TypeAliasStatement => out.push(self.type_alias(node)),
            K::FutureImportStatement => {}
            _ => self.effect(node, out),
        }
    }

    fn annotated(&mut self, node: Node, out: &mut Vec<Stmt>) {
        let (pattern, value) = (self.pattern(node.field(F::Left)), self.optional(node.field(F::Right)));
        let annotation = self.type_of(node.field(F::Type));
        match (&pattern, value) {
            (Pattern::Name(_), value) => out.push(declare(pattern, Some(annotation), value, false)),
            (_, Some(value)) => {
                let cast = Expr::Cast { value: Box::new(value), annotation: Box::new(annotation) };
                out.push(Stmt::Expr(assign(pattern, cast)));
            }
            (_, None) => {}
        }
    }

    fn type_alias(&mut self, node: Node) -> Stmt {
        let name = node.field(F::Left).text().split('[').next().unwrap_or_default().trim().into();
        Stmt::TypeAlias { name, value: Box::new(self.type_of(node.field(F::Right))) }
    }

    fn any_loop(&mut self, node: Node) -> Stmt {
        if node.kind() == K::WhileStatement {
            return self.repeat(node.field(F::Condition), node.fields(F::Body), node.field(F::Update));
        }
        let (item, iterable) = (self.pattern(node.field(F::Left)), self.expr(node.field(F::Right)));
        Stmt::ForEach(Box::new(ForEach { key: None, item, iterable, body: self.block(node.field(F::Body)) }))
    }

    fn try_statement(&mut self, node: Node) -> Stmt {
        let mut body = self.block(node.field(F::Body));
        self.statements(node.child(K::ElseClause).field(F::Body), &mut body);
        let handlers = node.all(K::ExceptClause).map(|clause| {
            let name = clause.child(K::AsPattern).field(F::Alias).or(clause.field(F::Alias)).present();
            let head = clause.text().strip_prefix("except").and_then(|it| it.split(':').next()?.split(" as ").next());
            let mut body = Vec::from_iter(caught_classes(head.unwrap_or_default()));
            body.extend(name.map(|it| declare(Pattern::Name(it.name()), None, Some(Expr::Unknown), false)));
            self.statements(clause.child(K::Block), &mut body);
            body
        });
        let handlers = handlers.collect();
        Stmt::Try(Box::new(Try { body, handlers, finally: self.block(node.child(K::FinallyClause).child(K::Block)) }))
    }

    fn with(&mut self, node: Node, out: &mut Vec<Stmt>) {
        for item in node.child(K::WithClause).children() {
            match unbracketed(item.first()) {
                items if items.kind() == K::Tuple => items.children().for_each(|item| self.effect(item, out)),
                item => self.effect(item, out),
            }
        }
        self.statements(node.field(F::Body), out);
    }

    pub(super) fn pattern(&mut self, node: Node) -> Pattern {
        self.nested(1, |this| match node.kind() {
            K::TuplePattern if !node.has_token(",") => this.pattern(node.first()),
            K::PatternList | K::TuplePattern | K::ListPattern | K::Tuple | K::List => {
                let is_rest = |it: Node| matches!(it.kind(), K::ListSplatPattern | K::ListSplat);
                let mut children = node.children().peekable();
                let items =
                    std::iter::from_fn(|| children.next_if(|it| !is_rest(*it))).map(|it| this.pattern(it)).collect();
                let mut tail: Vec<_> =
                    children.map(|it| this.pattern(if is_rest(it) { it.first() } else { it })).collect();
                // A summary cannot count from the end. These names read a key that no list has, and so are unknown.
                let rest = match tail.len() {
                    0 | 1 => tail.pop(),
                    _ => Some(Pattern::Object {
                        entries: tail.into_iter().map(|it| ("*".into(), it)).collect(),
                        rest: None,
                    }),
                };
                let rest = rest.map(Box::new);
                Pattern::List { items, rest }
            }
            _ => place(this.expr(node)),
        })
        .unwrap_or(Pattern::Ignore)
    }
}

fn is_type_checking(node: Node) -> bool {
    let last_word = node.field(F::Condition).text().trim_start_matches("typing.").trim_start_matches("t.");
    last_word == "TYPE_CHECKING" && node.field(F::Alternative).present().is_none()
}
