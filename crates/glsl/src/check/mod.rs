//! The checker: from a syntax tree to a [`Program`], with every error reported once.
//!
//! The files of one stage are checked into one program, one after another, which links them.
//!
//! An expression with an error becomes [`NodeId::ERROR`], whose type fits everywhere, so one mistake gives one message.
//! A rule is usually one call: `forbid` for a condition, `require` for a piece of the language that the version may
//! lack, and `tolerate` for what glslang lets pass.

mod access;
mod blocks;
mod built_in_calls;
mod built_in_variables;
mod calls;
mod constructors;
mod conversions;
mod cooperative;
mod double_constants;
mod expressions;
mod fold;
mod functions;
mod globals;
mod initializers;
mod interface;
mod intrinsics;
mod layouts;
mod leniency;
mod locations;
mod loop_limits;
mod near_misses;
mod operators;
mod overloads;
mod precision;
mod qualifiers;
mod redeclarations;
mod relaxed;
mod scope;
mod specifiers;
mod stage;
mod statements;
mod synchronization;
mod variables;

use rustc_hash::FxHashMap;
use shadewright_source::{FileId, Name, Span};

use crate::dialect::{Dialect, ExtensionDirective};
use crate::memory::Extents;
use crate::messages::{self, Message};
use crate::preprocess::Unit;
use crate::program::{FunctionId, NodeId, Program, StatementId, VariableId};
use crate::qualifiers::Storage;
use crate::session::Session;
use crate::syntax::{DeclId, DeclKind, ExprId, Sign, Tree};
use crate::tables::{Feature, Resource};
use crate::types::{StructId, Type, Types};
pub use precision::precision_operands;
pub use stage::is_arrayed;

/// What the files of one stage share while they are checked.
#[derive(Default)]
pub struct Linkage {
    /// Global variables by name, and blocks by storage and block name, each with the latest file that declared it.
    globals: FxHashMap<(Option<Storage>, Name), (VariableId, FileId)>,
    structs: FxHashMap<Name, StructId>,
    /// The one node of each specialization constant expression that sizes a type, by its default value.
    lengths: FxHashMap<u32, Vec<NodeId>>,
    /// The latest function of each [`calls::likeness`], so that a call need not try every overload of its name.
    alike_functions: FxHashMap<u64, FunctionId>,
    /// Set once a function can take arguments of another likeness: it has default values, or a parameter with an error.
    has_irregular_function: bool,
    claims: locations::Claims,
    extents: Extents,
}

/// The state while one file is checked. Each file of this module adds the methods for its topic.
struct Checker<'a, 'o> {
    session: &'a mut Session<'o>,
    tree: &'a Tree,
    program: &'a mut Program,
    linkage: &'a mut Linkage,
    file: FileId,
    dialect: Dialect,
    /// The directives that have not been passed yet.
    extensions: &'a [ExtensionDirective],
    scopes: scope::Scopes,
    defaults: stage::Defaults,
    function: functions::Context,
    /// The built-in variables that have been looked up; they belong to no scope.
    predeclared: FxHashMap<Name, scope::Symbol>,
    /// Whether `mediump` or `lowp` can have occurred yet. Until then, no operation needs a second look at its precision.
    has_relaxed_precision: bool,
    /// The inputs and outputs whose outer length the stage's layout gives.
    arrayed: Vec<VariableId>,
    /// The items of the lists that are open, innermost last.
    open_nodes: Vec<NodeId>,
    open_statements: Vec<StatementId>,
    /// The operators and right operands that wait for their left ones.
    open_chains: Vec<(Sign, ExprId, Span)>,
}

