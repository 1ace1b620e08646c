//! Where the parts of an expression go, given where its value does.

use cr_graph::secrets::{is_generated, is_plain, is_secret_name, is_wordy, words_of};
use cr_syntax::{Argument, Call, Entry, Expr, Item, Name, Operator};

use super::{Flow, HOLE, Literal, Shared, name_of, pattern_name, short, text_of};
use crate::redact::calls::{Callee, Role};
use crate::redact::forms::secret_holes;
use crate::redact::places::{CREDENTIAL, NAMED, OFFERED, PASSED, Place, UNUSED, holds_credential, is_naming};

/// What comes from these is no value of the program, so comparing with it decides nothing.
const OUTSIDE: [&str; 12] =
    ["env", "environ", "getenv", "_ENV", "_SERVER", "_GET", "_POST", "headers", "query", "body", "cookies", "args"];

impl<'a> Flow<'a> {
    /// The value of something with this name.
    pub(super) fn given(&mut self, name: Option<Name>, value: &'a mut Expr, place: Place) {
        let is_named_after = name.zip(text_of(value)).is_some_and(|(name, text)| spells(&name, text));
        let place = if is_named_after { self.places.behind(place) } else { place };
        // The name is stored anyway, so a value that repeats it tells nothing more.
        let letters = |text: &str| words_of(text).concat();
        let repeats = name.zip(text_of(value)).is_some_and(|(name, text)| letters(&name).contains(&letters(text)));
        let place = if repeats { self.places.both(place, NAMED) } else { place };
        match value {
            Expr::Function(function) => self.function(function, name, place),
            _ => self.value(value, place),
        }
    }

    /// An entry of an object, or a named argument.
    pub(super) fn entry(&mut self, key: Name, value: &'a mut Expr, object: Place) {
        let own = self.shared(Shared::Member(key));
        let other = if is_naming(&key) { NAMED } else { self.places.within(object) };
        let place = self.places.both(own, other);
        self.given(Some(key), value, place);
    }

    pub(super) fn value(&mut self, value: &'a mut Expr, place: Place) {
        match value {
            Expr::Text(text) | Expr::Regex(text) => {
                let text = text.replace(HOLE, "");
                self.literals.push(Literal { pieces: vec![(0, value)], text, place, file: self.file });
            }
            Expr::Number(_) => {
                self.literals.push(Literal { pieces: vec![(0, value)], text: String::new(), place, file: self.file })
            }
            Expr::Concat(_) | Expr::Binary(Operator::Add, _) => self.built(value, place),
            Expr::Name(name) => {
                let variable = self.read(*name);
                self.places.flows(variable, place);
            }
            Expr::Global(global) => self.read_member(short(global.name), place),
            Expr::Member { object, name, .. } => {
                self.read_member(*name, place);
                // An enum's case stands for its value.
                let object_place = if name.as_str() == "value" { self.places.behind(place) } else { UNUSED };
                self.value(object, object_place);
            }
            Expr::Index { object, index, .. } => {
                let key = text_of(index).map(Name::from);
                key.into_iter().for_each(|key| self.read_member(key, place));
                let object_place = if key.is_some() { UNUSED } else { self.places.behind(place) };
                self.value(object, object_place);
                self.value(index, OFFERED);
            }
            Expr::Call(call) => self.call(call, place),
            Expr::List(items) => self.list(items, place),
            Expr::Object(entries) => entries.iter_mut().for_each(|entry| self.of_object(entry, place, None)),
            Expr::Comprehension { body, .. } => {
                let outer = std::mem::replace(&mut self.returned, place);
                self.block(body);
                self.returned = outer;
            }
            Expr::Function(function) => self.function(function, None, place),
            Expr::Class(class) => self.class(class),
            Expr::Assign(both) => {
                let (pattern, value) = &mut **both;
                let name = pattern_name(pattern);
                let target = self.target(pattern, false);
                let place = self.places.both(target, place);
                self.given(name, value, place);
            }
            Expr::Binary(Operator::Equal | Operator::In, sides) => {
                let [left, right] = &mut **sides;
                let (left_place, right_place) = (self.compared_with(right), self.compared_with(left));
                self.value(left, left_place);
                self.value(right, right_place);
            }
            Expr::Binary(operator, sides) => {
                let [left, right] = &mut **sides;
                let is_default = matches!(operator, Operator::Or | Operator::Coalesce);
                let default =
                    self.secret_if(is_default && name_of(left).is_some_and(|it| holds_credential(&it)), place);
                self.value(left, place);
                self.value(right, default);
            }
            Expr::Choice(choice) => {
                let choice = &mut **choice;
                self.condition(&mut choice.condition);
                self.value(&mut choice.then, place);
                self.value(&mut choice.otherwise, place);
            }
            Expr::Cast { value, annotation } => {
                self.value(value, place);
                self.value(annotation, UNUSED);
            }
            Expr::Slice(parts) => parts.iter_mut().for_each(|part| self.value(part, place)),
            Expr::Sequence(parts) => parts.iter_mut().for_each(|part| self.value(part, place)),
            Expr::Opaque(parts) => parts.iter_mut().for_each(|part| self.value(part, UNUSED)),
            Expr::Yield { value, .. } => self.value(value, self.returned),
            Expr::Include { path, .. } => self.value(path, NAMED),
            Expr::Not(value) | Expr::TypeOf(value) => self.value(value, UNUSED),
            Expr::Unknown
            | Expr::Null
            | Expr::Bool(_)
            | Expr::This
            | Expr::Super
            | Expr::OwnClass
            | Expr::CalledClass => {}
        }
    }

