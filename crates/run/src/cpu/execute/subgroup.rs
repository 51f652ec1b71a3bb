//! The two steps that look at other invocations of a subgroup.

use shadewright_eval::Kernel;
use shadewright_spirv::GroupOperation;

use super::lanes::{LANES, Lanes, Mask};
use crate::cpu::program::Step;

/// An invocation that names one that is absent or inactive gets its own value. `size` is a power of two.
pub fn shuffle(lanes: &Lanes, step: &Step, size: usize) {
    let (output, values, names) = (lanes.row(step.outputs[0]), lanes.row(step.inputs[0]), lanes.row(step.inputs[1]));
    for (chunk, mask) in lanes.active_chunks() {
        let (names, own) = (names[chunk].get(), values[chunk].as_array_of_cells());
        if mask == Mask::MAX && size <= LANES && (names.iter().fold(0, |any, name| any | name) as usize) < size {
            output[chunk]
                .set(std::array::from_fn(|place| own[(place & !(size - 1) | names[place] as usize) % LANES].get()));
            continue;
        }
        output[chunk].set(std::array::from_fn(|place| {
            let (lane, named) = (chunk * LANES + place, names[place] as usize);
            let other = lane & !(size - 1) | named;
            let source = if named < size && lanes.is_active(other) { other } else { lane };
            values[source / LANES].as_array_of_cells()[source % LANES].get()
        }));
    }
}

pub fn scan(lanes: &Lanes, step: &Step, kernel: Kernel, operation: GroupOperation, cluster: usize) {
    let active: Vec<usize> = lanes.active().collect();
    for members in active.chunk_by(|a, b| a / cluster == b / cluster) {
        let mut total = None;
        for &lane in members {
            let (before, value) =
                (total.unwrap_or(lanes.get_wide(&step.inputs[2..], lane)), lanes.get_wide(&step.inputs, lane));
            let after = total.and_then(|total| kernel.apply([total, value, 0, 0])).map_or(value, |result| result.0);
            lanes.set_wide(
                &step.outputs,
                lane,
                if operation == GroupOperation::ExclusiveScan { before } else { after },
            );
            total = Some(after);
        }
        if matches!(operation, GroupOperation::Reduce | GroupOperation::ClusteredReduce) {
            members.iter().for_each(|&lane| lanes.set_wide(&step.outputs, lane, total.unwrap_or(0)));
        }
    }
}
