//! Inputs and outputs. In SPIR-V they are variables of any type. In MSL they are the members of two structures and, for
//! built-in inputs, arguments; each is a scalar or a vector. A variable that is just such a member is used in place. Any
//! other is a variable of the entry point, which is copied from its members first or to them last.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Decorations, GlobalVariable, Id, Kind, Module, Qualifiers, TypeId};
use shadewright_lift::{Names, Precedence};
use shadewright_source::limits::translate::STAGE_VALUES;
use shadewright_spirv::{BuiltIn, ExecutionMode, ExecutionModel, GlslStd450 as G, Op};

use crate::entry::{Entry, reference};
use crate::language::Printer;
use crate::prepare::Traits;
use crate::versions::{self, need};
use crate::{Conventions, built_ins, places, reserved, types};

const ATTRIBUTES: u32 = 31;
const COLOURS: u32 = 8;

/// A scalar or a vector in a variable, which has a location to itself or shares one.
struct Value {
    variable: Id,
    /// The indices that lead to it, and their text.
    path: Vec<u32>,
    selectors: String,
    shape: Shape,
    decorations: Decorations,
}

/// One of the two structures.
struct Structure {
    /// The name of the argument or the variable that it is the type of.
    variable: String,
    members: Vec<String>,
    names: Names,
}

impl Structure {
    /// Adds a member, and gives the way to it.
    fn add(&mut self, ty: &str, wanted: &str, attributes: &str, suffix: &str) -> String {
        let name = self.names.claim(&wanted.replace(']', ""));
        self.members.push(format!("    {ty} {name} [[{attributes}]]{suffix};\n"));
        format!("{}.{name}", self.variable)
    }
}

struct Planner<'a> {
    entry: &'a mut Entry,
    model: ExecutionModel,
    inputs: Structure,
    outputs: Structure,
    /// The statements that give inputs their values, once all the variables are declared.
    copies: Vec<String>,
    /// Those that work a value out from other inputs.
    derivations: Vec<String>,
    position: Option<String>,
}

pub fn has_early_tests(module: &Module) -> bool {
    module.modes().any(|it| matches!(it.mode, ExecutionMode::EarlyFragmentTests | ExecutionMode::PostDepthCoverage))
}

fn spell(printer: &mut Printer, shape: Shape) -> String {
    printer.capture(|printer| types::shape(printer, shape))
}

pub fn plan(printer: &mut Printer, entry: &mut Entry, variables: &[GlobalVariable]) {
    let [inputs, outputs] = ["in", "out"].map(|name| Structure {
        variable: printer.names.claim(name),
        members: Vec::new(),
        names: Names::new(reserved::is_keyword),
    });
    let (model, copies, derivations) = (printer.module.entry_points[0].model, Vec::new(), Vec::new());
    let mut planner = Planner { entry, model, inputs, outputs, copies, derivations, position: None };
    for kind in [Kind::Input, Kind::Output] {
        let mut values = Vec::new();
        for variable in variables.iter().filter(|it| it.kind == kind) {
            printer.origin = variable.id;
            match variable.decorations.built_in {
                Some(built_in) if kind == Kind::Input => planner.built_in_input(printer, variable, built_in),
                Some(built_in) => planner.built_in_output(printer, variable, built_in),
                None => {
                    let whole = Value {
                        variable: variable.id,
                        path: Vec::new(),
                        selectors: String::new(),
                        shape: Shape::scalar(Scalar::U32),
                        decorations: variable.decorations,
                    };
                    take_apart(printer, variable.ty, whole, &mut None, &mut values);
                }
            }
        }
        let place = |it: &Value| (it.decorations.location, it.decorations.index.unwrap_or(0));
        values.sort_by_key(|it| (place(it), it.decorations.component));
        let is_varying = (kind == Kind::Input) == (model == ExecutionModel::Fragment);
        for sharers in values.chunk_by(|one, other| !is_varying && place(one) == place(other)) {
            planner.located(printer, sharers, kind, is_varying);
        }
    }
    planner.finish(printer, variables);
}

