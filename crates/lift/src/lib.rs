//! Turns the functions of a module into statements and expressions, and prints them in a language of the C family.
//!
//! Everything is decided before a byte is printed, in four steps for each function:
//!
//! 1. `short_circuit` joins the small branches that were `&&`, `||` and `?:` in the source.
//! 2. `placement` decides which values are written where they are used, and which get a name.
//! 3. `statements` walks the constructs, and gives each loop the plainest form that fits.
//! 4. `scopes` declares each name in the innermost scope that holds all of its uses.
//!
//! A back end implements [`Language`], which says how types, literals and operations are spelt. It calls [`lift`], names
//! its globals with [`Names`], writes its own declarations through a [`Printer`], and has that print each function's
//! body. What it has no spelling for becomes a [`Refusal`]. These crates are for Shadewright's back ends; a program
//! translates a shader through the `shadewright` crate:
//!
//! ```
//! use shadewright_lift::Names;
//!
//! let mut names = Names::new(|word| word == "float");
//! assert_eq!([names.claim("float"), names.claim("shade(vf3;"), names.claim("shade")], ["float_1", "shade", "shade_1"]);
//! ```

#![deny(missing_docs)]

mod effects;
mod names;
mod placement;
mod print;
mod refusal;
mod scopes;
mod short_circuit;
mod statements;
mod translation;
mod word_list;

pub use effects::{Usage, parameter_usage, pointer_usage};
pub use names::Names;
pub use print::{Form, Language, Precedence, Printer, Row, float_digits, signedness};
pub use refusal::Refusal;
use shadewright_ir::{Function, Id, Module, Reach, Table};
use statements::Statement;
pub use translation::{Binding, Rename, Slot, Translation};
pub use word_list::WordList;

/// What a language's statements and expressions can say.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// It has `switch`. Without that, a chain of `if`s stands in.
    pub has_switch: bool,
    /// One case of a `switch` can run on into the next.
    pub has_fall_through: bool,
    /// A `continue` may stand inside a `switch`.
    pub has_continue_in_switch: bool,
    /// It has `?:`, which evaluates only the arm that is chosen.
    pub has_conditional_operator: bool,
    /// A parameter can be assigned, like a local variable.
    pub has_mutable_parameters: bool,
    /// The step of a `for` can be several expressions, with commas between.
    pub has_comma_operator: bool,
    /// A loop can have its test at its end.
    pub has_do_while: bool,
    /// Whether the language gives an instruction's result only through an output argument, and so in a statement.
    pub is_statement: fn(&Module, Id) -> bool,
}

/// The functions that an entry point reaches, ready to print.
pub struct Program {
    /// Each comes after those that it calls.
    pub functions: Vec<Body>,
    /// Whether a value is used by name. Any other is written out wherever it is used.
    is_named: Table<bool>,
    /// The parameter that a variable starts as a copy of, and that can therefore stand for it.
    aliases: Table<Id>,
}

/// One function.
pub struct Body {
    /// The `OpFunction`.
    pub id: Id,
    /// Each `OpFunctionParameter`.
    pub parameters: Vec<Id>,
    statements: Vec<Statement>,
}

impl Body {
    /// Whether control can reach the end of the text, as far as a compiler will see without looking at any value.
    pub fn may_fall_off(&self) -> bool {
        !statements::returns(&self.statements)
    }
}

/// Takes the functions out of `module`, and gives those that its entry points reach as statements.
pub fn lift(module: &mut Module, syntax: &Syntax) -> Result<Program, Refusal> {
    // The first constant that is made would do this, and leave the users of the repeated ones behind.
    module.unify_constants();
    module.resolve_all();
    let order = Reach::of_calls(module).functions_from(module.entry_points.iter().map(|it| it.function));
    let mut functions: Vec<Function> = std::mem::take(&mut module.functions);
    let mut placer = placement::Placer::new(module, *syntax);
    let (mut scopes, mut aliases, mut bodies) = (scopes::Scopes::new(module), Table::default(), Vec::new());
    for place in order {
        let function = &mut functions[place];
        if function.blocks.is_empty() {
            return Err(Refusal::at(module, function.id, "a function without a body"));
        }
        placer.place(module, function, &mut aliases)?;
        let mut statements = statements::build(module, function, &mut placer, syntax)?;
        scopes.declare(module, &mut statements, &placer.is_named, &aliases);
        bodies.push(Body { id: function.id, parameters: std::mem::take(&mut function.parameters), statements });
    }
    Ok(Program { functions: bodies, is_named: placer.is_named, aliases })
}
