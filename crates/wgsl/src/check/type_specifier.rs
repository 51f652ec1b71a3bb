//! Type specifiers (section 6), and which types each address space can hold.

use super::*;
use crate::resolve::Generator;
use crate::types::{MatrixUse, TexelFormat, Texture, TextureKind};
use crate::words::Word;

impl Checker<'_> {
    pub(super) fn type_specifier(&mut self, id: ExprId) -> Checked<Type> {
        let ty = match (self.symbol(id), self.meaning(id)) {
            (Symbol::Basic(ty), _) if ty.scalar() == Type::F16 => {
                self.needs(Extension::F16, self.span(id), "`f16`").map(|()| ty)?
            }
            (Symbol::Basic(ty), _) | (_, Some(Meaning::Type(ty))) => ty,
            (Symbol::Shape(shape), _) => {
                let [scalar] = self.template(id)?;
                let (allowed, wanted) =
                    if shape.is_matrix() { (family::FLOAT, "f32 or f16") } else { (family::ANY, "a scalar") };
                return Ok(shape.with_scalar(self.scalar_argument(scalar, allowed, wanted)?));
            }
            (Symbol::Generator(generator), _) => return self.generated_type(id, generator),
            (Symbol::Texture(kind), _) => return self.texture_type(id, kind),
            _ => return Err(self.misused(id, "a type")),
        };
        self.template(id).map(|[]| ty)
    }

    pub(super) fn scalar_argument(&mut self, id: ExprId, allowed: u8, wanted: &str) -> Checked<Type> {
        let ty = self.type_specifier(id)?;
        let fits = ty.is_scalar() && ty.is_in(allowed);
        self.expect_type(fits, self.span(id), "the component type", wanted, ty)?;
        Ok(ty)
    }

    /// A template list of `least` or `least + 1` items.
    fn template_with_option(&mut self, id: ExprId, least: usize) -> Checked<List<ExprId>> {
        let list = self.tree.template_list(id);
        let fits = (least..=least + 1).contains(&list.len());
        require!(
            self,
            fits,
            errors::template_arity(self.span(id), self.tree.spelling(id), &format!("{least} or {}", least + 1))
        );
        Ok(list)
    }

    fn generated_type(&mut self, id: ExprId, generator: Generator) -> Checked<Type> {
        let (tree, span) = (self.tree, self.span(id));
        let kind = match generator {
            Generator::Array => {
                let list = &tree[self.template_with_option(id, 1)?];
                let (element, count) =
                    (self.type_specifier(list[0]), self.count(list.get(1), "an array's element count"));
                return self.array_type(element?, count?, span);
            }
            Generator::Ptr => {
                let list = &tree[self.template_with_option(id, 2)?];
                let (space, ty) = (self.address_space(list[0])?, self.type_specifier(list[1])?);
                let access = self.access_mode(space, list.get(2).copied())?;
                self.storable(ty, space, access, self.span(list[1]))?;
                Kind::Pointer(space, ty, access)
            }
            Generator::Atomic => {
                let [inner] = self.template(id)?;
                let ty = self.type_specifier(inner)?;
                if ty == Type::U32.vector(2) {
                    self.needs(Extension::AtomicVec2uMinMax, span, "`atomic<vec2<u32>>`")?;
                } else {
                    self.scalar_argument(inner, family::INT32, "i32 or u32")?;
                }
                Kind::Atomic(ty)
            }
            Generator::Sampler | Generator::SamplerComparison => {
                self.template(id).map(|[]| Kind::Sampler { comparison: generator == Generator::SamplerComparison })?
            }
            Generator::BindingArray => {
                let [element, count] = self.template(id)?;
                let ty = self.type_specifier(element)?;
                let fits = matches!(self.types.kind(ty), Kind::Texture(_) | Kind::Sampler { .. });
                self.expect_type(fits, span, "the element", "a texture or a sampler", ty)?;
                Kind::BindingArray(ty, self.const_u32(count, 1, "the element count")?)
            }
            Generator::Buffer => Kind::Buffer(self.buffer_size(id)?),
            Generator::SubgroupMatrixLeft => return self.subgroup_matrix_type(id, MatrixUse::Left),
            Generator::SubgroupMatrixRight => return self.subgroup_matrix_type(id, MatrixUse::Right),
            Generator::SubgroupMatrixResult => return self.subgroup_matrix_type(id, MatrixUse::Result),
            Generator::I8 | Generator::U8 => return Err(self.report(errors::byte_type(span))),
        };
        Ok(self.types.intern(kind))
    }

    fn buffer_size(&mut self, id: ExprId) -> Checked<Count> {
        let list = &self.tree[self.template_with_option(id, 0)?];
        let size = self.count(list.first(), "a buffer's size")?;
        let (bytes, unit) = (self.length(size).unwrap_or(0), if self.is_enabled(Extension::F16) { 2 } else { 4 });
        require!(self, bytes % unit == 0, errors::not_a_multiple(self.span(id), "a buffer's size", unit as u64));
        self.has_narrow_views |= bytes % 4 != 0;
        Ok(size)
    }

    fn count(&mut self, id: Option<&ExprId>, what: &str) -> Checked<Count> {
        let Some(&id) = id else { return Ok(Count::Runtime) };
        let value = self.early_integer(id, Phase::Override, what)?.unwrap_or(1);
        require!(self, value > 0, errors::too_small(self.span(id), what, 1, value));
        Ok(match self.meaning(id) {
            _ if self.info(id).phase == Phase::Const => Count::Fixed(value as u32),
            Some(Meaning::Override(it)) => Count::Override(*self.override_counts.entry(it).or_insert(id)),
            _ => Count::Override(id),
        })
    }

    pub(super) fn array_type(&mut self, element: Type, count: Count, span: Span) -> Checked<Type> {
        let fits = !self.types.holds(element, Contents::NOT_PLAIN | Contents::NOT_CREATION_FIXED);
        let wanted = "a plain type whose size is fixed by const-expressions";
        self.expect_type(fits, span, "an array's element", wanted, element)?;
        let ty = self.types.intern(Kind::Array(element, count));
        self.within_type_limits(ty, span)
    }

    pub(super) fn within_type_limits(&mut self, ty: Type, span: Span) -> Checked<Type> {
        let facts = self.types.facts(ty);
        self.within(limits::TYPE_DEPTH, facts.depth.into(), span)?;
        self.within(limits::TYPE_BYTES, usize::try_from(facts.size).unwrap_or(usize::MAX), span).map(|()| ty)
    }

    fn texture_type(&mut self, id: ExprId, kind: TextureKind) -> Checked<Type> {
        let mut texture = Texture { kind, texel: Type::F32, format: None, access: Access::Read };
        if kind.is_sampled() {
            let [texel] = self.template(id)?;
            texture.texel = self.scalar_argument(texel, family::TEXEL, "f32, i32 or u32")?;
        } else if kind.is_storage() {
            let [format, access] = self.template(id)?;
            let format: TexelFormat = self.enumerant(format, "a texel format", |it| matches!(it, Symbol::Format(_)))?;
            (texture.format, texture.texel) = (Some(format), format.channel_type());
            texture.access = self.enumerant(access, "an access mode", |it| matches!(it, Symbol::Access(_)))?;
            let is_allowed = kind != TextureKind::TexelBuffer || texture.access != Access::Write;
            require!(self, is_allowed, errors::write_only(self.span(access), "a texel buffer"));
        } else {
            let [] = self.template(id)?;
        }
        Ok(self.types.intern(Kind::Texture(texture)))
    }

    /// A predeclared enumerant, unless a declaration hides it.
    fn enumerant<W: Word>(&mut self, id: ExprId, what: &str, is_one: fn(Symbol) -> bool) -> Checked<W> {
        let (symbol, name) = (self.symbol(id), self.tree.spelling(id));
        match W::from_name(name).filter(|_| is_one(symbol)) {
            Some(word) => self.template(id).map(|[]| word),
            None if symbol == Symbol::None && !name.is_empty() => {
                let names = W::names().filter(|&name| name != "handle");
                Err(self.report(errors::unknown_word(self.span(id), what, name, names)))
            }
            None => Err(self.misused(id, what)),
        }
    }

    pub(super) fn address_space(&mut self, id: ExprId) -> Checked<Space> {
        self.enumerant(id, "an address space", |it| matches!(it, Symbol::Space(_)))
    }

    pub(super) fn access_mode(&mut self, space: Space, written: Option<ExprId>) -> Checked<Access> {
        let Some(id) = written else { return Ok(space.default_access()) };
        let access = self.enumerant(id, "an access mode", |it| matches!(it, Symbol::Access(_)))?;
        require!(self, space == Space::Storage, errors::access_mode_not_allowed(self.span(id), space));
        require!(self, access != Access::Write, errors::write_only(self.span(id), "a storage buffer"));
        Ok(access)
    }

    /// Checks that a memory view of this type can exist in an address space.
    pub(super) fn storable(&mut self, ty: Type, space: Space, access: Access, span: Span) -> Checked<()> {
        use Space::*;
        let holds = self.types.facts(ty).contents;
        let is_writable_storage = (space, access) == (Storage, Access::ReadWrite);
        let rules = [
            (Contents::POINTER | Contents::NOTHING, false, "a pointer"),
            (Contents::HANDLE, space == Handle, "a texture or sampler"),
            (Contents::BOOL, !space.is_host_shared(), "a `bool`, which is not host-shareable"),
            (Contents::WIDE_ATOMIC, space == Storage, "an `atomic<vec2<u32>>`"),
            (
                Contents::ATOMIC,
                is_writable_storage || space == Workgroup,
                "an atomic, which needs `workgroup` or `storage, read_write`",
            ),
            (Contents::BUFFER, matches!(space, Storage | Uniform | Workgroup), "a buffer"),
            (Contents::RUNTIME_SIZE, matches!(space, Storage | Uniform | Workgroup), "a runtime-sized array"),
            (Contents::OVERRIDE_SIZE, space == Workgroup, "an override-sized array, which needs `workgroup`"),
            (Contents::ARRAY, space != Immediate, "an array"),
            (Contents::SUBGROUP_MATRIX, matches!(space, Function | Private), "a subgroup matrix"),
        ];
        match rules.into_iter().find(|&(what, is_allowed, _)| holds.intersects(what) && !is_allowed) {
            Some((.., what)) => Err(self.report(errors::not_storable(span, &self.show(ty), space, what))),
            None => Ok(()),
        }
    }
}
