//! The packs that are built in, and the Rust that some of them name.

use std::sync::OnceLock;

use cr_resolve::Language;
use cr_rules::format::{LANGUAGES, Pack, PackError, languages_of};
use cr_rules::kit::Code;

/// Each with its id, in the order of those.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// What they cover, in order. Asking this needs no pack to be read.
const LIBRARIES: &[&str] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));

pub fn is_covered(package: &str) -> bool {
    LIBRARIES.binary_search(&package).is_ok()
}

/// The packs of a language, read once.
pub fn built_in(language: Language) -> Result<&'static [Pack], PackError> {
    static PACKS: [OnceLock<Result<Vec<Pack>, PackError>>; LANGUAGES.len()] = [const { OnceLock::new() }; _];
    let read = |(id, text): &(&str, &str)| {
        serde_json::from_str(text).map_err(|error| PackError { pack: (*id).to_owned(), message: error.to_string() })
    };
    let all = || BUILT_IN.iter().filter(|(id, _)| languages_of(id).contains(&language)).map(read).collect();
    PACKS[language as usize].get_or_init(all).as_deref().map_err(Clone::clone)
}

pub fn code(language: Language, name: &str) -> Option<Code> {
    let all = match language {
        Language::TypeScript => crate::typescript::CODE,
        Language::Php => crate::php::CODE,
        Language::Python => crate::python::CODE,
        Language::Go => crate::go::CODE,
        Language::Java => crate::java::CODE,
    };
    all.iter().find(|(known, _)| *known == name).map(|(_, code)| *code)
}
