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
        AbstractClassDeclaration AbstractMethodSignature AccessibilityModifier AmbientDeclaration ArgumentList
        Arguments Array ArrayPattern ArrayType ArrowFunction AsExpression AssignmentExpression AssignmentPattern
        AugmentedAssignmentExpression AwaitExpression BinaryExpression BinaryOperator Block Boolean BreakStatement
        CallExpression CatchClause Class ClassDeclaration ClassHeritage ClassStaticBlock ColonBlock Comment
        CompoundStatement ComputedPropertyName ConcatenatedString ContinueStatement Decorator DoStatement DottedName
        ElseClause EncapsedString EnumDeclaration ExportClause ExportSpecifier ExportStatement ExpressionStatement
        ExtendsClause ExtendsTypeClause False FinallyClause ForInStatement ForStatement FunctionDeclaration
        FunctionExpression FunctionSignature GeneratorFunction GeneratorFunctionDeclaration GenericType HtmlComment
        Identifier IfStatement ImplementsClause Import ImportAlias ImportClause ImportRequireClause ImportSpecifier
        ImportStatement InstantiationExpression InterfaceDeclaration InternalModule IntersectionType
        JsxClosingElement JsxOpeningElement JsxSelfClosingElement JsxText LabeledStatement LexicalDeclaration
        LineContinuation LiteralType LookupType MemberExpression MetaProperty MethodDefinition MethodSignature
        Module NamedType NamespaceExport NamespaceImport NamespaceName NestedIdentifier NestedTypeIdentifier
        NewExpression NonNullExpression Nowdoc Null Number Object ObjectAssignmentPattern ObjectPattern ObjectType
        OverrideModifier Pair PairPattern ParenthesizedExpression ParenthesizedType PredefinedType
        PropertyIdentifier PropertySignature PublicFieldDefinition QualifiedName ReadonlyType Regex RelativeImport
        RelativeName RestPattern ReturnStatement SatisfiesExpression SequenceExpression ShorthandPropertyIdentifier
        ShorthandPropertyIdentifierPattern SpreadElement StatementBlock String StringContent SubscriptExpression
        Super SwitchStatement TemplateString TemplateSubstitution TernaryExpression TextInterpolation This
        ThrowStatement True TryStatement TypeAliasDeclaration TypeAnnotation TypeAssertion TypeIdentifier TypeQuery
        UnaryExpression Undefined UnionType UpdateExpression VariableDeclaration VariableDeclarator VariableName
        VisibilityModifier WhileStatement WithStatement YieldExpression
    }
}

grammar_names! {
    Role {
        Other;
        Alternative Arguments Attribute Body Condition Consequence Constructor Declaration Function Increment Index
        Initializer Key Left Name Object Parameter Parameters Pattern Property ReturnType Right Source Type
        TypeArguments TypeParameters Value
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
