//! Opens a file as UTF-8, and undoes the compression that its first bytes show.

use std::fs;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::{Error, File};

const GZIP: [u8; 2] = [0x1f, 0x8b];
const ZSTD: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const BUFFER_BYTES: usize = 1 << 16;

pub fn open(file: &File) -> Result<Box<dyn BufRead>, Error> {
    let open = || {
        let mut raw: Box<dyn Read> =
            if file.path.as_os_str() == "-" { Box::new(io::stdin()) } else { Box::new(fs::File::open(&file.path)?) };
        let mut start = Vec::new();
        raw.by_ref().take(8).read_to_end(&mut start)?;
        let source = BufReader::with_capacity(BUFFER_BYTES, Cursor::new(start.clone()).chain(raw));
        let has_lengths = start.get(4..) == Some(&ZSTD[..]);
        let plain: Box<dyn Read> = if start.starts_with(&GZIP) {
            Box::new(MultiGzDecoder::new(source))
        } else if start.starts_with(&ZSTD) || has_lengths {
            Box::new(ZstdFrames { source, decoder: FrameDecoder::new(), has_lengths, is_in_frame: false })
        } else {
            Box::new(source)
        };
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, cr_formats::text::reader(plain))) as Box<dyn BufRead>)
    };
    open().map_err(|cause| Error::Unreadable { path: file.path.clone(), cause })
}

/// Frames in a row. The OpenTelemetry collector puts four bytes of length before each.
struct ZstdFrames<R> {
    source: R,
    decoder: FrameDecoder,
    has_lengths: bool,
    is_in_frame: bool,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |_| io::Error::other("the zstd data is cut off or damaged");
        loop {
            if !self.is_in_frame {
                if self.source.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                if self.has_lengths {
                    self.source.read_exact(&mut [0; 4])?;
                }
                self.decoder.reset(&mut self.source).map_err(damaged)?;
                self.is_in_frame = true;
            } else if self.decoder.can_collect() > 0 {
                return self.decoder.read(buffer);
            } else if !self.decoder.is_finished() {
                self.decoder.decode_blocks(&mut self.source, BlockDecodingStrategy::UptoBlocks(1)).map_err(damaged)?;
            } else if self
                .decoder
                .get_checksum_from_data()
                .is_some_and(|it| Some(it) != self.decoder.get_calculated_checksum())
            {
                return Err(io::Error::other("the zstd checksum is wrong"));
            } else {
                self.is_in_frame = false;
            }
        }
    }
}
