//! The operations that are a small function which the text adds.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Module, TypeId};
use shadewright_spirv::{GlslStd450 as G, GroupOperation, Op};

use crate::helpers::{self, Key};
use crate::language::Printer;
use crate::types;

/// In the texts, `$R` is the type of the result and `$A` that of the first operand. `$U`, `$I` and `$F` have as many
/// components as that, of `uint`, `int` and `float`. `$L` is the function that gives the mask of the lanes below one.
/// None has `?:` on vectors, which FXC and HLSL 2021 spell differently.
pub struct Function {
    name: &'static str,
    parameters: &'static str,
    body: &'static str,
}

/// The high half of an unsigned product, from the products of 16-bit halves.
macro_rules! high_half {
    () => {
        "$U lower = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
$U upper = (a & 0xffffu) * (b >> 16u) + (lower & 0xffffu);
$U high = (a >> 16u) * (b >> 16u) + (lower >> 16u) + (upper >> 16u);\n"
    };
}

/// The lanes of a ballot that a count takes in.
macro_rules! count_lanes {
    ($limit:literal) => {
        concat!(
            "uint4 counts = countbits(ballot & $L(",
            $limit,
            "));\nreturn counts.x + counts.y + counts.z + counts.w;"
        )
    };
}

#[rustfmt::skip]
pub fn find(module: &Module, id: Id) -> Option<Function> {
    let extended = module.glsl_instruction(id);
    let first = extended.map_or(module.argument(id, 0), |(_, operands)| operands.first().copied().unwrap_or_default());
    let width = module.shape(module[first].ty).map_or(32, |it| it.scalar.width());
    let (name, parameters, body) = match (module[id].op, extended.map(|(function, _)| function), width) {
        (Op::BitFieldInsert, _, 32) => ("insert_bits", "$U base, $U bits, uint offset, uint count",
            "uint mask = count == 32u ? ~0u : ((1u << count) - 1u) << offset;\nreturn $R((base & ~mask) | ((bits << offset) & mask));"),
        (Op::BitFieldUExtract, _, 32) => ("extract_bits", "$U base, uint offset, uint count",
            "return $R((base >> offset) & (count == 32u ? ~0u : (1u << count) - 1u));"),
        (Op::BitFieldSExtract, _, 32) => ("extract_signed_bits", "$U base, uint offset, uint count",
            "return count == 0u ? ($R)0 : $R($I(base << (32u - offset - count)) >> int(32u - count));"),
        (Op::IAddCarry, _, 32..) => ("add_with_carry", "$A a, $A b", "$R both = {a + b, $A(a + b < a)};\nreturn both;"),
        (Op::ISubBorrow, _, 32..) => ("subtract_with_borrow", "$A a, $A b", "$R both = {a - b, $A(a < b)};\nreturn both;"),
        (Op::UMulExtended, _, 32) => ("multiply_wide", "$U a, $U b", concat!(high_half!(), "$R both = {a * b, high};\nreturn both;")),
        (Op::SMulExtended, _, 32) => ("multiply_wide_signed", "$U a, $U b",
            concat!(high_half!(), "$R both = {$A(a * b), $A(high - (a >> 31u) * b - (b >> 31u) * a)};\nreturn both;")),
        (Op::FwidthFine, ..) => ("fwidth_fine", "$A value", "return abs(ddx_fine(value)) + abs(ddy_fine(value));"),
        (Op::Dot, ..) => ("dot", "$A a, $A b", match module.vector_size(module[first].ty)? {
            2 => "return a.x * b.x + a.y * b.y;",
            3 => "return a.x * b.x + a.y * b.y + a.z * b.z;",
            _ => "return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;",
        }),
        // HLSL's own loses the sign.
        (_, Some(G::FrexpStruct), ..=32) => ("split_exponent", "$F value", "$U bits = asuint(value), is_number = $U(value != 0.0f);
$F fraction = asfloat((bits & 0x80000000u) | ((bits & 0x7fffffu) | 0x3f000000u) * is_number);
$R both = {$A(fraction), ($I((bits >> 23u) & 0xffu) - 126) * $I(is_number)};\nreturn both;"),
        // HLSL's own gives zero where the product is zero.
        (_, Some(G::FaceForward), ..=32) => ("face_forward", "$A normal, $A incident, $A reference",
            "return dot(reference, incident) < 0 ? normal : -normal;"),
        (_, Some(G::FMix), 64) => ("mix", "$A a, $A b, $A weight", "return a * (1.0L - weight) + b * weight;"),
        (_, Some(G::Step), 64) => ("step", "$A edge, $A value", "return $A(value >= edge);"),
        (_, Some(G::PackUnorm4x8), _) => ("pack_unorm4x8", "float4 value",
            "uint4 bytes = uint4(round(saturate(value) * 255.0f));\nreturn bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);"),
        (_, Some(G::PackSnorm4x8), _) => ("pack_snorm4x8", "float4 value", "uint4 bytes = uint4(int4(round(clamp(value, -1.0f, 1.0f) * 127.0f))) & 0xffu;
return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);"),
        (_, Some(G::PackUnorm2x16), _) => ("pack_unorm2x16", "float2 value",
            "uint2 halves = uint2(round(saturate(value) * 65535.0f));\nreturn halves.x | (halves.y << 16u);"),
        (_, Some(G::PackSnorm2x16), _) => ("pack_snorm2x16", "float2 value",
            "uint2 halves = uint2(int2(round(clamp(value, -1.0f, 1.0f) * 32767.0f))) & 0xffffu;\nreturn halves.x | (halves.y << 16u);"),
        (_, Some(G::PackHalf2x16), _) => ("pack_half2x16", "float2 value", "uint2 halves = f32tof16(value);\nreturn halves.x | (halves.y << 16u);"),
        (_, Some(G::UnpackUnorm4x8), _) => ("unpack_unorm4x8", "uint bits",
            "return float4(uint4(bits, bits >> 8u, bits >> 16u, bits >> 24u) & 0xffu) / 255.0f;"),
        (_, Some(G::UnpackSnorm4x8), _) => ("unpack_snorm4x8", "uint bits",
            "return max(float4(int4(bits << 24u, bits << 16u, bits << 8u, bits) >> 24) / 127.0f, -1.0f);"),
        (_, Some(G::UnpackUnorm2x16), _) => ("unpack_unorm2x16", "uint bits", "return float2(bits & 0xffffu, bits >> 16u) / 65535.0f;"),
        (_, Some(G::UnpackSnorm2x16), _) => ("unpack_snorm2x16", "uint bits", "return max(float2(int2(bits << 16u, bits) >> 16) / 32767.0f, -1.0f);"),
        (_, Some(G::UnpackHalf2x16), _) => ("unpack_half2x16", "uint bits", "return f16tof32(uint2(bits & 0xffffu, bits >> 16u));"),
        (_, Some(G::PackDouble2x32), _) => ("pack_double2x32", "uint2 words", "return asdouble(words.x, words.y);"),
        (_, Some(G::UnpackDouble2x32), _) => ("unpack_double2x32", "double value", "uint2 words;\nasuint(value, words.x, words.y);\nreturn words;"),
        (Op::GroupNonUniformInverseBallot, ..) => ("is_in_ballot", "uint4 ballot",
            "uint lane = WaveGetLaneIndex();\nreturn bool((ballot[lane / 32u] >> (lane % 32u)) & 1u);"),
        (Op::GroupNonUniformBallotBitExtract, ..) => ("ballot_bit", "uint4 ballot, uint lane", "return bool((ballot[lane / 32u] >> (lane % 32u)) & 1u);"),
        (Op::GroupNonUniformBallotFindLSB, ..) => ("first_in_ballot", "uint4 ballot",
            "uint4 lanes = firstbitlow(ballot) | uint4(0u, 32u, 64u, 96u);\nreturn min(min(lanes.x, lanes.y), min(lanes.z, lanes.w));"),
        (Op::GroupNonUniformBallotFindMSB, ..) => ("last_in_ballot", "uint4 ballot",
            "int4 lanes = int4(firstbithigh(ballot & $L(WaveGetLaneCount())) | uint4(0u, 32u, 64u, 96u));
return max(max(lanes.x, lanes.y), max(lanes.z, lanes.w));"),
        (Op::GroupNonUniformBallotBitCount, ..) => match module.group_instruction(id).operation? {
            GroupOperation::Reduce => ("count_ballot", "uint4 ballot", count_lanes!("WaveGetLaneCount()")),
            GroupOperation::InclusiveScan => ("count_ballot_to_here", "uint4 ballot", count_lanes!("WaveGetLaneIndex() + 1u")),
            _ => ("count_ballot_below", "uint4 ballot", count_lanes!("WaveGetLaneIndex()")),
        },
        _ => return None,
    };
    Some(Function { name, parameters, body })
}

pub fn write_lanes_below(printer: &mut Printer) {
    helpers::write_name(
        printer,
        Key::new("lanes_below", TypeId::NONE),
        |_| "lanes_below".into(),
        |printer, name| {
            write!(printer, "uint4 {name}(uint lane)");
            let counts = "uint4 counts = lane - min(lane, uint4(0u, 32u, 64u, 96u));";
            helpers::body(printer, &format!("{counts}\nreturn select(counts >= 32u, ~0u, (1u << counts) - 1u);"));
        },
    );
}

/// Writes the call for `id`. False if it has no function here.
pub fn call(printer: &mut Printer, id: Id) -> bool {
    let module = printer.module;
    let Some(function) = find(module, id) else { return false };
    let operands = printer.operands(id);
    let Some(own) = module.shape(module[operands[0]].ty) else { return false };
    let key = Key::new(function.name, module[id].ty).with([module[operands[0]].ty.index() as u32, 0, 0]);
    let wanted = |printer: &mut Printer| match function.parameters.contains('$') {
        true => format!("{}_{}", function.name, types::shape_text(printer, own)),
        false => function.name.into(),
    };
    helpers::write_name(printer, key, wanted, |printer, name| {
        let definition = printer.capture(|printer| {
            write!(printer, "$R {name}({})", function.parameters);
            helpers::body(printer, function.body);
        });
        let mut pieces = definition.split('$');
        printer.push(pieces.next().unwrap_or_default());
        for (mark, rest) in pieces.filter_map(|piece| piece.split_at_checked(1)) {
            match mark {
                "R" => types::name(printer, module[id].ty),
                "L" => write_lanes_below(printer),
                "U" => types::shape(printer, Shape { scalar: Scalar::U32, ..own }),
                "I" => types::shape(printer, Shape { scalar: Scalar::I32, ..own }),
                "F" => types::shape(printer, Shape { scalar: Scalar::F32, ..own }),
                _ => types::shape(printer, own),
            }
            printer.push(rest);
        }
    });
    printer.push("(");
    printer.arguments(operands);
    printer.push(")");
    true
}
