//! Front-end libraries that make a request from a description of it: SWR and RTK Query.

use super::request::{Request, method_in};
use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("Swr()", |cx, call| {
        let fetcher = call.arguments().at(1).filter(|it| it.as_object().is_none())?;
        for key in call.arguments().at(0)?.alternatives().iter().filter(|key| !key.is_null()) {
            let key = if key.as_function().is_some() { cx.call(key, Arguments::unknown()) } else { key.clone() };
            cx.call(fetcher, Arguments::of([key]).and_unknown());
        }
        None
    });
    kit.on("Extended", |cx, call| {
        let endpoints = call.arguments().at(0)?.get("endpoints")?;
        let query = cx.nearest(call, cx.type_named("Api"))?.arguments().at(0)?.get("baseQuery")?;
        // A base query of the program's own may put anything before the path.
        let base = match query.as_term().and_then(|it| it.arguments().at(0)) {
            Some(options) => options.get("baseUrl").unwrap_or(Value::Null),
            None => Value::Unknown,
        };
        cx.call(&endpoints, Arguments::of([cx.wrap(base, cx.type_named("Builder"))]));
        None
    });
    kit.on("Builder.{query,mutation,infiniteQuery}()", |cx, call| {
        let described = cx.call(&call.arguments().at(0)?.get("query")?, Arguments::unknown());
        let (method, url) = (method_in(Some(&described), "method"), described.get("url").unwrap_or(described));
        Request { method, url, base: call.owner().cloned(), body: None }.send(cx)
    });
}
