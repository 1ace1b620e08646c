//! Loops. One over a known list is unrolled; any other is evaluated once, as something that may not happen.

use cr_syntax::{Argument, Expr, ForEach, Name, Pattern, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::{Fingerprint, Grain, fingerprint};
use super::variables::Binding;
use super::{Env, Flow};
use crate::languages::Collections;
use crate::names::name;
use crate::{Arguments, Limit, Resolver, Shape, Term, Text, Value, cuts, limits};

/// A loop over the letters of a class's name makes the name of its table.
const LONGEST_WORD: usize = 48;

/// What a loop goes through.
pub(crate) struct Elements {
    pub keyed: Vec<(Value, Value)>,
    /// These are the elements, not merely what one of them would be like.
    pub is_exact: bool,
}

impl Resolver<'_> {
    /// The values that iterating over `value` gives.
    pub fn items(&self, value: &Value) -> Vec<Value> {
        self.elements(value).keyed.into_iter().map(|(_, item)| item).collect()
    }

    /// Says what iterating over a library value gives.
    pub fn set_items(&self, term: &Term, items: Value) {
        self.fields_of(term).set(name!("#items"), items);
    }

    pub(crate) fn elements(&self, value: &Value) -> Elements {
        let stated =
            self.as_library(value).and_then(|term| self.term_fields.borrow().get(&term.id)?.get(name!("#items")));
        let value = stated.as_ref().unwrap_or(value);
        let mut elements = Elements { keyed: Vec::new(), is_exact: value.alternatives().len() == 1 };
        let (mut seen, mut counted) = (FxHashSet::default(), 0);
        if value.is_cut_list() {
            cuts::values_dropped(Limit::Items);
        }
        for alternative in value.alternatives() {
            let (keyed, is_exact) = match alternative {
                Value::Null => continue,
                Value::Object(object) if object.class().is_none() => {
                    let position = |at: usize| if object.is_open() { Value::Unknown } else { Value::Number(at as f64) };
                    let mut keyed: Vec<_> =
                        object.items().into_iter().enumerate().map(|(at, item)| (position(at), item)).collect();
                    // These were assigned under keys that are not known, and it is the keys that a loop takes.
                    if self.semantics.collections == Collections::Operands && matches!(object.shape, Shape::Dictionary)
                    {
                        keyed.clear();
                    }
                    keyed.extend(object.entries().into_iter().map(|(key, item)| {
                        let key = Value::Text(Text::from(key.as_str()));
                        (key.clone(), if self.semantics.collections == Collections::Operands { key } else { item })
                    }));
                    if object.is_open() && (keyed.is_empty() || !object.is_list()) {
                        keyed.push((Value::Unknown, Value::Unknown));
                    }
                    (keyed, !object.is_open())
                }
                Value::Text(text) if let Some(word) = text.as_str().filter(|it| it.len() <= LONGEST_WORD) => {
                    let letter =
                        |(at, letter): (usize, char)| (Value::Number(at as f64), Value::text(letter.to_string()));
                    (word.chars().enumerate().map(letter).collect(), true)
                }
                // A Python enumeration.
                Value::Class(class) => {
                    let member = |name: Name| (Value::Unknown, self.member(alternative, name));
                    (class.syntax().fields.iter().map(|field| member(field.name)).collect(), true)
                }
                Value::Term(term) => (vec![(Value::Unknown, self.term_index(term, &Value::Unknown))], false),
                _ => (vec![(Value::Unknown, Value::Unknown)], false),
            };
            // The alternatives of a list that grew in a branch have most elements in common.
            self.charge(keyed.len() / 2);
            if elements.keyed.is_empty() {
                elements.keyed = keyed;
            } else {
                seen.extend(elements.keyed[counted..].iter().map(|(_, item)| item.identity()));
                counted = elements.keyed.len();
                elements.keyed.extend(keyed.into_iter().filter(|(_, item)| !seen.contains(&item.identity())));
            }
            elements.is_exact &= is_exact;
        }
        elements
    }

    /// What `work` gives for each element. In a long list that only shows what its items are like, those that name the
    /// same things share a result.
    pub(crate) fn for_each_element(
        &self,
        elements: Elements,
        mut work: impl FnMut(Value, Value) -> Value,
    ) -> Vec<Value> {
        let is_long =
            self.loading.get() == 0 && !elements.is_exact && elements.keyed.len() > limits::ITEMS_WITH_REPEATS;
        let mut earlier = FxHashMap::default();
        let result = |(key, item): (Value, Value)| {
            let (names, effects) = (is_long.then(|| names_in(&key, &item)), self.effects.get());
            if let Some(known) = names.as_ref().and_then(|names| earlier.get(names)) {
                return Value::clone(known);
            }
            let result = work(key, item);
            earlier.extend(names.filter(|_| self.effects.get() == effects).map(|names| (names, result.clone())));
            result
        };
        elements.keyed.into_iter().take_while(|_| !self.is_out_of_steps()).map(result).collect()
    }

    pub(crate) fn run_for_each(&self, each: &ForEach, env: Env) -> Flow {
        let mut elements = self.elements(&self.evaluate(&each.iterable, env));
        if elements.keyed.is_empty() {
            self.note_pruned(env);
            elements.keyed.extend(env.frame.takes_every_branch.then_some((Value::Unknown, Value::Unknown)));
            elements.is_exact = false;
        }
        let is_set_up = self.loading.get() > 0;
        let is_long = !is_set_up && !elements.is_exact && elements.keyed.len() > limits::ITEMS_WITH_REPEATS;
        let (mut last_turn, mut repeats) = (None, FxHashSet::default());
        let mut last_fact = (self.facts.get(), self.steps.get());
        for (key, item) in elements.keyed {
            if self.facts.get() != last_fact.0 {
                last_fact = (self.facts.get(), self.steps.get());
            }
            let is_idle = !is_set_up && self.steps.get() > last_fact.1 + limits::STEPS_PER_IDLE_LOOP;
            if is_idle && elements.is_exact {
                self.loop_cut_short(env.frame);
            }
            if is_idle || self.is_out_of_steps() {
                break;
            }
            if is_long {
                // Items that name the same things lead to the same facts, unless each counts, as a router does.
                repeats.extend(
                    last_turn.take().filter(|(_, before)| *before == self.effects.get()).map(|(names, _)| names),
                );
                let names = names_in(&key, &item);
                if repeats.contains(&names) {
                    continue;
                }
                last_turn = Some((names, self.effects.get()));
            }
            let mut turn = || {
                let scope = self.block_scope(env);
                let env = Env { scope: &scope, ..env };
                let binding = if self.semantics.block_scopes { Binding::Declare(&scope) } else { Binding::Assign };
                each.key.iter().for_each(|pattern| self.bind(pattern, key.clone(), binding, env));
                self.bind(&each.item, item.clone(), binding, env);
                self.run_body(&each.body, env)
            };
            if !elements.is_exact {
                self.perhaps(env, &mut turn);
                continue;
            }
            match turn() {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                abrupt => return abrupt,
            }
        }
        Flow::Next
    }

    pub(crate) fn run_loop(&self, body: &[Stmt], env: Env) {
        let Some(counter) = counter_of(body) else {
            return self.perhaps(env, &mut || self.run_block(body, env));
        };
        let starts_at_zero = matches!(self.variable(counter, env), Value::Number(start) if start == 0.0);
        let list = body.first().and_then(counted_list).filter(|_| starts_at_zero).map(|list| self.evaluate(list, env));
        if list.as_ref().is_some_and(Value::is_cut_list) {
            cuts::values_dropped(Limit::Items);
        }
        let known = list.as_ref().and_then(Value::as_object).filter(|list| list.is_list() && !list.is_open());
        let count = known.map_or(0, |list| list.items().len());
        if count == 0 {
            self.assign_variable(counter, Value::Unknown, env);
            return self.perhaps(env, &mut || self.run_block(body, env));
        }
        for position in (0..count).take_while(|_| !self.is_out_of_steps()) {
            self.assign_variable(counter, Value::Number(position as f64), env);
            if self.run_block(body, env) > Flow::Continue {
                break;
            }
        }
    }
}

fn names_in(key: &Value, item: &Value) -> Fingerprint {
    fingerprint(0, item, &Arguments::of(key.as_text().cloned().map(Value::Text)), Grain::Names)
}

/// The `i` of a loop that ends in `i++`.
fn counter_of(body: &[Stmt]) -> Option<Name> {
    let Stmt::Expr(Expr::Assign(update)) = body.last()? else { return None };
    match &**update {
        (Pattern::Name(name), Expr::Unknown | Expr::Binary(..) | Expr::Opaque(_)) => Some(*name),
        _ => None,
    }
}

/// The `list` of `i < list.length` and `$i < count($list)`.
fn counted_list(condition: &Stmt) -> Option<&Expr> {
    let Stmt::Expr(Expr::Opaque(operands)) = condition else { return None };
    match &operands[..] {
        [Expr::Member { object, name, .. }] if name == "length" => Some(object),
        [Expr::Call(call)] => match (&call.callee, &call.arguments[..]) {
            (Expr::Global(global), [Argument::Positional(list)]) if global.name.ends_with("count") => Some(list),
            _ => None,
        },
        _ => None,
    }
}
