//! The specification's closed sets of names: enumerants, extensions, built-in values and the like.

/// Defines an enumeration together with the WGSL spelling of each variant.
macro_rules! words {
    ($(#[$about:meta])* $set:ident { $($variant:ident = $text:literal),* $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $set {
            $(#[doc = concat!("`", $text, "`")] $variant),*
        }

        impl $crate::words::Word for $set {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),*
                }
            }
        }

        impl std::fmt::Display for $set {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::words::Word::name(*self))
            }
        }
    };
}
pub(crate) use words;

/// A member of a closed set of names.
pub trait Word: Copy + 'static {
    /// The whole set.
    const ALL: &[Self];

    /// The member with this spelling.
    fn from_name(name: &str) -> Option<Self>;

    /// The spelling in WGSL.
    fn name(self) -> &'static str;

    /// Every spelling.
    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|word| word.name())
    }
}

words! {
    /// What an `enable` directive can name.
    Extension {
        F16 = "f16", ClipDistances = "clip_distances", DualSourceBlending = "dual_source_blending",
        Subgroups = "subgroups", PrimitiveIndex = "primitive_index", SubgroupSizeControl = "subgroup_size_control",
        AtomicVec2uMinMax = "atomic_vec2u_min_max", SubgroupMatrix = "chromium_experimental_subgroup_matrix",
        FramebufferFetch = "chromium_experimental_framebuffer_fetch",
    }
}

words! {
    /// What a `requires` directive can name. All are always available.
    LanguageFeature {
        ReadonlyAndReadwriteStorageTextures = "readonly_and_readwrite_storage_textures",
        Packed4x8IntegerDotProduct = "packed_4x8_integer_dot_product",
        UnrestrictedPointerParameters = "unrestricted_pointer_parameters",
        PointerCompositeAccess = "pointer_composite_access",
        UniformBufferStandardLayout = "uniform_buffer_standard_layout",
        SubgroupId = "subgroup_id", SubgroupUniformity = "subgroup_uniformity",
        TextureAndSamplerLet = "texture_and_sampler_let", TextureFormatsTier1 = "texture_formats_tier1",
        LinearIndexing = "linear_indexing", ImmediateAddressSpace = "immediate_address_space",
        FragmentDepth = "fragment_depth", BufferView = "buffer_view", SwizzleAssignment = "swizzle_assignment",
        TexelBuffers = "texel_buffers", SizedBindingArray = "sized_binding_array",
    }
}

words! {
    /// A shader stage.
    Stage { Vertex = "vertex", Fragment = "fragment", Compute = "compute" }
}

words! {
    /// An address space. `handle` cannot be written in a shader.
    Space {
        Function = "function", Private = "private", Workgroup = "workgroup", Uniform = "uniform",
        Storage = "storage", Immediate = "immediate", Handle = "handle",
    }
}

impl Space {
    pub(crate) fn default_access(self) -> Access {
        match self {
            Self::Function | Self::Private | Self::Workgroup => Access::ReadWrite,
            Self::Uniform | Self::Storage | Self::Immediate | Self::Handle => Access::Read,
        }
    }

    /// Whether the host sees this memory, so that its layout is fixed.
    pub(crate) fn is_host_shared(self) -> bool {
        matches!(self, Self::Uniform | Self::Storage | Self::Immediate)
    }
}

words! {
    /// An access mode.
    Access { Read = "read", Write = "write", ReadWrite = "read_write" }
}

words! {
    /// The order of a subgroup matrix's components in memory.
    Majorness { Row = "row_major", Column = "col_major" }
}

