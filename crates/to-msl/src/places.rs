//! Memory: where a pointer starts, and loads and stores that are more than the name of a place.

use shadewright_ir::{Id, Module, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::{MemoryAccess, Op, StorageClass};

use crate::language::Printer;
use crate::layout::Layout;
use crate::prepare::Traits;
use crate::types;

pub fn is_address(module: &Module, value: Id) -> bool {
    module.storage_class(value) == Some(StorageClass::PhysicalStorageBuffer)
}

/// The address space of what `pointer` points to, with `const` if it is declared so.
pub fn address_space(printer: &Printer, pointer: Id) -> &'static str {
    let traits = printer.language.facts.traits.get(printer.module.root(pointer));
    match printer.module.storage_class(pointer) {
        _ if traits.contains(Traits::READ_ONLY) => "const device",
        _ if traits.contains(Traits::DEVICE) => "device",
        class => class.map_or("thread", types::address_space),
    }
}

pub fn root(printer: &mut Printer, root: Id, indices: &[Id]) -> usize {
    let (module, facts) = (printer.module, &printer.language.facts);
    let traits = facts.traits.get(root);
    if traits.contains(Traits::TABLE) {
        printer.value(facts.tables[&root], Precedence::Postfix);
        return 0;
    }
    let is_named = matches!(module[root].op, Op::Variable | Op::FunctionParameter) && !is_address(module, root);
    if is_named && !traits.contains(Traits::INDIRECT) {
        printer.name(root);
        return 0;
    }
    // What is left is a pointer of C++, or for an array of buffers, an array of those.
    let depth = usize::from(is_named && module.element(module.pointee(root)).is_some()).min(indices.len());
    let pointee = module.indexed_type(module.pointee(root), &indices[..depth]);
    let member = indices.get(depth).filter(|_| module[pointee].op == Op::TypeStruct);
    let is_bracketed = member.is_none() && module[pointee].op != Op::TypeRuntimeArray;
    printer.push(if is_bracketed { "(*" } else { "" });
    match module[root].op {
        _ if is_named => printer.name(root),
        Op::PtrAccessChain => address(printer, root, Precedence::Postfix),
        _ if is_address(module, root) => printer.value(root, Precedence::Postfix),
        Op::Select => choice(printer, root),
        op => printer.refuse(format_args!("a pointer that {op} gives")),
    }
    indices[..depth].iter().for_each(|&index| printer.index(index));
    printer.push(if is_bracketed { ")" } else { "" });
    if let Some(index) = member.and_then(|&index| module.index(index)) {
        types::name_structure(printer, pointee);
        printer.text.extend(["->", printer.names.member(pointee, index)]);
    }
    depth + usize::from(member.is_some())
}

fn choice(printer: &mut Printer, id: Id) {
    printer.push("(");
    printer.value(printer.module.argument(id, 0), Precedence::Logical);
    for (position, before) in [(1, " ? "), (2, " : ")] {
        printer.push(before);
        address(printer, printer.module.argument(id, position), Precedence::Prefix);
    }
    printer.push(")");
}

pub fn select(printer: &mut Printer, composite: TypeId, index: Id) -> bool {
    let layout = &printer.language.facts.layout;
    match printer.module[composite].op {
        Op::TypeStruct => types::name_structure(printer, composite),
        // Before 2.1, a packed vector's components have no names.
        Op::TypeVector if printer.language.version < 21 => {
            printer.index(index);
            return true;
        }
        Op::TypeArray | Op::TypeRuntimeArray if layout.part(composite, 0).padding > 0 => {
            printer.index(index);
            printer.push(".value");
            return true;
        }
        _ => {}
    }
    false
}

/// Writes what selects a fixed part of a value, and gives the part's type.
pub fn member(printer: &mut Printer, ty: TypeId, index: u32) -> TypeId {
    match printer.module[ty].op {
        Op::TypeStruct => types::name_structure(printer, ty),
        Op::TypeArray if printer.language.facts.layout.part(ty, 0).padding > 0 => {
            write!(printer, "[{index}].value");
            return printer.module.member_type(ty, 0);
        }
        _ => {}
    }
    printer.member(ty, index)
}

/// Writes an extraction from an array or a structure. A packed vector on the way is unpacked.
pub fn extraction(printer: &mut Printer, id: Id) -> bool {
    let (module, whole) = (printer.module, printer.module.argument(id, 0));
    if !matches!(module[module[whole].ty].op, Op::TypeStruct | Op::TypeArray) {
        return false;
    }
    let (start, mut ty) = (printer.text.len(), module[whole].ty);
    printer.value(whole, Precedence::Postfix);
    for &index in module.literals_from(id, 1) {
        let part = printer.language.facts.layout.part(ty, if module[ty].op == Op::TypeStruct { index } else { 0 });
        ty = member(printer, ty, index);
        if part.is_packed {
            let packed = printer.text.split_off(start);
            types::name(printer, ty);
            write!(printer, "({packed})");
        }
    }
    true
}

