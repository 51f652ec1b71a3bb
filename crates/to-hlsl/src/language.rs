//! HLSL's state while a text is written, and the hooks by which the shared printer asks for its spellings.

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Marks, Module, TypeId};
use shadewright_lift::{Binding, Language, Precedence, Refusal, Row, Syntax};
use shadewright_spirv::{BuiltIn, Class, ExecutionModel, Op, SourceLanguage};

use crate::helpers::Helpers;
use crate::prepare::Facts;
use crate::{Options, buffers, composites, images, operations, stage, synchronization, types};

pub type Printer<'module> = shadewright_lift::Printer<'module, Hlsl>;

/// The compiler and the stage that the text is for.
#[derive(Clone, Copy)]
pub struct Target {
    /// The latest shader model that it may need.
    pub model: u32,
    pub stage: ExecutionModel,
    /// Whether 16-bit types have exactly that size.
    pub has_16_bits: bool,
    /// Whether the module was WGSL, whose hosts have conventions of their own.
    pub is_from_wgsl: bool,
}

impl Target {
    pub fn new(module: &Module, entry_point: usize, options: &Options) -> Result<Target, Refusal> {
        let model = options.shader_model.unwrap_or(68);
        if !matches!(model, 40 | 41 | 50 | 51 | 60..=68) {
            return Err(Refusal::new(format_args!("shader model {}.{}; choose 4.0 to 6.8", model / 10, model % 10)));
        }
        Ok(Target {
            model,
            stage: module.entry_points[entry_point].model,
            has_16_bits: model >= 62 && !options.minimum_precision,
            is_from_wgsl: !options.spirv_cross_names
                && matches!(module.source_language(), Some((SourceLanguage::WGSL, _))),
        })
    }

    pub fn is_fxc(self) -> bool {
        self.model < 60
    }

    /// Whether `scalar` is an integer that the text holds in 32 bits, for lack of its own type.
    pub fn widens(self, scalar: Scalar) -> bool {
        matches!(scalar, Scalar::I8 | Scalar::U8) || matches!(scalar, Scalar::I16 | Scalar::U16) && !self.has_16_bits
    }

    /// Whether a value of `scalar` takes more room in the text than in the host's memory.
    pub fn pads(self, scalar: Scalar) -> bool {
        self.widens(scalar) || scalar == Scalar::F16 && !self.has_16_bits
    }

    pub fn syntax(self) -> Syntax {
        Syntax {
            has_switch: true,
            has_fall_through: !self.is_fxc(),
            has_continue_in_switch: !self.is_fxc(),
            has_conditional_operator: true,
            has_mutable_parameters: true,
            has_comma_operator: true,
            has_do_while: true,
            is_statement: |module, id| module[id].op.class() == Class::Atomic,
        }
    }
}

/// Where the text mentions a global, from the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    #[default]
    Nowhere,
    /// Only in the entry point's own function.
    InEntryPoint,
    Anywhere,
}

pub struct Hlsl {
    pub options: Options,
    pub target: Target,
    pub facts: Facts,
    /// The shader model that the text has needed so far.
    pub needed_model: u32,
    pub uses_16_bits: bool,
    /// By id, for types, constants and global variables.
    pub uses: Vec<Use>,
    /// What a mention in the function in hand counts as.
    pub mention: Use,
    /// The members of the stage's blocks that are used, with `None` for a block that is used whole.
    pub used_members: FxHashSet<(Id, Option<u32>)>,
    /// For each block whose members are globals in the text, their names.
    pub member_names: FxHashMap<Id, Vec<String>>,
    pub stage: stage::Names,
    pub helpers: Helpers,
    pub bindings: Vec<Binding>,
    /// The type that the function in hand returns.
    pub result: TypeId,
    /// Where in the text the value of the latest declaration starts. Only there can a list in braces stand.
    pub initializer_at: usize,
    /// Whether the next `int` literal must say its type. DXC takes a bare one as 64 bits wide unless it meets a typed value.
    pub types_literal: bool,
}

impl Hlsl {
    pub fn new(module: &Module, options: &Options, target: Target, facts: Facts) -> Hlsl {
        Hlsl {
            options: options.clone(),
            target,
            facts,
            needed_model: options.shader_model.unwrap_or(60),
            uses_16_bits: false,
            uses: vec![Use::Nowhere; module.bound()],
            mention: Use::Anywhere,
            used_members: FxHashSet::default(),
            member_names: FxHashMap::default(),
            stage: stage::Names::default(),
            helpers: Helpers::default(),
            bindings: Vec::new(),
            result: TypeId::NONE,
            initializer_at: 0,
            types_literal: false,
        }
    }

    pub fn is_used(&self, id: impl Into<Id>) -> bool {
        self.uses[id.into()] != Use::Nowhere
    }
}

/// Notes that `what` needs a shader model, and refuses it if the target's is earlier.
pub fn require(printer: &mut Printer, model: u32, what: impl Display) {
    printer.language.needed_model = printer.language.needed_model.max(model);
    if model > printer.language.target.model {
        printer.refuse(format_args!("{what}, which needs {}.{}", model / 10, model % 10));
    }
}

/// Ends a statement and starts the next, for an instruction that takes several.
pub fn next_statement(printer: &mut Printer) {
    printer.push(";\n");
    printer.start_line();
}

