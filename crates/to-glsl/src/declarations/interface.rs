//! Inputs and outputs.

use shadewright_ir::{Decorations, GlobalVariable, Id, Kind, Module, Qualifiers, TypeId};
use shadewright_spirv::{Decoration, ExecutionModel as E, Op};

use super::{layout, members};
use crate::features::{self, ALWAYS, Feature, NEVER, need};
use crate::language::Printer;
use crate::types;

/// Whether the variable is a vertex attribute or a fragment's colour, and not a varying between two stages.
fn is_at_an_end(printer: &Printer, variable: &GlobalVariable) -> bool {
    matches!((variable.kind, printer.language.stage), (Kind::Input, E::Vertex) | (Kind::Output, E::Fragment))
}

/// Whether each member of an input or output structure is declared as a variable of its own.
pub fn is_flattened(printer: &Printer, variable: &GlobalVariable) -> bool {
    let (module, target) = (printer.module, printer.language.target);
    let is_structure = matches!(variable.kind, Kind::Input | Kind::Output) && module[variable.ty].op == Op::TypeStruct;
    let has_own_places = || {
        let is_placed = |it: &shadewright_ir::Member| {
            it.decorations.location.is_some() || it.decorations.qualifiers.intersects(INTERPOLATION)
        };
        !module.is_block(variable.ty) && module.members(variable.ty).iter().any(is_placed)
    };
    is_structure
        && (printer.language.options.flatten_io_blocks
            || !target.is_since(150, 310)
            || is_at_an_end(printer, variable)
            || has_own_places())
}

const INTERPOLATION: Qualifiers =
    Qualifiers::FLAT.union(Qualifiers::NO_PERSPECTIVE).union(Qualifiers::CENTROID).union(Qualifiers::SAMPLE);

/// Whether a variable is a part of `gl_FragData`, which is all that the old versions have for colours. That holds floats,
/// so a shader that writes integers needs extensions, and then declares all of its outputs.
pub fn is_fragment_data(printer: &Printer, variable: &GlobalVariable) -> bool {
    let language = &printer.language;
    language.target.is_legacy()
        && language.stage == E::Fragment
        && variable.kind == Kind::Output
        && !language.facts.has_integer_outputs
}

pub fn name_colour(printer: &mut Printer, variable: &GlobalVariable) {
    let location = variable.decorations.location.unwrap_or(0);
    let size = printer.module.shape(variable.element).filter(|shape| shape.scalar.is_float()).map(|shape| shape.rows);
    if location > 0 || variable.ty != variable.element {
        need(printer, Feature::since("several colour outputs", 110, 300).or_es(100, "GL_EXT_draw_buffers"));
    }
    match (size, variable.ty == variable.element) {
        (Some(size), true) => printer
            .names
            .set(variable.id, &format!("gl_FragData[{location}]{}", [".x", ".xy", ".xyz", ""][usize::from(size) - 1])),
        (Some(4), false) if location == 0 => printer.names.set(variable.id, "gl_FragData"),
        _ => printer.refuse("a colour output of this type"),
    }
}

/// The layout qualifiers of transform feedback on a variable, but for its offset.
pub fn capture_layout(module: &Module, variable: Id) -> Vec<String> {
    let names =
        [(Decoration::XfbBuffer, "xfb_buffer"), (Decoration::XfbStride, "xfb_stride"), (Decoration::Stream, "stream")];
    let block = module.innermost_element(module.pointee(variable));
    let of_members = |decoration| {
        module.annotations(block).find(|item| item.decoration() == Some(decoration))?.parameters().first().copied()
    };
    let value = |decoration| module.decoration_value(variable, decoration).or_else(|| of_members(decoration));
    names.into_iter().filter_map(|(decoration, name)| Some(format!("{name} = {}", value(decoration)?))).collect()
}

/// How many locations a value takes.
fn locations(module: &Module, ty: TypeId) -> u32 {
    let (count, element) = (module.element_count(ty).unwrap_or(1), module.innermost_element(ty));
    count.saturating_mul(match module.shape(element) {
        Some(shape) => u32::from(shape.columns) * if shape.scalar.width() == 64 && shape.rows > 2 { 2 } else { 1 },
        None => module.members(element).iter().map(|member| locations(module, member.ty)).fold(0, u32::saturating_add),
    })
}

