//! Who acts: the function that a fact belongs to.

use std::borrow::Cow;
use std::rc::Rc;

use cr_syntax::{Expr, FunctionKind, Line, Name};
use serde::{Deserialize, Serialize};

use crate::languages::Receiver;
use crate::values::{Definition, Frame};
use crate::{Class, Function, Resolver, Site, Value};

/// A wrapper with more is evaluated for each call.
const REMEMBERED_SUBJECTS: usize = 64;

/// The code that does something, and the line at which it does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Actor {
    pub site: Site,
    /// Nothing for a file's top level.
    pub symbol: Option<Symbol>,
}

/// A function, a method or a class, by name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Symbol {
    pub site: Site,
    pub class: Option<Name>,
    pub function: Option<Name>,
}

impl Symbol {
    pub fn of_class(class: &Class) -> Self {
        Self { site: class.site(), class: Some(cr_syntax::intern(class.short_name())), function: None }
    }

    /// Whether a user means it by this name: `function`, `Class.method`, `Class::method`, or a method alone.
    pub fn is_called(&self, name: &str) -> bool {
        let own = self.to_string();
        own == name.replace("::", ".") || self.class.is_some() && self.function.is_some_and(|it| it.as_str() == name)
    }

    /// Nothing for a function without a name or a label.
    pub fn of_function(function: &Function) -> Option<Self> {
        symbol_on(&function.definition, function.this.as_ref().and_then(Value::class))
    }
}

