//! Link-time optimisation: what one stage writes and the next never reads becomes a plain global, which costs nothing.

use super::Linked;
use super::locations::{stated_ranges, taken};
use crate::options::Stage;
use crate::program::{Program, Usage, Variable};
use crate::qualifiers::{Flags, Qualifiers, Storage};

/// `stages` are in pipeline order, and have their locations.
pub fn trim_interfaces(stages: &mut [Linked]) {
    for index in 1..stages.len() {
        let [earlier, later] = &mut stages[index - 1..=index] else { continue };
        let (earlier, later) = (&mut earlier.program, &mut later.program);
        if later.dialect.stage > Stage::Fragment {
            return;
        }
        demote(later, Storage::In, |_, input| !input.usage.contains(Usage::USED));
        // Outputs are also how tessellation control invocations share values, and what transform feedback captures.
        if earlier.dialect.stage != Stage::TessControl && !earlier.uses_xfb {
            let read = taken(later, Storage::In);
            demote(earlier, Storage::Out, |program, output| {
                stated_ranges(program, output)
                    .all(|own| read.iter().all(|it| it.end <= own.start || own.end <= it.start))
            });
        }
    }
}

/// Blocks and built-in variables stay.
fn demote(program: &mut Program, storage: Storage, is_idle: impl Fn(&Program, &Variable) -> bool) {
    for id in program.globals.clone() {
        let variable = &program.variables[id];
        let is_plain =
            program.types.as_block(variable.ty).is_none() && stated_ranges(program, variable).next().is_some();
        if variable.qualifiers.storage == storage && is_plain && is_idle(program, variable) {
            let Qualifiers { precision, flags, .. } = variable.qualifiers;
            program.variables[id].qualifiers = Qualifiers {
                storage: Storage::Global,
                precision,
                flags: flags & Flags::PRECISE,
                ..Qualifiers::default()
            };
        }
    }
}
