//! A module: the arena of instructions, and the lists that put them in order.

use hashbrown::HashTable;
use shadewright_spirv::{Capability, ExtInstSet, Id, Op, Version, unpack_string};

use crate::annotation::Link;
use crate::inst::{self, REPLACED};
use crate::{Function, Inst, Place};

/// An `OpEntryPoint`.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub model: shadewright_spirv::ExecutionModel,
    pub function: Id,
    /// As packed in the module.
    pub name: Vec<u32>,
    pub interface: Vec<Id>,
}

/// A whole module. Id zero is an `OpNop` without operands, and missing operands read as zero, so a chain of look-ups
/// needs no check until its end.
#[derive(Clone)]
pub struct Module {
    pub version: Version,
    pub generator: u32,
    pub capabilities: Vec<Id>,
    pub extensions: Vec<Id>,
    /// Each `OpExtInstImport`, with its set if the grammar knows it.
    pub imports: Vec<(Id, Option<ExtInstSet>)>,
    /// `OpMemoryModel`, and what extensions put after it.
    pub models: Vec<Id>,
    pub entry_points: Vec<EntryPoint>,
    pub execution_modes: Vec<Id>,
    /// `OpString`, `OpSource` and their kin.
    pub sources: Vec<Id>,
    /// Each `OpModuleProcessed`.
    pub processes: Vec<Id>,
    /// Types, constants and variables, each after what it uses.
    pub globals: Vec<Id>,
    pub functions: Vec<Function>,
    /// What stands between and after the functions: graphs and non-semantic instructions.
    pub trailer: Vec<Id>,
    pub places: Vec<Place>,
    pub(crate) insts: Vec<Inst>,
    pub(crate) pool: Vec<u32>,
    pub(crate) links: Vec<Link>,
    /// The types and constants among `globals[..interned]` that are alike whenever their words are.
    pub(crate) unique: HashTable<Id>,
    pub(crate) interned: usize,
}

impl Default for Module {
    fn default() -> Module {
        Module {
            version: Version::V1_0,
            generator: 0,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            imports: Vec::new(),
            models: Vec::new(),
            entry_points: Vec::new(),
            execution_modes: Vec::new(),
            sources: Vec::new(),
            processes: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            trailer: Vec::new(),
            places: vec![Place::default()],
            insts: vec![Inst::default()],
            pool: Vec::new(),
            links: vec![Link::default()],
            unique: HashTable::new(),
            interned: 0,
        }
    }
}

impl std::ops::Index<Id> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, id: Id) -> &Inst {
        &self.insts[id as usize]
    }
}

impl std::ops::IndexMut<Id> for Module {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Inst {
        &mut self.insts[id as usize]
    }
}

