//! The syntax tree of one module.
//!
//! Nodes live in arenas and refer to each other by id. Expressions are stored in source order, each after
//! its operands, so all those of a declaration, a scope or a loop form one [`List`].

use std::ops::Index;

use shadewright_source::{Arena, Identified, Interner, List, Name, Pool, Span, define_id};

use crate::words::{
    AttributeName, BuiltinValue, DepthMode, Extension, Interpolation, LanguageFeature, Sampling, Severity,
};

/// Declares [`Tree`] from a row for each kind of node: its arena's field, its id and its type.
macro_rules! tree {
    ($($(#[$about:meta])* $field:ident: $id:ident => $node:ident,)*) => {
        /// One module. Index it with an id, a [`List`] or a [`Name`].
        #[derive(Default)]
        pub struct Tree {
            /// The spellings of names.
            pub names: Interner,
            /// The items of all argument lists and template lists.
            pub arguments: Pool<ExprId>,
            $($(#[$about])* pub $field: Arena<$id, $node>,)*
        }

        $(
            define_id! {
                #[doc = concat!("The place of one [`", stringify!($node), "`] in a [`Tree`].")]
                pub struct $id;
            }

            impl Identified for $node {
                type Id = $id;
            }

            impl Index<$id> for Tree {
                type Output = $node;

                #[inline]
                fn index(&self, id: $id) -> &$node {
                    &self.$field[id]
                }
            }

            impl Index<List<$node>> for Tree {
                type Output = [$node];

                #[inline]
                fn index(&self, list: List<$node>) -> &[$node] {
                    &self.$field.values()[list.range()]
                }
            }
        )*
    };
}

tree! {
    /// The directives, in order.
    directives: DirectiveId => Directive,
    /// The module-scope declarations and assertions, in order.
    globals: GlobalId => Global,
    /// The members of all structures.
    members: MemberId => Member,
    /// Every parameter and function-scope declaration, in order.
    locals: LocalId => Local,
    /// For each scope inside a function, the expressions written in it.
    scopes: ScopeId => Scope,
    /// Every attribute.
    attributes: AttributeId => Attribute,
    /// Every brace-enclosed list of statements.
    blocks: BlockId => Block,
    /// Every statement.
    statements: StatementId => Statement,
    /// The `if` and `else if` clauses of all `if` statements.
    clauses: ClauseId => Clause,
    /// The clauses of all `switch` statements.
    cases: CaseId => Case,
    /// The selectors of all `switch` clauses.
    selectors: SelectorId => Selector,
    /// Every `loop`, `for` and `while`.
    loops: LoopId => Loop,
    /// Every expression, type specifiers included.
    exprs: ExprId => Expr,
}

impl Tree {
    /// Room for what so many bytes of text usually hold, so that few vectors ever grow.
    pub(super) fn with_room_for(bytes: usize) -> Self {
        fn room<I, T>(nodes: usize) -> Arena<I, T> {
            Vec::with_capacity(nodes + 16).into()
        }
        Self {
            globals: room(bytes / 512),
            members: room(bytes / 512),
            attributes: room(bytes / 128),
            locals: room(bytes / 96),
            scopes: room(bytes / 192),
            blocks: room(bytes / 192),
            statements: room(bytes / 48),
            exprs: room(bytes / 6),
            arguments: Pool::with_capacity(bytes / 24 + 16),
            ..Self::default()
        }
    }

    /// The template list of an identifier; nothing for any other expression.
    pub(crate) fn template_list(&self, ident: ExprId) -> List<ExprId> {
        if let ExprKind::Ident(_, list) = self[ident].kind { list } else { List::EMPTY }
    }

    /// The name in an identifier; nothing for any other expression.
    pub(crate) fn spelling(&self, ident: ExprId) -> &str {
        if let ExprKind::Ident(name, _) = self[ident].kind { &self[name] } else { "" }
    }

    /// The identifier that a call calls.
    pub(crate) fn callee(&self, call: ExprId) -> ExprId {
        let ExprKind::Call(callee, _) = self[call].kind else { unreachable!("the caller saw a call") };
        callee
    }

    /// What is left of an expression without its members, swizzles and indices.
    pub(crate) fn without_accessors(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Member(base, _) | ExprKind::Index(base, _) = self[expr].kind {
            expr = base;
        }
        expr
    }
}

impl Index<Name> for Tree {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.names[name]
    }
}

impl Index<List<ExprId>> for Tree {
    type Output = [ExprId];

    #[inline]
    fn index(&self, list: List<ExprId>) -> &[ExprId] {
        &self.arguments[list]
    }
}

/// A name where it is declared.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    /// Its spelling.
    pub name: Name,
    /// Where it is.
    pub span: Span,
}

/// One item of an `enable` or `requires` directive, or a `diagnostic` directive.
#[derive(Clone, Copy, Debug)]
pub struct Directive {
    /// What it asks for.
    pub kind: DirectiveKind,
    /// The item, or the whole `diagnostic` directive.
    pub span: Span,
}

/// What a [`Directive`] asks for.
#[derive(Clone, Copy, Debug)]
pub enum DirectiveKind {
    /// An item of `enable`.
    Enable(Extension),
    /// An item of `requires`.
    Requires(LanguageFeature),
    /// `diagnostic(...)`, for the whole module.
    Diagnostic(Filter),
}

/// A diagnostic control: `(severity, category.rule)`.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    /// How the rule is to be reported.
    pub severity: Severity,
    /// The name before the dot, if there is one.
    pub category: Option<Name>,
    /// The last name.
    pub rule: Name,
}

/// `@name(arguments)`
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    /// Which attribute it is.
    pub name: AttributeName,
    /// What is in its parentheses.
    pub arguments: AttributeArguments,
    /// From the `@` to its end.
    pub span: Span,
}

