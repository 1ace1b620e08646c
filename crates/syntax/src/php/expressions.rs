//! Expressions.

use std::slice;

use php_ast::{self as php, AssignOp, BinaryOp, ExprKind as E, IncludeKind, Span, UnaryPrefixOp as Prefix};

use super::Php;
use super::calls::Callee;
use super::strings::holes;
use crate::literal::{self, Interpolation};
use crate::lowering::*;
use crate::name::intern;
use crate::summary::*;

impl Php<'_> {
    pub(super) fn expr(&mut self, node: &php::Expr) -> Expr {
        let lowered = self.nested(1, |this| this.any_expression(node)).unwrap_or(Expr::Unknown);
        // With a part of it lost, what remains of a text or a sum would be a wrong value.
        let is_partial = matches!(lowered, Expr::Text(_) | Expr::Concat(_) | Expr::Binary(..));
        if is_partial && self.is_damaged(node.span) { opaque([lowered]) } else { lowered }
    }

    pub(super) fn optional(&mut self, node: Option<&php::Expr>) -> Option<Expr> {
        node.map(|node| self.expr(node))
    }

    pub(super) fn boxed(&mut self, node: &php::Expr) -> Box<Expr> {
        Box::new(self.expr(node))
    }

    pub(super) fn operands<'n>(&mut self, nodes: impl IntoIterator<Item = &'n php::Expr<'n, 'n>>) -> Expr {
        opaque(nodes.into_iter().map(|node| self.expr(node)))
    }

    pub(super) fn sequence(&mut self, nodes: &[php::Expr]) -> Expr {
        match nodes {
            [] => Expr::Unknown,
            [only] => self.expr(only),
            _ => Expr::Sequence(nodes.iter().map(|node| self.expr(node)).collect()),
        }
    }

    pub(super) fn condition(&mut self, node: &php::Expr) -> Condition {
        Condition { test: self.expr(node), text: one_line([self.text(unbracketed(node).span)]) }
    }

    /// What long chains are made of. The rest is apart, so that it takes no stack for each link.
    fn any_expression(&mut self, node: &php::Expr) -> Expr {
        let (callee, arguments) = match &node.kind {
            E::FunctionCall(it) => (Callee::Function(it.name), &it.args),
            E::MethodCall(it) | E::NullsafeMethodCall(it) => (Callee::Method(it.object, it.method), &it.args),
            E::StaticMethodCall(it) => (Callee::Static(it.class, it.method), &it.args),
            E::StaticMethodCallDynamic(it) => (Callee::Static(it.class, it.method), &it.args),
            _ => return self.other_expression(node),
        };
        self.call(CallKind::Plain, callee, arguments, node.span)
    }

    fn other_expression(&mut self, node: &php::Expr) -> Expr {
        let span = node.span;
        match &node.kind {
            E::Variable(name) if name.as_str() == "this" => Expr::This,
            E::Variable(name) => Expr::Name(intern(name)),
            E::Name(_) | E::MagicConst(_) => self.constant(self.text(span)),
            E::Bool(value) => Expr::Bool(*value),
            E::Null => Expr::Null,
            E::Int(_) | E::Float(_) => literal::number(self.text(span), Language::Php),
            E::String(_) | E::Nowdoc { .. } => self.string(span, &[]),
            E::InterpolatedString(parts) | E::Heredoc { parts, .. } => self.string(span, parts),
            E::Array(elements) => self.array(elements, span),
            E::PropertyAccess(it) | E::NullsafePropertyAccess(it) => self.property_access(it.object, it.property),
            E::StaticPropertyAccess(php::StaticAccessExpr { class, member, .. })
            | E::StaticPropertyAccessDynamic { class, member }
            | E::ClassConstAccessDynamic { class, member } => self.static_access(class, member),
            E::ClassConstAccess(access) => self.class_constant_access(access),
            E::ArrayAccess(it) => {
                let (array, key) = (self.expr(it.array), self.optional(it.index).unwrap_or(Expr::Unknown));
                index(array, key, self.line(it.index.unwrap_or(node).span))
            }
            E::CallableCreate(it) => self.reference(&it.kind, span),
            E::Isset(values) => self.keyword_call(values, span),
            E::Empty(value) | E::Eval(value) | E::Exit(Some(value)) => self.keyword_call(slice::from_ref(value), span),
            E::Exit(None) => self.keyword_call(&[], span),
            E::New(it) => self.instantiation(it, span),
            E::Closure(closure) => self.closure(closure, span),
            E::ArrowFunction(function) => self.arrow_function(function, span),
            E::Parenthesized(it) | E::ErrorSuppress(it) | E::Clone(it) | E::CloneWith(it, _) | E::Cast(_, it) => {
                self.expr(it)
            }
            E::Assign(assignment) => self.assignment(assignment),
            E::UnaryPostfix(it) => assign(self.pattern(it.operand), Expr::Unknown),
            E::UnaryPrefix(it) => self.prefixed(it),
            E::Binary(it) if it.op == BinaryOp::Pipe => self.pipe(it),
            E::Binary(it) if it.op == BinaryOp::Instanceof => self.instance_test(it),
            E::Binary(it) => operation(it.op, self.chain(node, it.op)),
            E::NullCoalesce(it) => binary(Operator::Coalesce, self.expr(it.left), self.expr(it.right)),
            E::Ternary(ternary) => self.ternary(ternary),
            E::Match(it) => self.match_expression(it),
            E::Yield(it) => {
                self.frame.yields = true;
                Expr::Yield { value: Box::new(self.optional(it.value).unwrap_or(Expr::Null)), spread: it.is_from }
            }
            E::Include(kind, path) => {
                let once = matches!(kind, IncludeKind::IncludeOnce | IncludeKind::RequireOnce);
                Expr::Include { path: self.boxed(path), once, line: self.line(span) }
            }
            E::VariableVariable(it) | E::Print(it) | E::Throw(it) => self.operands([*it]),
            E::ShellExec(parts) => self.operands(holes(parts)),
            _ => Expr::Unknown,
        }
    }

    pub(super) fn constant(&self, written: &str) -> Expr {
        let is = |word| written.trim_start_matches('\\').eq_ignore_ascii_case(word);
        match written {
            _ if is("null") => Expr::Null,
            _ if is("true") => Expr::Bool(true),
            _ if is("false") => Expr::Bool(false),
            _ if is("__DIR__") => Expr::Name("__dirname".into()),
            _ if is("__FILE__") => Expr::Name("__filename".into()),
            _ if is("__CLASS__") => Expr::OwnClass,
            _ if is("__NAMESPACE__") => Expr::Text(self.scope.namespace.as_str().into()),
            _ if ["__LINE__", "__METHOD__", "__FUNCTION__", "__TRAIT__", "__PROPERTY__"].into_iter().any(is) => {
                Expr::Unknown
            }
            _ => self.scope.global(GlobalKind::Constant, written),
        }
    }

    fn array(&mut self, elements: &[php::ArrayElement], span: Span) -> Expr {
        let entries = elements.iter().map(|element| match &element.key {
            Some(key) => entry(self.expr(key), self.expr(element.value())),
            None if element.is_spread() => Entry::Spread(self.expr(element.value())),
            None => Entry::Positional(self.expr(element.value())),
        });
        let mut entries: Vec<_> = entries.collect();
        if self.is_list_damaged(span, elements.iter().map(|element| element.span)) {
            // Elements may have been lost.
            entries.push(Entry::Spread(opaque([])));
        }
        array_of(entries)
    }

    fn assignment(&mut self, node: &php::AssignExpr) -> Expr {
        let pattern = self.pattern(node.target);
        if node.op == AssignOp::Assign {
            return assign(pattern, self.expr(node.value));
        }
        let operands = vec![self.expr(node.target), self.expr(node.value)];
        let value = match node.op {
            AssignOp::Concat => operation(BinaryOp::Concat, operands),
            AssignOp::Plus => fold(Operator::Add, operands),
            AssignOp::Coalesce => fold(Operator::Coalesce, operands),
            _ => opaque(operands),
        };
        assign(pattern, value)
    }

    fn prefixed(&mut self, node: &php::UnaryPrefixExpr) -> Expr {
        match node.op {
            Prefix::PreIncrement | Prefix::PreDecrement => assign(self.pattern(node.operand), Expr::Unknown),
            Prefix::BooleanNot => not(self.expr(node.operand)),
            Prefix::Negate => signed("-", self.expr(node.operand)),
            Prefix::Plus => signed("+", self.expr(node.operand)),
            _ => self.operands([node.operand]),
        }
    }

    fn ternary(&mut self, node: &php::TernaryExpr) -> Expr {
        let Some(then) = node.then_expr else {
            return binary(Operator::Or, self.expr(node.condition), self.expr(node.else_expr));
        };
        let condition = self.condition(node.condition);
        Expr::Choice(Box::new(Choice { condition, then: self.expr(then), otherwise: self.expr(node.else_expr) }))
    }

    /// The operands of `a + b + c`, without recursing along it.
    fn chain(&mut self, mut link: &php::Expr, operator: BinaryOp) -> Vec<Expr> {
        let mut nodes = Vec::with_capacity(2);
        while let E::Binary(binary) = &link.kind
            && binary.op == operator
        {
            nodes.push(binary.right);
            link = binary.left;
        }
        nodes.push(link);
        let levels = (nodes.len() - 1).min(MAX_LEANING_CHAIN).saturating_sub(1);
        self.nested(levels, |this| nodes.iter().rev().map(|node| this.expr(node)).collect()).unwrap_or_default()
    }
}

