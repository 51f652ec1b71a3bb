//! Textures and samplers: their types, and the functions on them.

use rustc_hash::FxHashSet;
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, ImageAccess, ImageAction, ImageType, Module, TypeId};
use shadewright_lift::{Precedence, Refusal};
use shadewright_spirv::{Class, Dim, ImageFormat as F, Op};

use crate::language::Printer;
use crate::types;

#[rustfmt::skip]
const FORMATS: [(F, &str); 39] = [
    (F::Rgba8, "rgba8unorm"), (F::Rgba8Snorm, "rgba8snorm"), (F::Rgba8ui, "rgba8uint"), (F::Rgba8i, "rgba8sint"),
    (F::Rgba16, "rgba16unorm"), (F::Rgba16Snorm, "rgba16snorm"), (F::Rgba16ui, "rgba16uint"), (F::Rgba16i, "rgba16sint"),
    (F::Rgba16f, "rgba16float"), (F::Rgba32ui, "rgba32uint"), (F::Rgba32i, "rgba32sint"), (F::Rgba32f, "rgba32float"),
    (F::Rg8, "rg8unorm"), (F::Rg8Snorm, "rg8snorm"), (F::Rg8ui, "rg8uint"), (F::Rg8i, "rg8sint"),
    (F::Rg16, "rg16unorm"), (F::Rg16Snorm, "rg16snorm"), (F::Rg16ui, "rg16uint"), (F::Rg16i, "rg16sint"),
    (F::Rg16f, "rg16float"), (F::Rg32ui, "rg32uint"), (F::Rg32i, "rg32sint"), (F::Rg32f, "rg32float"),
    (F::R8, "r8unorm"), (F::R8Snorm, "r8snorm"), (F::R8ui, "r8uint"), (F::R8i, "r8sint"),
    (F::R16, "r16unorm"), (F::R16Snorm, "r16snorm"), (F::R16ui, "r16uint"), (F::R16i, "r16sint"),
    (F::R16f, "r16float"), (F::R32ui, "r32uint"), (F::R32i, "r32sint"), (F::R32f, "r32float"),
    (F::Rgb10A2, "rgb10a2unorm"), (F::Rgb10a2ui, "rgb10a2uint"), (F::R11fG11fB10f, "rg11b10ufloat"),
];

/// The variable or parameter that a handle comes from: of a sampled image, its texture (`0`) or its sampler (`1`).
fn source(module: &Module, mut handle: Id, part: usize) -> Id {
    loop {
        handle = match module[handle].op {
            Op::SampledImage => module.argument(handle, part),
            Op::Load | Op::Image | Op::CopyObject => module.argument(handle, 0),
            _ => return handle,
        };
    }
}

/// The textures and samplers that compare depths, which in WGSL have types of their own.
pub fn find_comparisons(module: &Module) -> Result<FxHashSet<Id>, Refusal> {
    if !module.globals.iter().any(|&id| module[id].op == Op::TypeImage) {
        return Ok(FxHashSet::default());
    }
    let samplings = || {
        let accesses = module.code().filter_map(|id| Some((id, module.image_access(id)?)));
        accesses.filter(|(_, it)| matches!(it.action, ImageAction::Sample | ImageAction::Gather))
    };
    let comparing = samplings().filter(|(_, it)| it.reference.is_some());
    let found: FxHashSet<Id> =
        comparing.flat_map(|(_, it)| [0, 1].map(|part| source(module, it.image, part))).collect();
    match samplings().find(|(_, it)| it.reference.is_none() && found.contains(&source(module, it.image, 1))) {
        Some((id, _)) => Err(Refusal::at(module, id, "a sampler that is used both with and without a comparison")),
        None => Ok(found),
    }
}

