//! Walks the outer structure of a stream of JSON, and hands small values to `serde_json`.
//!
//! `serde_json`'s own stream reader cannot say on which line a value starts, and is several times slower than its slice
//! reader.

use std::io::{self, BufRead};

use serde::Deserialize;

/// No span or resource comes near this.
const MAX_VALUE_BYTES: usize = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the file is cut off")]
    CutOff,
    #[error("this is not JSON")]
    NotJson,
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("one value holds over 32 MB")]
    TooLarge,
    #[error("the file is cut off or damaged ({0})")]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    NoRoom(io::Error),
}

pub struct Cursor {
    source: Box<dyn BufRead>,
    line: u64,
    offset: u64,
    value: Vec<u8>,
}

impl Cursor {
    pub fn new(source: Box<dyn BufRead>) -> Self {
        Self { source, line: 1, offset: 0, value: Vec::new() }
    }

    pub fn line(&self) -> u64 {
        self.line
    }

    /// Counted in the uncompressed text.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The next byte that is no white space.
    pub fn peek(&mut self) -> Result<Option<u8>, Fault> {
        loop {
            match self.source.fill_buf()?.first().copied() {
                Some(b'\n') => self.line += 1,
                Some(b' ' | b'\t' | b'\r') => {}
                next => return Ok(next),
            }
            self.advance(1);
        }
    }

    /// Calls `entry` with each key of an object. It must read or skip the value.
    pub fn object(&mut self, mut entry: impl FnMut(&mut Self, &str) -> Result<(), Fault>) -> Result<(), Fault> {
        self.sequence([b'{', b'}'], "an object", |cursor| {
            let key: String = cursor.value("a key")?;
            cursor.expect(b':', "`:`")?;
            entry(cursor, &key)
        })
    }

    pub fn array(&mut self, item: impl FnMut(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.sequence([b'[', b']'], "a list", item)
    }

    /// `what` names it in an error, which never quotes the text: that may be a secret.
    pub fn value<'a, T: Deserialize<'a>>(&'a mut self, what: &'static str) -> Result<T, Fault> {
        self.scan(true)?;
        serde_json::from_slice(&self.value).map_err(|_| Fault::Expected(what))
    }

    pub fn skip(&mut self) -> Result<(), Fault> {
        self.scan(false)
    }

    /// `null` counts as empty.
    fn sequence(
        &mut self,
        [open, close]: [u8; 2],
        what: &'static str,
        mut item: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if self.peek()? == Some(b'n') {
            return self.value(what);
        }
        self.expect(open, what)?;
        let mut is_first = true;
        while self.peek()? != Some(close) {
            if !std::mem::take(&mut is_first) {
                self.expect(b',', "`,` or a closing bracket")?;
                self.peek()?;
            }
            item(self)?;
        }
        self.advance(1);
        Ok(())
    }

    fn expect(&mut self, byte: u8, what: &'static str) -> Result<(), Fault> {
        if self.peek()?.ok_or(Fault::CutOff)? != byte {
            return Err(Fault::Expected(what));
        }
        self.advance(1);
        Ok(())
    }

    /// Passes over one value. Some bracket is always open around it, so the text cannot end here.
    fn scan(&mut self, keep: bool) -> Result<(), Fault> {
        self.peek()?;
        self.value.clear();
        let (mut depth, mut in_string, mut is_escaped) = (0usize, false, false);
        loop {
            let (chunk, mut end) = (self.source.fill_buf()?, None);
            if chunk.is_empty() {
                return Err(Fault::CutOff);
            }
            for (at, &byte) in chunk.iter().enumerate() {
                match byte {
                    // In JSON Lines, a writer that died leaves half a line before the next.
                    b'\n' if in_string => {
                        self.offset += at as u64;
                        return Err(Fault::Expected("the end of a string"));
                    }
                    _ if is_escaped => is_escaped = false,
                    b'\\' if in_string => is_escaped = true,
                    b'"' => {
                        in_string = !in_string;
                        end = (!in_string && depth == 0).then_some(at + 1);
                    }
                    _ if in_string => {}
                    b'{' | b'[' => depth += 1,
                    b',' | b'}' | b']' | b'\n' if depth == 0 => end = Some(at),
                    b'}' | b']' => {
                        depth -= 1;
                        end = (depth == 0).then_some(at + 1);
                    }
                    b'\n' => self.line += 1,
                    _ => {}
                }
                if end.is_some() {
                    break;
                }
            }
            let length = end.unwrap_or(chunk.len());
            if keep {
                self.value.extend_from_slice(&chunk[..length]);
            }
            self.advance(length);
            match end {
                _ if self.value.len() > MAX_VALUE_BYTES => return Err(Fault::TooLarge),
                Some(_) => return Ok(()),
                None => {}
            }
        }
    }

    fn advance(&mut self, bytes: usize) {
        self.source.consume(bytes);
        self.offset += bytes as u64;
    }
}
