//! Textures and samplers: their types, and their methods.

use std::fmt::Write as _;

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, ImageAccess, ImageAction, ImageType, Module, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::{Dim, ExecutionModel, ImageFormat, Op};

use crate::helpers::{self, Key};
use crate::language::{Printer, require};
use crate::{stage, types};

/// The load or the parameter that gives a handle: of a sampled image, its texture (`0`) or its sampler (`1`).
fn source(module: &Module, mut handle: Id, part: usize) -> Id {
    loop {
        handle = match module[handle].op {
            Op::SampledImage => module.argument(handle, part),
            Op::Image | Op::CopyObject => module.argument(handle, 0),
            _ => return handle,
        };
    }
}

/// The variable or the parameter that a handle, or a pointer to one, comes from.
pub fn origin(module: &Module, handle: Id, part: usize) -> Id {
    let source = source(module, handle, part);
    module.root(if module[source].op == Op::Load { module.argument(source, 0) } else { source })
}

/// Whether the image of `variable` is declared as an unordered access view.
pub fn is_unordered(printer: &Printer, image: ImageType, variable: Id) -> bool {
    image.is_storage && image.dim != Dim::SubpassData && !printer.language.facts.read_only_images.contains(&variable)
}

/// How many components the texels of a view have, and what stands before their type.
fn texel_form(format: ImageFormat, scalar: Scalar) -> (u8, &'static str) {
    let name = format.name();
    let components = match name.as_bytes() {
        [b'R', b'1', b'1', ..] => 3,
        [b'R', b'0'..=b'9', ..] => 1,
        [b'R', b'g', b'0'..=b'9', ..] => 2,
        _ => 4,
    };
    let range = match () {
        () if !scalar.is_float() || format == ImageFormat::Unknown || name.ends_with('f') => "",
        () if name.ends_with("Snorm") => "snorm ",
        () => "unorm ",
    };
    (components, range)
}

/// What reading a texel of the image of `variable` gives, and what stands before that type in the image's.
fn texel(printer: &Printer, image: ImageType, variable: Id) -> (Shape, &'static str) {
    let scalar = printer.module.scalar(image.texel).unwrap_or(Scalar::F32);
    let (rows, range) = if is_unordered(printer, image, variable) { texel_form(image.format, scalar) } else { (4, "") };
    (Shape::vector(scalar, rows), range)
}

/// Writes the type of the handle `variable`.
pub fn handle_type(printer: &mut Printer, ty: TypeId, variable: Id) {
    let Some(image) = printer.module.image_type(ty) else {
        return match printer.module[ty].op {
            Op::TypeSampler if printer.language.facts.compares.contains(&variable) => {
                printer.push("SamplerComparisonState")
            }
            Op::TypeSampler => printer.push("SamplerState"),
            _ => {
                require(printer, 65, "an acceleration structure");
                printer.push("RaytracingAccelerationStructure")
            }
        };
    };
    let is_unordered = is_unordered(printer, image, variable);
    if is_unordered {
        printer.push(if printer.language.facts.is_interlocked { "RasterizerOrdered" } else { "RW" });
        if image.is_multisampled {
            require(printer, 67, "a multisampled storage image");
        }
    }
    printer.push(match image.dim {
        Dim::Buffer => "Buffer",
        Dim::Dim1D => "Texture1D",
        Dim::Dim3D if !image.is_arrayed => "Texture3D",
        Dim::Cube if !image.is_storage => "TextureCube",
        Dim::Dim2D | Dim::Rect | Dim::SubpassData | Dim::Cube => "Texture2D",
        dim => return printer.refuse(format_args!("such a {dim} image")),
    });
    let (texel, range) = texel(printer, image, variable);
    let samples = if image.is_multisampled { "MS" } else { "" };
    printer.text.extend([samples, if has_layers(image) { "Array<" } else { "<" }, range]);
    types::shape(printer, texel);
    printer.push(">");
}

/// A storage cube is six layers.
fn has_layers(image: ImageType) -> bool {
    image.is_arrayed || image.is_storage && image.dim == Dim::Cube
}

