//! Statements.

use super::Java;
use super::classes::is_class;
use crate::branches::{MAX_ARMS, case_text, push_chain};
use crate::curly::{Curly, cast};
use crate::intern;
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

impl<'t> Java<'t> {
    /// A block, or the one statement that stands in its place.
    pub(super) fn block(&mut self, node: Option<Node<'t>>) -> Vec<Stmt> {
        let mut body = Vec::new();
        self.scoped(|java| match node {
            Some(block) if matches!(block.kind(), "block" | "constructor_body") => {
                block.children().for_each(|it| java.statement(it, &mut body));
            }
            single => single.into_iter().for_each(|it| java.statement(it, &mut body)),
        });
        exact(body)
    }

    fn statement(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        self.nested(1, |it| it.lower_statement(node, out));
    }

    fn lower_statement(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        match node.kind() {
            "block" => out.push(Stmt::Block(self.block(Some(node)).into())),
            "labeled_statement" | "synchronized_statement" | "expression_statement" | "ERROR" => {
                node.children().for_each(|it| self.statement(it, out));
            }
            "local_variable_declaration" => node.fields("declarator").for_each(|it| out.push(self.local(it, node))),
            "resource" if node.field("name").is_some() => out.push(self.local(node, node)),
            "explicit_constructor_invocation" => {
                let own = || member(Expr::OwnClass, intern(self.class.name), node.line());
                let callee = if node.text_of("constructor") == "super" { Expr::Super } else { own() };
                let arguments = self.arguments(node.field("arguments"));
                out.push(Stmt::Expr(Expr::Call(self.state.call(CallKind::Plain, callee, arguments, node.line()))));
            }
            "return_statement" | "yield_statement" => {
                out.push(Stmt::Return(node.first().map(|it| Box::new(self.initial_value(it, node)))));
            }
            "throw_statement" => out.push(Stmt::Throw(Some(Box::new(self.expression(node.first()))))),
            "break_statement" => out.extend((!self.state.in_switch || node.first().is_some()).then_some(Stmt::Break)),
            "continue_statement" => out.push(Stmt::Continue),
            "if_statement" => {
                node.field("condition").into_iter().for_each(|it| self.matched_variables(it, out));
                let condition = self.condition(node.field("condition"));
                let [then, otherwise] = ["consequence", "alternative"].map(|it| self.block(node.field(it)));
                out.push(Stmt::If(Box::new(If { condition, then, otherwise })));
            }
            "enhanced_for_statement" | "for_statement" | "while_statement" | "do_statement" => {
                let repetition = self.scoped(|it| it.breakable(false, |it| it.repetition(node)));
                out.push(Stmt::Block(repetition.into()));
            }
            "switch_expression" => self.switch(node, false, out),
            "try_statement" | "try_with_resources_statement" => out.push(self.attempt(node)),
            kind if is_class(kind) => {
                let class = Expr::Class(self.class(node));
                out.push(declare(self.declared(node.field("name")), None, Some(class), true));
            }
            _ => out.extend(effect(self.expression(node))),
        }
    }

    fn local(&mut self, declarator: Node<'t>, declaration: Node<'t>) -> Stmt {
        let value = declarator.field("value").map(|it| self.initial_value(it, declaration));
        let annotation = self.declared_type(declaration).filter(|_| !matches!(value, None | Some(Expr::Text(_))));
        declare(self.declared(declarator.field("name")), annotation, value, true)
    }

    /// Declares the `b` of each `a instanceof B b` in a condition.
    fn matched_variables(&mut self, test: Node<'t>, out: &mut Vec<Stmt>) {
        let mut pending = vec![test];
        while let Some(node) = pending.pop() {
            match node.kind() {
                "parenthesized_expression" | "binary_expression" | "unary_expression" => {
                    pending.extend(node.children())
                }
                "instanceof_expression" if node.field("name").is_some() => {
                    let subject = self.expression(node.field("left").filter(|it| it.kind() == "identifier"));
                    let value = cast(subject, self.annotation(node.field("right")));
                    out.push(declare(self.declared(node.field("name")), None, Some(value), true));
                }
                _ => {}
            }
        }
    }

