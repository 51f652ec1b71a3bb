//! Turns variables into SSA values, by Cytron's placement of block parameters on dominance frontiers.
//!
//! Accesses to members become extractions and insertions. A variable is promoted if its address does not escape and
//! no index into it is dynamic, except one into a vector.

use shadewright_ir::{BlockId, Function, Id, Marks, Module, Operands, Table, TypeId};
use shadewright_spirv::{Op, ShaderDebugInfo};

use super::{Access, Path, access, escaping, escaping_at_exit, is_ordinary, pointer_users};
use crate::analysis::Analysis;
use crate::facts::{is_chain, substitute};
use crate::pipeline::Context;

/// What the scan finds out about a variable of the function.
#[derive(Clone, Copy)]
struct Variable {
    id: Id,
    ty: TypeId,
    is_promoted: bool,
    /// A block whose store to the whole variable comes before every other access, so that no value enters it.
    born_in: BlockId,
    is_accessed: bool,
    /// The latest block that stores to it.
    stored_in: BlockId,
    /// Whether any block reads it before storing to it.
    crosses_blocks: bool,
    /// Its latest definition.
    top: u32,
    /// Its `DebugDeclare`.
    declaration: Id,
}

/// A variable's value from here on, in the blocks that `block` dominates.
#[derive(Clone, Copy)]
struct Definition {
    block: BlockId,
    value: Id,
    previous: u32,
}

struct Promoter<'a> {
    module: &'a mut Module,
    analysis: &'a Analysis,
    /// Variable zero is a dummy for every other pointer, and definition zero for none.
    variables: Vec<Variable>,
    definitions: Vec<Definition>,
    /// The variable that a pointer points into, or that a new parameter carries.
    owners: &'a mut Table<u32>,
    /// Each variable with each block that stores to it.
    stores: Vec<(u32, BlockId)>,
}

pub fn promote(context: &mut Context, function: &mut Function) -> bool {
    if function.variables.is_empty() {
        return false;
    }
    context.analysis.need_dominators(function);
    let Context { module, analysis, numbers: [owners, ..], .. } = context;
    owners.clear();
    let variables = std::iter::once(&Id::NONE).chain(&function.variables).zip(0..).map(|(&id, index)| {
        owners.set(id, index);
        Variable {
            id,
            ty: module.pointee(id),
            is_promoted: is_ordinary(module, id),
            born_in: BlockId::NONE,
            is_accessed: false,
            stored_in: BlockId::NONE,
            crosses_blocks: false,
            top: 0,
            declaration: Id::NONE,
        }
    });
    let (variables, definitions) =
        (variables.collect(), vec![Definition { block: BlockId::ENTRY, value: Id::NONE, previous: 0 }]);
    let mut promoter = Promoter { module, analysis, variables, definitions, owners, stores: Vec::new() };
    promoter.scan(function);
    if !promoter.variables.iter().any(|variable| variable.is_promoted) {
        return false;
    }
    promoter.place_parameters(function);
    promoter.rename(function);
    function.variables.retain(|&id| promoter.promoted(id).is_none());
    true
}

