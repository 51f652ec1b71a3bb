//! Which brackets and statements are open at a token, and so how far a line that starts with it is indented.

use shadewright_source::{Diagnostic, Span, limits};

use crate::Syntax;
use crate::spacing::{Role, role_of};
use crate::tokens::{Kind, Token};

/// What a pair of brackets holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Holds {
    /// Statements or declarations.
    #[default]
    Statements,
    /// The members of a GLSL structure or block, after which a name may follow.
    Declarations,
    /// The members of a WGSL structure, which commas part.
    Members,
    /// Expressions: arguments, indices, template arguments or initializers.
    List,
    /// What follows `if`, `for` or `while` in GLSL, before a body that need have no braces.
    Condition,
    /// The arguments of an attribute.
    Attribute,
}

/// An open pair of brackets, or the text as a whole.
#[derive(Clone, Default)]
pub struct Frame {
    pub holds: Holds,
    /// The opening bracket, and the one that must close it.
    pub opening: Span,
    pub closer: &'static str,
    /// Whether it is a block that stays on one line.
    pub is_inline: bool,
    /// Whether it is the body of a `do`.
    pub is_do: bool,
    /// The indentation of its closing bracket, and of what it holds.
    outer: usize,
    inner: usize,
    /// The indentation of the line on which the innermost statement started.
    statement: usize,
    /// That of each `if` that an `else` could still belong to.
    ifs: Vec<usize>,
    position: Position,
    /// Whether a `case` label has been passed, and whether one is being read.
    has_label: bool,
    is_in_label: bool,
    /// The number of `?`s that await their `:`.
    choices: usize,
    /// Whether the statement so far has `struct` or `import`.
    is_struct: bool,
    is_import: bool,
}

/// Where in a statement the next token is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Position {
    #[default]
    Start,
    /// At the body of an `if`, an `else` or a loop.
    Body,
    Inside,
}

impl Frame {
    pub fn is_block(&self) -> bool {
        matches!(self.holds, Holds::Statements | Holds::Declarations | Holds::Members)
    }
}

/// All that is open, and the latest tokens of code. Each branch of an `#if` starts from a copy of it.
#[derive(Clone)]
pub struct Nesting<'a> {
    syntax: Syntax,
    frames: Vec<Frame>,
    pub previous: &'a str,
    pub role: Role,
    /// The token before `previous`.
    earlier: &'a str,
    /// The frame that the previous token closed, if it closed one.
    pub closed: Option<Frame>,
}

impl<'a> Nesting<'a> {
    pub fn new(syntax: Syntax) -> Self {
        Self { syntax, frames: vec![Frame::default()], previous: "", role: Role::End, earlier: "", closed: None }
    }

    pub fn top(&self) -> &Frame {
        self.frames.last().expect("the frame of the whole text is never closed")
    }

