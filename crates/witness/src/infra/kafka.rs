//! What `kafka-topics --list` and `--describe` print.

use std::collections::BTreeSet;

use cr_graph::claim::{ChannelKind, ChannelName, Listed};

use super::Snapshot;
use crate::Error;

const MAX_NAME_LENGTH: usize = 249;

/// A list of bare words could be anything, so something must suggest topics.
pub fn is_one(file_name: &str, text: &str) -> bool {
    let Some(topics) = entries(text).map(|(_, line)| topic(line)).collect::<Option<Vec<_>>>() else { return false };
    let is_named_so = ["topic", "kafka"].iter().any(|word| file_name.to_lowercase().contains(word));
    let compound = topics.iter().filter(|name| name.contains(['.', '-', '_'])).count();
    !topics.is_empty() && (is_named_so || text.contains("Topic:") || topics.len() > 1 && 2 * compound >= topics.len())
}

pub fn read(text: &str, snapshot: &mut Snapshot) -> Result<(), Error> {
    let (broker, mut seen) = (snapshot.host("kafka", None, Some("")), BTreeSet::new());
    for (line, entry) in entries(text) {
        let name = topic(entry).ok_or_else(|| snapshot.broken(line, "this line is not the name of a topic"))?;
        if !name.starts_with("__") && seen.insert(name) {
            snapshot.channel(&broker, ChannelName::new("kafka", ChannelKind::Topic, name), line as u32);
        }
    }
    snapshot.list(Listed::Broker { broker, lists_all: vec![ChannelKind::Topic] }, 1);
    Ok(())
}

fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

fn topic(line: &str) -> Option<&str> {
    let described = line.strip_prefix("Topic:").and_then(|rest| rest.split_whitespace().next());
    let name = described.unwrap_or(line.trim_end_matches(" - marked for deletion"));
    let is_legal =
        name.len() <= MAX_NAME_LENGTH && name.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it));
    is_legal.then_some(name)
}
