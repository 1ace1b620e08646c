//! What SQL does to tables.
//!
//! `split` cuts a script into statements, so that one failure costs one statement. Queries go to `sqlparser`, and to
//! `loose` where it fails or where they are `plain`.
//! Schema changes are read from their tokens: dialects differ there in options that do not
//! matter here, and a lost `ALTER` would spoil every later step of a replay.

mod columns;
mod cursor;
mod ddl;
mod lexer;
mod loose;
mod migration;
pub mod mybatis;
mod parsed;
mod plain;
mod split;
mod targets;

use std::collections::HashSet;

pub use columns::references;
use cursor::Cursor;
use lexer::{Kind, Token};
pub use migration::{forward_part, natural_order};

/// Stands for an unknown part of the text. It stays in a table's name, where a driver's placeholder also becomes one.
pub const HOLE: &str = "__cr_hole__";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// Every statement that was understood, also those that touch no table.
    pub statements: Vec<Statement>,
    /// The columns that its queries name, each with its table. `*` stands for all.
    pub columns: Vec<(TableName, String)>,
    /// The first line of each statement that was not.
    pub unparsed: Vec<u32>,
    /// The first line of each statement that was refused for its length.
    pub too_long: Vec<u32>,
    /// Those lines of both that may rename or drop a table.
    pub unknown_changes: Vec<u32>,
    /// The first schema of the search path that it leaves its connection with, if it sets one.
    pub search_path: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Counted from 1.
    pub line: u32,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Read(TableName),
    Write(TableName),
    Create { table: TableName, columns: Vec<Column> },
    CreateView(TableName),
    Drop(TableName),
    Rename { from: TableName, to: TableName },
    Alter { table: TableName, added: Vec<Column>, dropped: Vec<String>, renamed: Vec<(String, String)> },
}

/// Without quotes, in the case in which it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TableName {
    pub schema: Option<String>,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    pub name: String,
    /// The type in lower case, such as `varchar(255)`; empty where there is none.
    pub kind: String,
}

pub fn read(text: &str) -> Script {
    let mut reader = Reader::default();
    reader.script(text.trim_start_matches('\u{feff}'), 1, 0);
    reader.script
}

/// Why a statement is among [`Script::too_long`].
pub fn too_long() -> String {
    format!("a SQL statement has more than {} tokens beside its values", split::MAX_TOKENS)
}

impl Effect {
    /// The table that it acts on; for a rename, under its old name.
    pub fn table(&self) -> &TableName {
        match self {
            Self::Read(table) | Self::Write(table) | Self::CreateView(table) | Self::Drop(table) => table,
            Self::Create { table, .. } | Self::Alter { table, .. } | Self::Rename { from: table, .. } => table,
        }
    }

    fn table_mut(&mut self) -> &mut TableName {
        match self {
            Self::Read(table) | Self::Write(table) | Self::CreateView(table) | Self::Drop(table) => table,
            Self::Create { table, .. } | Self::Alter { table, .. } | Self::Rename { from: table, .. } => table,
        }
    }
}

impl TableName {
    /// The last two parts of a dotted name.
    fn from_parts(mut parts: Vec<String>) -> Option<Self> {
        let name = parts.pop().filter(|name| !name.is_empty())?;
        Some(Self { name, schema: parts.pop() })
    }

    /// A catalogue of the database itself, or a table that its name shows to be temporary.
    fn is_system(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        match self.schema.as_deref().map(str::to_ascii_lowercase).as_deref() {
            Some("information_schema" | "performance_schema" | "mysql" | "sys" | "system") => true,
            Some("system_schema" | "syscat" | "sysibm" | "v_catalog") => true,
            Some(schema) if schema.starts_with("pg_") => true,
            _ => {
                name == "dual"
                    || ["pg_", "sqlite_", "#", "svv_", "exa_all_", "all_tab_", "_v_"]
                        .iter()
                        .any(|prefix| name.starts_with(prefix))
            }
        }
    }
}

