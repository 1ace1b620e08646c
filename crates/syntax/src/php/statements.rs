//! Statements.

use php_ast::{self as php, ExprKind as E, Span, StmtKind as S};

use super::Php;
use super::expressions::unbracketed;
use super::names::{Scope, identifier};
use crate::branches::{MAX_ARMS, push_chain};
use crate::lowering::{Lower, assign, caught_classes, declare, effect, exact, opaque};
use crate::name::intern;
use crate::summary::*;

impl Php<'_> {
    pub(super) fn block(&mut self, statements: &[php::Stmt]) -> Vec<Stmt> {
        let mut out = Vec::with_capacity(statements.len());
        self.statements(statements, &mut out);
        exact(out)
    }

    /// A block, or a single statement in the place of one.
    fn body(&mut self, statement: &php::Stmt) -> Vec<Stmt> {
        match &statement.kind {
            S::Block(block) => self.block(&block.stmts),
            _ => self.block(std::slice::from_ref(statement)),
        }
    }

    fn statements(&mut self, statements: &[php::Stmt], out: &mut Vec<Stmt>) {
        for statement in statements {
            self.nested(1, |this| this.statement(statement, out));
        }
    }

    fn statement(&mut self, statement: &php::Stmt, out: &mut Vec<Stmt>) {
        let start = statement.span.start;
        match &statement.kind {
            S::Expression(expression) => self.expression_statement(expression, out),
            S::Echo(values) if values.len() == 1 && self.text(statement.span).starts_with("<?=") => {
                self.expression_statement(&values[0], out);
            }
            S::Echo(values) => out.extend(effect(opaque([self.sequence(values)]))),
            S::Unset(places) => out.extend(effect(self.operands(places.iter()))),
            S::Namespace(namespace) => {
                self.scope = Scope::new(namespace.name.as_ref().map_or("", |name| self.text(name.span())));
                if let php::NamespaceBody::Braced(block) = namespace.body {
                    self.statements(&block.stmts, out);
                }
            }
            S::Use(declaration) => self.use_declaration(declaration),
            S::Function(function) => out.push(Stmt::Function(self.named_function(function, start))),
            S::Class(class) => out.push(Stmt::Class(self.class(class, start))),
            S::Interface(interface) => out.push(Stmt::Class(self.interface(interface, start))),
            S::Trait(declaration) => out.push(Stmt::Class(self.trait_declaration(declaration, start))),
            S::Enum(declaration) => out.push(Stmt::Class(self.enum_declaration(declaration, start))),
            S::Const(items) => out.extend(items.iter().map(|item| Stmt::Constant {
                name: self.scope.qualify(self.text(item.name.span)),
                value: self.boxed(&item.value),
            })),
            S::Return(value) => out.push(Stmt::Return(value.map(|value| self.boxed(value)))),
            S::Throw(value) => out.push(self.throw(Some(value))),
            S::Break(None) if self.state.in_switch => {}
            S::Break(_) => out.push(Stmt::Break),
            S::Continue(_) => out.push(Stmt::Continue),
            S::If(statement) => self.if_statement(statement, out),
            S::Switch(switch) => self.switch(switch, out),
            S::Foreach(each) => out.push(self.for_each(each)),
            S::For(it) => {
                out.extend(effect(self.sequence(&it.init)));
                out.push(self.repeat(&it.condition, it.body, &it.update));
            }
            S::While(php::WhileStmt { condition, body, .. }) | S::DoWhile(php::DoWhileStmt { condition, body, .. }) => {
                out.push(self.repeat(std::slice::from_ref(condition), body, &[]));
            }
            S::TryCatch(statement) => out.push(self.try_statement(statement)),
            S::Block(block) => self.statements(&block.stmts, out),
            S::Declare(declaration) => out.extend(declaration.body.map(|body| self.body(body)).unwrap_or_default()),
            S::StaticVar(variables) => variables.iter().for_each(|variable| self.static_variable(variable, out)),
            S::Global(variables) => self.frame.outer_names.extend(variables.iter().filter_map(variable_name)),
            _ => {}
        }
    }

    fn expression_statement(&mut self, statement: &php::Expr, out: &mut Vec<Stmt>) {
        let node = unbracketed(statement);
        match &node.kind {
            E::Throw(value) => return out.push(self.throw(Some(value))),
            E::Exit(value) => return out.push(self.throw(*value)),
            E::FunctionCall(call) => {
                let (name, argument) = (self.text(call.name.span), |at: usize| call.args.get(at)?.value());
                if ["exit", "die"].iter().any(|word| name.eq_ignore_ascii_case(word)) {
                    return out.push(self.throw(argument(0)));
                }
                if name.trim_start_matches('\\') == "define"
                    && let Some(name) = argument(0)
                    && matches!(name.kind, E::String(_) | E::InterpolatedString(_) | E::Binary(_))
                    && let Expr::Text(name) = self.expr(name)
                {
                    let value = Box::new(self.optional(argument(1)).unwrap_or(Expr::Unknown));
                    return out.push(Stmt::Constant { name: name.trim_start_matches('\\').into(), value });
                }
            }
            _ => {}
        }
        if let Some((annotation, name)) = self.documented_variable(statement.span) {
            if let E::Assign(php::AssignExpr { target, op: php::AssignOp::Assign, value, by_ref: false, .. }) =
                node.kind
                && let Some(target) = variable_name(target).filter(|target| name.is_none_or(|name| name == *target))
            {
                let value = self.expr(value);
                return out.push(declare(Pattern::Name(target), Some(annotation), Some(value), false));
            }
            // An included file says in this way what it is handed.
            if let Some(name) = name.filter(|name| *name != "this") {
                out.push(declare(Pattern::Name(name), Some(annotation), Some(Expr::Name(name)), false));
            }
        }
        out.extend(effect(self.expr(node)));
    }

    fn throw(&mut self, value: Option<&php::Expr>) -> Stmt {
        Stmt::Throw(self.optional(value).map(Box::new))
    }

    /// It keeps its value from the call before.
    fn static_variable(&mut self, variable: &php::StaticVar, out: &mut Vec<Stmt>) {
        out.extend(self.optional(variable.default.as_ref()).and_then(effect));
        out.push(Stmt::Expr(assign(Pattern::Name(identifier(variable.name)), Expr::Unknown)));
    }

    fn if_statement(&mut self, statement: &php::IfStmt, out: &mut Vec<Stmt>) {
        let others = statement.elseif_branches.iter().map(|branch| (&branch.condition, &branch.body));
        let mut arms = Vec::new();
        for (test, body) in [(&statement.condition, statement.then_branch)].into_iter().chain(others) {
            self.nested(arms.len().min(MAX_ARMS), |this| arms.push((this.condition(test), this.body(body))));
        }
        let otherwise =
            statement.else_branch.and_then(|it| self.nested(arms.len().min(MAX_ARMS), |this| this.body(it)));
        push_chain(arms, otherwise.unwrap_or_default(), out);
    }

    fn for_each(&mut self, each: &php::ForeachStmt) -> Stmt {
        let iterable = self.expr(&each.expr);
        let (key, item) = (each.key.as_ref().map(|key| self.pattern(key)), self.pattern(&each.value));
        Stmt::ForEach(Box::new(ForEach { key, item, iterable, body: self.loop_body(each.body) }))
    }

    fn repeat(&mut self, condition: &[php::Expr], body: &php::Stmt, update: &[php::Expr]) -> Stmt {
        let mut out = Vec::from_iter(effect(self.sequence(condition)));
        out.extend(self.loop_body(body));
        out.extend(effect(self.sequence(update)));
        Stmt::Loop(exact(out).into())
    }

    fn loop_body(&mut self, body: &php::Stmt) -> Vec<Stmt> {
        let outer = std::mem::replace(&mut self.state.in_switch, false);
        let body = self.body(body);
        self.state.in_switch = outer;
        body
    }

    fn try_statement(&mut self, statement: &php::TryCatchStmt) -> Stmt {
        let body = self.block(&statement.body.stmts);
        let handlers = statement.catches.iter().map(|clause| {
            let classes = clause.types.iter().map(php::Name::span).reduce(Span::merge);
            let mut body = Vec::from_iter(classes.and_then(|classes| caught_classes(self.text(classes))));
            body.extend(clause.var.map(|it| declare(Pattern::Name(identifier(it)), None, Some(Expr::Unknown), false)));
            self.statements(&clause.body.stmts, &mut body);
            body
        });
        let handlers = handlers.collect();
        let finally = statement.finally.map(|block| self.block(&block.stmts)).unwrap_or_default();
        Stmt::Try(Box::new(Try { body, handlers, finally }))
    }
}

fn variable_name(node: &php::Expr) -> Option<Name> {
    if let E::Variable(name) = &node.kind { Some(intern(name)) } else { None }
}
