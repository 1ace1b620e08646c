//! The value of an expression. It is nothing if it is not given. What is given but cannot be followed is `Unknown`.

use std::rc::Rc;

use cr_resolve::{Name, Step, Term, Type, Value};

use super::documents::value_of_json;
use super::functions::{BuiltIn, Call, built_in};
use super::scope::{Binding, Let, Run, Scope, find_let};
use crate::format::{Argument, Body, Expression, Function, Node, Pack};
use crate::kit::Cx;

/// Those that lead from one library value to another, beside the names of types.
pub const WORDS: [&str; 5] = ["this", "name", "receiver", "callee", "owner"];
const CALL_DEPTH: usize = 64;

#[derive(Clone, Copy)]
pub enum Callee {
    Own(&'static Pack, &'static Function),
    BuiltIn(&'static BuiltIn),
}

/// What a word stands for in a pack, where no variable has its name.
#[derive(Clone, Copy)]
pub struct Word {
    constant: Option<&'static serde_json::Value>,
    pub as_type: Option<Type>,
    /// It leads from one library value to another.
    is_step: bool,
}

impl Run<'_, '_, '_> {
    pub fn get(&self, expression: &'static Option<Expression>, scope: &Scope) -> Option<Value> {
        self.value(&expression.as_ref()?.0, scope)
    }

    /// As [`Self::get`], for a value whose absence would give a fact another name.
    pub fn get_naming(&self, expression: Option<&'static Expression>, scope: &Scope) -> Option<Value> {
        self.has_missed_key.set(false);
        let value = self.value(&expression?.0, scope);
        self.has_missed_key.take().then(|| self.undecided());
        value
    }

    pub fn value(&self, node: &'static Node, scope: &Scope) -> Option<Value> {
        let cx = self.cx;
        match node {
            Node::Text(text) => Some(Value::Text(text.clone().into())),
            Node::Number(number) => Some(Value::Number(*number)),
            Node::Bool(value) => Some(Value::Bool(*value)),
            Node::List(items) => Some(cx.list(Vec::from_iter(items.iter().filter_map(|it| self.value(it, scope))))),
            Node::Dictionary(entries) => {
                let given = entries.iter().filter_map(|(key, it)| Some((*key, self.value(it, scope)?)));
                Some(cx.dictionary(given))
            }
            Node::First(alternatives) => self.first(alternatives, scope),
            Node::Joined(parts) => {
                let mut parts = parts.iter().map(|part| self.value(part, scope));
                parts.next()?.and_then(|first| parts.try_fold(first, |start, end| Some(joined(cx, &start, &end?))))
            }
            Node::Word(word) => self.word(*word, scope),
            Node::Member(of, word) => {
                let from = self.value(of, scope)?;
                if self.meaning(*word, scope).is_step && self.is_type_path(of, scope) {
                    self.follow(&from, word, scope)
                } else {
                    self.key(&from, *word)
                }
            }
            Node::Argument(of, argument) => argument_of(cx, &cx.as_library(&self.value(of, scope)?)?, argument),
            Node::Call(name, arguments) => {
                self.take_step(scope)?;
                match self.callee(name, scope)? {
                    Callee::Own(pack, function) => self.call(pack, function, arguments, scope),
                    Callee::BuiltIn(it) => (it.apply)(&Call { run: self, scope, arguments }).filter(|it| !it.is_null()),
                }
            }
        }
    }

    fn callee(&self, name: &'static str, scope: &Scope) -> Option<Callee> {
        let look_up = || {
            let own = scope.pack.locate(name, &self.cx.session.packs);
            let own = own.and_then(|(pack, name)| Some(Callee::Own(pack, pack.functions.get(name)?)));
            own.or_else(|| built_in(name).map(Callee::BuiltIn))
        };
        let key = (std::ptr::from_ref(scope.pack).addr(), name.as_ptr().addr());
        *self.cx.session.callees.borrow_mut().entry(key).or_insert_with(look_up)
    }

    /// Whether it is given, and not `false`. Of a list that is written out, all must be.
    pub fn holds(&self, node: &'static Node, scope: &Scope) -> bool {
        match node {
            Node::List(all) => all.iter().all(|it| self.holds(it, scope)),
            _ => self.value(node, scope).is_some_and(|value| value.as_bool() != Some(false)),
        }
    }

