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
        AbstractClassDeclaration AbstractMethodSignature AbstractModifier AccessibilityModifier AmbientDeclaration
        AnonymousClass AnonymousFunction AnonymousFunctionUseClause ArgumentList Arguments Array
        ArrayCreationExpression ArrayElementInitializer ArrayPattern ArrayType ArrowFunction AsExpression AsPattern
        Assignment AssignmentExpression AssignmentPattern Attribute AugmentedAssignment
        AugmentedAssignmentExpression Await AwaitExpression BaseClause BinaryExpression BinaryOperator Block Boolean
        BooleanOperator BottomType BreakStatement ByRef Call CallExpression CaseClause CasePattern CastExpression
        CatchClause Class ClassConstantAccessExpression ClassDeclaration ClassDefinition ClassHeritage
        ClassInterfaceClause ClassStaticBlock CloneExpression ColonBlock Comment ComparisonOperator
        CompoundStatement ComputedPropertyName ConcatenatedString ConditionalExpression ConstDeclaration
        ConstElement ContinueStatement DeclareStatement DecoratedDefinition Decorator DefaultParameter Dictionary
        DictionaryComprehension DictionarySplat DictionarySplatPattern DoStatement DottedName DynamicVariableName
        Ellipsis ElseClause EncapsedString EnumCase EnumDeclaration ErrorSuppressionExpression EscapeSequence
        ExceptClause ExitStatement ExportClause ExportSpecifier ExportStatement ExpressionList ExpressionStatement
        ExtendsClause ExtendsTypeClause False FinallyClause Float ForInClause ForInStatement ForStatement
        ForeachStatement FormatSpecifier FunctionCallExpression FunctionDeclaration FunctionDefinition
        FunctionExpression FunctionSignature FunctionStaticDeclaration FutureImportStatement GeneratorExpression
        GeneratorFunction GeneratorFunctionDeclaration GenericType GlobalDeclaration GlobalStatement Heredoc
        HtmlComment Identifier IfClause IfStatement ImplementsClause Import ImportAlias ImportClause
        ImportFromStatement ImportRequireClause ImportSpecifier ImportStatement IncludeExpression
        IncludeOnceExpression InstantiationExpression Integer InterfaceDeclaration InternalModule Interpolation
        IntersectionType JsxClosingElement JsxOpeningElement JsxSelfClosingElement JsxText KeywordArgument
        KeywordPattern KeywordSeparator LabeledStatement Lambda LexicalDeclaration LineContinuation List
        ListComprehension ListLiteral ListPattern ListSplat ListSplatPattern LiteralType LookupType
        MatchConditionalExpression MatchDefaultExpression MatchExpression MatchStatement MemberAccessExpression
        MemberCallExpression MemberExpression MemberType MetaProperty MethodDeclaration MethodDefinition
        MethodSignature Module Name NamedExpression NamedType NamespaceDefinition NamespaceExport NamespaceImport
        NamespaceName NamespaceUseClause NamespaceUseDeclaration NestedIdentifier NestedTypeIdentifier NewExpression
        NonNullExpression None NonlocalStatement NotOperator Nowdoc Null NullsafeMemberAccessExpression
        NullsafeMemberCallExpression Number Object ObjectAssignmentPattern ObjectCreationExpression ObjectPattern
        ObjectType OverrideModifier Pair PairPattern ParenthesizedExpression ParenthesizedType PassStatement
        PatternList PredefinedType PrimitiveType PropertyDeclaration PropertyElement PropertyHookList
        PropertyIdentifier PropertyPromotionParameter PropertySignature PublicFieldDefinition QualifiedName
        RaiseStatement ReadonlyModifier ReadonlyType ReferenceAssignmentExpression Regex RelativeImport RelativeName
        RelativeScope RequireExpression RequireOnceExpression RestPattern ReturnStatement SatisfiesExpression
        ScopedCallExpression ScopedPropertyAccessExpression SequenceExpression Set SetComprehension
        ShorthandPropertyIdentifier ShorthandPropertyIdentifierPattern Slice SplatPattern SpreadElement
        StatementBlock StaticModifier StaticVariableDeclaration String StringContent Subscript SubscriptExpression
        Super SwitchStatement TemplateString TemplateSubstitution TernaryExpression TextInterpolation This
        ThrowExpression ThrowStatement TraitDeclaration True TryStatement Tuple TuplePattern Type
        TypeAliasDeclaration TypeAliasStatement TypeAnnotation TypeAssertion TypeIdentifier TypeParameter TypeQuery
        TypedDefaultParameter TypedParameter UnaryExpression UnaryOpExpression UnaryOperator Undefined UnionPattern
        UnionType UpdateExpression UseDeclaration VariableDeclaration VariableDeclarator VariableName
        VariadicParameter VariadicPlaceholder VariadicUnpacking VisibilityModifier WhileStatement WildcardImport
        WithClause WithStatement Yield YieldExpression
    }
}

grammar_names! {
    Role {
        Other;
        Alias Alternative Arguments Attribute Attributes Body Condition Consequence Constructor Declaration
        DefaultValue Definition Expression Function Guard Increment Index Initialize Initializer Key Left ModuleName
        Name Object Parameter Parameters Pattern Property ReturnType Right Source Subject Subscript Superclasses
        Type TypeArguments TypeParameters Update Value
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
