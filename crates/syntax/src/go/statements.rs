//! Statements. What `go` and `defer` call is called where they stand.

use super::Go;
use super::declarations::several;
use crate::branches::{MAX_ARMS, case_text, push_chain};
use crate::curly::{Curly, cast, undecided};
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

impl<'t> Go<'t> {
    /// Those of a block or a case.
    pub(super) fn statements(&mut self, holder: Option<Node<'t>>, out: &mut Vec<Stmt>) {
        let parts = holder.into_iter().flat_map(Node::children).filter(|it| it.role().is_empty());
        parts.for_each(|it| self.statement(it, out));
    }

    fn block(&mut self, holder: Option<Node<'t>>) -> Vec<Stmt> {
        let mut body = Vec::new();
        self.scoped(|it| it.statements(holder, &mut body));
        exact(body)
    }

    pub(super) fn statement(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        self.nested(1, |it| it.lower_statement(node, out));
    }

    fn lower_statement(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        match node.kind() {
            "statement_list" | "labeled_statement" | "ERROR" => self.statements(Some(node), out),
            "block" => out.push(Stmt::Block(self.block(Some(node)).into())),
            "expression_statement" if node.first().is_some_and(ends_program) => {
                out.push(Stmt::Throw(Some(Box::new(self.expression(node.first())))));
            }
            "expression_statement" | "go_statement" | "defer_statement" => {
                out.extend(effect(self.expression(node.first())))
            }
            "short_var_declaration" | "receive_statement" if let Some(values) = node.field("right") => {
                let names = Vec::from_iter(node.field("left").into_iter().flat_map(Node::children));
                self.define(&names, values, None, out);
            }
            "assignment_statement" => out.extend(self.assignment(node).map(Stmt::Expr)),
            "send_statement" => {
                let callee = member(self.expression(node.field("channel")), "#send".into(), node.line());
                let value = vec![Argument::Positional(self.expression(node.field("value")))];
                out.push(Stmt::Expr(Expr::Call(self.state.call(CallKind::Plain, callee, value, node.line()))));
            }
            "inc_statement" | "dec_statement" => {
                out.push(Stmt::Expr(assign(place(self.expression(node.first())), Expr::Unknown)))
            }
            "const_declaration" | "var_declaration" => self.declaration(node, false, out),
            "type_declaration" => out.extend(node.children().filter_map(|it| self.named_type(it)).map(|it| match it {
                Stmt::Class(class) => {
                    declare(class.name.map_or(Pattern::Ignore, Pattern::Name), None, Some(Expr::Class(class)), true)
                }
                alias => alias,
            })),
            "return_statement" => out.push(Stmt::Return(self.returned(node.first()).map(Box::new))),
            "break_statement" => out.extend((!self.state.in_switch || node.first().is_some()).then_some(Stmt::Break)),
            "continue_statement" => out.push(Stmt::Continue),
            "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "type_switch_statement"
            | "select_statement" => {
                let mut block = Vec::new();
                self.scoped(|it| it.compound(node, &mut block));
                if block.len() > 1 { out.push(Stmt::Block(block.into())) } else { out.extend(block) }
            }
            _ => out.extend(effect(opaque([self.expression(node)]))),
        }
    }

    fn assignment(&mut self, node: Node<'t>) -> Option<Expr> {
        let (left, right) = (node.field("left")?, node.field("right")?);
        let count = left.children().count();
        let appended = right.first().filter(|it| count == 1 && it.text_of("function") == "append");
        let is_in_place =
            appended.and_then(|it| it.field("arguments")?.first()).is_some_and(|it| it.text() == left.text());
        let mut value = self.values(right, count);
        if let (true, Expr::Call(call)) = (is_in_place, &mut value) {
            call.callee = Expr::Name("#push".into());
        }
        let value = match node.text_of("operator") {
            "=" => value,
            "+=" => binary(Operator::Add, self.expression(left.first()), value),
            _ => opaque([value]),
        };
        let target = |it: Node<'t>| if it.text() == "_" { Pattern::Ignore } else { place(self.expression(it)) };
        Some(assign(several(left.children().map(target).collect()), value))
    }

    fn returned(&mut self, values: Option<Node<'t>>) -> Option<Expr> {
        let mut all: Vec<_> = match values {
            Some(values) if values.has_error() => return Some(self.operands_of(values)),
            Some(values) => values.children().map(|it| self.expression(it)).collect(),
            None => self.results.iter().filter_map(|(name, _)| name.map(Expr::Name)).collect(),
        };
        if all.len() <= 1 {
            return all.pop();
        }
        let types = Vec::from_iter(self.results.iter().map(|(_, declared)| declared.filter(|it| it.text() != "error")));
        let typed =
            all.into_iter().enumerate().map(|(at, it)| cast(it, self.annotation(types.get(at).copied().flatten())));
        Some(list(typed.collect::<Vec<_>>()))
    }

