//! The words that no name may be, in any version: keywords, reserved words, types and built-in functions.

/// Sorted, and separated by spaces so that the program holds no pointer for each.
const WORDS: &str = "\
    EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive VULKAN abs acos acosh active all allInvocations \
    allInvocationsEqual any anyInvocation asin asinh asm atan atanh atomicAdd atomicAnd atomicCompSwap \
    atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicXor atomic_uint attribute barrier \
    bfloat16_t bitCount bool break buffer case cast ceil centroid clamp class coherent common const continue \
    controlBarrier coopmat cos cosh cross dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine default defined degrees \
    demote determinant devicecoherent discard distance do dot double doubleBitsToInt64 doubleBitsToUint64 else enum \
    equal exp exp2 extern external faceforward false filter findLSB findMSB fixed flat float float16BitsToInt16 \
    float16BitsToUint16 float16_t float32_t float64_t floatBitsToInt floatBitsToUint floate4m3_t floate5m2_t floor \
    fma for fract frexp ftransform fwidth fwidthCoarse fwidthFine goto greaterThan greaterThanEqual \
    groupMemoryBarrier half highp if imulExtended in inline inout input int int16BitsToFloat16 int16_t int32_t \
    int64BitsToDouble int64_t int8_t intBitsToFloat interface invariant inverse inversesqrt isinf isnan layout ldexp \
    length lessThan lessThanEqual log log2 long lowp main matrixCompMult max max3 mediump mid3 min min3 mix mod modf \
    namespace noinline noise1 noise2 noise3 noise4 nonprivate nontemporal noperspective normalize not notEqual out \
    outerProduct output pack16 pack32 pack64 packed partition patch pow precise precision public queuefamilycoherent \
    radians readonly reflect refract resource restrict return round roundEven row_major sample sampler \
    shadercallcoherent shared short sign sin sinh sizeof smooth smoothstep sqrt static step struct subgroupcoherent \
    subroutine superp switch tan tanh template terminateInvocation texture this transpose true trunc typedef \
    uaddCarry uint uint16BitsToFloat16 uint16_t uint32_t uint64BitsToDouble uint64_t uint8_t uintBitsToFloat \
    umulExtended uniform union unpack16 unpack32 unpack8 unsigned using usubBorrow varying void volatile while \
    workgroupcoherent writeonly";

/// A name that starts with one of these and then a digit or a capital is a type's or a built-in function's, or may become one.
const FAMILIES: [&str; 31] = [
    "vec",
    "mat",
    "sampler",
    "image",
    "texture",
    "shadow",
    "subpass",
    "subgroup",
    "atomicCounter",
    "imageAtomic",
    "rayQuery",
    "coopMat",
    "sparse",
    "interpolateAt",
    "memoryBarrier",
    "packHalf",
    "unpackHalf",
    "packSnorm",
    "unpackSnorm",
    "packUnorm",
    "unpackUnorm",
    "packFloat",
    "unpackFloat",
    "packInt",
    "unpackInt",
    "packUint",
    "unpackUint",
    "packDouble",
    "unpackDouble",
    "texelFetch",
    "bitfield",
];

/// What may follow a family's name in a word of the language. `textureColor` and `matView` are free for users.
const ENDINGS: [&str; 38] = [
    "Cube",
    "Buffer",
    "External",
    "Shadow",
    "Size",
    "Load",
    "Store",
    "Samples",
    "Query",
    "Proj",
    "Lod",
    "Grad",
    "Gather",
    "Offset",
    "Clamp",
    "Input",
    "Barrier",
    "Memory",
    "Elect",
    "All",
    "Any",
    "Broadcast",
    "Ballot",
    "Inverse",
    "Shuffle",
    "Add",
    "Mul",
    "Min",
    "Max",
    "And",
    "Or",
    "Xor",
    "Inclusive",
    "Exclusive",
    "Clustered",
    "Quad",
    "Rotate",
    "Tex",
];

fn is_listed(word: &str) -> bool {
    // A binary search among the bytes, each probe widened to the word that it falls in.
    let (mut low, mut high) = (0, WORDS.len());
    while low < high {
        let middle = (low + high) / 2;
        let start = WORDS[..middle].rfind(' ').map_or(0, |space| space + 1);
        let end = WORDS[middle..].find(' ').map_or(WORDS.len(), |space| middle + space);
        match WORDS[start..end].cmp(word) {
            std::cmp::Ordering::Equal => return true,
            std::cmp::Ordering::Less => low = end + 1,
            std::cmp::Ordering::Greater => high = start.saturating_sub(1),
        }
    }
    false
}

/// Whether `word` is a type or a function of a family, such as `u16vec3`, `isampler2DArray` or `textureLodOffset`.
fn is_in_family(word: &str) -> bool {
    let typed = word
        .strip_prefix(['b', 'd', 'f', 'h', 'i', 'u'])
        .map(|rest| rest.trim_start_matches(|it: char| it.is_ascii_digit()));
    let is_member = |word: &str| {
        let (family, rest) =
            FAMILIES.iter().filter_map(|family| Some((family, word.strip_prefix(family)?))).next_back()?;
        Some(match *family {
            "vec" | "mat" => matches!(rest.as_bytes(), [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4']),
            "sampler" | "image" | "texture" | "shadow" | "subpass" | "subgroup" | "sparse" => {
                let is_dimension = matches!(rest.as_bytes(), [b'1'..=b'3', b'D', ..]);
                is_dimension || is_made_of_endings(rest) || *family == "sparse" && rest.ends_with("ARB")
            }
            _ => true,
        })
    };
    !word.contains('_') && [Some(word), typed].into_iter().flatten().any(|word| is_member(word) == Some(true))
}

fn is_made_of_endings(mut rest: &str) -> bool {
    const LATER: [&str; 19] = [
        "Array", "MS", "s", "Levels", "LOD", "ARB", "EXT", "OES", "Equal", "First", "Bit", "Extract", "Count", "Find",
        "LSB", "MSB", "Up", "Down", "Swap",
    ];
    const LAST: [&str; 5] = ["Horizontal", "Vertical", "Diagonal", "Shared", "Image"];
    let Some(first) = ENDINGS.iter().find_map(|ending| rest.strip_prefix(ending)) else { return false };
    rest = first;
    while let Some(shorter) = ENDINGS.iter().chain(&LATER).chain(&LAST).find_map(|ending| rest.strip_prefix(ending)) {
        rest = shorter;
    }
    rest.is_empty()
}

pub fn is_reserved(word: &str) -> bool {
    let is_of_extension = ["EXT", "NV", "ARB", "AMD", "KHR", "ARM", "QCOM"].iter().any(|vendor| {
        word.strip_suffix(vendor)
            .is_some_and(|stem| stem.ends_with(|last: char| last.is_ascii_lowercase() || last.is_ascii_digit()))
    });
    is_listed(word) || is_in_family(word) || is_of_extension
}
