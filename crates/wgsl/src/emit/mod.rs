//! Writes a checked module as SPIR-V, with the guards that WebGPU's safety needs.
//!
//! Only what the chosen entry points reach is emitted. Functions wait in a queue, so call depth costs no stack.

mod bounds;
mod builtin;
mod call;
mod constant;
mod depth;
mod discard;
mod entry_point;
mod expression;
mod guard;
mod initialise;
mod interface;
mod memory;
mod names;
mod operator;
mod overrides;
mod raw;
mod statement;
mod subgroup;
mod subgroup_matrix;
mod texture;
mod types;
mod uniform;
mod variable;
mod view;

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_builder::Builder;
use shadewright_source::{Arena, Diagnostic, FileId, Idx, Name, Sources, Span};
use shadewright_spirv::{Api, Id, MemoryModel, Op, SourceLanguage, Version};

use self::view::View;
use crate::constants::Constant;
use crate::module::*;
use crate::resolve::Symbol;
use crate::syntax::{ExprId, ExprKind, GlobalId, LocalId, Tree};
use crate::types::{Contents, Count, Kind, Type, Types};
use crate::words::{Access, Extension, Space, Stage};
use crate::{Options, errors};

pub(crate) enum Failure {
    /// SPIR-V cannot leave these overrides open where they are used.
    NeedsValues(Vec<GlobalId>),
    Error(Diagnostic),
}

/// What a parameter or function-scope declaration has become.
#[derive(Clone, Copy)]
enum Slot {
    Value(Id),
    /// A variable, or a value that is kept in one to be indexed.
    Memory(Id),
    /// A pointer, a texture or a sampler: a position in `Emitter::views`.
    View(u32),
}

struct Emitter<'a> {
    module: &'a Module<'a>,
    tree: &'a Tree,
    types: &'a Types,
    options: &'a Options<'a>,
    b: Builder,
    /// The sources and the file's `OpString`, when lines are wanted.
    lines: Option<(&'a Sources, Id)>,
    /// Each type's id without a layout, and with one; 0 until it is needed. The other tables of ids work alike.
    type_ids: Vec<[Id; 2]>,
    composites: FxHashMap<(Constant, Type), Id>,
    variables: Vec<Id>,
    overrides: overrides::Overrides,
    splits: uniform::Splits,
    depth_range: depth::DepthRange,
    /// The functions that hold guards, for a back end.
    guards: FxHashMap<guard::Guard, Id>,
    /// For a back end, the copy of a constant that bears a declaration's name. An abstract one can have several types.
    named_constants: FxHashMap<(Name, Id), Id>,
    calls: call::Calls,
    queue: VecDeque<call::Job>,
    /// Which functions may run after a `discard`; empty where the device demotes invocations itself.
    after_discard: Vec<bool>,
    /// The private variable that says whether this invocation has been discarded.
    discarded: Id,

    locals: Arena<LocalId, Slot>,
    views: Vec<View>,
    /// The greatest value of each component of a local that is known never to be negative.
    bounds: FxHashMap<LocalId, [u32; 3]>,
    /// Whether the current function's writes must check `discarded`.
    guards_writes: bool,
    /// Set while an entry point's own body is emitted.
    outputs: Option<interface::Outputs>,
}

pub(crate) fn emit(
    module: &Module,
    entry_points: Range<usize>,
    sources: &Sources,
    file: FileId,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<u32>, Failure> {
    let target = options.target_env;
    if target.spirv_version() < Version::V1_3 || !matches!(target.api(), Api::Vulkan | Api::Universal) {
        return Err(Failure::Error(errors::wrong_target(&target.to_string())));
    }
    let mut emitter = Emitter::new(module, options);
    if options.debug_info {
        emitter.embed_source(sources, file);
    } else if options.for_back_end {
        // Back ends give WGSL's resources the registers and types that WebGPU expects.
        emitter.b.source(SourceLanguage::WGSL, 100, None);
    }
    let entry_points = &module.entry_points[entry_points];
    emitter.plan_depth_range(entry_points).map_err(Failure::Error)?;
    emitter.declare_overrides();
    if options.declares_all_resources {
        let mut resources: Vec<_> = module.variables.iter().filter(|(_, it)| it.binding.is_some()).collect();
        resources.sort_by_key(|(_, it)| it.ident.span.start);
        resources.into_iter().for_each(|(id, _)| emitter.keep_variable(id));
    }
    emitter.entry_points(entry_points);
    emitter.drain_queue();
    let frozen = emitter.overrides_to_freeze();
    if !frozen.is_empty() {
        return Err(Failure::NeedsValues(frozen));
    }
    if options.pipeline_constants.is_none() {
        emitter.warn_of_derived_overrides(warnings);
    }
    emitter.b.finish().map_err(Failure::Error)
}

impl<'a> Emitter<'a> {
    fn new(module: &'a Module<'a>, options: &'a Options<'a>) -> Self {
        let mut b = Builder::new(options.target_env.spirv_version());
        if module.is_enabled(Extension::SubgroupMatrix) {
            b.memory_model = MemoryModel::Vulkan;
        }
        Self {
            module,
            tree: module.tree,
            types: &module.types,
            options,
            b,
            lines: None,
            type_ids: vec![[0; 2]; module.types.bound()],
            composites: FxHashMap::default(),
            variables: vec![0; module.variables.len()],
            overrides: overrides::Overrides::default(),
            splits: uniform::Splits::default(),
            depth_range: depth::DepthRange::default(),
            guards: FxHashMap::default(),
            named_constants: FxHashMap::default(),
            calls: call::Calls::new(module.functions.len()),
            queue: VecDeque::new(),
            after_discard: Vec::new(),
            discarded: 0,
            locals: vec![Slot::Value(0); module.tree.locals.len()].into(),
            views: Vec::new(),
            bounds: FxHashMap::default(),
            guards_writes: false,
            outputs: None,
        }
    }

    fn embed_source(&mut self, sources: &'a Sources, file: FileId) {
        let name = self.b.string(&sources[file].name);
        self.b.source(SourceLanguage::WGSL, 100, Some((name, Some(&sources[file].text))));
        self.lines = Some((sources, name));
    }

    /// Gives the code that follows its place in the source.
    #[inline]
    fn locate(&mut self, span: Span) {
        self.b.span = span;
        if let Some((sources, file)) = self.lines {
            // The lines of linked WESL belong to other files.
            let (name, line) = sources.line_of(span.start);
            let file = if name == sources[sources.file_at(span.start)].name { file } else { self.b.string(name) };
            self.b.set_line(file, line, 0);
        }
    }

    /// An instruction with a result of a WGSL type.
    #[inline]
    fn op(&mut self, op: Op, result: Type, operands: &[Id]) -> Id {
        let ty = self.ty(result);
        self.b.op(op, ty, operands)
    }

    fn uses_vulkan_memory_model(&self) -> bool {
        self.b.memory_model == MemoryModel::Vulkan
    }
}