    /// The pieces of a built string are judged as one text, as a password may stand between two holes.
    fn built(&mut self, value: &'a mut Expr, place: Place) {
        let mut parts = Vec::new();
        flatten(value, &mut parts);
        let (mut pieces, mut holes, mut text, mut is_first_of_run) = (Vec::new(), Vec::new(), String::new(), true);
        for part in parts {
            if let Some(piece) = text_of(part) {
                text += &piece.replace(HOLE, "");
                if std::mem::take(&mut is_first_of_run) {
                    pieces.push((holes.len(), part));
                } else {
                    *part = Expr::Text("".into());
                }
            } else {
                text.push(HOLE);
                holes.push(part);
                is_first_of_run = true;
            }
        }
        let secret = secret_holes(&text);
        for (position, hole) in holes.into_iter().enumerate() {
            let place = self.secret_if(secret.contains(&position), place);
            self.value(hole, place);
        }
        self.literals.push(Literal { pieces, text, place, file: self.file });
    }

    /// In a list of a command's arguments, only the program can be needed.
    fn list(&mut self, items: &'a mut [Item], place: Place) {
        let text = |item: &Item| if let Item::One(value) = item { text_of(value).map(str::to_owned) } else { None };
        let texts: Vec<_> = items.iter().map(|item| text(item).unwrap_or_default()).collect();
        let is_option =
            |text: &str| text.starts_with('-') && text.trim_start_matches('-').starts_with(char::is_alphabetic);
        let is_command = texts.iter().any(|it| is_option(it));
        for (position, Item::One(value) | Item::Spread(value)) in items.iter_mut().enumerate() {
            let before = position.checked_sub(1).map_or("", |it| texts[it].as_str());
            let place = match position {
                _ if ["-a", "-u"].contains(&before) || before.starts_with("--") && is_secret_name(before) => CREDENTIAL,
                _ if is_command && (position > 0 || is_option(&texts[0])) => UNUSED,
                _ => place,
            };
            self.value(value, place);
        }
    }

    /// `callee` is what the object is handed to, where it is written in the call.
    fn of_object(&mut self, entry: &'a mut Entry, object: Place, callee: Option<Name>) {
        if let Entry::Named(key, value) = entry
            && (is_generated(key)
                || key.contains(['@', '?']) && key.contains("://")
                || !is_plain(key) && !matches!(value, Expr::Function(_)))
        {
            *entry = Entry::Computed(Expr::Unknown.into(), std::mem::replace(value, Expr::Unknown).into());
        }
        match entry {
            Entry::Named(key, value) => match callee {
                Some(callee) => self.option(callee, *key, value, object),
                None => self.entry(*key, value, object),
            },
            Entry::Computed(key, value) => {
                let place = self.places.within(object);
                let place = self.secret_if(announces_credential(key), place);
                self.value(key, OFFERED);
                self.value(value, place);
            }
            Entry::Positional(value) | Entry::Spread(value) => self.value(value, object),
        }
    }

    /// Among a call's options, more names stand for a credential than elsewhere.
    fn option(&mut self, callee: Name, key: Name, value: &'a mut Expr, object: Place) {
        let is_secret = holds_credential(&key) || ["auth", "user", "username"].contains(&key.as_str());
        let place = if is_naming(&key) { NAMED } else { self.places.within(object) };
        let (secret, field) = (if is_secret { CREDENTIAL } else { UNUSED }, self.shared(Shared::Member(key)));
        let place = self.places.both(place, secret);
        self.options.push((callee, place, field));
        self.given(Some(key), value, place);
    }

    fn compared_with(&mut self, other: &Expr) -> Place {
        fn is_outside(value: &Expr) -> bool {
            name_of(value).is_some_and(|name| OUTSIDE.contains(&name.as_str()))
                || match value {
                    Expr::Member { object, .. } | Expr::Index { object, .. } => is_outside(object),
                    Expr::Call(call) => is_outside(&call.callee),
                    Expr::Binary(_, sides) => is_outside(&sides[0]),
                    _ => false,
                }
        }
        match name_of(other) {
            Some(name) if holds_credential(&name) => CREDENTIAL,
            _ if is_outside(other) => UNUSED,
            _ => OFFERED,
        }
    }

