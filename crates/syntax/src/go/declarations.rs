//! Imports, functions, constants and variables.

use std::collections::BTreeMap;

use super::types::type_parameter;
use super::{Go, Variable};
use crate::curly::{Curly, import, parameter};
use crate::intern;
use crate::literal::unquoted;
use crate::lowering::*;
use crate::summary::*;
use crate::tree::Node;

impl<'t> Go<'t> {
    pub(super) fn file(&mut self, root: Node<'t>) -> Vec<Stmt> {
        let (mut body, mut methods, mut pending) = (Vec::new(), BTreeMap::new(), Vec::from_iter(root.children()));
        pending.reverse();
        while let Some(node) = pending.pop() {
            match node.kind() {
                "package_clause" => body.extend(node.first().map(|it| Stmt::Package(it.name()))),
                "import_spec" => body.push(self.import(node)),
                "function_declaration" => body.push(Stmt::Function(self.function(node, FunctionKind::Plain).shared())),
                "method_declaration" => {
                    let Some(owner) = receiver_type(node).map(|it| it.field("type").unwrap_or(it)) else { continue };
                    let of_type = || Class::empty(Some(owner.name()), ClassKind::Trait, node.line());
                    let method = self.function(node, FunctionKind::Plain).shared();
                    methods.entry(owner.text()).or_insert_with(of_type).methods.push(method);
                }
                "type_declaration" => body.extend(node.children().filter_map(|it| self.named_type(it))),
                "const_declaration" | "var_declaration" => self.scoped(|it| it.declaration(node, true, &mut body)),
                "import_declaration" | "import_spec_list" | "ERROR" => {
                    pending.extend(Vec::from_iter(node.children()).into_iter().rev());
                }
                // After an error, the statements of a function may stand here.
                _ => {
                    let mut stray = Function::empty(Some(intern("_")), FunctionKind::Plain, node.line());
                    self.scoped(|it| it.statement(node, &mut stray.body));
                    body.extend((!stray.body.is_empty()).then(|| Stmt::Function(stray.shared())));
                }
            }
        }
        body.extend(methods.into_values().map(|it| Stmt::Class(it.shared())));
        body
    }

    fn import(&mut self, spec: Node<'t>) -> Stmt {
        let path = unquoted(spec.text_of("path"));
        self.state.dependencies.add(intern(path));
        let binding = match spec.text_of("name") {
            "_" => ImportBinding::None,
            "." => ImportBinding::Star,
            "" => ImportBinding::Module { local: intern(assumed_name(path)) },
            local => ImportBinding::Module { local: intern(local) },
        };
        import(intern(path), binding, spec.line())
    }

    /// A declaration, a literal, or a method of an interface.
    pub(super) fn function(&mut self, node: Node<'t>, kind: FunctionKind) -> Function {
        let name = node.field("name");
        let mut function = Function::empty(name.map(Node::name), kind, name.unwrap_or(node).line());
        function.is_hidden = name.is_some_and(|it| !it.text().starts_with(char::is_uppercase));
        function.is_abstract = node.field("body").is_none();
        let results = node.field("result").map(results).unwrap_or_default();
        let named = results.iter().map(|(name, declared)| (name.map(Node::name), *declared)).collect();
        let outer = std::mem::replace(&mut self.results, named);
        self.scoped(|go| {
            go.signature(node, &mut function);
            function.returns = results.first().map(|(_, declared)| go.annotation(*declared));
            for (name, declared) in results.iter().filter_map(|(name, it)| Some(((*name)?, *it))) {
                let value = go.zero(declared);
                function.body.push(declare(go.declared(name, declared), None, Some(value), true));
            }
            go.breakable(false, |go| go.statements(node.field("body"), &mut function.body));
        });
        self.results = outer;
        function
    }

    fn signature(&mut self, node: Node<'t>, function: &mut Function) {
        if let Some(receiver) = node.field("receiver").and_then(Node::first) {
            let name = receiver.text_of("name");
            self.variables.push(Variable { name, is_receiver: true, declared: None, stored_at: None });
            let types =
                receiver_type(node).and_then(|it| it.field("type_arguments")).into_iter().flat_map(Node::children);
            for (position, name) in types.enumerate() {
                let value = member(Expr::This, type_parameter(position), name.line());
                function.body.push(declare(Pattern::Name(name.name()), None, Some(value), true));
            }
        }
        let mut stored = Vec::new();
        for group in node.field("parameters").into_iter().flat_map(Node::children) {
            let is_pointer = group.field("type").is_some_and(|it| it.kind() == "pointer_type");
            let is_rest = group.kind() == "variadic_parameter_declaration";
            let names = group.fields("name").map(Some).chain(group.field("name").is_none().then_some(None));
            for name in names {
                let annotation = Some(self.annotation(group.field("type"))).filter(|it| !matches!(it, Expr::Unknown));
                let mut one =
                    parameter(None, annotation, if is_rest { ParameterKind::Rest } else { ParameterKind::Plain });
                one.pattern = name.map_or(Pattern::Ignore, |it| self.declared(it, None));
                if let (true, Pattern::Name(name), Some(variable)) =
                    (is_pointer, &one.pattern, self.variables.last_mut())
                    && assigns_through(node.text_of("body"), name)
                {
                    variable.stored_at = Some(function.parameters.len());
                    stored.push(Entry::Named(intern(&function.parameters.len().to_string()), Expr::Name(*name)));
                }
                function.parameters.push(one);
            }
        }
        if !stored.is_empty() {
            function.body.push(declare(
                Pattern::Name(intern("#stored")),
                None,
                Some(Expr::Object(stored.into())),
                true,
            ));
        }
        let groups = node.field("type_parameters").into_iter().flat_map(Node::children);
        for (position, name) in groups.flat_map(|it| it.fields("name")).enumerate() {
            let given = type_parameter(position);
            function.parameters.push(parameter(Some(given), None, ParameterKind::NamedOnly));
            function.body.push(declare(Pattern::Name(name.name()), None, Some(Expr::Name(given)), true));
        }
    }

