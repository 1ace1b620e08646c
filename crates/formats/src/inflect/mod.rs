//! The plurals by which ORMs name tables. Each follows its library, mistakes included, because the table has that name.

mod cases;
mod go;
mod laravel;
mod mongoose;
mod sequelize;

pub use cases::{SnakeCase, flask_sqlalchemy_2_snake, flask_sqlalchemy_snake, peewee_snake, typeorm_shorten};
pub use laravel::{
    laravel_earlier_plural_studly, laravel_plural, laravel_plural_studly, laravel_singular, laravel_snake,
};
pub use mongoose::{mongoose_collection, mongoose_earlier_collection};
use regex::{Regex, RegexBuilder};
pub use sequelize::{sequelize_plural, sequelize_singular, sequelize_underscore};

pub use laravel::{laravel_plural as plural, laravel_singular as singular};

/// A library's own way, by the name that rule packs know it under.
pub fn named(style: &str) -> Option<fn(&str) -> String> {
    Some(match style {
        "bun-snake" => go::bun_snake,
        "gorm-plural" => go::gorm_plural,
        "gorm-snake" => go::gorm_snake,
        "laravel-snake" => laravel_snake,
        "laravel-plural" => laravel_plural_studly,
        "mongoose-collection" => mongoose_collection,
        "peewee-snake" => peewee_snake,
        "sequelize-plural" => sequelize_plural,
        "sequelize-singular" => sequelize_singular,
        "sequelize-snake" => sequelize_underscore,
        _ => return None,
    })
}

/// Ordered rewrites that ignore case. The first whose pattern matches decides.
struct Rules(Vec<(Regex, &'static str)>);

impl Rules {
    /// Each word of the table is `pattern>replacement`; a pattern alone leaves a word as it is.
    fn new(table: &'static str) -> Self {
        let rules = table.split_whitespace().filter_map(|rule| {
            let (pattern, replacement) = rule.split_once('>').unwrap_or((rule, "${0}"));
            Some((RegexBuilder::new(pattern).case_insensitive(true).build().ok()?, replacement))
        });
        Self(rules.collect())
    }

    fn apply(&self, word: &str) -> String {
        let rule = self.0.iter().find(|(pattern, _)| pattern.is_match(word));
        rule.map_or_else(|| word.to_owned(), |(pattern, replacement)| pattern.replace(word, *replacement).into_owned())
    }
}

fn is_listed(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}
