//! From a linked program to SPIR-V. The program has no errors, so only a limit or the target can make this fail.

mod atomics;
mod bits;
mod built_ins;
mod cooperative;
mod debug;
mod debug_types;
mod decorations;
mod expressions;
mod functions;
mod handles;
mod heap;
mod images;
mod intrinsics;
mod non_uniform;
mod places;
mod precise;
mod stage;
mod statements;
mod types;
mod variables;

use rustc_hash::FxHashMap;
use shadewright_builder::{Builder, Place};
use shadewright_source::{Arena, Diagnostic, Name};
use shadewright_spirv::{BuiltIn, Capability, Id, MemoryModel, StorageClass};

use crate::link::Linked;
use crate::memory::{Extents, Placement};
use crate::messages;
use crate::options::{DebugInfo, Options};
use crate::preprocess::Pragmas;
use crate::program::{FunctionId, Program, ValueId, VariableId};
use crate::session::Session;
use crate::types::{StructId, Type, Types};

use handles::Signature;

/// The state while one stage is emitted. Each file of this module adds the methods for its topic.
struct Emitter<'a> {
    session: &'a Session<'a>,
    options: &'a Options,
    program: &'a Program,
    types: &'a Types,
    builder: Builder,
    extents: Extents,
    /// A structure is declared once for each layout that it occurs in.
    structs: FxHashMap<(StructId, types::Form), Id>,
    offsets: FxHashMap<(StructId, Placement), Vec<u32>>,
    references: FxHashMap<StructId, Id>,
    /// Reference types whose blocks are yet to be declared; `None` unless that is under way.
    undefined_references: Option<Vec<StructId>>,
    /// The constant arrays and structures that have been declared.
    aggregates: FxHashMap<(ValueId, Type), Id>,
    slots: Arena<VariableId, Slot>,
    /// The workgroup copy of each output that a mesh shader reads.
    copies: FxHashMap<VariableId, Id>,
    /// Several names can stand for one built-in, which a module declares once.
    built_ins: Vec<(BuiltIn, StorageClass, Id)>,
    interface: Vec<Id>,
    /// The access chain that each element of an array of textures was loaded through, for image processing.
    element_pointers: FxHashMap<crate::program::NodeId, Id>,
    /// The places of the parameters whose slot is [`Slot::Handle`].
    handles: FxHashMap<VariableId, Place>,
    /// A function is emitted once for each way in which it is given its handles.
    instances: FxHashMap<(FunctionId, Signature), Id>,
    /// The instances that have been called, and are still to be emitted.
    queue: std::collections::VecDeque<(FunctionId, Signature, Id)>,
    /// Whether `nonuniformEXT` can occur.
    has_non_uniform: bool,
    /// Whether the module records the line of each instruction.
    has_lines: bool,
    entry_point: Option<FunctionId>,
    function: Option<FunctionId>,
    debug: debug::State,
    /// Set when the code turns out to break a rule of Vulkan's that glslang does not enforce.
    is_beyond_vulkan: bool,
}

/// Where a variable is.
#[derive(Clone, Copy, Default)]
enum Slot {
    #[default]
    None,
    Pointer(Id),
    /// One that never changes needs no memory.
    Value(Id),
    /// A parameter that is more than a pointer; see [`handles`].
    Handle,
}

/// The module of one stage, or the first thing that SPIR-V or a limit does not allow.
pub fn emit(session: &Session, linked: &mut Linked) -> Result<Vec<u32>, Diagnostic> {
    if linked.program.uses_precise {
        precise::propagate(&mut linked.program);
    }
    let (program, options) = (&linked.program, session.options);
    let mut emitter = Emitter {
        session,
        options,
        program,
        types: &program.types,
        builder: Builder::new(options.spirv_version),
        extents: Extents::default(),
        structs: Default::default(),
        offsets: Default::default(),
        references: Default::default(),
        undefined_references: None,
        aggregates: Default::default(),
        slots: vec![Slot::None; program.variables.len()].into(),
        copies: Default::default(),
        built_ins: Vec::new(),
        interface: Vec::new(),
        element_pointers: Default::default(),
        handles: Default::default(),
        instances: Default::default(),
        has_non_uniform: program.dialect.is_on(crate::tables::Extension::EXT_nonuniform_qualifier),
        has_lines: options.debug_info >= DebugInfo::Lines,
        queue: Default::default(),
        entry_point: linked.entry_point,
        function: None,
        debug: Default::default(),
        is_beyond_vulkan: false,
    };
    emitter.extents.hlsl_offsets = options.hlsl_offsets;
    emitter.module(linked);
    let (builder, is_beyond_vulkan) = (emitter.builder, emitter.is_beyond_vulkan);
    linked.is_beyond_vulkan |= is_beyond_vulkan;
    builder.finish()
}

impl<'a> Emitter<'a> {
    fn module(&mut self, linked: &Linked) {
        if self.program.pragmas.contains(Pragmas::VULKAN_MEMORY_MODEL) {
            self.builder.memory_model = MemoryModel::Vulkan;
        }
        if self.program.pragmas.contains(Pragmas::VARIABLE_POINTERS) {
            self.builder.require(Capability::VariablePointers);
        }
        self.program.dialect.enabled.iter().for_each(|it| self.builder.prefer_extension(&it.name()["GL_".len()..]));
        self.intrinsic_requirements();
        self.describe_sources();
        // The size must be declared before a cooperative matrix of workgroup scope.
        if crate::qualifiers::Key::LOCAL_SIZE_ID.iter().any(|&key| self.program.layout.has(key)) {
            self.workgroup_size();
        }
        self.globals();
        let entry_point = linked.entry_point.map(|id| self.instance(id, None));
        if self.options.keep_uncalled || !self.options.link {
            linked
                .functions
                .iter()
                .filter(|&&id| self.program.functions[id].body.is_some())
                .for_each(|&id| _ = self.instance(id, None));
        }
        while let Some((function, parameters, id)) = self.queue.pop_front().filter(|_| !self.builder.has_failed()) {
            self.function(function, &parameters, id);
        }
        match entry_point {
            Some(id) => self.entry_point(id),
            None => self.builder.require(Capability::Linkage),
        }
    }

    fn text(&self, name: Name) -> &'a str {
        &self.session.names[name]
    }

    fn name(&mut self, id: Id, name: Name) {
        if self.options.debug_info != DebugInfo::Stripped {
            self.builder.name(id, self.text(name));
        }
    }

    fn has_vulkan_memory_model(&self) -> bool {
        self.builder.memory_model == MemoryModel::Vulkan
    }

    /// Makes the module fail for something that SPIR-V cannot express.
    #[cold]
    fn unsupported(&mut self, what: &str) {
        self.builder.fail(messages::not_in_spirv(self.builder.span, what));
    }
}
