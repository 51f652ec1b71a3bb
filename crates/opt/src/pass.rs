//! The passes that can be asked for one by one, under the names that spirv-opt gives them.

use std::str::FromStr;

use crate::{Error, Passes};

/// One step of [`Options::sequence`](crate::Options::sequence).
///
/// [`PASSES`] says what each does. A pass is also parsed from its name there, with `=` before any value:
///
/// ```
/// use shadewright_opt::Pass;
///
/// assert_eq!("merge-return".parse(), Ok(Pass::MergeReturn));
/// assert_eq!("--switch-descriptorset=0:2".parse(), Ok(Pass::SwitchDescriptorSet { from: 0, to: 2 }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is described once, in its row of `PASSES`")]
pub enum Pass {
    /// Optimisations that change nothing for a host or a driver. Neighbours in a sequence run together.
    Optimize(Passes),
    OptimizeForSize,
    AmdExtToKhr,
    CanonicalizeIds,
    CompactIds,
    ConvertRelaxedToHalf,
    /// Each is a descriptor set and a binding.
    ConvertToSampledImage(Vec<(u32, u32)>),
    DescriptorScalarReplacement {
        arrays: bool,
        structures: bool,
    },
    EliminateDeadConstants,
    EliminateDeadFunctions,
    EliminateDeadInputComponents,
    EliminateDeadMembers,
    EliminateDeadVariables,
    FixExtInstOpcodes,
    FixFunctionCallParameters,
    FixStorageClass,
    FlattenDecorations,
    FreezeSpecConstants,
    GraphicsRobustAccess,
    InlineExhaustive,
    InterpolateFixup,
    LegalizeHlsl,
    LegalizeMultidimArrays,
    LoopUnroll,
    MergeReturn,
    ModifyMaximalReconvergence {
        add: bool,
    },
    RelaxFloatOps,
    RemoveDontInline,
    RemoveDuplicates,
    RemoveUnusedInterfaceVariables,
    ReplaceDescriptorIndexing,
    ReplaceInvalidOpcodes,
    ResolveBindingConflicts,
    /// Each is a `SpecId`, and a value as assembly spells it.
    SetSpecConstantDefaults(Vec<(u32, String)>),
    SplitCombinedImageSamplers,
    SpreadVolatileSemantics,
    StripDebug,
    StripNonSemantic,
    StructPacking {
        name: String,
        rule: Packing,
    },
    SwitchDescriptorSet {
        from: u32,
        to: u32,
    },
    TrimCapabilities,
    UpgradeMemoryModel,
    Workaround1209,
    WrapOpKill,
}

/// A rule for where the members of a structure go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// GLSL's rule for uniform blocks.
    Std140,
    /// GLSL's rule for storage blocks.
    Std430,
    /// HLSL's rule for constant buffers: a vector may start anywhere, unless it would cross 16 bytes.
    HlslConstantBuffer,
    /// Everything is aligned as its components are.
    Scalar,
}

/// A pass as a user names it.
#[derive(Clone, Debug)]
pub struct NamedPass {
    /// spirv-opt's flag, without its dashes.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    meaning: Meaning,
}

#[derive(Clone, Debug)]
enum Meaning {
    Plain(Pass),
    /// It needs a value of the given form.
    Valued(&'static str, fn(&str) -> Option<Pass>),
    /// It takes a number, which tunes a decision that our optimiser makes by itself.
    Tuned {
        needs_number: bool,
        passes: Passes,
    },
}

impl Pass {
    /// Whether it is there to repair a module, whose faults a caller should therefore not refuse beforehand.
    pub fn repairs(&self) -> bool {
        matches!(
            self,
            Pass::LegalizeHlsl
                | Pass::LegalizeMultidimArrays
                | Pass::FixStorageClass
                | Pass::FixFunctionCallParameters
                | Pass::InterpolateFixup
                | Pass::ReplaceInvalidOpcodes
                | Pass::SpreadVolatileSemantics
        )
    }
}

impl NamedPass {
    /// The form of the value that it cannot do without, such as `FROM:TO`.
    pub fn required_value(&self) -> Option<&'static str> {
        match self.meaning {
            Meaning::Valued(form, _) => Some(form),
            Meaning::Tuned { needs_number: true, .. } => Some("N"),
            _ => None,
        }
    }
}

const fn plain(name: &'static str, pass: Pass, summary: &'static str) -> NamedPass {
    NamedPass { name, summary, meaning: Meaning::Plain(pass) }
}

