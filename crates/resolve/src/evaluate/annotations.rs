//! What a type annotation says about a value that could not be followed.

use std::rc::Rc;

use cr_syntax::{ClassKind, Expr};

use super::Env;
use crate::{Arguments, Resolver, Shape, Step, Term, Value};

impl Resolver<'_> {
    /// The value, or what the annotation promises if that says more.
    pub(crate) fn refine(&self, value: Value, annotation: &Expr, env: Env) -> Value {
        if self.semantics.enforces_annotations && value.alternatives().iter().filter_map(Value::class).nth(1).is_some()
        {
            return self.narrowed(value, &self.evaluate(annotation, env));
        }
        let is_vague = value.is_vague();
        let is_from_library =
            || value.alternatives().iter().all(|it| matches!(it, Value::Null | Value::Unknown | Value::Term(_)));
        if value.is_null() || self.is_probing() || !(is_vague || is_from_library()) {
            return value;
        }
        let annotation = self.evaluate(annotation, env);
        // A library's value may meet an interface of the program's.
        if !is_vague && self.semantics.typed.is_some() && annotation.class().is_some_and(|it| !it.is_concrete()) {
            return value;
        }
        let promised = self.instance_of(&annotation);
        let is_class = |it: &Value| it.class().is_some_and(|class| class.syntax().kind == ClassKind::Concrete);
        let says_more = if is_vague { !promised.is_vague() } else { is_class(&promised) };
        if says_more { promised } else { value }
    }

    /// Without the instances that are of none of these classes, unless that is all of them.
    fn narrowed(&self, value: Value, classes: &Value) -> Value {
        let wanted = |it: &Value| if let Value::Class(class) = it { Some(class.id()) } else { None };
        let Some(wanted) = classes.alternatives().iter().map(wanted).collect::<Option<Vec<_>>>() else { return value };
        let fits = |it: &&Value| {
            it.class().is_none_or(|class| {
                let lineage = self.lineage(class);
                let mut above = lineage.classes.iter().chain(lineage.interfaces.iter().filter_map(Value::class));
                // What stands for a base class or an interface may be of any class below it.
                let is_open = it.as_object().is_none_or(|it| it.is_assumed());
                above.any(|it| wanted.contains(&it.id()))
                    || is_open && self.descendants(class).iter().any(|it| wanted.contains(&it.id()))
            })
        };
        let kept = Value::either(value.alternatives().iter().filter(fits).cloned());
        if kept.alternatives().iter().any(|it| it.class().is_some()) { kept } else { value }
    }

    /// The dictionary, with what the annotation promises in the place of each entry that is not known.
    pub(crate) fn refine_entries(&self, value: Value, annotation: &Expr, env: Env) -> Value {
        let dictionary = value.as_object().filter(|it| it.class().is_none() && !self.is_probing());
        let mut vague = dictionary.map(|it| it.entries()).unwrap_or_default();
        vague.retain(|(_, it)| it.is_vague());
        if vague.is_empty() {
            return value;
        }
        let promised = self.instance_of(&self.evaluate(annotation, env));
        let better = vague.into_iter().map(|(key, _)| (key, self.member(&promised, key)));
        let better: Vec<_> = better.filter(|(_, it)| !it.is_vague() && it.id().is_some()).collect();
        if better.is_empty() { value } else { self.merged(&[value, self.dictionary(better)]) }
    }

    /// A value of the given type.
    pub fn instance_of(&self, annotation: &Value) -> Value {
        let instance = |annotation: &Value| match annotation {
            Value::Class(class) => self.promised_instance(class),
            Value::Term(term) => self.instance_of_term(term),
            Value::Object(object) => match (&object.shape, object.items().first()) {
                (Shape::Type, Some(value)) => value.clone(),
                (Shape::List, Some(item)) => self.collection_of(self.instance_of(item)),
                _ => Value::Unknown,
            },
            Value::Text(_) => annotation.clone(),
            _ => Value::Unknown,
        };
        self.nested(|| annotation.map(instance)).unwrap_or_default()
    }

    pub(crate) fn type_of(&self, value: Value) -> Value {
        let wrapper = self.new_object(Shape::Type);
        wrapper.push(value);
        Value::Object(wrapper)
    }

    fn instance_of_term(&self, term: &Rc<Term>) -> Value {
        let Step::Generic(types) = term.step() else { return Value::Term(self.typed_term(term)) };
        let first = || types.first().map(|it| self.instance_of(it)).unwrap_or_default();
        let name = term.name().as_str().rsplit('\\').next().unwrap_or_default();
        match name {
            _ if self.library.type_wrappers.contains(&name) => first(),
            _ if term.is_modelled()
                && !is_predefined(term)
                && !(self.semantics.typed.is_some() && self.library.type_collections.contains(&name)) =>
            {
                Value::Term(self.typed_term(term))
            }
            _ if self.library.type_collections.contains(&name) => {
                self.collection_of(types.last().map(|it| self.instance_of(it)).unwrap_or_default())
            }
            "Generator" | "AsyncGenerator" => self.collection_of(first()),
            "Union" => Value::either(types.iter().filter(|it| !it.is_null()).map(|it| self.instance_of(it))),
            "Type" | "type" => types.first().filter(|it| it.class().is_none()).cloned().unwrap_or_default(),
            "InstanceType" => self.instance_of(&first()),
            "ReturnType" => match first() {
                Value::Function(function) => self.detached(|| self.run_assumed(&function, false)),
                callee => self.call(&callee, Arguments::unknown()),
            },
            _ => Value::Term(self.typed_term(term)),
        }
    }

    fn collection_of(&self, item: Value) -> Value {
        if item.is_vague() { Value::Unknown } else { self.list_of(item) }
    }
}

fn is_predefined(term: &Rc<Term>) -> bool {
    term.chain().any(|it| it.imported().is_some_and(|name| name == "global"))
}
