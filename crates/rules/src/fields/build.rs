//! Adds a file's summary, and its templates, to the graph. The order of statements counts for little: a variable
//! holds whatever is assigned to it.

mod definitions;
mod expressions;

use cr_project::Project;
use cr_resolve::{FileId, Language, Name, Site};
use cr_syntax::{Dialect, Export, Expr, ImportBinding, Pattern, Stmt};
use rustc_hash::FxHashMap;

use super::graph::{File, FunctionId, Graph, NodeId, Origin, Use};
use super::knowledge::Knowledge;

struct Builder<'a> {
    graph: &'a mut Graph,
    project: &'a Project,
    knowledge: &'a Knowledge,
    language: Language,
    file: FileId,
    /// The last place that is known.
    site: Site,
    scopes: Vec<FxHashMap<Name, NodeId>>,
    /// The function being read, the position of its scope, and how many branches deep the statement is.
    function: Option<(FunctionId, usize)>,
    branches: u32,
    this: Option<NodeId>,
    component: Option<NodeId>,
    /// In a template: what its undeclared names are members of.
    members: Option<NodeId>,
    /// The list that a comprehension makes.
    collected: Option<NodeId>,
    reads: Vec<(u32, Name, NodeId)>,
    /// Stands for every literal and every other value that leads nowhere.
    inert: NodeId,
}

pub fn add_file(graph: &mut Graph, project: &Project, knowledge: &Knowledge, file: FileId) {
    let Some(summary) = project.summary(file).filter(|_| !graph.files.contains_key(&file)) else { return };
    let dialect = Dialect::of_path(project.path(file));
    let (component, first_call) = (dialect.map(|_| graph.node(Origin::Component(file))), graph.calls.len());
    let inert = graph.node(Origin::Other);
    let mut builder = Builder {
        graph,
        project,
        knowledge,
        language: summary.language,
        file,
        site: Site { file, line: 1 },
        scopes: vec![FxHashMap::default()],
        function: None,
        branches: 0,
        this: None,
        component,
        members: None,
        collected: None,
        reads: Vec::new(),
        inert,
    };
    builder.body(&summary.body);
    if let Some((dialect, component)) = dialect.zip(component) {
        builder.template(dialect, project.read(file), Site { file, line: 1 }, component);
    }
    let Builder { mut scopes, reads, .. } = builder;
    let (variables, calls) = (scopes.swap_remove(0), first_call..graph.calls.len());
    graph.files.insert(file, File { variables, component, calls, reads });
}

