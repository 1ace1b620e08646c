//! oxc recurses and backtracks without a bound, so a text is measured before it is parsed.

use crate::Refusal;
use crate::brackets::{self, is_word};

/// About twice the most stack that an optimised oxc takes for an opening bracket, and for a word or an operator.
const BRACKET_STACK_BYTES: usize = 4 << 10;
const TOKEN_STACK_BYTES: usize = 1 << 10;
/// For lowering, which begins when oxc is done.
const BASE_STACK_BYTES: usize = 7 << 20;
/// How many guesses of oxc may be open at once. After a wrong one it reads all inside it again.
const MAX_OPEN_GUESSES: usize = 64;
/// A guess that leads from a type back into an expression doubles the work, and so counts for more.
const DOUBLING_GUESS: usize = 4;

/// Runs a parse of `text` on a stack that it cannot overflow.
pub(super) fn guarded<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> Result<T, Refusal> {
    if brackets::nest_too_deeply(text) || needs_too_many_guesses(text.as_bytes()) {
        return Err(Refusal::TooDeep);
    }
    let left = stacker::remaining_stack().unwrap_or(0).saturating_sub(1 << 20);
    if text.len().saturating_mul(BRACKET_STACK_BYTES) < left {
        return Ok(parse());
    }
    let needed = most_stack(text.as_bytes());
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

/// oxc guesses that `a<b` begins type arguments, and `(a =` the parameters of an arrow function.
fn needs_too_many_guesses(text: &[u8]) -> bool {
    // Each opener, with the guesses that are open inside it.
    let (mut open, mut at) = (Vec::<(u8, usize)>::new(), 0);
    while let Some(offset) = text.get(at..).and_then(|rest| rest.iter().position(|it| IS_SIGN[usize::from(*it)])) {
        at += offset;
        let (rest, guesses) = (&text[at..], open.last().map_or(0, |(_, guesses)| *guesses));
        if guesses > MAX_OPEN_GUESSES {
            return true;
        }
        let mut drop_angles = || while open.pop_if(|(opener, _)| *opener == b'<').is_some() {};
        at += match rest {
            [b'\\', ..] | [b'<', b'<' | b'=' | b'/', ..] | [b'=', b'>', ..] => 2,
            [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2),
            [b'"' | b'\'', ..] => brackets::quoted(rest, false),
            _ => {
                match rest[0] {
                    b'(' | b'[' | b'{' | b'<' => open.push((rest[0], guesses + guesses_at(rest))),
                    b')' | b']' | b'}' => {
                        drop_angles();
                        open.pop();
                    }
                    b';' | b'=' | b'?' => drop_angles(),
                    b'>' => drop(open.pop_if(|(opener, _)| *opener == b'<')),
                    _ => {}
                }
                1
            }
        };
    }
    false
}

static IS_SIGN: [bool; 256] = {
    let (mut table, mut signs) = ([false; 256], b"()[]{}<>;=?/\\\"'".as_slice());
    while let [sign, rest @ ..] = signs {
        (table[*sign as usize], signs) = (true, rest);
    }
    table
};

fn guesses_at(text: &[u8]) -> usize {
    let has_default = |text: &[u8]| {
        let text = text.trim_ascii_start();
        let after_name = text[text.iter().take_while(|byte| is_word(**byte)).count()..].trim_ascii_start();
        matches!(after_name, [b'=', next, ..] if !b"=>".contains(next))
    };
    match (text[0], text[1..].trim_ascii_start()) {
        (b'<', _) => 1,
        (b'{', [b'[', ..]) => DOUBLING_GUESS,
        (b'(', [b'[' | b'{', inner @ ..]) if has_default(inner) => DOUBLING_GUESS,
        (b'(', inner) => usize::from(has_default(inner)),
        _ => 0,
    }
}
