//! Captures: how a rule points at a value, starting from the call that it matched.
//!
//! | Capture | Is |
//! | --- | --- |
//! | `$0`, `$last`, `$path` | an argument, by position or keyword |
//! | `$1..` | the list of arguments from that position on |
//! | `$0.url` | a key or member of one |
//! | `name` | the name that is called: `get` |
//! | `<0>` | a type argument |
//! | `this`, `receiver`, `callee` | the call itself; what it is called on; what is called, for `app.get(…)(handler)` |
//! | `Router` | the nearest value of that type on the way to the call |
//! | `owner` | the program's own class or instance on the way to the call |
//! | `Router.$0`, `callee.name` | any of the above, starting from there |
//! | `=GET` | that text |
//! | `a\|b` | the first that is given |

use std::rc::Rc;

use cr_resolve::{Step as TermStep, Term, Value};
use serde::Deserialize;

use super::kit::Cx;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Capture(Vec<Vec<Step>>);

enum Step {
    Literal(String),
    Position(usize),
    From(usize),
    Last,
    Keyword(String),
    TypeArgument(usize),
    Key(String),
    Nearest(String),
    Name,
    This,
    Receiver,
    Callee,
    Owner,
}

impl Capture {
    /// Nothing if it is not given. What is given but cannot be followed is `Unknown`.
    pub fn value(&self, cx: &Cx, start: &Rc<Term>) -> Option<Value> {
        let follow =
            |steps: &Vec<Step>| steps.iter().try_fold(Value::Term(start.clone()), |from, step| step.take(cx, &from));
        let mut found = self.0.iter().filter_map(follow);
        let first = found.next()?;
        // `$0.text|$0` reads a key of something unknown before it comes to the alternative that is meant.
        Some(if matches!(first, Value::Unknown) {
            found.find(|it| it.id().is_some() && !it.is_vague()).unwrap_or(first)
        } else {
            first
        })
    }

    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .flatten()
            .filter_map(|step| if let Step::Nearest(name) = step { Some(name.as_str()) } else { None })
    }
}

impl Step {
    fn take(&self, cx: &Cx, from: &Value) -> Option<Value> {
        if let Self::Key(key) = self {
            return cx.option(from, key);
        }
        let term = &cx.as_library(from)?;
        // An instance of the program's subclass has the arguments that it passed to the library's constructor.
        let made = term.parent().filter(|_| matches!(term.step(), TermStep::Owner(_))).unwrap_or(term);
        let arguments = made.arguments();
        let unseen = |is_open: bool| is_open.then_some(Value::Unknown);
        match self {
            Self::Literal(text) => Some(Value::text(text)),
            Self::Position(at) => arguments.at(*at).cloned().or_else(|| unseen(arguments.more_positional)),
            Self::From(at) => Some(cx.list(arguments.positional.iter().skip(*at).cloned())),
            Self::Last => arguments.positional.last().cloned(),
            Self::Keyword(name) => arguments.keyword(name).cloned(),
            Self::TypeArgument(at) => term.type_arguments().get(*at).cloned(),
            Self::Nearest(name) => cx.nearest(term, cx.type_named(name)).cloned().map(Value::Term),
            Self::Name => match term.step() {
                TermStep::Index(index) => Some(index.clone()),
                TermStep::Typed | TermStep::Parameter(_) => Some(Value::Unknown),
                _ => Some(Value::text(term.name())),
            },
            Self::This => Some(from.clone()),
            Self::Receiver => term.receiver().map(|receiver| match receiver.step() {
                TermStep::Owner(owner) if owner.class().is_some() && receiver.parent().is_some() => owner.clone(),
                _ => Value::Term(receiver.clone()),
            }),
            Self::Callee => term.parent().cloned().map(Value::Term),
            Self::Owner => term.owner().cloned(),
            Self::Key(_) => None,
        }
    }
}

impl TryFrom<String> for Capture {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let alternatives: Option<Vec<_>> = text.split('|').map(|alternative| steps(alternative.trim())).collect();
        alternatives.map(Self).ok_or_else(|| {
            format!(
                "cannot read the capture `{text}`: write such as `$0`, `$path`, `$0.url`, `Router`, `name` or `=GET`"
            )
        })
    }
}

fn steps(text: &str) -> Option<Vec<Step>> {
    if let Some(literal) = text.strip_prefix('=') {
        return Some(vec![Step::Literal(literal.to_owned())]);
    }
    if let Some(from) = text.strip_suffix("..") {
        let mut steps = steps(from)?;
        let Step::Position(at) = steps.pop()? else { return None };
        steps.push(Step::From(at));
        return Some(steps);
    }
    let mut is_in_argument = false;
    let step = |word: &str| {
        let is_key = is_in_argument;
        is_in_argument |= word.starts_with('$');
        Some(match word {
            "" => return None,
            "$last" => Step::Last,
            _ if let Some(name) = word.strip_prefix('$') => {
                name.parse().map_or(Step::Keyword(name.to_owned()), Step::Position)
            }
            _ if is_key => Step::Key(word.to_owned()),
            _ if let Some(at) = word.strip_prefix('<') => Step::TypeArgument(at.strip_suffix('>')?.parse().ok()?),
            "name" => Step::Name,
            "this" => Step::This,
            "receiver" => Step::Receiver,
            "callee" => Step::Callee,
            "owner" => Step::Owner,
            _ => Step::Nearest(word.to_owned()),
        })
    };
    text.split('.').map(step).collect()
}
