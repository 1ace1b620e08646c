//! The methods that a framework finds by their decorators.

use cr_rules::prelude::*;

pub struct Decorated {
    pub class: Rc<Class>,
    pub method: Rc<Function>,
    pub decorator: Rc<Term>,
}

/// Each use of a decorator of the named type on a method that one of the classes declares or inherits.
pub fn decorated_methods(cx: &Cx, classes: &[Rc<Class>], decorator: &'static str) -> Vec<Decorated> {
    let (wanted, mut found) = (cx.type_named(decorator), Vec::new());
    for class in classes {
        let has_decorators = |it: &Rc<Class>| it.syntax().methods.iter().any(|it| !it.decorators.is_empty());
        if !cx.ancestry(class).iter().any(has_decorators) {
            continue;
        }
        for method in cx.methods(class) {
            let uses = cx.of_type(&cx.function_decorators(&method), wanted).into_iter();
            found.extend(uses.map(|decorator| Decorated { class: class.clone(), method: method.clone(), decorator }));
        }
    }
    found
}

impl Decorated {
    pub fn handler(&self) -> Value {
        Value::Function(self.method.clone())
    }

    /// The first of the program's own types among the parameters.
    pub fn payload(&self, cx: &Cx) -> Value {
        let annotations = self.method.syntax().parameters.iter().filter_map(|it| it.annotation.as_ref());
        let mut types = annotations.map(|it| cx.evaluate_in(self.method.class().unwrap_or(&self.class), it));
        types.find(|it| it.class().is_some()).unwrap_or_default()
    }
}