    /// `const` or `var`. A constant without a value repeats the expressions of the one before.
    pub(super) fn declaration(&mut self, node: Node<'t>, is_top_level: bool, out: &mut Vec<Stmt>) {
        let mut repeated = None;
        for (position, spec) in node.child("var_spec_list").unwrap_or(node).children().enumerate() {
            self.iota = position;
            repeated = spec.field("value").or(repeated.filter(|_| spec.kind() == "const_spec"));
            let (names, declared) = (Vec::from_iter(spec.fields("name")), spec.field("type"));
            if let Some(values) = repeated {
                self.define(&names, values, declared, out);
                continue;
            }
            for name in names {
                // Other functions, or the linker, give a package's variable its value.
                let is_set_elsewhere = is_top_level && declared.is_some_and(|it| it.kind() != "slice_type");
                let value = Some(self.zero(declared)).filter(|it| !is_set_elsewhere || matches!(it, Expr::Call(_)));
                let annotation = value.as_ref().is_none_or(|it| matches!(it, Expr::Null));
                let annotation = annotation.then(|| self.annotation(declared));
                out.push(declare(self.declared(name, declared), annotation, value, true));
            }
        }
    }

    /// Declares variables with their values.
    pub(super) fn define(
        &mut self,
        names: &[Node<'t>],
        values: Node<'t>,
        declared: Option<Node<'t>>,
        out: &mut Vec<Stmt>,
    ) {
        let written = |value: Node<'t>| match value.kind() {
            "call_expression" if value.text_of("function") == "make" => value.field("arguments")?.first(),
            _ => value.field("type"),
        };
        let types = Vec::from_iter(values.children().map(|it| declared.or_else(|| written(it))));
        let value = self.values(values, names.len());
        let annotation = declared.filter(|_| names.len() == 1).map(|it| self.annotation(it));
        let patterns =
            names.iter().enumerate().map(|(at, name)| self.declared(*name, types.get(at).copied().flatten()));
        let patterns: Vec<_> = patterns.collect();
        // Nil has no type.
        let is_assertion = values.first().is_some_and(|it| it.kind() == "type_assertion_expression");
        let holds = match patterns[..] {
            [Pattern::Name(value), Pattern::Name(ok)] if is_assertion && types.len() == 1 => {
                let is_something = not(binary(Operator::Equal, Expr::Name(value), Expr::Null));
                Some(Stmt::Expr(assign(Pattern::Name(ok), binary(Operator::And, is_something, Expr::Unknown))))
            }
            _ => None,
        };
        out.push(declare(several(patterns), annotation, Some(value), true));
        out.extend(holds);
    }

    /// What `count` variables are given: one value, or else a list.
    pub(super) fn values(&mut self, values: Node<'t>, count: usize) -> Expr {
        let nodes = if values.kind() == "expression_list" { Vec::from_iter(values.children()) } else { vec![values] };
        let mut lowered: Vec<_> = nodes.iter().map(|it| self.expression(*it)).collect();
        match &nodes[..] {
            _ if values.has_error() => opaque(lowered),
            [only] if count == 1 || only.kind() == "call_expression" => lowered.remove(0),
            // The second of `value, ok`.
            [_] => list([lowered.remove(0), Expr::Unknown]),
            _ => list(lowered),
        }
    }
}

pub(super) fn several(mut items: Vec<Pattern>) -> Pattern {
    if items.len() == 1 { items.remove(0) } else { Pattern::List { items, rest: None } }
}

fn assigns_through(body: &str, pointer: &str) -> bool {
    body.contains(&format!("*{pointer} = ")) || body.contains(&format!("\t*{pointer}, "))
}

fn receiver_type(method: Node) -> Option<Node> {
    let written = method.field("receiver")?.first()?.field("type")?;
    if written.kind() == "pointer_type" { written.first() } else { Some(written) }
}

/// The name and the type of each.
fn results(result: Node) -> Vec<(Option<Node>, Option<Node>)> {
    if result.kind() != "parameter_list" {
        return vec![(None, Some(result))];
    }
    let mut all = Vec::new();
    for group in result.children() {
        let names = group.fields("name").map(Some).chain(group.field("name").is_none().then_some(None));
        all.extend(names.map(|name| (name, group.field("type"))));
    }
    all
}

/// The name of a package whose source is not at hand, as `goimports` assumes it.
fn assumed_name(path: &str) -> &str {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let mut parts = path.rsplit('/');
    let last = parts.next().unwrap_or_default();
    let base = if is_version(last) { parts.next().unwrap_or(last) } else { last };
    let base = base.strip_prefix("go-").unwrap_or(base);
    base.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or(base)
}
