//! What is known on one way through the code, or on several that have met.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use cr_syntax::Name;
use rustc_hash::{FxHashMap, FxHasher};

use super::Trial;
use super::statuses::Statuses;
use crate::Value;

#[derive(Clone, Default)]
pub struct State {
    /// What has been assigned, by the id of the object, library value or scope.
    records: FxHashMap<u64, Rc<Vec<Field>>>,
    /// It has asked for credentials, or for something that was worked out from their absence.
    pub(super) has_looked: bool,
    /// It has used something unknown that is named like credentials.
    pub(super) may_have_looked: bool,
    /// The request has been through code that was not followed.
    pub(super) is_blurred: bool,
    pub(super) statuses: Statuses,
    /// On every way, the response has been given a status that is no success.
    pub(super) has_failed: bool,
}

#[derive(Clone)]
pub(super) struct Field {
    name: Name,
    pub value: Value,
    /// It was assigned after a look for credentials.
    pub is_telling: bool,
    /// Some ways have not assigned it.
    pub is_partial: bool,
}

/// Ways that have returned, or thrown, this value.
pub(super) struct Exit {
    pub state: State,
    pub value: Value,
}

impl Exit {
    pub fn join_into(self, others: &RefCell<Option<Exit>>) {
        let all = match others.take() {
            Some(other) => Exit { state: self.state.join(other.state), value: self.value.or_else(other.value) },
            None => self,
        };
        others.replace(Some(all));
    }
}

pub(super) fn joined(one: Option<State>, other: Option<State>) -> Option<State> {
    one.into_iter().chain(other).reduce(State::join)
}

impl State {
    pub fn join(mut self, other: State) -> State {
        let none = Rc::new(Vec::new());
        for id in other.records.keys() {
            self.records.entry(*id).or_insert_with(|| none.clone());
        }
        for (id, ours) in &mut self.records {
            let theirs = other.records.get(id).unwrap_or(&none);
            if !Rc::ptr_eq(ours, theirs) {
                *ours = Rc::new(join_fields(ours, theirs));
            }
        }
        State {
            records: self.records,
            has_looked: self.has_looked || other.has_looked,
            may_have_looked: self.may_have_looked || other.may_have_looked,
            is_blurred: self.is_blurred || other.is_blurred,
            statuses: self.statuses.with(other.statuses),
            has_failed: self.has_failed && other.has_failed,
        }
    }

    pub(super) fn for_next_step(&self) -> State {
        State { records: self.records.clone(), is_blurred: self.is_blurred, ..State::default() }
    }

    pub(super) fn blurred(&self) -> State {
        State { is_blurred: true, ..self.clone() }
    }

    pub(super) fn get(&self, owner: u64, name: Name) -> Option<&Field> {
        self.records.get(&owner)?.iter().find(|it| it.name == name)
    }

    pub(super) fn fields(&self, owner: u64) -> impl Iterator<Item = (Name, &Field)> {
        self.records.get(&owner).into_iter().flat_map(|it| it.iter()).map(|it| (it.name, it))
    }

    pub(super) fn set(&mut self, owner: u64, name: Name, value: Value) {
        let field = Field { name, value, is_telling: self.has_looked, is_partial: false };
        let fields = Rc::make_mut(self.records.entry(owner).or_default());
        match fields.iter_mut().find(|it| it.name == name) {
            Some(known) => *known = field,
            None => fields.push(field),
        }
    }

    pub(super) fn forget(&mut self, owner: u64) {
        self.records.remove(&owner);
    }
}

fn join_fields(ours: &[Field], theirs: &[Field]) -> Vec<Field> {
    let with_theirs = |field: &Field| match theirs.iter().find(|it| it.name == field.name) {
        Some(other) => Field {
            name: field.name,
            value: field.value.clone().or_else(other.value.clone()),
            is_telling: field.is_telling || other.is_telling,
            is_partial: field.is_partial || other.is_partial,
        },
        None => Field { is_partial: true, ..field.clone() },
    };
    let only_theirs = theirs.iter().filter(|field| ours.iter().all(|it| it.name != field.name));
    ours.iter().map(with_theirs).chain(only_theirs.map(|it| Field { is_partial: true, ..it.clone() })).collect()
}

/// How far [`Trial::shape_of`] looks into what trials have made. Below that, things are told apart by their ids.
const LEVELS: u32 = 5;

impl Trial<'_, '_> {
    /// Equal for states that later middleware cannot tell apart.
    pub fn shape_of(&self, state: &State) -> u64 {
        let of_record = |id: &u64| {
            let mut hasher = FxHasher::default();
            id.hash(&mut hasher);
            self.hash_record(state, *id, LEVELS, &mut hasher);
            hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        let older = state.records.iter().filter(|(id, all)| !all.is_empty() && !self.is_made(**id));
        older.map(|(id, _)| of_record(id)).fold(u64::from(state.is_blurred), u64::wrapping_add)
    }

    fn hash_record(&self, state: &State, id: u64, levels: u32, hasher: &mut FxHasher) {
        for (name, field) in state.fields(id) {
            (name.as_str(), field.is_telling, field.is_partial).hash(hasher);
            self.hash_value(state, &field.value, levels, hasher);
        }
    }

    fn hash_value(&self, state: &State, value: &Value, levels: u32, hasher: &mut FxHasher) {
        for value in value.alternatives() {
            match value {
                Value::Object(object) if levels > 0 && self.is_made(object.id()) => {
                    (object.class().map(|it| it.id()), object.is_open()).hash(hasher);
                    object.entries().iter().for_each(|(name, _)| name.as_str().hash(hasher));
                    object.values().iter().for_each(|it| self.hash_value(state, it, levels - 1, hasher));
                    self.hash_record(state, object.id(), levels - 1, hasher);
                }
                Value::Term(term) if levels > 0 && self.is_made(term.id()) => {
                    (self.states_of(term), term.name().as_str()).hash(hasher);
                    self.hash_record(state, term.id(), levels - 1, hasher);
                }
                other => other.identity().hash(hasher),
            }
        }
    }

    pub(super) fn is_made(&self, id: u64) -> bool {
        self.trials.made.borrow().contains(&id)
    }

    pub(super) fn made(&self, value: Value) -> Value {
        self.trials.made.borrow_mut().extend(value.id());
        value
    }
}
