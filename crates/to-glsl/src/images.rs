//! Image types, and the functions on them. A function's name is put together from the operands that it has.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, ImageAccess, ImageAction, ImageType, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::{Dim, ExecutionModel, ImageOperands, Op};

use crate::features::{self, Feature, NEVER, need};
use crate::language::Printer;
use crate::types::need_scalar;

const FETCHES: Feature =
    Feature::since("fetching texels and measuring textures", 130, 300).or(120, "GL_EXT_gpu_shader4");
const GATHERS: Feature =
    Feature::since("gathering texels", 400, 310).or(150, "GL_ARB_texture_gather GL_ARB_gpu_shader5");
/// Before GLSL 150, a gather takes the first component, and compares nothing.
const PLAIN_GATHERS: Feature = GATHERS.or(120, "GL_ARB_texture_gather");
const SHADOWS: Feature = Feature::since("comparing depths", 110, 300).or_es(100, "GL_EXT_shadow_samplers");

/// The part of a type's name after `sampler`, and what it needs.
fn dimensions(image: ImageType, is_es: bool) -> (&'static str, Feature) {
    let arrays = Feature::since("array textures", 130, 300).or(110, "GL_EXT_texture_array");
    let samples = Feature::since("multisampled textures", 150, 310).or(140, "GL_ARB_texture_multisample");
    match (image.dim, image.is_arrayed, image.is_multisampled) {
        // ESSL has no images of one dimension, so a host gives it ones that are one texel high.
        (Dim::Dim1D, false, _) if !is_es => ("1D", features::ALWAYS),
        (Dim::Dim1D, true, _) if !is_es => ("1DArray", arrays),
        (Dim::Dim3D, ..) => ("3D", Feature::since("3D textures", 110, 300).or_es(100, "GL_OES_texture_3D")),
        (Dim::Cube, false, _) => ("Cube", features::ALWAYS),
        (Dim::Cube, true, _) => {
            let feature = Feature::since("arrays of cubes", 400, 320).or(130, "GL_ARB_texture_cube_map_array");
            ("CubeArray", feature.or_es(310, "GL_EXT_texture_cube_map_array"))
        }
        (Dim::Rect, ..) => {
            ("2DRect", Feature::since("rectangle textures", 140, NEVER).or(110, "GL_ARB_texture_rectangle"))
        }
        (Dim::Buffer, ..) => ("Buffer", Feature::since("texel buffers", 140, 320).or_es(310, "GL_EXT_texture_buffer")),
        (_, false, false) => ("2D", features::ALWAYS),
        (_, true, false) => ("2DArray", arrays),
        (_, false, true) => ("2DMS", samples),
        (_, true, true) => {
            ("2DMSArray", Feature { es: 320, ..samples }.or_es(310, "GL_OES_texture_storage_multisample_2d_array"))
        }
    }
}

/// Writes the name of an image type or a sampled image type. `compares` overrides what it says of depth.
pub fn type_name(printer: &mut Printer, ty: TypeId, compares: Option<bool>) {
    let (module, target) = (printer.module, printer.language.target);
    let Some((image, scalar)) = module.image_type(ty).and_then(|image| Some((image, module.scalar(image.texel)?)))
    else {
        return;
    };
    let (_, prefix) = need_scalar(printer, scalar);
    match scalar {
        Scalar::I64 | Scalar::U64 => need(printer, Feature::vulkan("GL_EXT_shader_image_int64")),
        Scalar::F16 => need(printer, Feature::extension("GL_AMD_gpu_shader_half_float_fetch")),
        Scalar::I32 | Scalar::U32 => need(printer, Feature { name: "textures of integers", ..FETCHES }),
        _ => {}
    }
    let is_combined = module[ty].op == Op::TypeSampledImage || !target.is_vulkan;
    let noun = match image.dim {
        Dim::SubpassData if target.is_vulkan => {
            return printer.text.extend([prefix, "subpassInput", if image.is_multisampled { "MS" } else { "" }]);
        }
        Dim::TileImageDataEXT => return printer.refuse("tile images"),
        Dim::SubpassData => "sampler",
        _ if image.is_storage => "image",
        _ if is_combined => "sampler",
        _ => "texture",
    };
    let ((suffix, feature), has_shadow) =
        (dimensions(image, target.is_es), noun == "sampler" && !image.is_multisampled);
    let is_shadow = has_shadow && compares.unwrap_or(image.is_depth);
    need(printer, feature);
    need(
        printer,
        if noun == "image" {
            features::STORAGE_IMAGES
        } else if is_shadow {
            SHADOWS
        } else {
            features::ALWAYS
        },
    );
    printer.text.extend([prefix, noun, suffix, if is_shadow { "Shadow" } else { "" }]);
}

