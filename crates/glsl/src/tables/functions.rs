//! The rows of built-in functions.

use shadewright_eval::Scalar;
use shadewright_spirv::{Capability, Dim, GlslStd450, Op};

use super::{Gate, Run, generated};
use crate::qualifiers::Precision;
use crate::types::{Family, Image, ImageClass, ImageShape, Type};

/// What `T` can be, in the order in which they win a tie between overloads.
#[rustfmt::skip]
pub const SCALARS: [Scalar; 20] = {
    use Scalar::*;
    [I32, U32, F32, I8, U8, I16, U16, I64, U64, F16, F64, Bool, BF16, E4M3, E5M2, E2M3, E3M2, E2M1, E8M0, MXInt8]
};

/// The position of a row among all built-in functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverloadId(pub(super) u16);

impl OverloadId {
    #[inline]
    pub fn row(self) -> &'static Overload {
        &generated::OVERLOADS[usize::from(self.0)]
    }
}

/// One row of `tables/functions`: a signature, where it exists, and what it compiles to.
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

    /// The shapes that its first parameter can have, if that is an image.
    pub fn image_shapes(&self) -> impl Iterator<Item = ImageShape> {
        ImageShape::ALL.into_iter().filter(|&shape| self.set & 1 << shape as u32 != 0)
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

/// How an argument is passed. `Const` is `In`, of a constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    In,
    Const,
    Out,
    InOut,
    /// The instruction takes the argument's address.
    Ref,
}

/// The types that a parameter takes, or a result has. `tables/README.md` gives the notation of each.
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

/// The components of a numeric pattern: `T`, the signed or unsigned integer as wide as `T`, or a fixed type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// `T`.
    Row,
    Signed,
    Unsigned,
    Fixed(Scalar),
}

impl Component {
    /// What it stands for when `T` is `row`.
    #[inline]
    pub fn scalar(self, row: Scalar) -> Scalar {
        match self {
            Self::Row => row,
            Self::Signed | Self::Unsigned => row.with_sign(self == Self::Signed),
            Self::Fixed(scalar) => scalar,
        }
    }
}

/// The shape of a numeric pattern: `T3`, `genT`, `vecT`, `longT`, `matT`, `squareT`, `rowT` or `transposedT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Size(u8),
    Gen,
    Vec,
    /// A `vector<T, N>` that no `vec` type stands for.
    Long,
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

impl Role {
    /// Whether it is 16 bits wide in a row whose coordinates are. The checker widens it, as SPIR-V wants.
    pub fn is_half_in(self, row: &Overload) -> bool {
        matches!(self, Self::Bias | Self::Lod | Self::DP | Self::Clamp)
            && row.position(Self::HalfP).or(row.position(Self::HalfProjP)).is_some()
    }

    /// Its type for an image, if that is a scalar or a vector and the image has such an operand.
    #[inline]
    pub fn numeric_type(self, Image { class, shape, texel }: Image) -> Option<Type> {
        let (rank, layers, is_shadow) = (shape.rank(), u8::from(shape.is_arrayed()), shape.is_shadow());
        let (floats, integers) = (|size| Type::vector(Scalar::F32, size), |size| Type::vector(Scalar::I32, size));
        let is_cube = shape.dim() == Dim::Cube;
        Some(match self {
            Self::P if is_shadow => floats((rank + layers + 1).clamp(3, 4)),
            Self::P | Self::Coordinate => floats(rank + layers),
            Self::ProjP => floats(if is_shadow { 4 } else { rank + 1 }),
            Self::ProjP4 => (!is_shadow && rank < 3).then(|| floats(4))?,
            Self::HalfP => Type::vector(Scalar::F16, (rank + layers).max(2)),
            Self::HalfProjP => Type::vector(Scalar::F16, 3),
            Self::Direction | Self::DP => floats(rank),
            // A storage cube array folds the layer into the face.
            Self::IP => integers(if class == ImageClass::Image && is_cube { 3 } else { rank + layers }),
            Self::Compare | Self::Bias | Self::Lod | Self::Clamp => Type::FLOAT,
            Self::Level | Self::Sample | Self::Comp => Type::INT,
            Self::Offset | Self::GatherOffset => integers(rank),
            Self::Texel if is_shadow => Type::scalar(texel),
            Self::Texel | Self::Gvec4 => Type::vector(texel, 4),
            Self::Gscalar => Type::scalar(texel),
            Self::Size => integers(rank - u8::from(is_cube) + layers),
            Self::Offsets | Self::Footprint => return None,
        })
    }
}

/// What a row compiles to: an opcode, or an instruction of `GLSL.std.450` or of a vendor's set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Core(Op),
    Glsl(GlslStd450),
    /// An instruction of the set that the row's [`Special`] names.
    Vendor(u32),
}

/// An operand of a row's instruction. A `u8` is the position of an argument.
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
