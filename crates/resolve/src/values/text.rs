//! Strings, which may be known only in part.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use cr_syntax::{Name, intern};

use crate::{Limit, cuts, limits};

/// A string with how each part of it was obtained.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Text(Repr);

#[derive(Clone, Eq, Debug)]
enum Repr {
    Plain(Arc<str>),
    /// At least one part is no literal, and no two literals are adjacent.
    Built(Rc<[Part]>),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Part {
    Literal(Arc<str>),
    /// An environment variable, and what the code takes when it is unset.
    Env {
        name: Name,
        default: Option<Text>,
    },
    /// Something that could not be followed, named after the code, and what the code takes when it is absent.
    Unknown {
        name: Name,
        default: Option<Text>,
    },
}

impl Text {
    pub fn env(name: &str) -> Self {
        Self(Repr::Built(Rc::new([Part::Env { name: intern(name), default: None }])))
    }

    pub fn unknown(name: &str) -> Self {
        Self(Repr::Built(Rc::new([Part::Unknown { name: intern(name), default: None }])))
    }

    pub fn from_parts(parts: impl IntoIterator<Item = Part>) -> Self {
        let mut builder = Builder::default();
        let fits = parts.into_iter().all(|part| builder.push(&part));
        builder.finish(fits)
    }

    pub fn concat<'a>(texts: impl IntoIterator<Item = &'a Text, IntoIter: Clone>) -> Self {
        let (mut builder, texts) = (Builder::default(), texts.into_iter());
        let mut filled = texts.clone().filter(|it| it.as_str() != Some(""));
        if let (Some(only), None) = (filled.next(), filled.next()) {
            return only.clone();
        }
        builder
            .parts
            .reserve(texts.clone().map(|it| it.built_parts().len()).filter(|it| *it > 0).map(|it| it + 2).sum());
        let fits = { texts }.all(|text| match &text.0 {
            Repr::Plain(text) => builder.push_literal(text),
            Repr::Built(parts) => parts.iter().all(|part| builder.push(part)),
        });
        builder.finish(fits)
    }

    pub fn parts(&self) -> impl Iterator<Item = Part> + '_ {
        let (plain, built) = match &self.0 {
            Repr::Plain(text) => (Some(Part::Literal(text.clone())), &[][..]),
            Repr::Built(parts) => (None, &parts[..]),
        };
        plain.into_iter().chain(built.iter().cloned())
    }

    /// None if it is wholly known.
    pub fn built_parts(&self) -> &[Part] {
        if let Repr::Built(parts) = &self.0 { parts } else { &[] }
    }

    /// The string, if it is wholly known.
    pub fn as_str(&self) -> Option<&str> {
        if let Repr::Plain(text) = &self.0 { Some(text) } else { None }
    }

    /// The known parts, run together.
    pub fn literal(&self) -> String {
        self.literals().collect()
    }

    pub fn literals(&self) -> impl Iterator<Item = &str> {
        let known = self
            .built_parts()
            .iter()
            .filter_map(|part| if let Part::Literal(text) = part { Some(&**text) } else { None });
        self.as_str().into_iter().chain(known)
    }

    /// Whether it says nothing: it has no literal, no variable and no default.
    pub fn is_unknown(&self) -> bool {
        matches!(&self.0, Repr::Built(parts) if parts.iter().all(|it| matches!(it, Part::Unknown { default: None, .. })))
    }

    pub fn known_length(&self) -> usize {
        self.literals().map(str::len).sum()
    }

    /// The string with each hole written by `hole`.
    pub fn render(&self, mut hole: impl FnMut(&Part) -> String) -> String {
        let mut out = String::with_capacity(self.known_length() + 16 * self.built_parts().len());
        out.extend(self.as_str());
        for part in self.built_parts() {
            match part {
                Part::Literal(text) => out.push_str(text),
                other => out.push_str(&hole(other)),
            }
        }
        out
    }

    /// The string as it is when nothing is set: each hole that has a default is replaced by it.
    pub fn by_default(&self) -> Text {
        if !matches!(&self.0, Repr::Built(parts) if parts.iter().any(|part| part.default().is_some())) {
            return self.clone();
        }
        Self::from_parts(self.parts().flat_map(|part| match part.default() {
            Some(default) => default.by_default().parts().collect(),
            None => vec![part],
        }))
    }

    /// `self || default`, where this is one hole; anything else is not empty, and stays as it is.
    pub fn with_default(&self, default: &Text) -> Text {
        let Repr::Built(parts) = &self.0 else { return self.clone() };
        let chained =
            |inner: &Option<Text>| Some(inner.as_ref().map_or(default.clone(), |it| it.with_default(default)));
        match &parts[..] {
            [Part::Env { name, default }] => Self::from_parts([Part::Env { name: *name, default: chained(default) }]),
            [Part::Unknown { name, default }] => {
                Self::from_parts([Part::Unknown { name: *name, default: chained(default) }])
            }
            _ => self.clone(),
        }
    }

    /// Changes each known part, those of defaults too. `change` is told whether the part is first and last.
    pub fn map_literals(&self, change: &dyn Fn(&str, bool, bool) -> String) -> Text {
        let count = self.parts().count();
        Self::from_parts(self.parts().enumerate().map(|(index, part)| {
            let (first, last) = (index == 0, index + 1 == count);
            let inner = |text: Text| text.map_literals(&|it, starts, ends| change(it, starts && first, ends && last));
            match part {
                Part::Literal(text) => Part::Literal(change(&text, first, last).into()),
                Part::Env { name, default } => Part::Env { name, default: default.map(inner) },
                Part::Unknown { name, default } => Part::Unknown { name, default: default.map(inner) },
            }
        }))
    }

    pub(crate) fn truth(&self) -> Option<bool> {
        match &self.0 {
            Repr::Plain(text) => Some(!text.is_empty()),
            Repr::Built(parts) => parts.iter().any(|part| matches!(part, Part::Literal(_))).then_some(true),
        }
    }

    fn weight(&self) -> usize {
        let weigh = |part: &Part| match part {
            Part::Literal(text) => text.len(),
            hole => 256 + hole.default().map_or(0, Text::weight),
        };
        match &self.0 {
            Repr::Plain(text) => text.len(),
            Repr::Built(parts) => parts.iter().map(weigh).sum(),
        }
    }
}

