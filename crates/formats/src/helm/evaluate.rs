//! Runs a parsed template.

use std::collections::HashMap;

use super::syntax::{self, Block, Operand, Piece, Pipeline};
use super::value::Value;
use super::{Definitions, Error, Rendered, UNKNOWN, functions};

/// Operands, turns of loops, and each 64 bytes of text.
const MAX_STEPS: usize = 500_000;
const MAX_DEPTH: usize = 200;

pub fn run(block: &Block, root: Value, chart: &str, definitions: [&Definitions; 2]) -> Result<Rendered, Error> {
    Evaluator { chart, definitions, variables: Vec::new(), steps: 0, depth: 0, undecided: 0, line: 1 }
        .template(block, root)
}

struct Evaluator<'a> {
    chart: &'a str,
    definitions: [&'a Definitions; 2],
    variables: Vec<(String, Value)>,
    steps: usize,
    depth: usize,
    /// How many conditions around the current piece could not be decided.
    undecided: usize,
    line: u32,
}

impl Evaluator<'_> {
    fn template(&mut self, block: &Block, dot: Value) -> Result<Rendered, Error> {
        let (outer, mut out) =
            (std::mem::replace(&mut self.variables, vec![("$".to_owned(), dot.clone())]), Rendered::default());
        self.block(block, &dot, &mut out)?;
        self.variables = outer;
        Ok(out)
    }

    fn block(&mut self, block: &Block, dot: &Value, out: &mut Rendered) -> Result<(), Error> {
        let declared = self.variables.len();
        self.depth += 1;
        for (line, piece) in block {
            self.line = *line;
            match piece {
                Piece::Text(text) => self.write(text, (*line + 1).., out)?,
                Piece::Print(pipeline) => {
                    let value = self.pipeline(pipeline, dot)?;
                    // Lines that are not known are left out, which keeps the others well-formed.
                    let starts_line = out.text.rsplit('\n').next().is_some_and(|it| it.trim().is_empty());
                    if pipeline.variables.is_empty() && !(starts_line && matches!(value, Value::Unknown)) {
                        self.write(&value.printed(), std::iter::repeat(*line), out)?;
                    }
                }
                Piece::Control { keyword, subject, then, otherwise } => {
                    let (outer, value) = (self.variables.len(), self.pipeline(subject, dot)?);
                    match (keyword.as_str(), value.truth()) {
                        (_, Some(false)) => self.block(otherwise, dot, out)?,
                        ("range", _) => self.range(subject, &value, then, out)?,
                        ("with", Some(true)) => self.block(then, &value, out)?,
                        (_, Some(true)) => self.block(then, dot, out)?,
                        (_, None) => {
                            self.either([(then, if keyword == "with" { &value } else { dot }), (otherwise, dot)], out)?
                        }
                    }
                    self.variables.truncate(outer);
                }
            }
        }
        self.depth -= 1;
        self.variables.truncate(declared);
        Ok(())
    }

    fn range(&mut self, subject: &Pipeline, over: &Value, body: &Block, out: &mut Rendered) -> Result<(), Error> {
        let turns = match over {
            Value::List(items) => (0..).map(|at| Value::Number(f64::from(at))).zip(items.iter().cloned()).collect(),
            _ => Vec::from_iter(over.entries().into_iter().map(|(key, item)| (Value::text(&key), item))),
        };
        for (key, item) in turns {
            let outer = self.variables.len();
            self.charge(1)?;
            self.variables.extend(subject.variables.iter().rev().cloned().zip([item.clone(), key]));
            self.block(body, &item, out)?;
            self.variables.truncate(outer);
        }
        Ok(())
    }

    /// Writes the first branch, without the settings that the other does not give too.
    fn either(&mut self, branches: [(&Block, &Value); 2], out: &mut Rendered) -> Result<(), Error> {
        let mut texts = [Rendered::default(), Rendered::default()];
        self.undecided += 1;
        for ((block, dot), text) in branches.into_iter().zip(&mut texts) {
            self.block(block, dot, text)?;
        }
        self.undecided -= 1;
        let [first, other] = texts;
        if first.text != other.text && !first.text.contains('\n') && !other.text.contains('\n') {
            out.text.push_str(UNKNOWN);
            return Ok(());
        }
        let is_setting = |key: &str| {
            key == "value"
                || key.trim_matches('"').chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_')
        };
        let doubted = first.text.split('\n').map(|line| match line.split_once(": ") {
            Some((key, _)) if first.text != other.text && is_setting(key.trim_start_matches([' ', '-'])) => {
                format!("{key}: {UNKNOWN}")
            }
            _ => line.to_owned(),
        });
        self.write(&doubted.collect::<Vec<_>>().join("\n"), first.lines.iter().copied(), out)
    }

    fn write(&mut self, text: &str, lines: impl Iterator<Item = u32>, out: &mut Rendered) -> Result<(), Error> {
        out.text.push_str(text);
        out.lines.extend(lines.take(text.matches('\n').count()));
        self.charge(text.len() / 64)
    }

    fn pipeline(&mut self, pipeline: &Pipeline, dot: &Value) -> Result<Value, Error> {
        let mut piped = None;
        self.depth += 1;
        for command in &pipeline.commands {
            piped = Some(self.command(command, piped, dot)?);
        }
        self.depth -= 1;
        let value = piped.unwrap_or(Value::Unknown);
        for name in &pipeline.variables {
            match self.variables.iter_mut().rfind(|(known, _)| known == name).filter(|_| !pipeline.declares) {
                Some((_, slot)) => *slot = if self.undecided > 0 { Value::Unknown } else { value.clone() },
                None => self.variables.push((name.clone(), value.clone())),
            }
        }
        Ok(value)
    }

    fn command(&mut self, command: &[Operand], piped: Option<Value>, dot: &Value) -> Result<Value, Error> {
        let (function, operands) = match command {
            [Operand::Word(name), operands @ ..] if !operands.is_empty() || piped.is_some() => (name, operands),
            [only] => return self.operand(only, dot),
            _ => return Ok(Value::Unknown),
        };
        let mut given = operands.iter().map(|it| self.operand(it, dot)).collect::<Result<Vec<_>, _>>()?;
        given.extend(piped);
        let result = match (function.as_str(), &given[..]) {
            ("include" | "template", [name, dot @ ..]) => {
                self.include(&name.printed(), dot.first().cloned().unwrap_or(Value::Nil))?
            }
            ("tpl", [Value::Text(text), dot]) => match syntax::parse(text, &mut HashMap::new()) {
                Ok(block) => Value::text(&self.template(&block, dot.clone())?.text),
                Err(_) => Value::Unknown,
            },
            ("set", [map @ Value::Map { entries, .. }, key, value]) => {
                entries
                    .borrow_mut()
                    .insert(key.printed(), if self.undecided > 0 { Value::Unknown } else { value.clone() });
                map.clone()
            }
            _ => functions::call(function, &given).unwrap_or(Value::Unknown),
        };
        self.charge(match &result {
            Value::Text(text) => text.len() / 64,
            Value::List(items) => items.len(),
            _ => 0,
        })?;
        Ok(result)
    }

    fn include(&mut self, name: &str, dot: Value) -> Result<Value, Error> {
        Ok(match self.definitions.into_iter().find_map(|it| it.0.get(name)) {
            Some(block) => {
                let (line, rendered) = (self.line, self.template(block, dot)?);
                self.line = line;
                Value::text(&rendered.text)
            }
            // It is a library chart's, which is fetched at installation. These two kinds join a service to its pods.
            None if name.ends_with("name") => Value::text(self.chart),
            None if name.to_lowercase().contains("labels") => Value::text(&format!("chart-labels: {}", self.chart)),
            None => Value::Unknown,
        })
    }

    fn operand(&mut self, operand: &Operand, dot: &Value) -> Result<Value, Error> {
        self.charge(1)?;
        let (start, fields) = match operand {
            Operand::Text(text) => return Ok(Value::text(text)),
            Operand::Group(pipeline, fields) => (self.pipeline(pipeline, dot)?, fields.as_str()),
            Operand::Word(path) if path.starts_with('.') => (dot.clone(), path.as_str()),
            Operand::Word(path) if path.starts_with('$') => {
                let (name, fields) = path.split_once('.').unwrap_or((path, ""));
                (
                    self.variables
                        .iter()
                        .rfind(|(known, _)| known == name)
                        .map_or(Value::Unknown, |(_, it)| it.clone()),
                    fields,
                )
            }
            Operand::Word(word) => {
                return Ok(word
                    .parse()
                    .ok()
                    .map(Value::Number)
                    .or_else(|| functions::call(word, &[]))
                    .unwrap_or(Value::Unknown));
            }
        };
        Ok(fields.split('.').filter(|field| !field.is_empty()).fold(start, |value, field| value.get(field)))
    }

    fn charge(&mut self, steps: usize) -> Result<(), Error> {
        self.steps += steps;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return Err(Error { line: self.line, message: "rendering it does not end" });
        }
        Ok(())
    }
}
