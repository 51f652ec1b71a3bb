//! Replaces `SPV_AMD_shader_trinary_minmax`, `SPV_AMD_shader_ballot` and `SPV_AMD_gcn_shader` by standard instructions.

use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id, Ids, Module, TypeId};
use shadewright_spirv::{
    AmdGcnShader, AmdShaderBallot, AmdTrinaryMinMax, BuiltIn, Capability, ExtInstSet, GlslStd450, Op, Scope, Version,
};

const SETS: [ExtInstSet; 3] = [ExtInstSet::AmdTrinaryMinMax, ExtInstSet::AmdShaderBallot, ExtInstSet::AmdGcnShader];

/// The instruction that takes the same operands, and the capability that it needs.
fn standard_group_operation(op: Op) -> Option<(Op, Capability)> {
    let arithmetic = |op| Some((op, Capability::GroupNonUniformArithmetic));
    match op {
        Op::GroupIAdd | Op::GroupIAddNonUniformAMD => arithmetic(Op::GroupNonUniformIAdd),
        Op::GroupFAdd | Op::GroupFAddNonUniformAMD => arithmetic(Op::GroupNonUniformFAdd),
        Op::GroupFMin | Op::GroupFMinNonUniformAMD => arithmetic(Op::GroupNonUniformFMin),
        Op::GroupUMin | Op::GroupUMinNonUniformAMD => arithmetic(Op::GroupNonUniformUMin),
        Op::GroupSMin | Op::GroupSMinNonUniformAMD => arithmetic(Op::GroupNonUniformSMin),
        Op::GroupFMax | Op::GroupFMaxNonUniformAMD => arithmetic(Op::GroupNonUniformFMax),
        Op::GroupUMax | Op::GroupUMaxNonUniformAMD => arithmetic(Op::GroupNonUniformUMax),
        Op::GroupSMax | Op::GroupSMaxNonUniformAMD => arithmetic(Op::GroupNonUniformSMax),
        Op::GroupAll => Some((Op::GroupNonUniformAll, Capability::GroupNonUniformVote)),
        Op::GroupAny => Some((Op::GroupNonUniformAny, Capability::GroupNonUniformVote)),
        Op::GroupBroadcast => Some((Op::GroupNonUniformShuffle, Capability::GroupNonUniformShuffle)),
        _ => None,
    }
}

pub fn replace_amd_extensions(module: &mut Module) {
    let is_replaced = |name: &str| SETS.iter().any(|set| set.name() == name);
    let mut declared = module.extensions.iter().copied().chain(module.imports.iter().map(|import| import.id));
    if !declared.any(|id| is_replaced(&module.string(id, 0))) {
        return;
    }
    module.version = module.version.max(Version::V1_3);
    module.rewrite_code(|cursor, id| {
        if let Some((op, capability)) = standard_group_operation(cursor[id].op) {
            cursor.require(capability);
            cursor[id].op = op;
        }
        let Some(extended) = cursor.extended(id).filter(|extended| SETS.contains(&extended.set)) else {
            return cursor.keep(id);
        };
        let (number, ty) = (extended.number, cursor[id].ty);
        let arguments: Ids = extended.arguments.iter().map(|&argument| cursor.resolve(argument)).collect();
        let value = match extended.set {
            ExtInstSet::AmdTrinaryMinMax => trinary(cursor, AmdTrinaryMinMax(number), ty, &arguments),
            ExtInstSet::AmdShaderBallot => ballot(cursor, AmdShaderBallot(number), ty, &arguments),
            _ => gcn(cursor, AmdGcnShader(number), ty, &arguments),
        };
        cursor.copy_annotations(id, value);
        cursor.replace(id, value);
    });
    module.retain_extensions(|name| !is_replaced(name));
    module.imports.retain(|import| import.set.is_none_or(|set| !SETS.contains(&set)));
    module.retain_capabilities(|capability| capability != Capability::Groups);
    module.complete_interfaces();
}

fn trinary(cursor: &mut Cursor, instruction: AmdTrinaryMinMax, ty: TypeId, arguments: &[Id]) -> Id {
    use {AmdTrinaryMinMax as T, GlslStd450 as G};
    let [min, max] = match instruction {
        T::FMin3AMD | T::FMax3AMD | T::FMid3AMD => [G::FMin, G::FMax],
        T::UMin3AMD | T::UMax3AMD | T::UMid3AMD => [G::UMin, G::UMax],
        _ => [G::SMin, G::SMax],
    };
    let (mut apply, [x, y, z]) =
        (|function, a, b| cursor.glsl(function, ty, [a, b]), [0, 1, 2].map(|at| arguments[at]));
    let (outer, first, second) = match instruction {
        T::FMin3AMD | T::UMin3AMD | T::SMin3AMD => (min, apply(min, x, y), z),
        T::FMax3AMD | T::UMax3AMD | T::SMax3AMD => (max, apply(max, x, y), z),
        _ => {
            let (low, high) = (apply(min, x, y), apply(max, x, y));
            (max, low, apply(min, high, z))
        }
    };
    apply(outer, first, second)
}

fn built_in(cursor: &mut Cursor, built_in: BuiltIn, count: u32) -> Id {
    let ty = cursor.vector_type(Scalar::U32, count);
    let variable = cursor.built_in_input(built_in, ty);
    let value = cursor.load(variable);
    cursor.convert(Op::Bitcast, value, Scalar::U32)
}

