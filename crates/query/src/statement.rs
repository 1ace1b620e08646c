//! A statement that has been checked, and what can be told of it without a graph.

use std::collections::BTreeSet;
use std::mem::take;

use cr_graph::{EdgeType, Label};
use cr_grounding::{FactKind, Quality, Source};
use sqlparser::dialect::SQLiteDialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::database::{Database, ignores_case};
use crate::{Error, SyntaxError, views::USES};

/// How a statement that changes something starts. SQLite would first complain of a table that is not there.
const CHANGES: &str = "alter analyze attach begin commit create delete detach drop end insert pragma reindex release \
    replace rollback savepoint truncate update vacuum";

/// One `SELECT` that names only what the views have.
#[derive(Debug)]
pub struct Statement {
    text: String,
    views: BTreeSet<String>,
    tokens: Vec<Token>,
    comparisons: Vec<Comparison>,
}

/// A column that is compared with a text, as in `label = 'Service'` or `type NOT IN ('READS', 'WRITES')`.
#[derive(Debug)]
pub struct Comparison {
    /// In lower case.
    pub column: String,
    pub value: String,
    pub is_negated: bool,
}

impl Statement {
    pub fn new(text: &str) -> Result<Self, Error> {
        let mut tokens = Tokenizer::new(&SQLiteDialect {}, text).tokenize().unwrap_or_default();
        tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
        if tokens.first().and_then(word).is_some_and(|first| CHANGES.split_whitespace().any(|it| it == first)) {
            return Err(SyntaxError::not_a_select(text).into());
        }
        if let Some(word) = quoted_as_a_name(&tokens) {
            let (quoted, help) = (format!("\"{word}\""), format!("write a text between single quotes: '{word}'"));
            return Err(SyntaxError::at(text, &quoted, format!("{quoted} names a column"), help).into());
        }
        let views = Database::new()?.check(text)?;
        Ok(Self { text: text.to_owned(), views, comparisons: comparisons(&tokens), tokens })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn reads(&self, view: &str) -> bool {
        // SQLite does not report a view whose only columns in use are those of a `USING`.
        self.views.contains(view) || self.tokens.iter().filter_map(word).any(|it| it == view)
    }

    pub fn comparisons(&self) -> &[Comparison] {
        &self.comparisons
    }

    /// Whether every one of its comparisons narrows every row: it is one plain `SELECT` of one view, without `OR`.
    pub fn is_conjunction(&self) -> bool {
        let count = |wanted: &[Keyword]| self.tokens.iter().filter(|it| wanted.iter().any(|key| is(it, *key))).count();
        let others = [Keyword::OR, Keyword::NOT, Keyword::JOIN, Keyword::CASE, Keyword::HAVING];
        let mentions = self.tokens.iter().filter_map(word).filter(|it| self.views.contains(it)).count();
        let selected = self.tokens.split(|it| is(it, Keyword::FROM)).next().unwrap_or_default();
        mentions == 1 && count(&[Keyword::SELECT]) == 1 && count(&others) == 0 && comparisons(selected).is_empty()
    }

    /// Whether a row could get by without a condition on one of these columns, through a `UNION` or an `OR` beside it.
    pub fn has_alternative_to(&self, columns: &[&str]) -> bool {
        // For the text within each pair of parentheses that is open.
        let (mut has_or, mut has_column, mut outer) = (false, false, Vec::new());
        for token in &self.tokens {
            match token {
                Token::LParen => outer.push((take(&mut has_or), take(&mut has_column))),
                Token::RParen => {
                    let (had_or, had_column) = outer.pop().unwrap_or_default();
                    (has_or, has_column) = (had_or, had_column || has_column);
                }
                _ => {
                    has_or |= is(token, Keyword::OR) || is(token, Keyword::UNION);
                    has_column |= word(token).is_some_and(|it| columns.contains(&it.as_str()));
                }
            }
            if has_or && has_column {
                return true;
            }
        }
        false
    }

    /// Each label, edge type, tier or the like that it names, and that no row can have.
    pub fn unknown_words(&self) -> Vec<SyntaxError> {
        let mut errors: Vec<_> = self.comparisons.iter().filter_map(|it| self.unknown_word(it)).collect();
        errors.extend(tier_in_an_order(&self.tokens).map(|tier| {
            let (message, help) = ("`tier` is compared by the alphabet", "compare `rank`, which runs from 1 to 5");
            SyntaxError::at(&self.text, &format!("'{tier}'"), message.to_owned(), help.to_owned())
        }));
        errors
    }

    fn unknown_word(&self, Comparison { column, value, .. }: &Comparison) -> Option<SyntaxError> {
        let (noun, choices) = vocabulary(column)?;
        let reads_any = |views: &[&str]| views.iter().any(|view| self.reads(view));
        if column == "type" && reads_any(&["json_each", "json_tree"]) {
            return None;
        }
        let error = |message, help| Some(SyntaxError::at(&self.text, &format!("'{value}'"), message, help));
        let is_value = |it: &str| if ignores_case(column) { it.eq_ignore_ascii_case(value) } else { it == value };
        if !choices.iter().any(|it| is_value(it)) {
            let help = match value.parse::<Quality>() {
                Ok(tier) if column == "tier" => format!("write '{tier}'"),
                _ => cr_config::advice(value, &choices),
            };
            return error(format!("there is no {noun} `{value}`"), help);
        }
        let is_of_a_use =
            column == "type" && reads_any(&["uses", "reaches"]) && !reads_any(&["edges", "witnesses", "history"]);
        if is_of_a_use && !USES.iter().any(|it| is_value(it.as_str())) {
            let view = if is_value(EdgeType::DependsOn.as_str()) { "dependencies" } else { "edges" };
            return error(format!("no row of `uses` or `reaches` has the type `{value}`"), format!("ask `{view}`"));
        }
        None
    }
}

fn vocabulary(column: &str) -> Option<(&'static str, Vec<&'static str>)> {
    Some(match column {
        "label" | "entry_label" => ("label", Label::ALL.iter().map(|it| it.as_str()).collect()),
        "type" => ("edge type", EdgeType::ALL.iter().map(|it| it.as_str()).collect()),
        "tier" => ("tier", Quality::ALL.map(Quality::as_str).into()),
        "source" => ("source", Source::ALL.map(Source::as_str).into()),
        "auth" => ("value of `auth`", vec!["required", "none", "unknown"]),
        "via" => ("value of `via`", vec!["http", "grpc", "graphql", "rpc", "message", "data"]),
        "part" => ("value of `part`", vec!["column", "payload", "request", "response"]),
        "hides" => {
            ("value of `hides`", FactKind::ALL.iter().chain([&FactKind::Owners]).map(|it| it.as_str()).collect())
        }
        _ => return None,
    })
}

/// `tier >= 'high'` leaves out `exact`, and takes `speculative`.
fn tier_in_an_order(tokens: &[Token]) -> Option<&str> {
    tokens.windows(3).find_map(|three| match three {
        [column, Token::Lt | Token::LtEq | Token::Gt | Token::GtEq, Token::SingleQuotedString(tier)] => {
            (word(column)? == "tier").then_some(tier.as_str())
        }
        _ => None,
    })
}

/// `label = "Service"` compares two columns, and finds nothing.
fn quoted_as_a_name(tokens: &[Token]) -> Option<&str> {
    tokens.windows(3).find_map(|three| {
        let [column, Token::Eq | Token::Neq, Token::Word(value)] = three else { return None };
        let (_, choices) = vocabulary(&word(column)?).filter(|_| value.quote_style == Some('"'))?;
        choices.contains(&value.value.as_str()).then_some(value.value.as_str())
    })
}

/// A name that the statement gives to something of its own may hold anything.
fn comparisons(tokens: &[Token]) -> Vec<Comparison> {
    let aliases = tokens.windows(2).filter(|pair| is(&pair[0], Keyword::AS)).filter_map(|pair| word(&pair[1]));
    let (aliases, mut found): (BTreeSet<_>, _) = (aliases.collect(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let Some(column) = word(token).filter(|it| !aliases.contains(it)) else { continue };
        let (is_negated, rest) = match &tokens[at + 1..] {
            [first, second, rest @ ..] if is(first, Keyword::IS) && is(second, Keyword::NOT) => (true, rest),
            [first, second, rest @ ..] if is(first, Keyword::NOT) && is(second, Keyword::IN) => (true, rest),
            [Token::Neq, rest @ ..] => (true, rest),
            [Token::Eq | Token::DoubleEq, rest @ ..] => (false, rest),
            [first, rest @ ..] if is(first, Keyword::IS) || is(first, Keyword::IN) => (false, rest),
            _ => continue,
        };
        let values = match rest {
            [Token::LParen, list @ ..] => list.split(|it| *it == Token::RParen).next().unwrap_or_default(),
            [_, Token::StringConcat, ..] | [] => continue,
            _ => &rest[..1],
        };
        if values.iter().all(|it| matches!(it, Token::SingleQuotedString(_) | Token::Comma)) {
            found.extend(values.iter().filter_map(|it| match it {
                Token::SingleQuotedString(value) => {
                    Some(Comparison { column: column.clone(), value: value.clone(), is_negated })
                }
                _ => None,
            }));
        }
    }
    found
}

fn word(token: &Token) -> Option<String> {
    if let Token::Word(word) = token { Some(word.value.to_lowercase()) } else { None }
}

fn is(token: &Token, keyword: Keyword) -> bool {
    matches!(token, Token::Word(word) if word.keyword == keyword)
}
