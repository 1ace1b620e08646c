//! Lets an extractor act at a place in the program that the evaluation is not at.

use std::rc::Rc;

use cr_project::FileId;
use cr_syntax::{Expr, Line};

use crate::languages::Definitions;
use crate::values::Frame;
use crate::{Circumstances, Class, Function, Resolver, Site, Value};

/// Where the evaluation was, and how it had come there.
pub struct Moment {
    frame: Option<(Rc<Frame>, Line)>,
    circumstances: Circumstances,
}

impl Resolver<'_> {
    pub fn moment(&self) -> Moment {
        Moment {
            frame: self.frame.borrow().clone().map(|it| (it.clone(), it.line.get())),
            circumstances: self.circumstances(),
        }
    }

    /// Runs `work` as if it had been done at that moment.
    pub fn resume<T>(&self, moment: &Moment, work: impl FnOnce() -> T) -> T {
        moment.frame.iter().for_each(|(frame, line)| frame.line.set(*line));
        let outer = self.frame.replace(moment.frame.as_ref().map(|(frame, _)| frame.clone()));
        let result = self.under(moment.circumstances.clone(), work);
        self.frame.replace(outer);
        result
    }

    /// Runs `work` as if it were written at `site`: inside `within`, if that is a function or a class.
    pub fn at<T>(&self, site: Site, within: &Value, work: impl FnOnce() -> T) -> T {
        let (module, function) = (self.module(site.file), within.as_function());
        let class = function.and_then(|it| it.class()).or(within.class()).cloned();
        let this = function.and_then(|it| it.this.clone()).or(class.clone().map(Value::Class)).unwrap_or_default();
        let definition = function.map(|it| it.definition.clone());
        let frame = Frame { definition, ..Frame::outside_functions(module.clone(), class, this) };
        frame.line.set(site.line);
        let effects = self.effects.get();
        let result = self.enter(&Rc::new(frame), &module.scope, |_| work());
        // The calls that are really under way have had this effect too.
        if self.effects.get() != effects {
            self.note_effect();
        }
        result
    }

    /// Evaluates an expression that stands in a function's head, such as the annotation of a parameter.
    pub fn evaluate_beside(&self, function: &Function, expression: &Expr) -> Value {
        // A method may stand in another file than its class, with other imports.
        match function.class().filter(|class| class.site().file == function.site().file) {
            Some(class) => self.evaluate_in(class, expression),
            None => {
                self.enter(&function.definition.frame, &function.definition.scope, |env| self.evaluate(expression, env))
            }
        }
    }

    /// A file as its language hands it over: the module, or what including it with these variables returns.
    pub fn load_file(&self, file: FileId, variables: &[(&str, Value)]) -> Value {
        match self.semantics.definitions {
            Definitions::Global => self.include(file, variables),
            _ => Value::Module(self.module(file)),
        }
    }

    /// What a name in a configuration stands for: a module, or where names are global, a class.
    pub fn import_named(&self, from: FileId, name: &str) -> Value {
        match self.semantics.definitions {
            Definitions::Global => self.as_named_class(&Value::text(name)),
            _ => self.import_module(from, name),
        }
    }

    /// How many classes and functions have been defined so far.
    pub fn definition_count(&self) -> (usize, usize) {
        (self.classes.borrow().len(), self.definitions.borrow().len())
    }

    /// Those that are no methods.
    pub fn decorated_functions(&self) -> Vec<Rc<Function>> {
        let definitions = self.definitions.borrow();
        let decorated = definitions.iter().filter(|it| !it.is_method && !it.syntax.decorators.is_empty());
        decorated.map(|definition| Rc::new(Function { definition: definition.clone(), this: None })).collect()
    }

    /// Whether some path describes a library class that it extends, uses or implements.
    pub fn has_modelled_base(&self, class: &Rc<Class>) -> bool {
        let lineage = self.lineage(class);
        lineage.libraries.iter().chain(lineage.interfaces.iter().filter_map(Value::as_term)).any(|it| it.is_modelled())
    }
}