/// Adds the scalars and vectors of `whole`, which has the type `ty`. Each takes the next `location`.
fn take_apart(printer: &mut Printer, ty: TypeId, whole: Value, location: &mut Option<u32>, values: &mut Vec<Value>) {
    let module = printer.module;
    *location = whole.decorations.location.or(*location);
    if let Some(shape) = module.shape(ty).filter(|shape| shape.columns == 1) {
        values.push(Value { shape, decorations: Decorations { location: *location, ..whole.decorations }, ..whole });
        *location = location.map(|it| it.saturating_add(1));
        return;
    }
    let members = module.members(ty);
    let Some(count) = module.member_count(ty).filter(|&count| values.len() + count as usize <= STAGE_VALUES.most)
    else {
        return printer.refuse("an input or output of that type or length");
    };
    for index in 0..count {
        let decorations = match members.get(index as usize) {
            Some(it) => {
                Decorations { qualifiers: whole.decorations.qualifiers | it.decorations.qualifiers, ..it.decorations }
            }
            None => Decorations { location: None, ..whole.decorations },
        };
        let selectors = whole.selectors.clone() + &printer.capture(|printer| _ = places::member(printer, ty, index));
        let part = Value { path: [&whole.path[..], &[index]].concat(), selectors, decorations, ..whole };
        take_apart(printer, module.member_type(ty, index), part, location, values);
    }
}

