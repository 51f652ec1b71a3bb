//! Under relaxed rules a uniform structure may hold samplers, which Vulkan's cannot.
//!
//! Each opaque member is a uniform of its own, named by its path, such as `lights[1].map`. A function gets one more
//! parameter for each that its parameters hold. An `int` keeps the member's place in the structure, as with glslang.

use rustc_hash::FxHashMap;
use shadewright_source::limits::glsl::OPAQUE_MEMBERS;

use crate::messages;
use crate::program::{NodeId, NodeKind, Program, Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Qualifiers};
use crate::session::Session;
use crate::types::{Contents, Type, Types};

pub fn has_opaque_members(types: &Types, ty: Type) -> bool {
    types.contents(ty).contains(Contents::STRUCT | Contents::OPAQUE) && types.as_block(ty).is_none()
}

/// Whether this is the default block, with opaque members in it. Atomic counters have blocks of their own.
fn is_mixed_block(types: &Types, variable: &Variable) -> bool {
    variable.usage.contains(Usage::GATHERED)
        && types.contents(variable.ty) & (Contents::OPAQUE | Contents::COUNTER) == Contents::OPAQUE
}

/// A variable for each opaque member of `whole`, in order.
pub fn opaque_members(session: &mut Session, types: &Types, whole: &Variable) -> Vec<Variable> {
    let (mut found, mut open) = (Vec::new(), vec![(session.names[whole.name].to_owned(), whole.ty, &whole.qualifiers)]);
    while let Some((path, ty, own)) = open.pop() {
        if let Some((element, length)) = types.as_array(ty) {
            let count = length.or_default().min(OPAQUE_MEMBERS.most as u32 + 1);
            open.extend((0..count).rev().map(|index| (format!("{path}[{index}]"), element, own)));
        } else if let Type::Struct(id) = ty {
            let members = types.structs[id].members.iter().rev().filter(|it| types.contains(it.ty, Contents::OPAQUE));
            open.extend(members.map(|it| (format!("{path}.{}", &session.names[it.name]), it.ty, &it.qualifiers)));
        } else {
            let qualifiers = Qualifiers { storage: whole.qualifiers.storage, ..own.clone() };
            found.push(Variable::new(session.intern(&path), whole.span, ty, qualifiers));
        }
        if !session.within(OPAQUE_MEMBERS, found.len() + open.len(), whole.span) {
            break;
        }
    }
    found
}

/// A part of a uniform, or of a parameter, that has opaque members or is one.
#[derive(Clone)]
struct Path {
    parameter: Option<VariableId>,
    text: String,
    /// The node that names the variable.
    root: NodeId,
}

/// Makes the code use the variables that stand for opaque members. The checker has declared those of uniforms.
pub fn detach(session: &mut Session, program: &mut Program) {
    let globals = program.globals.iter().map(|&id| &program.variables[id]);
    let mut mixed: Vec<Type> = globals.filter(|it| is_mixed_block(&program.types, it)).map(|it| it.ty).collect();
    if mixed.is_empty() {
        return;
    }
    let named = |&id: &VariableId| ((None, session.names[program.variables[id].name].to_owned()), id);
    let mut pass = Pass {
        variables: program.globals.iter().map(named).collect(),
        uses: program.resource_uses.iter().enumerate().map(|(index, it)| (it.node, index)).collect(),
        paths: FxHashMap::default(),
        session,
        program,
    };
    mixed.extend(pass.add_parameters());
    pass.program.nodes.ids().for_each(|id| pass.visit(id));
    mixed.into_iter().for_each(|ty| _ = pass.program.types.without_opaque(ty));
}

/// One walk over the nodes, which replaces each path that ends in an opaque member by its variable.
struct Pass<'a, 'o> {
    session: &'a mut Session<'o>,
    program: &'a mut Program,
    variables: FxHashMap<(Option<VariableId>, String), VariableId>,
    /// Each node's entry in [`Program::resource_uses`].
    uses: FxHashMap<NodeId, usize>,
    paths: FxHashMap<NodeId, Path>,
}

