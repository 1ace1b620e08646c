//! Extractors for TypeScript and JavaScript.

mod builders;
mod calls;
mod data_sources;
mod drizzle;
mod express;
mod fastify;
mod hono;
mod identifiers;
mod knex;
mod koa;
mod kysely;
mod messaging;
mod migrations;
mod mongodb;
mod mongoose;
mod nestjs;
mod nextjs;
mod objection;
mod pg;
mod postgres;
mod prisma;
mod resources;
mod runtime;
mod schema_changes;
mod sequelize;
mod typeorm;

use crate::machinery::prelude::*;

/// Knex comes first for the sake of [`builders::install`].
pub const EXTRACTORS: &[Extractor] = &[
    Extractor { pack: include_str!("knex.yaml"), code: Some(knex::install) },
    Extractor { pack: include_str!("clickhouse.yaml"), code: None },
    Extractor { pack: include_str!("drizzle.yaml"), code: Some(drizzle::install) },
    Extractor { pack: include_str!("express.yaml"), code: Some(express::install) },
    Extractor { pack: include_str!("fastify.yaml"), code: Some(fastify::install) },
    Extractor { pack: include_str!("hono.yaml"), code: Some(hono::install) },
    Extractor { pack: include_str!("koa.yaml"), code: Some(koa::install) },
    Extractor { pack: include_str!("kysely.yaml"), code: Some(kysely::install) },
    Extractor { pack: include_str!("mongodb.yaml"), code: Some(mongodb::install) },
    Extractor { pack: include_str!("mongoose.yaml"), code: Some(mongoose::install) },
    Extractor { pack: include_str!("mysql.yaml"), code: None },
    Extractor { pack: include_str!("nestjs.yaml"), code: Some(nestjs::install) },
    Extractor { pack: include_str!("nextjs.yaml"), code: Some(nextjs::install) },
    Extractor { pack: include_str!("objection.yaml"), code: Some(objection::install) },
    Extractor { pack: include_str!("pg.yaml"), code: Some(pg::install) },
    Extractor { pack: include_str!("pg-promise.yaml"), code: None },
    Extractor { pack: include_str!("postgres.yaml"), code: Some(postgres::install) },
    Extractor { pack: include_str!("prisma.yaml"), code: Some(prisma::install) },
    Extractor { pack: include_str!("sequelize.yaml"), code: Some(sequelize::install) },
    Extractor { pack: include_str!("sqlite.yaml"), code: None },
    Extractor { pack: include_str!("typeorm.yaml"), code: Some(typeorm::install) },
    Extractor { pack: include_str!("nestjs-microservices.yaml"), code: Some(nestjs::microservices::install) },
    Extractor { pack: include_str!("calls/angular.yaml"), code: Some(calls::angular::install) },
    Extractor { pack: include_str!("calls/axios.yaml"), code: Some(calls::axios::install) },
    Extractor { pack: include_str!("calls/fetch.yaml"), code: Some(calls::fetch::install) },
    Extractor { pack: include_str!("calls/got.yaml"), code: Some(calls::options::install) },
    Extractor { pack: include_str!("calls/graphql.yaml"), code: Some(calls::graphql::install) },
    Extractor { pack: include_str!("calls/grpc.yaml"), code: Some(calls::grpc::install) },
    Extractor { pack: include_str!("calls/hooks.yaml"), code: Some(calls::hooks::install) },
    Extractor { pack: include_str!("calls/jquery.yaml"), code: None },
    Extractor { pack: include_str!("calls/ky.yaml"), code: Some(calls::options::install) },
    Extractor { pack: include_str!("calls/node-http.yaml"), code: Some(calls::node_http::install) },
    Extractor { pack: include_str!("calls/ofetch.yaml"), code: Some(calls::options::install) },
    Extractor { pack: include_str!("calls/proxies.yaml"), code: Some(calls::proxies::install) },
    Extractor { pack: include_str!("calls/request.yaml"), code: Some(calls::options::install) },
    Extractor { pack: include_str!("calls/superagent.yaml"), code: Some(calls::superagent::install) },
    Extractor { pack: include_str!("messaging/amqplib.yaml"), code: Some(messaging::amqplib::install) },
    Extractor { pack: include_str!("messaging/bull.yaml"), code: Some(messaging::bull::install) },
    Extractor { pack: include_str!("messaging/kafkajs.yaml"), code: Some(messaging::kafkajs::install) },
    Extractor { pack: include_str!("messaging/mqtt.yaml"), code: None },
    Extractor { pack: include_str!("messaging/nats.yaml"), code: None },
    Extractor { pack: include_str!("messaging/nats-streaming.yaml"), code: Some(messaging::nats_streaming::install) },
    Extractor { pack: include_str!("messaging/nestjs-rabbitmq.yaml"), code: Some(messaging::nestjs_rabbitmq::install) },
    Extractor { pack: include_str!("messaging/pubsub.yaml"), code: Some(messaging::pubsub::install) },
    Extractor { pack: include_str!("messaging/redis.yaml"), code: Some(messaging::redis::install) },
    Extractor { pack: include_str!("messaging/sns.yaml"), code: Some(messaging::sns::install) },
    Extractor { pack: include_str!("messaging/sqs.yaml"), code: Some(messaging::sqs::install) },
    Extractor { pack: include_str!("resources/connections.yaml"), code: Some(resources::connections::install) },
    Extractor { pack: include_str!("resources/gcs.yaml"), code: None },
    Extractor { pack: include_str!("resources/processes.yaml"), code: None },
    Extractor { pack: include_str!("resources/s3.yaml"), code: None },
    Extractor { pack: include_str!("resources/schedules.yaml"), code: Some(resources::schedules::install) },
    Extractor { pack: include_str!("runtime/bundlers.yaml"), code: Some(runtime::bundlers::install) },
    Extractor { pack: include_str!("runtime/components.yaml"), code: Some(runtime::components::install) },
    Extractor { pack: include_str!("runtime/containers.yaml"), code: Some(runtime::containers::install) },
    Extractor { pack: include_str!("runtime/events.yaml"), code: Some(runtime::events::install) },
    Extractor { pack: include_str!("runtime/helpers.yaml"), code: Some(runtime::helpers::install) },
    Extractor { pack: include_str!("runtime/settings.yaml"), code: Some(runtime::settings::install) },
];

