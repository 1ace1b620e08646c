//! oxc backtracks without a bound, so a text is measured before it is parsed.

use crate::brackets::{self, is_word};
use crate::{Refusal, stack};

/// How many guesses of oxc may be open at once. After a wrong one it reads all inside it again.
const MAX_OPEN_GUESSES: usize = 64;
/// A guess that leads from a type back into an expression doubles the work, and so counts for more.
const DOUBLING_GUESS: usize = 4;

/// Runs a parse of `text` that ends in time, on a stack that it cannot overflow.
pub(super) fn guarded<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> Result<T, Refusal> {
    if needs_too_many_guesses(text.as_bytes()) {
        return Err(Refusal::TooDeep);
    }
    stack::guarded(text, parse)
}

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
