//! Extractors for Python.

mod active_records;
mod aiohttp;
mod amqp;
mod applications;
mod boto3;
mod django;
mod fastapi;
mod flask;
mod graphql;
mod grpc;
mod http;
mod lazy_reads;
mod mongodb;
mod nameko;
mod names;
mod objects;
mod redis;
mod schedules;
mod settings;
mod sqlalchemy;
mod starlette;
mod statements;
mod tasks;
mod urllib;

use crate::machinery::prelude::*;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor { pack: include_str!("aio-pika.yaml"), code: Some(amqp::aio_pika) },
    Extractor { pack: include_str!("aiohttp.yaml"), code: Some(aiohttp::install) },
    Extractor { pack: include_str!("beanie.yaml"), code: Some(active_records::beanie) },
    Extractor { pack: include_str!("boto3.yaml"), code: Some(boto3::install) },
    Extractor { pack: include_str!("celery.yaml"), code: Some(tasks::celery::install) },
    Extractor { pack: include_str!("dbapi.yaml"), code: Some(statements::install) },
    Extractor { pack: include_str!("django-ninja.yaml"), code: Some(django::ninja::install) },
    Extractor { pack: include_str!("django-orm.yaml"), code: Some(django::install_orm) },
    Extractor { pack: include_str!("django-rest.yaml"), code: Some(django::rest::install) },
    Extractor { pack: include_str!("django.yaml"), code: Some(django::install) },
    Extractor { pack: include_str!("dramatiq.yaml"), code: Some(tasks::dramatiq::install) },
    Extractor { pack: include_str!("fastapi.yaml"), code: Some(fastapi::install) },
    Extractor { pack: include_str!("flask-rest.yaml"), code: Some(flask::rest::install) },
    Extractor { pack: include_str!("flask.yaml"), code: Some(flask::install) },
    Extractor { pack: include_str!("graphql.yaml"), code: Some(graphql::install) },
    Extractor { pack: include_str!("grpc.yaml"), code: Some(grpc::install) },
    Extractor { pack: include_str!("httpx.yaml"), code: Some(http::install) },
    Extractor { pack: include_str!("huey.yaml"), code: Some(tasks::huey::install) },
    Extractor { pack: include_str!("kafka.yaml"), code: None },
    Extractor { pack: include_str!("kombu.yaml"), code: Some(amqp::kombu) },
    Extractor { pack: include_str!("mongodb.yaml"), code: Some(mongodb::install) },
    Extractor { pack: include_str!("mongoengine.yaml"), code: Some(active_records::mongoengine) },
    Extractor { pack: include_str!("mysql.yaml"), code: None },
    Extractor { pack: include_str!("nameko.yaml"), code: Some(nameko::install) },
    Extractor { pack: include_str!("names.yaml"), code: Some(names::install) },
    Extractor { pack: include_str!("nats.yaml"), code: None },
    Extractor { pack: include_str!("peewee.yaml"), code: Some(active_records::peewee) },
    Extractor { pack: include_str!("pika.yaml"), code: Some(amqp::pika) },
    Extractor { pack: include_str!("postgres.yaml"), code: None },
    Extractor { pack: include_str!("processes.yaml"), code: Some(schedules::install) },
    Extractor { pack: include_str!("pubsub.yaml"), code: None },
    Extractor { pack: include_str!("redis.yaml"), code: Some(redis::install) },
    Extractor { pack: include_str!("requests.yaml"), code: Some(http::install) },
    Extractor { pack: include_str!("rq.yaml"), code: Some(tasks::rq::install) },
    Extractor { pack: include_str!("settings.yaml"), code: Some(settings::install) },
    Extractor { pack: include_str!("sqlalchemy.yaml"), code: Some(sqlalchemy::install) },
    Extractor { pack: include_str!("sqlite.yaml"), code: None },
    Extractor { pack: include_str!("starlette.yaml"), code: Some(starlette::install) },
    Extractor { pack: include_str!("tortoise.yaml"), code: Some(active_records::tortoise) },
    Extractor { pack: include_str!("urllib.yaml"), code: Some(urllib::install) },
];