impl Resolver<'_> {
    /// The function that does what the current library call does to `subject`, which is a name or a model.
    ///
    /// That is not always the one that makes the call. A wrapper that is handed the subject or was made for it, a method that a subclass
    /// inherits, generated code and the code of a shared library all act for their caller.
    pub fn actor(&self, subject: &Value) -> Actor {
        let Some(mut frame) = self.frame.borrow().clone() else { return Actor { site: self.site(), symbol: None } };
        let mut line = frame.line.get();
        if frame.stack().any(|it| self.project.is_generated_code(it.module.file)) {
            // All of a client's requests pass through the same few places, so each request gets their calls anew.
            self.late_calls.borrow_mut().retain(|it| !self.project.is_generated_code(it.site.file));
        }
        loop {
            let named = closure_given(&frame, subject).unwrap_or_else(|| enclosing_named(&frame));
            let factory = factory_given(&named, subject);
            let for_caller = match factory {
                _ if self.project.is_generated_code(frame.module.file) => Self::caller_of_generated(&frame),
                Some(factory) => named.caller.as_ref().or(factory.caller.as_ref()),
                None => named.caller.as_ref().filter(|_| self.acts_for_caller(&named, subject)),
            };
            let Some((caller, caller_line)) = for_caller else {
                return self.actor_in(&named, Site { file: frame.module.file, line });
            };
            let wrappers = [&named].into_iter().chain(factory).filter_map(|it| it.definition.as_ref());
            wrappers.filter(|it| it.usage.active.get() == 0).for_each(|it| it.usage.acts_through_callback.set(true));
            for activation in frame.stack().take_while(|it| !Rc::ptr_eq(it, caller)).chain([&named]) {
                let mut subjects = activation.subjects.borrow_mut();
                let is_direct =
                    Rc::ptr_eq(activation, &named) && named.caller.is_some() && subjects.len() < REMEMBERED_SUBJECTS;
                if !is_direct {
                    activation.must_repeat.set(true);
                } else if !subjects.iter().any(|it| it.same(subject)) {
                    subjects.push(subject.clone());
                }
                activation.definition.iter().for_each(|definition| definition.usage.depends_on_caller.set(true));
            }
            (frame, line) = (caller.clone(), *caller_line);
        }
    }

    /// The innermost function with a name around the code that is being evaluated, as it is written.
    pub fn current_function(&self) -> Option<Symbol> {
        enclosing_named(self.frame.borrow().as_ref()?).definition.as_deref().and_then(symbol_of)
    }

    /// A callback has no caller, so it acts for the caller of the function that made it.
    fn caller_of_generated(frame: &Frame) -> Option<&(Rc<Frame>, Line)> {
        let mut makers = std::iter::successors(Some(frame), |it| it.definition.as_ref().map(|it| &*it.frame));
        makers.find_map(|it| it.caller.as_ref())
    }

    /// Says that the unit hands a shared library's class to a framework here. What the framework then has it do
    /// is done at this place.
    pub fn adopt(&self, class: &Class, site: Site) {
        if self.owns(site.file) && !self.owns(class.site().file) {
            self.adoptions.borrow_mut().entry(class.id()).or_insert(site);
        }
    }

    fn actor_in(&self, frame: &Frame, site: Site) -> Actor {
        let adopted = frame.this.class().and_then(|class| self.adoptions.borrow().get(&class.id()).copied());
        let site = adopted.filter(|_| !self.owns(site.file)).unwrap_or(site);
        let symbol = frame.definition.as_deref().and_then(symbol_of);
        match frame.this.class().filter(|_| is_inherited(frame)) {
            // Nothing calls it, so it is the subclass's own, though the text stands elsewhere.
            Some(subclass) => {
                let function = symbol.and_then(|symbol| symbol.function);
                let site =
                    if self.owns(site.file) || site.file == subclass.site().file { site } else { subclass.site() };
                Actor { site, symbol: Some(Symbol { function, ..Symbol::of_class(subclass) }) }
            }
            None => Actor { site, symbol },
        }
    }

    /// Whether the instance was constructed with the subject, as a generic repository is with its model.
    fn was_made_for(&self, instance: &Value, subject: &Value, depth: u32) -> bool {
        let constructed_with = self.constructed_with.borrow();
        let given = instance.as_object().and_then(|it| constructed_with.get(&it.id())).filter(|_| depth < 3);
        given.into_iter().flatten().any(|given| match given {
            Value::Object(_) => self.was_made_for(given, subject, depth + 1),
            Value::Class(model) => subject.class().is_some_and(|class| class.id() == model.id()),
            _ => given.same(subject),
        })
    }

    fn acts_for_caller(&self, frame: &Rc<Frame>, subject: &Value) -> bool {
        let Some(definition) = &frame.definition else { return false };
        if !self.owns(frame.module.file) {
            return frame.stack().any(|caller| self.owns(caller.module.file));
        }
        let is_own_model = |class: &Rc<Class>| frame.this.class().is_some_and(|this| this.id() == class.id());
        let names_model =
            subject.class().is_some_and(|class| is_annotated_with(definition, class) || is_own_model(class));
        let takes_self = usize::from(
            definition.is_method && self.semantics.receiver == Receiver::FirstArgument && !definition.syntax.is_static,
        );
        is_inherited(frame)
            || !names_model && self.was_made_for(&frame.this, subject, 0)
            || !names_model && frame.arguments.iter().skip(takes_self).any(|it| supplies(it, subject, 0))
    }
}

/// The activation of the innermost function around this code that has a name, or else of the file.
pub(crate) fn enclosing_named(frame: &Rc<Frame>) -> Rc<Frame> {
    let mut frame = frame;
    while let Some(definition) = frame.definition.as_ref().filter(|definition| !is_named(definition)) {
        frame = &definition.frame;
    }
    frame.clone()
}

/// The activation of a closure around this code that was handed the subject after its maker had returned it, as the
/// functions of a hook are.
fn closure_given(frame: &Rc<Frame>, subject: &Value) -> Option<Rc<Frame>> {
    let mut frame = frame;
    while let Some(definition) = frame.definition.as_ref().filter(|it| !is_named(it) && subject.as_text().is_some()) {
        if frame.caller.is_some() && frame.arguments.first().is_some_and(|it| supplies(it, subject, 0)) {
            let maker = enclosing_named(frame);
            let is_returned = frame.stack().skip(1).all(|it| !Rc::ptr_eq(&enclosing_named(it), &maker));
            return is_returned.then(|| frame.clone());
        }
        frame = &definition.frame;
    }
    None
}

