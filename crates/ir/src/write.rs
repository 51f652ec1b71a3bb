//! From a [`Module`] to words. Ids are numbered afresh, from one and without gaps.

use std::collections::BTreeSet;

use shadewright_spirv::{MAGIC, Op, ShaderDebugInfo};

use crate::annotation::MARKS;
use crate::groups::Groups;
use crate::{Annotation, Block, BlockId, Construct, Error, Function, Id, Module, Place, Predecessors};

impl Module {
    /// The module's words. Its functions must be arranged.
    pub fn write(mut self) -> Result<Vec<u32>, Error> {
        let mut functions = std::mem::take(&mut self.functions);
        functions.sort_by_key(|function| !function.blocks.is_empty());
        let mut zero = Id::NONE;
        for function in &mut functions {
            function.complete(&mut self);
            if function.blocks.iter().any(|block| block.construct == Construct::Switch && block.exit.is_none()) {
                zero = self.word(0);
            }
        }
        let mut writer = Writer {
            module: &self,
            words: Vec::with_capacity(self.pool.len()),
            numbers: vec![0; self.bound()],
            bound: 1,
            annotated: Vec::new(),
            place: Place::default(),
            predecessors: Predecessors::default(),
            too_long: None,
            zero,
        };
        // Annotations stand before their targets, but only those whose targets were written are wanted.
        writer.preamble();
        let preamble = writer.words.len();
        self.globals.iter().for_each(|&id| writer.placed(id));
        functions.iter().for_each(|function| writer.function(function));
        self.trailer.iter().for_each(|&id| writer.placed(id));
        let code = writer.words.len();
        writer.annotations();
        writer.words[preamble..].rotate_left(code - preamble);
        writer.words[3] = writer.bound;
        writer.too_long.map_or(Ok(writer.words), |op| Err(Error::TooLong(op)))
    }
}

struct Writer<'a> {
    module: &'a Module,
    words: Vec<u32>,
    /// Each id's number in the output, once it has been mentioned.
    numbers: Vec<u32>,
    bound: u32,
    /// The results written that have names or decorations, with their numbers.
    annotated: Vec<(Id, u32)>,
    /// The position in force.
    place: Place,
    predecessors: Predecessors,
    too_long: Option<Op>,
    /// The selector for a switch that has only a default.
    zero: Id,
}

