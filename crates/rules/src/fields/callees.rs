//! What a node of the graph stands for: by what the evaluation saw, or else by its declaration.

use std::rc::Rc;

use cr_project::paths;
use cr_resolve::{Class, FileId, Name, Step, SyntaxId, Term, Value};
use cr_syntax::{Dialect, Expr, FunctionKind};
use rustc_hash::FxHashMap;

use super::follow::{Callers, Follower};
use super::graph::{CallId, FunctionId, NodeId, Origin, Use};
use super::knowledge::{Callable, text_option};

const DEPTH: u32 = 12;
/// Nodes that are looked at for one value.
const LOOKS: usize = 50_000;

#[derive(Clone)]
pub enum Meaning {
    Function(FunctionId),
    /// With the call that it comes from.
    Library(Callable, Option<CallId>),
    /// The members of a component, which are given its props.
    Component(NodeId),
    Object(NodeId),
    Value(Value),
    /// An argument or option that is left out.
    Absent,
}

/// What a tag can name without an import.
#[derive(Clone)]
pub enum Tagged {
    File(FileId),
    Class(Rc<Class>),
}

impl Follower<'_, '_, '_> {
    pub(super) fn callees(&mut self, id: CallId, callers: Callers) -> Rc<[Meaning]> {
        if let Some(known) = self.known_callees.get(&id) {
            return known.clone();
        }
        let call = &self.graph.calls[id];
        let has_several = call.syntax.and_then(|it| self.written.calls.get(&it)).is_some_and(|it| it.targets.len() > 1);
        if has_several || self.handed_to(call.callee, 0).is_some() {
            return self.callees_for(id, callers).into();
        }
        let callees: Rc<[Meaning]> = self.callees_for(id, self.whole().callers).into();
        self.known_callees.extend((self.looks <= LOOKS).then(|| (id, callees.clone())));
        callees
    }

    /// Of several methods that a call has led to, those of the classes that the value came through.
    fn callees_for(&mut self, id: CallId, callers: Callers) -> Vec<Meaning> {
        let (call, written) = (&self.graph.calls[id], self.written);
        let (callee, is_element) = (call.callee, call.is_element);
        let seen = call.syntax.and_then(|it| written.calls.get(&it)).map_or(&[][..], |it| &it.targets);
        let is_method = seen.iter().any(|it| it.as_function().is_some_and(|it| it.class().is_some()));
        let is_handed = !is_method
            && self
                .handed_to(callee, 0)
                .is_some_and(|to| callers.backwards().any(|it| it.function == to && it.is_direct));
        let is_own = |target: &&Value| {
            let class = target.as_function().and_then(|it| it.class());
            class.is_some_and(|class| self.classes.iter().any(|it| it.id() == class.id()))
        };
        let own: Vec<_> = seen.iter().filter(is_own).collect();
        let is_derived = |it: &&Value| it.as_term().is_some_and(|it| it.name().is_empty());
        let seen: Vec<_> = if own.is_empty() { seen.iter().filter(|it| !is_derived(it)).collect() } else { own };
        if seen.is_empty() || is_handed {
            let found = if is_element { self.component(callee) } else { None };
            let found = found.map_or_else(|| self.meanings(callee, callers, 0), |it| vec![Meaning::Component(it)]);
            if found.iter().any(|it| !matches!(it, Meaning::Value(_))) || seen.len() != 1 {
                return found;
            }
        }
        let callees: Vec<_> = seen.into_iter().filter_map(|it| self.meaning_of(it, false)).collect();
        // A store's actions are a library's values to the resolver.
        let is_unknown =
            |it: &Meaning| matches!(it, Meaning::Library(it, _) if self.knowledge.of_call(*it).next().is_none());
        let mut own = if callees.iter().all(is_unknown) { self.meanings(callee, callers, 0) } else { Vec::new() };
        own.retain(|it| matches!(it, Meaning::Function(_)));
        if own.is_empty() { callees } else { own }
    }

    /// The function among whose parameters the node starts.
    fn handed_to(&self, node: NodeId, depth: u32) -> Option<FunctionId> {
        match &self.graph[node].origin {
            _ if depth > DEPTH => None,
            Origin::Parameter(function, _) => Some(*function),
            Origin::Variable(sources, _) => self.handed_to(*sources.first()?, depth + 1),
            Origin::Member(object, _) => self.handed_to(*object, depth + 1),
            _ => None,
        }
    }

    pub(super) fn meanings(&mut self, node: NodeId, callers: Callers, depth: u32) -> Vec<Meaning> {
        let of =
            |this: &mut Self, node| if depth < DEPTH { this.meanings(node, callers, depth + 1) } else { Vec::new() };
        self.looks += 1;
        match self.graph[node].origin.clone() {
            _ if self.looks > LOOKS => Vec::new(),
            Origin::Function(function) => vec![Meaning::Function(function)],
            Origin::Object(_) | Origin::This(Some(_)) => vec![Meaning::Object(node)],
            Origin::Variable(sources, _) => sources.into_iter().take(3).flat_map(|it| of(self, it)).collect(),
            Origin::Outer(file, name, _) => {
                let value = self.cx.evaluate_at_top(file, &Expr::Name(name));
                value.alternatives().iter().filter_map(|it| self.meaning_of(it, true)).collect()
            }
            Origin::Member(object, name) => {
                of(self, object).into_iter().flat_map(|it| self.member(it, name, callers, depth)).collect()
            }
            Origin::Item(list, Some(position)) => {
                of(self, list).into_iter().filter_map(|it| derived(&it, position.to_string().into())).collect()
            }
            Origin::Parameter(function, position) => match callers
                .backwards()
                .find(|it| it.function == function && it.is_direct)
            {
                Some(caller) => {
                    let given = self.graph.calls[caller.call].arguments.get(position).copied();
                    given.map_or(vec![Meaning::Absent], |(it, _)| of(self, it))
                }
                None if !self.graph.functions[function].is_closure
                    && depth < 4
                    && let calls @ [_, ..] = &self.callers_of(function)[..] =>
                {
                    let given =
                        Vec::from_iter(calls.iter().map(|it| self.graph.calls[*it].arguments.get(position).copied()));
                    let each = Vec::from_iter(
                        given
                            .into_iter()
                            .map(|it| it.map_or(vec![Meaning::Absent], |(it, _)| self.meanings(it, callers, 4))),
                    );
                    if each.iter().any(Vec::is_empty) { Vec::new() } else { each.concat() }
                }
                None => {
                    let uses = self.graph[self.graph.functions[function].node].uses.clone();
                    let calls =
                        uses.iter().filter_map(|it| if let Use::Argument(call, _) = it { Some(*call) } else { None });
                    let made: Vec<_> = calls.flat_map(|call| self.made_by(call, callers, depth)).collect();
                    made.iter().filter_map(|it| derived(it, format!("<{position}>").into())).collect()
                }
            },
            Origin::Call(call) => {
                let (mut found, arguments) = (Vec::new(), self.graph.calls[call].arguments.clone());
                for callee in of(self, self.graph.calls[call].callee) {
                    match callee {
                        Meaning::Function(function) => {
                            let results = self.graph.functions[function].results.clone();
                            found.extend(results.into_iter().take(3).flat_map(|it| of(self, it)));
                        }
                        // A library's wrapper stands for the function that it is handed.
                        Meaning::Library(callable, _) => {
                            let given = arguments.iter().take(2).flat_map(|(it, _)| of(self, *it));
                            found.extend(given.filter(|it| matches!(it, Meaning::Function(_))));
                            found.push(Meaning::Library(callable, Some(call)));
                        }
                        _ => {}
                    }
                }
                found
            }
            _ => Vec::new(),
        }
    }

    /// The library functions that a call is of.
    fn made_by(&mut self, call: CallId, callers: Callers, depth: u32) -> Vec<Meaning> {
        let callee = Some(self.graph.calls[call].callee).filter(|_| depth < DEPTH);
        let made = |it| {
            if let Meaning::Library(callable, _) = it { Some(Meaning::Library(callable, Some(call))) } else { None }
        };
        callee
            .map(|it| self.meanings(it, callers, depth + 1))
            .unwrap_or_default()
            .into_iter()
            .filter_map(made)
            .collect()
    }

    pub(super) fn member(&mut self, holder: Meaning, name: Name, callers: Callers, depth: u32) -> Vec<Meaning> {
        match holder {
            Meaning::Object(object) => {
                let found = match &self.graph[object].origin {
                    Origin::Object(entries) => entries.iter().rfind(|(key, _)| *key == name).map(|(_, it)| *it),
                    Origin::This(Some(class)) => self.graph.classes[*class].members.get(&name).copied(),
                    _ => None,
                };
                let is_closed = |entries: &[(Name, NodeId)]| entries.iter().all(|(key, _)| !key.is_empty());
                if found.is_none()
                    && matches!(&self.graph[object].origin, Origin::Object(entries) if is_closed(entries))
                {
                    return vec![Meaning::Absent];
                }
                found.filter(|_| depth < DEPTH).map(|it| self.meanings(it, callers, depth + 1)).unwrap_or_default()
            }
            Meaning::Absent => vec![Meaning::Absent],
            Meaning::Value(value) => Vec::from_iter(self.meaning_of(&self.cx.member(&value, name), true)),
            other => Vec::from_iter(derived(&other, name)),
        }
    }

    /// `is_named` tells a value that is named from one that is called.
    fn meaning_of(&mut self, value: &Value, is_named: bool) -> Option<Meaning> {
        let function = match value {
            Value::Function(function) => Some(function.clone()),
            Value::Class(class) if !is_named => {
                let mut methods = self.cx.methods(class).into_iter();
                methods.find(|it| it.syntax().kind == FunctionKind::Constructor)
            }
            Value::Term(term) => {
                let wrappers = std::iter::successors(Some(term), |it| it.arguments().at(0)?.as_term()).take(3);
                let wrapped =
                    wrappers.filter(|_| is_named).find_map(|it| it.arguments().values().find_map(Value::as_function));
                Some(match wrapped {
                    Some(function) => function.clone(),
                    None => return Some(Meaning::Library(callable(term)?, None)),
                })
            }
            Value::Unknown | Value::Null => return None,
            _ => None,
        };
        match function.filter(|it| !it.syntax().is_abstract) {
            Some(function) => {
                self.position(function.site().file, SyntaxId::of(function.syntax())).map(Meaning::Function)
            }
            None => Some(Meaning::Value(value.clone())),
        }
    }

    /// The component that a tag names, if that has a template. The resolver follows no import of a component's file.
    fn component(&mut self, tag: NodeId) -> Option<NodeId> {
        let Origin::Outer(from, name, module) = self.graph[tag].origin else { return None };
        let (project, path) = (self.cx.project(), module.filter(|it| Dialect::of_path(it).is_some()));
        let is_unread = || {
            let imported = self.cx.evaluate_at_top(from, &Expr::Name(name));
            imported.as_term().and_then(callable).is_some_and(|it| it.package == "unread")
        };
        if module.is_some() && path.is_none() && !is_unread() {
            return None;
        }
        if self.tags.is_none() {
            self.tags = Some(self.all_tags());
        }
        let named = self.tags.as_ref()?.get(&path.map_or(name.to_string(), |it| tag_of(&it)))?;
        let ending = path.map(|path| match path.split_once('/') {
            Some((start, rest)) if !start.starts_with('.') => rest.to_owned(),
            _ => paths::join(paths::parent(project.path(from)), &path),
        });
        let mut fitting = named.iter().filter(|it| match (it, &ending) {
            (Tagged::File(file), Some(ending)) => project.path(*file).ends_with(ending),
            _ => true,
        });
        match fitting.next().filter(|_| fitting.next().is_none())?.clone() {
            Tagged::File(file) => {
                self.add_file(file);
                self.graph.files.get(&file)?.component
            }
            Tagged::Class(class) => {
                let position = self.position(class.site().file, SyntaxId::of(class.syntax()))?;
                Some(self.graph.classes[position].this)
            }
        }
    }

    fn all_tags(&self) -> FxHashMap<String, Vec<Tagged>> {
        let mut tags: FxHashMap<String, Vec<Tagged>> = FxHashMap::default();
        for file in self.cx.files() {
            let path = self.cx.project().path(file);
            if Dialect::of_path(path).is_some() {
                tags.entry(tag_of(path)).or_default().push(Tagged::File(file));
            }
        }
        for class in self.cx.classes() {
            let options = self.knowledge.component_options(class.syntax());
            if let Some(tag) = options.and_then(|(it, _)| text_option(it, "selector")).map(cr_syntax::component_name) {
                tags.entry(tag).or_default().push(Tagged::Class(class.clone()));
            }
        }
        tags
    }
}

fn tag_of(path: &str) -> String {
    cr_syntax::component_name(paths::file_name(path).split('.').next().unwrap_or_default())
}

fn derived(from: &Meaning, name: Name) -> Option<Meaning> {
    let Meaning::Library(callable, made) = from else { return None };
    Some(Meaning::Library(Callable { before: callable.name, name, ..*callable }, *made))
}

fn callable(term: &Rc<Term>) -> Option<Callable> {
    let mut names = term.chain().filter_map(|it| match it.step() {
        Step::Import(name) | Step::Member(name) => Some(*name),
        _ => None,
    });
    let package = term.chain().find_map(|it| it.imported())?;
    Some(Callable { package, name: names.next()?, before: names.next().unwrap_or_default() })
}
