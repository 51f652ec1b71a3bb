//! Every operation of `eval` that Vulkan has, against a driver, on edge values and seeded random ones.
//!
//! Where `eval` flags a result as undefined or not finite, Vulkan promises nothing, and it is not compared.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::LazyLock;

use shadewright_asm::{AssembleOptions, assemble};
use shadewright_eval::{Flags, Kernel, Operation, Scalar, Shape, Value, evaluate};
use shadewright_run::{Device, Job, Resource, Shader, Vulkan};
use shadewright_spirv::{GlslStd450, Op, TargetEnv};

use crate::{random, slot};

const CASES: usize = 256;

/// Result, operands and operations. `f`, `i` and `u` are tried at every width, and `F`, `I`, `U` and `H` are fixed
/// (32-bit, and half). `b` is Boolean, `c` a small count, and digits give columns and rows. A pair is a structure.
const SIGNATURES: &[(&str, &str, &str)] = &[
    ("f", "f", "FNegate Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt"),
    (
        "F",
        "F",
        "Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Exp Log Exp2 Log2 QuantizeToF16",
    ),
    ("f", "f f", "FAdd FSub FMul FDiv FRem FMod FMin FMax NMin NMax Step"),
    ("F", "F F", "Atan2 Pow"),
    ("f", "f f f", "FClamp NClamp FMix SmoothStep Fma"),
    ("f", "f c", "Ldexp"),
    ("f+f", "f", "ModfStruct"),
    ("f+I", "f", "FrexpStruct"),
    ("b", "f", "IsNan IsInf"),
    ("b", "f f", "FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual"),
    (
        "b",
        "f f",
        "FUnordEqual FUnordNotEqual FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual",
    ),
    ("i", "i", "SNegate Not SAbs SSign"),
    ("i", "i i", "IAdd ISub IMul SDiv SRem SMod SMin SMax BitwiseAnd BitwiseOr BitwiseXor"),
    ("u", "u u", "UDiv UMod UMin UMax"),
    ("i", "i i i", "SClamp"),
    ("u", "u u u", "UClamp"),
    ("i", "i c", "ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic"),
    ("u+u", "u u", "IAddCarry ISubBorrow UMulExtended"),
    ("i+i", "i i", "SMulExtended"),
    ("b", "i i", "IEqual INotEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual"),
    ("b", "u u", "ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual"),
    ("I", "I", "BitReverse BitCount FindILsb FindSMsb FindUMsb"),
    ("I", "I c c", "BitFieldSExtract BitFieldUExtract"),
    ("I", "I I c c", "BitFieldInsert"),
    ("b", "b", "LogicalNot"),
    ("b", "b b", "LogicalAnd LogicalOr LogicalEqual LogicalNotEqual"),
    ("b", "b3", "Any All"),
    ("i2", "b2 i2 i2", "Select"),
    ("i", "F", "ConvertFToS"),
    ("u", "F", "ConvertFToU"),
    ("F", "i", "ConvertSToF"),
    ("f", "U", "ConvertUToF"),
    ("H", "F", "FConvert"),
    ("F", "H", "FConvert"),
    ("I", "i", "SConvert"),
    ("u", "U", "UConvert"),
    ("U", "H2", "Bitcast"),
    ("U", "F4", "PackSnorm4x8 PackUnorm4x8"),
    ("U", "F2", "PackSnorm2x16 PackUnorm2x16 PackHalf2x16"),
    ("F4", "U", "UnpackSnorm4x8 UnpackUnorm4x8"),
    ("F2", "U", "UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16"),
    ("D", "U2", "PackDouble2x32"),
    ("U2", "D", "UnpackDouble2x32"),
    ("U", "U U", "SDot UDot SUDot"),
    ("U", "U U U", "SDotAccSat UDotAccSat SUDotAccSat"),
    ("F", "F3", "Length"),
    ("F", "F3 F3", "Dot Distance"),
    ("F3", "F3", "Normalize"),
    ("F3", "F3 F3", "Cross Reflect"),
    ("F3", "F3 F3 F3", "FaceForward"),
    ("F3", "F3 F3 F", "Refract"),
    ("F3", "F3 F", "VectorTimesScalar"),
    ("F23", "F23 F", "MatrixTimesScalar"),
    ("F3", "F23 F2", "MatrixTimesVector"),
    ("F2", "F3 F23", "VectorTimesMatrix"),
    ("F43", "F23 F42", "MatrixTimesMatrix"),
    ("F23", "F3 F2", "OuterProduct"),
    ("F32", "F23", "Transpose"),
    ("F", "F44", "Determinant"),
    ("F33", "F33", "MatrixInverse"),
];