const fn valued(
    name: &'static str,
    form: &'static str,
    parse: fn(&str) -> Option<Pass>,
    summary: &'static str,
) -> NamedPass {
    NamedPass { name, summary, meaning: Meaning::Valued(form, parse) }
}

const fn covered(name: &'static str, passes: Passes, summary: &'static str) -> NamedPass {
    plain(name, Pass::Optimize(passes), summary)
}

const fn tuned(name: &'static str, needs_number: bool, passes: Passes, summary: &'static str) -> NamedPass {
    NamedPass { name, summary, meaning: Meaning::Tuned { needs_number, passes } }
}

const BRANCHES: Passes = Passes::SIMPLIFY.union(Passes::MERGE_BLOCKS);
const COPIES: Passes = Passes::COPY_ARRAYS.union(Passes::SIMPLIFY).union(Passes::DEAD_CODE);
const DEAD: Passes = Passes::DEAD_CODE.union(Passes::DEAD_GLOBALS);
/// Drivers reshape loops themselves; what gains from these passes is the simplification that follows them.
const LOOPS: Passes = BRANCHES.union(Passes::DEAD_CODE);
const KEEPS_SHAPE: &str = "Simplify; loops keep their shape";
const SIMPLIFIES: &str = "Fold constants, identities and access chains, and reuse values";
const PROMOTES: &str = "Turn local variables into values";

