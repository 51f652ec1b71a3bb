//! What the checker learns about a syntax tree, in side tables that the later passes read.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::{Arena, Diagnostic, Idx, define_id};
use smallvec::SmallVec;

use crate::builtins::{Overload, Role};
use crate::constants::{Constant, Constants};
use crate::effects::Effects;
use crate::errors;
use crate::resolve::Symbol;
use crate::syntax::{self, BlockId, ExprId, GlobalId, Ident, LocalId, StatementId, Tree};
use crate::types::{Kind, Texture, Type, Types};
use crate::words::{Access, BuiltinValue, DepthMode, Extension, Interpolation, Sampling, Space, Stage};

define_id! {
    /// Functions are numbered so that a callee comes before its callers.
    pub(crate) struct FunctionId;
}
define_id! {
    /// A module-scope `var`.
    pub(crate) struct VariableId;
}
define_id! {
    /// Overrides are numbered so that each comes after those in its initializer.
    pub(crate) struct OverrideId;
}

pub(crate) struct Module<'a> {
    pub tree: &'a Tree,
    /// What each identifier expression resolves to.
    pub symbols: &'a [Symbol],
    pub types: Types,
    pub constants: Constants,
    pub exprs: Arena<ExprId, Info>,
    pub locals: Arena<LocalId, LocalInfo>,
    pub globals: Arena<GlobalId, Meaning>,
    /// The behavior of each statement, and of each block.
    pub statements: Arena<StatementId, Behavior>,
    pub blocks: Arena<BlockId, Behavior>,
    pub functions: Arena<FunctionId, Function>,
    pub variables: Arena<VariableId, Variable>,
    pub overrides: Arena<OverrideId, Override>,
    /// In source order.
    pub entry_points: Vec<EntryPoint>,
    /// Whether some buffer is read or written two bytes at a time.
    pub has_narrow_views: bool,
    /// Whether invocations synchronise through storage buffers or textures.
    pub has_resource_barriers: bool,
    /// Whether there is a `&&`, a `||`, or a call that needs a uniform argument.
    pub has_divergent_expressions: bool,
    /// One bit for each [`Extension`].
    pub enabled: u32,
}

/// The earliest time at which an expression can be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Const,
    Override,
    Runtime,
}

/// The root identifier of a memory view, or the variable or parameter behind a texture or sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    None,
    Variable(VariableId),
    Local(LocalId),
}

/// An expression, or what an identifier for a declaration is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Info {
    /// After automatic conversion. For a reference, the store type.
    pub ty: Type,
    /// An override-expression has a value when its overrides were given theirs.
    pub constant: Option<Constant>,
    pub phase: Phase,
    /// Set for a reference, and for a swizzle of one.
    pub view: Option<(Space, Access)>,
    pub root: Root,
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Detail {
    None,
    Member(u16),
    Swizzle(Swizzle),
    Overload(u16),
}

/// Up to four component indices, two bits each; the result's type says how many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Swizzle(u8);

impl Swizzle {
    pub fn new(components: impl Iterator<Item = u32>) -> Self {
        Self(components.enumerate().map(|(at, component)| (component as u8) << (2 * at)).sum())
    }

    pub fn get(self, at: u32) -> u32 {
        u32::from(self.0) >> (2 * at) & 3
    }

    pub fn components(self, count: u32) -> impl Iterator<Item = u32> {
        (0..count).map(move |at| self.get(at))
    }
}

impl Info {
    pub const ERROR: Self = Self::runtime(Type::ERROR);

    pub const fn new(ty: Type, phase: Phase, constant: Option<Constant>) -> Self {
        Self { ty, constant, phase, view: None, root: Root::None, detail: Detail::None }
    }

    pub const fn runtime(ty: Type) -> Self {
        Self::new(ty, Phase::Runtime, None)
    }

