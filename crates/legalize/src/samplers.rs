//! OpenGL has only combined samplers. Each pair of a texture and a sampler that is used together becomes one variable.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Cursor, Id, ImageType, Kind, Module, TypeId};
use shadewright_lift::Refusal;
use shadewright_spirv::{Dim, Op, StorageClass};

/// A new combined variable, and the two that it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Combination {
    /// The new variable. It has no name and no decorations.
    pub variable: Id,
    /// The texture's variable.
    pub image: Id,
    /// The sampler's variable; `NONE` where the texture is only fetched from or measured.
    pub sampler: Id,
}

#[derive(Default)]
struct Combiner {
    shares_fetches: bool,
    variables: FxHashMap<(Id, Id, bool), Id>,
    combinations: Vec<Combination>,
    refusal: Option<Refusal>,
}

/// Whether `ty` is, or leads to, a texture without a sampler or a sampler alone.
fn is_separate(module: &Module, ty: TypeId) -> bool {
    let pointee = if module[ty].op == Op::TypePointer { module.argument(ty, 1).as_type() } else { ty };
    let element = module.innermost_element(pointee);
    let is_texture = |image: ImageType| !image.is_storage && image.dim != Dim::Buffer;
    module[element].op == Op::TypeSampler
        || module[element].op == Op::TypeImage && module.image_type(element).is_some_and(is_texture)
}

/// Replaces the separate textures and samplers by combined variables, which it gives in the order of their first use.
/// With `shares_fetches`, a texture that is also sampled is fetched from through that pair, and not one of its own.
pub fn combine_samplers(module: &mut Module, shares_fetches: bool) -> Result<Vec<Combination>, Refusal> {
    if !module.globals.iter().any(|&id| module.is_variable(id) && is_separate(module, module[id].ty)) {
        return Ok(Vec::new());
    }
    crate::inline_where(module, is_separate)?;
    let compared = find_comparisons(module);
    let mut combiner = Combiner { shares_fetches, ..Combiner::default() };
    module.rewrite_code(|cursor, id| {
        if cursor[id].op == Op::SampledImage {
            let (image, sampler) = (cursor.argument(id, 0), cursor.argument(id, 1));
            if let Some(pointer) = combiner.pointer(cursor, image, sampler, compared.contains(&id)) {
                cursor[id].ty = cursor.pointee(pointer);
                return cursor.keep_as(id, Op::Load, pointer);
            }
        }
        cursor.keep(id);
    });
    // What is left uses a texture alone.
    module.rewrite_code(|cursor, id| {
        let image = cursor.argument(id, 0);
        if cursor[id].is_id(0)
            && cursor[image].op == Op::Load
            && is_separate(cursor, cursor[image].ty)
            && let Some(pointer) = combiner.pointer(cursor, image, Id::NONE, false)
        {
            let (whole, ty) = (cursor.load(pointer), cursor.member_type(cursor.pointee(pointer), 0));
            let image = cursor.emit(Op::Image, ty, whole);
            cursor.set_operand(id, 0, image);
        }
        cursor.keep(id);
    });
    module.rewrite_code(|cursor, id| {
        if !(is_separate(cursor, cursor[id].ty) && (cursor[id].op == Op::Load || cursor.chain(id).is_some())) {
            cursor.keep(id);
        }
    });
    module.retain_globals(|module, id| !(module.is_variable(id) && is_separate(module, module[id].ty)));
    module.complete_interfaces();
    combiner.refusal.map_or(Ok(combiner.combinations), Err)
}

/// The `OpSampledImage`s that stand for a shadow sampler. That shows only where a pair is sampled, so one that is only
/// measured goes with the others of its texture and sampler. A host then has one uniform to set, not two.
fn find_comparisons(module: &Module) -> FxHashSet<Id> {
    let (mut compared, mut read) = (FxHashSet::default(), FxHashSet::default());
    for access in module.code().filter_map(|id| module.image_access(id)) {
        let pair = if module[access.image].op == Op::Image { module.argument(access.image, 0) } else { access.image };
        if access.reference.is_some() { &mut compared } else { &mut read }.insert(pair);
    }
    let is_pair = |&id: &Id| module[id].op == Op::SampledImage;
    let variables = |pair| [0, 1].map(|part| origin(module, module.argument(pair, part)).map(|(variable, _)| variable));
    let comparing: FxHashSet<_> = compared.iter().copied().filter(is_pair).map(variables).collect();
    let unread = module.code().filter(is_pair).filter(|pair| !read.contains(pair));
    compared.extend(unread.filter(|&pair| comparing.contains(&variables(pair))));
    compared
}

/// The variable that `value` is loaded from, with its index if that is an array.
fn origin(module: &Module, mut value: Id) -> Option<(Id, Option<Id>)> {
    while module[value].op == Op::CopyObject {
        value = module.argument(value, 0);
    }
    let pointer = (module[value].op == Op::Load).then(|| module.argument(value, 0))?;
    match module.chain(pointer) {
        Some(chain) => {
            (chain.indices.len() == 1 && module.is_variable(chain.base)).then(|| (chain.base, Some(chain.indices[0])))
        }
        None => module.is_variable(pointer).then_some((pointer, None)),
    }
}

impl Combiner {
    /// A pointer to the combination of the values `image` and `sampler`; the second may be `NONE`.
    fn pointer(&mut self, cursor: &mut Cursor, image: Id, sampler: Id, compares: bool) -> Option<Id> {
        let pair =
            origin(cursor, image).zip(if sampler.is_some() { origin(cursor, sampler) } else { Some((Id::NONE, None)) });
        let Some(((texture, index), (sampler, None))) =
            pair.filter(|&((texture, _), _)| cursor.kind(texture) == Kind::SampledImage)
        else {
            let what = "an array of samplers, or a texture that is sampled through another's sampler";
            self.refusal.get_or_insert_with(|| Refusal::at(cursor, cursor.origin, what));
            return None;
        };
        let variable = self.variables.get(&(texture, sampler, compares)).copied().unwrap_or_else(|| {
            let variable = declare(cursor, texture, compares);
            self.combinations.push(Combination { variable, image: texture, sampler });
            self.variables.insert((texture, sampler, compares), variable);
            if self.shares_fetches && !compares {
                self.variables.entry((texture, Id::NONE, false)).or_insert(variable);
            }
            variable
        });
        Some(cursor.access_chain(variable, index.as_slice()))
    }
}

fn declare(module: &mut Module, texture: Id, compares: bool) -> Id {
    let held = module.pointee(texture);
    let declared = module.image_type(module.innermost_element(held)).expect("the variable holds textures");
    let image = module.intern_image_type(ImageType { is_depth: compares, ..declared });
    let mut ty = module.intern_type(Op::TypeSampledImage, image);
    if module.element(held).is_some() {
        ty = module.intern_type(module[held].op, (ty, module.argument(held, 1).present()));
    }
    let variable = module.add_variable(StorageClass::UniformConstant, ty);
    module[variable].marks = module[texture].marks & shadewright_ir::Marks::RELAXED_PRECISION;
    variable
}

/// Whether a variable or a parameter may hold a texture with its sampler. Code that pairs the two itself has none.
pub fn has_combined_samplers(module: &Module) -> bool {
    let is_combined = |ty: Id| module[ty].op == Op::TypeSampledImage;
    module.globals.iter().any(|&id| module[id].op.is_type() && module.uses(id).any(is_combined))
}
