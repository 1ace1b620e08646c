//! Keeps passwords and tokens out of what is stored.

mod mask;

pub use mask::mask_credentials;

const SECRET_WORDS: [&str; 18] = [
    "PASSWORD",
    "PASSWD",
    "PASS",
    "PASSPHRASE",
    "PWD",
    "PW",
    "SECRET",
    "TOKEN",
    "KEY",
    "APIKEY",
    "CREDENTIAL",
    "CREDENTIALS",
    "SALT",
    "AUTH",
    "SIGNATURE",
    "USER",
    "USERNAME",
    "CERT",
];

/// Whether a variable or field of this name holds a credential. The last word decides: `TOKEN_SERVICE_HOST` is a host.
pub fn is_secret_name(name: &str) -> bool {
    let words = words_of(name);
    match &words[..] {
        [.., before, last] if last == "KEY" && ["ROUTING", "BINDING", "STREAM", "QUEUE"].contains(&before.as_str()) => {
            false
        }
        [.., last] => {
            SECRET_WORDS.contains(&last.as_str()) || words.iter().any(|it| it == "PASSWORD" || it == "SECRET")
        }
        [] => false,
    }
}

/// The words of `snake_case`, `kebab-case` or `camelCase`, in capitals.
pub fn words_of(name: &str) -> Vec<String> {
    let (mut words, mut after_lower) = (vec![String::new()], false);
    for character in name.chars() {
        if !character.is_alphanumeric() || character.is_uppercase() && after_lower {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphanumeric()) {
            word.extend(character.to_uppercase());
        }
        after_lower = character.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// An address, URL or name without a user, a password, a query, or a path segment that looks like a token.
pub fn without_credentials(text: &str) -> String {
    if !text.contains("://") && text.contains('=') && !text.contains('?') {
        return without_secret_settings(text);
    }
    let (scheme, rest) = text.find("://").map_or(("", text), |at| text.split_at(at + 3));
    let rest = &rest[user_length(rest, !scheme.is_empty())..];
    let is_url = !scheme.is_empty() || rest.contains('/');
    let rest = if is_url {
        rest.split(['?', '#', ';']).next().unwrap_or(rest)
    } else {
        rest.split('?').next().unwrap_or(rest)
    };
    let segments = rest.split('/').enumerate().map(|(at, it)| if at > 0 && is_token(it) { "{token}" } else { it });
    [scheme, &segments.collect::<Vec<_>>().join("/")].concat()
}

/// The length of `user:password@` at the start. A password may hold any character, and a path may hold an `@` too.
fn user_length(rest: &str, has_scheme: bool) -> usize {
    let authority = rest.split(['/', '?']).next().unwrap_or(rest);
    let is_port = |it: &str| it.chars().all(|it| it.is_ascii_digit() || !it.is_ascii());
    let has_password =
        authority.split('@').next().and_then(|it| it.split_once(':')).is_some_and(|(_, it)| !is_port(it));
    let has_user = authority.contains('@') && (has_scheme || authority.contains(':'));
    match (has_password, has_user) {
        (true, _) => rest.rfind('@'),
        (false, true) => authority.rfind('@'),
        (false, false) => None,
    }
    .map_or(0, |at| at + 1)
}

/// Whether a word is long and mixed enough to be a generated key.
pub fn is_token(word: &str) -> bool {
    let class = |it: char| u8::from(it.is_ascii_digit()) + 2 * u8::from(it.is_ascii_uppercase());
    word.split(['-', '_', '.', ':']).any(|run| {
        let changes = run.chars().zip(run.chars().skip(1)).filter(|(a, b)| class(*a) != class(*b)).count();
        run.len() >= 16 && run.is_ascii() && run.contains(|it: char| it.is_ascii_digit()) && changes * 4 >= run.len()
    })
}

/// For `host=db;password=x` and `host=db password=x`.
fn without_secret_settings(text: &str) -> String {
    let separator = if text.contains(';') { ";" } else { " " };
    let is_kept = |setting: &&str| setting.split_once('=').is_some_and(|(name, _)| !is_secret_name(name));
    text.split(separator).filter(is_kept).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go_and_addresses_stay() {
        let pairs = [
            ("amqp://guest:hunter2@rabbit:5672/shop", "amqp://rabbit:5672/shop"),
            ("postgres://u:p@ss/w?rd@db/shop", "postgres://db/shop"),
            ("postgres://u:pa/ss@db/shop?sslmode=off", "postgres://db/shop"),
            ("redis://:hunter2@cache", "redis://cache"),
            ("root:hunter2@db:3306/shop", "db:3306/shop"),
            ("https://social.example/@ada/posts?key=hunter2", "https://social.example/@ada/posts"),
            ("mysql:host=db;dbname=shop;password=hunter2", "mysql:host=db;dbname=shop"),
            ("https://hooks.example/services/a1B2c3D4e5F6g7H8i9J0k1L2", "https://hooks.example/services/{token}"),
            ("orders.#", "orders.#"),
            ("order:created", "order:created"),
        ];
        for (given, kept) in pairs {
            assert_eq!(without_credentials(given), kept);
        }
    }

    #[test]
    fn the_last_word_of_a_name_decides() {
        assert!(["DB_PASSWORD", "apiKey", "JWT_SECRET_NAME", "auth-token"].into_iter().all(is_secret_name));
        assert!(!["TOKEN_SERVICE_HOST", "ROUTING_KEY", "AUTH_URL"].into_iter().any(is_secret_name));
    }
}
