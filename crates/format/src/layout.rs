//! Where lines break. Each statement gets a line, a block's `{` ends one, and other breaks are the author's.

use shadewright_source::{Diagnostic, describe_char, limits};

use crate::Syntax;
use crate::lines::{Line, Lines};
use crate::nesting::{Holds, Nesting};
use crate::spacing::{Role, has_space};
use crate::tokens::{Kind, Token};

/// An `#if` whose `#endif` is still to come.
struct Conditional<'a> {
    before: Nesting<'a>,
    /// What its first real branch left open, which is what the text after it goes on from.
    after: Option<Nesting<'a>>,
    /// Whether the branch being read is under `#if 0`, where anything may be written.
    is_dead: bool,
}

struct Layout<'a> {
    syntax: Syntax,
    /// Set if `__LINE__` is used, whose value must not change.
    keeps_lines: bool,
    nesting: Nesting<'a>,
    conditionals: Vec<Conditional<'a>>,
    lines: Vec<Line>,
    /// The lines of comments that take their indentation from the next code.
    waiting: Vec<usize>,
    line_has_code: bool,
    /// The token before, of any kind, and its role if it is code.
    previous: Option<(Token<'a>, Option<Role>)>,
}

pub fn lay_out(tokens: &[Token], syntax: Syntax) -> Result<Lines, Diagnostic> {
    let keeps_lines = syntax == Syntax::Glsl && tokens.iter().any(|token| token.text.contains("__LINE__"));
    let (conditionals, lines, waiting) = Default::default();
    let nesting = Nesting::new(syntax);
    let mut layout =
        Layout { syntax, keeps_lines, nesting, conditionals, lines, waiting, line_has_code: false, previous: None };
    for (index, token) in tokens.iter().enumerate() {
        let role = match token.kind {
            Kind::UnclosedComment => return Err(fault(token, "this comment is never closed")),
            _ if token.is_code() => Some(layout.code(token, &tokens[index + 1..])?),
            _ => layout.trivia(token).map(|()| None)?,
        };
        layout.previous = Some((*token, role));
    }
    match layout.nesting.top() {
        top if top.closer.is_empty() => Ok(Lines(layout.lines)),
        top => Err(Diagnostic::error("format", format!("this has no `{}`", top.closer)).at(top.opening)),
    }
}

fn fault(token: &Token, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("format", message).at(token.span())
}

/// Whether the block that `rest` is the inside of is short, and on one line.
fn is_inline(rest: &[Token]) -> bool {
    let line = rest.iter().take_while(|token| token.breaks == 0 && token.text != "{");
    let mut ends = line.filter(|token| matches!(token.text, ";" | "}")).take(2);
    ends.any(|token| token.text == "}")
}

impl<'a> Layout<'a> {
    fn line(&mut self) -> &mut Line {
        self.lines.last_mut().expect("the first token starts a line")
    }

    fn new_line(&mut self, token: &Token) {
        let is_at_edge = self.previous.is_none_or(|(previous, _)| previous.text == "{") || token.text == "}";
        let blanks = token.breaks.saturating_sub(self.previous.is_some().into());
        let blanks_before = if self.keeps_lines { blanks } else { blanks.min((!is_at_edge).into()) };
        self.lines.push(Line { blanks_before, ..Line::default() });
        self.line_has_code = false;
    }

    fn trivia(&mut self, token: &Token<'a>) -> Result<(), Diagnostic> {
        let starts_line = token.breaks > 0 || self.previous.is_none();
        if starts_line {
            self.new_line(token);
            if token.kind != Kind::Directive {
                self.waiting.push(self.lines.len() - 1);
            }
        }
        let before = self.previous.map_or("", |(previous, _)| previous.text);
        let follows_continuation = self.previous.is_some_and(|(previous, _)| previous.kind == Kind::Continuation);
        let has_space = match token.kind {
            _ if starts_line || follows_continuation => false,
            Kind::Continuation => !token.is_glued,
            Kind::LineComment => {
                self.line().comment = Some(token.text.to_owned());
                return Ok(());
            }
            _ => !matches!(before, "(" | "["),
        };
        self.line().text.extend([if has_space { " " } else { "" }, token.text]);
        if token.kind == Kind::Directive { self.directive(token) } else { Ok(()) }
    }

