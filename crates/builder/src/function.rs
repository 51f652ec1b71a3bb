//! Functions, their variables and their instructions.
//!
//! A variable can be made at any point, and goes to the function's first block. Each function notes the globals that it
//! uses, from which an entry point's interface follows.

use shadewright_source::limits;
use shadewright_spirv::{FunctionControl, GlslStd450, Id, Op, StorageClass};

use crate::control::Construct;
use crate::section::{Key, push};
use crate::{Builder, Traits, Words};

/// The function that is being emitted.
#[derive(Default)]
pub(crate) struct Function {
    pub id: Id,
    result: Id,
    /// `OpFunction`, the parameters, the first label and the variables.
    pub head: Vec<u32>,
    pub body: Vec<u32>,
    /// The open block; 0 where code cannot be reached.
    pub block: Id,
    pub constructs: Vec<Construct>,
    /// How many selections and loops are open.
    pub depth: usize,
    variables: usize,
    /// The global variables and functions that it refers to.
    uses: Vec<Id>,
}

/// The functions that are finished, and those that wait for a helper to be.
#[derive(Default)]
pub(crate) struct Functions {
    pub declarations: Vec<u32>,
    pub definitions: Vec<u32>,
    /// For each finished function, the global variables and functions that it refers to.
    pub uses: rustc_hash::FxHashMap<Id, Vec<Id>>,
    interrupted: Vec<Function>,
    global_variables: usize,
}

impl Builder {
    /// Starts the function `id`, and returns its parameters. If another is open, that one
    /// resumes after [`Self::end_function`], so a helper can be emitted where it is first needed.
    pub fn begin_function(&mut self, id: Id, result: Id, parameters: &[Id], control: FunctionControl) -> Words {
        if self.function.id != 0 {
            self.functions.interrupted.push(std::mem::take(&mut self.function));
        }
        let mut head = std::mem::take(&mut self.function.head);
        head.reserve(128);
        self.function.body.reserve(512);
        self.function.uses.reserve(16);
        self.functions.definitions.reserve(1024);
        self.write_function_location(&mut head);
        let ids = self.write_signature(&mut head, id, result, parameters, control);
        let block = self.id();
        push(&mut head, Op::Label, [block], &[]);
        self.function = Function { id, result, head, block, ..std::mem::take(&mut self.function) };
        self.debug.start_block();
        ids
    }

    /// Declares a function that another module defines.
    pub fn declare_function(&mut self, id: Id, result: Id, parameters: &[Id]) {
        let mut words = std::mem::take(&mut self.functions.declarations);
        self.write_signature(&mut words, id, result, parameters, FunctionControl::NONE);
        push(&mut words, Op::FunctionEnd, [], &[]);
        self.functions.declarations = words;
    }

    /// Ends the function. Falling off its end returns, with an undefined value if it needs one.
    pub fn end_function(&mut self) {
        if self.is_reachable() {
            let result = self.function.result;
            let value = (self.opcode(result) != Op::TypeVoid).then(|| self.undef(result));
            self.return_(value);
        }
        let (function, all) = (&mut self.function, &mut self.functions);
        all.definitions.reserve(function.head.len() + function.body.len() + 1);
        all.definitions.append(&mut function.head);
        all.definitions.append(&mut function.body);
        push(&mut all.definitions, Op::FunctionEnd, [], &[]);
        all.uses.insert(function.id, std::mem::take(&mut function.uses));
        (function.id, function.variables) = (0, 0);
        if let Some(interrupted) = all.interrupted.pop() {
            *function = interrupted;
        }
        self.debug.start_block();
    }

    /// A variable of the current function. An initializer is a constant, and is applied once a call.
    pub fn local_variable(&mut self, ty: Id, initializer: Option<Id>) -> Id {
        self.function.variables += 1;
        self.within(limits::LOCAL_VARIABLES, self.function.variables);
        self.compute_with(ty);
        let pointer = self.pointer(StorageClass::Function, ty);
        let id = self.value_id(pointer);
        push(&mut self.function.head, Op::Variable, [pointer, id, StorageClass::Function.0], initializer.as_slice());
        id
    }

    /// A global variable. Decorate its type with `Block` or `BufferBlock` first.
    pub fn global_variable(&mut self, class: StorageClass, ty: Id, initializer: Option<Id>) -> Id {
        self.store_in(class, ty);
        let pointer = self.pointer(class, ty);
        let operands: Words = [class.0].into_iter().chain(initializer).collect();
        self.new_global_variable(Op::Variable, pointer, &operands)
    }

    /// A global variable of no type, from `SPV_KHR_untyped_pointers`.
    pub fn untyped_variable(&mut self, class: StorageClass, data_type: Option<Id>) -> Id {
        let pointer = self.ty(Op::TypeUntypedPointerKHR, &[class.0]);
        let operands: Words = [class.0].into_iter().chain(data_type).collect();
        self.new_global_variable(Op::UntypedVariableKHR, pointer, &operands)
    }

