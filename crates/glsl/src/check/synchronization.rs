//! Memory semantics, and calls that must be made in one place.

use shadewright_source::Span;
use shadewright_spirv::{ExecutionMode, Op};

use super::Checker;
use super::built_in_calls::Call;
use crate::preprocess::Pragmas;
use crate::qualifiers::Key;
use crate::tables::{Mode, Special};

const ACQUIRE: i64 = 0x2;
const RELEASE: i64 = 0x4;
const BOTH: i64 = 0x8;
const ORDERS: i64 = ACQUIRE | RELEASE | BOTH;
const MAKE_AVAILABLE: i64 = 0x2000;
const MAKE_VISIBLE: i64 = 0x4000;
const VOLATILE: i64 = 0x8000;
const OUTPUT: i64 = 0x1000;
const STORAGES: i64 = 0x40 | 0x100 | 0x800 | OUTPUT;
const QUEUE_FAMILY: i64 = 5;

impl Checker<'_, '_> {
    /// Checks the scope and semantics arguments of an atomic operation or a barrier, if it has any.
    pub(super) fn check_semantics(&mut self, &Call { row, op, arguments, span }: &Call) {
        let is_barrier = matches!(
            op,
            Op::ControlBarrier | Op::MemoryBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT
        );
        if !is_barrier && row.special != Special::Atomic {
            return;
        }
        let constants = row.parameters().iter().zip(arguments).filter(|(parameter, _)| parameter.mode == Mode::Const);
        let values: Vec<i64> = constants.map(|(_, &argument)| self.program.integer(argument).unwrap_or(0)).collect();
        let (scope, storage, semantics, unequal_storage, unequal) = match values[..] {
            [scope, storage, semantics, unequal_storage, unequal] => {
                (scope, storage, semantics, unequal_storage, unequal)
            }
            [.., scope, storage, semantics] => (scope, storage, semantics, 0, 0),
            _ => return,
        };
        let (order, has) = (semantics & ORDERS, |bits: i64| semantics & bits != 0);
        if scope == QUEUE_FAMILY
            || (semantics | unequal) & (MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE) != 0
            || storage & OUTPUT != 0
        {
            self.program.pragmas |= Pragmas::VULKAN_MEMORY_MODEL;
        }
        let is_split = matches!(op, Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT);
        self.forbid_any(
            span,
            "semantics",
            &[
                (
                    (semantics | unequal) & !(ORDERS | MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE) != 0,
                    "these are not `gl_Semantics` bits",
                ),
                ((storage | unequal_storage) & !STORAGES != 0, "these are not `gl_StorageSemantics` bits"),
                (order.count_ones() > 1, "only one of acquire, release and acquire-release can be given"),
                (op == Op::AtomicStore && has(ACQUIRE | BOTH), "an atomic store cannot acquire"),
                (op == Op::AtomicLoad && has(RELEASE | BOTH), "an atomic load cannot release"),
                (op == Op::MemoryBarrier && order == 0, "a memory barrier must acquire or release"),
                (
                    (order == 0) != (storage == 0),
                    "storage semantics and an order of acquire or release must be given together",
                ),
                (
                    is_split && has(if op == Op::ControlBarrierArriveEXT { ACQUIRE | BOTH } else { RELEASE | BOTH }),
                    "arriving can only release, and waiting can only acquire",
                ),
                (has(MAKE_AVAILABLE) && !has(RELEASE | BOTH), "making writes available needs a release"),
                (has(MAKE_VISIBLE) && !has(ACQUIRE | BOTH), "making writes visible needs an acquire"),
                (has(VOLATILE) && is_barrier, "a barrier cannot be volatile"),
                (unequal & (RELEASE | BOTH | MAKE_AVAILABLE) != 0, "a failed comparison cannot release"),
                (
                    unequal & ACQUIRE != 0 && !has(ACQUIRE | BOTH)
                        || unequal & MAKE_VISIBLE & !semantics != 0
                        || unequal_storage & !storage != 0,
                    "a failed comparison cannot have stronger semantics than a successful one",
                ),
                (
                    values.len() == 5 && (unequal ^ semantics) & VOLATILE != 0,
                    "both semantics must be volatile, or neither",
                ),
            ],
        );
    }

    /// For calls that every invocation must make once.
    pub(super) fn check_placement(&mut self, span: Span) {
        let context = &self.function;
        let is_misplaced = !context.is_entry_point || context.depth > 0 || context.has_returned;
        self.forbid(
            is_misplaced,
            span,
            "placement",
            "this must be called from `main`, outside control flow and before any `return`",
        );
    }

    pub(super) fn check_interlock(&mut self, op: Op, span: Span) {
        self.check_placement(span);
        let calls =
            std::mem::replace(&mut self.function.interlock_calls, 1 + u8::from(op == Op::EndInvocationInterlockEXT));
        self.forbid(
            calls + 1 != self.function.interlock_calls,
            span,
            "placement",
            "an interlock begins once, then ends once",
        );
        if !self.program.layout.has(Key::Interlock) {
            self.program.layout.set(Key::Interlock, ExecutionMode::PixelInterlockOrderedEXT.0);
        }
    }
}