    fn top_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the frame of the whole text is never closed")
    }

    /// Whether the previous token ended a statement, a label or a member, or opened a block.
    pub fn is_at_start(&self) -> bool {
        self.top().is_block() && self.top().position == Position::Start
    }

    /// What a `{` here would hold.
    pub fn brace_holds(&self) -> Holds {
        let top = self.top();
        match self.syntax {
            _ if top.is_import => Holds::List,
            Syntax::Wgsl if top.is_struct => Holds::Members,
            Syntax::Wgsl => Holds::Statements,
            Syntax::Glsl if !top.is_block() || self.previous == "=" => Holds::List,
            Syntax::Glsl if top.position == Position::Inside && !matches!(self.previous, ")" | "]") => {
                Holds::Declarations
            }
            Syntax::Glsl => Holds::Statements,
        }
    }

    /// The indentation of a line that starts with `token`. A comment before it has the second.
    pub fn indent(&self, token: &Token) -> (usize, usize) {
        let top = self.top();
        let usual = top.inner + usize::from(top.has_label);
        let is_joined = |role| matches!(role, Role::Infix | Role::Selector);
        let indent = match (top.position, token.text) {
            _ if token.text == top.closer && (token.text != ">" || token.kind == Kind::CloseTemplate) => {
                return (top.outer, usual);
            }
            _ if !top.is_block() => top.inner,
            (Position::Start, "else") => top.ifs.last().copied().unwrap_or(usual),
            (Position::Start, "case" | "default") => top.inner,
            (Position::Start, _) => usual,
            (Position::Body, "if") if self.previous == "else" => top.statement,
            (_, "{") => top.statement,
            (Position::Body, _) => top.statement + 1,
            // Without an operator at the break, this is most likely what follows an attribute or a macro.
            (Position::Inside, _) => {
                let goes_on = is_joined(self.role) || matches!(self.role, Role::Keyword | Role::Comma | Role::Colon);
                top.statement + usize::from(goes_on || is_joined(role_of(token, self.role, None, self.syntax)))
            }
        };
        let indent = indent.min(limits::LAYOUT_DEPTH.most);
        (indent, indent)
    }

    /// Passes a token of code, on a line of this `indent`. `is_inline` is for a block that it opens.
    pub fn pass(
        &mut self,
        token: &Token<'a>,
        next: Option<&Token>,
        indent: usize,
        is_inline: bool,
    ) -> Result<(), Diagnostic> {
        let brace_holds = self.brace_holds();
        self.note_start(token, indent);
        self.closed = None;
        let role = match (token.kind, token.text) {
            (Kind::Sign, "(" | "[" | "{") | (Kind::OpenTemplate, _) => {
                self.open(token, brace_holds, indent, is_inline)?
            }
            (Kind::Sign, ")" | "]" | "}") | (Kind::CloseTemplate, _) => self.close(token)?,
            (Kind::Sign, ":") => self.colon(),
            (Kind::Word, "else") if self.previous == "@" => Role::Header,
            (Kind::Word, _) if self.previous == "@" => Role::Operand,
            _ => self.other(token, next),
        };
        (self.earlier, self.previous, self.role) = (self.previous, token.text, role);
        Ok(())
    }

    fn note_start(&mut self, token: &Token, indent: usize) {
        let top = self.top_mut();
        match std::mem::replace(&mut top.position, Position::Inside) {
            Position::Start if token.text == "else" => top.statement = top.ifs.pop().unwrap_or(indent),
            Position::Start => {
                top.ifs.clear();
                (top.statement, top.is_struct, top.is_import) = (indent, false, false);
            }
            // The last line of a long condition is indented, but a block after it is not.
            Position::Body if token.text != "{" && token.breaks > 0 => top.statement = indent,
            Position::Body | Position::Inside => {}
        }
    }

    fn open(&mut self, token: &Token, brace_holds: Holds, indent: usize, is_inline: bool) -> Result<Role, Diagnostic> {
        limits::LAYOUT_DEPTH.check(self.frames.len()).map_err(|error| error.at(token.span()))?;
        let is_header = self.syntax == Syntax::Glsl && matches!(self.previous, "if" | "for" | "while" | "switch");
        let (holds, closer) = match token.text {
            "{" => (brace_holds, "}"),
            "(" if self.earlier == "@" && self.previous != "else" => (Holds::Attribute, ")"),
            "(" => (if is_header { Holds::Condition } else { Holds::List }, ")"),
            "[" => (Holds::List, "]"),
            _ => (Holds::List, ">"),
        };
        let mut frame =
            Frame { holds, opening: token.span(), closer, is_do: self.previous == "do", ..Frame::default() };
        frame.outer = if frame.is_block() && self.top().is_block() { self.top().statement } else { indent };
        (frame.inner, frame.statement) = (frame.outer + 1, frame.outer + 1);
        (frame.is_inline, frame.is_import) = (is_inline || self.top().is_inline, self.top().is_import);
        let role = if frame.is_block() { Role::End } else { Role::Open };
        self.frames.push(frame);
        Ok(role)
    }

    fn close(&mut self, token: &Token) -> Result<Role, Diagnostic> {
        let Some(frame) = self.frames.pop_if(|top| top.closer == token.text) else {
            let error = Diagnostic::error("format", format!("this `{}` closes nothing", token.text)).at(token.span());
            let top = self.top();
            return Err(if top.closer.is_empty() { error } else { error.secondary(top.opening, "this is still open") });
        };
        let (role, position) = match frame.holds {
            Holds::Statements | Holds::Members => (Role::End, Position::Start),
            Holds::Declarations => (Role::End, Position::Inside),
            Holds::Condition => (Role::Header, Position::Body),
            Holds::Attribute => (Role::Header, Position::Inside),
            Holds::List => (Role::Operand, Position::Inside),
        };
        (self.top_mut().position, self.closed) = (position, Some(frame));
        Ok(role)
    }

    fn colon(&mut self) -> Role {
        let top = self.top_mut();
        if top.choices > 0 {
            top.choices -= 1;
            return Role::Infix;
        }
        if std::mem::take(&mut top.is_in_label) {
            (top.has_label, top.position) = (true, Position::Start);
        }
        Role::Colon
    }

    fn other(&mut self, token: &Token, next: Option<&Token>) -> Role {
        let (role, syntax) = (role_of(token, self.role, next, self.syntax), self.syntax);
        let top = self.top_mut();
        match (token.text, syntax) {
            ("?", _) => top.choices += 1,
            (";", _) => (top.position, top.choices, top.is_import) = (Position::Start, 0, false),
            (",", _) if top.holds == Holds::Members => top.position = Position::Start,
            ("if", Syntax::Glsl) => top.ifs.push(top.statement),
            ("else" | "do", Syntax::Glsl) => top.position = Position::Body,
            ("case" | "default", Syntax::Glsl) => top.is_in_label = true,
            ("struct", _) => top.is_struct = true,
            ("import", Syntax::Wgsl) => top.is_import = true,
            _ => {}
        }
        role
    }

    /// Whether the previous token ended a `case` label.
    pub fn follows_label(&self) -> bool {
        self.is_at_start() && self.previous == ":"
    }
}
