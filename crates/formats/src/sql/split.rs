//! Cuts a script into statements, as a database's own client does.

use super::lexer::{Kind, Lexer, Token};

pub(super) fn statements(text: &str, first_line: u32) -> impl Iterator<Item = Vec<Token<'_>>> {
    let mut lexer = Lexer::new(text, first_line);
    std::iter::from_fn(move || next_statement(&mut lexer))
}

fn next_statement<'a>(lexer: &mut Lexer<'a>) -> Option<Vec<Token<'a>>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open_blocks = 0;
    let mut counted = 0;
    while let Some(token) = lexer.next() {
        if tokens.is_empty() && token.is("DELIMITER") {
            lexer.read_delimiter();
        } else if token.kind != Kind::Delimiter {
            tokens.push(token);
        } else if !tokens.is_empty() {
            if token.text != ";" || lexer.has_own_delimiter() || !is_routine(&tokens) {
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
