//! `GL_EXT_vulkan_glsl_relaxed`: loose uniforms and atomic counters move into blocks.

use super::Checker;
use super::blocks::set_backing;
use super::scope::Symbol;
use crate::link::{has_opaque_members, opaque_members};
use crate::messages;
use crate::options::DefaultBlock;
use crate::program::{Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Key, Packing, Qualifiers, Storage};
use crate::syntax::Identifier;
use crate::types::{Contents, Member, Struct, Type};

impl Checker<'_, '_> {
    /// Makes a uniform a member of a default block, if that is what the rules ask. Returns whether it did.
    pub(super) fn relax_uniform(&mut self, variable: &Variable, is_initialized: bool) -> bool {
        let rules = self.session.options.relaxed_rules.as_ref().filter(|_| self.dialect.is_vulkan());
        let Some(rules) = rules.filter(|_| variable.qualifiers.storage == Storage::Uniform) else { return false };
        let contents = self.types().contents(variable.ty);
        let mut qualifiers = Qualifiers { precision: variable.qualifiers.precision, ..Qualifiers::default() };
        let id = if contents.contains(Contents::COUNTER) {
            let binding = variable.qualifiers.layout.get(Key::Binding).unwrap_or(0);
            let binding_kept = Some(binding).filter(|_| !self.session.options.auto_bindings);
            qualifiers.flags = Flags::COHERENT | Flags::VOLATILE;
            qualifiers.layout.inherit(&variable.qualifiers.layout, &[Key::Offset]);
            let block = DefaultBlock {
                name: format!("{}_{binding}", rules.counters.name),
                binding: binding_kept,
                ..rules.counters
            };
            self.default_block(&block, Storage::Buffer, Packing::Std430, variable)
        } else if has_opaque_members(self.types(), variable.ty) {
            for member in opaque_members(self.session, &self.program.types, variable) {
                self.add_global(member, None);
            }
            self.default_block(&rules.uniforms, Storage::Uniform, Packing::Std140, variable)
        } else if contents.contains(Contents::DATA) {
            self.default_block(&rules.uniforms, Storage::Uniform, Packing::Std140, variable)
        } else {
            return false;
        };
        let Type::Struct(block) = self.program.variables[id].ty else { return false };
        for (is_dropped, what) in
            [(is_initialized, "initializer"), (variable.qualifiers.layout.has(Key::Location), "location")]
        {
            if is_dropped {
                self.report(messages::lost_in_default_block(variable.span, self.text(variable.name), what));
            }
        }
        let index = self.types().find_member(block, variable.name).unwrap_or_else(|| {
            self.program.types.add_member(block, Member::new(variable.name, variable.span, variable.ty, qualifiers))
        });
        let differs = self.types().structs[block].members[index as usize].ty != variable.ty;
        self.forbid(differs, variable.span, messages::loose_uniform_type_differs);
        self.declare(Identifier { name: variable.name, span: variable.span }, Symbol::Member(id, index));
        true
    }

    fn default_block(
        &mut self,
        block: &DefaultBlock,
        storage: Storage,
        packing: Packing,
        first: &Variable,
    ) -> VariableId {
        let name = self.session.intern(&block.name);
        let mut qualifiers = Qualifiers { storage, ..Qualifiers::default() };
        let layout = [(Key::Packing, Some(packing as u32)), (Key::Set, block.set), (Key::Binding, block.binding)];
        layout
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .for_each(|(key, value)| qualifiers.layout.set(key, value));
        let backings = self.session.options.relaxed_rules.iter().flat_map(|rules| &rules.backings);
        backings
            .filter(|(name, _)| *name == block.name)
            .for_each(|&(_, backing)| set_backing(&mut qualifiers, backing));
        if let Some(&(id, _)) = self.linkage.globals.get(&(Some(qualifiers.storage), name)) {
            return id;
        }
        let definition =
            Struct { name: Some(name), span: first.span, members: Vec::new(), block: Some(qualifiers.clone()) };
        let ty = Type::Struct(self.program.types.add_struct(definition));
        self.add_global(
            Variable { usage: Usage::ANONYMOUS | Usage::GATHERED, ..Variable::new(name, first.span, ty, qualifiers) },
            Some(name),
        )
    }
}