    /// Each branch of a conditional may open or close what the others do.
    fn directive(&mut self, token: &Token) -> Result<(), Diagnostic> {
        let mut words = shadewright_source::words(token.text).map(|(_, word)| word);
        match words.next() {
            Some(name @ ("if" | "ifdef" | "ifndef")) => {
                limits::LAYOUT_DEPTH.check(self.conditionals.len()).map_err(|error| error.at(token.span()))?;
                let is_dead = name == "if" && words.next() == Some("0");
                self.conditionals.push(Conditional { before: self.nesting.clone(), after: None, is_dead });
            }
            Some(name @ ("elif" | "else" | "endif")) => {
                // A comment at the end of a branch belongs to that branch.
                self.indent_comments(self.nesting.indent(token).1);
                let Some(open) = self.conditionals.last_mut() else { return Ok(()) };
                let ended = std::mem::replace(&mut self.nesting, open.before.clone());
                if !std::mem::take(&mut open.is_dead) {
                    open.after.get_or_insert(ended);
                }
                if name == "endif"
                    && let Some(after) = self.conditionals.pop().and_then(|it| it.after)
                {
                    self.nesting = after;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn indent_comments(&mut self, indent: usize) {
        self.waiting.drain(..).for_each(|line| self.lines[line].indent = indent);
    }

    /// Whether a token of code starts a line.
    fn breaks_before(&self, token: &Token) -> bool {
        let (nesting, top) = (&self.nesting, self.nesting.top());
        let Some((previous, role)) = self.previous else { return true };
        let closed = nesting.closed.as_ref().filter(|frame| frame.is_block());
        let opens_block = token.text == "{" && nesting.brace_holds() != Holds::List;
        let belongs_to_last_line = match token.text {
            "{" => opens_block && (!nesting.is_at_start() || nesting.follows_label()),
            "else" => closed.is_some_and(|frame| !frame.is_inline || token.breaks == 0),
            "while" => closed.is_some_and(|frame| frame.is_do),
            "if" => nesting.previous == "else" && nesting.role == Role::Keyword,
            ";" | "," | ")" => closed.is_some() || token.breaks == 0,
            _ => closed.is_some_and(|frame| frame.holds == Holds::Declarations) && token.breaks == 0,
        };
        let is_empty_block = token.text == "}" && previous.text == "{";
        let starts_statement = nesting.is_at_start() || token.text == "}" && top.is_block();
        match belongs_to_last_line {
            _ if self.keeps_lines || previous.kind == Kind::Continuation => token.breaks > 0,
            true => token.breaks > 0 && role.is_none(),
            false => token.breaks > 0 || starts_statement && self.line_has_code && !top.is_inline && !is_empty_block,
        }
    }

    fn code(&mut self, token: &Token<'a>, rest: &[Token]) -> Result<Role, Diagnostic> {
        let is_dead = self.conditionals.iter().any(|it| it.is_dead);
        if token.kind == Kind::Stray && self.conditionals.is_empty() && token.text != "#" {
            let character = token.text.chars().next().unwrap_or_default();
            return Err(fault(token, format!("{} cannot appear here", describe_char(character))));
        }
        let starts_line = self.breaks_before(token);
        if starts_line {
            self.new_line(token);
        }
        let is_first = !std::mem::replace(&mut self.line_has_code, true);
        if is_first {
            let (own, of_comments) = self.nesting.indent(token);
            self.indent_comments(of_comments);
            self.line().indent = own;
        }
        let (indent, next) = (self.line().indent, rest.iter().find(|it| it.is_code()));
        let passed = Token { breaks: is_first.into(), ..*token };
        let outcome = self.nesting.pass(&passed, next, indent, token.text == "{" && is_inline(rest));
        outcome.or_else(|error| if is_dead { Ok(()) } else { Err(error) })?;
        let role = self.nesting.role;
        let has_space = match self.previous.filter(|_| !starts_line) {
            Some((previous, Some(own))) => has_space((&previous, own), (token, role), self.syntax),
            Some((previous, None)) => {
                previous.kind != Kind::Continuation && !matches!(token.text, ")" | "]" | "," | ";")
            }
            None => false,
        };
        self.line().text.extend([if has_space { " " } else { "" }, token.text]);
        Ok(role)
    }
}
