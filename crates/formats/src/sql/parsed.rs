//! The tables of a query or a change of rows, from its syntax tree.

use std::ops::ControlFlow;
use std::ptr;

use sqlparser::ast::{
    AssignmentTarget, Delete, FromTable, ObjectName, Query, SetExpr, Statement, TableFactor, TableObject,
    TableWithJoins, Update, UpdateTableFromKind, Visit, Visitor,
};
use sqlparser::dialect::{
    ClickHouseDialect, Dialect, GenericDialect, MsSqlDialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect,
};
use sqlparser::parser::{Parser, ParserError};

use super::lexer::{Kind, Token, Words};
use super::targets::{self, Relation, Role};
use super::{Effect, HOLE, TableName};

/// Beyond these the parser's backtracking and the depth of its tree are not worth it.
const MAX_TOKENS: usize = 2000;
const MAX_NESTING: i32 = 8;

pub(super) fn read(tokens: &[Token]) -> Option<Vec<Effect>> {
    let text = portable_text(tokens);
    let mut attempts = dialects(tokens).into_iter().map(|dialect| Parser::parse_sql(dialect, &text));
    // No dialect reads a hole where a clause belongs.
    let is_at_hole = |error: &ParserError| error.to_string().contains(&format!("found: {HOLE}"));
    let statements = attempts.find(|it| it.as_ref().err().is_none_or(is_at_hole))?.ok()?;
    let mut tables = Tables::default();
    let _ = statements.visit(&mut tables);
    Some(tables.effects)
}

pub(super) fn is_worth_parsing(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let is_shallow = |token: &Token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth <= MAX_NESTING
    };
    // The rows of a dump name no table but the first.
    let is_plain_insert =
        || tokens.first().is_some_and(|it| it.is("INSERT")) && !tokens.iter().any(|it| it.is("SELECT"));
    // Most dialects would take `ARRAY` for an alias, and the array for a table.
    let joins_array = || tokens.windows(2).any(|pair| pair[0].is("ARRAY") && pair[1].is("JOIN"));
    tokens.len() <= MAX_TOKENS && !is_plain_insert() && !joins_array() && tokens.iter().all(is_shallow)
}

fn dialects(tokens: &[Token]) -> Vec<&'static dyn Dialect> {
    const HINTS: &[(Words, &dyn Dialect)] = &[
        (Words::new(&["DUPLICATE STRAIGHT_JOIN FORCE SEPARATOR REGEXP"]), &MySqlDialect {}),
        (Words::new(&["GLOB INDEXED"]), &SQLiteDialect {}),
        (Words::new(&["FINAL PREWHERE SETTINGS FORMAT"]), &ClickHouseDialect {}),
        (Words::new(&["TOP NOLOCK OUTPUT APPLY"]), &MsSqlDialect {}),
    ];
    let hinted = HINTS.iter().filter(|(words, _)| tokens.iter().any(|token| words.has(token)));
    hinted.map(|(_, dialect)| *dialect).chain([&PostgreSqlDialect {} as &dyn Dialect, &GenericDialect {}]).collect()
}

/// One way of quoting, no contents in strings, and no modifier that could be taken for a table.
fn portable_text(tokens: &[Token]) -> String {
    static MODIFIERS: Words = Words::new(&["ONLY IGNORE LOW_PRIORITY QUICK"]);
    let mut text = String::with_capacity(tokens.len() * 8);
    let mut previous: Option<&Token> = None;
    for token in tokens {
        let follows = |words| previous.is_some_and(|previous| previous.is_any(words));
        match token.kind {
            Kind::Word if MODIFIERS.has(token) && follows("FROM JOIN UPDATE DELETE INTO") => {
                continue;
            }
            Kind::Word if token.is(HOLE) && follows("IN VALUES") => text.extend(["(", HOLE, ")"]),
            Kind::Text => text.push_str("'x'"),
            Kind::Quoted => text.extend(["\"", &token.text.replace('"', "\"\""), "\""]),
            _ if token.is(".") => text.truncate(text.trim_end().len()),
            _ => text.push_str(&token.text),
        }
        text.push(if token.is(".") { '.' } else { ' ' });
        previous = Some(token);
    }
    text
}

