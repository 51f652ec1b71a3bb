//! One stage's checked program: what the checker makes from its files, and the emitter reads.
//!
//! Every conversion is explicit, every name and overload is resolved, and every constant is folded.
//!
//! A node comes after its operands, so a loop over the nodes meets operands first.

use shadewright_builder::{Operator, Swizzle};
use shadewright_source::{Arena, FileId, List, Name, Pool, Span, define_id};
use shadewright_spirv::{BuiltIn, FunctionControl, LoopControl, SelectionControl};

use crate::dialect::Dialect;
use crate::preprocess::Pragmas;
use crate::qualifiers::{Intrinsic, Layout, Precision, Qualifiers};
use crate::syntax::Jump;
use crate::tables::OverloadId;
use crate::types::{Type, Types};

define_id! { /// An expression in [`Program::nodes`].
pub struct NodeId; }
define_id! { pub struct StatementId; }
define_id! { pub struct VariableId; }
define_id! { pub struct FunctionId; }
define_id! {
    /// Where a constant's scalars start in [`Program::scalars`]. Its type says how many there are.
    pub struct ValueId;
}

/// All that the files of one stage declare. Its parts refer to one another by ids into its arenas.
pub struct Program {
    /// With every extension that any of the files turned on.
    pub dialect: Dialect,
    /// The inputs that were checked into it, in order.
    pub(crate) files: Vec<FileId>,
    /// Those of any of its files.
    pub(crate) pragmas: Pragmas,
    pub(crate) types: Types,
    /// Every expression, in no particular function. The first is [`NodeId::ERROR`].
    pub nodes: Arena<NodeId, Node>,
    pub(crate) node_lists: Pool<NodeId>,
    /// The bits of all constants, end to end.
    pub(crate) scalars: Vec<u64>,
    pub(crate) statements: Arena<StatementId, Statement>,
    pub(crate) statement_lists: Pool<StatementId>,
    /// The conditions and bodies of each `if` and its `else if`s.
    pub(crate) arms: Pool<(NodeId, StatementId)>,
    pub(crate) clauses: Pool<Clause>,
    /// Globals, locals and parameters, and the built-in variables that the shader names.
    pub variables: Arena<VariableId, Variable>,
    /// The variables at global scope and the specialization constants, in order.
    pub(crate) globals: Vec<VariableId>,
    /// Each function once, however often it is declared.
    pub functions: Arena<FunctionId, Function>,
    /// The latest function of each name; see [`Function::earlier`].
    pub(crate) overloads: Arena<Name, Option<FunctionId>>,
    /// What global initializers call.
    pub(crate) initializer_calls: Vec<FunctionId>,
    /// Each place where code names a texture, or with automatic bindings any resource.
    pub(crate) resource_uses: Vec<ResourceUse>,
    /// The textures that are combined with a `samplerShadow`, and their types as depth images.
    pub(crate) comparisons: rustc_hash::FxHashMap<NodeId, Type>,
    /// What `layout(...) in;` and its kin say of the whole stage.
    pub(crate) layout: Layout,
    /// The stride of each transform feedback buffer that states one.
    pub(crate) xfb_strides: Vec<(u32, u32)>,
    pub(crate) xfb_extents: Vec<Capture>,
    /// Whether any `xfb_` qualifier occurs, which makes the stage capture its outputs.
    pub(crate) uses_xfb: bool,
    /// Whether `precise` occurs. If not, the emitter need not trace what feeds it.
    pub(crate) uses_precise: bool,
    /// Whether an unsized `gl_ClipDistance` or `gl_CullDistance` is assigned as a whole.
    pub(crate) copies_distances: bool,
    /// What `GL_EXT_spirv_intrinsics` asks for.
    pub(crate) spirv_extensions: Vec<Name>,
    pub(crate) spirv_capabilities: Vec<u32>,
    pub(crate) spirv_modes: Vec<Intrinsic>,
}

