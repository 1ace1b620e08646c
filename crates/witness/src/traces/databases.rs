//! Database spans. Only the names of a query's tables are kept, never its text.

use cr_formats::sql::{self, Effect};
use cr_graph::claim::{Access, Act, Host};
use rustc_hash::FxHashMap;

use super::span::Span;
use crate::own_schema;

const SQL_SYSTEMS: &str = "postgres mysql mssql sqlite oracle db2 h2 h2database hsqldb derby clickhouse cockroachdb cassandra \
    redshift trino spanner other_sql";
/// How the names of operations start, in SQL, MongoDB and DynamoDB. Writes come first, for `findAndModify`.
const WRITES: &str =
    "insert update delete replace merge upsert put findandmodify findoneand bulkwrite batchwrite save remove";
const READS: &str = "select find get query scan aggregate count distinct search batchget";
const MAX_REMEMBERED_BYTES: usize = 8 << 20;
/// A statement's tables are named near its start, and a longer one is mostly rows.
const MAX_QUERY_BYTES: usize = 16 << 10;

type Table = (Option<String>, String, Option<Access>);

/// Remembers the tables of recent queries, as most recur.
#[derive(Default)]
pub struct Queries {
    tables: FxHashMap<String, Vec<Table>>,
    bytes: usize,
}

impl Queries {
    pub fn acts(&mut self, span: &Span) -> Vec<Act> {
        let (system, query) = (
            span.get(&["db.system.name", "db.system", "db.type"]),
            span.get(&["db.query.text", "db.statement", "sql.query"]),
        );
        if system.is_none() && query.is_none() {
            return Vec::new();
        }
        let technology = technology(system.unwrap_or_default());
        let is_sql = technology.is_empty() || SQL_SYSTEMS.split_whitespace().any(|it| it == technology);
        let mut tables = query.filter(|_| is_sql).map(|query| self.tables_of(query)).unwrap_or_default();
        if tables.is_empty() {
            tables.extend(named_table(span, is_sql));
        }
        // A query may fail because its table does not exist.
        let tables = tables.into_iter().filter(|_| !span.has_failed);
        let tables = tables.map(|(schema, name, access)| Act::Container {
            technology: technology.clone(),
            schema,
            name,
            access,
        });
        database(span, &technology).map(Act::Connects).into_iter().chain(tables).collect()
    }

    fn tables_of(&mut self, query: &str) -> Vec<Table> {
        let query = &query[..query.floor_char_boundary(MAX_QUERY_BYTES)];
        if let Some(known) = self.tables.get(query) {
            return known.clone();
        }
        let effects = sql::read(query).statements.into_iter().flat_map(|statement| statement.effects);
        let table = |effect| match effect {
            Effect::Read(table) => Some((own_schema(table.schema.as_deref()), table.name, Some(Access::Reads))),
            Effect::Write(table) => Some((own_schema(table.schema.as_deref()), table.name, Some(Access::Writes))),
            _ => None,
        };
        let tables: Vec<_> = effects.filter_map(table).filter(|(_, name, _)| !name.contains(sql::HOLE)).collect();
        self.bytes += query.len() + size_of::<(String, Vec<Table>, Table)>();
        if self.bytes > MAX_REMEMBERED_BYTES {
            *self = Self::default();
        }
        self.tables.insert(query.to_owned(), tables.clone());
        tables
    }
}

fn technology(system: &str) -> String {
    match system.to_lowercase().as_str() {
        "postgresql" => "postgres",
        "mariadb" => "mysql",
        "microsoft.sql_server" => "mssql",
        "oracle.db" => "oracle",
        "sql" | "other_sql" => "",
        // The current names of some start with their vendor's.
        other => other.rsplit('.').next().unwrap_or(other),
    }
    .to_owned()
}

fn database(span: &Span, technology: &str) -> Option<Host> {
    // For PostgreSQL it is `database|schema`; for Redis, a number.
    let namespace = span.get(&["db.namespace", "db.name", "db.instance"]).and_then(|it| it.split('|').next());
    let part = namespace.filter(|_| technology != "redis").unwrap_or_default();
    let (name, address) = (span.get(&["peer.service"]).unwrap_or_default(), span.peer());
    let is_known = !(technology.is_empty() && part.is_empty() && name.is_empty() && address.is_none());
    is_known.then(|| Host { technology: technology.to_owned(), name: name.to_owned(), address, part: part.to_owned() })
}

fn named_table(span: &Span, is_sql: bool) -> Option<Table> {
    let name = span.get(&["db.collection.name", "db.sql.table", "db.mongodb.collection", "db.cassandra.table"])?;
    let operation = span.get(&["db.operation.name", "db.operation"]).unwrap_or_default().to_lowercase();
    let is_among = |starts: &str| starts.split_whitespace().any(|it| operation.starts_with(it));
    if operation.starts_with("drop") {
        return None;
    }
    let access = is_among(WRITES).then_some(Access::Writes).or(is_among(READS).then_some(Access::Reads));
    let (schema, name) =
        name.rsplit_once('.').filter(|_| is_sql).map_or((None, name), |(schema, name)| (Some(schema), name));
    Some((own_schema(schema), name.to_owned(), access))
}
