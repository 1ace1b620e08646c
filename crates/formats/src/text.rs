//! The one way from bytes to text: UTF-8, or what a byte order mark says. A byte that fits neither becomes U+FFFD.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Gives UTF-8 without the mark. Only what a mark announces is checked.
pub fn reader(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes)
}

pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
