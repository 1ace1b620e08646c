//! A value at a call: as an argument, a receiver, the callee or the result.

use std::rc::Rc;

use cr_resolve::{Name, Site};

use super::{CALLERS, Caller, Follower, Part};
use crate::fields::callees::Meaning;
use crate::fields::graph::{CallId, FunctionId, NodeId, Origin, Use};
use crate::fields::uses::UseKind;
use crate::format::{Layer, Move, Place, Root};

impl<'c> Follower<'c, '_, '_> {
    pub(super) fn moves(&self, callees: &[Meaning], method: Option<Name>) -> Vec<(&'static Move, Option<CallId>)> {
        let mut moves = Vec::new();
        for callee in callees {
            if let Meaning::Library(callable, made) = callee {
                moves.extend(self.knowledge.of_call(*callable).map(|it| (it, *made)));
            }
        }
        if let Some(name) = method.filter(|_| moves.is_empty()) {
            moves.extend(self.knowledge.of_method(name).map(|it| (it, None)));
        }
        moves
    }

    /// The value is an argument.
    pub(super) fn hand(&mut self, id: CallId, position: usize, part: Part<'c>) {
        let callees = self.callees(id, part.callers);
        let call = &self.graph.calls[id];
        let (site, keyword, is_element) = (call.site, call.arguments[position].1, call.is_element);
        let method = call.method.map(|(_, name)| name);
        let mut is_taken = false;
        for callee in callees.iter() {
            match *callee {
                Meaning::Function(function) => {
                    // A component gives nothing back, so its element counts only for the callbacks that it passes.
                    let is_kept =
                        part.callers.backwards().all(|it| it.call != id) && (!is_element || self.passes_function(id));
                    let callers = part.callers.with(is_kept.then_some(Caller { function, call: id, is_direct: true }));
                    self.enter(function, position, keyword, Part { callers, ..part }, site);
                }
                Meaning::Component(members) => self.arrive(members, part),
                Meaning::Absent => {}
                _ => continue,
            }
            is_taken = true;
        }
        let moves = self.moves(&callees, method.filter(|_| !is_taken));
        if moves.iter().any(|(it, _)| it.to.root == Root::Pipe) {
            return self.feed(id, position + 1, part);
        }
        let root = if keyword.is_some() { Root::AnyArgument } else { Root::Argument(position) };
        if !self.apply(&moves, root, Some(id), part, site) && !is_taken {
            self.lose(part, site);
        }
    }

    pub(super) fn passes_function(&self, element: CallId) -> bool {
        let is_function = |(_, it): &(Name, NodeId)| matches!(self.graph[*it].origin, Origin::Function(_));
        let mut props = self.graph.calls[element].arguments.iter().map(|(it, _)| &self.graph[*it].origin);
        props.any(|it| matches!(it, Origin::Object(entries) if entries.iter().any(is_function)))
    }

    pub fn enter(&mut self, function: FunctionId, position: usize, keyword: Option<Name>, part: Part<'c>, site: Site) {
        let (parameters, file) = (&self.graph.functions[function].parameters, self.graph.functions[function].site.file);
        let given = match keyword {
            Some(keyword) => parameters.iter().find(|(_, name, _)| *name == Some(keyword)),
            None => parameters.get(position).or(parameters.last().filter(|(.., is_rest)| *is_rest)),
        };
        match given {
            _ if part.callers.len() > CALLERS || self.cx.project().is_generated_code(file) => self.lose(part, site),
            Some((node, ..)) => self.arrive(*node, part),
            None if keyword.is_some() => self.lose(part, site),
            None => {}
        }
    }

    /// The value is called.
    pub(super) fn call(&mut self, id: CallId, part: Part<'c>) {
        let call = &self.graph.calls[id];
        match part.outermost() {
            Some(Layer::Result) => self.arrive(call.result, part.opened()),
            Some(Layer::Argument(position)) => {
                if let Some((given, _)) = call.arguments.get(position).copied() {
                    self.deliver(given, part.opened(), call.site);
                }
            }
            // A signal is called for its value.
            _ if call.arguments.is_empty() => self.arrive(call.result, part),
            _ => {}
        }
    }

