//! The lines that an answer adds to `coderadius.yaml`.

use std::time::SystemTime;

use cr_formats::yaml::Draft;
use cr_insight::{Cure, Raised, day_of};
use cr_review::Chosen;

use crate::Error;

pub enum Answer {
    Accept {
        because: String,
        expires: Option<String>,
        hides_nothing: bool,
    },
    /// The item's suggestion, with these values in its blanks.
    Apply {
        values: Vec<String>,
        /// `FILE`, `FILE:LINE` or the name of a fact, for only that place of an item.
        at: Option<String>,
    },
}

impl Answer {
    pub(super) fn check(&self, now: SystemTime) -> Result<(), Error> {
        let fault = match self {
            Self::Accept { because, .. } if because.trim().is_empty() => {
                "--because is empty; say why the team can live with the item".to_owned()
            }
            Self::Accept { expires: Some(day), .. } if !cr_config::is_date(day) => {
                format!("`{day}` is no date; write --expires as year-month-day, such as 2030-01-31")
            }
            Self::Accept { expires: Some(day), .. } if *day < day_of(now) => {
                format!("{day} has passed, so the item would stay in review; give a later day, or leave --expires out")
            }
            Self::Apply { values, .. } if values.iter().any(|it| it.trim().is_empty()) => "--value is empty".to_owned(),
            Self::Apply { values, .. } if values.iter().any(|it| has_password(it)) => {
                "--value holds credentials, and coderadius.yaml is committed; leave them out of the URL".to_owned()
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(fault))
    }

    /// One value answers several items only if they all ask for the same.
    pub(super) fn check_fits_all(&self, chosen: &[Chosen]) -> Result<(), Error> {
        let Self::Apply { values, .. } = self else { return Ok(()) };
        let asked = |it: &Chosen| Cure::of(&it.places(), values, "").map(|cure| (it.item().id.clone(), cure.blanks));
        let all: Vec<_> = chosen.iter().filter_map(asked).collect();
        match all.windows(2).find(|pair| pair[0].1 != pair[1].1) {
            Some([(first, its), (second, other)]) => Err(Error::Usage(format!(
                "{first} takes {}, and {second} takes {}; apply each by its id",
                in_words(its),
                in_words(other)
            ))),
            _ => Ok(()),
        }
    }

    /// `folder` holds the file, and is relative to the repository.
    pub(super) fn lines_for(&self, chosen: &Chosen, folder: &str) -> Result<Draft, Error> {
        match self {
            Self::Accept { because, expires, hides_nothing } => {
                let id = chosen.acceptance.as_ref().map_or(&chosen.item().id, |it| &it.id);
                let entry = Draft::map([
                    ("id", Draft::text(id)),
                    ("reason", Draft::text(because.trim())),
                    ("expires", expires.as_ref().map_or(Draft::Absent, Draft::text)),
                    ("hidesNothing", if *hides_nothing { Draft::word(true) } else { Draft::Absent }),
                ]);
                Ok(Draft::map([("accepted", Draft::List(vec![entry]))]))
            }
            Self::Apply { values, at } => applied(chosen, values, at.as_deref(), folder).map_err(Error::Usage),
        }
    }
}

fn applied(chosen: &Chosen, values: &[String], at: Option<&str>, folder: &str) -> Result<Draft, String> {
    let (item, mut places) = (chosen.item(), chosen.places());
    let id = &item.id;
    if let Some(at) = at.map(|it| it.replace('\\', "/")) {
        let all = places.iter().map(place).collect::<Vec<_>>().join(", ");
        let has_name = |it: &Raised| it.0.node().is_some_and(|node| node.name == at);
        places.retain(|it| place(it) == at || it.1.file.as_ref() == Some(&at) || has_name(it));
        if places.is_empty() {
            return Err(format!("{id} has no place `{at}`; choose from {all}"));
        }
    }
    let accept = format!("`cr review accept {id} --because TEXT`");
    let cure_with = |values: &[String]| Cure::of(&places, values, folder).filter(|it| !it.is_acceptance);
    let Some(mut cure) = cure_with(values) else {
        return Err(match cure_with(&[String::new()]) {
            Some(cure) => format!("{id} takes {}; or {accept}", in_words(&cure.blanks)),
            None => {
                let suggestion = item.flag.advice(item.file.as_deref()).suggestion;
                format!("no declaration answers {id}. {suggestion} To live with it: {accept}")
            }
        });
    };
    let count = cure.blanks.len();
    if cure.is_for_one_fact && places.iter().any(|(fact, _)| fact.key() != places[0].0.key()) {
        return Err(format!("{id} is about several names; give each its own with --at NAME, or {accept}"));
    }
    if values.len() != count && !(cure.is_repeatable && values.len() > count && values.len().is_multiple_of(count)) {
        return Err(format!("{id} takes {}", in_words(&cure.blanks)));
    }
    for further in values.chunks(count.max(1)).skip(1).filter_map(cure_with) {
        cure.lines.add(further.lines);
    }
    Ok(cure.lines)
}

fn place((_, item): &Raised) -> String {
    let file = item.file.clone().unwrap_or_default();
    item.line.map_or(file.clone(), |line| format!("{file}:{line}"))
}

fn in_words(blanks: &[String]) -> String {
    let options: Vec<_> = blanks.iter().map(|it| format!("--value '<{it}>'")).collect();
    if options.is_empty() { "no value".to_owned() } else { options.join(" ") }
}

fn has_password(value: &str) -> bool {
    let authority = value.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    authority.and_then(|it| it.rsplit_once('@')).is_some_and(|(user, _)| user.contains(':'))
}
