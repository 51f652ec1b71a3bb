//! The rules for expressions and calls (sections 15.2.7 and 15.2.8).

use smallvec::SmallVec;

use super::*;
use crate::builtins::{Builtin, Overload, Properties};
use crate::module::{Detail, Phase, Root};
use crate::resolve::Symbol;
use crate::syntax::{BinaryOp, UnaryOp};
use crate::words::Access;

impl Analysis<'_> {
    /// An expression's value, after the load rule.
    pub(super) fn value(&mut self, id: ExprId) -> Node {
        let info = self.module.info(id);
        if info.phase != Phase::Runtime {
            return Node::UNIFORM;
        }
        let node = self.address(id);
        let Some((space, access)) = info.view else { return node };
        let contents = self.contents(id, space, access);
        self.graph.both(node, contents)
    }

    /// An expression as it is: for a reference, which memory it refers to.
    pub(super) fn address(&mut self, id: ExprId) -> Node {
        let (first, second) = match self.tree[id].kind {
            ExprKind::Literal(..) => return Node::UNIFORM,
            ExprKind::Ident(..) => {
                let Symbol::Local(local) = self.module.symbol(id) else { return Node::UNIFORM };
                return self.bindings[local].value;
            }
            ExprKind::Call(callee, arguments) => return self.call(id, callee, &self.tree[arguments]),
            ExprKind::Member(base, _) | ExprKind::Unary(UnaryOp::AddressOf | UnaryOp::Indirection, base) => {
                return self.address(base);
            }
            ExprKind::Unary(_, operand) => return self.value(operand),
            ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, left, right) => {
                self.short_circuit(left, right)
            }
            ExprKind::Binary(_, left, right) => (self.value(left), self.value(right)),
            ExprKind::Index(base, index) => (self.address(base), self.value(index)),
        };
        self.graph.both(first, second)
    }

    fn short_circuit(&mut self, left: ExprId, right: ExprId) -> (Node, Node) {
        let (control, mut join) = (self.control, Join::default());
        let left = self.branch_on(left);
        self.variables.arrive(&mut join, &mut self.graph);
        let right = self.value(right);
        self.variables.arrive(&mut join, &mut self.graph);
        self.variables.resume(join);
        self.control = control;
        (left, right)
    }

    /// What the memory behind a reference or pointer holds.
    fn contents(&mut self, view: ExprId, space: Space, access: Access) -> Node {
        match (self.module.info(view).root, space, access) {
            (Root::Local(variable), Space::Function, _) => self.variables.get(variable),
            (.., Access::Read) => Node::UNIFORM,
            (_, Space::Private, _) => self.source(self.tree[view].span, "each invocation has its own private memory"),
            _ => self.source(self.tree[view].span, "other invocations may be changing this memory"),
        }
    }

    /// Whether a reference or pointer is to all of its root identifier's memory.
    pub(super) fn is_whole(&self, mut view: ExprId) -> bool {
        loop {
            let info = self.module.info(view);
            view = match (self.tree[view].kind, info.detail, self.module.symbol(view)) {
                (_, _, Symbol::Local(local)) => return self.bindings[local].is_whole,
                (ExprKind::Unary(_, operand), ..) => operand,
                (ExprKind::Member(base, _), Detail::Swizzle(_), _) if self.module.store_type(base) == info.ty => base,
                _ => return false,
            }
        }
    }

    #[inline(never)]
    fn call(&mut self, id: ExprId, callee: ExprId, arguments: &[ExprId]) -> Node {
        let values: SmallVec<[Node; 8]> = arguments.iter().map(|&argument| self.value(argument)).collect();
        if let Some(function) = self.module.callee(callee) {
            return self.user_call(id, function, arguments, &values);
        }
        let all = values.iter().fold(Node::UNIFORM, |all, &value| self.graph.both(all, value));
        match self.module.overload(id) {
            Some(overload) if overload.is(Properties::CONST) => all,
            Some(overload) => self.builtin_call(id, overload, arguments, &values).unwrap_or(all),
            None => {
                if matches!(self.module.types.kind(self.module.ty(id)), Kind::SubgroupMatrix(_))
                    && self.scope == Scope::Subgroup
                {
                    self.demand(Some(Rule::SubgroupMatrix), id, None);
                    self.demand_arguments(Some(Rule::SubgroupMatrix), id, arguments, &values);
                }
                all
            }
        }
    }

    /// Demands uniform control flow at a call, and perhaps a uniform argument.
    fn demand(&mut self, rule: Option<Rule>, call: ExprId, argument: Option<(ExprId, Node)>) {
        let severity = rule.map_or(Severity::Error, |rule| self.severities[rule as usize]);
        if severity != Severity::Off {
            let node = argument.map_or(self.control, |(_, value)| self.graph.both(value, self.control));
            self.demands.push((node, Demand { severity, rule, call, argument: argument.map(|(expr, _)| expr) }));
        }
    }

    fn demand_arguments(&mut self, rule: Option<Rule>, call: ExprId, arguments: &[ExprId], values: &[Node]) {
        arguments.iter().zip(values).for_each(|(&argument, &value)| self.demand(rule, call, Some((argument, value))));
    }

    /// Returns the result, unless that is simply as uniform as the arguments.
    fn builtin_call(&mut self, id: ExprId, overload: &Overload, arguments: &[ExprId], values: &[Node]) -> Option<Node> {
        use Builtin::*;
        match self.scope {
            Scope::Whole if overload.is(Properties::DERIVATIVE) => self.demand(Some(Rule::Derivative), id, None),
            Scope::Whole if overload.is(Properties::BARRIER) => {
                self.demand(None, id, None);
                self.demand_arguments(None, id, arguments, values);
            }
            Scope::Subgroup if overload.is(Properties::SUBGROUP) => {
                self.demand(Some(Rule::Subgroup), id, None);
                if matches!(overload.builtin, SubgroupShuffleUp | SubgroupShuffleDown | SubgroupShuffleXor) {
                    self.demand_arguments(Some(Rule::Subgroup), id, &arguments[1..], &values[1..]);
                }
                if overload.is(Properties::AGREES) {
                    return Some(Node::UNIFORM);
                }
            }
            Scope::Subgroup if overload.is(Properties::MATRIX) => {
                self.demand(Some(Rule::SubgroupMatrix), id, None);
                self.demand_arguments(Some(Rule::SubgroupMatrix), id, arguments, values);
                return Some(Node::UNIFORM);
            }
            _ => {}
        }
        let varies = match overload.builtin {
            WorkgroupUniformLoad => false,
            TextureLoad => self.module.texture(arguments).is_some_and(|texture| texture.access == Access::ReadWrite),
            _ => overload.is(Properties::DERIVATIVE | Properties::SUBGROUP | Properties::READS),
        };
        varies.then(|| self.source(self.tree[id].span, "this result differs between invocations"))
    }

    fn user_call(&mut self, id: ExprId, function: FunctionId, arguments: &[ExprId], values: &[Node]) -> Node {
        let (module, span) = (self.module, self.tree[id].span);
        let summary = std::mem::take(&mut self.summaries[function.index()]);
        // What each of the callee's input nodes is here.
        let mut inputs = SmallVec::<[Node; 16]>::from_slice(&[Node::UNIFORM, Node::NON_UNIFORM, Node::UNIFORM]);
        for (&argument, &value) in arguments.iter().zip(values) {
            let contents = match module.types.kind(module.ty(argument)) {
                Kind::Pointer(Space::Function, _, access) => self.contents(argument, Space::Function, access),
                _ => Node::UNIFORM,
            };
            inputs.extend([value, self.graph.both(value, contents)]);
        }
        for &(input, demand) in &summary.demands {
            let node = self.graph.both(inputs[input.index()], self.control);
            let node = self.graph.noted(node, span, "this call leads to the operation");
            self.demands.push((node, demand));
        }
        let gather = |graph: &mut Graph, from: &[Node]| {
            from.iter().fold(Node::UNIFORM, |all, it| graph.both(all, inputs[it.index()]))
        };
        for (at, from) in &summary.outputs {
            if let Root::Local(variable) = module.info(arguments[*at]).root {
                let value = gather(&mut self.graph, from);
                let value = self.graph.both(value, values[*at]);
                self.store(
                    variable,
                    self.is_whole(arguments[*at]),
                    value,
                    (span, "this call may leave a non-uniform value behind its pointer"),
                );
            }
        }
        let result = gather(&mut self.graph, &summary.result);
        self.summaries[function.index()] = summary;
        self.graph.noted(result, span, "this call may return a non-uniform value")
    }
}
