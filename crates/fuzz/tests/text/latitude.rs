//! A tool that makes another choice, where the language allows one, has no fault.

use insta::assert_snapshot;
use shadewright_fuzz::{Corpus, Setup, Subject, Target, Text};
use shadewright_run::{Cpu, Resource};

use crate::subject;

fn compute(body: &str) -> Subject {
    let source = format!(
        "#version 450
         layout(local_size_x = 4) in;
         layout(binding = 0) buffer Data {{ uint next; uint v[4]; float f[4]; }};
         void main() {{ uint i = gl_LocalInvocationIndex; {body} }}"
    );
    subject(("a.comp", &source), None).unwrap()
}

fn is_blamed(subject: Subject, target: &dyn Target) -> bool {
    let subjects = [subject];
    (0..4).any(|seed| Corpus::new(&subjects).variant(seed).unwrap().attempt(target).is_some())
}

/// Changes the first word of `v`.
struct Careless;

impl Target for Careless {
    fn run(&self, words: &[u32], setup: &Setup) -> Result<Vec<Resource>, String> {
        let (mut resources, _) = setup.run(&mut Cpu::default(), words).map_err(|error| error.to_string())?;
        resources[0].bytes[4] ^= 1;
        Ok(resources)
    }
}

#[test]
fn only_a_result_that_is_certain_can_be_wrong() {
    assert!(is_blamed(compute("v[i] = uint(float(i) * 2.0); f[i] = sin(f[i]);"), &Careless));
    for body in ["v[i] = atomicAdd(next, 1u);", "v[i] = floatBitsToUint(sin(f[i] + 0.3));", "v[i] = 1u << 40u + i;"] {
        assert!(!is_blamed(compute(body), &Careless), "{body}");
    }
}

#[test]
fn a_subject_says_what_is_not_compared() {
    assert_eq!(compute("v[i] += i;").caveat(), None);
    assert_snapshot!(compute("v[i] = atomicAdd(next, 1u);").caveat().unwrap(), @"binding 0:0 is not compared, since it depends on rounding, the order of invocations or the size of a subgroup");
    assert_snapshot!(compute("v[i] = 1u << 40u + i;").caveat().unwrap(), @"its results are not compared, since invocation (0, 0, 0) shifts by the operand's width or more, and stores, or indexes with, the undefined result");
}

/// Reads the first element, in place of the last, for an index that is too large.
struct Wrapping;

impl Target for Wrapping {
    fn compile(&self, text: &Text) -> Result<Vec<u32>, String> {
        Text { source: text.source.replace("987", "0"), ..text.clone() }.compile()
    }
}

#[test]
fn a_wgsl_compiler_may_choose_what_lies_out_of_bounds() {
    let source = "@group(0) @binding(0) var<storage, read_write> v: array<u32>;
        @compute @workgroup_size(1) fn main() { v[0] = 1; v[arrayLength(&v) - 1] = 2; v[1] = v[987 * 100]; }";
    assert!(!is_blamed(subject(("a.wgsl", source), None).unwrap(), &Wrapping));
    assert!(is_blamed(subject(("a.wgsl", &source.replace(" * 100", "")), None).unwrap(), &Wrapping));
}
