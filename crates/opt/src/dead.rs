//! Removes what no side effect depends on: instructions, lanes, stores to unread variables, and whole constructs.
//!
//! Everything starts dead. A live instruction keeps its operands and the constructs around it; a live construct keeps
//! its condition and every branch that leaves it.

use shadewright_ir::{BlockId, Construct, Edge, Effect, Function, Id, Module, Predecessors, Table, TypeId};
use shadewright_spirv::{Op, ShaderDebugInfo};

use crate::control::retain_parameters;
use crate::facts::{Facts, Memory, is_plain_store};
use crate::pipeline::Context;

/// The members of a composite that are needed. The last bit stands for all later members too.
type Lanes = u32;
const ALL: Lanes = !0;

fn lane(index: u32) -> Lanes {
    1 << index.min(31)
}

/// The search for what is live, with the work that is still to do.
struct Liveness<'a> {
    module: &'a Module,
    function: &'a Function,
    predecessors: &'a Predecessors,
    lanes: &'a mut Table<Lanes>,
    /// Each of the function's values' block, counted from one.
    homes: &'a mut Table<u32>,
    /// Each parameter's position among its block's.
    positions: &'a mut Table<u32>,
    /// For a variable, a store to it; for that store, the next.
    stores: &'a mut Table<Id>,
    work: Vec<Id>,
    /// By block: whether it must be reached, and whether the way that it ends matters.
    needed: Vec<bool>,
    decisive: Vec<bool>,
    pending: Vec<BlockId>,
}

/// True if a lane or a construct was removed, which may let more fold.
pub fn run(context: &mut Context, function: &mut Function) -> bool {
    context.analysis.need_predecessors(function);
    let Context { module, facts, analysis, numbers, ids: [stores, ..], .. } = context;
    numbers.iter_mut().for_each(Table::clear);
    stores.clear();
    let [lanes, homes, positions] = numbers;
    let count = function.blocks.len();
    let mut liveness = Liveness {
        module,
        function,
        predecessors: &analysis.predecessors,
        lanes,
        homes,
        positions,
        stores,
        work: Vec::new(),
        needed: vec![false; count],
        decisive: vec![false; count],
        pending: Vec::new(),
    };
    let endings = liveness.seed(facts);
    liveness.propagate();
    let end = liveness.end(facts);
    endings.into_iter().filter(|&block| block < end).for_each(|block| liveness.decide(block));
    liveness.propagate();
    let decisive = liveness.decisive;

    let (mut bypassed, mut cut) = (false, false);
    function.variables.retain(|&variable| lanes.get(variable) != 0);
    for id in function.block_ids() {
        retain_parameters(function, &analysis.predecessors, id, |parameter| lanes.get(parameter) != 0);
        function[id].body.retain(|&inst| keep(module, lanes, homes, inst, &mut bypassed));
    }
    for (block, decisive) in function.blocks.iter_mut().zip(decisive) {
        if block.construct != Construct::None && !decisive {
            block.branch(Edge::to(block.merge));
            block.dissolve();
            cut = true;
        }
    }
    if let Some(last) = function.blocks.get_mut(end.index()).filter(|last| !last.edges.is_empty()) {
        last.terminate(module.add(Op::Return, TypeId::NONE, ()));
        cut = true;
    }
    if cut {
        analysis.arrange(function);
    }
    bypassed || cut
}

/// Whether `id` stays. If only some of its lanes do, it stops using what the others came from.
#[inline]
fn keep(module: &mut Module, lanes: &Table<Lanes>, homes: &Table<u32>, id: Id, bypassed: &mut bool) -> bool {
    let is_dead = |id: Id| lanes.get(id) == 0 && homes.get(id) != 0;
    match module[id].op {
        Op::ExtInst if module.effect(id) == Effect::Debug => return keep_debug(module, id, is_dead),
        _ if lanes.get(id) == 0 => return false,
        Op::CompositeInsert if lanes.get(id) & lane(module.literal(id, 2)) == 0 => {
            module.replace(id, module.argument(id, 1));
            *bypassed = true;
            return false;
        }
        Op::CompositeInsert | Op::CompositeConstruct | Op::VectorShuffle => {
            for index in 0..module.operands(id).len() {
                if module[id].is_id(index) && is_dead(module.argument(id, index)) {
                    let undefined = module.undefined(module[module.argument(id, index)].ty);
                    module.set_operand(id, index, undefined);
                    *bypassed = true;
                }
            }
        }
        _ => {}
    }
    true
}