/// Whether the version lets the text give this variable its location. Without that, stages link by name.
fn has_location(printer: &mut Printer, variable: &GlobalVariable, is_block: bool) -> bool {
    let (target, is_separable) = (printer.language.target, printer.language.options.separate_shader_objects);
    let feature = match is_at_an_end(printer, variable) {
        true if target.is_legacy() && variable.kind == Kind::Output => {
            let feature = Feature::since("colour outputs of integers", 130, 300);
            need(printer, feature.or(120, "GL_EXT_gpu_shader4 GL_ARB_explicit_attrib_location"));
            return true;
        }
        true => Feature::since("locations", 330, 300).or(130, "GL_ARB_explicit_attrib_location"),
        false if is_block => Feature { es: 310, ..features::ENHANCED_LAYOUTS },
        false => Feature::since("locations", 410, 310).or(130, "GL_ARB_separate_shader_objects"),
    };
    let is_wanted = target.has(feature) || (target.is_vulkan || is_separable) && target.can_have(feature);
    is_wanted.then(|| need(printer, feature)).is_some()
}

/// Writes the qualifiers of a variable or a member that come before `in` or `out`.
fn qualify(
    printer: &mut Printer,
    variable: &GlobalVariable,
    decorations: Decorations,
    mut qualifiers: Vec<String>,
    is_block: bool,
) {
    let is_placed = decorations.location.is_some() && has_location(printer, variable, is_block);
    let numbers = [
        ("location", decorations.location.filter(|_| is_placed), ALWAYS),
        (
            "component",
            decorations.component.filter(|&component| component > 0 && is_placed),
            features::ENHANCED_LAYOUTS,
        ),
        (
            "index",
            decorations.index.filter(|&index| index > 0),
            Feature::since("dual-source blending", 330, NEVER).or_es(300, "GL_EXT_blend_func_extended"),
        ),
        ("xfb_offset", decorations.offset, features::ENHANCED_LAYOUTS),
    ];
    for (name, number, feature) in numbers.into_iter().rev() {
        if let Some(number) = number {
            need(printer, feature);
            qualifiers.insert(0, format!("{name} = {number}"));
        }
    }
    layout(printer, &qualifiers);
    let (is_varying, is_output) = (!is_at_an_end(printer, variable), variable.kind == Kind::Output);
    let modern = Feature::since("qualifiers of interpolation", 130, 300).or(120, "GL_EXT_gpu_shader4");
    let words = [
        (Qualifiers::INVARIANT, "invariant ", is_output, ALWAYS),
        (Qualifiers::FLAT, "flat ", is_varying, modern),
        (
            Qualifiers::NO_PERSPECTIVE,
            "noperspective ",
            is_varying,
            Feature { es: NEVER, ..modern }.or_es(300, "GL_NV_shader_noperspective_interpolation"),
        ),
        (Qualifiers::CENTROID, "centroid ", is_varying, Feature { desktop: 120, ..modern }),
        (Qualifiers::SAMPLE, "sample ", is_varying, features::INTERPOLATION),
        (Qualifiers::PATCH, "patch ", true, ALWAYS),
        (Qualifiers::PER_PRIMITIVE, "perprimitiveEXT ", true, features::MESHES),
        (Qualifiers::PER_VERTEX, "pervertexEXT ", true, features::BARYCENTRICS),
        (Qualifiers::EXPLICIT_INTERPOLATION, "__explicitInterpAMD ", true, features::EXPLICIT_INTERPOLATION),
    ];
    for (_, word, _, feature) in words.into_iter().filter(|&(flag, _, applies, _)| applies && decorations.has(flag)) {
        need(printer, feature);
        printer.push(word);
    }
}

fn storage_qualifier(printer: &Printer, variable: &GlobalVariable) -> &'static str {
    match (variable.kind, printer.language.target.is_legacy()) {
        (Kind::Input, true) if is_at_an_end(printer, variable) => "attribute ",
        (_, true) if is_at_an_end(printer, variable) => "out ",
        (_, true) => "varying ",
        (Kind::Input, _) => "in ",
        _ => "out ",
    }
}

