//! Parses Go's template language.

use std::collections::HashMap;

use super::Error;

const MAX_DEPTH: usize = 64;

pub type Block = Vec<(u32, Piece)>;

pub enum Piece {
    Text(String),
    Print(Pipeline),
    /// `if`, `with` or `range`.
    Control {
        keyword: String,
        subject: Pipeline,
        then: Block,
        otherwise: Block,
    },
}

#[derive(Default)]
pub struct Pipeline {
    /// What it is assigned to.
    pub variables: Vec<String>,
    /// With `:=`.
    pub declares: bool,
    /// Each is handed the result of the one before it, as its last argument.
    pub commands: Vec<Vec<Operand>>,
}

pub enum Operand {
    Text(String),
    /// A number, a function, or a path such as `.Values.a` or `$item.name`.
    Word(String),
    /// With the fields that follow its bracket.
    Group(Pipeline, String),
}

/// The `define`s go to `definitions`.
pub fn parse(template: &str, definitions: &mut HashMap<String, Block>) -> Result<Block, Error> {
    let mut parser = Parser { rest: template, line: 1, definitions };
    match parser.block(0)? {
        (block, None) => Ok(block),
        _ => Err(parser.error("`end` or `else` closes nothing")),
    }
}

struct Parser<'a> {
    rest: &'a str,
    line: u32,
    definitions: &'a mut HashMap<String, Block>,
}

impl<'a> Parser<'a> {
    /// Also gives the `end` or `else …` that it stopped at.
    fn block(&mut self, depth: usize) -> Result<(Block, Option<&'a str>), Error> {
        let mut block = Block::new();
        loop {
            let (line, text) = (self.line, self.take(self.rest.find("{{").unwrap_or(self.rest.len())));
            let trims = self.rest.strip_prefix("{{-").is_some_and(|it| it.starts_with(char::is_whitespace));
            block.push((line, Piece::Text(if trims { text.trim_end() } else { text }.to_owned())));
            if self.rest.is_empty() {
                return Ok((block, None));
            }
            let (line, action) = (self.line, self.action(trims)?);
            match first_word(action) {
                ("end" | "else", _) => return Ok((block, Some(action))),
                (keyword @ ("if" | "with" | "range"), rest) => {
                    block.push((line, self.control(keyword, rest, depth + 1)?))
                }
                (keyword @ ("define" | "block"), rest) => {
                    if let Piece::Control { then, .. } = self.control("if", "", depth + 1)? {
                        self.definitions.insert(rest.split(['"', '`']).nth(1).unwrap_or_default().to_owned(), then);
                    }
                    if keyword == "block" {
                        block.push((line, Piece::Print(self.pipeline(&mut &*format!("template {rest}"), 0)?)));
                    }
                }
                _ if action.starts_with("/*") => {}
                _ => block.push((line, Piece::Print(self.pipeline(&mut &*action, 0)?))),
            }
        }
    }

    fn control(&mut self, keyword: &str, mut subject: &str, depth: usize) -> Result<Piece, Error> {
        if depth > MAX_DEPTH {
            return Err(self.error("its blocks are nested too deeply"));
        }
        let (subject, (then, closer)) = (self.pipeline(&mut subject, 0)?, self.block(depth)?);
        let otherwise = match closer.map(first_word) {
            None => return Err(self.error("a block has no `end`")),
            Some(("end", _)) => Block::new(),
            Some((_, "")) => self.block(depth)?.0,
            Some((_, chained)) => {
                vec![(self.line, self.control(first_word(chained).0, first_word(chained).1, depth + 1)?)]
            }
        };
        Ok(Piece::Control { keyword: keyword.to_owned(), subject, then, otherwise })
    }

    /// What stands between the braces at the start.
    fn action(&mut self, trims_before: bool) -> Result<&'a str, Error> {
        self.take(2 + usize::from(trims_before));
        let is_comment = self.rest.trim_start().starts_with("/*");
        let mut at = if is_comment { self.rest.find("*/").unwrap_or(self.rest.len()) } else { 0 };
        while !self.rest[at..].starts_with("}}") {
            let next = self.rest[at..].chars().next().ok_or_else(|| self.error("an action has no `}}`"))?;
            at += if "\"`".contains(next) { string_at(&self.rest[at..]).1 } else { next.len_utf8() };
        }
        let action = self.take(at);
        self.take(2);
        let Some(trimming) = action.strip_suffix('-').filter(|it| it.ends_with(char::is_whitespace)) else {
            return Ok(action.trim());
        };
        self.take(self.rest.len() - self.rest.trim_start().len());
        Ok(trimming.trim())
    }

    /// Reads up to the end or a closing bracket.
    fn pipeline(&self, text: &mut &str, depth: usize) -> Result<Pipeline, Error> {
        if depth > MAX_DEPTH {
            return Err(self.error("its brackets are nested too deeply"));
        }
        let (mut pipeline, mut command) = (Pipeline::default(), Vec::new());
        loop {
            *text = text.trim_start_matches(|it: char| it.is_whitespace() || it == ',' || it == ':');
            let Some(next) = text.chars().next() else { break };
            if "\"`".contains(next) {
                let (string, length) = string_at(text);
                command.push(Operand::Text(string));
                *text = &text[length..];
                continue;
            }
            if !"()|=".contains(next) {
                command.push(Operand::Word(word(text)));
                pipeline.declares |= text.trim_start().starts_with(":=");
                continue;
            }
            *text = &text[1..];
            match next {
                '(' => command.push(Operand::Group(self.pipeline(text, depth + 1)?, word(text))),
                '|' => pipeline.commands.push(std::mem::take(&mut command)),
                '=' => pipeline.variables.extend(
                    command.drain(..).filter_map(|it| if let Operand::Word(name) = it { Some(name) } else { None }),
                ),
                _ => break,
            }
        }
        pipeline.commands.push(command);
        Ok(pipeline)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count() as u32;
        self.rest = rest;
        taken
    }

    fn error(&self, message: &'static str) -> Error {
        Error { line: self.line, message }
    }
}

fn first_word(action: &str) -> (&str, &str) {
    let (word, rest) = action.split_at(action.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(action.len()));
    (word, rest.trim_start())
}

fn word(text: &mut &str) -> String {
    let (word, rest) =
        text.split_at(text.find(|it: char| it.is_whitespace() || "()|=:,\"`".contains(it)).unwrap_or(text.len()));
    *text = rest;
    word.to_owned()
}

/// The string that starts here, and its length as written.
fn string_at(text: &str) -> (String, usize) {
    let (mut letters, mut string) = (text.char_indices(), String::new());
    let quote = letters.next().map(|(_, quote)| quote);
    while let Some((at, letter)) = letters.next() {
        match letter {
            _ if Some(letter) == quote => return (string, at + 1),
            '\\' if quote == Some('"') => {
                string.extend(letters.next().map(|(_, it)| if it == 'n' { '\n' } else { it }))
            }
            _ => string.push(letter),
        }
    }
    (string, text.len())
}
