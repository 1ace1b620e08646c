//! The ways of a value from one file into others: imports, instances and components.

use std::rc::Rc;

use cr_project::paths;
use cr_resolve::{Class, FileId, Name, Site, SyntaxId};
use rustc_hash::FxHashMap;

use super::{Follower, Part};
use crate::fields::graph::{CallId, ClassId, FunctionId, NodeId, Origin, Use};
use crate::format::{Layer, Root};

#[derive(Default)]
pub struct Index {
    callers: FxHashMap<SyntaxId, Vec<(SyntaxId, FileId)>>,
    ids: FxHashMap<(FileId, Name), u64>,
    holders: FxHashMap<u64, Vec<(FileId, Name)>>,
    classes: FxHashMap<SyntaxId, Rc<Class>>,
}

impl<'c> Follower<'c, '_, '_> {
    /// The calls that the evaluation has seen.
    pub(in crate::fields) fn callers_of(&mut self, function: FunctionId) -> Rc<[CallId]> {
        if let Some(known) = self.known_callers.get(&function) {
            return known.clone();
        }
        let index = self.index();
        let callers = index.callers.get(&self.graph.functions[function].syntax).into_iter().flatten();
        let callers = callers.filter_map(|(call, file)| self.position(*file, *call)).collect();
        self.known_callers.entry(function).or_insert(callers).clone()
    }

    /// What stands at a top level, or in an instance, other files see too.
    pub(super) fn leave_file(&mut self, node: NodeId, part: Part<'c>) {
        match self.graph[node].origin {
            Origin::Variable(_, Some((file, name))) | Origin::Outer(file, name, _) => {
                let index = self.index();
                let holders = index.ids.get(&(file, name)).filter(|id| self.spread.insert((**id, part.key())));
                let holders = holders.and_then(|id| index.holders.get(id));
                for (file, name) in holders.into_iter().flatten() {
                    self.add_file(*file);
                    let variable = self.graph.files.get(file).and_then(|it| it.variables.get(name)).copied();
                    variable.inspect(|it| self.arrive(*it, part));
                }
                if name == "default" {
                    let moves = self.knowledge.of_export(paths::extension(self.cx.project().path(file)));
                    let moves = Vec::from_iter(moves.into_iter().map(|it| (it, None)));
                    self.apply(&moves, Root::Export, None, part, Site { file, line: 1 });
                }
            }
            Origin::This(Some(class)) => self.leave_class(class, part),
            Origin::Component(file) => {
                for call in self.takers_in(file).iter() {
                    let (callees, site) = (self.callees(*call, self.whole().callers), self.graph.calls[*call].site);
                    self.apply(&self.moves(&callees, None), Root::Component, Some(*call), part, site);
                }
            }
            _ => {}
        }
    }

    fn takers_in(&mut self, file: FileId) -> Rc<[CallId]> {
        if let Some(known) = self.takers.get(&file) {
            return known.clone();
        }
        let mut calls = Vec::from_iter(self.graph.files.get(&file).map(|it| it.calls.clone()).unwrap_or_default());
        calls.retain(|call| match self.graph[self.graph.calls[*call].callee].origin {
            Origin::Outer(_, name, _) => self.knowledge.may_start_at(name, Root::Component),
            _ => false,
        });
        self.takers.entry(file).or_insert(calls.into()).clone()
    }

    fn leave_class(&mut self, id: ClassId, part: Part<'c>) {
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
            for site in self.cx.uses_of_field(class, name) {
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

    pub(super) fn index(&mut self) -> Rc<Index> {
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
