//! Rewrites a module until HLSL can spell it.

mod dxc;
mod facts;
mod fxc;
mod operations;

pub use facts::Facts;
use shadewright_ir::{Id, Kind, Module, Qualifiers, Type, TypeId};
use shadewright_legalize::layout::{self, Layouts, Offsets, Packing, Rules};
use shadewright_legalize::{self as legalize, Initializer};
use shadewright_lift::Refusal;
use shadewright_opt::Pass;
use shadewright_spirv::{Capability, ExecutionModel, Op, StorageClass};

use crate::Options;
use crate::language::Target;

const REFUSED: [(Capability, &str); 3] = [
    (Capability::UntypedPointersKHR, "untyped pointers"),
    (Capability::WorkgroupMemoryExplicitLayoutKHR, "workgroup memory with an explicit layout"),
    (Capability::GeometryStreams, "several streams of vertices"),
];

pub fn prepare(module: &mut Module, entry_point: usize, options: &Options, target: Target) -> Result<Facts, Refusal> {
    if crate::stage::profile(target.stage).is_none() {
        return Err(Refusal::new(format_args!("a {} shader", target.stage)));
    } else if let Some((_, what)) = REFUSED.iter().find(|(capability, _)| module.has_capability(*capability)) {
        return Err(Refusal::new(what));
    }
    legalize::choose_entry_point(module, entry_point);
    if options.remove_unused_variables {
        legalize::remove_unused_variables(module, |_, _| false);
    }
    legalize::replace_vendor_groups(module)?;
    inline(module, target)?;
    split_samplers(module, options)?;
    legalize::store_initializers(module, |_, variable, _| match variable.class {
        // The control stage runs all of its invocations in one thread, one after the other.
        StorageClass::Private if target.stage == ExecutionModel::TessellationControl => Initializer::Stored,
        StorageClass::Output => Initializer::Stored,
        _ => Initializer::Declared,
    });
    lay_out_constant_buffers(module, options, target)?;
    let mut facts = Facts { structures: legalize::match_structures(module, Qualifiers::ROW_MAJOR), ..Facts::default() };
    facts.note_variables(module, options, target);
    legalize::pass_by_value(module);
    legalize::pass_in_place(module);
    operations::rewrite(module, target, &facts)?;
    legalize::tidy(module);
    dxc::avoid_self_assignments(module);
    if target.is_fxc() {
        fxc::avoid_indexed_stores(module);
    } else {
        dxc::copy_indexed_matrices(module, &facts);
        legalize::mark_counters(module);
    }
    module.sort_globals();
    facts.note_code(module, target)?;
    Ok(facts)
}

/// Inlines the functions that have a parameter which HLSL lacks: it passes copies, and the type of an image's parameter
/// would depend on each argument. The stages whose instructions need the entry point's own parameters keep no function.
fn inline(module: &mut Module, target: Target) -> Result<(), Refusal> {
    let is_single = match target.stage {
        ExecutionModel::MeshEXT | ExecutionModel::TaskEXT => true,
        ExecutionModel::TessellationControl => module.code().any(|id| module[id].op == Op::ControlBarrier),
        _ => false,
    };
    let (count, is_single) = (module.functions.len(), is_single && module.functions.len() > 1);
    legalize::inline_where(module, |module, ty| is_single || is_lacking_parameter(module, ty))?;
    if module.functions.len() < count || is_single {
        legalize::sweep(module, legalize::UnusedResources::Kept);
    }
    Ok(())
}

fn is_lacking_parameter(module: &Module, ty: TypeId) -> bool {
    let handle = match module.ty(ty) {
        Type::Pointer { class: StorageClass::Function, .. } => return false,
        Type::Pointer { class: StorageClass::UniformConstant, pointee } => pointee,
        Type::Pointer { .. } => return true,
        _ => ty,
    };
    let element = module.innermost_element(handle);
    module.is_handle(element) && (element != handle || module.image_type(element).is_some_and(|it| it.is_storage))
}

/// The texture of a combined sampler keeps its name.
fn split_samplers(module: &mut Module, options: &Options) -> Result<(), Refusal> {
    if !legalize::has_combined_samplers(module) {
        return Ok(());
    }
    let first_new = module.bound();
    shadewright_opt::apply(module, &Pass::SplitCombinedImageSamplers, &Default::default()).map_err(Refusal::new)?;
    module.resolve_all();
    for id in (first_new..module.bound()).map(Id::from_index) {
        let name = match module.name(id).filter(|_| matches!(module[id].op, Op::Variable | Op::FunctionParameter)) {
            Some(ref name) if let Some(own) = name.strip_suffix("_image") => own.to_owned(),
            Some(name) if options.spirv_cross_names => format!("_{name}"),
            _ => continue,
        };
        module.set_name(id, &name);
    }
    Ok(())
}

/// Gives each constant buffer a type that Direct3D lays out as the module does.
fn lay_out_constant_buffers(module: &mut Module, options: &Options, target: Target) -> Result<(), Refusal> {
    for variable in module.global_variables() {
        if !matches!(variable.kind, Kind::UniformBuffer | Kind::PushConstant) {
            continue;
        }
        let is_too_tight = Layouts::of(module, variable.element).scalars().iter().any(|&it| target.pads(it));
        if options.flatten_uniform_blocks && variable.ty == variable.element || is_too_tight {
            layout::flatten_to_vectors(module, variable.id)?;
        } else {
            let explicit_offsets = if has_packoffset(module, variable.ty) { Offsets::TopLevel } else { Offsets::None };
            let rules = Rules { packing: Packing::ConstantBuffer, explicit_offsets, has_row_major: true };
            layout::relay(module, variable.id, rules)?;
        }
    }
    Ok(())
}

/// Whether the members of a constant buffer that holds `ty` can say where they are. Those of an array of buffers cannot,
/// and DXC takes each component as a word when it checks an offset.
pub fn has_packoffset(module: &Module, ty: TypeId) -> bool {
    module[ty].op == Op::TypeStruct && Layouts::of(module, ty).scalars().iter().all(|it| it.width() >= 32)
}