    /// Notes that the current function refers to `id`, so that a global variable joins the interface.
    /// [`Self::place`] and [`Self::call`] do this themselves.
    #[inline]
    pub fn touch(&mut self, id: Id) {
        if self.traits(id).contains(Traits::GLOBAL_VARIABLE) {
            self.touch_function(id);
        }
    }

    /// Notes that the current function refers to another, other than by calling it.
    #[inline]
    pub fn touch_function(&mut self, id: Id) {
        if self.is_reachable() && self.function.uses.last() != Some(&id) {
            self.function.uses.push(id);
        }
    }

    /// Emits an instruction that has a result.
    #[inline]
    pub fn op(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        if self.specializing {
            return self.spec_op(op, ty, operands);
        }
        let id = self.value_id(ty);
        if let Some(operands) = self.prepare(op, ty, operands) {
            push(&mut self.function.body, op, [ty, id], operands);
        }
        id
    }

    /// Emits an instruction that has no result and does not end a block.
    #[inline]
    pub fn effect(&mut self, op: Op, operands: &[u32]) {
        if let Some(operands) = self.prepare(op, 0, operands) {
            push(&mut self.function.body, op, [], operands);
        }
    }

    /// Emits an instruction of `GLSL.std.450`.
    pub fn glsl(&mut self, instruction: GlslStd450, ty: Id, operands: &[Id]) -> Id {
        self.require_row(instruction.row());
        self.extended("GLSL.std.450", instruction.0, ty, operands)
    }

    /// Emits an instruction of any extended set.
    pub fn extended(&mut self, set: &str, instruction: u32, ty: Id, operands: &[Id]) -> Id {
        let words: Words = [self.import(set), instruction].into_iter().chain(operands.iter().copied()).collect();
        self.op(Op::ExtInst, ty, &words)
    }

    /// Calls a function whose result has the type `result`. The function may be emitted later.
    pub fn call(&mut self, result: Id, function: Id, arguments: &[Id]) -> Id {
        self.touch_function(function);
        arguments.iter().for_each(|&argument| self.touch(argument));
        let words: Words = [function].into_iter().chain(arguments.iter().copied()).collect();
        self.op(Op::FunctionCall, result, &words)
    }

    /// A mark in the current function's code, for [`Self::arithmetic_since`].
    #[inline]
    pub fn code_position(&self) -> usize {
        self.function.body.len()
    }

    /// The results of the arithmetic instructions after a mark.
    pub fn arithmetic_since(&self, position: usize) -> Words {
        let mut rest = &self.function.body[position..];
        let instructions = std::iter::from_fn(|| rest.split_off(..(*rest.first()? >> 16) as usize));
        instructions
            .filter(|words| Op(words[0] as u16).class() == shadewright_spirv::Class::Arithmetic)
            .map(|words| words[2])
            .collect()
    }

    /// Whether code that is emitted now can run. If not, it is dropped.
    #[inline]
    pub fn is_reachable(&self) -> bool {
        self.function.block != 0
    }

    /// Does what must precede an instruction. Returns its operands, or `None` if it is to be dropped.
    #[inline(always)]
    fn prepare<'a>(&mut self, op: Op, ty: Id, operands: &'a [u32]) -> Option<&'a [u32]> {
        if !self.is_reachable() {
            return None;
        }
        self.require_op(op);
        self.note_narrow_operands(op, ty, operands);
        if self.debug.is_stale {
            self.write_location(op);
        }
        Some(self.fitting(3, operands))
    }

    fn write_signature(
        &mut self,
        words: &mut Vec<u32>,
        id: Id,
        result: Id,
        types: &[Id],
        control: FunctionControl,
    ) -> Words {
        self.within(limits::PARAMETERS, types.len());
        let signature: Words = [result].into_iter().chain(types.iter().copied()).collect();
        signature.iter().for_each(|&ty| self.compute_with(ty));
        let function_type = self.ty(Op::TypeFunction, &signature);
        push(words, Op::Function, [result, id, control.0, function_type], &[]);
        let parameter = |&ty: &Id| {
            let id = self.value_id(ty);
            push(words, Op::FunctionParameter, [ty, id], &[]);
            id
        };
        types.iter().map(parameter).collect()
    }

    fn new_global_variable(&mut self, op: Op, pointer: Id, operands: &[u32]) -> Id {
        self.functions.global_variables += 1;
        self.within(limits::GLOBAL_VARIABLES, self.functions.global_variables);
        let id = self.value_id(pointer);
        let at = self.globals.append(Key::new(op, Some(pointer), operands, 0), id);
        let info = &mut self.ids[id as usize];
        (info.at, info.traits) = (at, Traits::GLOBAL_VARIABLE);
        id
    }
}
