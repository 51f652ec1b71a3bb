//! The last pass of every back end. It takes out what compilers add for SPIR-V's sake, so that the text reads as source
//! does, and turns the instructions that no expression can say into variables.

use shadewright_ir::{BlockId, Cursor, Function, Id, Ids, Marks, Module, Table, UseCounts};
use shadewright_spirv::{Class, MemoryAccess, Op};

/// Forwards the variables that only hold an argument, joins extractions into swizzles, and replaces each insertion into
/// a composite and each copy of memory by loads and stores.
pub fn tidy(module: &mut Module) {
    let mut tidier = Tidier::default();
    module.edit_functions(|module, function| {
        let has_temporaries = tidier.find_temporaries(module, function);
        let is_insertion = |id: Id| matches!(module[id].op, Op::CompositeInsert | Op::VectorInsertDynamic);
        if function.instructions().any(is_insertion) {
            tidier.counts.count(module, function);
        } else if has_temporaries {
            tidier.counts.count_pointers(module, function);
        }
        if has_temporaries {
            tidier.forward_temporaries(module, function);
        }
        function.rewrite_code(module, |cursor, id| tidier.instruction(cursor, id));
    });
    module.resolve_all();
}

#[derive(Default)]
struct Tidier {
    counts: UseCounts,
    is_temporary: Table<bool>,
    /// For a variable that is used twice: the store that was its first use, and that store's block.
    stores: Table<(Id, BlockId)>,
    is_removed: Table<bool>,
    /// For a value that was an insertion, the variable that it is now loaded from, while that is in the same block.
    holders: Table<Id>,
}

impl Tidier {
    /// Notes the variables without a name of the source's, and says whether there are any.
    fn find_temporaries(&mut self, module: &Module, function: &Function) -> bool {
        let is_temporary = |&&id: &&Id| {
            module[id].op == Op::Variable
                && module.name(id).is_none_or(|name| name == "param")
                && !module[id].marks.intersects(Marks::SHARED | Marks::NO_CONTRACTION)
        };
        let mut temporaries = function.variables.iter().filter(is_temporary).peekable();
        let has_temporaries = temporaries.peek().is_some();
        temporaries.for_each(|&id| self.is_temporary.set(id, true));
        has_temporaries
    }

    /// A temporary that is stored once and then loaded once is just that value.
    fn forward_temporaries(&mut self, module: &mut Module, function: &mut Function) {
        for (block_id, block) in function.numbered_blocks() {
            for &id in &block.body {
                let variable =
                    if matches!(module[id].op, Op::Store | Op::Load) { module.argument(id, 0) } else { continue };
                if !self.is_temporary.get(variable) {
                    continue;
                }
                match (module[id].op, self.counts.of(variable), self.stores.get(variable)) {
                    (_, 3.., _) => {}
                    (Op::Store, 1, _) => [id, variable].into_iter().for_each(|id| self.is_removed.set(id, true)),
                    (Op::Store, ..) => self.stores.set(variable, (id, block_id)),
                    (_, _, (store, stored_in)) if store.is_some() && stored_in == block_id => {
                        module.replace(id, module.argument(store, 1));
                        [id, store, variable].into_iter().for_each(|id| self.is_removed.set(id, true));
                    }
                    _ => {}
                }
            }
        }
        function.variables.retain(|&variable| !self.is_removed.get(variable));
    }