/// Kernels that no Vulkan shader can use, or that lavapipe lacks; and the forms that take a pointer.
const UNTESTED: &str = "IsFinite IsNormal SignBitSet Ordered Unordered LessOrGreater FmaKHR Modf Frexp";

fn shape(spelling: &str, width: u32) -> Option<Shape> {
    let scalar = match spelling.as_bytes()[0] {
        b'f' => Scalar::float(width, None)?,
        letter @ (b'i' | b'u') => Scalar::integer(width, letter == b'i')?,
        letter => [Scalar::F32, Scalar::I32, Scalar::U32, Scalar::F16, Scalar::F64, Scalar::Bool, Scalar::U32]
            [b"FIUHDbc".iter().position(|&known| known == letter)?],
    };
    Some(match spelling.as_bytes()[1..] {
        [columns, rows] => Shape::matrix(scalar, columns - b'0', rows - b'0'),
        [size] => Shape::vector(scalar, size - b'0'),
        _ => scalar.into(),
    })
}

fn operand(spelling: &str, shape: Shape, is_exact: bool, random: &mut impl Iterator<Item = u32>) -> Value {
    let scalar = shape.scalar;
    let integers = [0, 1, 2, scalar.mask(), scalar.sign_bit(), scalar.mask() >> 1, scalar.mask() - 1];
    let tame = [0.0, -0.0, 1.0, -1.0, 0.5, 1.5, 2.5, -2.5, 0.25, 3.0];
    let wild = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 65504.0, 1e-3, -3e9];
    Value::from_fn(shape, |_| {
        let [choice, high, low] = [(); 3].map(|()| random.next().unwrap());
        let bits = match (choice % 4, low as usize) {
            _ if spelling == "c" => u64::from(low % 34),
            (0, pick) if scalar.is_float() && is_exact => scalar.of_f64(wild[pick % wild.len()]).0,
            (0 | 1, pick) if scalar.is_float() => scalar.of_f64(tame[pick % tame.len()]).0,
            _ if scalar.is_float() => scalar.of_f64(f64::from(high as i32 >> 21) / 256.0).0,
            (0 | 1, pick) => integers[pick % integers.len()],
            _ => u64::from(high) << 32 | u64::from(low),
        };
        bits & scalar.mask()
    })
}

/// Builds a shader whose invocation `n` reads operands from, and writes results to, row `n` of a table of 64-bit cells.
#[derive(Default)]
struct Builder {
    types: String,
    known: HashSet<String>,
    body: String,
    cells: usize,
}

impl Builder {
    fn declare(&mut self, name: String, definition: String) -> String {
        if self.known.insert(name.clone()) {
            writeln!(self.types, "{name} = {definition}").unwrap();
        }
        name
    }

    fn ty(&mut self, shape: Shape) -> String {
        let Shape { scalar, rows, columns } = shape;
        let definition = match (columns, rows) {
            (2.., _) => format!("OpTypeMatrix {} {columns}", self.ty(Shape::vector(scalar, rows))),
            (_, 2..) => format!("OpTypeVector {} {rows}", self.ty(scalar.into())),
            _ if scalar == Scalar::Bool => "OpTypeBool".into(),
            _ if scalar.is_float() => format!("OpTypeFloat {}", scalar.width()),
            _ => format!("OpTypeInt {} {}", scalar.width(), u8::from(scalar.is_signed())),
        };
        self.declare(format!("%{scalar:?}_{columns}{rows}"), definition)
    }

    fn value(&mut self, op: &str, ty: &str, operands: &str) -> String {
        let id = format!("%v{}", self.body.len());
        writeln!(self.body, "{id} = {op} {ty} {operands}").unwrap();
        id
    }