/// How many numbers name a texel, or a place to sample.
fn coordinate_count(image: ImageType) -> u32 {
    if image.is_storage && image.dim == Dim::Cube { 3 } else { image.axes() + u32::from(image.is_arrayed) }
}

fn handle(printer: &mut Printer, value: Id, part: usize) {
    printer.value(source(printer.module, value, part), Precedence::Postfix);
}

fn argument(printer: &mut Printer, value: Id) {
    printer.push(", ");
    printer.value(value, Precedence::Argument);
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, texture) = (printer.module, printer.module.argument(id, 0));
    let Some(image) = module.image_type(module[texture].ty) else { return false };
    match module[id].op {
        Op::Image => handle(printer, texture, 0),
        Op::ImageQueryLod => level_of_detail(printer, id, image),
        Op::ImageQueryLevels | Op::ImageQuerySamples | Op::ImageQuerySize | Op::ImageQuerySizeLod => {
            printer.giving(id, Scalar::U32, context, |printer, _| measure(printer, id, image))
        }
        _ => match module.image_access(id).filter(|it| !it.is_sparse) {
            Some(access) if access.action == ImageAction::Write => write(printer, &access, image),
            Some(access) => read(printer, id, &access, image),
            None => return false,
        },
    }
    true
}

/// Writes any access that gives texels, with as many components as the module wants, and of its type.
fn read(printer: &mut Printer, id: Id, access: &ImageAccess, image: ImageType) {
    let module = printer.module;
    let (mut given, _) = texel(printer, image, origin(module, access.image, 0));
    let wanted = module.shape(module[id].ty).unwrap_or(given);
    if access.reference.is_some() {
        given.rows = wanted.rows;
    }
    let is_constructed = wanted.rows > given.rows || wanted.scalar != given.scalar;
    if is_constructed {
        types::shape(printer, wanted);
        printer.push("(");
    }
    match access.action {
        ImageAction::Sample | ImageAction::Gather => sample(printer, access, image),
        _ if is_unordered(printer, image, origin(module, access.image, 0)) => {
            handle(printer, access.image, 0);
            subscript(printer, image, access.coordinate, access.sample);
        }
        _ => fetch(printer, access, image),
    }
    if wanted.rows < given.rows {
        printer.push(&".xyz"[..=usize::from(wanted.rows)]);
    }
    (given.rows..wanted.rows).for_each(|row| printer.push(if row == 3 { ", 1" } else { ", 0" }));
    printer.push(if is_constructed { ")" } else { "" });
}

fn subscript(printer: &mut Printer, image: ImageType, coordinate: Id, sample: Option<Id>) {
    if let Some(sample) = sample.filter(|_| image.is_multisampled) {
        printer.push(".sample");
        printer.index(sample);
    }
    printer.push("[");
    printer.swizzle(coordinate, 0..coordinate_count(image), Precedence::Statement);
    printer.push("]");
}

/// Writes the texel that an `OpImageTexelPointer` points to.
pub fn texel_pointer(printer: &mut Printer, id: Id) {
    let [pointer, coordinate, sample] = [0, 1, 2].map(|position| printer.module.argument(id, position));
    printer.place(pointer);
    if let Some(image) = printer.module.image_type(printer.module.pointee(pointer)) {
        subscript(printer, image, coordinate, Some(sample));
    }
}

fn write(printer: &mut Printer, access: &ImageAccess, image: ImageType) {
    let (module, value) = (printer.module, access.texel.unwrap_or_default());
    let (wanted, _) = texel(printer, image, origin(module, access.image, 0));
    let given = module.vector_size(module[value].ty).unwrap_or(1);
    stage::note_write(printer);
    if access.lod.is_some() {
        printer.refuse("a write to another level of an image");
    }
    handle(printer, access.image, 0);
    subscript(printer, image, access.coordinate, access.sample);
    printer.push(" = ");
    match u32::from(wanted.rows) {
        rows if rows <= given => printer.swizzle(value, 0..rows, Precedence::Statement),
        rows => printer.construct(wanted, |printer| {
            printer.value(value, Precedence::Argument);
            (given..rows).for_each(|_| printer.push(", 0"));
        }),
    }
}

