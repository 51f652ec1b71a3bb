//! Whole instructions, spelt out as scalar kernels.

use shadewright_spirv::{GlslStd450 as Glsl, Op};

use crate::{Flags, Kernel, MAX_COMPONENTS, Operation, Scalar, Shape, Value, unflagged};

/// Something that runs kernels, or records them to run later.
pub trait Machine {
    /// What stands for one scalar: its bits, or the register that will hold them.
    type Number: Copy + Default;

    /// The number with these bits.
    fn constant(&mut self, scalar: Scalar, bits: u64) -> Self::Number;

    /// `None` if [`Kernel::apply`] does not know the kernel.
    fn apply(&mut self, kernel: Kernel, operands: &[Self::Number]) -> Option<Self::Number>;
}

/// Computes each kernel at once.
struct Folder {
    /// What has happened so far.
    flags: Flags,
}

impl Machine for Folder {
    type Number = u64;

    fn constant(&mut self, _: Scalar, bits: u64) -> u64 {
        bits
    }

    fn apply(&mut self, kernel: Kernel, operands: &[u64]) -> Option<u64> {
        let (bits, flags) = kernel.apply(std::array::from_fn(|index| operands.get(index).copied().unwrap_or(0)))?;
        self.flags |= flags;
        Some(bits)
    }
}

/// What `operation` gives for `operands`, as a value of shape `result`; `None` if it does not compute values from
/// values, or if the operands do not fit it.
///
/// Beyond what SPIR-V allows, a scalar operand stands for a vector of copies, component-wise operations take
/// matrices, and `OpDot` and `OpVectorTimesScalar` take integers. Literal operands and pointers are left out: packed
/// dot products take scalars, and for an instruction with two results see [`Operation::second`].
pub fn evaluate(operation: impl Into<Operation>, result: Shape, operands: &[Value]) -> Option<(Value, Flags)> {
    let mut folder = Folder { flags: Flags::empty() };
    expand(&mut folder, operation.into(), result, operands).map(|value| (value, folder.flags))
}

/// [`evaluate`], on any machine.
pub fn expand<M: Machine>(
    machine: &mut M,
    operation: Operation,
    result: Shape,
    operands: &[Value<M::Number>],
) -> Option<Value<M::Number>> {
    let fits = |shape: Shape| (1..=MAX_COMPONENTS).contains(&shape.count());
    if !fits(result) || !operands.iter().all(|operand| fits(operand.shape)) {
        return None;
    }
    let mut expander = Expander { machine, failed: false };
    let mut value = match operation {
        Operation::Core(op) => expander.core(op, result, operands)?,
        Operation::Glsl(instruction) => expander.extended(instruction, result, operands)?,
        _ => expander.each(operation, result, &[operands.first()?, operands.last()?]),
    };
    let complete = !expander.failed && value.shape.count() == result.count();
    value.shape = result;
    complete.then_some(value)
}

pub(crate) struct Expander<'a, M> {
    machine: &'a mut M,
    /// Set by the first step that cannot be done, so that formulas need not check each one.
    failed: bool,
}

pub(crate) type Numbers<M> = Value<<M as Machine>::Number>;