/// Every pass that has a name.
#[rustfmt::skip]
pub static PASSES: &[NamedPass] = &[
    covered("O", Passes::all(), "Optimise for speed"),
    plain("Os", Pass::OptimizeForSize, "Optimise for size"),
    plain("amd-ext-to-khr", Pass::AmdExtToKhr, "Replace AMD's ballot, GCN and trinary instructions by standard ones, in SPIR-V 1.3"),
    plain("canonicalize-ids", Pass::CanonicalizeIds, "Number ids by their surroundings, so that similar modules compress well together"),
    covered("ccp", Passes::SIMPLIFY, SIMPLIFIES),
    covered("cfg-cleanup", Passes::MERGE_BLOCKS, "Remove needless blocks"),
    covered("code-sink", LOOPS, "Simplify; instructions keep their places"),
    covered("combine-access-chains", Passes::SIMPLIFY, SIMPLIFIES),
    plain("compact-ids", Pass::CompactIds, "Number ids from one, without gaps"),
    covered("convert-local-access-chains", Passes::PROMOTE, PROMOTES),
    plain("convert-relaxed-to-half", Pass::ConvertRelaxedToHalf, "Compute in 16 bits what has RelaxedPrecision, and remove that decoration"),
    valued("convert-to-sampled-image", "\"SET:BINDING ...\"", sampled_images, "Combine the image and the sampler at each of these bindings"),
    covered("copy-propagate-arrays", COPIES, "Replace a copy of an array by its original"),
    plain("descriptor-array-scalar-replacement", Pass::DescriptorScalarReplacement { arrays: true, structures: false }, "Give each used element of an array of descriptors a binding of its own"),
    plain("descriptor-composite-scalar-replacement", Pass::DescriptorScalarReplacement { arrays: false, structures: true }, "Give each used member of a structure of descriptors a binding of its own"),
    plain("descriptor-scalar-replacement", Pass::DescriptorScalarReplacement { arrays: true, structures: true }, "Do that for arrays and structures alike"),
    covered("eliminate-dead-branches", BRANCHES, "Fold branches on constants"),
    covered("eliminate-dead-code-aggressive", DEAD, "Remove the code and the declarations that no effect depends on"),
    plain("eliminate-dead-const", Pass::EliminateDeadConstants, "Remove unused constants and types"),
    plain("eliminate-dead-functions", Pass::EliminateDeadFunctions, "Remove functions that no entry point or export reaches"),
    plain("eliminate-dead-input-components", Pass::EliminateDeadInputComponents, "Shorten a vertex shader's input arrays to the elements that it reads"),
    covered("eliminate-dead-inserts", Passes::DEAD_CODE, "Remove unused values and vector lanes"),
    plain("eliminate-dead-members", Pass::EliminateDeadMembers, "Remove the members of structures that nothing reads; the others keep their offsets"),
    plain("eliminate-dead-variables", Pass::EliminateDeadVariables, "Remove global variables that nothing names"),
    covered("eliminate-insert-extract", Passes::SIMPLIFY, SIMPLIFIES),
    covered("eliminate-local-multi-store", Passes::PROMOTE, PROMOTES),
    covered("eliminate-local-single-block", Passes::PROMOTE, PROMOTES),
    covered("eliminate-local-single-store", Passes::PROMOTE, PROMOTES),
    plain("fix-func-call-param", Pass::FixFunctionCallParameters, "Pass a variable, and not a part of one, to each call"),
    plain("fix-opextinst-opcodes", Pass::FixExtInstOpcodes, "Use OpExtInstWithForwardRefsKHR exactly where an operand comes later"),
    plain("fix-storage-class", Pass::FixStorageClass, "Give each pointer the storage class of the one that it is made from"),
    plain("flatten-decorations", Pass::FlattenDecorations, "Put the decorations of each group on its targets"),
    covered("fold-spec-const-op-composite", Passes::FOLD_SPEC_CONSTANTS, "Fold operations on frozen specialization constants"),
    plain("freeze-spec-const", Pass::FreezeSpecConstants, "Make specialization constants ordinary ones"),
    plain("graphics-robust-access", Pass::GraphicsRobustAccess, "Clamp every index to its array, vector or matrix"),
    covered("if-conversion", Passes::IF_CONVERSION, "Turn small branches into selections"),
    plain("inline-entry-points-exhaustive", Pass::InlineExhaustive, "Inline every call, but those to DontInline functions and those that kill in a continue construct"),
    plain("inline-entry-points-opaque", Pass::InlineExhaustive, "The same"),
    plain("interpolate-fixup", Pass::InterpolateFixup, "Give interpolation functions the input, and not its loaded value"),
    plain("legalize-hlsl", Pass::LegalizeHlsl, "Inline, unroll and optimise until what an HLSL front end wrote is valid for Vulkan"),
    plain("legalize-multidim-array", Pass::LegalizeMultidimArrays, "Give arrays of arrays of descriptors one dimension"),
    covered("local-redundancy-elimination", Passes::SIMPLIFY, SIMPLIFIES),
    tuned("loop-fission", true, LOOPS, KEEPS_SHAPE),
    tuned("loop-fusion", true, LOOPS, KEEPS_SHAPE),
    covered("loop-invariant-code-motion", LOOPS, KEEPS_SHAPE),
    covered("loop-peeling", LOOPS, KEEPS_SHAPE),
    tuned("loop-peeling-threshold", true, LOOPS, KEEPS_SHAPE),
    plain("loop-unroll", Pass::LoopUnroll, "Unroll each loop that has the Unroll hint, one exit and a known count"),
    tuned("loop-unroll-partial", true, LOOPS, KEEPS_SHAPE),
    covered("loop-unswitch", LOOPS, KEEPS_SHAPE),
    covered("merge-blocks", Passes::MERGE_BLOCKS, "Join blocks that follow one another"),
    plain("merge-return", Pass::MergeReturn, "Leave each function one return"),
    valued("modify-maximal-reconvergence", "add|remove", reconvergence, "Add or remove the mode MaximallyReconvergesKHR"),
    covered("private-to-local", Passes::PRIVATE_TO_LOCAL, "Make local the private variables that only an entry point's own function uses"),
    tuned("reduce-load-size", false, COPIES, "Load only the members that are used"),
    covered("redundancy-elimination", Passes::SIMPLIFY, SIMPLIFIES),
    plain("relax-float-ops", Pass::RelaxFloatOps, "Give every operation on 32-bit floats RelaxedPrecision"),
    plain("remove-dont-inline", Pass::RemoveDontInline, "Remove the hint DontInline"),
    plain("remove-duplicates", Pass::RemoveDuplicates, "Remove repeated capabilities, extensions, imports, types and decorations"),
    plain("remove-unused-interface-variables", Pass::RemoveUnusedInterfaceVariables, "Make each entry point list only the variables that it uses"),
    plain("replace-desc-array-access-using-var-index", Pass::ReplaceDescriptorIndexing, "Choose among descriptors by a switch, so that every index is a constant"),
    plain("replace-invalid-opcode", Pass::ReplaceInvalidOpcodes, "Replace by zero the derivatives and implicit levels of detail that the stage lacks"),
    plain("resolve-binding-conflicts", Pass::ResolveBindingConflicts, "Move a sampler that shares a binding to the next, and later ones along"),
    tuned("scalar-replacement", false, Passes::SPLIT, "Give each member of a local composite a variable of its own"),
    valued("set-spec-const-default-value", "\"ID:VALUE ...\"", spec_defaults, "Change the defaults of specialization constants"),
    covered("simplify-instructions", Passes::SIMPLIFY, SIMPLIFIES),
    plain("split-combined-image-sampler", Pass::SplitCombinedImageSamplers, "Part each combined variable or parameter into an image and a sampler, at the same binding"),
    plain("spread-volatile-semantics", Pass::SpreadVolatileSemantics, "Make volatile the built-ins that can change while a stage runs"),
    covered("ssa-rewrite", Passes::PROMOTE, PROMOTES),
    covered("strength-reduction", Passes::SIMPLIFY, SIMPLIFIES),
    plain("strip-debug", Pass::StripDebug, "Remove names, sources, lines and debug information"),
    plain("strip-nonsemantic", Pass::StripNonSemantic, "Remove non-semantic instructions and HLSL's reflection decorations"),
    plain("strip-reflect", Pass::StripNonSemantic, "The same"),
    valued("struct-packing", "NAME:RULE", packing, "Give a structure's members the offsets of std140, std430, hlslCbuffer or scalar"),
    valued("switch-descriptorset", "FROM:TO", switched_set, "Move the resources of one descriptor set to another"),
    plain("trim-capabilities", Pass::TrimCapabilities, "Remove capabilities and extensions that nothing needs"),
    covered("unify-const", Passes::FOLD_SPEC_CONSTANTS, "Remove repeated constants"),
    plain("upgrade-memory-model", Pass::UpgradeMemoryModel, "Change to Vulkan's memory model, in SPIR-V 1.3 or later"),
    covered("vector-dce", Passes::DEAD_CODE, "Remove unused values and vector lanes"),
    plain("workaround-1209", Pass::Workaround1209, "Leave no OpUnreachable inside a loop"),
    plain("wrap-opkill", Pass::WrapOpKill, "Move each kill that a continue construct can reach to a function of its own"),
];

