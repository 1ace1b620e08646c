//! Libraries that could give facts, and for which there is no rule. Naming them keeps their absence from being silent.
//!
//! Most libraries hide nothing, so one is named only for what it is handed (`calls`, `classes`), or as a well-known
//! framework (`well_known`).

mod calls;
mod classes;
mod java_frameworks;
mod packages;
mod well_known;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use cr_grounding::{FactKind, Flag, ReviewCode};
use cr_project::Project;
use cr_resolve::{Circumstances, Library, Name, Resolver, Site, Term, UnmodelledCall};
use rustc_hash::{FxHashMap, FxHashSet};

use self::packages::{Provider, Vendors};
use cr_rules::doubts;
use cr_rules::findings::{Finding, RESOLVER, UnitFindings};

/// What one evaluation saw being handed to code without a rule.
#[derive(Default)]
pub struct Uses {
    /// Each package with its first such use, and all that it could hide.
    packages: BTreeMap<String, (Site, BTreeSet<FactKind>)>,
    /// Methods of something that could not be followed.
    receivers: Vec<(Site, Name, FactKind, Circumstances)>,
    /// By the import, and whether the callee is that itself.
    may_lack_rule: FxHashMap<(Name, bool), bool>,
    vendors: Vendors,
}

pub fn install(library: &mut Library) -> Rc<RefCell<Uses>> {
    let uses = Rc::<RefCell<Uses>>::default();
    let shared = uses.clone();
    library.on_unmodelled_call(move |resolver, call| observe(resolver, call, &shared));
    uses
}

fn observe(resolver: &Resolver, call: &UnmodelledCall, uses: &RefCell<Uses>) {
    let may_lack_rule = || call.callee.is_some_and(|callee| uses.borrow_mut().may_lack_rule(resolver, callee));
    let Some(sign) = calls::sign_in(call, may_lack_rule).filter(|_| resolver.is_evaluating()) else { return };
    match call
        .callee
        .map_or(Provider::Unknown, |callee| packages::provider_of(resolver, &uses.borrow().vendors, callee))
    {
        Provider::Package(name) => uses.borrow_mut().add(resolver.project(), name, resolver.site(), sign.hides),
        Provider::Unknown if sign.needs_no_library => {
            uses.borrow_mut().receivers.push((resolver.site(), call.name, sign.hides, resolver.circumstances()));
        }
        Provider::Unknown | Provider::Harmless => {}
    }
}

/// `found` is all that the evaluation did find.
pub fn gaps(resolver: &Resolver, uses: &RefCell<Uses>, found: &[Finding]) -> Vec<Finding> {
    let of_classes = classes::uses(resolver);
    let mut uses = uses.take();
    // Another library may have made the class a table or a controller already.
    let is_known = |site: Site, hides| {
        found.iter().any(|it| it.site.file == site.file && doubts::kind_of(&it.kind) == Some(hides))
    };
    for (term, site, hides) in of_classes.into_iter().filter(|(_, site, hides)| !is_known(*site, *hides)) {
        if let Provider::Package(name) = packages::provider_of(resolver, &uses.vendors, &term) {
            uses.add(resolver.project(), name, site, hides);
        }
    }
    let packages =
        uses.packages.into_iter().map(|(name, (site, hides))| package_gap(&name, site, &Vec::from_iter(hides)));
    // Another evaluation of the same call may have known its receiver.
    let followed: FxHashSet<Site> = found.iter().map(|finding| finding.origin).collect();
    uses.receivers.retain(|(site, .., then)| !followed.contains(site) && !then.is_superseded());
    // The first of its kind in a file speaks for the rest.
    uses.receivers.sort_by_key(|(site, method, hides, _)| (site.file, *hides, site.line, method.as_str()));
    uses.receivers.dedup_by_key(|(site, _, hides, _)| (site.file, *hides));
    let receivers = uses.receivers.into_iter().map(|(site, method, hides, _)| {
        Finding::gap(
            &RESOLVER,
            site,
            Flag::new(ReviewCode::UNRESOLVED_RECEIVER, format!("`{method}`")).hiding(&[hides]),
        )
    });
    packages.chain(receivers).collect()
}

/// Adds the well-known frameworks that no use has shown.
pub fn add_well_known(project: &Project, found: &mut UnitFindings) {
    let named = libraries_in(&found.findings);
    let unit = &project.units()[found.unit];
    let known = well_known::used_by(project, unit).into_iter().chain(java_frameworks::used_by(project, unit));
    let new = known.filter(|(name, ..)| !named.contains(*name) && !packages::is_covered_or_ignored(project, name));
    found.findings.extend(new.map(|(name, site, hides)| package_gap(name, site, &[hides])));
}

pub fn libraries_in(findings: &[Finding]) -> BTreeSet<String> {
    let flags = findings.iter().filter(|it| !it.certainty.is_moot).flat_map(|it| &it.certainty.flags);
    flags.filter(|flag| flag.code == ReviewCode::LIBRARY_WITHOUT_RULE).map(|flag| flag.detail.clone()).collect()
}

fn package_gap(name: &str, site: Site, hides: &[FactKind]) -> Finding {
    Finding::gap(&RESOLVER, site, Flag::new(ReviewCode::LIBRARY_WITHOUT_RULE, name).hiding(hides))
}

impl Uses {
    fn may_lack_rule(&mut self, resolver: &Resolver, callee: &Rc<Term>) -> bool {
        let Some(import) = callee.chain().last().and_then(|root| root.imported()) else { return false };
        let key = (import, callee.parent().is_none());
        *self
            .may_lack_rule
            .entry(key)
            .or_insert_with(|| packages::may_lack_rule(resolver, &self.vendors, callee, import))
    }

    fn add(&mut self, project: &Project, package: String, site: Site, hides: FactKind) {
        let (first, kinds) = self.packages.entry(package).or_insert((site, BTreeSet::new()));
        // A use in a script may raise no review item, so it must not speak for the others.
        *first = std::cmp::min_by_key(site, *first, |it| (project.looks_like_tooling(it.file), *it));
        kinds.insert(hides);
    }
}