/// Writes an image operand. A sampled image that is joined here compares depths if its user does.
fn handle(printer: &mut Printer, mut image: Id, compares: bool) {
    let module = printer.module;
    while module[image].op == Op::Image {
        image = module.argument(image, 0);
    }
    let is_texture = |it: ImageType| !it.is_storage && it.dim != Dim::Buffer;
    if module[module[image].ty].op == Op::TypeImage
        && module.image_type(module[image].ty).is_some_and(is_texture)
        && printer.language.target.is_vulkan
    {
        need(printer, Feature::vulkan("GL_EXT_samplerless_texture_functions"));
    }
    if module[image].op != Op::SampledImage {
        return printer.value(image, Precedence::Argument);
    }
    let is_non_uniform = module[image].marks.contains(shadewright_ir::Marks::NON_UNIFORM);
    if is_non_uniform {
        need(printer, features::NON_UNIFORM);
        printer.push("nonuniformEXT(");
    }
    type_name(printer, module[image].ty, Some(compares));
    printer.push("(");
    printer.arguments(module.arguments_from(image, 0));
    printer.push(if is_non_uniform { "))" } else { ")" });
}

fn argument(printer: &mut Printer, value: Option<Id>, scalar: Option<Scalar>) {
    let Some(value) = value else { return };
    printer.push(", ");
    match scalar {
        Some(scalar) => printer.converted(value, scalar, Precedence::Argument),
        None => printer.value(value, Precedence::Argument),
    }
}

/// Writes the first arguments of an atomic on a texel.
pub fn texel_pointer(printer: &mut Printer, pointer: Id) {
    let module = printer.module;
    let [image, coordinate, sample] = [0, 1, 2].map(|index| module.argument(pointer, index));
    printer.place(image);
    argument(printer, Some(coordinate), Some(Scalar::I32));
    argument(
        printer,
        module.image_type(module.pointee(image)).filter(|it| it.is_multisampled).map(|_| sample),
        Some(Scalar::I32),
    );
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, image) = (printer.module, printer.module.argument(id, 0));
    let Some(ty) = module.image_type(module[image].ty) else { return false };
    let (function, feature) = match module[id].op {
        Op::SampledImage | Op::Image => {
            handle(printer, id, ty.is_depth);
            return true;
        }
        Op::ImageQuerySize if ty.is_storage => {
            ("imageSize(", Feature::since("the size of an image", 430, 310).or(130, "GL_ARB_shader_image_size"))
        }
        Op::ImageQuerySize | Op::ImageQuerySizeLod => ("textureSize(", FETCHES),
        Op::ImageQueryLevels => (
            "textureQueryLevels(",
            Feature::since("the number of levels", 430, NEVER).or(120, "GL_ARB_texture_query_levels"),
        ),
        Op::ImageQuerySamples => {
            let feature =
                Feature::since("the number of samples", 450, NEVER).or(150, "GL_ARB_shader_texture_image_samples");
            (if ty.is_storage { "imageSamples(" } else { "textureSamples(" }, feature)
        }
        Op::ImageQueryLod => {
            let feature = Feature::since("the level of detail", 400, NEVER)
                .or(120, "GL_ARB_texture_query_lod")
                .or_es(300, "GL_EXT_texture_query_lod");
            (if printer.language.target.has(feature) { "textureQueryLod(" } else { "textureQueryLOD(" }, feature)
        }
        _ => return module.image_access(id).map(|access| texels(printer, id, &access, ty, context)).is_some(),
    };
    need(printer, feature);
    let is_lod = module[id].op == Op::ImageQueryLod;
    printer.giving(id, if is_lod { Scalar::F32 } else { Scalar::I32 }, context, |printer, _| {
        match function {
            "textureSize(" if printer.language.target.is_legacy() => {
                printer.text.extend(["textureSize", dimensions(ty, false).0, "("])
            }
            _ => printer.push(function),
        }
        handle(printer, image, false);
        argument(printer, module.argument(id, 1).present(), (!is_lod).then_some(Scalar::I32));
        printer.push(")");
        if ty.dim == Dim::Dim1D && printer.language.target.is_es && function.ends_with("Size(") {
            printer.push(if ty.is_arrayed { ".xz" } else { ".x" });
        }
    });
    true
}

