//! Offsets and strides, by Vulkan's "Offset and Stride Assignment".
//!
//! Structures are measured and checked once for each set of rules, so shared types cost nothing more.
//! Recursion is bounded by the limit on type nesting.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{Capability, Decoration as D, Id, Op, StorageClass as S, Version};

use crate::DescriptorLayout;
use crate::context::Context;
use crate::fault::Result;
use crate::instructions::is_untyped_chain;
use crate::types::{Holds, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Rules {
    Scalar,
    Base,
    /// Arrays, structures and matrices align to 16.
    Extended,
}

/// How the matrices in a member are laid out.
#[derive(Clone, Copy, Default)]
struct Matrices {
    stride: u64,
    is_row_major: bool,
}

#[derive(Clone, Copy)]
struct Extent {
    alignment: u64,
    size: u64,
}

struct Layout<'c> {
    context: &'c Context<'c>,
    /// Vectors align only as their components do, if they do not straddle 16 bytes.
    is_relaxed: bool,
    rules: Rules,
    /// The variable or pointer being checked.
    root: Id,
    extents: FxHashMap<(Id, Rules), Extent>,
    /// With the structure's offset modulo 16, on which straddling depends.
    checked: FxHashSet<(Id, Rules, u64)>,
}

pub fn check(context: &Context) -> Result {
    if !context.env.is_vulkan() {
        return Ok(());
    }
    check_absence(context)?;
    if context.options.skip_block_layout {
        return Ok(());
    }
    let is_relaxed = context.options.relax_block_layout || context.env.api_version() >= Version::V1_1;
    let mut layout = Layout {
        context,
        is_relaxed,
        rules: Rules::Base,
        root: 0,
        extents: FxHashMap::default(),
        checked: FxHashSet::default(),
    };
    for &id in &context.globals {
        layout.instance(id, context.type_of(id), context.pointee(id))?;
    }
    if !context.has_any(&[Capability::PhysicalStorageBufferAddresses, Capability::UntypedPointersKHR]) {
        return Ok(());
    }
    for it in context.module.instructions() {
        let (id, ty) = match it.op() {
            op if is_untyped_chain(op) => (it.word(2), context.ty(it.word(3))),
            op if op.has_result_type() && context.ty(it.word(1)).op == Op::TypePointer => {
                (it.word(2), context.pointee(it.word(2)))
            }
            Op::UntypedArrayLengthKHR => (it.word(4), context.ty(it.word(3))),
            Op::Load => (it.word(3), context.ty(it.word(1))),
            Op::Store => (it.word(1), context.type_of(it.word(2))),

            _ => continue,
        };
        let pointer = context.type_of(id);
        if pointer.op == Op::TypeUntypedPointerKHR
            || pointer.storage == Some(S::PhysicalStorageBuffer)
            || it.op() == Op::BufferPointerEXT
        {
            layout.instance(id, pointer, ty)?;
        }
    }
    Ok(())
}

/// Storage classes without an explicit layout cannot hold types that have one.
fn check_absence(context: &Context) -> Result {
    let mut laid_out = FxHashMap::default();
    for ty in &context.types[1..] {
        let own = context.decorations.of(ty.id).iter().map(|it| it.decoration).find(|&it| {
            matches!(
                it,
                D::Offset
                    | D::OffsetIdEXT
                    | D::MatrixStride
                    | D::ArrayStride
                    | D::ArrayStrideIdEXT
                    | D::Block
                    | D::BufferBlock
            )
        });
        let parts = if ty.is_array() { std::slice::from_ref(&ty.element) } else { context.members(ty) };
        let found =
            own.filter(|_| !ty.is_pointer()).or_else(|| parts.iter().find_map(|part| laid_out.get(part).copied()));
        laid_out.extend(found.map(|decoration| (ty.id, decoration)));
    }
    let forbids = |pointer: &Type| match pointer.storage {
        Some(S::UniformConstant) => true,
        Some(S::Workgroup) => !context.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
        Some(S::Function | S::Private) => context.version > Version::V1_4,
        _ => false,
    };
    if !context.types.iter().any(|ty| forbids(ty) && laid_out.contains_key(&ty.element)) {
        return Ok(());
    }
    for it in context.module.instructions().filter(|it| it.op() == Op::Variable && forbids(context.ty(it.word(1)))) {
        if let Some(decoration) = laid_out.get(&context.ty(it.word(1)).element) {
            ensure_vu!(
                context.at(it),
                "None-10684",
                false,
                "{} has no explicit layout, but the type of %{} has {decoration}",
                S(it.word(3)),
                it.word(2)
            );
        }
    }
    Ok(())
}

