//! The syntax of expressions.
//!
//! ```text
//! first  = joined ("|" joined)*
//! joined = chain ("+" chain)*
//! chain  = "=" text | head ("." step)*
//! head   = 'text' | number | "[" first,* "]" | "{" (key ":" first),* "}" | "(" first ")" | step
//! step   = word | word "(" first,* ")" | "$" word [".."] | "<" number ">"
//! ```

use cr_syntax::Name;

use super::{Argument, Node};

/// Of brackets, and of steps in a chain. Expressions are evaluated by recursion.
const MAX_DEPTH: u32 = 100;

pub fn expression(text: &str) -> Result<Node, String> {
    let mut parser = Parser { rest: text, depth: 0 };
    let node = parser.first().filter(|_| parser.rest.trim().is_empty());
    node.ok_or_else(|| {
        let (start, rest) = (text.lines().next().unwrap_or_default().trim(), parser.rest.trim());
        let place = if rest.is_empty() { "its end".to_owned() } else { format!("\"{rest}\"") };
        let cure = match text.matches('(').count() > text.matches(')').count() {
            _ if rest.starts_with('"') => "put a text in single quotes",
            true => "close the bracket; between YAML's own brackets, quote an expression that has a comma",
            false => "write such as $0, $0.url or name.lower(), and plain text as =GET",
        };
        format!("cannot read the expression `{start}` at {place}: {cure}")
    })
}

/// The name and the parameters in `name(a, b)`.
pub fn function_head(text: &str) -> Result<(String, Vec<String>), String> {
    let word = |node: Node| if let Node::Word(word) = node { Some(word.to_string()) } else { None };
    let head = match expression(text) {
        Ok(Node::Call(name, parameters)) => Some(name).zip(parameters.into_iter().map(word).collect()),
        _ => None,
    };
    head.ok_or_else(|| format!("`{text}` is no function with its parameters: write such as tableOf(model)"))
}

struct Parser<'t> {
    rest: &'t str,
    depth: u32,
}

impl<'t> Parser<'t> {
    fn first(&mut self) -> Option<Node> {
        let depth = self.depth;
        let node = self.several('|', Node::First, |parser| parser.several('+', Node::Joined, Self::chain));
        self.depth = depth;
        node
    }

    fn several(&mut self, sign: char, all: fn(Vec<Node>) -> Node, one: fn(&mut Self) -> Option<Node>) -> Option<Node> {
        let (mut nodes, depth) = (vec![], self.depth);
        while nodes.is_empty() || self.eat(sign) {
            self.depth = depth;
            nodes.push(one(self)?);
        }
        if nodes.len() == 1 { nodes.pop() } else { Some(all(nodes)) }
    }

    fn chain(&mut self) -> Option<Node> {
        if self.depth == 0 && self.eat('=') {
            return Some(Node::Text(self.take_until(|it| it == '|').trim_end().into()));
        }
        let mut node = self.head()?;
        while self.eat('.') {
            node = self.step(Some(node))?;
        }
        Some(node)
    }

    fn head(&mut self) -> Option<Node> {
        self.deeper()?;
        if self.eat('\'') {
            let text = self.take_until(|it| it == '\'');
            self.eat('\'').then(|| Node::Text(text.into()))
        } else if self.eat('[') {
            self.listed(']', Self::first).map(Node::List)
        } else if self.eat('{') {
            self.listed('}', Self::entry).map(Node::Dictionary)
        } else if self.eat('(') {
            self.first().filter(|_| self.eat(')'))
        } else {
            self.step(None)
        }
    }

    fn entry(&mut self) -> Option<(Name, Node)> {
        let key = self.take_until(|it| ":,}".contains(it)).trim().trim_matches('\'');
        self.eat(':').then_some(())?;
        Some((key.into(), self.first()?))
    }

    fn step(&mut self, of: Option<Node>) -> Option<Node> {
        self.deeper()?;
        self.rest = self.rest.trim_start();
        let word = self.take_until(|it| it.is_whitespace() || ".|+,()[]{}'=/\"".contains(it));
        let argument = match word {
            "" => return None,
            "$last" => Argument::Last,
            _ if let Some(name) = word.strip_prefix('$') => match name.parse() {
                Ok(at) if self.rest.starts_with("..") => {
                    self.rest = &self.rest[2..];
                    Argument::From(at)
                }
                Ok(at) => Argument::Position(at),
                Err(_) => Argument::Keyword(name.to_owned()),
            },
            _ if let Some(at) = word.strip_prefix('<') => Argument::Type(at.strip_suffix('>')?.parse().ok()?),
            _ if self.rest.starts_with('(') && self.eat('(') => {
                let arguments = of.into_iter().chain(self.listed(')', Self::first)?);
                return Some(Node::Call(word.to_owned(), arguments.collect()));
            }
            _ if let Some(of) = of => return Some(Node::Member(of.into(), word.into())),
            "null" => return Some(Node::First(Vec::new())),
            "true" | "false" => return Some(Node::Bool(word == "true")),
            _ => {
                return Some(
                    word.parse::<i32>().map_or_else(|_| Node::Word(word.into()), |it| Node::Number(it.into())),
                );
            }
        };
        Some(Node::Argument(of.unwrap_or_else(|| Node::Word("this".into())).into(), argument))
    }

    fn listed<T>(&mut self, end: char, one: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        while !self.eat(end) {
            all.push(one(self)?);
            if !self.eat(',') {
                return self.eat(end).then_some(all);
            }
        }
        Some(all)
    }

    fn deeper(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())
    }

    fn eat(&mut self, sign: char) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'t str {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_is_a_function_of_what_stands_before_it() {
        assert_eq!(expression("$0.url.replace('a', 'b')"), expression("replace($0.url, 'a', 'b')"));
    }

    #[test]
    fn plain_text_ends_only_at_a_bar() {
        let texts = vec![Node::Text("a + b.c()".into()), Node::Text("".into())];
        assert_eq!(expression("=a + b.c() | ="), Ok(Node::First(texts)));
    }

    #[test]
    fn what_is_broken_or_too_deep_is_refused() {
        for text in ["", "$0.", "f(a", "'open", "a b", "/users", &"(".repeat(100_000), &"a.".repeat(100_000)] {
            assert!(expression(text).is_err(), "{text}");
        }
    }
}
