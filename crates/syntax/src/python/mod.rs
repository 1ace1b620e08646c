//! The front end for Python. It lowers the tree of Ruff's parser.

mod definitions;
mod expressions;
mod imports;
mod matching;
mod parse;
mod statements;
mod strings;
mod types;

use ruff_text_size::Ranged;

use self::parse::Damage;
use crate::lines::Lines;
use crate::lowering::{Lower, State};
use crate::{Language, Line, Name, Refusal, Summary, intern, stack};

/// Ruff's parser takes more stack for a token than the others.
const STACK_FACTOR: usize = 2;

pub(crate) fn summarize(source: &str) -> Result<Summary, Refusal> {
    let source = source.trim_start_matches('\u{feff}');
    stack::guarded_times(STACK_FACTOR, source, || {
        let module = parse::parse(source)?;
        let (source, state) = (&*module.text, State::new(source.len() / 4 + 1));
        let (lines, damage) = (Lines::new(source), module.damage());
        let broken = module.broken_lines(&lines);
        let mut lowering = Python { state, source, lines, damage, frame: Frame::default() };
        let body = lowering.block(module.body());
        lowering.state.finish(Language::Python, body, broken)
    })?
}

struct Python<'s> {
    state: State,
    /// Names and literals are read from here, because the tree may be that of a masked copy.
    source: &'s str,
    lines: Lines,
    damage: Damage,
    frame: Frame,
}

/// What the body of the function being lowered has shown so far.
#[derive(Default)]
struct Frame {
    yields: bool,
    outer_names: Vec<Name>,
}

impl Lower for Python<'_> {
    fn state(&mut self) -> &mut State {
        &mut self.state
    }
}

impl<'s> Python<'s> {
    /// The line on which it starts.
    fn line(&self, node: impl Ranged) -> Line {
        self.lines.at(node.start().to_u32())
    }

    fn text(&self, node: impl Ranged) -> &'s str {
        self.source.get(node.start().to_usize()..node.end().to_usize()).unwrap_or_default()
    }

    fn name(&self, node: impl Ranged) -> Name {
        intern(self.text(node))
    }
}
