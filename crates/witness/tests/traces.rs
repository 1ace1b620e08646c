//! What the readers make of each format, convention and compression.

use std::io::Write;

use cr_graph::Subject;
use cr_graph::claim::{About, Act};
use cr_witness::{Error, File, Source, read_traces};
use flate2::{Compression, write::GzEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

const JAEGER: &str = r#"{"data": [{"spans": [
  {"traceID": "a1", "spanID": "2", "processID": "p2", "operationName": "/users/{name}",
   "references": [{"refType": "CHILD_OF", "traceID": "a1", "spanID": "01"}],
   "tags": [{"key": "span.kind", "value": "server"}, {"key": "http.method", "value": "GET"}, {"key": "http.url", "value": "/users/ada"}]},
  {"traceID": "a1", "spanID": "1", "processID": "p1", "references": null, "tags": [{"key": "span.kind", "value": "client"}]}],
 "processes": {"p1": {"serviceName": "web"}, "p2": {"serviceName": "users"}}}], "errors": null}"#;
const JAEGER_ACTS: [&str; 3] =
    ["users serves GET /users/{name}", "users serves GET /users/{name} to web", "web depends on users by http"];

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<String>, Error> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    let source =
        Source { name: "traces:t".into(), files: vec![File { path: file.path().into(), name: "t".into() }], env: None };
    let describe = |subject| {
        let Subject::Claim(claim) = subject else { return None };
        let About::Seen(seen) = claim.about else { return None };
        let act = match seen.act {
            Act::Runs | Act::Connects(_) => return None,
            Act::Serves { request, caller } => {
                format!(
                    "serves {} {}{}",
                    request.method,
                    request.path,
                    caller.map(|it| format!(" to {it}")).unwrap_or_default()
                )
            }
            Act::Calls { request, host } => format!("calls {} {} at {host}", request.method, request.path),
            Act::Message { role, channel } => format!("{role:?} {} {}", channel.connection(), channel.name),
            Act::Container { name, access, .. } => format!("{:?} {name}", access?),
            Act::DependsOn { service, via } => format!("depends on {service} by {}", via.unwrap_or_default()),
        };
        Some(format!("{} {act}", seen.service))
    };
    Ok(read_traces(&source)?.claims.into_iter().filter_map(|it| describe(it.subject)).collect())
}

#[test]
fn attributes_mean_the_same_under_both_conventions() {
    let (rabbit, key) =
        ("messaging.system=rabbitmq messaging.destination.name", "messaging.rabbitmq.destination.routing_key");
    let pika = "messaging.system=rabbitmq messaging.temp_destination=true messaging.destination";
    let kafka = "messaging.system=kafka messaging.destination.name=t";
    let cases = [
        ("CLIENT", format!("{kafka} messaging.operation.type=receive"), "Listens kafka t"),
        ("CONSUMER", format!("{kafka} messaging.operation=publish"), "Publishes kafka t"),
        ("CONSUMER", format!("{kafka} messaging.operation.type=settle"), ""),
        ("CLIENT", kafka.into(), ""),
        (
            "PRODUCER",
            "messaging.system=aws_sqs messaging.destination=https://sqs.example/1/q".into(),
            "Publishes sqs q",
        ),
        ("PRODUCER", format!("{rabbit}=x:a:b {key}=a:b"), "Publishes rabbitmq/x a:b"),
        ("PRODUCER", format!("{rabbit}=q {key}=q"), "Publishes rabbitmq q"),
        ("PRODUCER", format!("{rabbit}=x"), "Publishes rabbitmq+exchange x"),
        ("CONSUMER", format!("{rabbit}=x:k {key}=k"), "Listens rabbitmq k, Listens rabbitmq/x k"),
        ("CONSUMER", format!("{rabbit}=x:k:amq.gen-1"), "Listens rabbitmq/x k"),
        ("CONSUMER", "rabbit.exchange= rabbit.routing_key=q rabbit.queue=q".into(), "Listens rabbitmq q"),
        ("PRODUCER", format!("{pika}=q"), "Publishes rabbitmq+exchange q"),
        ("PRODUCER", format!("{pika}=,q"), "Publishes rabbitmq q"),
        ("PRODUCER", format!("{pika}=x,k"), "Publishes rabbitmq/x k"),
        ("PRODUCER", format!("{pika}=amq.gen-1"), ""),
        ("CONSUMER", format!("{pika}=q messaging.operation=receive"), ""),
        ("PRODUCER", format!("{kafka} messaging.destination.temporary=true"), ""),
        ("PRODUCER", "messaging.system=aws_sqs messaging.destination=https://sqs.example/1/".into(), ""),
        ("SERVER", "rpc.system=grpc rpc.service=a.B rpc.method=C".into(), "serves RPC a.B/C"),
        (
            "CLIENT",
            "rpc.system.name=grpc rpc.method=a.B/C server.address=b server.port=9".into(),
            "calls RPC a.B/C at b:9",
        ),
        ("INTERNAL", "rpc.system=grpc rpc.service=a.B rpc.method=C".into(), ""),
        ("SERVER", "http.method=GET http.route=users/<int:pk>/ http.target=/users/1/".into(), "serves GET /users/{pk}"),
        ("SERVER", "http.method=GET http.route=/:id http.target=/api/users/1".into(), "serves GET /api/users/{id}"),
        ("CLIENT", "http.method=GET http.target=/a?b net.peer.name=h".into(), "calls GET /a at h"),
        ("CLIENT", "db.system=mongodb db.mongodb.collection=c db.operation=findAndModify".into(), "Writes c"),
        ("CLIENT", "db.system.name=postgresql db.collection.name=c db.operation.name=SELECT".into(), "Reads c"),
        ("CLIENT", "db.system.name=postgresql db.collection.name=c db.operation.name=SELECT error=".into(), ""),
    ];
    for (kind, tags, expected) in cases {
        let pairs: std::collections::BTreeMap<_, _> = tags.split(' ').filter_map(|it| it.split_once('=')).collect();
        let span = json!([{ "traceId": "1", "id": "1", "kind": kind, "localEndpoint": { "serviceName": "app" }, "tags": pairs }]);
        assert_eq!(read(span.to_string()).unwrap().join(", ").replace("app ", ""), expected, "{kind} {tags}");
    }
}

