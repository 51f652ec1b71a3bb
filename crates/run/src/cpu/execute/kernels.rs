//! Each of `eval`'s kernels with a loop of its own around it, which the compiler vectorises.

use std::array::from_fn;

use shadewright_eval::{Closure, Flagged, Kernel, Operation, Visitor, unflagged};
use shadewright_spirv::Op;

use super::chunk::{Chunk, LANES, set_bits, vectorised};
use super::lanes::Lanes;
use super::subgroup::scan;
use crate::cpu::program::{Action, Arithmetic, Row, Step, ZERO};

pub type Compiled = Box<dyn Fn(&Lanes) + Send + Sync>;

fn compiled(work: impl Fn(&Lanes) + Closure) -> Compiled {
    Box::new(move |lanes| {
        vectorised(
            #[inline(always)]
            || work(lanes),
        )
    })
}

/// A step as a loop, if it applies a kernel.
pub fn compile(step: &Step) -> Option<Compiled> {
    match step.action {
        Action::Narrow(kernel) if is_division(kernel) => division(kernel, step),
        Action::Narrow(kernel) => kernel.specialise(Narrow { step }),
        Action::Wide(kernel) => kernel.specialise_wide(Wide { step, mask: kernel.to.mask() }),
        Action::Controlled(kernel, arithmetic) => {
            let step = step.clone();
            Some(Box::new(move |lanes| {
                for lane in lanes.active() {
                    let operands = from_fn(|operand| lanes.number(rows(&step.inputs, 2 * operand), lane));
                    lanes.set_wide(&step.outputs, lane, arithmetic.apply(kernel, operands).unwrap_or(0));
                }
            }))
        }
        Action::Scan { kernel, operation, cluster, arithmetic } => {
            let general = || Box::new(move |a, b| arithmetic.apply(kernel, [a, b, 0, 0]).unwrap_or(b)) as Binary;
            let compiled = kernel.specialise(Once).filter(|_| arithmetic == Arithmetic::default());
            let (combine, step) = (compiled.unwrap_or_else(general), step.clone());
            Some(Box::new(move |lanes| scan(lanes, &step, &*combine, operation, cluster as usize)))
        }
        _ => None,
    }
}

/// Whether a kernel divides integers, which no vector instruction does.
pub fn is_division(kernel: Kernel) -> bool {
    matches!(kernel.operation, Operation::Core(Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod))
}

/// Loop counters and sizes are alike in all invocations, and are then divided only once.
fn division(kernel: Kernel, step: &Step) -> Option<Compiled> {
    let (once, each) = (kernel.specialise(Once)?, kernel.specialise(Narrow { step })?);
    let (output, [dividend, divisor]) = (step.outputs[0], rows(&step.inputs, 0));
    Some(Box::new(move |lanes| match lanes.common(dividend).and_then(|word| Some((word, lanes.common(divisor)?))) {
        Some((dividend, divisor)) => lanes.splat(output, once(dividend.into(), divisor.into()) as u32),
        None => each(lanes),
    }))
}

type Binary = Box<dyn Fn(u64, u64) -> u64 + Send + Sync>;

/// Makes a narrow kernel of two operands a function for one invocation.
struct Once;

impl Visitor for Once {
    type Output = Binary;

    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged + Closure) -> Binary {
        Box::new(move |a, b| (unflagged(kernel(from_fn(|index| if index == 0 { a } else { b }))) as u32).into())
    }
}

fn rows<const N: usize>(list: &[Row], first: usize) -> [Row; N] {
    from_fn(|index| list.get(first + index).copied().unwrap_or(ZERO))
}

/// Makes a kernel on 32-bit words the loop of a step.
struct Narrow<'a> {
    step: &'a Step,
}

impl Visitor for Narrow<'_> {
    type Output = Compiled;

    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged + Closure) -> Compiled {
        let (output, inputs) = (self.step.outputs[0], rows(&self.step.inputs, 0));
        compiled(
            #[inline(always)]
            move |lanes: &Lanes| {
                lanes.map(
                    output,
                    inputs,
                    #[inline(always)]
                    |words: [u32; N]| unflagged(kernel(words.map(u64::from))) as u32,
                )
            },
        )
    }

    fn visit_with_shortcut<const N: usize>(
        self,
        kernel: impl Fn([u64; N]) -> Flagged + Closure,
        shortcut: impl Fn([f32; N]) -> f32 + Closure,
    ) -> Compiled {
        let (output, inputs) = (self.step.outputs[0], rows::<N>(&self.step.inputs, 0));
        compiled(
            #[inline(always)]
            move |lanes: &Lanes| {
                for (chunk, mask) in lanes.active_chunks() {
                    let inputs: [Chunk; N] = from_fn(|operand| lanes.row(inputs[operand])[chunk].get());
                    let mut results = [0.0; LANES];
                    for (lane, result) in results.iter_mut().enumerate() {
                        *result = shortcut(from_fn(|operand| f32::from_bits(inputs[operand][lane])));
                    }
                    if results.iter().fold(false, |any, result| any | result.is_nan()) {
                        for lane in set_bits(mask) {
                            if results[lane].is_nan() {
                                results[lane] =
                                    f32::from_bits(unflagged(kernel(inputs.map(|it| it[lane].into()))) as u32);
                            }
                        }
                    }
                    lanes.row(output)[chunk].set(results.map(f32::to_bits));
                }
            },
        )
    }
}

/// Each operand is two rows, the low one first.
#[derive(Clone, Copy)]
struct Wide<'a> {
    step: &'a Step,
    /// The bits that the result has.
    mask: u64,
}

impl Visitor for Wide<'_> {
    type Output = Compiled;

    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged + Closure) -> Compiled {
        let inputs: [[Row; 2]; N] = from_fn(|operand| rows(&self.step.inputs, 2 * operand));
        let (low, high, mask) = (self.step.outputs[0], self.step.outputs.get(1).copied(), self.mask);
        compiled(
            #[inline(always)]
            move |lanes: &Lanes| {
                for (chunk, _) in lanes.active_chunks() {
                    let mut operands = [[0; LANES]; N];
                    for (operand, [low, high]) in operands.iter_mut().zip(inputs) {
                        let (low, high) = (lanes.row(low)[chunk].get(), lanes.row(high)[chunk].get());
                        *operand = from_fn(|lane| u64::from(low[lane]) | u64::from(high[lane]) << 32);
                    }
                    let mut results = [0; LANES];
                    for (lane, result) in results.iter_mut().enumerate() {
                        *result = unflagged(kernel(from_fn(|operand| operands[operand][lane]))) & mask;
                    }
                    lanes.row(low)[chunk].set(from_fn(|lane| results[lane] as u32));
                    if let Some(high) = high {
                        lanes.row(high)[chunk].set(from_fn(|lane| (results[lane] >> 32) as u32));
                    }
                }
            },
        )
    }
}