/// The forms of one query share their first parts, and a copy of a text shares all.
impl PartialEq for Repr {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: &Arc<str>, b: &Arc<str>| Arc::ptr_eq(a, b) || a == b;
        let same_part = |pair: (&Part, &Part)| match pair {
            (Part::Literal(a), Part::Literal(b)) => same(a, b),
            (a, b) => a == b,
        };
        match (self, other) {
            (Self::Plain(a), Self::Plain(b)) => same(a, b),
            (Self::Built(a), Self::Built(b)) => {
                Rc::ptr_eq(a, b) || a.len() == b.len() && a.iter().zip(b.iter()).rev().all(same_part)
            }
            _ => false,
        }
    }
}

impl Hash for Repr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Plain(text) => text.hash(state),
            Self::Built(parts) => parts.hash(state),
        }
    }
}

/// Joins adjacent literals. One that stands alone is shared, not copied.
#[derive(Default)]
struct Builder {
    parts: Vec<Part>,
    first: Option<Arc<str>>,
    joined: String,
    bytes: usize,
}

impl Builder {
    /// Whether the text is still within the limits.
    fn push(&mut self, part: &Part) -> bool {
        if let Part::Literal(text) = part {
            return self.push_literal(text);
        }
        let literal = self.take_literal();
        self.parts.extend(literal.map(Part::Literal));
        self.parts.push(part.clone());
        self.bytes += part.default().map_or(0, Text::weight);
        self.bytes <= limits::TEXT_BYTES && self.parts.len() <= limits::TEXT_PARTS
    }

    fn push_literal(&mut self, text: &Arc<str>) -> bool {
        match &self.first {
            _ if text.is_empty() => {}
            None => self.first = Some(text.clone()),
            Some(first) if self.joined.is_empty() => {
                self.joined.reserve(first.len() + text.len() + 64);
                self.joined.extend([&**first, text]);
            }
            Some(_) => self.joined.push_str(text),
        }
        self.bytes += text.len();
        self.bytes <= limits::TEXT_BYTES
    }

    fn take_literal(&mut self) -> Option<Arc<str>> {
        let first = self.first.take()?;
        let literal = if self.joined.is_empty() { first } else { self.joined.as_str().into() };
        self.joined.clear();
        Some(literal)
    }

    fn finish(&mut self, fits: bool) -> Text {
        if !fits {
            cuts::result_lost(Limit::Text);
            return Text::unknown("value");
        }
        let literal = self.take_literal();
        if self.parts.is_empty() {
            return Text(Repr::Plain(literal.unwrap_or_default()));
        }
        self.parts.extend(literal.map(Part::Literal));
        Text(Repr::Built(std::mem::take(&mut self.parts).into()))
    }
}

impl Part {
    pub fn default(&self) -> Option<&Text> {
        match self {
            Self::Literal(_) => None,
            Self::Env { default, .. } | Self::Unknown { default, .. } => default.as_ref(),
        }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(Repr::Plain(text.into()))
    }
}

impl From<Arc<str>> for Text {
    fn from(text: Arc<str>) -> Self {
        Self(Repr::Plain(text))
    }
}

/// Holes are written `{env:NAME}` and `{?name}`.
impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(|hole| match hole {
            Part::Env { name, .. } => format!("{{env:{name}}}"),
            Part::Unknown { name, .. } => format!("{{?{name}}}"),
            Part::Literal(text) => text.to_string(),
        }))
    }
}
