//! The columns that a query names. Without the schema, a bare name counts for each table of its own `SELECT`.

use std::collections::BTreeSet;

use super::cursor::Cursor;
use super::lexer::{self, Token, Words};
use super::{Effect, HOLE, TableName};

/// Stands for all the columns of a table.
const ALL_COLUMNS: &str = "*";

/// Only words that no dialect takes for a bare column's name. Others, such as `date` or `key`, may be one.
static KEYWORDS: Words = Words::new(&[
    "ALL AND ANY AS ASC BETWEEN BY CASE CONFLICT CROSS DEFAULT DELETE DESC DISTINCT DO DUPLICATE ELSE EXCEPT EXISTS FALSE",
    "FOR FROM FULL GROUP HAVING ILIKE IN INNER INSERT INTERSECT INTO IS JOIN LATERAL LEFT LIKE LIMIT NOT NOTHING NULL",
    "OFFSET ON OR ORDER OUTER OVER PARTITION RETURNING RIGHT SELECT SET THEN TRUE UNION UPDATE USING VALUES WHEN WHERE WITH",
]);

/// A name, with the table or alias before its dot.
pub type Reference = (Option<String>, String);

/// The names in a piece of a query, such as `lower(p.title) = ?`.
pub fn references(fragment: &str) -> Vec<Reference> {
    let tokens: Vec<_> = lexer::Lexer::new(fragment, 1).collect();
    let found = (0..tokens.len()).filter_map(|at| reference(&tokens, at));
    found.map(|(qualifier, name)| (qualifier.map(str::to_owned), name.to_owned())).collect()
}

pub(super) fn of_query(tokens: &[Token], effects: &[Effect]) -> BTreeSet<(TableName, String)> {
    // Each scope has its tables; `open` has the scope that is current at each depth of brackets.
    let (mut scopes, mut open): (Vec<Vec<&TableName>>, _) = (vec![Vec::new()], vec![0]);
    let (mut aliases, mut names, mut next) = (Vec::new(), Vec::new(), 0);
    let mut is_listing = false;
    for (at, token) in tokens.iter().enumerate() {
        let scope = open.last().copied().unwrap_or_default();
        if at < next {
            continue;
        } else if token.is("(") {
            open.push(scope);
        } else if token.is(")") && open.len() > 1 {
            open.pop();
        } else if token.is("SELECT") {
            open.pop();
            open.push(scopes.len());
            scopes.push(Vec::new());
            is_listing = false;
        } else if token.is_any("FROM JOIN INTO UPDATE USING") || is_listing && token.is(",") {
            let mut sql = Cursor::new(&tokens[at + 1..]);
            let written = sql.table();
            let is_written = |it: &&TableName| written.as_ref().is_some_and(|written| written.name == it.name);
            let Some(table) = effects.iter().map(Effect::table).find(is_written) else { continue };
            sql.eat("AS");
            let alias = sql.rest.first().filter(|it| it.is_name() && !KEYWORDS.has(it));
            aliases.extend([(table.name.as_str(), table)].into_iter().chain(alias.map(|it| (&*it.text, table))));
            scopes[scope].push(table);
            (next, is_listing) = (tokens.len() - sql.rest.len() + usize::from(alias.is_some()), token.is_any("FROM ,"));
        } else {
            is_listing = false;
            names.extend(reference(tokens, at).map(|it| (scope, it)));
        }
    }
    let mut columns = BTreeSet::new();
    for (scope, (qualifier, name)) in names {
        let meant = aliases.iter().filter(|(alias, _)| qualifier.is_some_and(|it| it.eq_ignore_ascii_case(alias)));
        let (own, outer): (Vec<_>, Vec<_>) = meant.map(|it| it.1).partition(|it| scopes[scope].contains(it));
        let tables = match qualifier {
            None => &scopes[scope],
            Some(_) if own.is_empty() => &outer,
            Some(_) => &own,
        };
        columns.extend(tables.iter().map(|table| (*table, name)));
    }
    columns.into_iter().map(|(table, name)| (table.clone(), name.to_owned())).collect()
}

fn reference<'t>(tokens: &'t [Token], at: usize) -> Option<(Option<&'t str>, &'t str)> {
    let (token, before) = (&tokens[at], |back: usize| tokens.get(at.checked_sub(back)?));
    let follows = |words| before(1).is_some_and(|it| it.is_any(words));
    let qualifier = before(2).filter(|it| follows(".") && it.is_name()).map(|it| &*it.text);
    if token.is(ALL_COLUMNS) {
        return follows("SELECT DISTINCT RETURNING , .").then_some((qualifier, ALL_COLUMNS));
    }
    let is_other = !token.is_name()
        || qualifier.is_none() && KEYWORDS.has(token)
        || token.text.contains(HOLE)
        || follows("AS : ::")
        || tokens.get(at + 1).is_some_and(|it| it.is_any(". ("));
    (!is_other).then_some((qualifier, &token.text))
}
