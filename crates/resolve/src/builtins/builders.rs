//! Buffers that a string is written to, piece by piece.

use crate::names::name;
use crate::{Resolver, Value};

impl Resolver<'_> {
    pub(crate) fn text_builder(&self, start: Value) -> Value {
        self.dictionary([(name!("#text"), start)])
    }

    /// Nothing for what is no such buffer.
    pub(crate) fn built_text(&self, builder: &Value) -> Option<Value> {
        builder.as_object()?.get(name!("#text"))
    }

    /// Gives the buffer.
    pub(crate) fn write_to(&self, builder: &Value, piece: &Value) -> Option<Value> {
        let longer = self.concat([(self.built_text(builder)?, "text"), (piece.clone(), "value")]);
        self.set_member(builder, name!("#text"), longer);
        Some(builder.clone())
    }
}