impl Builder<'_> {
    fn add(&mut self, node: NodeId, used: Use) {
        if node != self.inert {
            self.graph[node].uses.push(used);
        }
    }

    fn at(&mut self, line: u32) -> Site {
        self.site.line = line;
        self.site
    }

    fn joined(&mut self, parts: &[&Expr]) -> NodeId {
        let sources: Vec<_> = parts.iter().map(|it| self.expression(it)).collect();
        let all = self.graph.node(Origin::Variable(sources.iter().copied().collect(), None));
        sources.into_iter().for_each(|it| self.add(it, Use::Flows(all)));
        all
    }

    fn declare(&mut self, name: Name, scope: usize) -> NodeId {
        let place = (scope == 0).then_some((self.file, name));
        *self.scopes[scope].entry(name).or_insert_with(|| self.graph.node(Origin::Variable(Default::default(), place)))
    }

    fn declare_pattern(&mut self, pattern: &Pattern, scope: usize) {
        match pattern {
            Pattern::Name(name) => drop(self.declare(*name, scope)),
            Pattern::List { items, rest } => {
                items.iter().chain(rest.as_deref()).for_each(|it| self.declare_pattern(it, scope))
            }
            Pattern::Object { entries, rest } => {
                entries.iter().for_each(|(_, it)| self.declare_pattern(it, scope));
                rest.map(|name| self.declare(name, scope));
            }
            Pattern::WithDefault(inner) => self.declare_pattern(&inner.0, scope),
            _ => {}
        }
    }

    fn own_scope(&self) -> usize {
        self.function.map_or(0, |(_, scope)| scope)
    }

    fn declared(&self, name: Name) -> Option<NodeId> {
        self.scopes.iter().rev().find_map(|scope| scope.get(&name)).copied()
    }

    fn variable(&mut self, name: Name) -> NodeId {
        // A component reads a store as `$store`.
        let store = || self.declared(name.strip_prefix('$').filter(|_| self.component.is_some())?.into());
        let found = self.declared(name).or_else(store);
        let is_outer = found.is_none_or(|it| matches!(self.graph[it].origin, Origin::Outer(..)));
        if let Some(members) =
            self.members.filter(|_| is_outer || self.component.is_none() && found == self.scopes[0].get(&name).copied())
        {
            let member = self.read(members, name, self.site, false);
            found.inspect(|outer| self.add(*outer, Use::Flows(member)));
            return member;
        }
        found.unwrap_or_else(|| self.outer(name, None))
    }

    fn outer(&mut self, name: Name, module: Option<Name>) -> NodeId {
        *self.scopes[0].entry(name).or_insert_with(|| self.graph.node(Origin::Outer(self.file, name, module)))
    }

    fn block(&mut self, body: &[Stmt]) {
        self.scopes.push(FxHashMap::default());
        self.branches += 1;
        self.body(body);
        self.branches -= 1;
        self.scopes.pop();
    }

    fn body(&mut self, body: &[Stmt]) {
        let inner = if self.language == Language::TypeScript { self.scopes.len() - 1 } else { self.own_scope() };
        for statement in body {
            match statement {
                Stmt::Declare(it) => {
                    self.declare_pattern(&it.pattern, if it.block_scoped { inner } else { self.own_scope() })
                }
                Stmt::Function(it) => drop(self.declare(it.name.unwrap_or_default(), inner)),
                Stmt::Import(it) => {
                    if let ImportBinding::Module { local } | ImportBinding::Member { local, .. } = it.binding {
                        self.outer(local, Some(it.module));
                    }
                }
                _ => {}
            }
        }
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(value) => drop(self.expression(value)),
            Stmt::Throw(Some(value)) => drop(self.expression(value)),
            Stmt::Declare(declare) => {
                let (before, Some(value)) = (self.site, &declare.value) else { return };
                let value = self.expression(value);
                self.typed(value, declare.annotation.as_ref());
                self.bind(&declare.pattern, value, before);
            }
            Stmt::Function(function) => {
                let value = self.function(function, None);
                self.bind(&Pattern::Name(function.name.unwrap_or_default()), value, self.site);
            }
            Stmt::Class(class) => self.class(class),
            Stmt::Export(export) => self.export(export),
            Stmt::Return(Some(value)) => {
                let value = self.expression(value);
                self.function.inspect(|(function, _)| self.graph.functions[*function].results.push(value));
                self.add(value, self.function.map_or(Use::Lost(self.site), |(function, _)| Use::Returned(function)));
            }
            Stmt::If(branch) => {
                self.expression(&branch.condition.test);
                self.block(&branch.then);
                self.block(&branch.otherwise);
            }
            Stmt::ForEach(each) => {
                let before = self.site;
                let list = self.expression(&each.iterable);
                // A loop over keys may read any field.
                let item = self.item(list, None, each.key.is_some().then_some(self.site));
                self.scopes.push(FxHashMap::default());
                let scope =
                    if self.language == Language::TypeScript { self.scopes.len() - 1 } else { self.own_scope() };
                [&each.item].into_iter().chain(&each.key).for_each(|it| self.declare_pattern(it, scope));
                self.bind(&each.item, item, before);
                self.block(&each.body);
                self.scopes.pop();
            }
            Stmt::Loop(body) | Stmt::Block(body) => self.block(body),
            Stmt::Try(attempt) => [&attempt.body]
                .into_iter()
                .chain(&attempt.handlers)
                .chain([&attempt.finally])
                .for_each(|it| self.block(it)),
            _ => {}
        }
    }

    fn export(&mut self, export: &Export) {
        match (export, self.component) {
            (Export::Default { value, .. }, _) => {
                let (value, variable) = (self.expression(value), self.declare("default".into(), 0));
                self.assign(variable, value);
            }
            // What a component exports by name is a prop.
            (Export::Local { local, exported, line }, Some(component)) => {
                let site = self.at(*line);
                let (prop, variable) = (self.read(component, *exported, site, true), self.variable(*local));
                self.add(prop, Use::Flows(variable));
            }
            _ => {}
        }
    }

    fn assign(&mut self, variable: NodeId, value: NodeId) {
        self.add(value, Use::Flows(variable));
        if let Origin::Variable(sources, _) = &mut self.graph[variable].origin {
            sources.push(value);
        }
    }

    fn bind(&mut self, pattern: &Pattern, value: NodeId, before: Site) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(name) => {
                let scope = self.own_scope();
                // Where assignments declare, one that always happens starts a new variable.
                if self.language != Language::TypeScript && self.function.is_some() && self.branches == 0 {
                    self.scopes[scope].remove(name);
                }
                let variable = self.declared(*name).filter(|_| self.language == Language::TypeScript);
                let variable = variable.unwrap_or_else(|| self.declare(*name, scope));
                self.assign(variable, value);
            }
            Pattern::Place(place) | Pattern::Append(place) => {
                let origin = match &**place {
                    _ if matches!(pattern, Pattern::Append(_)) => Origin::Item(self.expression(place), None),
                    Expr::Member { object, name, .. } => Origin::Member(self.expression(object), *name),
                    Expr::Index { object, index, .. } => match &**index {
                        Expr::Text(name) => Origin::Member(self.expression(object), Name::from(name)),
                        _ => Origin::Item([object, index].map(|it| self.expression(it))[0], None),
                    },
                    _ => Origin::Other,
                };
                let place = self.graph.node(origin);
                self.add(value, Use::Assigned(place, self.site));
            }
            Pattern::List { items, rest } => {
                for (position, item) in items.iter().map(Some).chain([rest.as_deref()]).enumerate() {
                    let Some(item) = item else { continue };
                    let taken = self.item(value, Some(position).filter(|at| *at < items.len()), None);
                    self.bind(item, taken, before);
                }
            }
            Pattern::Object { entries, rest } => {
                for (name, item) in entries {
                    let taken = self.read(value, *name, before, false);
                    self.bind(item, taken, before);
                }
                if let Some(name) = rest {
                    let others = self.graph.node(Origin::Other);
                    self.add(value, Use::Rest(entries.iter().map(|(name, _)| *name).collect(), others));
                    self.bind(&Pattern::Name(*name), others, before);
                }
            }
            Pattern::WithDefault(inner) => {
                let default = self.expression(&inner.1);
                self.bind(&inner.0, value, before);
                if matches!(inner.0, Pattern::Name(_)) {
                    self.bind(&inner.0, default, before);
                }
            }
        }
    }

    fn read(&mut self, object: NodeId, name: Name, site: Site, is_exact: bool) -> NodeId {
        let to = self.graph.node(Origin::Member(object, name));
        self.add(object, Use::Read { name, to, site, is_exact });
        self.reads.push((if is_exact { site.line } else { self.site.line }, name, to));
        to
    }

    fn item(&mut self, list: NodeId, position: Option<usize>, computed: Option<Site>) -> NodeId {
        let to = self.graph.node(Origin::Item(list, position));
        self.add(list, Use::Item { position, to, computed });
        to
    }

    fn typed(&mut self, value: NodeId, annotation: Option<&Expr>) {
        let (mut names, mut rest) = (Vec::new(), annotation);
        while let Some(Expr::Member { object, name, .. }) = rest {
            names.insert(0, *name);
            rest = Some(object);
        }
        if let Some(Expr::Name(first)) = rest {
            names.insert(0, *first);
            self.add(value, Use::Typed(self.file, names.into()));
        }
    }
}
