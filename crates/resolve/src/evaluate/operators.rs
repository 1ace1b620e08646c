//! Operators.

use cr_syntax::{Expr, Operator};
use smallvec::SmallVec;

use super::expressions::hole_name;
use super::{Env, Flow};
use crate::languages::Collections;
use crate::values::{is_sentence, names_table};
use crate::{Part, Resolver, Shape, Text, Value, limits};

impl Resolver<'_> {
    pub(crate) fn binary(&self, operator: Operator, [left, right]: &[Expr; 2], env: Env) -> Value {
        let first = self.evaluate(left, env);
        let perhaps_second = || {
            let mut second = Value::Unknown;
            self.perhaps(env, &mut || {
                second = self.evaluate(right, env);
                Flow::Next
            });
            second
        };
        match operator {
            Operator::And => match self.decide(&first, env) {
                Some(true) => self.evaluate(right, env),
                Some(false) => {
                    self.note_pruned(env);
                    first
                }
                None => perhaps_second().or_else(Value::Null),
            },
            Operator::Or | Operator::Coalesce => {
                let mut is_reached = false;
                let value = self.or_default(&first, hole_name(left), operator == Operator::Or, &mut || {
                    is_reached = true;
                    if first.is_null() { self.evaluate(right, env) } else { perhaps_second() }
                });
                if !is_reached && matches!(right, Expr::Call(_)) {
                    self.note_pruned(env);
                    env.frame.takes_every_branch.then(perhaps_second);
                }
                value
            }
            Operator::Add => self.add(&first, &self.evaluate(right, env), [hole_name(left), hole_name(right)]),
            Operator::Modulo => self.format_percent(&first, &self.evaluate(right, env)),
            Operator::Divide => match (&first, self.evaluate(right, env)) {
                (Value::Text(_), second) => self.join_paths(&[first, second]),
                _ => Value::Unknown,
            },
            Operator::Union => self.union(first, self.evaluate(right, env)),
            Operator::Equal => {
                let second = self.evaluate(right, env);
                if second.is_null() && self.is_present(&first) {
                    return Value::Bool(false);
                }
                let probed = self.current_probe().and_then(|probe| probe.equals(&first, &second));
                probed.unwrap_or_else(|| for_all(&first, &second, equals).into())
            }
            Operator::In => {
                let second = self.evaluate(right, env);
                let probed = self.current_probe().and_then(|probe| probe.look_up(&second, &first));
                probed.unwrap_or_else(|| for_all(&second, &first, contains).into())
            }
        }
    }

    /// `value ?? default`, or `value || default` if anything falsy gives way. The default of a string that is not
    /// known stays beside the hole, so that whoever uses it knows that it is only a default.
    pub fn or_default(&self, value: &Value, name: &str, on_falsy: bool, default: &mut dyn FnMut() -> Value) -> Value {
        let mut evaluated: Option<Value> = None;
        let mut default = || evaluated.get_or_insert_with(&mut *default).clone();
        let is_scalar = |value: &Value| matches!(value, Value::Text(_) | Value::Number(_));
        value.map(|value| match value {
            Value::Null => default(),
            _ if on_falsy && value.truth() == Some(false) => default(),
            Value::Text(hole) if value.truth().is_none() => default().map(|default| match default {
                scalar if is_scalar(scalar) => hole.with_default(&scalar.to_text(name)).into(),
                Value::Null => value.clone(),
                other => value.clone().or_else(other.clone()),
            }),
            _ if value.is_vague() => default().map(|default| match default {
                Value::Text(text) => Text::unknown(name).with_default(text).into(),
                other => value.clone().or_else(other.clone()),
            }),
            Value::Term(_) => value.clone().or_else(default()),
            Value::Object(it) if it.is_assumed() => value.clone().or_else(default()),
            Value::Object(it)
                if on_falsy && self.semantics.collections != Collections::Objects && it.class().is_none() =>
            {
                if it.values().is_empty() && !it.is_open() { default() } else { value.clone() }
            }
            _ => value.clone(),
        })
    }

    /// Joins values into a string, or one for each combination of their alternatives. Each comes with the name of the
    /// hole that it leaves if it is not known.
    pub fn concat<'a>(&self, parts: impl IntoIterator<Item = (Value, &'a str)>) -> Value {
        let (mut pending, mut built) = (SmallVec::<[Text; 6]>::new(), None);
        let flush = |built: &Option<Value>, pending: &[Text]| {
            let Some(built) = built else { return Text::concat(pending).into() };
            self.charge(built.alternatives().len() - 1);
            built.map(|start| Text::concat([&start.to_text("value")].into_iter().chain(pending)).into())
        };
        for (part, name) in parts {
            let text_of = |value: &Value| match value {
                Value::Null if self.semantics.null_is_empty_text => Text::from(""),
                Value::Term(term) if let Some(class) = value.to_key().filter(|_| term.parent().is_none()) => {
                    Text::from(class.as_str())
                }
                other => other.to_text(name),
            };
            let Value::Either(alternatives) = &part else {
                pending.push(text_of(&part));
                continue;
            };
            let texts: Vec<Text> = alternatives.iter().filter(|it| !it.is_null()).map(text_of).collect();
            let starts = flush(&built, &std::mem::take(&mut pending));
            built = Some(self.continued(starts.alternatives(), &texts));
        }
        flush(&built, &pending)
    }

    /// Each start with each ending, as far as that fits among the alternatives of one value.
    fn continued(&self, starts: &[Value], endings: &[Text]) -> Value {
        let is_query =
            starts.iter().all(is_sentence) || starts.iter().filter_map(Value::as_text).chain(endings).any(names_table);
        let mut starts: Vec<Text> = starts.iter().map(|start| start.to_text("value")).collect();
        let count = starts.len() * endings.len();
        self.charge(count.min(limits::ALTERNATIVES));
        let joined = |(start, ending): (&Text, &Text)| Value::from(Text::concat([start, ending]));
        if !is_query || count <= limits::ALTERNATIVES / 4 {
            let pairs = endings.iter().flat_map(|ending| starts.iter().map(move |start| (start, ending)));
            return Value::either(pairs.take(2 * limits::ALTERNATIVES).map(joined));
        }
        // It is enough that each clause stands in one of the query's forms, and that the first has the longest of all.
        let mut endings = endings.to_vec();
        for texts in [&mut starts, &mut endings] {
            texts.sort_by_cached_key(|text| std::cmp::Reverse(text.known_length()));
        }
        let pairs = starts.iter().cycle().zip(endings.iter().cycle());
        Value::either(pairs.take(starts.len().max(endings.len())).map(joined))
    }

    fn add(&self, left: &Value, right: &Value, names: [&str; 2]) -> Value {
        let any = |is: &dyn Fn(&Value) -> bool| left.alternatives().iter().chain(right.alternatives()).any(is);
        match (left, right) {
            (Value::Number(a), Value::Number(b)) => Value::Number(a + b),
            _ if self.semantics.collections == Collections::OrderedMaps => match any(&|it| it.as_object().is_some()) {
                true => self.merged(&[right.clone(), left.clone()]),
                false => Value::Unknown,
            },
            _ if any(&|it| it.as_text().is_some()) => {
                self.concat([(left.clone(), names[0]), (right.clone(), names[1])])
            }
            _ if self.semantics.collections == Collections::Operands && any(&Value::is_list) => {
                let sum = self.new_object(Shape::List);
                for operand in [left, right] {
                    match operand {
                        // It stands for the items that it holds, as a router's `urls` does.
                        Value::Term(term) if term.is_modelled() => sum.push(operand.clone()),
                        _ => self.extend(&sum, operand),
                    }
                }
                Value::Object(sum)
            }
            _ if self.semantics.collections == Collections::Operands
                && !left.is_vague()
                && !right.is_vague()
                && any(&|it| it.as_term().is_some()) =>
            {
                self.list([left.clone(), right.clone()])
            }
            _ => Value::Unknown,
        }
    }

    fn union(&self, left: Value, right: Value) -> Value {
        let is_dictionary = |value: &Value| value.as_object().is_some_and(|it| matches!(it.shape, Shape::Dictionary));
        match (&left, &right) {
            _ if self.semantics.collections == Collections::Operands && is_dictionary(&left) => {
                self.merged(&[left, right])
            }
            (Value::Number(_), _) | (_, Value::Number(_)) => Value::Unknown,
            (_, Value::Null) => left,
            _ => left.or_else(right),
        }
    }

    /// A new dictionary with the entries of each source; later ones win.
    pub fn merged(&self, sources: &[Value]) -> Value {
        let merged = self.new_object(Shape::List);
        sources.iter().for_each(|source| self.spread_into(&merged, source));
        if self.semantics.collections == Collections::OrderedMaps {
            return Value::Object(merged);
        }
        let dictionary = self.new_object(Shape::Dictionary);
        self.spread_into(&dictionary, &Value::Object(merged));
        Value::Object(dictionary)
    }

    /// A part of a string or list. A negative bound counts from the end, and a null one is absent.
    pub(crate) fn slice(&self, value: &Value, from: &Value, to: &Value) -> Value {
        let range = |length: usize| {
            let bound = |bound: &Value, absent: usize| match bound {
                Value::Null => Some(absent),
                Value::Number(at) if *at < 0.0 => Some(length.saturating_sub(-at as usize)),
                Value::Number(at) => Some(length.min(*at as usize)),
                _ => None,
            };
            let start = bound(from, 0)?;
            Some((start, bound(to, length)?.saturating_sub(start)))
        };
        value.map(|value| match value {
            Value::Text(text) if text.as_str().is_none() => slice_of_start(text, from, to).unwrap_or_default(),
            Value::Text(text) => {
                let known = text.as_str().and_then(|text| Some((text, range(text.chars().count())?)));
                let cut = |(text, (start, count)): (&str, _)| text.chars().skip(start).take(count).collect::<String>();
                known.map(cut).map(Value::text).unwrap_or_default()
            }
            Value::Object(list) if list.is_list() => match range(list.items().len()).filter(|_| !list.is_open()) {
                Some((start, count)) => self.list(list.items().into_iter().skip(start).take(count)),
                None => value.clone(),
            },
            Value::Term(_) => value.clone(),
            _ => Value::Unknown,
        })
    }
}