impl Pass<'_, '_> {
    /// Returns the types of the parameters that have opaque members.
    fn add_parameters(&mut self) -> Vec<Type> {
        let mut mixed = Vec::new();
        for function in self.program.functions.values_mut() {
            for id in function.parameters.clone() {
                let whole = &self.program.variables[id];
                if has_opaque_members(&self.program.types, whole.ty) {
                    mixed.push(whole.ty);
                    for mut member in opaque_members(self.session, &self.program.types, whole) {
                        member.qualifiers.flags -= Flags::PRECISE;
                        let (key, member) = (
                            (Some(id), self.session.names[member.name].to_owned()),
                            self.program.variables.push(member),
                        );
                        self.variables.insert(key, member);
                        function.parameters.push(member);
                    }
                }
            }
        }
        mixed
    }

    fn visit(&mut self, id: NodeId) {
        let (node, types) = (self.program.nodes[id], &self.program.types);
        let is_part = matches!(node.kind, NodeKind::Member(..) | NodeKind::Index(..) | NodeKind::NonUniform(_));
        if is_part && !types.contains(node.ty, Contents::OPAQUE) {
            return;
        }
        if let Some(path) = self.path(id) {
            if self.program.types.contains(node.ty, Contents::STRUCT | Contents::ARRAY) {
                self.paths.insert(id, path);
            } else if let Some(variable) = self.variable(&path, id) {
                self.program.nodes[id].kind = NodeKind::Variable(variable);
                // The block itself is not read here.
                self.uses
                    .get(&path.root)
                    .into_iter()
                    .for_each(|&it| self.program.resource_uses[it].variable = variable);
            }
            return;
        }
        let operands = self.program.operands(node.kind);
        let mut added = Vec::new();
        for &operand in &operands {
            let Some(path) = self.paths.get(&operand).cloned() else { continue };
            let ty = self.program.nodes[operand].ty;
            if !matches!(node.kind, NodeKind::Call(..)) || !has_opaque_members(&self.program.types, ty) {
                return self.refuse(id);
            }
            let whole = Variable::new(self.session.intern(&path.text), node.span, ty, Qualifiers::default());
            for member in opaque_members(self.session, &self.program.types, &whole) {
                let path = Path { text: self.session.names[member.name].to_owned(), ..path };
                let Some(variable) = self.variable(&path, id) else { return };
                let kind = NodeKind::Variable(variable);
                added.push(self.program.nodes.push(crate::program::Node { kind, ty: member.ty, ..node }));
            }
        }
        if let NodeKind::Call(function, _) = node.kind
            && !added.is_empty()
        {
            let arguments = self.program.node_lists.add(operands.into_iter().chain(added));
            self.program.nodes[id].kind = NodeKind::Call(function, arguments);
        }
    }

    fn path(&self, id: NodeId) -> Option<Path> {
        let (program, names) = (&*self.program, &self.session.names);
        let extended =
            |base, part: String| self.paths.get(&base).map(|it| Path { text: it.text.clone() + &part, ..*it });
        match program.nodes[id].kind {
            NodeKind::Variable(parameter) if has_opaque_members(&program.types, program.variables[parameter].ty) => {
                Some(Path {
                    parameter: Some(parameter),
                    text: names[program.variables[parameter].name].into(),
                    root: id,
                })
            }
            NodeKind::Member(base, index) => {
                let Type::Struct(owner) = program.nodes[base].ty else { return None };
                let name = &names[program.types.structs[owner].members[index as usize].name];
                match program.nodes[base].kind {
                    NodeKind::Variable(block) if is_mixed_block(&program.types, &program.variables[block]) => {
                        Some(Path { parameter: None, text: name.into(), root: base })
                    }
                    _ => extended(base, format!(".{name}")),
                }
            }
            // No variable has such a name, so only a plain member can follow a run-time index.
            NodeKind::Index(base, index) => {
                extended(base, program.integer(index).map_or("[]".into(), |index| format!("[{index}]")))
            }
            NodeKind::NonUniform(base) => extended(base, String::new()),
            _ => None,
        }
    }

    /// The variable that stands for an opaque member, which `node` uses.
    fn variable(&mut self, path: &Path, node: NodeId) -> Option<VariableId> {
        let Some(&variable) = self.variables.get(&(path.parameter, path.text.clone())) else {
            self.refuse(node);
            return None;
        };
        self.program.variables[variable].usage |= Usage::USED;
        if let Some(&index) = self.uses.get(&path.root) {
            self.program.resource_uses.push(crate::program::ResourceUse {
                variable,
                node,
                ..self.program.resource_uses[index]
            });
        }
        Some(variable)
    }

    fn refuse(&mut self, node: NodeId) {
        self.session.report(messages::opaque_member_not_named(self.program.nodes[node].span));
    }
}
