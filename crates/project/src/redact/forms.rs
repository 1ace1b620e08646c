//! What stays of a string, by its form and by the need for it. The result has every hole that the string has.

use std::ops::Range;

use cr_graph::secrets::{Needed, is_generated, is_plain, is_sql_word, is_switch, is_wordy, secret_spans, words_of};

use super::flow::HOLE;
use super::places::Need;

/// The first word of a statement, or of a part that is added to one.
const STATEMENT_STARTS: &str = "alter and call copy create cross delete drop fragment from full group having inner \
    insert into join left limit merge mutation on or order query rename replace returning right select set \
    subscription truncate type union update values where with";

/// Rules choose by these: methods of HTTP, and drivers.
const KEYWORDS: &str = "delete get head options patch post put amqp dynamodb kafka mariadb mongodb mssql mysql mysql2 nats \
    pgsql postgres postgresql rabbitmq redis sqlite sqlite3";

pub(super) fn kept(text: &str, need: Need, is_credential: bool, known: &Needed) -> Option<String> {
    let bare = text.trim_matches(|it: char| it.is_whitespace() || it == HOLE);
    let is_name = match need {
        Need::None => false,
        // No one's password is words with such marks between them.
        Need::Passed => {
            let is_compound =
                bare.trim_matches(['.', '@', '%']).contains(['.', '/', ':', '@', '\\', '(']) || bare.ends_with('/');
            has_only(text, "._-:/{}*#@%()\\")
                && (known.has_all(text) || is_wordy(text) && is_compound && !has_digit_in_word(text))
        }
        Need::Offered => {
            let is_title = text.split(' ').count() <= 4 && has_only(text, " ") && is_wordy(text);
            is_title
                || has_only(text.trim_start_matches(['$', '@']).replace(", ", ",").as_str(), "._-:/{}*#%>+,\\")
                    && (is_wordy(text) || is_numbered_name(text) || known.has_all(text))
        }
        Need::Named => has_only(bare, "._-:/{}*#%$@<>[]()+?|^,\\\"` ") && (is_plain(text) || known.has_all(text)),
    };
    if !text.contains(char::is_alphanumeric) && text.chars().count() < 8 || !is_credential && is_switch(text) {
        Some(text.to_owned())
    } else if need == Need::None || is_credential && !is_place(text) {
        None
    } else if text.len() <= 3 || KEYWORDS.split(' ').any(|it| it.eq_ignore_ascii_case(text)) {
        Some(text.to_owned())
    } else if is_statement(text)
        && (need >= Need::Offered || text.contains('{') || words(text).filter(|it| is_sql_word(it)).count() > 1)
    {
        Some(without_values(text))
    } else if is_place(text) {
        Some(without_secrets(text))
    } else if let Some(program) = program_of(text).filter(|_| need >= Need::Offered) {
        Some(program.to_owned() + " " + &text[program.len()..].replace(|it| it != HOLE, ""))
    } else {
        let is_schedule = !text.contains(char::is_alphabetic) && text.contains('*');
        let has_password = text.split_once('@').is_some_and(|(user, _)| user.contains(':'));
        match is_name || is_schedule || is_host(text) {
            true if has_password => Some(without_secrets(text)),
            is_kept => is_kept.then(|| text.to_owned()),
        }
    }
}

/// A regular expression.
pub(super) fn of_pattern(text: &str, need: Need, is_credential: bool) -> Option<String> {
    let is_syntax = text.split(|it: char| !it.is_alphanumeric()).all(|word| word.len() <= 3);
    (is_syntax || !is_credential && need != Need::None && is_wordy(text)).then(String::new)
}

/// A URL, a connection string or a path.
pub(super) fn is_place(text: &str) -> bool {
    let path = text.trim_start_matches(HOLE).split('?').next().unwrap_or_default();
    let names_host = text
        .split([';', ' ', ':'])
        .filter_map(|it| it.split_once('='))
        .any(|(name, _)| ["host", "server", "dbname"].contains(&name.to_lowercase().as_str()));
    let is_path =
        path.starts_with('/') && !path.contains(['+', '=', '!']) && path.split('/').nth(1).is_some_and(is_plain);
    names_host && !text.contains('\n') || !text.contains(char::is_whitespace) && (text.contains("://") || is_path)
}

/// The positions of the holes that stand for a user or a password in an address.
pub(super) fn secret_holes(text: &str) -> Vec<usize> {
    let spans = if text.contains("://") { secret_spans(text) } else { Vec::new() };
    let is_user = |at: usize| spans.iter().any(|span| span.contains(&at) && text[span.end..].starts_with('@'));
    let is_announced = |before: &str| {
        let name = before.strip_suffix('=').map(|it| it.rsplit(['?', '&', ';', ' ']).next().unwrap_or(it));
        name.is_some_and(|it| it == "key" || it == "sig" || super::places::holds_credential(it))
            || ["Bearer ", "Basic ", "/bot", " -p", " -a ", " -u "].iter().any(|it| before.ends_with(it))
    };
    let holes = text.match_indices(HOLE).enumerate();
    holes.filter(|(_, (at, _))| is_user(*at) || is_announced(&text[..*at])).map(|(position, _)| position).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric())
}

