//! What Go and Java write alike, and their grammars name alike: operators, conditions and `switch`.

use std::sync::Arc;

use crate::branches::{MAX_PLAIN_SUBJECT, subject_variable};
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

pub(crate) trait Curly<'t>: Lower {
    fn lower_expression(&mut self, node: Node<'t>) -> Expr;

    fn expression(&mut self, node: impl Into<Option<Node<'t>>>) -> Expr {
        node.into().and_then(|node| self.nested(1, |it| it.lower_expression(node))).unwrap_or(Expr::Unknown)
    }

    /// For syntax that names no value, so that no call inside it is lost.
    fn operands_of(&mut self, node: Node<'t>) -> Expr {
        opaque(node.children().map(|it| self.expression(it)).collect::<Vec<_>>())
    }

    fn binary_expression(&mut self, node: Node<'t>) -> Expr {
        let lower = |it| self.nested(MAX_LEANING_CHAIN / 2, |this| this.expression(it)).unwrap_or(Expr::Unknown);
        let operands: Vec<_> = node.operands().into_iter().map(lower).collect();
        match node.text_of("operator") {
            _ if node.has_error() => opaque(operands),
            "+" => sum(operands),
            "&&" => fold(Operator::And, operands),
            "||" => fold(Operator::Or, operands),
            "==" if operands.len() == 2 => fold(Operator::Equal, operands),
            "!=" if operands.len() == 2 => not(fold(Operator::Equal, operands)),
            _ => opaque(operands),
        }
    }

    fn condition(&mut self, node: Option<Node<'t>>) -> Condition {
        let inner = node.and_then(|it| if it.kind() == "parenthesized_expression" { it.first() } else { Some(it) });
        Condition { test: self.expression(inner), text: one_line(inner.map(Node::text)) }
    }

    /// A subject that is more than a plain name is evaluated once, into the variable that this gives.
    fn switch_subject(&mut self, subject: Node<'t>, out: &mut Vec<Stmt>) -> Option<Name> {
        let is_plain = subject.size() <= MAX_PLAIN_SUBJECT && !subject.text().trim_matches(['(', ')']).contains('(');
        let variable = (!is_plain).then(|| subject_variable(subject.line()))?;
        out.push(declare(Pattern::Name(variable), None, Some(self.expression(subject)), true));
        Some(variable)
    }

    /// Lowers the body of a loop or a `switch`, which is what a `break` inside it leaves.
    fn breakable<T>(&mut self, is_switch: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state().in_switch, is_switch);
        let lowered = lower(self);
        self.state().in_switch = outer;
        lowered
    }
}

/// A sum with a string in it is a string, but for the numbers before that.
fn sum(operands: Vec<Expr>) -> Expr {
    if !operands.iter().take(2).any(|it| matches!(it, Expr::Text(_))) {
        return fold(Operator::Add, operands);
    }
    let mut text = crate::literal::Interpolation::default();
    operands.into_iter().for_each(|it| text.value(it));
    text.finish()
}

pub(crate) fn cast(value: Expr, annotation: Expr) -> Expr {
    match (&value, &annotation) {
        (_, Expr::Unknown) | (Expr::Null | Expr::Text(_) | Expr::Bool(_) | Expr::Number(_), _) => value,
        _ => Expr::Cast { value: Box::new(value), annotation: Box::new(annotation) },
    }
}

pub(crate) fn parameter(name: Option<Name>, annotation: Option<Expr>, kind: ParameterKind) -> Parameter {
    let pattern = name.map_or(Pattern::Ignore, Pattern::Name);
    Parameter { pattern, annotation, default: None, decorators: Vec::new(), kind, promoted: false }
}

pub(crate) fn undecided(text: &str) -> Condition {
    Condition { test: Expr::Unknown, text: one_line([text]) }
}

pub(crate) fn text(text: &str) -> Expr {
    Expr::Text(Arc::from(text))
}

pub(crate) fn import(module: Name, binding: ImportBinding, line: Line) -> Stmt {
    Stmt::Import(Box::new(Import { module, binding, line }))
}