/// A part of a string with holes, if the bounds lie in what is known of its start.
fn slice_of_start(text: &Text, from: &Value, to: &Value) -> Option<Value> {
    let Part::Literal(start) = text.parts().next()? else { return None };
    let offset = |bound: &Value| match bound {
        Value::Number(at) if *at >= 0.0 => start.char_indices().map(|it| it.0).chain([start.len()]).nth(*at as usize),
        _ => None,
    };
    let from = if from.is_null() { 0 } else { offset(from)? };
    Some(match to {
        Value::Null => {
            Text::from_parts([Part::Literal(start[from..].into())].into_iter().chain(text.parts().skip(1))).into()
        }
        to => Value::text(start.get(from..offset(to)?)?),
    })
}

/// The answer of `test`, if it is the same for all alternatives.
pub(crate) fn for_all(left: &Value, right: &Value, test: fn(&Value, &Value) -> Option<bool>) -> Option<bool> {
    let mut answers = left.alternatives().iter().flat_map(|a| right.alternatives().iter().map(move |b| test(a, b)));
    let first = answers.next()??;
    answers.all(|answer| answer == Some(first)).then_some(first)
}

pub(crate) fn equals(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Null, Value::Null) => Some(true),
        (Value::Null, Value::Object(object)) | (Value::Object(object), Value::Null) => {
            (!object.is_assumed() && !object.is_open()).then_some(false)
        }
        (Value::Null, other) | (other, Value::Null) => other.truth().filter(|holds| *holds).map(|_| false),
        (Value::Bool(a), Value::Bool(b)) => Some(a == b),
        (Value::Number(a), Value::Number(b)) => Some(a == b),
        // Whether zero is false depends on the operator.
        (Value::Bool(false), Value::Number(number)) | (Value::Number(number), Value::Bool(false)) => {
            (*number != 0.0).then_some(false)
        }
        (Value::Text(_), Value::Text(_)) => Some(left.as_str()? == right.as_str()?),
        (Value::Class(a), Value::Class(b)) => Some(a.id() == b.id()),
        _ => None,
    }
}

pub(crate) fn contains(container: &Value, wanted: &Value) -> Option<bool> {
    match container {
        Value::Text(text) => Some(text.as_str()?.contains(wanted.as_str()?)),
        Value::Object(list) if list.is_list() => {
            let answers: Vec<_> = list.items().iter().map(|item| for_all(item, wanted, equals)).collect();
            let is_absent = !list.is_open() && !answers.is_empty() && !answers.contains(&None);
            if answers.contains(&Some(true)) { Some(true) } else { is_absent.then_some(false) }
        }
        Value::Object(object) if object.class().is_none() => match object.get(wanted.to_key()?) {
            Some(value) => (!value.alternatives().iter().any(Value::is_null)).then_some(true),
            None => (!object.is_open()).then_some(false),
        },
        _ => None,
    }
}
