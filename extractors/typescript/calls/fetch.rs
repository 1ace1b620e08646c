//! `fetch`, which takes a URL and options, or a `Request` that was made from them.

use super::request::{Request, method_in};
use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.on("Fetch()", |cx, call| {
        let made = cx.typed(call.arguments().at(0)?, "Request");
        let given = made.as_ref().unwrap_or(call).arguments();
        let options = call.arguments().at(1).or(given.at(1));
        let url = given.at(0).cloned().unwrap_or_default();
        Request { method: method_in(options, "method"), url, base: None, body: options.and_then(|it| it.get("body")) }
            .send(cx)
    });
}
