//! The rows of built-in functions.

use shadewright_eval::Scalar;
use shadewright_spirv::{Capability, GlslStd450, Op};

use super::{Gate, Run, generated};
use crate::qualifiers::Precision;
use crate::types::{Family, ImageClass, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverloadId(pub(super) u16);

impl OverloadId {
    #[inline]
    pub fn row(self) -> &'static Overload {
        &generated::OVERLOADS[usize::from(self.0)]
    }
}

pub struct Overload {
    pub result: Pattern,
    /// `None` if it follows from the arguments.
    pub precision: Precision,
    pub(super) parameters: Run,
    /// How many arguments a call needs.
    pub required: u8,
    /// Whether the last parameter repeats.
    pub is_variadic: bool,
    /// A bit for each `ImageShape` if the first parameter is an image, else for each `Scalar` that `T` may be.
    pub set: u32,
    pub gate: Gate,
    pub special: Special,
    /// The argument that receives the instruction's result.
    pub stores_to: Option<u8>,
    pub(super) instructions: Run,
    pub(super) operands: Run,
    pub(super) capabilities: Run,
}

impl Overload {
    #[inline]
    pub fn parameters(&self) -> &'static [Parameter] {
        self.parameters.of(&generated::PARAMETERS)
    }

    /// The parameter that takes argument `index`.
    #[inline]
    pub fn parameter(&self, index: usize) -> &'static Parameter {
        let parameters = self.parameters();
        &parameters[index.min(parameters.len() - 1)]
    }

    /// The instruction for arguments whose components are `scalar`.
    pub fn instruction(&self, scalar: Option<Scalar>) -> Instruction {
        let choice = match scalar {
            Some(Scalar::Bool) => 3,
            Some(integer) if integer.is_integer() => 2 - usize::from(integer.is_signed()),
            _ => 0,
        };
        let instructions = self.instructions.of(&generated::INSTRUCTIONS);
        *instructions.get(choice).unwrap_or(&instructions[0])
    }

    pub fn operands(&self) -> &'static [Operand] {
        self.operands.of(&generated::OPERANDS)
    }

    pub fn capabilities(&self) -> &'static [Capability] {
        self.capabilities.of(&generated::CAPABILITIES)
    }

    /// The position of the first parameter with this role.
    pub fn position(&self, role: Role) -> Option<usize> {
        self.parameters().iter().position(|parameter| parameter.pattern == Pattern::Role(role))
    }
}

pub struct Parameter {
    pub mode: Mode,
    pub pattern: Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    In,
    Const,
    Out,
    InOut,
    /// The instruction takes the argument's address.
    Ref,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Exact(Type),
    Array(Type, u8),
    Numeric(Component, Form),
    Image(ImageClass),
    Role(Role),
    Generic(Family),
    /// The type of that argument.
    Same(u8),
    AnyArray,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// `T`.
    Row,
    Signed,
    Unsigned,
    Fixed(Scalar),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Size(u8),
    Gen,
    Vec,
    Mat,
    Square,
    /// A vector with one component for each of the result's columns.
    Row,
    Transposed,
}

/// A parameter or result whose type follows from the image argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Coordinates, the layer and, where it fits, the depth to compare with.
    P,
    /// Coordinates, the depth to compare with, and the divisor.
    ProjP,
    /// The same in a `vec4`, where that is longer.
    ProjP4,
    /// `P` and `ProjP` in half precision, without the depth to compare with.
    HalfP,
    HalfProjP,
    /// Coordinates and the layer.
    Coordinate,
    /// Coordinates alone.
    Direction,
    /// Integer coordinates and the layer.
    IP,
    /// A gradient.
    DP,
    Compare,
    Bias,
    Lod,
    /// An integer level of detail.
    Level,
    Clamp,
    Sample,
    Offset,
    /// An offset that need not be constant.
    GatherOffset,
    Offsets,
    /// The component to gather.
    Comp,
    /// Four components, or one from a shadow sampler.
    Texel,
    Gvec4,
    Gscalar,
    Size,
    Footprint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Core(Op),
    Glsl(GlslStd450),
    /// An instruction of the set that the row's [`Special`] names.
    Vendor(u32),
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Argument(u8),
    Rest(u8),
    Splat(u8),
    Uint(u8),
    Constant(u32),
    Literal(u32),
    DeviceScope,
    Scope(u8),
    Semantics(u8, u8),
    Payload(u8),
    Callable(u8),
    Attributes(u8),
}

/// Checks and lowerings that a row cannot spell out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    None,
    /// Exists only where no SPIR-V is made.
    NoSpirv,
    /// The instruction yields two values, for the result and the `out` parameters.
    Pair,
    /// The instruction takes 32-bit components only.
    Widened,
    ByColumn,
    ByComponent,
    Dot,
    SaturatedConvert,
    Printf,
    Abort,
    TrinaryMinMax,
    Gcn,
    AmdBallot,
    Query,
    Sample,
    Fetch,
    Gather,
    Read,
    Write,
    FragmentFetch,
    Footprint,
    ImageProcessing,
    Atomic,
    Interpolate,
    EmitMeshTasks,
    PatchBarrier,
    Subgroup,
    Ballot64,
    MatrixMemory,
    MatrixMulAdd,
    MatrixReduce,
    MatrixTranspose,
    MatrixTensor,
    VectorMemory,
    VectorMultiply,
    Tensor,
}
