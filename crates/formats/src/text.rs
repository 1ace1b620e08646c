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

/// While a file is edited, a byte that is not UTF-8 is the private-use character this far above it.
const STRAY_BYTES: u32 = 0xF0100;

/// A file's text, which is saved as it was found: with its byte order mark, in its encoding, and with its stray bytes.
pub struct Editable {
    pub text: String,
    mark: Vec<u8>,
}

impl Editable {
    /// Nothing if saving the text would not give these bytes again.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (encoding, length) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
        let (mark, body) = bytes.split_at(length);
        let with_strays = |chunk: std::str::Utf8Chunk| {
            let strays = chunk.invalid().iter().filter_map(|byte| char::from_u32(STRAY_BYTES + u32::from(*byte)));
            chunk.valid().chars().chain(strays).collect::<String>()
        };
        let text = match encoding == encoding_rs::UTF_8 {
            true => body.utf8_chunks().map(with_strays).collect(),
            false => encoding.decode_without_bom_handling(body).0.into_owned(),
        };
        Some(Self { text, mark: mark.to_vec() }).filter(|it| it.to_bytes() == bytes)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let in_utf8 = |letter: char| match (letter as u32).checked_sub(STRAY_BYTES).map(u8::try_from) {
            Some(Ok(stray)) => vec![stray],
            _ => letter.to_string().into_bytes(),
        };
        let body: Vec<u8> = match self.mark[..] {
            [0xFF, 0xFE] => self.text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xFE, 0xFF] => self.text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => self.text.chars().flat_map(in_utf8).collect(),
        };
        [&self.mark[..], &body].concat()
    }
}
