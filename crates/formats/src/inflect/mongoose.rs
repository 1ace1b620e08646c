//! Mongoose 9, and the versions before it.

use std::sync::LazyLock;

use super::{Rules, is_listed};

/// The collection of a model that names none.
pub fn mongoose_collection(model: &str) -> String {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(PLURAL));
    let name = model.to_lowercase();
    if is_listed(UNCOUNTABLE, &name) { name } else { RULES.apply(&name) }
}

/// The version that changed the collection of this model, if one did, and its name before that.
pub fn mongoose_earlier_collection(model: &str) -> Option<(&'static str, String)> {
    let name = model.to_lowercase();
    match name.as_str() {
        _ if let Some(start) = name.strip_suffix("virus") => Some(("9", format!("{start}viri"))),
        _ if ["cactus", "focus", "fungus", "nucleus"].iter().any(|it| name.ends_with(it)) => Some(("9", name)),
        _ if let Some(start) = name.strip_suffix("human") => Some(("7", format!("{start}humen"))),
        "goose" => Some(("6", "gooses".to_owned())),
        _ => None,
    }
}

const PLURAL: &str = "\
    human$>humans man$>men person$>people child$>children ^ox$>oxen (ax|test)is$>${1}es \
    (octop|cact|foc|fung|nucle)us$>${1}i (alias|status|virus|bus|buffalo|tomato|potato)$>${1}es \
    ([ti])um$>${1}a sis$>ses ([^f])fe$>${1}ves ([lr])f$>${1}ves \
    ([^aeiouy]|qu)y$>${1}ies (x|ch|ss|sh)$>${1}es (matr|vert|ind)ix>${1}ices ([ml])ouse$>${1}ice quiz$>quizzes \
    ^goose$>geese (s|[^a-z])$ $>s";
const UNCOUNTABLE: &str = "\
    advice cooperation deer digestion energy equipment excretion expertise fish health information justice labour \
    machinery media money moose news paper pollution rain rice series sewage sheep species status";
