//! A module: the arena of instructions, and the lists that put them in order.

use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use shadewright_spirv::{Op, Version, unpack_string};

use crate::annotation::Link;
use crate::inst::REPLACED;
use crate::{EntryPoint, Function, Id, Import, Inst, Operands, Place, TypeId};

/// A whole module. [`Id::NONE`] is an `OpNop` without operands, and missing operands read as zero, so a chain of
/// look-ups needs no check until its end.
#[derive(Clone)]
pub struct Module {
    /// The version of SPIR-V that it is written as.
    pub version: Version,
    /// The header's word for the tool that made it.
    pub generator: u32,
    /// Each `OpCapability`.
    pub capabilities: Vec<Id>,
    /// Each `OpExtension`.
    pub extensions: Vec<Id>,
    /// Each `OpExtInstImport`.
    pub imports: Vec<Import>,
    /// `OpMemoryModel`, and what extensions put after it.
    pub models: Vec<Id>,
    /// Each `OpEntryPoint`.
    pub entry_points: Vec<EntryPoint>,
    /// Each `OpExecutionMode` and `OpExecutionModeId`.
    pub execution_modes: Vec<Id>,
    /// `OpString`, `OpSource` and their kin.
    pub sources: Vec<Id>,
    /// Each `OpModuleProcessed`.
    pub processes: Vec<Id>,
    /// Types, constants and variables, each after what it uses.
    pub globals: Vec<Id>,
    /// The functions, with a body or without.
    pub functions: Vec<Function>,
    /// What stands between and after the functions: graphs and non-semantic instructions.
    pub trailer: Vec<Id>,
    /// The source positions that [`Inst::place`] indexes.
    pub places: Vec<Place>,
    pub(crate) insts: Vec<Inst>,
    pub(crate) pool: Vec<u32>,
    pub(crate) links: Vec<Link>,
    /// The types and constants among `globals[..interned]` that are alike whenever their words are.
    pub(crate) unique: HashTable<Id>,
    pub(crate) interned: usize,
    /// Whether anything has been replaced since [`Module::resolve_all`].
    has_replaced: bool,
    /// The ids that could not keep the numbers that they were read under.
    pub(crate) renumbered: FxHashMap<Id, u32>,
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
            has_replaced: false,
            renumbered: FxHashMap::default(),
        }
    }
}

impl<I: Into<Id>> std::ops::Index<I> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, id: I) -> &Inst {
        &self.insts[id.into()]
    }
}

impl<I: Into<Id>> std::ops::IndexMut<I> for Module {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut Inst {
        &mut self.insts[id.into()]
    }
}

impl Module {
    /// One more than the largest id's index, which is the length of a table by id.
    #[inline]
    pub fn bound(&self) -> usize {
        self.insts.len()
    }