impl<M: Machine> Expander<'_, M> {
    /// One kernel for each component of `result`.
    pub fn each(&mut self, operation: impl Into<Operation>, result: Shape, operands: &[&Numbers<M>]) -> Numbers<M> {
        let operation = operation.into();
        let is_select = operation == Operation::Core(Op::Select);
        let kernel = Kernel { operation, from: operands[usize::from(is_select)].shape.scalar, to: result.scalar };
        self.failed |= operands.iter().any(|operand| ![1, result.count()].contains(&operand.shape.count()));
        Value::from_fn(result, |index| {
            let mut numbers = [M::Number::default(); 4];
            for (number, operand) in numbers.iter_mut().zip(operands) {
                *number = operand.broadcast(index);
            }
            let number = self.machine.apply(kernel, &numbers[..operands.len()]);
            self.failed |= number.is_none();
            number.unwrap_or_default()
        })
    }

    pub fn unary(&mut self, operation: impl Into<Operation>, a: &Numbers<M>) -> Numbers<M> {
        self.each(operation, a.shape, &[a])
    }

    /// The result has the first operand's scalar type and the larger operand's size.
    pub fn binary(&mut self, operation: impl Into<Operation>, a: &Numbers<M>, b: &Numbers<M>) -> Numbers<M> {
        let shape = if a.shape.count() == 1 { b.shape.with_scalar(a.shape.scalar) } else { a.shape };
        self.each(operation, shape, &[a, b])
    }

    pub fn cast(&mut self, op: Op, a: &Numbers<M>, to: Scalar) -> Numbers<M> {
        if a.shape.scalar == to { *a } else { self.each(op, a.shape.with_scalar(to), &[a]) }
    }

    pub fn add(&mut self, a: &Numbers<M>, b: &Numbers<M>) -> Numbers<M> {
        self.binary(if a.shape.scalar.is_float() { Op::FAdd } else { Op::IAdd }, a, b)
    }

    pub fn multiply(&mut self, a: &Numbers<M>, b: &Numbers<M>) -> Numbers<M> {
        self.binary(if a.shape.scalar.is_float() { Op::FMul } else { Op::IMul }, a, b)
    }

    pub fn subtract(&mut self, a: &Numbers<M>, b: &Numbers<M>) -> Numbers<M> {
        self.binary(Op::FSub, a, b)
    }

    pub fn bits(&mut self, scalar: Scalar, bits: u64) -> Numbers<M> {
        Value::scalar(scalar, self.machine.constant(scalar, bits & scalar.mask()))
    }

    pub fn number(&mut self, scalar: Scalar, value: f64) -> Numbers<M> {
        self.bits(scalar, unflagged(scalar.of_f64(value)))
    }

    /// The components combined from first to last.
    pub fn reduce(&mut self, op: Op, a: &Numbers<M>) -> Numbers<M> {
        (1..a.shape.count()).fold(component(a, 0), |sum, index| self.binary(op, &sum, &component(a, index)))
    }

    fn core(&mut self, op: Op, result: Shape, operands: &[Numbers<M>]) -> Option<Numbers<M>> {
        Some(match (op, operands) {
            (Op::CopyObject, [a]) => *a,
            (Op::Bitcast, [a]) => self.bitcast(a, result)?,
            (Op::Any, [a]) => self.reduce(Op::LogicalOr, a),
            (Op::All, [a]) => self.reduce(Op::LogicalAnd, a),
            (Op::VectorTimesScalar | Op::MatrixTimesScalar, [a, b]) => self.multiply(a, b),
            (Op::Dot, [a, b]) => self.dot(a, b),
            (Op::Transpose, [a]) => transpose(a),
            (Op::MatrixTimesVector | Op::MatrixTimesMatrix, [a, b]) => self.product(a, b)?,
            (Op::VectorTimesMatrix, [a, b]) => self.product(&transpose(a), b)?,
            (Op::OuterProduct, [a, b]) => self.product(a, &transpose(b))?,
            (Op::FRem, [a, b]) => self.remainder(Glsl::Trunc, a, b),
            (Op::FMod, [a, b]) => self.remainder(Glsl::Floor, a, b),
            (Op::SDot | Op::UDot | Op::SUDot, [a, b]) => self.integer_dot(op, a, b, result.scalar)?,
            (Op::SDotAccSat, [a, b, c]) => self.saturating_dot(Op::SDot, a, b, c)?,
            (Op::UDotAccSat, [a, b, c]) => self.saturating_dot(Op::UDot, a, b, c)?,
            (Op::SUDotAccSat, [a, b, c]) => self.saturating_dot(Op::SUDot, a, b, c)?,
            (Op::VectorExtractDynamic, [vector, index]) => (1..vector.shape.count())
                .fold(component(vector, 0), |so_far, at| self.select_at(index, at, &component(vector, at), &so_far)),
            (Op::VectorInsertDynamic, [vector, new, index]) => {
                Value::from_fn(vector.shape, |at| self.select_at(index, at, new, &component(vector, at))[0])
            }
            (Op::Select, [_] | [_, _]) => return None,
            _ => self.component_wise(op.into(), result, operands)?,
        })
    }

    fn extended(&mut self, instruction: Glsl, result: Shape, operands: &[Numbers<M>]) -> Option<Numbers<M>> {
        Some(match (instruction, operands) {
            (Glsl::Fract, [x]) => {
                let floor = self.unary(Glsl::Floor, x);
                self.subtract(x, &floor)
            }
            (Glsl::Fma, [a, b, c]) => {
                let product = self.multiply(a, b);
                self.add(&product, c)
            }
            (Glsl::FMix, [x, y, a]) => {
                let one = self.number(result.scalar, 1.0);
                let rest = self.subtract(&one, a);
                let (x, y) = (self.multiply(x, &rest), self.multiply(y, a));
                self.add(&x, &y)
            }
            (Glsl::Ldexp, [x, exponent]) => {
                let exponent = self.small_exponent(exponent);
                self.binary(Glsl::Ldexp, x, &exponent)
            }
            (Glsl::Length, [x]) => self.length(x),
            (Glsl::Distance, [a, b]) => {
                let difference = self.subtract(a, b);
                self.length(&difference)
            }
            (Glsl::Normalize, [x]) => {
                let length = self.length(x);
                self.binary(Op::FDiv, x, &length)
            }
            (Glsl::Cross, [a, b]) => self.cross(a, b),
            (Glsl::FaceForward, [normal, incident, reference]) => self.face_forward(normal, incident, reference),
            (Glsl::Reflect, [incident, normal]) => self.reflect(incident, normal),
            (Glsl::Refract, [incident, normal, eta]) => self.refract(incident, normal, eta),
            (Glsl::Determinant, [m]) if is_square(m.shape) => self.determinant(m),
            (Glsl::MatrixInverse, [m]) if is_square(m.shape) => self.inverse(m),
            (
                Glsl::PackSnorm4x8
                | Glsl::PackUnorm4x8
                | Glsl::PackSnorm2x16
                | Glsl::PackUnorm2x16
                | Glsl::PackHalf2x16
                | Glsl::PackDouble2x32
                | Glsl::UnpackSnorm4x8
                | Glsl::UnpackUnorm4x8
                | Glsl::UnpackSnorm2x16
                | Glsl::UnpackUnorm2x16
                | Glsl::UnpackHalf2x16
                | Glsl::UnpackDouble2x32,
                [a],
            ) => self.packing(instruction, a, result)?,
            _ => self.component_wise(instruction.into(), result, operands)?,
        })
    }

    fn component_wise(&mut self, operation: Operation, result: Shape, operands: &[Numbers<M>]) -> Option<Numbers<M>> {
        Some(match operands {
            [a] => self.each(operation, result, &[a]),
            [a, b] => self.each(operation, result, &[a, b]),
            [a, b, c] => self.each(operation, result, &[a, b, c]),
            [a, b, c, d] => self.each(operation, result, &[a, b, c, d]),
            _ => return None,
        })
    }

    /// `a - b * whole(a / b)`, from which Vulkan and WGSL both derive a remainder's accuracy.
    fn remainder(&mut self, whole: Glsl, a: &Numbers<M>, b: &Numbers<M>) -> Numbers<M> {
        let quotient = self.binary(Op::FDiv, a, b);
        let quotient = self.unary(whole, &quotient);
        let multiple = self.multiply(b, &quotient);
        self.subtract(a, &multiple)
    }

    /// `chosen` if `index` is `at`, else `other`.
    fn select_at(&mut self, index: &Numbers<M>, at: usize, chosen: &Numbers<M>, other: &Numbers<M>) -> Numbers<M> {
        let at = self.bits(index.shape.scalar, at as u64);
        let here = self.each(Op::IEqual, Scalar::Bool.into(), &[index, &at]);
        self.each(Op::Select, other.shape, &[&here, chosen, other])
    }

    /// An exponent of any width as 32 bits that scale a float alike.
    fn small_exponent(&mut self, exponent: &Numbers<M>) -> Numbers<M> {
        let mut exponent = *exponent;
        if exponent.shape.scalar.width() == 64 {
            let [low, high] = [-4096i64, 4096].map(|limit| self.bits(Scalar::I64, limit as u64));
            exponent = self.each(Glsl::SClamp, exponent.shape, &[&exponent, &low, &high]);
        }
        self.cast(Op::SConvert, &exponent, Scalar::I32)
    }
}

fn is_square(shape: Shape) -> bool {
    shape.rows == shape.columns && shape.rows > 1
}

pub(crate) fn component<T: Copy + Default>(value: &Value<T>, index: usize) -> Value<T> {
    Value::scalar(value.shape.scalar, value[index])
}

pub(crate) fn transpose<T: Copy + Default>(value: &Value<T>) -> Value<T> {
    let Shape { scalar, rows, columns } = value.shape;
    let height = usize::from(columns);
    Value::from_fn(Shape::matrix(scalar, rows, columns), |index| value.at(index % height, index / height))
}