/// A write, or a sparse access, whose result is a structure that has been declared.
pub fn statement(printer: &mut Printer, id: Id) -> bool {
    let module = printer.module;
    let Some(access) = module.image_access(id).filter(|access| access.is_sparse) else { return false };
    let Some(ty) = module.image_type(module[access.image].ty) else { return false };
    need(printer, Feature::extension("GL_ARB_sparse_texture2"));
    printer.name(id);
    let code = printer.member(module[id].ty, 0);
    printer.push(if module.scalar(code) == Some(Scalar::I32) { " = (" } else { " = uint(" });
    call(printer, id, &access, ty);
    printer.push(")");
    true
}

fn texels(printer: &mut Printer, id: Id, access: &ImageAccess, ty: ImageType, context: Precedence) {
    let (module, target) = (printer.module, printer.language.target);
    let texel = module.scalar(ty.texel).unwrap_or(Scalar::F32);
    let has_one =
        access.reference.is_some() && access.action == ImageAction::Sample && (target.is_es || !target.is_legacy());
    printer.giving(id, texel, context, |printer, _| {
        match printer.language.facts.fetched_outputs.get(&module.root(module.argument(access.image, 0))).copied() {
            Some(copy) => printer.name(copy),
            None => call(printer, id, access, ty),
        }
        let size = module.shape(module[id].ty).map_or(4, |shape| shape.rows);
        printer.push(if has_one { "" } else { [".x", ".xy", ".xyz", ""][usize::from(size.clamp(1, 4)) - 1] });
    });
}

/// The old versions name the kind of texture in each function.
fn legacy_name(printer: &mut Printer, access: &ImageAccess, ty: ImageType) {
    let (target, is_fragment) = (printer.language.target, printer.language.stage == ExecutionModel::Fragment);
    let (dimensions, _) = dimensions(ty, target.is_es);
    let is_fetch = access.action != ImageAction::Sample;
    // `GL_EXT_gpu_shader4`, which these need, has levels of detail too.
    let is_shader4 = is_fetch || access.offset.is_some();
    let needs_extension = !is_shader4 && (access.gradients.is_some() || access.lod.is_some() && is_fragment);
    if needs_extension {
        need(
            printer,
            Feature::since("explicit levels of detail", NEVER, NEVER)
                .or(110, "GL_ARB_shader_texture_lod")
                .or_es(100, "GL_EXT_shader_texture_lod"),
        );
    }
    if is_shader4 {
        need(printer, if is_fetch { FETCHES } else { Feature { name: "texel offsets", ..FETCHES } });
    }
    let when = |condition: bool, text| if condition { text } else { "" };
    printer.text.extend([
        if is_fetch {
            "texelFetch"
        } else if access.reference.is_some() {
            "shadow"
        } else {
            "texture"
        },
        dimensions,
        when(access.is_projective, "Proj"),
        when(access.lod.is_some() && !is_fetch, "Lod"),
        when(access.gradients.is_some(), "Grad"),
        when(access.offset.is_some(), "Offset"),
        when(target.is_es && (needs_extension || access.reference.is_some()), "EXT"),
        when(!target.is_es && needs_extension && access.gradients.is_some(), "ARB"),
    ]);
}