    fn repetition(&mut self, node: Node<'t>) -> Vec<Stmt> {
        if node.kind() == "enhanced_for_statement" {
            let (iterable, annotation) = (self.expression(node.field("value")), self.declared_type(node));
            let (item, name) = (self.declared(node.field("name")), intern(node.text_of("name")));
            let typed = annotation.map(|it| declare(Pattern::Name(name), Some(it), Some(Expr::Name(name)), true));
            let body = typed.into_iter().chain(self.block(node.field("body"))).collect();
            return vec![Stmt::ForEach(Box::new(ForEach { key: None, item, iterable, body }))];
        }
        let mut all = Vec::new();
        node.fields("init").for_each(|it| self.statement(it, &mut all));
        let mut turn = Vec::from_iter(effect(self.expression(node.field("condition"))));
        turn.extend(self.block(node.field("body")));
        node.fields("update").for_each(|it| self.statement(it, &mut turn));
        all.push(Stmt::Loop(turn.into()));
        all
    }

    fn attempt(&mut self, node: Node<'t>) -> Stmt {
        let mut body = Vec::new();
        self.scoped(|java| {
            node.field("resources").into_iter().flat_map(Node::children).for_each(|it| java.statement(it, &mut body));
            body.extend(java.block(node.field("body")));
        });
        let handler = |clause: Node<'t>| {
            self.scoped(|java| {
                let caught = clause.child("catch_formal_parameter");
                let classes = caught.and_then(|it| caught_classes(it.child("catch_type")?.text()));
                let variable =
                    declare(java.declared(caught.and_then(|it| it.field("name"))), None, Some(Expr::Unknown), true);
                classes.into_iter().chain([variable]).chain(java.block(clause.field("body"))).collect()
            })
        };
        let handlers = node.children().filter(|it| it.kind() == "catch_clause").map(handler).collect();
        let finally = self.block(node.child("finally_clause").and_then(Node::first));
        Stmt::Try(Box::new(Try { body, handlers, finally }))
    }

    /// With `has_value`, each arm returns its value.
    pub(super) fn switch(&mut self, node: Node<'t>, has_value: bool, out: &mut Vec<Stmt>) {
        let Some(subject) = node.field("condition").and_then(Node::first) else { return };
        let variable = self.switch_subject(subject, out);
        let cases = Vec::from_iter(node.field("body").into_iter().flat_map(Node::children));
        let (mut arms, mut otherwise, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        for case in &cases {
            let (own, statements): (Vec<_>, Vec<_>) = case.children().partition(|it| it.kind() == "switch_label");
            labels.extend(own);
            if statements.is_empty() {
                continue;
            }
            let labels = std::mem::take(&mut labels);
            let values = labels.iter().flat_map(|it| it.children());
            let of_subject = |java: &mut Self| variable.map_or_else(|| java.expression(subject), Expr::Name);
            let tests =
                values.clone().map(|it| binary(Operator::Equal, of_subject(self), self.expression(it))).collect();
            let text = case_text(subject.text(), values.clone().map(Node::text));
            let mut body = Vec::new();
            let lower = |java: &mut Self| {
                for pattern in values.filter_map(|it| it.child("type_pattern")) {
                    let value = cast(
                        of_subject(java),
                        java.annotation(pattern.children().find(|it| it.kind().contains("type"))),
                    );
                    body.push(declare(java.declared(pattern.child("identifier")), None, Some(value), true));
                }
                match statements[..] {
                    [only] if has_value && case.kind() == "switch_rule" && only.kind() == "expression_statement" => {
                        body.push(Stmt::Return(Some(Box::new(java.expression(only.first())))));
                    }
                    _ => statements.iter().for_each(|it| java.statement(*it, &mut body)),
                }
            };
            self.nested(cases.len().min(MAX_ARMS), |it| it.scoped(|it| it.breakable(true, lower)));
            match labels.iter().any(|it| it.text().ends_with("default")) {
                true => otherwise = body,
                false => arms.push((Condition { test: fold(Operator::Or, tests), text }, body)),
            }
        }
        push_chain(arms, otherwise, out);
    }
}
