//! Builds a block that keeps the old one's members, and has padding wherever the target would leave less room.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shadewright_eval::Scalar;
use shadewright_ir::{Id, Kind, Module, Qualifiers, Type, TypeId};
use shadewright_spirv::{Decoration, Op};

use super::accesses::Buffer;
use super::padded::{Form, Plan};
use super::rules::{Extent, Matrices, Packing, Ruler, Rules, fits, round_up, scalar_size, stored_vectors};

/// The most members that one gap is filled with.
const MAX_PADS: usize = 64;

/// A padded block for `buffer`, if there is one. If not, the module is as it was.
pub(super) fn plan(module: &mut Module, buffer: &Buffer, rules: Rules) -> Option<Plan> {
    let (global_count, ruler) = (module.globals.len(), Ruler::new(rules.packing));
    let mut planner = Planner { module, buffer, rules, ruler, structures: FxHashMap::default() };
    let plan = planner.structure(buffer.block, None).filter(|_| !planner.ruler.has_guessed);
    let plan = plan.filter(|plan| fits(module, plan.ty, rules));
    if plan.is_none() {
        module.globals = module.take_globals();
        module.globals.truncate(global_count);
    }
    plan
}

struct Planner<'a> {
    module: &'a mut Module,
    buffer: &'a Buffer,
    rules: Rules,
    ruler: Ruler,
    /// By the old structure, and the size that it is padded to.
    structures: FxHashMap<(TypeId, Option<u32>), Plan>,
}

/// A member of a new structure.
#[derive(Clone)]
struct Field {
    name: String,
    ty: TypeId,
    offset: u32,
    matrices: Matrices,
    qualifiers: Qualifiers,
}

/// A new structure, so far.
#[derive(Default)]
struct Draft {
    is_block: bool,
    fields: Vec<Field>,
    end: u64,
    pad_count: usize,
    /// What all the old members have. Padding has it too, so that a buffer that is only read stays so.
    shared: Qualifiers,
}