fn fetch(printer: &mut Printer, access: &ImageAccess, image: ImageType) {
    let count = coordinate_count(image);
    handle(printer, access.image, 0);
    printer.push(".Load(");
    if image.is_multisampled || image.dim == Dim::Buffer {
        printer.swizzle(access.coordinate, 0..count, Precedence::Argument);
        access.sample.into_iter().for_each(|sample| argument(printer, sample));
    } else {
        printer.construct(Shape::vector(Scalar::I32, count as u8 + 1), |printer| {
            printer.swizzle(access.coordinate, 0..count, Precedence::Argument);
            match access.lod {
                Some(level) => argument(printer, level),
                None => printer.push(", 0"),
            }
        });
    }
    access.offset.into_iter().for_each(|offset| argument(printer, offset));
    printer.push(")");
}

/// The method that samples or gathers, and the shader model that has it.
fn method(module: &Module, access: &ImageAccess) -> Result<(&'static str, u32), &'static str> {
    let is_zero = |id: Id| module.value(id).is_some_and(|it| it.components().iter().all(|&bits| bits == 0));
    let is_first_level =
        access.lod.is_some_and(is_zero) || access.gradients.is_some_and(|it| it.into_iter().all(is_zero));
    let gathers = ["GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"];
    Ok(match (access.action == ImageAction::Gather, access.reference.is_some()) {
        (true, _) if access.bias.or(access.lod).is_some() => return Err("a gather from another level"),
        (true, _) if access.offsets.is_some() => return Err("a gather with offsets that are not constant"),
        (true, true) => ("GatherCmp", 50),
        (true, false) => match access.component.and_then(|it| gathers.get(module.index(it)? as usize)) {
            Some(&"GatherRed") if access.offset.is_none_or(|it| module.is_constant(it)) => ("Gather", 41),
            Some(method) => (method, 50),
            None => return Err("a gather of a component that is not constant"),
        },
        (_, true) if access.has_implicit_lod && access.bias.is_none_or(is_zero) => ("SampleCmp", 0),
        (_, true) if is_first_level && access.min_lod.is_none() => ("SampleCmpLevelZero", 0),
        (_, true) if access.lod.is_some() => ("SampleCmpLevel", 67),
        (_, true) if access.bias.is_some() => ("SampleCmpBias", 68),
        (_, true) => ("SampleCmpGrad", 68),
        _ if access.bias.is_some() => ("SampleBias", 0),
        _ if access.lod.is_some() => ("SampleLevel", 0),
        _ if access.gradients.is_some() => ("SampleGrad", 0),
        _ => ("Sample", 0),
    })
}

fn sample(printer: &mut Printer, access: &ImageAccess, image: ImageType) {
    let module = printer.module;
    let (method, model) = match method(module, access) {
        Ok(found) => found,
        Err(what) => return printer.refuse(what),
    };
    require(printer, model, method);
    if access.action == ImageAction::Sample {
        if module.scalar(image.texel).is_some_and(Scalar::is_integer) {
            require(printer, 67, "sampling a texture of integers");
        } else if access.offset.is_some_and(|it| !module[it].op.is_constant()) {
            require(printer, 67, "a texel offset that is not constant");
        }
    }
    if access.has_implicit_lod {
        note_derivative(printer);
    }
    handle(printer, access.image, 0);
    printer.text.extend([".", method, "("]);
    handle(printer, access.image, 1);
    printer.push(", ");
    printer.swizzle(access.coordinate, 0..coordinate_count(image), Precedence::Argument);
    access.reference.into_iter().for_each(|reference| argument(printer, reference));
    if !matches!(method, "SampleCmp" | "SampleCmpLevelZero") {
        let level = [access.bias, access.lod].into_iter().flatten().chain(access.gradients.into_iter().flatten());
        level.for_each(|value| argument(printer, value));
    }
    match access.offset {
        Some(offset) => {
            printer.push(", ");
            printer.converted(offset, Scalar::I32, Precedence::Argument);
        }
        None if access.min_lod.is_some() && image.dim != Dim::Cube => printer.push(", 0"),
        None => {}
    }
    access.min_lod.into_iter().for_each(|least| argument(printer, least));
    printer.push(")");
}

/// Only the latest models have derivatives outside a pixel shader.
pub fn note_derivative(printer: &mut Printer) {
    if printer.language.target.stage != ExecutionModel::Fragment {
        require(printer, 66, "derivatives in this stage");
    }
}

/// Starts the call of a helper that takes the texture of the query `id`. `define` is given the start of its parameters.
fn call_helper(
    printer: &mut Printer,
    id: Id,
    stem: &'static str,
    variant: u32,
    define: impl FnOnce(&mut Printer, &str),
) {
    let (module, texture) = (printer.module, printer.module.argument(id, 0));
    let (ty, variable) = (module[source(module, texture, 0)].ty, origin(module, texture, 0));
    let is_texture = printer.language.facts.read_only_images.contains(&variable);
    let key = Key::new(stem, ty).with([is_texture.into(), variant, 0]);
    helpers::write_name(
        printer,
        key,
        |_| stem.into(),
        |printer, name| {
            let ty = printer.capture(|printer| handle_type(printer, ty, variable));
            define(printer, &format!("{name}({ty} image"))
        },
    );
    printer.push("(");
    handle(printer, texture, 0);
}

/// `GetDimensions` gives everything at once, through output arguments.
fn measure(printer: &mut Printer, id: Id, image: ImageType) {
    let (module, op) = (printer.module, printer.module[id].op);
    let is_unordered = is_unordered(printer, image, origin(module, module.argument(id, 0), 0));
    let has_levels = !is_unordered && !image.is_multisampled && image.dim != Dim::Buffer;
    let mut extents =
        ["width", "height", "depth"][..image.axes().min(if image.dim == Dim::Cube { 2 } else { 3 }) as usize].to_vec();
    let mut outputs = extents.clone();
    outputs.extend(has_layers(image).then_some("layers"));
    outputs.extend((has_levels || image.is_multisampled).then_some("count"));
    extents.extend(image.is_arrayed.then_some(if image.is_storage && image.dim == Dim::Cube {
        "layers / 6"
    } else {
        "layers"
    }));
    let (stem, result) = match op {
        Op::ImageQueryLevels => ("level_count", vec!["count"]),
        Op::ImageQuerySamples => ("sample_count", vec!["count"]),
        _ => ("texture_size", extents),
    };
    let takes_level = op == Op::ImageQuerySizeLod && has_levels;
    call_helper(printer, id, stem, takes_level.into(), |printer, start| {
        let (ty, outputs) =
            (types::shape_text(printer, Shape::vector(Scalar::U32, result.len() as u8)), outputs.join(", "));
        write!(printer, "{ty} {start}{})", if takes_level { ", uint level" } else { "" });
        let level = if takes_level {
            "level, "
        } else if has_levels {
            "0, "
        } else {
            ""
        };
        let mut lines = format!("uint {outputs};\nimage.GetDimensions({level}{outputs});\n");
        _ = match result[..] {
            [only] => write!(lines, "return {only};"),
            _ => write!(lines, "return {ty}({});", result.join(", ")),
        };
        helpers::body(printer, &lines);
    });
    if takes_level {
        argument(printer, module.argument(id, 1));
    }
    printer.push(")");
}

fn level_of_detail(printer: &mut Printer, id: Id, image: ImageType) {
    let (module, sampled) = (printer.module, printer.module.argument(id, 0));
    let compares = printer.language.facts.compares.contains(&origin(module, sampled, 1));
    require(printer, if compares { 68 } else { 41 }, "a query of the level of detail through that sampler");
    note_derivative(printer);
    call_helper(printer, id, "level_of_detail", compares.into(), |printer, start| {
        let place = types::shape_text(printer, Shape::vector(Scalar::F32, image.axes() as u8));
        let sampler = if compares { "SamplerComparisonState" } else { "SamplerState" };
        write!(printer, "float2 {start}, {sampler} state, {place} place)");
        let levels = "image.CalculateLevelOfDetail(state, place), image.CalculateLevelOfDetailUnclamped(state, place)";
        helpers::body(printer, &format!("return float2({levels});"));
    });
    printer.push(", ");
    handle(printer, sampled, 1);
    printer.push(", ");
    printer.swizzle(module.argument(id, 1), 0..image.axes(), Precedence::Argument);
    printer.push(")");
}
