//! A stage's inputs and outputs. SPIR-V's are global variables of any type. HLSL's are the members of structures, or
//! parameters, each a scalar or a vector with a semantic. The variables stay, and the entry point copies them.

use std::fmt::Write;

use shadewright_eval::Shape;
use shadewright_ir::{Decorations, GlobalVariable, Kind, Module, Qualifiers, TypeId};
use shadewright_lift::Names;
use shadewright_source::limits::translate::STAGE_VALUES;
use shadewright_spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel as E, Op};

use super::built_ins;
use crate::language::{Printer, Use, require};
use crate::{Varying, types};

/// Where system values start in the order of a signature: after every location.
const AFTER_LOCATIONS: u64 = 1 << 33;

/// A built-in, or what one location of a variable holds.
pub struct Part {
    /// The indices that lead to it from the variable, or from one vertex of that.
    pub path: Vec<u32>,
    pub ty: TypeId,
    pub decorations: Decorations,
    /// Which column it is, if it is one of a matrix.
    column: Option<u32>,
}

/// The parts of an input or an output, unless it has too many or no fixed number.
pub fn parts(module: &Module, variable: &GlobalVariable, stage: E) -> Option<Vec<Part>> {
    let ty = if variable.is_arrayed(stage) { module.member_type(variable.ty, 0) } else { variable.ty };
    let (mut parts, mut location) = (Vec::new(), None);
    let mut pending = vec![Part { path: Vec::new(), ty, decorations: variable.decorations, column: None }];
    while let Some(mut part) = pending.pop() {
        location = part.decorations.location.or(location);
        if part.decorations.built_in.is_some() {
            parts.push(part);
        } else if module.shape(part.ty).is_some_and(|it| it.columns == 1) {
            part.decorations.location = location;
            location = location.and_then(|it: u32| it.checked_add(1));
            parts.push(part);
        } else {
            let (members, own) = (module.members(part.ty), part.decorations);
            let count = module
                .member_count(part.ty)
                .filter(|&it| parts.len() + pending.len() + it as usize <= STAGE_VALUES.most)?;
            pending.extend((0..count).rev().map(|index| Part {
                path: [&part.path[..], &[index]].concat(),
                ty: module.member_type(part.ty, index),
                decorations: members.get(index as usize).map_or(Decorations { location: None, ..own }, |it| {
                    Decorations { qualifiers: own.qualifiers | it.decorations.qualifiers, ..it.decorations }
                }),
                column: (module[part.ty].op == Op::TypeMatrix).then_some(index),
            }));
        }
    }
    Some(parts)
}

/// A member of a signature's structure, or a parameter.
pub struct Element {
    order: u64,
    qualifiers: String,
    ty: String,
    pub name: String,
    /// The brackets of an array, and the semantic.
    pub ending: String,
    /// Each part of it, as in `.xy`, beside the part of a variable that it is copied to or from.
    copies: Vec<(String, String)>,
    /// How many components it has, if it is at a location.
    width: u8,
    /// Whether a pixel shader reads it as it is at each vertex.
    is_per_vertex: bool,
}

impl Element {
    fn new(order: u64, ty: &str, name: &str, semantic: &str) -> Element {
        let (qualifiers, copies) = Default::default();
        let (ty, name, ending) = (ty.into(), name.into(), format!(" : {semantic}"));
        Element { order, qualifiers, ty, name, ending, copies, width: 0, is_per_vertex: false }
    }

    pub fn declaration(&self) -> String {
        format!("{}{} {}{}", self.qualifiers, self.ty, self.name, self.ending)
    }
}

/// The elements of one structure, or the loose parameters.
pub struct Signature {
    pub elements: Vec<Element>,
    /// The names of a structure's members. Parameters have global ones.
    names: Option<Names>,
}

impl Signature {
    fn structure() -> Signature {
        Signature { elements: Vec::new(), names: Some(Names::new(crate::reserved::is_keyword)) }
    }

