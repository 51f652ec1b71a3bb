//! Sets of execution models.

use std::fmt;

use shadewright_spirv::ExecutionModel;

bitflags::bitflags! {
    /// The bits are in the order of the grammar's execution models.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stages: u32 {
        const VERTEX = 1;
        const CONTROL = 1 << 1;
        const EVALUATION = 1 << 2;
        const GEOMETRY = 1 << 3;
        const FRAGMENT = 1 << 4;
        const COMPUTE = 1 << 5;
        const KERNEL = 1 << 6;
        const TASK_NV = 1 << 7;
        const MESH_NV = 1 << 8;
        const RAY_GENERATION = 1 << 9;
        const INTERSECTION = 1 << 10;
        const ANY_HIT = 1 << 11;
        const CLOSEST_HIT = 1 << 12;
        const MISS = 1 << 13;
        const CALLABLE = 1 << 14;
        const TASK_EXT = 1 << 15;
        const MESH_EXT = 1 << 16;
    }
}

/// A union of stages that can stand in a constant table.
macro_rules! stages {
    ($($name:ident)|+) => { $crate::stages::Stages::from_bits_retain($($crate::stages::Stages::$name.bits())|+) };
}
pub(crate) use stages;

impl Stages {
    pub const TESSELLATION: Stages = stages!(CONTROL | EVALUATION);
    pub const MESH: Stages = stages!(MESH_NV | MESH_EXT);
    pub const TASK: Stages = stages!(TASK_NV | TASK_EXT);
    /// The stages that run in workgroups.
    pub const WORKGROUP: Stages = stages!(COMPUTE | MESH | TASK);
    pub const HIT: Stages = stages!(ANY_HIT | CLOSEST_HIT);
    /// The stages that may trace a ray.
    pub const TRACING: Stages = stages!(RAY_GENERATION | CLOSEST_HIT | MISS);
    pub const RAY: Stages = stages!(TRACING | INTERSECTION | ANY_HIT | CALLABLE);

    pub fn of(model: ExecutionModel) -> Stages {
        ExecutionModel::all()
            .position(|it| it == model)
            .map_or(Stages::empty(), |bit| Stages::from_bits_retain(1 << bit))
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> =
            ExecutionModel::all().filter(|&it| self.contains(Stages::of(it))).map(ExecutionModel::name).collect();
        f.write_str(&names.join(", "))
    }
}
