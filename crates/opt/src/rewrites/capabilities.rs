//! Removes the capabilities and extensions that a module declares but does not need.
//!
//! The grammar says which capabilities enable each opcode and enumerant; the needs of types are worked out here. A
//! capability is removed only if every need for it is of those two kinds, so one about indexing, say, always stays.

use rustc_hash::FxHashSet;
use shadewright_ir::{ImageAction, Module, Type};
use shadewright_spirv::{
    self as spirv, Capability as C, Decoder, Dim, ImageFormat, Op, OperandKind, Row, StorageClass,
};

use crate::Error;

#[rustfmt::skip]
const REMOVABLE: &[C] = &[
    C::Float16, C::Float64, C::Int8, C::Int16, C::Int64, C::Int64Atomics,
    C::StorageBuffer16BitAccess, C::UniformAndStorageBuffer16BitAccess, C::StoragePushConstant16, C::StorageInputOutput16,
    C::StorageBuffer8BitAccess, C::UniformAndStorageBuffer8BitAccess, C::StoragePushConstant8,
    C::StorageImageReadWithoutFormat, C::StorageImageWriteWithoutFormat, C::StorageImageExtendedFormats,
    C::StorageImageMultisample, C::ImageMSArray, C::ImageQuery, C::ImageGatherExtended, C::MinLod, C::SparseResidency,
    C::Sampled1D, C::Image1D, C::SampledBuffer, C::ImageBuffer, C::InputAttachment,
    C::DerivativeControl, C::InterpolationFunction, C::SampleRateShading, C::ClipDistance, C::CullDistance,
    C::DrawParameters, C::MultiView, C::StencilExportEXT, C::FragmentBarycentricKHR, C::DemoteToHelperInvocation,
    C::FragmentShaderPixelInterlockEXT, C::FragmentShaderSampleInterlockEXT, C::FragmentShaderShadingRateInterlockEXT,
    C::ComputeDerivativeGroupQuadsKHR, C::ComputeDerivativeGroupLinearKHR, C::QuadControlKHR,
    C::Groups, C::GroupNonUniform, C::GroupNonUniformVote, C::GroupNonUniformArithmetic, C::GroupNonUniformBallot,
    C::GroupNonUniformShuffle, C::GroupNonUniformShuffleRelative, C::GroupNonUniformClustered, C::GroupNonUniformQuad,
    C::RayQueryKHR, C::RayTracingKHR, C::ShaderClockKHR, C::CooperativeMatrixKHR, C::PhysicalStorageBufferAddresses,
    C::Linkage,
];

/// What the module needs. Of each list of capabilities, any one is enough.
#[derive(Default)]
struct Needs {
    capabilities: FxHashSet<&'static [C]>,
    extensions: FxHashSet<&'static str>,
}

impl Needs {
    fn add_row(&mut self, row: &Row) {
        self.capabilities.insert(row.capabilities());
        self.extensions.extend(row.extensions().iter().map(|extension| extension.name()));
    }

    fn add_words(&mut self, words: &[u32]) -> Result<(), spirv::ReadError> {
        let module = spirv::Module::new(words)?;
        let mut decoder = Decoder::new(&module);
        for instruction in module.instructions().filter(|instruction| instruction.op() != Op::Capability) {
            let set = decoder.set(instruction.word(3));
            instruction.op().row().into_iter().for_each(|row| self.add_row(row));
            decoder.decode(instruction, |operand| {
                let word = instruction.word(operand.start);
                match operand.kind {
                    OperandKind::LiteralExtInstInteger => {
                        set.and_then(|set| set.instruction(word)).into_iter().for_each(|row| self.add_row(row))
                    }
                    kind if kind.is_id() => {}
                    kind => kind.enumerants_in(word).flatten().for_each(|row| self.add_row(row)),
                }
            })?;
        }
        Ok(())
    }