    /// The element at the place of `element` in the order, which is added if there is none.
    fn add(&mut self, printer: &mut Printer, mut element: Element) -> &mut Element {
        let place = self.elements.binary_search_by_key(&element.order, |it| it.order).unwrap_or_else(|place| {
            element.name = self.names.as_mut().unwrap_or(&mut printer.names).claim(&element.name);
            self.elements.insert(place, element);
            place
        });
        &mut self.elements[place]
    }

    /// Adds the system value of a built-in. `row` tells apart those that it takes several of.
    fn add_system_value(&mut self, printer: &mut Printer, built_in: BuiltIn, row: u32) -> Option<&mut Element> {
        let Some((place, value)) = built_ins::system_value(built_in) else {
            printer.refuse(format_args!("the built-in {built_in}"));
            return None;
        };
        require(printer, value.model, format_args!("the built-in {built_in}"));
        let name = if self.names.is_some() { value.name.into() } else { format!("{}_in", value.name) };
        let order = AFTER_LOCATIONS + 8 * place as u64 + u64::from(row);
        Some(self.add(printer, Element::new(order, value.ty, &name, value.semantic)))
    }

    fn has(&self, built_in: BuiltIn) -> bool {
        built_ins::system_value(built_in)
            .is_some_and(|(_, value)| self.elements.iter().any(|it| it.ending.ends_with(value.semantic)))
    }

    /// Adds a position, if there is none.
    pub fn add_position(&mut self, printer: &mut Printer) {
        if !self.has(BuiltIn::Position) {
            self.add_system_value(printer, BuiltIn::Position, 0);
        }
    }

    pub fn qualify(&mut self, ending: &str, qualifiers: &str) {
        self.elements.iter_mut().filter(|it| it.ending == ending).for_each(|it| it.qualifiers = qualifiers.into());
    }

    /// Adds an array of tessellation levels, copied to or from `place`.
    pub fn add_levels(&mut self, printer: &mut Printer, built_in: BuiltIn, count: u32, place: Option<String>) {
        let Some(element) = self.add_system_value(printer, built_in, 0) else { return };
        element.ending.insert_str(0, &format!("[{count}]"));
        let copies = |place: String| (0..count).map(move |index| (format!("[{index}]"), format!("{place}[{index}]")));
        element.copies.extend(place.into_iter().flat_map(copies));
    }

    pub fn declare(&self, printer: &mut Printer, name: &str) {
        write!(printer, "struct {name}");
        printer
            .braces(|printer| self.elements.iter().for_each(|it| printer.line(format_args!("{};", it.declaration()))));
        printer.push(";\n\n");
    }

    /// Adds the statements that fill the variables. `prefix` stands before each element's name.
    pub fn copy_in(&self, lines: &mut String, prefix: &str) {
        for (element, (part, place)) in self.elements.iter().flat_map(|it| it.copies.iter().map(move |copy| (it, copy)))
        {
            let source = format!("{prefix}{}", element.name);
            if element.is_per_vertex {
                for vertex in 0..element.width {
                    let place = place.replace("[_i]", &format!("[{vertex}]"));
                    _ = writeln!(lines, "{place} = GetAttributeAtVertex({source}, {vertex}){part};");
                }
            } else {
                _ = writeln!(lines, "{place} = {source}{part};");
            }
        }
    }

    /// Adds the statements that declare `output`, of the structure `ty`, and fill it from the variables.
    pub fn copy_out(&self, printer: &Printer, lines: &mut String, ty: &str, output: &str) {
        _ = writeln!(lines, "{ty} {output} = ({ty})0;");
        let (options, stage) = (&printer.language.options, printer.language.target.stage);
        for Element { name, copies, ending, .. } in &self.elements {
            copies.iter().for_each(|(part, place)| _ = writeln!(lines, "{output}.{name}{part} = {place};"));
            if ending == " : SV_Position" && stage != E::TessellationControl {
                if options.fix_clip_space {
                    _ = writeln!(lines, "{output}.{name}.z = ({output}.{name}.z + {output}.{name}.w) * 0.5f;");
                }
                if options.flip_y {
                    _ = writeln!(lines, "{output}.{name}.y = -{output}.{name}.y;");
                }
            }
        }
    }
}

