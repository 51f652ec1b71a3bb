//! An insertion cursor: the way that a pass writes new code into a block.

use std::ops::{Deref, DerefMut};

use shadewright_eval::Scalar;
use shadewright_spirv::{ExtInstSet, GlslStd450, Op, StorageClass};

use crate::{Block, Function, Id, Module, Operands, TypeId};

/// Appends instructions to a list, each at one source position. It works out result types where the operands fix them,
/// and it is also the [`Module`], by `Deref`.
pub struct Cursor<'a> {
    module: &'a mut Module,
    /// What has been written so far.
    pub body: Vec<Id>,
    /// Variables that were asked for, which belong among the function's.
    pub variables: Vec<Id>,
    /// The instruction whose source position new ones get.
    pub origin: Id,
}

impl Deref for Cursor<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Cursor<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of an empty list.
    pub fn new(module: &'a mut Module) -> Cursor<'a> {
        Cursor { module, body: Vec::new(), variables: Vec::new(), origin: Id::NONE }
    }

    /// Writes the body of `block` afresh. `rewrite` gets each instruction with the cursor in its place, and must
    /// [keep](Cursor::keep) it if it is to stay.
    pub fn rewrite_block(&mut self, block: &mut Block, rewrite: impl FnMut(&mut Cursor, Id)) {
        self.rewrite_from(block, 0, rewrite);
    }

    /// [`Cursor::rewrite_block`], which keeps the instructions before the position `first` unasked.
    #[inline]
    fn rewrite_from(&mut self, block: &mut Block, first: usize, mut rewrite: impl FnMut(&mut Cursor, Id)) {
        self.body.reserve(block.body.len());
        self.body.extend_from_slice(&block.body[..first]);
        for &id in &block.body[first..] {
            self.origin = id;
            rewrite(self, id);
        }
        std::mem::swap(&mut block.body, &mut self.body);
        self.body.clear();
    }

    /// Appends an instruction that exists already.
    #[inline]
    pub fn keep(&mut self, id: Id) {
        self.body.push(id);
    }

    /// Appends a new instruction.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: TypeId, operands: impl Operands) -> Id {
        let id = self.module.add_at(self.origin, op, ty, operands);
        self.body.push(id);
        id
    }

    /// Appends `id`, computed in another way. Its users, type and name stay.
    pub fn keep_as(&mut self, id: Id, op: Op, operands: impl Operands) {
        self.module.rewrite(id, op, operands);
        self.body.push(id);
    }

    /// The type of a value, or of what has replaced it.
    pub fn value_type(&self, value: Id) -> TypeId {
        self[self.resolve(value)].ty
    }

    /// An operation whose result has the type of its operand.
    pub fn unary(&mut self, op: Op, value: Id) -> Id {
        self.emit(op, self.value_type(value), value)
    }

    /// An operation whose result has the type of its left operand.
    pub fn binary(&mut self, op: Op, left: Id, right: Id) -> Id {
        self.emit(op, self.value_type(left), [left, right])
    }

    /// A comparison, whose result has a Boolean for each component of the operands.
    pub fn compare(&mut self, op: Op, left: Id, right: Id) -> Id {
        let ty = self.module.with_scalar(self.value_type(left), Scalar::Bool);
        self.emit(op, ty, [left, right])
    }

    /// A conversion or a bit cast to as many components of another scalar, unless `value` has those already.
    pub fn convert(&mut self, op: Op, value: Id, to: Scalar) -> Id {
        let ty = self.module.with_scalar(self.value_type(value), to);
        if ty == self.value_type(value) { value } else { self.emit(op, ty, value) }
    }

    /// An instruction of `GLSL.std.450`.
    pub fn glsl(&mut self, instruction: GlslStd450, ty: TypeId, arguments: impl Operands) -> Id {
        let set = self.module.import(ExtInstSet::GlslStd450);
        self.emit(Op::ExtInst, ty, (set, instruction, arguments))
    }

    /// `chosen` if `condition` holds, or else `other`. One Boolean is repeated for a vector, as SPIR-V 1.0 needs.
    pub fn select(&mut self, mut condition: Id, chosen: Id, other: Id) -> Id {
        let ty = self.value_type(chosen);
        if let (Some(size), None) = (self.vector_size(ty), self.vector_size(self.value_type(condition))) {
            let booleans = self.module.vector_type(Scalar::Bool, size);
            condition = self.emit(Op::CompositeConstruct, booleans, vec![condition; size as usize]);
        }
        self.emit(Op::Select, ty, [condition, chosen, other])
    }

    /// The member of `composite` that `path` leads to, which for an empty path is the whole.
    pub fn extract(&mut self, composite: Id, path: &[u32]) -> Id {
        let ty = path.iter().fold(self.value_type(composite), |ty, &index| self.member_type(ty, index));
        if path.is_empty() { composite } else { self.emit(Op::CompositeExtract, ty, (composite, path)) }
    }

    /// A pointer to the member of `base` that `indices` lead to, which for no indices is `base`.
    pub fn access_chain(&mut self, base: Id, indices: &[Id]) -> Id {
        let base = self.resolve(base);
        let Some(class) = self.storage_class(base).filter(|_| !indices.is_empty()) else { return base };
        let ty = self.module.pointer_type(class, self.indexed_type(self.pointee(base), indices));
        self.emit(Op::AccessChain, ty, (base, indices))
    }

    /// A pointer to one fixed member of `base`.
    pub fn member_pointer(&mut self, base: Id, index: u32) -> Id {
        let index = self.module.word(index);
        self.access_chain(base, &[index])
    }

    /// What `pointer` points to.
    pub fn load(&mut self, pointer: Id) -> Id {
        self.emit(Op::Load, self.pointee(self.resolve(pointer)), pointer)
    }

    /// Stores `value` through `pointer`.
    pub fn store(&mut self, pointer: Id, value: Id) -> Id {
        self.emit(Op::Store, TypeId::NONE, [pointer, value])
    }

    /// A new variable of the function.
    pub fn variable(&mut self, ty: TypeId) -> Id {
        let variable = self.module.add_variable(StorageClass::Function, ty);
        self.variables.push(variable);
        variable
    }
}

