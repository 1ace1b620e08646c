//! Statements that change the schema, and those that load or empty a whole table.

use super::cursor::Cursor;
use super::lexer::Kind;
use super::{Column, Effect, HOLE, TableName, query};

pub(super) enum Change {
    Effects(Vec<Effect>),
    /// A temporary table or a partition is made, with these effects on real tables.
    NotATable(TableName, Vec<Effect>),
    /// A table becomes a partition of another.
    Attach(TableName),
}

const OTHER_OBJECTS: &str = "AGGREGATE CAST COLLATION DATABASE DEFAULT DICTIONARY DOMAIN EVENT EXTENSION FUNCTION INDEX \
    LANGUAGE LOGIN OPERATOR OWNED POLICY PROC PROCEDURE PUBLICATION ROLE RULE SCHEMA SEARCH SEQUENCE SERVER SESSION \
    STATISTICS SUBSCRIPTION SYSTEM TABLESPACE TRIGGER TYPE USER VIEW";

pub(super) fn read(mut sql: Cursor) -> Option<Change> {
    let effects = match sql.take()?.text.to_ascii_uppercase().as_str() {
        "CREATE" => return create(sql),
        "ALTER" if sql.eat("TABLE") => return alter(sql),
        "DROP" if sql.eat("TABLE") || sql.eat("TEMPORARY TABLE") => tables(sql)?.map(Effect::Drop).collect(),
        "ALTER" | "DROP" => sql.seek(OTHER_OBJECTS).then(Vec::new)?,
        "TRUNCATE" => {
            sql.eat("TABLE");
            tables(sql)?.map(Effect::Write).collect()
        }
        "RENAME" if sql.eat_any("TABLE TABLES") => sql.items().map(rename).collect::<Option<_>>()?,
        // ClickHouse swaps two tables' contents, and both names stay.
        "EXCHANGE" if sql.eat("TABLES") => Vec::new(),
        "COPY" => copy(sql)?,
        "LOAD" if sql.seek("INTO") && sql.eat("INTO TABLE") => vec![Effect::Write(sql.table()?)],
        "TABLE" => vec![Effect::Read(sql.table()?)],
        _ => return None,
    };
    Some(Change::Effects(effects))
}

/// SQL Server's `EXEC sp_rename 'old', 'new'`. With a third argument, or a dot too many, it is about a column or an index.
pub(super) fn stored_rename(mut sql: Cursor) -> Option<Effect> {
    sql.eat_any("EXEC EXECUTE");
    sql.table().filter(|procedure| procedure.name.eq_ignore_ascii_case("sp_rename"))?;
    let texts: Vec<&str> = sql.rest.iter().filter(|it| it.kind == Kind::Text).map(|it| &*it.text).collect();
    let table = |name: &str| TableName::from_parts(name.split('.').map(|it| it.replace(['[', ']'], "")).collect());
    match texts[..] {
        [from, to]
            if !from.contains('.')
                || from.replace(['[', ']'], "").strip_prefix("dbo.").is_some_and(|it| !it.contains('.')) =>
        {
            Some(Effect::Rename { from: table(from)?, to: table(to)? })
        }
        _ => None,
    }
}

fn create(mut sql: Cursor) -> Option<Change> {
    let mut is_temporary = false;
    while !sql.at("TABLE") && !sql.at(OTHER_OBJECTS) {
        is_temporary |= sql.take()?.is_any("TEMP TEMPORARY");
    }
    let object = sql.take()?;
    if !object.is_any("TABLE VIEW") {
        return Some(Change::Effects(Vec::new()));
    }
    sql.eat("IF NOT EXISTS");
    let table = sql.table()?;
    if object.is("VIEW") {
        return Some(Change::Effects(vec![Effect::CreateView(table)]));
    }
    if sql.eat("PARTITION OF") {
        return Some(Change::NotATable(table, Vec::new()));
    }
    skip_cluster(&mut sql);
    let columns = sql.group().into_iter().flat_map(Cursor::items).filter_map(column).collect();
    let has_query = sql.seek("AS SELECT") && (sql.at("SELECT") || (sql.eat("AS") && sql.at("SELECT WITH (")));
    let mut effects = if has_query { query(sql.rest).unwrap_or_default() } else { Vec::new() };
    if is_temporary {
        return Some(Change::NotATable(table, effects));
    }
    effects.insert(0, Effect::Create { table, columns });
    Some(Change::Effects(effects))
}

