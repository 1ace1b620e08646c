//! Hides passwords and tokens in a line of code before it is shown or sent.

use std::sync::LazyLock;

use regex::Regex;

const SECRET_WORD: &str = r"(?i:passw(?:or)?d|passphrase|pwd|(?:\b|_)pass\b|secret|token|(?:api|access|private)[_-]?key|credential|authorization)";
const STRING: &str = r#"(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`)"#;

/// Each pattern keeps its first group and replaces the rest.
static PATTERNS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let patterns = [
        // scheme://user:secret@host
        (r#"(://[^\s:/@"'`]*:)[^\s"'`]+@"#.to_owned(), "$1***@"),
        // password: "…", 'token' => '…', secret: str = "…", env.SECRET || "…"
        (
            format!(
                r#"({SECRET_WORD}\w*["']?[\])]?(?:\s*:\s*\w+)?\s*(?:=>|[:=]=*|\|\||\?\?|\?:|\bor\b)\s*[bfr]?){STRING}"#
            ),
            r#"$1"***""#,
        ),
        // getenv("DB_PASSWORD", "…")
        (format!(r#"(["'][\w.-]*{SECRET_WORD}\w*["']\s*,\s*(?:default\s*=\s*)?){STRING}"#), r#"$1"***""#),
        // password=… inside a connection string or an env file
        (format!(r#"({SECRET_WORD}\w*=)[^\s;&"'`,)]+"#), "$1***"),
        // password: … in YAML
        (format!(r#"^([\w.-]*{SECRET_WORD}\w*:\s+)[^\s"'].*"#), "$1***"),
        (format!(r"((?i:\bpassword|identified by)\s+){STRING}"), "$1'***'"),
        // Drivers that take the password third.
        (format!(r"(\b(?:PDO|Sequelize|mysqli|mysqli_connect)\((?:{STRING}|[^,]*),[^,]*,\s*){STRING}"), r#"$1"***""#),
        (r"(\b(?:Bearer|Basic) )[\w.~+/=-]{8,}".to_owned(), "$1***"),
        (
            r"\b(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|AKIA|eyJ)[\w.-]{16,}".to_owned(),
            "$1***",
        ),
    ];
    patterns.into_iter().map(|(pattern, mask)| (Regex::new(&pattern).expect("the pattern is valid"), mask)).collect()
});

/// Every pattern needs one of these. Most lines have none, and compiling the patterns takes longer than most commands.
const SIGNS: &str = ":// pass pwd secret token key credential authorization identified pdo sequelize mysqli bearer basic \
    ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox k_live_ k_test_ sk- akia eyj";

pub fn mask_credentials(line: &str) -> String {
    let folded = line.to_lowercase();
    if !SIGNS.split(' ').any(|sign| folded.contains(sign)) {
        return line.to_owned();
    }
    PATTERNS.iter().fold(line.to_owned(), |line, (pattern, mask)| pattern.replace_all(&line, *mask).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_hidden() {
        for line in [
            "connect('postgres://app:hunter2@db/shop')",
            "connect('redis://:p@hunter2@cache')",
            r#"{ user: "app", password: "hunter2" }"#,
            "['api_key' => 'hunter2']",
            r#"secret: str = "hunter2""#,
            "process.env.DB_PASS || 'hunter2'",
            r#"os.getenv("DB_PASSWORD", "hunter2")"#,
            "connect('host=db password=hunter2 dbname=shop')",
            "POSTGRES_PASSWORD: hunter2",
            "CREATE USER app WITH PASSWORD 'hunter2'",
            "new PDO('mysql:host=db', 'app', 'hunter2')",
            "get(url, header('Bearer hunter2hunter2'))",
        ] {
            let masked = mask_credentials(line);
            assert!(!masked.contains("hunter2") && masked.contains("***"), "{masked}");
        }
    }

    #[test]
    fn routes_and_tables_that_speak_of_secrets_stay() {
        for line in [
            "router.post('/password/:token', resetPassword)",
            "Route::post('/password', 'PasswordController@update');",
            "Schema::create('password_reset_tokens', function (Blueprint $table) {",
        ] {
            assert_eq!(mask_credentials(line), line);
        }
    }
}
