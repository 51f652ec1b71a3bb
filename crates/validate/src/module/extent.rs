//! The size and alignment of a type, by Vulkan's "Alignment Requirements".
//!
//! A structure is measured once for each set of rules. Recursion is bounded by the limit on type nesting.

use rustc_hash::FxHashMap;
use shadewright_spirv::{Decoration as D, Id, Op};

use crate::DescriptorLayout;
use crate::context::Context;
use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    Scalar,
    Base,
    /// Arrays, structures and matrices align to 16.
    Extended,
}

/// How the matrices in a member are laid out.
#[derive(Clone, Copy, Default)]
pub struct Matrices {
    pub stride: u64,
    pub is_row_major: bool,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub alignment: u64,
    pub size: u64,
}

/// Measures types under one set of rules at a time, and remembers the structures.
pub struct Measurer<'c> {
    context: &'c Context<'c>,
    pub rules: Rules,
    extents: FxHashMap<(Id, Rules), Extent>,
}

impl<'c> Measurer<'c> {
    pub fn new(context: &'c Context<'c>) -> Self {
        Measurer { context, rules: Rules::Base, extents: FxHashMap::default() }
    }

    /// The layout of an opaque type, if the options give one, and the VUID of its alignment.
    pub fn descriptor(&self, ty: &Type) -> Option<(DescriptorLayout, &'static str)> {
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
            Some(context.constant(value.word(2)).or(size.map(|(layout, _)| layout.size.into())))
        })
    }

    pub fn offset(&self, ty: &Type, member: u32) -> Option<Option<u64>> {
        self.distance(ty.id, Some(member), [D::Offset, D::OffsetIdEXT])
    }

    pub fn stride(&self, ty: &Type) -> Option<Option<u64>> {
        self.distance(ty.id, None, [D::ArrayStride, D::ArrayStrideIdEXT])
    }

    pub fn matrices(&self, ty: &Type, member: u32) -> Matrices {
        let find = |decoration| self.context.decorations.find(ty.id, Some(member), decoration);
        Matrices { stride: find(D::MatrixStride).unwrap_or(0).into(), is_row_major: find(D::RowMajor).is_some() }
    }

    fn vector(&self, component: u64, count: u32) -> Extent {
        let lanes = if self.rules == Rules::Scalar { 1 } else { count.clamp(1, 4).next_power_of_two() };
        Extent { alignment: component * u64::from(lanes), size: component * u64::from(count) }
    }

    pub fn extent(&mut self, ty: &Type, matrices: Matrices) -> Extent {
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
                    .map(|(layout, _)| Extent { alignment: layout.alignment.max(1).into(), size: layout.size.into() });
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
}