    pub const fn reference(ty: Type, space: Space, access: Access, root: Root) -> Self {
        Self { view: Some((space, access)), root, ..Self::runtime(ty) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LocalInfo {
    pub info: Info,
    /// Whether the memory behind this root identifier is read.
    pub is_read: bool,
    /// How many places write it.
    pub writes: u32,
    /// Whether it is a value with an array or matrix in it that is indexed at run time.
    pub is_indexed: bool,
}

/// What a module-scope declaration declares.
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    /// An assertion, or a declaration whose error has been reported.
    Nothing,
    Value(Info),
    Override(OverrideId),
    Type(Type),
    Function(FunctionId),
}

bitflags::bitflags! {
    /// How control can leave a statement (section 9.7).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Behavior: u8 {
        const NEXT = 1;
        const RETURN = 2;
        const BREAK = 4;
        const CONTINUE = 8;
    }
}

pub(crate) struct Variable {
    pub ident: Ident,
    pub ty: Type,
    pub space: Space,
    pub access: Access,
    /// The group and the binding.
    pub binding: Option<(u32, u32)>,
    pub initializer: Option<ExprId>,
}

pub(crate) struct Override {
    pub global: GlobalId,
    pub ident: Ident,
    pub ty: Type,
    pub id: Option<u32>,
    pub initializer: Option<ExprId>,
    /// Set when the value is settled while compiling.
    pub value: Option<Constant>,
}

pub(crate) struct Function {
    pub global: GlobalId,
    pub syntax: syntax::Function,
    pub result: Type,
    pub must_use: bool,
    pub stage: Option<Stage>,
    pub effects: Effects,
    pub callees: Vec<FunctionId>,
}

/// The attributes that make a parameter, a result or a member a stage input or output.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Io {
    pub builtin: Option<(BuiltinValue, Option<DepthMode>)>,
    pub location: Option<u32>,
    pub blend_src: Option<u8>,
    /// The colour attachment that a fragment shader reads.
    pub color: Option<u8>,
    pub interpolation: Option<(Interpolation, Option<Sampling>)>,
    pub invariant: bool,
}

pub(crate) struct EntryPoint {
    pub function: FunctionId,
    pub stage: Stage,
    /// Each parameter's own attributes; a structure has them on its members.
    pub parameters: Vec<Io>,
    pub result: Io,
    pub workgroup_size: syntax::List<ExprId>,
}

impl<'a> Module<'a> {
    /// Nothing is known yet.
    pub fn new(tree: &'a Tree, symbols: &'a [Symbol]) -> Self {
        Self {
            tree,
            symbols,
            types: Types::default(),
            constants: Constants::with_capacity(tree.exprs.len() / 2 + 32),
            exprs: vec![Info::ERROR; tree.exprs.len()].into(),
            locals: vec![
                LocalInfo { info: Info::ERROR, is_read: false, writes: 0, is_indexed: false };
                tree.locals.len()
            ]
            .into(),
            globals: vec![Meaning::Nothing; tree.globals.len()].into(),
            statements: vec![Behavior::NEXT; tree.statements.len()].into(),
            blocks: vec![Behavior::NEXT; tree.blocks.len()].into(),
            functions: Arena::with_capacity(tree.globals.len().min(tree.blocks.len())),
            variables: Arena::with_capacity(tree.globals.len()),
            overrides: Arena::default(),
            entry_points: Vec::new(),
            has_narrow_views: false,
            has_resource_barriers: false,
            has_divergent_expressions: false,
            enabled: 0,
        }
    }

    #[inline]
    pub fn info(&self, expr: ExprId) -> &Info {
        &self.exprs[expr]
    }

    #[inline]
    pub fn ty(&self, expr: ExprId) -> Type {
        self.info(expr).ty
    }

    #[inline]
    pub fn symbol(&self, expr: ExprId) -> Symbol {
        self.symbols[expr.index()]
    }

    #[inline]
    pub fn local_type(&self, local: LocalId) -> Type {
        self.locals[local].info.ty
    }

    /// The components of a basic expression whose value is known.
    #[inline]
    pub fn components(&self, expr: ExprId) -> Option<&[u64]> {
        let info = self.info(expr);
        info.constant.map(|constant| self.constants.components(constant, info.ty))
    }

    /// The value of an integer or Boolean scalar, if it is known.
    #[inline]
    pub fn integer(&self, expr: ExprId) -> Option<i64> {
        let info = self.info(expr);
        info.constant.map(|constant| info.ty.format().to_i64(self.constants.bits(constant)))
    }

