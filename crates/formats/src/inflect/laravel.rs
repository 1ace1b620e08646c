//! Laravel's `Str`, which uses version 2.1 of Doctrine's inflector.

use std::sync::LazyLock;

use super::{Rules, is_listed};

/// `Str::plural`. Irregular and uncountable words count only as the whole value.
pub fn laravel_plural(word: &str) -> String {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(PLURAL));
    let ends_in_word = word.ends_with(|last: char| last.is_ascii_alphanumeric() || !last.is_ascii());
    if !ends_in_word || is_listed(UNCOUNTABLE, word) || is_listed("people trivia media recommended related", word) {
        return word.to_owned();
    }
    let irregular = irregulars().find(|(one, _)| one.eq_ignore_ascii_case(word));
    in_case_of(word, irregular.map_or_else(|| RULES.apply(word), |(_, many)| many.to_owned()))
}

/// `Str::pluralStudly`, which inflects only the last word. A model's table is the [`laravel_snake`] of this.
pub fn laravel_plural_studly(name: &str) -> String {
    let (start, last) = name.split_at(name.rfind(|char: char| char.is_ascii_uppercase()).unwrap_or(0));
    format!("{start}{}", laravel_plural(last))
}

/// The version of the inflector that changed [`laravel_plural_studly`] of this name, if one did, and the plural before it.
pub fn laravel_earlier_plural_studly(name: &str) -> Option<(&'static str, String)> {
    let (start, last) = name.split_at(name.rfind(|char: char| char.is_ascii_uppercase()).unwrap_or(0));
    let (version, plural) = match last.to_ascii_lowercase().as_str() {
        "stadium" => ("2.1", "stadia"),
        "die" => ("2.1", "dies"),
        "epoch" => ("2.0.9", "epoches"),
        _ => return None,
    };
    Some((version, format!("{start}{}", in_case_of(last, plural.to_owned()))))
}

/// `Str::singular`.
pub fn laravel_singular(word: &str) -> String {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(SINGULAR));
    if is_listed(UNCOUNTABLE, word) || is_listed(ALREADY_SINGULAR, word) {
        return word.to_owned();
    }
    let irregular = irregulars().rfind(|(_, many)| many.eq_ignore_ascii_case(word));
    in_case_of(word, irregular.map_or_else(|| RULES.apply(word), |(one, _)| one.to_owned()))
}

/// `Str::snake`. Every capital starts a word, so `APIKey` is `a_p_i_key`.
pub fn laravel_snake(name: &str) -> String {
    let mut snake = String::new();
    for word in name.split_whitespace() {
        for (at, char) in word.char_indices() {
            if !snake.is_empty() && (char.is_ascii_uppercase() || (at == 0 && char.is_ascii_lowercase())) {
                snake.push('_');
            }
            snake.extend(char.to_lowercase());
        }
    }
    snake
}

fn irregulars() -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
    IRREGULAR.split_whitespace().filter_map(|pair| pair.split_once('/'))
}

fn in_case_of(original: &str, mut inflected: String) -> String {
    if original == original.to_lowercase() {
        return inflected.to_lowercase();
    }
    if original == original.to_uppercase() {
        return inflected.to_uppercase();
    }
    if let Some(first) = inflected.get_mut(..1).filter(|_| original.starts_with(char::is_uppercase)) {
        first.make_ascii_uppercase();
    }
    inflected
}

const PLURAL: &str = "\
    ^[a-z0-9_]+(ware|media)$ (s)tatus$>${1}tatuses (quiz)$>${1}zes ([ml])ouse$>${1}ice \
    (matr|vert|ind)[ie]x$>${1}ices (x|ch|ss|sh)$>${1}es ([^aeiouy]|qu)y$>${1}ies (gulf)$>${1}s ([^f])fe$>${1}ves \
    ([lr])f$>${1}ves sis$>ses ([ti])um$>${1}a (tax|criteri)on$>${1}a (p)erson$>${1}eople (m)an$>${1}en \
    (child)$>${1}ren (f)oot$>${1}eet (buffal|her|potat|tomat|volcan)o$>${1}oes \
    (alumn|bacill|cact|foc|fung|nucle|radi|stimul|syllab|termin|vir)us$>${1}i (us|alias)$>${1}es (ax|test)is$>${1}es \
    s$ $>s";
