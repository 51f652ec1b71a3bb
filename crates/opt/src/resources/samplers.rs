//! Parting combined image samplers, and combining separate ones.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Cursor, Decorations, Function, Id, Ids, Kind, Marks, Module, Type, TypeId};
use shadewright_spirv::Op;

use super::{cannot, relist};
use crate::pipeline::{self, Effort};
use crate::{Error, Options, Passes};

/// A type that leads through pointers and arrays to a handle, with `change` applied to the handle. `None` if `change`
/// gives that, or the type leads to something else.
struct Retyper<F> {
    change: F,
    known: FxHashMap<TypeId, Option<TypeId>>,
}

impl<F: Fn(&mut Module, TypeId) -> Option<TypeId>> Retyper<F> {
    fn new(change: F) -> Self {
        Retyper { change, known: FxHashMap::default() }
    }

    fn apply(&mut self, module: &mut Module, ty: TypeId) -> Option<TypeId> {
        let (mut layers, mut inner) = (Vec::new(), ty);
        let mut result = loop {
            let part = match module.ty(inner) {
                _ if let Some(&known) = self.known.get(&inner) => break known,
                Type::Pointer { pointee, .. } if layers.is_empty() => pointee,
                Type::Array { element, .. } | Type::RuntimeArray { element } => element,
                _ => break (self.change)(module, inner),
            };
            layers.push(std::mem::replace(&mut inner, part));
        };
        for layer in layers.into_iter().rev() {
            result = result.map(|part| match module.ty(layer) {
                Type::Pointer { class, .. } => module.pointer_type(class, part),
                Type::Array { length, .. } => module.intern_type(Op::TypeArray, (part, length)),
                _ => module.intern_type(Op::TypeRuntimeArray, part),
            });
            self.known.insert(layer, result);
        }
        result
    }
}

type Change = fn(&mut Module, TypeId) -> Option<TypeId>;

/// The image and the sampler that stand for a combined variable, parameter, pointer or value.
type Halves = [Id; 2];

struct Splitter {
    /// To the image's type, and to the sampler's.
    retypers: [Retyper<Change>; 2],
    halves: FxHashMap<Id, Halves>,
}

/// Each combined variable becomes two at its binding, named with `_image` and `_sampler`, and so does each parameter.
pub fn split_samplers(module: &mut Module) {
    let image: Change = |module, ty| (module[ty].op == Op::TypeSampledImage).then(|| module.member_type(ty, 0));
    let sampler: Change =
        |module, ty| (module[ty].op == Op::TypeSampledImage).then(|| module.intern_type(Op::TypeSampler, ()));
    let mut splitter = Splitter { retypers: [image, sampler].map(Retyper::new), halves: FxHashMap::default() };
    let mut variables = Vec::new();
    for variable in module.global_variables() {
        if let Some(halves) = splitter.split(module, variable.id) {
            module.globals.extend(halves);
            variables.push((variable.id, halves));
        }
    }
    relist(module, |id| splitter.halves.get(&id).map(Vec::from));
    module.edit_functions(|module, function| splitter.function(module, function));
    // Debug information may still name the variable.
    variables.into_iter().for_each(|(variable, [image, _])| module.replace(variable, image));
    module.sort_globals();
}

impl Splitter {
    /// Two copies of `id`, of the image's type and of the sampler's, if its own is a combined one.
    fn split(&mut self, module: &mut Module, id: Id) -> Option<Halves> {
        let [image, sampler] = self.retypers.each_mut().map(|retyper| retyper.apply(module, module[id].ty));
        let halves = [(image?, "image"), (sampler?, "sampler")].map(|(ty, suffix)| {
            let half = module.duplicate(id);
            module[half].ty = ty;
            if let Some(name) = module.name(id).map(|name| format!("{name}_{suffix}")) {
                module.set_name(half, &name);
            }
            half
        });
        self.halves.insert(id, halves);
        Some(halves)
    }

    fn function(&mut self, module: &mut Module, function: &mut Function) {
        let old = std::mem::take(&mut function.parameters);
        for &parameter in &old {
            function.parameters.extend(self.split(module, parameter).map_or(vec![parameter], Vec::from));
        }
        if function.parameters.len() > old.len() {
            let types: Vec<TypeId> = function.parameters.iter().map(|&parameter| module[parameter].ty).collect();
            let signature = module.function_type(module[function.id].ty, &types);
            module.set_operand(function.id, 1, signature);
        }
        function.rewrite_code(module, |cursor, id| self.instruction(cursor, id));
    }

    fn halves_of(&self, module: &Module, value: Id) -> Option<Halves> {
        let is_joined = module[value].op == Op::SampledImage;
        self.halves.get(&value).copied().or(is_joined.then(|| [0, 1].map(|index| module.argument(value, index))))
    }

