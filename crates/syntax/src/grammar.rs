//! Which grammar reads which file.

use crate::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Grammar {
    /// Has `<T>value`, and no JSX.
    TypeScript,
    /// Also reads JavaScript.
    Tsx,
    /// The scripts of a component, and the calls in its template.
    Vue,
    Svelte,
    Php,
    Python,
    Go,
    Java,
}

impl Grammar {
    pub fn of_path(path: &str) -> Option<Grammar> {
        Some(match path.rsplit_once('.')?.1 {
            "ts" | "mts" | "cts" => Grammar::TypeScript,
            "tsx" | "js" | "jsx" | "mjs" | "cjs" => Grammar::Tsx,
            "vue" => Grammar::Vue,
            "svelte" => Grammar::Svelte,
            "php" => Grammar::Php,
            // Other tools use these endings too. A module's PHP is named for its folder, as in `shop/shop.install`.
            "module" | "install" | "theme" | "profile" | "inc" if is_named_for_its_folder(path) => Grammar::Php,
            "py" => Grammar::Python,
            "go" => Grammar::Go,
            "java" => Grammar::Java,
            _ => return None,
        })
    }

    pub fn language(self) -> Language {
        match self {
            Grammar::TypeScript | Grammar::Tsx | Grammar::Vue | Grammar::Svelte => Language::TypeScript,
            Grammar::Php => Language::Php,
            Grammar::Python => Language::Python,
            Grammar::Go => Language::Go,
            Grammar::Java => Language::Java,
        }
    }
}

fn is_named_for_its_folder(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    parts.next().and_then(|name| name.split('.').next()) == parts.next()
}