    pub(super) fn call_method(&mut self, id: CallId, part: Part<'c>) {
        let (site, Some((receiver, name))) = (self.graph.calls[id].site, self.graph.calls[id].method) else { return };
        let inner = match part.outermost() {
            Some(Layer::Member(its) | Layer::Envelope(its)) if its == name => return self.call(id, part.opened()),
            _ if matches!(self.graph[receiver].origin, Origin::This(_) | Origin::Component(_)) => return,
            Some(Layer::Position(_)) if !self.is_passed_whole(name) => part.opened(),
            Some(Layer::Cell) => part.opened(),
            _ => part,
        };
        let moves = self.moves(&[], Some(name));
        if let Some(field) = getter_of(name).filter(|_| moves.is_empty() && self.graph.calls[id].arguments.is_empty())
            && self.callees(id, self.whole().callers).iter().any(|it| matches!(it, Meaning::Function(_)))
        {
            let (result, field) = (self.graph.calls[id].result, self.read(inner, field, UseKind::Read, site));
            return field.into_iter().for_each(|it| self.arrive(result, it));
        }
        if moves.iter().any(|(it, _)| it.to.root == Root::Pipe) {
            return self.feed(id, 0, inner);
        }
        if !self.apply(&moves, Root::Receiver, Some(id), inner, site) && inner.layers.is_empty() {
            self.lose(inner, site);
        }
    }

    /// Whether a method hands on its receiver, as a promise's does, and not the receiver's items.
    pub(super) fn is_passed_whole(&self, method: Name) -> bool {
        !self
            .knowledge
            .of_method(method)
            .any(|it| it.from.root == Root::Receiver && it.from.layers == [Layer::Position(0)])
    }

    /// Gives the value to the operator at this position of a pipe. What that makes of it comes back as an argument.
    pub(super) fn feed(&mut self, pipe: CallId, position: usize, part: Part<'c>) {
        let call = &self.graph.calls[pipe];
        let (site, Some((operator, _))) = (call.site, call.arguments.get(position).copied()) else {
            return self.arrive(call.result, part);
        };
        if let Origin::Call(operator) = self.graph[operator].origin {
            let callees = self.callees(operator, part.callers);
            if self.apply(&self.moves(&callees, None), Root::Input, Some(operator), part, site) {
                return;
            }
        }
        self.lose(part, site);
        self.feed(pipe, position + 1, part);
    }

    /// Returns whether any of the moves starts where the value is.
    pub(super) fn apply(
        &mut self,
        moves: &[(&Move, Option<CallId>)],
        root: Root,
        call: Option<CallId>,
        part: Part<'c>,
        site: Site,
    ) -> bool {
        let mut is_taken = false;
        for (Move { from, to }, made) in moves {
            let fits = from.root == root || from.root == Root::AnyArgument && matches!(root, Root::Argument(_));
            // A list stands for its items.
            let layers = if from.layers == [Layer::Position(0)] { &[][..] } else { &from.layers };
            if let Some((inner, member)) = fits.then(|| part.within(layers)).flatten() {
                is_taken = true;
                self.put(to, member, inner, (call, *made), site);
            }
        }
        is_taken
    }

    pub fn put(
        &mut self,
        to: &Place,
        member: Option<Layer>,
        mut part: Part<'c>,
        (call, made): (Option<CallId>, Option<CallId>),
        site: Site,
    ) {
        let call = call.map(|it| &self.graph.calls[it]);
        let argument = |position: usize| call.and_then(|it| it.arguments.get(position)).map(|(node, _)| *node);
        let target = match to.root {
            Root::Result => call.map(|it| it.result),
            Root::Made => made.map(|it| self.graph.calls[it].result),
            Root::Receiver => call.and_then(|it| it.method).map(|(node, _)| node),
            Root::Component => self.graph.files.get(&site.file).and_then(|it| it.component),
            Root::Argument(position) if argument(position).is_none() => return,
            Root::Argument(position) => argument(position),
            Root::Nothing => return,
            _ => None,
        };
        let keys =
            to.layers.iter().filter_map(|it| if let Layer::Key(position) = it { argument(*position) } else { None });
        for key in Vec::from_iter(keys) {
            let Origin::Text(path) = self.graph[key].origin else {
                self.note(part, UseKind::Computed, site);
                continue;
            };
            for name in path.split('.') {
                let Some(field) = self.read(part, name.into(), UseKind::Read, site) else { return };
                part = field;
            }
        }
        let layers = to.layers.iter().filter(|it| !matches!(it, Layer::Key(_)));
        let part =
            part.inside(&Vec::from_iter(layers.map(|it| member.filter(|_| *it == Layer::AnyMember).unwrap_or(*it))));
        match (target, to.root) {
            (None, _) => self.lose(part, site),
            (Some(target), Root::Argument(_)) if to.layers.iter().any(|it| matches!(it, Layer::Parameter(_))) => {
                self.deliver(target, part, site)
            }
            (Some(target), Root::Argument(_) | Root::Receiver) => self.assign(target, part, site),
            (Some(target), _) => self.arrive(target, part),
        }
    }