    fn call(&mut self, call: &'a mut Call, result: Place) {
        let Call { callee: function, arguments, type_arguments, .. } = call;
        let receiver = if let Expr::Member { object, .. } = &*function { Some(&**object) } else { None };
        let is_inherited = matches!(function, Expr::Super)
            || matches!(receiver, Some(Expr::Super)) && name_of(function).is_some_and(|it| it.starts_with("__"));
        let name = if is_inherited { self.base } else { name_of(function) }.unwrap_or_default();
        let receiver_name = receiver.and_then(name_of);
        let callee = Callee::new(&name, receiver_name.as_deref());
        let is_own = receiver
            .is_none_or(|it| matches!(it, Expr::This | Expr::Super | Expr::OwnClass | Expr::CalledClass))
            || receiver_name.is_some_and(|it| it.as_str() == "self");
        // A name as common as `get` or `send` says little about which function it is.
        let is_sure = is_own || !callee.is_naming();
        let first = if let Some(Argument::Positional(first)) = arguments.first() { Some(first) } else { None };
        let key = first.and_then(text_of).filter(|it| callee.is_keyed() && !it.contains('/')).map(str::to_owned);
        let compared = callee.compares().then(|| {
            let named = receiver.or(first).map_or(OFFERED, |it| self.compared_with(it));
            (named, first.map_or(OFFERED, |it| self.compared_with(it)))
        });
        // What a function is handed, or has made, is often a client or a query builder.
        let is_client =
            matches!(function, Expr::Name(name) if self.scopes.iter().any(|scope| scope.contains_key(name)));
        let count = arguments.iter().filter(|it| matches!(it, Argument::Positional(_))).count();
        let announced =
            arguments.iter().position(|it| matches!(it, Argument::Positional(it) if announces_credential(it)));

        for (position, argument) in arguments.iter_mut().enumerate() {
            let parameter = self.shared(match argument {
                Argument::Named(keyword, _) => Shared::Keyword(name, *keyword),
                _ => Shared::Position(name, position),
            });
            let parameter = if is_sure { parameter } else { self.places.behind(parameter) };
            let role = match argument {
                Argument::Named(..) => callee.role(usize::MAX, 0),
                Argument::Spread(_) if callee.connects() => Role::Credential,
                _ if announced.is_some_and(|it| it + 1 == position) => Role::Credential,
                _ => callee.role(position, count),
            };
            let passed = match (role, &key, compared) {
                (Role::Credential, ..) => self.places.both(CREDENTIAL, PASSED),
                (_, _, Some((compared, _))) => compared,
                (_, Some(_), _) if position == 0 => NAMED,
                (_, Some(key), _) if holds_credential(key) => CREDENTIAL,
                (_, Some(key), _) if is_naming(key) => NAMED,
                (_, Some(_), _) if name.contains("get") || name.contains("env") || name.contains("config") => {
                    self.places.both(result, PASSED)
                }
                _ if callee.passes_on() => self.places.both(result, PASSED),
                _ if is_inherited => OFFERED,
                _ => PASSED,
            };
            let place = self.places.both(parameter, passed);
            match argument {
                Argument::Named(keyword, value) => self.option(name, *keyword, value, place),
                Argument::Positional(Expr::Object(entries)) => {
                    entries.iter_mut().for_each(|entry| self.of_object(entry, place, Some(name)))
                }
                Argument::Positional(value) | Argument::Spread(value) | Argument::SpreadNamed(value) => {
                    let is_name =
                        (role == Role::Name || is_client && position == 0) && !matches!(value, Expr::Function(_));
                    let place = if is_name { self.places.both(place, NAMED) } else { place };
                    self.value(value, place);
                }
            }
        }
        type_arguments.iter_mut().for_each(|it| self.value(it, OFFERED));
        let returned = if is_sure { result } else { self.places.behind(result) };
        match function {
            Expr::Member { object, name, .. } => {
                self.read_member(*name, returned);
                let place = match compared {
                    Some((_, compared)) => compared,
                    None if callee.passes_on() => result,
                    None => self.places.behind(result),
                };
                self.value(object, place);
            }
            other => self.value(other, returned),
        }
    }
}

/// The constant for one of curl's options, such as `CURLOPT_USERPWD`.
fn announces_credential(option: &Expr) -> bool {
    name_of(option)
        .is_some_and(|it| it.starts_with("CURLOPT_") && ["PWD", "PASSW", "BEARER"].iter().any(|end| it.contains(end)))
}

fn flatten<'a>(value: &'a mut Expr, parts: &mut Vec<&'a mut Expr>) {
    match value {
        Expr::Concat(inner) => inner.iter_mut().for_each(|part| flatten(part, parts)),
        Expr::Binary(Operator::Add, sides) => sides.iter_mut().for_each(|part| flatten(part, parts)),
        _ => parts.push(value),
    }
}

/// `RESET_PASSWORD = "user.password.reset"` names an event, and `PASSWORD_RESETS = "password_resets"` a table.
fn spells(name: &str, text: &str) -> bool {
    let (own, words) = (words_of(name), words_of(text));
    let is_dotted = text.contains(['.', ':']) && own.len() > 1 && own.iter().any(|word| words.contains(word));
    is_wordy(text)
        && (is_dotted
            || own == words
                && own.last().is_some_and(|last| !is_secret_name(last) || own.len() == 1 && last == "TOKEN"))
}
