//! Atomics and barriers. In SPIR-V an operation is atomic, and in WGSL the memory is: whatever an atomic operation
//! touches is declared as `atomic<T>`, and every other access to it becomes atomic too.

use rustc_hash::FxHashSet;
use shadewright_ir::{Id, Module, TypeId};
use shadewright_lift::{Precedence, Refusal};
use shadewright_spirv::{Class, MemorySemantics, Op, StorageClass};

use crate::language::Printer;

/// The variables that hold atomics, and the members of structures that lead to them.
#[derive(Default)]
pub struct Atomics {
    variables: FxHashSet<Id>,
    members: FxHashSet<(TypeId, u32)>,
}

/// Calls `visit` with each composite type that `pointer` goes through, and the index into it, from the innermost.
fn each_step(module: &Module, mut pointer: Id, mut visit: impl FnMut(TypeId, u32)) {
    while let Some(chain) = module.chain(module.resolve(pointer)) {
        let mut ty = module.pointee(module.resolve(chain.base));
        for &index in chain.indices {
            let index = module.index(index).filter(|_| module[ty].op == Op::TypeStruct).unwrap_or(0);
            visit(ty, index);
            ty = module.member_type(ty, index);
        }
        pointer = chain.base;
    }
}

impl Atomics {
    pub fn find(module: &Module) -> Result<Atomics, Refusal> {
        let mut found = Atomics::default();
        for id in module.code().filter(|&id| module[id].op.class() == Class::Atomic) {
            let pointer = module.argument(id, 0);
            let mut is_component = false;
            each_step(module, pointer, |ty, index| {
                is_component |= module.shape(ty).is_some();
                found.members.extend((module[ty].op == Op::TypeStruct).then_some((ty, index)));
            });
            let what = match module.root(pointer) {
                root if module[root].op == Op::ImageTexelPointer => "a texel",
                _ if is_component => "a component of a vector",
                _ if !module.scalar(module.pointee(pointer)).is_some_and(|it| it.is_integer()) => "floats",
                root => {
                    found.variables.insert(root);
                    continue;
                }
            };
            return Err(Refusal::at(module, id, format_args!("an atomic operation on {what}")));
        }
        Ok(found)
    }

    pub fn has_variable(&self, variable: Id) -> bool {
        self.variables.contains(&variable)
    }

    pub fn has_member(&self, structure: TypeId, index: u32) -> bool {
        self.members.contains(&(structure, index))
    }

    /// Whether `id` loads or stores an atomic, or something that holds one.
    fn is_touched_by(&self, module: &Module, id: Id) -> bool {
        if self.variables.is_empty() || !matches!(module[id].op, Op::Load | Op::Store) {
            return false;
        }
        let pointer = module.argument(id, 0);
        let mut is_atomic = self.has_variable(module.root(pointer));
        each_step(module, pointer, |ty, index| {
            is_atomic &= module[ty].op != Op::TypeStruct || self.has_member(ty, index)
        });
        is_atomic
    }

    /// Whether `id` loads or stores a composite that holds atomics, which WGSL does only member by member.
    pub fn is_in_composite(&self, module: &Module, id: Id) -> bool {
        self.is_touched_by(module, id) && module.scalar(module.pointee(module.argument(id, 0))).is_none()
    }
}

pub fn expression(printer: &mut Printer, id: Id) -> bool {
    let (module, op, pointer) = (printer.module, printer.module[id].op, printer.module.argument(id, 0));
    if printer.language.facts.uniform_loads.contains(&id) {
        printer.push("workgroupUniformLoad(&");
        printer.place(pointer);
        printer.push(")");
        return true;
    } else if op.class() != Class::Atomic && !printer.language.facts.atomics.is_touched_by(module, id) {
        return false;
    }
    let Some(scalar) = module.scalar(module.pointee(pointer)) else { return false };
    let function = match (op, scalar.is_signed()) {
        (Op::Load | Op::AtomicLoad, _) => "Load",
        (Op::Store | Op::AtomicStore, _) => "Store",
        (Op::AtomicExchange, _) => "Exchange",
        (Op::AtomicIAdd | Op::AtomicIIncrement, _) => "Add",
        (Op::AtomicISub | Op::AtomicIDecrement, _) => "Sub",
        (Op::AtomicSMin, true) | (Op::AtomicUMin, false) => "Min",
        (Op::AtomicSMax, true) | (Op::AtomicUMax, false) => "Max",
        (Op::AtomicAnd, _) => "And",
        (Op::AtomicOr, _) => "Or",
        (Op::AtomicXor, _) => "Xor",
        _ => return false,
    };
    write!(printer, "atomic{function}(&");
    printer.place(pointer);
    let value =
        if op == Op::Store { Some(module.argument(id, 1)) } else { module.atomic_access(id).and_then(|it| it.value) };
    if let Some(value) = value {
        printer.push(", ");
        printer.value(value, Precedence::Argument);
    } else if function != "Load" {
        printer.push(", 1");
    }
    printer.push(")");
    true
}

