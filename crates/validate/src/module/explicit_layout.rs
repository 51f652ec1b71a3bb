//! Offsets and strides, by Vulkan's "Offset and Stride Assignment".
//!
//! Structures are checked once for each set of rules, so shared types cost nothing more.
//! Recursion is bounded by the limit on type nesting.

use std::fmt::Arguments;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{Capability, Decoration as D, Id, Op, StorageClass as S, Version};

use super::extent::{Extent, Matrices, Measurer, Rules};
use crate::context::Context;
use crate::fault::{Fault, Result};
use crate::opcodes::Chain;
use crate::types::{Contents, Type};

struct Layout<'c> {
    context: &'c Context<'c>,
    /// Vectors align only as their components do, if they do not straddle 16 bytes.
    is_relaxed: bool,
    measurer: Measurer<'c>,
    /// The variable or pointer being checked.
    root: Id,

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
    let mut layout =
        Layout { context, is_relaxed, measurer: Measurer::new(context), root: 0, checked: FxHashSet::default() };
    for &id in &context.globals {
        layout.instance(id, context.type_of(id), context.pointee(id))?;
    }
    if !context.has_any(&[Capability::PhysicalStorageBufferAddresses, Capability::UntypedPointersKHR]) {
        return Ok(());
    }
    for it in context.module.instructions() {
        let (id, ty) = match it.op() {
            op if Chain::of(op).is_some_and(|chain| chain.is_untyped) => (it.word(2), context.ty(it.word(3))),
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
        Some(S::Workgroup) => {
            !context.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
                || !context.element(pointer).contents.contains(Contents::BLOCK)
        }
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

/// Stands in for a cursor in the macros that state rules, and adds to each message how the type came to be checked.
struct Blame<'c> {
    context: &'c Context<'c>,
    ty: Id,
    root: Id,
    rules: Rules,
}

impl Blame<'_> {
    #[cold]
    fn fault(&self, vuid: &str, problem: Arguments) -> Box<Fault> {
        let Blame { context, ty, root, rules } = *self;
        let help = match rules {
            Rules::Scalar => "scalar layout",
            Rules::Base => "base layout; see --scalar-block-layout",
            Rules::Extended => "extended layout; see --uniform-buffer-standard-layout and --scalar-block-layout",
        };
        context.at_def(ty).fault(vuid, format_args!("in %{ty}, as %{root} uses it, {problem} ({help})"))
    }
}