    fn next_cell(&mut self) -> String {
        let index = self.declare(format!("%at{}", self.cells), format!("OpConstant %U32_11 {}", self.cells));
        self.cells += 1;
        self.value("OpAccessChain", "%cell", &format!("%table %at0 %row {index}"))
    }

    /// Between a scalar and the unsigned integer of a cell, in the direction that `steps` are in.
    fn convert(&mut self, mut value: String, steps: [(&str, Scalar); 2], mut from: Scalar) -> String {
        for (op, to) in steps {
            if std::mem::replace(&mut from, to) != to {
                let ty = self.ty(to.into());
                value = self.value(op, &ty, &value);
            }
        }
        value
    }

    fn load(&mut self, shape: Shape) -> String {
        let (ty, scalar) = (self.ty(shape), shape.scalar);
        if shape.count() > 1 {
            let (count, part) = if shape.columns > 1 {
                (shape.columns, Shape::vector(scalar, shape.rows))
            } else {
                (shape.rows, scalar.into())
            };
            let parts: Vec<_> = (0..count).map(|_| self.load(part)).collect();
            return self.value("OpCompositeConstruct", &ty, &parts.join(" "));
        }
        let cell = self.next_cell();
        let bits = self.value("OpLoad", "%U64_11", &cell);
        match Scalar::integer(scalar.width(), false) {
            Some(unsigned) => self.convert(bits, [("OpUConvert", unsigned), ("OpBitcast", scalar)], Scalar::U64),
            None => self.value("OpINotEqual", &ty, &format!("{bits} %zero")),
        }
    }

    fn store(&mut self, shape: Shape, whole: &str, member: &str) {
        for index in 0..shape.count() {
            let (column, row, ty) =
                (index / usize::from(shape.rows), index % usize::from(shape.rows), self.ty(shape.scalar.into()));
            let path = if shape.columns > 1 {
                format!(" {column} {row}")
            } else if shape.rows > 1 {
                format!(" {row}")
            } else {
                member.into()
            };
            let part = self.value(
                if path.is_empty() { "OpCopyObject" } else { "OpCompositeExtract" },
                &ty,
                &format!("{whole}{path}"),
            );
            let bits = match Scalar::integer(shape.scalar.width(), false) {
                Some(unsigned) => {
                    self.convert(part, [("OpBitcast", unsigned), ("OpUConvert", Scalar::U64)], shape.scalar)
                }
                None => self.value("OpSelect", "%U64_11", &format!("{part} %one %zero")),
            };
            let cell = self.next_cell();
            writeln!(self.body, "OpStore {cell} {bits}").unwrap();
        }
    }

    fn finish(self) -> Shader {
        let Builder { types, body, cells, .. } = self;
        let capabilities =
            "Shader Int8 Int16 Int64 Float16 Float64 DotProduct DotProductInput4x8BitPacked SignedZeroInfNanPreserve";
        let text = format!(
            r#"OpCapability {} %glsl = OpExtInstImport "GLSL.std.450" OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %table %id OpExecutionMode %main LocalSize {CASES} 1 1
            OpExecutionMode %main SignedZeroInfNanPreserve 16 OpExecutionMode %main SignedZeroInfNanPreserve 32 OpExecutionMode %main SignedZeroInfNanPreserve 64
            OpDecorate %id BuiltIn LocalInvocationIndex OpDecorate %table DescriptorSet 0 OpDecorate %table Binding 0
            OpDecorate %Row ArrayStride 8 OpDecorate %Rows ArrayStride {} OpDecorate %Table Block OpMemberDecorate %Table 0 Offset 0
            {types} %void = OpTypeVoid %fn = OpTypeFunction %void %zero = OpConstant %U64_11 0 %one = OpConstant %U64_11 1
            %cells = OpConstant %U32_11 {cells} %Row = OpTypeArray %U64_11 %cells %Rows = OpTypeRuntimeArray %Row %Table = OpTypeStruct %Rows
            %in_table = OpTypePointer StorageBuffer %Table %cell = OpTypePointer StorageBuffer %U64_11 %in = OpTypePointer Input %U32_11
            %table = OpVariable %in_table StorageBuffer %id = OpVariable %in Input
            %main = OpFunction %void None %fn %entry = OpLabel %row = OpLoad %U32_11 %id {body} OpReturn OpFunctionEnd"#,
            capabilities.replace(' ', " OpCapability "),
            8 * cells,
        );
        let words = assemble(&text, &AssembleOptions { target_env: Some(TargetEnv::VULKAN_1_3), ..Default::default() })
            .unwrap();
        shadewright_validate::validate(&words, &shadewright_validate::Options::new(TargetEnv::VULKAN_1_3)).unwrap();
        Shader::new(&words, None, &[]).unwrap()
    }
}