fn pair(text: &str) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(':')?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

fn sampled_images(text: &str) -> Option<Pass> {
    text.split_whitespace().map(pair).collect::<Option<_>>().map(Pass::ConvertToSampledImage)
}

fn switched_set(text: &str) -> Option<Pass> {
    pair(text).map(|(from, to)| Pass::SwitchDescriptorSet { from, to })
}

fn spec_defaults(text: &str) -> Option<Pass> {
    let default = |item: &str| item.split_once(':').and_then(|(id, value)| Some((id.parse().ok()?, value.to_owned())));
    text.split_whitespace().map(default).collect::<Option<_>>().map(Pass::SetSpecConstantDefaults)
}

fn reconvergence(text: &str) -> Option<Pass> {
    matches!(text, "add" | "remove").then(|| Pass::ModifyMaximalReconvergence { add: text == "add" })
}

fn packing(text: &str) -> Option<Pass> {
    let (name, rule) = text.rsplit_once(':')?;
    let rule = match rule {
        "std140" | "std140EnhancedLayout" => Packing::Std140,
        "std430" | "std430EnhancedLayout" => Packing::Std430,
        "hlslCbuffer" | "hlslCbufferPackOffset" => Packing::HlslConstantBuffer,
        "scalar" | "scalarEnhancedLayout" => Packing::Scalar,
        _ => return None,
    };
    Some(Pass::StructPacking { name: name.to_owned(), rule })
}

impl FromStr for Pass {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pass, Error> {
        let flag = text.trim_start_matches('-');
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let known = PASSES.iter().find(|known| known.name == name).ok_or_else(|| Error::UnknownPass(name.into()))?;
        let pass = match (&known.meaning, value) {
            (Meaning::Plain(pass), None) => Some(pass.clone()),
            (Meaning::Valued(_, parse), Some(value)) => parse(value),
            (&Meaning::Tuned { needs_number: false, passes }, None) => Some(Pass::Optimize(passes)),
            (&Meaning::Tuned { passes, .. }, Some(value)) => value.parse::<f64>().ok().map(|_| Pass::Optimize(passes)),
            _ => None,
        };
        let expected = match known.meaning {
            Meaning::Plain(_) => "no value",
            Meaning::Valued(form, _) => form,
            Meaning::Tuned { .. } => "a number",
        };
        pass.ok_or(Error::PassValue { pass: known.name, expected })
    }
}
