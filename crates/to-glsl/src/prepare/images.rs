//! Gives each image instruction the operands that GLSL's function takes.

use shadewright_ir::{BlockId, Cursor, Id, ImageAccess, ImageAction, ImageType, Kind, Module};
use shadewright_legalize as legalize;
use shadewright_lift::Refusal;
use shadewright_spirv::{Class, Dim, ImageOperands, Op, StorageClass};

use super::Facts;
use crate::Options;
use crate::features::Target;
use crate::images::has_separate_reference;

pub fn prepare(module: &mut Module, options: &Options, target: Target, facts: &mut Facts) -> Result<(), Refusal> {
    if !module.globals.iter().any(|&id| module[id].op == Op::TypeImage) {
        return Ok(());
    }
    find_comparisons(module, facts)?;
    let is_on_image =
        |module: &Module, id: Id| module[id].op.class() == Class::Image || module[id].op == Op::ImageTexelPointer;
    module.rewrite_where(is_on_image, |cursor, id| {
        let image = if cursor[id].op == Op::ImageTexelPointer {
            cursor.pointee(cursor.argument(id, 0))
        } else {
            cursor[cursor.argument(id, 0)].ty
        };
        let ty = cursor[id].is_id(0).then(|| cursor.image_type(image)).flatten();
        match (ty, cursor.image_access(id), cursor[id].op) {
            (Some(ty), Some(access), _) => fit_operands(cursor, id, &access, ty, target),
            (Some(ty), None, Op::ImageQueryLod) => {
                fit_coordinate(cursor, id, ImageType { is_arrayed: false, ..ty }, target, true)
            }
            (Some(ty), None, Op::ImageTexelPointer) => fit_coordinate(cursor, id, ty, target, false),
            _ => {}
        }
        cursor.keep(id);
    });
    fetch_outputs(module, options, facts)
}

/// GLSL has a type for the samplers that compare depths. SPIR-V's flag for that need not be right, so uses decide.
fn find_comparisons(module: &mut Module, facts: &mut Facts) -> Result<(), Refusal> {
    let uses = |module: &Module| -> Vec<(Id, bool)> {
        let accesses = module.code().filter_map(|id| module.image_access(id));
        let combined = |image: Id| if module[image].op == Op::Image { module.argument(image, 0) } else { image };
        accesses
            .map(|access| (combined(access.image), access.reference.is_some()))
            .filter(|&(image, _)| module[image].op != Op::SampledImage)
            .collect()
    };
    let is_wrong = |&(image, compares): &(Id, bool)| {
        module[module[image].ty].op == Op::TypeSampledImage
            && module.image_type(module[image].ty).is_some_and(|it| it.is_depth != compares)
    };
    if uses(module).iter().any(is_wrong) {
        legalize::inline_where(module, |module, ty| {
            let held = if module[ty].op == Op::TypePointer { module.argument(ty, 1).as_type() } else { ty };
            module[module.innermost_element(held)].op == Op::TypeSampledImage
        })?;
        for (image, compares) in uses(module) {
            *facts.compares.entry(module.root(module.argument(image, 0))).or_default() |= compares;
        }
    }
    Ok(())
}

/// The components of a scalar or a vector.
fn components(cursor: &mut Cursor, value: Id, count: u32) -> Vec<Id> {
    let component = |index| match cursor.is_constant(value) {
        _ if cursor.vector_size(cursor[value].ty).is_none() => value,
        true => cursor.constant_member(value, index).unwrap_or(value),
        false => cursor.extract(value, &[index]),
    };
    (0..count).map(component).collect()
}

fn join(cursor: &mut Cursor, parts: Vec<Id>) -> Id {
    let [_, _, ..] = parts[..] else { return parts[0] };
    let operands = (cursor[parts[0]].ty, parts.len() as u32);
    let ty = cursor.intern_type(Op::TypeVector, operands);
    if parts.iter().all(|&part| cursor.is_constant(part)) {
        cursor.intern(Op::ConstantComposite, ty, parts)
    } else {
        cursor.emit(Op::CompositeConstruct, ty, parts)
    }
}

fn zero_like(cursor: &mut Cursor, scalar: Id) -> Id {
    let ty = cursor[scalar].ty;
    cursor.zero(ty)
}

fn size(cursor: &Cursor, value: Id) -> u32 {
    cursor.vector_size(cursor[value].ty).unwrap_or(1)
}

/// How many components name a texel. An unsampled cube has its face and its layer in one.
fn coordinate_size(ty: ImageType, is_sampled: bool) -> u32 {
    ty.axes() + u32::from(ty.is_arrayed && (is_sampled || ty.dim != Dim::Cube))
}

fn fit_coordinate(cursor: &mut Cursor, id: Id, ty: ImageType, target: Target, is_sampled: bool) {
    let (coordinate, count, is_widened) =
        (cursor.argument(id, 1), coordinate_size(ty, is_sampled), ty.dim == Dim::Dim1D && target.is_es);
    if size(cursor, coordinate) > count || is_widened {
        let mut parts = components(cursor, coordinate, count);
        if is_widened {
            parts.insert(1, zero_like(cursor, parts[0]));
        }
        let fitted = join(cursor, parts);
        cursor.set_operand(id, 1, fitted);
    }
}

