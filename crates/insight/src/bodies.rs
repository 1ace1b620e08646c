//! What an endpoint takes and returns, as a tree. It is stored as lists of paths, such as `a[].b`.

use cr_graph::{Fact, Value};

/// Paths lead no deeper when `cr` has stored them. An import may hold anything.
const MAX_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub struct Body<'f> {
    /// Those of JSON, without null. Empty where they are not known.
    pub types: Vec<&'f str>,
    /// Its own, or those of its items if it is a list.
    pub fields: Vec<Field<'f>>,
    pub is_list: bool,
    /// It may have fields that were not seen.
    pub is_open: bool,
    /// Its fields were too many or too deep to be stored.
    pub is_cut: bool,
}

#[derive(Debug)]
pub struct Field<'f> {
    pub name: &'f str,
    pub is_required: bool,
    pub body: Body<'f>,
}

impl<'f> Body<'f> {
    pub fn taken_by(endpoint: &'f Fact) -> Self {
        let mut body = Self::stored(endpoint, "takes", "requestTypes");
        for path in texts(endpoint, "requires") {
            let (outer, name) = path.rsplit_once('.').unwrap_or(("", path));
            body.at(outer).field(name).is_required = true;
        }
        body
    }

    pub fn returned_by(endpoint: &'f Fact) -> Self {
        Self::stored(endpoint, "returns", "responseTypes")
    }

    fn stored(endpoint: &'f Fact, fields: &str, types: &str) -> Self {
        let mut body = Self::default();
        for path in texts(endpoint, fields) {
            match path.rsplit_once('.').unwrap_or(("", path)) {
                (outer, "*") => body.at(outer).is_open = true,
                (outer, digest) if digest.starts_with('*') => body.at(outer).is_cut = true,
                _ => _ = body.at(path),
            }
        }
        for (path, types) in texts(endpoint, types).filter_map(|it| it.rsplit_once(' ')) {
            body.at(path).types = types.split('|').collect();
        }
        body
    }

    /// Adds what is missing on the way.
    fn at(&mut self, path: &'f str) -> &mut Self {
        path.split('.').take(MAX_DEPTH).fold(self, |outer, step| {
            let name = step.trim_end_matches("[]");
            let inner = if name.is_empty() { outer } else { &mut outer.field(name).body };
            inner.is_list |= name != step;
            inner
        })
    }

    fn field(&mut self, name: &'f str) -> &mut Field<'f> {
        let position = self.fields.iter().position(|it| it.name == name).unwrap_or_else(|| {
            self.fields.push(Field { name, is_required: false, body: Self::default() });
            self.fields.len() - 1
        });
        &mut self.fields[position]
    }
}

pub(crate) fn texts<'f>(fact: &'f Fact, key: &str) -> impl Iterator<Item = &'f str> + use<'f> {
    fact.properties().get(key).into_iter().flat_map(Value::items).filter_map(Value::as_str)
}
