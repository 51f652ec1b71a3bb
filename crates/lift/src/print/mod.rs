//! The printer that the targets share. It knows the shape of C's statements and expressions; a [`Language`] knows the words.

mod expressions;
mod places;
mod rows;
mod statements;
mod usual;

use std::fmt::{self, Write};

pub use expressions::float_digits;
pub(crate) use expressions::{is_splat, runs};
pub use rows::{Form, Row, signedness};
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Module, TypeId};

use crate::{Names, Program, Refusal, Syntax};

/// How tightly an expression binds, from the loosest. An operand gets brackets if it binds less than its place needs.
///
/// These are fewer than C's levels, so that operators which people do not mix without brackets get them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// A whole expression. What binds only this much has brackets even as an argument.
    Statement,
    /// An argument or an index.
    Argument,
    /// `?:`.
    Conditional,
    /// `&&` and `||`.
    Logical,
    /// `&`, `|`, `^` and the shifts.
    Bitwise,
    /// `==`, `<` and their kin.
    Comparison,
    /// `+` and `-`.
    Sum,
    /// `*`, `/` and `%`.
    Product,
    /// `-x`, `!x` and `~x`.
    Prefix,
    /// A name, a literal, a call, a member or an element.
    Postfix,
}

/// How one language spells things. Each function writes through the printer, which also holds the language's own state.
pub trait Language: Sized {
    /// What its statements can say.
    fn syntax(&self) -> Syntax;

    /// Writes the name of a scalar, vector or matrix type.
    fn shape(printer: &mut Printer<Self>, shape: Shape);

    /// Writes a type as it stands before a constructor's arguments.
    fn type_name(printer: &mut Printer<Self>, ty: TypeId);

    /// Writes a number or a Boolean, in brackets if it binds less than `context` needs.
    fn literal(printer: &mut Printer<Self>, scalar: Scalar, bits: u64, context: Precedence);

    /// Writes the value of a type that is all zeros.
    fn zero(printer: &mut Printer<Self>, ty: TypeId);

    /// Writes the declaration of the local name `id` up to where `=` would be: `float x`, `let x` or `var x: f32`.
    /// It is mutable unless `is_initialized` and [`Printer::is_variable`] does not hold.
    fn declaration(printer: &mut Printer<Self>, id: Id, ty: TypeId, is_initialized: bool);

    /// The regular spelling of an instruction, if it has one.
    fn row(printer: &mut Printer<Self>, id: Id) -> Option<Row>;

    /// Writes an instruction or a constant that neither has a row nor is spelt as in every language. False if it is not one.
    fn expression(printer: &mut Printer<Self>, id: Id, context: Precedence) -> bool;

    /// Writes, without its semicolon, a statement or a terminator that is not just an expression, a store or a return.
    /// False if it is not one.
    fn statement(printer: &mut Printer<Self>, id: Id) -> bool;

    /// Writes where a pointer starts: a variable, a parameter or an address. It may also write the first of the `indices`
    /// that follow, and gives how many.
    fn root(printer: &mut Printer<Self>, root: Id, indices: &[Id]) -> usize;

    /// Writes what selects a part of a place of the type `composite`. False if that is written as in every language.
    fn select(_printer: &mut Printer<Self>, _composite: TypeId, _index: Id) -> bool {
        false
    }

    /// Writes an argument for a parameter that is a pointer.
    fn pointer_argument(printer: &mut Printer<Self>, pointer: Id);

    /// Writes what comes before and after the braces of statements that run once, and that `break` can leave. With the
    /// second goes whether they need a `break` of their own at their end.
    fn once(printer: &mut Printer<Self>) -> (String, &'static str, bool);

    /// Writes a vector of one repeated scalar, which `component` writes in the context that it is given.
    fn splat(
        printer: &mut Printer<Self>,
        shape: Shape,
        _context: Precedence,
        component: impl FnOnce(&mut Printer<Self>, Precedence),
    ) {
        printer.construct(shape, |printer| component(printer, Precedence::Argument));
    }

    /// Whether the name that a `for` declares is free again after the loop.
    fn frees_loop_counters(&self) -> bool {
        true
    }

    /// The function that copies its second argument to its first, for a type that `=` does not take.
    fn copier(_printer: &mut Printer<Self>, _ty: TypeId) -> Option<String> {
        None
    }

    /// Whether it has WGSL's statements: `loop`, `continuing`, and cases without `break` whose labels have commas between.
    const HAS_WGSL_STATEMENTS: bool = false;
}

/// The text so far, and all that is needed to add to it. Nothing here fails: the first refusal is kept, and ends the job.
pub struct Printer<'a, L> {
    /// The module, without its functions.
    pub module: &'a Module,
    /// The language's own state.
    pub language: L,
    /// The names so far.
    pub names: Names,
    /// The text so far.
    pub text: String,
    /// The first thing that could not be written.
    pub refusal: Option<Refusal>,
    /// The instruction in hand, for the place of a refusal.
    pub origin: Id,
    program: &'a Program,
    indent: usize,
}

