//! What a host or a driver acts on in a valid module, in words that hold no ids, so that two modules can be compared.
//!
//! It reads the words itself rather than through `ir` or `reflect`, so that it shares no blind spot with the product.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use shadewright_spirv::{
    BuiltIn, Capability, Class, Decoration, ExecutionMode, GlslStd450, Id, Instruction, MemoryAccess, Module, Op,
    StorageClass,
};

type Set = BTreeSet<String>;

/// Decorations that say how a type is used, which [`Reader::variable`] gives as the storage class, or only repeat a default.
const UNCOMPARED: [Decoration; 4] =
    [Decoration::Block, Decoration::BufferBlock, Decoration::AliasedPointer, Decoration::ColMajor];

#[derive(Default)]
pub struct Facts {
    /// The entry point, its modes, specialisation constants and each leaf of each interface variable. They must be equal.
    declarations: Set,
    /// For each built-in and each kind of operation, the ways in which it occurs, such as at which precisions.
    /// They must be equal where both modules have the subject, since one may do the same work with other instructions.
    manners: BTreeMap<String, Set>,
    /// What makes a driver more careful. Ours may have more of these.
    guarantees: Set,
    /// What a device must have. Ours may need less.
    capabilities: Set,
}

impl Facts {
    pub fn of(words: &[u32]) -> Result<Self> {
        let module = Module::new(words)?;
        let mut reader = Reader::default();
        module.instructions().for_each(|it| reader.note(it));
        module.instructions().for_each(|it| reader.read(it));
        Ok(reader.facts)
    }

    /// A line for each way in which these, ours, fall short of glslang's.
    pub fn differences_from(&self, theirs: &Self) -> Vec<String> {
        let only = |who: &str, these: &Set, others: &Set| -> Vec<String> {
            these.difference(others).map(|fact| format!("only {who}: {fact}")).collect()
        };
        let manners = self.manners.iter().filter_map(|(subject, ours)| {
            let other = theirs.manners.get(subject).filter(|other| *other != ours)?;
            Some(format!("{subject}: ours is {ours:?}, glslang's {other:?}"))
        });
        [
            only("we declare", &self.declarations, &theirs.declarations),
            only("glslang declares", &theirs.declarations, &self.declarations),
            only("glslang guarantees", &theirs.guarantees, &self.guarantees),
            only("we need", &self.capabilities, &theirs.capabilities),
            manners.collect(),
        ]
        .concat()
    }
}

/// An id, or one member of a structure.
type Subject = (Id, Option<u32>);

#[derive(Default)]
struct Reader<'a> {
    definitions: HashMap<Id, Instruction<'a>>,
    names: HashMap<Subject, String>,
    decorations: HashMap<Subject, Vec<&'a [u32]>>,
    facts: Facts,
}

impl<'a> Reader<'a> {
    fn note(&mut self, it: Instruction<'a>) {
        self.definitions.extend(it.result().map(|id| (id, it)));
        match it.op() {
            Op::Name => _ = self.names.insert((it.word(1), None), it.string(2).into_owned()),
            Op::MemberName => _ = self.names.insert((it.word(1), Some(it.word(2))), it.string(3).into_owned()),
            Op::Decorate => self.decorations.entry((it.word(1), None)).or_default().push(it.words_from(2)),
            Op::MemberDecorate => {
                self.decorations.entry((it.word(1), Some(it.word(2)))).or_default().push(it.words_from(3))
            }
            _ => {}
        }
    }

