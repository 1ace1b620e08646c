//! Why a fact needs review, and what to do about it.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};

use crate::FactKind;

/// An extractor's request for review.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Flag {
    pub code: ReviewCode,
    /// What the extractor saw, such as a router's name or an expression. It may be empty.
    /// It is part of the review item's id, so it holds no line number.
    pub detail: String,
    /// What it could hide, where that is less than its code says. See [`Flag::could_hide`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) hides: Vec<FactKind>,
    /// No part of the review item's id.
    #[serde(default, skip_serializing_if = "GapContext::is_empty")]
    pub context: GapContext,
}

/// What the code does show at a gap.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GapContext {
    /// The function that acts, as the graph would name it, or [`Self::TOP_LEVEL`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The `file:line` of the wrapper or model that lacks the name. Gaps that share it are one review item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The type of the edge that is missing; for a call, its method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verb: Option<String>,
    /// For a bucket: the technology of its object store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object_store: Option<String>,
}

impl GapContext {
    pub const TOP_LEVEL: &str = "(top level)";

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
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
    pub const SEEN_WITHOUT_CODE: Self = Self::new("seen-without-code");
    pub const UNRESOLVED_RECEIVER: Self = Self::new("unresolved-receiver");
    pub const UNKNOWN_OPTION: Self = Self::new("unknown-option");
    pub const UNKNOWN_ENCODING: Self = Self::new("unknown-encoding");
    pub const UNREAD_FILE: Self = Self::new("unread-file");
    pub const LIBRARY_WITHOUT_RULE: Self = Self::new("library-without-rule");
    pub const LIBRARY_VERSION: Self = Self::new("library-version");
    pub const SERVICE_WITHOUT_FACTS: Self = Self::new("service-without-facts");
    pub const UNTAGGED: Self = Self::new("untagged");

    pub const fn new(tag: &'static str) -> Self {
        Self(Cow::Borrowed(tag))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Those of this version.
    pub fn known() -> impl Iterator<Item = &'static Self> {
        WORDINGS.iter().map(|wording| &wording.code)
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
        Self { code, detail: detail.into(), hides: Vec::new(), context: GapContext::default() }
    }

