//! The call graph.
//!
//! It is walked with an explicit stack, so a long chain of calls is no danger.

use shadewright_source::Arena;

use crate::messages;
use crate::program::{FunctionId, Program};
use crate::session::Session;
use crate::syntax::SpirvQualifier;

/// The functions that `roots` reach. Reports those without a body, and recursion anywhere.
pub fn call_order(session: &mut Session, program: &Program, roots: &[FunctionId]) -> Vec<FunctionId> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        Open,
        Done,
    }
    let mut visits: Arena<FunctionId, Visit> = vec![Visit::New; program.functions.len()].into();
    let (mut order, mut reached, stage) = (Vec::new(), 0, program.dialect.stage);
    for (index, root) in roots.iter().copied().chain(program.functions.ids()).enumerate() {
        let mut path = vec![(root, 0); usize::from(visits[root] == Visit::New)];
        while let Some((id, next)) = path.pop() {
            let Some(&callee) = program.functions[id].calls.get(next) else {
                visits[id] = Visit::Done;
                order.push(id);
                continue;
            };
            visits[id] = Visit::Open;
            path.push((id, next + 1));
            let function = &program.functions[callee];
            match visits[callee] {
                Visit::New => path.push((callee, 0)),
                Visit::Open => {
                    session.report(messages::recursion(stage, &session.names[function.name]).at(function.span))
                }
                Visit::Done => {}
            }
        }
        reached = if index < roots.len() { order.len() } else { reached };
    }
    order.truncate(reached);
    for function in order.iter().map(|&id| &program.functions[id]) {
        if function.body.is_none() && function.qualifiers.intrinsic(SpirvQualifier::Instruction).is_none() {
            session.report(messages::never_defined(stage, &session.names[function.name]).at(function.span));
        }
    }
    order
}
