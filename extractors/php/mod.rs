//! Extractors for PHP.

mod amqp;
mod aws;
mod callables;
mod connections;
mod container;
mod doctrine;
mod eloquent;
mod environment;
mod graphql;
mod grpc;
mod http;
mod kafka;
mod laravel;
mod messenger;
mod phinx;
mod queues;
mod redis;
mod slim;
mod symfony;
mod xml;

use crate::machinery::prelude::*;

/// Those that stand in for classes or add to Symfony's container come before any that evaluates the program.
pub const EXTRACTORS: &[Extractor] = &[
    Extractor { pack: include_str!("grpc.yaml"), code: Some(grpc::install) },
    Extractor { pack: include_str!("amqp.yaml"), code: Some(amqp::install) },
    Extractor { pack: include_str!("http.yaml"), code: Some(http::install) },
    Extractor { pack: include_str!("container.yaml"), code: Some(container::install) },
    Extractor { pack: include_str!("dbal.yaml"), code: Some(doctrine::dbal::install) },
    Extractor { pack: include_str!("doctrine.yaml"), code: Some(doctrine::install) },
    Extractor { pack: include_str!("laravel.yaml"), code: Some(laravel::install) },
    Extractor { pack: include_str!("eloquent.yaml"), code: Some(eloquent::install) },
    Extractor { pack: include_str!("mysqli.yaml"), code: None },
    Extractor { pack: include_str!("pdo.yaml"), code: None },
    Extractor { pack: include_str!("phinx.yaml"), code: Some(phinx::install) },
    Extractor { pack: include_str!("slim.yaml"), code: Some(slim::install) },
    Extractor { pack: include_str!("symfony.yaml"), code: Some(symfony::install) },
    Extractor { pack: include_str!("messenger.yaml"), code: Some(messenger::install) },
    Extractor { pack: include_str!("queues.yaml"), code: Some(queues::install) },
    Extractor { pack: include_str!("redis.yaml"), code: Some(redis::install) },
    Extractor { pack: include_str!("kafka.yaml"), code: Some(kafka::install) },
    Extractor { pack: include_str!("aws.yaml"), code: Some(aws::install) },
    Extractor { pack: include_str!("graphql.yaml"), code: Some(graphql::install) },
    Extractor { pack: include_str!("connections.yaml"), code: Some(connections::install) },
    Extractor { pack: include_str!("mongodb.yaml"), code: None },
    Extractor { pack: include_str!("processes.yaml"), code: None },
];
