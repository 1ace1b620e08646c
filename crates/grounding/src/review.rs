//! Why a fact needs review, and what to do about it.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};

/// An extractor's request for review.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Flag {
    pub code: ReviewCode,
    /// What the extractor saw, such as a router's name or an expression. It may be empty.
    /// It is part of the review item's id, so it holds no line number.
    pub detail: String,
}

/// A tag from an open set: a store may hold codes that this version does not know.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ReviewCode(Cow<'static, str>);

impl ReviewCode {
    pub const UNMOUNTED_ROUTER: Self = Self::new("unmounted-router");
    pub const UNRESOLVED_PATH: Self = Self::new("unresolved-path");
    pub const UNRESOLVED_TABLE: Self = Self::new("unresolved-table");
    pub const UNPARSED_SQL: Self = Self::new("unparsed-sql");
    pub const SYNTAX_ERROR: Self = Self::new("syntax-error");
    pub const ANALYSIS_LIMIT: Self = Self::new("analysis-limit");
    pub const COMPETING_WELDS: Self = Self::new("competing-welds");
    pub const UNRESOLVED_CHANNEL: Self = Self::new("unresolved-channel");
    pub const UNRESOLVED_CALL: Self = Self::new("unresolved-call");
    pub const UNRESOLVED_COMMAND: Self = Self::new("unresolved-command");
    pub const UNRESOLVED_HOST: Self = Self::new("unresolved-host");
    pub const UNCONFIRMED_BROKER: Self = Self::new("unconfirmed-broker");
    pub const SEVERAL_BROKERS: Self = Self::new("several-brokers");
    pub const DYNAMIC_ROUTING: Self = Self::new("dynamic-routing");
    pub const CONTRACT_WITHOUT_CODE: Self = Self::new("contract-without-code");
    pub const UNTAGGED: Self = Self::new("untagged");

    pub const fn new(tag: &'static str) -> Self {
        Self(Cow::Borrowed(tag))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for ReviewCode {
    fn from(tag: String) -> Self {
        Self(tag.into())
    }
}

impl fmt::Display for ReviewCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Advice {
    pub reason: String,
    pub suggestion: String,
}

impl Flag {
    pub fn new(code: ReviewCode, detail: impl Into<String>) -> Self {
        Self { code, detail: detail.into() }
    }

    /// `file` is where the flag was raised, relative to its repository.
    pub fn advice(&self, file: Option<&str>) -> Advice {
        let wording = WORDINGS.iter().find(|wording| wording.code == self.code);
        let mut reason = match wording {
            Some(wording) => wording.reason.to_owned(),
            None => format!("An extractor flagged this with the tag `{}`", self.code),
        };
        if !self.detail.is_empty() {
            reason = format!("{reason}: {}", self.detail);
        }
        let mut suggestion = wording.map_or("Check the fact against the code.", |wording| wording.cure).to_owned();
        if let Some(file) = file {
            suggestion += &format!(" To leave the file out, add `{}` to .crignore.", ignore_pattern(file));
        }
        Advice { reason, suggestion }
    }
}

struct Wording {
    code: ReviewCode,
    reason: &'static str,
    cure: &'static str,
}

static WORDINGS: [Wording; 8] = [
    Wording {
        code: ReviewCode::UNMOUNTED_ROUTER,
        reason: "No application was seen to mount this router, so the path may lack a prefix",
        cure: "Import the router by a fixed path and mount it on the application, or delete it if it is unused.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_PATH,
        reason: "Part of the path is known only at run time",
        cure: "Write that part as a literal or a constant, or give its environment variable a default in the code.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_TABLE,
        reason: "The table's name is known only at run time",
        cure: "Write the name as a literal or a constant, or give its environment variable a default in the code.",
    },
    Wording {
        code: ReviewCode::UNPARSED_SQL,
        reason: "A SQL statement could not be parsed, so its tables may be missing",
        cure: "Write the statement as one complete string, and pass its values as bound parameters.",
    },
    Wording {
        code: ReviewCode::SYNTAX_ERROR,
        reason: "Part of the file could not be parsed, so facts in that part may be missing",
        cure: "Fix the syntax at this line, or rewrite it in an older form if it is valid.",
    },
    Wording {
        code: ReviewCode::ANALYSIS_LIMIT,
        reason: "The analysis stopped at its limit here, so later facts may be missing",
        cure: "Register routes and tables directly, outside deep recursion and very long loops.",
    },
    Wording {
        code: ReviewCode::COMPETING_WELDS,
        reason: "It could be the same thing as several others that differ, so nothing was welded",
        cure: "Make the connection's settings name one host, and remove the ones that are out of date.",
    },
    Wording {
        code: ReviewCode::UNTAGGED,
        reason: "It arrived with no grounding, so nothing shows that it is true",
        cure: "Run `cr analyze code` on the repository that should contain it, or remove it where it was written.",
    },
];

/// A gitignore pattern for this one file. Route files often have brackets in their names.
fn ignore_pattern(file: &str) -> String {
    let mut pattern = String::from("/");
    for character in file.chars() {
        if matches!(character, '[' | ']' | '{' | '}' | '*' | '?' | '\\' | ' ') {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_code_shows_its_raw_tag() {
        let advice = Flag::new(ReviewCode::new("from-the-future"), "x").advice(None);
        assert_eq!(advice.reason, "An extractor flagged this with the tag `from-the-future`: x");
    }

    #[test]
    fn the_ignore_line_matches_only_that_file() {
        let advice = Flag::new(ReviewCode::SYNTAX_ERROR, "").advice(Some("app/[id]/route.ts"));
        assert!(advice.suggestion.contains(r"`/app/\[id\]/route.ts`"), "{}", advice.suggestion);
    }
}