fn operation(operator: BinaryOp, operands: Vec<Expr>) -> Expr {
    match operator {
        BinaryOp::Concat => {
            let mut string = Interpolation::default();
            operands.into_iter().for_each(|operand| string.value(operand));
            string.finish()
        }
        BinaryOp::Add => fold(Operator::Add, operands),
        BinaryOp::Equal | BinaryOp::Identical => fold(Operator::Equal, operands),
        BinaryOp::NotEqual | BinaryOp::NotIdentical if operands.len() == 2 => not(fold(Operator::Equal, operands)),
        BinaryOp::BooleanAnd | BinaryOp::LogicalAnd => fold(Operator::And, operands),
        BinaryOp::BooleanOr | BinaryOp::LogicalOr => fold(Operator::Or, operands),
        _ => opaque(operands),
    }
}

/// A list, unless an element has a key.
pub(super) fn array_of(entries: Vec<Entry>) -> Expr {
    if entries.iter().any(|entry| matches!(entry, Entry::Named(..) | Entry::Computed(..))) {
        return Expr::Object(exact(entries).into());
    }
    let items = entries.into_iter().map(|entry| match entry {
        Entry::Spread(value) => Item::Spread(value),
        Entry::Positional(value) | Entry::Named(_, value) => Item::One(value),
        Entry::Computed(_, value) => Item::One(*value),
    });
    Expr::List(exact(items.collect()).into())
}

pub(super) fn unbracketed<'n>(mut node: &'n php::Expr<'n, 'n>) -> &'n php::Expr<'n, 'n> {
    while let E::Parenthesized(inner) = node.kind {
        node = inner;
    }
    node
}
