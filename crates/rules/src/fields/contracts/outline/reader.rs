//! Reads from one function or class what it puts into a response.

use std::collections::BTreeSet;
use std::rc::Rc;

use cr_resolve::{Class, Function, Language, Name, SyntaxId, Value};
use cr_syntax::{Argument, Call, Entry, Expr, FunctionKind, Item, Operator, ParameterKind, Pattern};
use rustc_hash::FxHashMap;

use super::{At, Digest, Key, NOTHING, Outlines, Part, SOMETHING, hash, union};
use crate::fields::contracts::locals::{Locals, NESTING, ScopeId, Source, Variable, member, value_of};
use crate::fields::contracts::words::{
    self, INCLUDING, INPUTS, MERGING, NEUTRAL, OMITTING, SELECTING, SERIALIZING, WRITING,
};
use crate::fields::is_field_name;

/// Levels of a constant.
const LEVELS: u32 = 3;
/// Of a text. What is put in later is no query's column.
const PIECES: usize = 256;

impl Outlines<'_, '_, '_> {
    pub(super) fn of_function(&mut self, function: &Rc<Function>) -> Rc<Part> {
        self.remembered(SyntaxId::of(function.syntax()), |outlines| {
            let locals = Locals::of(function.syntax());
            let mut reader = Reader::new(outlines, Owner::Function(function), &locals);
            let replies = Vec::from_iter(locals.effects.iter().filter(|(it, scope)| reader.replies(it, *scope)));
            let results = locals.scopes[0].results.iter().map(|it| (*it, 0));
            for (result, scope) in results.chain(replies.into_iter().chain(&locals.bodies).copied()) {
                let digest = reader.field(result, scope, At::Whole);
                reader.part.results.extend((digest != NOTHING).then_some(digest));
            }
            reader.part
        })
    }

    fn of_class(&mut self, class: &Rc<Class>) -> Rc<Part> {
        self.remembered(SyntaxId::of(class.syntax()), |outlines| {
            let (cx, locals) = (outlines.cx, Locals::without_variables());
            let (mut reader, mut digests) = (Reader::new(outlines, Owner::Class(class), &locals), vec![SOMETHING]);
            for ancestor in cx.ancestry(class) {
                for field in &ancestor.syntax().fields {
                    match &field.value {
                        Some(list @ Expr::List(_)) if shapes_result(&field.name) => {
                            digests.push(reader.entry(field.name, list, 0, At::Whole));
                        }
                        _ if field.is_static && class.language() != Language::Python => {}
                        _ => reader.key(SyntaxId::of(field), At::Whole, field.name, NOTHING),
                    }
                }
            }
            for method in cx.methods(class) {
                let parameters = method.syntax().parameters.iter();
                for parameter in parameters.filter(|_| method.syntax().kind == FunctionKind::Constructor) {
                    if let (Pattern::Name(name), true) = (&parameter.pattern, parameter.promoted) {
                        reader.key(SyntaxId::of(parameter), At::Whole, *name, NOTHING);
                    }
                }
                if method.name().is_some_and(|it| SERIALIZING.has(&it)) {
                    digests.push(reader.value(&Value::Function(method), SyntaxId::default(), At::Whole, 0));
                }
            }
            Part { results: BTreeSet::from([hash((class.short_name(), union(digests)))]), ..reader.part }
        })
    }

    /// What is under way gives nothing, which ends a recursion.
    fn remembered(&mut self, id: SyntaxId, work: impl FnOnce(&mut Self) -> Part) -> Rc<Part> {
        if let Some(known) = self.parts.get(&id) {
            return known.clone();
        }
        self.parts.insert(id, Rc::default());
        let part = Rc::new(work(self));
        self.parts.insert(id, part.clone());
        part
    }
}

