//! The one walk through tree-sitter's tree. Its steps are most of the cost, so none is taken that the text makes needless.

use std::borrow::Cow;
use std::ops::Range;

use super::{ABSENT, Slot, Tree};
use crate::kind::{Kind as K, Role as F, Vocabulary};
use crate::{Language, Refusal};

/// Far above what can be lowered, because a chain of operators is deep here and flat in the summary.
const MAX_DEPTH: usize = 50_000;

/// A node whose children are being copied.
struct Parent {
    index: usize,
    kind: K,
    end: usize,
    /// How many children follow the current one.
    left: usize,
    is_sound: bool,
}

impl<'s> Tree<'s> {
    /// `mask` is the text that was parsed.
    pub fn copy(
        parsed: &tree_sitter::Tree,
        mask: &[u8],
        source: Cow<'s, str>,
        language: Language,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Refusal> {
        let has_error = parsed.root_node().has_error();
        let mut slots = Vec::with_capacity(parsed.root_node().descendant_count() + 1);
        slots.push(ABSENT);
        let (mut docs, mut errors, mut doc) = (Vec::new(), Vec::<Range<usize>>::new(), None);
        let mut ancestors: Vec<Parent> = Vec::with_capacity(64);
        let mut cursor = parsed.walk();
        'walk: loop {
            let node = cursor.node();
            let kind = vocabulary.kind(node.kind_id());
            let is_missing = has_error && node.is_missing();
            if kind == K::Error || is_missing {
                if errors.last().is_none_or(|last| last.end <= node.start_byte()) {
                    errors.push(node.byte_range());
                }
                if let Some(parent) = ancestors.last() {
                    slots[parent.index].damaged |= kind == K::Error;
                }
            }
            let mut end = node.end_byte();
            match kind {
                _ if is_missing => {}
                K::Comment if language == Language::Php => {
                    if source.get(node.byte_range()).is_some_and(|text| text.starts_with("/**")) {
                        doc = Some(node.byte_range());
                    }
                }
                K::Punctuation => doc = None,
                K::Comment | K::LineContinuation | K::TextInterpolation => {}
                _ => {
                    let start = node.start_byte();
                    docs.extend(doc.take().map(|doc| (start, doc)));
                    let has_role = kind != K::Token && ancestors.last().is_some_and(|it| has_fields(it.kind));
                    let role = if has_role { cursor.field_id() } else { None };
                    let index = slots.len();
                    slots.push(leaf(kind, role.map_or(F::Other, |id| vocabulary.role(id.get())), start..end, index));
                    let is_sound = !(has_error && node.has_error());
                    let is_leaf = is_read_as_text(kind, language, source.as_bytes().get(start))
                        || matches!(kind, K::Arguments | K::ArgumentList) && mask.get(start..end) == Some(b"()");
                    let children = if is_leaf && is_sound { 0 } else { node.child_count() as usize };
                    if children > 0 && cursor.goto_first_child() {
                        ancestors.push(Parent { index, kind, end, left: children - 1, is_sound });
                        if ancestors.len() > MAX_DEPTH {
                            return Err(Refusal::TooDeep);
                        }
                        continue;
                    }
                }
            }
            loop {
                let Some(parent) = ancestors.last_mut() else { break 'walk };
                let rest = || mask.get(end..parent.end).unwrap_or_default().trim_ascii_start();
                if parent.left == 1 && parent.is_sound && is_closed_by(parent.kind, rest) {
                    doc = None;
                } else if parent.left == 2
                    && parent.is_sound
                    && let Some((kind, role, length)) = member_name(parent.kind, language, rest)
                {
                    doc = None;
                    slots.push(leaf(kind, role, parent.end - length..parent.end, slots.len()));
                } else if parent.left > 0 && cursor.goto_next_sibling() {
                    parent.left -= 1;
                    break;
                }
                slots[parent.index].next = slots.len() as u32;
                end = parent.end;
                ancestors.pop();
                cursor.goto_parent();
            }
        }
        if has_error && errors.is_empty() {
            errors.push(hidden_error(parsed.root_node()));
        }
        let line_ends = memchr::memchr_iter(b'\n', source.as_bytes()).collect();
        Ok(Tree { source, slots, line_ends, docs, errors })
    }
}

fn leaf(kind: K, role: F, range: Range<usize>, index: usize) -> Slot {
    Slot { kind, role, damaged: false, start: range.start as u32, end: range.end as u32, next: index as u32 + 1 }
}

/// Whether the front ends never ask for the children of such a node.
fn is_read_as_text(kind: K, language: Language, first: Option<&u8>) -> bool {
    match kind {
        K::String => language != Language::Python || matches!(first, Some(b'"' | b'\'')),
        K::Token | K::Identifier => true,
        K::VariableName | K::QualifiedName | K::RelativeName | K::NamespaceName | K::NamedType | K::Nowdoc => true,
        K::VisibilityModifier | K::DottedName | K::RelativeImport | K::StringContent => true,
        _ => false,
    }
}

/// Whether any grammar may name a child of such a node.
fn has_fields(kind: K) -> bool {
    !(is_plain_list(kind) || matches!(kind, K::ExpressionStatement | K::ReturnStatement))
}

fn is_plain_list(kind: K) -> bool {
    matches!(kind, K::Arguments | K::ArgumentList | K::CompoundStatement)
        || matches!(kind, K::ArrayCreationExpression | K::List | K::Tuple | K::Dictionary)
}

/// Whether the one child that is left, whose text is `rest`, is punctuation.
fn is_closed_by<'t>(kind: K, rest: impl Fn() -> &'t [u8]) -> bool {
    match kind {
        K::ExpressionStatement | K::ReturnStatement | K::ImportStatement => rest() == b";",
        K::ParenthesizedExpression | K::SubscriptExpression | K::Subscript => matches!(rest(), b")" | b"]"),
        _ => is_plain_list(kind) && matches!(rest(), b")" | b"]" | b"}"),
    }
}

/// The kind, role and length of the name, if the two children that are left are as in `.name` or `->name`.
fn member_name<'t>(kind: K, language: Language, rest: impl Fn() -> &'t [u8]) -> Option<(K, F, usize)> {
    let (name, kind, role) = match (language, kind) {
        (Language::Python, K::Attribute) => (rest().strip_prefix(b".")?, K::Identifier, F::Attribute),
        (Language::Php, K::MemberAccessExpression) => (rest().strip_prefix(b"->")?, K::Name, F::Name),
        _ => return None,
    };
    name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').then_some((kind, role, name.len()))
}

/// A missing token that the grammar hides, such as Python's end of line, shows only as a mark on its ancestors.
fn hidden_error(mut node: tree_sitter::Node) -> Range<usize> {
    let mut cursor = node.walk();
    while let Some(child) = { node.children(&mut cursor).find(|child| child.has_error()) } {
        node = child;
    }
    node.start_byte()..node.start_byte()
}
