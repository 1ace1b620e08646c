//! A syntax tree copied into one array by a single walk, because each step through tree-sitter's own tree is slow.

mod copy;

use std::borrow::Cow;
use std::ops::Range;

use crate::kind::{Kind as K, Role as F};
use crate::name::intern;
use crate::{Line, Name};

pub(crate) struct Tree<'s> {
    source: Cow<'s, str>,
    /// In preorder, after one absent node.
    slots: Vec<Slot>,
    line_ends: Vec<usize>,
    /// PHP's doc comments, each after the offset of the code that follows it.
    docs: Vec<(usize, Range<usize>)>,
    /// The text that could not be parsed. A missing token is an empty range.
    pub errors: Vec<Range<usize>>,
}

#[derive(Clone, Copy)]
struct Slot {
    kind: K,
    role: F,
    damaged: bool,
    start: u32,
    end: u32,
    /// The index after its last descendant.
    next: u32,
}

const ABSENT: Slot = Slot { kind: K::Absent, role: F::Other, damaged: false, start: 0, end: 0, next: 1 };

impl<'s> Tree<'s> {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: u32::from(self.slots.len() > 1) }
    }

    pub fn size(&self) -> usize {
        self.slots.len()
    }

    pub fn broken_lines(&self) -> Vec<Line> {
        let mut lines: Vec<_> = self.errors.iter().map(|error| self.line_at(error.start)).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    pub fn line_at(&self, offset: usize) -> Line {
        self.line_ends.partition_point(|&end| end < offset) as Line + 1
    }

    pub fn text(&self, range: Range<usize>) -> &str {
        self.source.get(range).unwrap_or_default()
    }
}

/// Asking for a child never fails: one that is not there has the kind `Absent`, no text and no children.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    pub tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    fn slot(self) -> &'t Slot {
        &self.tree.slots[self.index as usize]
    }

    pub fn kind(self) -> K {
        self.slot().kind
    }

    /// The field of its parent that it fills.
    pub fn role(self) -> F {
        self.slot().role
    }

    /// Whether one of its own children is an error.
    pub fn is_damaged(self) -> bool {
        self.slot().damaged
    }

    pub fn start(self) -> usize {
        self.slot().start as usize
    }

    pub fn end(self) -> usize {
        self.slot().end as usize
    }

    pub fn text(self) -> &'t str {
        self.tree.text(self.start()..self.end())
    }

    pub fn name(self) -> Name {
        intern(self.text())
    }

    pub fn line(self) -> Line {
        self.tree.line_at(self.start())
    }

    pub fn present(self) -> Option<Self> {
        (self.index != 0).then_some(self)
    }

    pub fn or(self, other: Self) -> Self {
        self.present().unwrap_or(other)
    }

    pub fn children_and_tokens(self) -> impl Iterator<Item = Self> {
        let (mut index, end) = (self.index + 1, self.slot().next);
        std::iter::from_fn(move || {
            let child = (index < end).then_some(Node { index, ..self })?;
            index = child.slot().next;
            Some(child)
        })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.children_and_tokens().filter(|child| child.kind() != K::Token)
    }

    pub fn descendants(self) -> impl ExactSizeIterator<Item = Self> {
        (self.index + 1..self.slot().next).map(move |index| Node { index, ..self })
    }

    pub fn all(self, kind: K) -> impl Iterator<Item = Self> {
        self.children_and_tokens().filter(move |child| child.kind() == kind)
    }

    pub fn fields(self, role: F) -> impl Iterator<Item = Self> {
        self.children_and_tokens().filter(move |child| child.role() == role)
    }

    pub fn field(self, role: F) -> Self {
        self.or_absent(self.fields(role).next())
    }

    pub fn child(self, kind: K) -> Self {
        self.or_absent(self.all(kind).next())
    }

    pub fn has(self, kind: K) -> bool {
        self.all(kind).next().is_some()
    }

    pub fn nth(self, position: usize) -> Self {
        self.or_absent(self.children().nth(position))
    }

    pub fn first(self) -> Self {
        self.nth(0)
    }

    pub fn last(self) -> Self {
        self.or_absent(self.children().last())
    }

    pub fn has_token(self, text: &str) -> bool {
        self.all(K::Token).any(|token| token.text() == text)
    }

    /// Its first token. PHP's `.` is punctuation, and so is empty here.
    pub fn operator(self) -> &'t str {
        self.child(K::Token).text()
    }

    /// The doc comment that stands before it, or inside it before `name`.
    pub fn doc(self, name: Self) -> Option<Range<usize>> {
        let docs = &self.tree.docs;
        let after = docs.partition_point(|(next, _)| *next <= name.start());
        let (next, doc) = docs.get(after.checked_sub(1)?)?;
        (*next >= self.start()).then(|| doc.clone())
    }

    fn or_absent(self, node: Option<Self>) -> Self {
        node.unwrap_or(Node { index: 0, ..self })
    }
}
