//! Brokers and queues.

pub mod amqplib;
pub mod bull;
pub mod kafkajs;
pub mod nats_streaming;
pub mod nestjs_rabbitmq;
pub mod pubsub;
pub mod redis;
pub mod sns;
pub mod sqs;
