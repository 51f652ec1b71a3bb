//! The decorations of a variable or of a member, gathered into named fields.

use std::borrow::Cow;

use shadewright_spirv::{BuiltIn, Decoration, unpack_string};

use crate::{Id, Marks, Module, Type, TypeId};

bitflags::bitflags! {
    /// The decorations that take no parameter, under their names in SPIR-V.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u32 {
        /// Not interpolated.
        const FLAT = 1;
        /// Interpolated in screen space.
        const NO_PERSPECTIVE = 1 << 1;
        /// Interpolated at a point that the primitive covers.
        const CENTROID = 1 << 2;
        /// Interpolated at each sample.
        const SAMPLE = 1 << 3;
        /// One for a tessellation patch, not one for each vertex.
        const PATCH = 1 << 4;
        /// One for each primitive of a mesh.
        const PER_PRIMITIVE = 1 << 5;
        /// A fragment's input as it is at each vertex.
        const PER_VERTEX = 1 << 6;
        /// Computed alike in every shader that has the same expressions.
        const INVARIANT = 1 << 7;
        /// Only read.
        const NON_WRITABLE = 1 << 8;
        /// Only written.
        const NON_READABLE = 1 << 9;
        /// Other invocations see its writes.
        const COHERENT = 1 << 10;
        /// May change at any time.
        const VOLATILE = 1 << 11;
        /// No other variable reaches its memory.
        const RESTRICT = 1 << 12;
        /// Another variable may reach its memory.
        const ALIASED = 1 << 13;
        /// Its matrices are stored by rows.
        const ROW_MAJOR = 1 << 14;
        /// Half precision is enough.
        const RELAXED_PRECISION = 1 << 15;
        /// A fragment's input that is read at each vertex, through AMD's function.
        const EXPLICIT_INTERPOLATION = 1 << 16;
    }
}

const QUALIFIERS: [(Decoration, Qualifiers); 17] = [
    (Decoration::Flat, Qualifiers::FLAT),
    (Decoration::NoPerspective, Qualifiers::NO_PERSPECTIVE),
    (Decoration::Centroid, Qualifiers::CENTROID),
    (Decoration::Sample, Qualifiers::SAMPLE),
    (Decoration::Patch, Qualifiers::PATCH),
    (Decoration::PerPrimitiveEXT, Qualifiers::PER_PRIMITIVE),
    (Decoration::PerVertexKHR, Qualifiers::PER_VERTEX),
    (Decoration::Invariant, Qualifiers::INVARIANT),
    (Decoration::NonWritable, Qualifiers::NON_WRITABLE),
    (Decoration::NonReadable, Qualifiers::NON_READABLE),
    (Decoration::Coherent, Qualifiers::COHERENT),
    (Decoration::Volatile, Qualifiers::VOLATILE),
    (Decoration::Restrict, Qualifiers::RESTRICT),
    (Decoration::Aliased, Qualifiers::ALIASED),
    (Decoration::RowMajor, Qualifiers::ROW_MAJOR),
    (Decoration::RelaxedPrecision, Qualifiers::RELAXED_PRECISION),
    (Decoration::ExplicitInterpAMD, Qualifiers::EXPLICIT_INTERPOLATION),
];

impl Qualifiers {
    /// The decorations that these stand for.
    pub fn decorations(self) -> impl Iterator<Item = Decoration> {
        QUALIFIERS.into_iter().filter(move |&(_, flag)| self.contains(flag)).map(|(decoration, _)| decoration)
    }
}

/// What a host or another stage needs to know of a variable or a member. A field is `None` without its decoration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decorations {
    /// Those without a parameter.
    pub qualifiers: Qualifiers,
    /// `DescriptorSet`.
    pub set: Option<u32>,
    /// `Binding`.
    pub binding: Option<u32>,
    /// `Location`.
    pub location: Option<u32>,
    /// `Component`: where in its location it starts.
    pub component: Option<u32>,
    /// `Index`: which source of blending a fragment's output is.
    pub index: Option<u32>,
    /// `InputAttachmentIndex`.
    pub input_attachment: Option<u32>,
    /// `BuiltIn`.
    pub built_in: Option<BuiltIn>,
    /// `Offset`, in bytes: within a structure, or within a buffer of transform feedback.
    pub offset: Option<u32>,
    /// `MatrixStride`, in bytes.
    pub matrix_stride: Option<u32>,
}

impl Decorations {
    /// Whether it has all of these qualifiers.
    pub fn has(&self, qualifiers: Qualifiers) -> bool {
        self.qualifiers.contains(qualifiers)
    }

    fn add(&mut self, decoration: Decoration, parameter: Option<u32>) {
        match decoration {
            Decoration::DescriptorSet => self.set = parameter,
            Decoration::Binding => self.binding = parameter,
            Decoration::Location => self.location = parameter,
            Decoration::Component => self.component = parameter,
            Decoration::Index => self.index = parameter,
            Decoration::InputAttachmentIndex => self.input_attachment = parameter,
            Decoration::BuiltIn => self.built_in = parameter.map(BuiltIn),
            Decoration::Offset => self.offset = parameter,
            Decoration::MatrixStride => self.matrix_stride = parameter,
            _ => self
                .qualifiers
                .extend(QUALIFIERS.iter().filter(|&&(known, _)| known == decoration).map(|&(_, flag)| flag)),
        }
    }
}

/// A member of a structure.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    /// Empty if the module gives it none.
    pub name: Cow<'a, str>,
    /// Its type.
    pub ty: TypeId,
    /// Its layout, or its place in an interface.
    pub decorations: Decorations,
}

impl Module {
    /// The decorations of `id` itself.
    pub fn decorations(&self, id: Id) -> Decorations {
        let mut decorations = Decorations::default();
        decorations.qualifiers.set(Qualifiers::RELAXED_PRECISION, self[id].marks.contains(Marks::RELAXED_PRECISION));
        for item in self.annotations(id).filter(|item| item.member().is_none()) {
            if let Some(decoration) = item.decoration() {
                decorations.add(decoration, item.parameters().first().copied());
            }
        }
        decorations
    }

    /// The members of `ty`, or none if it is no structure. This takes time in proportion to their number.
    pub fn members(&self, ty: TypeId) -> Vec<Member<'_>> {
        let Type::Struct { members } = self.ty(ty) else { return Vec::new() };
        let blank = |&ty: &TypeId| Member {
            name: Cow::Borrowed(""),
            ty: self.resolve(ty.into()).as_type(),
            decorations: Decorations::default(),
        };
        let mut members: Vec<Member> = members.iter().map(blank).collect();
        for item in self.annotations(ty) {
            let Some(member) = item.member().and_then(|index| members.get_mut(index as usize)) else { continue };
            match item.decoration() {
                Some(decoration) => member.decorations.add(decoration, item.parameters().first().copied()),
                None if member.name.is_empty() => member.name = unpack_string(item.parameters()),
                None => {}
            }
        }
        members
    }
}
