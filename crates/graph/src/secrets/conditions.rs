//! The source of a condition, without the values that it compares.

use super::lexer::{Syntax, literals};
use super::shown::{masked_code, names_setting};
use super::{MASK, Needed, is_secret_name, is_wordy, words_of};

const ENVIRONMENTS: &str = "acceptance beta canary ci debug demo dev develop development e2e integration live local \
    preprod preview prod production qa release review sandbox stage staging test testing uat";
const SWITCHES: &str = "0 1 disable disabled enable enabled f false n no none null off on t true undefined y yes";

/// Whether the value is empty, a plain switch, or the usual name of an environment.
pub fn is_switch(value: &str) -> bool {
    value.is_empty() || ENVIRONMENTS.split(' ').chain(SWITCHES.split(' ')).any(|it| it.eq_ignore_ascii_case(value))
}

/// `condition` may be cut short, also inside a string.
pub fn masked_condition(condition: &str, file: Option<&str>) -> String {
    let found = literals(condition, file.and_then(Syntax::of).unwrap_or(Syntax::Script));
    let (mut kept, mut at, nothing) = (String::new(), 0, Needed::default());
    for literal in found {
        let (before, value) = (&condition[..literal.span.start], &condition[literal.span.clone()]);
        let after = &condition[literal.span.end..];
        // The comparison that it stands in.
        let own = [clause(before, |it, mark| it.rsplit(mark).next()), clause(after, |it, mark| it.split(mark).next())];
        let names = || own.iter().flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let is_environment = |name: &str| {
            let is_table = own.iter().any(|it| [".", "[", "("].iter().any(|mark| it.contains(&[name, mark].concat())));
            !is_table && words_of(name).last().is_some_and(|it| ["ENV", "ENVIRONMENT", "STAGE"].contains(&it.as_str()))
        };
        let is_harmless = is_switch(value) || is_wordy(value) && !value.contains(' ') && names().any(is_environment);
        // A masked regular expression looks like a comment.
        let is_kept = value == "*"
            || !literal.is_comment
                && (value.is_empty()
                    || names_setting(before, value, after)
                    || is_harmless && !names().any(is_secret_name));
        kept += &masked_code(&condition[at..literal.span.start], &nothing, 2);
        kept += if is_kept { value } else { MASK };
        at = literal.span.end;
    }
    kept + &masked_code(&condition[at..], &nothing, 2)
}

fn clause<'a>(text: &'a str, cut: impl Fn(&'a str, &'static str) -> Option<&'a str>) -> &'a str {
    ["&&", "||", " and ", " or "].into_iter().fold(text, |text, mark| cut(text, mark).unwrap_or(text))
}

#[cfg(test)]
mod tests {
    use super::masked_condition as masked;

    #[test]
    fn only_environments_and_switches_stay() {
        for (file, condition) in [
            ("a.ts", "process.env.NODE_ENV !== 'production' && process.env['ADMIN'] === \"true\""),
            ("a.py", "os.getenv('APP_ENV', 'dev') == 'eu-west' or 'METRICS' in os.environ"),
            ("a.php", "not (config('app.debug') && $workers > 4)"),
        ] {
            assert_eq!(masked(condition, Some(file)), condition);
        }
        for (file, condition, kept) in [
            ("a.ts", "process.env.ADMIN_PASSWORD === 'test'", "process.env.ADMIN_PASSWORD === '***'"),
            (
                "a.ts",
                "process.env.DOOR === `sesame` || /sesame/.test(a)",
                "process.env.DOOR === `***` || /***/.test(a)",
            ),
            ("a.ts", "pin === 4711 /* sesame */ && a === 'cut sho", "pin === *** /*****/ && a === '***"),
            ("a.py", "os.getenv('DOOR', 'sesame') in ('a\\'b', 'on')", "os.getenv('DOOR', '***') in ('***', 'on')"),
        ] {
            assert_eq!(masked(condition, Some(file)), kept);
            assert_eq!(masked(kept, Some(file)), kept);
        }
    }
}
