//! Types, as `NonSemantic.Shader.DebugInfo.100` describes them to a debugger.

use shadewright_eval::Scalar;
use shadewright_spirv::{Id, StorageClass};

use super::Emitter;
use super::debug::IS_PUBLIC;
use crate::types::{StructId, Type};

// The set's instruction numbers.
const INFO_NONE: u32 = 0;
const TYPE_BASIC: u32 = 2;
const TYPE_POINTER: u32 = 3;
const TYPE_ARRAY: u32 = 5;
const TYPE_VECTOR: u32 = 6;
const TYPE_COMPOSITE: u32 = 10;
const TYPE_MEMBER: u32 = 11;
const TYPE_MATRIX: u32 = 108;

// Its encodings of numbers.
const BOOLEAN: u32 = 2;
const FLOAT: u32 = 3;
const SIGNED: u32 = 4;
const UNSIGNED: u32 = 6;

/// Its tag for a composite.
const STRUCTURE: u32 = 1;

/// A chain of references can be of any length. Past this many, a block is described as opaque, which bounds the recursion.
const MOST_OPEN_REFERENCES: usize = 8;

impl Emitter<'_> {
    pub(super) fn debug_type(&mut self, ty: Type) -> Id {
        if let Some(&known) = self.debug.types.get(&ty) {
            return known;
        }
        let id = match (ty, self.types.part(ty).filter(|_| !self.types.is_cooperative_matrix(ty))) {
            (Type::Void, _) => self.builder.void(),
            (_, Some((part, length))) => self.sequence_debug_type(ty, part, length.or_default()),
            (Type::Numeric(shape), _) => self.basic_debug_type(shape.scalar),
            (Type::Struct(id), _) => self.struct_debug_type(id),
            (Type::Reference(block), _) => self.pointer_debug_type(block),
            _ => self.opaque_debug_type(ty),
        };
        self.debug.types.insert(ty, id);
        id
    }

    fn debug_name(&mut self, ty: Type, prefix: &str) -> Id {
        self.builder.string(&format!("{prefix}{}", self.types.name(ty, &self.session.names)))
    }

    fn sequence_debug_type(&mut self, ty: Type, part: Type, count: u32) -> Id {
        let (part, count) = (self.debug_type(part), self.builder.uint(count));
        if ty.is_matrix() {
            let is_column_major = self.builder.bool(true);
            return self.builder.debug_global(TYPE_MATRIX, &[part, count, is_column_major]);
        }
        self.builder.debug_global(if matches!(ty, Type::Numeric(_)) { TYPE_VECTOR } else { TYPE_ARRAY }, &[part, count])
    }

    fn basic_debug_type(&mut self, scalar: Scalar) -> Id {
        let (width, encoding) = match scalar {
            Scalar::Bool => (32, BOOLEAN),
            _ if scalar.is_float() => (scalar.width(), FLOAT),
            _ => (scalar.width(), if scalar.is_signed() { SIGNED } else { UNSIGNED }),
        };
        let (name, [width, encoding, flags]) =
            (self.debug_name(Type::scalar(scalar), ""), self.numbers([width, encoding, 0]));
        self.builder.debug_global(TYPE_BASIC, &[name, width, encoding, flags])
    }

    fn struct_debug_type(&mut self, id: StructId) -> Id {
        let (definition, name) = (&self.types.structs[id], self.debug_name(Type::Struct(id), ""));
        let [source, line, column] = self.position(definition.span);
        let [zero, tag, flags] = self.numbers([0, STRUCTURE, IS_PUBLIC]);
        let mut operands = vec![name, tag, source, line, column, self.debug.unit, name, zero, flags];
        for member in definition.members.iter().filter(|it| it.is_used || !it.is_optional) {
            let (name, ty) = (self.builder.string(self.text(member.name)), self.debug_type(member.ty));
            let [source, line, column] = self.position(member.span);
            operands.push(self.builder.debug_global(TYPE_MEMBER, &[name, ty, source, line, column, zero, zero, flags]));
        }
        self.builder.debug_global(TYPE_COMPOSITE, &operands)
    }

    /// A block that leads back to itself would need a forward reference, and so one more extension on the device.
    /// The way back is described as opaque instead.
    fn pointer_debug_type(&mut self, block: StructId) -> Id {
        let open = &mut self.debug.open_references;
        let pointee = if open.contains(&block) || open.len() == MOST_OPEN_REFERENCES {
            self.opaque_debug_type(Type::Struct(block))
        } else {
            open.push(block);
            let pointee = self.debug_type(Type::Struct(block));
            self.debug.open_references.pop();
            pointee
        };
        let [class, flags] = self.numbers([StorageClass::PhysicalStorageBuffer.0, 0]);
        self.builder.debug_global(TYPE_POINTER, &[pointee, class, flags])
    }

    /// An opaque type has no size, and its linkage name starts with `@`.
    fn opaque_debug_type(&mut self, ty: Type) -> Id {
        let [name, linkage_name] = ["", "@"].map(|prefix| self.debug_name(ty, prefix));
        let ([source, line, column], [tag, flags]) =
            (self.position(self.builder.span), self.numbers([STRUCTURE, IS_PUBLIC]));
        let size = self.builder.debug_global(INFO_NONE, &[]);
        let operands = [name, tag, source, line, column, self.debug.unit, linkage_name, size, flags];
        self.builder.debug_global(TYPE_COMPOSITE, &operands)
    }
}