/// All that a stage is given and gives.
pub struct Interface {
    /// What each vertex has; for a pixel shader, what the fragment has. In a variable, `_i` is the index of the vertex.
    pub input: Signature,
    pub output: Signature,
    /// What a patch has, which a hull shader gives and a domain shader is given.
    pub patch: Signature,
    pub parameters: Signature,
    /// The statements for the inputs that are computed.
    pub computed: String,
}

impl Interface {
    pub fn of(printer: &mut Printer, variables: &[GlobalVariable]) -> Interface {
        let [input, output, patch] = [(); 3].map(|()| Signature::structure());
        let parameters = Signature { elements: Vec::new(), names: None };
        let mut interface = Interface { input, output, patch, parameters, computed: String::new() };
        let stage = printer.language.target.stage;
        for variable in
            variables.iter().filter(|it| it.kind == Kind::Input || it.kind == Kind::Output && stage != E::MeshEXT)
        {
            printer.origin = variable.id;
            match parts(printer.module, variable, stage) {
                Some(parts) => parts.iter().for_each(|part| interface.add(printer, variable, part)),
                None => printer.refuse("an input or output of that length"),
            }
        }
        interface
    }

    fn add(&mut self, printer: &mut Printer, variable: &GlobalVariable, part: &Part) {
        let is_used = match part.path.first().filter(|_| printer.language.facts.stage_blocks.contains_key(&variable.id))
        {
            Some(&member) => super::is_member_used(printer, variable.id, member),
            None => printer.language.is_used(variable.id),
        };
        let place = is_used.then(|| place(printer, variable, part));
        match part.decorations.built_in {
            Some(built_in) => self.add_built_in(printer, variable, part, built_in, place),
            None => self.add_located(printer, variable, part, place),
        }
    }

    /// The signature that a built-in input is in.
    fn for_system_input(&mut self, printer: &Printer) -> &mut Signature {
        if matches!(printer.language.target.stage, E::Vertex | E::Fragment) {
            &mut self.input
        } else {
            &mut self.parameters
        }
    }

    /// The text of a system value among the inputs, which is added if it is not there.
    pub fn ask(&mut self, printer: &mut Printer, built_in: BuiltIn) -> String {
        let signature = self.for_system_input(printer);
        let prefix =
            if signature.names.is_some() { format!("{}.", printer.language.stage.input) } else { String::new() };
        signature.add_system_value(printer, built_in, 0).map_or(String::new(), |it| prefix + &it.name)
    }

