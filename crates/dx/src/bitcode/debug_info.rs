//! The specialised nodes of debug information, as LLVM 3.7 has them.

use super::codes::metadata::{GENERIC_DEBUG, LOCATION};
use super::text::quoted;
use super::*;
use crate::field::Names;

/// A node's name, and its fields in the order of its record, after the operand that says whether it is distinct.
///
/// A field is `name:kind`. The kinds are `n` a number, `i` a signed one, `r` a signed one stored with its sign last,
/// `b` a Boolean, `s` a string, `m` metadata counted from 1, `M` from 0, `f` flags, and `t`, `e`, `l` and `v` for
/// DWARF's tags, encodings, languages and virtuality. A field is left out when it is zero, unless a `!` follows.
#[derive(Clone, Copy)]
pub(super) struct Schema {
    name: &'static str,
    layout: &'static str,
}

const fn schema(name: &'static str, layout: &'static str) -> Schema {
    Schema { name, layout }
}

const BASE_TYPE: u64 = 0x24;
const TEMPLATE_VALUE_PARAMETER: u64 = 0x30;
const ARG_VARIABLE: u64 = 0x101;

#[rustfmt::skip]
const SCHEMAS: [Schema; 21] = [
    schema("GenericDINode", "tag:t! version:- header:s"),
    schema("DISubrange", "count:i! lowerBound:r"),
    schema("DIEnumerator", "value:r! name:s!"),
    schema("DIBasicType", "tag:t name:s size:n align:n encoding:e"),
    schema("DIFile", "filename:s! directory:s!"),
    schema("DIDerivedType", "tag:t! name:s file:m line:n scope:m baseType:m! size:n align:n offset:n flags:f extraData:m"),
    schema("DICompositeType", "tag:t! name:s file:m line:n scope:m baseType:m size:n align:n offset:n flags:f elements:m \
        runtimeLang:l vtableHolder:m templateParams:m identifier:s"),
    schema("DISubroutineType", "flags:f types:m!"),
    schema("DICompileUnit", "language:l! file:m! producer:s isOptimized:b! flags:s runtimeVersion:n! splitDebugFilename:s \
        emissionKind:n! enums:m retainedTypes:m subprograms:m globals:m imports:m dwoId:n"),
    schema("DISubprogram", "scope:m! name:s linkageName:s file:m line:n type:m isLocal:b! isDefinition:b! scopeLine:n \
        containingType:m virtuality:v virtualIndex:n flags:f isOptimized:b! function:m templateParams:m declaration:m \
        variables:m"),
    schema("DILexicalBlock", "scope:m! file:m line:n column:n"),
    schema("DILexicalBlockFile", "scope:m! file:m discriminator:n!"),
    schema("DINamespace", "scope:m! file:m name:s line:n"),
    schema("DITemplateTypeParameter", "name:s type:m!"),
    schema("DITemplateValueParameter", "tag:t name:s type:m value:m!"),
    schema("DIGlobalVariable", "scope:m! name:s linkageName:s file:m line:n type:m isLocal:b! isDefinition:b! variable:m \
        declaration:m"),
    schema("DILocalVariable", "tag:t! scope:m! name:s file:m line:n type:m arg:n flags:f"),
    schema("DIExpression", ""),
    schema("DIObjCProperty", "name:s file:m line:n setter:s getter:s attributes:n type:m"),
    schema("DIImportedEntity", "tag:t! scope:m! entity:m line:n name:s"),
    schema("DIModule", "scope:m! name:s configMacros:s includePath:s isysroot:s"),
];

const TAGS: Names = Names(
    "array_type=1 class_type entry_point enumeration_type formal_parameter imported_declaration=8 label=10 lexical_block
     member=13 pointer_type=15 reference_type compile_unit string_type structure_type subroutine_type=21 typedef union_type
     unspecified_parameters variant common_block common_inclusion inheritance inlined_subroutine module ptr_to_member_type
     set_type subrange_type with_stmt access_declaration base_type catch_block const_type constant enumerator file_type
     friend namelist namelist_item packed_type subprogram template_type_parameter template_value_parameter thrown_type
     try_block variant_part variable volatile_type dwarf_procedure restrict_type interface_type namespace imported_module
     unspecified_type rvalue_reference_type=66 auto_variable=256 arg_variable GNU_template_template_param=16646
     GNU_template_parameter_pack",
);
const ENCODINGS: Names =
    Names("address=1 boolean complex_float float signed signed_char unsigned unsigned_char UTF=16");
const LANGUAGES: Names =
    Names("C89=1 C C_plus_plus=4 C99=12 C_plus_plus_03=25 C_plus_plus_11 C11=29 C_plus_plus_14=33");
const VIRTUALITIES: Names = Names("none virtual pure_virtual");
/// By bit. The two lowest bits are the accessibility.
const FLAGS: Names = Names(
    "FwdDecl=2 AppleBlock BlockByrefStruct Virtual Artificial Explicit Prototyped ObjcClassComplete ObjectPointer Vector
     StaticMember LValueReference RValueReference",
);
/// Each operation of an expression, its name, and how many arguments it has.
const OPERATIONS: [(u64, &str, usize); 4] =
    [(0x06, "deref", 0), (0x1C, "minus", 1), (0x22, "plus", 1), (0x9D, "bit_piece", 2)];

impl Schema {
    pub const LOCATION: Self = schema("DILocation", "line:n! column:n scope:M! inlinedAt:m");

