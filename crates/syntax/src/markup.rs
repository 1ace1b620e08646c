//! All that a template does with its component's values, as a script with the same lines.
//!
//! A loop or an alias becomes a block, and an element of a component becomes JSX. The summary of a Vue or Svelte file
//! holds only the template's calls, so whoever needs the rest asks for it here.

use crate::{Grammar, Refusal, Summary};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Vue,
    Svelte,
    Angular,
}

impl Dialect {
    /// Of a file that is a component.
    pub fn of_path(path: &str) -> Option<Self> {
        match Grammar::of_path(path)? {
            Grammar::Vue => Some(Self::Vue),
            Grammar::Svelte => Some(Self::Svelte),
            _ => None,
        }
    }
}

const VOID: [&str; 10] = ["area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"];

/// `first_line` is where `source` starts in its file.
pub fn summarize_markup(dialect: Dialect, source: &str, first_line: u32) -> Result<Summary, Refusal> {
    let code = "\n".repeat(first_line.saturating_sub(1) as usize);
    let mut script = Script { dialect, source, at: 0, code, copied: 0, ahead: 0, open: Vec::new(), blocks: 0 };
    script.read();
    crate::summarize(Grammar::Tsx, &script.code)
}

/// `UserCard` for `user-card`.
pub fn component_name(tag: &str) -> String {
    let words = tag.split(|it: char| !it.is_alphanumeric());
    words.flat_map(|word| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1))).collect()
}

struct Script<'s> {
    dialect: Dialect,
    source: &'s str,
    at: usize,
    code: String,
    /// The line breaks of the source have been written up to here, and this many more.
    copied: usize,
    ahead: usize,
    /// Each open element, with the blocks that end with it.
    open: Vec<(&'s str, usize)>,
    /// The open blocks that are no elements.
    blocks: usize,
}

struct Attribute<'s> {
    name: &'s str,
    value: &'s str,
    at: usize,
}

impl<'s> Script<'s> {
    fn read(&mut self) {
        while let Some(offset) = self.rest().find(['<', '{', '}', '@']) {
            self.at += offset;
            match (self.rest().as_bytes(), self.dialect) {
                ([b'<', b'!', b'-', b'-', ..], _) => self.skip_past("-->"),
                ([b'<', b'/', ..], _) => self.closing_tag(),
                ([b'<', next, ..], _) if next.is_ascii_alphabetic() => self.element(),
                ([b'{', ..], Dialect::Svelte) => {
                    let (at, tag) = (self.at, self.bracketed());
                    self.svelte_tag(at, tag);
                }
                ([b'{', b'{', ..], _) => {
                    let (at, inner) = (self.at, self.rest()[2..].split("}}").next().unwrap_or_default());
                    self.write(at, &format!(";({});", self.expression(inner)));
                    self.skip_past("}}");
                }
                ([b'@', ..], Dialect::Angular) => self.angular_block(),
                ([b'{', ..], Dialect::Angular) => self.open_block(self.at + 1, "{"),
                ([b'}', ..], Dialect::Angular) => {
                    self.close_block();
                    self.at += 1;
                }
                _ => self.at += 1,
            }
        }
        let unclosed = self.blocks + self.open.iter().map(|(_, blocks)| blocks).sum::<usize>();
        self.code.push_str(&"}".repeat(unclosed));
    }

    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    fn skip_past(&mut self, end: &str) {
        self.at += self.rest().find(end).map_or(self.rest().len(), |at| at + end.len());
    }

