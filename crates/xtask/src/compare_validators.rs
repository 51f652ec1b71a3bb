//! Makes small seeded changes to valid modules, and compares our verdict on each with spirv-val's.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use shadewright_spirv::{Instruction, Module, Op, TargetEnv, Version, words_from_bytes};
use shadewright_validate::{Options, validate};

const LEAST_AGREEMENT: f64 = 99.9;

/// The oldest Vulkan that takes the module.
fn environment(module: &Module) -> TargetEnv {
    match module.version() {
        Version::V1_0 => TargetEnv::VULKAN_1_0,
        Version::V1_6 => TargetEnv::VULKAN_1_3,
        version if version <= Version::V1_3 => TargetEnv::VULKAN_1_1,
        _ => TargetEnv::VULKAN_1_2,
    }
}

/// Half the time any instruction; otherwise any opcode, so that rare instructions are changed too.
fn pick<'a>(instructions: &[Instruction<'a>], random: &mut Rng) -> Instruction<'a> {
    let mut opcodes: Vec<Op> = instructions.iter().map(|it| it.op()).collect();
    opcodes.sort_unstable();
    opcodes.dedup();
    let op = random.choice(opcodes).filter(|_| random.bool());
    let candidates: Vec<_> = instructions.iter().filter(|it| op.is_none_or(|op| it.op() == op)).collect();
    *random.choice(candidates).expect("a valid module has instructions")
}

/// The module with one word or one instruction changed.
fn mutate(module: &Module, random: &mut Rng) -> Vec<u32> {
    let (instructions, mut words): (Vec<_>, _) = (module.instructions().collect(), module.words().to_vec());
    let (it, other) = (pick(&instructions, random), pick(&instructions, random));
    let (start, length) = (it.offset(), it.words().len());
    let index = random.usize(0..length).max(1).min(length - 1);
    match random.u8(0..10) {
        0 => _ = words.drain(start..start + length),
        1 => _ = words.splice(start..start, it.words().iter().copied()),
        2 => {
            words.drain(start..start + length);
            let place = if other.offset() > start { other.offset() - length } else { other.offset() };
            words.splice(place..place, it.words().iter().copied());
        }
        3 => words[start] = Op(it.op().0.wrapping_add_signed(random.i16(-4..=4))).word(length),
        4 => words[start + index] = random.u32(0..12),
        5 => words[start + index] = words[start + index].wrapping_add_signed(random.i32(-3..=3)),
        6 => words[start + index] ^= 1 << random.u32(0..32),
        7 => words[start + index] = random.u32(0..module.bound()),
        _ => {
            let alike: Vec<_> = instructions.iter().filter(|other| other.op() == it.op()).collect();
            words[start + index] = random.choice(alike).map_or(0, |other| other.word(index));
        }
    }
    words
}

/// spirv-val's complaint, if it has one.
fn reference(program: &Path, words: &[u32], env: TargetEnv) -> Result<Option<String>> {
    let mut command = Command::new(program);
    command
        .args(["--scalar-block-layout", "--target-env", &env.to_string(), "-"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child =
        command.stdout(Stdio::null()).spawn().with_context(|| format!("cannot run {}", program.display()))?;
    child.stdin.take().context("no standard input")?.write_all(bytemuck::cast_slice(words))?;
    let output = child.wait_with_output()?;
    Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned()))
}

/// Describes the disagreement on change number `seed`, if there is one, and keeps that module in `kept`.
fn compare(program: &Path, modules: &[PathBuf], seed: u64, kept: &Path) -> Result<Option<String>> {
    let mut random = Rng::with_seed(seed);
    let path = random.choice(modules).context("there are no modules")?;
    let bytes = fs::read(path)?;
    let original = words_from_bytes(&bytes)?;
    let module = Module::new(&original)?;
    let words = std::iter::repeat_with(|| mutate(&module, &mut random))
        .find(|words| *words != *original)
        .context("the search is endless")?;
    let options = Options { scalar_block_layout: true, ..Options::new(environment(&module)) };
    let verdict = match (validate(&words, &options), reference(program, &words, options.target_env)?) {
        (Err(ours), None) => format!("only we refuse it: {ours}"),
        (Ok(()), Some(theirs)) => format!("only spirv-val refuses it: {theirs}"),
        _ => return Ok(None),
    };
    fs::write(kept.join(format!("{seed}.spv")), bytemuck::cast_slice(&words))?;
    Ok(Some(format!("{seed} ({}): {}", options.target_env, verdict.split_whitespace().collect::<Vec<_>>().join(" "))))
}

pub fn run(program: &Path, folder: &Path, count: u64, first_seed: u64) -> Result<()> {
    let modules = crate::modules_in(folder)?;
    let kept = crate::workspace_root().join("target/disagreements");
    fs::create_dir_all(&kept)?;
    let seeds = (first_seed..first_seed + count).into_par_iter();
    let disagreements =
        seeds.filter_map(|seed| compare(program, &modules, seed, &kept).transpose()).collect::<Result<Vec<_>>>()?;
    disagreements.iter().for_each(|line| println!("{line}"));
    let agreed = count - disagreements.len() as u64;
    let share = 100.0 * agreed as f64 / count as f64;
    println!("agreed with spirv-val on {agreed}/{count} = {share:.3}% of changes to {} modules", modules.len());
    ensure!(share >= LEAST_AGREEMENT, "that is below {LEAST_AGREEMENT}%; the modules are in target/disagreements");
    Ok(())
}
