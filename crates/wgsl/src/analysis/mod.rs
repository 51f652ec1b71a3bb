//! What editors ask for: every declaration, and every place that names one.
//!
//! The parser supplies what is still to be typed, and the checker runs on whatever tree comes of that.

mod vocabulary;

use rustc_hash::FxHashMap;
use shadewright_source::analysis::{
    Access, Analysis, Choices, Declaration, DeclarationId, Kind, Mention, Signature, Visibility, layout_table,
};
use shadewright_source::{FileId, Idx, Sources, Span};
pub(crate) use vocabulary::Wgsl;

use crate::check::{self, Settled};
use crate::module::{Info, Meaning, Module};
use crate::resolve::{self, Symbol};
use crate::syntax::{
    self, DeclarationKind, ExprId, ExprKind, GlobalId, GlobalKind, Ident, List, Member, StatementKind,
};
use crate::types::{self, Origin, Type};

/// Finds what each name in a module stands for. It does as well as it can on text with errors.
pub fn analyse(sources: Sources, file: FileId) -> Analysis {
    let tree = syntax::parse_unfinished(&sources[file].text, sources[file].start);
    let resolution = resolve::resolve(&tree, &mut Vec::new());
    let module = check::check(&tree, &resolution, &Settled { given: &[], frozen: &[] }, &mut Vec::new());
    let mut describer =
        Describer { module: &module, analysis: Analysis::new(sources, Wgsl), globals: FxHashMap::default() };
    tree.globals.ids().for_each(|global| describer.declare_global(global));
    let locals: Vec<_> =
        tree.locals.iter().map(|(id, it)| describer.declare_value(it.declaration, module.locals[id].info)).collect();
    for &local in &locals {
        describer.analysis.declarations[local].visibility = Visibility::Scope;
    }
    tree.exprs.ids().for_each(|expr| describer.mention(expr, &locals));
    let mut analysis = describer.analysis;
    let loops = tree.statements.values().iter().filter(|it| matches!(it.kind, StatementKind::Loop(_)));
    analysis.scopes.extend(tree.blocks.values().iter().map(|it| it.span).chain(loops.map(|it| it.span)));
    analysis.scopes.extend(tree.globals.values().iter().map(|global| global.span));
    analysis
}

struct Describer<'a> {
    module: &'a Module<'a>,
    analysis: Analysis,
    /// A structure's members are the declarations that follow its own.
    globals: FxHashMap<GlobalId, DeclarationId>,
}

