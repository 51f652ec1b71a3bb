//! The words that no name may be. The text uses the namespace `metal`, so the library's names are among them. Each list
//! is sorted.

use shadewright_lift::WordList;

/// Keywords of C++ and of MSL, macros, and the types that a member can have.
static KEYWORDS: WordList = WordList::new(
    "\
    CHAR_BIT CHAR_MAX CHAR_MIN DBL_DIG DBL_EPSILON DBL_MANT_DIG DBL_MAX DBL_MAX_10_EXP DBL_MAX_EXP DBL_MIN \
    DBL_MIN_10_EXP DBL_MIN_EXP DBL_RADIX FLT_DIG FLT_EPSILON FLT_MANT_DIG FLT_MAX FLT_MAX_10_EXP FLT_MAX_EXP FLT_MIN \
    FLT_MIN_10_EXP FLT_MIN_EXP FLT_RADIX FP_ILOGB0 FP_ILOGBNAN HALF_DIG HALF_EPSILON HALF_MANT_DIG HALF_MAX \
    HALF_MAX_10_EXP HALF_MAX_EXP HALF_MIN HALF_MIN_10_EXP HALF_MIN_EXP HALF_RADIX HUGE_VAL HUGE_VALF HUGE_VALH \
    INFINITY INT_MAX INT_MIN LONG_MAX LONG_MIN MAXFLOAT MAXHALF METAL_ALIGN METAL_ASM METAL_CONST METAL_CONST_ARG \
    METAL_DEPRECATED METAL_ENABLE_IF METAL_FUNC METAL_INTERNAL METAL_NORETURN METAL_NOTHROW METAL_PURE \
    METAL_UNAVAILABLE M_1_PI M_1_PI_F M_1_PI_H M_2_PI M_2_PI_F M_2_PI_H M_2_SQRTPI M_2_SQRTPI_F M_2_SQRTPI_H M_E \
    M_E_F M_E_H M_LN10 M_LN10_F M_LN10_H M_LN2 M_LN2_F M_LN2_H M_LOG10E M_LOG10E_F M_LOG10E_H M_LOG2E M_LOG2E_F \
    M_LOG2E_H M_PI M_PI_2 M_PI_2_F M_PI_2_H M_PI_4 M_PI_4_F M_PI_4_H M_PI_F M_PI_H M_SQRT1_2 M_SQRT1_2_F M_SQRT1_2_H \
    M_SQRT2 M_SQRT2_F M_SQRT2_H NAN NULL SCHAR_MAX SCHAR_MIN SHRT_MAX SHRT_MIN STATIC_DATA_TRACEPOINT \
    STATIC_DATA_TRACEPOINT_V UCHAR_MAX UINT_MAX ULONG_MAX USHRT_MAX VARIABLE_TRACEPOINT alignas alignof and and_eq \
    array asm assert auto bfloat bitand bitor bool break case catch char char16_t char32_t char8_t class co_await \
    co_return co_yield coherent compl compute concept const const_cast constant consteval constexpr constinit \
    continue decltype default defined delete device do double dynamic_cast else enum explicit export extern false \
    float for fragment friend goto half if inline int int16_t int32_t int64_t int8_t interpolant interpolation \
    intptr_t is_function_constant_defined kernel long main mutable namespace new noexcept not not_eq nullptr \
    object_data operator or or_eq private protected ptrdiff_t public ray_data register reinterpret_cast requires \
    restrict return short signed size_t sizeof static static_assert static_cast struct switch template this thread \
    thread_local threadgroup threadgroup_imageblock throw true try typedef typeid typename typeof uchar uint \
    uint16_t uint32_t uint64_t uint8_t uintptr_t ulong union unsigned ushort using vertex virtual void volatile \
    wchar_t while xor xor_eq",
);

/// The other types, namespaces and constants of the library.
static LIBRARY: WordList = WordList::new(
    "\
    access address array_ref atomic atomic_bool atomic_float atomic_int atomic_uint atomic_ulong bias bool_constant \
    border_color compare_func component conditional conditional_t coord declval depth2d depth2d_array depth2d_ms \
    depth2d_ms_array depthcube depthcube_array enable_if enable_if_t false_type fast filter gradient2d gradient3d \
    gradientcube imageblock integral_constant is_arithmetic is_floating_point is_integral is_same is_signed \
    is_unsigned level lod_clamp mag_filter make_scalar make_signed make_unsigned matrix max_anisotropy mem_flags \
    memory_order memory_order_relaxed memory_order_seq_cst mesh metal min_filter min_lod_clamp mip_filter \
    numeric_limits packed_vec precise quad_vote r_address raytracing remove_reference s_address sampler simd \
    simd_vote std t_address texture1d texture1d_array texture2d texture2d_array texture2d_ms texture2d_ms_array \
    texture3d texture_buffer texturecube texturecube_array thread_scope thread_scope_device thread_scope_simdgroup \
    thread_scope_threadgroup true_type uniform vec",
);

