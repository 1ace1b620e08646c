//! Follows one received value through the graph, to each field of it that is read and each place where it is lost.

mod calls;
mod part;
mod sharing;

use std::collections::VecDeque;
use std::rc::Rc;

use cr_resolve::{Class, FileId, Name, Site, SyntaxId, Written};
use rustc_hash::{FxHashMap, FxHashSet};

use self::part::Key;
pub use self::part::{Caller, Callers, Part, Parts};
use self::sharing::Index;
use super::callees::{Meaning, Tagged};
use super::graph::{CallId, FunctionId, Graph, NodeId, Origin, Use};
use super::knowledge::Knowledge;
use super::sequence::Sequence;
use super::uses::{FieldUse, UseKind, is_field_name};
use crate::format::{CELL, Layer};
use crate::kit::Cx;

/// Past any of these, the value is lost.
const STEPS: usize = 20_000;
/// Such a value has mostly been mixed up with others on its way, so only what is read within these steps counts.
const NEAR_STEPS: usize = 2_000;
const LAYERS: usize = 8;
const PATH: usize = 8;
/// A line that copies one field to another closes a circle, on which the paths would multiply.
const PATHS_PER_READ: usize = 4;
const CALLERS: usize = 12;

/// The pack, the handler, and the ids of the classes that a message comes through.
type Listener = (&'static str, SyntaxId, Vec<u64>);

pub struct Followed {
    pub uses: Vec<FieldUse>,
    /// The types that the whole value is declared to have.
    pub types: Vec<(FileId, Rc<[Name]>)>,
}

pub struct Follower<'c, 'a, 'p> {
    pub(super) cx: &'c Cx<'a, 'p>,
    pub(super) written: &'c Written,
    pub(super) knowledge: &'c Knowledge,
    parts: &'c Parts,
    pub(super) graph: Graph,
    pub(super) tags: Option<FxHashMap<String, Vec<Tagged>>>,
    index: Option<Rc<Index>>,
    /// Of the calls that mean the same to every value.
    pub(super) known_callees: FxHashMap<CallId, Rc<[Meaning]>>,
    known_callers: FxHashMap<FunctionId, Rc<[CallId]>>,
    /// The calls by which each component asks for its props.
    takers: FxHashMap<FileId, Rc<[CallId]>>,
    /// Many listeners may share one handler.
    pub(super) messages: FxHashMap<Listener, Option<Rc<Followed>>>,

    /// Of the value under way: the classes that it came through, and what stands beside it in its envelope.
    pub(super) classes: Vec<Rc<Class>>,
    besides: &'static [String],
    pub(super) looks: usize,
    seen: FxHashSet<(NodeId, Key)>,
    /// What has gone to all who import a value, by that value's id.
    spread: FxHashSet<(u64, Key)>,
    paths: FxHashMap<(Site, Name), Vec<u32>>,
    pending: VecDeque<(NodeId, Part<'c>)>,
    /// In the order in which they were met, perhaps several times.
    uses: Vec<(Sequence<'c, Name>, UseKind, Site)>,
    types: Vec<(FileId, Rc<[Name]>)>,
}

impl<'c, 'a, 'p> Follower<'c, 'a, 'p> {
    pub fn new(cx: &'c Cx<'a, 'p>, written: &'c Written, knowledge: &'c Knowledge, parts: &'c Parts) -> Self {
        let (graph, tags, index, known_callees, known_callers, takers, messages) = Default::default();
        let (classes, besides, looks, seen, spread, paths, pending, uses, types) = Default::default();
        Self {
            cx,
            written,
            knowledge,
            parts,
            graph,
            tags,
            index,
            known_callees,
            known_callers,
            takers,
            messages,
            classes,
            besides,
            looks,
            seen,
            spread,
            paths,
            pending,
            uses,
            types,
        }
    }

    /// It lasts until the next value has been followed.
    pub fn whole(&self) -> Part<'c> {
        self.parts.whole()
    }

    /// `start` puts the value somewhere.
    pub fn follow(
        &mut self,
        site: Site,
        classes: Vec<Rc<Class>>,
        besides: &'static [String],
        start: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<Rc<Followed>> {
        (self.classes, self.besides) = (classes, besides);
        self.seen.clear();
        self.spread.clear();
        self.paths.clear();
        self.looks = 0;
        let is_started = start(self).is_some();
        let mut near = None;
        while let Some((node, part)) = self.pending.pop_front() {
            if near.is_none() && self.seen.len() > NEAR_STEPS {
                near = Some(self.uses.len());
            }
            if self.seen.len() > STEPS {
                self.pending.clear();
                self.uses.truncate(near.unwrap_or_default());
                self.lose(self.whole(), site);
                break;
            }
            if part.layers.len() > LAYERS {
                self.lose(part, site);
                continue;
            }
            self.leave_file(node, part);
            for position in 0..self.graph[node].uses.len() {
                self.pass(node, self.graph[node].uses[position].clone(), part);
            }
        }
        let mut distinct = FxHashSet::default();
        let uses = self.uses.drain(..).filter(|(path, kind, site)| distinct.insert((path.number, *kind, *site)));
        let uses = uses.map(|(path, kind, site)| {
            let mut path = Vec::from_iter(path.backwards());
            path.reverse();
            FieldUse { path, kind, site }
        });
        let followed = Followed { uses: uses.collect(), types: std::mem::take(&mut self.types) };
        self.parts.clear();
        is_started.then(|| followed.into())
    }

    pub fn add_file(&mut self, file: FileId) {
        super::build::add_file(&mut self.graph, self.cx.project(), self.knowledge, file);
    }

    /// Of a call, function or class.
    pub fn position(&mut self, file: FileId, syntax: SyntaxId) -> Option<usize> {
        self.add_file(file);
        self.graph.positions.get(&syntax).copied()
    }

    pub fn arrive(&mut self, node: NodeId, part: Part<'c>) {
        let is_end = self.graph[node].uses.is_empty()
            && matches!(
                self.graph[node].origin,
                Origin::Other | Origin::Member(..) | Origin::Item(..) | Origin::Call(_)
            );
        if !is_end && self.seen.insert((node, part.key())) {
            self.pending.push_back((node, part));
        }
    }

    fn note(&mut self, part: Part<'c>, kind: UseKind, site: Site) {
        self.uses.push((part.path, kind, site));
    }

    fn lose(&mut self, part: Part<'c>, site: Site) {
        self.note(part, UseKind::Lost, site);
    }

    fn pass(&mut self, from: NodeId, used: Use, part: Part<'c>) {
        let is_instance = matches!(self.graph[from].origin, Origin::This(_) | Origin::Component(_));
        match used {
            Use::Flows(to) => self.arrive(to, part),
            Use::Read { name, to, site, is_exact } => {
                let kind = if is_exact { UseKind::Read } else { UseKind::ReadFrom };
                self.read(part, name, kind, site).into_iter().for_each(|it| self.arrive(to, it));
            }
            Use::Item { position, to, computed } => match (part.outermost(), computed) {
                (Some(Layer::Position(at)), _) if position.is_some_and(|it| it != at) => {}
                (Some(Layer::Position(_)), _) | (Some(Layer::Member(_)), Some(_)) => self.arrive(to, part.opened()),
                (outermost, _) => {
                    computed.filter(|_| outermost.is_none()).inspect(|site| self.note(part, UseKind::Computed, *site));
                    self.arrive(to, part);
                }
            },
            Use::Rest(taken, _) if matches!(part.outermost(), Some(Layer::Member(it)) if taken.contains(&it)) => {}
            Use::Rest(_, to) => self.arrive(to, part),
            Use::Entry(name, to) => self.arrive(to, part.inside(&[Layer::Member(name)])),
            Use::Element(position, to) => self.arrive(to, part.inside(&[Layer::Position(position)])),
            Use::Assigned(place, site) => self.assign(place, part, site),
            // An instance is handed about for its methods' sake.
            Use::Argument(..) | Use::Returned(_) if is_instance => {}
            Use::Argument(call, position) => self.hand(call, position, part),
            Use::Callee(call) => self.call(call, part),
            Use::Receiver(call) => self.call_method(call, part),
            Use::Returned(function) => self.give_back(function, part),
            Use::Typed(file, names) if part.path.is_empty() && part.layers.is_empty() => self.types.push((file, names)),
            Use::Typed(..) => {}
            Use::Lost(site) => self.lose(part, site),
        }
    }

    fn read(&mut self, part: Part<'c>, name: Name, kind: UseKind, site: Site) -> Option<Part<'c>> {
        match part.outermost() {
            Some(Layer::Member(its) | Layer::Envelope(its)) if its == name => Some(part.opened()),
            Some(Layer::Cell) if name == CELL => Some(part.opened()),
            Some(Layer::Envelope(_)) if self.besides.iter().any(|it| name == **it) => None,
            Some(Layer::Cell | Layer::Envelope(_)) => self.read(part.opened(), name, kind, site),
            Some(_) => None,
            None if part.path.len() >= PATH || !is_field_name(&name) => {
                self.note(part, UseKind::Computed, site);
                None
            }
            None => {
                let field = Part { path: part.path.with([name]), ..part };
                self.note(field, kind, site);
                let paths = self.paths.entry((site, name)).or_default();
                if !paths.contains(&field.path.number) {
                    if paths.len() == PATHS_PER_READ {
                        self.lose(field, site);
                        return None;
                    }
                    paths.push(field.path.number);
                }
                // Only a tree has a name twice on a path, and its lower levels are like its upper ones.
                (name != "length" && field.path.backwards().filter(|it| *it == name).count() <= 2).then_some(field)
            }
        }
    }

    fn assign(&mut self, place: NodeId, part: Part<'c>, site: Site) {
        match self.graph[place].origin.clone() {
            Origin::Member(object, name) => {
                let is_cell =
                    name == CELL && !matches!(self.graph[object].origin, Origin::This(_) | Origin::Component(_));
                self.assign(object, part.inside(&[if is_cell { Layer::Cell } else { Layer::Member(name) }]), site)
            }
            Origin::Item(list, _) => self.assign(list, part, site),
            Origin::Variable(sources, _) => {
                // Others may hold the same object.
                if !sources.into_iter().all(|it| self.is_fresh(it)) {
                    self.lose(part, site);
                }
                self.arrive(place, part);
            }
            Origin::This(_) | Origin::Component(_) | Origin::Outer(_, _, Some(_)) => self.arrive(place, part),
            _ => self.lose(part, site),
        }
    }

    fn is_fresh(&mut self, source: NodeId) -> bool {
        match self.graph[source].origin {
            Origin::Other | Origin::Text(_) | Origin::Object(_) => true,
            Origin::Call(call) => {
                let callees = self.callees(call, self.whole().callers);
                !self.moves(&callees, None).is_empty()
            }
            _ => false,
        }
    }
}
