//! The program's own annotations, which stand for those that they are annotated with.

use std::rc::Rc;

use crate::{Class, Name, Resolver, Term, Value};

impl Resolver<'_> {
    /// The class, and then the program's classes and interfaces from which a framework lets it inherit annotations.
    pub fn supertypes(&self, class: &Rc<Class>) -> Vec<Rc<Class>> {
        let lineage = self.lineage(class);
        lineage.classes.iter().chain(lineage.interfaces.iter().filter_map(Value::class)).cloned().collect()
    }

    /// Each annotation, and after it those of its class.
    pub(crate) fn with_meta_annotations(&self, annotations: Vec<Value>) -> Vec<Value> {
        let mut all = Vec::with_capacity(annotations.len());
        for annotation in annotations {
            all.push(annotation.clone());
            let Some(class) = annotation.class() else { continue };
            for meta in self.class_decorators(class) {
                let call = meta.as_term().filter(|it| it.is_call());
                all.push(call.and_then(|it| self.overridden(it, &annotation, class)).unwrap_or(meta));
            }
        }
        all
    }

    /// An element that is marked as an alias for one of the meta-annotation's gives that its value.
    fn overridden(&self, meta: &Rc<Term>, annotation: &Value, class: &Rc<Class>) -> Option<Value> {
        let (kind, mut arguments) = (meta.parent()?, meta.arguments().clone());
        for element in &class.syntax().fields {
            let marks = self.field_decorators(class, element);
            let is_alias =
                |mark: &&Rc<Term>| mark.arguments().keyword("annotation").and_then(Value::id) == Some(kind.id());
            let Some(alias) = marks.iter().filter_map(Value::as_term).find(is_alias).map(|it| it.arguments()) else {
                continue;
            };
            let target = alias.keyword("attribute").or(alias.keyword("value")).and_then(Value::as_str);
            let value = self.member(annotation, element.name);
            if value.as_str() != Some("") && !value.as_object().is_some_and(|it| it.is_list() && it.is_empty()) {
                arguments.named.push((target.map_or(element.name, Name::from), value));
            }
        }
        Some(self.call_term(kind, arguments))
    }
}
