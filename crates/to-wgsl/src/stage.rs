//! The entry point. SPIR-V's inputs and outputs are global variables of any type; WGSL's are the entry point's
//! parameters and the members of its result, each a scalar or a vector.

use rustc_hash::FxHashSet;
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Decorations, Dimension, EntryPoint, GlobalVariable, Id, Kind, Qualifiers, TypeId};
use shadewright_lift::{Body, Names, Precedence};
use shadewright_source::limits::translate::STAGE_VALUES;
use shadewright_spirv::{BuiltIn, ExecutionMode, ExecutionModel, Op};

use crate::language::Printer;
use crate::{declarations, types};

/// A parameter of the entry point, or a member of its result.
struct Value {
    attributes: String,
    /// A name for it, which may not be free.
    name: String,
    /// The part of a variable that it is copied to or from.
    place: String,
    /// Its type in WGSL, and the type of that part.
    ty: String,
    own_type: String,
}

/// WGSL's name for a built-in, its type unless that is the module's, and the extension that it needs.
#[rustfmt::skip]
pub fn built_in(built_in: BuiltIn) -> Option<(&'static str, Option<Shape>, Option<&'static str>)> {
    let (word, words) = (Some(Shape::scalar(Scalar::U32)), Some(Shape::vector(Scalar::U32, 3)));
    Some(match built_in {
        BuiltIn::Position | BuiltIn::FragCoord => ("position", None, None),
        BuiltIn::VertexIndex => ("vertex_index", word, None),
        BuiltIn::InstanceIndex => ("instance_index", word, None),
        BuiltIn::ClipDistance => ("clip_distances", None, Some("clip_distances")),
        BuiltIn::FrontFacing => ("front_facing", None, None),
        BuiltIn::FragDepth => ("frag_depth", None, None),
        BuiltIn::SampleId => ("sample_index", word, None),
        BuiltIn::SampleMask => ("sample_mask", word, None),
        BuiltIn::PrimitiveId => ("primitive_index", word, Some("primitive_index")),
        BuiltIn::LocalInvocationId => ("local_invocation_id", words, None),
        BuiltIn::LocalInvocationIndex => ("local_invocation_index", word, None),
        BuiltIn::GlobalInvocationId => ("global_invocation_id", words, None),
        BuiltIn::WorkgroupId => ("workgroup_id", words, None),
        BuiltIn::NumWorkgroups => ("num_workgroups", words, None),
        BuiltIn::SubgroupLocalInvocationId => ("subgroup_invocation_id", word, Some("subgroups")),
        BuiltIn::SubgroupSize => ("subgroup_size", word, Some("subgroups")),
        BuiltIn::SubgroupId => ("subgroup_id", word, Some("subgroups")),
        BuiltIn::NumSubgroups => ("num_subgroups", word, Some("subgroups")),
        _ => return None,
    })
}

/// Takes one variable apart.
struct Walk<'a> {
    variable: &'a GlobalVariable,
    /// Whether its values are interpolated, or will be.
    is_between_stages: bool,
    has_second_source: bool,
    location: Option<u32>,
    values: Vec<Value>,
}

