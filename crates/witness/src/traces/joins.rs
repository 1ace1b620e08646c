//! Joins each span to its parent. The two may lie anywhere in the input, so their ids go to temporary files, split by
//! hash, and one part is joined at a time.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, Write};

use super::span::Kind;

const PARTS: usize = 128;
const RECORD_BYTES: usize = 16;
/// Each part stays in memory up to this size.
const BUFFER_BYTES: usize = 64 << 10;
const KINDS: [Kind; 5] = [Kind::Internal, Kind::Server, Kind::Client, Kind::Producer, Kind::Consumer];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Service(u32),
    NamedLater(u32),
}

/// Whether the record's id is the span's own or its parent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Own,
    Child,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub id: u64,
    pub end: End,
    pub who: Who,
    pub kind: Kind,
    /// Less than 2²⁴.
    pub act: u32,
}

/// A span of one service whose parent is another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub parent: u32,
    pub parent_act: u32,
    pub child: u32,
    pub child_act: u32,
    pub child_kind: Kind,
}

#[derive(Default)]
pub struct Joins {
    parts: Vec<(Vec<u8>, Option<File>)>,
}

impl Joins {
    pub fn add(&mut self, record: Record) -> io::Result<()> {
        self.parts.resize_with(PARTS, Default::default);
        let (buffer, file) = &mut self.parts[record.id as usize % PARTS];
        buffer.extend(record.to_bytes());
        if buffer.len() >= BUFFER_BYTES {
            let file = match file {
                Some(file) => file,
                None => file.insert(tempfile::tempfile()?),
            };
            file.write_all(buffer)?;
            buffer.clear();
        }
        Ok(())
    }

    pub fn finish(self, late_names: &[Option<u32>]) -> io::Result<BTreeSet<Pair>> {
        let named = |record: Record| match record.who {
            Who::Service(service) => Some((service, record)),
            Who::NamedLater(slot) => Some(((*late_names.get(slot as usize)?)?, record)),
        };
        let mut pairs = BTreeSet::new();
        for (mut bytes, file) in self.parts {
            if let Some(mut file) = file {
                file.rewind()?;
                file.read_to_end(&mut bytes)?;
            }
            let mut records: Vec<_> = bytes.as_chunks().0.iter().map(Record::from_bytes).filter_map(named).collect();
            records.sort_unstable_by_key(|(service, it)| (it.id, it.end == End::Child, *service, it.kind, it.act));
            records.dedup_by_key(|(service, it)| (it.id, it.end, *service, it.kind, it.act));
            records.chunk_by(|a, b| a.1.id == b.1.id).for_each(|group| join(group, &mut pairs));
        }
        Ok(pairs)
    }
}

/// `group` has the spans with one id, and then their children.
fn join(group: &[(u32, Record)], pairs: &mut BTreeSet<Pair>) {
    let (own, children) = group.split_at(group.partition_point(|(_, it)| it.end == End::Own));
    let mut pair = |(parent, above): &(u32, Record), (child, below): &(u32, Record)| {
        if parent != child {
            pairs.insert(Pair {
                parent: *parent,
                parent_act: above.act,
                child: *child,
                child_act: below.act,
                child_kind: below.kind,
            });
        }
    };
    let parent = match own {
        [only] => only,
        // In Zipkin, a client and its server may share one id.
        [client, server] | [server, client] if client.1.kind == Kind::Client && server.1.kind == Kind::Server => {
            pair(client, server);
            server
        }
        // An id that several spans claim is a placeholder, unless they are pieces of one service's span.
        [first, .., last] if first.0 == last.0 => last,
        _ => return,
    };
    let is_elsewhere = |(service, _): &&(u32, Record)| own.iter().all(|(other, _)| other != service);
    children.iter().filter(is_elsewhere).for_each(|child| pair(parent, child));
}

impl Record {
    fn to_bytes(self) -> [u8; RECORD_BYTES] {
        let (who, is_late) = match self.who {
            Who::Service(service) => (service, false),
            Who::NamedLater(slot) => (slot, true),
        };
        let flags = (self.kind as u32) << 2 | u32::from(is_late) << 1 | u32::from(self.end == End::Child);
        (u128::from(self.id) << 64 | u128::from(who) << 32 | u128::from(self.act << 8 | flags)).to_le_bytes()
    }

    fn from_bytes(bytes: &[u8; RECORD_BYTES]) -> Self {
        let bits = u128::from_le_bytes(*bytes);
        let (who, low) = ((bits >> 32) as u32, bits as u32);
        Self {
            id: (bits >> 64) as u64,
            end: if low & 1 == 1 { End::Child } else { End::Own },
            who: if low & 2 == 2 { Who::NamedLater(who) } else { Who::Service(who) },
            kind: KINDS.get((low as usize & 0xff) >> 2).copied().unwrap_or_default(),
            act: low >> 8,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_finds_a_parent_that_comes_after_its_part_went_to_disk() {
        let mut joins = Joins::default();
        let record = |id: usize, end, who| Record { id: (id * PARTS) as u64, end, who, kind: Kind::Server, act: 7 };
        joins.add(record(1, End::Child, Who::NamedLater(0))).unwrap();
        (2..BUFFER_BYTES / 4).for_each(|id| joins.add(record(id, End::Own, Who::Service(9))).unwrap());
        joins.add(record(1, End::Own, Who::Service(3))).unwrap();
        assert!(joins.parts[0].1.is_some());
        let pair = Pair { parent: 3, parent_act: 7, child: 5, child_act: 7, child_kind: Kind::Server };
        assert_eq!(joins.finish(&[Some(5)]).unwrap(), BTreeSet::from([pair]));
    }
}
