//! Turns a checked program, and the records of its names, into an [`Analysis`].

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_eval::{Scalar, Shape};
use shadewright_source::analysis::{
    Access, Analysis, Choices, Declaration, DeclarationId, Kind, Mention, Signature, Visibility, layout_table,
};
use shadewright_source::{Interner, Span};

use super::{MacroRecord, Target};
use crate::memory::{Extents, Placement};
use crate::program::{FunctionId, NodeId, NodeKind, Program, Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Key, Qualifiers, Storage};
use crate::session::Session;
use crate::syntax::{DeclKind, StmtKind, Tree};
use crate::types::{StructId, Type};

/// The layout qualifiers that a description repeats.
const SHOWN_LAYOUTS: [(Key, &str); 4] =
    [(Key::Set, "set"), (Key::Binding, "binding"), (Key::Location, "location"), (Key::ConstantId, "constant_id")];

/// A constant with more scalars than this is shown without its value.
const MOST_SCALARS: usize = 16;

struct Describer<'a> {
    program: &'a Program,
    names: &'a Interner,
    analysis: Analysis,
    ids: FxHashMap<Target, DeclarationId>,
    /// Spelling a type searches all keywords, so it is done once.
    type_names: FxHashMap<Type, String>,
    extents: Extents,
}

pub(super) fn describe(session: Session, tree: &Tree, program: &Program) -> Analysis {
    let Session { sources, names, records, options, .. } = session;
    let mut describer = Describer {
        program,
        names: &names,
        analysis: Analysis::new(sources, program.dialect),
        ids: FxHashMap::default(),
        type_names: FxHashMap::default(),
        extents: Extents::default(),
    };
    describer.extents.hlsl_offsets = options.hlsl_offsets;
    (0..).zip(&records.macros).for_each(|(index, record)| describer.declare_macro(index, record));
    describer.declare_structs();
    describer.declare_variables(&records.instances.into_iter().collect());
    program.functions.ids().for_each(|id| describer.declare_function(id));
    for (span, target) in records.mentions {
        let declaration = describer.declaration_of(target);
        describer.analysis.mentions.extend(declaration.map(|declaration| Mention { span, declaration }));
    }
    for (span, ty) in records.accesses {
        let choices = describer.choices(ty);
        describer.analysis.accesses.extend(choices.map(|choices| Access { span, choices }));
    }
    let mut analysis = describer.analysis;
    analysis.scopes.extend(scopes(tree));
    analysis.unchecked.extend(records.invocations);
    (analysis.links, analysis.inactive) = (records.includes, records.inactive);
    analysis
}

fn scopes(tree: &Tree) -> impl Iterator<Item = Span> {
    // A function's parameters last as long as its body. Its span starts at its name, since its type may be a macro's.
    let functions = tree.decls.values().iter().filter_map(|decl| match decl.kind {
        DeclKind::Function(signature, body) => {
            Some(signature.name.span.to(body.map_or(decl.span, |body| tree.stmts[body].span)))
        }
        _ => None,
    });
    let is_scope = |kind| matches!(kind, StmtKind::Block(_) | StmtKind::Loop { .. } | StmtKind::Switch(..));
    functions.chain(tree.stmts.values().iter().filter(move |stmt| is_scope(stmt.kind)).map(|stmt| stmt.span))
}

/// A function's head, as in `float f(inout vec3 p)`.
pub fn function_signature(
    program: &Program,
    names: &Interner,
    id: FunctionId,
    type_name: &mut dyn FnMut(Type) -> String,
) -> Signature {
    let function = &program.functions[id];
    let head = format!("{} {}", type_name(function.result), &names[function.name]);
    let parameters = function.parameters.iter().map(|&id| &program.variables[id]).map(|parameter| {
        let Variable { name, ty, qualifiers, .. } = parameter;
        format!("{}{} {}", keywords(qualifiers), type_name(*ty), &names[*name]).trim_end().to_owned()
    });
    Signature::function(&head, parameters, "")
}

/// The qualifiers that say most of a variable, each followed by a space.
fn keywords(qualifiers: &Qualifiers) -> String {
    let shown = |&(key, name): &(Key, &str)| Some(format!("{name} = {}", qualifiers.layout.get(key)?));
    let layout: Vec<_> = SHOWN_LAYOUTS.iter().filter_map(shown).collect();
    let mut text = if layout.is_empty() { String::new() } else { format!("layout({}) ", layout.join(", ")) };
    let flags = qualifiers.flags & (Flags::CONST | Flags::FLAT | Flags::READ_ONLY | Flags::WRITE_ONLY);
    text.extend(flags.iter().flat_map(|flag| [flag.name(), " "]));
    if !matches!(qualifiers.storage, Storage::Local | Storage::Global | Storage::Const) {
        text.extend([qualifiers.storage.name(), " "]);
    }
    text
}