    /// The value's outer layers lead from this node to a parameter of a callback.
    pub(super) fn deliver(&mut self, node: NodeId, mut part: Part<'c>, site: Site) {
        let (mut meanings, mut is_option) = (self.meanings(node, part.callers, 0), false);
        while let Some(Layer::Member(name)) = part.outermost() {
            part.layers.pop();
            meanings.retain(|it| !matches!(it, Meaning::Library(..)));
            meanings = meanings.into_iter().flat_map(|it| self.member(it, name, part.callers, 0)).collect();
            is_option = true;
        }
        let Some(Layer::Parameter(position)) = part.layers.pop() else { return };
        let mut is_taken = is_option && meanings.is_empty();
        for meaning in &meanings {
            match *meaning {
                Meaning::Function(function) => {
                    // A shared function gives its result back to this call alone.
                    let handed = self.graph[node].uses.iter().find_map(|it| match it {
                        Use::Argument(call, _) if self.graph.calls[*call].site == site => {
                            Some(Caller { function, call: *call, is_direct: false })
                        }
                        _ => None,
                    });
                    let is_shared = !self.graph.functions[function].is_closure && !is_option;
                    let handed = handed.filter(|it| is_shared && part.callers.backwards().all(|known| known != *it));
                    let callers = part.callers.with(handed);
                    self.enter(function, position, None, Part { callers, ..part }, site);
                }
                Meaning::Object(_) | Meaning::Absent => {}
                _ => continue,
            }
            is_taken = true;
        }
        if !is_taken && !self.apply(&self.moves(&meanings, None), Root::Argument(position), None, part, site) {
            self.lose(part, site);
        }
    }

    pub(super) fn give_back(&mut self, id: FunctionId, mut part: Part<'c>) {
        if let Some(caller) = part.callers.last().filter(|it| it.function == id) {
            part.callers.pop();
            if caller.is_direct {
                return self.arrive(self.graph.calls[caller.call].result, part);
            }
            let is_it = |it: &Meaning| matches!(it, Meaning::Function(function) if *function == id);
            let arguments = self.graph.calls[caller.call].arguments.clone();
            if let Some(position) =
                arguments.iter().position(|(it, _)| self.meanings(*it, part.callers, 0).iter().any(is_it))
            {
                return self.hand(caller.call, position, part.inside(&[Layer::Result]));
            }
        }
        let function = &self.graph.functions[id];
        let (node, member, site) = (function.node, function.member, function.site);
        let (is_closure, is_getter) = (function.is_closure, function.is_getter);
        let callable = if is_getter { part } else { part.inside(&[Layer::Result]) };
        match member {
            Some((instance, name)) => self.arrive(instance, callable.inside(&[Layer::Member(name)])),
            None => self.arrive(node, callable),
        }
        let callers = if is_closure { Rc::default() } else { self.callers_of(id) };
        callers.iter().for_each(|call| self.arrive(self.graph.calls[*call].result, part));
        // A framework calls it, or code that could not be followed.
        let is_named =
            self.graph[node].uses.iter().any(|it| matches!(it, Use::Flows(to) if self.graph[*to].uses.is_empty()));
        let has_template = member.is_some_and(|(instance, _)| {
            matches!(self.graph[instance].origin, Origin::This(Some(class)) if self.graph.classes[class].has_template)
        });
        if callers.is_empty() && !is_closure && !is_getter && (is_named || member.is_some() && !has_template) {
            self.lose(part, site);
        }
    }
}

/// `orderId` for `getOrderId`.
fn getter_of(method: Name) -> Option<Name> {
    let field = method.strip_prefix("get").filter(|it| it.starts_with(|it: char| it.is_ascii_uppercase()))?;
    Some((field[..1].to_lowercase() + &field[1..]).into())
}
