//! Textures and samplers: their types, and their methods.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, ImageAccess, ImageAction, ImageType, Module, Type, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::{BuiltIn, Dim, Op};

use crate::language::{Printer, next_statement};
use crate::operations::Helpers;
use crate::prepare::Traits;
use crate::versions::{self, need};
use crate::{Options, types};

/// The width of the 2D texture that stands for a texel buffer.
const ROW_TEXELS: u32 = 4096;

/// The type behind any pointer and any arrays.
fn innermost(module: &Module, ty: TypeId) -> TypeId {
    module.innermost_element(if let Type::Pointer { pointee, .. } = module.ty(ty) { pointee } else { ty })
}

/// Whether `ty` is a texture or a sampler, an array of those, or a pointer to either.
pub fn holds_handles(module: &Module, ty: TypeId) -> bool {
    module.is_handle(innermost(module, ty))
}

/// Whether values of `ty` are written as two: a texture and a sampler.
pub fn is_combined(module: &Module, ty: TypeId) -> bool {
    let ty = innermost(module, ty);
    module[ty].op == Op::TypeSampledImage && module.image_type(ty).is_some_and(|image| image.dim != Dim::Buffer)
}

/// The variable or parameter that a texture comes from.
pub fn source(module: &Module, mut handle: Id) -> Id {
    handle = module.root(handle);
    while let Op::SampledImage | Op::Load | Op::Image | Op::CopyObject | Op::CompositeExtract = module[handle].op {
        handle = module.root(module.argument(handle, 0));
    }
    handle
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Half {
    Texture,
    Sampler,
}

/// Writes a texture or a sampler, given either, or both combined, or a pointer to one of those.
pub fn handle(printer: &mut Printer, value: Id, half: Half) {
    let (module, first) = (printer.module, printer.module.argument(value, 0));
    match module[value].op {
        Op::SampledImage => handle(printer, module.argument(value, usize::from(half == Half::Sampler)), half),
        Op::Load | Op::Image | Op::CopyObject => handle(printer, first, half),
        Op::AccessChain | Op::InBoundsAccessChain => {
            handle(printer, first, half);
            module.arguments_from(value, 1).iter().for_each(|&index| printer.index(index));
        }
        Op::CompositeExtract => {
            handle(printer, first, half);
            module.literals_from(value, 1).iter().for_each(|index| write!(printer, "[{index}]"));
        }
        Op::Variable | Op::FunctionParameter => match printer.language.samplers.get(&value) {
            Some(sampler) if half == Half::Sampler => printer.text.push_str(sampler),
            _ => printer.name(value),
        },
        op => printer.refuse(format_args!("a texture or a sampler that {op} gives")),
    }
}

fn is_depth(printer: &Printer, image: ImageType, variable: Id) -> bool {
    let can_be = matches!(image.dim, Dim::Dim2D | Dim::Cube) && !image.is_storage;
    can_be && printer.language.facts.traits.get(variable).contains(Traits::DEPTH)
}

/// Writes the type of one texture or sampler of `variable`, which may also be a parameter.
pub fn handle_type(printer: &mut Printer, variable: Id, half: Half) {
    let (module, ty) = (printer.module, innermost(printer.module, printer.module[variable].ty));
    let image = match module.image_type(ty) {
        _ if half == Half::Sampler || module[ty].op == Op::TypeSampler => return printer.push("sampler"),
        Some(image) => image,
        None => return printer.refuse(module[ty].op),
    };
    let dimensions = match image.dim {
        Dim::Dim1D => "1d",
        Dim::Buffer if !printer.language.options.texel_buffers_as_2d => {
            need(printer, versions::TEXTURE_BUFFERS);
            "_buffer"
        }
        Dim::Dim2D | Dim::Rect | Dim::SubpassData | Dim::Buffer => "2d",
        Dim::Dim3D => "3d",
        Dim::Cube => "cube",
        other => return printer.refuse(format_args!("a {other} image")),
    };
    if image.is_multisampled && image.is_arrayed {
        need(printer, versions::MULTISAMPLED_ARRAYS);
    }
    let kind = if is_depth(printer, image, variable) { "depth" } else { "texture" };
    let [samples, layers] =
        [(image.is_multisampled, "_ms"), (image.is_arrayed, "_array")].map(|(has, word)| if has { word } else { "" });
    write!(printer, "{kind}{dimensions}{samples}{layers}<");
    types::name(printer, image.texel);
    let traits = printer.language.facts.traits.get(variable);
    match (traits.contains(Traits::READ), traits.contains(Traits::WRITTEN)) {
        _ if !image.is_storage || image.dim == Dim::SubpassData => printer.push(">"),
        (_, true) if image.is_multisampled => printer.refuse("a write to a multisampled image"),
        (true, true) => printer.push(", access::read_write>"),
        (false, true) => printer.push(", access::write>"),
        (_, false) => printer.push(", access::read>"),
    }
}

/// Whether the text of `id` has its coordinate more than once.
pub fn repeats_coordinate(module: &Module, id: Id, options: &Options) -> bool {
    let Some(image) = module.image_type(innermost(module, module[module.argument(id, 0)].ty)) else { return false };
    let is_split = image.is_arrayed || image.dim == Dim::Buffer && options.texel_buffers_as_2d;
    match module.image_access(id) {
        Some(access) => is_split || access.is_projective || image.dim == Dim::Cube && !is_sampled(&access),
        None => module[id].op == Op::ImageQueryLod,
    }
}

fn is_sampled(access: &ImageAccess) -> bool {
    matches!(access.action, ImageAction::Sample | ImageAction::Gather)
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, texture) = (printer.module, printer.module.argument(id, 0));
    let Some(image) = module.image_type(module[texture].ty) else { return false };
    match module[id].op {
        Op::ImageQueryLevels => {
            printer.giving(id, Scalar::U32, context, |it, _| method(it, texture, "get_num_mip_levels()"))
        }
        Op::ImageQuerySamples => {
            printer.giving(id, Scalar::U32, context, |it, _| method(it, texture, "get_num_samples()"))
        }
        Op::ImageQuerySize | Op::ImageQuerySizeLod => size(printer, id, image),
        Op::ImageQueryLod if image.dim == Dim::Dim1D => printer.push("float2(0.0f)"),
        Op::ImageQueryLod => {
            need(printer, versions::LEVEL_QUERIES);
            printer.push("float2(");
            printer.list(["calculate_clamped_lod(", "calculate_unclamped_lod("], |printer, name| {
                method(printer, texture, name);
                handle(printer, texture, Half::Sampler);
                printer.push(", ");
                printer.swizzle(module.argument(id, 1), 0..image.axes(), Precedence::Argument);
                printer.push(")");
            });
            printer.push(")");
        }
        _ => match module.image_access(id).filter(|it| !it.is_sparse) {
            Some(access) if access.action == ImageAction::Write => write(printer, &access, image),
            Some(access) => texels(printer, id, &access, image),
            None => return false,
        },
    }
    true
}

