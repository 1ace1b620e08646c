//! The rule packs that a repository adds, and those that it turns off.

use cr_config::{Config, Error, RulePack};
use cr_resolve::Language;

use super::wrappers;
use crate::machinery::kit::Kit;
use crate::machinery::pack::Pack;

const SUFFIXES: [(&str, Language); 3] =
    [("-ts", Language::TypeScript), ("-php", Language::Php), ("-py", Language::Python)];

pub struct DeclaredPack {
    pub pack: &'static Pack,
    pub line: u32,
    /// Nothing for one that serves every language.
    language: Option<Language>,
}

pub struct DeclaredPacks<'a> {
    pub config: &'a Config,
    packs: Vec<DeclaredPack>,
}

impl<'a> DeclaredPacks<'a> {
    pub fn read(config: &'a Config) -> Result<Self, Error> {
        let mut packs =
            config.sections.rules.iter().map(|entry| of_entry(config, entry)).collect::<Result<Vec<_>, _>>()?;
        if wrappers::are_declared(&config.sections) {
            let pack = Pack::parse(wrappers::PACK).map_err(|error| config.error_in(1, &error.message))?;
            packs.push(DeclaredPack { pack: leaked(pack), line: 1, language: None });
        }
        Ok(Self { config, packs })
    }

    pub fn of(&self, language: Language) -> impl Iterator<Item = &DeclaredPack> {
        self.packs.iter().filter(move |it| it.language.is_none_or(|own| own == language))
    }

    /// Installs what needs more than rules.
    pub fn install(&self, declared: &DeclaredPack, kit: &mut Kit) {
        if declared.language.is_none() {
            wrappers::install(kit, &self.config.sections);
        }
    }
}

fn of_entry(config: &Config, entry: &RulePack) -> Result<DeclaredPack, Error> {
    let mut fields = entry.rest.clone();
    fields.insert("id".to_owned(), entry.id.as_str().into());
    let pack: Pack =
        serde_json::from_value(fields.into()).map_err(|error| config.error_in(entry.line, &error.to_string()))?;
    pack.check().map_err(|message| config.error_in(entry.line, &message))?;
    let Some((_, language)) = SUFFIXES.into_iter().find(|(suffix, _)| pack.id.name().ends_with(suffix)) else {
        let message = format!("`{}` names no language; put -ts, -php or -py before its version", entry.id);
        return Err(config.error_in(entry.line, &message));
    };
    Ok(DeclaredPack { pack: leaked(pack), line: entry.line, language: Some(language) })
}

/// Hooks hold their pack for as long as they like. A declared pack is small, and is read once for each analysis.
fn leaked(pack: Pack) -> &'static Pack {
    Box::leak(Box::new(pack))
}