    fn take_while(&mut self, holds: impl Fn(char) -> bool) -> &'s str {
        let taken = &self.rest()[..self.rest().find(|it| !holds(it)).unwrap_or(self.rest().len())];
        self.at += taken.len();
        taken
    }

    /// What stands between the bracket here and its match.
    fn bracketed(&mut self) -> &'s str {
        let (rest, mut depth, mut quote) = (self.rest(), 0, None);
        for (at, byte) in rest.bytes().enumerate() {
            match (quote, byte) {
                (Some(open), _) => quote = Some(open).filter(|open| *open != byte),
                (None, b'"' | b'\'' | b'`') => quote = Some(byte),
                (None, b'{' | b'(') => depth += 1,
                (None, b'}' | b')') if depth == 1 => {
                    self.at += at + 1;
                    return &rest[1..at];
                }
                (None, b'}' | b')') => depth -= 1,
                _ => {}
            }
        }
        self.at = self.source.len();
        ""
    }

    fn write(&mut self, at: usize, code: &str) {
        let breaks = self.source.get(self.copied..at).map_or(0, |passed| passed.matches('\n').count());
        self.code.extend(std::iter::repeat_n('\n', breaks.saturating_sub(self.ahead)));
        self.ahead = self.ahead.saturating_sub(breaks) + code.matches('\n').count();
        self.copied = self.copied.max(at);
        self.code.push_str(code);
    }

    fn open_block(&mut self, end: usize, code: &str) {
        self.write(self.at, code);
        (self.at, self.blocks) = (end, self.blocks + 1);
    }

    fn close_block(&mut self) {
        if self.blocks > 0 {
            self.blocks -= 1;
            self.code.push('}');
        }
    }

    fn closing_tag(&mut self) {
        self.at += 2;
        let name = self.take_while(|it| it != '>' && !it.is_whitespace());
        if let Some(position) = self.open.iter().rposition(|(open, _)| *open == name) {
            let blocks: usize = self.open.drain(position..).map(|(_, blocks)| blocks).sum();
            self.code.push_str(&"}".repeat(blocks));
        }
    }

    fn element(&mut self) {
        self.at += 1;
        let tag = self.take_while(|it| !it.is_whitespace() && !"/>".contains(it));
        let attributes = self.attributes();
        let is_closed = self.source[..self.at].ends_with("/>") || VOID.contains(&tag);
        if ["script", "style", "i18n", "docs"].contains(&tag) && !is_closed {
            return self.skip_past(&format!("</{tag}"));
        }
        let is_component =
            tag.contains(|it: char| it == '-' || it.is_uppercase()) || ["slot", "component"].contains(&tag);
        let mut blocks = 0;
        for Attribute { name, value, at } in attributes {
            let code = match self.scope_of(name, value) {
                Some(head) => {
                    blocks += 1;
                    head
                }
                None => match (self.binding(name, value), component_name(tag)) {
                    (Some((Some(""), code)), tag) if is_component => format!(";<{tag} {{...({code})}}/>;"),
                    (Some((Some(prop), code)), tag) if is_component && prop != "key" => {
                        format!(";<{tag} {}={{({code})}}/>;", camel(prop))
                    }
                    (Some((_, code)), _) if code.contains(';') && !code.starts_with('{') => format!(";{{{code}}};"),
                    (Some((_, code)), _) => format!(";({code});"),
                    (None, _) => continue,
                },
            };
            self.write(at, &code);
        }
        match is_closed {
            true => self.code.push_str(&"}".repeat(blocks)),
            false => self.open.push((tag, blocks)),
        }
    }

    /// Those that open a scope come first, as the others may use its names.
    fn attributes(&mut self) -> Vec<Attribute<'s>> {
        let mut found = Vec::new();
        loop {
            self.take_while(|it| it.is_whitespace() || it == '/');
            let at = self.at;
            match self.rest().chars().next() {
                None => break,
                Some('>') => {
                    self.at += 1;
                    break;
                }
                Some('{') => {
                    self.bracketed();
                    found.push(Attribute { name: "", value: &self.source[at..self.at], at });
                    continue;
                }
                Some(_) => {}
            }
            let name = self.take_while(|it| !it.is_whitespace() && !"=>".contains(it));
            if !self.rest().starts_with('=') {
                continue;
            }
            self.at += 1;
            let value = match self.rest().chars().next() {
                Some(quote @ ('"' | '\'')) => {
                    self.at += 1;
                    let value = self.take_while(|it| it != quote);
                    self.at = self.source.len().min(self.at + 1);
                    value
                }
                Some('{') => {
                    let start = self.at;
                    self.bracketed();
                    &self.source[start..self.at]
                }
                _ => self.take_while(|it| !it.is_whitespace() && it != '>'),
            };
            found.push(Attribute { name, value, at });
        }
        if let Some(position) = found.iter().position(|it| ["v-for", "*ngFor"].contains(&it.name)) {
            found[position].at = found[0].at;
            found[..=position].rotate_right(1);
        }
        found
    }

    /// The head of the block that an attribute opens.
    fn scope_of(&self, name: &str, value: &str) -> Option<String> {
        match name {
            "v-for" | "*ngFor" => self.loop_head(value),
            "*ngIf" => Some(self.alias_head(value)),
            _ if self.dialect == Dialect::Vue && (name.starts_with("v-slot") || name.starts_with('#')) => {
                Some(format!(";{{const {} = 0;", Some(value.trim()).filter(|it| !it.is_empty())?))
            }
            _ => None,
        }
    }

    fn loop_head(&self, text: &str) -> Option<String> {
        let text = text.split(';').next()?.trim().trim_start_matches("let ");
        let at = [" in ", " of ", " in\n", " of\n"].iter().filter_map(|word| text.find(word)).min()?;
        Some(format!(";for (const {} of ({})) {{", first_pattern(&text[..at]), self.expression(&text[at + 3..])))
    }

    /// `a as b`, also with a semicolon between.
    fn alias_head(&self, text: &str) -> String {
        let value = self.expression(text.split(';').next().and_then(|it| it.split(" as ").next()).unwrap_or_default());
        match text.split_once(" as ").and_then(|(_, alias)| alias.split(';').next()) {
            Some(alias) => format!(";{{const {alias} = ({value});"),
            None => format!(";{{({value});"),
        }
    }

    /// The code of an attribute, with the prop that it is given to. That is empty if it is spread.
    fn binding(&self, name: &'s str, value: &'s str) -> Option<(Option<&'s str>, String)> {
        let word = |prop: &'s str| prop.split('.').next().filter(|it| it.chars().all(is_in_name));
        let (prop, code) = match self.dialect {
            Dialect::Svelte => {
                let code = &value[value.find('{')? + 1..value.rfind('}').filter(|end| Some(*end) > value.find('{'))?];
                match (name, code.strip_prefix("...")) {
                    ("", Some(spread)) => (Some(""), spread.to_owned()),
                    ("", None) => (word(code), code.to_owned()),
                    _ if value.starts_with('{') => (word(name.trim_start_matches("bind:")), code.to_owned()),
                    _ => (None, format!("`{}`", value.replace('{', "${"))),
                }
            }
            Dialect::Vue if name == "v-model" => (Some("modelValue"), self.expression(value)),
            Dialect::Vue if name == "v-bind" => (Some(""), self.expression(value)),
            Dialect::Vue if name.starts_with([':', '@']) || name.starts_with("v-") => {
                let prop = [":", "v-bind:", "v-model:"].iter().find_map(|start| name.strip_prefix(start));
                (prop.and_then(word), self.expression(value))
            }
            Dialect::Angular if name.starts_with(['[', '(']) => {
                let prop = name.strip_prefix('[').map(|it| it.trim_matches(['(', ')', ']']));
                (prop.filter(|it| !it.contains('.')).and_then(word), self.expression(value))
            }
            Dialect::Angular if value.contains("{{") => {
                let holes = value.split("{{").skip(1).filter_map(|it| it.split("}}").next());
                (None, holes.map(|it| self.expression(it)).collect::<Vec<_>>().join(", "))
            }
            _ => return None,
        };
        (!code.trim().is_empty()).then_some((prop, code))
    }

    fn angular_block(&mut self) {
        self.at += 1;
        let word = self.take_while(|it| it.is_ascii_lowercase() || it == ' ').trim();
        if word.starts_with("let ") {
            self.at -= self.source[..self.at].rsplit('@').next().map_or(0, str::len);
            let (at, text) = (self.at, self.take_while(|it| it != ';'));
            return self.write(at, &format!(";{};", self.expression(text)));
        }
        if !["if", "else if", "for", "switch", "case"].contains(&word) || !self.rest().starts_with('(') {
            return;
        }
        let (at, head) = (self.at, self.bracketed());
        let head = self.loop_head(head).filter(|_| word == "for").unwrap_or_else(|| self.alias_head(head));
        self.write(at, &head);
        self.skip_past("{");
        self.blocks += 1;
    }

    fn svelte_tag(&mut self, at: usize, tag: &str) {
        let (word, rest) = tag.trim_start().split_once(char::is_whitespace).unwrap_or((tag, ""));
        let code = match (word, rest.rsplit_once(" as "), rest.split_once(" then ")) {
            ("#each", Some((list, item)), _) => format!(";for (const {} of ({list})) {{", first_pattern(item)),
            ("#await", _, Some((promise, value))) => format!(";{{const {value} = ({promise});"),
            ("#await", ..) => format!(";{{const awaited = ({rest});"),
            ("#if" | "#key" | "#each", ..) => format!(";{{({rest});"),
            (":then", ..) if !rest.is_empty() => format!(";const {rest} = awaited;"),
            (":else", ..) if let Some(test) = rest.strip_prefix("if") => format!(";({test});"),
            ("@const", ..) => format!(";const {rest};"),
            ("@html" | "@render", ..) => format!(";({rest});"),
            _ if word.starts_with('#') => ";{".to_owned(),
            _ if word.starts_with('/') => return self.close_block(),
            _ if word.starts_with([':', '@']) || tag.trim().is_empty() => return,
            _ => format!(";({tag});"),
        };
        self.blocks += usize::from(word.starts_with('#'));
        self.write(at, &code);
    }

    /// One of Angular's pipes stands for its input or any of its arguments.
    fn expression(&self, text: &str) -> String {
        let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        if self.dialect != Dialect::Angular {
            return text;
        }
        let (mut code, mut rest, mut piped, mut quote) = (String::new(), text.chars().peekable(), vec![false], None);
        while let Some(character) = rest.next() {
            match (quote, character) {
                (Some(open), _) => quote = Some(open).filter(|open| *open != character),
                (None, '"' | '\'' | '`') => quote = Some(character),
                (None, '(' | '{' | '[') => piped.push(false),
                (None, ')' | '}' | ']') if piped.len() > 1 => drop(piped.pop()),
                (None, '|') if rest.next_if_eq(&'|').is_some() => code.push('|'),
                (None, '|') => {
                    code.extend(std::iter::from_fn(|| rest.next_if(|it| it.is_whitespace())));
                    while rest.next_if(|it| it.is_alphanumeric()).is_some() {}
                    piped.last_mut().into_iter().for_each(|it| *it = true);
                    continue;
                }
                (None, ',') => piped.last_mut().into_iter().for_each(|it| *it = false),
                (None, ':') if piped.last() == Some(&true) => {
                    code.push_str("||");
                    continue;
                }
                _ => {}
            }
            code.push(character);
        }
        code
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "-_".contains(character)
}

fn camel(name: &str) -> String {
    name.chars().take(1).chain(component_name(name).chars().skip(1)).collect()
}

/// The item of `(item, index)` or `{ a, b }, index (key)`.
fn first_pattern(text: &str) -> &str {
    let text = text.trim().trim_start_matches('(').trim_start();
    let end = match text.as_bytes().first() {
        Some(b'{') => text.rfind('}').map(|at| at + 1),
        Some(b'[') => text.rfind(']').map(|at| at + 1),
        _ => text.find([',', ')', '(', ' ']),
    };
    &text[..end.unwrap_or(text.len())]
}
