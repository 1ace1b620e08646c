//! Runs a rule that has been selected, and its steps.

use cr_resolve::Value;

use super::documents::site_of;
use super::expressions::items_of;
use super::scope::{Run, Scope};
use crate::format::{Expression, Node, Phase, Rule, Several};
use crate::kit::Cx;

pub const UNDECIDED: &str = "a value that decides the name and could not be followed";

impl Run<'_, '_, '_> {
    /// Runs all, and gives the first value that one returns.
    pub fn steps(&self, steps: &'static [Rule], scope: &Scope) -> Option<Value> {
        steps.iter().fold(None, |first, step| first.or(self.step(step, scope)))
    }

    /// Runs it now, or in its phase.
    pub fn step(&self, rule: &'static Rule, scope: &Scope) -> Option<Value> {
        let Some(phase) = rule.phase else { return self.rule(rule, scope) };
        if phase == Phase::Finish && self.cx.is_loading_for_types() {
            return None;
        }
        self.cx.note_effect();
        let (moment, scope) = (self.cx.moment(), scope.clone());
        let task = move |cx: &Cx| drop(cx.resume(&moment, || Run::new(cx).rule(rule, &scope)));
        self.cx.session.tasks.borrow_mut().push((phase, self.cx.pack, Box::new(task)));
        None
    }

    pub fn rule(&self, rule: &'static Rule, scope: &Scope) -> Option<Value> {
        let Some((name, list)) = rule.each.iter().flatten().next() else { return self.once(rule, scope) };
        self.guarded(|| {
            let items = self.value(&list.0, scope).as_ref().map(items_of).unwrap_or_default();
            items.into_iter().fold(None, |first, item| first.or(self.once(rule, &scope.with(name, Some(item)))))
        })
    }

    /// Whether `when` and `unless` let a rule apply. Nothing if that is undecided.
    pub fn applies(
        &self,
        when: &'static Option<Expression>,
        unless: &'static Option<Expression>,
        scope: &Scope,
    ) -> Option<bool> {
        let is_wanted = when.as_ref().map_or(Some(true), |test| self.decide(&test.0, scope));
        if is_wanted == Some(false) {
            return is_wanted;
        }
        let is_barred = unless.as_ref().map_or(Some(false), |test| self.decide(&test.0, scope))?;
        if is_barred { Some(false) } else { is_wanted }
    }

    fn once(&self, rule: &'static Rule, scope: &Scope) -> Option<Value> {
        self.take_step(scope)?;
        let with_lets = rule.r#let.as_ref().map(|lets| scope.with_lets(lets));
        let scope = with_lets.as_ref().unwrap_or(scope);
        let others = || rule.r#else.as_ref().and_then(|Several(steps)| self.steps(steps, scope));
        match self.applies(&rule.when, &rule.unless, scope) {
            Some(true) => self.guarded(|| self.placed(rule, scope)),
            Some(false) => others(),
            None => self.guarded(|| {
                let results = [self.placed(rule, scope), others()];
                self.undecided();
                results.into_iter().flatten().reduce(Value::or_else)
            }),
        }
    }

    fn placed(&self, rule: &'static Rule, scope: &Scope) -> Option<Value> {
        let places = match &rule.at {
            Some(Expression(Node::List(all))) => all.iter().filter_map(|it| self.value(it, scope)).collect(),
            one => Vec::from_iter(self.get(one, scope)),
        };
        match places.iter().find_map(|place| Some((site_of(self.cx, place, scope.site)?, place))) {
            Some((site, place)) => self.cx.at(site, place, || self.body(rule, &scope.at(site, place))),
            None => self.body(rule, scope),
        }
    }

    fn body(&self, rule: &'static Rule, scope: &Scope) -> Option<Value> {
        let start = self.cx.progress();
        self.state(rule, scope);
        self.get(&rule.run, scope);
        let of_steps = rule.then.as_ref().and_then(|Several(steps)| self.steps(steps, scope));
        if let Some(what) = self.get(&rule.doubted, scope).filter(|it| it.as_bool() != Some(false)) {
            self.cx.doubt_since(start, what.as_str().unwrap_or(UNDECIDED));
        }
        self.get(&rule.returns, scope).or(of_steps)
    }

    /// An undecided test costs the tier of all that `work` states, and of whatever uses the value that it gives.
    fn guarded(&self, work: impl FnOnce() -> Option<Value>) -> Option<Value> {
        let (outer, start) = (self.is_undecided.take(), self.cx.progress());
        let result = work();
        let is_undecided = self.is_undecided.get();
        if is_undecided {
            self.cx.doubt_since(start, UNDECIDED);
        }
        self.is_undecided.set(outer || is_undecided && result.is_some());
        result
    }
}
