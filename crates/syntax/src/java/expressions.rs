//! Expressions.

use super::types::is_qualified;
use super::{Java, dotted};
use crate::curly::{Curly, cast, text};
use crate::intern;
use crate::literal::{Escapes, decode, number, unquoted};
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

/// No qualified name has more nodes.
const LONGEST_NAME: usize = 32;

impl<'t> Curly<'t> for Java<'t> {
    fn lower_expression(&mut self, node: Node<'t>) -> Expr {
        let line = node.line();
        match node.kind() {
            "identifier" => match node.text() {
                name if self.is_local(name) => Expr::Name(node.name()),
                name if self.class.fields.contains(name) => member(Expr::This, node.name(), line),
                name if self.class.statics.contains(name) => member(Expr::OwnClass, node.name(), line),
                _ => Expr::Name(node.name()),
            },
            "string_literal" | "character_literal" if !node.has_error() => text(&string(node.text())),
            "decimal_integer_literal" | "octal_integer_literal" | "hex_integer_literal" | "binary_integer_literal" => {
                number(node.text().trim_end_matches(['l', 'L']), Language::Java)
            }
            "decimal_floating_point_literal" => {
                number(node.text().trim_end_matches(['f', 'F', 'd', 'D']), Language::Java)
            }
            "true" | "false" => Expr::Bool(node.kind() == "true"),
            "null_literal" => Expr::Null,
            "this" => Expr::This,
            "super" => Expr::Super,
            "parenthesized_expression" => self.expression(node.first()),
            "class_literal" => self.annotation(node.first()),
            "field_access" => self.field_access(node),
            "array_access" => index(self.expression(node.field("array")), self.expression(node.field("index")), line),
            "array_initializer" | "element_value_array_initializer" => {
                list(node.children().map(|it| self.expression(it)).collect::<Vec<_>>())
            }
            "array_creation_expression" => self.expression(node.field("value")),
            "annotation" | "marker_annotation" => self.decorator(node),
            "method_invocation" => self.invocation(node),
            "method_reference" => self.reference(node),
            "object_creation_expression" => {
                let (written, arguments) =
                    (self.annotation(node.field("type")), self.arguments(node.field("arguments")));
                let callee = match node.child("class_body") {
                    Some(body) => self.anonymous_class(written, body),
                    None => written,
                };
                Expr::Call(self.state.call(CallKind::New, callee, arguments, line))
            }
            "lambda_expression" => self.lambda(node),
            "assignment_expression" => self.assignment(node),
            "update_expression" => assign(self.target(node.first()), Expr::Unknown),
            "binary_expression" => self.binary_expression(node),
            "unary_expression" => match (node.text_of("operator"), self.expression(node.field("operand"))) {
                ("!", operand) => not(operand),
                (sign, operand) => signed(sign, operand),
            },
            "ternary_expression" => {
                let condition = self.condition(node.field("condition"));
                let [then, otherwise] = ["consequence", "alternative"].map(|it| self.expression(node.field(it)));
                Expr::Choice(Box::new(Choice { condition, then, otherwise }))
            }
            "cast_expression" => cast(self.expression(node.field("value")), self.annotation(node.field("type"))),
            "instanceof_expression" => opaque([self.expression(node.field("left"))]),
            // Its arms are statements, so it is a function that is called at once.
            "switch_expression" => {
                let mut function = Function::empty(None, FunctionKind::Arrow, line);
                self.switch(node, true, &mut function.body);
                Expr::Call(self.state.call(CallKind::Plain, Expr::Function(function.shared()), Vec::new(), line))
            }
            _ => self.operands_of(node),
        }
    }
}

impl<'t> Java<'t> {
    fn field_access(&mut self, node: Node<'t>) -> Expr {
        let field = node.field("field").unwrap_or(node);
        let is_package = |head: &str| !self.is_local(head) && !self.class.fields.contains(head) && head != "this";
        match node.text() {
            _ if field.kind() == "this" && node.text_of("object") == self.class.name => Expr::This,
            _ if field.kind() == "this" => Expr::Name(dotted(node)),
            name if node.size() <= LONGEST_NAME
                && is_qualified(name)
                && name.split('.').next().is_some_and(is_package) =>
            {
                Expr::Name(dotted(node))
            }
            _ => member(self.expression(node.field("object")), field.name(), field.line()),
        }
    }

