//! Paths that describe library values, such as `express.Router().{get,post}()`.
//!
//! | Step | Matches |
//! | --- | --- |
//! | `name`, `'dotted.name'` at the start | an import, or a [`Type`] |
//! | `.a`, `.{a,b}` | a member, or a subscript by that string |
//! | `.*`, `.*!{a,b}` | any member or subscript; any but these |
//! | `.[]` | an item that a loop or a subscript takes |
//! | `()` | a call, with or without `new`; also an annotation with that class |
//! | `.<0>` | that parameter of a function passed to the call before it |
//!
//! All paths form one automaton. A term carries the set of states that it has reached, so taking a step costs one
//! look-up however many paths there are, and a value may have several types.

use std::cell::RefCell;
use std::rc::Rc;

use cr_syntax::Name;
use rustc_hash::FxHashMap;

/// What paths start with that no import gives.
const OWN_ROOTS: [&str; 5] = ["global", "unread", "untyped", "abstract", "environment"];

/// A kind of library value: the end of one or more paths. No value has the default type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

/// A set of types, interned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct States(u32);

impl States {
    pub fn number(self) -> u64 {
        self.0.into()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read the path `{path}` at `{rest}`: expected `.name`, `.{{a,b}}`, `.*`, `.[]`, `()` or `.<0>`")]
pub struct PathError {
    path: String,
    rest: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    Member(Name),
    UnknownMember,
    Call,
    Parameter(usize),
}

enum Edge {
    Members(Vec<Name>),
    AnyMemberBut(Vec<Name>),
    Item,
    Call,
    Parameter(usize),
}

#[derive(Default)]
struct State {
    edges: Vec<(Edge, Type)>,
    /// Types that every value of this one also has.
    implied: Vec<Type>,
}

#[derive(Default)]
pub(crate) struct Automaton {
    states: Vec<State>,
    imports: FxHashMap<Name, Type>,
    /// Where the name of a package may hold dots: how long that is.
    pub package_in_path: Option<fn(&str) -> usize>,
    sets: RefCell<Sets>,
}

/// The set with id `n` is `members[n - 1]`; 0 is the empty set.
#[derive(Default)]
struct Sets {
    members: Vec<Rc<[Type]>>,
    ids: FxHashMap<Rc<[Type]>, States>,
    moves: FxHashMap<(States, Move), States>,
}

impl Automaton {
    pub fn new_type(&mut self) -> Type {
        self.states.push(State::default());
        Type(self.states.len() as u32 - 1)
    }

    pub fn imply(&mut self, narrow: Type, wide: Type) {
        self.states[narrow.0 as usize].implied.push(wide);
    }

    /// Adds a path, and returns the type at its end. `named` tells which first words are types.
    pub fn add(&mut self, path: &str, named: &dyn Fn(&str) -> Option<Type>) -> Result<Type, PathError> {
        let fault = |rest: &str| PathError { path: path.to_owned(), rest: rest.to_owned() };
        let (head, mut rest) = match path.strip_prefix('\'') {
            Some(quoted) => quoted.split_once('\'').ok_or_else(|| fault(path))?,
            None => match (path.split_at(path.find(['.', '(']).unwrap_or(path.len())), self.package_in_path) {
                ((word, _), Some(length)) if named(word).is_none() && !OWN_ROOTS.contains(&word) => {
                    path.split_at(length(path))
                }
                (parts, _) => parts,
            },
        };
        if head.is_empty() || head.contains([' ', '{', '*']) {
            return Err(fault(path));
        }
        let mut current = named(head).unwrap_or_else(|| self.import_type(head.into()));
        while !rest.is_empty() {
            let (edge, after) = next_edge(rest).ok_or_else(|| fault(rest))?;
            let next = self.new_type();
            self.states[current.0 as usize].edges.push((edge, next));
            (current, rest) = (next, after);
        }
        Ok(current)
    }

    fn import_type(&mut self, name: Name) -> Type {
        if let Some(known) = self.imports.get(&name) {
            return *known;
        }
        let created = self.new_type();
        self.imports.insert(name, created);
        created
    }

    pub fn import(&self, name: Name) -> States {
        self.imports.get(&name).map_or_else(States::default, |start| self.set_of(vec![*start]))
    }

    pub fn advance(&self, from: States, by: Move) -> States {
        if from.is_empty() {
            return from;
        }
        if let Some(known) = self.sets.borrow().moves.get(&(from, by)) {
            return *known;
        }
        let members = self.members(from);
        let edges = members.iter().flat_map(|state| &self.states[state.0 as usize].edges);
        let reached = self.set_of(edges.filter(|(edge, _)| edge.admits(by)).map(|(_, to)| *to).collect());
        self.sets.borrow_mut().moves.insert((from, by), reached);
        reached
    }

    pub fn union(&self, a: States, b: States) -> States {
        if a.is_empty() || b.is_empty() || a == b {
            return if a.is_empty() { b } else { a };
        }
        self.set_of([self.members(a), self.members(b)].concat())
    }

    pub fn contains(&self, states: States, wanted: Type) -> bool {
        !states.is_empty() && self.sets.borrow().members[states.0 as usize - 1].binary_search(&wanted).is_ok()
    }

    /// Whether some path goes on from here.
    pub fn continues(&self, states: States) -> bool {
        self.members(states).iter().any(|state| !self.states[state.0 as usize].edges.is_empty())
    }

    pub fn members(&self, states: States) -> Rc<[Type]> {
        if states.is_empty() { Rc::new([]) } else { self.sets.borrow().members[states.0 as usize - 1].clone() }
    }

    pub fn set_of(&self, mut types: Vec<Type>) -> States {
        let mut next = 0;
        while let Some(state) = types.get(next) {
            for implied in &self.states[state.0 as usize].implied {
                if !types.contains(implied) {
                    types.push(*implied);
                }
            }
            next += 1;
        }
        if types.is_empty() {
            return States::default();
        }
        types.sort_unstable();
        types.dedup();
        let mut sets = self.sets.borrow_mut();
        if let Some(known) = sets.ids.get(&types[..]) {
            return *known;
        }
        let members: Rc<[Type]> = types.into();
        sets.members.push(members.clone());
        let id = States(sets.members.len() as u32);
        sets.ids.insert(members, id);
        id
    }
}

impl Edge {
    fn admits(&self, by: Move) -> bool {
        match (self, by) {
            (Self::Members(names), Move::Member(name)) => names.contains(&name),
            (Self::AnyMemberBut(names), Move::Member(name)) => !names.contains(&name),
            (Self::AnyMemberBut(_) | Self::Item, Move::UnknownMember) | (Self::Call, Move::Call) => true,
            (Self::Parameter(wanted), Move::Parameter(position)) => *wanted == position,
            _ => false,
        }
    }
}

fn next_edge(path: &str) -> Option<(Edge, &str)> {
    if let Some(rest) = path.strip_prefix("()") {
        return Some((Edge::Call, rest));
    }
    let path = path.strip_prefix('.')?;
    if let Some(rest) = path.strip_prefix("[]") {
        return Some((Edge::Item, rest));
    }
    if let Some(rest) = path.strip_prefix('<') {
        let (position, rest) = rest.split_once('>')?;
        return Some((Edge::Parameter(position.parse().ok()?), rest));
    }
    if let Some(rest) = path.strip_prefix("*!") {
        return names(rest).map(|(names, rest)| (Edge::AnyMemberBut(names), rest));
    }
    if let Some(rest) = path.strip_prefix('*') {
        return Some((Edge::AnyMemberBut(Vec::new()), rest));
    }
    names(path).map(|(names, rest)| (Edge::Members(names), rest))
}

fn names(path: &str) -> Option<(Vec<Name>, &str)> {
    let (list, rest) = match path.strip_prefix('{') {
        Some(rest) => rest.split_once('}')?,
        None => path.split_at(path.find(['.', '(']).unwrap_or(path.len())),
    };
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_$#".contains(it));
    let names: Option<Vec<Name>> = list.split(',').map(str::trim).map(|it| is_name(it).then(|| it.into())).collect();
    Some((names?, rest))
}
