//! Calls that leave the service, and the gRPC and GraphQL operations that it implements.

pub mod angular;
pub mod axios;
pub mod fetch;
pub mod graphql;
pub mod grpc;
pub mod hooks;
pub mod node_http;
pub mod options;
pub mod proxies;
mod request;
pub mod superagent;
