//! Adds a file's summary, and its templates, to the graph. The order of statements counts for little: a variable
//! holds whatever is assigned to it.

use cr_project::{Project, paths};
use cr_resolve::{FileId, Language, Name, Site, SyntaxId};
use cr_syntax::{
    Argument, Dialect, Entry, Export, Expr, FunctionKind, ImportBinding, Item, Operator, ParameterKind, Pattern, Stmt,
};
use rustc_hash::FxHashMap;

use super::graph::{Call, Class, File, Function, FunctionId, Graph, NodeId, Origin, Use};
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
    let (component, first_call) = (dialect.map(|_| graph.node(Origin::This(None))), graph.calls.len());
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
            self.add(value, Use::Typed(self.file, names));
        }
    }

    fn expression(&mut self, expression: &Expr) -> NodeId {
        match expression {
            Expr::Text(text) if text.len() <= 64 => self.graph.node(Origin::Text(Name::from(text))),
            Expr::Name(name) => self.variable(*name),
            Expr::This | Expr::Super | Expr::OwnClass | Expr::CalledClass => {
                self.this.or(self.members).unwrap_or(self.inert)
            }
            Expr::Member { object, name, line } => {
                let (object, site) = (self.expression(object), self.at(*line));
                self.read(object, *name, site, true)
            }
            Expr::Index { object, index, line } => {
                let (object, site) = (self.expression(object), self.at(*line));
                match &**index {
                    Expr::Text(name) => self.read(object, Name::from(name), site, true),
                    Expr::Number(position) => self.item(object, Some(*position as usize), None),
                    computed => {
                        self.expression(computed);
                        self.item(object, None, Some(site))
                    }
                }
            }
            Expr::Slice(operands) => operands.each_ref().map(|it| self.expression(it))[0],
            Expr::Call(call) => self.call(call),
            Expr::List(items) => self.list(items),
            Expr::Object(entries) => self.object(entries),
            Expr::Comprehension { body, .. } => {
                let list = self.graph.node(Origin::Other);
                let outer = self.collected.replace(list);
                self.block(body);
                self.collected = outer;
                list
            }
            Expr::Yield { value, .. } => {
                let (value, returned) = (self.expression(value), self.function.map(|(it, _)| Use::Returned(it)));
                self.collected.map(Use::Flows).or(returned).into_iter().for_each(|used| self.add(value, used));
                self.inert
            }
            Expr::Function(function) => self.function(function, None),
            Expr::Class(class) => {
                self.class(class);
                self.inert
            }
            Expr::Assign(assign) => {
                let (before, value) = (self.site, self.expression(&assign.1));
                self.bind(&assign.0, value, before);
                value
            }
            Expr::Binary(Operator::And, operands) => operands.each_ref().map(|it| self.expression(it))[1],
            Expr::Binary(Operator::Or | Operator::Coalesce | Operator::Add | Operator::Union, operands) => {
                self.joined(&operands.each_ref())
            }
            Expr::Choice(choice) => {
                self.expression(&choice.condition.test);
                self.joined(&[&choice.then, &choice.otherwise])
            }
            Expr::Cast { value, annotation } => {
                let value = self.expression(value);
                self.typed(value, Some(annotation));
                value
            }
            Expr::Sequence(parts) => match &parts[..] {
                [component, props @ Expr::Object(_), Expr::Number(line)] => {
                    self.element(component, props, *line as u32)
                }
                _ => parts.iter().fold(self.inert, |_, it| self.expression(it)),
            },
            Expr::Binary(_, operands) => self.consumed(&operands[..]),
            Expr::Concat(parts) | Expr::Opaque(parts) => self.consumed(parts),
            Expr::Not(operand) => self.consumed(std::slice::from_ref(operand)),
            _ => self.inert,
        }
    }

    fn consumed(&mut self, operands: &[Expr]) -> NodeId {
        let mut last = self.inert;
        for operand in operands {
            let node = self.expression(operand);
            // A function that follows an element is its child.
            if let (Origin::Call(call), Expr::Function(_)) = (&self.graph[last].origin, operand)
                && let Call { is_element: true, arguments, .. } = &self.graph.calls[*call]
                && let props = arguments[0].0
                && let Origin::Object(entries) = &mut self.graph[props].origin
            {
                entries.push(("children".into(), node));
            }
            last = node;
        }
        self.inert
    }

    fn list(&mut self, items: &[Item]) -> NodeId {
        let list = self.graph.node(Origin::Other);
        let is_tuple = items.iter().all(|it| matches!(it, Item::One(_)));
        for (position, Item::One(item) | Item::Spread(item)) in items.iter().enumerate() {
            let item = self.expression(item);
            self.add(item, if is_tuple { Use::Element(position, list) } else { Use::Flows(list) });
        }
        list
    }

    fn object(&mut self, entries: &[Entry]) -> NodeId {
        let (object, outer, mut named) = (self.graph.node(Origin::Other), self.this, Vec::new());
        let is_method =
            |it: &Entry| matches!(it, Entry::Named(_, Expr::Function(it)) if it.kind != FunctionKind::Arrow);
        // The methods of options, however deep, all work on one instance.
        if outer.is_none() && (self.function.is_none() || entries.iter().any(is_method)) {
            let this = self.component.unwrap_or_else(|| self.graph.node(Origin::This(None)));
            self.component.is_none().then(|| self.add(this, Use::Flows(object)));
            self.this = Some(this);
        }
        for entry in entries {
            match entry {
                Entry::Named(name, value) => {
                    let value = self.expression(value);
                    self.add(value, Use::Entry(*name, object));
                    named.push((*name, value));
                }
                Entry::Computed(key, value) => {
                    let [_, value] = [key, value].map(|it| self.expression(it));
                    self.add(value, Use::Flows(object));
                }
                Entry::Positional(value) | Entry::Spread(value) => {
                    let value = self.expression(value);
                    self.add(value, Use::Flows(object));
                    named.push((Name::default(), value));
                }
            }
        }
        (self.graph[object].origin, self.this) = (Origin::Object(named), outer);
        object
    }

    fn call(&mut self, call: &cr_syntax::Call) -> NodeId {
        let (callee, method) = match &call.callee {
            Expr::Member { object, name, .. } => {
                let receiver = self.expression(object);
                (self.graph.node(Origin::Member(receiver, *name)), Some((receiver, *name)))
            }
            callee => (self.expression(callee), None),
        };
        self.at(call.line);
        let argument = |argument: &Argument| match argument {
            Argument::Named(name, value) => (self.expression(value), Some(*name)),
            Argument::Positional(value) | Argument::Spread(value) => (self.expression(value), None),
            Argument::SpreadNamed(value) => (self.expression(value), Some(Name::default())),
        };
        let arguments = call.arguments.iter().map(argument).collect();
        let (syntax, site) =
            (self.members.is_none().then(|| SyntaxId::of(call)), Site { line: call.line, ..self.site });
        self.add_call(Call { syntax, site, callee, method, arguments, result: self.inert, is_element: false })
    }

    fn element(&mut self, component: &Expr, props: &Expr, line: u32) -> NodeId {
        let site = self.at(line);
        let callee = match component {
            Expr::Name(name) => self.declared(*name).unwrap_or_else(|| self.outer(*name, None)),
            other => self.expression(other),
        };
        let arguments = vec![(self.expression(props), None)];
        self.add_call(Call {
            syntax: None,
            site,
            callee,
            method: None,
            arguments,
            result: self.inert,
            is_element: true,
        })
    }

    fn add_call(&mut self, call: Call) -> NodeId {
        let id = self.graph.calls.len();
        let result = self.graph.node(Origin::Call(id));
        self.add(
            call.method.map_or(call.callee, |it| it.0),
            if call.method.is_some() { Use::Receiver(id) } else { Use::Callee(id) },
        );
        call.arguments.iter().enumerate().for_each(|(position, (it, _))| self.add(*it, Use::Argument(id, position)));
        self.graph.positions.extend(call.syntax.map(|syntax| (syntax, id)));
        self.graph.calls.push(Call { result, ..call });
        result
    }

    /// `instance` is given for a method.
    fn function(&mut self, syntax: &cr_syntax::Function, instance: Option<NodeId>) -> NodeId {
        let (id, site) = (self.graph.functions.len(), self.at(syntax.line));
        let node = self.graph.node(Origin::Function(id));
        self.graph.functions.push(Function {
            syntax: SyntaxId::of(syntax),
            site,
            node,
            parameters: Vec::new(),
            results: Vec::new(),
            is_closure: self.function.is_some() && instance.is_none(),
            member: instance.zip(syntax.name),
            is_getter: syntax.kind == FunctionKind::Getter,
        });
        self.graph.positions.extend(self.members.is_none().then(|| (SyntaxId::of(syntax), id)));
        let scope = self.scopes.len();
        let outer = (self.function.replace((id, scope)), std::mem::take(&mut self.branches), self.collected.take());
        self.scopes.push(FxHashMap::default());
        let mut parameters = syntax.parameters.iter();
        if let Some(instance) = instance.filter(|_| self.language == Language::Python && !syntax.is_static)
            && let Some(Pattern::Name(name)) = parameters.next().map(|it| &it.pattern)
        {
            self.scopes[scope].insert(*name, instance);
        }
        for (position, parameter) in parameters.enumerate() {
            let given = self.graph.node(Origin::Parameter(id, position));
            let name = if let Pattern::Name(name) = parameter.pattern { Some(name) } else { None };
            self.declare_pattern(&parameter.pattern, scope);
            self.typed(given, parameter.annotation.as_ref());
            self.bind(&parameter.pattern, given, site);
            if let Some((instance, name)) = instance.zip(name).filter(|_| parameter.promoted) {
                self.add(given, Use::Entry(name, instance));
            }
            let is_rest = matches!(parameter.kind, ParameterKind::Rest | ParameterKind::RestNamed);
            self.graph.functions[id].parameters.push((given, name, is_rest));
        }
        self.body(&syntax.body);
        self.scopes.pop();
        (self.function, self.branches, self.collected) = outer;
        node
    }

    fn class(&mut self, syntax: &cr_syntax::Class) {
        if syntax.kind == cr_syntax::ClassKind::Interface {
            return;
        }
        let (id, site) = (self.graph.classes.len(), self.at(syntax.line));
        let this = self.graph.node(Origin::This(Some(id)));
        let (outer, members) = (self.this.replace(this), FxHashMap::default());
        self.graph.classes.push(Class { syntax: SyntaxId::of(syntax), site, this, members, has_template: false });
        self.graph.positions.insert(SyntaxId::of(syntax), id);
        for (field, value) in syntax.fields.iter().filter_map(|it| Some((it, it.value.as_ref()?))) {
            self.at(field.line);
            let value = self.expression(value);
            self.add(value, Use::Entry(field.name, this));
            self.graph.classes[id].members.insert(field.name, value);
        }
        for method in &syntax.methods {
            let node = self.function(method, Some(this));
            let name = method.name.unwrap_or_default();
            if let (FunctionKind::Setter, Origin::Function(setter)) = (method.kind, self.graph[node].origin.clone())
                && let Some((given, ..)) = self.graph.functions[setter].parameters.first().copied()
            {
                self.add(this, Use::Read { name, to: given, site, is_exact: true });
            }
            self.graph.classes[id].members.insert(name, node);
        }
        if let Some((options, line)) = self.knowledge.component_options(syntax) {
            let text = |key: &str| super::knowledge::text_option(options, key);
            let folder = paths::parent(self.project.path(self.file));
            let file = text("templateUrl").and_then(|it| self.project.file(&paths::join(folder, it)));
            let (source, start) = match file {
                Some(file) => (self.project.read(file), Site { file, line: 1 }),
                None => (text("template").map(str::to_owned), self.line_with("template", line)),
            };
            self.graph.classes[id].has_template = true;
            self.template(Dialect::Angular, source, start, this);
        }
        self.this = outer;
    }

    fn line_with(&self, word: &str, line: u32) -> Site {
        let from = Site { file: self.file, line };
        self.project.read(self.file).map_or(from, |text| super::uses::locate(&text, word, from))
    }

    /// What a template that cannot be read may use is lost.
    fn template(&mut self, dialect: Dialect, source: Option<String>, start: Site, members: NodeId) {
        let is_readable = |it: &String| !it.contains("lang=\"pug\"");
        let summary =
            source.filter(is_readable).and_then(|it| cr_syntax::summarize_markup(dialect, &it, start.line).ok());
        if let Some(line) = summary.as_ref().map_or(Some(start.line), |it| it.broken.first().copied()) {
            let variables = self.scopes[0].values().copied().filter(|_| self.component.is_some());
            let (seen, unread) = (Vec::from_iter(variables), self.graph.node(Origin::Other));
            seen.into_iter().chain([members]).for_each(|it| self.add(it, Use::Flows(unread)));
            self.add(unread, Use::Lost(Site { line, ..start }));
        }
        let outer = (std::mem::replace(&mut self.site, start), self.members.replace(members));
        summary.inspect(|it| self.block(&it.body));
        (self.site, self.members) = outer;
    }
}