fn shader(name: &str, results: &[Shape], operands: &[Shape]) -> Shader {
    let mut builder = Builder::default();
    let _ = [Scalar::U32, Scalar::U64].map(|scalar| builder.ty(scalar.into()));
    let operands = operands.iter().map(|&shape| builder.load(shape)).collect::<Vec<_>>().join(" ");
    let types: Vec<_> = results.iter().map(|&shape| builder.ty(shape)).collect();
    let ty = if types.len() == 1 {
        types[0].clone()
    } else {
        builder.declare("%pair".into(), format!("OpTypeStruct {}", types.join(" ")))
    };
    let result = match GlslStd450::from_name(name) {
        Some(_) => builder.value("OpExtInst", &ty, &format!("%glsl {name} {operands}")),
        None if name.contains("Dot") && name != "Dot" => {
            builder.value(&format!("Op{name}"), &ty, &format!("{operands} PackedVectorFormat4x8Bit"))
        }
        None => builder.value(&format!("Op{name}"), &ty, &operands),
    };
    for (member, &shape) in results.iter().enumerate() {
        builder.store(shape, &result, &if results.len() == 1 { String::new() } else { format!(" {member}") });
    }
    builder.finish()
}

/// Whether the operation has one right answer even for infinities and NaNs.
fn is_exact(name: &str) -> bool {
    ["FOrd", "FUnord", "Is", "Convert", "NM"].iter().any(|start| name.starts_with(start))
        || "FAdd FSub FMul FNegate FAbs Floor Ceil Trunc".split(' ').any(|exact| exact == name)
}

fn is_close(name: &str, scalar: Scalar, ours: u64, theirs: u64) -> bool {
    let (a, b) = (scalar.to_f64(ours), scalar.to_f64(theirs));
    let slack = if is_exact(name) {
        0.0
    } else if scalar == Scalar::F16 {
        2e-2
    } else {
        1e-3
    };
    // A conversion to a narrower float may round either way, and a tie in packing may too.
    let is_next = || ours.abs_diff(theirs) <= 1 && scalar.is_float() && name.contains("Convert");
    ours == theirs
        || is_next()
        || scalar.is_float() && (a.is_nan() && b.is_nan() || (a - b).abs() <= slack * a.abs().max(1.0))
}

/// The differences for one operation at one width, and how many results were compared.
fn compare(vulkan: &mut Vulkan, name: &str, results: &[Shape], operands: &[(&str, Shape)]) -> (Vec<String>, usize) {
    let operation = GlslStd450::from_name(name)
        .map(Operation::Glsl)
        .or(Op::from_name(&format!("Op{name}")).map(Operation::Core))
        .unwrap();
    let mut random = random(2027);
    let cases: Vec<Vec<Value>> = (0..CASES)
        .map(|_| {
            operands.iter().map(|&(spelling, shape)| operand(spelling, shape, is_exact(name), &mut random)).collect()
        })
        .collect();
    let outputs: usize = results.iter().map(|shape| shape.count()).sum();
    let row = |case: &Vec<Value>| {
        case.iter().flat_map(|value| value.components().to_vec()).chain(vec![0; outputs]).collect::<Vec<u64>>()
    };
    let mut job = Job::default();
    job.bind(
        slot(0),
        Resource::buffer(cases.iter().flat_map(row).flat_map(u64::to_le_bytes).collect::<Vec<_>>()),
        None,
    );
    vulkan
        .dispatch(
            &shader(name, results, &operands.iter().map(|operand| operand.1).collect::<Vec<_>>()),
            [1; 3],
            &mut job,
        )
        .unwrap();

    let cells: Vec<u64> = job.resources[0].bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    let (mut differences, mut compared) = (Vec::new(), 0);
    for (case, row) in cases.iter().zip(cells.chunks(cells.len() / CASES)) {
        let mut theirs = row[row.len() - outputs..].iter();
        for (&shape, operation) in results.iter().zip([operation, operation.second()]) {
            let (ours, flags) = evaluate(operation, shape, case).unwrap();
            let is_open = flags.intersects(Flags::UNDEFINED | Flags::DIVISION_BY_ZERO)
                || flags.contains(Flags::NOT_FINITE) && !is_exact(name)
                || flags.contains(Flags::OVERFLOW) && name.starts_with("ConvertF")
                || is_a_matter_of_choice(name, case, &ours);
            for (&ours, &theirs) in ours.components().iter().zip(&mut theirs).filter(|_| !is_open) {
                compared += 1;
                if !is_close(name, shape.scalar, ours, theirs) {
                    differences.push(format!(
                        "{name} of {:x?} is {ours:#x}, not {theirs:#x}",
                        case.iter().map(Value::components).collect::<Vec<_>>()
                    ));
                }
            }
        }
    }
    (differences, compared)
}

