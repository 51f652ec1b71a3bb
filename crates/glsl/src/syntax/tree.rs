//! The syntax tree: flat, and free of meaning. Operands are stored before the node that uses them.

use shadewright_eval::Scalar;
use shadewright_source::{Arena, List, Name, Pool, Span, define_id};

use crate::preprocess::Kind;
use crate::qualifiers::{Flags, Precision, Storage};
use crate::types::{Family, Type};

define_id! { /// An expression in [`Tree::exprs`].
pub struct ExprId; }
define_id! { /// A statement in [`Tree::stmts`].
pub struct StmtId; }
define_id! { /// A declaration in [`Tree::decls`].
pub struct DeclId; }
define_id! { pub struct SpecifierId; }

/// One input as it was written. A node refers to others by an id into an arena, or by a list in a pool.
#[derive(Default)]
pub struct Tree {
    /// The declarations at global scope, in order.
    pub items: Vec<DeclId>,
    /// Every expression.
    pub exprs: Arena<ExprId, Expr>,
    /// Every statement.
    pub stmts: Arena<StmtId, Stmt>,
    /// Every declaration, those of members and parameters included.
    pub decls: Arena<DeclId, Decl>,
    /// Every type that is written.
    pub specifiers: Arena<SpecifierId, Specifier>,
    /// The arguments of calls, and the items of initializer lists.
    pub expr_lists: Pool<ExprId>,
    /// The contents of braces.
    pub stmt_lists: Pool<StmtId>,
    /// Members and parameters.
    pub decl_lists: Pool<DeclId>,
    /// The names that a declaration declares, each with its lengths and initializer.
    pub declarators: Pool<Declarator>,
    /// What comes before a declaration's type, in the order written.
    pub qualifiers: Pool<Qualifier>,
    pub(crate) arguments: Pool<Argument>,
    pub(crate) dimensions: Pool<Dimension>,
    /// The conditions and bodies of each `if` and its `else if`s.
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

/// The forms of an expression. Parentheses leave no trace.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// Stands where an expression could not be read.
    Error,
    /// A variable, a function or a structure type: the parser cannot tell.
    Name(Name),
    /// The low and high words of its bits.
    Literal(Scalar, [u32; 2]),
    /// A string literal, without its quotes and escapes.
    String(Name),
    /// `-a`, `+a`, `!a`, `~a`, `++a` or `--a`.
    Prefix(Sign, ExprId),
    /// `a++` or `a--`.
    Postfix(Sign, ExprId),
    /// Any binary operator, `,` included.
    Binary(Sign, ExprId, ExprId),
    /// `=` or a compound assignment.
    Assign(Sign, ExprId, ExprId),
    /// `a ? b : c`.
    Conditional(ExprId, ExprId, ExprId),
    /// Without an index, it can only be part of a constructor's type.
    Index(ExprId, Option<ExprId>),
    /// A member, a swizzle, or the name of a method.
    Field(ExprId, Identifier),
    /// A function call, a constructor or `.length()`.
    Call(ExprId, List<ExprId>),
    /// `(type) a`, from `GL_NV_explicit_typecast`.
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

/// A type as it is written.
#[derive(Clone, Copy, Debug)]
pub struct Specifier {
    pub base: Base,
    /// Outermost first.
    pub dimensions: List<Dimension>,
    pub span: Span,
}

/// A type without its array dimensions.
#[derive(Clone, Copy, Debug)]
pub enum Base {
    /// One that a keyword names.
    BuiltIn(Type),
    /// A structure or a buffer reference, by its name.
    Named(Name),
    /// The definition of a structure: its name, if it has one, and its members.
    Struct(Option<Identifier>, List<DeclId>),
    /// A type such as `coopmat<...>`: its family, the components that its keyword implies, and its parameters.
    Generic(Family, Option<Scalar>, Option<List<ExprId>>),
    /// `spirv_type(...)`.
    Spirv(List<Argument>),
}

#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    pub kind: QualifierKind,
    pub span: Span,
}

/// One qualifier as it is written.
#[derive(Clone, Copy, Debug)]
pub enum QualifierKind {
    /// `in`, `uniform`, `const` and so on.
    Storage(Storage),
    /// A keyword that is only there or not, such as `flat` or `readonly`.
    Flag(Flags),
    /// `lowp`, `mediump` or `highp`.
    Precision(Precision),
    /// `layout(...)`.
    Layout(List<Argument>),
    /// One of `GL_EXT_spirv_intrinsics`, such as `spirv_decorate(...)`.
    Spirv(SpirvQualifier, List<Argument>),
    /// `subroutine`, which is read only to be refused.
    Subroutine,
}

/// The qualifiers of `GL_EXT_spirv_intrinsics`, each without its `spirv_`.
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

/// `name[2] = value`: one of the variables of a declaration.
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

/// The forms of a declaration, after its qualifiers.
#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// Variables, members or a parameter. With no declarator it only names or defines a type.
    Variables(SpecifierId, List<Declarator>),
    /// Only a block inside a heap may lack a name.
    Block {
        /// The name before the braces, by which the host and other stages know the block.
        name: Option<Identifier>,
        /// What is in the braces.
        members: List<DeclId>,
        /// The name after the braces, if there is one.
        instance: List<Declarator>,
    },
    /// Qualifiers for earlier variables; with none, for the defaults or the stage.
    Qualifiers(List<Declarator>),
    /// `precision highp float;`
    Precision(Precision, SpecifierId),
    /// A function, with its body unless this is a prototype.
    Function(Signature, Option<StmtId>),
}

/// The head of a function.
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

/// The forms of a statement.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    /// Stands where a statement could not be read.
    Error,
    /// A lone `;`.
    Empty,
    /// An expression and its `;`.
    Expr(ExprId),
    /// A declaration inside a function.
    Decl(DeclId),
    /// Statements in braces.
    Block(List<StmtId>),
    /// An `if` and its `else if`s, then the last `else`.
    If(List<Arm>, Option<StmtId>),
    /// The condition is an expression or a declaration. `while` has neither `init` nor `step`.
    Loop {
        /// What comes before the first `;` of a `for`.
        init: Option<StmtId>,
        /// Without one, the loop ends only by a jump.
        condition: Option<StmtId>,
        /// What runs after each round.
        step: Option<ExprId>,
        /// What is repeated.
        body: StmtId,
    },
    /// The body, then the condition.
    DoWhile(StmtId, ExprId),
    /// The labels are among the statements.
    Switch(ExprId, List<StmtId>),
    /// `default` has no value.
    Case(Option<ExprId>),
    /// A statement after `[[unroll]]` or the like.
    Attributed(List<Argument>, StmtId),
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `return`, with its value if it has one.
    Return(Option<ExprId>),
    /// `discard` and its kin.
    Jump(Jump),
}

/// One `if (condition) body`.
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
