//! What comes before and after the entry point: global variables, built-in inputs, and a fragment's colour.

use shadewright_eval::{Kernel, Machine, Scalar};
use shadewright_ir::Id;
use shadewright_spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::Decoder;
use super::memory::{Pointer, Space};
use crate::Result;
use crate::cpu::objects::whole;
use crate::cpu::program::{Action, GROUP_ID, HELPER, LOCAL_ID, LOCAL_INDEX, Row, Rows, ZERO};
use crate::layout::Layout;

impl Decoder<'_> {
    pub(super) fn prologue(&mut self) -> Result<()> {
        let module = self.module;
        if let Some(target) = self.launch.target {
            let pixel = self.global_id();
            let [x, y] = [0, 1].map(|axis| self.integer_with(Op::UGreaterThanEqual, pixel[axis], target.size[axis]));
            let is_outside = self.integer(Op::LogicalOr, &[x, y]);
            self.assign(HELPER..HELPER + 1, &[is_outside]);
        }
        for &variable in &self.shader.variables {
            self.origin = variable;
            let (class, ty) = (module.storage_class(variable), module.pointee(variable));
            let space = match (class, self.objects.of_variable(variable)) {
                (Some(StorageClass::Private | StorageClass::Output), _) => {
                    self.declare(variable)?;
                    continue;
                }
                (Some(StorageClass::Input), _) => Space::Rows(self.input(variable)?),
                (Some(StorageClass::Workgroup | StorageClass::PushConstant), Some((first, _))) => {
                    Space::Memory(self.program.constant(first))
                }
                (_, Some((first, count))) => Space::Descriptors { first, count },
                (_, None) => {
                    return Err(self.unsupported(format!(
                        "a {} variable of {}",
                        class.unwrap_or_default(),
                        module[ty].op
                    )));
                }
            };
            let layout =
                if let Space::Rows(_) = space { Layout::packed(ty) } else { self.objects.layout_in(class, ty) };
            self.define(variable, Pointer::to(space, layout));
        }
        Ok(())
    }

    pub(super) fn epilogue(&mut self) -> Result<()> {
        if let Some(target) = self.launch.target
            && let Some(output) = self.shader.fragment_variable(StorageClass::Output)?
        {
            self.origin = output;
            let (pointer, pixel) = (self.pointer(output)?, self.global_id());
            let (color, object) = (self.load(&pointer)?, self.program.constant(whole(target.resource)));
            self.write_color(object, &pixel[..2], self.module.innermost_element(pointer.layout.ty), &color)?;
        }
        self.end_segment(Action::End, &[]);
        Ok(())
    }

    fn global_id(&mut self) -> [Row; 3] {
        [0, 1, 2].map(|axis| {
            let first = self.integer_with(Op::IMul, GROUP_ID[axis], self.launch.group_size[axis]);
            self.integer(Op::IAdd, &[first, LOCAL_ID[axis]])
        })
    }

    fn input(&mut self, variable: Id) -> Result<std::ops::Range<Row>> {
        let value = match self.module.decoration_value(variable, Decoration::BuiltIn).map(BuiltIn) {
            Some(BuiltIn::HelperInvocation) => return Ok(HELPER..HELPER + 1),
            Some(built_in) => self.built_in(built_in)?,
            None => {
                let (mut position, size) =
                    (self.built_in(BuiltIn::FragCoord)?, self.launch.target.map_or([1; 2], |target| target.size));
                for axis in [0, 1] {
                    let size = self.program.constant((size[axis] as f32).to_bits());
                    position[axis] = self.float(Op::FDiv, &[position[axis], size]);
                }
                position
            }
        };
        let rows = self.variable_rows(self.types.words(self.module.pointee(variable)))?;
        self.assign(rows.clone(), &value);
        Ok(rows)
    }

    fn built_in(&mut self, built_in: BuiltIn) -> Result<Rows> {
        let (launch, subgroup) = (self.launch, self.launch.subgroup_size);
        let mut constants = |words: &[u32]| words.iter().map(|&word| self.program.constant(word)).collect();
        Ok(match built_in {
            BuiltIn::NumWorkgroups => constants(&launch.groups),
            BuiltIn::WorkgroupSize => constants(&launch.group_size),
            BuiltIn::SubgroupSize => constants(&[subgroup]),
            BuiltIn::NumSubgroups => constants(&[launch.group_size.iter().product::<u32>().div_ceil(subgroup)]),
            BuiltIn::FrontFacing | BuiltIn::SampleMask => constants(&[1]),
            BuiltIn::SampleId | BuiltIn::PrimitiveId | BuiltIn::Layer | BuiltIn::ViewIndex | BuiltIn::DeviceIndex => {
                constants(&[0])
            }
            BuiltIn::SamplePosition => constants(&[0.5f32.to_bits(); 2]),
            BuiltIn::WorkgroupId => GROUP_ID[..].into(),
            BuiltIn::LocalInvocationId => LOCAL_ID[..].into(),
            BuiltIn::GlobalInvocationId => self.global_id()[..].into(),
            BuiltIn::LocalInvocationIndex => Rows::from_elem(LOCAL_INDEX, 1),
            BuiltIn::SubgroupId => Rows::from_elem(self.integer_with(Op::UDiv, LOCAL_INDEX, subgroup), 1),
            BuiltIn::SubgroupLocalInvocationId => Rows::from_elem(self.subgroup_lane(), 1),
            BuiltIn::SubgroupEqMask => self.lane_mask(Op::IEqual),
            BuiltIn::SubgroupGeMask => self.lane_mask(Op::UGreaterThanEqual),
            BuiltIn::SubgroupGtMask => self.lane_mask(Op::UGreaterThan),
            BuiltIn::SubgroupLeMask => self.lane_mask(Op::ULessThanEqual),
            BuiltIn::SubgroupLtMask => self.lane_mask(Op::ULessThan),
            BuiltIn::FragCoord => {
                let (pixel, [half, one]) =
                    (self.global_id(), [0.5f32, 1.0].map(|value| self.program.constant(value.to_bits())));
                let [x, y] = [0, 1].map(|axis| {
                    let corner = self.apply(
                        Kernel { operation: Op::ConvertUToF.into(), from: Scalar::U32, to: Scalar::F32 },
                        &[[pixel[axis], ZERO]],
                    );
                    self.float(Op::FAdd, &[corner.unwrap_or_default()[0], half])
                });
                Rows::from_slice(&[x, y, ZERO, one])
            }
            _ => return Err(self.unsupported(format!("the built-in {built_in}"))),
        })
    }
}