pub fn declare(printer: &mut Printer, variable: &GlobalVariable) {
    let (module, target, options) = (printer.module, printer.language.target, printer.language.options);
    let is_colour = variable.kind == Kind::Output && printer.language.stage == E::Fragment;
    if printer.language.built_ins.contains_key(&variable.id) || is_fragment_data(printer, variable) {
        return;
    } else if is_flattened(printer, variable) {
        return declare_members(printer, variable);
    }
    let (mut qualifiers, mut decorations) = (capture_layout(module, variable.id), variable.decorations);
    let (block, all) = (printer.language.block_names.get(&variable.id).cloned(), module.members(variable.element));
    if !qualifiers.is_empty() {
        need(printer, features::ENHANCED_LAYOUTS);
    }
    // GLSL says these of a block as a whole, and SPIR-V of each member.
    let shared = Qualifiers::PATCH | Qualifiers::PER_PRIMITIVE | Qualifiers::PER_VERTEX;
    decorations.qualifiers |= all.iter().map(|member| member.decorations.qualifiers & shared).collect();
    let inherited = decorations.qualifiers & (INTERPOLATION | Qualifiers::INVARIANT);
    decorations.qualifiers -= if block.is_some() { inherited } else { Qualifiers::empty() };
    if module.shape(variable.element).is_some_and(|shape| shape.scalar == shadewright_eval::Scalar::U32) {
        need(printer, features::UNSIGNED);
    }
    // ESSL wants an integer to be flat in the vertex shader too.
    let is_integer = module.shape(variable.element).is_some_and(|shape| shape.scalar.is_integer());
    decorations.qualifiers.set(
        Qualifiers::FLAT,
        decorations.has(Qualifiers::FLAT) || is_integer && target.is_es && printer.language.stage == E::Vertex,
    );
    let is_fetched =
        is_colour && options.framebuffer_fetch.iter().any(|&(_, location)| decorations.location == Some(location));
    if is_fetched {
        let (coherent, other) = ("GL_EXT_shader_framebuffer_fetch", "GL_EXT_shader_framebuffer_fetch_non_coherent");
        let extension = if options.noncoherent_framebuffer_fetch { other } else { coherent };
        need(printer, Feature::extension(extension).or_es(300, extension));
        qualifiers.extend(options.noncoherent_framebuffer_fetch.then(|| "noncoherent".into()));
    }
    qualify(printer, variable, decorations, qualifiers, block.is_some());
    printer.push(if is_fetched { "inout " } else { storage_qualifier(printer, variable) });
    let names = printer.language.members.get(&variable.id).cloned();
    match block {
        Some(block) => {
            need(printer, features::IO_BLOCKS);
            printer.push(&block);
            members(printer, variable.element, names.clone(), |printer, _, member| {
                let qualifiers = (member.decorations.qualifiers | inherited) - shared;
                qualify(printer, variable, Decorations { qualifiers, ..member.decorations }, Vec::new(), true);
            });
        }
        None => {
            types::precision(printer, variable.ty, decorations.has(Qualifiers::RELAXED_PRECISION));
            types::element_name(printer, variable.ty);
        }
    }
    if names.is_none() {
        printer.push(" ");
        printer.name(variable.id);
        // The number of vertices is the stage's to say.
        let is_open = GlobalVariable { decorations, ..*variable }.is_arrayed(printer.language.stage)
            && printer.language.stage != E::MeshEXT;
        printer.push(if is_open { "[]" } else { "" });
        types::dimensions(printer, module.element(variable.ty).filter(|_| is_open).unwrap_or(variable.ty));
    }
    printer.push(";\n");
}

fn declare_members(printer: &mut Printer, variable: &GlobalVariable) {
    let (module, mut next) = (printer.module, variable.decorations.location);
    for (member, name) in module.members(variable.ty).iter().zip(printer.language.members[&variable.id].clone()) {
        let (location, qualifiers) =
            (member.decorations.location.or(next), member.decorations.qualifiers | variable.decorations.qualifiers);
        next = location.map(|location| location.saturating_add(locations(module, member.ty)));
        qualify(printer, variable, Decorations { location, qualifiers, ..member.decorations }, Vec::new(), false);
        printer.push(storage_qualifier(printer, variable));
        types::declarator(printer, member.ty, qualifiers.contains(Qualifiers::RELAXED_PRECISION), |printer| {
            printer.push(&name)
        });
        printer.push(";\n");
    }
}
