//! From `ir` to a [`Program`], in one walk that expands each call in place.
//!
//! What the CPU cannot run is refused here, by name, so a program that has been decoded runs to its end.

mod control;
mod controls;
mod emit;
mod inputs;
mod memory;
mod subgroup;
mod texture;
mod undefined;
mod value;

use controls::Modes;
use memory::Pointer;
use rustc_hash::FxHashMap;
use shadewright_eval::{Scalar, Value};
use shadewright_ir::{Function, Id, Module};
use shadewright_spirv::{Class, Op, Scope};
pub use undefined::Undefined;

use super::Launch;
use super::objects::Objects;
use super::print::Message;
use super::program::{Action, HELPER, Program, Rows};
use crate::layout::Types;
use crate::shader::is_print;
use crate::{Error, Location, Result, Shader};

/// What an id stands for in the call being decoded.
#[derive(Clone, Default)]
enum Meaning {
    #[default]
    Unknown,
    Data(Rows),
    Pointer(Pointer),
}

struct Decoder<'a> {
    shader: &'a Shader,
    module: &'a Module,
    types: &'a Types,
    objects: &'a Objects,
    launch: &'a Launch,
    functions: FxHashMap<Id, &'a Function>,
    modes: Modes,
    undefined: Undefined,
    program: Program,
    meanings: Vec<Meaning>,
    /// The segment that each label stands for, once it has been placed.
    labels: Vec<u32>,
    segments: u32,
    depth: usize,
    /// The instruction in hand.
    origin: Id,
}

pub fn decode(shader: &Shader, objects: &Objects, launch: &Launch, undefined: Undefined) -> Result<Program> {
    let module = shader.module();
    let mut decoder = Decoder {
        shader,
        module,
        types: &shader.types,
        objects,
        launch,
        functions: module.functions.iter().map(|function| (function.id, function)).collect(),
        modes: Modes::of(shader, launch.is_contrary),
        undefined,
        program: Program::default(),
        meanings: vec![Meaning::Unknown; module.bound()],
        labels: Vec::new(),
        segments: 0,
        depth: 0,
        origin: shader.function,
    };
    decoder.prologue()?;
    decoder.call(shader.function, Vec::new())?;
    decoder.epilogue()?;
    Ok(decoder.finish())
}

impl Decoder<'_> {
    #[cold]
    fn unsupported(&self, what: impl ToString) -> Error {
        Error::Unsupported { what: what.to_string(), location: Location::of(self.module, self.origin) }
    }

    /// The rows of an operand of the instruction in hand.
    fn operand(&mut self, index: usize) -> Result<Rows> {
        self.data(self.module.argument(self.origin, index))
    }

    fn define(&mut self, id: Id, pointer: Pointer) {
        self.meanings[id] = Meaning::Pointer(pointer);
    }

    fn print(&mut self, id: Id) -> Result<()> {
        let module = self.module;
        let [format, arguments @ ..] = module.arguments_from(id, 2) else { return Ok(()) };
        let (mut shapes, mut inputs) = (Vec::new(), Rows::new());
        for &argument in arguments {
            let (ty, rows) = (module[module.resolve(argument)].ty, self.data(argument)?);
            let value = match module[ty].op {
                Op::TypePointer => Value::scalar(Scalar::U64, emit::number(&rows)),
                _ => self.numbers(ty, &rows)?,
            };
            shapes.push(value.shape);
            inputs.extend_from_slice(value.components().as_flattened());
        }
        self.program.messages.push(Message::new(&module.string(*format, 0), &shapes));
        self.effect(Action::Print(self.program.messages.len() - 1), &inputs);
        Ok(())
    }

    fn instruction(&mut self, id: Id) -> Result<()> {
        self.origin = id;
        let (module, op) = (self.module, self.module[id].op);
        let rows = match op {
            Op::FunctionCall => {
                let arguments = module
                    .arguments_from(id, 1)
                    .iter()
                    .map(|&argument| self.meaning(argument))
                    .collect::<Result<_>>()?;
                self.call(module.argument(id, 0), arguments)?
            }
            Op::CopyObject | Op::CopyLogical | Op::ExpectKHR => {
                self.meanings[id] = self.meaning(module.argument(id, 0))?;
                return Ok(());
            }
            Op::ImageTexelPointer => return self.texel_pointer(id).map(|pointer| self.define(id, pointer)),
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                return self.chain(id).map(|pointer| self.define(id, pointer));
            }
            Op::ControlBarrier => {
                let is_for_workgroup = module.bits(module.argument(id, 0)) != Some(Scope::Subgroup.0.into());
                self.program.uses_subgroups |= !is_for_workgroup;
                self.effect(Action::Barrier { is_for_workgroup }, &[]);
                return Ok(());
            }
            Op::MemoryBarrier | Op::AssumeTrueKHR => return Ok(()),
            Op::ExtInst if is_print(module, id) => return self.print(id),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR
                if module.debug_instruction(id).is_some() || module.is_non_semantic(id) =>
            {
                return Ok(());
            }
            Op::DemoteToHelperInvocation => {
                let one = self.program.constant(1);
                self.assign(HELPER..HELPER + 1, &[one]);
                return Ok(());
            }
            Op::IsHelperInvocationEXT => self.copy(HELPER..HELPER + 1),
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => self.dynamic_component(id)?,
            _ => match op.class() {
                Class::Memory => self.memory(id)?,
                Class::Atomic => self.atomic(id)?,
                Class::Image => self.texture(id)?,
                Class::NonUniform | Class::Group | Class::Derivative => self.subgroup(id)?,
                Class::Composite => self.composite(id)?,
                _ => self.arithmetic(id)?,
            },
        };
        self.meanings[id] = Meaning::Data(rows);
        Ok(())
    }
}
