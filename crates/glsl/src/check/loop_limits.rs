//! The limits on loops and indices that ESSL 100's Appendix A lets an implementation have. A `.conf` file turns them on.

use shadewright_builder::Operator;
use shadewright_source::Span;

use super::Checker;
use crate::messages;
use crate::options::Stage;
use crate::program::{Binary, NodeId, NodeKind, StatementKind, Usage, VariableId};
use crate::qualifiers::Storage;
use crate::tables::Resource;
use crate::types::Type;

impl Checker<'_, '_> {
    /// Complains if a limit rules out what is done at `span`.
    pub(super) fn forbid_without(&mut self, limit: Resource, span: Span, message: &str) {
        if self.resource(limit) == 0 {
            self.report(messages::ruled_out_by_limit(span, limit.name(), message));
        }
    }

    /// The index of a `for` loop, if there are limits. Its declarations are the open statements from `start` on.
    pub(super) fn enter_limited_loop(
        &mut self,
        start: usize,
        header: [Option<NodeId>; 2],
        span: Span,
    ) -> Option<VariableId> {
        if !self.session.options.resources.are_configured() {
            return None;
        }
        let Some(index) = self.loop_index(start, header) else {
            let form = "a loop must have the form `for (int i = CONSTANT; i < CONSTANT; i += CONSTANT)`";
            self.forbid_without(Resource::nonInductiveForLoops, span, form);
            return None;
        };
        self.program.variables[index].usage -= Usage::WRITTEN;
        self.function.loop_indices.push(index);
        Some(index)
    }

    pub(super) fn leave_limited_loop(&mut self, index: VariableId, span: Span) {
        if self.program.variables[index].usage.contains(Usage::WRITTEN) {
            self.forbid_without(Resource::nonInductiveForLoops, span, "a loop's body cannot change its index");
        }
        self.program.variables[index].usage |= Usage::WRITTEN;
        self.function.loop_indices.pop();
    }

    fn loop_index(&self, start: usize, [condition, step]: [Option<NodeId>; 2]) -> Option<VariableId> {
        let (nodes, &[declaration]) = (&self.program.nodes, &self.open_statements[start..]) else { return None };
        let (
            StatementKind::Declare(index, Some(first)),
            NodeKind::Binary(Binary::Each(_) | Binary::Whole(_), compared, bound),
            NodeKind::Update { operator: Binary::Each(Operator::Add | Operator::Subtract), target, value, .. },
        ) = (self.program.statements[declaration].kind, nodes[condition?].kind, nodes[step?].kind)
        else {
            return None;
        };
        let is_index = |&node: &NodeId| matches!(nodes[node].kind, NodeKind::Variable(it) if it == index);
        let is_inductive = matches!(self.program.variables[index].ty, Type::INT | Type::FLOAT)
            && [compared, target].iter().all(is_index)
            && [first, bound, value].iter().all(|&node| nodes[node].is_constant());
        is_inductive.then_some(index)
    }

    /// Checks an index that is not a constant.
    #[cold]
    pub(super) fn check_limited_index(&mut self, base: NodeId, index: NodeId, span: Span) {
        let storage = self.program.root_variable(base).map(|id| self.program.variables[id].qualifiers.storage);
        let (ty, is_vertex) = (self.ty(base), self.dialect.stage == Stage::Vertex);
        let limit = match storage {
            _ if matches!(self.types().innermost(ty), Type::Image(_)) => Resource::generalSamplerIndexing,
            _ if self.program.nodes[base].is_constant() => Resource::generalConstantMatrixVectorIndexing,
            Some(Storage::Uniform | Storage::Buffer) if is_vertex => return,
            Some(Storage::Uniform | Storage::Buffer) => Resource::generalUniformIndexing,
            Some(Storage::In) if is_vertex && !ty.is_array() => Resource::generalAttributeMatrixVectorIndexing,
            Some(Storage::In | Storage::Out) => Resource::generalVaryingIndexing,
            _ => Resource::generalVariableIndexing,
        };
        if self.resource(limit) == 0 && self.depends_on_variables(index) {
            self.forbid_without(limit, span, "this index must be made of constants and loop indices");
        }
    }

    /// Whether an expression calls a function, or reads a variable other than the index of a limited loop.
    pub(super) fn depends_on_variables(&self, expression: NodeId) -> bool {
        let mut open = vec![expression];
        while let Some(node) = open.pop().map(|id| self.program.nodes[id]) {
            match node.kind {
                _ if node.value.is_some() => {}
                NodeKind::Variable(id) if self.function.loop_indices.contains(&id) => {}
                NodeKind::Variable(_) | NodeKind::Call(..) => return true,
                kind => open.extend(self.program.operands(kind)),
            }
        }
        false
    }
}
