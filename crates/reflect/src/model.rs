//! The facts about a module.

use std::collections::BTreeMap;

use shadewright_eval::Scalar;
use shadewright_ir::Kind;
use shadewright_spirv::{BuiltIn, ExecutionModel, Id};

use crate::Type;

/// What a host sees of one module. Names are empty where the module has none. Lists are in the module's order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reflection {
    /// One for each `OpEntryPoint`.
    pub entry_points: Vec<EntryPoint>,
    /// Every module-scope variable but the private ones, used or not.
    pub variables: Vec<Variable>,
    /// The constants that have a `SpecId`.
    pub constants: Vec<Constant>,
    /// Every type that the module declares, by its id there.
    pub types: BTreeMap<Id, Type>,
    /// What the module's source declares, once [`with_wgsl`](Self::with_wgsl) has added it.
    #[cfg(feature = "wgsl")]
    pub wgsl: Option<shadewright_wgsl::declarations::Declarations>,
}

/// A shader that a pipeline can be made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name that a host asks for.
    pub name: String,
    /// Its stage.
    pub stage: ExecutionModel,
    /// Along x, y and z, for a stage that has workgroups.
    pub workgroup_size: Option<[Size; 3]>,
    /// What it statically uses, each part once, in order of first use.
    pub accesses: Vec<Access>,
}

impl EntryPoint {
    /// Whether it statically uses any part of `variable`.
    pub fn uses(&self, variable: &Variable) -> bool {
        self.accesses.iter().any(|access| access.variable == variable.id)
    }
}

/// A variable, or the part of it that indexes select.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The [`Variable::id`].
    pub variable: Id,
    /// `None` for an index that is not a constant.
    pub indexes: Vec<Option<u32>>,
}

/// The length of an array, or one dimension of a workgroup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Without specialization. `None` for a runtime array.
    pub value: Option<u32>,
    /// The `SpecId` that sets it, if one does so directly.
    pub spec_id: Option<u32>,
}

/// A variable outside every function. A field is `None` where the module lacks that decoration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its id in the module.
    pub id: Id,
    /// Its own name. A block's type has another.
    pub name: String,
    /// What it is to the host.
    pub kind: Kind,
    /// A key of [`Reflection::types`].
    pub ty: Id,
    /// Its descriptor set.
    pub set: Option<u32>,
    /// Its binding within that set.
    pub binding: Option<u32>,
    /// The first location of an input or an output.
    pub location: Option<u32>,
    /// Where in that location it starts.
    pub component: Option<u32>,
    /// A fragment output's blend source, or an input attachment's index.
    pub index: Option<u32>,
    /// The built-in that it is.
    pub built_in: Option<BuiltIn>,
    /// Whether it, or every member of its block, is `NonWritable`.
    pub is_read_only: bool,
    /// Whether it, or every member of its block, is `NonReadable`.
    pub is_write_only: bool,
}

/// A specialization constant that a host can set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constant {
    /// The number that the host sets it by.
    pub spec_id: u32,
    /// Its name.
    pub name: String,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of its default value.
    pub default: u64,
}
