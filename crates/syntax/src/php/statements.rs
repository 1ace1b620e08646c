//! Statements.

use super::Php;
use super::names::{Scope, variable};
use crate::branches;
use crate::kind::{Kind as K, Role as F};
use crate::lowering::{Lower, assign, caught_classes, declare, unbracketed};
use crate::summary::*;
use crate::tree::Node;

impl Php<'_> {
    pub(super) fn any_statement(&mut self, node: Node, out: &mut Vec<Stmt>) {
        match node.kind() {
            K::ExpressionStatement => self.expression_statement(node, out),
            K::NamespaceDefinition => {
                self.scope = Scope::new(node.field(F::Name).text());
                self.statements(node.field(F::Body), out);
            }
            K::NamespaceUseDeclaration => self.use_declaration(node),
            K::FunctionDefinition => out.push(Stmt::Function(self.function(node).shared())),
            K::ClassDeclaration | K::InterfaceDeclaration | K::TraitDeclaration | K::EnumDeclaration => {
                out.push(Stmt::Class(self.class(node)));
            }
            K::ConstDeclaration => out.extend(node.all(K::ConstElement).map(|element| Stmt::Constant {
                name: self.scope.qualify(element.first().text()),
                value: self.boxed(element.nth(1)),
            })),
            K::ReturnStatement => out.push(Stmt::Return(self.optional(node.first()).map(Box::new))),
            K::ExitStatement => out.push(self.throw(node.first())),
            K::IfStatement => branches::if_statement(self, node, F::Body, out),
            K::SwitchStatement => branches::switch(self, node.field(F::Condition), node.field(F::Body), out),
            K::ForeachStatement => out.push(self.for_each(node)),
            K::ForStatement | K::WhileStatement | K::DoStatement => {
                self.effect(node.field(F::Initialize), out);
                out.push(self.repeat(node.field(F::Condition), node.fields(F::Body), node.field(F::Update)));
            }
            K::TryStatement => out.push(self.try_statement(node)),
            K::CompoundStatement | K::DeclareStatement | K::FunctionStaticDeclaration => self.statements(node, out),
            K::StaticVariableDeclaration => {
                // It keeps its value from the call before.
                self.effect(node.field(F::Value), out);
                out.push(Stmt::Expr(assign(Pattern::Name(variable(node.first())), Expr::Unknown)));
            }
            K::GlobalDeclaration => self.frame.outer_names.extend(node.all(K::VariableName).map(variable)),
            _ => self.effect(node, out),
        }
    }

    fn expression_statement(&mut self, statement: Node, out: &mut Vec<Stmt>) {
        if statement.is_damaged() {
            return self.statements(statement, out);
        }
        let node = unbracketed(statement.first());
        let is_exit = |name: Node| ["exit", "die"].iter().any(|word| name.text().eq_ignore_ascii_case(word));
        match node.kind() {
            K::ThrowExpression => return out.push(self.throw(node.first())),
            K::Name if is_exit(node) => return out.push(Stmt::Throw(None)),
            K::FunctionCallExpression if is_exit(node.first()) => {
                return out.push(self.throw(node.field(F::Arguments).first().last()));
            }
            K::FunctionCallExpression if node.first().text().trim_start_matches('\\') == "define" => {
                let arguments = node.field(F::Arguments);
                if matches!(arguments.first().last().kind(), K::String | K::EncapsedString | K::BinaryExpression)
                    && let Expr::Text(name) = self.expr(arguments.first().last())
                {
                    let name = name.trim_start_matches('\\').into();
                    return out.push(Stmt::Constant { name, value: self.boxed(arguments.nth(1).last()) });
                }
            }
            _ => {}
        }
        if let Some((annotation, name)) = self.documented_variable(statement) {
            let target = node.field(F::Left);
            let is_assignment = node.kind() == K::AssignmentExpression && target.kind() == K::VariableName;
            if is_assignment && name.is_none_or(|name| name == variable(target)) {
                let value = self.optional(node.field(F::Right));
                return out.push(declare(Pattern::Name(variable(target)), Some(annotation), value, false));
            }
            // An included file says in this way what it is handed.
            if let Some(name) = name.filter(|name| *name != "this") {
                out.push(declare(Pattern::Name(name), Some(annotation), Some(Expr::Name(name)), false));
            }
        }
        self.effect(node, out);
    }

    fn throw(&mut self, value: Node) -> Stmt {
        Stmt::Throw(self.optional(value).map(Box::new))
    }

    fn for_each(&mut self, node: Node) -> Stmt {
        let (iterable, target) = (self.expr(node.first()), node.nth(1));
        let (key, item) = match target.kind() {
            K::Pair => (Some(self.pattern(target.first())), self.pattern(target.nth(1))),
            _ => (None, self.pattern(target)),
        };
        Stmt::ForEach(Box::new(ForEach { key, item, iterable, body: self.loop_body(node.field(F::Body)) }))
    }

    fn try_statement(&mut self, node: Node) -> Stmt {
        let body = self.block(node.field(F::Body));
        let handlers = node.all(K::CatchClause).map(|clause| {
            let name = clause.field(F::Name).present().map(variable);
            let mut body = Vec::from_iter(caught_classes(clause.field(F::Type).text()));
            body.extend(name.map(|it| declare(Pattern::Name(it), None, Some(Expr::Unknown), false)));
            self.statements(clause.field(F::Body), &mut body);
            body
        });
        let handlers = handlers.collect();
        Stmt::Try(Box::new(Try { body, handlers, finally: self.block(node.child(K::FinallyClause).field(F::Body)) }))
    }
}