fn method(printer: &mut Printer, texture: Id, call: &str) {
    handle(printer, texture, Half::Texture);
    printer.text.extend([".", call]);
}

fn size(printer: &mut Printer, id: Id, image: ImageType) {
    let (module, texture) = (printer.module, printer.module.argument(id, 0));
    // A 1D texture has one level.
    let level = module.argument(id, 1).present().filter(|&it| image.dim != Dim::Dim1D && module.bits(it) != Some(0));
    let level = printer
        .capture(|it| level.into_iter().for_each(|level| it.converted(level, Scalar::U32, Precedence::Argument)));
    let axes = if image.dim == Dim::Cube { 2 } else { image.axes() as usize };
    types::name(printer, module[id].ty);
    printer.push("(");
    printer.list(&["get_width(", "get_height(", "get_depth("][..axes], |printer, name| {
        method(printer, texture, name);
        write!(printer, "{level})");
    });
    let more = match image.dim == Dim::Buffer && printer.language.options.texel_buffers_as_2d {
        true => Some((" * ", "get_height()")),
        false => image.is_arrayed.then_some((", ", "get_array_size()")),
    };
    if let Some((before, call)) = more {
        printer.push(before);
        method(printer, texture, call);
    }
    printer.push(")");
}

/// Writes the integers that name a texel: its place, a cube's face, and its layer.
pub fn texel_coordinates(printer: &mut Printer, image: ImageType, coordinate: Id, offset: Option<Id>) {
    let module = printer.module;
    let own = module.shape(module[coordinate].ty).map_or(Scalar::U32, |shape| shape.scalar);
    let unsigned = |printer: &mut Printer, range: std::ops::Range<u32>, offset: Option<Id>| {
        let write = |printer: &mut Printer| {
            printer.swizzle(
                coordinate,
                range.clone(),
                if offset.is_some() { Precedence::Sum } else { Precedence::Product },
            );
            if let Some(offset) = offset {
                printer.push(" + ");
                printer.converted(offset, own, Precedence::Product);
            }
        };
        match own == Scalar::U32 && offset.is_none() {
            true => write(printer),
            false => printer.construct(Shape::vector(Scalar::U32, range.len() as u8), write),
        }
    };
    let axes = if image.dim == Dim::Cube { 2 } else { image.axes() };
    let (rest, divisor) = match image.dim {
        Dim::Buffer if printer.language.options.texel_buffers_as_2d => {
            let index = printer.capture(|printer| unsigned(printer, 0..1, offset));
            return write!(printer, "uint2({index} % {ROW_TEXELS}u, {index} / {ROW_TEXELS}u)");
        }
        Dim::Cube => (true, image.is_arrayed),
        _ => (image.is_arrayed, false),
    };
    unsigned(printer, 0..axes, offset);
    if rest {
        let last = printer.capture(|printer| unsigned(printer, axes..axes + 1, None));
        if divisor { write!(printer, ", {last} % 6u, {last} / 6u") } else { write!(printer, ", {last}") }
    }
}

