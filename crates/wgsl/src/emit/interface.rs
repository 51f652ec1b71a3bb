//! A stage's inputs and outputs, one variable each.
//!
//! For Vulkan, `f16` crosses the interface as `f32`, since few devices have `storageInputOutput16`.

use shadewright_builder::{ImageType, Operator, Words};
use shadewright_eval::Scalar;
use shadewright_spirv::{BuiltIn, Decoration, Dim, ExecutionMode, ImageFormat, StorageClass};

use super::*;
use crate::types::StructMember;
use crate::words::{BuiltinValue, DepthMode, Interpolation, Sampling, Word};

pub(super) struct Inputs {
    stage: Stage,
    workgroup_size: [Id; 3],
    /// The built-in values that have been read.
    values: Vec<(BuiltinValue, Id)>,
}

impl Inputs {
    pub fn new(stage: Stage, workgroup_size: [Id; 3]) -> Self {
        Self { stage, workgroup_size, values: Vec::new() }
    }
}

pub(super) struct Outputs {
    function: FunctionId,
    /// One for each member, if the result is a structure.
    results: Vec<(Id, Io)>,
    is_structure: bool,
    /// WebGPU's points are one pixel wide, and Vulkan wants to be told.
    point_size: Option<Id>,
}

impl Outputs {
    pub fn variables(&self) -> Words {
        self.results.iter().map(|&(variable, _)| variable).chain(self.point_size).collect()
    }
}

fn is_sample_mask(io: Io) -> bool {
    matches!(io.builtin, Some((BuiltinValue::SampleMask, _)))
}