static FUNCTIONS: WordList = WordList::new(
    "\
    abs absdiff acos acosh addsat all any as_type asin asinh atan atan2 atanh atomic_compare_exchange_weak_explicit \
    atomic_exchange_explicit atomic_fetch_add_explicit atomic_fetch_and_explicit atomic_fetch_max_explicit \
    atomic_fetch_min_explicit atomic_fetch_or_explicit atomic_fetch_sub_explicit atomic_fetch_xor_explicit \
    atomic_load_explicit atomic_max_explicit atomic_min_explicit atomic_store_explicit atomic_thread_fence ceil \
    clamp clz copysign cos cosh cospi cross ctz determinant dfdx dfdy discard_fragment distance distance_squared \
    divide dot exp exp10 exp2 extract_bits fabs faceforward fdim floor fma fmax fmax3 fmedian3 fmin fmin3 fmod fract \
    frexp fwidth get_num_samples get_sample_position hadd ilogb insert_bits is_null_texture isfinite isinf isnan \
    isnormal isordered isunordered ldexp length length_squared log log10 log2 mad24 madhi madsat max max3 median3 \
    min min3 mix modf mul24 mulhi nextafter normalize pack_float_to_snorm2x16 pack_float_to_snorm4x8 \
    pack_float_to_srgb_unorm4x8 pack_float_to_unorm10a2 pack_float_to_unorm2x16 pack_float_to_unorm4x8 \
    pack_float_to_unorm565 pack_half_to_snorm2x16 pack_half_to_snorm4x8 pack_half_to_srgb_unorm4x8 \
    pack_half_to_unorm10a2 pack_half_to_unorm2x16 pack_half_to_unorm4x8 pack_half_to_unorm565 popcount pow powr \
    reflect refract reverse_bits rhadd rint rotate round rsqrt saturate select sign signbit simdgroup_barrier sin \
    sincos sinh sinpi smoothstep sqrt step subsat tan tanh tanpi threadgroup_barrier transpose trunc \
    unpack_snorm2x16_to_float unpack_snorm2x16_to_half unpack_snorm4x8_to_float unpack_snorm4x8_to_half \
    unpack_unorm10a2_to_float unpack_unorm10a2_to_half unpack_unorm2x16_to_float unpack_unorm2x16_to_half \
    unpack_unorm4x8_srgb_to_float unpack_unorm4x8_srgb_to_half unpack_unorm4x8_to_float unpack_unorm4x8_to_half \
    unpack_unorm565_to_float unpack_unorm565_to_half",
);

/// These follow `simd_` or `quad_`.
static GROUP_FUNCTIONS: WordList = WordList::new(
    "\
    active_threads_mask all and any ballot broadcast broadcast_first is_first is_helper_thread max min or \
    prefix_exclusive_product prefix_exclusive_sum prefix_inclusive_product prefix_inclusive_sum product shuffle \
    shuffle_and_fill_down shuffle_and_fill_up shuffle_down shuffle_rotate_down shuffle_rotate_up shuffle_up \
    shuffle_xor sum xor",
);

static SCALARS: WordList = WordList::new("bfloat bool char double float half int long short uchar uint ulong ushort");

/// Whether the library has a function of that name.
fn is_function(word: &str) -> bool {
    let of_group = word.strip_prefix("simd_").or_else(|| word.strip_prefix("quad_"));
    FUNCTIONS.contains(word) || of_group.is_some_and(|rest| GROUP_FUNCTIONS.contains(rest))
}

fn is_vector_or_matrix(word: &str) -> bool {
    let word = word.strip_prefix("packed_").or_else(|| word.strip_prefix("simdgroup_")).unwrap_or(word);
    let Some((scalar, size)) = word.find(|it: char| it.is_ascii_digit()).map(|at| word.split_at(at)) else {
        return false;
    };
    matches!(size.as_bytes(), [b'2'..=b'4' | b'8'] | b"16" | [b'2'..=b'4' | b'8', b'x', b'2'..=b'4' | b'8'])
        && SCALARS.contains(scalar)
}

/// Whether not even a member may have that name.
pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(word) || is_vector_or_matrix(word)
}

pub fn is_reserved(word: &str) -> bool {
    is_keyword(word) || LIBRARY.contains(word) || is_function(word)
}
