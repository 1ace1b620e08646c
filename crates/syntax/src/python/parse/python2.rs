//! Python 2, which the parser rejects, overwritten with Python 3 of the same length.

use ruff_python_ast::StringFlags;
use ruff_python_ast::token::{Token, TokenKind as T};
use ruff_text_size::{Ranged, TextRange};

/// What a comma or a bracket means at one level of brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Plain,
    List,
    Parameters,
    LambdaParameters,
    /// After the `for` of a list comprehension, and after its `in`.
    Target,
    Iterable,
}

/// Nothing if there is no Python 2 in the text.
pub(super) fn mask(source: &str, tokens: &[Token]) -> Option<String> {
    let code: Vec<_> = tokens.iter().filter(|token| !token.kind().is_trivia()).collect();
    let mut mask = source.as_bytes().to_vec();
    mask_tokens(source, &code, &mut mask);
    mask_tuples(&code, &mut mask);
    String::from_utf8(mask).ok().filter(|mask| mask != source)
}

fn mask_tokens(source: &str, code: &[&Token], mask: &mut [u8]) {
    let (mut previous, mut in_backticks) = (T::Newline, false);
    for (token, next) in code.iter().zip(code.iter().skip(1)) {
        let (range, text, next_text) = (token.range(), &source[token.range()], &source[next.range()]);
        let is_joined = token.end() == next.start();
        match (token.kind(), text) {
            // What remains is a tuple of the operands.
            (T::Name, "print" | "exec")
                if matches!(previous, T::Newline | T::Indent | T::Dedent | T::Semi | T::Colon)
                    && next_text.starts_with(|it: char| it.is_alphanumeric() || "_\"'`{~".contains(it)) =>
            {
                overwrite(mask, range, b"0,");
            }
            (T::Async, _) if !matches!(next.kind(), T::Def | T::For | T::With) => overwrite(mask, range, b"_sync"),
            (T::Await, _)
                if matches!(previous, T::Dot | T::Def)
                    || next_text.starts_with(['=', ',', '.', ')', ':', '\r', '\n']) =>
            {
                overwrite(mask, range, b"_wait");
            }
            (T::Less, _) if is_joined && next.kind() == T::Greater => overwrite(mask, range.cover(next.range()), b"!="),
            (T::Unknown, "`") => {
                in_backticks = !in_backticks;
                overwrite(mask, range, if in_backticks { b"~" } else { b"" });
            }
            // `0755` and `10L`.
            (T::Int | T::Unknown, _) if text.starts_with(|it: char| it.is_ascii_digit()) => {
                if text.bytes().all(|byte| byte.is_ascii_digit()) {
                    mask[range.start().to_usize()] = b'1';
                }
                if is_joined && matches!(next_text, "l" | "L") {
                    overwrite(mask, next.range(), b"");
                }
            }
            // Its escapes, its letters and the prefix of its neighbour were all free.
            (T::String, _) if let Some(flags) = token.string_flags().filter(|flags| !flags.is_unclosed()) => {
                let (mut start, end) = (range.start().to_usize(), range.end().to_usize());
                if previous == T::Name
                    && source.get(start.saturating_sub(2)..start).is_some_and(|it| it.eq_ignore_ascii_case("ur"))
                {
                    start -= 2;
                }
                mask[start..end].fill(b' ');
                [mask[start], mask[end - 1]] = [flags.quote_str().as_bytes()[0]; 2];
            }
            _ => {}
        }
        previous = token.kind();
    }
}

/// A parameter that is a tuple becomes a name, and the commas of `[a for a in b, c]` become comparisons.
fn mask_tuples(code: &[&Token], mask: &mut [u8]) {
    let (mut context, mut open) = (Context::Plain, Vec::new());
    for (position, token) in code.iter().enumerate() {
        let kind_before = |distance: usize| position.checked_sub(distance).map(|it| code[it].kind());
        match (token.kind(), context) {
            (T::Lpar | T::Lsqb | T::Lbrace, _) => {
                let is_parameter = matches!(context, Context::Parameters | Context::LambdaParameters)
                    && matches!(kind_before(1), Some(T::Lpar | T::Comma | T::Lambda));
                open.push((context, is_parameter.then(|| token.range())));
                context = match token.kind() {
                    T::Lpar if kind_before(2) == Some(T::Def) => Context::Parameters,
                    T::Lsqb => Context::List,
                    _ => Context::Plain,
                };
            }
            (T::Rpar | T::Rsqb | T::Rbrace, _) => {
                let (outer, parameter) = open.pop().unwrap_or((Context::Plain, None));
                if let Some(opener) = parameter {
                    overwrite(mask, opener.cover(token.range()), b"_");
                }
                context = outer;
            }
            (T::Newline, _) => (context, open) = (Context::Plain, Vec::new()),
            (T::Lambda, _) => context = Context::LambdaParameters,
            (T::Colon, Context::LambdaParameters) => context = Context::Plain,
            (T::For, Context::List | Context::Iterable) => context = Context::Target,
            (T::In, Context::Target) => context = Context::Iterable,
            (T::Comma, Context::Iterable) if kind_before(1) != Some(T::Comma) => overwrite(mask, token.range(), b"<"),
            _ => {}
        }
    }
}

/// Spaces make up the length.
fn overwrite(mask: &mut [u8], range: TextRange, with: &[u8]) {
    let place = &mut mask[range.start().to_usize()..range.end().to_usize()];
    place.iter_mut().zip(with.iter().chain(std::iter::repeat(&b' '))).for_each(|(old, new)| *old = *new);
}