impl Emitter<'_> {
    fn io_variable(&mut self, class: StorageClass, stage: Stage, ty: Type, io: Io, name: &str) -> Id {
        let is_widened = ty.is_basic() && ty.scalar() == Type::F16 && !self.options.for_back_end;
        let mut stored = self.ty(if is_widened { ty.with_scalar(Type::F32) } else { ty });
        if is_sample_mask(io) {
            let one = self.b.uint(1);
            stored = self.b.array(stored, Some(one), None);
        }
        let id = self.b.global_variable(class, stored, None);
        self.b.name(id, name);
        let is_fragment_input = (stage, class) == (Stage::Fragment, StorageClass::Input);
        let builtin = io.builtin.and_then(|(value, _)| value.row().decoration);
        let builtin =
            builtin.map(|it| if it == BuiltIn::Position && is_fragment_input { BuiltIn::FragCoord } else { it });
        let numbers = [
            (Decoration::BuiltIn, builtin.map(|it| it.0)),
            (Decoration::Location, io.location),
            (Decoration::Index, io.blend_src.map(u32::from)),
        ];
        for (decoration, number) in numbers {
            if let Some(number) = number {
                self.b.decorate(id, decoration, &[number]);
            }
        }
        let is_interpolated = is_fragment_input || (stage, class) == (Stage::Vertex, StorageClass::Output);
        let (kind, sampling) =
            io.interpolation.filter(|_| is_interpolated).unwrap_or((Interpolation::Perspective, None));
        let flags = [
            (Decoration::Invariant, io.invariant && !is_fragment_input),
            (Decoration::Flat, kind == Interpolation::Flat || (is_fragment_input && ty == Type::U32)),
            (Decoration::NoPerspective, kind == Interpolation::Linear),
            (Decoration::Centroid, sampling == Some(Sampling::Centroid)),
            (Decoration::Sample, sampling == Some(Sampling::Sample)),
        ];
        for (decoration, _) in flags.into_iter().filter(|&(_, is_set)| is_set) {
            self.b.decorate(id, decoration, &[]);
        }
        id
    }

    /// The value of an entry point's parameter.
    pub(super) fn read_input(&mut self, inputs: &mut Inputs, ty: Type, io: Io, name: &str) -> Id {
        let (tree, members) = (self.tree, self.types.members(ty));
        if !members.is_empty() {
            let read =
                |it: &StructMember| self.read_input(inputs, it.ty, it.io, it.name.map_or("", |name| &tree[name]));
            let parts: Words = members.iter().map(read).collect();
            return self.composite(ty, &parts);
        }
        match (io.builtin, io.color) {
            (Some((value, _)), _) => self.named_builtin_input(inputs, value, name),
            (_, Some(color)) => self.fetch_color(ty, color.into(), name),
            _ => self.load_input(inputs.stage, ty, io, name),
        }
    }

    /// Reads an input attachment, which is bound in the group after the module's last.
    fn fetch_color(&mut self, ty: Type, color: u32, name: &str) -> Id {
        let texel = if ty.is_float() { Type::F32 } else { ty.scalar() };
        let image = self.b.image(ImageType {
            texel: texel.format(),
            dim: Dim::SubpassData,
            depth: false,
            arrayed: false,
            multisampled: false,
            storage: true,
            format: ImageFormat::Unknown,
        });
        let variable = self.b.global_variable(StorageClass::UniformConstant, image, None);
        self.b.name(variable, name);
        let groups = self.module.variables.values().iter().filter_map(|variable| variable.binding);
        let group = groups.map(|(group, _)| group.saturating_add(1)).max().unwrap_or(0);
        for (decoration, number) in [
            (Decoration::DescriptorSet, group),
            (Decoration::Binding, color),
            (Decoration::InputAttachmentIndex, color),
        ] {
            self.b.decorate(variable, decoration, &[number]);
        }
        let place = self.b.place(variable);
        let operands = [self.b.load(&place), self.zero(Type::I32.vector(2))];
        let whole = self.op(Op::ImageRead, texel.vector(4), &operands);
        let parts: Words = (0..ty.rows()).map(|component| self.b.extract(whole, component)).collect();
        let value = if ty.is_scalar() { parts[0] } else { self.composite(ty.with_scalar(texel), &parts) };
        self.b.convert(value, ty.format())
    }

    fn load_input(&mut self, stage: Stage, ty: Type, io: Io, name: &str) -> Id {
        let variable = self.io_variable(StorageClass::Input, stage, ty, io, name);
        let mut place = self.b.place(variable);
        if is_sample_mask(io) {
            self.b.member(&mut place, 0);
        }
        let value = self.b.load(&place);
        self.b.convert(value, ty.format())
    }

    pub(super) fn builtin_input(&mut self, inputs: &mut Inputs, builtin: BuiltinValue) -> Id {
        self.named_builtin_input(inputs, builtin, builtin.name())
    }

    fn named_builtin_input(&mut self, inputs: &mut Inputs, builtin: BuiltinValue, name: &str) -> Id {
        if let Some(&(_, value)) = inputs.values.iter().find(|&&(read, _)| read == builtin) {
            return value;
        }
        let value = match builtin {
            BuiltinValue::WorkgroupIndex => {
                let one = self.b.uint(1);
                self.linear_index(inputs, BuiltinValue::WorkgroupId, [one; 3])
            }
            BuiltinValue::GlobalInvocationIndex => {
                self.linear_index(inputs, BuiltinValue::GlobalInvocationId, inputs.workgroup_size)
            }
            _ => {
                let io = Io { builtin: Some((builtin, None)), ..Io::default() };
                self.load_input(inputs.stage, builtin.row().ty.expect("inputs have one type"), io, name)
            }
        };
        inputs.values.push((builtin, value));
        value
    }

    /// A position in the dispatch as one number, where each workgroup has the extent `scale`.
    fn linear_index(&mut self, inputs: &mut Inputs, position: BuiltinValue, scale: [Id; 3]) -> Id {
        let (position, groups) =
            (self.builtin_input(inputs, position), self.builtin_input(inputs, BuiltinValue::NumWorkgroups));
        let depth = self.b.extract(position, 2);
        [1, 0].into_iter().fold(depth, |index, axis| {
            let (coordinate, count) = (self.b.extract(position, axis), self.b.extract(groups, axis));
            let extent = self.arithmetic(Operator::Multiply, count, scale[axis as usize]);
            let start = self.arithmetic(Operator::Multiply, index, extent);
            self.arithmetic(Operator::Add, start, coordinate)
        })
    }

    pub(super) fn declare_outputs(&mut self, function: Id, entry: &EntryPoint) -> Outputs {
        let (tree, ty) = (self.tree, self.module.functions[entry.function].result);
        let members = self.types.members(ty);
        let parts = members.iter().map(|member| (member.ty, member.io, member.name.map_or("", |name| &tree[name])));
        let whole = (members.is_empty() && ty != Type::VOID).then_some((ty, entry.result, "result"));
        let is_structure = !members.is_empty();
        let mut outputs = Outputs { function: entry.function, results: Vec::new(), is_structure, point_size: None };
        for (ty, io, name) in parts.chain(whole) {
            outputs.results.push((self.io_variable(StorageClass::Output, entry.stage, ty, io, name), io));
            if let Some((BuiltinValue::FragDepth, mode)) = io.builtin {
                match mode {
                    Some(DepthMode::Less) => self.b.execution_mode(function, ExecutionMode::DepthLess, &[]),
                    Some(DepthMode::Greater) => self.b.execution_mode(function, ExecutionMode::DepthGreater, &[]),
                    None => {}
                }
                self.b.execution_mode(function, ExecutionMode::DepthReplacing, &[]);
            }
        }
        if entry.stage == Stage::Vertex && !self.options.for_back_end {
            let variable = self.io_variable(StorageClass::Output, entry.stage, Type::F32, Io::default(), "point_size");
            self.b.decorate(variable, Decoration::BuiltIn, &[BuiltIn::PointSize.0]);
            outputs.point_size = Some(variable);
        }
        outputs
    }

    pub(super) fn write_outputs(&mut self, result: Id) {
        let outputs = self.outputs.take().expect("inside an entry point");
        for (index, &(variable, io)) in (0..).zip(&outputs.results) {
            let mut value = if outputs.is_structure { self.b.extract(result, index) } else { result };
            if self.b.scalar_of(self.b.type_of(value)) == Some(Scalar::F16) && !self.options.for_back_end {
                value = self.b.convert(value, Scalar::F32);
            } else if depth::is_depth(io) {
                value = self.clamp_depth(outputs.function, value);
            }
            let mut place = self.b.place(variable);
            if is_sample_mask(io) {
                self.b.member(&mut place, 0);
            }
            self.b.store(&place, value);
        }
        if let Some(variable) = outputs.point_size {
            let one = self.b.float(1.0);
            self.b.effect(Op::Store, &[variable, one]);
        }
        self.outputs = Some(outputs);
    }
}
