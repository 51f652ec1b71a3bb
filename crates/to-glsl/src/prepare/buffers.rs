//! Which layout each block is declared with, and which structures need declaring.

use shadewright_ir::{Kind, Module, Type, TypeId};
use shadewright_legalize::layout::{self, Offsets, Packing, Rules};
use shadewright_lift::Refusal;
use shadewright_spirv::{Op, StorageClass};

use super::Facts;
use crate::Options;
use crate::features::{self, Target};

/// Whether a block of this kind is declared as a uniform structure, whose layout is the driver's affair.
pub fn is_plain_uniform(kind: Kind, options: &Options, target: Target) -> bool {
    let lacks_blocks = options.blocks_as_plain_uniforms || !target.has(features::UNIFORM_BLOCKS);
    let is_flattened = options.flatten_uniform_blocks && matches!(kind, Kind::UniformBuffer | Kind::PushConstant);
    !target.is_vulkan
        && !is_flattened
        && (kind == Kind::UniformBuffer && lacks_blocks
            || kind == Kind::PushConstant && (lacks_blocks || !options.push_constants_as_block))
}

/// The rules that a block of this kind can be declared with, the most usual first.
fn choices(kind: Kind, target: Target) -> Vec<Rules> {
    let packings: &[Packing] = match kind {
        Kind::UniformBuffer | Kind::PushConstant if !target.is_vulkan => &[Packing::Std140],
        _ if !target.is_vulkan => &[Packing::Std430, Packing::Std140],
        Kind::UniformBuffer => &[Packing::Std140, Packing::Std430, Packing::Scalar],
        _ => &[Packing::Std430, Packing::Std140, Packing::Scalar],
    };
    let has_offsets = target.is_vulkan || target.can_have(features::ENHANCED_LAYOUTS);
    let offsets = [Offsets::None, Offsets::TopLevel].into_iter().take(1 + usize::from(has_offsets));
    let mut rules: Vec<Rules> = offsets
        .flat_map(|explicit_offsets| {
            packings.iter().map(move |&packing| Rules { packing, explicit_offsets, has_row_major: true })
        })
        .collect();
    rules.sort_by_key(|rules| rules.packing == Packing::Scalar);
    rules
}

pub fn lay_out(module: &mut Module, options: &Options, target: Target, facts: &mut Facts) -> Result<(), Refusal> {
    for variable in module.global_variables() {
        let is_block = module.is_block(variable.element) && !matches!(variable.kind, Kind::Input | Kind::Output);
        let has_layout = is_block && module.members(variable.element).iter().all(|it| it.decorations.offset.is_some());
        if options.flatten_uniform_blocks && matches!(variable.kind, Kind::UniformBuffer | Kind::PushConstant) {
            layout::flatten_to_vectors(module, variable.id)?;
        } else if has_layout && !is_plain_uniform(variable.kind, options, target) {
            let choices = choices(variable.kind, target);
            let rules = match choices.iter().find(|&&rules| layout::fits(module, variable.element, rules)) {
                Some(&rules) => rules,
                None => {
                    let last = Rules { packing: choices[0].packing, ..choices[choices.len() - 1] };
                    layout::relay(module, variable.id, last)?;
                    last
                }
            };
            facts.packings.insert(variable.id, rules.packing);
        }
    }
    for &id in module.globals.iter().filter(|&&id| module[id].op.is_type()) {
        let Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } = module.ty(id.as_type()) else {
            continue;
        };
        if module.is_block(pointee) {
            let rules =
                choices(Kind::StorageBuffer, target).into_iter().find(|&rules| layout::fits(module, pointee, rules));
            facts
                .packings
                .insert(id, rules.ok_or_else(|| Refusal::new("the layout of a buffer at an address"))?.packing);
        }
    }
    Ok(())
}

/// Adds to `is_used` what the variables need, and all that those types and constants are made of.
pub fn close_over_types(module: &Module, mut is_used: Vec<bool>, facts: &Facts) -> Vec<bool> {
    let mut work: Vec<_> = module
        .globals
        .iter()
        .copied()
        .filter(|&id| is_used[id] || module.is_variable(id) || module.spec_id(id).is_some())
        .collect();
    work.extend(facts.workgroup_size.into_iter().flatten().filter_map(|axis| match axis {
        shadewright_ir::Dimension::Constant(id) => Some(id),
        shadewright_ir::Dimension::Literal(_) => None,
    }));
    work.iter().for_each(|&id| is_used[id] = true);
    let mut parts = Vec::new();
    while let Some(id) = work.pop() {
        if module[id].op == Op::Constant && is_used[module[id].ty] {
            continue;
        }
        let held = if module.is_variable(id) { module.pointee(id) } else { module[id].ty };
        let (block, is_interface) = match module.ty(id.as_type()) {
            Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } => (pointee, true),
            _ if module.is_variable(id) => {
                (held, facts.packings.contains_key(&id) || matches!(module.kind(id), Kind::Input | Kind::Output))
            }
            _ => (TypeId::NONE, false),
        };
        // What is declared as a block needs its members and its lengths, but no structure.
        let element = module.innermost_element(block);
        if is_interface && module.is_block(element) {
            let levels = std::iter::successors(Some(block), |&ty| module.element(ty));
            parts.extend(
                levels.flat_map(|ty| {
                    module.uses(ty.into()).filter(move |&part| Some(part.as_type()) != module.element(ty))
                }),
            );
        } else {
            parts.extend(
                module
                    .uses(id)
                    .chain([held.into()])
                    .chain(facts.structures.get(&id.as_type()).map(|&first| first.into())),
            );
        }
        work.extend(parts.drain(..).filter(|&part| !std::mem::replace(&mut is_used[part], true)));
    }
    is_used
}