    /// Whether they are the same but for their contexts.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.code, &self.detail, &self.hides) == (&other.code, &other.detail, &other.hides)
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
        if let [_, ..] = self.hides[..]
            && self.hides.len() < FactKind::ALL.len()
            && self.code != ReviewCode::UNKNOWN_OPTION
        {
            reason += &format!(". It could hide {}", self.hidden_in_words());
        }
        let mut suggestion = wording.map_or("Check the fact against the code.", |wording| wording.cure).to_owned();
        if let Some(file) = file.filter(|_| {
            [ReviewCode::SYNTAX_ERROR, ReviewCode::ANALYSIS_LIMIT, ReviewCode::UNREAD_FILE].contains(&self.code)
        }) {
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

static WORDINGS: &[Wording] = &[
    Wording {
        code: ReviewCode::UNMOUNTED_ROUTER,
        reason: "No application was seen to mount this router, so the path may lack a prefix",
        cure: "Say in coderadius.yaml where it is mounted, or delete it if it is unused.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_PATH,
        reason: "Part of the path is known only at run time",
        cure: "Declare the whole path in coderadius.yaml, or write that part as a constant.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_TABLE,
        reason: "The table's name is known only at run time",
        cure: "Declare the name in coderadius.yaml, or write it as a constant.",
    },
    Wording {
        code: ReviewCode::UNPARSED_SQL,
        reason: "A SQL statement could not be parsed, so its tables may be missing",
        cure: "Declare its tables in coderadius.yaml, or write the statement as one complete string.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_CHANNEL,
        reason: "The channel's name is known only at run time",
        cure: "Declare the name in coderadius.yaml, or write it as a constant.",
    },
    Wording {
        code: ReviewCode::DYNAMIC_ROUTING,
        reason: "Messages are routed at run time here, so their channels may be missing",
        cure: "Declare each channel in coderadius.yaml; `class_routes` gives one for each message class.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_CALL,
        reason: "The URL that is called is known only at run time",
        cure: "Declare in coderadius.yaml what is called, or accept the item if that really varies.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_HOST,
        reason: "Nothing committed says which host is called, so a dependency may be missing",
        cure: "Give it in coderadius.yaml, as `/` if it is the service's own, or accept the item if it really varies.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_COMMAND,
        reason: "The program that is started is known only at run time",
        cure: "Declare the program in coderadius.yaml, or write its name as a constant.",
    },
    Wording {
        code: ReviewCode::UNCONFIRMED_BROKER,
        reason: "Nothing committed says which broker this is, so links through it are assumed",
        cure: "Name the broker in coderadius.yaml, with the same id in each repository that uses it.",
    },
    Wording {
        code: ReviewCode::SEVERAL_BROKERS,
        reason: "Several brokers could carry this channel",
        cure: "Pin it to an entry of `messageBrokers` in coderadius.yaml.",
    },
    Wording {
        code: ReviewCode::COMPETING_WELDS,
        reason: "It could be the same thing as several others that differ, so nothing was welded",
        cure: "Say in coderadius.yaml which one it is, or remove the connection settings that are out of date.",
    },
    Wording {
        code: ReviewCode::CONTRACT_WITHOUT_CODE,
        reason: "The contract lists this endpoint, and no code was seen to serve it",
        cure: "Confirm or reject it in coderadius.yaml, or bring the contract up to date.",
    },
    Wording {
        code: ReviewCode::SEEN_WITHOUT_CODE,
        reason: "Traces show the service to serve this endpoint, and neither its code nor a contract has it",
        cure: "Declare it in coderadius.yaml, or analyse the commit that is deployed.",
    },
    Wording {
        code: ReviewCode::SYNTAX_ERROR,
        reason: "Part of the file could not be parsed, so facts in that part may be missing",
        cure: "Fix the syntax at this line, or rewrite it in an older form if it is valid.",
    },
    Wording {
        code: ReviewCode::ANALYSIS_LIMIT,
        reason: "The analysis stopped at its limit here, so later facts may be missing",
        cure: "Accept the item if this code names nothing of its own, or state its names outside deep recursion and long loops.",
    },
    Wording {
        code: ReviewCode::UNRESOLVED_RECEIVER,
        reason: "A method is handed a path or SQL, and what it is called on could not be followed",
        cure: "Give that value a type annotation, or declare in coderadius.yaml what the call does.",
    },
    Wording {
        code: ReviewCode::UNKNOWN_OPTION,
        reason: "An option or override that can change the name was not understood",
        cure: "Declare the real name in coderadius.yaml, or accept the item if the name is right.",
    },
    Wording {
        code: ReviewCode::UNKNOWN_ENCODING,
        reason: "The name has bytes that are not UTF-8, so some of its letters are unknown",
        cure: "Save the file that states the name as UTF-8.",
    },
    Wording {
        code: ReviewCode::UNREAD_FILE,
        reason: "The file could not be read, so what it states is missing",
        cure: "Mend the file, or accept the item if it states nothing that matters.",
    },
    Wording {
        code: ReviewCode::LIBRARY_WITHOUT_RULE,
        reason: "A library that could hide facts is used here, and no rule covers it",
        cure: "Add a rule under `rules` in coderadius.yaml, declare what it does, or ignore it if it hides nothing.",
    },
    Wording {
        code: ReviewCode::LIBRARY_VERSION,
        reason: "A stored library is not the version that is required, so its names are missing",
        cure: "Analyse the library at that version, or update the requirement.",
    },
    Wording {
        code: ReviewCode::SERVICE_WITHOUT_FACTS,
        reason: "The service is run, and no endpoint, call, table or channel was found in it",
        cure: "Add a rule for its framework in coderadius.yaml, or accept the item if it really has none.",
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
