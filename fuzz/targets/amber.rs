//! AmberScript, without a compiler or a driver.
#![no_main]

use shadewright::run::Cpu;
use shadewright::run::amber::{Engine, Host, Script, Source};

struct Nothing;

impl Host for Nothing {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        Ok(path.into())
    }

    fn compile(&self, _: &Source) -> Result<Vec<u32>, String> {
        Err("there is no compiler".into())
    }

    fn optimize(&self, words: &[u32], _: &[String]) -> Result<Vec<u32>, String> {
        Ok(words.into())
    }
}

shadewright_fuzz_targets::text_target!(|text: &str| {
    // A script may ask for gigabytes and billions of runs, and giving it those is no fault.
    let is_large = |word: &str| word.starts_with("0x") || word.parse::<u64>().is_ok_and(|number| number > 99);
    if !text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_large)
        && let Ok(script) = Script::parse("input", text, &Nothing)
    {
        let _ = script.run(&Nothing, &Engine::Cpu(Cpu { max_steps: 1000, ..Cpu::default() }));
    }
});