fn name(printer: &mut Printer, access: &ImageAccess, ty: ImageType) {
    let target = printer.language.target;
    let (stem, feature) = match access.action {
        ImageAction::Sample | ImageAction::Fetch if target.is_legacy() => return legacy_name(printer, access, ty),
        ImageAction::Sample => ("texture", features::ALWAYS),
        ImageAction::Gather
            if access.component.is_some_and(|it| printer.module.bits(it) == Some(0))
                && access.mask == ImageOperands::NONE =>
        {
            ("textureGather", PLAIN_GATHERS)
        }
        ImageAction::Gather => ("textureGather", GATHERS),
        ImageAction::Read if ty.dim == Dim::SubpassData && target.is_vulkan => ("subpassLoad", features::ALWAYS),
        ImageAction::Read if ty.dim != Dim::SubpassData => ("imageLoad", features::ALWAYS),
        ImageAction::Read if target.is_legacy() => return legacy_name(printer, access, ty),
        ImageAction::Fetch | ImageAction::Read => ("texelFetch", FETCHES),
        ImageAction::Write => ("imageStore", features::ALWAYS),
    };
    need(printer, feature);
    let is_wide_shadow = access.reference.is_some() && (ty.dim == Dim::Cube || ty.dim == Dim::Dim2D && ty.is_arrayed);
    let has_lod = access.lod.is_some() && access.action != ImageAction::Fetch;
    let is_biased =
        access.bias.is_some() && ty.is_arrayed || access.offset.is_some() && access.has_implicit_lod && target.is_es;
    if is_wide_shadow && access.action == ImageAction::Sample && (has_lod || is_biased) {
        need(
            printer,
            Feature::since("this level of detail for a shadow sampler", NEVER, NEVER)
                .or(130, "GL_EXT_texture_shadow_lod")
                .or_es(300, "GL_EXT_texture_shadow_lod"),
        );
    }
    if access.action != ImageAction::Gather && access.mask.contains(ImageOperands::Offset) {
        need(printer, Feature::vulkan("GL_EXT_texture_offset_non_const"));
    } else if access.mask.contains(ImageOperands::Offset) || access.offsets.is_some() {
        need(printer, Feature { name: "gathering with these offsets", ..features::PRECISE });
    }
    if access.min_lod.is_some() {
        need(printer, Feature::extension("GL_ARB_sparse_texture_clamp"));
    }
    if has_lod && access.action != ImageAction::Sample || access.bias.is_some() && access.action == ImageAction::Gather
    {
        printer.refuse("a level of detail for a gather or a storage image");
    }
    let when = |condition: bool, text| if condition { text } else { "" };
    let (first, rest) = stem.split_at(1);
    printer.text.extend([
        &if access.is_sparse { format!("sparse{}", first.to_ascii_uppercase()) } else { first.into() },
        rest,
        when(access.is_projective, "Proj"),
        when(has_lod, "Lod"),
        when(access.gradients.is_some(), "Grad"),
        when(access.offset.is_some(), "Offset"),
        when(access.offsets.is_some(), "Offsets"),
        when(access.min_lod.is_some(), "Clamp"),
        when(access.is_sparse || access.min_lod.is_some(), "ARB"),
    ]);
}

/// `prepare` has given the coordinate and the texel the components that GLSL wants, with the reference among them where
/// it goes there.
fn call(printer: &mut Printer, id: Id, access: &ImageAccess, ty: ImageType) {
    let (module, integers) = (printer.module, Some(Scalar::I32));
    let is_sampled = matches!(access.action, ImageAction::Sample | ImageAction::Gather);
    name(printer, access, ty);
    printer.push("(");
    handle(printer, access.image, access.reference.is_some());
    match (ty.dim, printer.language.target.is_vulkan) {
        (Dim::SubpassData, true) => {}
        (Dim::SubpassData, false) => {
            printer.push(if ty.is_multisampled { ", ivec2(gl_FragCoord.xy)" } else { ", ivec2(gl_FragCoord.xy), 0" })
        }
        _ => argument(printer, Some(access.coordinate), integers.filter(|_| !is_sampled)),
    }
    argument(printer, access.reference.filter(|_| has_separate_reference(access, ty)), None);
    argument(printer, access.lod, integers.filter(|_| !is_sampled));
    if access.action == ImageAction::Fetch
        && access.lod.or(access.sample).is_none()
        && !matches!(ty.dim, Dim::Buffer | Dim::Rect)
    {
        printer.push(", 0");
    }
    access.gradients.into_iter().flatten().for_each(|gradient| argument(printer, Some(gradient), None));
    argument(printer, access.sample, integers);
    argument(printer, access.offset, integers);
    argument(printer, access.offsets, None);
    argument(printer, access.min_lod, None);
    argument(printer, access.texel, module.scalar(ty.texel));
    if access.is_sparse {
        printer.push(", ");
        printer.name(id);
        printer.member(module[id].ty, 1);
    }
    argument(printer, access.component.filter(|&component| module.bits(component) != Some(0)), integers);
    argument(printer, access.bias, None);
    printer.push(")");
}

/// Whether the depth to compare with is an argument of its own, and not the coordinate's last component.
pub fn has_separate_reference(access: &ImageAccess, ty: ImageType) -> bool {
    access.action == ImageAction::Gather || ty.dim == Dim::Cube && ty.is_arrayed
}
