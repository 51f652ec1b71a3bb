//! The syntax tree: flat, and free of meaning. Operands are stored before the node that uses them.

use shadewright_eval::Scalar;
use shadewright_source::{Arena, List, Name, Pool, Span, define_id};

use crate::preprocess::Kind;
use crate::qualifiers::{Flags, Precision, Storage};
use crate::types::{Family, Type};

define_id! { pub struct ExprId; }
define_id! { pub struct StmtId; }
define_id! { pub struct DeclId; }
define_id! { pub struct SpecifierId; }

#[derive(Default)]
pub struct Tree {
    pub items: Vec<DeclId>,
    pub exprs: Arena<ExprId, Expr>,
    pub stmts: Arena<StmtId, Stmt>,
    pub decls: Arena<DeclId, Decl>,
    pub specifiers: Arena<SpecifierId, Specifier>,
    pub expr_lists: Pool<ExprId>,
    pub stmt_lists: Pool<StmtId>,
    pub decl_lists: Pool<DeclId>,
    pub declarators: Pool<Declarator>,
    pub qualifiers: Pool<Qualifier>,
    pub arguments: Pool<Argument>,
    pub dimensions: Pool<Dimension>,
    pub arms: Pool<Arm>,
}

#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// An operator's token, and where it starts.
#[derive(Clone, Copy, Debug)]
pub struct Sign {
    pub kind: Kind,
    pub at: u32,
}

impl Sign {
    pub fn span(self) -> Span {
        Span::new(self.at, self.at + self.kind.text().len() as u32)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Error,
    Name(Name),
    /// The low and high words of its bits.
    Literal(Scalar, [u32; 2]),
    String(Name),
    Prefix(Sign, ExprId),
    Postfix(Sign, ExprId),
    /// Any binary operator, `,` included.
    Binary(Sign, ExprId, ExprId),
    /// `=` or a compound assignment.
    Assign(Sign, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    /// Without an index, it can only be part of a constructor's type.
    Index(ExprId, Option<ExprId>),
    Field(ExprId, Identifier),
    /// A function call, a constructor or `.length()`.
    Call(ExprId, List<ExprId>),
    Cast(SpecifierId, ExprId),
    /// What a constructor makes, or a type as the argument of another.
    Type(SpecifierId),
    /// The keyword `nonuniformEXT`, used as a function.
    NonUniform,
    /// An initializer list; or a list in brackets, in a SPIR-V intrinsic.
    List(List<ExprId>),
}

/// `name`, `name = value`, `name(value)` or `value`: an item of a layout, an attribute or an intrinsic.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Option<ExprId>,
    pub span: Span,
}

/// One pair of brackets in a type.
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    pub length: Option<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Specifier {
    pub base: Base,
    /// Outermost first.
    pub dimensions: List<Dimension>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Base {
    BuiltIn(Type),
    Named(Name),
    Struct(Option<Identifier>, List<DeclId>),
    Generic(Family, Option<Scalar>, Option<List<ExprId>>),
    Spirv(List<Argument>),
}

#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    pub kind: QualifierKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum QualifierKind {
    Storage(Storage),
    Flag(Flags),
    Precision(Precision),
    Layout(List<Argument>),
    Spirv(SpirvQualifier, List<Argument>),
    Subroutine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirvQualifier {
    Instruction,
    ExecutionMode,
    ExecutionModeId,
    StorageClass,
    Decorate,
    DecorateId,
    DecorateString,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub name: Identifier,
    pub dimensions: List<Dimension>,
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    pub qualifiers: List<Qualifier>,
    /// The number of tokens before it, which says which `#extension` directives are in force.
    pub position: u32,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// Variables, members or a parameter. With no declarator it only names or defines a type.
    Variables(SpecifierId, List<Declarator>),
    /// Only a block inside a heap may lack a name.
    Block {
        name: Option<Identifier>,
        members: List<DeclId>,
        instance: List<Declarator>,
    },
    /// Qualifiers for earlier variables; with none, for the defaults or the stage.
    Qualifiers(List<Declarator>),
    Precision(Precision, SpecifierId),
    Function(Signature, Option<StmtId>),
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub result: SpecifierId,
    pub name: Identifier,
    pub parameters: List<DeclId>,
    pub attributes: List<Argument>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// As for [`Decl::position`].
    pub position: u32,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    /// Stands where a statement could not be read.
    Error,
    Empty,
    Expr(ExprId),
    Decl(DeclId),
    Block(List<StmtId>),
    /// An `if` and its `else if`s, then the last `else`.
    If(List<Arm>, Option<StmtId>),
    /// The condition is an expression or a declaration. `while` has neither `init` nor `step`.
    Loop {
        init: Option<StmtId>,
        condition: Option<StmtId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    DoWhile(StmtId, ExprId),
    /// The labels are among the statements.
    Switch(ExprId, List<StmtId>),
    /// `default` has no value.
    Case(Option<ExprId>),
    Attributed(List<Argument>, StmtId),
    Break,
    Continue,
    Return(Option<ExprId>),
    Jump(Jump),
}

#[derive(Clone, Copy, Debug)]
pub struct Arm {
    pub condition: ExprId,
    pub body: StmtId,
}

/// A statement that ends or sidelines the invocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Discard,
    Demote,
    TerminateInvocation,
    TerminateRay,
    IgnoreIntersection,
}
