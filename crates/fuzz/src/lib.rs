//! Feeds any bytes to the parsers, none of which may panic. `scripts/fuzz` drives it.

use std::io::Write;

use cr_formats::dotenv::Dialect;
use cr_formats::route::Syntax;
use cr_formats::{dotenv, graphql, helm, inflect, nginx, prisma, protobuf, route, sql, yaml};
use cr_graph::secrets;
use cr_syntax::Grammar;
use cr_witness::{File, SnapshotOptions, Source};

const SYNTAXES: [Syntax; 11] = [
    Syntax::Express,
    Syntax::Fastify,
    Syntax::Hono,
    Syntax::Next,
    Syntax::Laravel,
    Syntax::Symfony,
    Syntax::Slim,
    Syntax::Braces,
    Syntax::Angle,
    Syntax::Regex,
    Syntax::Canonical,
];

/// The first byte picks the parser.
pub fn exercise(input: &[u8]) {
    let Some((parser, bytes)) = input.split_first() else { return };
    let Some(text) = &cr_checkout::decode(bytes.to_vec()) else { return };
    let summarize = |grammar| drop(cr_syntax::summarize(grammar, text));
    match parser {
        b't' => summarize(Grammar::TypeScript),
        b'j' => summarize(Grammar::Tsx),
        b'v' => [Grammar::Vue, Grammar::Svelte].into_iter().for_each(summarize),
        b'h' => summarize(Grammar::Php),
        b'p' => summarize(Grammar::Python),
        b'G' => summarize(Grammar::Go),
        b'J' => summarize(Grammar::Java),
        b's' => drop((sql::read(text), sql::forward_part("1.sql", text), sql::natural_order(text, "10a"))),
        b'y' => drop((yaml::documents(text), cr_config::Config::parse("coderadius.yaml", text))),
        b'm' => {
            let (values, definitions) =
                (yaml::documents("a: {b: [c]}").unwrap_or_default(), &helm::Definitions::default());
            drop(helm::render(
                text,
                &helm::Chart { name: "chart", values: Some(&Vec::from_iter(&values)), definitions },
            ));
        }
        b'e' => {
            let dialects = [Dialect::Compose, Dialect::Node { expands: true }, Dialect::Python, Dialect::Php];
            drop((dialects.map(|dialect| dotenv::entries(text, dialect)), nginx::routes(text)));
        }
        b'c' => drop((prisma::read(text).join_tables(), protobuf::services(text))),
        b'g' => drop((graphql::operations(text), graphql::root_fields(text))),
        b'r' => SYNTAXES.into_iter().for_each(|syntax| drop(route::expand_with_defaults(text, syntax, &["a"]))),
        b'n' => names(text),
        b'w' => drop(witnesses(bytes)),
        _ => {}
    }
}

fn names(text: &str) {
    let readers = [
        inflect::laravel_plural,
        inflect::laravel_plural_studly,
        inflect::laravel_singular,
        inflect::laravel_snake,
        inflect::mongoose_collection,
        inflect::sequelize_plural,
        inflect::sequelize_singular,
        inflect::sequelize_underscore,
        secrets::without_credentials,
        cr_graph::canonical_name,
    ];
    readers.iter().for_each(|read| drop(read(text)));
}

fn witnesses(bytes: &[u8]) -> std::io::Result<()> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(bytes)?;
    let files = vec![File { path: file.path().to_owned(), name: "input".into() }];
    let source = Source { name: "fuzz".into(), files, env: None };
    drop((cr_witness::read_snapshot(&source, &SnapshotOptions::default()), cr_witness::read_traces(&source)));
    Ok(())
}