    /// Every id that there is now, whether or not a list or a block still holds it.
    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (1..self.bound()).map(Id::from_index)
    }

    /// The number that `id` has in the words that [`Module::read`] was given, for a message or a report.
    pub fn number_as_read(&self, id: impl Into<Id>) -> u32 {
        let id = id.into();
        self.renumbered.get(&id).copied().unwrap_or(id.0)
    }

    /// The words after the result, ids and literals alike.
    #[inline]
    pub fn operands(&self, id: impl Into<Id>) -> &[u32] {
        self.pool.get(self[id].range()).unwrap_or(&[])
    }

    /// The operands from `first` on, which the caller knows to be literals.
    #[inline]
    pub fn literals_from(&self, id: impl Into<Id>, first: usize) -> &[u32] {
        self.operands(id).get(first..).unwrap_or(&[])
    }

    /// An operand that is a literal or an enumerant; zero if it is missing.
    #[inline]
    pub fn literal(&self, id: impl Into<Id>, index: usize) -> u32 {
        let inst = &self[id];
        if index < inst.len.into() { self.pool[inst.start as usize + index] } else { 0 }
    }

    /// An operand that is an id, or what has replaced it; `NONE` if it is missing.
    #[inline]
    pub fn argument(&self, id: impl Into<Id>, index: usize) -> Id {
        self.resolve(Id(self.literal(id, index)))
    }

    /// The operands from `first` on, which the caller knows to be ids. They are as stored: some may have been replaced.
    #[inline]
    pub fn arguments_from(&self, id: impl Into<Id>, first: usize) -> &[Id] {
        bytemuck::cast_slice(self.literals_from(id, first))
    }

    /// Changes one operand, to another of its kind.
    #[inline]
    pub fn set_operand(&mut self, id: impl Into<Id>, index: usize, operand: impl Operands) {
        let range = self[id].range();
        operand.append_to(&mut self.pool);
        self.pool[range][index] = self.pool.pop().expect("an operand has a word");
    }

    /// The operands that are ids, as they are stored.
    #[inline]
    pub fn uses(&self, id: Id) -> impl Iterator<Item = Id> + Clone {
        Uses { words: self.operands(id).iter(), literals: self[id].literals.cast_signed() }
    }

    /// Replaces each operand that is an id, once resolved, with what `map` gives for it.
    #[inline]
    pub fn map_uses(&mut self, id: Id, mut map: impl FnMut(Id) -> Id) {
        let inst = self[id];
        let Some(operands) = self.pool.get_mut(inst.range()) else { return };
        // It is signed, so that a shift repeats its last bit.
        let mut literals = inst.literals.cast_signed();
        for word in operands {
            if literals & 1 == 0 {
                *word = map(resolve(&self.insts, Id(*word))).0;
            }
            literals >>= 1;
        }
    }

    /// Brings the operands up to date with all replacements.
    #[inline]
    pub fn resolve_uses(&mut self, id: Id) {
        if self.has_replaced {
            self.map_uses(id, |used| used);
        }
    }

    /// Brings every operand, type and edge up to date, so that nothing needs resolving until the next replacement.
    pub fn resolve_all(&mut self) {
        if !self.has_replaced {
            debug_assert!(self.code().flat_map(|id| self.uses(id)).all(|used| !self.is_replaced(used)));
            return;
        }
        for id in self.ids() {
            self.resolve_uses(id);
            self[id].ty = self.resolve(self[id].ty.into()).as_type();
        }
        self.has_replaced = false;
        let edges = self.functions.iter_mut().flat_map(|function| &mut function.blocks).flat_map(|it| &mut it.edges);
        let listed = self.entry_points.iter_mut().flat_map(|entry_point| &mut entry_point.interface);
        edges.flat_map(|edge| &mut edge.arguments).chain(listed).for_each(|id| *id = resolve(&self.insts, *id));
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
            self.has_replaced = true;
            let inst = &mut self[old];
            (inst.op, inst.start, inst.len) = (REPLACED, new.0, 0);
        }
    }

    /// Whether [`Module::replace`] has left only a forwarding address here.
    #[inline]
    pub fn is_replaced(&self, id: Id) -> bool {
        self[id].op == REPLACED
    }

    /// A new instruction, which is in no block or list yet.
    #[inline]
    pub fn add(&mut self, op: Op, ty: TypeId, operands: impl Operands) -> Id {
        let id = Id::from_index(self.insts.len());
        self.insts.push(Inst { ty, ..Inst::default() });
        self.rewrite(id, op, operands);
        id
    }

    /// [`Module::add`], at the source position of `origin`.
    #[inline]
    pub fn add_at(&mut self, origin: Id, op: Op, ty: TypeId, operands: impl Operands) -> Id {
        let id = self.add(op, ty, operands);
        self[id].place = self[origin].place;
        id
    }

    /// Changes how a value is computed. Its type, annotations and position stay.
    #[inline]
    pub fn rewrite(&mut self, id: impl Into<Id>, op: Op, operands: impl Operands) {
        let start = self.pool.len();
        operands.append_to(&mut self.pool);
        self.adopt_operands(id.into(), op, start);
    }

    /// Gives `id` this opcode, and the pool's words from `start` on as its operands.
    pub(crate) fn adopt_operands(&mut self, id: Id, op: Op, start: usize) {
        let operands = &self.pool[start..];
        // An instruction that reaches the limit is too long with its opcode, so the writer refuses it.
        let (len, literals) = (u16::try_from(operands.len()).unwrap_or(u16::MAX), self.literals(op, operands));
        let inst = &mut self[id];
        (inst.op, inst.start, inst.len, inst.literals) = (op, start as u32, len, literals);
    }

    /// A copy with its own operands.
    #[inline(always)]
    pub fn duplicate(&mut self, id: Id) -> Id {
        let inst = self[id];
        self.insts.push(Inst { start: self.pool.len() as u32, ..inst });
        self.pool.extend_from_within(inst.range());
        Id::from_index(self.insts.len() - 1)
    }

    /// The string that starts at an operand.
    pub fn string(&self, id: Id, first: usize) -> std::borrow::Cow<'_, str> {
        unpack_string(self.literals_from(id, first))
    }

    /// Calls `edit` for each function. Meanwhile the functions are out of the module, so that both can be changed.
    pub fn edit_functions(&mut self, mut edit: impl FnMut(&mut Module, &mut Function)) {
        let mut functions = std::mem::take(&mut self.functions);
        functions.iter_mut().for_each(|function| edit(self, function));
        // `edit` may have added some.
        functions.append(&mut self.functions);
        self.functions = functions;
    }

    /// Every instruction of every function: variables, bodies and terminators.
    pub fn code(&self) -> impl Iterator<Item = Id> {
        self.functions.iter().flat_map(Function::instructions)
    }
}

#[derive(Clone)]
struct Uses<'a> {
    words: std::slice::Iter<'a, u32>,
    /// [`Inst::literals`] for the words that are left. It is signed, so that a shift repeats its last bit.
    literals: i16,
}

impl Iterator for Uses<'_> {
    type Item = Id;

    #[inline]
    fn next(&mut self) -> Option<Id> {
        loop {
            let (&word, is_id) = (self.words.next()?, self.literals & 1 == 0);
            self.literals >>= 1;
            if is_id {
                return Some(Id(word));
            }
        }
    }
}

#[inline]
fn resolve(insts: &[Inst], mut id: Id) -> Id {
    loop {
        match insts.get(id.index()) {
            Some(inst) if inst.op == REPLACED => id = Id(inst.start),
            Some(_) => return id,
            None => return Id::NONE,
        }
    }
}
