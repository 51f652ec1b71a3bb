//! Qualifiers, once they have been read and merged.

use shadewright_source::Name;
use thin_vec::ThinVec;

use crate::program::NodeId;
use crate::syntax::SpirvQualifier;
use crate::tables::{Keyword, Word};
use crate::types::shortest;

/// Where a variable lives. The parser gives the keyword that was written, and the checker what is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Storage {
    /// No storage qualifier: a local variable, a member, or a parameter that is only passed in.
    #[default]
    Local,
    /// No storage qualifier, at global scope: each invocation has its own.
    Global,
    /// `const`; after checking, only if the value is known or is a specialization constant.
    Const,
    /// `in`: an input of the stage, or as written, a parameter.
    In,
    /// `out`: an output of the stage, or as written, a parameter.
    Out,
    /// An `inout` parameter.
    InOut,
    /// The old name of a vertex input. The checker makes it [`Self::In`].
    Attribute,
    /// The old name of a vertex output or a fragment input.
    Varying,
    /// An `out` parameter.
    Result,
    /// `uniform`: a uniform or push constant block, a handle, or one of OpenGL's loose uniforms.
    Uniform,
    /// `buffer`: a storage buffer.
    Buffer,
    /// `shared` by a workgroup.
    Shared,
    /// `taskPayloadSharedEXT`: what a task shader hands to its mesh shaders.
    TaskPayload,
    /// `rayPayloadEXT`: what goes with a ray that this shader traces.
    RayPayload,
    /// `rayPayloadInEXT`: the payload of the ray that this shader runs for.
    RayPayloadIn,
    /// `hitAttributeEXT`: what an intersection shader says of a hit.
    HitAttribute,
    /// `callableDataEXT`: the argument of a callable shader that this one calls.
    CallableData,
    /// `callableDataInEXT`: a callable shader's own argument.
    CallableDataIn,
    /// `hitObjectAttributeNV`: the attributes of a hit that is kept in a hit object.
    HitObjectAttributeNV,
    /// The same for `hitObjectEXT`.
    HitObjectAttributeEXT,
    /// `tileImageEXT`: a colour attachment that a fragment shader reads.
    TileImage,
    /// `resourceheap`: a block that describes the heap of image and buffer descriptors.
    ResourceHeap,
    /// `samplerheap`: the same for samplers.
    SamplerHeap,
    /// Given by `spirv_storage_class`.
    Spirv,
}

impl Storage {
    /// Whether it is an input or an output of the stage.
    pub(crate) fn is_varying(self) -> bool {
        matches!(self, Self::In | Self::Out)
    }

    /// Whether the host provides it.
    pub(crate) fn is_resource(self) -> bool {
        matches!(self, Self::Uniform | Self::Buffer)
    }

    pub(crate) fn is_heap(self) -> bool {
        matches!(self, Self::ResourceHeap | Self::SamplerHeap)
    }

    /// Its keyword, for messages.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Local | Self::Global => "plain",
            Self::Result => "out",
            _ => shortest(|meaning| meaning == Keyword::Storage(self)),
        }
    }
}

/// Ordered so that an operation's precision is the greatest of its operands'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    #[inline]
    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::Low | Self::Medium)
    }
}

bitflags::bitflags! {
    /// The qualifiers that are only there or not, each by its keyword; then groups of them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const CONST = 1;
        const INVARIANT = 1 << 1;
        const PRECISE = 1 << 2;
        const CENTROID = 1 << 3;
        const SAMPLE = 1 << 4;
        const PATCH = 1 << 5;
        const SMOOTH = 1 << 6;
        const FLAT = 1 << 7;
        const NO_PERSPECTIVE = 1 << 8;
        const EXPLICIT = 1 << 9;
        const PER_VERTEX = 1 << 10;
        const PER_PRIMITIVE = 1 << 11;
        const PER_VIEW = 1 << 12;
        const PER_TASK = 1 << 13;
        const COHERENT = 1 << 14;
        const DEVICE_COHERENT = 1 << 15;
        const QUEUE_FAMILY_COHERENT = 1 << 16;
        const WORKGROUP_COHERENT = 1 << 17;
        const SUBGROUP_COHERENT = 1 << 18;
        const SHADER_CALL_COHERENT = 1 << 19;
        const NON_PRIVATE = 1 << 20;
        const VOLATILE = 1 << 21;
        const NONTEMPORAL = 1 << 22;
        const RESTRICT = 1 << 23;
        const READ_ONLY = 1 << 24;
        const WRITE_ONLY = 1 << 25;
        const NON_UNIFORM = 1 << 26;
        const BY_REFERENCE = 1 << 27;
        const LITERAL = 1 << 28;
        /// A shared block whose initializer is `{}`.
        const ZEROED = 1 << 29;

        const AUXILIARY = 0b111 << 3;
        const INTERPOLATION = 0b1111 << 6;
        const ANY_COHERENT = 0b11_1111 << 14;
        const MEMORY = 0xFFF << 14;
    }
}

