//! What an editor wants to know of a shader, in terms that fit every language.
//!
//! A front end fills in an [`Analysis`] only when it is asked to, and does so for broken text too. Spans are where the
//! text is written: a name in a macro's body has its place in the `#define`, however often the macro is expanded.

use crate::{Arena, FileId, Sources, Span, define_id};

define_id! {
    /// A declaration of an [`Analysis`].
    pub struct DeclarationId;
}

/// The declarations of one shader and of the files that it draws on, and every place that names one.
pub struct Analysis {
    /// The shader, then the other files. A file that is included twice is here twice.
    pub sources: Sources,
    /// What the files declare, and the built-ins that they use.
    pub declarations: Arena<DeclarationId, Declaration>,
    /// Each place that names a declaration, the declaration's own name included. One place in a macro may name several.
    pub mentions: Vec<Mention>,
    /// What could follow each `.` or `::`.
    pub accesses: Vec<Access>,
    /// The stretches of text that hide the locals that are declared in them from the text after.
    pub scopes: Vec<Span>,
    /// The names that the shader's `import` statements give to declarations of other files.
    pub imports: Vec<(String, DeclarationId)>,
    /// Text that names a file, and that file.
    pub links: Vec<(Span, FileId)>,
    /// What `#if` or `@if` leaves out.
    pub inactive: Vec<Span>,
    /// Other text in which a name may have no mention: the bodies of macros, and their arguments.
    pub unchecked: Vec<Span>,
    /// What the language itself offers to this shader.
    pub vocabulary: Box<dyn Vocabulary>,
}

impl Analysis {
    /// Nothing is known yet.
    pub fn new(sources: Sources, vocabulary: impl Vocabulary + 'static) -> Self {
        Self {
            sources,
            declarations: Arena::default(),
            mentions: Vec::new(),
            accesses: Vec::new(),
            scopes: Vec::new(),
            imports: Vec::new(),
            links: Vec::new(),
            inactive: Vec::new(),
            unchecked: Vec::new(),
            vocabulary: Box::new(vocabulary),
        }
    }

    /// Adds a declaration, and the mention that its own name is.
    pub fn declare(&mut self, declaration: Declaration) -> DeclarationId {
        let (span, id) = (declaration.span, self.declarations.next_id());
        self.mentions.extend(span.map(|span| Mention { span, declaration: id }));
        self.declarations.push(declaration)
    }
}

/// Something that has a name.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// Its name.
    pub name: String,
    /// What kind of thing it is.
    pub kind: Kind,
    /// Where its name is written; `None` for a built-in.
    pub span: Option<Span>,
    /// Where its body ends, if it has one.
    pub end: Option<u32>,
    /// Where its name alone stands for it.
    pub visibility: Visibility,
    /// The structure or block that it is a member of.
    pub parent: Option<DeclarationId>,
    /// It as code, with its type: `const float GAIN = 2.0`. A function's has parameters.
    pub signature: Signature,
    /// What else is worth knowing, such as offsets, as paragraphs of Markdown.
    pub facts: Vec<String>,
}

impl Declaration {
    /// One that is visible everywhere, and has no parent, body or further facts.
    pub fn new(name: &str, kind: Kind, span: Option<Span>, signature: impl Into<Signature>) -> Self {
        let (name, signature, visibility) = (name.to_owned(), signature.into(), Visibility::Everywhere);
        Self { name, kind, span, end: None, visibility, parent: None, signature, facts: Vec::new() }
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A variable, a `let` or a parameter.
    Variable,
    /// A value that is fixed before the shader runs.
    Constant,
    /// A function, or one overload of it.
    Function,
    /// A structure, a block, an alias or a type of the language.
    Type,
    /// A member of a structure or a block.
    Member,
    /// A macro of the preprocessor.
    Macro,
    /// A keyword, or another word of the language.
    Keyword,
}

/// Where a name alone stands for a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// In every file.
    Everywhere,
    /// In its own file, as with a WESL module's declarations.
    File,
    /// From the declaration to the end of the innermost of [`Analysis::scopes`] around it.
    Scope,
    /// Nowhere, as with a member, which needs a `.` before it.
    Nowhere,
}

/// A place that names a declaration.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    /// The name. If `##` made it, this is the macro's invocation.
    pub span: Span,
    /// What it names.
    pub declaration: DeclarationId,
}

/// The name after a `.` or a `::`, and the names that could be there.
#[derive(Clone, Debug)]
pub struct Access {
    /// The name; empty, just after the dot, if it is still to be typed.
    pub span: Span,
    /// What could be there.
    pub choices: Choices,
}

/// What can follow a `.` or a `::`.
#[derive(Clone, Debug)]
pub enum Choices {
    /// The declarations whose parent this is.
    Members(DeclarationId),
    /// Swizzles of a vector.
    Components {
        /// The sets of letters, each cut to the vector's size.
        alphabets: Vec<&'static str>,
        /// The types of swizzles of one to four letters.
        types: [String; 4],
    },
    /// Names that have no declaration here, such as `length`.
    Names(Vec<(String, Kind)>),
}

/// A declaration as code. For a function, it also says which parts of that are the parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// All of it.
    pub text: String,
    /// Each parameter's bytes in `text`.
    pub parameters: Vec<std::ops::Range<usize>>,
}

impl Signature {
    /// `head(parameters)tail`.
    pub fn function(head: &str, parameters: impl IntoIterator<Item = String>, tail: &str) -> Self {
        let mut signature = Self::from(format!("{head}("));
        for parameter in parameters {
            signature.text += if signature.parameters.is_empty() { "" } else { ", " };
            signature.parameters.push(signature.text.len()..signature.text.len() + parameter.len());
            signature.text += &parameter;
        }
        signature.text.extend([")", tail]);
        signature
    }

    /// The text of a parameter.
    pub fn parameter(&self, index: usize) -> Option<&str> {
        self.parameters.get(index).map(|range| &self.text[range.clone()])
    }
}

impl From<String> for Signature {
    fn from(text: String) -> Self {
        Self { text, parameters: Vec::new() }
    }
}

/// The words of a language, as far as one shader may use them.
pub trait Vocabulary {
    /// Its keywords, types, and built-in functions and variables.
    fn words(&self) -> Vec<(&'static str, Kind)>;

    /// The words that can follow `before`, if that is a place for a closed set of them, such as `@builtin(`.
    fn words_after(&self, before: &str) -> Option<Vec<&'static str>>;

    /// Whether the language keeps a word for itself, so that a declaration of it would be refused or would hide something.
    fn is_taken(&self, word: &str) -> bool;

    /// The overloads of a built-in function.
    fn signatures(&self, name: &str) -> Vec<Signature>;
}

/// The members of a structure in Markdown, from each one's offset, size and declaration. It is a block of code, since
/// editors in a terminal do not line a table up.
pub fn layout_table<'a>(members: impl Iterator<Item = (u64, u64, &'a str)>) -> String {
    let rows = members.map(|(offset, size, member)| format!("{offset:>6} {size:>5}  {member}\n"));
    format!("```text\nOffset  Size  Member\n{}```", String::from_iter(rows))
}