/// The activation that made this closure, if that was handed the subject, as a hook is handed its URL.
fn factory_given<'f>(frame: &'f Frame, subject: &Value) -> Option<&'f Rc<Frame>> {
    let definition = frame.definition.as_ref().filter(|it| it.label.get().is_none())?;
    let is_path = |given: &Value| given.as_text().is_some_and(|it| it.literal().starts_with('/'));
    let is_subject = |given: &Value| {
        given.as_text().is_some() && given.same(subject) || is_path(given) && supplies(given, subject, 0)
    };
    let holds_subject = |given: &Value| {
        is_subject(given)
            || given.as_object().is_some_and(|it| it.class().is_none() && it.values().iter().any(is_subject))
    };
    Some(&definition.frame).filter(|maker| maker.caller.is_some() && maker.arguments.iter().any(holds_subject))
}

pub(crate) fn is_named(definition: &Definition) -> bool {
    definition.syntax.name.or(definition.label.get()).is_some()
}

/// A method that a class inherits counts as that class's own.
pub(crate) fn symbol_on(definition: &Definition, class: Option<&Rc<Class>>) -> Option<Symbol> {
    let symbol = symbol_of(definition)?;
    Some(match heir(definition, class) {
        Some(subclass) => Symbol { function: symbol.function, ..Symbol::of_class(subclass) },
        None => symbol,
    })
}

pub(crate) fn heir<'c>(definition: &Definition, class: Option<&'c Rc<Class>>) -> Option<&'c Rc<Class>> {
    let is_method = definition.is_method && definition.syntax.kind != FunctionKind::Arrow;
    class.filter(|actual| {
        is_method && definition.frame.class.as_ref().is_some_and(|written| written.id() != actual.id())
    })
}

fn symbol_of(definition: &Definition) -> Option<Symbol> {
    let name = definition.syntax.name.or(definition.label.get())?;
    let is_in_class_body = definition.is_method || definition.frame.definition.is_none();
    Some(Symbol {
        site: Site { file: definition.frame.module.file, line: definition.syntax.line },
        class: definition
            .frame
            .class
            .as_ref()
            .filter(|_| is_in_class_body)
            .map(|class| cr_syntax::intern(class.short_name())),
        function: Some(name),
    })
}

fn is_inherited(frame: &Frame) -> bool {
    frame.definition.as_ref().is_some_and(|definition| heir(definition, frame.this.class()).is_some())
}

fn is_annotated_with(definition: &Definition, class: &Class) -> bool {
    definition.syntax.parameters.iter().any(|parameter| match &parameter.annotation {
        Some(Expr::Name(name) | Expr::Member { name, .. }) => *name == class.name(),
        Some(Expr::Global(global)) => global.name == class.name(),
        _ => false,
    })
}

/// Whether an argument is where the subject comes from.
fn supplies(argument: &Value, subject: &Value, depth: u32) -> bool {
    argument.alternatives().iter().any(|argument| match (argument, subject) {
        (Value::Text(given), Value::Text(name)) => {
            let name = name.as_str().map_or_else(|| name.literal().into(), Cow::Borrowed);
            if given.known_length() < name.len().min(3) {
                return false;
            }
            let given = given.as_str().map_or_else(|| given.literal().into(), Cow::Borrowed);
            match given.len() > name.len() {
                true => !name.is_empty() && given.contains(' ') && given.contains(&*name),
                false => given.len() >= 3 && name.contains(&*given) || !name.is_empty() && given == name,
            }
        }
        (Value::Object(object), _) if object.class().is_none() => {
            let mut left = 0..32;
            depth < 2 && object.any_value(|inner| left.next().is_some() && supplies(inner, subject, depth + 1))
        }
        (Value::Term(_), Value::Term(_)) => argument.id() == subject.id(),
        _ => argument.class().zip(subject.class()).is_some_and(|(given, model)| given.id() == model.id()),
    })
}

/// `Class.method`, `Class` or `function`, without a namespace.
impl std::fmt::Display for Symbol {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let function = self.function.map(|name| {
            name.as_str().rsplit_once('\\').filter(|_| !name.contains(' ')).map_or(name.as_str(), |it| it.1)
        });
        let names: Vec<&str> = self.class.map(|name| name.as_str()).into_iter().chain(function).collect();
        out.write_str(&names.join("."))
    }
}
