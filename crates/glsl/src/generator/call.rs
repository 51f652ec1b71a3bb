//! One instance of a row of the table: the types that its patterns stand for.

use fastrand::Rng;
use shadewright_eval::{Scalar, Shape};
use shadewright_spirv::{Class, Dim, Op};

use crate::tables::Keyword;
use crate::tables::{Component, Form, Instruction, Needs, Overload, Pattern, Role, SCALARS, Special, Word};
use crate::types::{Image, ImageClass, ImageShape, Type};
use crate::{Client, Stage};

pub struct Call {
    pub name: &'static str,
    pub row: &'static Overload,
    /// How many arguments are given.
    pub count: usize,
    /// What `T` stands for.
    scalar: Scalar,
    /// The size of its vectors, and the columns of its matrices.
    rows: u8,
    columns: u8,
    pub image: Option<Image>,
}

impl Call {
    /// Draws until the choices make a call that exists.
    pub fn draw(name: &'static str, row: &'static Overload, random: &mut Rng) -> Self {
        let has = |wanted: &[Form]| {
            row.parameters().iter().any(|it| matches!(it.pattern, Pattern::Numeric(_, form) if wanted.contains(&form)))
        };
        let images = images_of(row);
        let is_member = |scalar: &Scalar| row.set & 1 << *scalar as u32 != 0;
        let scalars: Vec<_> = SCALARS.into_iter().filter(|it| images.is_empty() && is_member(it)).collect();
        let mut candidates = std::iter::repeat_with(|| {
            let rows = random.u8(1 + u8::from(has(&[Form::Vec, Form::Mat, Form::Square]))..=4);
            let image = random.choice(&images).copied();
            let count = super::irregular::count(name, row)
                .unwrap_or_else(|| random.usize(row.required.into()..=row.parameters().len()));
            let scalar = random.choice(&scalars).copied().or(image.map(|it| it.texel)).unwrap_or(Scalar::F32);
            let columns = if has(&[Form::Square]) { rows } else { random.u8(2..=4) };
            Self { name, row, count, scalar, rows, columns, image }
        });
        candidates
            .by_ref()
            .take(10_000)
            .find(Self::exists)
            .unwrap_or_else(|| panic!("`{name}` has a row that no call fits"))
    }

    fn exists(&self) -> bool {
        let lacks_type = |pattern| pattern == Pattern::Role(Role::ProjP4) && self.ty(pattern).is_none();
        !self.row.parameters().iter().any(|it| lacks_type(it.pattern))
            && (self.op() != Op::Nop || self.row.special != Special::Atomic)
            && super::irregular::allows(self)
    }

    pub fn scalar(&self) -> Scalar {
        self.scalar
    }

    pub fn size(&self) -> u8 {
        self.rows
    }

    pub fn op(&self) -> Op {
        if let Instruction::Core(op) = self.row.instruction(Some(self.scalar)) { op } else { Op::ExtInst }
    }

    /// The type that a pattern stands for, if a [`Type`] can say so by itself.
    pub fn ty(&self, pattern: Pattern) -> Option<Type> {
        let Pattern::Numeric(component, form) = pattern else {
            return match pattern {
                Pattern::Exact(ty) => Some(ty),
                Pattern::Image(_) => self.image.map(Type::Image),
                Pattern::Role(Role::DP) if Role::DP.is_half_in(self.row) => {
                    Some(Type::vector(Scalar::F16, self.image?.shape.rank()))
                }
                Pattern::Role(role) if role.is_half_in(self.row) => Some(Type::scalar(Scalar::F16)),
                Pattern::Role(role) => role.numeric_type(self.image?),
                _ => None,
            };
        };
        let scalar = component.scalar(self.scalar);
        Some(match form {
            Form::Size(5..) | Form::Long => return None,
            Form::Size(size) => Type::vector(scalar, size),
            Form::Gen | Form::Vec => Type::vector(scalar, self.rows),
            Form::Row => Type::vector(scalar, self.columns),
            Form::Mat | Form::Square => Type::Numeric(Shape::matrix(scalar, self.columns, self.rows)),
            Form::Transposed => Type::Numeric(Shape::matrix(scalar, self.rows, self.columns)),
        })
    }

