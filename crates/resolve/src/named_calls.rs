//! Calls that a user has named. They are known by how they are written, whether or not their code can be found.

use cr_syntax::{Call, CallKind, Expr, Name};

use crate::evaluate::Env;
use crate::{Arguments, Library, Resolver, Value};

type Hook = Box<dyn Fn(&Resolver, &Arguments) -> Value>;

pub(crate) struct NamedCall {
    /// The class or object before the name, without its namespace.
    qualifier: Option<String>,
    name: String,
    hook: Hook,
}

impl Library {
    /// Runs `hook` in place of each call of `name`, `object.name` or `Class::name`. Case does not count.
    pub fn on_named(&mut self, selector: &str, hook: impl Fn(&Resolver, &Arguments) -> Value + 'static) {
        let selector = selector.trim_start_matches('@').trim_end_matches("()").replace("::", ".").replace("->", ".");
        let (qualifier, name) = selector.rsplit_once('.').map_or((None, &*selector), |(it, name)| (Some(it), name));
        let (qualifier, name) = (qualifier.map(|it| last_part(it).to_owned()), last_part(name).to_owned());
        self.named_calls.push(NamedCall { qualifier, name, hook: Box::new(hook) });
    }
}

impl Resolver<'_> {
    pub(crate) fn named_call(&self, call: &Call, env: Env) -> Option<Value> {
        if self.library.named_calls.is_empty() || call.kind == CallKind::Reference {
            return None;
        }
        let name = written_name(&call.callee)?;
        let mut candidates =
            self.library.named_calls.iter().filter(|it| it.name.eq_ignore_ascii_case(last_part(&name)));
        let named = candidates.find(|it| match (&it.qualifier, &call.callee) {
            (None, _) => true,
            (Some(qualifier), Expr::Member { object, .. }) => {
                let mut names = written_name(object).into_iter().chain(self.type_names(&self.evaluate(object, env)));
                names.any(|name| qualifier.eq_ignore_ascii_case(last_part(&name)))
            }
            (Some(_), _) => false,
        })?;
        Some((named.hook)(self, &self.arguments(call, env)))
    }

    fn type_names(&self, value: &Value) -> Vec<Name> {
        let names = |value: &Value| match value.class() {
            Some(class) => self.ancestry(class).iter().map(|class| class.name()).collect(),
            None => Vec::from_iter(value.as_term().map(|term| term.name())),
        };
        value.alternatives().iter().flat_map(names).collect()
    }
}

/// The last name of an expression, as the code writes it.
pub fn written_name(expression: &Expr) -> Option<Name> {
    match expression {
        Expr::Name(name) | Expr::Member { name, .. } => Some(*name),
        Expr::Global(global) => Some(last_part(&global.name).into()),
        _ => None,
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit(['\\', '.']).next().unwrap_or(name).trim_start_matches('$')
}
