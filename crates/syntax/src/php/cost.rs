//! The parser also makes the checks of PHP's compiler, and some of those take more than linear time. So their steps are
//! estimated from the tokens, before it runs.

use php_lexer::TokenKind as T;

use crate::Refusal;

/// For all parses of one file. A step takes a few nanoseconds.
const MAX_STEPS: usize = 500_000_000;
const STEPS_OF_A_BYTE: usize = 16;
/// For each token of something that is copied.
const STEPS_OF_A_COPY: usize = 64;

#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
}

pub(super) struct Cost<'b> {
    budget: &'b mut Budget,
    group: Group,
    outer: Vec<Group>,
    /// The last token first.
    previous: [T; 3],
    tokens: usize,
    /// Labels, jumps, static variables, cases of enums, and reads such as `f()[0]`. Each is compared with the others.
    compared: usize,
    has_enum: bool,
    in_static: bool,
    /// Each call looks through the functions, and copies the parameters of one.
    calls: usize,
    functions: usize,
    longest_list: usize,
    /// In bytes. The name of a namespace or a class is copied wherever it is implied.
    name: usize,
    longest_name: usize,
    /// How many operators in a row could be prefixes.
    prefixes: usize,
}

/// What stands between two brackets.
#[derive(Default)]
struct Group {
    kind: GroupKind,
    /// The token at which it began, and that at which its current item did.
    start: usize,
    item_start: usize,
    /// Of the brackets and prefixes in it.
    height: usize,
    /// Whether the current item has an operator for which the parser tries to compute the operands.
    is_folded: bool,
    /// Parameters, attributes or the members of a type. Each is compared with those before it.
    entries: usize,
    /// The steps of copying what the names of a list share: attributes, a type, or the prefix of imports.
    shared: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum GroupKind {
    #[default]
    Block,
    List,
    Array,
    Attribute,
}

impl<'b> Cost<'b> {
    pub fn new(bytes: usize, budget: &'b mut Budget) -> Self {
        budget.spent = budget.spent.saturating_add(bytes.saturating_mul(STEPS_OF_A_BYTE));
        Cost {
            budget,
            group: Group::default(),
            outer: Vec::new(),
            previous: [T::Semicolon; 3],
            tokens: 0,
            compared: 0,
            has_enum: false,
            in_static: false,
            calls: 0,
            functions: 0,
            longest_list: 0,
            name: 0,
            longest_name: 0,
            prefixes: 0,
        }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Refusal> {
        self.budget.spent = self.budget.spent.saturating_add(steps);
        if self.budget.spent > MAX_STEPS { Err(Refusal::TooSlow) } else { Ok(()) }
    }

    pub fn is_between_statements(&self) -> bool {
        matches!(self.previous[0], T::Semicolon | T::RightBrace)
    }

    pub fn add(&mut self, kind: T, bytes: usize) -> Result<(), Refusal> {
        self.tokens += 1;
        self.name = bytes + if kind == T::Backslash || self.previous[0] == T::Backslash { self.name } else { 0 };
        let is_prefix = matches!(kind, T::Bang | T::At | T::Minus | T::Plus | T::Tilde | T::PlusPlus | T::MinusMinus);
        self.prefixes = if is_prefix { self.prefixes + 1 } else { 0 };
        self.group.height = self.group.height.max(self.prefixes);
        let is_method = matches!(self.previous[1], T::Public | T::Protected | T::Private);
        self.functions += usize::from(self.previous[0] == T::Function && kind != T::LeftParen && !is_method);
        let reads_result = match self.previous {
            [T::RightParen, ..] => kind == T::LeftBracket,
            [_, T::Arrow, T::RightParen] => kind != T::LeftParen,
            _ => false,
        };
        let steps = self.steps_of(kind).saturating_add(if reads_result { self.compare() } else { 0 });
        self.previous = [kind, self.previous[0], self.previous[1]];
        self.spend(steps)
    }

    pub fn finish(mut self) -> Result<(), Refusal> {
        while !self.outer.is_empty() {
            let steps = self.close();
            self.spend(steps)?;
        }
        let steps = self.end_item();
        self.spend(steps)?;
        self.spend(self.calls.saturating_mul(self.functions + self.longest_list * 8))?;
        self.spend(self.tokens.saturating_mul(self.longest_name))
    }

    fn steps_of(&mut self, kind: T) -> usize {
        match kind {
            T::Identifier | T::Variable | T::Backslash => {
                self.longest_name = self.longest_name.max(self.name);
                self.in_static |=
                    kind == T::Variable && self.previous[0] == T::Static && self.group.kind != GroupKind::List;
                if kind == T::Variable && self.in_static {
                    return self.compare();
                }
            }
            T::LeftParen if matches!(self.previous[0], T::Array | T::List) => self.open(GroupKind::Array),
            T::LeftParen => {
                self.calls += usize::from(self.previous[0] == T::Identifier);
                self.open(GroupKind::List);
            }
            T::LeftBracket => self.open(GroupKind::Array),
            T::LeftBrace => {
                self.open(GroupKind::Block);
                self.group.shared = if self.previous[0] == T::Backslash { self.name * STEPS_OF_A_BYTE } else { 0 };
            }
            T::HashBracket => {
                let steps = self.entry();
                self.open(GroupKind::Attribute);
                return steps;
            }
            // `$a->b(...)` looks along its chain.
            T::RightParen if self.previous[0] == T::Ellipsis => {
                return self.close().saturating_add(self.tokens - self.group.item_start);
            }
            T::RightParen | T::RightBracket | T::RightBrace => return self.close(),
            T::Comma => return self.end_item().saturating_add(self.entry() + self.group.shared),
            T::Semicolon => {
                self.in_static = false;
                self.end_list();
                return self.end_item();
            }
            T::FatArrow => self.end_list(),
            T::Pipe | T::Ampersand => {
                self.share(1);
                return self.entry();
            }
            T::AmpersandAmpersand | T::PipePipe | T::And | T::Or | T::Question | T::QuestionQuestion | T::Ellipsis => {
                self.group.is_folded = true;
            }
            T::Enum_ => self.has_enum = true,
            T::Case if self.has_enum => return self.compare(),
            T::Goto => return self.compare(),
            T::Colon if self.previous[0] == T::Identifier => {
                let is_label = !matches!(self.previous[1], T::LeftParen | T::Comma | T::DoubleColon | T::Arrow);
                return if is_label { self.compare() } else { 0 };
            }
            _ => {}
        }
        0
    }

    fn open(&mut self, kind: GroupKind) {
        let group = Group { kind, start: self.tokens, item_start: self.tokens, ..Group::default() };
        self.outer.push(std::mem::replace(&mut self.group, group));
    }

    fn close(&mut self) -> usize {
        let Some(outer) = self.outer.pop() else { return 0 };
        let steps = self.end_item();
        let inner = std::mem::replace(&mut self.group, outer);
        match inner.kind {
            GroupKind::Block => self.end_list(),
            GroupKind::Attribute => self.share(self.tokens - inner.start),
            GroupKind::List | GroupKind::Array => {
                self.longest_list = self.longest_list.max(inner.entries);
                self.group.height = self.group.height.max(inner.height + 1);
            }
        }
        steps
    }

    /// At each level inside it, an operand is computed again, and with it each level inside that.
    fn end_item(&mut self) -> usize {
        let size = self.tokens - std::mem::replace(&mut self.group.item_start, self.tokens);
        let is_folded = std::mem::take(&mut self.group.is_folded);
        if is_folded { size.saturating_mul(self.group.height.saturating_pow(2)) } else { 0 }
    }

    fn end_list(&mut self) {
        if self.group.kind == GroupKind::Block {
            (self.group.entries, self.group.shared) = (0, 0);
        }
    }

    fn entry(&mut self) -> usize {
        self.group.entries += usize::from(self.group.kind != GroupKind::Array);
        self.group.entries
    }

    fn share(&mut self, tokens: usize) {
        if self.group.kind == GroupKind::Block {
            self.group.shared += tokens * STEPS_OF_A_COPY;
        }
    }

    fn compare(&mut self) -> usize {
        self.compared += 1;
        self.compared
    }
}
