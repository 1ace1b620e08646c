//! Finds the spans in a file. The keys of each object tell its format, and may come in any order.

use std::collections::BTreeMap;

use super::cursor::{Cursor, Fault};
use super::digest::{Digest, Emitter};
use super::span::Format;
use super::wire::{Resource, Text, WireSpan, ZipkinSpan};

/// The deepest real wrapping is a list of answers, each with a list of traces.
const MAX_DEPTH: usize = 6;

pub fn read(cursor: &mut Cursor, digest: &mut Digest) -> Result<(), Fault> {
    while let Some(byte) = cursor.peek()? {
        if !matches!(byte, b'{' | b'[') {
            return Err(Fault::NotJson);
        }
        document(cursor, digest, 0)?;
    }
    Ok(())
}

fn document(cursor: &mut Cursor, digest: &mut Digest, depth: usize) -> Result<(), Fault> {
    match cursor.peek()? {
        Some(b'[') if depth < MAX_DEPTH => return cursor.array(|cursor| document(cursor, digest, depth + 1)),
        Some(b'{') if depth < MAX_DEPTH => {}
        _ => return cursor.skip(),
    }
    let (line, mut jaeger, mut zipkin) = (cursor.line(), JaegerTrace::default(), ZipkinSpan::default());
    cursor.object(|cursor, key| {
        match key {
            "resourceSpans" | "resource_spans" | "batches" => {
                digest.saw(Format::Otlp);
                cursor.array(|cursor| resource_spans(cursor, digest))?;
            }
            "data" | "result" | "trace" => document(cursor, digest, depth + 1)?,
            "spans" => cursor.array(|cursor| jaeger.span(cursor, digest))?,
            "processes" => jaeger.processes(cursor, digest)?,
            "traceId" | "id" | "parentId" | "kind" | "name" => {
                zipkin.fields.insert(key.to_owned(), cursor.value::<Text>("a text")?.0.into_owned());
            }
            "localEndpoint" => {
                zipkin.local = cursor.value::<Option<Resource>>("an endpoint")?.unwrap_or_default().service()
            }
            "remoteEndpoint" => {
                zipkin.remote = cursor.value::<Option<Resource>>("an endpoint")?.unwrap_or_default().service()
            }
            "tags" if cursor.peek()? == Some(b'{') => {
                let tags: BTreeMap<String, Text> = cursor.value("a span's tags")?;
                zipkin.tags = tags.into_iter().map(|(key, value)| (key, value.0.into_owned())).collect();
            }
            _ => cursor.skip()?,
        }
        Ok(())
    })?;
    jaeger.emitters.into_values().for_each(|emitter| digest.close(emitter));
    if zipkin.is_one() {
        let (span, service) = zipkin.to_span();
        let mut emitter = digest.emitter_for(service);
        digest.add(&mut emitter, &span, Format::Zipkin, line)?;
        digest.close(emitter);
    }
    Ok(())
}

fn resource_spans(cursor: &mut Cursor, digest: &mut Digest) -> Result<(), Fault> {
    let mut emitter = Emitter::default();
    cursor.object(|cursor, key| match key {
        "resource" => {
            digest.name(&mut emitter, cursor.value::<Option<Resource>>("a resource")?.unwrap_or_default().service());
            Ok(())
        }
        "scopeSpans" | "scope_spans" | "instrumentationLibrarySpans" => cursor.array(|cursor| {
            cursor.object(|cursor, key| match key {
                "spans" => cursor.array(|cursor| {
                    let line = cursor.line();
                    digest.add(&mut emitter, &cursor.value::<WireSpan>("a span")?.into_span(), Format::Otlp, line)
                }),
                _ => cursor.skip(),
            })
        }),
        _ => cursor.skip(),
    })?;
    digest.close(emitter);
    Ok(())
}

#[derive(Default)]
struct JaegerTrace {
    /// By the process's id.
    emitters: BTreeMap<String, Emitter>,
}

impl JaegerTrace {
    fn span(&mut self, cursor: &mut Cursor, digest: &mut Digest) -> Result<(), Fault> {
        let line = cursor.line();
        let span: WireSpan = cursor.value("a span")?;
        let own = span.process.as_ref().map(Resource::service);
        let key = own.as_ref().map_or(span.process_id.0.to_string(), |service| format!("{service:?}"));
        let emitter = self.emitters.entry(key).or_default();
        own.into_iter().for_each(|service| digest.name(emitter, service));
        digest.add(emitter, &span.into_span(), Format::Jaeger, line)
    }

    fn processes(&mut self, cursor: &mut Cursor, digest: &mut Digest) -> Result<(), Fault> {
        if cursor.peek()? != Some(b'{') {
            return cursor.skip();
        }
        cursor.object(|cursor, id| {
            digest.name(
                self.emitters.entry(id.to_owned()).or_default(),
                cursor.value::<Resource>("a process")?.service(),
            );
            Ok(())
        })
    }
}
