//! Branches. One that cannot be decided is taken both ways, and what the two ways assign is joined afterwards.

use std::rc::Rc;

use cr_syntax::{Condition, Name};

use super::{Env, Flow};
use crate::values::Slots;
use crate::{Function, Resolver, Value, resolver};

/// The assignments made inside undecided branches, so that they can be undone for the other way.
#[derive(Default)]
pub(crate) struct Trail {
    undo: Vec<(Rc<Slots>, Name, Option<Value>)>,
    /// The first id given out inside the innermost such branch; 0 outside any. Newer things need no undoing.
    since: u64,
}

type Changes = Vec<(Rc<Slots>, Name, Value)>;

impl Resolver<'_> {
    /// Assigns a variable or field.
    pub(crate) fn write(&self, slots: &Rc<Slots>, name: Name, value: Value) {
        if self.is_frozen(slots.id) {
            return;
        }
        if slots.id < self.explored_since.get() {
            self.note_set_up_changed(slots.get(name).as_ref(), &value);
        }
        let before = slots.set(name, value);
        let mut trail = self.trail.borrow_mut();
        if slots.id < trail.since {
            trail.undo.push((slots.clone(), name, before));
        }
    }

    /// Whether an assignment to these slots may not happen.
    pub(crate) fn is_conditional(&self, slots: &Slots) -> bool {
        slots.id < self.trail.borrow().since
    }

    pub(crate) fn decide(&self, test: &Value, env: Env) -> Option<bool> {
        test.truth().filter(|_| !env.frame.takes_every_branch)
    }

    /// Remembers that part of the current function was passed over. State that we do not follow may lead there after
    /// all, so the function is evaluated once more in the end, through every branch.
    pub(crate) fn note_pruned(&self, env: Env) {
        let Some(definition) = env.frame.definition.as_ref().filter(|_| !self.is_probing()) else { return };
        let spent = definition.spent_on(&env.frame.this);
        let mut pruned = spent.pruned.borrow_mut();
        if pruned.is_none() {
            *pruned = Some(Rc::new(Function { definition: definition.clone(), this: Some(env.frame.this.clone()) }));
        }
    }

    /// Takes both ways of a branch, and returns how each ended.
    pub(crate) fn both_ways(
        &self,
        condition: Option<&Condition>,
        env: Env,
        then: &mut dyn FnMut() -> Flow,
        otherwise: &mut dyn FnMut() -> Flow,
    ) -> Flow {
        let (then_flow, then_changes) = self.one_way(condition, true, then);
        let (other_flow, other_changes) = self.one_way(condition, false, otherwise);
        let reaches = |flow: Flow, slots: &Rc<Slots>| match flow {
            Flow::Throw => false,
            Flow::Return => !is_local(slots, env),
            _ => true,
        };
        let is_in = |changes: &Changes, slots: &Rc<Slots>, name: Name| value_in(changes, slots, name).is_some();
        let only_otherwise = other_changes.iter().filter(|(slots, name, _)| !is_in(&then_changes, slots, *name));
        for (slots, name, _) in then_changes.iter().chain(only_otherwise) {
            let after = |flow: Flow, changes: &Changes| {
                reaches(flow, slots).then(|| value_in(changes, slots, *name).or_else(|| slots.get(*name))).flatten()
            };
            let joined = match (after(then_flow, &then_changes), after(other_flow, &other_changes)) {
                (Some(a), Some(b)) => self.joined(a, b),
                (Some(only), None) | (None, Some(only)) => only,
                (None, None) => continue,
            };
            self.write(slots, *name, joined);
        }
        then_flow.min(other_flow)
    }

    /// Evaluates code that may or may not run.
    pub(crate) fn perhaps(&self, env: Env, work: &mut dyn FnMut() -> Flow) {
        self.both_ways(None, env, work, &mut || Flow::Next);
    }

    fn one_way(&self, condition: Option<&Condition>, holds: bool, work: &mut dyn FnMut() -> Flow) -> (Flow, Changes) {
        let (start, outer_since) = {
            let mut trail = self.trail.borrow_mut();
            (trail.undo.len(), std::mem::replace(&mut trail.since, self.new_id()))
        };
        let flow = match condition {
            _ if let Some(probe) = self.current_probe() => probe.undecided(work),
            None => work(),
            Some(condition) => {
                let (text, entry_guards) = (condition.text.clone(), self.semantics.entry_guards);
                let outer = self.circumstances.borrow_mut().condition.take();
                let named = Rc::new(resolver::Condition { text, holds, entry_guards, outer: outer.clone() });
                self.circumstances.borrow_mut().condition = Some(named);
                let flow = work();
                self.circumstances.borrow_mut().condition = outer;
                flow
            }
        };
        let mut trail = self.trail.borrow_mut();
        trail.since = outer_since;
        let mut changes = Changes::new();
        for (slots, name, before) in trail.undo.drain(start..).rev() {
            let after = slots.get(name);
            match before {
                Some(before) => drop(slots.set(name, before)),
                None => slots.remove(name),
            }
            if let Some(after) = after.filter(|_| value_in(&changes, &slots, name).is_none()) {
                changes.push((slots, name, after));
            }
        }
        changes.reverse();
        (flow, changes)
    }
}

fn value_in(changes: &Changes, slots: &Rc<Slots>, name: Name) -> Option<Value> {
    changes.iter().find(|(other, key, _)| *key == name && Rc::ptr_eq(other, slots)).map(|(.., value)| value.clone())
}

fn is_local(slots: &Rc<Slots>, env: Env) -> bool {
    let outermost = env.scope.of_function().slots.id;
    env.scope.chain().take_while(|scope| scope.slots.id >= outermost).any(|scope| Rc::ptr_eq(&scope.slots, slots))
}
