//! Classes: their definition, ancestors and static fields.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use cr_syntax::{ClassKind, Expr, Field, Line};
use rustc_hash::FxHashSet;

use super::Env;
use crate::languages::{Decorators, Statics};
use crate::values::{Frame, Lineage, ScopeKind, Slots};
use crate::{Class, Function, Limit, Resolver, Type, Value, limits};

impl Resolver<'_> {
    /// Every class that has been defined so far: the unit's own, and those of the files that it imports.
    pub fn classes(&self) -> Vec<Rc<Class>> {
        self.classes
            .borrow()
            .iter()
            .filter(|class| class.syntax.name.is_some() || class.is_concrete())
            .cloned()
            .collect()
    }

    /// The class, then its traits and ancestors in the program, in the order in which members are looked up.
    pub fn ancestry(&self, class: &Rc<Class>) -> Vec<Rc<Class>> {
        self.lineage(class).classes.clone()
    }

    /// What the class directly extends.
    pub fn bases(&self, class: &Rc<Class>) -> Vec<Value> {
        self.lineage(class).bases.clone()
    }

    /// Whether the class or an ancestor extends, uses or implements a library class of the type.
    pub fn inherits(&self, class: &Rc<Class>, wanted: Type) -> bool {
        let lineage = self.lineage(class);
        let interfaces = lineage.interfaces.iter().filter_map(Value::as_term);
        lineage.libraries.iter().chain(interfaces).any(|term| self.has_type(term, wanted))
    }

    /// The classes that extend, use or implement this one, at any distance.
    pub fn descendants(&self, class: &Rc<Class>) -> Vec<Rc<Class>> {
        let implicit = self.semantics.typed.as_ref().and_then(|it| it.implementations);
        if let Some(implementations) = implicit.filter(|_| class.syntax.kind == ClassKind::Interface) {
            // The key is apart from that of the interfaces that embed it.
            let known = self.descendants.borrow().0.get(&!class.id()).cloned();
            return known.unwrap_or_else(|| {
                let found = implementations(self, class);
                self.descendants.borrow_mut().0.insert(!class.id(), found.clone());
                found
            });
        }
        // While modules load, looking at every class would import them in an order that the program does not.
        while self.loading.get() == 0 || self.semantics.definitions.precede_code() {
            let next = self.descendants.borrow().1;
            let Some(below) = self.classes.borrow().get(next).cloned() else { break };
            self.descendants.borrow_mut().1 += 1;
            let lineage = self.lineage(&below);
            for above in lineage.classes.iter().skip(1).chain(lineage.interfaces.iter().filter_map(Value::class)) {
                self.descendants.borrow_mut().0.entry(above.id()).or_default().push(below.clone());
            }
        }
        self.descendants.borrow().0.get(&class.id()).cloned().unwrap_or_default()
    }

    /// The method that the class declares or inherits within the program.
    pub fn find_method(&self, class: &Rc<Class>, name: &str) -> Option<Rc<Function>> {
        let name = cr_syntax::intern(name);
        let definition = self.lineage(class).classes.iter().find_map(|class| class.own_method(name))?;
        Some(Rc::new(Function { definition, this: None }))
    }

    /// All methods that the class declares or inherits within the program, without the overridden ones.
    pub fn methods(&self, class: &Rc<Class>) -> Vec<Rc<Function>> {
        let mut methods: Vec<Rc<Function>> = Vec::new();
        for ancestor in &self.lineage(class).classes {
            let inherited = ancestor.own_methods().into_iter();
            let new: Vec<_> = inherited.filter(|it| !methods.iter().any(|seen| seen.name() == it.name())).collect();
            methods.extend(new);
        }
        methods
    }

    /// The value that a field is declared with, by the class or its nearest ancestor that gives one. An expression that
    /// depends on the class is evaluated for this one.
    pub fn declared_value(&self, class: &Rc<Class>, name: &str) -> Option<Value> {
        let lineage = self.lineage(class);
        lineage.classes.iter().find_map(|owner| {
            let field = owner.own_field(name).filter(|field| field.value.is_some())?;
            Some(self.field_value(owner, field, &Value::Class(class.clone())))
        })
    }

    /// The initial value of a field that `owner` declares, for the instance or class `this`.
    pub fn field_value(&self, owner: &Rc<Class>, field: &Field, this: &Value) -> Value {
        if field.is_static
            && let Some(known) = owner.slots.get(field.name)
        {
            return known;
        }
        let Some(expression) = &field.value else { return Value::Null };
        let this = if field.is_static { Value::Class(owner.clone()) } else { this.clone() };
        let value = self.acyclic(this.id().unwrap_or_default(), field.name, || {
            self.in_class(owner, this.clone(), field.line, |env| self.evaluate(expression, env))
        });
        if let Some(value) = value.as_ref().filter(|_| field.is_static) {
            owner.slots.set(field.name, value.clone());
            if let Value::Class(inner) = value
                && self.semantics.decorators == Decorators::Applied
                && matches!(expression, Expr::Class(_))
            {
                self.decorate_class(inner);
            }
        }
        value.unwrap_or_default()
    }

    /// Evaluates an expression that stands in the class's text, such as the annotation of a field.
    pub fn evaluate_in(&self, class: &Rc<Class>, expression: &Expr) -> Value {
        self.evaluate_for(class, class, expression)
    }

    /// The same for a class that inherits it.
    pub(crate) fn evaluate_for(&self, class: &Rc<Class>, heir: &Rc<Class>, expression: &Expr) -> Value {
        self.in_class(class, Value::Class(heir.clone()), class.syntax.line, |env| self.evaluate(expression, env))
    }

    /// The value of a keyword in a Python class's header.
    pub fn class_keyword(&self, class: &Rc<Class>, name: &str) -> Option<Value> {
        match class.syntax.keywords.iter().find(|(key, _)| key == name) {
            Some((_, value)) => Some(self.evaluate_in(class, value)),
            None => self.spread_keywords(class).get(name),
        }
    }

    /// All that is spread into the header, as one dictionary.
    pub fn spread_keywords(&self, class: &Rc<Class>) -> Value {
        let spread = class.syntax.keywords.iter().filter(|(key, _)| key.is_empty());
        self.merged(&Vec::from_iter(spread.map(|(_, value)| self.evaluate_in(class, value))))
    }

    pub(crate) fn in_class<T>(&self, class: &Rc<Class>, this: Value, line: Line, work: impl FnOnce(Env) -> T) -> T {
        let frame = Rc::new(Frame::outside_functions(class.module.clone(), Some(class.clone()), this));
        frame.line.set(line);
        let scope = match self.semantics.class_body_is_scope {
            true => self.new_scope(Some(&class.scope), ScopeKind::Class(class.clone(), line)),
            false => class.scope.clone(),
        };
        self.detached(|| self.enter(&frame, &scope, work))
    }

    /// Defining a class evaluates nothing, so it can be done before the statements around it.
    pub(crate) fn define_class(&self, syntax: &Arc<cr_syntax::Class>, env: Env) -> Rc<Class> {
        let class = Rc::new(Class {
            syntax: syntax.clone(),
            module: env.frame.module.clone(),
            scope: env.scope.clone(),
            slots: Slots::new(self.new_id()),
            methods: RefCell::default(),
            members: OnceCell::new(),
            setters: OnceCell::new(),
            outer: env
                .frame
                .class
                .clone()
                .filter(|_| self.semantics.typed.is_some())
                .map(|it| (it, env.frame.this.clone()))
                .into(),
            lineage: RefCell::default(),
            decorators: RefCell::default(),
            instances: RefCell::default(),
            made_for: RefCell::default(),
            uses: Default::default(),
            assumed: RefCell::default(),
            is_realised: Cell::new(false),
        });
        self.track(&class.slots);
        let body = Frame::outside_functions(class.module.clone(), Some(class.clone()), Value::Class(class.clone()));
        let env = Env { frame: &Rc::new(body), ..env };
        class.methods.replace(syntax.methods.iter().map(|method| self.define(method, true, env)).collect());
        self.classes.borrow_mut().push(class.clone());
        class
    }

    /// Evaluates what the class's definition does beyond defining it: its decorators and static fields.
    pub(crate) fn realise(&self, class: &Rc<Class>) {
        if class.is_realised.replace(true) || class.syntax.kind == ClassKind::Interface {
            return;
        }
        self.class_decorators(class);
        if self.semantics.statics == Statics::Lazy {
            return;
        }
        let this = Value::Class(class.clone());
        for field in class.syntax.fields.iter().filter(|field| field.is_static) {
            self.field_value(class, field, &this);
        }
        if !class.syntax.setup.is_empty() {
            self.in_class(class, this, Line::MAX, |env| self.run_block(&class.syntax.setup, env));
        }
    }

    /// PHP's `self`. In a trait it is the class that uses the trait.
    pub(crate) fn own_class(&self, env: Env) -> Option<Rc<Class>> {
        let written = env.frame.class.as_ref()?;
        let user = env.frame.this.class().filter(|_| written.syntax.kind == ClassKind::Trait);
        Some(user.unwrap_or(written).clone())
    }

    pub(crate) fn lineage(&self, class: &Rc<Class>) -> Rc<Lineage> {
        if let Some(known) = &*class.lineage.borrow() {
            return known.clone();
        }
        // A class that inherits from itself finds this, and the search ends.
        let mut lineage = Lineage { classes: vec![class.clone()], ..Lineage::default() };
        class.lineage.replace(Some(Rc::new(Lineage { classes: vec![class.clone()], ..Lineage::default() })));
        let evaluate = |names: &[Expr]| -> Vec<Value> {
            let values: Vec<_> = names.iter().map(|name| self.evaluate_in(class, name)).collect();
            values.iter().flat_map(|value| value.alternatives().to_vec()).collect()
        };
        lineage.bases = evaluate(&class.syntax.bases);
        lineage.interfaces = evaluate(&class.syntax.interfaces);
        for interface in lineage.interfaces.clone().iter().filter_map(Value::class) {
            let above = self.lineage(interface);
            lineage.interfaces.extend(above.classes.iter().skip(1).cloned().map(Value::Class));
            lineage.interfaces.extend(above.libraries.iter().cloned().map(Value::Term));
        }
        for base in evaluate(&class.syntax.traits).iter().chain(&lineage.bases) {
            match base {
                Value::Term(term) => lineage.libraries.push(term.clone()),
                Value::Class(base) => {
                    let Some(above) = self.nested(|| self.lineage(base)) else { continue };
                    // A class that is reached twice comes after everything that extends it.
                    let inherited = above.classes.iter().filter(|it| it.id() != class.id());
                    lineage.classes.retain(|known| !inherited.clone().any(|it| it.id() == known.id()));
                    lineage.classes.extend(inherited.cloned());
                    lineage.libraries.extend(above.libraries.iter().cloned());
                    lineage.interfaces.extend(above.interfaces.iter().cloned());
                }
                _ => {}
            }
        }
        let mut seen = FxHashSet::default();
        lineage.interfaces.retain(|it| seen.insert(it.identity()));
        if lineage.classes.len().max(lineage.interfaces.len()) > limits::ANCESTORS {
            self.limit_reached_at(class.site(), Limit::Ancestors);
        }
        lineage.classes.truncate(limits::ANCESTORS);
        lineage.libraries.truncate(limits::ANCESTORS);
        lineage.interfaces.truncate(limits::ANCESTORS);
        let lineage = Rc::new(lineage);
        class.lineage.replace(Some(lineage.clone()));
        lineage
    }
}
