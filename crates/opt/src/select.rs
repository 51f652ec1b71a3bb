//! If-conversion: an `if` whose arms only compute a few values becomes `OpSelect`s.

use shadewright_eval::Scalar;
use shadewright_ir::{Block, BlockId, Construct, Edge, Effect, Function, Id, Ids, Marks, Module};
use shadewright_spirv::{Class, GlslStd450, Op, SelectionControl, StorageClass};

use crate::control;
use crate::facts::{Memory, is_chain};
use crate::pipeline::Context;

/// What may run needlessly to save a branch, in instructions an arm.
const MOST_SPECULATED: usize = 4;

pub fn run(context: &mut Context, function: &mut Function) -> bool {
    context.analysis.need_predecessors(function);
    let converted = function.block_ids().fold(false, |any, header| any | convert(context, function, header).is_some());
    if converted {
        context.analysis.arrange(function);
        control::tidy(context, function);
    }
    converted
}

fn convert(context: &mut Context, function: &mut Function, header: BlockId) -> Option<()> {
    let Block { construct: Construct::If, merge, control, exit, .. } = function[header] else { return None };
    let hints = SelectionControl(context.module.literal(control, 0));
    if merge.is_none() || hints.contains(SelectionControl::DontFlatten) || function[header].edges.len() != 2 {
        return None;
    }
    let arguments = |edge: &Edge| {
        let arm = &function[edge.target];
        let is_simple =
            arm.construct == Construct::None && arm.exit.is_none() && arm.parameters.is_empty() && arm.parent == header;
        match &arm.edges[..] {
            _ if edge.target == merge => Some(edge.arguments.clone()),
            [onward] if is_simple && onward.target == merge && is_cheap(context, &arm.body) => {
                Some(onward.arguments.clone())
            }
            _ => None,
        }
    };
    let (chosen, other) = (arguments(&function[header].edges[0])?, arguments(&function[header].edges[1])?);
    let module = &mut *context.module;
    let is_selectable = |&parameter: &Id| module.shape(module[parameter].ty).is_some_and(|shape| shape.columns == 1);
    if !function[merge].parameters.iter().all(is_selectable) || context.analysis.predecessors.of(merge).len() != 2 {
        return None;
    }

    let mut body = std::mem::take(&mut function[header].body);
    for arm in [0, 1].map(|index| function[header].edges[index].target).into_iter().filter(|&arm| arm != merge) {
        body.append(&mut function[arm].body);
    }
    let mut arguments = Ids::new();
    for (position, &parameter) in function[merge].parameters.iter().enumerate() {
        let (ty, mut condition) = (module[parameter].ty, module.argument(exit, 0));
        if let Some(size) = module.vector_size(ty).filter(|_| !context.facts.selects_composites) {
            let booleans = module.vector_type(Scalar::Bool, size);
            condition = module.add_at(exit, Op::CompositeConstruct, booleans, Ids::from_elem(condition, size as usize));
            body.push(condition);
        }
        let select = module.add_at(exit, Op::Select, ty, [condition, chosen[position], other[position]]);
        module[select].marks = module[parameter].marks & Marks::RELAXED_PRECISION;
        body.push(select);
        arguments.push(select);
    }
    function[header].body = body;
    function[header].dissolve();
    function[header].branch(Edge { target: merge, arguments });
    Some(())
}

fn is_cheap(context: &Context, body: &[Id]) -> bool {
    let module = &*context.module;
    let costs = |id: &&Id| !is_chain(module[**id].op) && module[**id].op != Op::CompositeExtract;
    body.len() <= 3 * MOST_SPECULATED
        && body.iter().filter(costs).count() <= MOST_SPECULATED
        && body.iter().all(|&id| is_harmless(context, id))
}

/// Whether `id` is quick, and cannot go wrong whatever its operands are.
fn is_harmless(context: &Context, id: Id) -> bool {
    let module = &*context.module;
    match module[id].op {
        Op::AccessChain | Op::InBoundsAccessChain => is_always_readable(context, id),
        Op::Load => module.effect(id) == Effect::Read && is_always_readable(context, module.argument(id, 0)),
        Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod => {
            module.index(module.argument(id, 1)).is_some_and(|divisor| divisor > 0)
        }
        Op::VectorExtractDynamic | Op::VectorInsertDynamic | Op::ConvertFToS | Op::ConvertFToU => false,
        Op::MatrixTimesMatrix => false,
        Op::ExtInst => is_quick_function(module, id),
        op => {
            let class = op.class();
            let is_arithmetic = matches!(
                class,
                Class::Arithmetic | Class::Bit | Class::RelationalLogical | Class::Conversion | Class::Composite
            );
            is_arithmetic && module.effect(id) == Effect::Pure && module.shape(module[id].ty).is_some()
        }
    }
}

fn is_quick_function(module: &Module, id: Id) -> bool {
    use GlslStd450 as G;
    const QUICK: [GlslStd450; 22] = [
        G::Round,
        G::RoundEven,
        G::Trunc,
        G::FAbs,
        G::SAbs,
        G::FSign,
        G::SSign,
        G::Floor,
        G::Ceil,
        G::Fract,
        G::FMin,
        G::UMin,
        G::SMin,
        G::FMax,
        G::UMax,
        G::SMax,
        G::FClamp,
        G::UClamp,
        G::SClamp,
        G::FMix,
        G::IMix,
        G::Step,
    ];
    module.glsl_instruction(id).is_some_and(|(instruction, _)| QUICK.contains(&instruction))
}

/// A fixed place in the push constants or the inputs, which exist whether or not any descriptor is bound.
fn is_always_readable(context: &Context, pointer: Id) -> bool {
    let module = &*context.module;
    let variable = module.root(pointer);
    let is_fixed = pointer == variable
        || module.argument(pointer, 0) == variable
            && module.arguments_from(pointer, 1).iter().all(|&index| module.is_constant(index));
    is_fixed
        && matches!(module.storage_class(variable), Some(StorageClass::PushConstant | StorageClass::Input))
        && context.facts.memory(module, variable) == Memory::Constant
}
