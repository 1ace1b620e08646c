//! Parsers recurse without a bound, and so does dropping a tree, so a text is measured before it is parsed.

use crate::{Refusal, brackets};

/// About twice the most stack that an optimised parser takes for an opening bracket, and for a word or an operator.
const BRACKET_STACK_BYTES: usize = 4 << 10;
const TOKEN_STACK_BYTES: usize = 1 << 10;
/// For lowering, which begins when the parser is done.
const BASE_STACK_BYTES: usize = 7 << 20;

/// Runs a parse of `text` on a stack that it cannot overflow.
pub(crate) fn guarded<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> Result<T, Refusal> {
    guarded_times(1, text, parse)
}

/// The same for a parser that takes `factor` times as much stack.
pub(crate) fn guarded_times<T: Send>(
    factor: usize,
    text: &str,
    parse: impl FnOnce() -> T + Send,
) -> Result<T, Refusal> {
    if brackets::nest_too_deeply(text) {
        return Err(Refusal::TooDeep);
    }
    let left = stacker::remaining_stack().unwrap_or(0).saturating_sub(1 << 20);
    if text.len().saturating_mul(BRACKET_STACK_BYTES * factor) < left {
        return Ok(parse());
    }
    let needed = most_stack(text.as_bytes()).saturating_mul(factor);
    if needed < left {
        return Ok(parse());
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(needed.saturating_add(BASE_STACK_BYTES));
        let running = thread.spawn_scoped(scope, parse).map_err(|_| Refusal::NoParser)?;
        Ok(running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// As if every token stood inside the one before. That holds wherever strings, comments and markup begin and end, which
/// only a parser can tell. Stack that is not used costs nothing but addresses.
fn most_stack(text: &[u8]) -> usize {
    let pairs = [&b' '].into_iter().chain(text).zip(text);
    let stack = |(before, byte): (&u8, &u8)| STACK_BYTES[usize::from(before.is_ascii_alphabetic())][usize::from(*byte)];
    pairs.map(|pair| u64::from(stack(pair))).sum::<u64>().try_into().unwrap_or(usize::MAX)
}

/// For each byte: after one that is no letter, and after a letter.
static STACK_BYTES: [[u16; 256]; 2] = {
    let (mut table, mut byte) = ([[0; 256]; 2], 0u8);
    while byte.is_ascii() {
        let stack = match byte {
            b'(' | b'[' | b'{' | b'<' => BRACKET_STACK_BYTES,
            b')' | b']' | b'}' | b',' | b';' | b'"' | b'\'' | b'_' => 0,
            _ if byte.is_ascii_punctuation() => TOKEN_STACK_BYTES,
            _ => 0,
        };
        // Keywords are in lower case.
        table[0][byte as usize] = if byte.is_ascii_lowercase() { TOKEN_STACK_BYTES } else { stack } as u16;
        table[1][byte as usize] = stack as u16;
        byte += 1;
    }
    table
};
