//! Finds the declaration that each identifier names (section 5), and an order in which to check declarations.
//!
//! The tree records where each local is visible as a range of expressions, so this is one loop over the expressions.

use shadewright_source::{Diagnostic, Idx, Name};

use crate::builtins::Builtin;
use crate::errors;
use crate::syntax::{ExprId, ExprKind, GlobalId, Local, LocalId, ScopeId, Tree};
use crate::types::{TexelFormat, TextureKind, Type};
use crate::words::{Access, Majorness, Space, Word, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    /// Not an identifier, or one that names nothing.
    None,
    Global(GlobalId),
    Local(LocalId),
    /// A scalar type, or an alias such as `vec4f`.
    Basic(Type),
    /// `vec3` or `mat2x4`, as the type with `bool` components.
    Shape(Type),
    Generator(Generator),
    Texture(TextureKind),
    Builtin(Builtin),
    Space(Space),
    Access(Access),
    Format(TexelFormat),
    Majorness(Majorness),
}

words! {
    /// The predeclared types and type-generators that are neither basic nor textures.
    Generator {
        Array = "array", Atomic = "atomic", Ptr = "ptr", Sampler = "sampler",
        SamplerComparison = "sampler_comparison", BindingArray = "binding_array", Buffer = "buffer",
        SubgroupMatrixLeft = "subgroup_matrix_left", SubgroupMatrixRight = "subgroup_matrix_right",
        SubgroupMatrixResult = "subgroup_matrix_result", I8 = "i8", U8 = "u8",
    }
}

fn basic_type(name: &str) -> Option<Symbol> {
    let size = |digit: &u8| u32::from(digit - b'0');
    let (shape, suffix) = match name.as_bytes() {
        b"bool" => return Some(Symbol::Basic(Type::BOOL)),
        b"f16" => return Some(Symbol::Basic(Type::F16)),
        [letter @ (b'i' | b'u' | b'f'), b'3', b'2'] => (Type::BOOL, std::slice::from_ref(letter)),
        [b'v', b'e', b'c', rows @ b'2'..=b'4', suffix @ ..] => (Type::BOOL.vector(size(rows)), suffix),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
            (Type::BOOL.matrix(size(columns), size(rows)), suffix)
        }
        _ => return None,
    };
    let scalar = match suffix {
        b"" => return Some(Symbol::Shape(shape)),
        b"f" => Type::F32,
        b"h" => Type::F16,
        b"i" if !shape.is_matrix() => Type::I32,
        b"u" if !shape.is_matrix() => Type::U32,
        _ => return None,
    };
    Some(Symbol::Basic(shape.with_scalar(scalar)))
}

#[inline(never)]
pub(crate) fn is_predeclared(name: &str) -> bool {
    !matches!(predeclared(name), Symbol::None)
}

fn predeclared(name: &str) -> Symbol {
    basic_type(name)
        .or_else(|| Builtin::from_name(name).map(Symbol::Builtin))
        .or_else(|| Generator::from_name(name).map(Symbol::Generator))
        .or_else(|| Space::from_name(name).filter(|&space| space != Space::Handle).map(Symbol::Space))
        .or_else(|| Access::from_name(name).map(Symbol::Access))
        .or_else(|| TextureKind::from_name(name).map(Symbol::Texture))
        .or_else(|| TexelFormat::from_name(name).map(Symbol::Format))
        .or_else(|| Majorness::from_name(name).map(Symbol::Majorness))
        .unwrap_or(Symbol::None)
}

/// The usual scalars, vectors and matrices, for suggestions.
pub(crate) const BASIC_TYPES: &str = "bool i32 u32 f32 f16 vec2 vec3 vec4 vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u \
    vec4u mat2x2 mat3x3 mat4x4 mat2x2f mat3x3f mat4x4f";

/// Every name that an expression could have used, nearest first, for suggestions.
pub(crate) fn names_in_scope(tree: &Tree, at: ExprId) -> impl Iterator<Item = &str> {
    let visible =
        move |local: &&Local| (local.visible_from.index()..tree[local.scope].exprs.range().end).contains(&at.index());
    let locals = tree.locals.values().iter().rev().filter(visible).map(|local| local.declaration.ident);
    let declared =
        locals.chain(tree.globals.values().iter().filter_map(|global| global.ident())).map(|ident| &tree[ident.name]);
    let predeclared =
        BASIC_TYPES.split(' ').chain(Builtin::names()).chain(Generator::names()).chain(TextureKind::names());
    declared.chain(predeclared.map(|name| -> &str { name }))
}

pub(crate) struct Resolution {
    /// One for each expression.
    pub symbols: Vec<Symbol>,
    /// Each declaration comes after those that it names, cycles aside.
    pub order: Vec<GlobalId>,
}

struct Resolver<'a> {
    tree: &'a Tree,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// What each name means at this point.
    bindings: Vec<Symbol>,
    /// The locals in scope: where each one's scope ends, that scope, its name, and what it hides.
    hidden: Vec<(usize, ScopeId, Name, Symbol)>,
    next_local: usize,
}

