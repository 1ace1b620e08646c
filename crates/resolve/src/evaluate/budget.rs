//! Whether a call is still followed, given what its function has cost.

use std::rc::Rc;

use cr_syntax::FunctionKind;

use crate::paths::States;
use crate::values::{Definition, Frame, Spent, names_table};
use crate::{Limit, Resolver, Site, Text, Value, cuts, limits};

/// How deeply a library's value is looked for in an argument, and how many of the argument's parts are looked at.
const HANDLE_DEPTH: u32 = 2;
const HANDLE_PARTS: usize = 32;

/// A call that is followed once, although its function's budget is used up.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct LateCall {
    spent: *const Spent,
    pub site: Site,
    /// The id of the class that acts there.
    class: u64,
    /// The kinds of library value that it is handed. One that was given none could not have found what those lead to.
    handles: Vec<States>,
    /// The ids of the classes whose instances it is handed, as a helper for any model is.
    instances: Vec<u64>,
}

impl Resolver<'_> {
    pub(super) fn may_follow(&self, frame: &mut Frame, definition: &Definition, spent: &Spent) -> bool {
        let usage = &definition.usage;
        if usage.active.get() > 0
            && let Some((caller, _)) = frame.caller.clone()
        {
            let outer =
                caller.stack().filter(|it| it.definition.as_ref().is_some_and(|it| Rc::ptr_eq(&it.usage, usage)));
            // A walk of a tree ends with the tree, however deep that is.
            if let Some(first) = outer.clone().last().filter(|first| frame.descends_from(outer, first.began))
                && (usage.has_led_to_fact.get() || self.loading.get() > 0)
            {
                frame.depth = first.depth;
                return !self.is_out_of_steps();
            }
        }
        let is_cheap = spent.runs.get() < limits::FREE_CALLS
            || spent.steps.get() <= spent.runs.get() * limits::STEPS_OF_A_CHEAP_CALL;
        let is_within_budget = match spent.steps.get() {
            // It is not blamed for what its callees cost: they have budgets of their own.
            all if usage.has_led_to_fact.get() => {
                spent.own_steps.get() < limits::STEPS_PER_TELLING_FUNCTION && all < limits::STEPS_PER_RUN
            }
            all if usage.gives_address_or_query.get() => all < limits::STEPS_PER_TELLING_FUNCTION,
            all if frame.arguments.iter().any(is_promising) => all < limits::STEPS_PER_PROMISING_FUNCTION,
            all => all < limits::STEPS_PER_FUNCTION,
        };
        // What a constructor does not give to the one instance that stands for a class, every method of it lacks.
        let is_for_class = definition.syntax.kind == FunctionKind::Constructor
            && frame.this.as_object().is_some_and(|it| it.is_assumed());
        let is_set_up = (self.loading.get() > 0 || is_for_class) && usage.active.get() == 0;
        let has_run_too_often =
            spent.runs.get() >= limits::CALLS_PER_FUNCTION && spent.steps.get() > spent.own_steps.get();
        // A helper that is handed nothing but names gives a name, however many others it has given.
        let makes_name = !frame.arguments.is_empty()
            && frame.arguments.iter().all(|it| it.as_str().is_some())
            && usage.active.get() == 0
            && spent.steps.get() <= spent.runs.get() * limits::STEPS_PER_FUNCTION;
        // Whatever other code has spent, each place has one call of its own.
        let is_first_here = || {
            let Some((caller, line)) = frame.caller.as_ref().filter(|_| usage.active.get() == 0) else { return false };
            let (site, mut handles) = (Site { file: caller.module.file, line: *line }, Vec::new());
            frame.arguments.iter().for_each(|it| add_handles(it, 0, &mut handles));
            handles.sort_unstable_by_key(|it| it.number());
            let class = caller.this.class().map_or(0, |class| class.id());
            let instances = frame
                .arguments
                .iter()
                .flat_map(Value::alternatives)
                .filter_map(Value::class)
                .map(|it| it.id())
                .collect();
            self.late_calls.borrow_mut().insert(LateCall { spent, site, class, handles, instances })
        };
        let is_affordable =
            (is_cheap || frame.takes_every_branch || makes_name || is_within_budget || is_set_up || is_first_here())
                && !(has_run_too_often && usage.has_led_to_fact.get());
        let is_known = |value: &Value| !value.is_vague() && !value.is_null() && value.class().is_none();
        let has_known = frame.arguments.iter().any(is_known);
        let limit = match usage.active.get() {
            // With nothing known, another turn would find what this one does.
            1.. if !has_known => return false,
            limits::RECURSION.. => Limit::Recursion,
            _ if !is_affordable => Limit::FunctionSteps,
            _ if frame.depth >= limits::CALL_DEPTH => Limit::CallDepth,
            _ => return !self.is_out_of_steps(),
        };
        // Given something unknown, a costly function would hardly have given a name.
        let is_stated = |it: &Value| !it.is_vague() && it.as_text().is_none_or(|text| text.as_str().is_some());
        if limit != Limit::FunctionSteps
            || usage.gives_address_or_query.get()
            || frame.arguments.iter().all(is_stated) && frame.arguments.iter().any(|it| it.as_text().is_some())
        {
            cuts::result_lost(limit);
        }
        // The place is the function's own: its callers may be hundreds.
        let is_repeat = || {
            let mut outer = self.frame.borrow().iter().flat_map(Frame::stack).cloned().collect::<Vec<_>>().into_iter();
            outer.any(|it| {
                it.definition.as_ref().is_some_and(|it| Rc::ptr_eq(&it.usage, usage)) && it.has_same_names(frame)
            })
        };
        match limit {
            Limit::FunctionSteps if usage.has_led_to_fact.get() => self.limit_reached_at(frame.site(), limit),
            Limit::Recursion if is_repeat() => {}
            _ if has_known || limit == Limit::CallDepth => self.left_unfinished(usage, frame.site(), limit),
            _ => {}
        }
        false
    }
}

/// Whether it is or holds a path, a URL or a query, which a caller is likely to hand to a library.
pub(super) fn is_address_or_query(result: &Value) -> bool {
    let is_address = |text: &Text| text.literals().any(|it| it.starts_with('/') && it.len() > 1 || it.contains("://"));
    let is_one =
        |it: &Value| it.alternatives().iter().filter_map(Value::as_text).any(|it| is_address(it) || names_table(it));
    is_one(result)
        || result.as_object().is_some_and(|it| it.class().is_none() && it.len() <= HANDLE_PARTS && it.any_value(is_one))
}

/// Whether a function that is handed this value could make a fact of it.
fn is_promising(value: &Value) -> bool {
    value.alternatives().iter().any(|value| match value {
        Value::Term(term) => term.is_modelled(),
        Value::Function(_) | Value::Class(_) => true,
        _ => false,
    })
}

fn add_handles(value: &Value, depth: u32, found: &mut Vec<States>) {
    for value in value.alternatives() {
        match value {
            Value::Term(term) if term.is_modelled() && !found.contains(&term.states) => found.push(term.states),
            Value::Object(object) if depth < HANDLE_DEPTH && !object.is_assumed() && object.len() <= HANDLE_PARTS => {
                object.for_each(|_, part| add_handles(part, depth + 1, found));
            }
            _ => {}
        }
    }
}
