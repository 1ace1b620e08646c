//! Statements and declarations.

use oxc_ast::ast::{self as js, Declaration as D, Statement as S};

use super::TypeScript;
use crate::intern;
use crate::lowering::{Lower, declare, effect, exact};
use crate::summary::*;

impl TypeScript<'_> {
    pub(super) fn statements(&mut self, statements: &[S]) -> Vec<Stmt> {
        let mut out = Vec::with_capacity(statements.len());
        self.push_all(statements, &mut out);
        exact(out)
    }

    pub(super) fn push_all(&mut self, statements: &[S], out: &mut Vec<Stmt>) {
        for statement in statements {
            self.nested(1, |this| this.statement(statement, out));
        }
    }

    /// A block, or a single statement in the place of one.
    fn block(&mut self, statement: &S) -> Vec<Stmt> {
        match statement {
            S::BlockStatement(block) => self.statements(&block.body),
            _ => self.statements(std::slice::from_ref(statement)),
        }
    }

    fn statement(&mut self, statement: &S, out: &mut Vec<Stmt>) {
        let lowered = match statement {
            S::ExpressionStatement(it) => return out.extend(effect(self.expr(&it.expression))),
            S::ReturnStatement(it) => Stmt::Return(it.argument.as_ref().map(|it| self.boxed(it))),
            S::ThrowStatement(it) => Stmt::Throw(Some(self.boxed(&it.argument))),
            S::BreakStatement(it) if self.state.in_switch && it.label.is_none() => return,
            S::BreakStatement(_) => Stmt::Break,
            S::ContinueStatement(_) => Stmt::Continue,
            S::BlockStatement(it) => Stmt::Block(self.statements(&it.body).into()),
            S::IfStatement(it) => self.if_statement(it),
            S::SwitchStatement(it) => return self.switch(it, out),
            S::ForInStatement(it) => self.for_each(&it.left, true, &it.right, &it.body),
            S::ForOfStatement(it) => self.for_each(&it.left, false, &it.right, &it.body),
            S::ForStatement(it) => {
                match &it.init {
                    Some(js::ForStatementInit::VariableDeclaration(it)) => self.variables(it, out),
                    Some(init) => out.extend(effect(self.expr(init.to_expression()))),
                    None => {}
                }
                self.repeat(it.test.as_ref(), &it.body, it.update.as_ref())
            }
            S::WhileStatement(it) => self.repeat(Some(&it.test), &it.body, None),
            S::DoWhileStatement(it) => self.repeat(Some(&it.test), &it.body, None),
            S::TryStatement(it) => self.try_statement(it),
            S::LabeledStatement(it) => return self.push_all(std::slice::from_ref(&it.body), out),
            S::WithStatement(it) => return self.push_all(std::slice::from_ref(&it.body), out),
            S::EmptyStatement(_) | S::DebuggerStatement(_) => return,
            oxc_ast::match_declaration!(S) => return self.declaration(statement.to_declaration(), out),
            oxc_ast::match_module_declaration!(S) => {
                return self.import_or_export(statement.to_module_declaration(), out);
            }
        };
        out.push(lowered);
    }

    pub(super) fn declaration(&mut self, declaration: &D, out: &mut Vec<Stmt>) {
        let lowered = match declaration {
            D::VariableDeclaration(it) => return self.variables(it, out),
            D::FunctionDeclaration(it) if it.body.is_some() => Stmt::Function(self.function(it)),
            D::ClassDeclaration(it) => Stmt::Class(self.class(it)),
            D::TSInterfaceDeclaration(it) => Stmt::Class(self.interface(it)),
            D::TSEnumDeclaration(it) => self.enumeration(it),
            D::TSTypeAliasDeclaration(it) => {
                Stmt::TypeAlias { name: intern(&it.id.name), value: Box::new(self.type_of(&it.type_annotation)) }
            }
            D::TSNamespaceDeclaration(it) => {
                declare(Pattern::Name(intern(&it.id.name)), None, Some(self.namespace(it)), false)
            }
            D::TSGlobalDeclaration(it) => Stmt::Block(self.statements(&it.body.body).into()),
            D::TSImportEqualsDeclaration(it) => self.import_equals(it),
            D::FunctionDeclaration(_) | D::TSExternalModuleDeclaration(_) => return,
        };
        out.push(lowered);
    }

    fn variables(&mut self, variables: &js::VariableDeclaration, out: &mut Vec<Stmt>) {
        for variable in &variables.declarations {
            let pattern = self.pattern(&variable.id);
            let annotation = self.annotation(variable.type_annotation.as_deref());
            let value = self.optional(variable.init.as_ref());
            out.push(declare(pattern, annotation, value, !variables.kind.is_var()));
        }
    }

    fn if_statement(&mut self, it: &js::IfStatement) -> Stmt {
        Stmt::If(Box::new(If {
            condition: self.condition(&it.test),
            then: self.block(&it.consequent),
            otherwise: it.alternate.as_ref().map(|it| self.block(it)).unwrap_or_default(),
        }))
    }

    fn for_each(&mut self, left: &js::ForStatementLeft, is_key: bool, iterable: &js::Expression, body: &S) -> Stmt {
        let variable = match left {
            js::ForStatementLeft::VariableDeclaration(it) => {
                it.declarations.first().map_or(Pattern::Ignore, |it| self.pattern(&it.id))
            }
            _ => self.target(left.to_assignment_target()),
        };
        let (key, item) = if is_key { (Some(variable), Pattern::Ignore) } else { (None, variable) };
        Stmt::ForEach(Box::new(ForEach { key, item, iterable: self.expr(iterable), body: self.loop_body(body) }))
    }

    fn repeat(&mut self, test: Option<&js::Expression>, body: &S, update: Option<&js::Expression>) -> Stmt {
        let mut out = Vec::from_iter(self.optional(test).and_then(effect));
        out.extend(self.loop_body(body));
        out.extend(self.optional(update).and_then(effect));
        Stmt::Loop(exact(out).into())
    }

    fn loop_body(&mut self, body: &S) -> Vec<Stmt> {
        let outer = std::mem::replace(&mut self.state.in_switch, false);
        let body = self.block(body);
        self.state.in_switch = outer;
        body
    }

    fn try_statement(&mut self, it: &js::TryStatement) -> Stmt {
        let body = self.statements(&it.block.body);
        let handlers = it.handler.iter().map(|clause| {
            let mut body = Vec::with_capacity(clause.body.body.len() + 1);
            body.extend(
                clause.param.iter().map(|it| declare(self.pattern(&it.pattern), None, Some(Expr::Unknown), true)),
            );
            self.push_all(&clause.body.body, &mut body);
            exact(body)
        });
        let handlers = exact(handlers.collect());
        let finally = it.finalizer.as_ref().map(|it| self.statements(&it.body)).unwrap_or_default();
        Stmt::Try(Box::new(Try { body, handlers, finally }))
    }

    /// `namespace A.B { … }` declares `A` as `{ B: (() => { …; return exports })() }`.
    fn namespace(&mut self, namespace: &js::TSNamespaceDeclaration) -> Expr {
        let block = match &namespace.body {
            js::TSNamespaceDeclarationBody::TSModuleBlock(block) => block,
            js::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                let value = self.nested(1, |this| this.namespace(inner)).unwrap_or(Expr::Unknown);
                return Expr::Object([Entry::Named(intern(&inner.id.name), value)].into());
            }
        };
        let line = self.line(namespace.id.span);
        let (mut function, mut exports) = (Function::empty(None, FunctionKind::Arrow, line), Vec::new());
        for statement in self.nested(3, |this| this.statements(&block.body)).unwrap_or_default() {
            match statement {
                Stmt::Export(export) => {
                    if let Export::Local { local, exported, .. } = *export {
                        exports.push(Entry::Named(exported, Expr::Name(local)));
                    }
                }
                _ => function.body.push(statement),
            }
        }
        function.body.push(Stmt::Return(Some(Box::new(Expr::Object(exact(exports).into())))));
        Expr::Call(self.state.call(CallKind::Plain, Expr::Function(function.shared()), Vec::new(), line))
    }
}
