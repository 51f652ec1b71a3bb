//! Clamps `frag_depth`, as WebGPU does. In Vulkan a depth outside the viewport's range is undefined.
//!
//! The range is 0 to 1, or on request two numbers in the push constants. An entry point can have only one block of
//! those, so the numbers become further members of the block of its `var<immediate>`, if it has one.

use shadewright_builder::{Member, Place};
use shadewright_spirv::{GlslStd450, StorageClass};

use super::*;
use crate::effects::VariableSet;
use crate::words::BuiltinValue;

#[derive(Default)]
pub(super) struct DepthRange {
    /// The immediate variables whose blocks end with the range.
    carriers: VariableSet,
    /// The block for entry points that have no immediate data; 0 until it is needed.
    alone: Id,
}

impl Emitter<'_> {
    /// Finds the variables that must carry the range, and checks that they leave room for it.
    pub(super) fn plan_depth_range(&mut self, entries: &[EntryPoint]) -> Result<(), Diagnostic> {
        let Some(offset) = self.options.depth_range_offset else { return Ok(()) };
        if !offset.is_multiple_of(4) || i32::try_from(offset).is_err() {
            return Err(errors::bad_depth_range_offset(offset));
        }
        for entry in entries {
            let Some(id) = self.immediate_data(entry.function).filter(|_| self.writes_depth(entry)) else { continue };
            let Variable { ident, ty, .. } = self.module.variables[id];
            let size = self.types.facts(ty).size;
            if u64::from(offset) < size {
                return Err(errors::depth_range_overlaps(ident.span, offset, &self.tree[ident.name], size));
            }
            self.depth_range.carriers.insert(id);
        }
        Ok(())
    }

    fn writes_depth(&self, entry: &EntryPoint) -> bool {
        let members = self.types.members(self.module.functions[entry.function].result);
        members.iter().map(|member| member.io).chain([entry.result]).any(is_depth)
    }

    fn immediate_data(&self, function: FunctionId) -> Option<VariableId> {
        let uses = &self.module.functions[function].effects.uses;
        uses.iter().find(|&id| self.module.variables[id].space == Space::Immediate)
    }

    /// The block of a variable, if it is one that carries the range.
    pub(super) fn block_with_depth_range(&mut self, id: VariableId) -> Option<Id> {
        let offset = self.options.depth_range_offset.filter(|_| self.depth_range.carriers.contains(id))?;
        let data = self.member(self.module.variables[id].ty, Some(0));
        Some(self.depth_range_block(Some(data), offset))
    }

    fn depth_range_block(&mut self, data: Option<Member>, offset: u32) -> Id {
        let range = [offset, offset + 4].map(|offset| self.member(Type::F32, Some(offset)));
        let members: Vec<_> = data.into_iter().chain(range).collect();
        let (block, is_new) = self.wrapper(&members);
        if is_new {
            let first = members.len() as u32 - 2;
            self.b.member_name(block, first, "min_depth");
            self.b.member_name(block, first + 1, "max_depth");
        }
        block
    }

    /// The block that holds the range for an entry point, and the first of the range's two members.
    fn depth_range_place(&mut self, function: FunctionId, offset: u32) -> (Place, u32) {
        if let Some(id) = self.immediate_data(function) {
            self.keep_variable(id);
            return (self.b.place(self.variables[id.index()]), 1);
        }
        if self.depth_range.alone == 0 {
            let block = self.depth_range_block(None, offset);
            self.depth_range.alone = self.b.global_variable(StorageClass::PushConstant, block, None);
            self.b.name(self.depth_range.alone, "depth_range");
        }
        (self.b.place(self.depth_range.alone), 0)
    }

    /// Clamps a depth that the entry point `function` returns. `NClamp` makes a NaN the least depth.
    pub(super) fn clamp_depth(&mut self, function: FunctionId, depth: Id) -> Id {
        let [least, greatest] = match self.options.depth_range_offset {
            None => [self.b.float(0.0), self.b.float(1.0)],
            Some(offset) => {
                let (block, first) = self.depth_range_place(function, offset);
                [first, first + 1].map(|member| {
                    let mut place = block.clone();
                    self.b.member(&mut place, member);
                    self.b.load(&place)
                })
            }
        };
        self.b.glsl(GlslStd450::NClamp, self.b.type_of(depth), &[depth, least, greatest])
    }
}

pub(super) fn is_depth(io: Io) -> bool {
    matches!(io.builtin, Some((BuiltinValue::FragDepth, _)))
}