pub(crate) fn resolve(tree: &Tree, diagnostics: &mut Vec<Diagnostic>) -> Resolution {
    let bindings = vec![Symbol::None; tree.names.len()];
    let mut resolver = Resolver { tree, diagnostics, bindings, hidden: Vec::with_capacity(32), next_local: 0 };
    resolver.declare_globals();
    let mut symbols = Vec::with_capacity(tree.exprs.len());
    let mut mentions = Vec::with_capacity(tree.exprs.len() / 8);
    let mut next_change = 0;
    for (id, expr) in tree.exprs.iter() {
        let at = id.index();
        let ExprKind::Ident(name, _) = expr.kind else {
            symbols.push(Symbol::None);
            continue;
        };
        if at >= next_change {
            next_change = resolver.move_to(at);
        }
        let binding = &mut resolver.bindings[name.index()];
        match *binding {
            Symbol::None => *binding = predeclared(&tree[name]),
            Symbol::Global(global) => mentions.push((id, global)),
            _ => {}
        }
        symbols.push(*binding);
    }
    resolver.move_to(tree.exprs.len());
    Resolution { symbols, order: dependency_order(tree, &mentions, diagnostics) }
}

impl Resolver<'_> {
    fn declare_globals(&mut self) {
        for (id, global) in self.tree.globals.iter() {
            let Some(ident) = global.ident() else { continue };
            match self.bindings[ident.name.index()] {
                Symbol::Global(earlier) => {
                    let earlier = self.tree[earlier].ident().map_or(ident.span, |earlier| earlier.span);
                    self.diagnostics.push(errors::redeclared(ident.span, &self.tree[ident.name], earlier));
                }
                _ => self.bindings[ident.name.index()] = Symbol::Global(id),
            }
        }
    }

    /// Enters and leaves scopes up to an expression. Returns the next expression at which one starts or ends.
    fn move_to(&mut self, at: usize) -> usize {
        while let Some(local) =
            self.tree.locals.values().get(self.next_local).filter(|local| local.visible_from.index() <= at)
        {
            self.leave(|end, scope| scope != local.scope && end <= local.visible_from.index());
            let ident = local.declaration.ident;
            let hidden =
                std::mem::replace(&mut self.bindings[ident.name.index()], Symbol::Local(LocalId::at(self.next_local)));
            if let Symbol::Local(earlier) = hidden
                && self.tree[earlier].scope == local.scope
            {
                let earlier = self.tree[earlier].declaration.ident.span;
                self.diagnostics.push(errors::redeclared(ident.span, &self.tree[ident.name], earlier));
            }
            self.hidden.push((self.tree[local.scope].exprs.range().end, local.scope, ident.name, hidden));
            self.next_local += 1;
        }
        self.leave(|end, _| end <= at);
        let next_start =
            self.tree.locals.values().get(self.next_local).map_or(usize::MAX, |local| local.visible_from.index());
        self.hidden.last().map_or(usize::MAX, |&(end, ..)| end).min(next_start)
    }

    fn leave(&mut self, has_ended: impl Fn(usize, ScopeId) -> bool) {
        while let Some((.., name, hidden)) = self.hidden.pop_if(|(end, scope, ..)| has_ended(*end, *scope)) {
            self.bindings[name.index()] = hidden;
        }
    }
}

/// A depth-first order, from the declarations as written. `mentions` is sorted by expression.
fn dependency_order(tree: &Tree, mentions: &[(ExprId, GlobalId)], diagnostics: &mut Vec<Diagnostic>) -> Vec<GlobalId> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mentions_in = |global: GlobalId| {
        let exprs = tree[global].exprs.range();
        let before = |bound: usize| mentions.partition_point(|(expr, _)| expr.index() < bound);
        mentions[before(exprs.start)..before(exprs.end)].iter()
    };
    let mut states = vec![State::New; tree.globals.len()];
    let (mut order, mut path) = (Vec::with_capacity(tree.globals.len()), Vec::new());
    let mut has_cycle = false;
    for root in tree.globals.ids() {
        if states[root.index()] == State::New {
            states[root.index()] = State::Open;
            path.push((root, mentions_in(root)));
        }
        while let Some((global, pending)) = path.last_mut() {
            let Some(&(mention, named)) = pending.next() else {
                states[global.index()] = State::Done;
                order.push(*global);
                path.pop();
                continue;
            };
            match states[named.index()] {
                State::New => {
                    states[named.index()] = State::Open;
                    path.push((named, mentions_in(named)));
                }
                State::Open if !std::mem::replace(&mut has_cycle, true) => {
                    let cycle = path.iter().map(|&(global, _)| global).skip_while(|&global| global != named);
                    let cycle: Vec<_> = cycle.filter_map(|global| tree[global].ident()).collect();
                    let names: Vec<_> = cycle.iter().map(|ident| &tree[ident.name]).collect();
                    diagnostics.push(errors::cycle(cycle[0].span, &names, tree[mention].span));
                }
                _ => {}
            }
        }
    }
    order
}
