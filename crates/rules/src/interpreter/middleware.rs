//! The statement `middleware`, and the expressions of a pack's `guards`.

use std::rc::Rc;

use cr_resolve::{Term, Value};

use super::scope::{Run, Scope};
use super::statements::{application, router_of};
use crate::format::{Expression, GuardRule, MiddlewareRule};
use crate::guards::Checker;
use crate::kit::Cx;
use crate::routes::Middleware;

impl Run<'_, '_, '_> {
    pub fn middleware(&self, rule: &'static MiddlewareRule, scope: &Scope) -> Option<()> {
        let routers = if rule.on.is_some() { self.get(&rule.on, scope)? } else { application(self.cx) };
        for (values, is_exclusion) in [(&rule.r#use, false), (&rule.without, true)] {
            let Some(values) = self.get(values, scope).filter(|it| !it.flatten().is_empty()) else { continue };
            // A router that is one of several may not be the one.
            let is_certain = routers.alternatives().len() == 1 && !self.is_undecided.get();
            let values = if is_certain { values } else { values.or_else(Value::Null) };
            for router in routers.alternatives().iter().filter_map(|it| router_of(self.cx, it)) {
                let (kind, path) = (self.get(&rule.kind, scope), self.get(&rule.path, scope));
                let (path, is_exact, order) = (path.map(|it| self.pattern(it, scope)), rule.exact, rule.order);
                let middleware = Middleware { values: values.clone(), kind, path, is_exact, order, is_exclusion };
                self.cx.use_middleware(router, middleware);
            }
        }
        Some(())
    }
}

impl Cx<'_, '_> {
    pub(crate) fn evaluate_for(&self, expression: &'static Expression, it: Option<Value>) -> Option<Value> {
        Run::new(self).value(&expression.0, &Scope::new(self, Value::Null, self.site()).with("it", it))
    }

    /// Nothing if the rule does not apply.
    pub(crate) fn apply_guard_rule(
        &self,
        checker: &Checker,
        rule: &'static GuardRule,
        term: &Rc<Term>,
    ) -> Option<Value> {
        let (run, scope) = (Run::new(self), Scope::new(self, Value::Term(term.clone()), term.site()));
        let scope = rule.r#let.as_ref().map_or(scope.clone(), |lets| scope.with_lets(lets));
        match run.applies(&rule.when, &rule.unless, &scope) {
            Some(applies) => applies.then(|| run.get(&rule.gives, &scope).unwrap_or(Value::Null)),
            None => {
                self.trial(checker, |it| it.doubt());
                None
            }
        }
    }
}