/// The arguments of an [`Attribute`]. Some attributes take words instead of expressions.
#[derive(Clone, Copy, Debug)]
pub enum AttributeArguments {
    /// As many as the attribute takes, which may be none.
    Expressions(List<ExprId>),
    /// Those of `@builtin`.
    Builtin(BuiltinValue, Option<DepthMode>),
    /// Those of `@interpolate`.
    Interpolate(Interpolation, Option<Sampling>),
    /// Those of `@diagnostic`.
    Diagnostic(Filter),
}

/// A module-scope declaration or assertion.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// What it declares.
    pub kind: GlobalKind,
    /// The attributes before it.
    pub attributes: List<Attribute>,
    /// All the expressions written in it.
    pub exprs: List<Expr>,
    /// All of it, with its attributes.
    pub span: Span,
}

/// What a [`Global`] is.
#[derive(Clone, Copy, Debug)]
pub enum GlobalKind {
    /// `var`, `const` or `override`.
    Value(Declaration),
    /// `alias name = type;`
    Alias(Ident, ExprId),
    /// `struct name { members }`
    Struct(Ident, List<Member>),
    /// `fn`
    Function(Function),
    /// `const_assert condition;`
    ConstAssert(ExprId),
}

impl Global {
    /// The name that it declares.
    pub fn ident(&self) -> Option<Ident> {
        match self.kind {
            GlobalKind::Value(Declaration { ident, .. })
            | GlobalKind::Alias(ident, _)
            | GlobalKind::Struct(ident, _)
            | GlobalKind::Function(Function { ident, .. }) => Some(ident),
            GlobalKind::ConstAssert(_) => None,
        }
    }
}

/// A variable, a value or a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// Its keyword.
    pub kind: DeclarationKind,
    /// The name that it declares.
    pub ident: Ident,
    /// The type after the colon.
    pub ty: Option<ExprId>,
    /// The expression after the `=`.
    pub initializer: Option<ExprId>,
}

/// The keyword of a [`Declaration`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    /// `var<space, access>`
    Var {
        /// The address space, if it is written.
        space: Option<ExprId>,
        /// The access mode, if it is written.
        access: Option<ExprId>,
    },
    /// `let`
    Let,
    /// `const`
    Const,
    /// `override`
    Override,
    /// A parameter, which has attributes instead of a keyword.
    Parameter(List<Attribute>),
}

/// A member of a structure.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The attributes before it.
    pub attributes: List<Attribute>,
    /// Its name.
    pub ident: Ident,
    /// Its type.
    pub ty: ExprId,
}

/// `fn name(parameters) -> result body`
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Its name.
    pub ident: Ident,
    /// Its parameters, in order.
    pub parameters: List<Local>,
    /// The parameters, then everything declared in the body.
    pub locals: List<Local>,
    /// The attributes after the arrow.
    pub result_attributes: List<Attribute>,
    /// The type after the arrow.
    pub result: Option<ExprId>,
    /// Its statements.
    pub body: BlockId,
}

/// A parameter or function-scope declaration.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    /// What it declares.
    pub declaration: Declaration,
    /// The scope whose end hides it.
    pub scope: ScopeId,
    /// The first expression that can see it.
    pub visible_from: ExprId,
}

/// A stretch of a function in which a name can be declared once.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// The expressions written in it, those of inner scopes included.
    pub exprs: List<Expr>,
}

/// Statements between braces.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The attributes before the opening brace.
    pub attributes: List<Attribute>,
    /// Its own statements, without those of inner blocks.
    pub statements: List<Statement>,
    /// From the opening brace to the closing one.
    pub span: Span,
}

