//! Declared types with their arguments, which the resolver drops from the program's own generic classes.

use cr_rules::prelude::*;
use cr_syntax::{Expr, Item};
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct Declared {
    /// A class of the program's or of a library; null for an array.
    pub plain: Value,
    pub arguments: Rc<[Declared]>,
}

/// What the type parameters of a class, and of all above it, stand for.
#[derive(Default)]
pub struct Bindings(FxHashMap<Name, Declared>);

impl Declared {
    pub fn of(plain: Value) -> Self {
        Self { plain, arguments: Rc::default() }
    }

    /// Tells it from other types. Nothing for one that a generic class has made by wrapping itself again and again.
    pub fn key(&self) -> Option<Vec<u64>> {
        let (mut key, mut pending) = (Vec::new(), vec![self]);
        while let Some(next) = pending.pop() {
            key.push(Some(next.plain.id().unwrap_or_default()).filter(|_| key.len() < 8)?);
            pending.extend(next.arguments.iter());
        }
        Some(key)
    }
}

impl Bindings {
    pub fn of(cx: &Cx, class: &Rc<Class>, arguments: &[Declared]) -> Self {
        let mut all = Self::default();
        all.add(class, arguments);
        for below in cx.supertypes(class) {
            for written in below.syntax().bases.iter().chain(&below.syntax().interfaces) {
                let above = all.resolve(cx, &below, written);
                above.plain.class().inspect(|class| all.add(class, &above.arguments));
            }
        }
        all
    }

    fn add(&mut self, class: &Class, arguments: &[Declared]) {
        self.0.extend(class.syntax().type_parameters.iter().copied().zip(arguments.iter().cloned()));
    }

    /// A type that is written in `class`.
    pub fn resolve(&self, cx: &Cx, class: &Rc<Class>, written: &Expr) -> Declared {
        let each = |list: &Expr| match list {
            Expr::List(items) => {
                items.iter().map(|(Item::One(it) | Item::Spread(it))| self.resolve(cx, class, it)).collect()
            }
            _ => Rc::default(),
        };
        match written {
            Expr::Name(name) if name.starts_with('<') => self.0.get(name).cloned().unwrap_or_default(),
            Expr::List(_) => Declared { plain: Value::Null, arguments: each(written) },
            Expr::Index { object, index, .. } => {
                Declared { plain: cx.evaluate_in(class, object), arguments: each(index) }
            }
            _ => Declared::of(cx.evaluate_in(class, written)),
        }
    }
}
