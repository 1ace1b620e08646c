//! The ORMs of Go.

use std::sync::LazyLock;

use super::{Rules, is_listed};

/// GORM's `toDBName`. It first spells each initialism as a word, so that `UserIDs` is `user_ids`.
pub fn gorm_snake(name: &str) -> String {
    let (mut letters, mut rest) = (Vec::new(), name);
    while let Some(first) = rest.chars().next() {
        let word = INITIALISMS.split_whitespace().find(|it| rest.starts_with(it)).unwrap_or(&rest[..first.len_utf8()]);
        letters.push(first);
        letters.extend(word.chars().skip(1).map(|it| it.to_ascii_lowercase()));
        rest = &rest[word.len()..];
    }
    separated(letters, |before, after| match after {
        None => !before.is_ascii_uppercase(),
        Some(after) if before.is_ascii_uppercase() && (after.is_ascii_uppercase() || after.is_ascii_digit()) => false,
        Some(after) => before != '_' && after != '_',
    })
}

/// The package `jinzhu/inflection`, which GORM and Bun use, for a name in lower case.
pub fn gorm_plural(name: &str) -> String {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(JINZHU));
    if is_listed(UNCOUNTABLE, name) { name.to_owned() } else { RULES.apply(name) }
}

pub fn bun_snake(name: &str) -> String {
    let starts_word = |before: char, after: char| before.is_ascii_lowercase() || after.is_ascii_lowercase();
    separated(name.chars().collect(), |before, after| after.is_some_and(|after| starts_word(before, after)))
}

/// In lower case, with an underscore before each capital but the first that `starts_word`, by its neighbours.
fn separated(letters: Vec<char>, starts_word: impl Fn(char, Option<char>) -> bool) -> String {
    let mut name = String::new();
    for (at, letter) in letters.iter().enumerate() {
        if at > 0 && letter.is_ascii_uppercase() && starts_word(letters[at - 1], letters.get(at + 1).copied()) {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// The first that fits counts, so `HTTPS` never does.
const INITIALISMS: &str = "API ASCII CPU CSS DNS EOF GUID HTML HTTP ID IP JSON LHS QPS RAM RHS RPC SLA SMTP SSH TLS TTL \
    UID UI UUID URI URL UTF8 VM XML XSRF XSS";
const UNCOUNTABLE: &str = "equipment information rice money species series fish sheep jeans police";
const JINZHU: &str = "\
    person$>people man$>men child$>children sex$>sexes move$>moves mombie$>mombies quiz$>quizzes ^oxen$ ^ox$>oxen \
    ^([ml])(ice|ouse)$>${1}ice (matr|vert|ind)(ix|ex)$>${1}ices (x|ch|ss|sh)$>${1}es ([^aeiouy]|qu)y$>${1}ies \
    ([^f])fe$>${1}ves ([lr])f$>${1}ves sis$>ses ([ti])(a|um)$>${1}a (buffalo|tomato|bus|alias|status)$>${1}es \
    (octop|vir)(i|us)$>${1}i ^(ax|test)is$>${1}es s$ ([a-z])$>${1}s";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_have_the_names_that_the_libraries_give() {
        let gorm = [
            ("PluginConf", "plugin_confs"),
            ("APIKey", "api_keys"),
            ("UserIDs", "user_ids"),
            ("OAuth2Token", "o_auth2_tokens"),
            ("HTTPSProxy", "http_s_proxies"),
            ("SalesPerson", "sales_people"),
            ("Human", "humen"),
            ("UserData", "user_data"),
            ("OrderStatus", "order_statuses"),
            ("Equipment", "equipment"),
            ("GymEquipment", "gym_equipments"),
            ("UserV2", "user_v2"),
        ];
        gorm.iter().for_each(|(model, table)| assert_eq!(gorm_plural(&gorm_snake(model)), *table));
        assert_eq!(["UserIDs", "APIKey", "PlanB"].map(bun_snake), ["user_i_ds", "api_key", "planb"]);
    }
}
