//! WGSL's state while a text is written, and the hooks by which the shared printer asks for its spellings.

use rustc_hash::FxHashMap;
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, TypeId};
use shadewright_lift::{Binding, Language, Precedence, Row, Syntax};
use shadewright_spirv::{Op, StorageClass};

use crate::prepare::Facts;
use crate::{atomics, images, operations, types};

pub type Printer<'module> = shadewright_lift::Printer<'module, Wgsl>;

pub const SYNTAX: Syntax = Syntax {
    has_switch: true,
    has_fall_through: false,
    has_continue_in_switch: true,
    has_conditional_operator: false,
    has_mutable_parameters: false,
    has_comma_operator: false,
    has_do_while: false,
    is_statement: |module, id| module[id].op == Op::AtomicCompareExchange,
};

#[derive(Default)]
pub struct Wgsl {
    pub facts: Facts,
    /// The extensions that the text has needed so far.
    pub extensions: Vec<&'static str>,
    pub bindings: Vec<Binding>,
    /// The structures that the text has named so far, each with whether it is the form that holds atomics.
    pub structures: Vec<(TypeId, bool)>,
    pub structure_names: FxHashMap<(TypeId, bool), String>,
    /// The name of each function that the text adds, by its definition.
    pub helpers: FxHashMap<String, String>,
    pub helper_text: String,
    /// The statement that leaves the function in hand when the module gives no value to return.
    pub plain_return: String,
}

impl Wgsl {
    pub fn enable(&mut self, extension: &'static str) {
        if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
    }
}

impl Language for Wgsl {
    const HAS_WGSL_STATEMENTS: bool = true;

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
        types::literal(printer, scalar, bits, context);
    }

    fn zero(printer: &mut Printer, ty: TypeId) {
        types::name(printer, ty);
        printer.push("()");
    }

    fn declaration(printer: &mut Printer, id: Id, ty: TypeId, is_initialized: bool) {
        printer.push(if is_initialized && !printer.is_variable(id) { "let " } else { "var " });
        printer.name(id);
        if !is_initialized {
            printer.push(": ");
            types::name(printer, ty);
        }
    }

    fn row(printer: &mut Printer, id: Id) -> Option<Row> {
        operations::row(printer.module, id)
    }

    fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
        atomics::expression(printer, id)
            || images::expression(printer, id, context)
            || operations::expression(printer, id, context)
    }

    fn statement(printer: &mut Printer, id: Id) -> bool {
        match printer.module[id].op {
            Op::Return => printer.text.push_str(&printer.language.plain_return),
            // An invocation goes on after `discard`, with no effects. It must not stay in a loop that this was to end.
            Op::Kill | Op::TerminateInvocation if printer.language.facts.kills_in_loops.contains(&id) => {
                printer.push("discard;\n");
                printer.start_line();
                printer.text.push_str(&printer.language.plain_return);
            }
            Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation => printer.push("discard"),
            _ => return atomics::statement(printer, id),
        }
        true
    }

    fn root(printer: &mut Printer, root: Id, _: &[Id]) -> usize {
        match printer.module[root].op {
            Op::FunctionParameter if printer.module.storage_class(root) == Some(StorageClass::Function) => {
                printer.push("(*");
                printer.name(root);
                printer.push(")");
            }
            Op::Variable | Op::FunctionParameter => printer.name(root),
            op => printer.refuse(format_args!("a pointer that {op} gives")),
        }
        0
    }

    fn pointer_argument(printer: &mut Printer, pointer: Id) {
        match printer.module.storage_class(pointer) {
            _ if printer.module[pointer].op == Op::FunctionParameter => return printer.name(pointer),
            Some(StorageClass::UniformConstant) => {}
            _ => printer.push("&"),
        }
        printer.place(pointer);
    }

    fn once(printer: &mut Printer) -> (String, &'static str, bool) {
        // A `loop` whose statements end in `discard` would go round again.
        match printer.language.facts.has_discard {
            true => ("switch (0) { default:".into(), " }", false),
            false => ("loop".into(), "", true),
        }
    }
}