/// Writes the type of the texture or sampler `variable`.
pub fn handle_type(printer: &mut Printer, ty: TypeId, variable: Id) {
    let (module, compares) = (printer.module, printer.language.facts.compares.contains(&variable));
    let image = match (module[ty].op, module.image_type(ty)) {
        (Op::TypeSampler, _) => return printer.push(if compares { "sampler_comparison" } else { "sampler" }),
        (Op::TypeImage, Some(image)) => image,
        (op, _) => return printer.refuse(op),
    };
    let dimensions = match (image.dim, image.is_arrayed, image.is_multisampled) {
        (Dim::Dim1D, false, false) => "1d",
        (Dim::Dim2D, false, false) => "2d",
        (Dim::Dim2D, true, false) => "2d_array",
        (Dim::Dim2D, false, true) if !image.is_storage => "multisampled_2d",
        (Dim::Dim3D, false, false) => "3d",
        (Dim::Cube, false, false) if !image.is_storage => "cube",
        (Dim::Cube, true, false) if !image.is_storage => "cube_array",
        (Dim::SubpassData, ..) => return printer.refuse("an input attachment"),
        (Dim::Buffer, ..) => return printer.refuse("a texel buffer"),
        (dim, is_arrayed, is_multisampled) => {
            let words = [(is_arrayed, " arrayed"), (is_multisampled, " multisampled"), (image.is_storage, " storage")];
            let words: String = words.iter().filter(|(holds, _)| *holds).map(|&(_, word)| word).collect();
            return printer.refuse(format_args!("a {dim}{words} image"));
        }
    };
    if image.is_storage {
        let Some((_, format)) = FORMATS.iter().find(|&&(format, _)| format == image.format) else {
            return printer.refuse(format_args!("a storage image of the format {}", image.format));
        };
        let (usage, declared) = (printer.language.facts.usage.get(&variable), module.decorations(variable));
        let access = match usage.map_or((false, false), |it| (it.is_read, it.is_written)) {
            _ if declared.has(shadewright_ir::Qualifiers::NON_WRITABLE) => "read",
            (true, true) => "read_write",
            (true, false) => "read",
            (false, _) => "write",
        };
        write!(printer, "texture_storage_{dimensions}<{format}, {access}>");
    } else if compares {
        write!(printer, "texture_depth_{dimensions}");
    } else {
        write!(printer, "texture_{dimensions}<");
        types::name(printer, image.texel);
        printer.push(">");
    }
}

/// Whether the text of an access has its coordinate more than once.
pub fn repeats_coordinate(module: &Module, access: &ImageAccess) -> bool {
    access.is_projective || module.image_type(module[access.image].ty).is_some_and(|image| image.is_arrayed)
}

fn handle(printer: &mut Printer, value: Id, part: usize) {
    printer.value(source(printer.module, value, part), Precedence::Argument);
}

fn argument(printer: &mut Printer, value: Id) {
    printer.push(", ");
    printer.value(value, Precedence::Argument);
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, texture) = (printer.module, printer.module.argument(id, 0));
    if module[id].op.class() != Class::Image {
        return false;
    }
    let Some(image) = module.image_type(module[texture].ty) else { return false };
    let query = |printer: &mut Printer, function: &str, level: Option<Id>| {
        write!(printer, "{function}(");
        handle(printer, texture, 0);
        level.into_iter().for_each(|level| argument(printer, level));
        printer.push(")");
    };
    match module[id].op {
        Op::Image => handle(printer, texture, 0),
        Op::ImageQueryLevels => printer.giving(id, Scalar::U32, context, |it, _| query(it, "textureNumLevels", None)),
        Op::ImageQuerySamples => printer.giving(id, Scalar::U32, context, |it, _| query(it, "textureNumSamples", None)),
        op @ (Op::ImageQuerySize | Op::ImageQuerySizeLod) => printer.giving(id, Scalar::U32, context, |printer, _| {
            printer.push(if image.is_arrayed { "vec3u(" } else { "" });
            query(printer, "textureDimensions", (op == Op::ImageQuerySizeLod).then(|| module.argument(id, 1)));
            if image.is_arrayed {
                query(printer, ", textureNumLayers", None);
                printer.push(")");
            }
        }),
        _ => match module.image_access(id).filter(|it| !it.is_sparse) {
            Some(access) => texels(printer, id, &access, image),
            None => return false,
        },
    }
    true
}

/// The function for an access, or what WGSL lacks for it.
fn function(module: &Module, access: &ImageAccess) -> Result<&'static str, &'static str> {
    let is_zero = |id: Id| module.value(id).is_some_and(|it| it.components().iter().all(|&bits| bits == 0));
    let is_first_level =
        access.lod.is_some_and(is_zero) || access.gradients.is_some_and(|it| it.into_iter().all(is_zero));
    let has_free_offset = access.offset.is_some_and(|offset| !module.is_constant(offset));
    Ok(match (access.action, access.reference.is_some()) {
        _ if access.min_lod.is_some() => return Err("a least level of detail"),
        (ImageAction::Write, _) => "textureStore",
        (ImageAction::Fetch | ImageAction::Read, _) => "textureLoad",
        _ if access.offsets.is_some() => return Err("a gather with an offset for each texel"),
        _ if has_free_offset => return Err("a texel offset that is not constant"),
        (ImageAction::Gather, _) if access.bias.or(access.lod).is_some() => return Err("a gather from another level"),
        (ImageAction::Gather, true) => "textureGatherCompare",
        (ImageAction::Gather, false) => "textureGather",
        (_, true) if access.has_implicit_lod && access.bias.is_none_or(is_zero) => "textureSampleCompare",
        (_, true) if is_first_level => "textureSampleCompareLevel",
        (_, true) => return Err("a depth comparison at a chosen level of detail"),
        _ if access.bias.is_some() => "textureSampleBias",
        _ if access.lod.is_some() => "textureSampleLevel",
        _ if access.gradients.is_some() => "textureSampleGrad",
        _ => "textureSample",
    })
}