impl Describer<'_> {
    fn named(&self, ident: Ident, kind: Kind, signature: impl Into<Signature>) -> Declaration {
        let declaration = Declaration::new(&self.module.tree[ident.name], kind, Some(ident.span), signature);
        Declaration { visibility: Visibility::File, ..declaration }
    }

    /// A type as it is written.
    fn written(&self, ty: ExprId) -> &str {
        self.analysis.sources.text(self.module.tree[ty].span)
    }

    fn declare_global(&mut self, id: GlobalId) {
        let (module, tree, global) = (self.module, self.module.tree, &self.module.tree[id]);
        let declared = match global.kind {
            GlobalKind::Value(declaration) => {
                let info = match module.globals[id] {
                    Meaning::Value(info) => info,
                    Meaning::Override(it) => Info::runtime(module.overrides[it].ty),
                    _ => Info::ERROR,
                };
                let declared = self.declare_value(declaration, info);
                let attributes =
                    tree[global.attributes].iter().map(|it| format!("{} ", self.analysis.sources.text(it.span)));
                let attributes: String = attributes.collect();
                self.analysis.declarations[declared].signature.text.insert_str(0, &attributes);
                declared
            }
            GlobalKind::Alias(ident, ty) => {
                let text = format!("alias {} = {}", &tree[ident.name], self.written(ty));
                self.analysis.declare(self.named(ident, Kind::Type, text))
            }
            GlobalKind::Struct(ident, members) => self.declare_struct(id, ident, members),
            GlobalKind::Function(function) => {
                let parameters = tree[function.parameters].iter().map(|local| {
                    let syntax::Declaration { ident, ty, .. } = local.declaration;
                    format!("{}: {}", &tree[ident.name], ty.map_or("", |ty| self.written(ty)))
                });
                let result = function.result.map_or(String::new(), |ty| format!(" -> {}", self.written(ty)));
                let signature = Signature::function(&format!("fn {}", &tree[function.ident.name]), parameters, &result);
                self.analysis.declare(self.named(function.ident, Kind::Function, signature))
            }
            GlobalKind::ConstAssert(_) => return,
        };
        self.analysis.declarations[declared].end = Some(global.span.end);
        self.globals.insert(id, declared);
    }

    /// The offset and size of each member, if the structure has no error.
    fn places(&self, ty: Type) -> Vec<(u64, u64)> {
        let types = &self.module.types;
        types.members(ty).iter().map(|member| (member.offset.into(), types.facts(member.ty).size)).collect()
    }

    /// The layout of a structure, as facts of it or of a buffer that holds it.
    fn layout(&self, ty: Type) -> Vec<String> {
        let (module, facts) = (self.module, self.module.types.facts(ty));
        let name = |member: &types::StructMember| member.name.map_or("", |name| &module.tree[name]);
        let texts: Vec<_> =
            module.types.members(ty).iter().map(|it| format!("{}: {}", name(it), module.show(it.ty))).collect();
        if texts.is_empty() {
            return Vec::new();
        }
        let rows = self.places(ty).into_iter().zip(&texts).map(|((offset, size), text)| (offset, size, text.as_str()));
        vec![format!("Size {}, alignment {}.", facts.size, facts.align), layout_table(rows)]
    }

    fn declare_struct(&mut self, id: GlobalId, ident: Ident, members: List<Member>) -> DeclarationId {
        let (tree, name) = (self.module.tree, &self.module.tree[ident.name]);
        let ty = if let Meaning::Type(ty) = self.module.globals[id] { ty } else { Type::ERROR };
        let declaration =
            Declaration { facts: self.layout(ty), ..self.named(ident, Kind::Type, format!("struct {name}")) };
        let (parent, places) = (self.analysis.declare(declaration), self.places(ty));
        for (index, member) in tree[members].iter().enumerate() {
            let text = format!("{}: {}", &tree[member.ident.name], self.written(member.ty));
            let mut declaration = self.named(member.ident, Kind::Member, text);
            let offset = |&(offset, size): &(u64, u64)| format!("Offset {offset}, size {size}, in `{name}`.");
            declaration.facts.extend(places.get(index).map(offset));
            self.analysis.declare(Declaration { parent: Some(parent), visibility: Visibility::Nowhere, ..declaration });
        }
        parent
    }

    fn declare_value(&mut self, syntax: syntax::Declaration, info: Info) -> DeclarationId {
        let (keyword, kind) = match (syntax.kind, info.view) {
            (DeclarationKind::Var { space: Some(_), access: Some(_) }, Some((space, access))) => {
                (format!("var<{space}, {access}> "), Kind::Variable)
            }
            (DeclarationKind::Var { space: Some(_), .. }, Some((space, _))) => {
                (format!("var<{space}> "), Kind::Variable)
            }
            (DeclarationKind::Var { .. }, _) => ("var ".to_owned(), Kind::Variable),
            (DeclarationKind::Let, _) => ("let ".to_owned(), Kind::Variable),
            (DeclarationKind::Const, _) => ("const ".to_owned(), Kind::Constant),
            (DeclarationKind::Override, _) => ("override ".to_owned(), Kind::Constant),
            (DeclarationKind::Parameter(_), _) => (String::new(), Kind::Variable),
        };
        let mut text = keyword + &self.module.tree[syntax.ident.name];
        match (info.ty, syntax.ty) {
            (Type::ERROR, Some(ty)) => text += &format!(": {}", self.written(ty)),
            (Type::ERROR, None) => {}
            (ty, _) => text += &format!(": {}", self.module.show(ty)),
        }
        text.extend(syntax.initializer.filter(|_| kind == Kind::Constant).and_then(|it| self.value(it)));
        let is_buffer = info.view.is_some_and(|(space, _)| space.is_host_shared());
        let facts = if is_buffer { self.layout(info.ty) } else { Vec::new() };
        self.analysis.declare(Declaration { facts, ..self.named(syntax.ident, kind, text) })
    }

    /// ` = VALUE`, for a scalar, a vector or a matrix whose value is known.
    fn value(&self, expr: ExprId) -> Option<String> {
        let ty = Some(self.module.ty(expr)).filter(|ty| ty.is_basic())?;
        let scalars: Vec<_> = self.module.components(expr)?.iter().map(|&bits| ty.format().show(bits)).collect();
        let shown = self.module.show(ty);
        let constructor = shown.split('<').next()?;
        Some(if ty.is_scalar() {
            format!(" = {}", scalars[0])
        } else {
            format!(" = {constructor}({})", scalars.join(", "))
        })
    }

    fn mention(&mut self, id: ExprId, locals: &[DeclarationId]) {
        let (module, tree, whole) = (self.module, self.module.tree, self.module.tree[id].span);
        let (span, declaration) = match tree[id].kind {
            ExprKind::Ident(name, _) => {
                let declaration = match module.symbol(id) {
                    Symbol::Global(global) => self.globals.get(&global).copied(),
                    Symbol::Local(local) => Some(locals[local.index()]),
                    _ => None,
                };
                (Span::new(whole.start, whole.start + tree[name].len() as u32), declaration)
            }
            ExprKind::Member(base, name) => {
                let length = if &tree[name] == syntax::UNFINISHED { 0 } else { tree[name].len() as u32 };
                let (span, ty) = (Span::new(whole.end - length, whole.end), module.store_type(base));
                let Some(choices) = self.choices(ty) else { return };
                let index = module.types.members(ty).iter().position(|member| member.name == Some(name));
                let member = match choices {
                    Choices::Members(parent) => index.map(|index| DeclarationId::at(parent.index() + 1 + index)),
                    _ => None,
                };
                self.analysis.accesses.push(Access { span, choices });
                (span, member)
            }
            _ => return,
        };
        self.analysis.mentions.extend(declaration.map(|declaration| Mention { span, declaration }));
    }

    fn choices(&self, ty: Type) -> Option<Choices> {
        if ty.is_vector() {
            let alphabets = ["xyzw", "rgba"].map(|letters| &letters[..ty.rows() as usize]).to_vec();
            return Some(Choices::Components {
                alphabets,
                types: [1, 2, 3, 4].map(|size| self.module.show(ty.vector(size))),
            });
        }
        let types::Kind::Struct(id) = self.module.types.kind(ty) else { return None };
        Some(match self.module.types.structs[id].origin {
            Origin::Declared(global) => Choices::Members(*self.globals.get(&global)?),
            other => Choices::Names(other.member_names().iter().map(|&name| (name.to_owned(), Kind::Member)).collect()),
        })
    }
}