#[test]
fn a_zipkin_client_and_server_may_share_an_id() {
    let spans = r#"[[
      {"traceId": "1", "id": "2", "kind": "CLIENT", "localEndpoint": {"serviceName": "a"}, "tags": {"http.method": "GET", "http.path": "/x"}},
      {"traceId": "1", "id": "2", "kind": "SERVER", "shared": true, "localEndpoint": {"serviceName": "b"}, "tags": {"http.method": "GET", "http.path": "/x"}},
      {"traceId": "1", "id": "3", "parentId": "2", "localEndpoint": {"serviceName": "b"}}]]"#;
    assert_eq!(read(spans).unwrap(), ["a depends on b by http", "b serves GET /x", "b serves GET /x to a"]);
}

#[test]
fn a_link_joins_a_consumer_to_its_producer_unless_the_ids_are_masked() {
    let otlp = r#"{"resourceSpans": [
      {"scopeSpans": [{"spans": [{"traceId": "02", "spanId": "05", "kind": "SPAN_KIND_CONSUMER", "links": [{"traceId": "01", "spanId": "ID"}]}]}],
       "resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "b"}}]}},
      {"resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "a"}}]},
       "scopeSpans": [{"spans": [{"traceId": "01", "spanId": "ID", "kind": 4}]}]}]}"#;
    assert_eq!(read(otlp.replace("ID", "AQIDBAUGBwg=")).unwrap(), ["b depends on a by message"]);
    assert_eq!(read(otlp.replace("ID", "xxxxx")).unwrap(), [""; 0]);
}

#[test]
fn every_compression_reads_alike_and_no_cut_goes_unnoticed() {
    let gzip = |part: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(part).unwrap();
        encoder.finish().unwrap()
    };
    let zstd = |part: &[u8]| compress_to_vec(part, CompressionLevel::Fastest);
    let framed = |part: &[u8]| [(zstd(part).len() as u32).to_be_bytes().to_vec(), zstd(part)].concat();
    let halves = JAEGER.as_bytes().split_at(100);
    for compress in [&<[u8]>::to_vec as &dyn Fn(&[u8]) -> Vec<u8>, &gzip, &zstd, &framed] {
        let bytes = [compress(halves.0), compress(halves.1)].concat();
        assert_eq!(read(&bytes).unwrap(), JAEGER_ACTS);
        (0..bytes.len()).for_each(|length| assert!(read(&bytes[..length]).is_err(), "cut at {length}"));
    }
}
