//! Expressions.

use ruff_python_ast::{self as py, ArgOrKeyword, CmpOp, Expr as E};
use ruff_text_size::{Ranged, TextSize};

use super::Python;
use crate::literal;
use crate::lowering::*;
use crate::summary::*;

impl Python<'_> {
    pub(super) fn expr(&mut self, node: &E) -> Expr {
        self.nested(1, |this| this.any_expression(node)).unwrap_or(Expr::Unknown)
    }

    /// What is given to a name. Beside an error, it may be a fragment of what is meant.
    pub(super) fn value(&mut self, node: &E) -> Expr {
        if self.damage.is_beside(node) { opaque([self.expr(node)]) } else { self.expr(node) }
    }

    pub(super) fn condition(&mut self, node: &E) -> Condition {
        Condition { test: self.expr(node), text: one_line([self.text(node)]) }
    }

    pub(super) fn operands<'t>(&mut self, nodes: impl IntoIterator<Item = &'t E>) -> Expr {
        opaque(nodes.into_iter().map(|node| self.expr(node)))
    }

    fn any_expression(&mut self, node: &E) -> Expr {
        match node {
            // The parser puts a name without letters where an expression is missing.
            E::Name(it) if it.id.is_empty() => Expr::Unknown,
            E::Name(it) => Expr::Name(self.name(it)),
            E::NoneLiteral(_) => Expr::Null,
            E::BooleanLiteral(it) => Expr::Bool(it.value),
            E::EllipsisLiteral(_) | E::IpyEscapeCommand(_) => Expr::Unknown,
            E::NumberLiteral(it) => literal::number(self.text(it), Language::Python),
            E::StringLiteral(_) | E::BytesLiteral(_) | E::FString(_) | E::TString(_) => self.string(node),
            E::Attribute(it) => member(self.expr(&it.value), self.name(&it.attr), self.line(&it.attr)),
            E::Subscript(it) => self.subscript(it),
            E::Slice(it) => self.operands([&it.lower, &it.upper, &it.step].into_iter().filter_map(Option::as_deref)),
            E::Call(it) => self.call(it),
            E::List(it) => self.items(&it.elts),
            E::Tuple(it) => self.items(&it.elts),
            E::Set(it) => self.items(&it.elts),
            E::Dict(it) => Expr::Object(it.iter().map(|item| self.entry(item)).collect()),
            E::ListComp(it) => self.comprehension(None, &it.elt, &it.generators),
            E::SetComp(it) => self.comprehension(None, &it.elt, &it.generators),
            E::Generator(it) => self.comprehension(None, &it.elt, &it.generators),
            E::DictComp(it) => match &it.key {
                Some(key) => self.comprehension(Some(key), &it.value, &it.generators),
                None => opaque([self.comprehension(None, &it.value, &it.generators)]),
            },
            E::Lambda(it) => Expr::Function(self.lambda(it)),
            E::Await(it) => self.expr(&it.value),
            E::Starred(it) => self.expr(&it.value),
            E::Named(it) => assign(self.pattern(&it.target), self.value(&it.value)),
            E::UnaryOp(it) if it.op == py::UnaryOp::Not => not(self.expr(&it.operand)),
            E::UnaryOp(it) => signed(it.op.as_str(), self.expr(&it.operand)),
            E::BinOp(it) => self.binary_operation(it),
            E::BoolOp(it) if it.op == py::BoolOp::And => fold(Operator::And, self.links(it.values.iter())),
            E::BoolOp(it) => fold(Operator::Or, self.links(it.values.iter())),
            E::Compare(it) => self.comparison(it),
            E::If(it) => self.choice(it),
            E::Yield(it) => self.yielded(it.value.as_deref(), false),
            E::YieldFrom(it) => self.yielded(Some(&it.value), true),
        }
    }

    fn subscript(&mut self, node: &py::ExprSubscript) -> Expr {
        let object = self.expr(&node.value);
        let E::Slice(slice) = &*node.slice else {
            return index(object, self.value(&node.slice), self.line(&*node.slice));
        };
        let [from, to] = [&slice.lower, &slice.upper].map(|it| it.as_ref().map_or(Expr::Null, |it| self.expr(it)));
        match &slice.step {
            Some(step) => opaque([object, from, to, self.expr(step)]),
            None if self.damage.is_between(slice.start(), slice.end()) => opaque([object, from, to]),
            None => Expr::Slice(Box::new([object, from, to])),
        }
    }

    fn call(&mut self, node: &py::ExprCall) -> Expr {
        if matches!(&*node.func, E::Name(name) if name.id == "super") {
            return Expr::Super;
        }
        let (callee, arguments) = (self.expr(&node.func), self.arguments(&node.arguments));
        let line = if let Expr::Member { line, .. } = callee { line } else { self.line(node) };
        Expr::Call(self.state.call(CallKind::Plain, callee, arguments, line))
    }

    pub(super) fn arguments(&mut self, list: &py::Arguments) -> Vec<Argument> {
        let mut arguments = Vec::with_capacity(list.len());
        arguments.extend(list.iter_source_order().map(|argument| match argument {
            ArgOrKeyword::Arg(E::Starred(it)) => Argument::Spread(self.expr(&it.value)),
            ArgOrKeyword::Arg(it) => Argument::Positional(self.expr(it)),
            ArgOrKeyword::Keyword(it) => match &it.arg {
                Some(name) => Argument::Named(self.name(name), self.value(&it.value)),
                None => Argument::SpreadNamed(self.expr(&it.value)),
            },
        }));
        if !self.damage.is_empty() && self.is_damaged(list) {
            distrust_texts(&mut arguments);
        }
        arguments
    }

    /// Whether an error lies between the arguments, rather than inside one.
    fn is_damaged(&self, list: &py::Arguments) -> bool {
        let bracket = TextSize::of('(');
        let starts = [list.start() + bracket].into_iter().chain(list.iter_source_order().map(|it| it.end()));
        let ends = list.iter_source_order().map(|it| it.start()).chain(list.end().checked_sub(bracket));
        starts.zip(ends).any(|(start, end)| self.damage.is_between(start, end.max(start)))
    }

    pub(super) fn items(&mut self, nodes: &[E]) -> Expr {
        let items = nodes.iter().map(|node| match node {
            E::Starred(it) => Item::Spread(self.expr(&it.value)),
            _ => Item::One(self.expr(node)),
        });
        Expr::List(items.collect())
    }

    fn entry(&mut self, item: &py::DictItem) -> Entry {
        match &item.key {
            Some(key) if self.damage.is_beside(key) || self.damage.is_beside(&item.value) => {
                Entry::Spread(self.operands([key, &item.value]))
            }
            Some(key) => entry(self.expr(key), self.expr(&item.value)),
            None => Entry::Spread(self.expr(&item.value)),
        }
    }

    fn comprehension(&mut self, key: Option<&E>, element: &E, loops: &[py::Comprehension]) -> Expr {
        let clauses: usize = loops.iter().map(|it| 1 + it.ifs.len()).sum();
        let body = self.nested(clauses + 2, |this| {
            let value = match key {
                Some(key) => list([this.expr(key), this.expr(element)]),
                None => this.expr(element),
            };
            let innermost = Stmt::Expr(Expr::Yield { value: Box::new(value), spread: element.is_starred_expr() });
            loops.iter().rfold(innermost, |inner, it| this.filtered_loop(it, inner))
        });
        Expr::Comprehension { body: body.into_iter().collect(), keyed: key.is_some() }
    }

    fn filtered_loop(&mut self, node: &py::Comprehension, body: Stmt) -> Stmt {
        let body = node.ifs.iter().rfold(body, |inner, test| {
            Stmt::If(Box::new(If { condition: self.condition(test), then: vec![inner], otherwise: Vec::new() }))
        });
        let (item, iterable) = (self.pattern(&node.target), self.value(&node.iter));
        Stmt::ForEach(Box::new(ForEach { key: None, item, iterable, body: vec![body] }))
    }

    fn binary_operation(&mut self, node: &py::ExprBinOp) -> Expr {
        let operands = self.links(chain(node).into_iter());
        if self.damage.is_beside(node) { opaque(operands) } else { operation(node.op, operands, self.line(node)) }
    }

    /// The operands of a chain of one operator.
    fn links<'t>(&mut self, nodes: impl ExactSizeIterator<Item = &'t E>) -> Vec<Expr> {
        let levels = nodes.len().saturating_sub(1).min(MAX_LEANING_CHAIN).saturating_sub(1);
        self.nested(levels, |this| nodes.map(|node| this.expr(node)).collect()).unwrap_or_default()
    }

    pub(super) fn augmented(&mut self, node: &py::StmtAugAssign) -> Expr {
        let value = operation(node.op, vec![self.expr(&node.target), self.value(&node.value)], self.line(node));
        assign(self.pattern(&node.target), value)
    }

    fn comparison(&mut self, node: &py::ExprCompare) -> Expr {
        let (operator, right) = match (&*node.ops, &*node.comparators) {
            ([CmpOp::Eq | CmpOp::NotEq | CmpOp::Is | CmpOp::IsNot], [right]) => (Operator::Equal, right),
            ([CmpOp::In | CmpOp::NotIn], [right]) => (Operator::In, right),
            (_, others) => return self.operands([&*node.left].into_iter().chain(others)),
        };
        let test = binary(operator, self.expr(&node.left), self.expr(right));
        if matches!(*node.ops, [CmpOp::Eq | CmpOp::Is | CmpOp::In]) { test } else { not(test) }
    }

    fn choice(&mut self, node: &py::ExprIf) -> Expr {
        let condition = self.condition(&node.test);
        Expr::Choice(Box::new(Choice { condition, then: self.expr(&node.body), otherwise: self.expr(&node.orelse) }))
    }

    fn yielded(&mut self, value: Option<&E>, spread: bool) -> Expr {
        self.frame.yields = true;
        Expr::Yield { value: Box::new(value.map_or(Expr::Null, |it| self.expr(it))), spread }
    }
}