    fn invocation(&mut self, node: Node<'t>) -> Expr {
        let name = node.field("name").unwrap_or(node);
        let callee = match node.field("object") {
            None if self.imported.contains(name.text()) && !self.class.methods.contains(name.text()) => {
                Expr::Name(name.name())
            }
            None => member(Expr::This, name.name(), name.line()),
            object => member(self.expression(object), name.name(), name.line()),
        };
        let arguments = self.arguments(node.field("arguments"));
        let mut call = self.state.call(CallKind::Plain, callee, arguments, name.line());
        call.type_arguments = self.type_arguments(node.field("type_arguments")).into();
        Expr::Call(call)
    }

    pub(super) fn arguments(&mut self, given: Option<Node<'t>>) -> Vec<Argument> {
        let all = given.into_iter().flat_map(Node::children);
        let mut arguments: Vec<_> = all.map(|it| Argument::Positional(self.expression(it))).collect();
        if given.is_some_and(Node::has_error) {
            distrust_texts(&mut arguments);
        }
        arguments
    }

    fn reference(&mut self, node: Node<'t>) -> Expr {
        let (Some(owner), Some(name)) = (node.first(), node.children().last()) else { return Expr::Unknown };
        let owner = if owner.kind().contains("type") { self.annotation(owner) } else { self.expression(owner) };
        if node.text().rsplit(':').next().is_some_and(|it| it.trim() == "new") {
            return owner;
        }
        Expr::Call(self.state.call(
            CallKind::Reference,
            member(owner, name.name(), name.line()),
            Vec::new(),
            name.line(),
        ))
    }

    fn lambda(&mut self, node: Node<'t>) -> Expr {
        let mut function = Function::empty(None, FunctionKind::Arrow, node.line());
        self.scoped(|java| {
            function.parameters = java.parameters(node.field("parameters"));
            function.body = java.breakable(false, |java| match node.field("body") {
                Some(block) if block.kind() == "block" => java.block(Some(block)),
                value => vec![Stmt::Return(Some(Box::new(java.expression(value))))],
            });
        });
        Expr::Function(function.shared())
    }

    fn assignment(&mut self, node: Node<'t>) -> Expr {
        let value = self.expression(node.field("right"));
        let value = match node.text_of("operator") {
            "=" => value,
            "+=" => binary(Operator::Add, self.expression(node.field("left")), value),
            _ => opaque([value]),
        };
        assign(self.target(node.field("left")), value)
    }

    /// A name that is no local variable is an inherited field.
    fn target(&mut self, node: Option<Node<'t>>) -> Pattern {
        match self.expression(node) {
            Expr::Name(name) if !self.is_local(&name) => {
                place(member(Expr::This, intern(&name), node.map_or(1, Node::line)))
            }
            target => place(target),
        }
    }

    /// Beside an error, a text may be a fragment of the one that is meant.
    pub(super) fn initial_value(&mut self, value: Node<'t>, declaration: Node<'t>) -> Expr {
        match self.expression(value) {
            text @ (Expr::Text(_) | Expr::Concat(_)) if declaration.has_error() => opaque([text]),
            value => value,
        }
    }
}

/// A text block loses its first line, the indentation that all its lines share, and the spaces at their ends.
fn string(literal: &str) -> String {
    let Some(block) = literal.strip_prefix("\"\"\"").and_then(|it| it.strip_suffix("\"\"\"")) else {
        return decode(unquoted(literal), Escapes::Java).into_owned();
    };
    let lines = Vec::from_iter(block.split('\n').skip(1));
    let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared =
        lines.iter().filter(|it| !it.trim().is_empty()).chain(lines.last()).map(indentation).min().unwrap_or(0);
    let stripped = Vec::from_iter(lines.iter().map(|it| it.get(shared..).unwrap_or_default().trim_end()));
    decode(&stripped.join("\n"), Escapes::Java).into_owned()
}