    /// A statement with a scope of its own.
    fn compound(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        node.field("initializer").into_iter().for_each(|it| self.statement(it, out));
        match node.kind() {
            "if_statement" => {
                let (condition, then) =
                    (self.condition(node.field("condition")), self.block(node.field("consequence")));
                let mut otherwise = Vec::new();
                match node.field("alternative") {
                    Some(block) if block.kind() == "block" => otherwise = self.block(Some(block)),
                    chained => chained.into_iter().for_each(|it| self.statement(it, &mut otherwise)),
                }
                out.push(Stmt::If(Box::new(If { condition, then, otherwise })));
            }
            "for_statement" => self.breakable(false, |it| it.repetition(node, out)),
            _ => {
                let depth = node.children().count().min(MAX_ARMS);
                self.nested(depth, |it| it.breakable(true, |it| it.cases(node, out)));
            }
        }
    }

    fn repetition(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        let (head, body) = (node.children().find(|it| it.role().is_empty()), node.field("body"));
        if let Some(range) = head.filter(|it| it.kind() == "range_clause") {
            let iterable = self.expression(range.field("right"));
            let names = Vec::from_iter(range.field("left").into_iter().flat_map(Node::children));
            // One variable is a key, but a channel's item, which only types tell apart. A key has no members.
            let is_item =
                matches!(&names[..], [only] if body.is_some_and(|it| has_member_read(it.text(), only.text())));
            let mut patterns = Vec::from_iter(names.into_iter().map(|it| self.declared(it, None))).into_iter();
            let key = if is_item { None } else { patterns.next() };
            let item = patterns.next().unwrap_or(Pattern::Ignore);
            return out.push(Stmt::ForEach(Box::new(ForEach { key, item, iterable, body: self.block(body) })));
        }
        let clause = head.filter(|it| it.kind() == "for_clause");
        clause.and_then(|it| it.field("initializer")).into_iter().for_each(|it| self.statement(it, out));
        let mut turn = Vec::from_iter(effect(self.expression(clause.map_or(head, |it| it.field("condition")))));
        turn.extend(self.block(body));
        clause.and_then(|it| it.field("update")).into_iter().for_each(|it| self.statement(it, &mut turn));
        out.push(Stmt::Loop(turn.into()));
    }

    /// Those of a `switch` or a `select`.
    fn cases(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        let (subject, alias) = (node.field("value"), node.field("alias").and_then(Node::first));
        let variable = subject.and_then(|it| self.switch_subject(it, out));
        let of_subject = |go: &mut Self| variable.map_or_else(|| go.expression(subject), Expr::Name);
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        for case in node.children().filter(|it| it.kind().ends_with("_case")) {
            let labels = case.field("value").into_iter().flat_map(Node::children);
            let condition = match subject {
                _ if case.kind() != "expression_case" => undecided(case.first().map_or("", Node::text)),
                Some(subject) => {
                    let tests = labels.clone().map(|it| binary(Operator::Equal, of_subject(self), self.expression(it)));
                    Condition {
                        test: fold(Operator::Or, tests.collect()),
                        text: case_text(subject.text(), labels.map(Node::text)),
                    }
                }
                None => {
                    let test = fold(Operator::Or, labels.map(|it| self.expression(it)).collect());
                    Condition { test, text: one_line([case.text_of("value")]) }
                }
            };
            let mut body = Vec::new();
            self.scoped(|go| {
                if let Some(alias) = alias {
                    let value = cast(of_subject(go), go.annotation(case.field("type")));
                    body.push(declare(go.declared(alias, None), None, Some(value), true));
                }
                case.field("communication").into_iter().for_each(|it| go.statement(it, &mut body));
                go.statements(Some(case), &mut body);
            });
            if case.kind() == "default_case" { otherwise = body } else { arms.push((condition, body)) }
        }
        push_chain(arms, otherwise, out);
    }
}

fn ends_program(call: Node) -> bool {
    matches!(call.text_of("function"), "panic" | "os.Exit" | "log.Fatal" | "log.Fatalf" | "log.Fatalln")
}

fn has_member_read(body: &str, name: &str) -> bool {
    let is_start = |at: usize| !body[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_' || it == '.');
    body.match_indices(&format!("{name}.")).any(|(at, _)| is_start(at))
}