/// The operands of `a + b + c`, without recursing along it. One in brackets begins later than its parent, and stays whole.
pub(super) fn chain(node: &py::ExprBinOp) -> Vec<&E> {
    let (mut link, mut operands) = (node, Vec::with_capacity(2));
    while let E::BinOp(left) = &*link.left
        && left.op == node.op
        && left.start() == node.start()
    {
        operands.push(&*link.right);
        link = left;
    }
    operands.extend([&*link.right, &*link.left]);
    operands.reverse();
    operands
}

fn is_class_like(operand: &Expr) -> bool {
    match operand {
        Expr::Name(name) | Expr::Member { name, .. } => {
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
        }
        Expr::Binary(Operator::Union, operands) => operands.iter().all(is_class_like),
        Expr::Call(call) => matches!(&call.callee, Expr::Name(name) if name == "__and__"),
        _ => false,
    }
}

fn operation(operator: py::Operator, operands: Vec<Expr>, line: Line) -> Expr {
    match operator {
        py::Operator::Add => fold(Operator::Add, operands),
        py::Operator::Mod => fold(Operator::Modulo, operands),
        py::Operator::Div => fold(Operator::Divide, operands),
        py::Operator::BitOr => fold(Operator::Union, operands),
        // Between classes it composes them, as with permissions.
        py::Operator::BitAnd if operands.iter().all(is_class_like) => {
            let (callee, arguments) = (Expr::Name("__and__".into()), operands.into_iter().map(Argument::Positional));
            let (arguments, type_arguments) = (arguments.collect(), Box::default());
            Expr::Call(Box::new(Call { callee, arguments, type_arguments, kind: CallKind::Plain, line }))
        }
        _ => opaque(operands),
    }
}
