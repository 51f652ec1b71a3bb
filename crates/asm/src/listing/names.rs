//! Friendly names for ids, as spirv-dis derives them from debug names, built-ins, types and constants.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use shadewright_spirv::{
    AccessQualifier, BuiltIn, Decoder, Decoration, FPEncoding, Id, IdMap, Instruction, Module, Op, StorageClass,
    string_bytes,
};

use crate::number::{push_decimal, push_formatted, push_number, push_prefix};

/// A type's name holds those of its parts, so without a limit names could double at each level.
const LONGEST_DERIVED_NAME: usize = 4096;

/// Past this, ids are printed as numbers, and offsets into the text still fit in 32 bits.
const MOST_TEXT: usize = 1 << 30;

/// A range of `Names::text`, which is empty if the id has no name yet.
#[derive(Clone, Copy, Default, PartialEq)]
struct Name(u32, u32);

/// A name up to this long is copied as one block, so the text ends with that much padding.
const BLOCK: usize = 32;

#[derive(Default)]
pub struct Names {
    text: Vec<u8>,
    by_id: IdMap<Name>,
    /// Each name in use, with the next suffix to try when it is wanted again.
    taken: HashTable<(Name, u32)>,
    /// Whether a debug name is all digits, and so may collide with an id's number.
    has_numeric_name: bool,
}

impl Names {
    /// Names what it can: a malformed instruction only leaves its result numbered.
    pub fn new(module: &Module, decoder: &mut Decoder) -> Self {
        let mut names = Names {
            text: Vec::with_capacity(module.words().len() * 2),
            by_id: IdMap::for_module(module),
            taken: HashTable::with_capacity(256),
            ..Names::default()
        };
        let mut name = Vec::new();
        for instruction in module.instructions() {
            let _ = decoder.observe_lazily(instruction, module.words());
            let op = instruction.op();
            if op > Op::Function && op != Op::Decorate && !op.is_type() {
                instruction
                    .result()
                    .filter(|&id| names.by_id.get(id) == Name::default())
                    .into_iter()
                    .for_each(|id| names.number(id));
                continue;
            }
            let (id, source) = match op {
                Op::Name | Op::Decorate => (instruction.word(1), None),
                _ => (instruction.result().unwrap_or(0), Some(instruction)),
            };
            if id == 0 || names.by_id.get(id) != Name::default() {
                continue;
            }
            name.clear();
            names.suggest(instruction, decoder, &mut name);
            if source.is_some() && (name.is_empty() || name.len() > LONGEST_DERIVED_NAME) {
                names.number(id);
            } else if !name.is_empty() {
                names.save(id, &mut name);
            }
        }
        names.text.extend([0; BLOCK]);
        names
    }

    /// Appends the name of `id`, without `%`.
    #[inline(always)]
    pub fn push(&self, out: &mut Vec<u8>, id: Id) {
        match self.by_id.get(id) {
            Name(start, end) if start == end => push_decimal(out, id),
            Name(start, end) => match self.text[start as usize..].first_chunk::<BLOCK>() {
                Some(chunk) if end - start <= BLOCK as u32 => push_prefix(out, chunk, (end - start) as usize),
                _ => out.extend_from_slice(text_of(&self.text, Name(start, end))),
            },
        }
    }

    #[inline]
    pub fn length(&self, id: Id) -> usize {
        match self.by_id.get(id) {
            Name(start, end) if start == end => id.checked_ilog10().unwrap_or(0) as usize + 1,
            Name(start, end) => (end - start) as usize,
        }
    }

    #[inline]
    fn number(&mut self, id: Id) {
        if self.has_numeric_name || self.text.len() > MOST_TEXT {
            self.save(id, &mut id.to_string().into_bytes());
        } else {
            let start = self.text.len() as u32;
            push_decimal(&mut self.text, id);
            self.by_id.set(id, Name(start, self.text.len() as u32));
        }
    }

    /// Gives `id` this name, made legal and unique.
    fn save(&mut self, id: Id, name: &mut Vec<u8>) {
        name.iter_mut().filter(|byte| !byte.is_ascii_alphanumeric()).for_each(|byte| *byte = b'_');
        if name[0].is_ascii_digit()
            && let Some(number) = str::from_utf8(name).ok().and_then(|digits| digits.parse().ok())
        {
            self.has_numeric_name = true;
            if text_of(&self.text, self.by_id.get(number)) == name && self.next_suffix(name).is_none() {
                self.insert(number, name);
            }
        }
        let length = name.len();
        if let Some(mut suffix) = self.next_suffix(name).copied() {
            while self.next_suffix(name).is_some() {
                name.truncate(length);
                name.push(b'_');
                push_decimal(name, suffix);
                suffix += 1;
            }
            *self.next_suffix(&name[..length]).expect("it was found above") = suffix;
        }
        self.insert(id, name);
    }

    fn next_suffix(&mut self, name: &[u8]) -> Option<&mut u32> {
        let entry = self.taken.find_mut(FxBuildHasher.hash_one(name), |entry| text_of(&self.text, entry.0) == name);
        entry.map(|entry| &mut entry.1)
    }

    fn insert(&mut self, id: Id, name: &[u8]) {
        if self.text.len() > MOST_TEXT {
            return self.by_id.set(id, Name::default());
        }
        let range = Name(self.text.len() as u32, (self.text.len() + name.len()) as u32);
        self.text.extend_from_slice(name);
        let rehash = |entry: &(Name, u32)| FxBuildHasher.hash_one(text_of(&self.text, entry.0));
        self.taken.insert_unique(FxBuildHasher.hash_one(name), (range, 0), rehash);
        self.by_id.set(id, range);
    }

    /// Writes the name that `instruction` suggests for the id that it defines or describes, if any.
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
            Op::Name => out
                .extend(Some(string_bytes(instruction.words_from(2))).filter(|name| !name.is_empty()).unwrap_or(b"_")),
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
            Op::TypeOpaque => out.extend(b"Opaque_".iter().chain(string_bytes(instruction.words_from(2)))),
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
                push_number(out, instruction.words_from(3), ty);
                out.iter_mut().filter(|byte| **byte == b'-').for_each(|byte| *byte = b'n');
            }
            _ => {}
        }
    }
}

#[inline]
fn text_of(text: &[u8], name: Name) -> &[u8] {
    &text[name.0 as usize..name.1 as usize]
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
    } else if (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&built_in) {
        format!("{name}KHR")
    } else {
        return;
    };
    out.extend(name.bytes());
}