impl Module {
    /// One more than the largest id.
    #[inline]
    pub fn bound(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub fn operands(&self, id: Id) -> &[u32] {
        self.pool.get(self[id].range()).unwrap_or(&[])
    }

    /// The operands from `first` on.
    #[inline]
    pub fn operands_from(&self, id: Id, first: usize) -> &[u32] {
        self.operands(id).get(first..).unwrap_or(&[])
    }

    #[inline]
    pub fn operand(&self, id: Id, index: usize) -> u32 {
        let inst = &self[id];
        if index < inst.len.into() { self.pool[inst.start as usize + index] } else { 0 }
    }

    /// An operand that is an id, or what has replaced it.
    #[inline]
    pub fn argument(&self, id: Id, index: usize) -> Id {
        self.resolve(self.operand(id, index))
    }

    #[inline]
    pub fn set_operand(&mut self, id: Id, index: usize, word: u32) {
        let range = self[id].range();
        self.pool[range][index] = word;
    }

    /// The operands that are ids, as they are stored.
    #[inline]
    pub fn uses(&self, id: Id) -> impl Iterator<Item = Id> {
        let inst = self[id];
        self.operands(id).iter().enumerate().filter(move |&(index, _)| inst.is_id(index)).map(|(_, &word)| word)
    }

    /// Replaces each operand that is an id, once resolved, with what `map` gives for it.
    #[inline]
    pub fn map_uses(&mut self, id: Id, mut map: impl FnMut(Id) -> Id) {
        let inst = self[id];
        let Some(operands) = self.pool.get_mut(inst.range()) else { return };
        for (index, word) in operands.iter_mut().enumerate() {
            if inst.is_id(index) {
                *word = map(resolve(&self.insts, *word));
            }
        }
    }

    /// Brings the operands up to date with all replacements.
    #[inline]
    pub fn resolve_uses(&mut self, id: Id) {
        self.map_uses(id, |used| used);
    }

    /// What has replaced `id`, or else `id`.
    #[inline]
    pub fn resolve(&self, id: Id) -> Id {
        resolve(&self.insts, id)
    }

    /// Makes every use of `old` mean `new`. The caller takes `old` out of its block or list.
    #[inline]
    pub fn replace(&mut self, old: Id, new: Id) {
        let new = self.resolve(new);
        if old != new {
            let inst = &mut self[old];
            (inst.op, inst.start, inst.len) = (REPLACED, new, 0);
        }
    }

    #[inline]
    pub fn is_replaced(&self, id: Id) -> bool {
        self[id].op == REPLACED
    }

    /// A new instruction, which is in no block or list yet.
    #[inline]
    pub fn add(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.insts.push(Inst { ty, ..Inst::default() });
        let id = self.insts.len() as Id - 1;
        self.rewrite(id, op, operands);
        id
    }

    /// [`Module::add`], at the source position of `origin`.
    #[inline]
    pub fn add_at(&mut self, origin: Id, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.add(op, ty, operands);
        self[id].place = self[origin].place;
        id
    }

    /// Changes how a value is computed. Its type, annotations and position stay.
    #[inline]
    pub fn rewrite(&mut self, id: Id, op: Op, operands: &[u32]) {
        let start = self.pool.len() as u32;
        self.pool.extend_from_slice(operands);
        let inst = &mut self[id];
        let len = u16::try_from(operands.len()).expect("passes keep instructions within SPIR-V's length");
        (inst.op, inst.start, inst.len, inst.literals) = (op, start, len, inst::literals(op));
    }

    /// A copy with its own operands.
    #[inline]
    pub fn duplicate(&mut self, id: Id) -> Id {
        let inst = self[id];
        self.insts.push(Inst { start: self.pool.len() as u32, ..inst });
        self.pool.extend_from_within(inst.range());
        self.insts.len() as Id - 1
    }

    pub fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities.iter().any(|&id| self.operand(id, 0) == capability.0)
    }

    /// The string that starts at an operand.
    pub fn string(&self, id: Id, first: usize) -> std::borrow::Cow<'_, str> {
        unpack_string(self.operands_from(id, first))
    }

    /// The set and number of an extended instruction from a set that the grammar knows.
    #[inline]
    pub fn extended(&self, id: Id) -> Option<(ExtInstSet, u32)> {
        let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR) = self[id].op else { return None };
        // While modules are appended, it is among the last.
        let import = self.operand(id, 0);
        Some((self.imports.iter().rfind(|known| known.0 == import)?.1?, self.operand(id, 1)))
    }

    /// The number of an instruction from one of the debug information sets, which number theirs alike.
    #[inline]
    pub fn debug_instruction(&self, id: Id) -> Option<shadewright_spirv::ShaderDebugInfo> {
        match self.extended(id)? {
            (ExtInstSet::ShaderDebugInfo | ExtInstSet::OpenClDebugInfo | ExtInstSet::DebugInfo, number) => {
                Some(shadewright_spirv::ShaderDebugInfo(number))
            }
            _ => None,
        }
    }

    /// Whether `id` is, or is an instruction of, an imported set whose name starts with `NonSemantic.`.
    pub fn is_non_semantic(&self, id: Id) -> bool {
        match self[id].op {
            Op::ExtInstImport => self.string(id, 0).starts_with("NonSemantic."),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let import = self.argument(id, 0);
                self[import].op == Op::ExtInstImport && self.is_non_semantic(import)
            }
            _ => false,
        }
    }
}

#[inline]
fn resolve(insts: &[Inst], mut id: Id) -> Id {
    loop {
        match insts.get(id as usize) {
            Some(inst) if inst.op == REPLACED => id = inst.start,
            Some(_) => return id,
            None => return 0,
        }
    }
}
