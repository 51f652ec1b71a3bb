//! Memory that is declared as an array of plain words, with the layout in the code that reads it.
//!
//! A `buffer` has no one type, so it is always words. So is an array in a uniform buffer whose stride Vulkan does not
//! allow: see [`uniform`](super::uniform).

use shadewright_builder::{Member, Operator, Place};
use shadewright_eval::Scalar;
use shadewright_spirv::GlslStd450;

use super::*;

/// The size of a word, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Unit {
    U16 = 2,
    U32 = 4,
    Vec4U32 = 16,
}

#[derive(Clone, Copy)]
pub(super) struct Raw {
    pub unit: Unit,
    /// The byte offset is the sum of these two.
    pub start: Id,
    further: u32,
    /// How many bytes there are from `start` on. It matters only to a buffer or a runtime-sized array.
    pub size: Id,
    /// Of a vector, where each component is.
    lanes: Swizzle,
}

fn in_order() -> Swizzle {
    Swizzle::new(0..4)
}

impl Raw {
    pub fn new(unit: Unit, start: Id, size: Id) -> Self {
        Self { unit, start, further: 0, size, lanes: in_order() }
    }

    pub fn since_start(self) -> u32 {
        self.further
    }

    pub fn swizzle(&mut self, swizzle: Swizzle) {
        self.lanes = Swizzle::new(swizzle.components(4).map(|component| self.lanes.get(component)));
    }

    pub fn part(&mut self, types: &Types, of: Type, index: u32) {
        let index = if of.is_vector() { self.lanes.get(index) } else { index };
        self.lanes = in_order();
        self.further += match types.elements(of) {
            Some((element, _)) => index * types.facts(element).stride() as u32,
            None => types.members(of)[index as usize].offset,
        };
    }
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn raw_unit(&self, space: Space, ty: Type) -> Option<Unit> {
        let holds = self.types.facts(ty).contents;
        match space {
            Space::Uniform => holds.intersects(Contents::BUFFER | Contents::RUNTIME_SIZE).then_some(Unit::Vec4U32),
            _ if !holds.contains(Contents::BUFFER) => None,
            _ => Some(if self.module.has_narrow_views { Unit::U16 } else { Unit::U32 }),
        }
    }

    /// The size of a variable in bytes, unless the host decides it.
    fn declared_size(&mut self, ty: Type) -> Option<Id> {
        match self.types.kind(ty) {
            Kind::Buffer(count) => self.count(count),
            _ => Some(self.b.uint(self.types.facts(ty).size as u32)),
        }
    }

    pub(super) fn raw_type(&mut self, space: Space, ty: Type, unit: Unit) -> Id {
        let word = match unit {
            Unit::U16 => self.b.scalar(Scalar::U16),
            Unit::U32 => self.ty(Type::U32),
            Unit::Vec4U32 => self.ty(Type::U32.vector(4)),
        };
        // A uniform block must have a size, and only a parameter's type can lack one.
        let size = self.declared_size(ty).or_else(|| (space != Space::Storage).then(|| self.b.uint(unit as u32)));
        let length = size.map(|size| match self.b.constant_bits(size) {
            Some(bytes) => self.b.uint(bytes.div_ceil(unit as u64) as u32),
            None => {
                let (uint, unit) = (self.ty(Type::U32), self.b.uint(unit as u32));
                self.b.spec_op(Op::UDiv, uint, &[size, unit])
            }
        });
        let words = self.b.array(word, length, space.is_host_shared().then_some(unit as u32));
        if space.is_host_shared() {
            let (block, _) = self.wrapper(&[Member { ty: words, offset: Some(0), matrix: None }]);
            block
        } else {
            words
        }
    }

    pub(super) fn raw_root(&mut self, place: Place, unit: Unit, ty: Type) -> View {
        let size = self.declared_size(ty).unwrap_or_else(|| {
            let (uint, unit) = (self.ty(Type::U32), self.b.uint(unit as u32));
            let is_runtime = self.b.opcode(place.ty()) == Op::TypeRuntimeArray;
            let words =
                if is_runtime { self.b.array_length(&place, uint) } else { self.b.type_operands(place.ty())[1] };
            self.arithmetic(Operator::Multiply, words, unit)
        });
        View::of_words(place, Raw::new(unit, self.b.uint(0), size))
    }

    pub(super) fn unsigned(&mut self, value: Id) -> Id {
        self.b.convert(value, Scalar::U32)
    }

    fn with_number(&mut self, operator: Operator, value: Id, number: u32) -> Id {
        let number = self.b.uint(number);
        self.arithmetic(operator, value, number)
    }

    pub(super) fn raw_element(&mut self, raw: &mut Raw, of: Type, index: Id) {
        let (element, _) = self.types.elements(of).expect("checked");
        let mut index = self.unsigned(index);
        let lanes = std::mem::replace(&mut raw.lanes, in_order());
        if lanes != in_order() {
            let table = lanes.components(4).map(|lane| self.b.uint(lane)).collect::<Vec<_>>();
            let table = self.composite(Type::U32.vector(4), &table);
            index = self.op(Op::VectorExtractDynamic, Type::U32, &[table, index]);
        }
        let offset = self.with_number(Operator::Multiply, index, self.types.facts(element).stride() as u32);
        raw.start = self.arithmetic(Operator::Add, raw.start, offset);
    }

