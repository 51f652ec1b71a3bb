//! Calls of the extensions' functions, which take more arguments than a row can name, or give results through one.

use shadewright_eval::Scalar;
use shadewright_ir::Id;
use shadewright_lift::Precedence;
use shadewright_spirv::{MemoryAccess, StorageClass};

use crate::language::Printer;

/// Writes `name(values)`. `manners` has a letter for each value, and its last letter also stands for the rest:
/// `v` as it is, `i` or `u` as a signed or unsigned integer, `o` as an offset of either width, `f` as a function, and
/// `p` as the place that it points to.
pub fn call(printer: &mut Printer, name: &str, manners: &str, values: &[Id]) {
    let module = printer.module;
    let manners = manners.chars().chain(manners.chars().last().into_iter().cycle());
    printer.text.extend([name, "("]);
    printer.list(values.iter().copied().zip(manners), |printer, (value, manner)| match manner {
        'i' => printer.converted(value, Scalar::I32, Precedence::Argument),
        'o' if module.scalar(module[value].ty).is_some_and(|scalar| scalar.width() == 64) => {
            printer.converted(value, Scalar::U64, Precedence::Argument)
        }
        'u' | 'o' => printer.converted(value, Scalar::U32, Precedence::Argument),
        'f' => printer.name(value),
        'p' => printer.place(value),
        _ => printer.value(value, Precedence::Argument),
    });
    printer.push(")");
}

/// Passes over the memory operands at `position` of `id`, whose first operand is the pointer, and gives the position
/// after them. These functions have no way to say more of an access than its variable does.
pub fn skip_memory_operands(printer: &mut Printer, id: Id, position: usize) -> usize {
    let module = printer.module;
    let access = MemoryAccess(module.literals_from(id, 0).get(position).copied().unwrap_or(0));
    let scoped = [MemoryAccess::MakePointerAvailable, MemoryAccess::MakePointerVisible];
    let scopes = scoped.into_iter().filter(|&it| access.contains(it)).count();
    let is_shared = module.storage_class(module.argument(id, 0)) == Some(StorageClass::Workgroup);
    if scopes > 0 && !is_shared || access.contains(MemoryAccess::Volatile) {
        printer.refuse(format_args!("a coherent or volatile {}", module[id].op));
    }
    position + 1 + scopes + usize::from(access.contains(MemoryAccess::Aligned))
}
