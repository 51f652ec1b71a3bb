//! Literals, and the constants that are declared at program scope: named ones, tables and function constants.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Module, TypeId};
use shadewright_lift::{Precedence, float_digits};
use shadewright_spirv::Op;

use crate::language::Printer;
use crate::types;

/// The function constants of a text, which all of its entry points share.
#[derive(Default)]
pub struct FunctionConstants {
    /// For each `SpecId`, its name and the constant that it has the type of.
    pub by_id: FxHashMap<u32, (String, Id)>,
    pub text: String,
}

pub fn literal(printer: &mut Printer, scalar: Scalar, bits: u64, context: Precedence) {
    let is_negative = (scalar.is_signed() || scalar.is_float()) && bits & scalar.sign_bit() != 0;
    let own = if is_negative { Precedence::Prefix } else { Precedence::Postfix };
    match scalar {
        Scalar::Bool => printer.push(if bits != 0 { "true" } else { "false" }),
        Scalar::U32 if bits > 0xffff => printer.hexadecimal(bits, "u"),
        Scalar::U32 => printer.number(bits, "u"),
        // The digits of the least integer would have a wider type.
        Scalar::I32 if bits == scalar.sign_bit() => printer.push("(-2147483647 - 1)"),
        Scalar::I32 => printer.bracketed(own, context, |printer| printer.number(bits as i32, "")),
        Scalar::F16 | Scalar::F32 if scalar.to_f64(bits).is_finite() => printer.bracketed(own, context, |printer| {
            printer.text.extend([float_digits(scalar, bits).as_str(), if scalar == Scalar::F16 { "h" } else { "f" }]);
        }),
        Scalar::F32 if scalar.to_f64(bits).is_nan() => write!(printer, "as_type<float>({bits:#x}u)"),
        Scalar::F32 => printer.push(if is_negative { "(-INFINITY)" } else { "INFINITY" }),
        _ => printer.construct(Shape::scalar(scalar), |printer| match scalar {
            _ if scalar.is_float() => {
                literal(printer, Scalar::F32, (scalar.to_f64(bits) as f32).to_bits().into(), Precedence::Argument)
            }
            Scalar::U64 => write!(printer, "{bits}ul"),
            Scalar::I64 if bits == scalar.sign_bit() => write!(printer, "{bits:#x}ul"),
            _ => write!(printer, "{}", scalar.to_i64(bits)),
        }),
    }
}

pub fn zero(printer: &mut Printer, ty: TypeId) {
    match printer.module.shape(ty) {
        Some(shape) if shape.count() == 1 => literal(printer, shape.scalar, 0, Precedence::Argument),
        Some(shape) => printer.construct(shape, |printer| literal(printer, shape.scalar, 0, Precedence::Argument)),
        None if printer.module[ty].op == Op::TypePointer => {
            printer.push("static_cast<");
            types::name(printer, ty);
            printer.push(">(nullptr)");
        }
        None => {
            types::name(printer, ty);
            printer.push("{}");
        }
    }
}

fn is_specializable(op: Op) -> bool {
    matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstantOp)
}

/// The constants that the lengths of arrays depend on. The compiler must know those, so they are no function constants.
pub fn find_lengths(module: &Module) -> FxHashSet<Id> {
    let mut found = FxHashSet::default();
    for &id in module.globals.iter().rev() {
        if module[id].op == Op::TypeArray || !found.is_empty() && found.contains(&id) {
            found.extend(module.uses(id).filter(|&used| module[used].op.is_constant() && !module.is_constant(used)));
        }
    }
    found
}

/// Writes a constant that has a declaration, or that is an array or a structure. False for any other.
pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, op) = (printer.module, printer.module[id].op);
    let is_table = op == Op::ConstantComposite && module[module[id].ty].op == Op::TypeArray;
    // A component of a vector is no constant expression, and an array's length must be one.
    if let Some(&operation) = printer.language.facts.spec_operations.get(&id).filter(|_| op == Op::SpecConstantOp)
        && let (Op::CompositeExtract, &[_, index]) = (module[operation].op, module.operands(operation))
        && let whole = module.argument(operation, 0)
        && module[whole].op == Op::SpecConstantComposite
    {
        printer.value(module.argument(whole, index as usize), context);
    } else if printer.names.has(id) {
        printer.name(id);
    } else if is_specializable(op)
        || is_table && !printer.language.is_in_constant
        || module.name(id).is_some_and(|name| !name.starts_with("gl_")) && module[module[id].ty].op != Op::TypePointer
    {
        printer.names.name_global(module, id, if is_table { "table" } else { "constant" });
        printer.language.undeclared.push(id);
        printer.name(id);
    } else {
        return matches!(op, Op::ConstantComposite | Op::SpecConstantComposite) && types::aggregate(printer, id);
    }
    true
}

pub fn declare(printer: &mut Printer, id: Id) {
    let (module, name) = (printer.module, printer.names.get(id));
    let ty = printer.capture(|printer| types::name(printer, module[id].ty));
    (printer.origin, printer.language.is_in_constant) = (id, true);
    let value = printer.capture(|printer| match printer.language.facts.spec_operations.get(&id) {
        Some(&operation) => printer.compute(operation, Precedence::Statement),
        None if module[id].operand_count() > 0 && module.shape(module[id].ty).is_none() => {
            types::initializer_list(printer, id)
        }
        None => printer.constant(id, Precedence::Argument),
    });
    let value = match module.spec_id(id).filter(|_| is_specializable(module[id].op)) {
        Some(number) if printer.language.facts.lengths.contains(&id) => {
            let name = format!(
                "{}{number}",
                printer.language.options.made_up_name("CONSTANT_ID_", "SPIRV_CROSS_CONSTANT_ID_")
            );
            write!(printer, "#ifndef {name}\n#define {name} {value}\n#endif\n");
            name
        }
        Some(number) => function_constant(printer, id, number, &ty, &value),
        None => value,
    };
    writeln!(printer, "constant {ty} {name} = {value};");
}

/// The value of the function constant at `index`, or `default` if the host does not set it. Several constants can share
/// an id in SPIR-V but not in MSL, so the first of them declares it.
fn function_constant(printer: &mut Printer, id: Id, index: u32, ty: &str, default: &str) -> String {
    let module = printer.module;
    if index > u16::MAX.into() {
        printer.refuse(format_args!("a specialization constant whose id is {index}"));
    }
    if !printer.language.function_constants.by_id.contains_key(&index) {
        let name = printer.names.claim(&format!("{}_tmp", printer.names.get(id)));
        // The constants that share it may be declared before this one.
        printer.language.function_constants.text += &format!("constant {ty} {name} [[function_constant({index})]];\n");
        printer.language.function_constants.by_id.insert(index, (name, id));
    }
    let (name, owner) = &printer.language.function_constants.by_id[&index];
    let [own, given] = [id, *owner].map(|id| module.width(module[id].ty));
    let value = match module[id].ty == module[*owner].ty {
        true => name.clone(),
        false if own == given => format!("as_type<{ty}>({name})"),
        false => format!("{ty}({name})"),
    };
    format!("is_function_constant_defined({name}) ? {value} : {default}")
}
