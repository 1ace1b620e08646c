//! Extractors for TypeScript and JavaScript.

mod express;
mod fastify;
mod hono;
mod koa;
mod nestjs;
mod nextjs;

use crate::machinery::prelude::*;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor { pack: include_str!("express.yaml"), code: Some(express::install) },
    Extractor { pack: include_str!("fastify.yaml"), code: Some(fastify::install) },
    Extractor { pack: include_str!("hono.yaml"), code: Some(hono::install) },
    Extractor { pack: include_str!("koa.yaml"), code: Some(koa::install) },
    Extractor { pack: include_str!("nestjs.yaml"), code: Some(nestjs::install) },
    Extractor { pack: include_str!("nextjs.yaml"), code: Some(nextjs::install) },
    Extractor { pack: include_str!("pg.yaml"), code: None },
];

/// Has a function evaluated as a callback that a library calls on `this`.
fn run_later(cx: &Cx, function: &Function, this: &Value) {
    cx.call(&Value::Unknown, Arguments::of([Value::Function(function.bound_to(this.clone()))]));
}
