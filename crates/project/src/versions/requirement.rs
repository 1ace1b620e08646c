//! Version ranges as npm, Composer, pip and Poetry write them.

use super::{Ecosystem, Version};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    ecosystem: Ecosystem,
    /// The range, and the spans that it allows. Nothing for a tag, a branch, a path or an address.
    range: Option<(String, Vec<Span>)>,
}

/// From a version up to, but not including, another.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Span {
    from: Version,
    below: Option<Version>,
}

const OPERATORS: [char; 6] = ['<', '>', '=', '!', '~', '^'];
/// No release has this many numbers, so bumping there gives the very next version.
const LAST_POSITION: usize = 7;

impl Requirement {
    pub fn parse(ecosystem: Ecosystem, text: &str) -> Self {
        let alternatives = text.replace("||", "|");
        let spans: Option<Vec<_>> = alternatives.split('|').map(|it| all_of(ecosystem, it)).collect();
        let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || " <>=!~^|,.*+-@".contains(it));
        Self { ecosystem, range: spans.filter(|_| is_plain).map(|spans| (text.trim().to_owned(), spans.concat())) }
    }

    pub(crate) fn unknown(ecosystem: Ecosystem) -> Self {
        Self { ecosystem, range: None }
    }

    pub fn ecosystem(&self) -> Ecosystem {
        self.ecosystem
    }

    /// As the manifest has it. Nothing if it is no range, as an address may hold a token.
    pub fn written(&self) -> Option<&str> {
        self.range.as_ref().map(|(written, _)| written.as_str())
    }

    /// Nothing if it is no range.
    pub fn allows(&self, version: &Version) -> Option<bool> {
        Some(
            self.spans()?.iter().any(|span| span.from <= *version && span.below.as_ref().is_none_or(|it| version < it)),
        )
    }

    /// Nothing if it allows versions on both sides.
    pub fn is_at_least(&self, version: &Version) -> Option<bool> {
        let spans = self.spans()?;
        let allows_lower = spans.iter().any(|span| span.from < *version);
        let allows_others = spans.iter().any(|span| span.below.as_ref().is_none_or(|below| below > version));
        (allows_lower != allows_others).then_some(allows_others)
    }

    /// Of two that hold together, as in `pyproject.toml` and the `requirements.txt` compiled from it.
    #[must_use]
    pub(crate) fn and(self, other: Self) -> Self {
        match (&self.range, &other.range) {
            (Some((written, _)), Some(_)) if written.is_empty() => other,
            (Some((first, ours)), Some((second, theirs))) if !second.is_empty() && first != second => {
                Self { range: Some((format!("{first}, {second}"), overlap(ours, theirs))), ..self }
            }
            (None, _) => other,
            _ => self,
        }
    }

    /// Of two of which either may apply. One that only repeats the name says nothing.
    #[must_use]
    pub(crate) fn or(self, other: Self) -> Self {
        match (&self.range, &other.range) {
            (Some((written, _)), _) if written.is_empty() => other,
            (Some((first, ours)), Some((second, theirs))) if !second.is_empty() && first != second => {
                Self { range: Some((format!("{first} || {second}"), [&ours[..], theirs].concat())), ..self }
            }
            (_, None) => other,
            _ => self,
        }
    }

    fn spans(&self) -> Option<&[Span]> {
        self.range.as_ref().map(|(_, spans)| spans.as_slice())
    }
}

/// Comparisons that must all hold, with commas or spaces between them.
fn all_of(ecosystem: Ecosystem, text: &str) -> Option<Vec<Span>> {
    if let Some((from, to)) = text.split_once(" - ") {
        let to = Version::parse(to)?;
        return Some(vec![Span { from: Version::parse(from)?, below: Some(to.bumped(to.0.len() - 1)) }]);
    }
    let (mut spans, mut operator) = (vec![Span::from(Version(vec![0]))], "");
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let version = word.trim_start_matches(OPERATORS);
        if version.len() < word.len() {
            operator = &word[..word.len() - version.len()];
        }
        if !version.is_empty() {
            spans = overlap(&spans, &comparison(ecosystem, std::mem::take(&mut operator), version)?);
        }
    }
    Some(spans)
}

fn comparison(ecosystem: Ecosystem, operator: &str, written: &str) -> Option<Vec<Span>> {
    let zero = || Version(vec![0]);
    if ["*", "x", "X"].contains(&written.split('@').next()?) {
        return Some(vec![Span::from(zero())]);
    }
    let version = Version::parse(written)?;
    let last = version.0.len() - 1;
    // To npm `1.2` is `1.2.x`; to the others it is `1.2.0`.
    let is_partial =
        [".*", ".x", ".X"].iter().any(|it| written.contains(it)) || ecosystem == Ecosystem::Npm && last < 2;
    let next = version.bumped(if is_partial { last } else { LAST_POSITION });
    let up_to = |below: Version| Span { from: version.clone(), below: Some(below) };
    let below = |version: Version| Span { from: zero(), below: Some(version) };
    Some(match operator {
        "" | "=" | "==" | "===" => vec![up_to(next)],
        "!=" | "<>" => vec![below(version), Span::from(next)],
        ">=" => vec![Span::from(version)],
        ">" => vec![Span::from(next)],
        "<" => vec![below(version)],
        "<=" => vec![below(next)],
        "^" => vec![up_to(version.bumped(version.0.iter().position(|it| *it != 0).unwrap_or(last)))],
        "~" | "~>" if ecosystem != Ecosystem::Composer => vec![up_to(version.bumped(last.min(1)))],
        "~" | "~=" => vec![up_to(version.bumped(last.saturating_sub(1)))],
        _ => return None,
    })
}

fn overlap(ours: &[Span], theirs: &[Span]) -> Vec<Span> {
    let both = |a: &Span, b: &Span| Span {
        from: a.from.clone().max(b.from.clone()),
        below: a.below.iter().chain(&b.below).min().cloned(),
    };
    let spans = ours.iter().flat_map(|a| theirs.iter().map(move |b| both(a, b)));
    spans.filter(|span| span.below.as_ref().is_none_or(|below| span.from < *below)).collect()
}

impl From<Version> for Span {
    fn from(from: Version) -> Self {
        Self { from, below: None }
    }
}