impl Walk<'_> {
    fn part(&mut self, printer: &mut Printer, ty: TypeId, place: String, decorations: Decorations) {
        let module = printer.module;
        self.location = decorations.location.or(self.location);
        match (decorations.built_in, module.shape(ty)) {
            // WebGPU's points are one pixel wide.
            (Some(BuiltIn::PointSize), _) => {}
            (Some(which), _) => self.built_in(printer, ty, place, which, decorations),
            (_, Some(shape)) if shape.columns == 1 => self.located(printer, shape, place, decorations),
            _ if module[ty].op == Op::TypeStruct => {
                for (index, member) in (0..).zip(module.members(ty)) {
                    let is_used = |it| printer.language.facts.used_members.contains(&(self.variable.id, it));
                    let is_needed = match member.decorations.built_in {
                        None | Some(BuiltIn::Position) => true,
                        Some(_) => is_used(Some(index)) || is_used(None),
                    };
                    let qualifiers = decorations.qualifiers | member.decorations.qualifiers;
                    let place = format!("{place}.{}", printer.names.member(ty, index));
                    if is_needed {
                        self.part(printer, member.ty, place, Decorations { qualifiers, ..member.decorations });
                    }
                }
            }
            _ => match module.member_count(ty) {
                Some(count) if self.values.len() + count as usize <= STAGE_VALUES.most => {
                    for index in 0..count {
                        let rest = Decorations { location: None, ..decorations };
                        self.part(printer, module.member_type(ty, 0), format!("{place}[{index}]"), rest);
                    }
                }
                _ => printer.refuse("an input or output of that length"),
            },
        }
    }

    fn built_in(
        &mut self,
        printer: &mut Printer,
        mut ty: TypeId,
        mut place: String,
        which: BuiltIn,
        decorations: Decorations,
    ) {
        let Some((name, shape, extension)) = built_in(which) else {
            return printer.refuse(format_args!("the built-in {which}"));
        };
        extension.into_iter().for_each(|extension| printer.language.enable(extension));
        if which == BuiltIn::SampleMask {
            (ty, place) = (printer.module.member_type(ty, 0), place + "[0]");
        }
        let is_invariant = which == BuiltIn::Position && decorations.has(Qualifiers::INVARIANT);
        let attributes = format!("@builtin({name}){}", if is_invariant { " @invariant" } else { "" });
        let own_type = printer.capture(|printer| types::name(printer, ty));
        let ty = shape.map_or(own_type.clone(), |shape| printer.capture(|printer| types::shape(printer, shape)));
        self.values.push(Value { attributes, name: name.into(), place, ty, own_type });
    }

    fn located(&mut self, printer: &mut Printer, shape: Shape, place: String, decorations: Decorations) {
        let Some(location) = self.location else { return printer.refuse("an input or output without a location") };
        if decorations.component.is_some_and(|component| component != 0) {
            return printer.refuse("an input or output that starts at a later component");
        } else if decorations.has(Qualifiers::PER_VERTEX) {
            return printer.refuse("an input for each vertex");
        }
        self.location = Some(location.saturating_add(1));
        let mut attributes = format!("@location({location})");
        if self.has_second_source && self.variable.kind == Kind::Output {
            printer.language.enable("dual_source_blending");
            attributes += &format!(" @blend_src({})", decorations.index.unwrap_or(0));
        }
        let kind = if decorations.has(Qualifiers::NO_PERSPECTIVE) { "linear" } else { "perspective" };
        attributes += &match () {
            () if !self.is_between_stages => String::new(),
            () if decorations.has(Qualifiers::FLAT) || !shape.scalar.is_float() => " @interpolate(flat)".into(),
            () if decorations.has(Qualifiers::SAMPLE) => format!(" @interpolate({kind}, sample)"),
            () if decorations.has(Qualifiers::CENTROID) => format!(" @interpolate({kind}, centroid)"),
            () if kind == "linear" => " @interpolate(linear)".into(),
            () => String::new(),
        };
        let ty = printer.capture(|printer| types::shape(printer, shape));
        self.values.push(Value { attributes, name: place.replace(']', ""), place, own_type: ty.clone(), ty });
    }
}

impl Value {
    fn converted(&self, to: &str, text: &str) -> String {
        if self.ty == self.own_type { text.into() } else { format!("{to}({text})") }
    }
}

