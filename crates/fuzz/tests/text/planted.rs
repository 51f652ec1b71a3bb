//! Campaigns against our optimiser with a fault planted in front of it, in code that the original lacks.

use shadewright_fuzz::{Corpus, Own, Target};
use shadewright_spirv::{Op, StorageClass};

use crate::*;

/// An opcode and its operands.
type Instruction = (Op, Vec<u32>);

struct Planted(&'static str, fn(&mut Vec<Instruction>));

impl Target for Planted {
    fn optimize(&self, words: &[u32]) -> std::result::Result<Vec<u32>, String> {
        let (mut instructions, mut rest) = (Vec::new(), &words[5..]);
        while let Some(instruction) = rest.first().and_then(|&first| rest.split_off(..first as usize >> 16)) {
            instructions.push((Op(instruction[0] as u16), instruction[1..].to_vec()));
        }
        self.1(&mut instructions);
        let encode = |(op, operands): Instruction| {
            [(operands.len() as u32 + 1) << 16 | u32::from(op.0)].into_iter().chain(operands)
        };
        Own.optimize(&words[..5].iter().copied().chain(instructions.into_iter().flat_map(encode)).collect::<Vec<_>>())
    }
}

fn each(module: &mut [Instruction], op: Op, change: impl Fn(&mut Instruction)) {
    module.iter_mut().filter(|it| it.0 == op).for_each(change);
}

fn results(module: &[Instruction], op: Op, at: usize, wanted: impl Fn(&[u32]) -> bool) -> Vec<u32> {
    module.iter().filter(|it| it.0 == op && wanted(&it.1)).map(|it| it.1[at]).collect()
}

/// Forgets the stores to the parts of local variables of one kind of type.
fn lose_stores(module: &mut Vec<Instruction>, kind: Op) {
    let types = results(module, kind, 0, |_| true);
    let pointers =
        results(module, Op::TypePointer, 0, |it| it[1] == StorageClass::Function.0 && types.contains(&it[2]));
    let variables = results(module, Op::Variable, 1, |it| pointers.contains(&it[0]));
    let parts = results(module, Op::AccessChain, 1, |it| variables.contains(&it[2]));
    module.retain(|it| it.0 != Op::Store || !parts.contains(&it.1[0]));
}

fn lose_stores_before_barriers(module: &mut Vec<Instruction>) {
    let mut is_before_barrier = false;
    module.reverse();
    module.retain(|&(op, _)| {
        is_before_barrier = op == Op::ControlBarrier || (is_before_barrier && op != Op::Label);
        !(is_before_barrier && op == Op::Store)
    });
    module.reverse();
}

fn swap_arguments(module: &mut [Instruction]) {
    let types = results(module, Op::TypeFunction, 0, |it| it.len() >= 4 && it[2] == it[3]);
    let functions = results(module, Op::Function, 1, |it| types.contains(&it[3]));
    module
        .iter_mut()
        .filter(|it| it.0 == Op::FunctionCall && functions.contains(&it.1[2]))
        .for_each(|it| it.1.swap(3, 4));
}

const FAULTS: [Planted; 10] = [
    Planted("case labels are off", |module| {
        each(module, Op::Switch, |it| it.1[2..].iter_mut().step_by(2).for_each(|label| *label += 1))
    }),
    Planted("a float comparison is reversed", |module| each(module, Op::FOrdGreaterThan, |it| it.1.swap(2, 3))),
    Planted("^ becomes &", |module| each(module, Op::BitwiseXor, |it| it.0 = Op::BitwiseAnd)),
    Planted("/ becomes %", |module| each(module, Op::SDiv, |it| it.0 = Op::SRem)),
    Planted("! is dropped", |module| each(module, Op::LogicalNot, |it| it.0 = Op::CopyObject)),
    Planted("a select picks the other value", |module| each(module, Op::Select, |it| it.1.swap(3, 4))),
    Planted("two arguments change places", |module| swap_arguments(module)),
    Planted("stores before a barrier are lost", lose_stores_before_barriers),
    Planted("stores to members are lost", |module| lose_stores(module, Op::TypeStruct)),
    Planted("stores to components are lost", |module| lose_stores(module, Op::TypeVector)),
];

#[test]
fn each_planted_fault_is_found_and_reduced() {
    let subjects = [subject(SHADERS[0], None).unwrap()];
    let (corpus, Code::Text(original)) = (Corpus::new(&subjects), &subjects[0].code) else { unreachable!() };
    let module = original.compile().unwrap();
    for fault in FAULTS {
        assert_eq!(fault.optimize(&module), Own.optimize(&module), "{}: it shows in the original", fault.0);
        let mut variants = (0..2000).map(|seed| corpus.variant(seed).unwrap());
        let suspect = variants.find_map(|it| {
            let failure = it.attempt(&fault).filter(|failure| failure.kind == "wrong result")?;
            Some(it.investigate(failure, &fault))
        });
        let entry = suspect.unwrap_or_else(|| panic!("{}: not found", fault.0)).reduce(&fault).entry;
        let lines = entry.reduced.lines().count();
        println!("{}: seed {}, {}, {lines} lines", fault.0, entry.seed, entry.signature);
        assert!(lines <= 25, "{}", entry.reduced);
    }
}