    fn add_types(&mut self, module: &Module) {
        // By type: each width that a scalar in it has, as the bit of that value.
        let mut widths = vec![0u32; module.bound()];
        let any_width = module.has_capability(C::UntypedPointersKHR);
        for &id in module.globals.iter().filter(|&&id| module[id].op.is_type()) {
            let is_pointer = matches!(module.ty(id.as_type()), Type::Pointer { .. });
            let inner = module.uses(id).fold(0, |all, part| all | widths[part]);
            widths[id] = module.width(id.as_type()).unwrap_or(if is_pointer { 0 } else { inner });
            match module.ty(id.as_type()) {
                Type::Scalar(scalar) => self.capabilities.extend(arithmetic(scalar.is_float(), scalar.width())),
                Type::Pointer { class, .. } => {
                    let held = [8, 16].into_iter().filter(|&width| any_width || inner & width != 0);
                    self.capabilities.extend(held.flat_map(|width| storage(class, width)).map(std::slice::from_ref));
                }
                Type::Image(image) => {
                    let needs: [(bool, &[C]); 4] = [
                        (image.is_multisampled, &[C::StorageImageMultisample]),
                        (image.is_multisampled && image.is_arrayed, &[C::ImageMSArray]),
                        (image.dim == Dim::Dim1D, &[C::Image1D]),
                        (image.dim == Dim::Buffer, &[C::ImageBuffer]),
                    ];
                    self.capabilities
                        .extend(needs.iter().filter(|&&(is_so, _)| is_so && image.is_storage).map(|&(_, need)| need));
                }
                _ => {}
            }
        }
    }

    fn add_accesses(&mut self, module: &Module) {
        for id in module.code() {
            if module.atomic_access(id).is_some_and(|atomic| module.width(module.pointee(atomic.pointer)) != Some(32)) {
                self.capabilities.insert(&[C::Int64Atomics]);
            }
            let Some(access) = module.image_access(id) else { continue };
            let lacks_format = |image: shadewright_ir::ImageType| {
                image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData
            };
            if module.image_type(module[access.image].ty).is_some_and(lacks_format) {
                self.capabilities.insert(match access.action {
                    ImageAction::Read => &[C::StorageImageReadWithoutFormat],
                    ImageAction::Write => &[C::StorageImageWriteWithoutFormat],
                    _ => &[],
                });
            }
        }
    }
}

fn arithmetic(is_float: bool, width: u32) -> Option<&'static [C]> {
    Some(match (is_float, width) {
        (true, 16) => &[C::Float16],
        (true, 64) => &[C::Float64],
        (false, 8) => &[C::Int8],
        (false, 16) => &[C::Int16],
        (false, 64) => &[C::Int64],
        _ => return None,
    })
}

/// The capabilities that may be what lets a storage class hold narrow numbers. A `Uniform` block may be of either kind.
fn storage(class: StorageClass, width: u32) -> &'static [C] {
    match (class, width) {
        (StorageClass::Input | StorageClass::Output, _) => &[C::StorageInputOutput16],
        (StorageClass::PushConstant, 8) => &[C::StoragePushConstant8],
        (StorageClass::PushConstant, _) => &[C::StoragePushConstant16],
        (StorageClass::Uniform, 8) => &[C::UniformAndStorageBuffer8BitAccess],
        (StorageClass::Uniform, _) => &[C::UniformAndStorageBuffer16BitAccess, C::StorageBuffer16BitAccess],
        (_, 8) => &[C::StorageBuffer8BitAccess],
        _ => &[C::StorageBuffer16BitAccess],
    }
}

fn implies(capability: C, other: C) -> bool {
    capability == other || capability.capabilities().iter().any(|&implied| implies(implied, other))
}

pub fn trim_capabilities(module: &mut Module) -> Result<(), Error> {
    let mut needs = Needs::default();
    needs.add_words(&module.clone().write()?).map_err(shadewright_ir::Error::from)?;
    needs.add_types(module);
    needs.add_accesses(module);
    needs.capabilities.extend(module.entry_points.is_empty().then_some(&[C::Linkage][..]));

    let declared: FxHashSet<C> = module.declared_capabilities().collect();
    let mut kept: FxHashSet<C> = declared.iter().copied().filter(|it| !REMOVABLE.contains(it)).collect();
    for choices in needs.capabilities {
        let is_direct = choices.iter().any(|choice| declared.contains(choice));
        let serves = |&it: &C| choices.iter().any(|&choice| if is_direct { it == choice } else { implies(it, choice) });
        let is_implied = !is_direct && declared.iter().any(|it| !REMOVABLE.contains(it) && serves(it));
        kept.extend(declared.iter().copied().filter(|it| !is_implied && serves(it)));
    }
    module.retain_capabilities(|capability| kept.contains(&capability));

    let extensions_of = |capability: &C| capability.extensions().iter().map(|extension| extension.name());
    let enabled = C::all().filter(|&other| kept.iter().any(|&capability| implies(capability, other)));
    needs.extensions.extend(enabled.flat_map(|capability| extensions_of(&capability)));
    needs.extensions.extend(module.imports.iter().filter_map(|import| Some(import.set?.name())));
    module.retain_extensions(|name| {
        needs.extensions.contains(name) || !REMOVABLE.iter().flat_map(extensions_of).any(|it| it == name)
    });
    Ok(())
}
