//! Finds the code that reaches into a buffer, and rewrites it for the buffer's new block.

use rustc_hash::FxHashSet;
use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id, Marks, Module, Type, TypeId};
use shadewright_lift::Refusal;
use shadewright_source::limits::translate::ACCESS_PARTS;
use shadewright_spirv::{Capability, MemoryAccess, Op};

/// A new block, and the way to the old one's values in it. A `path` has the indices that led to a value in the old block.
pub(super) trait Storage {
    /// The new block.
    fn block(&self) -> TypeId;

    /// Reads a value in one piece, or gives `None` if it must be read part by part.
    fn load(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], ty: TypeId) -> Option<Id>;

    /// Writes a value in one piece, or gives `None` if it must be written part by part.
    fn store(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], value: Id) -> Option<()>;

    /// Writes the atomic instruction `id` afresh, if it can.
    fn atomic(&self, cursor: &mut Cursor, site: &mut Site, path: &[Id], id: Id) -> Option<()>;

    /// Writes the `OpArrayLength` `id` afresh, if it can.
    fn array_length(&self, cursor: &mut Cursor, site: &mut Site, id: Id) -> Option<()>;
}

/// What the parts of one access have in common.
pub(super) struct Site {
    variable: Id,
    /// The indices into an array of blocks.
    descriptor: Vec<Id>,
    marks: Marks,
    memory_operands: Vec<u32>,
    parts: u32,
    /// The part of the address that only the running shader knows, once a [`Storage`] has worked it out.
    pub moving_offset: Option<Id>,
}

impl Site {
    /// A pointer to what `indices` lead to in the new block.
    pub fn pointer(&self, cursor: &mut Cursor, indices: &[Id]) -> Id {
        let pointer = cursor.access_chain(self.variable, &[&self.descriptor, indices].concat());
        if pointer != self.variable {
            cursor[pointer].marks |= self.marks & Marks::NON_UNIFORM;
        }
        pointer
    }

    pub fn load(&self, cursor: &mut Cursor, indices: &[Id]) -> Id {
        let pointer = self.pointer(cursor, indices);
        cursor.emit(Op::Load, cursor.pointee(pointer), (pointer, &self.memory_operands))
    }

    pub fn store(&self, cursor: &mut Cursor, indices: &[Id], value: Id) {
        let pointer = self.pointer(cursor, indices);
        cursor.emit(Op::Store, TypeId::NONE, (pointer, value, &self.memory_operands));
    }
}

/// A buffer, and what the code does with it.
pub(super) struct Buffer {
    pub variable: Id,
    /// The block that it has so far.
    pub block: TypeId,
    /// The arrays around that, the outermost first.
    arrays: Vec<TypeId>,
    /// The variable, and each pointer into it.
    pointers: FxHashSet<Id>,
    /// The types that are indexed by something other than a constant.
    pub indexed_at_run_time: FxHashSet<TypeId>,
    /// The atomic instructions that work on it.
    pub atomics: Vec<Id>,
}

fn derives_pointer(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject)
}

impl Buffer {
    pub fn survey(module: &mut Module, variable: Id) -> Result<Buffer, Refusal> {
        module.resolve_all();
        let held = module.pointee(variable);
        let mut arrays: Vec<TypeId> = std::iter::successors(Some(held), |&ty| module.element(ty)).collect();
        let mut buffer = Buffer {
            variable,
            block: arrays.pop().unwrap_or(held),
            arrays,
            pointers: FxHashSet::from_iter([variable]),
            indexed_at_run_time: FxHashSet::default(),
            atomics: Vec::new(),
        };
        let members = module.members(buffer.block);
        if members.is_empty() || members.iter().any(|member| member.decorations.offset.is_none()) {
            return Err(buffer.refusal(module, variable, "a block without offsets"));
        }
        for id in module.code() {
            if module.uses(id).any(|used| buffer.pointers.contains(&used)) {
                buffer.note(module, id)?;
            }
        }
        let mut arguments = module.functions.iter().flat_map(|it| &it.blocks).flat_map(|block| block.arguments());
        match arguments.find(|argument| buffer.pointers.contains(argument)) {
            Some(pointer) => Err(buffer.refusal(module, pointer, "a variable pointer")),
            None => Ok(buffer),
        }
    }

