//! Friendly names for ids, as spirv-dis derives them from debug names, built-ins, types and constants.

use std::hash::BuildHasher;

use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;
use shadewright_source::limits::spirv::{DERIVED_NAME_BYTES, NAME_BYTES};
use shadewright_spirv::{
    AccessQualifier, BuiltIn, Class, Decoder, Decoration, FPEncoding, Id, IdMap, Instruction, Module, Op, StorageClass,
    string_bytes,
};

use crate::IS_NAME_BYTE;
use crate::number::{UINT, decimal_length, push_decimal, push_formatted, push_number};

/// A range of `Names::text`. If it is empty, the id has no name yet, and is printed as its number.
#[derive(Clone, Copy, Default, PartialEq)]
struct Name {
    start: u32,
    end: u32,
}

impl Name {
    fn within(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..self.end as usize]
    }
}

/// A name that is in use.
struct Taken {
    name: Name,
    /// The suffix to try first when the name is wanted again.
    next_suffix: u32,
}

pub struct Names {
    text: Vec<u8>,
    by_id: IdMap<Name>,
    taken: HashTable<Taken>,
    /// Whether a debug name is all digits, and so may collide with an id's number.
    has_numeric_name: bool,
}

impl Names {
    /// Names what it can: a malformed instruction only leaves its result numbered. Unless `is_friendly`, all are.
    pub fn new(module: &Module, decoder: &mut Decoder, is_friendly: bool) -> Self {
        let mut names = Names {
            text: Vec::with_capacity(module.words().len() * 2),
            by_id: IdMap::for_module(module),
            taken: HashTable::with_capacity(if is_friendly { module.words().len() / 18 } else { 0 }),
            has_numeric_name: false,
        };
        let mut name = Vec::new();
        for instruction in module.instructions() {
            // An unknown set is reported where the listing reaches it.
            let _ = decoder.observe_lazily(instruction, module.words());
            let (op, Some(row)) = (instruction.op(), instruction.op().row()) else { continue };
            let id = match op {
                _ if row.has_result() => instruction.word(1 + usize::from(row.has_result_type())),
                Op::Name | Op::Decorate => instruction.word(1),
                _ => continue,
            };
            if id == 0 || names.by_id.get(id) != Name::default() {
                continue;
            }
            if is_friendly
                && (!row.has_result() || matches!(row.class(), Class::TypeDeclaration | Class::ConstantCreation))
            {
                name.clear();
                names.suggest(instruction, decoder, &mut name);
                // A type's name holds those of its parts, so without a limit names could double at each level.
                if !name.is_empty() && (!row.has_result() || name.len() <= DERIVED_NAME_BYTES.most) {
                    names.save(id, &mut name);
                    continue;
                }
            }
            if row.has_result() {
                names.number(id);
            }
        }
        names
    }

    /// Appends the name of `id`, without `%`.
    #[inline(always)]
    pub fn push(&self, out: &mut Vec<u8>, id: Id) {
        match self.by_id.get(id).within(&self.text) {
            [] => push_decimal(out, id),
            name => out.extend_from_slice(name),
        }
    }

    /// The length of what [`Self::push`] appends.
    pub fn length(&self, id: Id) -> usize {
        match self.by_id.get(id).within(&self.text) {
            [] => decimal_length(id),
            name => name.len(),
        }
    }

    /// Spelling a number once is cheaper than at each use.
    #[inline(always)]
    fn number(&mut self, id: Id) {
        if self.has_numeric_name {
            self.save(id, &mut id.to_string().into_bytes());
        } else if self.text.len() <= NAME_BYTES.most {
            let start = self.text.len() as u32;
            push_decimal(&mut self.text, id);
            self.by_id.set(id, Name { start, end: self.text.len() as u32 });
        }
    }

    /// Gives `id` this name, made unique.
    #[inline(never)]
    fn save(&mut self, id: Id, name: &mut Vec<u8>) {
        if self.text.len() > NAME_BYTES.most {
            return;
        }
        if name[0].is_ascii_digit()
            && let Some(number) = str::from_utf8(name).ok().and_then(|digits| digits.parse().ok())
        {
            self.has_numeric_name = true;
            if self.by_id.get(number).within(&self.text) == name {
                self.claim(number, name);
            }
        }
        let Some(&mut mut suffix) = self.claim(id, name) else { return };
        let length = name.len();
        loop {
            name.truncate(length);
            name.push(b'_');
            push_decimal(name, suffix);
            suffix += 1;
            if self.claim(id, name).is_none() {
                break;
            }
        }
        *self.claim(id, &name[..length]).expect("it was taken above") = suffix;
    }

    /// Gives `id` the name if it is free. If it is taken, returns the next suffix to try with it.
    fn claim(&mut self, id: Id, name: &[u8]) -> Option<&mut u32> {
        let text = |taken: &Taken| taken.name.within(&self.text);
        let hash = |name: &[u8]| FxBuildHasher.hash_one(name);
        match self.taken.entry(hash(name), |entry| text(entry) == name, |entry| hash(text(entry))) {
            Entry::Occupied(taken) => Some(&mut taken.into_mut().next_suffix),
            Entry::Vacant(free) => {
                let range = Name { start: self.text.len() as u32, end: (self.text.len() + name.len()) as u32 };
                free.insert(Taken { name: range, next_suffix: 0 });
                self.text.extend_from_slice(name);
                self.by_id.set(id, range);
                None
            }
        }
    }

