//! llama.cpp's kernels, which `install-workloads` puts in the cache beside the reference tools.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Map, Value, json};
use shadewright_eval::Scalar;
use shadewright_glsl as glsl;
use shadewright_opt::{Options, optimize};
use shadewright_run::{Cpu, Device, Job, Resource, Shader, Vulkan};
use shadewright_spirv::{Version, words_from_bytes};

use crate::random;

const FLOATS: &str = "A_TYPE=float ACC_TYPE=float ACC_TYPEV2=vec2 B_TYPE=float B_TYPE_SCALAR=float B_TYPEV2=vec2 \
    B_TYPEV4=vec4 D_TYPE=float FLOAT_TYPE=float FLOAT_TYPEV2=vec2 FLOAT_TYPEV4=vec4";
const ROWS: [u32; 3] = [4, 1, 1];
const TILE: [u32; 3] = [1, 1, 1];
const ELEMENTS: [u32; 3] = [1, 4, 1];

/// The file, its own macros, its specialization constants, the workgroups, and what it writes.
#[rustfmt::skip]
const KERNELS: [(&str, &str, &str, [u32; 3], Scalar); 28] = [
    ("add", "ADD_RMS=0", "", ELEMENTS, Scalar::F32),
    ("mul", "ADD_RMS=0 A_TYPE=float16_t D_TYPE=float16_t", "", ELEMENTS, Scalar::F16),
    ("unary", "OP=op_silu", "", ELEMENTS, Scalar::F32),
    ("unary", "OP=op_gelu A_TYPE=float16_t D_TYPE=float16_t", "", ELEMENTS, Scalar::F16),
    ("scale", "", "", ELEMENTS, Scalar::F32),
    ("copy", "D_TYPE=float16_t", "", ELEMENTS, Scalar::F16),
    ("norm", "", "", ROWS, Scalar::F32),
    ("rms_norm", "", "", ROWS, Scalar::F32),
    ("l2_norm", "", "", ROWS, Scalar::F32),
    ("group_norm", "", "", ROWS, Scalar::F32),
    ("soft_max", "", "0=32", ROWS, Scalar::F32),
    ("sum_rows", "", "0=32", ROWS, Scalar::F32),
    ("argmax", "D_TYPE=int", "0=32", ROWS, Scalar::I32),
    ("dequant_q4_0", "DATA_A_Q4_0=1 A_TYPE D_TYPE=float16_t", "", [2, 1, 1], Scalar::F16),
    ("dequant_q5_0", "DATA_A_Q5_0=1 A_TYPE D_TYPE=float16_t", "", [2, 1, 1], Scalar::F16),
    ("dequant_iq4_nl", "DATA_A_IQ4_NL=1 A_TYPE D_TYPE=float16_t", "", [2, 1, 1], Scalar::F16),
    ("dequant_iq2_xs", "DATA_A_IQ2_XS=1 A_TYPE D_TYPE=float16_t", "", [1, 1, 1], Scalar::F16),
    ("mul_mat_vec", "DATA_A_F16=1 A_TYPE", "0=32", ROWS, Scalar::F32),
    ("mul_mat_vec", "DATA_A_Q4_0=1 A_TYPE USE_SUBGROUP_ADD=1", "0=32", ROWS, Scalar::F32),
    ("mul_mat_vec", "DATA_A_Q8_0=1 A_TYPE USE_SUBGROUP_ADD_NO_SHMEM=1", "0=8", ROWS, Scalar::F32),
    ("mul_mat_vec_q4_k", "DATA_A_Q4_K=1 A_TYPE USE_SUBGROUP_ADD=1", "0=32", ROWS, Scalar::F32),
    ("mul_mat_vecq", "DATA_A_Q8_0=1 A_TYPE B_TYPE USE_SUBGROUP_ADD=1", "0=32", ROWS, Scalar::F32),
    ("mul_mm", "DATA_A_F16=1 A_TYPE", "0=128", TILE, Scalar::F32),
    ("mul_mm", "MULMAT_QUANT=1 A_TYPE", "0=128 3=32 12=2", TILE, Scalar::F32),
    ("mul_mm", "MULMAT_QUANT=1 A_TYPE", "0=128 3=32 12=8", TILE, Scalar::F32),
    ("mul_mm", "MULMAT_QUANT=1 A_TYPE", "0=128 3=32 12=12", TILE, Scalar::F32),
    ("mul_mm", "DATA_A_IQ4_NL=1 A_TYPE LOAD_VEC_A=4", "0=128 3=32", TILE, Scalar::F32),
    ("mul_mmq", "DATA_A_Q4_0=1 A_TYPE B_TYPE", "0=128", TILE, Scalar::F32),
];

fn cache() -> PathBuf {
    let home = || PathBuf::from(std::env::var_os("HOME").unwrap()).join(".cache");
    std::env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from).join("shadewright")
}

/// Every macro with a value, where a later one overrides an earlier one, and one without a value removes it.
fn macros(own: &'static str) -> Vec<(&'static str, &'static str)> {
    let mut all = std::collections::BTreeMap::new();
    for word in FLOATS.split(' ').chain(own.split_whitespace()) {
        all.remove(word);
        all.extend(word.split_once('='));
    }
    all.into_iter().collect()
}