/// Writes a `return` for a path on which the module gives no value.
pub fn plain_return(printer: &mut Printer) {
    printer.push("return");
    if printer.module[printer.language.result].op != Op::TypeVoid {
        printer.push(" ");
        types::zero(printer, printer.language.result, Precedence::Statement);
    }
}

impl Language for Hlsl {
    fn syntax(&self) -> Syntax {
        self.target.syntax()
    }

    fn frees_loop_counters(&self) -> bool {
        !self.target.is_fxc()
    }

    fn shape(printer: &mut Printer, shape: Shape) {
        types::shape(printer, shape);
    }

    fn type_name(printer: &mut Printer, ty: TypeId) {
        types::name(printer, ty);
    }

    fn literal(printer: &mut Printer, scalar: Scalar, bits: u64, context: Precedence) {
        types::literal(printer, scalar, bits, context);
    }

    fn zero(printer: &mut Printer, ty: TypeId) {
        types::zero(printer, ty, Precedence::Postfix);
    }

    fn splat(printer: &mut Printer, shape: Shape, context: Precedence, write: impl FnOnce(&mut Printer, Precedence)) {
        printer.bracketed(Precedence::Prefix, context, |printer| {
            printer.push("(");
            types::shape(printer, shape);
            printer.push(")");
            write(printer, Precedence::Postfix);
        });
    }

    fn declaration(printer: &mut Printer, id: Id, ty: TypeId, is_initialized: bool) {
        let module = printer.module;
        if module[id].marks.contains(Marks::NO_CONTRACTION) && module.shape(ty).is_some_and(|it| it.scalar.is_float()) {
            printer.push("precise ");
        }
        types::declare(printer, ty, |printer| printer.name(id));
        if is_initialized {
            printer.language.initializer_at = printer.text.len() + " = ".len();
        } else if module[id].op.class() != Class::Atomic && composites::is_cheap_to_zero(module, ty) {
            // Both compilers refuse a read of a variable that they cannot prove to be set.
            printer.push(" = ");
            types::zero(printer, ty, Precedence::Statement);
        }
    }

    fn row(printer: &mut Printer, id: Id) -> Option<Row> {
        operations::row(printer.module, id, printer.language.target)
    }

    fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
        match printer.module[id].op {
            Op::Constant | Op::VectorShuffle => false,
            Op::CompositeExtract => composites::extraction(printer, id, context),
            Op::Load | Op::ArrayLength => buffers::expression(printer, id, context),
            Op::FunctionCall => stage::call(printer, id),
            op => match op.class() {
                Class::Image => images::expression(printer, id, context),
                _ => composites::expression(printer, id, context) || operations::expression(printer, id, context),
            },
        }
    }

    fn statement(printer: &mut Printer, id: Id) -> bool {
        match printer.module[id].op {
            Op::Store => return buffers::store(printer, id) || composites::zero_in_loops(printer, id),
            Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation => {
                printer.push("discard");
                // An invocation goes on after `discard`, with no effects. It must still leave a loop or a case.
                if printer.language.facts.kills_that_return.contains(&id) {
                    next_statement(printer);
                    plain_return(printer);
                }
            }
            _ => return stage::statement(printer, id) || synchronization::statement(printer, id),
        }
        true
    }

    fn root(printer: &mut Printer, root: Id, indices: &[Id]) -> usize {
        match printer.module[root].op {
            Op::Variable if printer.module.is_global_variable(root) => return global_root(printer, root, indices),
            Op::Variable | Op::FunctionParameter => printer.name(root),
            Op::ImageTexelPointer => images::texel_pointer(printer, root),
            op => printer.refuse(format_args!("a pointer that {op} gives")),
        }
        0
    }

    fn pointer_argument(printer: &mut Printer, pointer: Id) {
        printer.place(pointer);
    }

    fn once(printer: &mut Printer) -> (String, &'static str, bool) {
        // FXC can drop the stores of a `do` that returns, when it unrolls that.
        match printer.language.target.is_fxc() {
            true => ("for (;;)".into(), "", true),
            false => ("do".into(), " while (false);", false),
        }
    }
}

/// Writes a global variable, and gives how many of the `indices` went into that.
pub fn global_root(printer: &mut Printer, variable: Id, indices: &[Id]) -> usize {
    let (module, language) = (printer.module, &mut printer.language);
    language.uses[variable] = language.uses[variable].max(language.mention);
    if let Some(&depth) = language.facts.stage_blocks.get(&variable) {
        language.used_members.insert((variable, indices.get(depth).and_then(|&index| module.index(index))));
    }
    if let Some(written) = stage::mesh_place(printer, variable, indices) {
        return written;
    }
    let first = indices.first().copied().unwrap_or_default();
    if let Some(name) =
        printer.language.member_names.get(&variable).and_then(|it| it.get(module.index(first)? as usize))
    {
        printer.text.push_str(name);
        return 1;
    } else if printer.language.target.stage == ExecutionModel::Fragment
        && module.decorations(variable).built_in == Some(BuiltIn::HelperInvocation)
    {
        require(printer, 60, "the built-in HelperInvocation");
        printer.push("IsHelperLane()");
        return 0;
    }
    printer.name(variable);
    if !printer.language.facts.non_uniform.contains(&(variable, first)) {
        return 0;
    }
    require(printer, 51, "a resource that is not uniform");
    printer.push("[NonUniformResourceIndex(");
    printer.value(first, Precedence::Argument);
    printer.push(")]");
    1
}