/// Writes a pointer of C++ to where `pointer` points, as a pointer to `qualifier` and then what `pointee` writes.
pub fn reinterpreted(printer: &mut Printer, pointer: Id, qualifier: &str, pointee: impl FnOnce(&mut Printer)) {
    let module = printer.module;
    // No pointer can be taken to a component, so that is counted from its vector.
    let is_component = Layout::parent(module, pointer).is_some_and(|(parent, _)| module[parent].op == Op::TypeVector);
    let (root, mut indices) = printer.path(pointer);
    let component = is_component.then(|| indices.pop()).flatten();
    let space = address_space(printer, pointer);
    printer.push(if is_component { "((" } else { "(" });
    let pointee = printer.capture(pointee);
    printer.push(&types::in_space(space, &[qualifier, &pointee].concat()));
    printer.push("*)&");
    printer.place_within(root, &indices);
    if let Some(component) = component {
        printer.push(" + ");
        printer.value(component, Precedence::Product);
        printer.push(")");
    }
}

/// Writes a pointer as a value.
pub fn address(printer: &mut Printer, pointer: Id, context: Precedence) {
    let (module, pointee) = (printer.module, printer.module.pointee(pointer));
    let is_packed = is_address(module, pointer) && module.vector_size(pointee).is_some();
    let name = |printer: &mut Printer, ty| {
        printer.push(if is_packed { "packed_" } else { "" });
        types::name(printer, ty);
    };
    printer.bracketed(Precedence::Prefix, context, |printer| {
        if module[pointer].op != Op::PtrAccessChain {
            return reinterpreted(printer, pointer, "", |printer| name(printer, pointee));
        } else if module[pointer].operand_count() > 2 {
            return printer.refuse("OpPtrAccessChain with further indices");
        }
        let (base, space) = (module.argument(pointer, 0), address_space(printer, pointer));
        let stride = module.array_stride(module[base].ty);
        let element = printer.capture(|printer| name(printer, pointee));
        write!(printer, "({}*)(", types::in_space(space, &element));
        reinterpreted(printer, base, "", |it| if stride.is_some() { it.push("char") } else { name(it, pointee) });
        printer.push(" + ");
        printer.value(module.argument(pointer, 1), Precedence::Product);
        stride.into_iter().for_each(|stride| write!(printer, " * {stride}l"));
        printer.push(")");
    });
}

/// Whether the load or store `id` must reach memory that other threadgroups see, each time that it runs.
pub fn is_volatile(module: &Module, traits: Traits, id: Id) -> bool {
    let asks = MemoryAccess::Volatile | MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible;
    traits.contains(Traits::COHERENT) || traits.contains(Traits::DEVICE) && module.memory_access(id).intersects(asks)
}

/// Writes the place of a load or a store. A store of three components writes no fourth, which may be another's.
fn accessed_place(printer: &mut Printer, id: Id, is_packed: bool) {
    let (module, pointer) = (printer.module, printer.module.argument(id, 0));
    let (ty, traits) = (module.pointee(pointer), printer.language.facts.traits.get(module.root(pointer)));
    let is_device = traits.contains(Traits::DEVICE) || is_address(module, pointer);
    let must_pack = is_device && !is_packed && module[id].op == Op::Store && module.vector_size(ty) == Some(3);
    let is_number = module.shape(ty).is_some_and(|shape| shape.columns == 1);
    let is_volatile = is_number && is_volatile(module, traits, id);
    if !is_volatile && !must_pack {
        return printer.place(pointer);
    }
    let qualifier = match printer.language.version {
        _ if !is_volatile => "",
        32.. => "coherent(device) volatile ",
        _ => "volatile ",
    };
    printer.push("*");
    reinterpreted(printer, pointer, qualifier, |printer| {
        printer.push(if is_packed || must_pack { "packed_" } else { "" });
        types::name(printer, ty);
    });
}

pub fn load(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, pointer) = (printer.module, printer.module.argument(id, 0));
    let facts = &printer.language.facts;
    let may_be_packed = !facts.layout.is_plain() || is_address(module, pointer);
    let is_packed = may_be_packed && facts.layout.is_packed(module, pointer);
    if !is_packed && !is_volatile(module, facts.traits.get(module.root(pointer)), id) {
        return false;
    }
    let Some(shape) = module.shape(module[id].ty).filter(|shape| shape.columns == 1) else { return false };
    match is_packed {
        true => printer.construct(shape, |printer| accessed_place(printer, id, true)),
        false => printer.bracketed(Precedence::Prefix, context, |printer| accessed_place(printer, id, false)),
    }
    true
}

pub fn store(printer: &mut Printer, id: Id) -> bool {
    let (module, pointer) = (printer.module, printer.module.argument(id, 0));
    let traits = printer.language.facts.traits.get(module.root(pointer));
    if !traits.contains(Traits::DEVICE) && !is_address(module, pointer) {
        return false;
    }
    let is_packed = printer.language.facts.layout.is_packed(module, pointer);
    if !is_volatile(module, traits, id) && (is_packed || module.vector_size(module.pointee(pointer)) != Some(3)) {
        return false;
    }
    accessed_place(printer, id, is_packed);
    printer.push(" = ");
    printer.value(module.argument(id, 1), Precedence::Statement);
    true
}