/// A declaration must name a variable or a parameter; once inlining has put a value there, it reports that instead.
fn keep_debug(module: &mut Module, id: Id, is_dead: impl Fn(Id) -> bool) -> bool {
    let subject = module.debug_subject(id);
    let is_declarable = matches!(module[subject].op, Op::Variable | Op::FunctionParameter);
    if module.debug_instruction(id) == Some(ShaderDebugInfo::DebugDeclare) && !is_declarable {
        if module.storage_class(subject).is_some() {
            return false;
        }
        module.set_debug_subject(id, ShaderDebugInfo::DebugValue, subject);
    }
    !module.uses(id).any(|used| is_dead(module.resolve(used)))
}

impl Liveness<'_> {
    /// Marks the side effects. Gives the blocks whose endings matter only if a side effect may follow them.
    fn seed(&mut self, facts: &Facts) -> Vec<BlockId> {
        let (module, function) = (self.module, self.function);
        function.variables.iter().for_each(|&variable| self.homes.set(variable, 1));
        let (mut roots, mut endings) = (Vec::new(), Vec::new());
        for (id, block) in function.numbered_blocks() {
            let home = id.index() as u32 + 1;
            for (position, &parameter) in (0..).zip(&block.parameters) {
                self.homes.set(parameter, home);
                self.positions.set(parameter, position);
            }
            let is_nested = block.depth > 0 || block.construct == Construct::Loop;
            let counts = |memory| memory == Memory::Volatile || memory == Memory::Coherent && is_nested;
            for &inst in &block.body {
                self.homes.set(inst, home);
                let variable = || module.root(module.argument(inst, 0));
                match (module.effect(inst), module[inst].op) {
                    (Effect::Impure, Op::Store)
                        if is_plain_store(module, inst) && facts.memory(module, variable()) == Memory::Local =>
                    {
                        self.stores.set(inst, self.stores.get(variable()));
                        self.stores.set(variable(), inst);
                    }
                    (Effect::Read, Op::Load) if counts(facts.memory(module, variable())) => roots.push(inst),
                    (Effect::Read, op) if op != Op::Load && counts(facts.unknown_memory) => roots.push(inst),
                    (Effect::Impure, _) => roots.push(inst),
                    _ => {}
                }
            }
            let is_unstructured = block.parent.is_none() || function[block.parent].is_irregular;
            match (block.construct, module[block.exit].op, block.edges.len()) {
                (Construct::None, Op::Unreachable, _) if facts.is_shader => {}
                (Construct::None, Op::Return, _) => endings.push(id),
                (Construct::None, _, 0) => self.decide(id),
                (Construct::None, _, 2..) if is_unstructured => self.decide(id),
                (Construct::If | Construct::Switch | Construct::Loop, ..) if block.merge.is_none() => endings.push(id),
                _ => {}
            }
        }
        roots.into_iter().for_each(|inst| self.mark(inst, ALL));
        endings
    }

    /// The first block outside all constructs after which nothing is live, so that it may as well return.
    fn end(&self, facts: &Facts) -> BlockId {
        let returns_nothing = self.module.type_of(self.function.id) == shadewright_ir::Type::Void;
        let last = self.needed.iter().rposition(|&needed| needed).map_or(BlockId::ENTRY, BlockId::from_index);
        let is_end = |&block: &BlockId| self.function[block].parent.is_none() && !self.decisive[block];
        last.until(self.function.end())
            .find(is_end)
            .filter(|_| returns_nothing && facts.is_shader)
            .unwrap_or(BlockId::NONE)
    }

    #[inline(always)]
    fn mark(&mut self, id: Id, lanes: Lanes) {
        let id = self.module.resolve(id);
        let before = self.lanes.get(id);
        if lanes & !before != 0 && self.homes.get(id) != 0 {
            self.lanes.set(id, before | lanes);
            self.work.push(id);
        }
    }

    fn decide(&mut self, block: BlockId) {
        if block.is_some() && !std::mem::replace(&mut self.decisive[block], true) {
            self.pending.push(block);
        }
    }

    #[inline(always)]
    fn need(&mut self, block: BlockId) {
        if !std::mem::replace(&mut self.needed[block], true) {
            self.decide(self.function[block].parent);
            // A loop's header is inside the loop.
            if self.function[block].construct == Construct::Loop {
                self.decide(block);
            }
        }
    }

    fn propagate(&mut self) {
        loop {
            while let Some(id) = self.work.pop() {
                self.visit(id);
            }
            let Some(id) = self.pending.pop() else { return };
            let (module, block) = (self.module, &self.function[id]);
            self.need(id);
            module.uses(block.exit).for_each(|used| self.mark(used, ALL));
            let header = if block.construct == Construct::Loop { id } else { BlockId::NONE };
            for target in [block.merge, block.continue_target, header].into_iter().filter(|&target| target.is_some()) {
                let inside = self.predecessors.of(target).iter().filter(|incoming| incoming.source >= id);
                inside.for_each(|incoming| self.decide(incoming.source));
            }
        }
    }

    fn visit(&mut self, id: Id) {
        let (module, lanes, block) =
            (self.module, self.lanes.get(id), BlockId::from_index(self.homes.get(id) as usize - 1));
        self.need(block);
        let size = |id: Id| module.vector_size(module[module.resolve(id)].ty).unwrap_or(0);
        let is_vector = |id: Id| size(id) > 0;
        match (module[id].op, module.arguments_from(id, 0)) {
            (Op::Phi, _) => {
                let position = self.positions.get(id) as usize;
                for &incoming in self.predecessors.of(block) {
                    self.decide(incoming.source);
                    self.mark(self.function.edge(incoming).arguments[position], lanes);
                }
            }
            (Op::Variable, _) => {
                let mut store = self.stores.get(id);
                while store.is_some() {
                    self.mark(store, ALL);
                    store = self.stores.get(store);
                }
            }
            (Op::CompositeExtract, &[composite, _, ..]) => self.mark(composite, lane(module.literal(id, 1))),
            (Op::CompositeInsert, &[object, composite, _, ref deeper @ ..]) => {
                let index = module.literal(id, 2);
                let overwritten = if deeper.is_empty() && index < 31 { lane(index) } else { 0 };
                self.mark(object, if lanes & lane(index) != 0 { ALL } else { 0 });
                self.mark(composite, lanes & !overwritten);
            }
            (Op::VectorShuffle, &[first, second, ..]) => {
                let picks = module.literals_from(id, 2);
                for (_, &pick) in
                    (0..).zip(picks).filter(|&(index, &pick)| lanes & lane(index) != 0 && pick != u32::MAX)
                {
                    match pick.checked_sub(size(first)) {
                        Some(pick) => self.mark(second, lane(pick)),
                        None => self.mark(first, lane(pick)),
                    }
                }
            }
            (Op::CompositeConstruct, parts)
                if lanes != ALL && module.member_count(module[id].ty).is_some_and(|count| count < 32) =>
            {
                let mut rest = lanes;
                for &part in parts {
                    let width = if is_vector(id) && is_vector(part) { size(part).min(31) } else { 0 };
                    self.mark(part, if width > 0 { rest & (lane(width) - 1) } else { (rest & 1) * ALL });
                    rest >>= width.max(1);
                }
            }
            (op, operands) if lanes != ALL && is_lane_wise(op) && is_vector(id) => {
                operands.iter().for_each(|&used| self.mark(used, if is_vector(used) { lanes } else { ALL }));
            }
            _ => module.uses(id).for_each(|used| self.mark(used, ALL)),
        }
    }
}

/// Whether each lane of the result comes from that lane of the operands, with no harm from rubbish in the others.
fn is_lane_wise(op: Op) -> bool {
    matches!(
        op,
        Op::FAdd
            | Op::FSub
            | Op::FMul
            | Op::FDiv
            | Op::FNegate
            | Op::VectorTimesScalar
            | Op::IAdd
            | Op::ISub
            | Op::IMul
            | Op::Select
            | Op::FConvert
            | Op::ConvertSToF
            | Op::ConvertUToF
            | Op::BitwiseAnd
            | Op::BitwiseOr
            | Op::BitwiseXor
    )
}