impl Describer<'_> {
    fn type_name(&mut self, ty: Type) -> String {
        self.type_names.entry(ty).or_insert_with(|| self.program.types.name(ty, self.names)).clone()
    }

    fn add(&mut self, target: Target, declaration: Declaration) -> DeclarationId {
        let id = self.analysis.declare(declaration);
        self.ids.insert(target, id);
        id
    }

    fn declare_macro(&mut self, index: u32, record: &MacroRecord) {
        const LONGEST_SHOWN: usize = 1000;
        let (sources, whole) = (&self.analysis.sources, Span::new(record.name.start, record.end));
        let text = sources.text(whole);
        let mut signature = Signature::from(format!("#define {}", &text[..text.floor_char_boundary(LONGEST_SHOWN)]));
        let in_text = |position: u32| "#define ".len() + (position - whole.start) as usize;
        let ranges = record.parameters.iter().map(|places| in_text(places[0].start)..in_text(places[0].end));
        signature.parameters = ranges.filter(|range| range.end <= signature.text.len()).collect();
        let declaration = Declaration::new(sources.text(record.name), Kind::Macro, Some(record.name), signature);
        self.add(Target::Macro(index), Declaration { end: Some(record.end), ..declaration });
        self.analysis.unchecked.push(whole);
        self.analysis.scopes.push(Span::new(whole.start, whole.end + 1));
        for places in &record.parameters {
            let name = self.analysis.sources.text(places[0]);
            let parameter = Declaration::new(name, Kind::Variable, Some(places[0]), name.to_owned());
            let declaration = self.analysis.declare(Declaration { visibility: Visibility::Scope, ..parameter });
            self.analysis.mentions.extend(places[1..].iter().map(|&span| Mention { span, declaration }));
        }
    }

    fn declare_structs(&mut self) {
        let (program, names) = (self.program, self.names);
        let is_anonymous = |variable: &&Variable| variable.usage.contains(Usage::ANONYMOUS);
        let anonymous = program.variables.values().iter().filter(is_anonymous);
        let anonymous: FxHashSet<_> = anonymous.filter_map(|variable| program.types.as_block(variable.ty)).collect();
        for (id, definition) in program.types.structs.iter() {
            let name = definition.name.map_or("", |name| &names[name]);
            let place = |span| Some(span).filter(|_| !name.starts_with("gl_"));
            let head = definition.block.as_ref().map_or("struct ".to_owned(), keywords);
            let own_place = place(definition.span).filter(|_| !name.is_empty());
            let mut declaration = Declaration::new(name, Kind::Type, own_place, head + name);
            let texts: Vec<_> =
                definition.members.iter().map(|it| format!("{} {}", self.type_name(it.ty), &names[it.name])).collect();
            let places = self.places(id);
            if places.is_empty() {
                let members: String = texts.iter().map(|text| format!("    {text};\n")).collect();
                declaration.signature.text += &format!(" {{\n{members}}}");
            } else {
                let rows = places.iter().zip(&texts).map(|(&(offset, size), text)| (offset, size, text.as_str()));
                declaration.facts.push(layout_table(rows));
            }
            declaration.end = definition.members.last().map(|last| last.span.end);
            let parent = Some(self.add(Target::Struct(id), declaration));
            let visibility = if anonymous.contains(&id) { Visibility::Everywhere } else { Visibility::Nowhere };
            for ((index, member), text) in (0..).zip(&definition.members).zip(texts) {
                let mut declaration = Declaration::new(&names[member.name], Kind::Member, place(member.span), text);
                let offset = |&(offset, size): &(u64, u64)| format!("Offset {offset}, size {size}, in `{name}`.");
                declaration.facts.extend(places.get(index as usize).map(offset));
                self.add(Target::Member(id, index), Declaration { parent, visibility, ..declaration });
            }
        }
    }

    /// The offset and size of each member of a buffer's block; nothing for any other structure.
    fn places(&mut self, id: StructId) -> Vec<(u64, u64)> {
        let (types, mut offsets) = (&self.program.types, Vec::new());
        let Some(block) = types.structs[id].block.as_ref().filter(|it| it.storage.is_resource()) else {
            return Vec::new();
        };
        let placement = Placement::of_block(&block.layout);
        self.extents.lay_out(types, id, placement, |offset| offsets.push(offset));
        let sizes =
            types.structs[id].members.iter().map(|it| self.extents.of(types, it.ty, placement.of_member(it)).size);
        offsets.into_iter().zip(sizes).collect()
    }

    fn declare_variables(&mut self, instances: &FxHashMap<VariableId, Span>) {
        let (program, globals) = (self.program, self.program.globals.iter().collect::<FxHashSet<_>>());
        for (id, variable) in program.variables.iter() {
            let name = &self.names[variable.name];
            if name.is_empty() || variable.usage.contains(Usage::ANONYMOUS) {
                continue;
            }
            let mut text = format!("{}{} {name}", keywords(&variable.qualifiers), self.type_name(variable.ty));
            let is_constant = variable.qualifiers.storage == Storage::Const;
            if let Some(value) = variable.initializer.filter(|_| is_constant).and_then(|node| self.value(node)) {
                text += &format!(" = {value}");
            }
            let span = Some(*instances.get(&id).unwrap_or(&variable.span));
            let span = span.filter(|_| !variable.usage.intersects(Usage::PREDECLARED | Usage::REDECLARED));
            let kind = if is_constant { Kind::Constant } else { Kind::Variable };
            let mut declaration = Declaration::new(name, kind, span, text);
            if span.is_some() && !globals.contains(&id) {
                declaration.visibility = Visibility::Scope;
            }
            if let Some(&block) = program.types.as_block(variable.ty).and_then(|it| self.ids.get(&Target::Struct(it))) {
                declaration.facts.clone_from(&self.analysis.declarations[block].facts);
            }
            self.add(Target::Variable(id), declaration);
        }
    }

    /// The value of a scalar, a vector or a matrix, as GLSL.
    fn value(&mut self, node: NodeId) -> Option<String> {
        let ty @ Type::Numeric(Shape { scalar, .. }) = self.program.nodes[node].ty else { return None };
        let bits = self.program.value(node).filter(|bits| bits.len() <= MOST_SCALARS)?;
        let text = bits.iter().map(|&bits| scalar.show(bits)).collect::<Vec<_>>().join(", ");
        Some(if bits.len() == 1 { text } else { format!("{}({text})", self.type_name(ty)) })
    }

    fn declare_function(&mut self, id: FunctionId) {
        let (program, names, function) = (self.program, self.names, &self.program.functions[id]);
        let signature = function_signature(program, names, id, &mut |ty| self.type_name(ty));
        let declaration = Declaration::new(&names[function.name], Kind::Function, Some(function.span), signature);
        let end = function.body.map(|body| program.statements[body].span.end);
        self.add(Target::Function(id), Declaration { end, ..declaration });
    }

    /// Each call of a built-in function gets a declaration of its own, with the types that it has there.
    fn declaration_of(&mut self, target: Target) -> Option<DeclarationId> {
        let Target::BuiltIn(name, call) = target else { return self.ids.get(&target).copied() };
        let (name, call) = (&self.names[name], self.program.nodes[call]);
        let mut signature = Signature::default();
        if let NodeKind::BuiltIn(overload, arguments) = call.kind {
            let (program, head) = (self.program, format!("{} {name}", self.type_name(call.ty)));
            let parameters = program.node_lists[arguments].iter().enumerate().map(|(index, &argument)| {
                super::parameter_text(name, overload.row(), index, &self.type_name(program.nodes[argument].ty))
            });
            signature = Signature::function(&head, parameters, "");
        }
        let declaration = Declaration::new(name, Kind::Function, None, signature);
        Some(self.analysis.declare(Declaration { visibility: Visibility::Nowhere, ..declaration }))
    }

    fn choices(&mut self, ty: Type) -> Option<Choices> {
        Some(match ty {
            Type::Struct(id) | Type::Reference(id) | Type::Descriptor(id) => {
                Choices::Members(*self.ids.get(&Target::Struct(id))?)
            }
            Type::Numeric(Shape { scalar, rows, columns: 1 }) => self.components(scalar, rows),
            Type::Numeric(_) | Type::Array(_) | Type::Generic(_) => {
                Choices::Names(vec![("length".to_owned(), Kind::Function)])
            }
            _ => return None,
        })
    }

    fn components(&mut self, scalar: Scalar, size: u8) -> Choices {
        let alphabets = ["xyzw", "rgba", "stpq"].map(|letters| &letters[..size.into()]).to_vec();
        Choices::Components { alphabets, types: [1, 2, 3, 4].map(|size| self.type_name(Type::vector(scalar, size))) }
    }
}
