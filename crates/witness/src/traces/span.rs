//! A span, whatever its format.

use std::borrow::Cow;

use cr_grounding::ExtractorId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Otlp,
    Jaeger,
    Zipkin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    #[default]
    Internal,
    Server,
    Client,
    Producer,
    Consumer,
}

#[derive(Debug, Default)]
pub struct Span<'a> {
    /// Each id is a hash of the trace's and the span's, and is absent unless both are valid.
    pub id: Option<u64>,
    pub parent: Option<u64>,
    pub links: Vec<u64>,
    pub name: Cow<'a, str>,
    pub kind: Kind,
    pub has_failed: bool,
    pub attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
}

impl Span<'_> {
    /// The first of these attributes that has a value. The current convention comes first.
    pub fn get(&self, keys: &[&str]) -> Option<&str> {
        let value = |key: &&str| self.attributes.iter().find(|(name, value)| name == key && !value.is_empty());
        keys.iter().find_map(value).map(|(_, value)| &**value)
    }

    /// The other end's `host` or `host:port`.
    pub fn peer(&self) -> Option<String> {
        let host = self.get(&["server.address", "net.peer.name", "peer.hostname"])?;
        let port = self.get(&["server.port", "net.peer.port", "peer.port"]).filter(|it| it.parse::<u16>().is_ok());
        let address = port.filter(|_| !host.contains(':')).map_or(host.to_owned(), |port| format!("{host}:{port}"));
        Some(cr_graph::secrets::without_credentials(&address))
    }
}

impl Kind {
    /// OTLP's number or name, Jaeger's tag or Zipkin's word.
    pub fn parse(text: &str) -> Self {
        let word = text.trim_start_matches("SPAN_KIND_");
        let kinds = [
            ("2", "server", Self::Server),
            ("3", "client", Self::Client),
            ("4", "producer", Self::Producer),
            ("5", "consumer", Self::Consumer),
        ];
        kinds
            .into_iter()
            .find(|(number, name, _)| word == *number || word.eq_ignore_ascii_case(name))
            .map_or(Self::Internal, |it| it.2)
    }
}

impl Format {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Otlp => "OTLP",
            Self::Jaeger => "Jaeger",
            Self::Zipkin => "Zipkin",
        }
    }

    pub const fn extractor(self) -> ExtractorId {
        ExtractorId::new(match self {
            Self::Otlp => "otlp@v2",
            Self::Jaeger => "jaeger@v2",
            Self::Zipkin => "zipkin@v2",
        })
    }
}

/// A masked, empty or zero id would join spans that have nothing to do with each other.
pub fn id_of(trace: &str, span: &str) -> Option<u64> {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    // Zipkin may keep only the low half of a trace's id.
    (number(trace)? as u64, number(span)?).hash(&mut hasher);
    Some(hasher.finish())
}

/// Hex in either case, which Jaeger writes without leading zeros, or base64.
fn number(id: &str) -> Option<u128> {
    let base64 = || {
        let digits = id.strip_suffix('=').filter(|_| matches!(id.len(), 12 | 24))?.trim_end_matches('=');
        let value = |digit: u8| match digit {
            b'A'..=b'Z' => Some(digit - b'A'),
            b'a'..=b'z' => Some(digit - b'a' + 26),
            b'0'..=b'9' => Some(digit - b'0' + 52),
            b'+' | b'-' => Some(62),
            b'/' | b'_' => Some(63),
            _ => None,
        };
        // The last digit is partly padding.
        let (last, rest) = digits.as_bytes().split_last()?;
        let padding = digits.len() * 6 % 8;
        let number = rest.iter().try_fold(0u128, |number, digit| Some(number << 6 | u128::from(value(*digit)?)))?;
        Some(number << (6 - padding) | u128::from(value(*last)? >> padding))
    };
    u128::from_str_radix(id, 16).ok().or_else(base64).filter(|number| *number != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_the_same_in_hex_and_base64_and_a_masked_one_is_none() {
        assert_eq!(number("AQIDBAUGBwg="), number("0102030405060708"));
        assert_eq!(number("/wIDBAUGBwgJCgsMDQ4PEA=="), number("FF02030405060708090A0b0c0d0e0f10"));
        for id in ["", "xxxxx", "0000000000000000", "AAAAAAAAAAA=", "============"] {
            assert_eq!(number(id), None, "{id}");
        }
    }
}
