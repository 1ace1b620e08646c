//! Expressions.

use cr_resolve::{Name, Site, SyntaxId};
use cr_syntax::{Argument, Entry, Expr, FunctionKind, Item, Operator};

use super::Builder;
use crate::fields::graph::{Call, NodeId, Origin, Use};

impl Builder<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> NodeId {
        match expression {
            Expr::Text(text) if text.len() <= 64 => self.graph.node(Origin::Text(Name::from(text))),
            Expr::Name(name) => self.variable(*name),
            Expr::This | Expr::Super | Expr::OwnClass | Expr::CalledClass => {
                self.this.or(self.members).unwrap_or(self.inert)
            }
            Expr::Member { object, name, line } => {
                let (object, site) = (self.expression(object), self.at(*line));
                self.read(object, *name, site, true)
            }
            Expr::Index { object, index, line } => {
                let (object, site) = (self.expression(object), self.at(*line));
                match &**index {
                    Expr::Text(name) => self.read(object, Name::from(name), site, true),
                    Expr::Number(position) => self.item(object, Some(*position as usize), None),
                    computed => {
                        self.expression(computed);
                        self.item(object, None, Some(site))
                    }
                }
            }
            Expr::Slice(operands) => operands.each_ref().map(|it| self.expression(it))[0],
            Expr::Call(call) => self.call(call),
            Expr::List(items) => self.list(items),
            Expr::Object(entries) => self.object(entries),
            Expr::Comprehension { body, .. } => {
                let list = self.graph.node(Origin::Other);
                let outer = self.collected.replace(list);
                self.block(body);
                self.collected = outer;
                list
            }
            Expr::Yield { value, .. } => {
                let (value, returned) = (self.expression(value), self.function.map(|(it, _)| Use::Returned(it)));
                self.collected.map(Use::Flows).or(returned).into_iter().for_each(|used| self.add(value, used));
                self.inert
            }
            Expr::Function(function) => self.function(function, None),
            Expr::Class(class) => {
                self.class(class);
                self.inert
            }
            Expr::Assign(assign) => {
                let (before, value) = (self.site, self.expression(&assign.1));
                self.bind(&assign.0, value, before);
                value
            }
            Expr::Binary(Operator::And, operands) => operands.each_ref().map(|it| self.expression(it))[1],
            Expr::Binary(Operator::Or | Operator::Coalesce | Operator::Add | Operator::Union, operands) => {
                self.joined(&operands.each_ref())
            }
            Expr::Choice(choice) => {
                self.expression(&choice.condition.test);
                self.joined(&[&choice.then, &choice.otherwise])
            }
            Expr::Cast { value, annotation } => {
                let value = self.expression(value);
                self.typed(value, Some(annotation));
                value
            }
            Expr::Sequence(parts) => match &parts[..] {
                [component, props @ Expr::Object(_), Expr::Number(line)] => {
                    self.element(component, props, *line as u32)
                }
                _ => parts.iter().fold(self.inert, |_, it| self.expression(it)),
            },
            Expr::Binary(_, operands) => self.consumed(&operands[..]),
            Expr::Concat(parts) | Expr::Opaque(parts) => self.consumed(parts),
            Expr::Not(operand) => self.consumed(std::slice::from_ref(operand)),
            _ => self.inert,
        }
    }

    pub(super) fn consumed(&mut self, operands: &[Expr]) -> NodeId {
        let mut last = self.inert;
        for operand in operands {
            let node = self.expression(operand);
            // A function that follows an element is its child.
            if let (Origin::Call(call), Expr::Function(_)) = (&self.graph[last].origin, operand)
                && let Call { is_element: true, arguments, .. } = &self.graph.calls[*call]
                && let props = arguments[0].0
                && let Origin::Object(entries) = &mut self.graph[props].origin
            {
                entries.push(("children".into(), node));
            }
            last = node;
        }
        self.inert
    }

    pub(super) fn list(&mut self, items: &[Item]) -> NodeId {
        let list = self.graph.node(Origin::Other);
        let is_tuple = items.iter().all(|it| matches!(it, Item::One(_)));
        for (position, Item::One(item) | Item::Spread(item)) in items.iter().enumerate() {
            let item = self.expression(item);
            self.add(item, if is_tuple { Use::Element(position, list) } else { Use::Flows(list) });
        }
        list
    }

    pub(super) fn object(&mut self, entries: &[Entry]) -> NodeId {
        let (object, outer, mut named) = (self.graph.node(Origin::Other), self.this, Vec::new());
        let is_method =
            |it: &Entry| matches!(it, Entry::Named(_, Expr::Function(it)) if it.kind != FunctionKind::Arrow);
        // The methods of options, however deep, all work on one instance.
        if outer.is_none() && (self.function.is_none() || entries.iter().any(is_method)) {
            let this = self.component.unwrap_or_else(|| self.graph.node(Origin::This(None)));
            self.component.is_none().then(|| self.add(this, Use::Flows(object)));
            self.this = Some(this);
        }
        for entry in entries {
            match entry {
                Entry::Named(name, value) => {
                    let value = self.expression(value);
                    self.add(value, Use::Entry(*name, object));
                    named.push((*name, value));
                }
                Entry::Computed(key, value) => {
                    let [_, value] = [key, value].map(|it| self.expression(it));
                    self.add(value, Use::Flows(object));
                }
                Entry::Positional(value) | Entry::Spread(value) => {
                    let value = self.expression(value);
                    self.add(value, Use::Flows(object));
                    named.push((Name::default(), value));
                }
            }
        }
        (self.graph[object].origin, self.this) = (Origin::Object(named), outer);
        object
    }

    pub(super) fn call(&mut self, call: &cr_syntax::Call) -> NodeId {
        let (callee, method) = match &call.callee {
            Expr::Member { object, name, .. } => {
                let receiver = self.expression(object);
                (self.graph.node(Origin::Member(receiver, *name)), Some((receiver, *name)))
            }
            callee => (self.expression(callee), None),
        };
        self.at(call.line);
        let argument = |argument: &Argument| match argument {
            Argument::Named(name, value) => (self.expression(value), Some(*name)),
            Argument::Positional(value) | Argument::Spread(value) => (self.expression(value), None),
            Argument::SpreadNamed(value) => (self.expression(value), Some(Name::default())),
        };
        let arguments = call.arguments.iter().map(argument).collect();
        let (syntax, site) =
            (self.members.is_none().then(|| SyntaxId::of(call)), Site { line: call.line, ..self.site });
        self.add_call(Call { syntax, site, callee, method, arguments, result: self.inert, is_element: false })
    }

    pub(super) fn element(&mut self, component: &Expr, props: &Expr, line: u32) -> NodeId {
        let site = self.at(line);
        let callee = match component {
            Expr::Name(name) => self.declared(*name).unwrap_or_else(|| self.outer(*name, None)),
            other => self.expression(other),
        };
        let arguments = vec![(self.expression(props), None)];
        self.add_call(Call {
            syntax: None,
            site,
            callee,
            method: None,
            arguments,
            result: self.inert,
            is_element: true,
        })
    }

    pub(super) fn add_call(&mut self, call: Call) -> NodeId {
        let id = self.graph.calls.len();
        let result = self.graph.node(Origin::Call(id));
        self.add(
            call.method.map_or(call.callee, |it| it.0),
            if call.method.is_some() { Use::Receiver(id) } else { Use::Callee(id) },
        );
        call.arguments.iter().enumerate().for_each(|(position, (it, _))| self.add(*it, Use::Argument(id, position)));
        self.graph.positions.extend(call.syntax.map(|syntax| (syntax, id)));
        self.graph.calls.push(Call { result, ..call });
        result
    }
}
