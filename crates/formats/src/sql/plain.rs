//! Tells the queries whose tables all stand plainly after `FROM` and `JOIN`. `loose` finds in these what the parser
//! would, at a small part of the cost.

use super::cursor::Cursor;
use super::lexer::{Kind, Token, Words};
use super::loose::{CLAUSES, JOIN_WORDS};

/// With one of these, a query may write or name a table in another way.
const UNUSUAL: &str = "INSERT UPDATE DELETE MERGE UPSERT REPLACE INTO TABLE LATERAL APPLY ONLY IGNORE LOW_PRIORITY \
    QUICK STRAIGHT_JOIN EXCEPT INTERSECT MINUS RECURSIVE WITH |>";
static OF_NOTE: Words = Words::new(&[UNUSUAL, "SELECT FROM JOIN WHERE HAVING GROUP ORDER UNION IS AS . , ( )"]);
static NO_NAME: Words = Words::new(&[UNUSUAL, CLAUSES, JOIN_WORDS, "IS AS"]);

/// It recurses as deeply as the brackets nest.
pub(super) fn is_plain(tokens: &[Token]) -> bool {
    let mut sql = Cursor::new(tokens);
    if sql.eat("INSERT INTO")
        && (dotted_name(&mut sql).is_none() || sql.group().is_some_and(|it| it.at("SELECT WITH (")))
    {
        return false;
    }
    sql.at("SELECT WITH") && level(sql, false, &mut Vec::new()).is_some()
}

/// What stands directly inside one pair of brackets. `tables` are the names that have been read so far.
fn level<'t>(mut sql: Cursor<'t>, is_argument: bool, tables: &mut Vec<&'t Token<'t>>) -> Option<()> {
    if sql.eat("WITH") {
        common_tables(&mut sql, tables)?;
    }
    let (mut is_query, mut in_tables, mut previous) = (false, false, None::<&Token>);
    while let Some(token) = sql.rest.first() {
        if !OF_NOTE.has(token) {
            sql.take();
        } else if let Some(inner) = sql.group() {
            level(inner, previous.is_some_and(|it| it.is_any("EXTRACT SUBSTRING TRIM")), tables)?;
        } else if sql.eat(",") {
            (!in_tables).then_some(())?;
        } else if sql.eat(".") {
            sql.rest.split_off_first().filter(|it| it.is_name() || it.is("*"))?;
        } else if sql.eat("AS") {
            sql.rest.first().filter(|it| !NO_NAME.has(it))?;
        } else if sql.eat("IS") {
            previous.filter(ends_value)?;
            let _ = sql.eat("DISTINCT FROM") || sql.eat("NOT DISTINCT FROM");
        } else if sql.eat("SELECT") {
            (is_query, in_tables) = (true, false);
        } else if sql.eat("FROM") {
            previous.filter(|it| (is_query || is_argument) && !in_tables && (ends_value(it) || it.is("*")))?;
            if is_query {
                in_tables = true;
                table(&mut sql, tables)?;
            }
        } else if in_tables && sql.eat("JOIN") {
            table(&mut sql, tables)?;
        } else if sql.eat_any("WHERE HAVING UNION") || sql.eat("GROUP BY") || sql.eat("ORDER BY") {
            in_tables = false;
        } else {
            return None;
        }
        previous = Some(token);
    }
    Some(())
}

/// After any other token, the parser may take a keyword for a column. A bracket or a dot stands for what it starts.
fn ends_value(token: &&Token) -> bool {
    token.is_any("( . ]") || token.kind != Kind::Symbol && !NO_NAME.has(token)
}

fn common_tables<'t>(sql: &mut Cursor<'t>, tables: &mut Vec<&'t Token<'t>>) -> Option<()> {
    loop {
        // Dialects differ on a name that is used before it is defined.
        let name = name(sql).filter(|name| !tables.iter().any(|it| it.text.eq_ignore_ascii_case(&name.text)));
        name.filter(|_| sql.eat("AS"))?;
        level(sql.group().filter(|body| body.at("SELECT WITH"))?, false, tables)?;
        if !sql.eat(",") {
            return sql.at("SELECT").then_some(());
        }
    }
}

fn table<'t>(sql: &mut Cursor<'t>, tables: &mut Vec<&'t Token<'t>>) -> Option<()> {
    if let Some(inner) = sql.group() {
        let mut ahead = inner;
        let is_union = ahead.group().is_some_and(|first| first.at("SELECT")) && ahead.at("UNION");
        return level(Some(inner).filter(|it| is_union || it.at("SELECT WITH"))?, false, tables);
    }
    tables.push(dotted_name(sql)?);
    Some(())
}

/// Gives its first part.
fn dotted_name<'t>(sql: &mut Cursor<'t>) -> Option<&'t Token<'t>> {
    let first = name(sql)?;
    while sql.eat(".") {
        name(sql)?;
    }
    // Some dialects have such signs in a name.
    (!sql.at("- # @ $ / :")).then_some(first)
}

fn name<'t>(sql: &mut Cursor<'t>) -> Option<&'t Token<'t>> {
    sql.take().filter(|it| it.is_name() && !NO_NAME.has(it) && !it.text.starts_with(|it: char| it.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::{Effect, loose, parsed, split};
    use super::*;

    /// Sequences of four of these pieces follow each start.
    const PIECES: [&str; 16] = [
        "a",
        "s.b x",
        "c",
        ",",
        "JOIN",
        "ON f(x, y)",
        "(SELECT x, y FROM c)",
        "(d JOIN e ON x)",
        "((SELECT x FROM f) UNION ALL (SELECT x FROM g)) u",
        "WHERE x IN",
        "UNION SELECT x FROM",
        "IS DISTINCT FROM",
        "settings",
        "LIMIT 1",
        "EXTRACT(day FROM x)",
        "",
    ];

    #[test]
    fn the_parser_finds_the_same_tables_in_a_plain_query() {
        let mut compared = 0;
        for start in [
            "SELECT x FROM",
            "INSERT INTO s.t (x, y) SELECT x FROM",
            "WITH c AS (SELECT x FROM a), a AS (SELECT 1 UNION SELECT 2) SELECT x FROM",
            "WITH c AS (SELECT x FROM c) SELECT",
        ] {
            for number in (0..PIECES.len().pow(4)).step_by(5) {
                let pieces = (0..4).map(|place| PIECES[number / PIECES.len().pow(place) % PIECES.len()]);
                let text = [start].into_iter().chain(pieces).collect::<Vec<_>>().join(" ");
                compared += compare(&text);
            }
        }
        assert!(compared > 500, "{compared}");
    }

    fn compare(text: &str) -> usize {
        let set = |effects: Option<Vec<Effect>>| effects.map(HashSet::<Effect>::from_iter);
        let plain = split::statements(text, 1).filter(|tokens| parsed::is_worth_parsing(tokens) && is_plain(tokens));
        let read = plain.filter_map(|tokens| Some((set(parsed::read(&tokens))?, set(loose::read(&tokens))?)));
        read.inspect(|(parsed, loose)| assert_eq!(parsed, loose, "{text}")).count()
    }
}
