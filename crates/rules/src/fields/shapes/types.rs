//! The types that a field may have in JSON. The packs' `jsonTypeOf` says what a library's type stands for.

use std::rc::Rc;

use cr_resolve::{Term, Value};

use super::{HOPS, Level, Shapes};

const NAMES: [&str; 5] = ["array", "boolean", "number", "object", "string"];

/// A set of [`NAMES`].
#[derive(Clone, Copy)]
pub(super) struct JsonTypes(u8);

impl JsonTypes {
    fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|it| *it == name).map(|position| Self(1 << position))
    }

    /// As `path number|string`.
    pub fn of_field(self, path: &str) -> String {
        let names = NAMES.iter().enumerate().filter(|(position, _)| self.0 & 1 << position != 0);
        format!("{path} {}", names.map(|(_, name)| *name).collect::<Vec<_>>().join("|"))
    }
}

impl Shapes<'_, '_, '_> {
    /// Nothing unless each alternative is known. Null is left out.
    pub(super) fn json_types(&mut self, value: &Value, level: &Level) -> Option<JsonTypes> {
        let by_fields = || JsonTypes::named(if level.is_list { "array" } else { "object" });
        self.stated_types(value, 0).or_else(|| by_fields().filter(|_| !level.fields.is_empty()))
    }

    fn stated_types(&mut self, value: &Value, hops: u32) -> Option<JsonTypes> {
        let mut all = 0;
        for alternative in value.alternatives().iter().filter(|it| !it.is_null()) {
            // A pack writes `true` for a value that it knows nothing of.
            all |= match alternative {
                Value::Text(_) => JsonTypes::named("string"),
                Value::Number(_) => JsonTypes::named("number"),
                Value::Object(object) if object.is_list() => JsonTypes::named("array"),
                Value::Term(term) if hops < HOPS => self.types_of_term(term, hops),
                _ => None,
            }?
            .0;
        }
        (all != 0).then_some(JsonTypes(all))
    }

    fn types_of_term(&mut self, term: &Rc<Term>, hops: u32) -> Option<JsonTypes> {
        if let Some((_, known)) = self.types.get(&Rc::as_ptr(term)) {
            return *known;
        }
        let types = self.cx.ask("jsonTypeOf", &[Value::Term(term.clone())]).and_then(|answer| match answer.as_str() {
            Some(name) => JsonTypes::named(name),
            None => self.stated_types(&answer, hops + 1),
        });
        self.types.insert(Rc::as_ptr(term), (term.clone(), types));
        types
    }
}
