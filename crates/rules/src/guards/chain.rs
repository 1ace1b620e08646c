//! The steps before a handler.

use cr_resolve::{Language, Symbol, Value};

use super::{Approach, Checker, guards_of};
use crate::format::Pack;
use crate::kit::Cx;
use crate::routes::{Applied, handler_of};

pub(super) struct Step {
    /// A dictionary with `use`, and perhaps `kind`, `name`, `code`, `optional` and `byPath`.
    pub item: Value,
    /// The one whose `guards` try it. Nothing if there is none.
    pub pack: Option<&'static Pack>,
}

/// Middleware of another framework, in which this one is mounted, comes first.
pub(super) fn of(cx: &Cx, checker: &Checker, approach: &Approach) -> Vec<Step> {
    let key = |pack: Option<&Pack>| pack.map(std::ptr::from_ref);
    let mut groups = vec![(Some(cx.pack), Vec::new())];
    for applied in &approach.middleware {
        let pack = guards_of(cx, applied.pack);
        match groups.iter_mut().find(|(known, _)| key(*known) == key(pack)) {
            Some((_, own)) => own.push(applied),
            None => groups.insert(groups.len() - 1, (pack, vec![applied])),
        }
    }
    groups.iter().flat_map(|(pack, applied)| of_one_framework(cx, checker, *pack, applied)).collect()
}

fn of_one_framework(cx: &Cx, checker: &Checker, pack: Option<&'static Pack>, applied: &[&Applied]) -> Vec<Step> {
    let without: Vec<_> = applied.iter().filter(|it| it.is_exclusion).flat_map(|it| it.values.flatten()).collect();
    let is_kept = |it: &Value| it.get("use").is_none_or(|it| !without.iter().any(|other| other.same(&it)));
    let used = applied.iter().filter(|it| !it.is_exclusion);
    let used = used.flat_map(|it| steps_of(cx, &it.values, it.kind.as_ref(), it.is_certain)).filter(is_kept);
    let used = cx.list(Vec::from_iter(used));
    checker.endpoint.borrow_mut().used = used.clone();
    checker.endpoint.borrow_mut().without = cx.list(without);
    let chain = match pack.and_then(|pack| Some((pack, pack.guards.as_ref()?.chain.as_ref()?))) {
        Some((pack, chain)) => Cx { pack, ..*cx }.evaluate_for(chain, None).unwrap_or(Value::Null),
        None => used,
    };
    steps_of(cx, &chain, None, true).into_iter().map(|item| Step { item, pack }).collect()
}

/// Middleware, or lists of it, as dictionaries with `use`. What is there only in some branches is `optional`.
pub(crate) fn steps_of(cx: &Cx, values: &Value, kind: Option<&Value>, is_certain: bool) -> Vec<Value> {
    fn collect(cx: &Cx, values: &Value, is_certain: bool, depth: u32, found: &mut Vec<(Value, bool)>) {
        match values {
            Value::Null | Value::Bool(_) => {}
            Value::Object(list) if list.is_list() && depth < 8 => {
                let certain = if is_certain { cx.certain_items(values) } else { 0 };
                list.items().iter().enumerate().for_each(|(at, it)| collect(cx, it, at < certain, depth + 1, found));
                found.extend(
                    (list.is_open() && cx.certain_items(values) == usize::MAX).then_some((Value::Unknown, false)),
                );
            }
            Value::Either(all) if all.iter().any(|it| it.is_list() || it.is_null() || it.as_bool().is_some()) => {
                let (certain, mut own) = (if is_certain { cx.certain_items(values) } else { 0 }, Vec::new());
                let common = all.first().and_then(Value::as_object).map(|it| it.items()).unwrap_or_default();
                common.iter().take(certain).for_each(|it| collect(cx, it, true, depth + 1, &mut own));
                all.iter().for_each(|it| collect(cx, it, false, depth + 1, &mut own));
                let first = found.len();
                for step in own {
                    if !found[first..].iter().any(|it| it.0.same(&step.0)) {
                        found.push(step);
                    }
                }
            }
            one => found.push((one.clone(), is_certain)),
        }
    }
    let mut found = Vec::new();
    collect(cx, values, is_certain, 0, &mut found);
    let item = |(value, is_certain): (Value, bool)| {
        let is_step = value.as_object().is_some_and(|it| it.class().is_none() && it.get("use".into()).is_some());
        if is_step && is_certain && kind.is_none() {
            return value;
        }
        let own = value.as_object().filter(|_| is_step).map_or(vec![("use".into(), value.clone())], |it| it.entries());
        let optional = (!is_certain).then(|| ("optional".into(), Value::Bool(true)));
        cx.dictionary(kind.map(|it| ("kind".into(), it.clone())).into_iter().chain(own).chain(optional))
    };
    found.into_iter().map(item).collect()
}

impl Step {
    pub fn is_optional(&self) -> bool {
        self.item.get("optional").is_some()
    }

    pub fn is_chosen_by_path(&self) -> bool {
        self.item.get("byPath").is_some()
    }

    /// Nothing for a step whose `name` is `false`.
    pub fn name(&self, language: Language) -> Option<String> {
        let named = self.item.get("name").filter(|it| !it.is_vague()).or(self.item.get("use"))?;
        let name = named.as_bool().is_none().then(|| name_of(&named).unwrap_or_else(|| "anonymous".to_owned()))?;
        // Go's names say little without their package or type, as `cors.New` shows.
        let qualifier =
            named.alternatives().iter().filter(|_| language == Language::Go).find_map(|value| match value {
                Value::Term(term) => term.chain().last()?.imported()?.as_str().rsplit('/').next(),
                other => Some(other.as_function()?.enclosing_class()?.short_name()),
            });
        Some(qualifier.map_or(name.clone(), |it| format!("{it}.{name}")))
    }

    pub fn code(&self) -> Vec<Symbol> {
        let code = self.item.get("code").or(self.item.get("use")).map(|it| it.flatten()).unwrap_or_default();
        code.iter()
            .filter_map(|it| it.as_function().and_then(|it| Symbol::of_function(it)).or_else(|| handler_of(it, "")))
            .collect()
    }
}

fn name_of(value: &Value) -> Option<String> {
    let short = |name: &str| name.rsplit('\\').next().unwrap_or(name).to_owned();
    value.alternatives().iter().find_map(|value| match value {
        Value::Text(text) => text.as_str().map(short),
        Value::Function(function) => function.name().or(function.maker_name()).map(|it| short(&it)),
        Value::Term(term) => Some(short(&term.name())).filter(|it| !it.is_empty()),
        other => other.class().map(|it| it.short_name().to_owned()),
    })
}
