//! Which functions call which, and which must stay whatever is inlined.

use rustc_hash::FxHashMap;
use shadewright_flow::{DepthFirst, Graph};
use shadewright_ir::{Function, Id, Module};
use shadewright_spirv::{Decoration, FunctionControl, Op};

/// What the inliner knows of one function.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The number of calls from functions that can run.
    pub calls: usize,
    /// It is needed as a function: an entry point, an export, a callback, or the target of a call that stays.
    pub stays: bool,
    /// No call to it is inlined.
    pub is_refused: bool,
    /// Its outline, once the calls in it have been inlined.
    pub expanded: Option<Outline>,
}

/// What decides whether a function fits in place of a call.
#[derive(Clone, Copy)]
pub struct Outline {
    pub size: usize,
    pub depth: u32,
    /// It can end other than by returning.
    pub aborts: bool,
}

impl Outline {
    pub fn of(module: &Module, function: &Function) -> Outline {
        let depth = function.blocks.iter().map(|block| block.depth).max().unwrap_or(0);
        let aborts = function.blocks.iter().any(|block| block.edges.is_empty() && !block.returns(module));
        Outline { size: function.size(), depth, aborts }
    }
}

pub struct CallGraph {
    /// By place among the module's functions.
    pub nodes: Vec<Node>,
    /// The functions that can run, callees first.
    pub order: Vec<usize>,
    places: FxHashMap<Id, u32>,
}

impl CallGraph {
    pub fn new(module: &Module, functions: &[Function], insists: bool) -> CallGraph {
        let places: FxHashMap<Id, u32> = functions.iter().map(|function| function.id).zip(0..).collect();
        let place = |id: Id| (module[id].op == Op::Function).then(|| places.get(&id).copied())?;
        // Each mention of a function, and whether it is as the target of a call.
        let mentions = |id: Id| {
            let is_call = module[id].op == Op::FunctionCall;
            let may_mention = !matches!(module[id].op, Op::Load | Op::Store | Op::AccessChain)
                && module
                    .debug_instruction(id)
                    .is_none_or(|_| module[id].op != Op::ExtInst || !module.is_non_semantic(id));
            module
                .uses(id)
                .take(if may_mention { usize::MAX } else { 0 })
                .enumerate()
                .filter_map(move |(index, used)| Some((place(used)?, is_call && index == 0)))
        };
        let mut lists: Vec<Vec<(u32, bool)>> =
            functions.iter().map(|function| function.instructions().flat_map(mentions).collect()).collect();
        let entry_points = module.entry_points.iter().map(|entry_point| entry_point.function);
        let linked = functions
            .iter()
            .map(|function| function.id)
            .filter(|&id| module.has_decoration(id, Decoration::LinkageAttributes));
        let outside =
            module.globals.iter().chain(&module.trailer).chain(&module.models).flat_map(|&id| module.uses(id));
        lists.push(entry_points.chain(linked).chain(outside).filter_map(|id| Some((place(id)?, false))).collect());

        let mut graph = Graph::default();
        lists.iter().for_each(|list| graph.push(list.iter().map(|&(callee, _)| callee)));
        let walk = DepthFirst::new(&graph, functions.len() as u32);
        let node = |function| Node { is_refused: !is_inlinable(module, function, insists), ..Node::default() };
        let mut nodes: Vec<Node> = functions.iter().map(node).collect();
        for &caller in walk.postorder() {
            for &(callee, is_call) in &lists[caller as usize] {
                let node = &mut nodes[callee as usize];
                node.calls += usize::from(is_call);
                node.is_refused |= walk.is_back_edge(caller, callee);
                node.stays |= !is_call || node.is_refused;
            }
        }
        let order =
            walk.postorder().iter().map(|&index| index as usize).filter(|&index| index < functions.len()).collect();
        CallGraph { nodes, order, places }
    }

    /// The function that `id` calls, if it is a call.
    #[inline]
    pub fn callee(&self, module: &Module, id: Id) -> Option<usize> {
        (module[id].op == Op::FunctionCall)
            .then(|| self.places.get(&module.argument(id, 0)))?
            .map(|&place| place as usize)
    }
}

fn is_inlinable(module: &Module, function: &Function, insists: bool) -> bool {
    // A parameter with one of OpenCL's attributes may be a copy of what its argument points to.
    let is_plain = |&parameter: &Id| {
        module.decoration(parameter, Decoration::FuncParamAttr).is_none()
            && (insists || !module[parameter].marks.contains(shadewright_ir::Marks::SHARED))
    };
    !function.blocks.is_empty()
        && !module.function_control(function.id).contains(FunctionControl::DontInline)
        && (insists || function.variables.iter().all(|&variable| module[variable].op == Op::Variable))
        && function.parameters.iter().all(is_plain)
}