fn reference(file: &str, own: &'static str) -> Vec<u32> {
    let mut command = Command::new(cache().join("peers/bin/glslc"));
    command
        .args(["-O", "--target-env=vulkan1.2", "-o", "-"])
        .arg(cache().join(format!("workloads/llama.cpp/{file}.comp")));
    let output = command.args(macros(own).iter().map(|(name, value)| format!("-D{name}={value}"))).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    words_from_bytes(&output.stdout).unwrap().into()
}

fn ours(file: &str, own: &'static str) -> Vec<u32> {
    let read = |name: &str| std::fs::read_to_string(cache().join("workloads/llama.cpp").join(name)).unwrap().into();
    let name = format!("{file}.comp");
    let mut options = glsl::Options { spirv_version: Version::V1_5, ..glsl::Options::default() };
    macros(own).iter().for_each(|(name, value)| options.define(name, value));
    let include =
        &mut |request: glsl::IncludeRequest| Ok(glsl::Included { name: request.name.into(), text: read(request.name) });
    let mut output = glsl::compile(&[glsl::Input { text: read(&name), name, stage: None }], &options, include);
    output.modules.pop().unwrap_or_else(|| panic!("{file}: {:?}", output.diagnostics)).words
}

/// Whichever of these a kernel declares. Every tensor is 4 rows of 512, and divisions by those are shifts.
fn push_constants(shader: &Shader) -> Vec<u8> {
    let values = [
        ("ne nel", json!(2048)),
        ("ne00 ne10 ne20 nb01 nb11 nb21 KX K k_split ncols n_cols stride_a stride_b", json!(512)),
        ("ne01 ne11 ne21 KY M N nrows_x stride_d batch_stride_d", json!(4)),
        ("nb02 nb03 nb12 nb13 nb22 nb23 batch_stride_a batch_stride_b", json!(2048)),
        ("ne02 ne03 ne12 ne13 ne22 ne23 nb00 nb10 nb20 num_batches broadcast2 broadcast3", json!(1)),
        ("ne0_012mp ne0_01mp ne0_0mp ne1_012mp ne1_01mp ne1_0mp ne0_12mp ne0_1mp", json!(1)),
        ("ne0_Ls ne1_Ls", json!(0x09_0b0b)),
        ("ne0_12L ne0_1L", json!(2)),
        ("param1 param2 scale weight", json!(0.5)),
    ];
    let all =
        values.iter().flat_map(|(names, value)| names.split(' ').map(move |name| (name.to_owned(), value.clone())));
    let declared =
        all.filter(|pair| shader.bytes_from_json(None, &Value::Object(Map::from_iter([pair.clone()]))).is_ok());
    shader.bytes_from_json(None, &Value::Object(declared.collect())).unwrap()
}

/// Buffers whose every 16 bits are a modest half, and so whose every 32 are a modest float.
fn job(named: &[u32]) -> Job {
    let shader = Shader::new(named, None, &[]).unwrap();
    let mut job = Job { push_constants: push_constants(&shader), ..Job::default() };
    for binding in 0..6 {
        let halves = random(binding.into()).map(|word| word as u16 & 0x83ff | 0x3c00).take(1 << 15);
        job.bind(crate::slot(binding), Resource::buffer(halves.flat_map(u16::to_le_bytes).collect::<Vec<_>>()), None);
    }
    job
}

fn run(device: &mut dyn Device, module: &[u32], constants: &str, groups: [u32; 3], mut job: Job) -> Job {
    let constants = constants.split_whitespace().filter_map(|pair| pair.split_once('='));
    let constants: Vec<_> = constants.map(|(id, value)| (id.into(), value.into())).collect();
    assert_eq!(device.dispatch(&Shader::new(module, None, &constants).unwrap(), groups, &mut job).unwrap(), []);
    job
}

#[track_caller]
fn assert_alike(name: &str, scalar: Scalar, ours: &Job, theirs: &Job) {
    let numbers = |job: &Job| -> Vec<f64> {
        let bytes = job.resources.iter().flat_map(|resource| resource.bytes.chunks(scalar.width() as usize / 8));
        bytes.map(|bytes| scalar.to_f64(bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))).collect()
    };
    let slack = [(Scalar::F16, 4e-3), (Scalar::F32, 2e-4)].iter().find(|row| row.0 == scalar).map_or(0.0, |row| row.1);
    for (a, b) in numbers(ours).into_iter().zip(numbers(theirs)) {
        assert!((a - b).abs() <= slack * a.abs().max(0.1), "{name}: {a} against {b}");
    }
}

#[test]
fn kernels_compute_what_glslcs_do_plain_optimised_and_on_the_cpu() {
    let mut vulkan = Vulkan::new().unwrap();
    for (file, own, constants, groups, scalar) in KERNELS {
        let (plain, name) = (ours(file, own), format!("{file} {own}"));
        let (optimized, given) = (optimize(&plain, &Options::performance()).unwrap(), job(&plain));
        let expected = run(&mut vulkan, &reference(file, own), constants, groups, given.clone());
        assert!(expected != given, "{name} wrote nothing");
        assert_alike(&name, scalar, &run(&mut vulkan, &optimized, constants, groups, given.clone()), &expected);
        assert_alike(&name, scalar, &run(&mut vulkan, &plain, constants, groups, given.clone()), &expected);
        assert_alike(&name, scalar, &run(&mut Cpu::default(), &plain, constants, groups, given), &expected);
    }
}
