//! A condition that is true for every invocation, but that a compiler can hardly know to be. It needs no resource.

use shadewright_ir::{Annotation, Id, Module};
use shadewright_spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};

/// Far above the ids that applications use.
const SPEC_ID: u32 = 0x7fff_f022;

/// Appends new instructions to a block's body.
pub struct Code<'a> {
    pub module: &'a mut Module,
    pub body: Vec<Id>,
}

impl Code<'_> {
    pub fn add(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.body.push(self.module.add(op, ty, operands));
        self.body[self.body.len() - 1]
    }

    pub fn has_only(&self, stage: ExecutionModel) -> bool {
        !self.module.entry_points.is_empty()
            && self.module.entry_points.iter().all(|entry_point| entry_point.model == stage)
    }

    /// From a built-in input if the stage has a suitable one and `choice` is odd, else from a specialization constant.
    pub fn truth(&mut self, choice: u32) -> Id {
        let boolean = self.module.intern(Op::TypeBool, 0, &[]);
        if choice % 2 == 1 && self.has_only(ExecutionModel::GLCompute) {
            let [three, two] = [3, 2].map(|value| self.module.word(value));
            let word = self.module[three].ty;
            // No square leaves two when divided by three, and this one is too small to wrap.
            let index = self.built_in(BuiltIn::LocalInvocationIndex, word);
            let square = self.add(Op::IMul, word, &[index, index]);
            let remainder = self.add(Op::UMod, word, &[square, three]);
            return self.add(Op::INotEqual, boolean, &[remainder, two]);
        }
        if choice % 2 == 1 && self.has_only(ExecutionModel::Fragment) {
            let float = self.single();
            let (vector, limit) = (
                self.module.intern(Op::TypeVector, 0, &[float, 4]),
                self.module.scalar_constant(float, (-8f32).to_bits().into()),
            );
            let position = self.built_in(BuiltIn::FragCoord, vector);
            let x = self.add(Op::CompositeExtract, float, &[position, 0]);
            return self.add(Op::FOrdGreaterThan, boolean, &[x, limit]);
        }
        self.decorated(Decoration::SpecId, SPEC_ID, |module| module.add(Op::SpecConstantTrue, boolean, &[]))
    }

    fn single(&mut self) -> Id {
        let module = &mut *self.module;
        let is_single = |&id: &Id| module[id].op == Op::TypeFloat && module.operands(id) == [32];
        module.globals.iter().copied().find(is_single).unwrap_or_else(|| module.intern(Op::TypeFloat, 0, &[32]))
    }

    /// The global with this decoration, which `make` makes if there is none.
    fn decorated(&mut self, decoration: Decoration, value: u32, make: impl FnOnce(&mut Module) -> Id) -> Id {
        let module = &mut *self.module;
        let listed = module.entry_points.iter().flat_map(|entry_point| &entry_point.interface);
        let found =
            listed.chain(&module.globals).copied().find(|&id| module.decoration_value(id, decoration) == Some(value));
        found.unwrap_or_else(|| {
            let id = make(module);
            module.annotate(id, Annotation { op: Op::Decorate, operands: &[decoration.0, value] });
            module.globals.push(id);
            id
        })
    }

    fn built_in(&mut self, built_in: BuiltIn, ty: Id) -> Id {
        let variable = self.decorated(Decoration::BuiltIn, built_in.0, |module| {
            let pointer = module.pointer_type(StorageClass::Input, ty);
            module.add(Op::Variable, pointer, &[StorageClass::Input.0])
        });
        let lacking =
            self.module.entry_points.iter_mut().filter(|entry_point| !entry_point.interface.contains(&variable));
        lacking.for_each(|entry_point| entry_point.interface.push(variable));
        self.add(Op::Load, self.module.pointee(variable), &[variable])
    }
}
