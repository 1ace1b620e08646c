//! Tells words that people write from those that a generator makes.

/// Words that name a thing of the graph, or say where it is, when a key or a variable ends in one.
const NAMING_WORDS: &str = "account addr address alias arn as base baseurl binding broker brokers bucket catalog \
    channel charset class cluster cmd collection column command connection controller cron database db dbname \
    dialect domain driver dsn endpoint engine entity event events exchange expression field from group handler host \
    hostname hosts instance job mapping method methods model module name names namespace operation package path \
    paths pattern patterns port prefix project protocol provider queue queues region relations resource role route \
    routes routing schedule schema scheme server servers service source sql stream subject subscription suffix table \
    tablename tables target task through topic topics transport type uri url urls verb version vhost";

const SQL_WORDS: &str = "add all alter and as asc by column conflict count create cross delete desc distinct do drop \
    exists from full group having if in index inner insert into is join left like limit merge not null offset on or \
    order outer rename replace returning right select set table truncate union update using values view where with";

pub fn is_naming_word(word: &str) -> bool {
    static WORDS: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| NAMING_WORDS.split(' ').collect());
    WORDS.iter().any(|it| it.eq_ignore_ascii_case(word))
}

pub fn is_sql_word(word: &str) -> bool {
    SQL_WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// The runs of letters and digits.
pub(crate) fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|run| !run.is_empty())
}

/// Whether a word is long and mixed enough to be a generated key.
pub fn is_token(word: &str) -> bool {
    let class = |it: char| u8::from(it.is_ascii_digit()) + 2 * u8::from(it.is_ascii_uppercase());
    word.split(['-', '_', '.', ':']).any(|run| {
        let changes = run.chars().zip(run.chars().skip(1)).filter(|(a, b)| class(*a) != class(*b)).count();
        run.len() >= 16 && run.is_ascii() && run.contains(|it: char| it.is_ascii_digit()) && changes * 4 >= run.len()
    })
}

/// Whether the text holds a key, a UUID or the like. It errs towards no.
pub fn is_generated(text: &str) -> bool {
    let is_uuid = || text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && runs(text).all(is_hexadecimal);
    let is_choppy = |run: &str| {
        let (parts, numbers) = parts_and_numbers(run);
        run.len() >= 10 && (numbers >= 3 || numbers > 0 && parts * 5 > run.len() * 2)
    };
    is_uuid() || runs(text).any(|run| is_token(run) || is_choppy(run))
}

/// Whether each word could be part of a name, as `orders2`, `k8s` and `OrderV2Created` can.
pub fn is_plain(text: &str) -> bool {
    runs(text).all(|run| {
        let (parts, numbers) = parts_and_numbers(run);
        let is_short = run.len() <= 4 || run.len() <= 9 && run.starts_with('v');
        is_short
            || numbers <= 1 && (parts <= 2 || run.len() >= 3 * parts) && run.len() <= if parts > 2 { 64 } else { 32 }
    })
}

/// Whether each word is one of a language, a number, or as short as `s3` and `v2`. `hunter2` is not.
pub fn is_wordy(text: &str) -> bool {
    let is_consonant = |it: &u8| it.is_ascii_alphabetic() && !b"aeiouyAEIOUY".contains(it);
    let is_word = |run: &str| {
        let versionless = run.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('V').unwrap_or(run);
        let is_number = run.len() <= 12 && run.bytes().all(|it| it.is_ascii_digit());
        let is_spoken = !run.as_bytes().windows(7).any(|letters| letters.iter().all(is_consonant));
        run.len() <= 4
            || is_number
            || run.eq_ignore_ascii_case("oauth2")
            || is_spoken && versionless.chars().all(char::is_alphabetic)
    };
    is_plain(text) && runs(text).all(is_word)
}

fn is_hexadecimal(run: &str) -> bool {
    run.bytes().all(|it| it.is_ascii_hexdigit())
}

/// `orderV2Created` has four parts, of which one is a number.
fn parts_and_numbers(run: &str) -> (usize, usize) {
    let pairs = run.chars().zip(run.chars().skip(1));
    let breaks =
        pairs.filter(|(a, b)| a.is_ascii_digit() != b.is_ascii_digit() || a.is_lowercase() && b.is_uppercase());
    (breaks.count() + 1, run.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).count())
}
