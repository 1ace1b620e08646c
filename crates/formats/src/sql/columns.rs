//! The columns that a query names. Without the schema, a bare name counts for each table of its own `SELECT`.

use super::cursor::Cursor;
use super::lexer::{self, Kind, Token, Words};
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
    let found = (0..tokens.len()).filter(|at| !is_keyword(&tokens, *at)).filter_map(|at| reference(&tokens, at));
    found.map(|(qualifier, name)| (qualifier.map(str::to_owned), name.to_owned())).collect()
}

/// Those of one table stand together.
pub(super) fn of_query(tokens: &[Token], effects: &[Effect]) -> Vec<(TableName, String)> {
    // Each scope has its tables, by their effects; `open` has the scope that is current at each depth of brackets.
    let (mut scopes, mut open): (Vec<Vec<usize>>, _) = (vec![Vec::new()], vec![0]);
    let (mut aliases, mut names, mut next, mut is_listing) = (Vec::new(), Vec::new(), 0, false);
    while let Some(token) = tokens.get(next).filter(|_| !effects.is_empty()) {
        let (at, scope, is_keyword) = (next, open.last().copied().unwrap_or_default(), is_keyword(tokens, next));
        let leads_to_table = std::mem::take(&mut is_listing) && symbol(token) == ","
            || is_keyword && token.is_any("FROM JOIN INTO UPDATE USING");
        next += 1;
        match symbol(token) {
            "(" => open.push(scope),
            ")" => open.truncate(open.len().saturating_sub(1).max(1)),
            _ if leads_to_table => {
                let mut sql = Cursor::new(&tokens[next..]);
                let Some(table) = sql.table().and_then(|it| effects.iter().position(|its| its.table().name == it.name))
                else {
                    continue;
                };
                sql.eat("AS");
                let alias = sql.rest.first().filter(|it| it.is_name() && !KEYWORDS.has(it)).map(|it| &*it.text);
                aliases.extend([effects[table].table().name.as_str()].into_iter().chain(alias).map(|it| (it, table)));
                scopes[scope].push(table);
                (next, is_listing) =
                    (tokens.len() - sql.rest.len() + usize::from(alias.is_some()), token.is_any("FROM ,"));
            }
            _ if is_keyword && token.is("SELECT") => {
                open.pop();
                open.push(scopes.len());
                scopes.push(Vec::new());
            }
            _ if is_keyword => {}
            _ => names.extend(reference(tokens, at).map(|it| (scope, it))),
        }
    }
    let mut columns = Vec::new();
    for (scope, (qualifier, name)) in names {
        let Some(qualifier) = qualifier else {
            columns.extend(scopes[scope].iter().map(|table| (*table, name)));
            continue;
        };
        let meant = aliases.iter().filter(|(alias, _)| qualifier.eq_ignore_ascii_case(alias)).map(|it| it.1);
        let own = meant.clone().find(|it| scopes[scope].contains(it));
        columns.extend(meant.filter(|it| own.is_none_or(|own| own == *it)).map(|table| (table, name)));
    }
    columns.sort_unstable();
    columns.dedup();
    columns.into_iter().map(|(table, name)| (effects[table].table().clone(), name.to_owned())).collect()
}

fn symbol<'t>(token: &'t Token) -> &'t str {
    if token.kind == Kind::Symbol { &token.text } else { "" }
}

/// After a dot, any word is a name.
fn is_keyword(tokens: &[Token], at: usize) -> bool {
    tokens[at].kind == Kind::Word && (at == 0 || symbol(&tokens[at - 1]) != ".") && KEYWORDS.has(&tokens[at])
}

/// For a token that is no keyword.
fn reference<'t>(tokens: &'t [Token], at: usize) -> Option<(Option<&'t str>, &'t str)> {
    let (token, before) = (&tokens[at], |back: usize| tokens.get(at.checked_sub(back)?));
    let previous = before(1).map_or("", symbol);
    let qualifier = before(2).filter(|it| previous == "." && it.is_name()).map(|it| &*it.text);
    if !token.is_name() {
        let is_all =
            symbol(token) == ALL_COLUMNS && before(1).is_some_and(|it| it.is_any("SELECT DISTINCT RETURNING , ."));
        return is_all.then_some((qualifier, ALL_COLUMNS));
    }
    let is_other = matches!(previous, ":" | "::")
        || matches!(tokens.get(at + 1).map_or("", symbol), "." | "(")
        || before(1).is_some_and(|it| it.is("AS"))
        || token.text.len() >= HOLE.len() && token.text.contains(HOLE);
    (!is_other).then_some((qualifier, &token.text))
}