impl Planner<'_> {
    /// A type for a value of `ty`. The matrices in it are stored by columns.
    fn value(&mut self, ty: TypeId, matrices: Matrices) -> Option<Plan> {
        if self.ruler.type_fits(self.module, ty, self.rules, matrices, false) {
            return Some(Plan { ty, form: Form::Same });
        }
        match self.module.ty(ty) {
            Type::Array { element, length } => self.array(element, matrices, self.module.array_stride(ty)?, length),
            Type::RuntimeArray { element } => self.array(element, matrices, self.module.array_stride(ty)?, Id::NONE),
            Type::Matrix { .. } => self.matrix(ty, matrices),
            _ => self.structure(ty, None),
        }
    }

    /// The type of the vectors that a matrix is stored as, and their number.
    fn vectors(&mut self, matrix: TypeId, matrices: Matrices) -> (TypeId, u32) {
        let (component, count, length) = stored_vectors(self.module, matrix, matrices.is_row_major);
        (self.module.intern_type(Op::TypeVector, (component, length)), count)
    }

    fn matrix(&mut self, ty: TypeId, matrices: Matrices) -> Option<Plan> {
        let (vector, count) = self.vectors(ty, matrices);
        if matrices.is_row_major {
            let transposed = self.module.intern_type(Op::TypeMatrix, (vector, count));
            if self.ruler.type_fits(self.module, transposed, self.rules, matrices.by_columns(), false) {
                return Some(Plan { ty: transposed, form: transposed_if(true, Form::Same) });
            }
        }
        let length = self.module.word(count);
        let Plan { ty, form } = self.array(vector, Matrices::default(), matrices.stride, length)?;
        Some(Plan { ty, form: transposed_if(matrices.is_row_major, form) })
    }

    /// `length` is `NONE` for a runtime array.
    fn array(&mut self, element: TypeId, matrices: Matrices, stride: u32, length: Id) -> Option<Plan> {
        let element = self.element(element, matrices, stride)?;
        Some(Plan { ty: array_type(self.module, element.ty, stride, length), form: Form::Parts(Rc::new(element.form)) })
    }

    fn has_stride(&mut self, element: TypeId, stride: u32) -> bool {
        let extent = self.ruler.extent(self.module, element, false);
        self.ruler.gives_stride(extent, stride)
    }

    /// A type for a value of `ty` that takes `stride` bytes in an array.
    fn element(&mut self, ty: TypeId, matrices: Matrices, stride: u32) -> Option<Plan> {
        let plan = self.value(ty, matrices)?;
        if self.has_stride(plan.ty, stride) {
            return Some(plan);
        }
        let plan = match self.module[ty].op {
            Op::TypeStruct => self.structure(ty, Some(stride))?,
            _ => self.widened(ty, stride).or_else(|| self.wrapped(plan, matrices, stride))?,
        };
        self.has_stride(plan.ty, stride).then_some(plan)
    }

    /// A scalar or a vector as the start of a longer vector. Not in a storage buffer, where it might have to be atomic.
    fn widened(&mut self, ty: TypeId, stride: u32) -> Option<Plan> {
        let shape = self.module.shape(ty).filter(|shape| shape.columns == 1)?;
        if stride != 4 * shape.scalar.width() / 8 || self.module.kind(self.buffer.variable) == Kind::StorageBuffer {
            return None;
        }
        let form = if shape.rows == 1 { Form::First } else { Form::Parts }(Rc::new(Form::Same));
        Some(Plan { ty: self.module.vector_type(shape.scalar, 4), form })
    }

    fn wrapped(&mut self, inner: Plan, matrices: Matrices, size: u32) -> Option<Plan> {
        let (mut draft, matrices) = (Draft::default(), matrices.by_columns());
        let field = Field { name: "value".into(), ty: inner.ty, offset: 0, matrices, qualifiers: Qualifiers::empty() };
        self.place(&mut draft, field)?;
        let ty = self.finish(draft, Some(size))?;
        self.module.set_name(ty, "Padded");
        Some(Plan { ty, form: Form::First(Rc::new(inner.form)) })
    }

    fn structure(&mut self, old: TypeId, size: Option<u32>) -> Option<Plan> {
        if let Some(known) = self.structures.get(&(old, size)) {
            return Some(known.clone());
        }
        let mut fields = Vec::new();
        for (index, member) in self.module.members(old).into_iter().enumerate() {
            let (offset, matrices) = (member.decorations.offset?, Matrices::of(&member));
            let qualifiers = member.decorations.qualifiers - Qualifiers::ROW_MAJOR;
            fields.push((index, Field { name: member.name.into_owned(), ty: member.ty, offset, matrices, qualifiers }));
        }
        fields.sort_by_key(|(_, field)| field.offset);
        let shared = fields.iter().map(|(_, field)| field.qualifiers).reduce(Qualifiers::intersection)?;
        let mut draft = Draft { is_block: old == self.buffer.block, shared, ..Draft::default() };
        let mut forms = vec![(0, Form::Same); fields.len()];
        for (position, (index, field)) in fields.iter().enumerate() {
            let limit = fields.get(position + 1).map_or(u64::MAX, |(_, next)| next.offset.into());
            forms[*index] = self.member(&mut draft, field, limit)?;
        }
        let plan = Plan { ty: self.finish(draft, size)?, form: Form::Members(forms.into()) };
        super::inherit(self.module, old, plan.ty);
        self.structures.insert((old, size), plan.clone());
        Some(plan)
    }

    /// Adds an old member, which must end by `limit`. Gives its new index and form.
    fn member(&mut self, draft: &mut Draft, old: &Field, limit: u64) -> Option<(u32, Form)> {
        let may_be_by_rows =
            (draft.is_block || self.rules.packing == Packing::ConstantBuffer) && self.rules.has_row_major;
        let stays = may_be_by_rows && self.ruler.type_fits(self.module, old.ty, self.rules, old.matrices, true);
        let plan = if stays { Some(Plan { ty: old.ty, form: Form::Same }) } else { self.value(old.ty, old.matrices) };
        if let Some(Plan { ty, form }) = plan {
            let matrices = if stays { old.matrices } else { old.matrices.by_columns() };
            let extent = self.ruler.extent(self.module, ty, matrices.is_row_major);
            let (demands, offset) = (self.ruler.demands(self.module, ty, extent), u64::from(old.offset));
            if self.rules.packing.place(offset, demands) == offset && offset.saturating_add(demands.size) <= limit {
                return Some((self.place(draft, Field { ty, matrices, ..old.clone() })?, form));
            }
        }
        self.split(draft, old)
    }

    /// Adds each vector of a matrix, or each component of a vector, as a member of its own.
    fn split(&mut self, draft: &mut Draft, old: &Field) -> Option<(u32, Form)> {
        let is_transposed = old.matrices.is_row_major && self.module[old.ty].op == Op::TypeMatrix;
        let ((ty, count), stride) = match self.module.ty(old.ty) {
            Type::Matrix { .. } => (self.vectors(old.ty, old.matrices), old.matrices.stride),
            Type::Vector { component, count } => ((component, count), scalar_size(self.module, component)),
            _ => return None,
        };
        // Only a constant can choose a member.
        let chooser = if is_transposed { self.module.member_type(old.ty, 0) } else { old.ty };
        if self.buffer.indexed_at_run_time.contains(&chooser) {
            return None;
        }
        for part in 0..count {
            let name = if old.name.is_empty() { String::new() } else { format!("{}_{part}", old.name) };
            let offset = old.offset.checked_add(stride.checked_mul(part)?)?;
            let index = self.place(draft, Field { name, ty, offset, ..old.clone() })?;
            if part > 0 && draft.fields[index as usize - 1].offset != offset - stride {
                return None;
            }
        }
        Some((draft.fields.len() as u32 - count, transposed_if(is_transposed, Form::Split)))
    }

    /// Adds `field`, after any padding that it needs, and gives its index.
    fn place(&mut self, draft: &mut Draft, field: Field) -> Option<u32> {
        let extent = self.ruler.extent(self.module, field.ty, field.matrices.is_row_major);
        self.pad(draft, extent, field.offset, true)?;
        draft.end = u64::from(field.offset).saturating_add(extent.size);
        draft.fields.push(field);
        Some(draft.fields.len() as u32 - 1)
    }

    /// Adds padding until something of this extent would come at `goal`, or until its offset can just be stated.
    fn pad(&mut self, draft: &mut Draft, extent: Extent, goal: u32, is_for_member: bool) -> Option<()> {
        for _ in 0..MAX_PADS {
            let can_state = self.rules.can_state_offset(draft.fields.len(), draft.is_block);
            if self.rules.packing.place(draft.end, extent) == goal.into() || can_state && is_for_member {
                return Some(());
            }
            let next = u32::try_from(round_up(draft.end, 4)).ok()?;
            let gap = goal.checked_sub(next).filter(|&gap| gap >= 4)?;
            let offset = if can_state { (goal - 4) & !3 } else { next };
            let is_roomy = self.rules.packing.is_roomy();
            // A vector would raise the alignment of a structure that has less.
            let may_be_vector =
                offset.is_multiple_of(16) && (draft.is_block || self.rules.packing != Packing::WgslUniform);
            let can_state_next = self.rules.can_state_offset(draft.fields.len() + 1, draft.is_block);
            let (lanes, count) = match gap {
                _ if can_state_next => (1, 1),
                16.. if is_roomy && may_be_vector => (4, gap / 16),
                _ if is_roomy => (1, 1),
                _ => (1, gap / 4),
            };
            let mut ty = self.module.vector_type(Scalar::U32, lanes);
            if count > 1 {
                let length = self.module.word(count);
                ty = array_type(self.module, ty, 4 * lanes, length);
            }
            let (name, matrices) = (format!("_pad{}", draft.pad_count), Matrices::default());
            draft.fields.push(Field { name, ty, offset, matrices, qualifiers: draft.shared });
            (draft.end, draft.pad_count) = ((offset + 4 * lanes * count).into(), draft.pad_count + 1);
        }
        None
    }

    /// Declares the structure, padded to `size`.
    fn finish(&mut self, mut draft: Draft, size: Option<u32>) -> Option<TypeId> {
        if let Some(size) = size {
            self.pad(&mut draft, Extent { size: 0, alignment: 1 }, size, false)?;
        }
        let types: Vec<TypeId> = draft.fields.iter().map(|field| field.ty).collect();
        let ty = self.module.intern_type(Op::TypeStruct, types);
        for (index, field) in (0..).zip(&draft.fields) {
            if !field.name.is_empty() {
                self.module.name_member(ty, index, &field.name);
            }
            self.module.decorate_member(ty, index, Decoration::Offset, field.offset);
            if self.module[self.module.innermost_element(field.ty)].op == Op::TypeMatrix {
                let order = if field.matrices.is_row_major { Decoration::RowMajor } else { Decoration::ColMajor };
                self.module.decorate_member(ty, index, order, ());
                self.module.decorate_member(ty, index, Decoration::MatrixStride, field.matrices.stride);
            }
            field.qualifiers.decorations().for_each(|it| self.module.decorate_member(ty, index, it, ()));
        }
        Some(ty)
    }
}

fn transposed_if(is_transposed: bool, form: Form) -> Form {
    if is_transposed { Form::Transposed(Rc::new(form)) } else { form }
}

/// A new array with a stride. `length` is `NONE` for a runtime array.
pub(super) fn array_type(module: &mut Module, element: TypeId, stride: u32, length: Id) -> TypeId {
    let ty = match length.present() {
        Some(length) => module.intern_type(Op::TypeArray, (element, length)),
        None => module.intern_type(Op::TypeRuntimeArray, element),
    };
    module.decorate(ty, Decoration::ArrayStride, stride);
    ty
}