pub fn statement(printer: &mut Printer, id: Id) -> bool {
    match printer.module[id].op {
        Op::Store => return expression(printer, id),
        Op::AtomicCompareExchange => compare_exchange(printer, id),
        Op::ControlBarrier | Op::MemoryBarrier => barrier(printer, id),
        _ => return false,
    }
    true
}

/// WGSL's exchange may fail although the values are equal, and SPIR-V's may not, so it is tried until it is decided.
fn compare_exchange(printer: &mut Printer, id: Id) {
    let Some(access) = printer.module.atomic_access(id) else { return };
    let [place, expected, wanted, outcome] =
        ["place", "expected", "wanted", "outcome"].map(|it| printer.names.claim(it));
    write!(printer, "let {place} = &");
    printer.place(access.pointer);
    for (name, value) in [(&wanted, access.value), (&expected, access.comparator)] {
        printer.push(";\n");
        printer.start_line();
        write!(printer, "let {name} = ");
        value.into_iter().for_each(|value| printer.value(value, Precedence::Statement));
    }
    printer.push(";\n");
    printer.start_line();
    printer.push("loop");
    let result = printer.names.get(id);
    printer.braces(|printer| {
        printer.line(format_args!("let {outcome} = atomicCompareExchangeWeak({place}, {expected}, {wanted});"));
        printer.line(format_args!("{result} = {outcome}.old_value;"));
        printer.line(format_args!("if ({outcome}.exchanged || {result} != {expected}) {{ break; }}"));
    });
}

fn semantics(module: &Module, barrier: Id) -> u32 {
    let position = module[barrier].operand_count() - 1;
    module.bits(module.argument(barrier, position)).map_or(u32::MAX, |bits| bits as u32)
}

/// Each of WGSL's barriers orders both memory and execution, so a run of barriers becomes one.
pub fn join_barriers(module: &mut Module) {
    let is_barrier = |module: &Module, id: Id| matches!(module[id].op, Op::ControlBarrier | Op::MemoryBarrier);
    module.rewrite_where(is_barrier, |cursor, id| {
        if let Some(&before) = cursor.body.last().filter(|&&before| is_barrier(cursor, before)) {
            let (bits, position) =
                (semantics(cursor, before) | semantics(cursor, id), cursor[before].operand_count() - 1);
            let both = cursor.word(bits);
            return cursor.set_operand(before, position, both);
        }
        cursor.keep(id);
    });
}

/// The loads of a fixed place in workgroup memory that stand alone between two barriers. Every invocation gets the same
/// value from one, which WGSL believes only if it is written as `workgroupUniformLoad`.
pub fn uniform_loads(module: &Module) -> FxHashSet<Id> {
    let is_fixed = |pointer: Id| {
        let mut chains = std::iter::successors(module.chain(pointer), |chain| module.chain(chain.base));
        module.storage_class(pointer) == Some(StorageClass::Workgroup)
            && chains.all(|chain| chain.indices.iter().all(|&index| module.is_constant(index)))
    };
    let mut found = FxHashSet::default();
    if !module.globals.iter().any(|&id| module.storage_class(id) == Some(StorageClass::Workgroup)) {
        return found;
    }
    for block in module.functions.iter().flat_map(|function| &function.blocks) {
        let mut before = [Id::NONE; 2];
        for &id in block.body.iter().filter(|&&id| module.chain(id).is_none()) {
            let is_between = [before[0], before[1], id].map(|id| module[id].op)
                == [Op::ControlBarrier, Op::Load, Op::ControlBarrier];
            found.extend((is_between && is_fixed(module.argument(before[1], 0))).then_some(before[1]));
            before = [before[1], id];
        }
    }
    found
}

fn barrier(printer: &mut Printer, id: Id) {
    let bits = MemorySemantics(semantics(printer.module, id));
    let (orders_buffers, orders_images) =
        (bits.contains(MemorySemantics::UniformMemory), bits.contains(MemorySemantics::ImageMemory));
    let calls = [
        (bits.contains(MemorySemantics::WorkgroupMemory) || !orders_buffers && !orders_images, "workgroupBarrier()"),
        (orders_buffers, "storageBarrier()"),
        (orders_images, "textureBarrier()"),
    ];
    for (index, (_, call)) in calls.into_iter().filter(|&(is_needed, _)| is_needed).enumerate() {
        if index > 0 {
            printer.push(";\n");
            printer.start_line();
        }
        printer.push(call);
    }
}