    fn read(&mut self, it: Instruction<'a>) {
        match it.op() {
            Op::Capability => {
                let capability = Capability(it.word(1));
                // No validator can tell that one of these is missing, and glslang often leaves them out.
                let is_for_indexing =
                    capability.name().contains("NonUniform") && capability.name().contains("Indexing");
                let facts = if is_for_indexing { &mut self.facts.guarantees } else { &mut self.facts.capabilities };
                let implied = std::iter::successors(Some(&capability), |it| it.capabilities().first());
                facts.extend(implied.map(|it| it.name().to_owned()));
            }
            Op::MemoryModel => self.declare(format!("memory model {}", it.word(2))),
            Op::EntryPoint => self.declare(format!("entry point {} of model {}", it.string(3), it.word(1))),
            Op::ExecutionMode | Op::ExecutionModeId => self.mode(it),
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                let id = it.word(2);
                if self.has(id, Decoration::SpecId) {
                    let spec_id = self.decorations_of((id, None)).into_iter().find(|it| it.starts_with("SpecId"));
                    self.declare(format!("{spec_id:?} {} = {}", self.type_name(it.word(1)), self.constant(id)));
                }
            }
            Op::Variable => self.variable(it),
            Op::Load => self.access(it, it.word(3), it.word(1), it.words_from(4)),
            Op::Store => self.access(it, it.word(1), self.type_of(it.word(2)), it.words_from(3)),
            _ => self.operation(it),
        }
    }

    fn declare(&mut self, fact: String) {
        self.facts.declarations.insert(fact);
    }

    fn occurs(&mut self, subject: String, manner: String) {
        self.facts.manners.entry(subject).or_default().insert(manner);
    }

    fn mode(&mut self, it: Instruction) {
        let show = |&word: &u32| if it.op() == Op::ExecutionModeId { self.constant(word) } else { word.to_string() };
        let operands: Vec<_> = it.words_from(3).iter().map(show).collect();
        self.declare(format!("{} {operands:?}", ExecutionMode(it.word(2)).name().trim_end_matches("Id")));
    }

    fn variable(&mut self, it: Instruction) {
        let (id, class) = (it.word(2), StorageClass(it.word(3)));
        if !matches!(class, StorageClass::Function | StorageClass::Private | StorageClass::Workgroup) {
            let path = format!("{} {:?}", class.name(), self.names.get(&(id, None)));
            self.leaves(self.definitions[&it.word(1)].word(3), path, self.decorations_of((id, None)), true);
        }
    }

    /// Declares each scalar, vector, matrix or handle in a type, with the decorations of all that holds it.
    fn leaves(&mut self, ty: Id, path: String, mut decorations: Set, follows_pointers: bool) {
        let definition = self.definitions[&ty];
        match definition.op() {
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length = definition.get(3).map(|length| self.constant(length)).unwrap_or_default();
                let path = format!("{path}[{length} {:?}]", self.decorations_of((ty, None)));
                self.leaves(definition.word(2), path, decorations, follows_pointers);
            }
            Op::TypeStruct => {
                for (index, &member) in (0..).zip(definition.words_from(2)) {
                    let names = [None, Some(index)].map(|it| self.names.get(&(ty, it)).map_or("?", String::as_str));
                    let all = &decorations | &self.decorations_of((ty, Some(index)));
                    self.leaves(member, format!("{path} {}.{}", names[0], names[1]), all, follows_pointers);
                }
            }
            Op::TypePointer if follows_pointers => {
                self.leaves(definition.word(3), format!("{path} {decorations:?} ->"), Set::new(), false)
            }
            // Compilers differ in which unused built-ins they declare, and so in their arrays' lengths.
            _ if let Some(built_in) = decorations.iter().find(|it| it.starts_with("BuiltIn")).cloned() => {
                decorations.remove(&built_in);
                let class = path.split(' ').next().unwrap_or_default();
                self.occurs(format!("{class} {built_in}"), format!("{decorations:?}"));
            }
            _ => self.declare(format!("{path}: {} {decorations:?}", self.type_name(ty))),
        }
    }

    /// A load or a store of memory that others can see.
    fn access(&mut self, it: Instruction, pointer: Id, ty: Id, operands: &[u32]) {
        let class = StorageClass(self.definitions[&self.type_of(pointer)].word(2));
        let subject = format!("{} of {}", it.op().name(), class.name());
        if matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer) {
            self.note_non_uniform(&subject, pointer);
        }
        let mask = MemoryAccess(operands.first().copied().unwrap_or(0));
        let mut rest = operands.iter().skip(1);
        if mask.contains(MemoryAccess::Aligned) {
            self.occurs(format!("alignment in {subject} {}", self.type_name(ty)), format!("{:?}", rest.next()));
        }
        let scope = rest.next().map(|&scope| self.constant(scope)).unwrap_or_default();
        for bit in mask.bits().filter(|&bit| bit != MemoryAccess::Aligned) {
            self.facts.guarantees.insert(format!("{subject} is {bit:?} {scope}"));
        }
    }

    fn operation(&mut self, it: Instruction) {
        let name = match it.op() {
            Op::ExtInst if self.definitions[&it.word(3)].string(2) == "GLSL.std.450" => GlslStd450(it.word(4)).name(),
            op if matches!(op.class(), Class::Arithmetic | Class::Bit | Class::Derivative) => op.name(),
            op if matches!(op.class(), Class::Image | Class::Atomic) && op != Op::Image && op != Op::SampledImage => {
                it.operands().iter().take(1).for_each(|&handle| self.note_non_uniform(op.name(), handle));
                op.name()
            }
            _ => return,
        };
        let Some(result) = it.result() else { return };
        let precision = if self.has(result, Decoration::RelaxedPrecision) { "relaxed" } else { "full" };
        self.occurs(format!("precision of {name}"), precision.to_owned());
        if self.has(result, Decoration::NoContraction) && self.type_name(it.word(1)).contains("Float") {
            self.facts.guarantees.insert(format!("{name} is NoContraction"));
        }
    }

    fn note_non_uniform(&mut self, subject: &str, operand: Id) {
        if self.has(operand, Decoration::NonUniform) {
            self.facts.guarantees.insert(format!("{subject} is through a NonUniform operand"));
        }
    }

    fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.decorations.get(&(id, None)).is_some_and(|all| all.iter().any(|words| words[0] == decoration.0))
    }

    fn decorations_of(&self, subject: Subject) -> Set {
        let show = |words: &&[u32]| match (Decoration(words[0]), &words[1..]) {
            (decoration, _) if UNCOMPARED.contains(&decoration) => None,
            (Decoration::BuiltIn, &[built_in]) => Some(format!("BuiltIn {}", BuiltIn(built_in).name())),
            (decoration, []) => Some(decoration.name().to_owned()),
            (decoration, operands) => Some(format!("{} {operands:?}", decoration.name())),
        };
        self.decorations.get(&subject).into_iter().flatten().filter_map(show).collect()
    }

    fn type_of(&self, value: Id) -> Id {
        self.definitions[&value].word(1)
    }

    fn type_name(&self, ty: Id) -> String {
        let definition = self.definitions[&ty];
        let name = definition.op().name().trim_start_matches("OpType");
        match definition.op() {
            Op::TypeVector | Op::TypeMatrix | Op::TypeImage | Op::TypeSampledImage => {
                format!("{name}<{} {:?}>", self.type_name(definition.word(2)), definition.words_from(3))
            }
            Op::TypeInt | Op::TypeFloat => format!("{name}{:?}", definition.words_from(2)),
            _ => name.to_owned(),
        }
    }

    /// A scalar's value or default; for an expression, only that it is one.
    fn constant(&self, id: Id) -> String {
        let definition = self.definitions[&id];
        match (definition.op(), definition.words_from(3)) {
            (Op::Constant | Op::SpecConstant, [word]) => word.to_string(),
            (Op::Constant | Op::SpecConstant, words) => format!("{words:?}"),
            (op, _) => op.name().to_owned(),
        }
    }
}