    fn note(&mut self, module: &Module, id: Id) -> Result<(), Refusal> {
        match module[id].op {
            op if derives_pointer(op) => {
                self.pointers.insert(id);
                let mut ty = module.pointee(module.argument(id, 0));
                for &index in module.arguments_from(id, 1) {
                    self.indexed_at_run_time.extend(module.index(index).is_none().then_some(ty));
                    ty = module.indexed_type(ty, &[index]);
                }
            }
            Op::Store if !self.pointers.contains(&module.argument(id, 1)) => {}
            Op::Load | Op::CopyMemory | Op::ArrayLength => {}
            _ if module.atomic_access(id).is_some() => self.atomics.push(id),
            op => return Err(self.refusal(module, id, format_args!("{op} with a pointer"))),
        }
        Ok(())
    }

    /// Refuses `what`, which is at `id`, and names the buffer.
    pub fn refusal(&self, module: &Module, id: Id, what: impl std::fmt::Display) -> Refusal {
        let name = module.name(self.variable).or_else(|| module.name(self.block));
        let name = name.map_or("a buffer".into(), |name| format!("the buffer `{name}`"));
        Refusal::at(module, id, format_args!("{what} in the layout of {name}"))
    }

    /// Gives the variable the block of `storage`, and rewrites each access.
    pub fn move_to(&self, module: &mut Module, storage: impl Storage) -> Result<(), Refusal> {
        let held = self.arrays.iter().rev().fold(storage.block(), |element, &array| {
            let length = module.literals_from(array, 1).to_vec();
            module.intern_type(module[array].op, (element, length))
        });
        let (old_held, class) = (module.pointee(self.variable), module.literal(self.variable, 0));
        module[self.variable].ty = module.intern_type(Op::TypePointer, (class, held));

        let (mover, mut outcome) = (Mover { buffer: self, storage, old_held }, Ok(()));
        module.rewrite_code(|cursor, id| {
            if outcome.is_ok() && mover.instruction(cursor, id).is_none() {
                outcome = Err(self.refusal(cursor, id, format_args!("this {}", cursor[id].op)));
            }
        });
        module.resolve_all();
        module.sort_globals();
        outcome
    }
}

struct Mover<'a, S> {
    buffer: &'a Buffer,
    storage: S,
    /// The old block, with its arrays.
    old_held: TypeId,
}

