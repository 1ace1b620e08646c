//! Finds the faults of a pack that its form does not show: unknown names, and keys that do not go together.

use crate::format::{Bindings, Body, Expression, Expressions, Fault, Guards, Node, Pack, Rule, Several};
use crate::guards::models;
use crate::interpreter::{Parameter, WORDS, built_in, built_in_names};

/// `all` are the packs of its language.
pub fn check(pack: &'static Pack, all: &[&'static Pack]) -> Result<(), Fault> {
    let mut checker = Checker { pack, all, place: Vec::new(), variables: Vec::new() };
    checker.inside("routes", |it| {
        pack.routes.iter().flat_map(|it| &it.application).try_for_each(|name| it.type_name(name))
    })?;
    for (name, paths) in &pack.types {
        checker.place = vec!["types".to_owned(), name.clone()];
        // A type is often named much like the class that it stands for.
        let mut others = paths.0.iter().filter(|path| strsim::damerau_levenshtein(head_of(path), name) > 1);
        others.try_for_each(|path| checker.path(path))?;
    }
    checker.place.clear();
    checker.inside("broker", |it| it.expressions(&pack.broker))?;
    for function in pack.functions.values().filter(|it| !(it.is_code() && pack.code.is_some())) {
        checker.place = vec!["functions".to_owned(), function.head.clone()];
        checker.variables = function.parameters.iter().map(String::as_str).collect();
        match &function.body {
            Body::Expression(body) => checker.expressions(body)?,
            Body::Steps(steps) => checker.steps(steps)?,
        }
    }
    for (position, naming) in pack.tables.iter().enumerate() {
        (checker.place, checker.variables) = (vec!["tables".to_owned(), position.to_string()], vec![]);
        if [&naming.r#type, &naming.subclass, &naming.decorator].into_iter().flatten().count() > 1 {
            return checker.fault("this entry may have only one of type, subclass and decorator".to_owned());
        }
        naming.r#type.iter().try_for_each(|name| checker.type_name(name))?;
        [&naming.subclass, &naming.decorator].into_iter().flatten().try_for_each(|path| checker.path(path))?;
        checker.variables.extend(naming.r#type.is_none().then_some("class"));
        checker.lets(&naming.r#let)?;
        checker.expressions(naming)?;
    }
    if let Some(renaming) = &pack.renaming {
        (checker.place, checker.variables) = (vec!["renaming".to_owned()], vec!["table"]);
        checker.lets(&renaming.r#let)?;
        checker.expressions(renaming)?;
    }
    pack.guards.iter().try_for_each(|guards| checker.guards(guards))?;
    for (position, rule) in pack.rules.iter().enumerate() {
        (checker.place, checker.variables) = (vec!["rules".to_owned(), position.to_string()], variables_of(rule));
        if rule.selectors() > 1 || rule.selectors() == 0 && rule.phase.is_none() {
            let choices = "call, member, decorator, subclass, parameter and file, or else a phase";
            return checker.fault(format!("rule {} needs one of {choices}", position + 1));
        }
        checker.rule(rule)?;
    }
    Ok(())
}

fn head_of(path: &str) -> &str {
    path.split(['.', '(']).next().unwrap_or_default()
}

/// Those that its selector gives.
fn variables_of(rule: &Rule) -> Vec<&'static str> {
    let given: [(bool, &[&str]); 5] = [
        (rule.decorator.is_some(), &["target", "class"]),
        (rule.subclass.is_some(), &["class"]),
        (rule.parameter.is_some(), &["parameter", "class"]),
        (rule.file.is_some(), &["file"]),
        (rule.export.is_some(), &["export"]),
    ];
    given.into_iter().filter(|(holds, _)| *holds).flat_map(|(_, names)| names).copied().collect()
}

struct Checker<'a> {
    pack: &'static Pack,
    all: &'a [&'static Pack],
    place: Vec<String>,
    variables: Vec<&'static str>,
}

type Checked = Result<(), Fault>;