/// Statements that start with these words do nothing to a table's rows or shape.
const INERT: &str = "ABORT ANALYZE ATTACH CALL CHECKPOINT CLOSE CLUSTER COMMENT COMMIT DEALLOCATE DESC DESCRIBE DETACH \
    DISCARD END EXEC EXECUTE FETCH FLUSH GRANT KILL LISTEN LOCK NOTIFY OPTIMIZE PRAGMA PRINT REFRESH REINDEX RELEASE \
    RESET REVOKE ROLLBACK SAVEPOINT SET SHOW START SYSTEM UNLISTEN UNLOCK USE VACUUM VALUES";
const MAX_BLOCK_DEPTH: usize = 4;

#[derive(Default)]
struct Reader {
    script: Script,
    /// The views, partitions and temporary tables so far, in lower case.
    not_tables: HashSet<String>,
    /// The first schema of the search path in force.
    schema: Option<String>,
}

impl Reader {
    fn script(&mut self, text: &str, first_line: u32, depth: usize) {
        for tokens in split::statements(text, first_line) {
            if depth == 0 { self.statement(&tokens, depth) } else { self.procedural(&tokens, depth) }
        }
    }

    fn statement(&mut self, tokens: &[Token], depth: usize) {
        let Some(first) = tokens.first() else { return };
        let is_query = first.is_any("SELECT WITH INSERT REPLACE UPDATE DELETE MERGE UPSERT (");
        let may_change_schema = !is_query && !first.is_any("EXPLAIN PREPARE DECLARE IF BEGIN");
        if tokens.len() > split::MAX_TOKENS {
            self.script.unknown_changes.extend(may_change_schema.then_some(first.line));
            return self.script.too_long.push(first.line);
        }
        let effects = if is_query {
            query(tokens)
        } else if first.is("SET") {
            self.set(Cursor::new(&tokens[1..]));
            Some(Vec::new())
        } else if let Some(rename) = ddl::stored_rename(Cursor::new(tokens)) {
            Some(vec![rename])
        } else if first.is_any("EXPLAIN PREPARE DECLARE") {
            let start = tokens.iter().position(|token| token.is_any("SELECT WITH INSERT UPDATE DELETE"));
            start.map_or(Some(Vec::new()), |start| query(&tokens[start..]))
        } else if first.is("DO") {
            return self.bodies(tokens, depth);
        } else if first.is_any("IF BEGIN") {
            self.procedural(tokens, depth);
            (!tokens.iter().any(|token| token.is_any("INSERT UPDATE DELETE MERGE"))).then(Vec::new)
        } else if first.is_any(INERT) {
            Some(Vec::new())
        } else {
            ddl::read(Cursor::new(tokens)).map(|change| self.apply(change))
        };
        match effects {
            Some(effects) => {
                self.record(first.line, effects);
                let queried = self.script.statements.last().filter(|_| is_query);
                self.script.columns.extend(queried.into_iter().flat_map(|it| columns::of_query(tokens, &it.effects)));
            }
            None => {
                self.script.unparsed.push(first.line);
                self.script.unknown_changes.extend(may_change_schema.then_some(first.line));
            }
        }
    }

    fn set(&mut self, mut sql: Cursor) {
        let is_local = sql.eat("LOCAL");
        sql.eat("SESSION");
        if !(sql.eat("search_path") && sql.eat_any("TO =") || sql.eat("SCHEMA")) {
            return;
        }
        let listed = sql.rest.iter().filter(|it| !it.is(",") && !it.is("DEFAULT")).flat_map(|it| it.text.split(','));
        let first = listed.map(|name| name.trim_matches([' ', '"'])).find(|it| !["$user", "pg_catalog"].contains(it));
        self.schema = first.filter(|it| !it.is_empty() && *it != "public").map(str::to_owned);
        if !is_local {
            self.script.search_path.clone_from(&self.schema);
        }
    }