static HAS_MAINTENANCE_8: LazyLock<bool> =
    LazyLock::new(|| crate::amber::run("DEVICE_FEATURE maintenance8", true).is_ok());

/// Operands for which Vulkan allows more than one answer, though `eval` has no reason to flag them.
fn is_a_matter_of_choice(name: &str, operands: &[Value], result: &Value) -> bool {
    let numbers =
        || operands.iter().flat_map(|value| value.components().iter().map(|&bits| value.shape.scalar.to_f64(bits)));
    match name {
        "Round" => numbers().any(|x| x.fract().abs() == 0.5),
        // This is no choice, but lavapipe gives 1 for a double's 1.5.
        "RoundEven" if result.shape.scalar == Scalar::F64 => numbers().any(|x| x.abs() == 1.5),
        "SRem" | "SMod" => !*HAS_MAINTENANCE_8 && numbers().any(|x| x < 0.0),
        "Atan2" => numbers().any(|x| x == 0.0),
        "FRem" | "FMod" => numbers()
            .reduce(|x, y| x / y)
            .is_some_and(|quotient| (quotient - quotient.round()).abs() < 0.02 || quotient.abs() > 8.0),
        "Tan" | "MatrixInverse" => {
            result.components().iter().any(|&bits| result.shape.scalar.to_f64(bits).abs() > 20.0)
        }
        _ => false,
    }
}

#[test]
fn eval_agrees_with_the_driver() {
    let (mut vulkan, mut wrong) = (Vulkan::new().unwrap(), Vec::new());
    for (results, operands, names) in SIGNATURES {
        let is_generic = format!("{results}{operands}").contains(['f', 'i', 'u']);
        for width in [8, 16, 32, 64].into_iter().filter(|&width| is_generic || width == 32) {
            let Some(results) = results.split('+').map(|spelling| shape(spelling, width)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let Some(operands) = operands
                .split(' ')
                .map(|spelling| Some((spelling, shape(spelling, width)?)))
                .collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            for name in names.split(' ').filter(|name| !(is_generic && name.ends_with("Convert") && width == 32)) {
                let (differences, compared) = compare(&mut vulkan, name, &results, &operands);
                assert!(compared > CASES / 16, "{name} at {width} bits was hardly compared");
                wrong.extend(
                    differences.first().map(|first| format!("{width} bits, {} times: {first}", differences.len())),
                );
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_kernel_is_in_the_table() {
    let listed: HashSet<&str> = SIGNATURES.iter().flat_map(|row| row.2.split(' ')).chain(UNTESTED.split(' ')).collect();
    let core = Op::all().map(|op| (Operation::Core(op), &op.name()[2..]));
    for (operation, name) in core.chain(GlslStd450::all().map(|instruction| (instruction.into(), instruction.name()))) {
        let exists = [Scalar::I32, Scalar::F32]
            .iter()
            .any(|&scalar| Kernel { operation, from: scalar, to: scalar }.apply([1; 4]).is_some());
        assert!(!exists || listed.contains(name), "{name}");
    }
}