/// A mention of a resource. It counts only if its function turns out to be called.
#[derive(Clone, Copy)]
pub struct ResourceUse {
    /// `None` in a global's initializer.
    pub function: Option<FunctionId>,
    pub variable: VariableId,
    pub node: NodeId,
}

/// The room that an output takes in a transform feedback buffer.
#[derive(Clone, Copy)]
pub struct Capture {
    pub buffer: u32,
    pub end: u64,
    pub alignment: u32,
}

impl Program {
    /// The stride that a transform feedback buffer states, if it does.
    pub(crate) fn xfb_stride(&self, buffer: u32) -> Option<u32> {
        self.xfb_strides.iter().find(|&&(own, _)| own == buffer).map(|&(_, stride)| stride)
    }
    pub(crate) fn new(dialect: Dialect) -> Self {
        let error = Node {
            kind: NodeKind::Error,
            ty: Type::Error,
            span: Span::default(),
            value: None,
            traits: Traits::empty(),
            precision: Precision::None,
        };
        Self {
            dialect,
            files: Vec::new(),
            pragmas: Pragmas::empty(),
            types: Types::default(),
            nodes: vec![error].into(),
            node_lists: Pool::default(),
            scalars: Vec::new(),
            statements: Arena::default(),
            statement_lists: Pool::default(),
            arms: Pool::default(),
            clauses: Pool::default(),
            variables: Arena::default(),
            globals: Vec::new(),
            functions: Arena::default(),
            overloads: Arena::default(),
            initializer_calls: Vec::new(),
            resource_uses: Vec::new(),
            comparisons: Default::default(),
            layout: Layout::default(),
            xfb_strides: Vec::new(),
            xfb_extents: Vec::new(),
            uses_xfb: false,
            uses_precise: false,
            copies_distances: false,
            spirv_extensions: Vec::new(),
            spirv_capabilities: Vec::new(),
            spirv_modes: Vec::new(),
        }
    }

    /// The scalars of a constant, or the default ones of a specialization constant.
    #[inline]
    pub fn value(&self, node: NodeId) -> Option<&[u64]> {
        let node = &self.nodes[node];
        Some(&self.scalars[shadewright_source::Idx::index(node.value?)..][..self.types.scalars(node.ty) as usize])
    }

    /// The value of an integer or boolean constant that specialization cannot change.
    #[inline]
    pub fn integer(&self, node: NodeId) -> Option<i64> {
        let scalar =
            self.nodes[node].ty.as_scalar().filter(|scalar| !scalar.is_float() && self.nodes[node].is_constant())?;
        Some(scalar.to_i64(self.value(node)?[0]))
    }

    /// The node that a chain of members, indices and swizzles starts from.
    #[inline]
    pub fn root(&self, mut node: NodeId) -> NodeId {
        while let NodeKind::Member(base, _)
        | NodeKind::Index(base, _)
        | NodeKind::Swizzle(base, _)
        | NodeKind::NonUniform(base) = self.nodes[node].kind
        {
            node = base;
        }
        node
    }

    /// The variable that [`Self::root`] is, if it is one.
    pub(crate) fn root_variable(&self, node: NodeId) -> Option<VariableId> {
        if let NodeKind::Variable(variable) = self.nodes[self.root(node)].kind { Some(variable) } else { None }
    }

    /// The ray tracing variable of one of these storages that has a location.
    pub(crate) fn variable_at(&self, storages: [crate::qualifiers::Storage; 2], location: i64) -> Option<VariableId> {
        self.globals.iter().copied().find(|&id| {
            let qualifiers = &self.variables[id].qualifiers;
            storages.contains(&qualifiers.storage)
                && qualifiers.layout.get(crate::qualifiers::Key::Location).map(i64::from) == Some(location)
        })
    }

