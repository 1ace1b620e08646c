//! The tables of a statement that the parser refuses, because of its dialect or of a hole where a clause belongs.

use super::cursor::Cursor;
use super::lexer::{Token, Words};
use super::targets::{self, Relation, Role};
use super::{Effect, HOLE};

const MAX_NESTING: usize = 64;
/// Words that end a list of tables.
pub(super) const CLAUSES: &str = "WHERE PREWHERE GROUP ORDER HAVING LIMIT OFFSET FETCH WINDOW QUALIFY UNION EXCEPT INTERSECT \
    RETURNING SET SETTINGS FOR INTO VALUES WHEN OPTION";
pub(super) const JOIN_WORDS: &str =
    "JOIN STRAIGHT_JOIN INNER LEFT RIGHT FULL CROSS OUTER NATURAL ARRAY ON USING FROM SELECT WITH";
const MODIFIERS: &str = "LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK IGNORE OR REPLACE ROLLBACK ABORT FAIL";
/// Any other token is passed over, unless a table is due.
static OF_NOTE: Words = Words::new(&["( . , INSERT REPLACE UPSERT MERGE UPDATE DELETE IS", JOIN_WORDS, CLAUSES, HOLE]);

pub(super) fn read(tokens: &[Token]) -> Option<Vec<Effect>> {
    let mut reader = Reader::default();
    reader.level(Cursor::new(tokens), Level::default(), 0)?;
    reader.saw_statement.then_some(reader.effects)
}

#[derive(Default)]
struct Reader {
    effects: Vec<Effect>,
    common_tables: Vec<String>,
    saw_statement: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Select,
    Insert,
    Merge,
    Update,
    Delete,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Elsewhere,
    BeforeTable,
    InTableList,
}

/// What stands directly inside one pair of brackets. Without a verb, its `FROM` is a function's.
#[derive(Default)]
struct Level {
    verb: Option<Verb>,
    place: Place,
    relations: Vec<Relation>,
    named_targets: Vec<Option<String>>,
}

impl Reader {
    fn level(&mut self, mut sql: Cursor, mut level: Level, depth: usize) -> Option<()> {
        if depth > MAX_NESTING {
            return None;
        }
        let outer_names = self.common_tables.len();
        while let Some(token) = sql.rest.first() {
            if level.place != Place::BeforeTable && !OF_NOTE.has(token) {
                sql.take();
            } else if let Some(inner) = sql.group() {
                let is_nested_join = level.place == Place::BeforeTable && !inner.at("SELECT WITH VALUES");
                let place = if is_nested_join { Place::BeforeTable } else { Place::Elsewhere };
                self.level(inner, Level { place, ..Level::default() }, depth + 1)?;
                if level.place == Place::BeforeTable {
                    level.place = Place::InTableList;
                }
            } else if matches!(level.verb, None | Some(Verb::Insert)) && sql.eat("WITH") {
                self.common_table_expressions(&mut sql, depth)?;
            } else if level.verb.is_none() && sql.at("INSERT REPLACE UPSERT MERGE UPDATE DELETE") {
                self.start_change(&mut sql, &mut level, depth)?;
            } else {
                level.step(&mut sql);
            }
        }
        self.saw_statement |= level.verb.is_some();
        self.finish(level);
        self.common_tables.truncate(outer_names);
        Some(())
    }

    fn common_table_expressions(&mut self, sql: &mut Cursor, depth: usize) -> Option<()> {
        let is_recursive = sql.eat("RECURSIVE");
        loop {
            let mut ahead = *sql;
            let Some(name) = ahead.name() else { return Some(()) };
            ahead.group();
            let is_named = ahead.eat("AS");
            ahead.skip_all("NOT MATERIALIZED");
            if let Some(body) = ahead.group().filter(|_| is_named) {
                if is_recursive || { body }.seek("UNION") {
                    self.common_tables.push(name.clone());
                }
                self.level(body, Level::default(), depth + 1)?;
                self.common_tables.push(name);
                *sql = ahead;
            } else if name.contains(HOLE) {
                sql.take();
            } else {
                // ClickHouse also names plain values here.
                sql.seek(", SELECT");
            }
            // A hole between two expressions may stand for more of them.
            sql.skip_all(",");
            if sql.at("SELECT INSERT UPDATE DELETE MERGE") {
                return Some(());
            }
        }
    }

