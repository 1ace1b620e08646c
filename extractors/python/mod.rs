//! Extractors for Python.

mod active_records;
mod aiohttp;
mod applications;
mod django;
mod fastapi;
mod flask;
mod mongodb;
mod objects;
mod settings;
mod sqlalchemy;
mod starlette;
mod statements;

use crate::machinery::prelude::*;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor { pack: include_str!("aiohttp.yaml"), code: Some(aiohttp::install) },
    Extractor { pack: include_str!("beanie.yaml"), code: Some(active_records::beanie) },
    Extractor { pack: include_str!("dbapi.yaml"), code: Some(statements::install) },
    Extractor { pack: include_str!("django.yaml"), code: Some(django::install) },
    Extractor { pack: include_str!("django-ninja.yaml"), code: Some(django::ninja::install) },
    Extractor { pack: include_str!("django-orm.yaml"), code: Some(django::install_orm) },
    Extractor { pack: include_str!("django-rest.yaml"), code: Some(django::rest::install) },
    Extractor { pack: include_str!("fastapi.yaml"), code: Some(fastapi::install) },
    Extractor { pack: include_str!("flask.yaml"), code: Some(flask::install) },
    Extractor { pack: include_str!("flask-rest.yaml"), code: Some(flask::rest::install) },
    Extractor { pack: include_str!("mongodb.yaml"), code: Some(mongodb::install) },
    Extractor { pack: include_str!("mongoengine.yaml"), code: Some(active_records::mongoengine) },
    Extractor { pack: include_str!("mysql.yaml"), code: None },
    Extractor { pack: include_str!("peewee.yaml"), code: Some(active_records::peewee) },
    Extractor { pack: include_str!("postgres.yaml"), code: None },
    Extractor { pack: include_str!("settings.yaml"), code: Some(settings::install) },
    Extractor { pack: include_str!("sqlalchemy.yaml"), code: Some(sqlalchemy::install) },
    Extractor { pack: include_str!("sqlite.yaml"), code: None },
    Extractor { pack: include_str!("starlette.yaml"), code: Some(starlette::install) },
    Extractor { pack: include_str!("tortoise.yaml"), code: Some(active_records::tortoise) },
];
