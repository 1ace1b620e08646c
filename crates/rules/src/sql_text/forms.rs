//! The forms of a query that is put together under conditions, and what they tell of each other.

use std::cell::{LazyCell, OnceCell};
use std::sync::LazyLock;

use cr_resolve::{Part, Text, Value};
use regex::Regex;

/// By their positions among the query's alternatives. A query with one form has none.
pub struct Forms<'v> {
    all: Vec<Form<'v>>,
    common: Vec<CommonTable>,
}

struct Form<'v> {
    text: Option<&'v Text>,
    /// The names that it defines with `WITH`.
    defined: Vec<String>,
    words: OnceCell<Vec<Word<'v>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Word<'v> {
    Known(&'v str),
    Hole(&'v Part),
}

/// A name that some form defines with `WITH`.
pub struct CommonTable {
    pub name: String,
    /// Some form defines it and does not use it: the definition and the use are fragments that come and go together.
    pub is_fragment: bool,
}

impl<'v> Forms<'v> {
    pub fn of(query: &'v Value) -> Self {
        let form = |text: Option<&'v Text>| Form {
            text,
            defined: text.map(defined_by).unwrap_or_default(),
            words: OnceCell::new(),
        };
        let all =
            if let Value::Either(all) = query { all.iter().map(|it| form(it.as_text())).collect() } else { Vec::new() };
        Self { common: common_tables(&all), all }
    }

    /// The names that only the other forms define.
    pub fn undefined_in(&self, form: usize) -> Vec<&CommonTable> {
        self.common.iter().filter(|it| !self.all[form].defined.contains(&it.name)).collect()
    }

    /// Whether a form is a longer one with some words left out, and names no table in another place than that does.
    pub fn is_abridged(&self, form: usize, longer: usize) -> bool {
        let (form, longer) = (&self.all[form], &self.all[longer]);
        if form.defined != longer.defined {
            return false;
        }
        let (mut wanted, mut previous) = (form.words(), None);
        // After `FROM` or `JOIN`, the next word has to follow the same keyword.
        let mut keyword = None;
        for (at, word) in longer.words().iter().enumerate() {
            if wanted.len() > longer.words().len() - at {
                return false;
            }
            if wanted.first() == Some(word) && (keyword.is_none() || keyword == previous) {
                wanted = &wanted[1..];
                keyword = Some(word).filter(|it| it.is_before_table());
            }
            previous = Some(word);
        }
        wanted.is_empty() && !form.words().is_empty()
    }
}

impl<'v> Form<'v> {
    fn words(&self) -> &[Word<'v>] {
        self.words.get_or_init(|| {
            let known = |text: &'v str| text.split_ascii_whitespace().map(Word::Known);
            let mut words = Vec::from_iter(self.text.and_then(Text::as_str).into_iter().flat_map(known));
            for part in self.text.into_iter().flat_map(Text::built_parts) {
                match part {
                    Part::Literal(text) => words.extend(known(text)),
                    hole => words.push(Word::Hole(hole)),
                }
            }
            words
        })
    }
}

impl Word<'_> {
    fn is_before_table(self) -> bool {
        matches!(self, Self::Known(word) if word.eq_ignore_ascii_case("from") || word.eq_ignore_ascii_case("join"))
    }
}

fn common_tables(forms: &[Form]) -> Vec<CommonTable> {
    let mut found: Vec<CommonTable> = Vec::new();
    for form in forms {
        let known = LazyCell::new(|| form.text.map(Text::literal).unwrap_or_default().to_lowercase());
        for name in &form.defined {
            if found.iter().any(|it| it.name == *name && it.is_fragment) {
                continue;
            }
            let is_letter = |it: char| it.is_alphanumeric() || it == '_';
            let is_used = known.match_indices(name).any(|(at, _)| {
                let (before, after) = (&known[..at], &known[at + name.len()..]);
                let previous = before.trim_end_matches(|it| !is_letter(it)).rsplit(|it| !is_letter(it)).next();
                !before.ends_with(is_letter)
                    && !after.starts_with(is_letter)
                    && matches!(previous, Some("from" | "join"))
            });
            match found.iter_mut().find(|it| it.name == *name) {
                Some(common) => common.is_fragment |= !is_used,
                None => found.push(CommonTable { name: name.clone(), is_fragment: !is_used }),
            }
        }
    }
    found
}

/// In lower case.
fn defined_by(query: &Text) -> Vec<String> {
    static DEFINITION: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?:\bwith(?:\s+recursive)?\s|,)(?:\s|--[^\n]*\n|/\*(?s:.*?)\*/)*["`]?(\w+)["`]?\s*(?:\([^()]*\))?\s*\bas\s*(?:(?:not\s+)?materialized\s*)?\("#).ok()
    });
    let known = query.render(|_| " ".to_owned()).to_lowercase();
    DEFINITION.iter().flat_map(|it| it.captures_iter(&known)).map(|found| found[1].to_owned()).collect()
}
