//! What variation and reduction need to know of a shader, in terms that both languages share.
//!
//! It is read off the front ends' own trees. Everything is a span of the text, and an index into one of the lists here.

mod glsl;
mod wgsl;

pub use glsl::{LooseUniform, loose_uniforms};
use shadewright_eval::{Scalar, Shape};
use shadewright_source::Span;

use crate::Result;
use crate::code::{Language, Text};

#[derive(Default)]
pub struct Outline {
    /// For GLSL, its version and whether it is ESSL.
    pub version: (u16, bool),
    /// The declarations outside functions, and the functions.
    pub items: Vec<Span>,
    /// The members of structures and blocks, and other parts that might go without their surroundings.
    pub parts: Vec<Span>,
    /// Every name that is declared.
    pub names: Vec<Span>,
    pub functions: Vec<Function>,
    /// Each comes before those inside it.
    pub statements: Vec<Statement>,
    /// Those in functions. Each comes after its operands.
    pub expressions: Vec<Expression>,
    /// Parameters and locals.
    pub variables: Vec<Variable>,
    /// Whether the language's rules would refuse control flow that is less uniform.
    pub needs_uniformity: bool,
}

pub struct Function {
    pub span: Span,
    pub name: Span,
    pub body: usize,
    pub returns_value: bool,
    pub result: Option<Shape>,
}

pub struct Variable {
    pub name: Span,
    pub ty: Option<Shape>,
    pub is_addressed: bool,
}

#[derive(Default)]
pub struct Statement {
    pub span: Span,
    pub kind: Kind,
    pub function: usize,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Its own expressions, without those of its children.
    pub roots: Vec<usize>,
    /// Whether a statement may be put before it.
    pub is_listed: bool,
    /// Whether it can be left by `break`, by `continue`, and by `return` or `discard`.
    pub exits: [bool; 3],
}

#[derive(Clone, Copy, Default)]
pub enum Kind {
    /// An assignment; in GLSL, any expression.
    Simple,
    /// A call in WGSL, which is not an expression there.
    Call,
    Declaration(Option<Definition>),
    Block,
    If,
    Loop(Loop),
    Switch,
    Break,
    Continue,
    Return,
    #[default]
    Other,
}

/// A declaration of one variable with a value.
#[derive(Clone, Copy)]
pub struct Definition {
    pub variable: usize,
    /// All that comes before the `=`.
    pub head: Span,
    /// Whether it is mutable, and has no qualifiers.
    pub is_plain: bool,
}

#[derive(Clone, Copy)]
pub struct Loop {
    /// For a loop that tests first: its initializer, its condition and its step.
    pub header: Option<(Option<Span>, Span, Option<Span>)>,
    pub body: Span,
    /// WGSL restricts the jumps in such a loop.
    pub has_continuing: bool,
}

pub struct Expression {
    pub span: Span,
    /// Only for a scalar or a vector of `bool` or 32-bit numbers.
    pub ty: Option<Shape>,
    pub form: Form,
    pub role: Role,
    pub operands: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Constant,
    Local(usize),
    /// The operands are the base and the index.
    Index,
    /// A member or a swizzle.
    Member,
    /// An operator that is defined for all operands.
    Operator,
    /// A constructor or a built-in function.
    BuiltIn,
    /// Anything that needs its surroundings, or may be undefined.
    Foreign,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Any expression of the same value would do.
    Value,
    /// It must stay a constant, or the start of an access to a part.
    Fixed,
    Written,
}

fn simple(shape: Shape) -> Option<Shape> {
    let is_plain = matches!(shape.scalar, Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32);
    (is_plain && shape.columns == 1).then_some(shape)
}

pub fn contains(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl Outline {
    /// Fails if the shader is not valid.
    pub fn of(text: &Text) -> Result<Outline> {
        match text.language {
            Language::Glsl(stage) => glsl::outline(&text.source, stage),
            Language::Wgsl => wgsl::outline(&text.source),
        }
    }

    /// The statements around one, innermost first.
    pub fn ancestors(&self, statement: usize) -> impl Iterator<Item = &Statement> {
        let parent = |statement: &Statement| statement.parent.map(|parent| &self.statements[parent]);
        std::iter::successors(parent(&self.statements[statement]), move |statement| parent(statement))
    }

    /// An expression and all those inside it.
    pub fn subtree(&self, root: usize) -> impl Iterator<Item = &Expression> {
        let span = self.expressions[root].span;
        self.expressions[..=root].iter().rev().take_while(move |inner| contains(span, inner.span))
    }

    fn open(&mut self, span: Span, parent: Option<usize>, is_listed: bool) -> usize {
        let (index, function) = (self.statements.len(), self.functions.len());
        self.statements.push(Statement { span, function, parent, is_listed, ..Statement::default() });
        parent.into_iter().for_each(|parent| self.statements[parent].children.push(index));
        index
    }

    fn close(&mut self, index: usize, kind: Kind) {
        let inner = |exit: usize| self.statements[index].children.iter().any(|&it| self.statements[it].exits[exit]);
        let exits = match kind {
            Kind::Break => [true, false, false],
            Kind::Continue => [false, true, false],
            Kind::Return => [false, false, true],
            Kind::Loop(_) => [false, false, inner(2)],
            Kind::Switch => [false, inner(1), inner(2)],
            _ => [0, 1, 2].map(inner),
        };
        (self.statements[index].kind, self.statements[index].exits) = (kind, exits);
    }

    fn push(&mut self, span: Span, ty: Option<Shape>, form: Form, operands: Vec<usize>) -> usize {
        if matches!(form, Form::Index | Form::Member) {
            self.expressions[operands[0]].role = Role::Fixed;
        }
        if form == Form::Operator {
            operands.iter().for_each(|&operand| self.free(operand));
        }
        let role = if form == Form::Constant { Role::Fixed } else { Role::Value };
        self.expressions.push(Expression { span, ty: ty.and_then(simple), form, role, operands });
        self.expressions.len() - 1
    }

    /// Says that a constant need not stay one.
    fn free(&mut self, expression: usize) {
        if self.expressions[expression].form == Form::Constant {
            self.expressions[expression].role = Role::Value;
        }
    }

    /// Marks an access chain as written to, and gives the variable that it starts from.
    fn write(&mut self, mut expression: usize) -> Option<usize> {
        loop {
            let written = &mut self.expressions[expression];
            written.role = Role::Written;
            match written.form {
                Form::Index | Form::Member => expression = written.operands[0],
                Form::Local(variable) => return Some(variable),
                _ => return None,
            }
        }
    }
}

fn definition(source: &str, statement: Span, name: Span, variable: usize, is_plain: bool) -> Option<Definition> {
    let equals = name.end + source.get(name.end as usize..statement.end as usize)?.find('=')? as u32;
    let head = Span::new(statement.start, equals);
    (!source[head.range()].contains('/')).then_some(Definition { variable, head, is_plain })
}