impl Planner<'_> {
    /// Adds the member for one location. Only attributes and colours have several values there, as its components.
    fn located(&mut self, printer: &mut Printer, values: &[Value], kind: Kind, is_varying: bool) {
        let (first, is_input) = (&values[0], kind == Kind::Input);
        printer.origin = first.variable;
        let Some(location) = first.decorations.location else {
            return printer.refuse("an input or output without a location");
        };
        let start = |value: &Value| value.decorations.component.filter(|_| !is_varying).unwrap_or(0).min(3) as usize;
        let is_padded = !is_varying && !is_input && printer.language.options.pad_fragment_outputs;
        let rows =
            values.iter().map(|it| start(it) + usize::from(it.shape.rows)).max().filter(|_| !is_padded).unwrap_or(4);
        let shape = Shape { rows: rows.min(4) as u8, ..first.shape };
        if shape.scalar.width() > 32 || first.decorations.has(Qualifiers::PER_VERTEX) {
            return printer.refuse("an input or output of 64 bits, or one for each vertex");
        } else if !is_varying && location >= if is_input { ATTRIBUTES } else { COLOURS } {
            return printer
                .refuse(format_args!("{} at location {location}", if is_input { "an attribute" } else { "a colour" }));
        }
        let mut attributes = match (is_varying, first.decorations.component, first.decorations.index) {
            (true, Some(component @ 1..), _) => format!("user(locn{location}_{component})"),
            (true, ..) => format!("user(locn{location})"),
            _ if is_input => format!("attribute({location})"),
            (.., Some(index)) => format!("color({location}), index({index})"),
            _ => format!("color({location})"),
        };
        let (mut ty, has) = (spell(printer, shape), |qualifier| first.decorations.has(qualifier));
        let perspective = if has(Qualifiers::NO_PERSPECTIVE) { "no_perspective" } else { "perspective" };
        let at = if has(Qualifiers::SAMPLE) {
            "sample"
        } else if has(Qualifiers::CENTROID) {
            "centroid"
        } else {
            "center"
        };
        let is_flat = has(Qualifiers::FLAT) || !shape.scalar.is_float();
        let is_interpolant =
            !is_flat && printer.language.facts.traits.get(first.variable).contains(Traits::INTERPOLANT);
        match (at, perspective) {
            _ if !is_input || !is_varying => {}
            _ if has(Qualifiers::FLAT) => attributes += ", flat",
            _ if is_flat => {}
            _ if is_interpolant => ty = format!("interpolant<{ty}, interpolation::{perspective}>"),
            ("center", "perspective") => {}
            _ => attributes += &format!(", {at}_{perspective}"),
        }
        let structure = if is_input { &mut self.inputs } else { &mut self.outputs };
        let mut member = structure.add(&ty, &(printer.names.get(first.variable) + &first.selectors), &attributes, "");
        if is_interpolant {
            need(printer, versions::INTERPOLANTS);
            let own = member[structure.variable.len()..].to_owned();
            printer.language.interpolants.insert((first.variable, first.path.clone()), own);
            let sample = printer.language.facts.code.built_ins.get(&BuiltIn::SampleId).filter(|_| at == "sample");
            member += &format!(".interpolate_at_{at}({})", sample.map(|&it| printer.names.get(it)).unwrap_or_default());
        }
        for value in values {
            let (place, is_whole) =
                (printer.names.get(value.variable) + &value.selectors, value.shape.rows == shape.rows);
            let end = (start(value) + usize::from(value.shape.rows)).min(4);
            let part = if is_whole { member.clone() } else { format!("{member}.{}", &"xyzw"[start(value)..end]) };
            if is_whole && value.path.is_empty() && !is_interpolant {
                self.entry.own_names.insert(value.variable, part);
            } else if is_input {
                self.derivations.push(format!("{place} = {part};"));
            } else {
                self.entry.ending.push(format!("{part} = {place}"));
            }
        }
    }

    /// The next stage gets each distance as a value of its own, since only the rasterizer reads the built-in.
    fn distances(&mut self, printer: &mut Printer, variable: &GlobalVariable, built_in: BuiltIn) {
        let (name, is_clip) = (printer.names.get(variable.id), built_in == BuiltIn::ClipDistance);
        let count =
            printer.module.member_count(variable.ty).filter(|&count| count as usize <= STAGE_VALUES.most).unwrap_or(0);
        if count == 0 || !is_clip && printer.language.options.conventions != Conventions::SpirvCross {
            return printer.refuse(format_args!("the built-in {built_in}"));
        }
        let is_input = variable.kind == Kind::Input;
        let all =
            (is_clip && !is_input).then(|| self.outputs.add("float", &name, "clip_distance", &format!(" [{count}]")));
        for index in 0..count {
            let structure = if is_input { &mut self.inputs } else { &mut self.outputs };
            let attribute = format!("user({}{index})", if is_clip { "clip" } else { "cull" });
            let member = structure.add("float", &format!("{name}_{index}"), &attribute, "");
            match is_input {
                true => self.copies.push(format!("{name}[{index}] = {member};")),
                false => self.entry.ending.push(format!("{member} = {name}[{index}]")),
            }
            self.entry.ending.extend(all.iter().map(|all| format!("{all}[{index}] = {name}[{index}]")));
        }
    }

    fn built_in_input(&mut self, printer: &mut Printer, variable: &GlobalVariable, built_in: BuiltIn) {
        let (module, name) = (printer.module, printer.names.get(variable.id));
        if matches!(built_in, BuiltIn::ClipDistance | BuiltIn::CullDistance) {
            return self.distances(printer, variable, built_in);
        }
        let Some(attribute) = built_ins::attribute(built_in) else {
            return match built_ins::derived(printer, built_in) {
                Some(value) => self.derivations.push(format!("{name} = {value};")),
                None => printer.refuse(format_args!("the built-in {built_in}")),
            };
        };
        built_ins::check(printer, built_in, attribute);
        let ty = spell(printer, attribute.shape);
        let modifier = match built_in {
            BuiltIn::BaryCoordNoPerspKHR => ", center_no_perspective",
            BuiltIn::SampleMask if module.modes().any(|it| it.mode == ExecutionMode::PostDepthCoverage) => {
                need(printer, versions::POST_DEPTH_COVERAGE);
                ", post_depth_coverage"
            }
            _ => "",
        };
        let is_exact = module.shape(variable.ty) == Some(attribute.shape);
        let argument = if is_exact { name.clone() } else { printer.names.claim(attribute.name) };
        self.entry.parameters.push(format!("{ty} {argument} [[{}{modifier}]]", attribute.name));
        let place = if built_in == BuiltIn::SampleMask { format!("{name}[0]") } else { name.clone() };
        if is_exact {
            self.entry.own_names.insert(variable.id, name);
        } else {
            let own = printer.capture(|printer| types::name(printer, module.innermost_element(variable.ty)));
            self.copies.push(format!("{place} = {own}({argument});"));
        }
        // When each sample is shaded, Vulkan's position and coverage are the sample's, and Metal's still the pixel's.
        match (built_in, printer.language.facts.code.built_ins.get(&BuiltIn::SampleId).map(|&it| printer.names.get(it)))
        {
            (BuiltIn::FragCoord, Some(sample)) => {
                self.derivations.push(format!("{place}.xy += get_sample_position({sample}) - 0.5f;"))
            }
            (BuiltIn::SampleMask, Some(sample)) => self.derivations.push(format!("{place} &= 1 << {sample};")),
            _ => {}
        }
    }

    fn built_in_output(&mut self, printer: &mut Printer, variable: &GlobalVariable, built_in: BuiltIn) {
        let (module, options, name) = (printer.module, &printer.language.options, printer.names.get(variable.id));
        let has_mode = |mode| module.modes().any(|it| it.mode == mode);
        let modifier = match built_in {
            _ if built_in != BuiltIn::Position
                && !printer.language.facts.traits.get(variable.id).contains(Traits::USED) =>
            {
                return;
            }
            BuiltIn::ClipDistance | BuiltIn::CullDistance => return self.distances(printer, variable, built_in),
            // After early tests a depth has no effect, and MSL forbids it.
            BuiltIn::FragDepth if options.no_depth || has_early_tests(module) => return,
            BuiltIn::FragStencilRefEXT if options.no_stencil || has_early_tests(module) => return,
            BuiltIn::FragDepth if has_mode(ExecutionMode::DepthGreater) => "(greater)",
            BuiltIn::FragDepth if has_mode(ExecutionMode::DepthLess) => "(less)",
            BuiltIn::FragDepth => "(any)",
            BuiltIn::Position if variable.decorations.has(Qualifiers::INVARIANT) => {
                need(printer, versions::INVARIANCE);
                ", invariant"
            }
            _ => "",
        };
        let Some(attribute) = built_ins::attribute(built_in) else {
            return printer.refuse(format_args!("the built-in {built_in}"));
        };
        built_ins::check(printer, built_in, attribute);
        let ty = spell(printer, attribute.shape);
        let member = self.outputs.add(&ty, &built_ins::name(built_in), &format!("{}{modifier}", attribute.name), "");
        if built_in == BuiltIn::Position {
            self.position = Some(member.clone());
        }
        if module.shape(variable.ty) == Some(attribute.shape) {
            self.entry.own_names.insert(variable.id, member);
        } else {
            self.entry
                .ending
                .push(format!("{member} = {ty}({name}{})", if built_in == BuiltIn::SampleMask { "[0]" } else { "" }));
        }
    }

    /// Declares the structures and the variables that are not used in place.
    fn finish(mut self, printer: &mut Printer, variables: &[GlobalVariable]) {
        if self.model == ExecutionModel::Vertex && !self.outputs.members.is_empty() && self.position.is_none() {
            self.outputs.add("float4", "position", "position", "");
        }
        let entry = self.entry;
        let mut declare = |structure: &Structure, suffix: &str| {
            let ty =
                (!structure.members.is_empty()).then(|| printer.names.claim(&format!("{}_{suffix}", entry.name)))?;
            entry.structures += &format!("struct {ty} {{\n{}}};\n\n", structure.members.concat());
            Some(ty)
        };
        let (input_type, output_type) = (declare(&self.inputs, "in"), declare(&self.outputs, "out"));
        entry
            .parameters
            .splice(0..0, input_type.iter().map(|ty| format!("{ty} {} [[stage_in]]", self.inputs.variable)));
        if let Some((id, ty)) = printer.language.facts.code.inputs.present().zip(input_type) {
            printer.names.set(id, &self.inputs.variable);
            entry.share(printer, id, &format!("thread {ty}&"));
        }
        entry.prologue.extend(output_type.iter().map(|ty| format!("{ty} {} = {{}};", self.outputs.variable)));
        for variable in variables.iter().filter(|it| matches!(it.kind, Kind::Input | Kind::Output)) {
            let (name, ty) = (printer.names.get(variable.id), printer.capture(|it| types::name(it, variable.ty)));
            let (is_input, is_number) = (variable.kind == Kind::Input, printer.module.shape(variable.ty).is_some());
            let is_needed = is_input
                || variable.decorations.built_in.is_none()
                || printer.language.facts.traits.get(variable.id).contains(Traits::USED);
            // A built-in that is only converted is declared by that statement.
            let start = format!("{name} = ");
            match self.copies.iter_mut().find(|copy| copy.starts_with(&start)) {
                Some(copy) => *copy = format!("{ty} {copy}"),
                None if entry.own_names.contains_key(&variable.id) || !is_needed => {}
                None => entry.prologue.push(format!("{ty} {name}{};", if is_input { "" } else { " = {}" })),
            }
            entry.share(printer, variable.id, &if is_input && is_number { ty } else { reference(variable, &ty) });
        }
        entry.prologue.extend(self.copies.into_iter().chain(self.derivations));
        if let Some(position) = self.position {
            let options = &printer.language.options;
            entry
                .ending
                .extend(options.fix_clip_space.then(|| format!("{position}.z = ({position}.z + {position}.w) * 0.5f")));
            entry.ending.extend(options.flip_y.then(|| format!("{position}.y = -{position}.y")));
        }
        entry
            .ending
            .push(output_type.as_ref().map_or("return".into(), |_| format!("return {}", self.outputs.variable)));
        entry.result = output_type.unwrap_or("void".into());
    }
}