impl Function {
    /// [`Cursor::rewrite_block`], for each block in order.
    pub fn rewrite_code(&mut self, module: &mut Module, mut rewrite: impl FnMut(&mut Cursor, Id)) {
        let mut cursor = Cursor::new(module);
        self.blocks.iter_mut().for_each(|block| cursor.rewrite_block(block, &mut rewrite));
        self.variables.append(&mut cursor.variables);
    }
}

impl Module {
    /// [`Function::rewrite_code`], for each function.
    pub fn rewrite_code(&mut self, mut rewrite: impl FnMut(&mut Cursor, Id)) {
        self.edit_functions(|module, function| function.rewrite_code(module, &mut rewrite));
    }

    /// [`Module::rewrite_code`], for the instructions that `is_meant`. The others stay, and a block with none costs only
    /// a search.
    pub fn rewrite_where(&mut self, is_meant: impl Fn(&Module, Id) -> bool, mut rewrite: impl FnMut(&mut Cursor, Id)) {
        self.edit_functions(|module, function| {
            let mut cursor = Cursor::new(module);
            for block in &mut function.blocks {
                let Some(first) = block.body.iter().position(|&id| is_meant(&cursor, id)) else { continue };
                cursor.rewrite_from(block, first, |cursor, id| {
                    if is_meant(cursor, id) { rewrite(cursor, id) } else { cursor.keep(id) }
                });
            }
            function.variables.append(&mut cursor.variables);
        });
    }

    /// A new variable. A global one is added to the globals; one of the class `Function` is in no list yet.
    pub fn add_variable(&mut self, class: StorageClass, ty: TypeId) -> Id {
        let pointer = self.pointer_type(class, ty);
        let variable = self.add(Op::Variable, pointer, class);
        self.globals.extend((class != StorageClass::Function).then_some(variable));
        variable
    }
}