    fn add_built_in(
        &mut self,
        printer: &mut Printer,
        variable: &GlobalVariable,
        part: &Part,
        built_in: BuiltIn,
        place: Option<String>,
    ) {
        use BuiltIn as B;
        let (module, stage, is_input) = (printer.module, printer.language.target.stage, variable.kind == Kind::Input);
        let is_per_vertex = variable.is_arrayed(stage);
        // The mere presence of these changes what Direct3D does.
        let is_needed = place.is_some() || matches!(built_in, B::Position | B::SampleId);
        let is_tessellators = matches!(built_in, B::TessLevelOuter | B::TessLevelInner | B::TessCoord)
            || built_in == B::InvocationId && stage == E::TessellationControl;
        if !is_needed || is_tessellators || built_in == B::HelperInvocation || built_in == B::PointSize && !is_input {
            return;
        } else if let Some(place) = place.as_ref().filter(|_| is_input)
            && let Some(value) = built_ins::computed(printer, built_in, |printer, other| self.ask(printer, other))
        {
            let line = format!("{place} = {value};\n");
            let count = module.member_count(variable.ty).filter(|_| is_per_vertex);
            self.computed += &count.map_or(line.clone(), |count| super::repeated(count, &line));
            return;
        }
        let signature = match is_input {
            true if is_per_vertex => &mut self.input,
            true => self.for_system_input(printer),
            false => &mut self.output,
        };
        if matches!(built_in, B::ClipDistance | B::CullDistance) {
            return add_distances(
                printer,
                signature,
                built_in,
                module.member_count(part.ty),
                &place.unwrap_or_default(),
            );
        }
        let is_new_parameter = signature.names.is_none() && !signature.has(built_in);
        let Some(element) = signature.add_system_value(printer, built_in, 0) else { return };
        let main = module.entry_points[0].function;
        match built_in {
            B::FragDepth if module.mode(main, ExecutionMode::DepthGreater).is_some() => {
                element.ending += "GreaterEqual"
            }
            B::FragDepth if module.mode(main, ExecutionMode::DepthLess).is_some() => element.ending += "LessEqual",
            B::Position if !is_input && part.decorations.has(Qualifiers::INVARIANT) => {
                element.qualifiers = "precise ".into()
            }
            B::BaryCoordKHR => element.qualifiers = interpolation(part.decorations.qualifiers, true),
            B::BaryCoordNoPerspKHR => {
                element.qualifiers = interpolation(part.decorations.qualifiers | Qualifiers::NO_PERSPECTIVE, true)
            }
            _ => {}
        }
        let is_private = printer.language.uses[variable.id] == Use::InEntryPoint && part.path.is_empty();
        if is_new_parameter && is_private && element.ty == types::text(printer, part.ty) {
            element.name = printer.names.get(variable.id);
            return printer.language.stage.parameters.push(variable.id);
        }
        let index = if built_in == B::SampleMask { "[0]" } else { "" };
        element.copies.extend(place.map(|place| (String::new(), place + index)));
    }

    fn add_located(&mut self, printer: &mut Printer, variable: &GlobalVariable, part: &Part, place: Option<String>) {
        let (module, stage, is_input) = (printer.module, printer.language.target.stage, variable.kind == Kind::Input);
        let (Some(location), Some(shape)) = (part.decorations.location, module.shape(part.ty)) else {
            return printer.refuse("an input or output without a location");
        };
        let (is_attribute, is_target) = (stage == E::Vertex && is_input, stage == E::Fragment && !is_input);
        let next = printer.language.options.next_stage.as_ref().filter(|_| !is_input && !is_target);
        let expected = next.and_then(|next| next.inputs.iter().copied().find(|it| it.location == location));
        let first = part.decorations.component.unwrap_or(0) as u8;
        let rows = expected.map_or(shape.rows, |it| it.components.saturating_sub(first).min(shape.rows));
        if next.is_some() && expected.is_none() || rows == 0 {
            return;
        } else if part.decorations.has(Qualifiers::PATCH) && variable.is_arrayed(stage) {
            return printer.refuse("an array of blocks whose members alone say that they belong to the patch");
        } else if shape.scalar.width() == 64 {
            return printer.refuse("an input or output of 64-bit values");
        }
        let number = u64::from(location) + u64::from(part.decorations.index.unwrap_or(0));
        if is_target {
            printer.language.stage.render_targets = printer.language.stage.render_targets.max((number + 1) as u32);
        }
        let semantic = if is_target {
            format!("SV_Target{number}")
        } else {
            semantic(printer, variable, part, location, is_attribute)
        };
        let name = self::place(printer, variable, part).replace("[_i]", "").replace(']', "");
        let signature = match is_input {
            _ if part.decorations.has(Qualifiers::PATCH) => &mut self.patch,
            true => &mut self.input,
            false => &mut self.output,
        };
        let element = signature.add(printer, Element::new(number, "", &name, &semantic));
        // Variables at other components of the same location share the element.
        let (was_whole, width) = (element.width, expected.map_or(element.width.max(first + rows), |it| it.components));
        element
            .copies
            .iter_mut()
            .filter(|(part, _)| part.is_empty() && width > was_whole)
            .for_each(|(part, _)| *part = swizzle(0, was_whole));
        let own = if rows == width { String::new() } else { swizzle(first, rows) };
        let kept = if rows < shape.rows { swizzle(0, rows) } else { String::new() };
        element.copies.extend(place.map(|place| (own, place + &kept)));
        (element.width, element.ty) = (width, types::shape_text(printer, Shape { rows: width, ..shape }));
        if !is_attribute && !is_target && !part.decorations.has(Qualifiers::PATCH) {
            element.qualifiers = expected
                .unwrap_or(Varying::interpolated(part.decorations.qualifiers))
                .modifiers(shape.scalar.is_float());
        }
        if part.decorations.has(Qualifiers::PER_VERTEX) {
            require(printer, 61, "an input for each vertex");
            (element.is_per_vertex, element.width) = (true, module.member_count(variable.ty).unwrap_or(3).min(3) as u8);
        }
    }
}

