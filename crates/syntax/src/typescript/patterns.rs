//! What a declaration binds, and what an assignment writes to.

use oxc_ast::ast::{self as js, AssignmentTarget as Target, SimpleAssignmentTarget as Simple};
use oxc_span::GetSpan;

use super::TypeScript;
use crate::intern;
use crate::lowering::{Lower, place};
use crate::summary::*;

impl TypeScript<'_> {
    pub(super) fn pattern(&mut self, pattern: &js::BindingPattern) -> Pattern {
        self.nested(1, |this| match pattern {
            js::BindingPattern::BindingIdentifier(it) => Pattern::Name(intern(&it.name)),
            js::BindingPattern::AssignmentPattern(it) => with_default(this.pattern(&it.left), this.expr(&it.right)),
            js::BindingPattern::ArrayPattern(it) => Pattern::List {
                items: it
                    .elements
                    .iter()
                    .map(|it| it.as_ref().map_or(Pattern::Ignore, |it| this.pattern(it)))
                    .collect(),
                rest: it.rest.as_ref().map(|rest| Box::new(this.pattern(&rest.argument))),
            },
            js::BindingPattern::ObjectPattern(it) => Pattern::Object {
                entries: it
                    .properties
                    .iter()
                    .map(|it| (this.key(&it.key, it.computed), this.pattern(&it.value)))
                    .collect(),
                rest: it.rest.as_ref().map(|rest| this.name(rest.argument.span())),
            },
        })
        .unwrap_or(Pattern::Ignore)
    }

    pub(super) fn target(&mut self, target: &Target) -> Pattern {
        self.nested(1, |this| match target {
            Target::ArrayAssignmentTarget(it) => Pattern::List {
                items: it.elements.iter().map(|it| it.as_ref().map_or(Pattern::Ignore, |it| this.part(it))).collect(),
                rest: it.rest.as_ref().map(|rest| Box::new(this.target(&rest.target))),
            },
            Target::ObjectAssignmentTarget(it) => Pattern::Object {
                entries: it.properties.iter().map(|it| this.keyed_part(it)).collect(),
                rest: it.rest.as_ref().map(|rest| this.name(rest.target.span())),
            },
            _ => place(this.assigned(target.to_simple_assignment_target())),
        })
        .unwrap_or(Pattern::Ignore)
    }

    /// The expression that reads what is assigned to.
    pub(super) fn assigned(&mut self, target: &Simple) -> Expr {
        match target {
            Simple::AssignmentTargetIdentifier(it) => Expr::Name(intern(&it.name)),
            Simple::TSAsExpression(it) => self.cast(&it.expression, &it.type_annotation),
            Simple::TSTypeAssertion(it) => self.cast(&it.expression, &it.type_annotation),
            Simple::TSSatisfiesExpression(it) => self.expr(&it.expression),
            Simple::TSNonNullExpression(it) => self.expr(&it.expression),
            _ => self.member(target.to_member_expression()),
        }
    }

    fn part(&mut self, part: &js::AssignmentTargetMaybeDefault) -> Pattern {
        match part {
            js::AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                with_default(self.target(&it.binding), self.expr(&it.init))
            }
            _ => self.target(part.to_assignment_target()),
        }
    }

    fn keyed_part(&mut self, part: &js::AssignmentTargetProperty) -> (Name, Pattern) {
        match part {
            js::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let name = intern(&it.binding.name);
                let default = self.optional(it.init.as_ref());
                (name, default.map_or(Pattern::Name(name), |default| with_default(Pattern::Name(name), default)))
            }
            js::AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                (self.key(&it.name, it.computed), self.part(&it.binding))
            }
        }
    }
}

fn with_default(pattern: Pattern, default: Expr) -> Pattern {
    Pattern::WithDefault(Box::new((pattern, default)))
}
