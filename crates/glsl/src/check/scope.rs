//! Nested scopes. A name's binding is one array look-up, and leaving a scope undoes what it bound.

use shadewright_source::{Arena, Name, Span, closest};

use super::Checker;
use crate::analysis::Target;
use crate::messages;
use crate::program::VariableId;
use crate::qualifiers::Precision;
use crate::syntax::Identifier;
use crate::tables::{Extension, Word};
use crate::types::Type;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    /// Its overloads are in [`Program::overloads`](crate::program::Program::overloads).
    Function,
    Type(Type),
    /// The name of a block, which nothing else at global scope may have.
    Block,
    /// A name whose declaration or first use had an error.
    Unknown,
}

/// A symbol, with how deep its scope is and where it was declared.
#[derive(Clone, Copy)]
struct Binding {
    symbol: Symbol,
    depth: u32,
    span: Span,
}

/// All the scopes that are open, as one stack of bindings.
pub struct Scopes {
    /// For each name, one more than its index in `bindings`, or 0.
    current: Arena<Name, u32>,
    /// Each binding, with its name and the entry of `current` that it hides.
    bindings: Vec<(Binding, Name, u32)>,
    /// Default precisions, the innermost last.
    pub precisions: Vec<(Type, Precision)>,
    depth: u32,
    /// For each name, the number of the latest list of members that has it.
    latest_member_list: Arena<Name, u32>,
    member_lists: u32,
}

/// What leaving a scope goes back to.
pub struct Mark(usize, usize);

impl Scopes {
    pub fn new(names: usize) -> Self {
        Self {
            current: vec![0; names].into(),
            bindings: Vec::with_capacity(128),
            precisions: Vec::new(),
            depth: 0,
            latest_member_list: vec![0; names].into(),
            member_lists: 0,
        }
    }

    pub fn new_member_list(&mut self) -> u32 {
        self.member_lists += 1;
        self.member_lists
    }

    /// Returns true if the name is certainly new to the list: neither it nor a list nested in it has had the name.
    pub fn claim_member(&mut self, name: Name, list: u32) -> bool {
        std::mem::replace(self.latest_member_list.slot(name), list) < list
    }

    pub fn is_global(&self) -> bool {
        self.depth == 0
    }

    pub fn enter(&mut self) -> Mark {
        self.depth += 1;
        Mark(self.bindings.len(), self.precisions.len())
    }

    pub fn leave(&mut self, Mark(bindings, precisions): Mark) {
        self.depth -= 1;
        self.precisions.truncate(precisions);
        for (_, name, hidden) in self.bindings.drain(bindings..).rev() {
            self.current[name] = hidden;
        }
    }

    #[inline]
    pub fn get(&self, name: Name) -> Option<Symbol> {
        self.binding(name).map(|binding| binding.symbol)
    }

    /// What the name means in the innermost scope alone.
    pub fn get_here(&self, name: Name) -> Option<Symbol> {
        self.binding(name).filter(|binding| binding.depth == self.depth).map(|binding| binding.symbol)
    }

    pub fn bind(&mut self, Identifier { name, span }: Identifier, symbol: Symbol) {
        let hidden = std::mem::replace(self.current.slot(name), self.bindings.len() as u32 + 1);
        self.bindings.push((Binding { symbol, depth: self.depth, span }, name, hidden));
    }

    #[inline]
    fn binding(&self, name: Name) -> Option<&Binding> {
        Some(&self.bindings[self.current.get(name)?.checked_sub(1)? as usize].0)
    }
}