impl Writer<'_> {
    #[inline]
    fn fresh(&mut self, count: usize) -> u32 {
        self.bound += count as u32;
        self.bound - count as u32
    }

    #[inline(always)]
    fn id(&mut self, id: impl Into<Id>) -> u32 {
        let id = id.into();
        // What has a number has not been replaced.
        let number = match self.numbers.get(id.index()) {
            Some(&number @ 1..) => number,
            _ => {
                let id = self.module.resolve(id);
                if self.numbers[id] == 0 {
                    self.numbers[id] = self.fresh(1);
                }
                self.numbers[id]
            }
        };
        self.words.push(number);
        number
    }

    #[inline]
    fn result(&mut self, id: Id) {
        let number = self.id(id);
        if self.module[id].annotations != 0 || !self.module[id].marks.is_empty() {
            self.annotated.push((id, number));
        }
    }

    /// Writes an instruction whose other words `rest` writes.
    #[inline]
    fn emit(&mut self, op: Op, rest: impl FnOnce(&mut Self)) {
        let start = self.words.len();
        self.words.push(0);
        rest(self);
        let count = self.words.len() - start;
        if count > 0xffff {
            self.too_long = Some(op);
        }
        self.words[start] = op.word(count);
    }

    #[inline(always)]
    fn operands(&mut self, id: Id) {
        let inst = self.module[id];
        for (index, &word) in self.module.operands(id).iter().enumerate() {
            if inst.is_id(index) {
                self.id(Id(word));
            } else {
                self.words.push(word);
            }
        }
    }

    fn instruction(&mut self, id: Id) {
        let inst = self.module[id];
        self.emit(inst.op, |this| {
            if inst.ty.is_some() {
                this.id(inst.ty);
            }
            if inst.ty.is_some() || (inst.op != Op::Store && inst.op.has_result()) {
                this.result(id);
            }
            this.operands(id);
        });
    }

    /// Writes an instruction after its `OpLine`.
    fn placed(&mut self, id: Id) {
        if !self.module.is_replaced(id) {
            self.move_to(Place { line: self.module.place_of(id).line, ..self.place });
            self.instruction(id);
        }
    }

    #[inline(always)]
    fn move_to(&mut self, place: Place) {
        if place != self.place {
            self.change_place(place);
        }
    }

    fn change_place(&mut self, place: Place) {
        let (module, old) = (self.module, std::mem::replace(&mut self.place, place));
        let differs = |new: Id, old: Id| module.operands(new) != module.operands(old);
        for (new, old, ending) in [
            (place.scope, old.scope, ShaderDebugInfo::DebugNoScope),
            (place.debug_line, old.debug_line, ShaderDebugInfo::DebugNoLine),
        ] {
            if differs(new, old) {
                self.emit(Op::ExtInst, |this| {
                    this.id(module[new.max(old)].ty);
                    let result = this.fresh(1);
                    this.words.push(result);
                    this.operands(new);
                    if new.is_none() {
                        this.id(module.argument(old, 0));
                        this.words.push(ending.0);
                    }
                });
            }
        }
        if differs(place.line, old.line) {
            self.emit(if place.line.is_none() { Op::NoLine } else { Op::Line }, |this| this.operands(place.line));
        }
    }

    fn preamble(&mut self) {
        let module = self.module;
        self.words.extend([MAGIC, module.version.word(), module.generator, 0, 0]);
        let imports = module.imports.iter().map(|import| &import.id);
        for &id in module.capabilities.iter().chain(&module.extensions).chain(imports).chain(&module.models) {
            self.instruction(id);
        }
        for entry_point in &module.entry_points {
            self.emit(Op::EntryPoint, |this| {
                this.words.push(entry_point.model.0);
                this.id(entry_point.function);
                this.words.extend(&entry_point.packed_name);
                for &variable in &entry_point.interface {
                    this.id(variable);
                }
            });
        }
        module.execution_modes.iter().chain(&module.sources).for_each(|&id| self.instruction(id));
    }

    fn annotations(&mut self) {
        let (module, annotated) = (self.module, std::mem::take(&mut self.annotated));
        let (mut links, mut groups) = (Vec::new(), Groups::default());
        for names in [true, false] {
            for &(id, number) in &annotated {
                links.extend(module.links(id).filter(|&link| module.annotation(link).is_name() == names));
                while let Some(link) = links.pop() {
                    match link.is_grouped {
                        true => groups.add(number, module.annotation(link)),
                        false => self.annotation(number, module.annotation(link)),
                    }
                }
                for (decoration, _) in MARKS.iter().filter(|&&(_, mark)| !names && module[id].marks.contains(mark)) {
                    self.words.extend([Op::Decorate.word(3), number, decoration.0]);
                }
            }
            module.processes.iter().filter(|_| names).for_each(|&id| self.instruction(id));
        }
        groups.targets.into_iter().for_each(|(decoration, targets)| self.group(decoration, targets));
    }

    #[inline]
    fn annotation(&mut self, target: u32, item: Annotation) {
        self.emit(item.op, |this| {
            this.words.push(target);
            this.words.extend(&item.operands[..item.operands.len() - item.ids().len()]);
            for &id in item.ids() {
                this.id(id);
            }
        });
    }

    fn group(&mut self, decoration: Annotation, targets: BTreeSet<(u32, Option<u32>)>) {
        /// Even, so that no member is parted from its structure.
        const WORDS_AT_A_TIME: usize = 1 << 15;
        let group = self.fresh(1);
        self.annotation(group, decoration);
        self.words.extend([Op::DecorationGroup.word(2), group]);
        for (op, to_members) in [(Op::GroupDecorate, false), (Op::GroupMemberDecorate, true)] {
            let listed = targets.iter().filter(|(_, member)| member.is_some() == to_members);
            let words: Vec<u32> = listed.flat_map(|&(target, member)| [target].into_iter().chain(member)).collect();
            for run in words.chunks(WORDS_AT_A_TIME) {
                self.emit(op, |this| this.words.extend([group].iter().chain(run)));
            }
        }
    }

    fn function(&mut self, function: &Function) {
        self.placed(function.id);
        function.parameters.iter().for_each(|&id| self.instruction(id));
        self.predecessors.compute(function);
        let labels = self.fresh(function.blocks.len());
        for (id, block) in function.numbered_blocks() {
            let index = id.0;
            self.words.extend([Op::Label.word(2), labels + index]);
            if self.module[block.label].annotations != 0 {
                self.annotated.push((block.label, labels + index));
            }
            self.phis(function, id, labels);
            function.variables.iter().filter(|_| index == 0).for_each(|&id| self.placed(id));
            for &id in &block.body {
                self.move_to(self.module.place_of(id));
                self.instruction(id);
            }
            self.ending(block, labels);
            self.place = Place::default();
        }
        self.words.push(Op::FunctionEnd.word(1));
    }

    fn phis(&mut self, function: &Function, block: BlockId, labels: u32) {
        if function[block].parameters.is_empty() {
            return;
        }
        let predecessors = std::mem::take(&mut self.predecessors);
        for (position, &parameter) in function[block].parameters.iter().enumerate() {
            self.emit(Op::Phi, |this| {
                this.id(this.module[parameter].ty);
                this.result(parameter);
                for edges in predecessors.of(block).chunk_by(|a, b| a.source == b.source) {
                    this.id(function.edge(edges[0]).arguments[position]);
                    this.words.push(labels + edges[0].source.0);
                }
            });
        }
        self.predecessors = predecessors;
    }

    /// The merge instruction and the terminator.
    fn ending(&mut self, block: &Block, labels: u32) {
        let module = self.module;
        // An exit that a pass made has no position, and is not worth ending the last one for.
        if module[block.exit].place != 0 {
            self.move_to(module.place_of(block.exit));
        }
        if block.construct != Construct::None {
            let is_loop = block.construct == Construct::Loop;
            self.emit(if is_loop { Op::LoopMerge } else { Op::SelectionMerge }, |this| {
                this.words.push(labels + block.merge.0);
                this.words.extend(is_loop.then(|| labels + block.continue_target.0));
                this.words.push(module.literal(block.control, 0));
                this.words.extend(module.literals_from(block.control, 1));
            });
        }
        let mut targets = block.edges.iter().map(|edge| labels + edge.target.0);
        let literals = module.literals_from(block.exit, 1);
        match module[block.exit].op {
            Op::Nop if block.construct == Construct::Switch => self.emit(Op::Switch, |this| {
                this.id(this.zero);
                this.words.extend(targets);
            }),
            Op::Nop => self.emit(Op::Branch, |this| this.words.extend(targets)),
            Op::BranchConditional => self.emit(Op::BranchConditional, |this| {
                this.id(module.argument(block.exit, 0));
                this.words.extend(targets.chain(literals.iter().copied()));
            }),
            Op::Switch => self.emit(Op::Switch, |this| {
                this.id(module.argument(block.exit, 0));
                this.words.extend(targets.next());
                let width = literals.len().checked_div(targets.len()).unwrap_or(1).max(1);
                for (literal, target) in literals.chunks(width).zip(targets) {
                    this.words.extend(literal);
                    this.words.push(target);
                }
            }),
            _ => self.instruction(block.exit),
        }
    }
}
