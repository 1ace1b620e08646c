//! Answers a call that is like an earlier one, where evaluating it again would state nothing new.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Fingerprint;
use crate::resolver::Assumption;
use crate::values::{Definition, Frame};
use crate::{Actor, Resolver, Value};

/// The guesses under which something was evaluated.
type Assumed = Option<Rc<Assumption>>;

/// An earlier call.
pub(crate) struct Memo {
    result: Value,
    assumed: Assumed,
    wrapped: Option<Rc<Wrapped>>,
    renamings: u64,
}

/// What a wrapper stated for its callers. Its facts are new only for an actor that it has not served.
struct Wrapped {
    subjects: Vec<Value>,
    /// By the subject's position.
    served: RefCell<FxHashMap<(usize, Actor), Assumed>>,
}

pub(super) enum Recalled {
    Result(Value),
    /// It must be evaluated for this caller. The memo stays, and counts that as done.
    ForOtherCallers,
    Nothing,
}

impl Resolver<'_> {
    pub(super) fn recall(&self, definition: &Definition, key: &Fingerprint) -> Recalled {
        if definition.usage.acts_through_callback.get() {
            return Recalled::Nothing;
        }
        let (result, wrapped) = match self.memos.borrow().get(key) {
            Some(memo) if memo.renamings == self.renamings.get() && !self.is_outdated(definition, &memo.assumed) => {
                (memo.result.clone(), memo.wrapped.clone())
            }
            _ => return Recalled::Nothing,
        };
        if let Some(wrapped) = wrapped {
            if !self.is_evaluating() || self.serve(definition, &wrapped) {
                return Recalled::ForOtherCallers;
            }
            self.note_fact();
        }
        definition.usage.depends_on_caller.get().then(|| self.note_dependence());
        Recalled::Result(self.copy_of(result, definition.id))
    }

    /// `frame` has just ended with `result`.
    pub(super) fn remember(&self, definition: &Definition, key: Fingerprint, frame: &Frame, result: &Value) {
        let subjects = frame.subjects.take();
        let wrapped = (!subjects.is_empty()).then(|| Rc::new(Wrapped { subjects, served: RefCell::default() }));
        wrapped.as_ref().map(|wrapped| self.serve(definition, wrapped));
        let memo = Memo {
            result: self.copy_of(result.clone(), frame.began),
            assumed: self.circumstances.borrow().assumed.clone(),
            wrapped,
            renamings: self.renamings.get(),
        };
        self.memos.borrow_mut().insert(key, memo);
    }

    /// Is told of each assignment to something that the set-up made.
    pub(super) fn note_set_up_changed(&self, before: Option<&Value>, after: &Value) {
        if after.as_str().is_some() && before.is_none_or(|before| !before.same(after)) {
            self.renamings.set(self.renamings.get() + 1);
        }
    }

    /// Notes for whom the wrapper acts at the current call. Returns whether any of them is new.
    fn serve(&self, definition: &Definition, wrapped: &Wrapped) -> bool {
        let (mut served, mut is_new) = (wrapped.served.borrow_mut(), false);
        for (at, subject) in wrapped.subjects.iter().enumerate() {
            let key = (at, self.actor(subject));
            if served.get(&key).is_none_or(|then| self.is_outdated(definition, then)) {
                served.insert(key, self.circumstances.borrow().assumed.clone());
                is_new = true;
            }
        }
        is_new
    }

    /// What was found on a guess may be set aside, and must then be found again for a real call.
    fn is_outdated(&self, definition: &Definition, then: &Assumed) -> bool {
        definition.usage.has_led_to_fact.get()
            && then.as_ref().is_some_and(|it| it.is_superseded())
            && !self.circumstances.borrow().is_superseded()
    }

    /// A remembered result is handed out again, so a collection made by the call must not be shared.
    fn copy_of(&self, value: Value, made_since: u64) -> Value {
        match &value {
            Value::Object(object) if object.class().is_none() && object.id() > made_since => {
                let copy = self.new_object(object.shape.clone());
                self.spread_into(&copy, &value);
                Value::Object(copy)
            }
            _ => value,
        }
    }
}