impl<'c> Layout<'c> {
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
            Some(S::Workgroup) if ty.contents.contains(Contents::BLOCK) || pointer.op != Op::TypePointer => {
                options.workgroup_scalar_block_layout
            }
            Some(S::UniformConstant) if pointer.op != Op::TypePointer && !context.is_variable(id) => {
                options.scalar_block_layout
            }
            _ => return Ok(()),
        };
        let is_uniform = pointer.storage == Some(S::Uniform) && !context.decorations.has(block.id, D::BufferBlock);
        self.measurer.rules = match is_scalar {
            true => Rules::Scalar,
            false if is_uniform && !options.uniform_buffer_standard_layout => Rules::Extended,
            false => Rules::Base,
        };
        self.root = id;
        self.value(if is_descriptor_array { block } else { ty }, 0, Matrices::default())
    }

    fn blame(&self, ty: &Type) -> Blame<'c> {
        Blame { context: self.context, ty: ty.id, root: self.root, rules: self.measurer.rules }
    }

    /// Checks the inside of a value that starts `phase` bytes past a multiple of 16.
    fn value(&mut self, ty: &Type, phase: u64, matrices: Matrices) -> Result {
        match ty.op {
            Op::TypeStruct if self.checked.insert((ty.id, self.measurer.rules, phase)) => self.structure(ty, phase),
            Op::TypeArray | Op::TypeRuntimeArray => self.array(ty, phase, matrices),
            Op::TypeMatrix if matrices.stride != 0 => {
                let (stride, alignment) = (matrices.stride, self.measurer.extent(ty, matrices).alignment);
                let size = u64::from(
                    ty.width / 8 * if matrices.is_row_major { ty.count } else { self.context.element(ty).count },
                );
                ensure!(
                    self.blame(ty),
                    stride.is_multiple_of(alignment) && stride >= size,
                    "the MatrixStride {stride} is not a multiple of {alignment} that is at least {size}"
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn array(&mut self, ty: &Type, phase: u64, matrices: Matrices) -> Result {
        let element = self.context.element(ty);
        let Some(stride) = self.measurer.stride(ty) else { fail!(self.blame(ty), "there is no ArrayStride") };
        self.value(element, phase, matrices)?;
        let Some(stride) = stride else { return Ok(()) };
        let (alignment, size) =
            (self.measurer.extent(ty, matrices).alignment, self.measurer.extent(element, matrices).size.max(1));
        ensure!(
            self.blame(ty),
            stride.is_multiple_of(alignment) && stride >= size,
            "the ArrayStride {stride} is not a multiple of {alignment} that is at least {size}"
        );
        // Later elements start at other phases, which repeat after 16 at most.
        let count = if ty.count == 0 { 16 } else { ty.count.min(16) };
        let later = (1..u64::from(count)).filter(|_| element.op == Op::TypeStruct);
        later
            .map(|index| (phase + index * (stride % 16)) % 16)
            .try_for_each(|phase| self.value(element, phase, matrices))
    }

    /// The members whose offsets are known, in the order of those: offset, number and type.
    fn placed_members(&self, ty: &Type) -> Result<Vec<(u64, u32, &'c Type)>> {
        let (context, mut members) = (self.context, Vec::new());
        for (member, &id) in (0..).zip(context.members(ty)) {
            let has = |decoration| context.decorations.find(ty.id, Some(member), decoration).is_some();
            let Some(offset) = self.measurer.offset(ty, member) else {
                fail!(self.blame(ty), "member {member} has no Offset")
            };
            if context.without_arrays(context.ty(id)).op == Op::TypeMatrix {
                let is_described =
                    self.measurer.matrices(ty, member).stride != 0 && (has(D::RowMajor) || has(D::ColMajor));
                ensure!(self.blame(ty), is_described, "member {member} needs a MatrixStride, and RowMajor or ColMajor");
            }
            members.extend(offset.map(|offset| (offset, member, context.ty(id))));
        }
        members.sort_by_key(|&(offset, ..)| offset);
        let is_closed = members.iter().rev().skip(1).all(|(.., ty)| ty.op != Op::TypeRuntimeArray);
        ensure_vu!(
            self.blame(ty),
            "OpTypeRuntimeArray-04680",
            is_closed,
            "another member lies after the runtime array"
        );
        Ok(members)
    }

    fn structure(&mut self, ty: &Type, phase: u64) -> Result {
        let (at, is_scalar, mut free) = (self.blame(ty), self.measurer.rules == Rules::Scalar, 0);
        for (offset, member, part) in self.placed_members(ty)? {
            let matrices = self.measurer.matrices(ty, member);
            let Extent { alignment, size } = self.measurer.extent(part, matrices);
            let is_relaxed = self.is_relaxed && part.is_vector() && !is_scalar;
            let needed = if is_relaxed { u64::from(part.width / 8).max(1) } else { alignment };
            ensure_vu!(
                at,
                self.measurer.descriptor(part).map_or("", |(_, vuid)| vuid),
                offset.is_multiple_of(needed),
                "member {member} has Offset {offset}, which is not a multiple of {needed}"
            );
            ensure!(at, offset >= free, "member {member} has Offset {offset}, but the member before it ends at {free}");
            let start = (phase + offset % 16) % 16;
            let straddles = is_relaxed && start != 0 && start + size > 16;
            ensure!(at, !straddles, "member {member}, at Offset {offset}, straddles a 16-byte boundary");
            self.value(part, start, matrices)?;
            let is_padded = !is_scalar && (part.is_array() || part.op == Op::TypeStruct);
            let end = offset.saturating_add(size);
            free = if is_padded { end.checked_next_multiple_of(alignment).unwrap_or(u64::MAX) } else { end };
        }
        Ok(())
    }
}
