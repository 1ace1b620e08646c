//! Streams traces, and keeps each distinct thing that a service was seen to do. Memory does not grow with the spans.

mod cursor;
mod databases;
mod digest;
mod documents;
mod joins;
mod messaging;
mod paths;
mod requests;
mod span;
mod wire;

use cr_graph::claim::About;
use cr_grounding::Basis;

use self::cursor::{Cursor, Fault};
use self::digest::Digest;
use crate::{Error, Reading, Source, input};

const KNOWN: &str = "`cr analyze traces` reads OTLP JSON and JSON Lines, Jaeger JSON and Zipkin v2 JSON, plain or compressed \
    with gzip or zstd";

pub fn read_traces(source: &Source) -> Result<Reading, Error> {
    let (mut reading, mut digest) = (Reading::default(), Digest::new(source.env.clone()));
    for (index, file) in source.files.iter().enumerate() {
        let (mut cursor, path) = (Cursor::new(input::open(file)?), file.path.clone());
        digest.start_file(index);
        let outcome = documents::read(&mut cursor, &mut digest);
        let formats = digest.take_formats();
        match outcome {
            Err(Fault::NoRoom(cause)) => return Err(Error::NoRoom(cause)),
            Err(Fault::NotJson) if formats.is_empty() => return Err(Error::UnknownFormat { path, known: KNOWN }),
            Err(fault) => {
                let fault = format!("{fault}, at byte {}", cursor.offset());
                return Err(Error::Broken { path, line: cursor.line(), fault });
            }
            Ok(()) if formats.is_empty() => return Err(Error::UnknownFormat { path, known: KNOWN }),
            Ok(()) => reading.formats.extend(formats.iter().map(|format| format.name())),
        }
    }
    (reading.spans, reading.warnings) = (Some(digest.spans()), digest.warnings());
    for (env, seen, place) in digest.finish().map_err(Error::NoRoom)? {
        let (by, file) = (place.format.extractor(), &source.files[place.file]);
        let claim = source.claim(About::Seen(seen), by, Basis::Trace, file, place.line);
        reading.claims.push(cr_graph::Observation { env, ..claim });
    }
    Ok(reading)
}