    fn types(&self) -> impl Iterator<Item = Option<Type>> {
        self.row.parameters().iter().map(|it| it.pattern).chain([self.row.result]).map(|it| self.ty(it))
    }

    pub fn client(&self) -> Client {
        let is_opengl =
            |ty| matches!(ty, Some(Type::Image(it)) if it.shape.dim() == Dim::Rect) || ty == Some(Type::AtomicUint);
        let is_for_counters = self.row.gate.row().semantics == Needs::Relaxed;
        if is_for_counters || self.types().any(is_opengl) { Client::OpenGl } else { Client::Vulkan }
    }

    /// Whether ESSL 3.20 has the function and all of its types, without an extension.
    pub fn is_in_essl(&self) -> bool {
        let is_common = |ty: Option<Type>| match ty {
            Some(Type::Numeric(shape)) => shape.scalar.width() == 32 || shape.scalar == Scalar::Bool,
            Some(ty @ Type::Image(_)) => keyword_of(ty).is_some_and(|gate| gate.row().exists_in_essl(320)),
            other => other == Some(Type::Void),
        };
        let has_shadow_offset = self.image.is_some_and(|it| it.shape == ImageShape::D2ArrayShadow);
        self.row.gate.row().exists_in_essl(320)
            && self.client() == Client::Vulkan
            && self.types().all(is_common)
            && !has_shadow_offset
    }

    pub fn needs_derivatives(&self) -> bool {
        let has = |role| self.row.position(role).is_some();
        self.op().class() == Class::Derivative
            || self.op() == Op::ImageQueryLod
            || has(Role::Bias)
            || has(Role::Clamp) && !has(Role::DP)
    }

    pub fn fits(&self, stage: Stage) -> bool {
        let is_for = |gate: crate::tables::Gate| gate.row().stages & 1 << stage as u16 != 0;
        is_for(self.row.gate)
            && self.types().flatten().filter_map(keyword_of).all(is_for)
            && (stage == Stage::Compute
                || !matches!(self.op(), Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT))
            && (self.client() == Client::Vulkan || stage <= Stage::Compute)
            && (stage == Stage::Fragment || stage.has_workgroups() || !self.needs_derivatives())
    }
}

/// Where the keyword of a type exists.
fn keyword_of(ty: Type) -> Option<crate::tables::Gate> {
    Word::all().iter().filter_map(|word| word.keyword).find(|row| row.meaning == Keyword::Type(ty)).map(|row| row.gate)
}

/// The kinds of image that a row takes, and that SPIR-V has.
fn images_of(row: &Overload) -> Vec<Image> {
    let Some(Pattern::Image(class)) = row.parameters().first().map(|it| it.pattern) else { return Vec::new() };
    let is_half =
        |pattern| matches!(pattern, Pattern::Role(Role::HalfP | Role::HalfProjP) | Pattern::Numeric(Component::Row, _));
    let takes_halves = row.parameters().iter().any(|it| is_half(it.pattern));
    let fits = |image: &Image| {
        (image.class == class || (class, image.class) == (ImageClass::Texture, ImageClass::Sampler))
            && row.set & 1 << image.shape as u32 != 0
            && !matches!(image.shape, ImageShape::External | ImageShape::Yuv)
            && (image.class != ImageClass::Texture || image.shape.dim() != Dim::Rect)
            && (image.texel == Scalar::F16) == takes_halves
    };
    let meanings = Word::all().iter().filter_map(|word| Some(word.keyword?.meaning));
    meanings
        .filter_map(|it| if let Keyword::Type(Type::Image(image)) = it { Some(image) } else { None })
        .filter(fits)
        .collect()
}
