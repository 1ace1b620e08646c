//! Follows one received value through the graph, to each field of it that is read and each place where it is lost.

use std::collections::VecDeque;
use std::rc::Rc;

use cr_project::paths;
use cr_resolve::{Class, FileId, Name, Site, SyntaxId, Written};
use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::{Meaning, Tagged};
use super::graph::{CallId, ClassId, FunctionId, Graph, NodeId, Origin, Use};
use super::knowledge::Knowledge;
use super::uses::{FieldUse, UseKind, is_field_name};
use crate::format::{CELL, Layer, Move, Place, Root};
use crate::kit::Cx;

/// Past any of these, the value is lost.
const STEPS: usize = 20_000;
const LAYERS: usize = 8;
const PATH: usize = 8;
const CALLERS: usize = 12;

/// A part of the received value, inside whatever the program has put around it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Part {
    pub path: Vec<Name>,
    /// Outermost last.
    pub layers: Vec<Layer>,
    /// The calls that it is inside of, innermost last. It returns to these, and to no other caller.
    pub callers: Rc<[Caller]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Caller {
    pub function: FunctionId,
    pub call: CallId,
    /// Otherwise the call is a library's, which was handed the function.
    pub is_direct: bool,
}

#[derive(Default)]
pub struct Followed {
    pub uses: FxHashSet<FieldUse>,
    /// The types that the whole value is declared to have.
    pub types: Vec<(FileId, Vec<Name>)>,
}

pub struct Follower<'c, 'a, 'p> {
    pub(super) cx: &'c Cx<'a, 'p>,
    pub(super) written: &'c Written,
    pub(super) knowledge: &'c Knowledge,
    pub(super) graph: Graph,
    pub(super) tags: Option<FxHashMap<String, Vec<Tagged>>>,
    index: Option<Rc<Index>>,

    /// Of the value under way: the classes that it came through, and what stands beside it in its envelope.
    pub(super) classes: Vec<Rc<Class>>,
    besides: &'static [String],
    pub(super) looks: usize,
    seen: FxHashSet<(NodeId, Part)>,
    pending: VecDeque<(NodeId, Part)>,
    followed: Followed,
}

/// The ways from one file into others.
#[derive(Default)]
struct Index {
    callers: FxHashMap<SyntaxId, Vec<(SyntaxId, FileId)>>,
    ids: FxHashMap<(FileId, Name), u64>,
    holders: FxHashMap<u64, Vec<(FileId, Name)>>,
    classes: FxHashMap<SyntaxId, Rc<Class>>,
}

impl Part {
    pub fn inside(&self, layers: &[Layer]) -> Self {
        let mut part = self.clone();
        part.layers.extend(layers.iter().rev().copied());
        part
    }

    fn outermost(&self) -> Option<Layer> {
        self.layers.last().copied()
    }

    fn opened(&self) -> Self {
        let mut part = self.clone();
        part.layers.pop();
        part
    }

    /// What lies inside these layers, and the member that stood for any.
    fn within(&self, layers: &[Layer]) -> Option<(Self, Option<Layer>)> {
        let (mut part, mut member) = (self.clone(), None);
        for wanted in layers {
            match (wanted, part.layers.pop()?) {
                (Layer::AnyMember, found @ Layer::Member(_)) => member = Some(found),
                (Layer::Member(name), Layer::Envelope(its)) if *name == its => {}
                (wanted, found) if *wanted == found => {}
                _ => return None,
            }
        }
        Some((part, member))
    }
}

impl<'c, 'a, 'p> Follower<'c, 'a, 'p> {
    pub fn new(cx: &'c Cx<'a, 'p>, written: &'c Written, knowledge: &'c Knowledge) -> Self {
        let (graph, classes, seen, pending, followed) = Default::default();
        Self {
            cx,
            written,
            knowledge,
            graph,
            tags: None,
            index: None,
            classes,
            besides: &[],
            looks: 0,
            seen,
            pending,
            followed,
        }
    }

