//! Cuts a script into statements, as a database's own client does.

use super::lexer::{Kind, Lexer, Token};

/// A longer statement is refused, unless it is long only by the rows or values that it lists.
pub(super) const MAX_TOKENS: usize = 250_000;
/// Beyond this, the further items of a list of values are dropped as they come: they name no table.
const LISTED_TOKENS: usize = 4_000;

/// Of a statement that is too long, only the first [`MAX_TOKENS`] and one more.
pub(super) fn statements(text: &str, first_line: u32) -> impl Iterator<Item = Vec<Token<'_>>> {
    let mut lexer = Lexer::new(text, first_line);
    std::iter::from_fn(move || next_statement(&mut lexer))
}

fn next_statement<'a>(lexer: &mut Lexer<'a>) -> Option<Vec<Token<'a>>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut lists = Lists::default();
    let mut open_blocks = 0;
    let mut counted = 0;
    while let Some(token) = lexer.next() {
        if tokens.is_empty() && token.is("DELIMITER") {
            lexer.read_delimiter();
        } else if token.kind != Kind::Delimiter {
            if tokens.len() <= MAX_TOKENS {
                tokens.push(token);
                lists.shorten(&mut tokens);
            }
        } else if !tokens.is_empty() {
            if token.text != ";" || tokens.len() > MAX_TOKENS || lexer.has_own_delimiter() || !is_routine(&tokens) {
                break;
            }
            open_blocks += block_balance(&tokens[counted..]);
            counted = tokens.len();
            if open_blocks <= 0 {
                break;
            }
        }
    }
    if tokens.first()?.is("COPY") && tokens.windows(2).any(|pair| pair[0].is("FROM") && pair[1].is("stdin")) {
        lexer.skip_copy_data();
    }
    Some(tokens)
}

/// Follows the brackets of a statement, to tell a list of values from one that holds a query.
#[derive(Default)]
struct Lists {
    open: Vec<usize>,
    last_query: usize,
}

impl Lists {
    /// Drops the item that the last token ends, if it follows another of its kind in a long query or change of rows.
    fn shorten(&mut self, tokens: &mut Vec<Token>) {
        let end = tokens.len() - 1;
        let is_value = |token: &Token| matches!(token.kind, Kind::Text | Kind::Number);
        let start = match &tokens[end] {
            last if is_value(last) => Some(end).filter(|_| end >= 2 && is_value(&tokens[end - 2])),
            last if last.is(")") => {
                self.open.pop().filter(|at| *at >= 2 && *at > self.last_query && tokens[at - 2].is(")"))
            }
            last => {
                self.open.extend(last.is("(").then_some(end));
                self.last_query = if last.is("SELECT") || last.is("JOIN") { end } else { self.last_query };
                None
            }
        };
        let is_about_rows = || tokens[0].is_any("INSERT REPLACE UPSERT UPDATE DELETE MERGE SELECT WITH");
        if let Some(start) = start.filter(|start| end > LISTED_TOKENS && tokens[start - 1].is(",") && is_about_rows()) {
            tokens.truncate(start - 1);
        }
    }
}

/// A routine's body holds semicolons of its own.
fn is_routine(tokens: &[Token]) -> bool {
    const ROUTINES: &str = "FUNCTION PROCEDURE PROC TRIGGER EVENT";
    let object = tokens.iter().take(12).find(|token| token.is_any(ROUTINES) || token.is_any("TABLE VIEW INDEX TYPE"));
    tokens[0].is_any("CREATE ALTER") && object.is_some_and(|object| object.is_any(ROUTINES))
}

fn block_balance(tokens: &[Token]) -> isize {
    let change = |(at, token): (usize, &Token)| {
        let follows = |words| at > 0 && tokens[at - 1].is_any(words);
        let precedes = |words| tokens.get(at + 1).is_some_and(|next| next.is_any(words));
        if token.is_any("BEGIN CASE") && !follows("END .") && !precedes("TRAN TRANSACTION") {
            1
        } else {
            -isize::from(token.is("END") && !follows(".") && !precedes("IF LOOP WHILE REPEAT"))
        }
    };
    tokens.iter().enumerate().map(change).sum()
}