    /// The user-defined function that a callee names.
    pub fn callee(&self, callee: ExprId) -> Option<FunctionId> {
        match self.meaning(callee)? {
            Meaning::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The module-scope declaration that an identifier names.
    #[inline]
    pub fn meaning(&self, ident: ExprId) -> Option<Meaning> {
        if let Symbol::Global(global) = self.symbol(ident) { Some(self.globals[global]) } else { None }
    }

    /// The overload that a call to a built-in function resolved to.
    pub fn overload(&self, call: ExprId) -> Option<&'static Overload> {
        if let Detail::Overload(index) = self.info(call).detail { Some(Overload::at(index)) } else { None }
    }

    /// The texture among a texture function's arguments.
    pub fn texture(&self, arguments: &[ExprId]) -> Option<Texture> {
        arguments.iter().find_map(|&argument| match self.types.kind(self.ty(argument)) {
            Kind::Texture(texture) => Some(texture),
            _ => None,
        })
    }

    /// What each argument of a texture function is for.
    pub fn roles(&self, overload: &Overload, arguments: &[ExprId]) -> SmallVec<[(Role, ExprId); 7]> {
        overload.parameters(self.texture(arguments)).map(|(role, _)| role).zip(arguments.iter().copied()).collect()
    }

    /// The type of an expression, or for a pointer the type that it points to.
    #[inline]
    pub fn store_type(&self, expr: ExprId) -> Type {
        let ty = self.ty(expr);
        if let Kind::Pointer(_, to, _) = self.types.kind(ty) { to } else { ty }
    }

    pub fn entry_point(&self, function: FunctionId) -> Option<&EntryPoint> {
        let position = |function: FunctionId| self.functions[function].global.index();
        let at = self.entry_points.binary_search_by_key(&position(function), |entry| position(entry.function));
        at.ok().map(|at| &self.entry_points[at])
    }

    pub fn name_of(&self, function: FunctionId) -> &str {
        &self.tree[self.functions[function].syntax.ident.name]
    }

    /// The positions of all the entry points, or of the one with a name.
    pub fn select_entry_points(&self, name: Option<&str>) -> Result<Range<usize>, Diagnostic> {
        let Some(name) = name else { return Ok(0..self.entry_points.len()) };
        let names = || self.entry_points.iter().map(|entry| self.name_of(entry.function));
        names().position(|it| it == name).map(|at| at..at + 1).ok_or_else(|| errors::unknown_entry_point(name, names()))
    }

    /// The initializer of an override that follows other overrides, and so is no specialisation constant itself.
    pub fn derivation(&self, it: &Override) -> Option<ExprId> {
        it.initializer.filter(|&initializer| it.value.is_none() && self.info(initializer).constant.is_none())
    }

    /// The `SpecId` of each override. Those without an `@id` get the lowest free ones in source order, whichever have
    /// been given values.
    pub fn specialisation_ids(&self) -> Vec<u32> {
        let all = self.overrides.values();
        let taken: FxHashSet<_> = all.iter().filter_map(|it| it.id).collect();
        let mut order: Vec<_> = (0..all.len()).collect();
        order.sort_by_key(|&at| all[at].global.index());
        let (mut free, mut ids) = ((0..).filter(|id| !taken.contains(id)), vec![0; all.len()]);
        order.into_iter().for_each(|at| ids[at] = all[at].id.or_else(|| free.next()).unwrap_or_default());
        ids
    }

    /// Pipeline constants, with each key that is a `SpecId` replaced by its override's name.
    pub fn keyed_by_name(&self, constants: &[(String, f64)]) -> Vec<(String, f64)> {
        let names = self.overrides.values().iter().map(|it| &self.tree[it.ident.name]);
        let by_id: FxHashMap<_, _> = self.specialisation_ids().into_iter().zip(names).collect();
        let name_for = |key: &str| by_id.get(&key.parse().ok()?).map(|&name| name.to_owned());
        constants.iter().map(|(key, value)| (name_for(key).unwrap_or_else(|| key.clone()), *value)).collect()
    }

    pub fn is_enabled(&self, extension: Extension) -> bool {
        self.enabled >> extension as u32 & 1 != 0
    }

    pub fn show(&self, ty: Type) -> String {
        self.types.show(ty, self.tree)
    }
}