    /// The same memory, with all of its offset in `start`.
    pub(super) fn rebased(&mut self, raw: Raw) -> Raw {
        let start = self.with_number(Operator::Add, raw.start, raw.further);
        Raw::new(raw.unit, start, self.with_number(Operator::Subtract, raw.size, raw.further))
    }

    /// The word that holds the byte `further` bytes into a view, and that byte's offset.
    pub(super) fn word(&mut self, view: &View, further: u32) -> (Place, Id) {
        let (raw, mut word) = (view.raw.expect("raw memory"), view.place.clone());
        let offset = self.with_number(Operator::Add, raw.start, raw.further + further);
        let index = self.with_number(Operator::Divide, offset, raw.unit as u32);
        self.b.index(&mut word, index);
        (word, offset)
    }

    /// Narrows a place that holds a vector to the component at a byte offset.
    fn lane(&mut self, place: &mut Place, offset: Id, bytes: u32, lanes: u32) {
        let index = self.with_number(Operator::Divide, offset, bytes);
        let index = self.with_number(Operator::And, index, lanes - 1);
        self.b.index(place, index);
    }

    fn reinterpret(&mut self, value: Id, ty: Type) -> Id {
        if self.b.type_of(value) == self.ty(ty) { value } else { self.op(Op::Bitcast, ty, &[value]) }
    }

    /// A scalar, or a vector that is one word; `None` for what must be loaded part by part.
    pub(super) fn load_raw(&mut self, view: &View, ty: Type) -> Option<Id> {
        let raw = view.raw?;
        let is_narrow = ty.scalar() == Type::F16;
        let fills_word =
            raw.unit == Unit::Vec4U32 && ty.is_vector() && ty.rows() > 2 && !is_narrow && raw.lanes == in_order();
        if !ty.is_scalar() && !fills_word {
            return None;
        }
        let (mut word, offset) = self.word(view, 0);
        if fills_word {
            self.b.swizzle(&mut word, &[0, 1, 2, 3][..ty.rows() as usize]);
        } else if raw.unit == Unit::Vec4U32 {
            self.lane(&mut word, offset, 4, 4);
        }
        let mut bits = self.b.load(&word);
        if raw.unit == Unit::U16 && !is_narrow {
            let (high, _) = self.word(view, 2);
            let (pair, high) = (self.b.vector(Scalar::U16, 2), self.b.load(&high));
            bits = self.b.composite(pair, &[bits, high]);
        } else if raw.unit != Unit::U16 && is_narrow {
            let pair = self.reinterpret(bits, ty.vector(2));
            let mut half = self.b.value_place(pair);
            self.lane(&mut half, offset, 2, 2);
            bits = self.b.load(&half);
        }
        Some(self.reinterpret(bits, ty))
    }

    /// Memory that can be written has words no larger than the scalars in it.
    pub(super) fn store_raw(&mut self, view: &View, ty: Type, value: Id) {
        let (word, _) = self.word(view, 0);
        let bytes = self.types.facts(ty).size as u32;
        if view.raw.is_some_and(|raw| raw.unit as u32 == bytes) {
            let bits = if ty == Type::U32 { value } else { self.b.op(Op::Bitcast, word.ty(), &[value]) };
            return self.b.store(&word, bits);
        }
        let pair = self.b.vector(Scalar::U16, 2);
        let pair = self.b.op(Op::Bitcast, pair, &[value]);
        let (next_word, _) = self.word(view, 2);
        for (index, word) in (0..).zip([word, next_word]) {
            let half = self.b.extract(pair, index);
            self.b.store(&word, half);
        }
    }

    /// A pointer to a buffer, as the type that it has been converted to.
    pub(super) fn resize_buffer(&mut self, view: &mut View, ty: Type) {
        if let (Some(raw), Kind::Buffer(Count::Fixed(size))) = (&mut view.raw, self.types.kind(ty)) {
            raw.size = self.b.uint(size);
        }
    }

    /// `bufferView` or `bufferArrayView`. A view that would not fit is moved back until it does.
    #[inline(never)]
    pub(super) fn buffer_view(&mut self, ty: Type, arguments: &[ExprId]) -> View {
        let View { place, raw, .. } = self.view(arguments[0]);
        let (buffer, least) = (raw.expect("a buffer is raw memory"), self.types.least_size(ty) as u32);
        let mut start = self.value(arguments[1]);
        if self.options.robustness {
            let last = self.with_number(Operator::Subtract, buffer.size, least);
            start = self.min(start, last);
        }
        let start = self.unsigned(start);
        let start = self.with_number(Operator::And, start, !(self.types.facts(ty).align - 1));
        let mut size = self.arithmetic(Operator::Subtract, buffer.size, start);
        if let Some(&asked) = arguments.get(2) {
            let (uint, operands) = (self.ty(Type::U32), [self.value(asked), self.b.uint(least)]);
            let asked = self.b.glsl(GlslStd450::UMax, uint, &operands);
            size = self.min(asked, size);
        }
        View::of_words(place, Raw::new(buffer.unit, start, size))
    }
}
