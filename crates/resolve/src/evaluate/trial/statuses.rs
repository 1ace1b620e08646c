//! The HTTP statuses that a response or an exception shows.

use super::Trial;
use crate::Value;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Statuses(u8);

const UNAUTHORIZED: Statuses = Statuses(1);
const FORBIDDEN: Statuses = Statuses(2);
const REDIRECT: Statuses = Statuses(4);
const OTHER_FAILURE: Statuses = Statuses(8);

impl Statuses {
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn asks_for_credentials(self) -> bool {
        self.0 & UNAUTHORIZED.0 != 0
    }

    pub fn denies(self) -> bool {
        self.0 & UNAUTHORIZED.with(FORBIDDEN).0 != 0
    }

    pub fn redirects(self) -> bool {
        self.0 & REDIRECT.0 != 0
    }

    pub fn could_deny(self) -> bool {
        self != OTHER_FAILURE
    }

    /// Also whether it is no success, as far as is known.
    pub fn of_code(code: &Value) -> (Self, bool) {
        let is_success = |it: &Value| match it {
            Value::Number(code) => *code < 300.0,
            Value::Term(constant) => {
                let is_constant = !constant.is_call() && !constant.name().contains(char::is_lowercase);
                is_constant && Self::named(&constant.name()) == Self::default()
            }
            other => other.is_null(),
        };
        let all = code.alternatives().iter();
        (all.clone().map(Self::of_constant).fold(Self::default(), Self::with), !all.clone().any(is_success))
    }

    /// Of what is returned or thrown, and whether each thing that it may be is a failure.
    pub fn of(trial: &Trial, value: &Value) -> (Self, bool) {
        let each = value.alternatives().iter().map(|it| Self::of_one(trial, it));
        each.fold((Self::default(), true), |(all, fails), it| (all.with(it), fails && it != Self::default()))
    }

    fn of_one(trial: &Trial, value: &Value) -> Self {
        let stated = |it: &Value| {
            let found = ["status", "statusCode", "status_code", "code"].iter().filter_map(|key| it.get(key));
            found.map(|it| Self::of_code(&it).0).fold(Self::of_constant(it), Self::with)
        };
        let all = |found: Vec<Self>| found.into_iter().fold(Self::default(), Self::with);
        match value {
            // Python raises a class as well as an instance.
            Value::Term(class) if !class.is_call() && class.name().starts_with(char::is_uppercase) => {
                Self::named(&class.name())
            }
            Value::Term(term) => {
                let calls = term.chain().filter(|it| it.is_call());
                all(calls.flat_map(|it| it.arguments().values().map(stated).chain([Self::named(&it.name())])).collect())
            }
            Value::Object(object) => match object.class() {
                Some(class) => {
                    let lineage = trial.resolver.lineage(class);
                    let own = lineage.classes.iter().map(|it| Self::named(it.short_name()));
                    all(own.chain(lineage.libraries.iter().map(|it| Self::named(&it.name()))).collect())
                }
                None => stated(value),
            },
            _ => Self::default(),
        }
    }

    fn of_constant(value: &Value) -> Self {
        match value {
            Value::Number(401.0) => UNAUTHORIZED,
            Value::Number(403.0) => FORBIDDEN,
            Value::Number(301.0..=308.0) => REDIRECT,
            Value::Number(400.0..=599.0) => OTHER_FAILURE,
            Value::Term(constant) if !constant.is_call() => Self::named(&constant.name()),
            Value::Text(text) if let Some(code) = text.as_str().filter(|it| !it.contains(char::is_lowercase)) => {
                Self::named(code)
            }
            _ => Self::default(),
        }
    }

    /// By the names that HTTP gives to its statuses.
    fn named(name: &str) -> Self {
        const NAMES: [(&[&str], Statuses); 4] = [
            (&["unauthorized", "notauthorized", "unauthenticated", "notauthenticated"], UNAUTHORIZED),
            (&["forbidden", "accessdenied", "permissiondenied"], FORBIDDEN),
            (&["redirect"], REDIRECT),
            (&["notfound", "badrequest", "unprocessable", "toomanyrequests", "notallowed", "toolarge"], OTHER_FAILURE),
        ];
        let name = name.replace('_', "").to_lowercase();
        NAMES.iter().find(|(words, _)| words.iter().any(|it| name.contains(it))).map(|it| it.1).unwrap_or_default()
    }
}