    /// The same, or nothing if a test in it was undecided.
    pub fn decide(&self, node: &'static Node, scope: &Scope) -> Option<bool> {
        let outer = self.is_undecided.take();
        let holds = self.holds(node, scope);
        let is_undecided = self.is_undecided.replace(outer) && holds;
        (!is_undecided).then_some(holds)
    }

    pub fn key(&self, from: &Value, key: Name) -> Option<Value> {
        // Go has a library's structs where the others have dictionaries.
        let is_struct = from.as_term().is_some() && self.cx.language() == cr_resolve::Language::Go;
        let found = is_struct.then(|| self.cx.attribute(from, &key)).flatten().or_else(|| self.cx.option(from, key));
        if found.is_none() && from.alternatives().iter().filter_map(Value::as_object).any(|it| it.is_open()) {
            self.has_missed_key.set(true);
        }
        found
    }

    /// One of [`WORDS`], or the nearest value of a type on the way to `from`.
    pub fn follow(&self, from: &Value, word: &str, scope: &Scope) -> Option<Value> {
        if word == "this" {
            return Some(from.clone());
        }
        let term = &self.cx.as_library(from)?;
        match word {
            "name" => match term.step() {
                Step::Index(index) => Some(index.clone()),
                Step::Typed | Step::Parameter(_) => Some(Value::Unknown),
                _ => Some(Value::text(term.name())),
            },
            "receiver" => term.receiver().map(|receiver| match receiver.step() {
                Step::Owner(owner) if owner.class().is_some() && receiver.parent().is_some() => owner.clone(),
                _ => Value::Term(receiver.clone()),
            }),
            "callee" => term.parent().cloned().map(Value::Term),
            "owner" => term.owner().cloned(),
            _ => self.cx.nearest(term, self.type_named(scope, word.into())?).cloned().map(Value::Term),
        }
    }

    fn first(&self, alternatives: &'static [Node], scope: &Scope) -> Option<Value> {
        let mut rest = alternatives.iter();
        let first = rest.find_map(|it| self.value(it, scope))?;
        if !matches!(first, Value::Unknown) {
            return Some(first);
        }
        // `$0.text|$0` reads a key of something unknown before it comes to the alternative that is meant.
        let mut others = rest.filter(|it| is_plain(it)).filter_map(|it| self.value(it, scope));
        others.find(|it| it.id().is_some() && !it.is_vague()).or(Some(first))
    }

    fn word(&self, word: Name, scope: &Scope) -> Option<Value> {
        for variable in scope.all_variables() {
            let (expression, state) = match &variable.binding {
                Binding::Given(name, value) if *name == word => return value.clone(),
                Binding::Lets(lets, values) if let Some(found) = find_let(lets, values, &word) => found,
                _ => continue,
            };
            let (value, is_undecided) = match state.replace(Let::UnderWay) {
                Let::UnderWay => continue,
                Let::Known(value, is_undecided) => (value, is_undecided),
                Let::Unread => {
                    let outer = self.is_undecided.take();
                    let value =
                        self.value(&expression.0, &Scope { variables: Some(variable.clone()), ..scope.clone() });
                    (value, self.is_undecided.replace(outer))
                }
            };
            state.replace(Let::Known(value.clone(), is_undecided));
            is_undecided.then(|| self.undecided());
            return value;
        }
        match self.meaning(word, scope).constant {
            Some(json) => Some(value_of_json(self.cx, json)).filter(|it| !it.is_null()),
            None => self.follow(&scope.this, &word, scope),
        }
    }

    pub fn meaning(&self, word: Name, scope: &Scope) -> Word {
        let session = self.cx.session;
        *session.words.borrow_mut().entry((std::ptr::from_ref(scope.pack).addr(), word)).or_insert_with(|| {
            let constant = scope.pack.locate(&word, &session.packs).and_then(|(pack, name)| pack.data.get(name));
            let as_type = session.find_type(scope.pack, &word);
            Word { constant, as_type, is_step: as_type.is_some() || WORDS.contains(&word.as_str()) }
        })
    }