impl<S: Storage> Mover<'_, S> {
    fn instruction(&self, cursor: &mut Cursor, id: Id) -> Option<()> {
        let is_ours = |pointer: Id| self.buffer.pointers.contains(&pointer);
        if !cursor.uses(id).any(is_ours) {
            cursor.keep(id);
            return Some(());
        }
        let (first, second) = (cursor.argument(id, 0), cursor.argument(id, 1));
        match cursor[id].op {
            // Each access gets pointers of its own.
            op if derives_pointer(op) => {}
            Op::Load => {
                let value = self.load(cursor, first, memory_operands(cursor.literals_from(id, 1)))?;
                let marks = cursor[id].marks & (Marks::RELAXED_PRECISION | Marks::NON_UNIFORM);
                cursor[value].marks |= marks;
                cursor.replace(id, value);
            }
            Op::Store => self.store(cursor, first, second, memory_operands(cursor.literals_from(id, 2)))?,
            // Which side a copy's memory operands are for depends on their number; few copies have any.
            Op::CopyMemory if !memory_operands(cursor.literals_from(id, 2)).is_empty() => return None,
            Op::CopyMemory => {
                let value = if is_ours(second) { self.load(cursor, second, Vec::new())? } else { cursor.load(second) };
                if is_ours(first) {
                    self.store(cursor, first, value, Vec::new())?;
                } else {
                    cursor.store(first, value);
                }
            }
            op => {
                let (mut site, path, _) = self.trace(cursor, first, Vec::new())?;
                match op {
                    Op::ArrayLength => self.storage.array_length(cursor, &mut site, id)?,
                    _ => self.storage.atomic(cursor, &mut site, &path, id)?,
                }
            }
        }
        Some(())
    }

    /// Follows `pointer` back to the variable. Gives the path from the block, and the type at its end.
    fn trace(&self, module: &Module, mut pointer: Id, memory_operands: Vec<u32>) -> Option<(Site, Vec<Id>, TypeId)> {
        let (mut indices, mut marks) = (Vec::new(), Marks::empty());
        while pointer != self.buffer.variable {
            indices.extend(module.arguments_from(pointer, 1).iter().rev().map(|&index| module.resolve(index)));
            marks |= module[pointer].marks;
            pointer = module.argument(pointer, 0);
        }
        indices.reverse();
        let ty = module.indexed_type(self.old_held, &indices);
        let (descriptor, path) = indices.split_at_checked(self.buffer.arrays.len())?;
        let descriptor = descriptor.to_vec();
        let site = Site { variable: pointer, descriptor, marks, memory_operands, parts: 0, moving_offset: None };
        Some((site, path.to_vec(), ty))
    }

    fn load(&self, cursor: &mut Cursor, pointer: Id, memory_operands: Vec<u32>) -> Option<Id> {
        let (mut site, mut path, ty) = self.trace(cursor, pointer, memory_operands)?;
        self.load_parts(cursor, &mut site, &mut path, ty)
    }

    fn load_parts(&self, cursor: &mut Cursor, site: &mut Site, path: &mut Vec<Id>, ty: TypeId) -> Option<Id> {
        if let Some(whole) = self.storage.load(cursor, site, path, ty) {
            return Some(whole);
        }
        let mut parts = Vec::new();
        for index in 0..count_parts(cursor, site, ty)? {
            path.push(cursor.word(index));
            parts.push(self.load_parts(cursor, site, path, cursor.member_type(ty, index))?);
            path.pop();
        }
        Some(cursor.emit(Op::CompositeConstruct, ty, parts))
    }

    fn store(&self, cursor: &mut Cursor, pointer: Id, value: Id, memory_operands: Vec<u32>) -> Option<()> {
        let (mut site, mut path, _) = self.trace(cursor, pointer, memory_operands)?;
        self.store_parts(cursor, &mut site, &mut path, value)
    }

    fn store_parts(&self, cursor: &mut Cursor, site: &mut Site, path: &mut Vec<Id>, value: Id) -> Option<()> {
        if self.storage.store(cursor, site, path, value).is_some() {
            return Some(());
        }
        let ty = cursor.value_type(value);
        for index in 0..count_parts(cursor, site, ty)? {
            let part = cursor.extract(value, &[index]);
            path.push(cursor.word(index));
            self.store_parts(cursor, site, path, part)?;
            path.pop();
        }
        Some(())
    }
}

/// How many parts a value of `ty` is taken apart into, unless it cannot be.
fn count_parts(module: &mut Module, site: &mut Site, ty: TypeId) -> Option<u32> {
    let count = module.member_count(ty)?;
    site.parts = site.parts.saturating_add(count);
    if site.parts as usize >= ACCESS_PARTS.most {
        return None;
    }
    for index in 0..if matches!(module.ty(ty), Type::Struct { .. }) { count } else { 1 } {
        if let Some(shape) = module.shape(module.member_type(ty, index)) {
            allow_arithmetic(module, shape.scalar);
        }
    }
    Some(count)
}

/// A module may have declared a narrow type for loads and stores alone. This lets any instruction use it.
pub(super) fn allow_arithmetic(module: &mut Module, scalar: Scalar) {
    match scalar {
        Scalar::I8 | Scalar::U8 => module.require(Capability::Int8),
        Scalar::I16 | Scalar::U16 => module.require(Capability::Int16),
        Scalar::F16 => module.require(Capability::Float16),
        _ => {}
    }
}

/// The memory operands that hold for each part of an access, which are all but the alignment.
fn memory_operands(operands: &[u32]) -> Vec<u32> {
    let Some((&mask, parameters)) = operands.split_first() else { return Vec::new() };
    let kept = mask & !MemoryAccess::Aligned.0;
    let parameters = &parameters[usize::from(kept != mask)..];
    if kept == 0 && parameters.is_empty() { Vec::new() } else { [&[kept], parameters].concat() }
}
