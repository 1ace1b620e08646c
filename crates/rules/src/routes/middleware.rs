//! Middleware on the mount graph: which of it lies on one way to a route, and in what order.

use cr_resolve::{Circumstances, Language, Value};

use super::{Pattern, RouterId};
use crate::format::Pack;
use crate::kit::Cx;

pub struct Middleware {
    /// One, or a list.
    pub values: Value,
    /// The pack's own word for how it is run.
    pub kind: Option<Value>,
    /// It stands only before the paths that start so, from its router.
    pub path: Option<Pattern>,
    /// `path` is the whole path, and not its start.
    pub is_exact: bool,
    pub order: Order,
    /// It takes these values out of the chain, and adds none.
    pub is_exclusion: bool,
}

#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// It stands before all the routes of its router, after the middleware so far.
    #[default]
    Any,
    /// It stands only before what is added to the router later.
    Stated,
    /// The same, and before what is added later to the routers above, where a request falls through to that.
    Pipeline,
    /// It stands before all the routes, and before the middleware so far.
    Reversed,
}

pub(super) struct Used {
    pub middleware: Middleware,
    pub pack: &'static Pack,
    pub at: u64,
    pub circumstances: Circumstances,
}

/// Middleware that stands, or may stand, before an endpoint.
#[derive(Clone)]
pub struct Applied {
    pub values: Value,
    pub kind: Option<Value>,
    pub pack: &'static Pack,
    pub is_certain: bool,
    pub is_exclusion: bool,
}

impl Middleware {
    pub fn of(values: Value) -> Self {
        Self { values, kind: None, path: None, is_exact: false, order: Order::Any, is_exclusion: false }
    }
}

impl Cx<'_, '_> {
    pub fn use_middleware(&self, router: RouterId, mut middleware: Middleware) {
        self.note_effect();
        // `if disabled { return }` is how Go writes a condition around the rest of a function.
        if self.language() == Language::Go && self.may_have_returned_since(router.0) {
            middleware.values = middleware.values.or_else(Value::Null);
        }
        let used = Used { middleware, pack: self.pack, at: self.new_id(), circumstances: self.circumstances() };
        self.change_router(router, |it| match used.middleware.order {
            Order::Reversed => it.middleware.insert(0, used),
            _ => it.middleware.push(used),
        });
    }

    /// The routes that `work` adds have these values as their own middleware.
    pub fn routes_through(&self, values: &Value, work: impl FnOnce()) {
        let first = self.route_count();
        work();
        self.routes().borrow_mut().routes.iter_mut().skip(first).for_each(|it| it.through = Some(values.clone()));
    }
}
