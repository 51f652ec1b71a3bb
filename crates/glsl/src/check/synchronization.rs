//! Memory semantics, and calls that must be made in one place.

use shadewright_source::Span;
use shadewright_spirv::{ExecutionMode, Op};

use super::Checker;
use super::built_in_calls::Call;
use crate::messages;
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
            &[
                (
                    (semantics | unequal) & !(ORDERS | MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE) != 0,
                    messages::unknown_semantics,
                ),
                ((storage | unequal_storage) & !STORAGES != 0, messages::unknown_storage_semantics),
                (order.count_ones() > 1, messages::several_memory_orders),
                (op == Op::AtomicStore && has(ACQUIRE | BOTH), messages::store_acquires),
                (op == Op::AtomicLoad && has(RELEASE | BOTH), messages::load_releases),
                (op == Op::MemoryBarrier && order == 0, messages::barrier_without_order),
                ((order == 0) != (storage == 0), messages::order_without_storage),
                (
                    is_split && has(if op == Op::ControlBarrierArriveEXT { ACQUIRE | BOTH } else { RELEASE | BOTH }),
                    messages::split_barrier_order,
                ),
                (has(MAKE_AVAILABLE) && !has(RELEASE | BOTH), messages::available_without_release),
                (has(MAKE_VISIBLE) && !has(ACQUIRE | BOTH), messages::visible_without_acquire),
                (has(VOLATILE) && is_barrier, messages::volatile_barrier),
                (unequal & (RELEASE | BOTH | MAKE_AVAILABLE) != 0, messages::failed_comparison_releases),
                (
                    unequal & ACQUIRE != 0 && !has(ACQUIRE | BOTH)
                        || unequal & MAKE_VISIBLE & !semantics != 0
                        || unequal_storage & !storage != 0,
                    messages::failed_comparison_stronger,
                ),
                (values.len() == 5 && (unequal ^ semantics) & VOLATILE != 0, messages::half_volatile_comparison),
            ],
        );
    }

    /// For calls that every invocation must make once.
    pub(super) fn check_placement(&mut self, span: Span) {
        let context = &self.function;
        let is_misplaced = !context.is_entry_point || context.depth > 0 || context.has_returned;
        self.forbid(is_misplaced, span, messages::call_not_made_once);
    }

    pub(super) fn check_interlock(&mut self, op: Op, span: Span) {
        self.check_placement(span);
        let calls =
            std::mem::replace(&mut self.function.interlock_calls, 1 + u8::from(op == Op::EndInvocationInterlockEXT));
        self.forbid(calls + 1 != self.function.interlock_calls, span, messages::interlock_order);
        if !self.program.layout.has(Key::Interlock) {
            self.program.layout.set(Key::Interlock, ExecutionMode::PixelInterlockOrderedEXT.0);
        }
    }
}
