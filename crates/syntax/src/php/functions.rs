//! Functions, methods, closures and property hooks.

use super::Php;
use super::names::variable;
use super::types::doc_text;
use crate::kind::{Kind as K, Role as F};
use crate::lowering::Lower;
use crate::summary::*;
use crate::tree::Node;

impl Php<'_> {
    pub(super) fn function(&mut self, node: Node) -> Function {
        let (label, body) = (node.field(F::Name), node.field(F::Body));
        let (name, kind) = match node.kind() {
            K::FunctionDefinition => (Some(self.scope.qualify(label.text())), FunctionKind::Plain),
            K::MethodDeclaration if label.text().eq_ignore_ascii_case("__construct") => {
                (Some(label.name()), FunctionKind::Constructor)
            }
            K::MethodDeclaration => (Some(label.name()), FunctionKind::Plain),
            _ => (None, FunctionKind::Arrow),
        };
        let mut function = Function::empty(name, kind, label.or(node).line());
        let doc = doc_text(node, label.or(node));
        let outer = std::mem::take(&mut self.frame);
        self.nested(1, |this| {
            function.decorators = this.decorators(node, label.or(node));
            let mut documented = this.documented_parameters(doc, function.line);
            for parameter in node.field(F::Parameters).children().filter(|it| it.kind() != K::Error) {
                let doc_type = documented.remove(&variable(parameter.field(F::Name)));
                function.parameters.push(this.parameter(parameter, doc_type));
            }
            let doc_type = this.documented(doc, "@return", function.line).map(|(it, _)| it);
            function.returns = this.best_type(node.field(F::ReturnType), doc_type);
            function.body = match body.kind() {
                K::CompoundStatement | K::Absent => this.block(body),
                _ => vec![Stmt::Return(Some(this.boxed(body)))],
            };
        });
        let frame = std::mem::replace(&mut self.frame, outer);
        function.outer_names = frame.outer_names;
        function.outer_names.extend(node.child(K::AnonymousFunctionUseClause).all(K::ByRef).map(variable));
        function.is_generator = frame.yields;
        function.is_static = node.has(K::StaticModifier);
        function.is_abstract = body.present().is_none();
        function.is_hidden = node.all(K::VisibilityModifier).any(|it| !it.text().eq_ignore_ascii_case("public"));
        function
    }

    fn parameter(&mut self, node: Node, doc_type: Option<Expr>) -> Parameter {
        let name = node.field(F::Name);
        let doc_type = doc_type.or_else(|| Some(self.documented(doc_text(node, name), "@var", name.line())?.0));
        // A mask may have hidden `final`, which promotes too.
        let follows_final = || node.tree.text(0..node.start()).trim_end().ends_with("final");
        Parameter {
            pattern: Pattern::Name(variable(name)),
            annotation: self.best_type(node.field(F::Type), doc_type),
            default: self.optional(node.field(F::DefaultValue)),
            decorators: self.decorators(node, name),
            kind: if node.kind() == K::VariadicParameter { ParameterKind::Rest } else { ParameterKind::Plain },
            promoted: node.kind() == K::PropertyPromotionParameter || node.has(K::ReadonlyModifier) || follows_final(),
        }
    }

    /// The annotations and attributes of a declaration.
    pub(super) fn decorators(&mut self, node: Node, name: Node) -> Vec<Expr> {
        let mut decorators = node.doc(name).map(|doc| self.annotations(node.tree, doc)).unwrap_or_default();
        let attributes = node.field(F::Attributes).children().flat_map(|group| group.all(K::Attribute));
        decorators.extend(attributes.map(|attribute| self.expr(attribute)));
        decorators
    }
}