/// The text of a part of a variable.
fn place(printer: &mut Printer, variable: &GlobalVariable, part: &Part) -> String {
    let (module, mut path, mut ty) = (printer.module, &part.path[..], variable.ty);
    printer.capture(|printer| {
        if let (Some(names), [member, rest @ ..]) = (printer.language.member_names.get(&variable.id), path) {
            printer.text.push_str(&names[*member as usize]);
            (path, ty) = (rest, module.member_type(ty, *member));
        } else {
            printer.name(variable.id);
        }
        if variable.is_arrayed(printer.language.target.stage) {
            printer.push("[_i]");
            ty = module.member_type(ty, 0);
        }
        path.iter().fold(ty, |ty, &index| printer.member(ty, index));
    })
}

fn swizzle(first: u8, count: u8) -> String {
    std::iter::once('.').chain("xyzw".chars().skip(first.into()).take(count.into())).collect()
}

pub fn interpolation(qualifiers: Qualifiers, is_float: bool) -> String {
    Varying::interpolated(qualifiers).modifiers(is_float)
}

fn semantic(
    printer: &mut Printer,
    variable: &GlobalVariable,
    part: &Part,
    location: u32,
    is_attribute: bool,
) -> String {
    let (module, options) = (printer.module, &printer.language.options);
    let column = part.column.filter(|_| is_attribute && options.number_matrix_columns);
    let (location, name) = (location - column.unwrap_or(0), module.name(variable.id).unwrap_or_default());
    let by_location = options.vertex_semantics.iter().find(|it| it.0 == location).map(|it| it.1.clone());
    let by_name = options
        .named_vertex_semantics
        .iter()
        .find(|it| it.0 == name && variable.decorations.location == Some(location));
    let by_module = module
        .decoration(variable.id, Decoration::UserSemantic)
        .filter(|_| options.user_semantics && part.path.is_empty());
    let chosen = by_location.or(by_name.map(|it| it.1.clone())).filter(|_| is_attribute);
    let semantic = chosen
        .or(by_module.map(|words| shadewright_spirv::unpack_string(words).into()))
        .unwrap_or_else(|| format!("TEXCOORD{location}"));
    if !semantic.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        || semantic.contains(|it: char| !it.is_ascii_alphanumeric() && it != '_')
    {
        printer.refuse(format_args!("the semantic {semantic:?}"));
    }
    column.map_or(semantic.clone(), |column| format!("{semantic}_{column}"))
}

/// An array of distances is up to two vectors.
fn add_distances(printer: &mut Printer, signature: &mut Signature, built_in: BuiltIn, count: Option<u32>, place: &str) {
    let Some(count) = count.filter(|&it| it <= 8) else {
        return printer.refuse(format_args!("a {built_in} of that length"));
    };
    for row in 0..count.div_ceil(4) {
        let Some(element) = signature.add_system_value(printer, built_in, row) else { return };
        let width = (count - 4 * row).min(4);
        element.ty = if width > 1 { format!("float{width}") } else { "float".into() };
        _ = write!(element.ending, "{row}");
        element.copies.extend((0..width).map(|it| (swizzle(it as u8, 1), format!("{place}[{}]", 4 * row + it))));
    }
}