/// Writes the interpolation of an input at a chosen place. False if `id` is not one.
pub fn interpolation(printer: &mut Printer, id: Id) -> bool {
    let module = printer.module;
    let (at, input, argument) = match module.glsl_instruction(id) {
        Some((G::InterpolateAtCentroid, &[input])) => ("centroid", input, None),
        Some((G::InterpolateAtSample, &[input, sample])) => ("sample", input, Some(sample)),
        Some((G::InterpolateAtOffset, &[input, offset])) => ("offset", input, Some(offset)),
        _ => return false,
    };
    let (variable, mut indices) = printer.path(input);
    let is_component =
        crate::layout::Layout::parent(module, input).is_some_and(|(it, _)| module[it].op == Op::TypeVector);
    let component = is_component.then(|| indices.pop()).flatten();
    let Some(path) = indices.iter().map(|&index| module.index(index)).collect::<Option<Vec<u32>>>() else {
        printer.refuse("interpolation of an input that is chosen at run time");
        return true;
    };
    // A flat input is the same everywhere.
    let Some(member) = printer.language.interpolants.get(&(variable, path)).cloned() else {
        printer.place(input);
        return true;
    };
    printer.name(printer.language.facts.code.inputs);
    write!(printer, "{member}.interpolate_at_{at}(");
    match argument {
        Some(sample) if at == "sample" => printer.converted(sample, Scalar::U32, Precedence::Argument),
        // Metal counts from the pixel's corner, in sixteenths, and Vulkan from its centre.
        Some(offset) => {
            printer.converted(offset, Scalar::F32, Precedence::Sum);
            printer.push(" + 0.4375f");
        }
        None => {}
    }
    printer.push(")");
    component.into_iter().for_each(|component| printer.index(component));
    true
}
