//! The ways in which libraries divide a name into words. They agree on `OrderLine`, and on little else.

/// The mapping of Kysely's `CamelCasePlugin` and Objection's `knexSnakeCaseMappers`, with their options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SnakeCase {
    pub upper_case: bool,
    pub before_digits: bool,
    pub between_capitals: bool,
}

impl SnakeCase {
    /// A run of capitals stays with the word after it, so `APIKey` is `apikey`.
    pub fn apply(self, name: &str) -> String {
        let snake = with_breaks(name, |before, letter, _| match letter {
            '0'..='9' => self.before_digits && !before.is_ascii_digit() && before != '_',
            _ => letter.is_uppercase() && (self.between_capitals || !before.is_uppercase()),
        });
        if self.upper_case { snake.to_uppercase() } else { snake }
    }
}

/// Since Flask-SQLAlchemy 3.
pub fn flask_sqlalchemy_snake(name: &str) -> String {
    with_breaks(name, starts_word).trim_start_matches('_').to_owned()
}

/// Before that, a run of capitals starts a word only if a small letter or a digit follows, and its last starts another.
pub fn flask_sqlalchemy_2_snake(name: &str) -> String {
    let (letters, mut snake) = (name.chars().collect::<Vec<_>>(), String::new());
    let mut runs = letters.chunk_by(|a, b| a.is_ascii_uppercase() == b.is_ascii_uppercase()).peekable();
    while let Some(run) = runs.next() {
        let is_word = run[0].is_ascii_uppercase() && runs.peek().is_some_and(|next| ends_word(next[0]));
        for (at, letter) in run.iter().enumerate() {
            snake.extend((is_word && (at == 0 || at + 1 == run.len())).then_some('_'));
            snake.push(if is_word { letter.to_ascii_lowercase() } else { *letter });
        }
    }
    snake.trim_start_matches('_').to_owned()
}

pub fn peewee_snake(name: &str) -> String {
    with_breaks(name, |before, letter, after| before != '_' && starts_word(before, letter, after))
}

/// What TypeORM makes of a join table's name that is too long: three letters of each word, or two of each of its humps.
pub fn typeorm_shorten(name: &str) -> String {
    let shorten = |word: &str| {
        let letters: Vec<char> = word.chars().collect();
        let humps: Vec<_> = letters.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())).collect();
        let length = if humps.len() > 1 { 2 } else { 3 };
        humps.iter().flat_map(|hump| hump.iter().take(length)).collect::<String>()
    };
    name.split('_').map(shorten).collect::<Vec<_>>().join("_")
}

fn starts_word(before: char, letter: char, after: Option<char>) -> bool {
    letter.is_ascii_uppercase() && (ends_word(before) || after.is_some_and(|it| it.is_ascii_lowercase()))
}

fn ends_word(letter: char) -> bool {
    letter.is_ascii_lowercase() || letter.is_ascii_digit()
}

/// In lower case, with `_` before each letter but the first that `breaks`, which is also given its neighbours.
fn with_breaks(name: &str, breaks: impl Fn(char, char, Option<char>) -> bool) -> String {
    let (letters, mut snake) = (name.chars().collect::<Vec<_>>(), String::new());
    for (at, letter) in letters.iter().enumerate() {
        snake.extend((at > 0 && breaks(letters[at - 1], *letter, letters.get(at + 1).copied())).then_some('_'));
        snake.extend(letter.to_lowercase());
    }
    snake
}
