//! The line of an offset.

use std::cell::Cell;

use crate::Line;

pub(crate) struct Lines {
    /// One more follows the last line.
    starts: Vec<u32>,
    last: Cell<usize>,
}

impl Lines {
    pub fn new(source: &str) -> Self {
        let mut starts = Vec::with_capacity(source.len() / 24 + 2);
        starts.push(0);
        starts.extend(memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at as u32 + 1));
        starts.push(u32::MAX);
        Lines { starts, last: Cell::new(1) }
    }

    /// That is mostly the last line asked for, or close after it.
    pub fn at(&self, offset: u32) -> Line {
        let (last, has_begun) = (self.last.get(), |start: &u32| *start <= offset);
        let near = &self.starts[last - 1..self.starts.len().min(last + 4)];
        self.last.set(match near.iter().position(|start| !has_begun(start)) {
            Some(ahead @ 1..) => last - 1 + ahead,
            _ => self.starts.partition_point(has_begun),
        });
        self.last.get() as Line
    }
}