#[derive(Default)]
struct Tables {
    effects: Vec<Effect>,
    /// The common table expressions of each open query. One is in force once it no longer waits for its own body.
    scopes: Vec<Vec<(String, Option<*const Query>)>>,
    roles: Vec<(*const TableFactor, Role)>,
}

impl Visitor for Tables {
    type Break = ();

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        let names = query.with.iter().flat_map(|with| {
            with.cte_tables.iter().map(|cte| {
                // SQLite and SQL Server recurse without the keyword.
                let may_recurse = with.recursive || matches!(*cte.query.body, SetExpr::SetOperation { .. });
                (cte.alias.name.value.clone(), (!may_recurse).then_some(ptr::from_ref(&*cte.query)))
            })
        });
        self.scopes.push(names.collect());
        ControlFlow::Continue(())
    }

    fn post_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        self.scopes.pop();
        for (_, awaited) in self.scopes.iter_mut().flatten() {
            awaited.take_if(|body| ptr::eq(*body, query));
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<()> {
        match statement {
            Statement::Insert(insert) => {
                if let TableObject::TableName(name) = &insert.table {
                    self.effects.extend(table_name(name).map(Effect::Write));
                }
            }
            Statement::Update(update) => self.update(update),
            Statement::Delete(delete) => self.delete(delete),
            Statement::Merge(merge) => self.roles.push((&merge.table, Role::Target)),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
        if let Some(Relation { table, .. }) = relation(factor) {
            let mut in_force = self.scopes.iter().flatten().filter(|(_, awaited)| awaited.is_none());
            let is_cte = table.schema.is_none() && in_force.any(|(name, _)| name.eq_ignore_ascii_case(&table.name));
            match self.roles.iter().find(|(other, _)| ptr::eq(*other, factor)).map_or(Role::Source, |(_, role)| *role) {
                Role::Target if !is_cte => self.effects.push(Effect::Write(table)),
                Role::Source if !is_cte => self.effects.push(Effect::Read(table)),
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }
}

impl Tables {
    fn update(&mut self, update: &Update) {
        let from = update.from.iter().flat_map(|from| match from {
            UpdateTableFromKind::BeforeSet(tables) | UpdateTableFromKind::AfterSet(tables) => tables,
        });
        let qualifiers = update.assignments.iter().map(|assignment| match &assignment.target {
            AssignmentTarget::ColumnName(column) => table_name(column)?.schema,
            AssignmentTarget::Tuple(_) => None,
        });
        self.assign_roles([&update.table].into_iter().chain(from), &qualifiers.collect::<Vec<_>>());
    }

    fn delete(&mut self, delete: &Delete) {
        let (FromTable::WithFromKeyword(from) | FromTable::WithoutKeyword(from)) = &delete.from;
        let named: Vec<_> = delete.tables.iter().map(|name| Some(table_name(name)?.name)).collect();
        self.assign_roles(from.iter().chain(delete.using.iter().flatten()), &named);
    }

    fn assign_roles<'a>(&mut self, list: impl Iterator<Item = &'a TableWithJoins>, named: &[Option<String>]) {
        let factors = list.flat_map(|it| [&it.relation].into_iter().chain(it.joins.iter().map(|join| &join.relation)));
        let (factors, relations): (Vec<_>, Vec<_>) =
            factors.filter_map(|it| Some((ptr::from_ref(it), relation(it)?))).unzip();
        self.roles.extend(factors.into_iter().zip(targets::roles(&relations, named)));
    }
}

fn relation(factor: &TableFactor) -> Option<Relation> {
    let TableFactor::Table { name, alias, args: None, .. } = factor else { return None };
    Some(Relation { table: table_name(name)?, alias: alias.as_ref().map(|alias| alias.name.value.clone()) })
}

fn table_name(name: &ObjectName) -> Option<TableName> {
    TableName::from_parts(name.0.iter().filter_map(|part| Some(part.as_ident()?.value.clone())).collect())
}
