//! The node kinds and fields that the front ends ask for, as enums, so that no string is compared for each node.

use rustc_hash::FxHashMap;

/// Each variant after the semicolon stands for the grammars' name of the same words in snake case.
macro_rules! grammar_names {
    ($name:ident { $($(#[$doc:meta])* $own:ident)* ; $($variant:ident)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($(#[$doc])* $own,)* $($variant,)* }

        impl $name {
            fn by_name() -> FxHashMap<String, $name> {
                [$((stringify!($variant), $name::$variant)),*].map(|(name, it)| (snake_case(name), it)).into_iter().collect()
            }
        }
    };
}

grammar_names! {
    Kind {
        /// A named node that no front end asks for.
        Other
        /// The child that a node does not have.
        Absent
        /// A keyword, an operator or a comma.
        Token
        /// A token that says nothing, and is left out of the tree.
        Punctuation
        Error;
        AbstractModifier AnonymousClass AnonymousFunction AnonymousFunctionUseClause ArgumentList Arguments
        ArrayCreationExpression ArrayElementInitializer ArrowFunction AsPattern Assignment AssignmentExpression
        Attribute AugmentedAssignment AugmentedAssignmentExpression Await BaseClause BinaryExpression BinaryOperator
        Block Boolean BooleanOperator BottomType BreakStatement ByRef Call CaseClause CasePattern CastExpression
        CatchClause ClassConstantAccessExpression ClassDeclaration ClassDefinition ClassInterfaceClause
        CloneExpression ColonBlock Comment ComparisonOperator CompoundStatement ConcatenatedString
        ConditionalExpression ConstDeclaration ConstElement ContinueStatement DeclareStatement DecoratedDefinition
        Decorator DefaultParameter Dictionary DictionaryComprehension DictionarySplat DictionarySplatPattern
        DoStatement DottedName DynamicVariableName Ellipsis ElseClause EncapsedString EnumCase EnumDeclaration
        ErrorSuppressionExpression EscapeSequence ExceptClause ExitStatement ExpressionList ExpressionStatement
        False FinallyClause Float ForInClause ForStatement ForeachStatement FormatSpecifier FunctionCallExpression
        FunctionDefinition FunctionStaticDeclaration FutureImportStatement GeneratorExpression GenericType
        GlobalDeclaration GlobalStatement Heredoc Identifier IfClause IfStatement ImportFromStatement
        ImportStatement IncludeExpression IncludeOnceExpression Integer InterfaceDeclaration Interpolation
        KeywordArgument KeywordPattern KeywordSeparator Lambda LineContinuation List ListComprehension ListLiteral
        ListPattern ListSplat ListSplatPattern MatchConditionalExpression MatchDefaultExpression MatchExpression
        MatchStatement MemberAccessExpression MemberCallExpression MemberType MethodDeclaration Name NamedExpression
        NamedType NamespaceDefinition NamespaceName NamespaceUseClause NamespaceUseDeclaration None
        NonlocalStatement NotOperator Nowdoc Null NullsafeMemberAccessExpression NullsafeMemberCallExpression
        ObjectCreationExpression Pair ParenthesizedExpression PassStatement PatternList PrimitiveType
        PropertyDeclaration PropertyElement PropertyHookList PropertyPromotionParameter QualifiedName RaiseStatement
        ReadonlyModifier ReferenceAssignmentExpression RelativeImport RelativeName RelativeScope RequireExpression
        RequireOnceExpression ReturnStatement ScopedCallExpression ScopedPropertyAccessExpression SequenceExpression
        Set SetComprehension Slice SplatPattern StaticModifier StaticVariableDeclaration String StringContent
        Subscript SubscriptExpression SwitchStatement TextInterpolation ThrowExpression TraitDeclaration True
        TryStatement Tuple TuplePattern Type TypeAliasStatement TypeParameter TypedDefaultParameter TypedParameter
        UnaryOpExpression UnaryOperator UnionPattern UnionType UpdateExpression UseDeclaration VariableName
        VariadicParameter VariadicPlaceholder VariadicUnpacking VisibilityModifier WhileStatement WildcardImport
        WithClause WithStatement Yield YieldExpression
    }
}

grammar_names! {
    Role {
        Other;
        Alias Alternative Arguments Attribute Attributes Body Condition Consequence DefaultValue Definition
        Expression Guard Initialize Left ModuleName Name Parameters ReturnType Right Subject Subscript Superclasses
        Type TypeParameters Update Value
    }
}

/// Translates the numeric ids of one grammar.
pub(crate) struct Vocabulary {
    kinds: Vec<Kind>,
    roles: Vec<Role>,
}

impl Vocabulary {
    pub fn of(language: &tree_sitter::Language) -> Self {
        let (kinds, roles) = (Kind::by_name(), Role::by_name());
        let kind = |id| match language.node_kind_for_id(id).unwrap_or_default() {
            name if language.node_kind_is_named(id) => kinds.get(name).copied().unwrap_or(Kind::Other),
            "(" | ")" | "[" | "]" | "{" | "}" | ";" | "." | "->" | "::" => Kind::Punctuation,
            _ => Kind::Token,
        };
        let role = |id| language.field_name_for_id(id).and_then(|name| roles.get(name)).copied().unwrap_or(Role::Other);
        Vocabulary {
            kinds: (0..language.node_kind_count() as u16).map(kind).collect(),
            roles: (0..=language.field_count() as u16).map(role).collect(),
        }
    }

    /// The id of an error lies beyond every grammar's own.
    pub fn kind(&self, id: u16) -> Kind {
        self.kinds.get(usize::from(id)).copied().unwrap_or(Kind::Error)
    }

    pub fn role(&self, id: u16) -> Role {
        self.roles.get(usize::from(id)).copied().unwrap_or(Role::Other)
    }
}

fn snake_case(camel: &str) -> String {
    let mut snake = String::new();
    for letter in camel.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
