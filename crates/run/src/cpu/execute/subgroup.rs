//! The two steps that look at other invocations of a subgroup.

use shadewright_eval::Kernel;
use shadewright_spirv::GroupOperation;

use super::lanes::Lanes;
use crate::cpu::program::Step;

/// An invocation that names one that is absent or inactive gets its own value.
pub fn shuffle(lanes: &Lanes, step: &Step, size: usize) {
    for lane in lanes.active() {
        let named = Some(lanes.get(step.inputs[1], lane) as usize)
            .filter(|&named| named < size)
            .map(|named| lane / size * size + named);
        lanes.set(
            step.outputs[0],
            lane,
            lanes.get(step.inputs[0], named.filter(|&source| lanes.is_active(source)).unwrap_or(lane)),
        );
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