impl Checker<'_, '_> {
    /// Binds a name that the shader declares, unless this scope has it already.
    pub(super) fn declare(&mut self, name: Identifier, symbol: Symbol) -> bool {
        match self.scopes.get_here(name.name).filter(|&earlier| earlier != Symbol::Unknown) {
            Some(shared @ (Symbol::Function | Symbol::Block)) if shared == symbol => return true,
            // GLSL 1.10 keeps functions and variables apart.
            Some(Symbol::Function) if self.dialect.version == 110 && matches!(symbol, Symbol::Variable(_)) => {}
            Some(Symbol::Variable(_)) if self.dialect.version == 110 && symbol == Symbol::Function => return true,
            Some(_) => {
                let first = self.scopes.binding(name.name).map_or(name.span, |binding| binding.span);
                self.report(messages::already_declared(name.span, self.text(name.name), first));
                return false;
            }
            None => {}
        }
        let hides_function = self.scopes.is_global()
            && self.dialect.is_es()
            && self.dialect.version >= 300
            && symbol != Symbol::Function;
        if hides_function && self.is_built_in_function(name.name) {
            self.report(messages::hides_built_in_function(name.span, self.text(name.name)));
        }
        self.scopes.bind(name, symbol);
        true
    }

    pub(super) fn is_built_in_function(&self, name: Name) -> bool {
        self.session
            .word(name)
            .is_some_and(|word| word.overloads().any(|it| self.dialect.status(it.row().gate).is_open()))
    }

    /// Complains about a name that belongs to the language.
    #[inline]
    pub(super) fn check_reserved(&mut self, name: Identifier) {
        let text = self.text(name.name);
        let is_built_in = text.starts_with("gl_");
        if !is_built_in && !text.as_bytes().windows(2).any(|pair| pair == b"__")
            || self.dialect.is_on(Extension::EXT_spirv_intrinsics)
        {
            return;
        }
        if is_built_in {
            self.report(messages::reserved_prefix(name.span, text));
        } else {
            let is_error = self.dialect.is_es() && self.dialect.version < 300;
            self.report(messages::error_if(is_error, messages::double_underscore(name.span, text)));
        }
    }

    /// What a name means here: something that the shader declared, or a built-in variable or type.
    #[inline]
    pub(super) fn lookup(&mut self, name: Identifier) -> Option<Symbol> {
        let symbol = self.scopes.get(name.name).or_else(|| self.built_in_symbol(name));
        if self.session.is_analysing {
            symbol.into_iter().for_each(|symbol| self.mention(name, symbol));
        }
        symbol
    }

    #[cold]
    fn mention(&mut self, name: Identifier, symbol: Symbol) {
        let target = match symbol {
            Symbol::Variable(id) => Some(Target::Variable(id)),
            Symbol::Member(id, index) => {
                self.types().as_block(self.program.variables[id].ty).map(|block| Target::Member(block, index))
            }
            Symbol::Function => self.overloads(name).next().map(Target::Function),
            Symbol::Type(Type::Struct(id) | Type::Reference(id) | Type::Descriptor(id)) => Some(Target::Struct(id)),
            _ => None,
        };
        target.into_iter().for_each(|target| self.session.mention(name.span, target));
    }

    /// The name that a misspelt one is nearest to. Searching is slow, so only the first few errors get one.
    pub(super) fn suggestion<'n>(&self, text: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
        const MOST_SUGGESTIONS: usize = 20;
        (self.session.errors < MOST_SUGGESTIONS).then(|| closest(text, names)).flatten()
    }

    /// Reports a name that means nothing here. `what` says what was expected of it.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Identifier, what: &str) {
        let (text, word) = (self.text(name.name), self.session.word(name.name));
        let mut error = messages::undeclared(name.span, what, text);
        let declared = self.scopes.bindings.iter().rev().map(|&(_, name, _)| self.text(name));
        let built_in = Word::all()
            .iter()
            .filter(|it| it.extension.is_none() && it.layouts().is_empty())
            .map(|word| -> &str { word.text() });
        if let Some(gate) =
            word.and_then(|word| Some(word.keyword?.gate)).filter(|&it| self.dialect.remedy(it).is_some())
        {
            error = self.dialect.with_remedy(error, gate);
        } else {
            error = messages::suggesting(error, self.suggestion(text, declared.chain(built_in)));
        }
        self.report(error);
        if what == "variable" {
            self.scopes.bind(name, Symbol::Unknown);
        }
    }
}