#[derive(Clone, Copy)]
enum Owner<'r> {
    Function(&'r Function),
    Class(&'r Rc<Class>),
}

/// Makes the part of one function or class.
struct Reader<'r, 'o, 'a, 'p> {
    outlines: &'r mut Outlines<'o, 'a, 'p>,
    owner: Owner<'r>,
    locals: &'r Locals<'r>,
    variables: FxHashMap<(Variable, At), Digest>,
    /// An argument is read once for each use of its parameter.
    calls: FxHashMap<(SyntaxId, At), Digest>,
    part: Part,
}

impl<'r, 'o, 'a, 'p> Reader<'r, 'o, 'a, 'p> {
    fn new(outlines: &'r mut Outlines<'o, 'a, 'p>, owner: Owner<'r>, locals: &'r Locals<'r>) -> Self {
        Self {
            outlines,
            owner,
            locals,
            variables: FxHashMap::default(),
            calls: FxHashMap::default(),
            part: Part::default(),
        }
    }

    /// A text counts where it may name fields, and not where it is the content of one.
    fn field(&mut self, value: &Expr, scope: ScopeId, at: At) -> Digest {
        let digest = self.expression(value, scope, at);
        if matches!(value, Expr::Text(_) | Expr::Concat(_)) { NOTHING } else { digest }
    }

    fn expression(&mut self, expression: &Expr, scope: ScopeId, at: At) -> Digest {
        if self.outlines.depth >= NESTING {
            return SOMETHING;
        }
        self.outlines.depth += 1;
        let digest = match expression {
            Expr::Text(text) => self.text(text, SyntaxId::of(expression), at),
            Expr::Concat(parts) => self.concatenation(parts, scope, at),
            Expr::Name(name) if let Some(variable) = self.locals.find(*name, scope) => self.variable(variable, at),
            _ if self.is_constant(expression, scope) => {
                self.value(&self.evaluate(expression), SyntaxId::of(expression), at, 0)
            }
            Expr::Member { .. } | Expr::Index { .. } if let Some((object, name)) = member(expression) => {
                let whole = self.holder(object, scope, if name.is_some() { at.for_part() } else { at });
                hash((whole, name.map(|it| it.as_str())))
            }
            Expr::Call(call) if let Some(known) = self.calls.get(&(SyntaxId::of(&**call), at)) => *known,
            Expr::Call(call) => {
                let digest = self.call(call, scope, at);
                self.calls.insert((SyntaxId::of(&**call), at), digest);
                digest
            }
            Expr::List(items) => {
                let items = items.iter().map(|(Item::One(it) | Item::Spread(it))| self.expression(it, scope, at));
                hash(("list", union(items)))
            }
            Expr::Object(entries) => {
                let entries = entries.iter().map(|entry| match entry {
                    Entry::Named(name, value) => self.entry(*name, value, scope, at),
                    _ => self.field(entry.value(), scope, at),
                });
                hash(("dictionary", union(entries)))
            }
            Expr::Function(function) => self.closure(SyntaxId::of(&**function), at),
            Expr::Comprehension { keyed, .. } => hash((*keyed, self.closure(SyntaxId::of(expression), at))),
            Expr::Cast { value, .. } => self.expression(value, scope, at),
            Expr::Assign(assign) => self.expression(&assign.1, scope, at),
            Expr::Slice(operands) => self.expression(&operands[0], scope, at),
            Expr::Sequence(operands) => operands.last().map_or(NOTHING, |it| self.expression(it, scope, at)),
            Expr::Choice(it) => union([&it.then, &it.otherwise].map(|it| self.expression(it, scope, at))),
            Expr::Binary(Operator::And, operands) => self.expression(&operands[1], scope, at),
            Expr::Binary(Operator::Or | Operator::Coalesce | Operator::Add | Operator::Union, operands) => {
                union(operands.iter().map(|it| self.expression(it, scope, at)))
            }
            Expr::This | Expr::Include { .. } => SOMETHING,
            _ => NOTHING,
        };
        self.outlines.depth -= 1;
        digest
    }

    /// A key of a dictionary, or a keyword. It gives what it adds to the digest of the whole, which is mostly nothing:
    /// a key that comes takes nothing away.
    fn entry(&mut self, name: Name, value: &Expr, scope: ScopeId, at: At) -> Digest {
        let listed = texts_in(value);
        match value {
            Expr::Function(_) => return self.expression(value, scope, at),
            _ if OMITTING.has(&name) && !listed.is_empty() => return hash(BTreeSet::from_iter(listed)),
            _ if INPUTS.has(&name) => {}
            Expr::List(_) if shapes_result(&name) && !listed.is_empty() => {
                listed.into_iter().for_each(|it| self.key(SyntaxId::of(value), at, it.into(), NOTHING));
            }
            // A field that is switched off is not there.
            Expr::Object(entries) if shapes_result(&name) => {
                for entry in entries {
                    match entry {
                        Entry::Named(_, Expr::Bool(false)) => {}
                        Entry::Named(name, value) => drop(self.entry(*name, value, scope, at)),
                        _ => {
                            self.field(entry.value(), scope, at);
                        }
                    }
                }
                self.key(SyntaxId::of(value), at, name, SOMETHING);
            }
            _ => {
                let digest = self.field(value, scope, At::Key(name));
                self.key(SyntaxId::of(value), at, name, digest);
                return NOTHING;
            }
        }
        // The first selection takes away all that it does not list.
        Digest::from(SELECTING.has(&name))
    }

    fn key(&mut self, written: SyntaxId, at: At, name: Name, digest: Digest) {
        self.part.keys.extend(is_field_name(&name).then_some(Key { written, at, name, digest }));
    }

    fn text(&mut self, text: &str, written: SyntaxId, at: At) -> Digest {
        let is_column = |it: &str| it.split_whitespace().count() == 1 || it.to_ascii_lowercase().contains(" as ");
        match words::selected(text).0 {
            names if !names.is_empty() && text.contains(char::is_whitespace) => {
                names.iter().for_each(|it| self.key(written, at, (*it).into(), NOTHING));
                hash(("rows", names.contains(&"*")))
            }
            _ if text.split(',').all(is_column) => hash(Vec::from_iter(text.split_whitespace())),
            _ => NOTHING,
        }
    }

    /// Of what is put into a text, only that counts which stands among the columns of a query, or may start one.
    fn concatenation(&mut self, parts: &[Expr], scope: ScopeId, at: At) -> Digest {
        let (mut text, mut digests) = (String::new(), Vec::new());
        for (position, part) in parts.iter().enumerate() {
            match part {
                Expr::Text(piece) => text.push_str(piece),
                _ if position > PIECES => {}
                _ if words::selected(&text).1 => digests.push(self.expression(part, scope, at)),
                _ if text.trim().is_empty() => drop(self.expression(part, scope, At::Elsewhere)),
                _ => {}
            }
        }
        let own = parts.first().filter(|_| text.contains(char::is_whitespace));
        digests.extend(own.map(|it| self.text(&text, SyntaxId::of(it), at)));
        union(digests)
    }

    fn variable(&mut self, variable: Variable, at: At) -> Digest {
        if let Some(known) = self.variables.get(&(variable, at)) {
            return *known;
        }
        self.variables.insert((variable, at), NOTHING);
        let sources = self.locals.variables[&variable].iter().map(|source| match *source {
            Source::Parameter(position, key) => {
                self.part.parameters.push((position, key, at));
                SOMETHING
            }
            Source::Value(value, scope, ref keys) => {
                let whole = self.expression(value, scope, if keys.is_empty() { at } else { at.for_part() });
                keys.iter().fold(whole, |whole, it| hash((whole, Some(it.as_str()))))
            }
            Source::Key { outer, name, value, scope } => self.entry(name, value, scope, outer.map_or(at, At::Key)),
            Source::Deleted(name) => hash(("deleted", name.as_str())),
            Source::Change(call, scope) => hash((words::called(call), self.arguments(call, scope, at))),
        });
        let digest = union(sources);
        self.variables.insert((variable, at), digest);
        digest
    }

    fn closure(&mut self, id: SyntaxId, at: At) -> Digest {
        let Some(&scope) = self.locals.closures.get(&id) else { return SOMETHING };
        union(self.locals.scopes[scope].results.iter().map(|it| self.field(it, scope, at)))
    }

    /// What a member is taken from. A constant's other members go nowhere.
    fn holder(&mut self, object: &Expr, scope: ScopeId, at: At) -> Digest {
        if !self.is_constant(object, scope) {
            return self.expression(object, scope, at);
        }
        let name = member(object).and_then(|it| it.1).map(|it| it.as_str());
        match self.evaluate(object) {
            known @ (Value::Class(_) | Value::Term(_)) => hash((name, self.value(&known, SyntaxId::of(object), at, 0))),
            _ => hash(name),
        }
    }

    /// A name from outside the function, or a member of one.
    fn is_constant(&self, mut expression: &Expr, scope: ScopeId) -> bool {
        while let Expr::Member { object, .. } = expression {
            expression = object;
        }
        match expression {
            Expr::Name(name) => self.locals.find(*name, scope).is_none(),
            other => matches!(other, Expr::Global(_) | Expr::OwnClass | Expr::CalledClass),
        }
    }

    fn evaluate(&self, constant: &Expr) -> Value {
        match self.owner {
            Owner::Function(function) => self.outlines.cx.evaluate_beside(function, constant),
            Owner::Class(class) => self.outlines.cx.evaluate_in(class, constant),
        }
    }

    fn value(&mut self, value: &Value, written: SyntaxId, at: At, level: u32) -> Digest {
        let part = match value {
            Value::Function(function) => self.outlines.of_function(function),
            _ if let Some(class) = value.class() => self.outlines.of_class(class),
            Value::Text(text) => return self.text(&text.literal(), written, at),
            Value::Term(term) => {
                let first = term.chain().find_map(|it| it.arguments().at(0)?.as_str());
                return hash((term.name().as_str(), first.filter(|it| is_field_name(it))));
            }
            // One that the program fills as it runs holds whatever was evaluated.
            Value::Object(object) if level < LEVELS && !object.is_open() => {
                for (name, value) in object.entries().iter().filter(|(_, it)| it.as_bool() != Some(false)) {
                    let is_data = value.as_object().is_some_and(|it| it.class().is_none());
                    let digest = if is_data { self.value(value, written, At::Key(*name), level + 1) } else { NOTHING };
                    self.key(written, at, *name, digest);
                }
                let items = object.items();
                return hash(union(items.iter().map(|it| self.value(it, written, at, level + 1))));
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => return NOTHING,
            _ => return SOMETHING,
        };
        self.part.callees.push((at, part.clone()));
        union(part.results.iter().copied())
    }

    fn call(&mut self, call: &Call, scope: ScopeId, at: At) -> Digest {
        let (name, receiver) = (words::called(call), member(&call.callee).map(|it| it.0));
        let own = self.own_callees(call, scope);
        if !own.is_empty() {
            // A builder has gathered the fields before.
            if let Some(builder @ Expr::Call(_)) = receiver {
                self.expression(builder, scope, at);
            }
            let digest = union(own.iter().map(|it| self.own_call(it, call, scope, at)));
            // Which of several it leads to depends on code elsewhere.
            return if own.len() > 1 && digest != NOTHING { hash(name) } else { digest };
        }
        match receiver {
            _ if words::gives_no_data(call) => NOTHING,
            Some(receiver) if NEUTRAL.has(name) => self.holder(receiver, scope, at),
            Some(_) if self.outlines.replying.contains(&name) && !call.arguments.is_empty() => {
                self.field(value_of(&call.arguments[0]), scope, at)
            }
            Some(receiver) => hash((self.holder(receiver, scope, at), name, self.arguments(call, scope, at))),
            None => hash((self.expression(&call.callee, scope, at), self.arguments(call, scope, at))),
        }
    }

    /// Not those that are handed in: they are another's for each caller, which accounts for them.
    fn own_callees(&self, call: &Call, scope: ScopeId) -> Vec<Value> {
        let is_closure = |it: &Source| matches!(it, Source::Value(Expr::Function(_), ..));
        let is_handed = |it: &Value| it.as_function().is_some_and(|it| it.class().is_none());
        let local = self.locals.root(&call.callee, scope);
        let is_given =
            local.is_some_and(|it| self.locals.is_parameter(it) || self.locals.variables[&it].iter().any(is_closure));
        let targets = self.outlines.seen.written.calls.get(&SyntaxId::of(call)).into_iter().flat_map(|it| &it.targets);
        targets.filter(|it| it.as_term().is_none() && !(is_given && is_handed(it))).cloned().collect()
    }

    fn own_call(&mut self, callee: &Value, call: &Call, scope: ScopeId, at: At) -> Digest {
        let digest = self.value(callee, SyntaxId::of(call), at, 0);
        let Some(function) = callee.as_function() else { return hash((digest, self.arguments(call, scope, at))) };
        let (part, mut given) = (self.outlines.of_function(function), Vec::new());
        for &(position, key, used) in &part.parameters {
            for argument in arguments_for(function.syntax(), position, call).into_iter().flat_map(|it| picked(it, key))
            {
                let digest = self.expression(argument, scope, used.within(at));
                match used {
                    At::Whole => given.push(digest),
                    At::Key(name) => self.key(SyntaxId::of(argument), At::Elsewhere, name, digest),
                    At::Elsewhere => {}
                }
            }
        }
        if digest == NOTHING { NOTHING } else { hash((digest, union(given))) }
    }

    /// After the first, a library's arguments are mostly the values to look for, unless they are written out.
    fn arguments(&mut self, call: &Call, scope: ScopeId, at: At) -> Digest {
        let name = words::called(call);
        let digests = call.arguments.iter().enumerate().map(|(position, argument)| match argument {
            Argument::Named(name, value) => self.entry(*name, value, scope, at),
            Argument::Positional(value @ (Expr::Text(_) | Expr::List(_)))
                if SELECTING.has(name)
                    && let listed @ [_, ..] = &texts_in(value)[..] =>
            {
                let names = listed.iter().flat_map(|it| it.split(',')).filter_map(|it| it.rsplit([' ', '.']).next());
                names.for_each(|it| self.key(SyntaxId::of(value), at, it.into(), NOTHING));
                NOTHING
            }
            // What Prisma is told to write says nothing of the row that it gives back.
            Argument::Positional(options @ Expr::Object(entries))
                if WRITING.has(name) && texts_in(options).contains(&"data") =>
            {
                union(entries.iter().map(|entry| match entry {
                    Entry::Named(name, value) if name != "data" => self.entry(*name, value, scope, at),
                    _ => NOTHING,
                }))
            }
            Argument::Positional(list @ Expr::List(_)) if !texts_in(list).is_empty() => {
                self.expression(list, scope, at)
            }
            Argument::Positional(it @ (Expr::Text(_) | Expr::Object(_) | Expr::Function(_)))
            | Argument::SpreadNamed(it) => self.expression(it, scope, at),
            other if position == 0 || MERGING.has(name) || SELECTING.has(name) => {
                self.expression(value_of(other), scope, at)
            }
            _ => NOTHING,
        });
        union(digests)
    }

    /// Whether it answers the request, by a method of a parameter or through a function that was seen to.
    fn replies(&self, expression: &Expr, scope: ScopeId) -> bool {
        let Expr::Call(call) = expression else { return false };
        let is_given = |it: &Expr| self.locals.root(it, scope).is_some_and(|it| self.locals.is_parameter(it));
        let is_handed = |it: &Argument| matches!(it, Argument::Positional(it @ Expr::Name(_)) if is_given(it));
        let was_seen = |it: &Value| {
            it.as_function().is_some_and(|it| self.outlines.seen.replies.contains_key(&SyntaxId::of(it.syntax())))
        };
        match self.outlines.replying.contains(&words::called(call)) {
            true => is_given(&call.callee),
            false => call.arguments.iter().any(is_handed) && self.own_callees(call, scope).iter().any(was_seen),
        }
    }
}

/// What a call gives for the parameter at a position.
fn arguments_for<'c>(function: &cr_syntax::Function, position: usize, call: &'c Call) -> Vec<&'c Expr> {
    let is_named = |at: usize, name: &str| matches!(function.parameters[at].pattern, Pattern::Name(it) if it == name);
    let Some(wanted) = position.checked_sub(usize::from(is_named(0, "self") || is_named(0, "cls"))) else {
        return Vec::new();
    };
    let kind = function.parameters[position].kind;
    let fits = |(at, argument): &(usize, &Argument)| match argument {
        Argument::Named(name, _) => is_named(position, name),
        Argument::Positional(_) => *at == wanted || *at > wanted && kind == ParameterKind::Rest,
        Argument::Spread(_) | Argument::SpreadNamed(_) => *at <= wanted,
    };
    call.arguments.iter().enumerate().filter(fits).map(|(_, it)| value_of(it)).collect()
}

/// What may give the value of one key. Without a key, or for what is not written out, that is the whole.
fn picked(whole: &Expr, key: Option<Name>) -> Vec<&Expr> {
    let (Expr::Object(entries), Some(key)) = (whole, key) else { return vec![whole] };
    let values = entries.iter().filter_map(|entry| match entry {
        Entry::Named(name, value) => (*name == key).then_some(value),
        _ => Some(entry.value()),
    });
    values.collect()
}

fn shapes_result(option: &str) -> bool {
    SELECTING.has(option) || INCLUDING.has(option) || OMITTING.has(option)
}

/// A text, those of a list, or the keys of a dictionary.
fn texts_in(value: &Expr) -> Vec<&str> {
    match value {
        Expr::Text(text) => vec![text],
        Expr::List(items) => {
            items.iter().filter_map(|it| if let Item::One(Expr::Text(it)) = it { Some(&**it) } else { None }).collect()
        }
        Expr::Object(entries) => entries
            .iter()
            .filter_map(|it| if let Entry::Named(it, _) = it { Some(it.as_str()) } else { None })
            .collect(),
        _ => Vec::new(),
    }
}
