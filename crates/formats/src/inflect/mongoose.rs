//! Mongoose 8.

use std::sync::LazyLock;

use super::{Rules, is_listed};

/// The collection of a model that names none.
pub fn mongoose_collection(model: &str) -> String {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(PLURAL));
    let name = model.to_lowercase();
    if is_listed(UNCOUNTABLE, &name) { name } else { RULES.apply(&name) }
}

const PLURAL: &str = "\
    human$>humans man$>men person$>people child$>children ^ox$>oxen (ax|test)is$>${1}es (octop|vir)us$>${1}i \
    (alias|status|bus|buffalo|tomato|potato)$>${1}es ([ti])um$>${1}a sis$>ses ([^f])fe$>${1}ves ([lr])f$>${1}ves \
    ([^aeiouy]|qu)y$>${1}ies (x|ch|ss|sh)$>${1}es (matr|vert|ind)ix>${1}ices ([ml])ouse$>${1}ice quiz$>quizzes \
    ^goose$>geese (s|[^a-z])$ $>s";
const UNCOUNTABLE: &str = "\
    advice cooperation deer digestion energy equipment excretion expertise fish health information justice labour \
    machinery media money moose news paper pollution rain rice series sewage sheep species status";