/// A name of several parts of which some have digits: `tier1-alerts`, `uploads-7f3a9c2e` and `SyncS3Job`. One word that
/// ends in a number is the usual form of a password.
fn is_numbered_name(text: &str) -> bool {
    let is_word = |it: &str| it.len() >= 3 && it.chars().all(char::is_alphabetic) && is_wordy(it);
    let is_suffix = |it: &str| it.len() <= 8 && it.bytes().all(|it| it.is_ascii_hexdigit());
    let parts = words_of(text);
    let is_compound = words(text).any(is_word)
        || parts.len() > 1
            && parts.first().zip(parts.last()).is_some_and(|(a, b)| is_word(a) && b.ends_with(char::is_alphabetic));
    is_compound
        && !is_generated(text)
        && words(text).all(|it| is_suffix(it) || is_plain(&it.replacen(char::is_numeric, "", 1)))
}

/// A version, as in `v2`, is no word.
fn has_digit_in_word(text: &str) -> bool {
    words(text)
        .map(|word| word.trim_start_matches('v'))
        .any(|it| it.contains(char::is_numeric) && it.contains(char::is_alphabetic))
}

fn has_only(text: &str, marks: &str) -> bool {
    text.chars().all(|it| it.is_alphanumeric() || it == HOLE || marks.contains(it))
}

/// A cloud gives its servers names that look generated.
fn is_host(text: &str) -> bool {
    let host = text.split(':').next().unwrap_or(text);
    let ends_in_domain = host
        .rsplit('.')
        .next()
        .is_some_and(|it| (2..=8).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_lowercase()));
    has_only(text, ".-:,") && host.matches('.').count() >= 2 && ends_in_domain && !host.contains(char::is_uppercase)
}

/// The first word of a command line that has options.
fn program_of(text: &str) -> Option<&str> {
    let (program, rest) = text.split_once(' ')?;
    (has_only(program, "._-/") && is_plain(program) && rest.split(' ').any(|it| it.len() > 1 && it.starts_with('-')))
        .then_some(program)
}

/// SQL or GraphQL.
fn is_statement(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with(['#']) && !line.starts_with("--"));
    let first = lines.flat_map(|line| line.split(|it: char| !it.is_alphanumeric())).find(|word| !word.is_empty());
    let is_graphql = text.trim_start().starts_with('{') && text.trim_end().ends_with('}') && !text.contains("\":");
    text.contains(char::is_whitespace)
        && (is_graphql
            || first.is_some_and(|first| STATEMENT_STARTS.split_whitespace().any(|it| it.eq_ignore_ascii_case(first))))
}

/// A statement needs its names, and neither its values nor its comments.
fn without_values(statement: &str) -> String {
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(first) = statement[at..].chars().next() {
        let rest = &statement[at..];
        let marks = [("'", "'"), ("\"", "\""), ("$$", "$$"), ("--", "\n"), ("# ", "\n"), ("/*", "*/")];
        if let Some((opening, closing)) = marks.into_iter().find(|(opening, _)| rest.starts_with(opening)) {
            let inside = &rest[opening.len()..];
            let is_escaped = |end: usize| inside[..end].ends_with('\\') && !inside[..end].ends_with("\\\\");
            let length =
                inside.match_indices(closing).map(|(end, _)| end).find(|end| !is_escaped(*end)).unwrap_or(inside.len());
            let is_value =
                statement[..at].trim_end().ends_with(['=', ':']) || statement[..at].to_lowercase().contains("values");
            let is_name =
                opening == "\"" && !is_value && has_only(&inside[..length], "_.-{}% ") && is_plain(&inside[..length]);
            spans.extend((!is_name).then(|| at + opening.len()..at + opening.len() + length));
            at = statement.len().min(at + opening.len() + length + closing.len());
        } else {
            let word = rest.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
            spans.extend(is_generated(word).then(|| at..at + word.len()));
            at += word.len().max(first.len_utf8());
        }
    }
    emptied(statement, spans, |_| "")
}

fn without_secrets(address: &str) -> String {
    let is_segment =
        |span: &Range<usize>| address[..span.start].ends_with('/') && !address[span.end..].starts_with('@');
    let spans = secret_spans(address).into_iter().filter(|span| {
        // An optional parameter of a route is no query.
        address.contains("://") || address.contains(['=', '@']) || is_segment(span)
    });
    emptied(address, spans.collect(), |span| if is_segment(span) { "{token}" } else { "" }).replace("://@", "://")
}

/// Holes and the marks of a format stay, as other values are counted by them.
fn emptied(text: &str, spans: Vec<Range<usize>>, filling: impl Fn(&Range<usize>) -> &'static str) -> String {
    let mut kept = text.to_owned();
    for span in spans.into_iter().rev() {
        let (inside, mut left) = (&text[span.clone()], filling(&span).to_owned());
        for (at, character) in inside.char_indices() {
            let mark = ["%s", "%d", "{}"].into_iter().find(|mark| inside[at..].starts_with(mark));
            left.extend((character == HOLE).then_some(HOLE));
            left += mark.unwrap_or_default();
        }
        kept.replace_range(span, &left);
    }
    kept
}