    /// The nodes that a node is computed from.
    pub fn operands(&self, kind: NodeKind) -> smallvec::SmallVec<[NodeId; 4]> {
        use NodeKind::*;
        match kind {
            Error | Constant | Null | Variable(_) | String(_) | Function(_) => Default::default(),
            Member(a, _)
            | Swizzle(a, _)
            | Dereference(a)
            | Negate(a)
            | Not(a)
            | Convert(a)
            | Length(a)
            | NonUniform(a) => [a][..].into(),
            Index(a, b) | Binary(_, a, b) | Assign(a, b) | Update { target: a, value: b, .. } => [a, b][..].into(),
            Conditional(a, b, c) => [a, b, c][..].into(),
            Construct(list) | Call(_, list) | BuiltIn(_, list) => self.node_lists[list].into(),
        }
    }
}

/// An expression.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// What it does, and to which operands.
    pub kind: NodeKind,
    /// The type of its value.
    pub ty: Type,
    /// Its text; for one from a macro, the macro's invocation.
    pub span: Span,
    /// Set for a constant expression.
    pub value: Option<ValueId>,
    pub(crate) traits: Traits,
    pub(crate) precision: Precision,
}

impl NodeId {
    /// Stands for any expression whose error has been reported.
    pub const ERROR: Self = Self::at(0);
}

impl Node {
    /// Whether the value is known now.
    #[inline]
    pub fn is_constant(&self) -> bool {
        self.value.is_some() && !self.traits.contains(Traits::SPECIALIZED)
    }
}

bitflags::bitflags! {
    /// What is special about an expression.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// The value is only a default.
        const SPECIALIZED = 1;
        /// Reading it needs a closer look: it may be write-only, or an output of a mesh shader.
        const GUARDED = 1 << 1;
        /// It feeds a `precise` variable.
        const PRECISE = 1 << 2;
        /// A `float` literal. The scalar after its value is the name of its text.
        const LITERAL = 1 << 3;
    }
}

/// What an expression does. Its operands have been converted to the types that it takes.
#[derive(Clone, Copy, Debug)]
pub enum NodeKind {
    /// See [`NodeId::ERROR`].
    Error,
    /// A literal, or a table of them, whose value is the node's.
    Constant,
    /// `{}`.
    Null,
    /// The name of a variable or a constant.
    Variable(VariableId),
    /// A structure's or a block's member, by its position.
    Member(NodeId, u32),
    /// An array, a matrix or a vector, then the index.
    Index(NodeId, NodeId),
    /// Some components of a vector.
    Swizzle(NodeId, Swizzle),
    /// The block behind a reference or a descriptor.
    Dereference(NodeId),
    /// Unary `-`.
    Negate(NodeId),
    /// `!` or `~`.
    Not(NodeId),
    /// An operator, then its left and right operands.
    Binary(Binary, NodeId, NodeId),
    /// The three operands of `?:`.
    Conditional(NodeId, NodeId, NodeId),
    /// The target of `=`, then the value.
    Assign(NodeId, NodeId),
    /// A compound assignment, an increment or a decrement.
    Update {
        /// What is done to the old value.
        operator: Binary,
        /// What is read and then written. It is evaluated once.
        target: NodeId,
        /// The right operand; 1 for `++` and `--`.
        value: NodeId,
        /// Whether the result is the value from before, as for `i++`.
        yields_old: bool,
    },
    /// To the node's type, keeping the shape.
    Convert(NodeId),
    /// A value of the node's type from its parts, or from one scalar or one matrix.
    Construct(List<NodeId>),
    /// A call of one of the shader's functions, with every argument.
    Call(FunctionId, List<NodeId>),
    /// A call of one overload of a built-in function.
    BuiltIn(OverloadId, List<NodeId>),
    /// `.length()`, where it is not a constant.
    Length(NodeId),
    /// `nonuniformEXT(...)`.
    NonUniform(NodeId),
    /// A string literal, without its quotes and escapes.
    String(Name),
    /// A function that is passed to a built-in one.
    Function(FunctionId),
}