/// Has a function evaluated as a callback that a library calls on `this`.
fn run_later(cx: &Cx, function: &Function, this: &Value) {
    cx.call(&Value::Unknown, Arguments::of([Value::Function(function.bound_to(this.clone()))]));
}

/// The entries of each plain object that the value may be.
fn entries(value: &Value) -> Vec<(Name, Value)> {
    let objects = value.alternatives().iter().filter_map(Value::as_object);
    objects.filter(|object| object.class().is_none()).flat_map(|object| object.entries()).collect()
}

/// Sends text to the database if it is a whole statement or subquery, not a piece of one such as `count(*)`.
fn statement_or_fragment(cx: &Cx, text: &Value) -> bool {
    const STARTS: [&str; 12] = [
        "select", "insert", "update", "delete", "with", "create", "drop", "alter", "truncate", "replace", "merge",
        "rename",
    ];
    let is_statement = |text: &&Value| {
        let known = text.as_text().map(Text::literal).unwrap_or_default().to_lowercase();
        let start = known.trim_start_matches(|it: char| it.is_whitespace() || it == '(');
        start.starts_with("--") || start.split_once(char::is_whitespace).is_some_and(|(word, _)| STARTS.contains(&word))
    };
    let statements: Vec<Value> = text.alternatives().iter().filter(is_statement).cloned().collect();
    (!statements.is_empty()).then(|| cx.sql(&Value::either(statements))).is_some()
}

/// `HTMLPageView` as `html_page_view`. Unlike `heck`, it keeps every other character.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (position, letter) in letters.iter().enumerate() {
        let (before, after) = (position.checked_sub(1).and_then(|it| letters.get(it)), letters.get(position + 1));
        let ends_word = |it: &char| it.is_ascii_lowercase() || it.is_ascii_digit();
        let ends_acronym = |it: &char| it.is_ascii_uppercase() && after.is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && before.is_some_and(|it| ends_word(it) || ends_acronym(it)) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
