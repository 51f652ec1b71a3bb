//! Non-semantic sets that describe a module to its runtime: clspv's reflection, and Arm's graph names.

use shadewright_spirv::{ClspvReflection as R, ExtInstSet, GraphDebugInfo as G, Op, string_bytes};

use super::version;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::stages::Stages;
use crate::type_set::*;

const LATEST_CLSPV: u32 = 7;

/// The last instruction that each version of the set has. A version only ever adds instructions at the end.
const CLSPV_VERSIONS: [R; 7] = [
    R::PropertyRequiredWorkgroupSize,
    R::SpecConstantSubgroupMaxSize,
    R::ImageArgumentInfoChannelDataTypeUniform,
    R::ArgumentUniformTexelBuffer,
    R::PrintfBufferPointerPushConstant,
    R::NormalizedSamplerMaskPushConstant,
    R::WorkgroupVariableSize,
];

fn is_instruction(at: &Cursor, index: usize, number: u32) -> Result {
    let def = at.def(at.word(index));
    let name = at.decoder.set(at.word(3)).and_then(|set| set.instruction(number)).map_or("", |row| row.name());
    ensure!(
        at,
        def.op() == Op::ExtInst && def.word(3) == at.word(3) && def.word(4) == number,
        "{} must be a {name} of the same import",
        at.named(index)
    );
    Ok(())
}

fn literal(at: &Cursor, index: usize) -> Result {
    at.expect_def(index, Op::Constant).and(at.expect(index, U32)).map(drop)
}

pub fn clspv(at: &Cursor, number: u32) -> Result {
    let import = at.at_def(at.word(3));
    let Some(version) = version(at, at.word(3)).filter(|it| (1..=LATEST_CLSPV).contains(it)) else {
        fail!(import, "the name does not end with a known version")
    };
    at.result_is_a(Op::TypeVoid)?;
    let instruction = R(number);
    ensure!(
        at,
        instruction <= CLSPV_VERSIONS[version as usize - 1] || instruction.row().is_none(),
        "version {version} of the set has no {instruction}"
    );
    for index in 5..at.len() {
        match at.operand_name(index) {
            "Kernel" if instruction == R::Kernel => kernel(at, version)?,
            "Kernel" | "Decl" => is_instruction(at, index, R::Kernel.0)?,
            "ArgInfo" => is_instruction(at, index, R::ArgumentInfo.0)?,
            "Name" | "Type Name" | "Attributes" | "Data" | "FormatString" => _ = at.expect_def(index, Op::String)?,
            "Variable" | "" => {}
            _ => literal(at, index)?,
        }
    }
    Ok(())
}

fn kernel(at: &Cursor, version: u32) -> Result {
    let (function, name) = (at.word(5), string_bytes(at.expect_def(6, Op::String)?.words_from(2)));
    ensure!(
        at,
        at.entries.get(&function).is_some_and(|entry| entry.stages == Stages::COMPUTE),
        "%{function} must be a GLCompute entry point"
    );
    ensure!(
        at,
        at.entry_points.iter().any(|entry| entry.function == function && entry.name == name),
        "the name must be that of the entry point"
    );
    ensure!(at, version >= 5 || at.len() == 7, "before version 5, a Kernel has two operands");
    Ok(())
}

pub fn graph(at: &Cursor, number: u32) -> Result {
    if ExtInstSet::GraphDebugInfo.instruction(number).is_none() {
        return Ok(());
    }
    at.result_is_a(Op::TypeVoid)?;
    at.expect_def(6, Op::String)?;
    match G(number) {
        G::DebugGraph => _ = at.expect_def(5, Op::GraphARM)?,
        G::DebugOperation => {
            is_instruction(at, 5, G::DebugGraph.0)?;
            let graph = at.def(at.def(at.word(5)).word(5)).offset();
            let end = at.graph_ends.get(at.graph_ends.partition_point(|&end| end < graph)).copied().unwrap_or(0);
            for &id in at.instruction.words_from(7) {
                let is_inside = at.op_of(id) == Op::GraphConstantARM || (graph + 1..end).contains(&at.def(id).offset());
                ensure!(at, is_inside, "%{id} is not in the graph");
            }
        }
        _ => {
            let ty = at.operand(5);
            ensure!(
                at,
                at.without_array(ty).op == Op::TypeTensorARM || ty.op == Op::TypeStruct,
                "%{} must be a tensor, or a composite of tensors",
                at.word(5)
            );
            ensure!(
                at,
                (at.len() > 7) == (ty.op != Op::TypeTensorARM),
                "Index is needed for a composite of tensors, and only for that"
            );
            (7..at.len()).try_for_each(|index| literal(at, index))?;
        }
    }
    Ok(())
}