fn write(printer: &mut Printer, access: &ImageAccess, image: ImageType) {
    let module = printer.module;
    let Some((texel, own)) = access.texel.and_then(|texel| Some((texel, module.shape(module[texel].ty)?))) else {
        return;
    };
    let scalar = module.scalar(image.texel).unwrap_or(own.scalar);
    method(printer, access.image, "write(");
    match own.rows {
        4 => printer.converted(texel, scalar, Precedence::Argument),
        rows => printer.construct(Shape::vector(scalar, 4), |printer| {
            printer.converted(texel, scalar, Precedence::Argument);
            (rows..4).for_each(|_| printer.push(", 0"));
        }),
    }
    printer.push(", ");
    texel_coordinates(printer, image, access.coordinate, None);
    if let Some(level) = access.lod {
        printer.push(", ");
        printer.converted(level, Scalar::U32, Precedence::Argument);
    }
    printer.push(")");
    // Without a fence, a thread need not read what it wrote. The method is not `const`, as a texture may be.
    if printer.language.facts.traits.get(source(module, access.image)).contains(Traits::READ) {
        let after = "(Texture image) {\n    image.fence();\n}";
        let name = Helpers::define(printer, "fence", TypeId::NONE, "template <typename Texture>\nstatic void ", after);
        next_statement(printer);
        write!(printer, "{name}(");
        handle(printer, access.image, Half::Texture);
        printer.push(")");
    }
}

/// Writes an access that gives texels, with as many components as the instruction has.
fn texels(printer: &mut Printer, id: Id, access: &ImageAccess, image: ImageType) {
    let module = printer.module;
    let Some(result) = module.shape(module[id].ty) else { return printer.refuse(module[id].op) };
    let is_depth = is_depth(printer, image, source(module, access.image));
    if access.reference.is_some() && !is_depth {
        return printer.refuse(format_args!("a depth comparison in a {} texture", image.dim));
    }
    let is_single = is_depth && access.action != ImageAction::Gather;
    printer.giving(id, module.scalar(image.texel).unwrap_or(result.scalar), Precedence::Postfix, |printer, _| {
        let is_widened = is_single && result.rows > 1;
        printer.push(if is_widened { "float4(" } else { "" });
        if is_sampled(access) {
            sample(printer, access, image, is_depth)
        } else {
            read(printer, access, image)
        }
        printer.push(if is_widened { ", 0.0f, 0.0f, 1.0f)" } else { "" });
        if result.rows < 4 && (is_widened || !is_single) {
            printer.push(&".xyz"[..=usize::from(result.rows)]);
        }
    });
}

fn read(printer: &mut Printer, access: &ImageAccess, image: ImageType) {
    if image.dim == Dim::SubpassData && printer.language.options.framebuffer_fetch {
        if image.is_multisampled {
            printer.refuse("framebuffer fetch of a chosen sample");
        }
        return handle(printer, access.image, Half::Texture);
    }
    method(printer, access.image, "read(");
    if image.dim == Dim::SubpassData {
        let position = printer.names.get(printer.language.facts.code.built_ins[&BuiltIn::FragCoord]);
        write!(printer, "uint2({position}.xy)");
    } else {
        texel_coordinates(printer, image, access.coordinate, access.offset);
    }
    let has_levels = !matches!(image.dim, Dim::Dim1D | Dim::Buffer);
    if let Some(last) =
        access.sample.or(access.lod.filter(|&level| has_levels && printer.module.bits(level) != Some(0)))
    {
        printer.push(", ");
        printer.converted(last, Scalar::U32, Precedence::Argument);
    }
    printer.push(")");
}

