//! Functions, classes and templates.

use cr_project::paths;
use cr_resolve::{Language, Site, SyntaxId};
use cr_syntax::{Dialect, FunctionKind, ParameterKind, Pattern};
use rustc_hash::FxHashMap;

use super::Builder;
use crate::fields::graph::{Class, Function, NodeId, Origin, Use};
use crate::fields::{knowledge, uses};

impl Builder<'_> {
    /// `instance` is given for a method.
    pub(super) fn function(&mut self, syntax: &cr_syntax::Function, instance: Option<NodeId>) -> NodeId {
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

    pub(super) fn class(&mut self, syntax: &cr_syntax::Class) {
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
            let text = |key: &str| knowledge::text_option(options, key);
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

    pub(super) fn line_with(&self, word: &str, line: u32) -> Site {
        let from = Site { file: self.file, line };
        self.project.read(self.file).map_or(from, |text| uses::locate(&text, word, from))
    }

    /// What a template that cannot be read may use is lost.
    pub(super) fn template(&mut self, dialect: Dialect, source: Option<String>, start: Site, members: NodeId) {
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
