//! Tells a snapshot's format, and hands it to its reader.

mod kafka;
mod kubernetes;
mod rabbitmq;
mod sql;
mod terraform;

use std::io::Read;
use std::str::FromStr;

use cr_formats::yaml::{self, Node};
use cr_graph::claim::{About, ChannelName, Host, Listed};
use cr_graph::secrets::without_credentials;
use cr_grounding::{Basis, ExtractorId, UnknownChoice};

use crate::{Error, File, Reading, Source, input};

const MAX_BYTES: u64 = 512 << 20;
const KNOWN: &str = "`cr analyze infra` reads RabbitMQ definitions, Kafka topic lists, Strimzi resources, Kubernetes lists, \
    Terraform state and plan JSON, and SQL schema dumps. If it is one of those, say which with --kind";

#[derive(Debug, Default)]
pub struct SnapshotOptions {
    /// The broker or database that the file describes, as `host[:port][/virtual host or database]`, or as a URL.
    pub server: Option<String>,
    pub kind: Option<SnapshotKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnapshotKind {
    Rabbitmq,
    KafkaTopics,
    Kubernetes,
    Terraform,
    Sql,
}

pub fn read_snapshot(source: &Source, options: &SnapshotOptions) -> Result<Reading, Error> {
    let mut reading = Reading::default();
    for file in &source.files {
        let text = text_of(file)?;
        let documents = documents(file, &text)?;
        let unknown = || Error::UnknownFormat { path: file.path.clone(), known: KNOWN };
        let kind = options.kind.or_else(|| SnapshotKind::of(file, &text, &documents)).ok_or_else(unknown)?;
        let mut snapshot = Snapshot { source, file, options, by: kind.extractor(), reading: &mut reading };
        match (kind, documents.first()) {
            (SnapshotKind::KafkaTopics, _) => kafka::read(&text, &mut snapshot)?,
            (SnapshotKind::Sql, _) => sql::read(&text, &mut snapshot)?,
            (SnapshotKind::Rabbitmq, Some(root)) if rabbitmq::is_one(root) => rabbitmq::read(root, &mut snapshot),
            (SnapshotKind::Terraform, Some(root)) if terraform::is_one(root) => terraform::read(root, &mut snapshot)?,
            (SnapshotKind::Kubernetes, _) if documents.iter().any(kubernetes::is_one) => {
                kubernetes::read(&documents, &mut snapshot)
            }
            _ => return Err(unknown()),
        }
        reading.formats.insert(kind.words().1);
    }
    Ok(reading)
}

impl SnapshotKind {
    const ALL: [Self; 5] = [Self::Rabbitmq, Self::KafkaTopics, Self::Kubernetes, Self::Terraform, Self::Sql];

    fn of(file: &File, text: &str, documents: &[Node]) -> Option<Self> {
        match documents.first() {
            Some(root) if terraform::is_one(root) => Some(Self::Terraform),
            Some(root) if rabbitmq::is_one(root) => Some(Self::Rabbitmq),
            Some(_) => documents.iter().any(kubernetes::is_one).then_some(Self::Kubernetes),
            None if kafka::is_one(&file.name, text) => Some(Self::KafkaTopics),
            None => sql::is_one(text).then_some(Self::Sql),
        }
    }

    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Rabbitmq => ("rabbitmq", "RabbitMQ definitions"),
            Self::KafkaTopics => ("kafka-topics", "Kafka topic list"),
            Self::Kubernetes => ("kubernetes", "Kubernetes resources"),
            Self::Terraform => ("terraform", "Terraform JSON"),
            Self::Sql => ("sql", "SQL schema dump"),
        }
    }

    const fn extractor(self) -> ExtractorId {
        ExtractorId::new(match self {
            Self::Rabbitmq => "rabbitmq-definitions@v2",
            Self::KafkaTopics => "kafka-topics@v1",
            Self::Kubernetes => "kubernetes-list@v1",
            Self::Terraform => "terraform@v1",
            Self::Sql => "sql-dump@v1",
        })
    }
}

impl FromStr for SnapshotKind {
    type Err = UnknownChoice;

    fn from_str(text: &str) -> Result<Self, UnknownChoice> {
        Self::ALL.into_iter().find(|kind| kind.words().0.eq_ignore_ascii_case(text)).ok_or_else(|| UnknownChoice {
            what: "kind of snapshot",
            given: text.to_owned(),
            choices: Self::ALL.map(|kind| kind.words().0).to_vec(),
        })
    }
}