fn ballot(cursor: &mut Cursor, instruction: AmdShaderBallot, ty: TypeId, arguments: &[Id]) -> Id {
    cursor.require(Capability::GroupNonUniformBallot);
    if instruction == AmdShaderBallot::MbcntAMD {
        let (below, pair) = (built_in(cursor, BuiltIn::SubgroupLtMask, 4), cursor.vector_type(Scalar::U32, 2));
        let (below, mask) = (
            cursor.emit(Op::VectorShuffle, pair, (below, below, 0, 1)),
            super::resize(cursor, arguments[0], Scalar::U64),
        );
        let mask = cursor.emit(Op::Bitcast, pair, mask);
        let bits = cursor.binary(Op::BitwiseAnd, below, mask);
        let counts = cursor.unary(Op::BitCount, bits);
        let halves = [0, 1].map(|index| cursor.extract(counts, &[index]));
        return cursor.emit(Op::IAdd, ty, halves);
    }
    let lane = built_in(cursor, BuiltIn::SubgroupLocalInvocationId, 1);
    let source = match instruction {
        AmdShaderBallot::WriteInvocationAMD => {
            let is_written = cursor.compare(Op::IEqual, lane, arguments[2]);
            return cursor.select(is_written, arguments[1], arguments[0]);
        }
        AmdShaderBallot::SwizzleInvocationsAMD => {
            let three = cursor.word(3);
            let in_quad = cursor.binary(Op::BitwiseAnd, lane, three);
            let quad = cursor.binary(Op::BitwiseXor, lane, in_quad);
            let offset = cursor.emit(
                Op::VectorExtractDynamic,
                cursor.member_type(cursor[arguments[1]].ty, 0),
                [arguments[1], in_quad],
            );
            cursor.binary(Op::IAdd, quad, offset)
        }
        _ => {
            // The three masks apply within each 32 lanes.
            let ([and, or, xor], upper_bits) =
                ([0, 1, 2].map(|index| cursor.extract(arguments[1], &[index])), cursor.word(!31));
            let steps = [
                (Op::BitwiseAnd, cursor.binary(Op::BitwiseOr, upper_bits, and)),
                (Op::BitwiseOr, or),
                (Op::BitwiseXor, xor),
            ];
            steps.into_iter().fold(lane, |lane, (op, mask)| cursor.binary(op, lane, mask))
        }
    };
    // A lane that is not active gives zero.
    cursor.require(Capability::GroupNonUniformShuffle);
    let (subgroup, yes, lanes) =
        (cursor.word(Scope::Subgroup.into()), cursor.boolean(true), cursor.vector_type(Scalar::U32, 4));
    let active = cursor.emit(Op::GroupNonUniformBallot, lanes, [subgroup, yes]);
    let is_active = cursor.emit(Op::GroupNonUniformBallotBitExtract, cursor[yes].ty, [subgroup, active, source]);
    let (value, zero) =
        (cursor.emit(Op::GroupNonUniformShuffle, ty, [subgroup, arguments[0], source]), cursor.zero(ty));
    cursor.select(is_active, value, zero)
}

/// The face of a cube that a direction meets is that of its longest axis. Ties go to z, and then to y.
fn gcn(cursor: &mut Cursor, instruction: AmdGcnShader, ty: TypeId, arguments: &[Id]) -> Id {
    let Some(&direction) = arguments.first() else {
        cursor.require(Capability::ShaderClockKHR);
        let subgroup = cursor.word(Scope::Subgroup.into());
        return cursor.emit(Op::ReadClockKHR, ty, subgroup);
    };
    let axes @ [x, _, z] = [0, 1, 2].map(|axis| cursor.extract(direction, &[axis]));
    let float = cursor[x].ty;
    let zero = cursor.zero(float);
    let [x_size, y_size, z_size] = axes.map(|axis| cursor.glsl(GlslStd450::FAbs, float, axis));
    let is_negative = axes.map(|axis| cursor.compare(Op::FOrdLessThan, axis, zero));
    let in_plane = cursor.glsl(GlslStd450::FMax, float, [x_size, y_size]);
    let is_z = cursor.compare(Op::FOrdGreaterThanEqual, z_size, in_plane);
    let is_y = cursor.compare(Op::FOrdGreaterThanEqual, y_size, x_size);
    // The faces are in the order +x, -x, +y, -y, +z, -z.
    let by_face = |cursor: &mut Cursor, values: [Id; 6]| {
        let [on_x, on_y, on_z] =
            [0, 1, 2].map(|axis| cursor.select(is_negative[axis], values[2 * axis + 1], values[2 * axis]));
        let otherwise = cursor.select(is_y, on_y, on_x);
        cursor.select(is_z, on_z, otherwise)
    };
    if instruction == AmdGcnShader::CubeFaceIndexAMD {
        let faces = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|face| cursor.splat(float, face));
        return by_face(cursor, faces);
    }
    let [minus_x, minus_y, minus_z] = axes.map(|axis| cursor.unary(Op::FNegate, axis));
    let across = by_face(cursor, [minus_z, z, x, x, x, minus_x]);
    let down = by_face(cursor, [minus_y, minus_y, z, minus_z, minus_y, minus_y]);
    let (longest, half) = (cursor.glsl(GlslStd450::FMax, float, [z_size, in_plane]), cursor.splat(float, 0.5));
    let (scale, place) =
        (cursor.binary(Op::FDiv, half, longest), cursor.emit(Op::CompositeConstruct, ty, [across, down]));
    let (scaled, centre) = (cursor.binary(Op::VectorTimesScalar, place, scale), cursor.splat(ty, 0.5));
    cursor.binary(Op::FAdd, scaled, centre)
}