/// A statement. An empty one has no node.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    /// What it does.
    pub kind: StatementKind,
    /// The attributes before it.
    pub attributes: List<Attribute>,
    /// Includes a final semicolon, except in the header of a `for`.
    pub span: Span,
}

/// What a [`Statement`] is.
#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    /// `{ ... }`
    Block(BlockId),
    /// `var`, `let` or `const`.
    Declare(LocalId),
    /// `target = value`, or with an operator `target += value`.
    Assign {
        /// The reference that is written.
        target: ExprId,
        /// The operator.
        op: Option<BinaryOp>,
        /// What is on the right.
        value: ExprId,
    },
    /// `_ = value`
    Phony(ExprId),
    /// `target++` (`Add`) or `target--` (`Subtract`).
    Step {
        /// The reference that is written.
        target: ExprId,
        /// The operator.
        op: BinaryOp,
    },
    /// A call, whose result is not used.
    Call(ExprId),
    /// `if`, with all its `else` clauses.
    If {
        /// The `if`, then each `else if`.
        clauses: List<Clause>,
        /// The last `else`.
        otherwise: Option<BlockId>,
    },
    /// `switch selector { cases }`
    Switch {
        /// The value that is compared.
        selector: ExprId,
        /// The attributes before the opening brace.
        body_attributes: List<Attribute>,
        /// The clauses, in order.
        cases: List<Case>,
    },
    /// `loop`, `for` or `while`.
    Loop(LoopId),
    /// `return`, with its value.
    Return(Option<ExprId>),
    /// `break`
    Break,
    /// `break if condition`
    BreakIf(ExprId),
    /// `continue`
    Continue,
    /// `discard`
    Discard,
    /// `const_assert condition`
    ConstAssert(ExprId),
}

/// `if condition body`, or `else if condition body`.
#[derive(Clone, Copy, Debug)]
pub struct Clause {
    /// What is tested.
    pub condition: ExprId,
    /// What runs if that is true.
    pub body: BlockId,
}

/// A `case` or `default` clause of a `switch`.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The values that choose it.
    pub selectors: List<Selector>,
    /// What runs then.
    pub body: BlockId,
}

/// One of the values of a [`Case`].
#[derive(Clone, Copy, Debug)]
pub struct Selector {
    /// `None` for `default`.
    pub value: Option<ExprId>,
    /// Where it is.
    pub span: Span,
}

/// `loop` has a body and perhaps `continuing`; `while` a condition and a body; `for` anything but `continuing`.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// What runs once, first.
    pub initializer: Option<StatementId>,
    /// What is tested before each iteration.
    pub condition: Option<ExprId>,
    /// What a `for` runs after each iteration.
    pub update: Option<StatementId>,
    /// For a `loop`, its span covers `continuing` too.
    pub body: BlockId,
    /// What a `loop` runs after each iteration.
    pub continuing: Option<BlockId>,
    /// The expressions that each iteration may evaluate.
    pub exprs: List<Expr>,
}

/// Parentheses have no node: the span of `(a + b) * c` includes them, that of `a + b` does not.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// Where it is.
    pub span: Span,
}

/// What an [`Expr`] is. A type is written as an expression too.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// The bits of the value, in the literal's own format, as two halves (the low one first).
    Literal(LiteralType, [u32; 2]),
    /// A name and its template list.
    Ident(Name, List<ExprId>),
    /// The callee is an `Ident`.
    Call(ExprId, List<ExprId>),
    /// An operator and its operand.
    Unary(UnaryOp, ExprId),
    /// An operator and its left and right operands.
    Binary(BinaryOp, ExprId, ExprId),
    /// `base[index]`
    Index(ExprId, ExprId),
    /// A member of a structure, or a swizzle.
    Member(ExprId, Name),
}

/// The type that a literal's form and suffix give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralType {
    /// `true`
    Bool,
    /// `1`
    AbstractInt,
    /// `1.0`
    AbstractFloat,
    /// `1i`
    I32,
    /// `1u`
    U32,
    /// `1f`
    F32,
    /// `1h`
    F16,
}

crate::words::words! {
    /// A prefix operator.
    UnaryOp { Negate = "-", Not = "!", Complement = "~", Indirection = "*", AddressOf = "&" }
}

crate::words::words! {
    /// An infix operator.
    BinaryOp {
        Add = "+", Subtract = "-", Multiply = "*", Divide = "/", Remainder = "%",
        And = "&", Or = "|", Xor = "^", ShiftLeft = "<<", ShiftRight = ">>",
        Equal = "==", NotEqual = "!=", Less = "<", LessEqual = "<=", Greater = ">", GreaterEqual = ">=",
        LogicalAnd = "&&", LogicalOr = "||",
    }
}

impl BinaryOp {
    /// Whether it is one of the six relational operators.
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual)
    }
}

const _: () = assert!(size_of::<Expr>() == 24);
