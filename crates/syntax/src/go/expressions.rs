//! Expressions.

use std::borrow::Cow;

use super::Go;
use super::types::{by_position, is_number};
use crate::curly::{Curly, cast, text};
use crate::intern;
use crate::literal::{Escapes, decode, number, unquoted};
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

impl<'t> Curly<'t> for Go<'t> {
    fn lower_expression(&mut self, node: Node<'t>) -> Expr {
        let line = node.line();
        match node.kind() {
            "identifier" if self.variable(node.text()).is_some_and(|it| it.is_receiver) => Expr::This,
            "identifier" => Expr::Name(node.name()),
            "interpreted_string_literal" | "raw_string_literal" | "rune_literal" if !node.has_error() => {
                text(&string(node))
            }
            "int_literal" | "float_literal" => number(node.text(), Language::Go),
            "iota" => Expr::Number(self.iota as f64),
            "true" | "false" => Expr::Bool(node.kind() == "true"),
            "nil" => Expr::Null,
            "parenthesized_expression" => self.expression(node.first()),
            "selector_expression" => {
                let field = node.field("field").unwrap_or(node);
                member(self.expression(node.field("operand")), field.name(), field.line())
            }
            "index_expression" => {
                index(self.expression(node.field("operand")), self.expression(node.field("index")), line)
            }
            "slice_expression" => {
                let part = |name| node.field(name).map_or(Expr::Null, |it| self.expression(it));
                Expr::Slice(Box::new(["operand", "start", "end"].map(part)))
            }
            "call_expression" => self.call(node),
            "composite_literal" => {
                node.field("type").map_or(Expr::Unknown, |it| self.composite(it, node.field("body")))
            }
            "func_literal" => Expr::Function(self.function(node, FunctionKind::Arrow).shared()),
            "binary_expression" => self.length_test(node).unwrap_or_else(|| self.binary_expression(node)),
            "unary_expression"
                if node.text_of("operator") == "*"
                    && let Some(position) = self.variable(node.text_of("operand")).and_then(|it| it.stored_at) =>
            {
                member(Expr::Name(intern("#stored")), intern(&position.to_string()), line)
            }
            "unary_expression" => match (node.text_of("operator"), self.expression(node.field("operand"))) {
                ("&" | "*", operand) => operand,
                ("!", operand) => not(operand),
                ("<-", channel) => index(channel, Expr::Unknown, line),
                (sign, operand) => signed(sign, operand),
            },
            // The grammar takes `f[T](x)` for a conversion.
            "type_conversion_expression" if let Some(generic) = node.child("generic_type") => {
                let mut arguments = Vec::from_iter(node.field("operand").map(|it| self.argument(it)));
                arguments.extend(by_position(self.type_arguments(generic)));
                let callee = self.named_value(generic);
                Expr::Call(self.state.call(CallKind::Plain, callee, arguments, line))
            }
            "type_assertion_expression" | "type_conversion_expression" => {
                cast(self.expression(node.field("operand")), self.annotation(node.field("type")))
            }
            "type_instantiation_expression" => self.annotation(node.field("type")),
            "generic_type" => self.named_value(node),
            _ => self.operands_of(node),
        }
    }
}

impl<'t> Go<'t> {
    fn call(&mut self, node: Node<'t>) -> Expr {
        let (Some(function), Some(given)) = (node.field("function"), node.field("arguments")) else {
            return self.operands_of(node);
        };
        let line = function.field("field").unwrap_or(function).line();
        if let Some(first) =
            given.first().filter(|_| function.kind() == "identifier" && self.variable(function.text()).is_none())
        {
            match function.text() {
                "len" => return member(self.expression(first), intern("length"), line),
                // A package may have a `new` of its own, and the built-in one also takes a value.
                "new" if self.variable(first.text()).is_some() || given.children().nth(1).is_some() => {}
                "make" | "new" => return self.made(first, given.children().nth(1)),
                name if name == "string" || name == "any" || is_number(name) => return self.expression(first),
                _ => {}
            }
        }
        let mut arguments: Vec<_> = given.children().map(|it| self.argument(it)).collect();
        if given.has_error() {
            distrust_texts(&mut arguments);
        }
        let mut types = self.type_arguments(node);
        // `f[T](…)` and `handlers[i](…)` look alike.
        let is_type = |it: &Node| {
            it.text().starts_with(['*', '['])
                || it.text().rsplit('.').next().is_some_and(|it| it.starts_with(char::is_uppercase))
        };
        if let Some(argument) = function.field("index").filter(is_type) {
            types.push(self.expression(argument));
        }
        arguments.extend(by_position(types));
        let callee = self.expression(function);
        Expr::Call(self.state.call(CallKind::Plain, callee, arguments, line))
    }

    /// `len(a) < 2` and the like, as tests for each shorter length. Summaries have no order of numbers.
    fn length_test(&mut self, node: Node<'t>) -> Option<Expr> {
        const TOLD_APART: usize = 3;
        let (length, operator) = (node.field("left")?, node.text_of("operator"));
        let inclusive = ["<", "<=", ">=", ">"].iter().position(|it| *it == operator)? % 2;
        length
            .field("arguments")?
            .first()
            .filter(|it| it.kind() == "identifier" && length.text_of("function") == "len")?;
        let bound = usize::from(node.text_of("right").parse::<u16>().ok()?) + inclusive;
        let is_length = |count| binary(Operator::Equal, self.expression(length), Expr::Number(count as f64));
        let tests: Vec<_> =
            (0..bound.min(TOLD_APART)).map(is_length).chain((bound > TOLD_APART).then_some(Expr::Unknown)).collect();
        let is_shorter = (bound > 0).then(|| fold(Operator::Or, tests))?;
        Some(if operator.starts_with('<') { is_shorter } else { not(is_shorter) })
    }

    fn argument(&mut self, node: Node<'t>) -> Argument {
        if node.kind() == "variadic_argument" {
            return Argument::Spread(self.expression(node.first()));
        }
        let is_address = node.kind() == "unary_expression" && node.text_of("operator") == "&";
        let operand = node.field("operand").filter(|it| is_address && it.kind() == "identifier");
        let Some(operand) = operand.filter(|it| self.variable(it.text()).is_none_or(|it| !it.is_receiver)) else {
            return Argument::Positional(self.expression(node));
        };
        // The callee may fill the variable, so what it held is no longer known.
        let declared = self.variable(operand.text()).and_then(|it| it.declared).filter(|it| it.kind() != "struct_type");
        let (name, line) = (operand.name(), node.line());
        let kind = self.annotation(declared);
        let filled = assign(Pattern::Name(name), self.operation("#filled", [Expr::Name(name), kind], line));
        Argument::Positional(self.operation("#address", [Expr::Name(name), filled], line))
    }

    /// What the grammar has read as a generic type, and is a function or an element.
    fn named_value(&mut self, generic: Node<'t>) -> Expr {
        let Some(written) = generic.field("type") else { return Expr::Unknown };
        let value = match written.field("package") {
            Some(package) => {
                let is_receiver = self.variable(package.text()).is_some_and(|it| it.is_receiver);
                let object = if is_receiver { Expr::This } else { Expr::Name(package.name()) };
                member(object, intern(written.text_of("name")), written.line())
            }
            None => Expr::Name(written.name()),
        };
        index(value, self.type_arguments(generic).pop().unwrap_or(Expr::Unknown), generic.line())
    }
}

pub(super) fn string(literal: Node<'_>) -> Cow<'_, str> {
    let escapes = if literal.kind() == "raw_string_literal" { Escapes::Raw } else { Escapes::Python };
    decode(unquoted(literal.text()), escapes)
}
