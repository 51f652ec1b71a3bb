//! `discard`. Before SPIR-V 1.6 nothing makes an invocation a helper, so a flag stops its writes until it ends.

use shadewright_builder::Place;
use shadewright_spirv::{SelectionControl, StorageClass};

use super::*;

impl Emitter<'_> {
    /// Whether every device of the target can demote an invocation to a helper. A back end sees to that itself.
    pub(super) fn can_demote(&self) -> bool {
        self.b.version() >= Version::V1_6 || self.options.for_back_end
    }

    pub(super) fn find_discards(&mut self, entries: &[EntryPoint]) {
        let functions = &self.module.functions;
        self.after_discard = vec![false; functions.len()];
        for entry in entries {
            self.after_discard[entry.function.index()] = functions[entry.function].effects.discards;
        }
        for (id, function) in functions.iter().rev() {
            if self.after_discard[id.index()] {
                function.callees.iter().for_each(|callee| self.after_discard[callee.index()] = true);
            }
        }
    }

    pub(super) fn discard(&mut self) {
        if self.can_demote() {
            return self.b.effect(Op::DemoteToHelperInvocation, &[]);
        }
        let (flag, yes) = (self.discarded(), self.b.bool(true));
        self.b.store(&flag, yes);
    }

    /// For the end of an entry point.
    pub(super) fn kill_if_discarded(&mut self) {
        if self.guards_writes {
            let is_discarded = self.is_discarded();
            let selection = self.b.begin_if(is_discarded, false, SelectionControl::NONE);
            self.b.terminate(Op::Kill, &[]);
            self.b.end_if(selection);
        }
    }

    fn discarded(&mut self) -> Place {
        if self.discarded == 0 {
            let (ty, no) = (self.ty(Type::BOOL), self.b.bool(false));
            self.discarded = self.b.global_variable(StorageClass::Private, ty, Some(no));
            self.b.name(self.discarded, "discarded");
        }
        self.b.place(self.discarded)
    }

    pub(super) fn is_discarded(&mut self) -> Id {
        let flag = self.discarded();
        self.b.load(&flag)
    }

    /// Emits a write that others can see.
    pub(super) fn unless_discarded(&mut self, write: impl FnOnce(&mut Self)) {
        if !self.guards_writes {
            return write(self);
        }
        let is_discarded = self.is_discarded();
        let is_live = self.b.not(is_discarded);
        let selection = self.b.begin_if(is_live, false, SelectionControl::NONE);
        write(self);
        self.b.end_if(selection);
    }

    /// The same for a write with a result, which is zero in a discarded invocation.
    pub(super) fn zero_if_discarded(&mut self, ty: Type, write: impl FnOnce(&mut Self) -> Id) -> Id {
        if !self.guards_writes {
            return write(self);
        }
        let (is_discarded, zero) = (self.is_discarded(), self.zero(ty));
        let mut choice = self.b.begin_choice(is_discarded);
        self.b.otherwise(&mut choice, zero);
        let result = write(self);
        self.b.end_choice(choice, result)
    }
}
