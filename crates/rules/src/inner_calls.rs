//! The calls inside a service that lead from a handler to a function that acts, so that a table leads to its endpoints.

use cr_graph::claim::{About, Role};
use cr_grounding::{ExtractorId, Looseness};
use cr_project::Project;
use cr_resolve::{FileId, Invocation, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::findings::{Finding, Kind};

const ID: ExtractorId = ExtractorId::new("call-graph@v1");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Code<'a> {
    Symbol(&'a Symbol),
    TopLevel(FileId),
}

impl<'a> Code<'a> {
    fn of(symbol: &'a Option<Symbol>, file: FileId) -> Self {
        symbol.as_ref().map_or(Self::TopLevel(file), Self::Symbol)
    }
}

pub(crate) fn findings(project: &Project, invocations: &[Invocation], found: &mut [Finding]) -> Vec<Finding> {
    let (steps, acting) = steps_to_actors(project, invocations, found);
    let guardings = found.iter_mut().filter_map(|it| it.guarding.as_mut());
    guardings.for_each(|guarding| guarding.code.retain(|it| acting.contains(it)));
    steps
}

/// Also the middleware that leads to an actor.
fn steps_to_actors(
    project: &Project,
    invocations: &[Invocation],
    found: &[Finding],
) -> (Vec<Finding>, FxHashSet<Symbol>) {
    let middleware: FxHashSet<_> = found.iter().flat_map(|it| &it.guarding).flat_map(|it| &it.code).collect();
    let (mut entries, mut actors, mut listeners) = (Vec::new(), Vec::new(), FxHashSet::default());
    for finding in found {
        let (list, symbol) = match &finding.kind {
            Kind::Endpoint { handler, .. } | Kind::Operation { handler, .. } => (&mut entries, handler),
            Kind::Process { schedule: Some(_), by, .. } => (&mut entries, by),
            Kind::Claim { about, by, .. } => match &**about {
                About::Message(it) if matches!(it.role, Role::Listens | Role::Replies) => {
                    listeners.extend(by);
                    (&mut entries, by)
                }
                About::Message(_) | About::Call(_) | About::Bucket { .. } => (&mut actors, by),
                _ => continue,
            },
            Kind::Access { by, .. } | Kind::Process { by, .. } => (&mut actors, by),
            _ => continue,
        };
        list.push(Code::of(symbol, finding.site.file));
    }
    // What a listener hands the message to reads its fields, even if it does nothing else.
    let readers = invocations.iter().filter(|it| it.from.as_ref().is_some_and(|from| listeners.contains(from)));
    actors.extend(readers.map(|it| Code::Symbol(&it.to)));
    // A function for which `coderadius.yaml` declares a fact acts too.
    for entity in project.config().sections.entities.iter().filter(|it| it.edge.is_some()) {
        let Some((file, name)) = entity.file.as_ref().zip(entity.function.as_ref()) else { continue };
        let file = project.file(&project.declared_path(file));
        let is_meant = |it: &&Symbol| Some(it.site.file) == file && it.is_called(name);
        let of_gaps = found.iter().filter(|it| Some(it.site.file) == file).filter_map(|it| it.actor.as_deref());
        let symbols =
            invocations.iter().map(|it| &it.to).filter(is_meant).chain(of_gaps.filter(|it| it.is_called(name)));
        actors.extend(symbols.map(Code::Symbol));
    }
    entries.extend(middleware.iter().map(|it| Code::Symbol(it)));
    let methods = methods_of_classes(&entries, invocations, &actors);
    let steps: Vec<_> = invocations.iter().chain(&methods).collect();
    let edges: Vec<_> = steps.iter().map(|it| (Code::of(&it.from, it.site.file), Code::Symbol(&it.to))).collect();
    let entered = reachable(entries, edges.iter().copied());
    let acting = reachable(actors, edges.iter().map(|&(from, to)| (to, from)));
    let on_a_path = steps.iter().zip(&edges).filter(|(_, (from, to))| entered.contains(from) && acting.contains(to));
    let steps = on_a_path.map(|(invocation, _)| finding(invocation)).collect();
    (steps, middleware.into_iter().filter(|it| acting.contains(&Code::Symbol(it))).cloned().collect())
}

/// A class that handles an endpoint does so through its methods, which the framework calls.
fn methods_of_classes(entries: &[Code], invocations: &[Invocation], actors: &[Code]) -> Vec<Invocation> {
    fn symbols<'a>(code: &[Code<'a>]) -> impl Iterator<Item = &'a Symbol> {
        code.iter().filter_map(|it| if let Code::Symbol(symbol) = it { Some(*symbol) } else { None })
    }
    let owner = |symbol: &Symbol| (symbol.site.file, symbol.class);
    let classes: FxHashMap<_, _> =
        symbols(entries).filter(|it| it.function.is_none()).map(|it| (owner(it), it)).collect();
    let mut seen = FxHashSet::default();
    let methods = invocations.iter().filter_map(|it| it.from.as_ref()).chain(symbols(actors));
    let step = |method: &Symbol| {
        let class = (*classes.get(&owner(method))?).clone();
        Some(Invocation { from: Some(class), to: method.clone(), site: method.site, is_one_of_several: false })
    };
    methods.filter(|it| it.function.is_some() && seen.insert(*it)).filter_map(step).collect()
}

fn reachable<'a>(starts: Vec<Code<'a>>, edges: impl Iterator<Item = (Code<'a>, Code<'a>)>) -> FxHashSet<Code<'a>> {
    let mut next: FxHashMap<Code, Vec<Code>> = FxHashMap::default();
    edges.for_each(|(from, to)| next.entry(from).or_default().push(to));
    let (mut pending, mut reached) = (starts, FxHashSet::default());
    while let Some(code) = pending.pop() {
        if reached.insert(code) {
            pending.extend(next.get(&code).into_iter().flatten());
        }
    }
    reached
}

fn finding(invocation: &Invocation) -> Finding {
    let kind = Kind::Invocation { from: invocation.from.clone(), to: invocation.to.clone() };
    let mut finding = Finding::new(kind, &ID, invocation.site);
    if invocation.is_one_of_several {
        finding.certainty.doubt(Looseness::Tight, None);
    }
    finding
}