impl Layout<'_> {
    /// A value of type `ty` lies behind the pointer `id`.
    fn instance(&mut self, id: Id, pointer: &Type, ty: &Type) -> Result {
        let (context, options) = (self.context, self.context.options);
        let block = context.without_arrays(ty);
        let is_descriptor_array = ty.is_array()
            && context.decorations.is_block(block.id)
            && pointer.storage != Some(S::PhysicalStorageBuffer);
        let is_scalar = match pointer.storage {
            Some(S::Uniform | S::StorageBuffer | S::PushConstant | S::PhysicalStorageBuffer) => {
                options.scalar_block_layout
            }
            Some(S::Workgroup) if ty.holds.contains(Holds::BLOCK) || pointer.op != Op::TypePointer => {
                options.workgroup_scalar_block_layout
            }
            Some(S::UniformConstant) if pointer.op != Op::TypePointer && !context.is_variable(id) => {
                options.scalar_block_layout
            }
            _ => return Ok(()),
        };
        let is_uniform = pointer.storage == Some(S::Uniform) && !context.decorations.has(block.id, D::BufferBlock);
        self.rules = match is_scalar {
            true => Rules::Scalar,
            false if is_uniform && !options.uniform_buffer_standard_layout => Rules::Extended,
            false => Rules::Base,
        };
        self.root = id;
        self.value(if is_descriptor_array { block } else { ty }, 0, Matrices::default())
    }

    #[cold]
    fn fail(&self, ty: &Type, vuid: &str, problem: std::fmt::Arguments) -> Result {
        let help = match self.rules {
            Rules::Scalar => "scalar layout",
            Rules::Base => "base layout; see --scalar-block-layout",
            Rules::Extended => "extended layout; see --uniform-buffer-standard-layout and --scalar-block-layout",
        };
        Err(self
            .context
            .at_def(ty.id)
            .fault(vuid, format_args!("in %{}, as %{} uses it, {problem} ({help})", ty.id, self.root)))
    }

    fn descriptor(&self, ty: &Type) -> Option<(DescriptorLayout, &'static str)> {
        let options = self.context.options;
        let handle = self.context.sampler_address_bits / 8;
        let bindless = (handle > 0).then_some(DescriptorLayout { size: handle, alignment: handle });
        match ty.op {
            Op::TypeSampler => {
                bindless.or(options.sampler_descriptor).zip(Some("RuntimeSpirv-samplerDescriptorAlignment-11476"))
            }
            Op::TypeImage | Op::TypeSampledImage => {
                bindless.or(options.image_descriptor).zip(Some("RuntimeSpirv-imageDescriptorAlignment-11477"))
            }
            Op::TypeBufferEXT => options.buffer_descriptor.zip(Some("RuntimeSpirv-bufferDescriptorAlignment-11478")),
            Op::TypeAccelerationStructureKHR => {
                options.buffer_descriptor.zip(Some("RuntimeSpirv-bufferDescriptorAlignment-11479"))
            }
            Op::TypeTensorARM => options.tensor_descriptor.zip(Some("RuntimeSpirv-tensorDescriptorAlignment-11480")),
            _ => None,
        }
    }

    /// A literal offset or stride, or one given by id; `Some(None)` if that cannot be evaluated.
    fn distance(&self, id: Id, member: Option<u32>, [literal, by_id]: [D; 2]) -> Option<Option<u64>> {
        let (context, find) = (self.context, |decoration| self.context.decorations.find(id, member, decoration));
        find(literal).map(|bytes| Some(bytes.into())).or_else(|| {
            let value = context.def(find(by_id)?);
            let size =
                (value.op() == Op::ConstantSizeOfEXT).then(|| self.descriptor(context.ty(value.word(3)))).flatten();
            Some(context.constant(value.word(2)).or(size.map(|it| it.0.size.into())))
        })
    }

    fn offset(&self, ty: &Type, member: u32) -> Option<Option<u64>> {
        self.distance(ty.id, Some(member), [D::Offset, D::OffsetIdEXT])
    }

    fn stride(&self, ty: &Type) -> Option<Option<u64>> {
        self.distance(ty.id, None, [D::ArrayStride, D::ArrayStrideIdEXT])
    }

    fn matrices(&self, ty: &Type, member: u32) -> Matrices {
        let find = |decoration| self.context.decorations.find(ty.id, Some(member), decoration);
        Matrices { stride: find(D::MatrixStride).unwrap_or(0).into(), is_row_major: find(D::RowMajor).is_some() }
    }

    fn vector(&self, component: u64, count: u32) -> Extent {
        let lanes = if self.rules == Rules::Scalar { 1 } else { count.clamp(1, 4).next_power_of_two() };
        Extent { alignment: component * u64::from(lanes), size: component * u64::from(count) }
    }

    fn extent(&mut self, ty: &Type, matrices: Matrices) -> Extent {
        let (context, component) = (self.context, u64::from(ty.width.div_ceil(8)).max(1));
        let repeated = |one: Extent, count: u32, stride: u64| match count {
            0 => Extent { size: 0, ..one },
            _ => Extent { size: stride.saturating_mul(u64::from(count) - 1).saturating_add(one.size), ..one },
        };
        let extent = match ty.op {
            Op::TypeMatrix => {
                let (rows, columns) = (context.element(ty).count, ty.count);
                let (length, count) = if matrices.is_row_major { (columns, rows) } else { (rows, columns) };
                let extent = repeated(self.vector(component, length), count, matrices.stride);
                if matrices.is_row_major {
                    extent
                } else {
                    Extent { size: matrices.stride * u64::from(count), ..extent }
                }
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                repeated(self.extent(context.element(ty), matrices), ty.count, self.stride(ty).flatten().unwrap_or(0))
            }
            Op::TypeStruct => self.structure_extent(ty),
            _ if ty.is_pointer() => return Extent { alignment: 8, size: 8 },
            _ if ty.class.is_empty() => {
                let known = self
                    .descriptor(ty)
                    .map(|it| Extent { alignment: it.0.alignment.max(1).into(), size: it.0.size.into() });
                return known.unwrap_or(Extent { alignment: 1, size: 0 });
            }
            _ => return self.vector(component, ty.count),
        };
        Extent {
            alignment: if self.rules == Rules::Extended {
                extent.alignment.next_multiple_of(16)
            } else {
                extent.alignment
            },
            ..extent
        }
    }

    fn structure_extent(&mut self, ty: &Type) -> Extent {
        if let Some(&known) = self.extents.get(&(ty.id, self.rules)) {
            return known;
        }
        let mut whole = Extent { alignment: 1, size: 0 };
        for (member, &id) in (0..).zip(self.context.members(ty)) {
            let part = self.extent(self.context.ty(id), self.matrices(ty, member));
            let end = self.offset(ty, member).flatten().unwrap_or(0).saturating_add(part.size);
            whole = Extent { alignment: whole.alignment.max(part.alignment), size: whole.size.max(end) };
        }
        self.extents.insert((ty.id, self.rules), whole);
        whole
    }

    /// Checks the inside of a value that starts `phase` bytes past a multiple of 16.
    fn value(&mut self, ty: &Type, phase: u64, matrices: Matrices) -> Result {
        match ty.op {
            Op::TypeStruct if self.checked.insert((ty.id, self.rules, phase)) => self.structure(ty, phase),
            Op::TypeArray | Op::TypeRuntimeArray => self.array(ty, phase, matrices),
            Op::TypeMatrix if matrices.stride != 0 => {
                let (stride, alignment) = (matrices.stride, self.extent(ty, matrices).alignment);
                let size = u64::from(
                    ty.width / 8 * if matrices.is_row_major { ty.count } else { self.context.element(ty).count },
                );
                if stride.is_multiple_of(alignment) && stride >= size {
                    return Ok(());
                }
                self.fail(
                    ty,
                    "",
                    format_args!("the MatrixStride {stride} is not a multiple of {alignment} that is at least {size}"),
                )
            }
            _ => Ok(()),
        }
    }

    fn array(&mut self, ty: &Type, phase: u64, matrices: Matrices) -> Result {
        let element = self.context.element(ty);
        let Some(stride) = self.stride(ty) else { return self.fail(ty, "", format_args!("there is no ArrayStride")) };
        self.value(element, phase, matrices)?;
        let Some(stride) = stride else { return Ok(()) };
        let (alignment, size) = (self.extent(ty, matrices).alignment, self.extent(element, matrices).size);
        if stride == 0 || !stride.is_multiple_of(alignment) || stride < size {
            return self.fail(
                ty,
                "",
                format_args!(
                    "the ArrayStride {stride} is not a multiple of {alignment} that is at least {}",
                    size.max(1)
                ),
            );
        }
        let count = if ty.count == 0 { 16 } else { ty.count.min(16) };
        let later = (1..u64::from(count)).filter(|_| element.op == Op::TypeStruct);
        later
            .map(|index| (phase + index * (stride % 16)) % 16)
            .try_for_each(|phase| self.value(element, phase, matrices))
    }

    fn structure(&mut self, ty: &Type, phase: u64) -> Result {
        let context = self.context;
        let mut members = Vec::new();
        for (member, &id) in (0..).zip(context.members(ty)) {
            let has = |decoration| context.decorations.find(ty.id, Some(member), decoration).is_some();
            let Some(offset) = self.offset(ty, member) else {
                return self.fail(ty, "", format_args!("member {member} has no Offset"));
            };
            if context.without_arrays(context.ty(id)).op == Op::TypeMatrix
                && !(self.matrices(ty, member).stride != 0 && (has(D::RowMajor) || has(D::ColMajor)))
            {
                return self.fail(
                    ty,
                    "",
                    format_args!("member {member} needs a MatrixStride, and RowMajor or ColMajor"),
                );
            }
            members.extend(offset.map(|offset| (offset, member, context.ty(id))));
        }
        members.sort_by_key(|it| it.0);
        if members.iter().rev().skip(1).any(|it| it.2.op == Op::TypeRuntimeArray) {
            return self.fail(
                ty,
                "OpTypeRuntimeArray-04680",
                format_args!("another member lies after the runtime array"),
            );
        }
        let mut free = 0;
        for (offset, member, part) in members {
            let matrices = self.matrices(ty, member);
            let Extent { alignment, size } = self.extent(part, matrices);
            let is_relaxed = self.is_relaxed && part.is_vector() && self.rules != Rules::Scalar;
            let needed = if is_relaxed { u64::from(part.width / 8).max(1) } else { alignment };
            let start = (phase + offset % 16) % 16;
            if !offset.is_multiple_of(needed) {
                let vuid = self.descriptor(part).map_or("", |it| it.1);
                return self.fail(
                    ty,
                    vuid,
                    format_args!("member {member} has Offset {offset}, which is not a multiple of {needed}"),
                );
            } else if offset < free {
                return self.fail(
                    ty,
                    "",
                    format_args!("member {member} has Offset {offset}, but the member before it ends at {free}"),
                );
            } else if is_relaxed && start != 0 && start + size > 16 {
                return self.fail(
                    ty,
                    "",
                    format_args!("member {member}, at Offset {offset}, straddles a 16-byte boundary"),
                );
            }
            self.value(part, start, matrices)?;
            let is_padded = self.rules != Rules::Scalar && (part.is_array() || part.op == Op::TypeStruct);
            free = offset
                .saturating_add(size)
                .checked_next_multiple_of(if is_padded { alignment } else { 1 })
                .unwrap_or(u64::MAX);
        }
        Ok(())
    }
}