    fn start_change(&mut self, sql: &mut Cursor, level: &mut Level, depth: usize) -> Option<()> {
        let verb = sql.take()?;
        // `REPLACE(…)` and `INSERT(…)` are functions.
        if depth > 0 && sql.at("(") {
            return Some(());
        }
        sql.skip_all(MODIFIERS);
        if sql.eat("TOP") {
            sql.group();
        }
        if verb.is("UPDATE") {
            ({ *sql }.seek("SET") || sql.rest.iter().any(|token| token.text.contains(HOLE))).then_some(())?;
            (level.verb, level.place) = (Some(Verb::Update), Place::BeforeTable);
        } else if verb.is("DELETE") {
            while !sql.at("FROM") {
                level.named_targets.push(Some(sql.table()?.name));
                sql.skip_all("* ,");
            }
            level.verb = Some(Verb::Delete);
        } else {
            let _ = sql.eat(&format!("{HOLE} INTO")) || sql.eat("INTO TABLE") || sql.eat("INTO") || {
                let mut ahead = *sql;
                ahead.table()?;
                ahead.at("( VALUES VALUE SELECT SET AS USING").then_some(true)?
            };
            self.effects.push(Effect::Write(sql.table()?));
            level.verb = Some(if verb.is("MERGE") { Verb::Merge } else { Verb::Insert });
        }
        Some(())
    }

    fn finish(&mut self, level: Level) {
        let roles = match level.verb {
            Some(Verb::Update | Verb::Delete) => targets::roles(&level.relations, &level.named_targets),
            _ => vec![Role::Source; level.relations.len()],
        };
        for (Relation { table, .. }, role) in level.relations.into_iter().zip(roles) {
            let is_common =
                table.schema.is_none() && self.common_tables.iter().any(|it| it.eq_ignore_ascii_case(&table.name));
            match role {
                Role::Source if !is_common => self.effects.push(Effect::Read(table)),
                Role::Target if !is_common => self.effects.push(Effect::Write(table)),
                _ => {}
            }
        }
    }
}

impl Level {
    fn step(&mut self, sql: &mut Cursor) {
        let in_list = self.place != Place::Elsewhere;
        if (!in_list && sql.eat(",")) || sql.eat("IS DISTINCT FROM") || sql.eat("IS NOT DISTINCT FROM") {
        } else if sql.eat(".") {
            sql.name();
        } else if sql.eat("SELECT") {
            (self.verb, self.place) = (self.verb.or(Some(Verb::Select)), Place::Elsewhere);
        } else if sql.eat("ARRAY JOIN") || sql.eat("ON DUPLICATE") || sql.eat("ON CONFLICT") {
            self.place = Place::Elsewhere;
        } else if self.verb == Some(Verb::Update) && sql.eat("SET") {
            self.place = Place::Elsewhere;
            self.named_targets.extend(sql.items().filter_map(|mut item| Some(item.table()?.schema)));
        } else if (self.verb.is_some() && sql.eat_any("FROM JOIN"))
            || (in_list && sql.eat_any(", JOIN STRAIGHT_JOIN"))
            || self.eat_using(sql)
        {
            self.place = Place::BeforeTable;
        } else if sql.eat_any(CLAUSES) {
            self.place = Place::Elsewhere;
        } else if self.place == Place::BeforeTable && sql.eat_any("ONLY LATERAL") {
        } else if self.place == Place::BeforeTable
            && let Some(table) = sql.table()
        {
            self.place = Place::InTableList;
            if !sql.at("(") {
                sql.eat("AS");
                let alias = if sql.at(CLAUSES) || sql.at(JOIN_WORDS) || sql.at(HOLE) { None } else { sql.name() };
                // A hole after a table may be any clause, so a comma after it need not continue the list.
                if sql.at(HOLE) {
                    self.place = Place::Elsewhere;
                }
                self.relations.push(Relation { table, alias });
            }
        } else if sql.take().is_some_and(|token| token.is(HOLE)) {
            self.place = Place::Elsewhere;
        }
    }

    /// `USING` lists tables, except after a join, where it lists columns.
    fn eat_using(&self, sql: &mut Cursor) -> bool {
        let lists_tables = matches!(self.verb, Some(Verb::Delete | Verb::Merge)) && !{ *sql }.eat("USING (");
        lists_tables && sql.eat("USING")
    }
}