    fn instruction(&mut self, cursor: &mut Cursor, id: Id) {
        cursor.resolve_uses(id);
        let source = cursor.uses(id).next().and_then(|first| self.halves.get(&first).copied());
        match (cursor[id].op, source) {
            (
                Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::CompositeExtract,
                Some(source),
            ) => {
                for (half, source) in self.split(cursor, id).into_iter().flatten().zip(source) {
                    cursor.set_operand(half, 0, source);
                    cursor.keep(half);
                }
            }
            (Op::Image, Some([image, _])) => crate::facts::substitute(cursor, id, image),
            (Op::FunctionCall, _) => {
                let parts = |used| self.halves_of(cursor, used).map_or(vec![used], Vec::from);
                let operands: Vec<Id> = cursor.uses(id).flat_map(parts).collect();
                cursor.keep_as(id, Op::FunctionCall, operands);
            }
            _ => {
                for index in 0..cursor[id].operand_count() {
                    let used = if cursor[id].is_id(index) { cursor.argument(id, index) } else { continue };
                    let Some(&halves @ [image, _]) = self.halves.get(&used) else { continue };
                    let is_sampled = cursor[cursor[used].ty].op == Op::TypeSampledImage && !cursor.is_non_semantic(id);
                    // It is joined for each use, since a sampled image may not leave its block.
                    let whole = if is_sampled { cursor.emit(Op::SampledImage, cursor[used].ty, halves) } else { image };
                    let marks = cursor[used].marks & (Marks::NON_UNIFORM | Marks::RELAXED_PRECISION);
                    cursor[whole].marks |= marks;
                    cursor.set_operand(id, index, whole);
                }
                cursor.keep(id);
            }
        }
    }
}

/// The image at each of `slots` becomes a combined one. A sampler there goes, and must have been used with it alone.
pub fn combine_samplers(module: &mut Module, slots: &[(u32, u32)], options: &Options) -> Result<(), Error> {
    // A function may be given other images too, so its parameters cannot change. Its callers get its body instead.
    let is_at_slot = |id: Id| {
        let Decorations { set, binding, .. } = module.decorations(id);
        module.is_resource(id) && binding.is_some_and(|binding| slots.contains(&(set.unwrap_or(0), binding)))
    };
    let is_passed = |&argument: &Id| {
        let pointer = if module[argument].op == Op::Load { module.argument(argument, 0) } else { argument };
        is_at_slot(module.root(pointer))
    };
    if module.code().filter_map(|id| module.call(id)).any(|call| call.arguments.iter().any(is_passed)) {
        pipeline::run(module, options, Passes::INLINE | Passes::SPLIT | Passes::PROMOTE, Effort::Insist)?;
    }
    let combined = |module: &mut Module, ty| {
        (module.image_type(ty).is_some()).then(|| module.intern_type(Op::TypeSampledImage, ty))
    };
    let (mut retyper, slots) = (Retyper::new(combined), FxHashSet::from_iter(slots));
    // The variable that each pointer or value comes from, among those at the slots.
    let mut origins = FxHashMap::default();
    for variable in module.global_variables() {
        if variable.slot().is_some_and(|slot| slots.contains(&slot))
            && matches!(variable.kind, Kind::SampledImage | Kind::Sampler)
        {
            origins.insert(variable.id, variable);
            module[variable.id].ty = retyper.apply(module, module[variable.id].ty).unwrap_or(module[variable.id].ty);
        }
    }
    let mut fault = None;
    module.rewrite_code(|cursor, id| {
        let operands: Ids = cursor.uses(id).map(|used| cursor.resolve(used)).collect();
        let origin = |index: usize| origins.get(operands.get(index)?).copied();
        match (cursor[id].op, origin(0), origin(1)) {
            (Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CompositeExtract, Some(variable), _) => {
                origins.insert(id, variable);
                let old = cursor[id].ty;
                // What leads to a sampler just goes.
                let Some(ty) = retyper.apply(cursor, old) else { return };
                if cursor[ty].op != Op::TypeSampledImage {
                    cursor[id].ty = ty;
                    return cursor.keep(id);
                }
                let whole = cursor.duplicate(id);
                cursor[whole].ty = ty;
                cursor.keep(whole);
                cursor.keep_as(id, Op::Image, whole);
            }
            (Op::CopyObject, Some(_), _) => cursor.replace(id, operands[0]),
            (Op::SampledImage, Some(image), Some(sampler)) if image.slot() == sampler.slot() => {
                let whole = cursor.argument(operands[0], 0);
                crate::facts::substitute(cursor, id, whole)
            }
            _ => {
                let is_lost = |used: &Id| origins.get(used).filter(|_| cursor[*used].op != Op::Image).map(|it| it.id);
                fault = fault.or(operands.iter().find_map(is_lost));
                cursor.keep(id);
            }
        }
    });
    if let Some(variable) = fault {
        return Err(cannot(module, variable, "is chosen at run time, or is used with an image at another binding"));
    }
    module.retain_globals(|_, id| origins.get(&id).is_none_or(|variable| variable.kind != Kind::Sampler));
    module.sort_globals();
    Ok(())
}
