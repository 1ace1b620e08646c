//! A string with holes that another repository may fill.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::credentials;

/// It holds no credentials: every way to make one removes them.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Template(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Piece {
    Text(String),
    /// An environment variable, and what the code takes when it is unset.
    Env(String, Option<Template>),
    /// What the analysis could not follow, and what the code takes when it is absent.
    Unknown(String, Option<Template>),
}

/// While credentials are removed, each hole is one character from here on.
const FIRST_MARK: u32 = 0xF0000;

impl Template {
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let (mut holes, mut marked) = (Vec::new(), String::new());
        for piece in pieces {
            match piece {
                Piece::Text(text) => marked.extend(text.chars().filter(|it| u32::from(*it) < FIRST_MARK)),
                hole => {
                    marked.extend(char::from_u32(FIRST_MARK + holes.len() as u32));
                    holes.push(hole.without_secret_default());
                }
            }
        }
        let mut pieces = Vec::new();
        for character in credentials::without_credentials(&marked).chars() {
            match (u32::from(character).checked_sub(FIRST_MARK), pieces.last_mut()) {
                (Some(hole), _) => pieces.extend(holes.get(hole as usize).cloned()),
                (None, Some(Piece::Text(text))) => text.push(character),
                (None, _) => pieces.push(Piece::Text(character.into())),
            }
        }
        Self(pieces)
    }

    pub fn text(text: &str) -> Self {
        Self::new([Piece::Text(text.to_owned())])
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// The names of its variables, those in defaults too.
    pub fn variables(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for piece in &self.0 {
            if let Piece::Env(name, _) = piece {
                names.push(name.as_str());
            }
            if let Piece::Env(_, Some(default)) | Piece::Unknown(_, Some(default)) = piece {
                names.extend(default.variables());
            }
        }
        names
    }

    /// What stands before a URL's query, whose `?` may be in a hole.
    pub fn before_query(&self) -> Self {
        let mut pieces = Vec::new();
        for piece in &self.0 {
            if let Piece::Text(text) = piece
                && let Some((start, _)) = text.split_once(['?', '&'])
            {
                pieces.push(Piece::Text(start.to_owned()));
                break;
            }
            pieces.push(piece.clone());
        }
        Self(pieces)
    }

    /// Whether nothing in it is known, and nothing could come to be.
    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|piece| match piece {
            Piece::Text(text) => {
                !text.contains(char::is_alphanumeric) || ["http://", "https://"].contains(&text.as_str())
            }
            Piece::Env(..) => false,
            Piece::Unknown(_, default) => default.as_ref().is_none_or(Self::is_blank),
        })
    }
}

impl Piece {
    fn without_secret_default(self) -> Self {
        match self {
            Self::Env(name, _) if credentials::is_secret_name(&name) => Self::Env(name, None),
            Self::Unknown(name, _) if credentials::is_secret_name(&name) => Self::Unknown(name, None),
            other => other,
        }
    }
}

/// Holes are written `{env:NAME}`, `{env:NAME|default}` and `{?name}`.
impl fmt::Display for Template {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => out.write_str(text),
            Piece::Env(name, None) => write!(out, "{{env:{name}}}"),
            Piece::Env(name, Some(default)) => write!(out, "{{env:{name}|{default}}}"),
            Piece::Unknown(name, None) => write!(out, "{{?{name}}}"),
            Piece::Unknown(name, Some(default)) => write!(out, "{{?{name}|{default}}}"),
        })
    }
}