fn fit_operands(cursor: &mut Cursor, id: Id, access: &ImageAccess, ty: ImageType, target: Target) {
    let is_sampled = matches!(access.action, ImageAction::Sample | ImageAction::Gather);
    let (is_widened, reference) =
        (ty.dim == Dim::Dim1D && target.is_es, access.reference.filter(|_| !has_separate_reference(access, ty)));
    let count = coordinate_size(ty, is_sampled) + u32::from(access.is_projective);
    if ty.dim != Dim::SubpassData && (reference.is_some() || is_widened || size(cursor, access.coordinate) > count) {
        let mut parts = components(cursor, access.coordinate, count);
        let zero = zero_like(cursor, parts[0]);
        let divisor = parts.pop_if(|_| access.is_projective);
        // A reference is never before the third component.
        if is_widened || reference.is_some() && parts.len() == 1 {
            parts.insert(1, zero);
        }
        parts.extend(reference.into_iter().chain(divisor));
        let fitted = join(cursor, parts);
        cursor.set_operand(id, 1, fitted);
        reference.into_iter().for_each(|_| cursor.set_operand(id, 2, zero));
    }
    if let Some(texel) = access.texel.filter(|&texel| size(cursor, texel) < 4) {
        let count = size(cursor, texel);
        let mut parts = components(cursor, texel, count);
        parts.resize(4, zero_like(cursor, parts[0]));
        let whole = join(cursor, parts);
        cursor.set_operand(id, 2, whole);
    }
    for position in (access.mask_position + 1..cursor[id].operand_count()).filter(|_| is_widened) {
        let value = cursor.argument(id, position);
        let after_lod = position > access.mask_position + usize::from(access.lod.or(access.bias).is_some());
        if after_lod && Some(value) != access.min_lod {
            let parts = vec![value, zero_like(cursor, value)];
            let widened = join(cursor, parts);
            cursor.set_operand(id, position, widened);
        }
    }
    level_zero_by_gradients(cursor, id, access, ty, target);
}

/// OpenGL has no `textureLod` for a shadow cube or array without an extension, but gradients of zero give level zero.
fn level_zero_by_gradients(cursor: &mut Cursor, id: Id, access: &ImageAccess, ty: ImageType, target: Target) {
    let is_flat = ty.dim == Dim::Dim2D || ty.dim == Dim::Dim1D && target.is_es;
    let is_wide = (ty.dim == Dim::Cube && !ty.is_arrayed) || (is_flat && ty.is_arrayed);
    if access.reference.is_some()
        && is_wide
        && !target.is_vulkan
        && access.lod.is_some_and(|lod| cursor.bits(lod) == Some(0))
    {
        let (words, slopes) =
            (cursor.operands(id).to_vec(), cursor.vector_type(shadewright_eval::Scalar::F32, ty.axes().max(2)));
        let (zero, mask) = (
            cursor.zero(slopes),
            access.mask.bits().map(|bit| if bit == ImageOperands::Lod { ImageOperands::Grad } else { bit }),
        );
        let (mask, op) = (mask.fold(ImageOperands::NONE, |all, bit| all | bit), cursor[id].op);
        cursor.rewrite(id, op, (&words[..access.mask_position], mask, [zero; 2], &words[access.mask_position + 2..]));
    }
}

/// An attachment that is fetched from an output must show what was there before the shader wrote, so that is copied first.
fn fetch_outputs(module: &mut Module, options: &Options, facts: &mut Facts) -> Result<(), Refusal> {
    let (variables, main) = (module.global_variables(), module.entry_points[0].function);
    let mut cursor = Cursor::new(module);
    for &(index, location) in &options.framebuffer_fetch {
        let Some(attachment) = variables.iter().find(|it| it.decorations.input_attachment == Some(index)) else {
            continue;
        };
        let output = variables
            .iter()
            .find(|it| it.kind == Kind::Output && it.decorations.location == Some(location) && it.ty == it.element);
        let output = output
            .ok_or_else(|| Refusal::new(format_args!("a fetch from location {location}, which has no output")))?;
        let colour = cursor.load(output.id);
        let count = size(&cursor, colour);
        let mut parts = components(&mut cursor, colour, count);
        parts.resize(4, zero_like(&mut cursor, parts[0]));
        let colour = join(&mut cursor, parts);
        let ty = cursor[colour].ty;
        let copy = cursor.add_variable(StorageClass::Private, ty);
        if let Some(name) = cursor.name(attachment.id).map(|name| name.into_owned()) {
            cursor.set_name(copy, &name);
        }
        cursor.store(copy, colour);
        facts.fetched_outputs.insert(attachment.id, copy);
    }
    let copies = cursor.body;
    module
        .functions
        .iter_mut()
        .filter(|function| function.id == main)
        .for_each(|it| _ = it[BlockId::ENTRY].body.splice(0..0, copies.clone()));
    module.retain_globals(|_, id| !facts.fetched_outputs.contains_key(&id));
    Ok(())
}
