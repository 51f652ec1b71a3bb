//! What the optimiser is asked to do.

use crate::Pass;

bitflags::bitflags! {
    /// Passes that change no behaviour. They run in a fixed order, as often as they help.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Passes: u16 {
        /// Calls to the bodies that they call.
        const INLINE = 1;
        /// An entry point's own copies of `Private` variables.
        const PRIVATE_TO_LOCAL = 1 << 1;
        /// Scalar replacement of structures and arrays.
        const SPLIT = 1 << 2;
        /// Variables to SSA values.
        const PROMOTE = 1 << 3;
        /// A copy of an array to its original.
        const COPY_ARRAYS = 1 << 4;
        /// Folding, value numbering, load forwarding and branch folding.
        const SIMPLIFY = 1 << 5;
        /// Dead instructions, lanes, stores and constructs.
        const DEAD_CODE = 1 << 6;
        /// Blocks that follow one another, and constructs that neither choose nor repeat.
        const MERGE_BLOCKS = 1 << 7;
        /// Small branches to selections.
        const IF_CONVERSION = 1 << 8;
        /// Loops that ask for it, or that run at most once.
        const UNROLL = 1 << 9;
        /// Dead functions, variables, constants and types.
        const DEAD_GLOBALS = 1 << 10;
        /// Operations on specialization constants whose operands are all fixed.
        const FOLD_SPEC_CONSTANTS = 1 << 11;
    }
}

/// The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The optimisations to run.
    pub passes: Passes,
    /// Do not copy large functions or loops.
    pub prefer_size: bool,
    /// Keep even the resources that no function mentions.
    pub preserve_bindings: bool,
    /// Keep every variable that an entry point lists. Inputs and outputs always stay.
    pub preserve_interface: bool,
    /// Remove names, sources, lines and debug information.
    pub strip_debug: bool,
    /// Remove non-semantic instructions and HLSL's reflection decorations.
    pub strip_nonsemantic: bool,
    /// Put the decorations of each group directly on its targets.
    pub flatten_decorations: bool,
    /// New default values by `SpecId`, spelt as in assembly. Ids that the module lacks are skipped.
    pub spec_constants: Vec<(u32, String)>,
    /// Turn specialization constants into ordinary ones, with their default values.
    pub freeze_spec_constants: bool,
    /// Passes to run, in this order, after all that the other fields ask for.
    pub sequence: Vec<Pass>,
}

impl Options {
    /// `-O`.
    pub fn performance() -> Options {
        Options { passes: Passes::all(), ..Options::default() }
    }

    /// `-Os`.
    pub fn size() -> Options {
        Options { prefer_size: true, ..Options::performance() }
    }
}