words! {
    /// What `@builtin` can name.
    BuiltinValue {
        VertexIndex = "vertex_index", InstanceIndex = "instance_index", ClipDistances = "clip_distances",
        Position = "position", FrontFacing = "front_facing", FragDepth = "frag_depth",
        PrimitiveIndex = "primitive_index", SampleIndex = "sample_index", SampleMask = "sample_mask",
        LocalInvocationId = "local_invocation_id", LocalInvocationIndex = "local_invocation_index",
        GlobalInvocationId = "global_invocation_id", GlobalInvocationIndex = "global_invocation_index",
        WorkgroupId = "workgroup_id", WorkgroupIndex = "workgroup_index", NumWorkgroups = "num_workgroups",
        SubgroupInvocationId = "subgroup_invocation_id", SubgroupSize = "subgroup_size",
        SubgroupId = "subgroup_id", NumSubgroups = "num_subgroups",
    }
}

words! {
    /// The promise that `@builtin(frag_depth, ...)` makes.
    DepthMode { Less = "less", Greater = "greater" }
}

words! {
    /// An interpolation type.
    Interpolation { Perspective = "perspective", Linear = "linear", Flat = "flat" }
}

words! {
    /// An interpolation sampling.
    Sampling { Center = "center", Centroid = "centroid", Sample = "sample", First = "first", Either = "either" }
}

words! {
    /// The severity that a diagnostic filter gives a rule.
    Severity { Error = "error", Warning = "warning", Info = "info", Off = "off" }
}

words! {
    /// The name after an `@`.
    AttributeName {
        Align = "align", Binding = "binding", BlendSrc = "blend_src", Builtin = "builtin", Compute = "compute",
        Diagnostic = "diagnostic", Fragment = "fragment", Group = "group", Id = "id", Interpolate = "interpolate",
        Invariant = "invariant", Location = "location", MustUse = "must_use", Size = "size",
        SubgroupSize = "subgroup_size", Vertex = "vertex", WorkgroupSize = "workgroup_size", Color = "color",
    }
}

/// Section 16.2, reserved words.
#[rustfmt::skip]
pub(crate) fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "NULL" | "Self" | "abstract" | "active" | "alignas" | "alignof" | "as" | "asm" | "asm_fragment" | "async"
        | "attribute" | "auto" | "await" | "become" | "cast" | "catch" | "class" | "co_await" | "co_return"
        | "co_yield" | "coherent" | "column_major" | "common" | "compile" | "compile_fragment" | "concept"
        | "const_cast" | "consteval" | "constexpr" | "constinit" | "crate" | "debugger" | "decltype" | "delete"
        | "demote" | "demote_to_helper" | "do" | "dynamic_cast" | "enum" | "explicit" | "export" | "extends"
        | "extern" | "external" | "fallthrough" | "filter" | "final" | "finally" | "friend" | "from" | "fxgroup"
        | "get" | "goto" | "groupshared" | "highp" | "impl" | "implements" | "import" | "inline" | "instanceof"
        | "interface" | "layout" | "lowp" | "macro" | "macro_rules" | "match" | "mediump" | "meta" | "mod"
        | "module" | "move" | "mut" | "mutable" | "namespace" | "new" | "nil" | "noexcept" | "noinline"
        | "nointerpolation" | "non_coherent" | "noncoherent" | "noperspective" | "null" | "nullptr" | "of"
        | "operator" | "package" | "packoffset" | "partition" | "pass" | "patch" | "pixelfragment" | "precise"
        | "precision" | "premerge" | "priv" | "protected" | "pub" | "public" | "readonly" | "ref" | "regardless"
        | "register" | "reinterpret_cast" | "require" | "resource" | "restrict" | "self" | "set" | "shared"
        | "sizeof" | "smooth" | "snorm" | "static" | "static_assert" | "static_cast" | "std" | "subroutine"
        | "super" | "target" | "template" | "this" | "thread_local" | "throw" | "trait" | "try" | "type"
        | "typedef" | "typeid" | "typename" | "typeof" | "union" | "unless" | "unorm" | "unsafe" | "unsized"
        | "use" | "using" | "varying" | "virtual" | "volatile" | "wgsl" | "where" | "with" | "writeonly" | "yield"
    )
}