    /// A piece of a block, in which control flow such as `IF … THEN` may stand before the schema change.
    fn procedural(&mut self, tokens: &[Token], depth: usize) {
        match tokens.iter().position(|token| token.is_any("CREATE ALTER DROP EXECUTE")) {
            Some(start) if !tokens[start].is("EXECUTE") => self.statement(&tokens[start..], depth),
            // Only a command that is one literal is known.
            Some(start) if tokens.len() == start + 2 => self.bodies(&tokens[start..], depth),
            _ => {}
        }
    }

    fn bodies(&mut self, tokens: &[Token], depth: usize) {
        for body in tokens.iter().filter(|token| token.kind == Kind::Text) {
            if depth < MAX_BLOCK_DEPTH {
                self.script(&body.text, body.line, depth + 1);
            } else {
                self.script.unparsed.push(body.line);
                self.script.unknown_changes.push(body.line);
            }
        }
    }

    fn apply(&mut self, change: ddl::Change) -> Vec<Effect> {
        match change {
            ddl::Change::Effects(effects) => effects,
            ddl::Change::NotATable(table, effects) => {
                self.not_tables.insert(table.name.to_lowercase());
                effects
            }
            // A dump creates a partition as an ordinary table, and attaches it later.
            ddl::Change::Attach(mut partition) => {
                partition.schema = partition.schema.or(self.schema.clone());
                let mut was_created_here = false;
                for statement in &mut self.script.statements {
                    let removed = statement.effects.extract_if(.., |effect| *effect.table() == partition);
                    was_created_here |= removed.filter(|effect| matches!(effect, Effect::Create { .. })).count() > 0;
                }
                if was_created_here {
                    self.not_tables.insert(partition.name.to_lowercase());
                    return Vec::new();
                }
                vec![Effect::Drop(partition)]
            }
        }
    }

    fn record(&mut self, line: u32, mut effects: Vec<Effect>) {
        let mut seen = HashSet::new();
        effects.retain(|effect| {
            let key = effect.table().name.to_lowercase();
            let is_table = match effect {
                Effect::CreateView(_) => {
                    self.not_tables.insert(key);
                    true
                }
                Effect::Create { .. } => {
                    self.not_tables.remove(&key);
                    true
                }
                Effect::Drop(_) => !self.not_tables.remove(&key),
                _ => !self.not_tables.contains(&key),
            };
            let is_repeat = matches!(effect, Effect::Read(_) | Effect::Write(_)) && !seen.insert(effect.clone());
            // A statement that no database would take has a keyword where its table belongs.
            let is_keyword = ["on", "where", "select"].iter().any(|it| effect.table().name.eq_ignore_ascii_case(it));
            let is_stray = is_keyword && matches!(effect, Effect::Read(_));
            is_table && !is_repeat && !is_stray && !effect.table().is_system()
        });
        for table in effects.iter_mut().map(Effect::table_mut).filter(|table| table.schema.is_none()) {
            table.schema.clone_from(&self.schema);
        }
        self.script.statements.push(Statement { line, effects });
    }
}

fn query(tokens: &[Token]) -> Option<Vec<Effect>> {
    let needs_parser = parsed::is_worth_parsing(tokens) && !plain::is_plain(tokens);
    needs_parser.then(|| parsed::read(tokens)).flatten().or_else(|| loose::read(tokens))
}

/// Whether the text is a whole statement, and neither a piece of one nor a sentence.
pub fn is_statement(text: &str) -> bool {
    const SHAPES: [(&str, &str); 8] = [
        ("select", "from"),
        ("with", "as"),
        ("insert", "into"),
        ("replace", "into"),
        ("update", "set"),
        ("delete", "from"),
        ("create", "table"),
        ("truncate", "table"),
    ];
    let code = text.lines().filter(|line| !line.trim_start().starts_with("--"));
    let mut words = code.flat_map(|line| line.split([' ', '\t', '('])).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    let is_capitalised = first != first.to_lowercase() && first != first.to_uppercase();
    let shape = SHAPES.iter().find(|(start, _)| first.eq_ignore_ascii_case(start) && !is_capitalised);
    shape.is_some_and(|(_, later)| words.any(|word| word.eq_ignore_ascii_case(later)))
}
