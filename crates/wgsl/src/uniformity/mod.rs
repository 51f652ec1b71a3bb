//! The uniformity analysis (section 15.2), once for each uniformity scope that the module has a use for.
//!
//! Unlike the specification's, the node of a value leaves out the control flow that computes it. That is added where
//! the value is stored, tested or demanded, which comes to the same with far fewer nodes.

mod expression;
mod failure;
mod graph;
mod statement;
mod variables;

use shadewright_source::{Arena, Diagnostic, Idx, Span};

use self::graph::{Graph, Node};
use self::variables::{Join, Variables};
use crate::effects::Scope;
use crate::module::{Behavior, Function, FunctionId, Io, Module};
use crate::syntax::{Attribute, AttributeArguments, DirectiveKind, ExprId, ExprKind, Filter, List, LocalId, Tree};
use crate::types::Kind;
use crate::words::{BuiltinValue, Severity, Space, Stage, Word, words};

words! {
    /// The rules that a diagnostic filter can name.
    Rule {
        Derivative = "derivative_uniformity", Subgroup = "subgroup_uniformity",
        SubgroupMatrix = "chromium.subgroup_matrix_uniformity",
    }
}

impl Rule {
    pub(crate) fn of(filter: Filter, tree: &Tree) -> Option<Self> {
        match filter.category {
            Some(category) => Self::from_name(&format!("{}.{}", &tree[category], &tree[filter.rule])),
            None => Self::from_name(&tree[filter.rule]),
        }
    }
}

/// The severity of each [`Rule`] at some point.
type Severities = [Severity; 3];

/// A collective operation's need for something to be uniform.
#[derive(Clone, Copy)]
struct Demand {
    severity: Severity,
    /// `None` if no filter can change it.
    rule: Option<Rule>,
    call: ExprId,
    argument: Option<ExprId>,
}

/// What callers need to know of a function, in terms of its input nodes.
#[derive(Default)]
struct Summary {
    demands: Vec<(Node, Demand)>,
    result: Vec<Node>,
    /// For each pointer parameter in the function address space: its position, and what it points to on return.
    outputs: Vec<(usize, Vec<Node>)>,
}

/// What a `let` or a parameter stands for.
#[derive(Clone, Copy)]
struct Binding {
    value: Node,
    /// Whether it is a pointer to a whole variable, so that a store through it replaces all that was there.
    is_whole: bool,
}

struct Analysis<'a> {
    module: &'a Module<'a>,
    tree: &'a Tree,
    scope: Scope,
    summaries: Vec<Summary>,
    graph: Graph,
    variables: Variables,
    bindings: Arena<LocalId, Binding>,
    severities: Severities,
    control: Node,
    demands: Vec<(Node, Demand)>,
    result: Node,
    outputs: Vec<(LocalId, Node)>,
    breaks: Vec<Join>,
    continues: Vec<Join>,
}

pub(crate) fn analyse(module: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let Tree { clauses, cases, loops, .. } = module.tree;
    if clauses.is_empty() && cases.is_empty() && loops.is_empty() && !module.has_divergent_expressions {
        return;
    }
    for scope in [Scope::Whole, Scope::Subgroup] {
        let functions = module.functions.values();
        let mut needed: Vec<_> = functions.iter().map(|function| function.effects.collective[scope as usize]).collect();
        if !needed.contains(&true) {
            continue;
        }
        // Callers come after their callees, so one pass backwards reaches them all.
        for (at, function) in functions.iter().enumerate().rev() {
            for callee in if needed[at] { &function.callees[..] } else { &[] } {
                needed[callee.index()] = true;
            }
        }
        let mut analysis = Analysis::new(module, scope);
        for ((id, function), is_needed) in module.functions.iter().zip(needed) {
            let summary = if is_needed { analysis.function(id, function, diagnostics) } else { Summary::default() };
            analysis.summaries.push(summary);
        }
    }
}

