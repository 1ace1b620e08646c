//! Hands the packs' `guards` to the trials.

use cr_resolve::trial::{Models, Trial};
use cr_resolve::{PathError, Type};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::Checker;
use crate::format::{GuardRule, Pack};
use crate::kit::Cx;

/// What credentials, and whoever they stand for, are called in a header, a cookie, a session or a member of a request.
const CREDENTIALS: &str = "(?i)auth($|[^o]|ori[sz])|token|jwt|bearer|api.?key|secret|session|cookie|credential|passport|\
    user($|[^-_a]|.?id|.?name)|log(ged)?.?in|signed.?in|principal|identity|claims|^(x.)?(key|sid|uid|account|admin)$";

/// The pack that describes a request for all frameworks.
const SHARED: &str = "guards";

#[derive(Default)]
pub(crate) struct Installed {
    /// By the pack's prefix and the type's name.
    types: FxHashMap<(&'static str, &'static str), Type>,
    rules: Vec<(&'static Pack, &'static GuardRule)>,
}

impl Installed {
    /// A type of the pack's `guards`, or `other::Type` of another's.
    pub fn find_type(&self, pack: &Pack, name: &str) -> Option<Type> {
        let types: &FxHashMap<(&str, &str), Type> = &self.types;
        types.get(&name.split_once("::").unwrap_or((pack.prefix(), name))).copied()
    }
}

pub(super) fn checker(cx: &Cx) -> Checker {
    let mut packs = cx.session.packs.clone();
    // The order of packs means nothing. Rules come before those of the packs whose types they build on.
    packs.sort_by_key(|it| (it.prefix() == SHARED, it.guards.iter().all(|it| it.covers.is_empty()), it.prefix()));
    let mut checker = Checker::default();
    // A pack with a fault has been refused when it was checked.
    checker.installed =
        install(&mut checker.trials.models, &packs, &|pack, name| cx.session.find_type(pack, name)).unwrap_or_default();
    checker.trials.models.add_built_ins(cx);
    Regex::new(CREDENTIALS).into_iter().for_each(|it| drop(checker.trials.models.credentials.set(it)));
    checker
}

/// `ordinary` finds a type that a pack has outside its `guards`.
pub(crate) fn install(
    models: &mut Models,
    packs: &[&'static Pack],
    ordinary: &dyn Fn(&Pack, &str) -> Option<Type>,
) -> Result<Installed, PathError> {
    let all = || packs.iter().filter_map(|pack| Some((*pack, pack.guards.as_ref()?)));
    let mut installed = Installed::default();
    for (pack, guards) in all() {
        let own = guards.types.keys().filter(|name| !name.contains("::"));
        installed.types.extend(own.map(|name| ((pack.prefix(), name.as_str()), models.new_type())));
        installed.find_type(pack, "Next").into_iter().for_each(|it| models.add_onward(it));
        installed.find_type(pack, "Present").into_iter().for_each(|it| models.add_present(it));
        guards.harmless.iter().for_each(|it| models.add_harmless(it));
    }
    for (pack, guards) in all() {
        let head = |models: &mut Models, path: &str, installed: &Installed| {
            let name = path.split(['.', '(']).next().unwrap_or_default();
            installed.find_type(pack, name).or_else(|| Some(models.borrow(ordinary(pack, name)?)))
        };
        for (name, path) in guards.types.iter().flat_map(|(name, paths)| paths.0.iter().map(move |it| (name, it))) {
            let start = head(models, path, &installed);
            models.add_type(path, &|_| start, installed.find_type(pack, name).unwrap_or_default())?;
        }
        for rule in &guards.rules {
            for path in rule.paths() {
                let start = head(models, &path, &installed);
                models.add_rule(&path, &|_| start, installed.rules.len())?;
            }
            installed.rules.push((pack, rule));
        }
    }
    Ok(installed)
}

impl Cx<'_, '_> {
    pub(crate) fn trial<T>(&self, checker: &Checker, work: impl FnOnce(&Trial) -> T) -> T {
        let rules = &|number: usize, term: &_| {
            let (pack, rule) = *checker.installed.rules.get(number)?;
            Cx { pack, ..*self }.apply_guard_rule(checker, rule, term)
        };
        work(&Trial { resolver: self.resolver, trials: &checker.trials, rules })
    }
}