    pub fn of(record: Record) -> Result<Self> {
        let specialised = record.code.checked_sub(GENERIC_DEBUG).and_then(|index| SCHEMAS.get(index as usize).copied());
        let found = if record.code == LOCATION { Some(Self::LOCATION) } else { specialised };
        found.ok_or_else(|| record.fault(format!("{} is not a kind of metadata in LLVM 3.7", record.code)))
    }

    /// Each field's name, kind and value, and whether it is shown even if that is zero.
    fn fields(self, operands: &[u64]) -> impl Iterator<Item = (&'static str, u8, u64, bool)> {
        let fields = self.layout.split_ascii_whitespace().filter_map(|field| field.split_once(':'));
        fields
            .zip(operands.iter().skip(1))
            .map(|((name, kind), &value)| (name, kind.as_bytes()[0], value, kind.ends_with('!')))
    }

    /// The metadata that a record refers to, counted from 1.
    pub fn references(self, record: Record) -> Vec<u64> {
        let own = self.fields(record.operands).filter_map(|(_, kind, value, _)| match kind {
            b'm' | b's' => Some(value),
            b'M' => Some(value.saturating_add(1)),
            _ => None,
        });
        own.chain(record.operands.iter().skip(4).copied().filter(|_| record.code == GENERIC_DEBUG)).collect()
    }
}

fn print_dwarf(prefix: &str, names: Names, value: u64, out: &mut Listing) {
    match u32::try_from(value).ok().and_then(|value| names.name(value)) {
        Some(name) => write!(out, "DW_{prefix}_{name}"),
        None => write!(out, "{value}"),
    }
}

fn print_flags(flags: u64, out: &mut Listing) {
    let access = [None, Some("Private"), Some("Protected"), Some("Public")][flags as usize & 3];
    let named = access.into_iter().chain(FLAGS.iter().filter(|(_, bit)| flags >> bit & 1 != 0).map(|(name, _)| name));
    let unnamed = FLAGS.iter().fold(flags & !3, |rest, (_, bit)| rest & !(1 << bit));
    let words: Vec<_> =
        named.map(|name| format!("DIFlag{name}")).chain((unnamed != 0).then(|| unnamed.to_string())).collect();
    out.push(&words.join(" | "));
}

fn print_expression(elements: &[u64], out: &mut Listing) {
    let mut arguments = 0;
    for (at, &element) in elements.iter().enumerate() {
        match OPERATIONS.iter().find(|(code, ..)| *code == element).filter(|_| arguments == 0) {
            Some(&(_, name, count)) => {
                out.separate(at).push("DW_OP_").push(name);
                arguments = count;
            }
            None => {
                write!(out.separate(at), "{element}");
                arguments = arguments.saturating_sub(1);
            }
        }
    }
}

impl<'a> Module<'a> {
    pub(super) fn print_debug_node(
        &mut self,
        schema: Schema,
        operands: &[u64],
        record: Record<'a>,
        out: &mut Listing,
    ) -> Result<()> {
        let is_distinct = operands.first().is_some_and(|first| first & 1 != 0);
        out.push(if is_distinct { "distinct !" } else { "!" }).push(schema.name).push("(");
        let shown = schema.fields(operands).filter(|&(name, kind, value, is_required)| match (schema.name, name) {
            ("DIBasicType", "tag") => value != BASE_TYPE,
            ("DITemplateValueParameter", "tag") => value != TEMPLATE_VALUE_PARAMETER,
            ("DILocalVariable", "arg") => value != 0 || operands[1] == ARG_VARIABLE,
            _ => kind != b'-' && (is_required || value != 0),
        });
        for (at, (name, kind, value, _)) in shown.enumerate() {
            self.print_field(kind, value, record, out.separate(at).push(name).push(": "))?;
        }
        match (schema.name, operands) {
            ("DIExpression", [_, elements @ ..]) => print_expression(elements, out),
            ("GenericDINode", [_, _, _, _, rest @ ..]) if !rest.is_empty() => {
                out.push(", operands: {");
                for (at, id) in rest.iter().enumerate() {
                    self.print_metadata_operand(id.checked_sub(1), record, out.separate(at))?;
                }
                out.push("}");
            }
            _ => {}
        }
        out.push(")").check()
    }

    fn print_field(&mut self, kind: u8, value: u64, record: Record<'a>, out: &mut Listing) -> Result<()> {
        match kind {
            b'n' => write!(out, "{value}"),
            b'i' => write!(out, "{}", value as i64),
            b'r' => write!(out, "{}", (value >> 1) as i64 ^ -((value & 1) as i64)),
            b'b' => write!(out, "{}", value != 0),
            b's' => {
                let text = value.checked_sub(1).and_then(|id| self.metadata_string(id));
                out.push(&quoted(text.unwrap_or_default()));
            }
            b'm' => self.print_metadata_operand(value.checked_sub(1), record, out)?,
            b'M' => self.print_metadata_operand(Some(value), record, out)?,
            b'f' => print_flags(value, out),
            b't' => print_dwarf("TAG", TAGS, value, out),
            b'e' => print_dwarf("ATE", ENCODINGS, value, out),
            b'l' => print_dwarf("LANG", LANGUAGES, value, out),
            _ => print_dwarf("VIRTUALITY", VIRTUALITIES, value, out),
        }
        Ok(())
    }
}