    /// Whether a word after it is taken from a library value, and is no key.
    fn is_type_path(&self, node: &Node, scope: &Scope) -> bool {
        match node {
            Node::Word(word) if word == "this" => scope.this.as_term().is_some(),
            Node::Word(word) => !scope.has_variable(word) && self.meaning(*word, scope).constant.is_none(),
            Node::Member(of, _) | Node::Argument(of, Argument::Type(_)) => self.is_type_path(of, scope),
            _ => false,
        }
    }

    fn call(
        &self,
        pack: &'static Pack,
        function: &'static Function,
        given: &'static [Node],
        scope: &Scope,
    ) -> Option<Value> {
        self.apply(pack, function, given.iter().map(|it| self.value(it, scope)).collect(), scope)
    }

    pub fn apply(
        &self,
        pack: &'static Pack,
        function: &'static Function,
        given: Vec<Option<Value>>,
        scope: &Scope,
    ) -> Option<Value> {
        if function.is_code() {
            let code = *self.cx.session.functions.borrow().get(&(pack.prefix(), function.name()))?;
            return code(
                &Cx { pack, ..*self.cx },
                &Vec::from_iter(given.into_iter().map(|it| it.unwrap_or(Value::Null))),
            );
        }
        // A tree that holds itself is walked once.
        let ids = |all: &[Option<Value>]| all.first()?.as_ref()?.id();
        if ids(&given).is_some()
            && self.calls.borrow().iter().any(|(head, outer)| *head == function.head && ids(outer) == ids(&given))
        {
            return None;
        }
        if self.calls.borrow().len() >= CALL_DEPTH {
            self.stop(scope, "nests too deeply");
            return Some(Value::Unknown);
        }
        let empty = Scope { pack, variables: None, ..scope.clone() };
        let inner =
            function.parameters.iter().zip(&given).fold(empty, |scope, (name, it)| scope.with(name, it.clone()));
        self.calls.borrow_mut().push((&function.head, given));
        let result = match &function.body {
            Body::Expression(body) => self.value(&body.0, &inner),
            Body::Steps(steps) => self.steps(&steps.0, &inner),
        };
        self.calls.borrow_mut().pop();
        result
    }
}

/// Whether it only points at something, and makes nothing.
fn is_plain(node: &Node) -> bool {
    match node {
        Node::Member(of, _) | Node::Argument(of, _) => is_plain(of),
        other => matches!(other, Node::Word(_)),
    }
}

/// A list stands for each of its items.
fn joined(cx: &Cx, start: &Value, end: &Value) -> Value {
    let one = |start: &Value, end: &Value| cx.concat([(start.clone(), "value"), (end.clone(), "value")]);
    if !start.is_list() && !end.is_list() {
        return one(start, end);
    }
    let ends = end.flatten();
    cx.list(start.flatten().iter().flat_map(|start| ends.iter().map(|end| one(start, end))))
}

/// The call that made it: an instance of the program's subclass has the arguments that it passed to the library's
/// constructor.
pub fn making_call(term: &Rc<Term>) -> &Rc<Term> {
    term.parent().filter(|_| matches!(term.step(), Step::Owner(_))).unwrap_or(term)
}

fn argument_of(cx: &Cx, term: &Rc<Term>, argument: &Argument) -> Option<Value> {
    let arguments = making_call(term).arguments();
    match argument {
        Argument::Position(at) => arguments.at(*at).cloned().or(arguments.more_positional.then_some(Value::Unknown)),
        Argument::From(at) => Some(cx.list(arguments.positional.iter().skip(*at).cloned())),
        Argument::Last => arguments.positional.last().cloned(),
        Argument::Keyword(name) => arguments.keyword(name).cloned(),
        Argument::Type(at) => term.type_arguments().get(*at).cloned(),
    }
}

/// What `each` takes in turn: the items of a list, the values of a dictionary, or else the value itself.
pub fn items_of(value: &Value) -> Vec<Value> {
    let mut items = Vec::new();
    let mut add = |item: &Value| items.extend(item.alternatives().iter().filter(|it| !it.is_null()).cloned());
    for value in value.alternatives() {
        match value.as_object().filter(|it| it.class().is_none()) {
            Some(none) if none.is_empty() && none.is_open() => add(&Value::Unknown),
            Some(all) => all.for_each(|_, item| add(item)),
            None => add(value),
        }
    }
    items
}
