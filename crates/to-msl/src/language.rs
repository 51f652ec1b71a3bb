//! MSL's state while a text is written, and the hooks by which the shared printer asks for its spellings.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, TypeId};
use shadewright_lift::{Language, Precedence, Row, Syntax};
use shadewright_spirv::{Class, Op};

use crate::operations::{self, Helpers, synchronization};
use crate::prepare::Facts;
use crate::{Options, constants, functions, images, places, types, versions};

pub type Printer<'module> = shadewright_lift::Printer<'module, Msl>;

pub const SYNTAX: Syntax = Syntax {
    has_switch: true,
    has_fall_through: true,
    has_continue_in_switch: true,
    has_conditional_operator: true,
    has_mutable_parameters: true,
    has_comma_operator: true,
    has_do_while: true,
    is_statement: |_, _| false,
};

#[derive(Default)]
pub struct Msl {
    pub facts: Facts,
    pub options: Options,
    /// The version that the host chose, or else the least that has all that the text has used so far.
    pub version: u32,
    /// The structures and constants that have been named, and must still be declared.
    pub undeclared: Vec<Id>,
    /// What precedes all declarations: structures that are declared ahead, and the template of padded elements.
    pub preamble: String,
    pub declared_ahead: FxHashSet<TypeId>,
    pub padded_template: Option<String>,
    pub helpers: Helpers,
    /// A constant's declaration is being written, so its parts need none of their own.
    pub is_in_constant: bool,
    pub function_constants: constants::FunctionConstants,
    /// The name of the sampler of each variable or parameter that is a texture with its sampler.
    pub samplers: FxHashMap<Id, String>,
    /// For each part of an input that is interpolated at a chosen place, its member of the stage's inputs.
    pub interpolants: FxHashMap<(Id, Vec<u32>), String>,
    /// What the tables of the buffers' sizes are called.
    pub sizes_name: String,
    /// What a call of each function passes after the module's own arguments.
    pub passed: FxHashMap<Id, String>,
    /// The statements that leave the function in hand when the module gives no value to return.
    pub ending: Vec<String>,
}

/// Ends a statement, where one instruction is written as several.
pub fn next_statement(printer: &mut Printer) {
    printer.push(";\n");
    printer.start_line();
}

impl Language for Msl {
    fn syntax(&self) -> Syntax {
        SYNTAX
    }

    fn shape(printer: &mut Printer, shape: Shape) {
        types::shape(printer, shape);
    }

    fn type_name(printer: &mut Printer, ty: TypeId) {
        types::name(printer, ty);
    }

    fn literal(printer: &mut Printer, scalar: Scalar, bits: u64, context: Precedence) {
        constants::literal(printer, scalar, bits, context);
    }

    fn zero(printer: &mut Printer, ty: TypeId) {
        constants::zero(printer, ty);
    }

    fn declaration(printer: &mut Printer, id: Id, ty: TypeId, is_initialized: bool) {
        types::name(printer, ty);
        printer.push(" ");
        printer.name(id);
        if !is_initialized && printer.language.options.zero_variables {
            printer.push(" = {}");
        }
    }

    fn row(printer: &mut Printer, id: Id) -> Option<Row> {
        operations::row(printer.module, id)
    }

    fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
        match printer.module[id].op {
            Op::Load => places::load(printer, id, context),
            Op::FunctionCall => functions::call(printer, id),
            Op::CompositeExtract => places::extraction(printer, id),
            Op::CompositeConstruct => types::aggregate(printer, id),
            Op::Variable | Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain => {
                places::address(printer, id, context);
                true
            }
            op if op.is_constant() => constants::expression(printer, id, context),
            op if op.class() == Class::Image => images::expression(printer, id, context),
            _ => operations::expression(printer, id, context),
        }
    }

    fn statement(printer: &mut Printer, id: Id) -> bool {
        match printer.module[id].op {
            Op::Store => return places::store(printer, id),
            Op::Return => functions::leave(printer, 0),
            Op::Kill | Op::TerminateInvocation => {
                // `discard_fragment` only demotes, so this must not stay in a loop that it was to end.
                printer.push("discard_fragment()");
                next_statement(printer);
                functions::leave(printer, printer.language.ending.len() - 1);
            }
            Op::DemoteToHelperInvocation => {
                if printer.language.facts.code.has_derivatives {
                    versions::need(printer, versions::DEMOTION);
                }
                printer.push("discard_fragment()");
            }
            Op::ControlBarrier | Op::MemoryBarrier => synchronization::barrier(printer, id),
            _ => return false,
        }
        true
    }

    fn root(printer: &mut Printer, root: Id, indices: &[Id]) -> usize {
        places::root(printer, root, indices)
    }

    fn select(printer: &mut Printer, composite: TypeId, index: Id) -> bool {
        places::select(printer, composite, index)
    }

    fn pointer_argument(printer: &mut Printer, pointer: Id) {
        printer.place(pointer);
    }

    fn once(_: &mut Printer) -> (String, &'static str, bool) {
        ("do".into(), " while (false);", false)
    }
}