impl Flags {
    /// The keyword of the first flag.
    pub fn name(self) -> &'static str {
        match self.iter().next() {
            Some(Self::CONST) => "const",
            first => shortest(|meaning| Some(meaning) == first.map(Keyword::Flag)),
        }
    }
}

/// How a block is laid out. `shared` and `packed` leave that to the driver, so SPIR-V has neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Shared,
    Packed,
    Std140,
    Std430,
    Scalar,
}

/// What a layout qualifier sets; see `tables/layouts.txt`.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Packing, RowMajor, Offset, Align,
    Location, Component, Index, Binding, Set, InputAttachmentIndex, ConstantId, Format, SizedFormat,
    PushConstant, Bank, MemberOffset, BufferReference, ReferenceAlign, ShaderRecord, HitObjectRecord,
    DescriptorHeap, DescriptorStride, BufferType, DescriptorSize,
    /// Its value is the index of an expression's node.
    HeapOffset,
    TileAttachment, BindlessSampler, BindlessImage,
    XfbBuffer, XfbStride, XfbOffset, Stream, Passthrough, ViewportRelative, SecondaryViewOffset, NumViews,
    Vertices, Primitives, Primitive, OutputPrimitive, Spacing, Order, Invocations,
    LocalSizeX, LocalSizeY, LocalSizeZ, LocalSizeIdX, LocalSizeIdY, LocalSizeIdZ, Derivatives,
    ShadingRateX, ShadingRateY, ShadingRateZ, PrimitiveCulling,
    OriginUpperLeft, PixelCenterInteger, Depth, Stencil, OverrideCoverage, Yuv, Interlock, Blend,
    /// An execution mode without operands. Unlike the other keys, it can be set several times.
    Mode,
}

impl Key {
    pub const LOCAL_SIZE: [Self; 3] = [Self::LocalSizeX, Self::LocalSizeY, Self::LocalSizeZ];
    pub const LOCAL_SIZE_ID: [Self; 3] = [Self::LocalSizeIdX, Self::LocalSizeIdY, Self::LocalSizeIdZ];

    /// The qualifier that sets this key to `value`.
    pub fn name(self, value: u32) -> &'static str {
        let sets =
            |word: &&Word| word.layouts().iter().any(|row| row.key == self && row.value.is_none_or(|it| it == value));
        Word::all().iter().find(sets).map_or("layout", Word::text)
    }
}

/// The layout qualifiers of a declaration, each as a key and a number. There are few, so they are searched.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout(ThinVec<(Key, u32)>);

impl Layout {
    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        self.0.iter().find(|&&(own, _)| own == key).map(|&(_, value)| value)
    }

    #[inline]
    pub fn has(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    pub fn set(&mut self, key: Key, value: u32) {
        self.0.retain(|&(own, old)| own != key || key == Key::Mode && old != value);
        self.0.push((key, value));
    }

    pub fn remove(&mut self, key: Key) {
        self.0.retain(|&(own, _)| own != key);
    }

    /// Takes from `outer` those of `keys` that are not set here.
    pub fn inherit(&mut self, outer: &Self, keys: &[Key]) {
        for (key, value) in outer.iter().filter(|(key, _)| keys.contains(key)) {
            if !self.has(key) {
                self.0.push((key, value));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, u32)> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn packing(&self) -> Option<Packing> {
        let all = [Packing::Shared, Packing::Packed, Packing::Std140, Packing::Std430, Packing::Scalar];
        self.get(Key::Packing).map(|index| all[index as usize])
    }
}

/// One `spirv_decorate` or `spirv_execution_mode` of any kind.
#[derive(Clone, Debug)]
pub struct Intrinsic {
    pub kind: SpirvQualifier,
    /// The decoration, mode, storage class or instruction.
    pub number: u32,
    pub operands: Vec<NodeId>,
    /// For an instruction, its extended set.
    pub set: Option<Name>,
}

/// Most have no layout and no intrinsic, so those take one word each.
#[derive(Clone, Debug, Default)]
pub struct Qualifiers {
    pub storage: Storage,
    pub precision: Precision,
    pub flags: Flags,
    pub layout: Layout,
    pub intrinsics: ThinVec<Intrinsic>,
}

impl Qualifiers {
    pub fn intrinsic(&self, kind: SpirvQualifier) -> Option<&Intrinsic> {
        self.intrinsics.iter().find(|intrinsic| intrinsic.kind == kind)
    }
}