fn alter(mut sql: Cursor) -> Option<Change> {
    sql.eat("IF EXISTS");
    sql.eat("ONLY");
    let table = sql.table()?;
    skip_cluster(&mut sql);
    if sql.eat("ATTACH PARTITION") && { sql }.seek("FOR DEFAULT") {
        return sql.table().map(Change::Attach);
    }
    // ClickHouse changes rows in this way.
    if sql.at("UPDATE DELETE") {
        return Some(Change::Effects(vec![Effect::Write(table)]));
    }
    let (mut added, mut dropped, mut renamed, mut new_name) = (Vec::new(), Vec::new(), Vec::new(), None);
    for mut action in sql.items() {
        let Some(verb) = action.take() else { continue };
        let names_index = !verb.is("ADD") && action.at("KEY INDEX");
        let is_column = action.eat("COLUMN") || !(names_index || is_constraint(action));
        let _ = action.eat("IF NOT EXISTS") || action.eat("IF EXISTS");
        match verb.text.to_ascii_uppercase().as_str() {
            "SET" if action.eat("SCHEMA") => new_name = Some(TableName { schema: action.name(), ..table.clone() }),
            _ if !is_column => {}
            "ADD" => added.extend(action.group().unwrap_or(action).items().filter_map(definition)),
            "DROP" => dropped.extend(action.name()),
            // A column that is added again takes the place of the old one, so a new type is stated in that way.
            "MODIFY" => added.extend(action.group().unwrap_or(action).items().filter_map(definition).filter(has_type)),
            "ALTER" => added.extend(retyped(action)),
            "CHANGE" => {
                let Some((from, Column { name, kind })) = action.name().zip(definition(action)) else { continue };
                added.extend(Some(Column { name: from.clone(), kind }).filter(has_type));
                renamed.extend((from != name).then_some((from, name)));
            }
            "RENAME" => {
                action.eat_any("TO AS");
                let first = action.table()?;
                if action.eat("TO") {
                    renamed.push((first.name, action.name()?));
                } else {
                    new_name = Some(TableName { schema: first.schema.or(table.schema.clone()), name: first.name });
                }
            }
            _ => {}
        }
    }
    // Without a change of columns it may as well be a sequence or a view, which `ALTER TABLE` also takes.
    let keeps_columns = added.is_empty() && dropped.is_empty() && renamed.is_empty();
    let altered = (!keeps_columns).then(|| Effect::Alter { table: table.clone(), added, dropped, renamed });
    Some(Change::Effects(altered.into_iter().chain(new_name.map(|to| Effect::Rename { from: table, to })).collect()))
}

/// What follows `ALTER COLUMN`, if it is `name [SET DATA] TYPE type`.
fn retyped(mut action: Cursor) -> Option<Column> {
    let name = action.name().filter(|name| name != HOLE)?;
    (action.eat("TYPE") || action.eat("SET DATA TYPE")).then(|| Column { name, kind: column_type(action) })
}

fn has_type(column: &Column) -> bool {
    !column.kind.is_empty()
}

fn rename(mut pair: Cursor) -> Option<Effect> {
    let from = pair.table()?;
    pair.eat("TO").then_some(Effect::Rename { from, to: pair.table()? })
}

fn copy(mut sql: Cursor) -> Option<Vec<Effect>> {
    if let Some(inner) = sql.group() {
        return query(inner.rest);
    }
    let table = sql.table()?;
    sql.group();
    sql.at("FROM TO").then(|| vec![if sql.at("FROM") { Effect::Write(table) } else { Effect::Read(table) }])
}

fn tables(mut sql: Cursor) -> Option<impl Iterator<Item = TableName>> {
    sql.eat("IF EXISTS");
    let names = sql.items().map(|mut item| {
        item.eat("ONLY");
        item.table()
    });
    names.collect::<Option<Vec<_>>>().map(Vec::into_iter)
}

fn skip_cluster(sql: &mut Cursor) {
    if sql.eat("ON CLUSTER") {
        sql.take();
    }
}

fn column(item: Cursor) -> Option<Column> {
    if is_constraint(item) { None } else { definition(item) }
}

fn is_constraint(mut item: Cursor) -> bool {
    if item.eat_any("KEY INDEX") {
        // Where these are not reserved, `key varchar(20)` is a column. An index lists names in its brackets.
        let lists_names =
            |mut list: Cursor| list.at("(") || list.take().is_some_and(|it| it.is_name() && !it.is("max"));
        if !item.at("(") {
            item.take();
        }
        return item.at("USING TO") || item.group().is_some_and(lists_names);
    }
    item.at("CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK FULLTEXT SPATIAL EXCLUDE LIKE PROJECTION PARTITION SELECT")
}

fn definition(mut item: Cursor) -> Option<Column> {
    let name = item.name().filter(|name| name != HOLE)?;
    Some(Column { name, kind: column_type(item) })
}

fn column_type(mut item: Cursor) -> String {
    const OPTIONS: &str = "NOT NULL DEFAULT PRIMARY REFERENCES UNIQUE CHECK CONSTRAINT COLLATE GENERATED AUTO_INCREMENT \
        AUTOINCREMENT IDENTITY COMMENT CHARSET ON AS AFTER FIRST CODEC MATERIALIZED ALIAS TTL USING";
    let mut kind = String::new();
    while !item.at(OPTIONS) && !{ item }.eat("CHARACTER SET") {
        let Some(token) = item.take() else { break };
        if token.kind != Kind::Symbol && kind.ends_with(|last: char| last.is_alphanumeric() || last == ')') {
            kind.push(' ');
        }
        match token.kind {
            Kind::Text => kind.extend(["'", &token.text, "'"]),
            _ => kind.push_str(&token.text.to_lowercase()),
        }
    }
    kind
}