    /// `start` puts the value somewhere.
    pub fn follow(
        &mut self,
        site: Site,
        classes: Vec<Rc<Class>>,
        besides: &'static [String],
        start: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<Followed> {
        (self.classes, self.besides, self.seen) = (classes, besides, FxHashSet::default());
        self.looks = 0;
        let is_started = start(self).is_some();
        while let Some((node, part)) = self.pending.pop_front() {
            if self.seen.len() > STEPS || part.layers.len() > LAYERS {
                self.lose(&part, site);
                continue;
            }
            self.leave_file(node, &part);
            for position in 0..self.graph[node].uses.len() {
                self.pass(node, self.graph[node].uses[position].clone(), &part);
            }
        }
        Some(std::mem::take(&mut self.followed)).filter(|_| is_started)
    }

    pub fn add_file(&mut self, file: FileId) {
        super::build::add_file(&mut self.graph, self.cx.project(), self.knowledge, file);
    }

    /// Of a call, function or class.
    pub fn position(&mut self, file: FileId, syntax: SyntaxId) -> Option<usize> {
        self.add_file(file);
        self.graph.positions.get(&syntax).copied()
    }

    pub fn arrive(&mut self, node: NodeId, part: Part) {
        if self.seen.insert((node, part.clone())) {
            self.pending.push_back((node, part));
        }
    }

    fn note(&mut self, part: &Part, kind: UseKind, site: Site) {
        self.followed.uses.insert(FieldUse { path: part.path.clone(), kind, site });
    }

    fn lose(&mut self, part: &Part, site: Site) {
        self.note(part, UseKind::Lost, site);
    }

    fn pass(&mut self, from: NodeId, used: Use, part: &Part) {
        let is_instance = matches!(self.graph[from].origin, Origin::This(_));
        match used {
            Use::Flows(to) => self.arrive(to, part.clone()),
            Use::Read { name, to, site, is_exact } => {
                let kind = if is_exact { UseKind::Read } else { UseKind::ReadFrom };
                self.read(part, name, kind, site).into_iter().for_each(|it| self.arrive(to, it));
            }
            Use::Item { position, to, computed } => match (part.outermost(), computed) {
                (Some(Layer::Position(at)), _) if position.is_some_and(|it| it != at) => {}
                (Some(Layer::Position(_)), _) | (Some(Layer::Member(_)), Some(_)) => self.arrive(to, part.opened()),
                (outermost, _) => {
                    computed.filter(|_| outermost.is_none()).inspect(|site| self.note(part, UseKind::Computed, *site));
                    self.arrive(to, part.clone());
                }
            },
            Use::Rest(taken, _) if matches!(part.outermost(), Some(Layer::Member(it)) if taken.contains(&it)) => {}
            Use::Rest(_, to) => self.arrive(to, part.clone()),
            Use::Entry(name, to) => self.arrive(to, part.inside(&[Layer::Member(name)])),
            Use::Element(position, to) => self.arrive(to, part.inside(&[Layer::Position(position)])),
            Use::Assigned(place, site) => self.assign(place, part.clone(), site),
            // An instance is handed about for its methods' sake.
            Use::Argument(..) | Use::Returned(_) if is_instance => {}
            Use::Argument(call, position) => self.hand(call, position, part),
            Use::Callee(call) => self.call(call, part),
            Use::Receiver(call) => self.call_method(call, part),
            Use::Returned(function) => self.give_back(function, part),
            Use::Typed(file, names) if part.path.is_empty() && part.layers.is_empty() => {
                self.followed.types.push((file, names))
            }
            Use::Typed(..) => {}
            Use::Lost(site) => self.lose(part, site),
        }
    }

    fn read(&mut self, part: &Part, name: Name, kind: UseKind, site: Site) -> Option<Part> {
        match part.outermost() {
            Some(Layer::Member(its) | Layer::Envelope(its)) if its == name => Some(part.opened()),
            Some(Layer::Cell) if name == CELL => Some(part.opened()),
            Some(Layer::Envelope(_)) if self.besides.iter().any(|it| name == **it) => None,
            Some(Layer::Cell | Layer::Envelope(_)) => self.read(&part.opened(), name, kind, site),
            Some(_) => None,
            None if part.path.len() >= PATH || !is_field_name(&name) => {
                self.note(part, UseKind::Computed, site);
                None
            }
            None => {
                let mut field = part.clone();
                field.path.push(name);
                self.note(&field, kind, site);
                // Only a tree has a name twice on a path, and its lower levels are like its upper ones.
                (field.path.iter().filter(|it| **it == name).count() <= 2).then_some(field)
            }
        }
    }

    fn assign(&mut self, place: NodeId, part: Part, site: Site) {
        match self.graph[place].origin.clone() {
            Origin::Member(object, name) => {
                let is_cell = name == CELL && !matches!(self.graph[object].origin, Origin::This(_));
                self.assign(object, part.inside(&[if is_cell { Layer::Cell } else { Layer::Member(name) }]), site)
            }
            Origin::Item(list, _) => self.assign(list, part, site),
            Origin::Variable(sources, _) => {
                // Others may hold the same object.
                if !sources.into_iter().all(|it| self.is_fresh(it)) {
                    self.lose(&part, site);
                }
                self.arrive(place, part);
            }
            Origin::This(_) | Origin::Outer(_, _, Some(_)) => self.arrive(place, part),
            _ => self.lose(&part, site),
        }
    }

    fn is_fresh(&mut self, source: NodeId) -> bool {
        match self.graph[source].origin {
            Origin::Other | Origin::Text(_) | Origin::Object(_) => true,
            Origin::Call(call) => {
                let callees = self.callees(call, &[]);
                !self.moves(&callees, None).is_empty()
            }
            _ => false,
        }
    }

    fn moves(&self, callees: &[Meaning], method: Option<Name>) -> Vec<(&'static Move, Option<CallId>)> {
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
    fn hand(&mut self, id: CallId, position: usize, part: &Part) {
        let callees = self.callees(id, &part.callers);
        let call = &self.graph.calls[id];
        let (site, keyword, is_element) = (call.site, call.arguments[position].1, call.is_element);
        let method = call.method.map(|(_, name)| name);
        let mut is_taken = false;
        for callee in &callees {
            match *callee {
                Meaning::Function(function) => {
                    // A component gives nothing back, so its element counts only for the callbacks that it passes.
                    let is_kept =
                        part.callers.iter().all(|it| it.call != id) && (!is_element || self.passes_function(id));
                    let callers = match is_kept {
                        true => part
                            .callers
                            .iter()
                            .copied()
                            .chain([Caller { function, call: id, is_direct: true }])
                            .collect(),
                        false => part.callers.clone(),
                    };
                    self.enter(function, position, keyword, Part { callers, ..part.clone() }, site);
                }
                Meaning::Component(members) => self.arrive(members, part.clone()),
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

    fn passes_function(&self, element: CallId) -> bool {
        let is_function = |(_, it): &(Name, NodeId)| matches!(self.graph[*it].origin, Origin::Function(_));
        let mut props = self.graph.calls[element].arguments.iter().map(|(it, _)| &self.graph[*it].origin);
        props.any(|it| matches!(it, Origin::Object(entries) if entries.iter().any(is_function)))
    }

    pub fn enter(&mut self, function: FunctionId, position: usize, keyword: Option<Name>, part: Part, site: Site) {
        let (parameters, file) = (&self.graph.functions[function].parameters, self.graph.functions[function].site.file);
        let given = match keyword {
            Some(keyword) => parameters.iter().find(|(_, name, _)| *name == Some(keyword)),
            None => parameters.get(position).or(parameters.last().filter(|(.., is_rest)| *is_rest)),
        };
        match given {
            _ if part.callers.len() > CALLERS || self.cx.project().is_generated_code(file) => self.lose(&part, site),
            Some((node, ..)) => self.arrive(*node, part),
            None if keyword.is_some() => self.lose(&part, site),
            None => {}
        }
    }

    /// The value is called.
    fn call(&mut self, id: CallId, part: &Part) {
        let call = &self.graph.calls[id];
        match part.outermost() {
            Some(Layer::Result) => self.arrive(call.result, part.opened()),
            Some(Layer::Argument(position)) => {
                if let Some((given, _)) = call.arguments.get(position).copied() {
                    self.deliver(given, part.opened(), call.site);
                }
            }
            // A signal is called for its value.
            _ if call.arguments.is_empty() => self.arrive(call.result, part.clone()),
            _ => {}
        }
    }

    fn call_method(&mut self, id: CallId, part: &Part) {
        let (site, Some((receiver, name))) = (self.graph.calls[id].site, self.graph.calls[id].method) else { return };
        let inner = match part.outermost() {
            Some(Layer::Member(its) | Layer::Envelope(its)) if its == name => return self.call(id, &part.opened()),
            _ if matches!(self.graph[receiver].origin, Origin::This(_)) => return,
            Some(Layer::Position(_)) if !self.is_passed_whole(name) => part.opened(),
            Some(Layer::Cell) => part.opened(),
            _ => part.clone(),
        };
        let moves = self.moves(&[], Some(name));
        if let Some(field) = getter_of(name).filter(|_| moves.is_empty() && self.graph.calls[id].arguments.is_empty())
            && self.callees(id, &[]).iter().any(|it| matches!(it, Meaning::Function(_)))
        {
            let (result, field) = (self.graph.calls[id].result, self.read(&inner, field, UseKind::Read, site));
            return field.into_iter().for_each(|it| self.arrive(result, it));
        }
        if moves.iter().any(|(it, _)| it.to.root == Root::Pipe) {
            return self.feed(id, 0, &inner);
        }
        if !self.apply(&moves, Root::Receiver, Some(id), &inner, site) && inner.layers.is_empty() {
            self.lose(&inner, site);
        }
    }

    /// Whether a method hands on its receiver, as a promise's does, and not the receiver's items.
    fn is_passed_whole(&self, method: Name) -> bool {
        !self
            .knowledge
            .of_method(method)
            .any(|it| it.from.root == Root::Receiver && it.from.layers == [Layer::Position(0)])
    }

    /// Gives the value to the operator at this position of a pipe. What that makes of it comes back as an argument.
    fn feed(&mut self, pipe: CallId, position: usize, part: &Part) {
        let call = &self.graph.calls[pipe];
        let (site, Some((operator, _))) = (call.site, call.arguments.get(position).copied()) else {
            return self.arrive(call.result, part.clone());
        };
        if let Origin::Call(operator) = self.graph[operator].origin {
            let callees = self.callees(operator, &part.callers);
            if self.apply(&self.moves(&callees, None), Root::Input, Some(operator), part, site) {
                return;
            }
        }
        self.lose(part, site);
        self.feed(pipe, position + 1, part);
    }

    /// Returns whether any of the moves starts where the value is.
    fn apply(
        &mut self,
        moves: &[(&Move, Option<CallId>)],
        root: Root,
        call: Option<CallId>,
        part: &Part,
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
        mut part: Part,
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
                self.note(&part, UseKind::Computed, site);
                continue;
            };
            for name in path.split('.') {
                let Some(field) = self.read(&part, name.into(), UseKind::Read, site) else { return };
                part = field;
            }
        }
        let layers = to.layers.iter().filter(|it| !matches!(it, Layer::Key(_)));
        let part =
            part.inside(&Vec::from_iter(layers.map(|it| member.filter(|_| *it == Layer::AnyMember).unwrap_or(*it))));
        match (target, to.root) {
            (None, _) => self.lose(&part, site),
            (Some(target), Root::Argument(_)) if to.layers.iter().any(|it| matches!(it, Layer::Parameter(_))) => {
                self.deliver(target, part, site)
            }
            (Some(target), Root::Argument(_) | Root::Receiver) => self.assign(target, part, site),
            (Some(target), _) => self.arrive(target, part),
        }
    }

    /// The value's outer layers lead from this node to a parameter of a callback.
    fn deliver(&mut self, node: NodeId, mut part: Part, site: Site) {
        let (mut meanings, mut is_option) = (self.meanings(node, &part.callers.clone(), 0), false);
        while let Some(Layer::Member(name)) = part.outermost() {
            part.layers.pop();
            meanings.retain(|it| !matches!(it, Meaning::Library(..)));
            meanings = meanings.into_iter().flat_map(|it| self.member(it, name, &part.callers, 0)).collect();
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
                    let handed = handed.filter(|it| is_shared && !part.callers.contains(it));
                    let callers = part.callers.iter().copied().chain(handed).collect();
                    self.enter(function, position, None, Part { callers, ..part.clone() }, site);
                }
                Meaning::Object(_) | Meaning::Absent => {}
                _ => continue,
            }
            is_taken = true;
        }
        if !is_taken && !self.apply(&self.moves(&meanings, None), Root::Argument(position), None, &part, site) {
            self.lose(&part, site);
        }
    }

    fn give_back(&mut self, id: FunctionId, part: &Part) {
        let mut part = part.clone();
        if let Some((caller, outer)) = part.callers.clone().split_last().filter(|(it, _)| it.function == id) {
            part.callers = outer.into();
            if caller.is_direct {
                return self.arrive(self.graph.calls[caller.call].result, part);
            }
            let is_it = |it: &Meaning| matches!(it, Meaning::Function(function) if *function == id);
            let arguments = self.graph.calls[caller.call].arguments.clone();
            if let Some(position) = arguments.iter().position(|(it, _)| self.meanings(*it, outer, 0).iter().any(is_it))
            {
                return self.hand(caller.call, position, &part.inside(&[Layer::Result]));
            }
        }
        let part = &part;
        let function = &self.graph.functions[id];
        let (node, member, site) = (function.node, function.member, function.site);
        let (is_closure, is_getter) = (function.is_closure, function.is_getter);
        let callable = if is_getter { part.clone() } else { part.inside(&[Layer::Result]) };
        match member {
            Some((instance, name)) => self.arrive(instance, callable.inside(&[Layer::Member(name)])),
            None => self.arrive(node, callable),
        }
        let callers = if is_closure { Vec::new() } else { self.callers_of(id) };
        callers.iter().for_each(|call| self.arrive(self.graph.calls[*call].result, part.clone()));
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

    /// The calls that the evaluation has seen.
    pub(super) fn callers_of(&mut self, function: FunctionId) -> Vec<CallId> {
        let index = self.index();
        let callers = index.callers.get(&self.graph.functions[function].syntax).into_iter().flatten();
        callers.filter_map(|(call, file)| self.position(*file, *call)).collect()
    }

    /// What stands at a top level, or in an instance, other files see too.
    fn leave_file(&mut self, node: NodeId, part: &Part) {
        match self.graph[node].origin {
            Origin::Variable(_, Some((file, name))) | Origin::Outer(file, name, _) => {
                let index = self.index();
                let holders = index.ids.get(&(file, name)).and_then(|id| index.holders.get(id));
                for (file, name) in holders.into_iter().flatten() {
                    self.add_file(*file);
                    let variable = self.graph.files.get(file).and_then(|it| it.variables.get(name)).copied();
                    variable.inspect(|it| self.arrive(*it, part.clone()));
                }
                if name == "default" {
                    let moves = self.knowledge.of_export(paths::extension(self.cx.project().path(file)));
                    let moves = Vec::from_iter(moves.into_iter().map(|it| (it, None)));
                    self.apply(&moves, Root::Export, None, part, Site { file, line: 1 });
                }
            }
            Origin::This(Some(class)) => self.leave_class(class, part),
            Origin::This(None) => {
                let file = self.graph.files.values().find(|it| it.component == Some(node));
                for call in file.map(|it| it.calls.clone()).unwrap_or_default() {
                    if matches!(self.graph[self.graph.calls[call].callee].origin, Origin::Outer(..))
                        && !self.graph.calls[call].is_element
                    {
                        let (callees, site) = (self.callees(call, &[]), self.graph.calls[call].site);
                        self.apply(&self.moves(&callees, None), Root::Component, Some(call), part, site);
                    }
                }
            }
            _ => {}
        }
    }

    fn leave_class(&mut self, id: ClassId, part: &Part) {
        let (index, Some(Layer::Member(name))) = (self.index(), part.outermost()) else { return };
        let is_method = self.graph.classes[id].members.get(&name).is_some_and(|it| {
            matches!(self.graph[*it].origin, Origin::Function(function) if !self.graph.functions[function].is_getter)
        });
        let Some(class) = index.classes.get(&self.graph.classes[id].syntax).filter(|_| !is_method) else { return };
        let mut is_read = self.graph[self.graph.classes[id].this].uses.iter().any(|it| match it {
            Use::Read { name: its, .. } => *its == name,
            Use::Receiver(call) => self.graph.calls[*call].method.is_some_and(|(_, its)| its == name),
            _ => false,
        });
        for class in self.cx.descendants(class).iter().chain([class]) {
            for (_, site) in self.cx.field_uses(class).into_iter().filter(|(its, _)| *its == name) {
                self.add_file(site.file);
                let reads = self.graph.files.get(&site.file).into_iter().flat_map(|it| &it.reads);
                let here = reads.filter(|(line, its, _)| *line == site.line && *its == name).map(|(.., node)| *node);
                for node in Vec::from_iter(here) {
                    self.arrive(node, part.opened());
                    is_read = true;
                }
            }
        }
        if !is_read && !self.graph.classes[id].has_template {
            self.lose(part, self.graph.classes[id].site);
        }
    }

    fn index(&mut self) -> Rc<Index> {
        let (cx, written) = (self.cx, self.written);
        let make = || {
            let mut index = Index::default();
            for (id, call) in &written.calls {
                for function in call.targets.iter().filter_map(|it| it.as_function()) {
                    index.callers.entry(SyntaxId::of(function.syntax())).or_default().push((*id, call.site.file));
                }
            }
            index.callers.values_mut().for_each(|all| all.sort_by_key(|(id, _)| written.calls[id].site));
            for (file, name, id) in cx.top_level_variables() {
                index.ids.insert((file, name), id);
                index.holders.entry(id).or_default().push((file, name));
            }
            index.classes.extend(cx.classes().into_iter().map(|it| (SyntaxId::of(it.syntax()), it)));
            Rc::new(index)
        };
        self.index.get_or_insert_with(make).clone()
    }
}

/// `orderId` for `getOrderId`.
fn getter_of(method: Name) -> Option<Name> {
    let field = method.strip_prefix("get").filter(|it| it.starts_with(|it: char| it.is_ascii_uppercase()))?;
    Some((field[..1].to_lowercase() + &field[1..]).into())
}
