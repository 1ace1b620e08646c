//! What is known on one way through the code, or on several that have met.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use cr_syntax::Name;
use rustc_hash::FxHashMap;

use super::Trial;
use super::statuses::Statuses;
use crate::Value;

#[derive(Clone, Default)]
pub struct State {
    /// What has been assigned, by the id of the object, library value or scope.
    /// Most ways assign nothing, and share it with the way that they left.
    records: Rc<Records>,
    /// What it has asked for, itself or through something that was worked out from their absence.
    pub(super) missing: Credentials,
    /// It has used something unknown that is named like credentials.
    pub(super) may_have_looked: bool,
    /// It has asked a library without a rule for something that is named like them.
    pub(super) has_asked: bool,
    /// The request has been through code that was not followed.
    pub(super) is_blurred: bool,
    pub(super) statuses: Statuses,
    /// On every way, the response has been given a status that is no success.
    pub(super) has_failed: bool,
}

type Records = FxHashMap<u64, Rc<Vec<Field>>>;

/// A set of credentials. Each cookie and each key of a session has a number, and all else has 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Credentials(u64);

impl Credentials {
    pub const OTHER: Self = Self(1);

    pub(super) fn numbered(number: usize) -> Self {
        if number < 64 { Self(1 << number) } else { Self::OTHER }
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn each(self) -> impl Iterator<Item = Self> {
        (0..64).map(Self::numbered).filter(move |it| self.0 & it.0 != 0)
    }
}

#[derive(Clone)]
pub(super) struct Field {
    name: Name,
    pub value: Value,
    /// What had been looked for when it was assigned.
    pub missing: Credentials,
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
        join_records(&mut self.records, &other.records);
        State {
            records: self.records,
            missing: self.missing.with(other.missing),
            may_have_looked: self.may_have_looked || other.may_have_looked,
            has_asked: self.has_asked || other.has_asked,
            is_blurred: self.is_blurred || other.is_blurred,
            statuses: self.statuses.with(other.statuses),
            has_failed: self.has_failed && other.has_failed,
        }
    }

    pub(super) fn has_looked(&self) -> bool {
        self.missing != Credentials::default()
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
        let field = Field { name, value, missing: self.missing, is_partial: false };
        let fields = Rc::make_mut(Rc::make_mut(&mut self.records).entry(owner).or_default());
        match fields.iter_mut().find(|it| it.name == name) {
            Some(known) => *known = field,
            None => fields.push(field),
        }
    }

    pub(super) fn forget(&mut self, owner: u64) {
        if self.records.contains_key(&owner) {
            Rc::make_mut(&mut self.records).remove(&owner);
        }
    }
}

fn join_records(ours: &mut Rc<Records>, theirs: &Rc<Records>) {
    if Rc::ptr_eq(ours, theirs) {
        return;
    }
    let (ours, none, mut in_both) = (Rc::make_mut(ours), Rc::new(Vec::new()), 0);
    for (id, record) in ours.iter_mut() {
        join_record(record, theirs.get(id).inspect(|_| in_both += 1).unwrap_or(&none));
    }
    for (id, record) in theirs.iter().take_while(|_| in_both < theirs.len()) {
        ours.entry(*id).or_insert_with(|| {
            let mut record = record.clone();
            join_record(&mut record, &none);
            record
        });
    }
}

/// Most joins add nothing, and the record then stays shared.
fn join_record(ours: &mut Rc<Vec<Field>>, theirs: &Rc<Vec<Field>>) {
    if Rc::ptr_eq(ours, theirs) {
        return;
    }
    let mut in_both = 0;
    for at in 0..ours.len() {
        let field = &ours[at];
        let is_it = |it: &&Field| it.name == field.name;
        let Some(other) = theirs.get(at).filter(is_it).or_else(|| theirs.iter().find(is_it)) else {
            if !field.is_partial {
                Rc::make_mut(ours)[at].is_partial = true;
            }
            continue;
        };
        in_both += 1;
        let is_held = |value: &Value| field.value.alternatives().iter().any(|it| it.same(value));
        let adds_value = !field.value.same(&other.value) && !other.value.alternatives().iter().all(is_held);
        if adds_value || field.missing.with(other.missing) != field.missing || other.is_partial && !field.is_partial {
            let field = &mut Rc::make_mut(ours)[at];
            field.value = std::mem::take(&mut field.value).or_else(other.value.clone());
            field.missing = field.missing.with(other.missing);
            field.is_partial |= other.is_partial;
        }
    }
    if in_both < theirs.len() {
        let only_theirs = theirs.iter().filter(|field| ours.iter().all(|it| it.name != field.name));
        let added: Vec<_> = only_theirs.map(|it| Field { is_partial: true, ..it.clone() }).collect();
        Rc::make_mut(ours).extend(added);
    }
}

/// How far [`Trial::write_shape`] looks into what trials have made. Below that, things are told apart by their ids.
const LEVELS: u32 = 5;

impl Trial<'_, '_> {
    /// Writes the same for states that later middleware cannot tell apart, and nothing for an empty one.
    pub fn write_shape(&self, state: &State, hasher: &mut impl Hasher) {
        let older = state.records.iter().filter(|(id, all)| !all.is_empty() && !self.is_made(**id));
        let mut older: Vec<_> = older.map(|(id, _)| *id).collect();
        older.sort_unstable();
        if state.is_blurred || !older.is_empty() {
            (state.is_blurred, &older).hash(hasher);
        }
        older.into_iter().for_each(|id| self.hash_record(state, id, LEVELS, hasher));
    }

    fn hash_record(&self, state: &State, id: u64, levels: u32, hasher: &mut impl Hasher) {
        state.fields(id).count().hash(hasher);
        for (name, field) in state.fields(id) {
            (name.as_str(), field.missing, field.is_partial).hash(hasher);
            self.hash_value(state, &field.value, levels, hasher);
        }
    }

    fn hash_value(&self, state: &State, value: &Value, levels: u32, hasher: &mut impl Hasher) {
        value.alternatives().len().hash(hasher);
        for value in value.alternatives() {
            std::mem::discriminant(value).hash(hasher);
            match value {
                Value::Object(object) if levels > 0 && self.is_made(object.id()) => {
                    (object.class().map(|it| it.id()), object.is_open(), object.values().len()).hash(hasher);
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