fn sample(printer: &mut Printer, access: &ImageAccess, image: ImageType, is_depth: bool) {
    let (module, is_gather, axes) = (printer.module, access.action == ImageAction::Gather, image.axes());
    if image.dim == Dim::Rect {
        return printer.refuse("sampling a rectangle texture");
    } else if is_gather && (access.offsets.is_some() || access.bias.or(access.lod).is_some()) {
        return printer.refuse("a gather with those operands");
    }
    method(printer, access.image, if is_gather { "gather" } else { "sample" });
    printer.push(if access.reference.is_some() { "_compare(" } else { "(" });
    handle(printer, access.image, Half::Sampler);
    let divide = |printer: &mut Printer| {
        if access.is_projective {
            printer.push(" / ");
            printer.swizzle(access.coordinate, axes..axes + 1, Precedence::Prefix);
        }
    };
    let is_half = module.shape(module[access.coordinate].ty).is_some_and(|it| it.scalar != Scalar::F32);
    // A 1D texture takes no offset, so that is added here.
    let shift = access.offset.filter(|_| image.dim == Dim::Dim1D);
    let place = |printer: &mut Printer| {
        let is_operand = access.is_projective || shift.is_some();
        printer.swizzle(
            access.coordinate,
            0..axes,
            if is_operand { Precedence::Product } else { Precedence::Argument },
        );
        divide(printer);
    };
    printer.push(", ");
    if is_half {
        printer.construct(Shape::vector(Scalar::F32, axes as u8), place)
    } else {
        place(printer)
    }
    if let Some(shift) = shift {
        printer.push(" + ");
        printer.converted(shift, Scalar::F32, Precedence::Product);
        printer.push(" / ");
        method(printer, access.image, "get_width()");
    }
    if image.is_arrayed {
        printer.push(", uint(max(rint(");
        printer.swizzle(access.coordinate, axes..axes + 1, Precedence::Argument);
        printer.push(if is_half { "), 0.0h))" } else { "), 0.0f))" });
    }
    if let Some(reference) = access.reference {
        printer.push(", ");
        printer.value(reference, if access.is_projective { Precedence::Product } else { Precedence::Argument });
        divide(printer);
    }
    if image.dim != Dim::Dim1D {
        sampling_options(printer, access, image, is_depth);
    }
    printer.push(")");
}

/// Writes the level of detail, the offset and the component, each after a comma.
fn sampling_options(printer: &mut Printer, access: &ImageAccess, image: ImageType, is_depth: bool) {
    let module = printer.module;
    let option = |printer: &mut Printer, name: &str, values: &[Id]| {
        write!(printer, ", {name}(");
        printer.list(values, |printer, &value| printer.converted(value, Scalar::F32, Precedence::Argument));
        printer.push(")");
    };
    let is_zero = |id: Id| module.value(id).is_some_and(|it| it.components().iter().all(|&bits| bits == 0));
    match access.gradients {
        Some(gradients)
            if access.reference.is_some()
                && access.min_lod.is_none()
                && gradients.into_iter().all(is_zero)
                && !printer.language.options.is_since(23) =>
        {
            printer.push(", level(0.0f)")
        }
        Some(gradients) => {
            let name = match image.dim {
                Dim::Cube => "gradientcube",
                Dim::Dim3D => "gradient3d",
                _ => "gradient2d",
            };
            option(printer, name, &gradients);
        }
        None => {}
    }
    if access.reference.is_some()
        && (access.bias.is_some() || access.gradients.is_some_and(|it| !it.into_iter().all(is_zero)))
    {
        need(printer, versions::COMPARISON_GRADIENTS);
    }
    if access.min_lod.is_some() {
        need(printer, versions::LEAST_LEVEL);
    }
    for (name, value) in [("bias", access.bias), ("level", access.lod), ("min_lod_clamp", access.min_lod)] {
        value.into_iter().for_each(|value| option(printer, name, &[value]));
    }
    let component = access.component.and_then(|it| module.index(it)).filter(|&index| !is_depth && index > 0);
    if let Some(offset) = access.offset {
        printer.push(", ");
        printer.converted(offset, Scalar::I32, Precedence::Argument);
    } else if component.is_some() && image.dim != Dim::Cube {
        printer.push(", int2(0)");
    }
    if let Some(name) = component.and_then(|index| ["x", "y", "z", "w"].get(index as usize)) {
        write!(printer, ", component::{name}");
    }
}