impl<'a> Analysis<'a> {
    fn new(module: &'a Module<'a>, scope: Scope) -> Self {
        let tree = module.tree;
        let mut analysis = Self {
            module,
            tree,
            scope,
            summaries: Vec::with_capacity(module.functions.len()),
            graph: Graph::default(),
            variables: Variables::new(tree.locals.len()),
            bindings: vec![Binding { value: Node::UNIFORM, is_whole: true }; tree.locals.len()].into(),
            severities: [Severity::Error; 3],
            control: Node::START,
            demands: Vec::new(),
            result: Node::UNIFORM,
            outputs: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
        };
        for directive in tree.directives.values() {
            if let DirectiveKind::Diagnostic(filter) = directive.kind {
                analysis.apply(filter);
            }
        }
        analysis
    }

    fn apply(&mut self, filter: Filter) {
        if let Some(rule) = Rule::of(filter, self.tree) {
            self.severities[rule as usize] = filter.severity;
        }
    }

    /// Applies the `@diagnostic`s among attributes, and returns the severities to go back to.
    #[inline]
    fn enter(&mut self, attributes: List<Attribute>) -> Severities {
        let enclosing = self.severities;
        for attribute in &self.tree[attributes] {
            if let AttributeArguments::Diagnostic(filter) = attribute.arguments {
                self.apply(filter);
            }
        }
        enclosing
    }

    fn function(&mut self, id: FunctionId, function: &Function, diagnostics: &mut Vec<Diagnostic>) -> Summary {
        let (module, parameters) = (self.module, function.syntax.parameters);
        self.graph.reset(parameters.len());
        self.variables.start_function();
        (self.control, self.result) = (Node::START, Node::UNIFORM);
        let entry = function.stage.and_then(|_| module.entry_point(id));
        for (at, parameter) in parameters.ids().enumerate() {
            let ty = module.local_type(parameter);
            self.bindings[parameter].value = match entry {
                Some(entry) => self.stage_input(parameter, entry.stage, entry.parameters[at]),
                None => Node::parameter(at),
            };
            if let Kind::Pointer(Space::Function, ..) = module.types.kind(ty) {
                self.variables.set(parameter, Node::contents(at));
                self.outputs.push((parameter, Node::UNIFORM));
            }
        }
        let enclosing = self.enter(self.tree[function.global].attributes);
        if self.block(function.syntax.body).contains(Behavior::NEXT) {
            self.leave_function();
        }
        self.severities = enclosing;

        let mut summary = Summary { demands: self.settle_demands(diagnostics), ..Summary::default() };
        if function.stage.is_some() {
            return summary;
        }
        let mut inputs_of = |node| {
            self.graph.forget_visits();
            self.graph.new_inputs(node)
        };
        summary.result = inputs_of(self.result);
        let position = |parameter: LocalId| parameter.index() - parameters.range().start;
        summary.outputs =
            self.outputs.drain(..).map(|(parameter, node)| (position(parameter), inputs_of(node))).collect();
        summary
    }

    fn stage_input(&mut self, parameter: LocalId, stage: Stage, own: Io) -> Node {
        use BuiltinValue::*;
        let is_uniform = |io: Io| match io.builtin {
            Some((WorkgroupId | WorkgroupIndex | NumWorkgroups | NumSubgroups, _)) => true,
            Some((SubgroupSize, _)) => stage == Stage::Compute || self.scope == Scope::Subgroup,
            Some((SubgroupId, _)) => self.scope == Scope::Subgroup,
            _ => false,
        };
        let members = self.module.types.members(self.module.local_type(parameter));
        let is_uniform = if members.is_empty() { is_uniform(own) } else { members.iter().all(|it| is_uniform(it.io)) };
        if is_uniform {
            return Node::UNIFORM;
        }
        self.source(self.tree[parameter].declaration.ident.span, "this input differs between invocations")
    }

    fn source(&mut self, span: Span, why: &'static str) -> Node {
        self.graph.noted(Node::NON_UNIFORM, span, why)
    }

    fn leave_function(&mut self) {
        for (parameter, output) in &mut self.outputs {
            *output = self.graph.both(*output, self.variables.get(*parameter));
        }
    }
}
