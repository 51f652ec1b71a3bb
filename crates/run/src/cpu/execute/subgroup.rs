//! The two steps that look at other invocations of a subgroup.

use shadewright_spirv::GroupOperation;

use super::chunk::{LANES, Line, Mask, cell};
use super::lanes::Lanes;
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
            cell(values, source).get()
        }));
    }
}

/// Combines the active invocations of each `cluster`, in their order.
pub fn scan(lanes: &Lanes, step: &Step, combine: &dyn Fn(u64, u64) -> u64, operation: GroupOperation, cluster: usize) {
    let [value, identity] = [0, 2].map(|first| [first, first + 1].map(|input| lanes.row(step.inputs[input])));
    let (low, high) = (lanes.row(step.outputs[0]), step.outputs.get(1).map(|&row| lanes.row(row)));
    let get =
        |[low, high]: [&[Line]; 2], lane| u64::from(cell(low, lane).get()) | u64::from(cell(high, lane).get()) << 32;
    let set = |lane, bits: u64| {
        cell(low, lane).set(bits as u32);
        high.inspect(|high| cell(high, lane).set((bits >> 32) as u32));
    };
    for first in (0..low.len() * LANES).step_by(cluster) {
        let members = (first..first + cluster).filter(|&lane| lanes.is_active(lane));
        let mut total = None;
        for lane in members.clone() {
            let after = total.map_or(get(value, lane), |total| combine(total, get(value, lane)));
            match operation {
                GroupOperation::ExclusiveScan => set(lane, total.unwrap_or(get(identity, lane))),
                GroupOperation::InclusiveScan => set(lane, after),
                _ => {}
            }
            total = Some(after);
        }
        if let (GroupOperation::Reduce | GroupOperation::ClusteredReduce, Some(total)) = (operation, total) {
            members.for_each(|lane| set(lane, total));
        }
    }
}
