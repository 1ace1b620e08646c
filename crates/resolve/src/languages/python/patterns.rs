//! The module `re`, on strings that are wholly known. Table names are often made with look-arounds.

use fancy_regex::{Captures, Regex};

use crate::builtins::strings::{LONGEST_SUBJECT, replace_matches, with_look_arounds};
use crate::{Arguments, Resolver, Value};

/// `given` holds the arguments after the pattern.
pub(super) fn apply(resolver: &Resolver, function: &str, pattern: &str, given: &[Value]) -> Option<Value> {
    if !["sub", "split", "findall"].contains(&function) {
        return None;
    }
    let subject = given.get(usize::from(function == "sub"))?.as_text()?;
    let Some(known) = subject.as_str().filter(|it| it.len() <= LONGEST_SUBJECT) else {
        return (function == "sub").then(|| replace_matches(resolver, subject, pattern, given[0].as_str()?))?;
    };
    let regex = with_look_arounds(pattern)?;
    let matches: Vec<Captures> = regex.captures_iter(known).collect::<Result<_, _>>().ok()?;
    match function {
        "sub" if given.len() == 2 => {
            let template = given[0].as_str()?;
            Some(Value::text(pieces(known, &matches, |found| vec![expand(template, found)]).concat()))
        }
        "split" if given.len() == 1 => {
            Some(resolver.list(pieces(known, &matches, groups).into_iter().map(Value::text)))
        }
        "findall" => find_all(resolver, &regex, &matches),
        _ => None,
    }
}

/// The function of the module itself.
pub(super) fn call(resolver: &Resolver, function: &str, given: &Arguments) -> Option<Value> {
    let (pattern, rest) = given.positional.split_first().filter(|_| given.named.is_empty())?;
    apply(resolver, function, resolver.regex_source(pattern).or(pattern.as_text().cloned())?.as_str()?, rest)
}

/// The text between the matches, with what `between` gives for each.
fn pieces(subject: &str, matches: &[Captures], between: impl Fn(&Captures) -> Vec<String>) -> Vec<String> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for (found, whole) in matches.iter().filter_map(|found| Some((found, found.get(0)?))) {
        pieces.push(subject.get(end..whole.start()).unwrap_or_default().to_owned());
        pieces.extend(between(found));
        end = whole.end();
    }
    pieces.push(subject.get(end..).unwrap_or_default().to_owned());
    pieces
}

fn groups(found: &Captures) -> Vec<String> {
    found.iter().skip(1).map(|group| group.map_or("", |it| it.as_str()).to_owned()).collect()
}

fn expand(template: &str, found: &Captures) -> String {
    let mut expanded = String::new();
    fancy_regex::Expander::python().append_expansion(&mut expanded, template, found);
    expanded
}

fn find_all(resolver: &Resolver, regex: &Regex, matches: &[Captures]) -> Option<Value> {
    let group = Some(regex.captures_len() - 1).filter(|groups| *groups <= 1)?;
    Some(resolver.list(matches.iter().map(|found| Value::text(found.get(group).map_or("", |it| it.as_str())))))
}
