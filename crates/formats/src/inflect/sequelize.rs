//! Sequelize 6, which uses version 1.13 of the `inflection` package.

use std::sync::LazyLock;

use super::{Rules, is_listed};

pub fn sequelize_plural(word: &str) -> String {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(PLURAL));
    if is_listed(UNCOUNTABLE, word) { word.to_owned() } else { RULES.apply(word) }
}

pub fn sequelize_singular(word: &str) -> String {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(SINGULAR));
    if is_listed(UNCOUNTABLE, word) { word.to_owned() } else { RULES.apply(word) }
}

/// Every capital starts a word, so `APIKey` is `a_p_i_key`.
pub fn sequelize_underscore(name: &str) -> String {
    let spaced: String =
        name.chars().flat_map(|char| char.is_ascii_uppercase().then_some('_').into_iter().chain([char])).collect();
    spaced.strip_prefix('_').unwrap_or(&spaced).to_lowercase()
}

const PLURAL: &str = "\
    ^(criteria|men|women|feet|teeth|geese|genera)$ (people|children|[ti]a|[ml]ice)$ ^oxen \
    ((analy|ba|diagno|parenthe|progno|synop|the)se|drive|[^fo]ve|([^aeiouy]|qu)ie|(x|ch|ss|sh|bus|o)e)s$ \
    (cris|test|octopus|virus|alias|canvas|status|campus|matric|quizz)es$ ^(summons|bonus|whereas)es$ \
    ^(m|wom)an$>${1}en \
    (pe)rson$>${1}ople (child)$>${1}ren ^(ox)$>${1}en (ax|test)is$>${1}es (octop|vir)us$>${1}uses \
    (alias|status|canvas|campus)$>${1}es ^(summons|bonus|whereas)$>${1}es (bu)s$>${1}ses \
    (buffal|tomat|potat)o$>${1}oes ([ti])um$>${1}a sis$>ses ([^f])fe$>${1}ves ([lr])f$>${1}ves \
    ([^aeiouy]|qu)y$>${1}ies (matr)ix$>${1}ices (vert|ind)ex$>${1}ices (x|ch|ss|sh)$>${1}es ([ml])ouse$>${1}ice \
    ^foot$>feet ^tooth$>teeth ^goose$>geese (quiz)$>${1}zes ^(criteri)on$>${1}a ^genus$>genera \
    (hi|ti)ve$>${1}ves s$>s $>s";
const SINGULAR: &str = "\
    (axis|testis|octopus|virus|alias|status|canvas|campus|bus|sis|ss)$ ^(summons|bonus|whereas|genus)$ \
    ^(m|wom)en$>${1}an (pe)ople$>${1}rson (child)ren$>$1 (database|drive|hive|tive|curve)s$>$1 ^genera$>genus \
    ^(criteri)a$>${1}on ([ti])a$>${1}um (a)nalyses$>${1}naly${1}sis \
    (ba|diagno|parenthe|progno|synop|the)ses$>${1}sis ([lr])ves$>${1}f (a)ves$>${1}ve ([^fo])ves$>${1}fe \
    (m)ovies$>${1}ovie ([^aeiouy]|qu)ies$>${1}y (x|ch|ss|sh|bus|o)es$>$1 ([ml])ice$>${1}ouse (cris|test)es$>${1}is \
    (octopus|virus|alias|canvas|status|campus)es$>$1 ^(summons|bonus|whereas)es$>$1 ^(ox)en>$1 (matr)ices$>${1}ix \
    (vert|ind)ices$>${1}ex ^feet$>foot ^teeth$>tooth ^geese$>goose (quiz)zes$>$1 s$>";
const UNCOUNTABLE: &str = "\
    accommodation adulthood advertising advice aggression aid air aircraft alcohol anger applause arithmetic \
    assistance athletics bacon baggage beef biology blood botany bread butter carbon cardboard cash chalk chaos \
    chess crossroads countryside dancing deer dignity dirt dust economics education electricity engineering \
    enjoyment envy equipment ethics evidence evolution fame fiction flour flu food fuel fun furniture gallows \
    garbage garlic genetics gold golf gossip gratitude grief guilt gymnastics happiness hardware harm hate hatred \
    health heat help homework honesty honey hospitality housework humour hunger hydrogen ice importance inflation \
    information innocence iron irony jam jewelry judo karate knowledge lack laughter lava leather leisure lightning \
    linguine linguini linguistics literature litter livestock logic loneliness luck luggage macaroni machinery magic \
    management mankind marble mathematics mayonnaise measles methane milk minus money mud music mumps nature news \
    nitrogen nonsense nurture nutrition obedience obesity oxygen pasta patience physics poetry pollution poverty \
    pride psychology publicity punctuation quartz racism relaxation reliability research respect revenge rice \
    rubbish rum safety scenery seafood seaside series shame sheep shopping sleep smoke smoking snow soap software \
    soil spaghetti species steam stuff stupidity sunshine symmetry tennis thirst thunder timber traffic \
    transportation trust underwear unemployment unity validity veal vegetation vegetarianism vengeance violence \
    vitality warmth wealth weather welfare wheat wildlife wisdom yoga zinc zoology";