    /// Writes the legal name that `instruction` suggests for the id that it defines or describes, if any.
    #[inline(never)]
    fn suggest(&self, instruction: Instruction, decoder: &Decoder, out: &mut Vec<u8>) {
        let word = |index| instruction.word(index);
        let mut compose = |prefix: std::fmt::Arguments, parts: &[Id]| {
            push_formatted(out, prefix);
            for (index, &part) in parts.iter().enumerate() {
                out.extend((index > 0).then_some(b'_'));
                self.push(out, part);
            }
        };
        match instruction.op() {
            Op::Name => push_legal(
                out,
                Some(string_bytes(instruction.words_from(2))).filter(|name| !name.is_empty()).unwrap_or(b"_"),
            ),
            Op::Decorate if Decoration(word(2)) == Decoration::BuiltIn => push_built_in(out, BuiltIn(word(3))),
            Op::TypeVoid => out.extend(b"void"),
            Op::TypeBool => out.extend(b"bool"),
            Op::ConstantTrue => out.extend(b"true"),
            Op::ConstantFalse => out.extend(b"false"),
            Op::TypeInt => push_integer_type(out, word(2), word(3) != 0),
            Op::TypeFloat => push_float_type(out, word(2), instruction.get(3).map(FPEncoding)),
            Op::TypeVector => compose(format_args!("v{}", word(3)), &[word(2)]),
            Op::TypeMatrix => compose(format_args!("mat{}", word(3)), &[word(2)]),
            Op::TypeArray => compose(format_args!("_arr_"), &[word(2), word(3)]),
            Op::TypeRuntimeArray => compose(format_args!("_runtimearr_"), &[word(2)]),
            Op::TypeNodePayloadArrayAMDX => compose(format_args!("_payloadarr_"), &[word(2)]),
            Op::TypePointer => compose(format_args!("_ptr_{}_", StorageClass(word(2))), &[word(3)]),
            Op::TypeUntypedPointerKHR => compose(format_args!("_ptr_{}", StorageClass(word(2))), &[]),
            Op::TypePipe => compose(format_args!("Pipe{}", AccessQualifier(word(2))), &[]),
            Op::TypeStruct => compose(format_args!("_struct_{}", word(1)), &[]),
            Op::TypeOpaque => push_legal(out, &[b"Opaque_", string_bytes(instruction.words_from(2))].concat()),
            op @ (Op::TypeEvent
            | Op::TypeDeviceEvent
            | Op::TypeReserveId
            | Op::TypeQueue
            | Op::TypePipeStorage
            | Op::TypeNamedBarrier) => {
                out.extend(&op.name().as_bytes()["OpType".len()..]);
            }
            Op::Constant => {
                let Some(ty) = decoder.literal_type(instruction) else { return };
                self.push(out, word(1));
                out.push(b'_');
                let start = out.len();
                push_number(out, instruction.words_from(3), ty);
                // Most constants are words without a sign.
                if ty != UINT || instruction.words().len() != 4 {
                    out[start..].iter_mut().for_each(|byte| *byte = if *byte == b'-' { b'n' } else { legal(*byte) });
                }
            }
            _ => {}
        }
    }
}

fn legal(byte: u8) -> u8 {
    if IS_NAME_BYTE[usize::from(byte)] { byte } else { b'_' }
}

fn push_legal(out: &mut Vec<u8>, name: &[u8]) {
    out.extend(name.iter().copied().map(legal));
}

fn push_integer_type(out: &mut Vec<u8>, width: u32, signed: bool) {
    let root = match width {
        8 => "char",
        16 => "short",
        32 => "int",
        64 => "long",
        _ => return push_formatted(out, format_args!("{}{width}", if signed { 'i' } else { 'u' })),
    };
    out.extend((!signed).then_some(b'u').into_iter().chain(root.bytes()));
}

fn push_float_type(out: &mut Vec<u8>, width: u32, encoding: Option<FPEncoding>) {
    let name = match (encoding, width) {
        (Some(FPEncoding::BFloat16KHR), _) => "bfloat16",
        (Some(FPEncoding::Float8E4M3EXT), _) => "fp8e4m3",
        (Some(FPEncoding::Float8E5M2EXT), _) => "fp8e5m2",
        (Some(FPEncoding::Float6E2M3EXT), _) => "fp6e2m3",
        (Some(FPEncoding::Float6E3M2EXT), _) => "fp6e3m2",
        (Some(FPEncoding::Float4E2M1EXT), _) => "fp4e2m1",
        (Some(FPEncoding::Float8UnsignedE8M0EXT), _) => "fp8e8m0",
        (Some(FPEncoding::MXInt8EXT), _) => "mxint8",
        (_, 16) => "half",
        (_, 32) => "float",
        (_, 64) => "double",
        _ => return push_formatted(out, format_args!("fp{width}")),
    };
    out.extend(name.bytes());
}

/// GLSL's name for the first built-ins of graphics and compute, and the plain name for those of kernels.
fn push_built_in(out: &mut Vec<u8>, built_in: BuiltIn) {
    let name = built_in.name();
    let name = if name.is_empty() {
        return;
    } else if built_in <= BuiltIn::LocalInvocationIndex
        || matches!(built_in, BuiltIn::VertexIndex | BuiltIn::InstanceIndex | BuiltIn::BaseInstance)
    {
        format!("gl_{}", name.replace("Id", "ID").replace("Workgroup", "WorkGroup"))
    } else if built_in <= BuiltIn::SubgroupLocalInvocationId {
        name.to_owned()
    } else if matches!(
        built_in,
        BuiltIn::SubgroupEqMask
            | BuiltIn::SubgroupGeMask
            | BuiltIn::SubgroupGtMask
            | BuiltIn::SubgroupLeMask
            | BuiltIn::SubgroupLtMask
    ) {
        format!("{name}KHR")
    } else {
        return;
    };
    out.extend(name.bytes());
}
