//! Which of a shader's results the language leaves open, so that no tool is blamed for choosing otherwise.
//!
//! The reference runs the shader again with the other choices that a device may make. A buffer or an image that then
//! comes out differently has no one right result. This is asked only once a tool has disagreed, or once for a subject.

use shadewright_run::{Cpu, Fault};

use crate::compare::Expected;
use crate::trial::cpu;
use crate::{Language, Setup};

/// The subgroup sizes to try: lavapipe's, and one on each side of it.
const SUBGROUP_SIZES: [u32; 3] = [8, 4, 64];
/// The other choices are slower, and may go round a loop more often.
const MORE_STEPS: u64 = 64;

/// What is open in one shader's results.
#[derive(Clone, Debug, Default)]
pub struct Latitude {
    /// By resource: whether rounding, the order of invocations or the size of a subgroup changes it.
    pub is_unsteady: Vec<bool>,
    /// WGSL lets an access outside an array or a texture give several things, among which the compiler chooses.
    pub leaves_bounds: bool,
}

impl Latitude {
    pub fn of(expected: &Expected, setup: &Setup) -> Latitude {
        let max_steps = setup.steps.saturating_mul(MORE_STEPS);
        let mut is_unsteady = vec![false; expected.resources.len()];
        for subgroup_size in SUBGROUP_SIZES {
            let mut device = Cpu { subgroup_size, is_contrary: true, ..cpu(max_steps, false) };
            match setup.run(&mut device, &expected.module) {
                Ok((resources, _)) => {
                    expected.differences(setup, &resources).for_each(|it| is_unsteady[it.resource] = true)
                }
                Err(_) => is_unsteady.fill(true),
            }
        }
        let unchecked = expected.text.as_ref().filter(|text| text.language == Language::Wgsl);
        let reports =
            unchecked.and_then(|text| setup.run(&mut cpu(max_steps, false), &text.compile_unchecked().ok()?).ok());
        let leaves_bounds = reports.is_some_and(|(_, reports)| reports.iter().any(|it| it.fault == Fault::OutOfBounds));
        Latitude { is_unsteady, leaves_bounds }
    }
}

impl Expected {
    pub fn latitude(&self, setup: &Setup) -> &Latitude {
        self.latitude.get_or_init(|| Latitude::of(self, setup))
    }

    /// Why some results are not compared, if that is so, as the rest of a sentence.
    pub fn caveat(&self, setup: &Setup) -> Option<String> {
        if let Some(report) = &self.undefined_result {
            return Some(format!("its results are not compared, since {report}"));
        }
        let latitude = self.latitude(setup);
        let unsteady = (0..).zip(&latitude.is_unsteady).filter(|&(_, &is_unsteady)| is_unsteady);
        let names: Vec<_> = unsteady.map(|(resource, _)| setup.name_of(resource)).collect();
        if !names.is_empty() {
            let cause = "rounding, the order of invocations or the size of a subgroup";
            return Some(format!("{} is not compared, since it depends on {cause}", names.join(" and ")));
        }
        let out_of_bounds = "another compiler's results are not compared, since it goes outside an array or a texture";
        latitude.leaves_bounds.then(|| out_of_bounds.into())
    }
}
