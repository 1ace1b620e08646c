//! Reads and writes that no call spells out: of rows that are changed and flushed, and of those that a handler is given.

use std::cell::RefCell;
use std::rc::Rc;

use cr_grounding::{ExtractorId, Looseness};
use cr_resolve::{Class, Invocation, Name, Site, Symbol, Value};
use cr_syntax::FunctionKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::findings::{Finding, Kind, Verb};
use crate::kit::{Cx, Kit};

/// Is given the decorators of a parameter.
type IsLoaded = fn(&[Value]) -> bool;

#[derive(Default)]
struct Implied {
    flushes: FxHashMap<&'static ExtractorId, Flushes>,
    loaders: Vec<(&'static ExtractorId, IsLoaded)>,
}

#[derive(Default)]
struct Flushes {
    /// The functions that flush.
    calls: FxHashSet<Symbol>,
    /// Those that run in a transaction, which flushes when they return. What their callers change is not written.
    transactions: FxHashSet<Symbol>,
}

impl Kit<'_> {
    /// Says that a handler whose parameter has the type of one of this pack's models is given a row that was just read.
    pub fn loads_parameters(&mut self, is_loaded: IsLoaded) {
        self.session.state::<RefCell<Implied>>().borrow_mut().loaders.push((&self.pack.id, is_loaded));
    }
}

type Callers<'a> = FxHashMap<&'a Symbol, Vec<&'a Invocation>>;

impl Cx<'_, '_> {
    /// States that the current call writes the rows of this pack's models that the code has changed.
    pub fn flushes(&self) {
        let state = self.state::<RefCell<Implied>>();
        state.borrow_mut().flushes.entry(self.extractor()).or_default().calls.extend(self.function_here());
    }

    /// States that the rows which a function has changed are written when it returns.
    pub fn flushes_after(&self, function: Symbol) {
        let state = self.state::<RefCell<Implied>>();
        state.borrow_mut().flushes.entry(self.extractor()).or_default().transactions.insert(function);
    }

    /// `found` has the tables with their models, and the endpoints with their handlers.
    pub(crate) fn implied_findings(&self, found: &[Finding], invocations: &[Invocation]) -> Vec<Finding> {
        let Implied { flushes, loaders } = self.state::<RefCell<Implied>>().take();
        let is_wanted =
            |it: &&Finding| flushes.contains_key(&it.extractor) || loaders.iter().any(|(id, _)| **id == it.extractor);
        let model_of = |it: &Finding| if let Kind::Table { model, .. } = &it.kind { model.clone() } else { None };
        let tables: FxHashMap<_, _> =
            found.iter().filter(is_wanted).filter_map(|it| Some((model_of(it)?, it))).collect();
        if tables.is_empty() {
            return Vec::new();
        }
        let mut callers = Callers::default();
        invocations.iter().for_each(|it| callers.entry(&it.to).or_default().push(it));
        let (classes, mut findings) = (self.classes(), Vec::new());
        for (extractor, Flushes { calls, transactions }) in &flushes {
            let mut flushing = with_callers(calls.iter(), &callers);
            flushing.extend(transactions);
            for class in &classes {
                let Some(table) = tables.get(&Symbol::of_class(class)).filter(|it| it.extractor == **extractor) else {
                    continue;
                };
                for (site, by) in self.changes_to(class, &callers) {
                    // A caller that flushes may do so before the change, or on another path.
                    let mut finding = access(table, Verb::Writes, site, &by);
                    (!flushing.contains(&by)).then(|| finding.certainty.doubt(Looseness::Tight, None));
                    findings
                        .extend((!with_callers([&by].into_iter(), &callers).is_disjoint(&flushing)).then_some(finding));
                }
            }
        }
        let owners: FxHashMap<_, _> = classes.iter().map(|it| ((it.site().file, it.short_name()), it)).collect();
        let handlers = found
            .iter()
            .filter_map(|it| if let Kind::Endpoint { handler, .. } = &it.kind { handler.as_ref() } else { None });
        for handler in handlers.filter(|_| !loaders.is_empty()) {
            let Some(owner) = handler.class.and_then(|it| owners.get(&(handler.site.file, it.as_str()))) else {
                continue;
            };
            let Some(method) = handler.function.and_then(|it| self.find_method(owner, &it)) else { continue };
            let written_in = method.class().unwrap_or(owner);
            for parameter in &method.syntax().parameters {
                let annotation =
                    parameter.annotation.iter().map(|it| self.evaluate_in(written_in, it)).next().unwrap_or_default();
                let Some(table) = annotation.class().and_then(|it| tables.get(&Symbol::of_class(it))) else { continue };
                let decorators: Vec<_> =
                    parameter.decorators.iter().map(|it| self.evaluate_in(written_in, it)).collect();
                if loaders.iter().any(|(id, is_loaded)| **id == table.extractor && is_loaded(&decorators)) {
                    findings.push(access(table, Verb::Reads, handler.site, handler));
                }
            }
        }
        findings
    }

    /// The code outside a model that assigns a field of a row that was loaded, or calls a method which does.
    fn changes_to(&self, class: &Rc<Class>, callers: &Callers) -> Vec<(Site, Symbol)> {
        let (ancestry, mut changes) = (self.ancestry(class), Vec::new());
        let is_stored = |name: Name| self.is_mapped(&ancestry, name);
        let is_own = |it: &Symbol| ancestry.iter().any(|class| it.class.is_some_and(|it| it == class.short_name()));
        let is_constructor = |it: &Symbol| {
            let method = it.function.and_then(|name| self.find_method(class, &name));
            method.is_some_and(|it| it.syntax().kind == FunctionKind::Constructor)
        };
        let assigned = self.assignments(class).into_iter().filter(|it| is_stored(it.0));
        let (mut pending, mut seen): (Vec<_>, _) =
            (assigned.filter_map(|it| Some((it.1, it.2?))).collect(), FxHashSet::default());
        while let Some((site, by)) = pending.pop() {
            if !is_own(&by) {
                changes.push((site, by));
            } else if !is_constructor(&by) && seen.insert(by.clone()) {
                pending
                    .extend(callers.get(&by).into_iter().flatten().filter_map(|it| Some((it.site, it.from.clone()?))));
            }
        }
        changes
    }
}

/// The functions, and all that lead to them.
fn with_callers<'a>(functions: impl Iterator<Item = &'a Symbol>, callers: &Callers<'a>) -> FxHashSet<&'a Symbol> {
    let (mut pending, mut reached): (Vec<_>, _) = (functions.collect(), FxHashSet::default());
    while let Some(function) = pending.pop() {
        if reached.insert(function) {
            pending.extend(callers.get(function).into_iter().flatten().filter_map(|it| it.from.as_ref()));
        }
    }
    reached
}

/// A use of the table that `definition` defines, on the same connection and as sure.
fn access(definition: &Finding, verb: Verb, site: Site, by: &Symbol) -> Finding {
    let kind = definition.table().map_or(Kind::BlindSpot, |table| Kind::Access {
        verb,
        table: table.clone(),
        by: Some(by.clone()),
    });
    Finding { kind, site, origin: site, conditions: Vec::new(), ..definition.clone() }
}
