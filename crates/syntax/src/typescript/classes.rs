//! Classes, interfaces and enums.

use std::sync::Arc;

use oxc_ast::ast::{self as js, ClassElement as Element};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use super::TypeScript;
use crate::intern;
use crate::literal::unquoted;
use crate::lowering::{Lower, declare, named};
use crate::summary::*;

impl TypeScript<'_> {
    pub(super) fn class(&mut self, it: &js::Class) -> Arc<Class> {
        let kind = if it.r#abstract { ClassKind::Abstract } else { ClassKind::Concrete };
        let mut class = self.header(kind, it.span, it.id.as_ref(), it.type_parameters.as_deref());
        class.decorators = self.decorators(&it.decorators);
        if let Some(heritage) = &it.heritage {
            let base = self.expr(&heritage.expression);
            class.bases = vec![self.applied(base, heritage.type_arguments.as_deref())];
        }
        class.interfaces =
            it.implements.iter().map(|it| self.reference(&it.expression, it.type_arguments.as_deref())).collect();
        for element in &it.body.body {
            self.nested(1, |this| this.class_element(element, &mut class));
        }
        class.shared()
    }

    pub(super) fn interface(&mut self, it: &js::TSInterfaceDeclaration) -> Arc<Class> {
        let mut class = self.header(ClassKind::Interface, it.span, Some(&it.id), it.type_parameters.as_deref());
        class.bases = it.extends.iter().map(|it| self.reference(&it.type_name, it.type_arguments.as_deref())).collect();
        self.with_signatures(class, &it.body.body)
    }

    pub(super) fn object_type(&mut self, span: Span, signatures: &[js::TSSignature]) -> Expr {
        let class = self.header(ClassKind::Interface, span, None, None);
        Expr::Class(self.with_signatures(class, signatures))
    }

    fn header(
        &mut self,
        kind: ClassKind,
        span: Span,
        id: Option<&js::BindingIdentifier>,
        parameters: Option<&js::TSTypeParameterDeclaration>,
    ) -> Class {
        let mut class = Class::empty(id.map(|id| intern(&id.name)), kind, self.line(id.map_or(span, |id| id.span)));
        if let Some(parameters) = parameters {
            class.type_parameters = parameters.params.iter().map(|it| intern(&it.name.name)).collect();
        }
        class
    }

    fn class_element(&mut self, element: &Element, class: &mut Class) {
        let (key, decorators, annotation, value) = match element {
            Element::PropertyDefinition(it) => (&it.key, &it.decorators, &it.type_annotation, &it.value),
            Element::AccessorProperty(it) => (&it.key, &it.decorators, &it.type_annotation, &it.value),
            Element::MethodDefinition(it) => return add_method(self.method(it), class),
            Element::StaticBlock(it) => return self.push_all(&it.body, &mut class.setup),
            Element::TSIndexSignature(_) => return,
        };
        let (name, decorators) = (self.key(key, element.computed()), self.decorators(decorators));
        class.fields.push(Field {
            name,
            line: self.line(key.span()),
            annotation: self.annotation(annotation.as_deref()),
            value: self.optional(value.as_ref()).map(|value| named(name, value)),
            decorators,
            is_static: element.r#static(),
        });
    }

    fn method(&mut self, it: &js::MethodDefinition) -> Arc<Function> {
        let kind = match it.kind {
            js::MethodDefinitionKind::Get => FunctionKind::Getter,
            js::MethodDefinitionKind::Set => FunctionKind::Setter,
            js::MethodDefinitionKind::Constructor if it.value.body.is_some() => FunctionKind::Constructor,
            _ => FunctionKind::Plain,
        };
        let decorators = self.decorators(&it.decorators);
        let mut head = Function::empty(Some(self.key(&it.key, it.computed)), kind, self.line(it.key.span()));
        (head.decorators, head.is_static) = (decorators, it.r#static);
        head.is_hidden =
            it.accessibility.is_some_and(|it| it != js::TSAccessibility::Public) || it.key.is_private_identifier();
        self.with_body(head, &it.value)
    }

    fn with_signatures(&mut self, mut class: Class, signatures: &[js::TSSignature]) -> Arc<Class> {
        let is_field = |it: &&js::TSSignature| matches!(it, js::TSSignature::TSPropertySignature(_));
        class.fields.reserve_exact(signatures.iter().filter(is_field).count());
        for signature in signatures {
            self.nested(1, |this| match signature {
                js::TSSignature::TSPropertySignature(it) => class.fields.push(Field {
                    name: this.key(&it.key, it.computed),
                    line: this.line(it.key.span()),
                    annotation: this.annotation(it.type_annotation.as_deref()),
                    value: None,
                    decorators: Vec::new(),
                    is_static: false,
                }),
                js::TSSignature::TSMethodSignature(it) => add_method(this.method_signature(it), &mut class),
                _ => {}
            });
        }
        class.shared()
    }

    fn method_signature(&mut self, it: &js::TSMethodSignature) -> Arc<Function> {
        let kind = match it.kind {
            js::TSMethodSignatureKind::Get => FunctionKind::Getter,
            js::TSMethodSignatureKind::Set => FunctionKind::Setter,
            js::TSMethodSignatureKind::Method => FunctionKind::Plain,
        };
        let mut head = Function::empty(Some(self.key(&it.key, it.computed)), kind, self.line(it.key.span()));
        head.is_abstract = true;
        self.complete(head, &it.params, it.return_type.as_deref(), |_| Vec::new())
    }

    pub(super) fn enumeration(&mut self, it: &js::TSEnumDeclaration) -> Stmt {
        let (mut entries, mut next) = (Vec::with_capacity(it.body.members.len()), Some(0.0));
        let mut positions = FxHashMap::default();
        for case in &it.body.members {
            let value = match self.optional(case.initializer.as_ref()) {
                // A bare name is first of all an earlier case.
                Some(Expr::Name(name)) => match positions.get(&name).and_then(|&at| entries.get(at)) {
                    Some(Entry::Named(_, Expr::Number(number))) => Expr::Number(*number),
                    Some(Entry::Named(_, Expr::Text(text))) => Expr::Text(text.clone()),
                    Some(_) => Expr::Unknown,
                    None => Expr::Name(name),
                },
                Some(value) => value,
                None => next.map_or(Expr::Unknown, Expr::Number),
            };
            next = if let Expr::Number(number) = value { Some(number + 1.0) } else { None };
            let name = intern(match &case.id {
                js::TSEnumMemberName::Identifier(it) => &it.name,
                js::TSEnumMemberName::String(it) | js::TSEnumMemberName::ComputedString(it) => &it.value,
                js::TSEnumMemberName::ComputedTemplateString(it) => unquoted(self.text(it.span)),
            });
            positions.insert(name, entries.len());
            entries.push(Entry::Named(name, value));
        }
        declare(Pattern::Name(intern(&it.id.name)), None, Some(Expr::Object(entries.into())), true)
    }
}

/// Of a run of overloads, the implementation stays, or else the last signature.
fn add_method(method: Arc<Function>, class: &mut Class) {
    class.methods.pop_if(|last| {
        last.is_abstract
            && (last.name, last.is_static) == (method.name, method.is_static)
            && last.kind == FunctionKind::Plain
    });
    class.methods.push(method);
}