/// What a binary operator means, once its operands' types are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// Component by component. On a reference, it counts in blocks.
    Each(Operator),
    /// `*`, which is linear-algebraic for matrices.
    Product,
    /// `==` or `!=` on whole values.
    Whole(Operator),
    /// `&&`, which skips its right operand if the left is false.
    And,
    /// `||`, which skips its right operand if the left is true.
    Or,
    /// `,`, whose value is its right operand's.
    Comma,
}

/// A statement that does something at run time, or declares a variable.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

/// What a statement does.
#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Expression(NodeId),
    Declare(VariableId, Option<NodeId>),
    Block(List<StatementId>),
    If(List<(NodeId, StatementId)>, Option<StatementId>, SelectionControl),
    Loop(Loop),
    Switch(NodeId, List<Clause>, SelectionControl),
    Break,
    Continue,
    Return(Option<NodeId>),
    Jump(Jump),
}

/// A `for`, `while` or `do` loop. The declarations of a `for` come before it, in a block with it.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub condition: Option<NodeId>,
    pub step: Option<NodeId>,
    pub body: StatementId,
    pub tests_first: bool,
    pub control: LoopControl,
    /// The constants that go with the bits of `control`.
    pub parameters: List<NodeId>,
}

/// Adjacent labels of a switch, and the statements after them.
#[derive(Clone, Copy, Debug)]
pub struct Clause {
    pub values: List<NodeId>,
    pub is_default: bool,
    pub body: List<StatementId>,
}

/// A variable, a constant, a parameter or a block's instance.
#[derive(Clone, Debug)]
pub struct Variable {
    /// For a block without an instance name, the block's.
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub built_in: Option<BuiltIn>,
    /// For a constant, its value; for a global, what it starts as.
    pub initializer: Option<NodeId>,
    /// For an unsized array, one more than the largest constant index.
    pub implicit_length: u32,
    /// The type of a texture that is first combined with a `samplerShadow`, which SPIR-V marks as a depth image.
    pub compared: Option<Type>,
    pub usage: Usage,
}

impl Variable {
    pub fn new(name: Name, span: Span, ty: Type, qualifiers: Qualifiers) -> Self {
        Self {
            name,
            span,
            ty,
            qualifiers,
            built_in: None,
            initializer: None,
            implicit_length: 0,
            compared: None,
            usage: Usage::empty(),
        }
    }
}

bitflags::bitflags! {
    /// What the shader does with a variable, and how the variable came to be.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Usage: u16 {
        const USED = 1;
        /// Assigned to after its declaration, or passed by address.
        const WRITTEN = 1 << 1;
        /// An output of a mesh shader that the shader reads back.
        const READ_BACK = 1 << 2;
        /// An unsized array that is indexed by a variable, and so stays unsized.
        const RUNTIME_SIZED = 1 << 3;
        const PREDECLARED = 1 << 4;
        const REDECLARED = 1 << 5;
        /// A block without an instance name.
        const ANONYMOUS = 1 << 6;
        /// Declared directly in a switch, where a label may skip its initializer.
        const SKIPPABLE = 1 << 7;
        /// A block that relaxed rules made of loose uniforms.
        const GATHERED = 1 << 8;
    }
}

/// One overload of a function that the shader declares.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub span: Span,
    pub result: Type,
    /// Those of the result.
    pub qualifiers: Qualifiers,
    pub parameters: Vec<VariableId>,
    /// The values of the last parameters, where a call leaves them out.
    pub defaults: Vec<NodeId>,
    pub body: Option<StatementId>,
    pub control: FunctionControl,
    pub calls: Vec<FunctionId>,
    /// The function of the same name that was declared before this one.
    pub earlier: Option<FunctionId>,
    /// The same among those whose parameters differ from these at most in the types of their components.
    pub earlier_alike: Option<FunctionId>,
    /// The latest file that declared it; it is visible only there.
    pub file: FileId,
}
