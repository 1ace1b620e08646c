//! The arguments of a call.

use cr_syntax::Name;

use super::Value;

#[derive(Clone, Default, Debug)]
pub struct Arguments {
    pub positional: Vec<Value>,
    pub named: Vec<(Name, Value)>,
    /// TypeScript's `f<A>()`.
    pub types: Vec<Value>,
    /// There may be more positional arguments than are known, so a parameter without one is unknown.
    pub more_positional: bool,
    pub more_named: bool,
}

impl Arguments {
    pub fn of(positional: impl IntoIterator<Item = Value>) -> Self {
        Self { positional: positional.into_iter().collect(), ..Self::default() }
    }

    /// The arguments of a call that we do not see: each parameter is whatever its annotation promises.
    pub fn unknown() -> Self {
        Self::default().and_unknown()
    }

    pub fn and_unknown(self) -> Self {
        Self { more_positional: true, more_named: true, ..self }
    }

    /// The argument at a position. Null counts as absent.
    pub fn at(&self, position: usize) -> Option<&Value> {
        self.positional.get(position).filter(|value| !value.is_null())
    }

    /// The argument given by keyword. Null counts as absent.
    pub fn keyword(&self, name: &str) -> Option<&Value> {
        self.named.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value).filter(|value| !value.is_null())
    }

    /// A parameter that may be given by position or by keyword.
    pub fn get(&self, position: usize, name: &str) -> Option<&Value> {
        self.keyword(name).or_else(|| self.at(position))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }
}
