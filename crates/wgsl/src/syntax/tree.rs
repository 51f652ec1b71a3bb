//! The syntax tree of one module.
//!
//! Nodes live in flat vectors and refer to each other by index. Expressions are stored in source order, each after
//! its operands, so all those of a declaration, a scope or a loop form one [`List`].

use std::ops::Index;

use shadewright_source::{Interner, Name, Span};

use super::id::{Id, List};
use crate::words::{
    AttributeName, BuiltinValue, DepthMode, Extension, Interpolation, LanguageFeature, Sampling, Severity,
};

macro_rules! tree {
    ($($(#[$about:meta])* $field:ident: $node:ty,)*) => {
        /// One module. Index it with an [`Id`], a [`List`] or a [`Name`].
        #[derive(Default)]
        pub struct Tree {
            /// The spellings of names.
            pub names: Interner,
            $($(#[$about])* pub $field: Vec<$node>,)*
        }

        $(
            impl Index<Id<$node>> for Tree {
                type Output = $node;

                #[inline]
                fn index(&self, id: Id<$node>) -> &$node {
                    &self.$field[id.index()]
                }
            }

            impl Index<List<$node>> for Tree {
                type Output = [$node];

                #[inline]
                fn index(&self, list: List<$node>) -> &[$node] {
                    &self.$field[list.range()]
                }
            }
        )*
    };
}

tree! {
    /// The directives, in order.
    directives: Directive,
    /// The module-scope declarations and assertions, in order.
    globals: Global,
    /// The members of all structures.
    members: Member,
    /// Every parameter and function-scope declaration, in order.
    locals: Local,
    /// For each scope inside a function, the expressions written in it.
    scopes: Scope,
    /// Every attribute.
    attributes: Attribute,
    /// Every brace-enclosed list of statements.
    blocks: Block,
    /// Every statement.
    statements: Statement,
    /// The `if` and `else if` clauses of all `if` statements.
    clauses: Clause,
    /// The clauses of all `switch` statements.
    cases: Case,
    /// The selectors of all `switch` clauses.
    selectors: Selector,
    /// Every `loop`, `for` and `while`.
    loops: Loop,
    /// Every expression, type specifiers included.
    exprs: Expr,
    /// The items of all argument lists and template lists.
    arguments: ExprId,
}

impl Tree {
    /// Room for what so many bytes of text usually hold, so that few vectors ever grow.
    pub(super) fn with_room_for(bytes: usize) -> Self {
        fn room<T>(nodes: usize) -> Vec<T> {
            Vec::with_capacity(nodes + 16)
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
            arguments: room(bytes / 24),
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

/// The id of an expression.
pub type ExprId = Id<Expr>;
/// The id of a module-scope declaration.
pub type GlobalId = Id<Global>;
/// The id of a parameter or function-scope declaration.
pub type LocalId = Id<Local>;

/// A name where it is declared.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// One item of an `enable` or `requires` directive, or a `diagnostic` directive.
#[derive(Clone, Copy, Debug)]
pub struct Directive {
    pub kind: DirectiveKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DirectiveKind {
    Enable(Extension),
    Requires(LanguageFeature),
    Diagnostic(Filter),
}

/// A diagnostic control: `(severity, category.rule)`.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    pub severity: Severity,
    pub category: Option<Name>,
    pub rule: Name,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: AttributeName,
    pub arguments: AttributeArguments,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AttributeArguments {
    /// As many as the attribute takes, which may be none.
    Expressions(List<ExprId>),
    Builtin(BuiltinValue, Option<DepthMode>),
    Interpolate(Interpolation, Option<Sampling>),
    Diagnostic(Filter),
}

/// A module-scope declaration or assertion.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub kind: GlobalKind,
    pub attributes: List<Attribute>,
    /// All the expressions written in it.
    pub exprs: List<Expr>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum GlobalKind {
    Value(Declaration),
    Alias(Ident, ExprId),
    Struct(Ident, List<Member>),
    Function(Function),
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
    pub kind: DeclarationKind,
    pub ident: Ident,
    pub ty: Option<ExprId>,
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var { space: Option<ExprId>, access: Option<ExprId> },
    Let,
    Const,
    Override,
    Parameter(List<Attribute>),
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub attributes: List<Attribute>,
    pub ident: Ident,
    pub ty: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub ident: Ident,
    pub parameters: List<Local>,
    /// The parameters, then everything declared in the body.
    pub locals: List<Local>,
    pub result_attributes: List<Attribute>,
    pub result: Option<ExprId>,
    pub body: Id<Block>,
}

/// A parameter or function-scope declaration.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub declaration: Declaration,
    pub scope: Id<Scope>,
    /// The first expression that can see it.
    pub visible_from: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub exprs: List<Expr>,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub attributes: List<Attribute>,
    pub statements: List<Statement>,
    /// From the opening brace to the closing one.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub attributes: List<Attribute>,
    /// Includes a final semicolon, except in the header of a `for`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Block(Id<Block>),
    Declare(LocalId),
    /// `target = value`, or with an operator `target += value`.
    Assign {
        target: ExprId,
        op: Option<BinaryOp>,
        value: ExprId,
    },
    /// `_ = value`
    Phony(ExprId),
    /// `target++` (`Add`) or `target--` (`Subtract`).
    Step {
        target: ExprId,
        op: BinaryOp,
    },
    Call(ExprId),
    If {
        clauses: List<Clause>,
        otherwise: Option<Id<Block>>,
    },
    Switch {
        selector: ExprId,
        body_attributes: List<Attribute>,
        cases: List<Case>,
    },
    Loop(Id<Loop>),
    Return(Option<ExprId>),
    Break,
    BreakIf(ExprId),
    Continue,
    Discard,
    ConstAssert(ExprId),
}

/// `if condition body`, or `else if condition body`.
#[derive(Clone, Copy, Debug)]
pub struct Clause {
    pub condition: ExprId,
    pub body: Id<Block>,
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub selectors: List<Selector>,
    pub body: Id<Block>,
}

#[derive(Clone, Copy, Debug)]
pub struct Selector {
    /// `None` for `default`.
    pub value: Option<ExprId>,
    pub span: Span,
}

/// `loop` has a body and perhaps `continuing`; `while` a condition and a body; `for` anything but `continuing`.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub initializer: Option<Id<Statement>>,
    pub condition: Option<ExprId>,
    pub update: Option<Id<Statement>>,
    /// For a `loop`, its span covers `continuing` too.
    pub body: Id<Block>,
    pub continuing: Option<Id<Block>>,
    /// The expressions that each iteration may evaluate.
    pub exprs: List<Expr>,
}

/// Parentheses have no node: the span of `(a + b) * c` includes them, that of `a + b` does not.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// The bits of the value, in the literal's own format, as two halves (the low one first).
    Literal(LiteralType, [u32; 2]),
    /// A name and its template list.
    Ident(Name, List<ExprId>),
    /// The callee is an `Ident`.
    Call(ExprId, List<ExprId>),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Index(ExprId, ExprId),
    /// A member of a structure, or a swizzle.
    Member(ExprId, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralType {
    Bool,
    AbstractInt,
    AbstractFloat,
    I32,
    U32,
    F32,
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