const SINGULAR: &str = "\
    ^[a-z0-9_]+media$ (ss|status|campus|alias|regatta|news)$ (status|alias)es$>$1 (quiz)zes$>$1 (matr)ices$>${1}ix \
    (vert|ind)ices$>${1}ex ^(ox)en>$1 (alumn|bacill|cact|foc|fung|nucle|radi|stimul|syllab|termin|viri?)i$>${1}us \
    ([ftw]ax)es>$1 (analys|ax|cris|test|thes)es$>${1}is (shoe|slave|ouse|movie)s$>$1 (o|[^a]us|x|ch|ss|sh)es$>$1 \
    ([ml])ice$>${1}ouse series$ ([^aeiouy]|qu)ies$>${1}y ([lr])ves$>${1}f (tive|hive|drive|dive|olive)s$>$1 \
    ([^fo])ves$>${1}fe (diagno|^ba|progno|synop)ses$>${1}sis (tax|criteri)a$>${1}on ([ti])a$>${1}um \
    (p)eople$>${1}erson (m)en$>${1}an (child)ren$>$1 (f)eet$>${1}oot s$>";
const ALREADY_SINGULAR: &str = "\
    clothes fascia fuchsia galleria mafia militia pants petunia sepia shorts tights trivia utopia";
const IRREGULAR: &str = "\
    atlas/atlases axis/axes axe/axes beef/beefs blouse/blouses brother/brothers cafe/cafes cave/caves \
    chateau/chateaux niveau/niveaux child/children canvas/canvases cookie/cookies brownie/brownies corpus/corpuses \
    cow/cows criterion/criteria curriculum/curricula demo/demos domino/dominoes echo/echoes epoch/epochs foot/feet \
    fungus/fungi ganglion/ganglions gas/gases genie/genies genus/genera goose/geese graffito/graffiti \
    hippopotamus/hippopotami hoof/hoofs human/humans iris/irises larva/larvae leaf/leaves lens/lenses loaf/loaves \
    man/men medium/media memorandum/memoranda money/monies mongoose/mongooses motto/mottoes move/moves mythos/mythoi \
    niche/niches nucleus/nuclei numen/numina occiput/occiputs octopus/octopuses opus/opuses ox/oxen \
    passerby/passersby penis/penises person/people plateau/plateaux runner-up/runners-up safe/safes sex/sexes \
    sieve/sieves soliloquy/soliloquies son-in-law/sons-in-law syllabus/syllabi testis/testes thief/thieves \
    tooth/teeth tornado/tornadoes trilby/trilbys turf/turfs valve/valves volcano/volcanoes abuse/abuses \
    avalanche/avalanches cache/caches curve/curves emphasis/emphases foe/foes grave/graves hoax/hoaxes \
    neurosis/neuroses save/saves wave/waves oasis/oases zombie/zombies die/dice stadium/stadiums";
const UNCOUNTABLE: &str = "\
    advice aircraft amoyese art audio baggage bison borghese bream breeches britches buffalo butter cantus carp \
    cattle chassis clippers clothing coal cod coitus compensation congoese contretemps coreopsis corps cotton data \
    debris deer diabetes djinn education eland elk emoji equipment evidence faroese feedback fish flounder flour \
    foochowese food furniture gallows genevese genoese gilbertese gold headquarters herpes hijinks homework \
    hottentotese impatience information innings jackanapes jeans jedi kin kiplingese knowledge kongoese leather love \
    lucchese luggage mackerel maltese management metadata mews money moose mumps music nankingese news nexus niasese \
    nutrition offspring oil patience pekingese piedmontese pincers pistoiese plankton pliers pokemon police polish \
    portuguese proceedings progress rabies rain research rhinoceros rice salmon sand sarawakese scissors series \
    shavese shears sheep siemens silk sms soap spam species staff sugar swine talent toothpaste traffic travel \
    trousers trout tuna us vermontese vinegar weather wenchowese wheat whiting wildebeest wood wool yengeese";