impl Checker<'_> {
    fn rule(&mut self, rule: &'static Rule) -> Checked {
        let is_about_routes = rule.route.is_some() || rule.mount.is_some() || rule.router.is_some();
        let faults = [
            (
                is_about_routes && self.pack.routes.is_none(),
                "this rule is about routes: add routes: {syntax: …} to the pack",
            ),
            (rule.on.is_some() && rule.decorator.is_none(), "`on` goes with a decorator"),
            (rule.export.is_some() && rule.file.is_none(), "`export` goes with a file"),
            (rule.each.as_ref().is_some_and(|it| it.len() != 1), "`each` takes one variable; put another under then"),
        ];
        if let Some((_, message)) = faults.into_iter().find(|(holds, _)| *holds) {
            return self.fault(message.to_owned());
        }
        let paths = [&rule.call, &rule.member, &rule.decorator, &rule.subclass, &rule.parameter];
        paths.into_iter().flatten().try_for_each(|path| self.path(path))?;
        for glob in rule.file.iter().flat_map(|it| &it.0) {
            globset::Glob::new(glob).map(drop).or_else(|error| self.fault(format!("`{glob}`: {}", error.kind())))?;
        }
        let outer = self.variables.len();
        for (name, list) in rule.each.iter().flatten() {
            self.inside("each", |it| it.expressions(list))?;
            self.variables.push(name);
        }
        self.lets(&rule.r#let)?;
        self.expressions(rule)?;
        for (key, steps) in [("then", &rule.then), ("else", &rule.r#else)] {
            self.inside(key, |it| steps.iter().try_for_each(|steps| it.steps(steps)))?;
        }
        self.variables.truncate(outer);
        Ok(())
    }

    fn guards(&mut self, guards: &'static Guards) -> Checked {
        let place = |keys: &[&str]| ["guards"].iter().chain(keys).map(|it| it.to_string()).collect();
        let Guards { chain, entry, tries, handler, .. } = guards;
        for (key, expression) in [("chain", chain), ("entry", entry), ("tries", tries), ("handler", handler)] {
            let has_item = matches!(key, "tries" | "handler");
            (self.place, self.variables) = (place(&[key]), Vec::from_iter(has_item.then_some("it")));
            self.expressions(expression)?;
        }
        for (position, rule) in guards.rules.iter().enumerate() {
            (self.place, self.variables) = (place(&["rules", &position.to_string()]), Vec::new());
            self.lets(&rule.r#let)?;
            [&rule.when, &rule.unless, &rule.gives].into_iter().try_for_each(|it| self.expressions(it))?;
        }
        self.place = place(&[]);
        let installed = models::install(&mut Default::default(), &[self.pack], &|_, _| None);
        installed.map(drop).or_else(|error| self.fault(error.to_string()))
    }

    /// A first word that is no type is taken for a package, so a slip in it would match nothing, in silence.
    fn path(&self, path: &str) -> Checked {
        let head = head_of(path);
        if !head.starts_with(char::is_uppercase) || head.contains('\\') || self.is_type(head) {
            return Ok(());
        }
        let is_slip = |it: &&String| !it.eq_ignore_ascii_case(head) && strsim::damerau_levenshtein(it, head) == 1;
        match self.pack.types.keys().find(is_slip) {
            Some(near) => {
                self.fault(format!("`{head}` is no type (quote a package of that name), expected one of `{near}`"))
            }
            None if head.contains("::") => self.type_name(head),
            None => Ok(()),
        }
    }

    fn steps(&mut self, steps: &'static Several<Rule>) -> Checked {
        for (position, step) in steps.0.iter().enumerate() {
            self.inside(&position.to_string(), |it| match step.selectors() {
                0 => it.rule(step),
                _ => it.fault("a step selects nothing: go on from its rule's value with each".to_owned()),
            })?;
        }
        Ok(())
    }

    fn lets(&mut self, lets: &'static Option<Bindings>) -> Checked {
        self.variables.extend(lets.iter().flatten().map(|(name, _)| name.as_str()));
        for (name, value) in lets.iter().flatten() {
            self.inside("let", |it| it.inside(name, |it| it.expressions(value)))?;
        }
        Ok(())
    }

    fn expressions(&mut self, part: &impl Expressions) -> Checked {
        let (mut found, outer) = (Vec::new(), self.place.clone());
        part.visit(&mut outer.clone(), &mut |place, it| found.push((place.to_vec(), it)));
        for (place, Expression(node)) in found {
            self.place = place;
            self.node(node)?;
        }
        self.place = outer;
        Ok(())
    }

    fn node(&mut self, node: &Node) -> Checked {
        match node {
            Node::Text(_) | Node::Number(_) | Node::Bool(_) => Ok(()),
            Node::List(all) | Node::First(all) | Node::Joined(all) => all.iter().try_for_each(|it| self.node(it)),
            Node::Dictionary(entries) => entries.iter().try_for_each(|(_, it)| self.node(it)),
            Node::Argument(of, _) => self.node(of),
            Node::Member(of, word) if word.starts_with(char::is_uppercase) && self.is_type_path(of) => {
                self.node(of).and_then(|()| self.type_name(word))
            }
            Node::Member(of, word)
                if matches!(&**of, Node::Word(it) if it == "class" || it == "target")
                    && built_in(word).is_some_and(|it| it.least() == 1) =>
            {
                self.fault(format!("`{word}` is a function: write {word}(), or member('{word}') for the program's own"))
            }
            Node::Member(of, _) => self.node(of),
            Node::Word(word) => self.word(word),
            Node::Call(name, arguments) => self.call(name, arguments),
        }
    }

    fn word(&self, word: &str) -> Checked {
        if self.is_value(word) || WORDS.contains(&word) || self.is_type(word) {
            return Ok(());
        }
        let own = self.pack.types.keys().chain(self.pack.data.keys()).map(String::as_str);
        let cure = format!("list it under types, or write ={word} for the text");
        self.unknown(word, &format!("is no type or variable: {cure}"), own.chain(WORDS).chain(self.variables.clone()))
    }

    fn call(&mut self, name: &str, arguments: &[Node]) -> Checked {
        let own = self.pack.locate(name, self.all).and_then(|(pack, name)| pack.functions.get(name));
        let (least, most, function) = match (own, built_in(name)) {
            (Some(own), _) => (own.parameters.len(), own.parameters.len(), None),
            (None, Some(function)) => (function.least(), function.most(), Some(function)),
            (None, None) => {
                let known = self.pack.functions.keys().map(String::as_str).chain(built_in_names());
                return self.unknown(name, "is no function", known);
            }
        };
        if !(least..=most).contains(&arguments.len()) {
            let (bound, wanted) = if arguments.len() < least { ("at least", least) } else { ("at most", most) };
            let given = arguments.len();
            return self
                .fault(format!("`{name}` takes {bound} {wanted} values, not {given}; what is before its dot is one"));
        }
        for (position, argument) in arguments.iter().enumerate() {
            match (function.map_or(Parameter::Value, |it| it.parameter(position)), argument) {
                (Parameter::Type, Node::Word(word)) => self.type_name(word)?,
                (Parameter::Type, _) => {
                    return self.fault(format!("`{name}` takes the name of a type, without quotes"));
                }
                (Parameter::Regex, Node::Text(pattern)) if let Err(error) = regex::Regex::new(pattern) => {
                    let cause = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
                    return self.fault(format!("`{pattern}` is no regular expression: {cause}"));
                }
                (Parameter::Lambda, _) => {
                    self.variables.push("it");
                    self.node(argument)?;
                    self.variables.pop();
                }
                _ => self.node(argument)?,
            }
        }
        Ok(())
    }

    fn type_name(&self, name: &str) -> Checked {
        let own = self.pack.types.keys().map(String::as_str);
        if self.is_type(name) { Ok(()) } else { self.unknown(name, "is no type: list it under types", own) }
    }

    fn is_type(&self, name: &str) -> bool {
        let (prefix, name) = name.split_once("::").unwrap_or((self.pack.prefix(), name));
        self.all.iter().any(|pack| pack.prefix() == prefix && pack.types.contains_key(name))
    }

    fn is_value(&self, word: &str) -> bool {
        self.variables.contains(&word)
            || self.pack.locate(word, self.all).is_some_and(|(it, name)| it.data.contains_key(name))
    }

    /// Whether a word after it is taken from a library value, and is no key.
    fn is_type_path(&self, node: &Node) -> bool {
        match node {
            Node::Word(word) => !self.is_value(word) && word != "this",
            Node::Member(of, word) => self.is_type_path(of) && (WORDS.contains(&word.as_str()) || self.is_type(word)),
            _ => false,
        }
    }

    fn unknown<'k>(&self, word: &str, complaint: &str, known: impl Iterator<Item = &'k str>) -> Checked {
        match cr_config::nearest(word, known) {
            Some(near) => self.fault(format!("`{word}` {complaint}, expected one of `{near}`")),
            None => self.fault(format!("`{word}` {complaint}")),
        }
    }

    fn inside(&mut self, key: &str, check: impl FnOnce(&mut Self) -> Checked) -> Checked {
        self.place.push(key.to_owned());
        check(self)?;
        self.place.pop();
        Ok(())
    }

    fn fault(&self, message: String) -> Checked {
        Err(Fault { place: self.place.clone(), message })
    }
}
