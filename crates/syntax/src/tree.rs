//! A tree-sitter parse, copied into one flat list. Asking tree-sitter for a node's children costs more than parsing.

use std::cell::RefCell;
use std::sync::LazyLock;

use tree_sitter::Parser;

use crate::{Line, Name, Refusal, brackets, intern};

/// Some garbage makes the lexer read the rest of the file again for each token. The text is handed over in chunks, so
/// that this can be counted, and stopped at the same point on every machine.
const CHUNK: usize = 4_096;
const MAX_READINGS: usize = 200;

pub(crate) struct Language {
    grammar: tree_sitter::Language,
    kinds: Vec<&'static str>,
    fields: Vec<&'static str>,
}

pub(crate) static GO: LazyLock<Language> = LazyLock::new(|| Language::new(tree_sitter_go::LANGUAGE.into()));
pub(crate) static JAVA: LazyLock<Language> = LazyLock::new(|| Language::new(tree_sitter_java_orchard::LANGUAGE.into()));

thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));

impl Language {
    fn new(grammar: tree_sitter::Language) -> Self {
        let name = |it: Option<&str>| intern(it.unwrap_or_default()).as_str();
        let kinds = (0..grammar.node_kind_count() as u16).map(|id| name(grammar.node_kind_for_id(id))).collect();
        let fields = (0..=grammar.field_count() as u16).map(|id| name(grammar.field_name_for_id(id))).collect();
        Self { grammar, kinds, fields }
    }
}

/// The named nodes but comments, and the tokens that fill a field, each before its children.
pub(crate) struct Tree<'s> {
    source: &'s str,
    language: &'static Language,
    nodes: Vec<Stored>,
    pub broken: Vec<Line>,
}

struct Stored {
    kind: u16,
    field: u16,
    has_error: bool,
    line: Line,
    bytes: (u32, u32),
    /// The position of the first node that is not below it.
    end: u32,
}

impl<'s> Tree<'s> {
    pub fn parse(language: &'static Language, source: &'s str) -> Result<Self, Refusal> {
        if brackets::nest_too_deeply(source) {
            return Err(Refusal::TooDeep);
        }
        let (text, mut chunks_left) = (source.as_bytes(), (source.len() / CHUNK + 16) * MAX_READINGS);
        let mut read = |at: usize, _| {
            chunks_left = chunks_left.saturating_sub(1);
            text.get(at..text.len().min(at + CHUNK)).filter(|_| chunks_left > 0).unwrap_or_default()
        };
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&language.grammar).ok()?;
            parser.parse_with_options(&mut read, None, None)
        });
        let parsed = parsed.ok_or(Refusal::NoParser)?;
        if chunks_left == 0 {
            return Err(Refusal::Garbled);
        }
        let mut tree = Self { source, language, nodes: Vec::with_capacity(source.len() / 8), broken: Vec::new() };
        tree.copy(&parsed);
        tree.broken.sort_unstable();
        tree.broken.dedup();
        Ok(tree)
    }

    fn copy(&mut self, parsed: &tree_sitter::Tree) {
        let (mut cursor, mut open, is_damaged) = (parsed.walk(), Vec::new(), parsed.root_node().has_error());
        loop {
            let (node, field) = (cursor.node(), cursor.field_id().map_or(0, u16::from));
            let (line, is_named) = (node.start_position().row as Line + 1, node.is_named());
            let is_error = is_damaged && node.is_error();
            if is_error || is_damaged && node.is_missing() {
                self.broken.push(line);
            }
            if is_error || (is_named || field != 0) && !node.is_extra() {
                let (bytes, at) = ((node.start_byte() as u32, node.end_byte() as u32), self.nodes.len());
                let has_error = is_damaged && node.has_error();
                self.nodes.push(Stored { kind: node.kind_id(), field, has_error, line, bytes, end: at as u32 + 1 });
                if is_named && cursor.goto_first_child() {
                    open.push(at);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return };
                self.nodes[parent].end = self.nodes.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, at: 0 }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree<'t>,
    at: u32,
}

impl<'t> Node<'t> {
    pub fn kind(self) -> &'static str {
        self.tree.language.kinds.get(usize::from(self.stored().kind)).copied().unwrap_or("ERROR")
    }

    pub fn text(self) -> &'t str {
        let (start, end) = self.stored().bytes;
        self.tree.source.get(start as usize..end as usize).unwrap_or_default()
    }

    pub fn name(self) -> Name {
        intern(self.text())
    }

    pub fn line(self) -> Line {
        self.stored().line
    }

    pub fn has_error(self) -> bool {
        self.stored().has_error
    }

    /// How many nodes it is made of.
    pub fn size(self) -> usize {
        (self.stored().end - self.at) as usize
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> + Clone {
        let inside = move |at: u32| (at < self.stored().end).then_some(Node { at, ..self });
        std::iter::successors(inside(self.at + 1), move |child| inside(child.stored().end))
    }

    pub fn first(self) -> Option<Node<'t>> {
        self.children().next()
    }

    pub fn child(self, kind: &str) -> Option<Node<'t>> {
        self.children().find(|it| it.kind() == kind)
    }

    /// The field of its parent that it fills; empty for none.
    pub fn role(self) -> &'static str {
        self.tree.language.fields[usize::from(self.stored().field)]
    }

    pub fn field(self, name: &'static str) -> Option<Node<'t>> {
        self.fields(name).next()
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Node<'t>> + Clone {
        self.children().filter(move |it| it.role() == name && it.kind() != ",")
    }

    /// Empty if it has no such field.
    pub fn text_of(self, field: &'static str) -> &'t str {
        self.field(field).map_or("", Node::text)
    }

    /// The operands of a chain of one binary operator, which may be too long to recurse into.
    pub fn operands(self) -> Vec<Node<'t>> {
        let (operator, mut operands, mut left) = (self.text_of("operator"), Vec::new(), Some(self));
        while let Some(link) = left.filter(|it| it.kind() == self.kind() && it.text_of("operator") == operator) {
            operands.extend(link.field("right"));
            left = link.field("left");
        }
        operands.extend(left);
        operands.reverse();
        operands
    }

    fn stored(self) -> &'t Stored {
        &self.tree.nodes[self.at as usize]
    }
}