/// One file that is being read.
struct Snapshot<'a> {
    source: &'a Source,
    file: &'a File,
    options: &'a SnapshotOptions,
    by: ExtractorId,
    reading: &'a mut Reading,
}

impl Snapshot<'_> {
    fn state(&mut self, about: About, line: u32) {
        self.reading.claims.push(self.source.claim(about, self.by.clone(), Basis::Snapshot, self.file, line));
    }

    fn list(&mut self, listed: Listed, line: u32) {
        // RabbitMQ's default exchange has no name, and is no channel.
        let is_nameless = |it: &ChannelName| it.name.is_empty() || it.within.as_deref() == Some("");
        match &listed {
            Listed::Channel { channel, .. } if is_nameless(channel) => {}
            Listed::Binding { source, target, .. } if is_nameless(source) || is_nameless(target) => {}
            _ => self.state(About::Listed(listed), line),
        }
    }

    fn channel(&mut self, broker: &Host, channel: ChannelName, line: u32) {
        self.list(Listed::Channel { broker: broker.clone(), channel, routing: None }, line);
    }

    /// The server that the file describes. `name` and `part` are what the file itself says of it.
    fn host(&self, technology: &str, name: Option<&str>, part: Option<&str>) -> Host {
        let given = without_credentials(self.options.server.as_deref().unwrap_or_default());
        let given = given.split_once("://").map_or(given.as_str(), |(_, rest)| rest);
        let (address, given_part) = given.split_once('/').unwrap_or((given, ""));
        let part = part.unwrap_or(given_part).trim_matches('/');
        Host {
            technology: technology.to_owned(),
            name: name.unwrap_or(technology).to_owned(),
            address: Some(address.to_owned()).filter(|it| !it.is_empty()),
            part: if part.eq_ignore_ascii_case("%2f") { String::new() } else { part.to_owned() },
        }
    }

    fn warn(&mut self, line: u32, message: &str) {
        self.reading.warnings.push(format!("{}:{line}: {message}", self.file.path.display()));
    }

    fn broken(&self, line: usize, fault: &str) -> Error {
        Error::Broken { path: self.file.path.clone(), line: line as u64, fault: fault.to_owned() }
    }
}

fn text_of(file: &File) -> Result<String, Error> {
    let (mut bytes, unreadable) = (Vec::new(), |cause| Error::Unreadable { path: file.path.clone(), cause });
    input::open(file)?.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(unreadable(std::io::Error::other("it holds over 512 MB; export the schema without the data")));
    }
    Ok(cr_formats::text::decode(&bytes).into_owned())
}

/// Nothing for a text that is neither a JSON object nor YAML for Kubernetes.
fn documents(file: &File, text: &str) -> Result<Vec<Node>, Error> {
    let broken = |line: u64, fault: String| Error::Broken { path: file.path.clone(), line, fault };
    let is_json = text.trim_start().starts_with('{');
    if !is_json && !text.lines().any(|line| line.starts_with("apiVersion:")) {
        return Ok(Vec::new());
    }
    yaml::documents(text).or_else(|error| match serde_json::from_str::<serde_json::Value>(text) {
        // A few escapes of JSON are not YAML. Written out again it has none, and much the same lines.
        Ok(value) => yaml::documents(&format!("{value:#}")).map_err(|_| broken(error.line.into(), error.message)),
        Err(fault) if is_json && fault.is_eof() => Err(broken(fault.line() as u64, "the file is cut off".to_owned())),
        Err(_)
            if is_json
                && serde_json::Deserializer::from_str(text)
                    .into_iter::<serde::de::IgnoredAny>()
                    .all(|it| it.is_ok()) =>
        {
            Ok(Vec::new())
        }
        Err(_) => Err(broken(error.line.into(), error.message)),
    })
}

fn at<'a>(node: &'a Node, path: &str) -> Option<&'a Node> {
    path.split('.').try_fold(node, |node, key| node.get(key))
}

/// Nothing for an empty text.
fn text_at<'a>(node: &'a Node, path: &str) -> Option<&'a str> {
    at(node, path)?.scalar_text().filter(|text| !text.is_empty())
}

fn items_at<'a>(node: &'a Node, path: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
    at(node, path).into_iter().flat_map(Node::items)
}