pub fn check(session: &mut Session, unit: &Unit, tree: &Tree, program: &mut Program, linkage: &mut Linkage) {
    program.files.push(unit.file);
    program.pragmas |= unit.pragmas;
    program.nodes.reserve(tree.exprs.len() + tree.exprs.len() / 8);
    program.scalars.reserve(tree.exprs.len() / 2);
    program.statements.reserve(tree.stmts.len());
    program.variables.reserve(tree.decls.len());
    program.statement_lists.reserve(tree.stmts.len());
    program.node_lists.reserve(tree.expr_lists.total());
    program.types.reserve(tree.decl_lists.total() / 4);
    program.functions.reserve(tree.items.len() / 4);
    program.globals.reserve(tree.items.len());
    linkage.globals.reserve(tree.items.len() / 2);
    linkage.structs.reserve(tree.items.len() / 2);
    linkage.extents.hlsl_offsets = session.options.hlsl_offsets;
    let mut checker = Checker {
        scopes: scope::Scopes::new(session.names.len()),
        defaults: stage::Defaults::new(&unit.dialect),
        session,
        tree,
        program,
        linkage,
        file: unit.file,
        dialect: unit.dialect,
        extensions: &unit.extensions,
        function: Default::default(),
        predeclared: Default::default(),
        has_relaxed_precision: unit.dialect.is_es(),
        arrayed: Vec::new(),
        open_nodes: Vec::with_capacity(64),
        open_statements: Vec::with_capacity(64),
        open_chains: Vec::with_capacity(16),
    };
    for &item in &tree.items {
        checker.declaration(item);
        checker.open_statements.clear();
    }
    checker.pass_directives(u32::MAX);
    checker.finish_stage(unit);
}

impl Checker<'_, '_> {
    /// Checks a declaration. What it does at run time is left in `open_statements`.
    fn declaration(&mut self, id: DeclId) {
        let decl = &self.tree.decls[id];
        if self.session.is_aborted {
            return;
        }
        self.pass_directives(decl.position);
        let qualifiers = self.qualifiers(decl.qualifiers);
        match decl.kind {
            DeclKind::Variables(specifier, declarators) => self.variables(qualifiers, specifier, declarators),
            DeclKind::Block { name, members, instance } => self.block(qualifiers, name, members, instance, decl.span),
            DeclKind::Qualifiers(names) if names.is_empty() => self.stage_qualifiers(qualifiers, decl.span),
            DeclKind::Qualifiers(names) => {
                self.tree.declarators[names].iter().for_each(|it| self.requalify(&qualifiers, it.name))
            }
            DeclKind::Precision(precision, specifier) => self.default_precision(precision, specifier),
            DeclKind::Function(signature, body) => self.function(qualifiers, signature, body),
        }
    }

    #[inline]
    fn pass_directives(&mut self, position: u32) {
        while let Some((directive, rest)) = self.extensions.split_first().filter(|(next, _)| next.position <= position)
        {
            self.dialect.apply(directive);
            self.extensions = rest;
            if let Some(extension) = directive.extension.filter(|&extension| self.dialect.is_on(extension)) {
                extension
                    .implied()
                    .iter()
                    .chain([&extension])
                    .for_each(|&it| self.program.dialect.enabled.set(it, true));
            }
        }
    }

    #[inline]
    fn types(&self) -> &Types {
        &self.program.types
    }

    #[inline]
    fn require(&mut self, feature: Feature, span: Span) -> bool {
        self.session.require(&self.dialect, feature, span)
    }

    #[inline]
    fn require_if(&mut self, applies: bool, feature: Feature, span: Span) {
        if applies {
            self.require(feature, span);
        }
    }

    #[inline]
    fn report(&mut self, diagnostic: shadewright_source::Diagnostic) {
        self.session.report(diagnostic);
    }

    /// Reports `message` if `is_wrong`, and returns that.
    #[inline(always)]
    fn forbid(&mut self, is_wrong: bool, span: Span, message: Message) -> bool {
        if is_wrong {
            self.refuse(span, message);
        }
        is_wrong
    }

    #[cold]
    #[inline(never)]
    fn refuse(&mut self, span: Span, message: Message) {
        self.report(message(span));
    }

    /// Reports the first of some rules that is broken. Returns whether one was.
    #[inline(always)]
    fn forbid_any(&mut self, span: Span, rules: &[(bool, Message)]) -> bool {
        for &(is_wrong, message) in rules {
            if self.forbid(is_wrong, span, message) {
                return true;
            }
        }
        false
    }

    fn text(&self, name: Name) -> &str {
        &self.session.names[name]
    }

    #[cold]
    fn type_name(&self, ty: Type) -> String {
        self.types().name(ty, &self.session.names)
    }

    fn resource(&self, resource: Resource) -> i64 {
        self.session.options.resources.get(resource).into()
    }

    /// Complains if `value` is above what a resource limit allows.
    fn at_most(&mut self, value: i64, resource: Resource, what: &str, span: Span) {
        if value > self.resource(resource) {
            self.report(messages::beyond_resource_limit(span, what, resource.name(), self.resource(resource)));
        }
    }
}
