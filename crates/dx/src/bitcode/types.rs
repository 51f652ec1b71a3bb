//! The type table. Types refer to each other by index, and how deep they nest is limited as they are read.

use rustc_hash::FxHashMap;
use shadewright_source::limits::dx as limits;

use super::codes::block;
use super::codes::ty::*;
use super::stream::{Block, Record};
use super::text::{self, Listing};
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TypeId(usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Type {
    /// `void`, `label`, `metadata` and the floating-point types.
    Simple(&'static str),
    Integer(u32),
    /// What it points to, and the address space.
    Pointer(TypeId, u64),
    Function {
        result: TypeId,
        parameters: Vec<TypeId>,
        is_variadic: bool,
    },
    /// Without members, it is opaque.
    Struct {
        name: Option<String>,
        members: Option<Vec<TypeId>>,
        is_packed: bool,
    },
    Array(u64, TypeId),
    Vector(u64, TypeId),
}

#[derive(Default)]
pub(super) struct Types {
    /// Each type, and how deep its spelling nests.
    table: Vec<(Type, usize)>,
    /// How many of them the bitcode declares. The rest are results of instructions.
    declared: usize,
    derived: FxHashMap<Type, TypeId>,
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, TypeId(index): TypeId) -> &Type {
        let (ty, _) = &self.table[index];
        ty
    }
}

impl Types {
    pub fn read(module: Block) -> Result<Self> {
        let entries = || module.records_in(block::TYPE).filter(|record| !matches!(record.code, NUMENTRY | STRUCT_NAME));
        let is_named: Vec<_> = entries().map(|record| matches!(record.code, OPAQUE | STRUCT_NAMED)).collect();
        let (mut types, mut name, mut unnamed) = (Self { declared: is_named.len(), ..Self::default() }, None, 0..);
        for record in module.records_in(block::TYPE).filter(|record| record.code != NUMENTRY) {
            if record.code == STRUCT_NAME {
                name = Some(text::name(record.operands)).filter(|name| !name.is_empty());
                continue;
            }
            // Only a named structure can be used before it is defined, so spelling a type always ends.
            let mut depth = 0;
            let mut part = |&id: &u64| match (types.table.get(id as usize), is_named.get(id as usize)) {
                (Some(&(_, deep)), _) => {
                    depth = depth.max(deep + 1);
                    Ok(TypeId(id as usize))
                }
                (None, Some(true)) => Ok(TypeId(id as usize)),
                _ => Err(record.fault(format!("the type {id} is used before it is defined"))),
            };
            let mut ty = decode(record, &mut part)?;
            if let (Type::Struct { name: own, .. }, true) = (&mut ty, is_named[types.table.len()]) {
                (*own, depth) = (name.take().or_else(|| unnamed.next().map(|number| number.to_string())), 0);
            }
            limits::BITCODE_DEPTH.check(depth)?;
            types.table.push((ty, depth));
        }
        Ok(types)
    }

    pub fn id(&self, number: u64, used_in: Record) -> Result<TypeId> {
        if number < self.declared as u64 {
            Ok(TypeId(number as usize))
        } else {
            Err(used_in.fault(format!("there is no type {number}")))
        }
    }

    /// A type that is made of others, and that the table need not have.
    pub fn derive(&mut self, ty: Type) -> TypeId {
        *self.derived.entry(ty).or_insert_with_key(|ty| {
            self.table.push((ty.clone(), 0));
            TypeId(self.table.len() - 1)
        })
    }

    pub fn is(&self, id: TypeId, simple: &str) -> bool {
        matches!(self[id], Type::Simple(name) if name == simple)
    }

    pub fn pointee(&self, id: TypeId, used_in: Record) -> Result<TypeId> {
        if let Type::Pointer(to, _) = self[id] { Ok(to) } else { Err(used_in.fault("expected a pointer")) }
    }

    /// The type of a member or an element.
    pub fn part(&self, id: TypeId, index: Option<u64>, used_in: Record) -> Result<TypeId> {
        let part = match &self[id] {
            Type::Struct { members: Some(members), .. } => index.and_then(|index| members.get(index as usize).copied()),
            Type::Array(_, element) | Type::Vector(_, element) => Some(*element),
            _ => None,
        };
        part.ok_or_else(|| used_in.fault("a type has no such member"))
    }

    /// The type of a scalar, or of a vector's elements.
    pub fn scalar(&self, id: TypeId) -> &Type {
        if let Type::Vector(_, element) = self[id] { &self[element] } else { &self[id] }
    }

    /// `element`, or a vector of it if `like` is a vector.
    pub fn shaped_like(&mut self, like: TypeId, element: TypeId) -> TypeId {
        if let Type::Vector(length, _) = self[like] { self.derive(Type::Vector(length, element)) } else { element }
    }

    pub fn print(&self, id: TypeId, out: &mut Listing) {
        if out.check().is_err() {
            return;
        }
        match &self[id] {
            Type::Simple(name) => _ = out.push(name),
            Type::Integer(32) => _ = out.push("i32"),
            Type::Integer(width) => write!(out, "i{width}"),
            Type::Pointer(to, space) => {
                self.print(*to, out);
                if *space == 0 { _ = out.push("*") } else { write!(out, " addrspace({space})*") }
            }
            Type::Function { result, parameters, is_variadic } => {
                self.print(*result, out);
                self.print_list(parameters, out.push(" ("));
                if *is_variadic {
                    out.separate(parameters.len()).push("...");
                }
                out.push(")");
            }
            Type::Struct { name: Some(name), .. } => _ = out.push("%").push(name),
            Type::Struct { members, is_packed, .. } => self.print_members(members.as_deref(), *is_packed, out),
            Type::Array(length, element) | Type::Vector(length, element) => {
                let [open, close] = if let Type::Array(..) = self[id] { ["[", "]"] } else { ["<", ">"] };
                write!(out, "{open}{length} x ");
                self.print(*element, out);
                out.push(close);
            }
        }
    }

    fn print_list(&self, list: &[TypeId], out: &mut Listing) {
        list.iter().enumerate().for_each(|(at, &ty)| self.print(ty, out.separate(at)));
    }

    fn print_members(&self, members: Option<&[TypeId]>, is_packed: bool, out: &mut Listing) {
        let Some(members) = members else { return write!(out, "opaque") };
        let [open, close] = braces(members.is_empty(), is_packed);
        self.print_list(members, out.push(open));
        out.push(close);
    }

    pub fn print_definitions(&self, out: &mut Listing) {
        let mut gap = "\n";
        for (ty, _) in &self.table {
            if let Type::Struct { name: Some(name), members, is_packed } = ty {
                write!(out, "{}%{name} = type ", std::mem::take(&mut gap));
                self.print_members(members.as_deref(), *is_packed, out);
                out.push("\n");
            }
        }
    }
}

/// What stands around the members of a structure, or of a constant of one.
pub(super) fn braces(is_empty: bool, is_packed: bool) -> [&'static str; 2] {
    match (is_empty, is_packed) {
        (false, false) => ["{ ", " }"],
        (false, true) => ["<{ ", " }>"],
        (true, false) => ["{", "}"],
        (true, true) => ["<{", "}>"],
    }
}

fn decode(record: Record, part: &mut dyn FnMut(&u64) -> Result<TypeId>) -> Result<Type> {
    const SIMPLE: [(u64, &str); 10] = [
        (VOID, "void"),
        (FLOAT, "float"),
        (DOUBLE, "double"),
        (LABEL, "label"),
        (HALF, "half"),
        (X86_FP80, "x86_fp80"),
        (FP128, "fp128"),
        (PPC_FP128, "ppc_fp128"),
        (METADATA, "metadata"),
        (X86_MMX, "x86_mmx"),
    ];
    if let Some(&(_, name)) = SIMPLE.iter().find(|(code, _)| *code == record.code) {
        return Ok(Type::Simple(name));
    }
    Ok(match (record.code, record.operands) {
        (OPAQUE, _) => Type::Struct { name: None, members: None, is_packed: false },
        (INTEGER, &[width @ 1..=0x7F_FFFF, ..]) => Type::Integer(width as u32),
        (POINTER, [to, ..]) => Type::Pointer(part(to)?, record.optional(1)),
        (ARRAY, [length, element, ..]) => Type::Array(*length, part(element)?),
        (VECTOR, [length, element, ..]) => Type::Vector(*length, part(element)?),
        (STRUCT_ANON | STRUCT_NAMED, [is_packed, members @ ..]) => Type::Struct {
            name: None,
            members: Some(members.iter().map(part).collect::<Result<_>>()?),
            is_packed: *is_packed != 0,
        },
        (FUNCTION, [is_variadic, result, parameters @ ..]) => Type::Function {
            result: part(result)?,
            parameters: parameters.iter().map(part).collect::<Result<_>>()?,
            is_variadic: *is_variadic != 0,
        },
        (code, _) => return Err(record.fault(format!("a type with code {code} is unknown or malformed"))),
    })
}