/// Writes the entry point at `index`, after the structure of its result.
pub fn entry_point(printer: &mut Printer, body: &Body, index: usize) {
    let (module, model) = (printer.module, printer.module.entry_points[index].model);
    let listed: FxHashSet<&Id> = module.entry_points[index].interface.iter().collect();
    let mut variables = module.global_variables();
    variables.retain(|it| matches!(it.kind, Kind::Input | Kind::Output) && listed.contains(&it.id));
    variables.sort_by_key(|it| it.decorations.location);
    let has_second_source = variables.iter().any(|it| it.decorations.index == Some(1));
    let (mut parameters, mut prologue, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
    for variable in &variables {
        let (name, is_input) = (printer.names.get(variable.id), variable.kind == Kind::Input);
        let ty = printer.capture(|printer| types::name(printer, variable.ty));
        let is_between_stages = is_input == (model == ExecutionModel::Fragment);
        let mut walk = Walk { variable, is_between_stages, has_second_source, location: None, values: Vec::new() };
        walk.part(printer, variable.ty, name.clone(), variable.decorations);
        let is_local = !printer.language.facts.shared.contains(&variable.id);
        match &walk.values[..] {
            [only] if is_input && is_local && only.ty == ty => {
                parameters.push(format!("{} {name}: {ty}", only.attributes));
                continue;
            }
            _ if is_local => prologue.push(format!("var {name}: {ty};")),
            _ => {}
        }
        if !is_input {
            outputs.append(&mut walk.values);
        }
        for value in walk.values {
            let parameter = printer.names.claim(&format!("{}_in", value.name));
            parameters.push(format!("{} {parameter}: {}", value.attributes, value.ty));
            prologue.push(format!("{} = {};", value.place, value.converted(&value.own_type, &parameter)));
        }
    }
    if model == ExecutionModel::Vertex && !outputs.iter().any(|it| it.attributes.starts_with("@builtin(position)")) {
        let [attributes, name, place, ty] = ["@builtin(position)", "position", "vec4f()", "vec4f"].map(String::from);
        outputs.push(Value { attributes, name, place, own_type: ty.clone(), ty });
    }
    let result = result(printer, &outputs);
    attributes(printer, index);
    let parameters = match &parameters[..] {
        [] | [_] => parameters.concat(),
        _ => format!("\n    {},\n", parameters.join(",\n    ")),
    };
    let name = printer.names.get(body.id);
    write!(printer, "fn {name}({parameters}){result}");
    declarations::body(printer, body, &prologue);
}

/// Declares the structure of the outputs if they need one, and gives what follows the entry point's parameters.
fn result(printer: &mut Printer, outputs: &[Value]) -> String {
    let values: Vec<String> = outputs.iter().map(|it| it.converted(&it.ty, &it.place)).collect();
    let (result, statement) = match outputs {
        [] => (String::new(), "return".into()),
        [only] => (format!(" -> {} {}", only.attributes, only.ty), format!("return {}", values[0])),
        _ => {
            let (name, mut members) = (printer.names.claim("Outputs"), Names::new(shadewright_wgsl::is_taken));
            write!(printer, "struct {name}");
            printer.braces(|printer| {
                for Value { attributes, name, ty, .. } in outputs {
                    printer.line(format_args!("{attributes} {}: {ty},", members.claim(name)));
                }
            });
            printer.push("\n\n");
            (format!(" -> {name}"), format!("return {name}({})", values.join(", ")))
        }
    };
    printer.language.plain_return = statement;
    result
}

fn attributes(printer: &mut Printer, index: usize) {
    use ExecutionMode as M;
    let (module, facts) = (printer.module, &printer.language.facts);
    let EntryPoint { function: main, model, .. } = module.entry_points[index];
    // When the tests run can only be seen if the shader has an effect that they would prevent, or that changes them.
    let is_order_seen = facts.has_discard
        || module.mode(main, M::DepthReplacing).is_some()
        || facts.usage.iter().any(|(&id, usage)| usage.is_written && module.is_resource(id));
    let size = facts.workgroup_sizes[index];
    for mode in module.modes().filter(|it| it.function == main).map(|it| it.mode) {
        if matches!(mode, M::PixelCenterInteger | M::PostDepthCoverage | M::Xfb)
            || mode == M::EarlyFragmentTests && is_order_seen
        {
            printer.refuse(format_args!("the execution mode {mode}"));
        }
    }
    match model {
        ExecutionModel::Vertex => printer.push("@vertex\n"),
        ExecutionModel::Fragment => printer.push("@fragment\n"),
        _ => {
            printer.push("@compute @workgroup_size(");
            printer.list(size.unwrap_or([Dimension::Literal(1); 3]), |printer, dimension| {
                match (module.dimension_value(dimension), dimension) {
                    (None, Dimension::Constant(id)) => printer.converted(id, Scalar::U32, Precedence::Argument),
                    (count, _) => write!(printer, "{}", count.unwrap_or(1)),
                }
            });
            printer.push(")\n");
        }
    }
}
