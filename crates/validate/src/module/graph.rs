//! Dataflow graphs (`SPV_ARM_graph`).

use rustc_hash::FxHashSet;
use shadewright_spirv::{Id, Op, StorageClass, string_bytes, string_words};

use super::uses::is_non_semantic;
use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::I32;

/// The inputs or outputs of the current graph, and the indexes that it has used.
#[derive(Default)]
struct Ports<'c> {
    types: &'c [Id],
    whole: FxHashSet<u64>,
    in_part: FxHashSet<u64>,
    elements: FxHashSet<(u64, u64)>,
}

pub fn check(context: &Context) -> Result {
    let (mut inputs, mut outputs, mut previous) = (Ports::default(), Ports::default(), Op::Nop);
    let (mut names, mut constants) = (FxHashSet::default(), FxHashSet::default());
    for at in context
        .each_record(0..context.records.len())
        .filter(|at| !matches!(at.op(), Op::Line | Op::NoLine) && !is_non_semantic(at))
    {
        let op = at.op();
        ensure!(
            at,
            previous != Op::GraphSetOutputARM || matches!(op, Op::GraphSetOutputARM | Op::GraphEndARM),
            "a graph's outputs must come last"
        );
        match op {
            Op::TypeGraphARM => {
                ensure!(at, at.len() - 3 > at.word(2) as usize, "a graph has its inputs, and at least one output");
                let stray = at
                    .instruction
                    .words_from(3)
                    .iter()
                    .find(|&&id| at.without_array(at.ty(id)).op != Op::TypeTensorARM);
                stray.map_or(Ok(()), |id| fail!(at, "%{id} must be a tensor, or an array of tensors"))?;
            }
            Op::GraphConstantARM => {
                at.result_is_a(Op::TypeTensorARM)?;
                ensure!(at, constants.insert(at.word(3)), "another graph constant has the number {}", at.word(3));
            }
            Op::GraphEntryPointARM => {
                ensure!(
                    at,
                    names.insert(string_bytes(at.instruction.words_from(2))),
                    "another graph entry point has this name"
                );
                entry_point(&at)?;
            }
            Op::GraphARM => {
                let ty = context.def(at.result_is_a(Op::TypeGraphARM)?.id);
                let (first, second) = ty.words_from(3).split_at(ty.word(2) as usize);
                (inputs, outputs) =
                    (Ports { types: first, ..Ports::default() }, Ports { types: second, ..Ports::default() });
            }
            Op::GraphInputARM => {
                ensure!(at, matches!(previous, Op::GraphARM | Op::GraphInputARM), "a graph's inputs must come first");
                inputs.take(&at, 3, at.word(1), "OpGraphInputARM-09931")?;
            }
            Op::GraphSetOutputARM => outputs.take(&at, 2, at.operand(1).id, "OpGraphSetOutputARM-09932")?,
            Op::GraphEndARM => ensure!(at, previous == Op::GraphSetOutputARM, "a graph must set an output"),
            _ => {}
        }
        previous = op;
    }
    ensure!(context, !names.is_empty(), "the GraphARM capability needs an OpGraphEntryPointARM");
    Ok(())
}

fn entry_point(at: &Cursor) -> Result {
    let types = at.def(at.expect_def(1, Op::GraphARM)?.word(1)).words_from(3);
    let interface = at.instruction.words_from(2 + string_words(at.instruction.words_from(2)).unwrap_or(0));
    ensure!(
        at,
        interface.len() == types.len(),
        "the graph has {} inputs and outputs, but {} are listed",
        types.len(),
        interface.len()
    );
    for (&id, &ty) in interface.iter().zip(types) {
        let fits = at.is_variable(id)
            && at.type_of(id).points_into(&[StorageClass::UniformConstant])
            && at.pointee(id).id == ty;
        ensure!(at, fits, "%{id} must be a UniformConstant variable of type %{ty}");
    }
    Ok(())
}

impl Ports<'_> {
    /// The port's index is word `index`, and an element's may follow; the value has type `ty`.
    fn take(&mut self, at: &Cursor, index: usize, ty: Id, vuid: &str) -> Result {
        for index in index..at.len() {
            at.expect(index, I32)?;
            vulkan!(at, vuid, at.is_constant(at.word(index)), "{} must be a constant", at.named(index));
        }
        let Some(port) = at.constant(at.word(index)) else { return Ok(()) };
        let Some(declared) = self.types.get(port as usize).map(|&id| at.ty(id)) else {
            fail!(at, "the graph has no port {port}")
        };
        let is_new = if at.len() == index + 1 {
            ensure!(at, declared.id == ty, "port {port} has type %{}", declared.id);
            self.whole.insert(port) && !self.in_part.contains(&port)
        } else {
            let element = at.constant(at.word(index + 1));
            ensure!(at, declared.is_array() && declared.element == ty, "port {port} is not an array of %{ty}");
            ensure!(
                at,
                declared.count == 0 || element.is_none_or(|element| element < declared.count.into()),
                "port {port} has only {} elements",
                declared.count
            );
            self.in_part.insert(port);
            !self.whole.contains(&port) && element.is_none_or(|element| self.elements.insert((port, element)))
        };
        ensure!(at, is_new, "port {port} is used twice");
        Ok(())
    }
}
