//! Runs the steps that the options ask for, in order.

use shadewright_ir::Module;

use crate::globals::{self, Sweep};
use crate::pipeline::{self, Effort};
use crate::{Error, Options, Pass, Passes, canonical, duplicates, resources, rewrites, specialize, strip};

/// The steps that the options come to: those that its fields ask for, and then its sequence.
pub fn steps(options: &Options) -> Vec<Pass> {
    let fields = [
        (options.flatten_decorations, Pass::FlattenDecorations),
        (options.strip_debug, Pass::StripDebug),
        (options.strip_nonsemantic, Pass::StripNonSemantic),
        (!options.spec_constants.is_empty(), Pass::SetSpecConstantDefaults(options.spec_constants.clone())),
        (options.freeze_spec_constants, Pass::FreezeSpecConstants),
        (!options.passes.is_empty(), Pass::Optimize(options.passes)),
    ];
    let asked = fields.into_iter().filter(|&(is_asked, _)| is_asked).map(|(_, pass)| pass);
    let mut steps: Vec<Pass> = Vec::new();
    for pass in asked.chain(options.sequence.iter().cloned()) {
        match (steps.last_mut(), pass) {
            (Some(Pass::Optimize(earlier)), Pass::Optimize(passes)) => *earlier |= passes,
            // The optimiser has less to do without what is stripped anyway, and it reads none of that.
            (Some(Pass::Optimize(_) | Pass::OptimizeForSize), strip @ (Pass::StripDebug | Pass::StripNonSemantic)) => {
                steps.insert(steps.len() - 1, strip)
            }
            (_, pass) => steps.push(pass),
        }
    }
    steps
}

/// Applies `steps`, and gives the module's words.
pub fn run(mut module: Module, steps: &[Pass], options: &Options) -> Result<Vec<u32>, Error> {
    module.functions.iter_mut().for_each(|function| function.unreachable.clear());
    steps.iter().try_for_each(|pass| apply(&mut module, pass, options))?;

    // These two are about how the module is written, which any later pass would undo.
    if steps.contains(&Pass::Workaround1209) {
        rewrites::break_from_unreachable(&mut module);
    }
    let words = module.write()?;
    let numbering = steps.iter().rfind(|pass| matches!(pass, Pass::CanonicalizeIds | Pass::CompactIds));
    if steps.iter().any(may_break) {
        shadewright_validate::validate(&words, &crate::lenient_rules()).map_err(Error::Broken)?;
    }
    Ok(if numbering == Some(&Pass::CanonicalizeIds) { canonical::renumber(words)? } else { words })
}

/// Whether a pass rewrites types or interfaces, so that an unforeseen use could make its result invalid.
fn may_break(pass: &Pass) -> bool {
    use Pass as P;
    !matches!(
        pass,
        P::Optimize(_)
            | P::OptimizeForSize
            | P::StripDebug
            | P::StripNonSemantic
            | P::FlattenDecorations
            | P::SetSpecConstantDefaults(_)
            | P::FreezeSpecConstants
            | P::CompactIds
            | P::CanonicalizeIds
    )
}

/// One pass on a valid module, for our other crates.
#[doc(hidden)]
pub fn apply(module: &mut Module, pass: &Pass, options: &Options) -> Result<(), Error> {
    let usual = if options.prefer_size { Effort::Size } else { Effort::Speed };
    match *pass {
        Pass::Optimize(passes) => pipeline::run(module, options, passes, usual)?,
        Pass::OptimizeForSize => pipeline::run(module, options, Passes::all(), Effort::Size)?,
        Pass::InlineExhaustive => pipeline::run(module, options, Passes::INLINE, Effort::Insist)?,
        Pass::LoopUnroll => {
            pipeline::run(module, options, Passes::UNROLL | Passes::SIMPLIFY | Passes::MERGE_BLOCKS, Effort::Insist)?
        }
        Pass::CanonicalizeIds | Pass::CompactIds | Pass::Workaround1209 => {}
        Pass::StripDebug => strip::debug(module),
        Pass::StripNonSemantic => strip::non_semantic(module),
        Pass::FlattenDecorations => module.flatten_groups(),
        Pass::SetSpecConstantDefaults(ref values) => specialize::set_defaults(module, values)?,
        Pass::FreezeSpecConstants => specialize::freeze(module),
        Pass::EliminateDeadConstants => globals::sweep(module, options, Sweep::Constants),
        Pass::EliminateDeadFunctions => globals::sweep(module, options, Sweep::Functions),
        Pass::EliminateDeadVariables => globals::sweep(module, options, Sweep::Variables),
        Pass::RemoveDuplicates => duplicates::remove(module),

        Pass::ConvertToSampledImage(ref slots) => resources::combine_samplers(module, slots, options)?,
        Pass::DescriptorScalarReplacement { arrays, structures } => {
            resources::split_descriptors(module, arrays, structures)?
        }
        Pass::EliminateDeadInputComponents => resources::shorten_inputs(module),
        Pass::EliminateDeadMembers => resources::remove_dead_members(module),
        Pass::LegalizeMultidimArrays => resources::flatten_arrays(module)?,
        Pass::RemoveUnusedInterfaceVariables if options.preserve_interface => {}
        Pass::RemoveUnusedInterfaceVariables => resources::unlist_unused(module),
        Pass::ReplaceDescriptorIndexing => resources::switch_on_indices(module)?,
        Pass::ResolveBindingConflicts => resources::resolve_conflicts(module)?,
        Pass::SplitCombinedImageSamplers => resources::split_samplers(module),
        Pass::StructPacking { ref name, rule } => resources::pack(module, name, rule)?,
        Pass::SwitchDescriptorSet { from, to } => resources::switch_set(module, from, to),

        Pass::AmdExtToKhr => rewrites::replace_amd_extensions(module),
        Pass::ConvertRelaxedToHalf => rewrites::relaxed_to_half(module),
        Pass::FixExtInstOpcodes => rewrites::fix_forward_references(module),
        Pass::FixFunctionCallParameters => rewrites::pass_whole_variables(module),
        Pass::FixStorageClass => rewrites::fix_storage_classes(module),
        Pass::GraphicsRobustAccess => rewrites::clamp_indices(module)?,
        Pass::InterpolateFixup => rewrites::interpolate_pointers(module),
        Pass::LegalizeHlsl => rewrites::legalize_hlsl(module, options)?,
        Pass::MergeReturn => rewrites::merge_returns(module),
        Pass::ModifyMaximalReconvergence { add } => rewrites::set_maximal_reconvergence(module, add),
        Pass::RelaxFloatOps => rewrites::relax_floats(module),
        Pass::RemoveDontInline => rewrites::allow_inlining(module),
        Pass::ReplaceInvalidOpcodes => rewrites::replace_invalid_opcodes(module),
        Pass::SpreadVolatileSemantics => rewrites::spread_volatile(module),
        Pass::TrimCapabilities => rewrites::trim_capabilities(module)?,
        Pass::UpgradeMemoryModel => rewrites::upgrade_memory_model(module),
        Pass::WrapOpKill => rewrites::wrap_kills(module),
    }
    Ok(())
}