    fn instruction(&mut self, cursor: &mut Cursor, id: Id) {
        if self.is_removed.get(id) {
            return;
        }
        if cursor.body.is_empty() {
            self.holders.clear();
        }
        if matches!(cursor[id].op, Op::Load | Op::Store | Op::AccessChain) || cursor[id].op.class() == Class::Arithmetic
        {
            return cursor.keep(id);
        }
        let (first, second) = (cursor.argument(id, 0), cursor.argument(id, 1));
        match cursor[id].op {
            Op::CopyObject | Op::ExpectKHR
                if cursor.storage_class(id).is_some() || cursor.name(id).is_none() && cursor[id].marks.is_empty() =>
            {
                return cursor.replace(id, first);
            }
            Op::AssumeTrueKHR => return,
            Op::CompositeExtract if cursor.is_constant(first) && cursor[id].operand_count() == 2 => {
                let index = cursor.literal(id, 1);
                if let Some(member) = cursor.constant_member(first, index).filter(|_| cursor.name(first).is_none()) {
                    return cursor.replace(id, member);
                }
            }
            Op::CopyMemory => {
                let value = cursor.load(second);
                return cursor.keep_as(id, Op::Store, [first, value]);
            }
            Op::CompositeInsert => {
                let indices: Ids =
                    cursor.literals_from(id, 2).to_vec().into_iter().map(|index| cursor.word(index)).collect();
                return self.insert(cursor, id, second, &indices, first);
            }
            Op::VectorInsertDynamic => return self.insert(cursor, id, first, &[cursor.argument(id, 2)], second),
            Op::CompositeConstruct if cursor.vector_size(cursor[id].ty).is_some() => join_extractions(cursor, id),
            // One Boolean that was repeated for SPIR-V 1.0's sake.
            Op::Select if cursor[first].op == Op::CompositeConstruct => {
                let mut parts = cursor.uses(first).map(|part| cursor.resolve(part));
                let only = parts
                    .next()
                    .filter(|&part| parts.all(|other| other == part) && cursor.scalar(cursor[part].ty).is_some());
                drop(parts);
                only.into_iter().for_each(|only| cursor.set_operand(id, 0, only));
            }
            _ => {}
        }
        cursor.keep(id);
    }

    /// `id` is `whole` with `part` at `indices`. A run of insertions shares one variable.
    fn insert(&mut self, cursor: &mut Cursor, id: Id, whole: Id, indices: &[Id], part: Id) {
        let variable = self.holders.get(whole).present().filter(|_| self.counts.of(whole) == 1).unwrap_or_else(|| {
            let variable = cursor.variable(cursor[id].ty);
            cursor[variable].marks = cursor[id].marks & Marks::RELAXED_PRECISION;
            if cursor[whole].op != Op::Undef {
                cursor.store(variable, whole);
            }
            variable
        });
        let pointer = cursor.access_chain(variable, indices);
        cursor.store(pointer, part);
        cursor.keep_as(id, Op::Load, variable);
        self.holders.set(id, variable);
    }
}

/// The vector and the index of the component that `part` is, if it is one.
fn component(module: &Module, part: Id) -> Option<(Id, u32)> {
    let vector =
        (module[part].op == Op::CompositeExtract && !module.has_name(part)).then(|| module.argument(part, 0))?;
    let is_plain = module[vector].op != Op::Load || module.memory_access(vector) == MemoryAccess::NONE;
    (module.vector_size(module[vector].ty).is_some() && is_plain).then(|| (vector, module.literal(part, 1)))
}

/// `vec4(p.x, p.y, p.z, 1.0)` becomes `vec4(p, 1.0)`.
fn join_extractions(cursor: &mut Cursor, id: Id) {
    let parts: Ids = cursor.uses(id).map(|part| cursor.resolve(part)).collect();
    if parts.iter().all(|&part| cursor[part].op != Op::CompositeExtract) {
        return;
    }
    let source = |part: Id| component(cursor, part).map(|(vector, _)| vector);
    let runs: Vec<&[Id]> = parts.chunk_by(|&a, &b| source(a).is_some() && source(a) == source(b)).collect();
    if runs.len() == parts.len() || parts.iter().all(|&part| part == parts[0]) {
        return;
    }
    let mut joined = Ids::new();
    for run in &runs {
        let (Some((vector, _)), 2..) = (component(cursor, run[0]), run.len()) else {
            joined.push(run[0]);
            continue;
        };
        let picks: Vec<u32> = run.iter().map(|&part| cursor.literal(part, 1)).collect();
        if runs.len() == 1 {
            return cursor.rewrite(id, Op::VectorShuffle, (vector, vector, picks));
        }
        let operands = (cursor[run[0]].ty, run.len() as u32);
        let ty = cursor.intern_type(Op::TypeVector, operands);
        let shuffle = cursor.emit(Op::VectorShuffle, ty, (vector, vector, picks));
        cursor[shuffle].marks = cursor[run[0]].marks & Marks::RELAXED_PRECISION;
        joined.push(shuffle);
    }
    cursor.rewrite(id, Op::CompositeConstruct, joined);
}