impl<'a, L: Language> Printer<'a, L> {
    /// A printer with no text yet.
    pub fn new(module: &'a Module, program: &'a Program, language: L, mut names: Names) -> Self {
        names.reserve(module);
        let text = String::with_capacity(module.bound() * 12);
        Printer { module, language, names, text, refusal: None, origin: Id::NONE, program, indent: 0 }
    }

    /// Adds text.
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Adds an integer in decimal, and then `suffix`.
    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer, suffix: &str) {
        self.text.push_str(itoa::Buffer::new().format(number));
        self.text.push_str(suffix);
    }

    /// Adds an integer in hexadecimal, and then `suffix`. Tables have thousands, for which `write!` is slow.
    pub fn hexadecimal(&mut self, number: u64, suffix: &str) {
        let digit = |place: u32| char::from(b"0123456789abcdef"[(number >> (4 * place) & 0xf) as usize]);
        self.text.push_str("0x");
        self.text.extend((0..=number.max(1).ilog(16)).rev().map(digit));
        self.text.push_str(suffix);
    }

    /// Adds formatted text; this is what `write!(printer, ..)` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        _ = self.text.write_fmt(arguments);
    }

    /// Adds the name of `id`.
    #[inline]
    pub fn name(&mut self, id: impl Into<Id>) {
        self.names.write(id.into(), &mut self.text);
    }

    /// Gives the text that `write` adds, and takes it out again.
    pub fn capture(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let start = self.text.len();
        write(self);
        self.text.split_off(start)
    }

    /// Starts a line, indented.
    pub fn start_line(&mut self) {
        (0..self.indent).for_each(|_| self.text.push_str("    "));
    }

    /// Adds a whole line.
    pub fn line(&mut self, text: impl fmt::Display) {
        self.start_line();
        writeln!(self, "{text}");
    }

    /// Adds ` {`, the lines that `write` adds one level further in, and `}` without a line end. It is a scope for names.
    pub fn braces(&mut self, write: impl FnOnce(&mut Self)) {
        let scope = self.names.scope();
        self.push(" {\n");
        self.indent += 1;
        write(self);
        self.indent -= 1;
        self.start_line();
        self.push("}");
        self.names.leave_scope(scope);
    }

    /// Writes `items` with commas between.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(", ");
            }
            write(self, item);
        }
    }

    /// Writes an expression that binds as `own` says, in brackets if `context` needs more.
    #[inline]
    pub fn bracketed(&mut self, own: Precedence, context: Precedence, write: impl FnOnce(&mut Self)) {
        if own < context {
            self.text.push('(');
        }
        write(self);
        if own < context {
            self.text.push(')');
        }
    }

    /// Notes that the language cannot express `what`, at the instruction in hand.
    #[cold]
    pub fn refuse(&mut self, what: impl fmt::Display) {
        self.refusal.get_or_insert_with(|| Refusal::at(self.module, self.origin, what));
    }

    /// Whether `id` is used by its name, and is not written out at each use.
    #[inline]
    pub fn is_named(&self, id: Id) -> bool {
        self.program.is_named.get(id)
    }

    /// Whether the local name `id` is assigned more than once: a variable, or a block's parameter.
    pub fn is_variable(&self, id: Id) -> bool {
        matches!(self.module[id].op, shadewright_spirv::Op::Variable | shadewright_spirv::Op::Phi)
    }

    /// The text, unless something was refused.
    pub fn finish(self) -> Result<String, Refusal> {
        self.refusal.map_or(Ok(self.text), Err)
    }
}
