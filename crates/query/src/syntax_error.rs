//! What is wrong with a statement, where, and what was probably meant.

use std::fmt;

use cr_config::{advice, nearest};
use rusqlite::{Error as SqlError, ErrorCode};

use crate::VIEWS;

const KEYWORDS: &str = "SELECT DISTINCT FROM WHERE JOIN LEFT USING GROUP ORDER HAVING LIMIT UNION WITH EXISTS LIKE";
/// Of the line on either side of the place.
const SHOWN: usize = 60;

#[derive(Debug, thiserror::Error)]
pub struct SyntaxError {
    pub message: String,
    /// In the statement, from 1.
    pub line: usize,
    pub column: usize,
    pub help: String,
    before: String,
    after: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { message, line, column, help, before, after } = self;
        let indent = " ".repeat(before.chars().count());
        write!(
            out,
            "{message}\n  --> line {line}, column {column} of the statement\n  | {before}{after}\n  | {indent}^"
        )?;
        write!(out, "\n  help: {help}")
    }
}

impl SyntaxError {
    pub(crate) fn of(sql: &str, error: SqlError) -> Self {
        let (message, offset) = match error {
            _ if error.sqlite_error_code() == Some(ErrorCode::AuthorizationForStatementDenied) => {
                return Self::not_a_select(sql);
            }
            SqlError::MultipleStatement => {
                return Self::at(sql, ";", "there is more than one statement".into(), "give one SELECT".into());
            }
            SqlError::Empty => return Self::new(sql, 0, "the statement is empty".into(), EXAMPLE.into()),
            // An offset may be into what follows a first statement.
            SqlError::SqlInputError { msg, offset, sql: rest, .. } => {
                (msg, usize::try_from(offset).ok().map(|at| at + sql.len().saturating_sub(rest.len())))
            }
            other => (other.to_string(), None),
        };
        let named = message.split_once(": ").map(|(_, name)| name.split(" - ").next().unwrap_or(name));
        let found = named.and_then(|name| sql.to_ascii_lowercase().find(&name.to_ascii_lowercase()));
        let at_end = message.starts_with("incomplete").then_some(sql.trim_end().len());
        let offset = at_end.or(offset).or(found).filter(|at| sql.is_char_boundary(*at)).unwrap_or(0);
        let help = help(sql, offset, &message, named.unwrap_or_default());
        Self::new(sql, offset, message, help)
    }

    pub(crate) fn not_a_select(sql: &str) -> Self {
        let message = "only a SELECT is allowed: the graph is read-only here, and no file can be attached";
        Self::new(sql, sql.len() - sql.trim_start().len(), message.into(), EXAMPLE.into())
    }

    pub(crate) fn parameter(sql: &str, name: &str) -> Self {
        Self::at(sql, name, format!("the parameter `{name}` has no value"), "write the value in its place".into())
    }

    /// Points at the first place where `text` stands.
    pub(crate) fn at(sql: &str, text: &str, message: String, help: String) -> Self {
        Self::new(sql, sql.find(text).unwrap_or(0), message, help)
    }

    fn new(sql: &str, offset: usize, message: String, help: String) -> Self {
        let (head, tail) = sql.split_at(offset);
        let before: Vec<_> = head.rsplit('\n').next().unwrap_or_default().replace('\t', " ").chars().collect();
        Self {
            message,
            line: head.matches('\n').count() + 1,
            column: before.len() + 1,
            help,
            before: before[before.len().saturating_sub(SHOWN)..].iter().collect(),
            after: tail.lines().next().unwrap_or_default().replace('\t', " ").chars().take(SHOWN).collect(),
        }
    }
}

const EXAMPLE: &str = "write, for example, SELECT name, tier FROM services; `cr query --views` lists what there is";

fn help(sql: &str, offset: usize, message: &str, named: &str) -> String {
    let words = |text: &'_ str| -> Vec<String> {
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty());
        words.map(str::to_lowercase).collect()
    };
    if sql[offset..].starts_with(['‘', '’', '“', '”', '"']) && !message.starts_with("no such table") {
        return "write a text between plain single quotes, as in 'orders'".to_owned();
    }
    if message.starts_with("no such table") {
        return advice(named, &VIEWS.iter().map(|view| view.name).collect::<Vec<_>>());
    }
    if message.starts_with("no such column") {
        let (column, all_words) = (named.rsplit('.').next().unwrap_or(named), words(sql));
        let (read, others): (Vec<_>, Vec<_>) =
            VIEWS.iter().partition(|it| all_words.iter().any(|word| word == it.name));
        let mut columns: Vec<_> = read.iter().flat_map(|view| view.columns()).filter(|it| *it != column).collect();
        columns.sort();
        columns.dedup();
        let is_there = |view: &&&crate::View| view.columns().any(|it| it == column);
        let having: Vec<_> = read.iter().chain(&others).filter(is_there).map(|view| view.name).collect();
        return match &having[..] {
            [] if column == "quality" => "did you mean `tier`?".to_owned(),
            [] if columns.is_empty() => EXAMPLE.to_owned(),
            [] => advice(column, &columns),
            _ => format!("`{column}` is a column of {}", having.join(", ")),
        };
    }
    if message.starts_with("ambiguous column") {
        return "put its view's name or alias before it, as in nodes.name".to_owned();
    }
    // In `SELECT name FORM nodes`, FORM passes for an alias, and the error is at the word after it.
    let suspects = [words(&sql[offset..]).into_iter().next(), words(&sql[..offset]).pop()];
    let meant = |word: String| nearest(&word, KEYWORDS.split(' ')).filter(|it| !it.eq_ignore_ascii_case(&word));
    let is_name = |word: &String| VIEWS.iter().any(|it| it.name == word || it.columns().any(|it| it == word));
    let suspects = suspects.into_iter().flatten().filter(|it| message.contains("syntax error") && !is_name(it));
    match suspects.filter_map(meant).next() {
        Some(keyword) => format!("did you mean `{keyword}`?"),
        None => "the dialect is SQLite's, and `cr query --views` lists the views".to_owned(),
    }
}
