//! A statement that has been checked, and what can be told of it without a graph.

use std::collections::BTreeSet;

use cr_graph::{EdgeType, Label};
use cr_grounding::{Quality, Source};
use sqlparser::dialect::SQLiteDialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::{Error, SyntaxError, database::Database};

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
        self.views.len() == 1 && count(&[Keyword::SELECT]) == 1 && count(&others) == 0
    }

    /// Each label, edge type, tier or the like that it names, and that there is not.
    pub fn unknown_words(&self) -> Vec<SyntaxError> {
        let unknown = |Comparison { column, value, .. }: &Comparison| {
            let (noun, choices) = vocabulary(column)?;
            let is_own = column == "type" && (self.reads("json_each") || self.reads("json_tree"));
            let is_known = choices.iter().any(|it| match column.as_str() {
                "auth" | "via" => it == value,
                _ => it.eq_ignore_ascii_case(value),
            });
            if is_own || is_known {
                return None;
            }
            let help = match value.parse::<Quality>() {
                Ok(tier) if column == "tier" => format!("write '{tier}'"),
                _ => cr_config::advice(value, &choices),
            };
            Some(SyntaxError::at(&self.text, &format!("'{value}'"), format!("there is no {noun} `{value}`"), help))
        };
        self.comparisons.iter().filter_map(unknown).collect()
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
        _ => return None,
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