fn texels(printer: &mut Printer, id: Id, access: &ImageAccess, image: ImageType) {
    let module = printer.module;
    let function = match function(module, access) {
        Ok(function) => function,
        Err(what) => return printer.refuse(what),
    };
    let is_depth = printer.language.facts.compares.contains(&source(module, access.image, 0));
    let is_sampled = matches!(access.action, ImageAction::Sample | ImageAction::Gather);
    // Without a comparison, a depth texture gives one number where SPIR-V has four.
    let is_widened = is_depth && access.reference.is_none() && access.action != ImageAction::Gather;
    write!(printer, "{}{function}(", if is_widened { "vec4f(" } else { "" });
    if let Some(component) = access.component.filter(|_| !is_depth) {
        printer.value(component, Precedence::Argument);
        printer.push(", ");
    }
    handle(printer, access.image, 0);
    if is_sampled {
        printer.push(", ");
        handle(printer, access.image, 1);
    }
    coordinates(printer, access, image, is_sampled);
    match (access.reference, access.lod) {
        (Some(reference), _) => {
            printer.push(", ");
            printer.value(reference, if access.is_projective { Precedence::Product } else { Precedence::Argument });
            divide(printer, access, image);
        }
        (_, Some(level)) if is_depth && is_sampled => {
            printer.push(", i32(round(");
            printer.value(level, Precedence::Argument);
            printer.push("))");
        }
        (_, None) if access.action == ImageAction::Fetch && !image.is_multisampled => printer.push(", 0"),
        _ => {
            let rest = [access.bias, access.lod, access.sample].into_iter().flatten();
            rest.chain(access.gradients.into_iter().flatten()).for_each(|value| argument(printer, value));
        }
    }
    if let Some(offset) = access.offset.filter(|_| is_sampled) {
        printer.push(", ");
        printer.converted(offset, Scalar::I32, Precedence::Argument);
    }
    if let Some((texel, own)) = access.texel.and_then(|texel| Some((texel, module.shape(module[texel].ty)?))) {
        printer.push(", ");
        match own.rows {
            4 => printer.value(texel, Precedence::Argument),
            rows => printer.construct(Shape { rows: 4, ..own }, |printer| {
                printer.value(texel, Precedence::Argument);
                (rows..4).for_each(|_| printer.push(", 0"));
            }),
        }
    }
    printer.push(if is_widened { "), 0, 0, 1)" } else { ")" });
    if let Some(Shape { rows: rows @ ..4, .. }) = module.shape(module[id].ty).filter(|_| access.reference.is_none()) {
        printer.push(&".xyz"[..=usize::from(rows)]);
    }
}

/// Writes the place within a layer, and then the layer, each after a comma.
fn coordinates(printer: &mut Printer, access: &ImageAccess, image: ImageType, is_sampled: bool) {
    let (axes, offset) = (image.axes(), access.offset.filter(|_| !is_sampled));
    printer.push(", ");
    let context = if access.is_projective || offset.is_some() { Precedence::Product } else { Precedence::Argument };
    printer.swizzle(access.coordinate, 0..axes, context);
    divide(printer, access, image);
    if let Some((offset, own)) = offset.zip(printer.module.shape(printer.module[access.coordinate].ty)) {
        printer.push(" + ");
        printer.converted(offset, own.scalar, Precedence::Product);
    }
    if image.is_arrayed {
        printer.push(if is_sampled { ", i32(round(" } else { ", " });
        printer.swizzle(access.coordinate, axes..axes + 1, Precedence::Argument);
        printer.push(if is_sampled { "))" } else { "" });
    }
}

/// Writes the division of a projective access.
fn divide(printer: &mut Printer, access: &ImageAccess, image: ImageType) {
    if access.is_projective {
        printer.push(" / ");
        printer.swizzle(access.coordinate, image.axes()..image.axes() + 1, Precedence::Prefix);
    }
}
