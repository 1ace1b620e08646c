//! Classes, interfaces, traits and enums.

use std::sync::Arc;

use php_ast::{self as php, ClassMemberKind as Member, EnumMemberKind as EnumMember, Span};

use super::Php;
use super::names::identifier;
use crate::lowering::Lower;
use crate::summary::*;

/// What properties, constants and the cases of an enum have in common.
struct FieldParts<'n> {
    name: php::Ident<'n>,
    declared: Option<&'n php::TypeHint<'n, 'n>>,
    value: Option<&'n php::Expr<'n, 'n>>,
    attributes: &'n [php::Attribute<'n, 'n>],
    is_static: bool,
}

impl Php<'_> {
    pub(super) fn class(&mut self, node: &php::ClassDecl, start: u32) -> Arc<Class> {
        let kind = if node.modifiers.is_abstract { ClassKind::Abstract } else { ClassKind::Concrete };
        let mut class = self.class_head(node.name, kind, start, &node.attributes);
        class.bases = self.class_list(node.extends.as_slice());
        class.interfaces = self.class_list(&node.implements);
        self.with_members(class, &node.body)
    }

    pub(super) fn interface(&mut self, node: &php::InterfaceDecl, start: u32) -> Arc<Class> {
        let mut class = self.class_head(Some(node.name), ClassKind::Interface, start, &node.attributes);
        class.bases = self.class_list(&node.extends);
        self.with_members(class, &node.body)
    }

    pub(super) fn trait_declaration(&mut self, node: &php::TraitDecl, start: u32) -> Arc<Class> {
        let class = self.class_head(Some(node.name), ClassKind::Trait, start, &node.attributes);
        self.with_members(class, &node.body)
    }

    pub(super) fn enum_declaration(&mut self, node: &php::EnumDecl, mut start: u32) -> Arc<Class> {
        let mut class = self.class_head(Some(node.name), ClassKind::Enum, start, &node.attributes);
        class.interfaces = self.class_list(&node.implements);
        for member in node.body.members.iter() {
            start = self.declaration_start(member.span, start);
            self.nested(1, |this| match &member.kind {
                EnumMember::Case(case) => class.fields.push(this.enum_case(case, start)),
                EnumMember::Method(method) => class.methods.push(this.method(method, start)),
                EnumMember::ClassConst(constant) => class.fields.push(this.class_constant(constant, start)),
                EnumMember::TraitUse(used) => class.traits.extend(this.class_list(&used.traits)),
                _ => {}
            });
        }
        class.shared()
    }

    fn class_head(&mut self, name: Option<php::Ident>, kind: ClassKind, start: u32, of: &[php::Attribute]) -> Class {
        let label = name.map_or(Span::new(start, start), |name| name.span);
        let mut class = Class::empty(name.map(|_| self.scope.qualify(self.text(label))), kind, self.line(label));
        class.decorators = self.decorators(start, label, of);
        class
    }

    fn class_list(&self, names: &[php::Name]) -> Vec<Expr> {
        names.iter().map(|name| self.scope.class(self.text(name.span()))).collect()
    }

    fn with_members(&mut self, mut class: Class, body: &php::ClassBody) -> Arc<Class> {
        let mut start = body.span.start;
        for member in body.members.iter() {
            start = self.declaration_start(member.span, start);
            self.nested(1, |this| match &member.kind {
                Member::Method(method) => class.methods.push(this.method(method, start)),
                Member::TraitUse(used) => class.traits.extend(this.class_list(&used.traits)),
                Member::Property(property) => this.property(property, start, &mut class),
                Member::ClassConst(constant) => class.fields.push(this.class_constant(constant, start)),
                _ => {}
            });
        }
        class.shared()
    }

    /// The members of `public $a, $b;` share the start of the first, and with it its doc comment.
    fn declaration_start(&self, member: Span, previous: u32) -> u32 {
        if self.code_before(member.start).ends_with(b",") { previous } else { member.start }
    }

    fn property(&mut self, node: &php::PropertyDecl, start: u32, class: &mut Class) {
        let (declared, value, is_static) = (node.type_hint.as_ref(), node.default.as_ref(), node.modifiers.is_static);
        let parts = FieldParts { name: node.name, declared, value, attributes: &node.attributes, is_static };
        class.fields.push(self.field(parts, start));
        class.methods.extend(node.hooks.iter().filter_map(|hook| self.hook(hook, identifier(node.name))));
    }

    fn class_constant(&mut self, node: &php::ClassConstDecl, start: u32) -> Field {
        let (declared, value, attributes) = (node.type_hint, Some(&node.value), &*node.attributes);
        self.field(FieldParts { name: node.name, declared, value, attributes, is_static: true }, start)
    }

    fn enum_case(&mut self, node: &php::EnumCase, start: u32) -> Field {
        let (value, attributes) = (node.value.as_ref(), &*node.attributes);
        let mut case =
            self.field(FieldParts { name: node.name, declared: None, value, attributes, is_static: true }, start);
        case.value.get_or_insert_with(|| Expr::Text(case.name.as_str().into()));
        case
    }

    fn field(&mut self, parts: FieldParts, start: u32) -> Field {
        let (label, line) = (parts.name.span, self.line(parts.name.span));
        let doc_type = self.documented(self.doc_text(start, label), "@var", line).map(|(it, _)| it);
        Field {
            name: self.text(label).trim_start_matches('$').into(),
            annotation: self.best_type(parts.declared, doc_type),
            value: self.optional(parts.value),
            decorators: self.decorators(start, label, parts.attributes),
            is_static: parts.is_static,
            line,
        }
    }
}