impl Promoter<'_> {
    #[inline]
    fn promoted(&self, pointer: Id) -> Option<usize> {
        Some(self.owners.get(pointer) as usize).filter(|&index| self.variables[index].is_promoted)
    }

    fn scan(&mut self, function: &Function) {
        let module = &*self.module;
        for (block_id, block) in function.numbered_blocks() {
            for id in pointer_users(module, block) {
                let access = access(module, id);
                escaping(module, id, access, |used| self.variables[self.owners.get(used) as usize].is_promoted = false);
                let pointer = access.pointer(module, id);
                let index = self.owners.get(pointer);
                let variable = &mut self.variables[index as usize];
                match access {
                    _ if !variable.is_promoted => {}
                    Access::Chain => {
                        variable.is_promoted = is_fixed(module, id);
                        self.owners.set(id, index);
                    }
                    Access::Load | Access::Store => {
                        let overwrites = access == Access::Store && pointer == variable.id;
                        if !std::mem::replace(&mut variable.is_accessed, true) && overwrites {
                            variable.born_in = block_id;
                        } else if variable.born_in.is_some() && !self.analysis.dominates(variable.born_in, block_id) {
                            variable.born_in = BlockId::NONE;
                        }
                        variable.crosses_blocks |= !overwrites && variable.stored_in != block_id;
                        if access == Access::Store && std::mem::replace(&mut variable.stored_in, block_id) != block_id {
                            self.stores.push((index, block_id));
                        }
                    }
                    Access::Debug if pointer == variable.id => variable.declaration = id,
                    Access::Debug | Access::Other => {}
                }
            }
            escaping_at_exit(module, block, |used| self.variables[self.owners.get(used) as usize].is_promoted = false);
        }
    }

    fn place_parameters(&mut self, function: &mut Function) {
        let variables = &self.variables;
        self.stores
            .retain(|&(index, _)| variables[index as usize].is_promoted && variables[index as usize].crosses_blocks);
        if self.stores.is_empty() {
            return;
        }
        self.stores.sort_unstable();
        let frontiers = self.analysis.frontiers();
        let (mut latest, mut work) = (vec![0; function.blocks.len()], Vec::new());
        for stores in self.stores.chunk_by(|(one, _), (other, _)| one == other) {
            let (index, _) = stores[0];
            let Variable { id, ty, born_in, .. } = variables[index as usize];
            work.extend(stores.iter().map(|&(_, block)| block));
            while let Some(block) = work.pop() {
                for join in
                    frontiers.successors(block.index() as u32).iter().map(|&join| BlockId::from_index(join as usize))
                {
                    let is_alive = born_in.is_none() || join != born_in && self.analysis.dominates(born_in, join);
                    if is_alive && std::mem::replace(&mut latest[join], index) != index {
                        let parameter = self.module.add(Op::Phi, ty, ());
                        self.module[parameter].marks = self.module[id].marks & Marks::RELAXED_PRECISION;
                        self.owners.set(parameter, index);
                        function[join].parameters.push(parameter);
                        work.push(join);
                    }
                }
            }
        }
    }

    #[inline]
    fn read(&mut self, index: usize, block: BlockId) -> Id {
        let variable = &mut self.variables[index];
        // The first definition stands for no store at all.
        while variable.top != 0 && !self.analysis.dominates(self.definitions[variable.top as usize].block, block) {
            variable.top = self.definitions[variable.top as usize].previous;
        }
        let known = self.definitions[variable.top as usize].value.present();
        known.or_else(|| self.module.initializer(variable.id)).unwrap_or_else(|| self.module.undefined(variable.ty))
    }

    #[inline]
    fn write(&mut self, index: usize, block: BlockId, value: Id) {
        let previous = std::mem::replace(&mut self.variables[index].top, self.definitions.len() as u32);
        self.definitions.push(Definition { block, value, previous });
    }

    fn rename(&mut self, function: &mut Function) {
        let mut body = Vec::new();
        for &block in &self.analysis.order {
            for &parameter in &function[block].parameters {
                self.promoted(parameter).into_iter().for_each(|index| self.write(index, block, parameter));
            }
            for &id in &function[block].body {
                if self.module.only_computes(id) {
                    body.push(id);
                    continue;
                }
                let access = access(self.module, id);
                let pointer = access.pointer(self.module, id);
                match (access, self.promoted(pointer)) {
                    // A parameter that an earlier load has become is a value, not a pointer into its variable.
                    _ if self.module[pointer].op == Op::Phi => body.push(id),
                    (Access::Other, _) | (_, None) => body.push(id),
                    (Access::Load, Some(index)) => self.load(id, index, block, &mut body),
                    (Access::Store, Some(index)) => self.store(id, index, block, &mut body),
                    (Access::Chain | Access::Debug, Some(_)) => {}
                }
            }
            function[block].body.clear();
            function[block].body.append(&mut body);
            for edge in 0..function[block].edges.len() {
                let target = function[block].edges[edge].target;
                for position in function[block].edges[edge].arguments.len()..function[target].parameters.len() {
                    let value = self.read(self.owners.get(function[target].parameters[position]) as usize, block);
                    function[block].edges[edge].arguments.push(value);
                }
            }
        }
    }

    /// The fixed indices that lead from a variable to `pointer`, and a last dynamic one into a vector.
    fn path(&self, mut pointer: Id) -> (Path, Option<Id>) {
        let (module, mut path, mut dynamic) = (&*self.module, Path::new(), None);
        while is_chain(module[pointer].op) {
            for &index in module.arguments_from(pointer, 1).iter().rev() {
                match module.index(module.resolve(index)).filter(|_| !self.is_dynamic(pointer, index)) {
                    Some(index) => path.push(index),
                    None => dynamic = Some(index),
                }
            }
            pointer = module.argument(pointer, 0);
        }
        path.reverse();
        (path, dynamic)
    }

    /// An index that was dynamic in the scan may since have become a constant, even one that is out of range.
    fn is_dynamic(&self, chain: Id, index: Id) -> bool {
        self.module.is_replaced(index)
            && !is_in_range(self.module, chain)
            && self.module.arguments_from(chain, 1).last() == Some(&index)
    }

    fn emit(&mut self, origin: Id, op: Op, ty: TypeId, operands: impl Operands, body: &mut Vec<Id>) -> Id {
        let id = self.module.add_at(origin, op, ty, operands);
        body.push(id);
        id
    }

    fn extract(&mut self, origin: Id, whole: Id, path: &[u32], body: &mut Vec<Id>) -> Id {
        let ty = path
            .iter()
            .fold(self.module[self.module.resolve(whole)].ty, |ty, &index| self.module.member_type(ty, index));
        if path.is_empty() { whole } else { self.emit(origin, Op::CompositeExtract, ty, (whole, path), body) }
    }

    fn load(&mut self, id: Id, index: usize, block: BlockId, body: &mut Vec<Id>) {
        let (mut value, pointer) = (self.read(index, block), self.module.argument(id, 0));
        if pointer != self.variables[index].id {
            let (path, dynamic) = self.path(pointer);
            value = self.extract(id, value, &path, body);
            if let Some(lane) = dynamic {
                value = self.emit(id, Op::VectorExtractDynamic, self.module[id].ty, [value, lane], body);
            }
        }
        substitute(self.module, id, value);
    }

    fn store(&mut self, id: Id, index: usize, block: BlockId, body: &mut Vec<Id>) {
        let Variable { id: variable, ty, declaration, .. } = self.variables[index];
        let (pointer, mut value) = (self.module.argument(id, 0), self.module.argument(id, 1));
        if pointer != variable {
            let (whole, (path, dynamic)) = (self.read(index, block), self.path(pointer));
            if let Some(lane) = dynamic {
                let vector = self.extract(id, whole, &path, body);
                let ty = self.module[self.module.resolve(vector)].ty;
                value = self.emit(id, Op::VectorInsertDynamic, ty, [vector, value, lane], body);
            }
            if !path.is_empty() {
                value = self.emit(id, Op::CompositeInsert, ty, (value, whole, path), body);
            }
        }
        self.write(index, block, value);
        if declaration.is_some() {
            let report = self.module.duplicate(declaration);
            self.module.set_debug_subject(report, ShaderDebugInfo::DebugValue, value);
            self.module[report].place = self.module[id].place;
            body.push(report);
        }
    }
}

/// The type that the last index of `chain` goes into, if every earlier index is a constant in range.
fn last_composite(module: &Module, chain: Id) -> Option<(TypeId, Id)> {
    let (&last, earlier) = module.arguments_from(chain, 1).split_last()?;
    let ty = earlier.iter().try_fold(module.pointee(module.argument(chain, 0)), |ty, &index| {
        let index = module.index(module.resolve(index))?;
        (index < module.member_count(ty)?).then(|| module.member_type(ty, index))
    })?;
    Some((ty, module.resolve(last)))
}

fn is_in_range(module: &Module, chain: Id) -> bool {
    last_composite(module, chain).is_some_and(|(ty, last)| {
        module.index(last).zip(module.member_count(ty)).is_some_and(|(index, count)| index < count)
    })
}

fn is_fixed(module: &Module, chain: Id) -> bool {
    let is_dynamic_lane = |(ty, last): (TypeId, Id)| module[ty].op == Op::TypeVector && !module.is_constant(last);
    module.operands(chain).len() == 1
        || is_in_range(module, chain)
        || last_composite(module, chain).is_some_and(is_dynamic_lane)
}
