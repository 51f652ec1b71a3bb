//! The rules of built-in functions that their signatures do not state, so that generated calls keep them.

use shadewright_eval::Scalar;
use shadewright_spirv::Op;

use super::Writer;
use super::call::Call;

use crate::tables::{Form, Mode, Operand, Overload, Pattern, Role, Special};
use crate::types::{Family, Image, ImageShape, Type};

/// What an argument must be.
#[derive(Clone, Copy)]
enum Given {
    Text(&'static str),
    /// A variable of this type.
    Local(&'static str),
    /// A function that this declares, which must be named `callback`.
    Callback(&'static str),
}

use Given::{Callback, Local, Text};

const MATRIX_A: Given = Local("coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>");
const MATRIX_B: Given = Local("coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB>");
const HALF_COMPONENTS: Given = Text("gl_ComponentTypeFloat16NV");
const DECODER: &str = "layout(buffer_reference) buffer Encoded { float16_t at; };
float16_t callback(const in Encoded block, const in uint blocks[2], const in uint within[2]) { return block.at; }";

/// How a function's name starts, an argument's position, and what that must be. The first row that fits counts.
#[rustfmt::skip]
const ARGUMENTS: &[(&str, usize, Given)] = &[
    ("memoryBarrier",                   1, Text("gl_StorageSemanticsBuffer")),
    ("memoryBarrier",                   2, Text("gl_SemanticsAcquireRelease")),
    ("controlBarrierArrive",            0, Text("gl_ScopeWorkgroup")),
    ("controlBarrierWait",              0, Text("gl_ScopeWorkgroup")),
    ("controlBarrier",                  0, Text("gl_ScopeSubgroup")),
    ("controlBarrier",                  1, Text("gl_ScopeSubgroup")),
    ("subgroupClusteredRotate",         2, Text("4u")),
    ("subgroupClusteredRotate",         1, Text("uint(control.which)")),
    ("subgroupClustered",               1, Text("4u")),
    ("saturatedConvertEXT",             0, Local("floate4m3_t")),
    ("saturatedConvertEXT",             1, Local("float")),
    
    ("coopMatMulAddNV",                 0, Local("fcoopmatNV<16, gl_ScopeSubgroup, 16, 16>")),
    ("coopMatMulAddNV",                 1, Local("fcoopmatNV<16, gl_ScopeSubgroup, 16, 16>")),
    ("coopMatMulAdd",                   0, MATRIX_A),
    ("coopMatMulAdd",                   1, MATRIX_B),
    ("coopMatLoadNV",                   4, Text("false")),
    ("coopMatStoreNV",                  4, Text("true")),
    ("coopMatTranspose",                0, MATRIX_B),
    ("coopMatReduce",                   2, Text("1")),
    ("coopMatReduce",                   3, Callback("float16_t callback(const in float16_t a, const in float16_t b) { return a + b; }")),
    ("coopMatPerElement",               2, Callback("float16_t callback(const in uint row, const in uint column, const in float16_t a) { return -a; }")),
    ("vectorToCoopmatQCOM",             0, Local("float16_t[16]")),
    ("vectorToCoopmatQCOM",             1, MATRIX_A),
    ("coopmatToVectorQCOM",             0, MATRIX_A),
    ("coopmatToVectorQCOM",             1, Local("float16_t[16]")),
    ("bitcastQCOM",                     0, Local("float[8]")),
    ("bitcastQCOM",                     1, Local("uint[8]")),
    ("extractSubArrayQCOM",             0, Local("float[16]")),
    ("extractSubArrayQCOM",             2, Local("float[8]")),
    ("createTensor",                    0, Text("2u")),
    ("createTensorViewNV",              3, Text("1u")),
    ("coopVecMatMulAddNV",              8, HALF_COMPONENTS),
    ("coopVecMatMulAddNV",              9, Text("8u")),
    ("coopVecMatMulAddNV",             10, Text("8u")),
    ("coopVecMatMulNV",                 6, Text("8u")),
    ("coopVecMatMulNV",                 7, Text("8u")),
    ("tensorReadARM",                   1, Text("uint[2](0u, 1u)")),
    ("tensorWriteARM",                  1, Text("uint[2](0u, 1u)")),
];

/// The extensions that calls need beyond that of their row, by how their names start.
#[rustfmt::skip]
const EXTENSIONS: &[(&str, &str)] = &[
    ("coop",                 "KHR_memory_scope_semantics EXT_shader_explicit_arithmetic_types"),
    ("coopMatLoadTensor",    "NV_cooperative_matrix2 EXT_buffer_reference"),
    ("coopMatStoreTensor",   "NV_cooperative_matrix2"),
    ("coopVec",              "NV_cooperative_vector"),
    ("vectorToCoopmat",      "KHR_memory_scope_semantics EXT_shader_explicit_arithmetic_types"),
    ("controlBarrier",       "KHR_memory_scope_semantics"),
    ("saturatedConvert",     "EXT_float_e4m3"),
    ("hitObjectTraceRayMo",  "NV_ray_tracing_motion_blur"),
    ("subgroup",             "EXT_shader_subgroup_extended_types_int8 EXT_shader_subgroup_extended_types_int16"),
    ("subgroup",             "EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_float16"),
    ("packFloat",            "EXT_long_vector"),
    ("unpackFloat",          "EXT_long_vector"),
];

/// The names of the extensions that a call needs beyond that of its row, with spaces between them.
pub fn extensions(call: &Call) -> String {
    let is_plain = |(start, _): &&(&str, &str)| call.name.starts_with(start) && !call.name.contains("2x16");
    let mut names: Vec<_> = EXTENSIONS.iter().filter(is_plain).map(|&(_, names)| names).collect();
    if call.row.special == Special::Atomic {
        names.push(match call.scalar() {
            Scalar::I64 | Scalar::U64 => "EXT_shader_atomic_int64",
            scalar if scalar.is_float() && !call.is_in_essl() => "EXT_shader_atomic_float EXT_shader_atomic_float2",
            // ESSL itself can exchange the floats of an image, but not those of a buffer.
            Scalar::F32 if call.op() != Op::AtomicExchange || !call.name.starts_with("image") => {
                "EXT_shader_atomic_float EXT_shader_atomic_float2"
            }
            _ => "",
        });
    }
    if call.row.parameters().iter().any(|it| it.pattern == Pattern::Generic(Family::Matrix)) {
        names.push("KHR_cooperative_matrix");
    }
    names.join(" ")
}

/// How many arguments to give, where a parameter repeats or the last ones depend on others.
pub fn count(name: &str, row: &Overload) -> Option<usize> {
    match name {
        "sliceTensorLayoutNV" => Some(5),
        "createTensorViewNV" if row.is_variadic => Some(4),
        "setTensorLayoutClampValueNV" => Some(2),
        _ if name.starts_with("setTensor") && row.is_variadic => Some(3),
        "coopMatLoadTensorNV" => Some(usize::from(row.required) + 1),
        "debugPrintfEXT" | "abortEXT" => None,
        _ => row.is_variadic.then_some(row.required.into()),
    }
}

/// Whether a choice of types makes a call that exists.
pub fn allows(call: &Call) -> bool {
    let texel = call.image.map(|it| it.texel);
    let takes_vector = call.row.parameters().iter().any(|it| matches!(it.pattern, Pattern::Numeric(_, Form::Vec)));
    match call.row.special {
        Special::Atomic if texel.is_some() && takes_vector => call.size() != 3,
        Special::Footprint => texel == Some(Scalar::F32),
        _ => true,
    }
}

pub fn is_only_for_main(call: &Call) -> bool {
    call.row.special == Special::PatchBarrier
        || call.name.ends_with("InterlockARB")
        || call.row.special == Special::ImageProcessing
}

/// The call's statement, with those that must go with it.
pub fn surrounded(call: &Call, statement: String) -> String {
    match call.op() {
        Op::BeginInvocationInterlockEXT => statement + " endInvocationInterlockARB();",
        Op::EndInvocationInterlockEXT => format!("beginInvocationInterlockARB(); {statement}"),
        _ => statement,
    }
}

/// A format that every use of a storage image allows.
pub fn format(call: &Call, image: Image) -> &'static str {
    match image.texel {
        Scalar::I32 => "r32i",
        Scalar::U32 => "r32ui",
        Scalar::I64 => "r64i",
        Scalar::U64 => "r64ui",
        Scalar::F16 if call.size() == 2 => "rg16f",
        Scalar::F16 => "rgba16f",
        _ => "r32f",
    }
}

impl Writer {
    /// The argument at `position`, unless any expression of its type will do.
    pub(super) fn irregular_argument(&mut self, call: &Call, position: usize) -> Option<String> {
        let listed = ARGUMENTS.iter().find(|&&(start, at, _)| at == position && call.name.starts_with(start));
        match listed {
            Some(&(.., given)) => Some(self.give(given)),
            None => self.argument_by_kind(call, position),
        }
    }

    fn give(&mut self, given: Given) -> String {
        match given {
            Text(text) => text.to_owned(),
            Local(ty) => self.local(ty, None),
            Callback(declaration) => {
                self.global(format_args!("{declaration}"));
                "callback".to_owned()
            }
        }
    }

    fn argument_by_kind(&mut self, call: &Call, position: usize) -> Option<String> {
        let parameter = call.row.parameter(position);
        if let Some(storage) = self.located_storage(call, position) {
            self.global(format_args!("layout(location = 0) {storage} vec4 located{position};"));
            return Some("0".to_owned());
        }
        let is_first_constant = call.row.parameters().iter().position(|it| it.mode == Mode::Const) == Some(position);
        let given = match parameter.pattern {
            _ if is_first_constant && (call.row.special == Special::Atomic || call.op() == Op::MemoryBarrier) => {
                Text("gl_ScopeDevice")
            }
            Pattern::Generic(Family::Matrix) => {
                Local("coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>")
            }
            Pattern::Generic(Family::MatrixNV) => Local("fcoopmatNV<16, gl_ScopeSubgroup, 16, 16>"),
            Pattern::Generic(Family::CooperativeVector) => Local("coopvecNV<float16_t, 8>"),
            Pattern::Generic(Family::TensorLayout) => Local("tensorLayoutNV<2>"),
            Pattern::Generic(Family::TensorView) => Local("tensorViewNV<2>"),
            Pattern::Any => Local("int"),
            Pattern::Exact(Type::String) => Text("\"%d\""),
            Pattern::Exact(Type::Function) => Callback(DECODER),
            Pattern::Role(Role::Offsets) => Text("ivec2[4](ivec2(0), ivec2(1), ivec2(2), ivec2(3))"),
            Pattern::Role(Role::Footprint) if call.image?.shape == ImageShape::D3 => Local("gl_TextureFootprint3DNV"),
            Pattern::Role(Role::Footprint) => Local("gl_TextureFootprint2DNV"),
            _ => return self.compound_argument(parameter.pattern, call),
        };
        Some(self.give(given))
    }

    /// An argument whose type no keyword names.
    fn compound_argument(&mut self, pattern: Pattern, call: &Call) -> Option<String> {
        let number = self.number();
        match pattern {
            Pattern::Generic(_) => {
                self.global(format_args!("layout(binding = {number}) uniform tensorARM<int, 2> data{number};"))
            }
            Pattern::AnyArray => self.global(format_args!(
                "layout(binding = {number}) buffer Data{number} {{ float16_t data{number}[]; }};"
            )),
            Pattern::Array(element, length) => {
                let ty = format!("{}[{length}]", self.type_name(element));
                return Some(self.local(&ty, None));
            }
            Pattern::Numeric(_, Form::Size(size @ 5..)) => {
                let ty = format!("vector<{}, {size}>", self.type_name(Type::scalar(call.scalar())));
                return Some(self.local(&ty, None));
            }
            _ => return None,
        }
        Some(format!("data{number}"))
    }

    /// The storage of the ray tracing variable whose location an argument is.
    fn located_storage(&self, call: &Call, position: usize) -> Option<String> {
        let (vendor, is_it) = (self.ray_vendor(), |index: u8| usize::from(index) == position);
        let is_last = position + 1 == call.count;
        call.row.operands().iter().find_map(|&operand| match (operand, call.op()) {
            (Operand::Payload(index), _) if is_it(index) => Some(format!("rayPayload{vendor}")),
            (Operand::Callable(index), _) if is_it(index) => Some(format!("callableData{vendor}")),
            (_, Op::TraceNV) if is_last => Some("rayPayloadNV".to_owned()),
            (_, Op::ExecuteCallableNV) if is_last => Some("callableDataNV".to_owned()),
            (Operand::Attributes(index), _) if is_it(index) => {
                Some(format!("hitObjectAttribute{}", if call.name.ends_with("NV") { "NV" } else { "EXT" }))
            }
            _ => None,
        })
    }
}
