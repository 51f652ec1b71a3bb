//! What the grammar demands of each opcode and enumerant, and which capabilities each environment has.

use std::fmt::Display;

use shadewright_spirv::{
    Api, BuiltIn, Capability as C, Decoration, Extension, GroupOperation, Op, OperandKind, Row, Version,
};

use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;

fn list(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ")
}

fn check_capabilities(at: &Cursor, row: &Row) -> Result {
    let needed = row.capabilities();
    ensure!(at, needed.is_empty() || at.has_any(needed), "{} needs the {} capability", row.name(), list(needed));
    Ok(())
}

fn check_version(at: &Cursor, row: &Row, capabilities_suffice: bool) -> Result {
    let (name, extensions) = (row.name(), row.extensions());
    if let Some(last) = row.last_version() {
        ensure!(at, at.version <= last, "{name} was removed after SPIR-V {last}");
    }
    if capabilities_suffice
        || row.first_version().is_some_and(|first| first <= at.version)
        || extensions.iter().any(|&it| at.has_extension(it))
    {
        return Ok(());
    }
    match row.first_version() {
        Some(first) if extensions.is_empty() => fail!(at, "{name} needs SPIR-V {first}"),
        Some(first) => fail!(at, "{name} needs SPIR-V {first} or the extension {}", list(extensions)),
        // Its capability is all that enables it.
        None if extensions.is_empty() => Ok(()),
        None => fail!(at, "{name} needs the extension {}", list(extensions)),
    }
}

pub fn check_opcode(at: &Cursor) -> Result {
    let (op, row) = (at.op(), at.op().row().expect("the decoder knew it"));
    let is_reserved = matches!(
        op,
        Op::ImageSparseSampleProjImplicitLod
            | Op::ImageSparseSampleProjExplicitLod
            | Op::ImageSparseSampleProjDrefImplicitLod
            | Op::ImageSparseSampleProjDrefExplicitLod
    );
    ensure!(at, !is_reserved, "this opcode is reserved");
    if !(families::is_amd_group(op) && at.has_extension(Extension::SPV_AMD_shader_ballot)) {
        check_capabilities(at, row)?;
    }
    check_version(at, row, !row.capabilities().is_empty() && op != Op::TerminateInvocation)
}

/// Whether [`check_enumerant`] has nothing to look at.
#[inline(always)]
pub fn is_free(kind: OperandKind, word: u32) -> bool {
    match kind {
        OperandKind::Capability => false,
        OperandKind::Decoration if Decoration(word) == Decoration::FPRoundingMode => false,
        _ => kind.enumerant(word).is_some_and(Row::is_unconditional),
    }
}

pub fn check_enumerant(at: &Cursor, kind: OperandKind, word: u32) -> Result {
    if at.op() == Op::Capability {
        check_environment(at)?;
    }
    for row in kind.enumerants_in(word).flatten().filter(|row| !row.is_unconditional()) {
        let value = row.value();
        let is_exempt = match kind {
            // Declaring these is not using them, and every gl_PerVertex declares them.
            OperandKind::BuiltIn => {
                matches!(BuiltIn(value), BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
            }
            OperandKind::GroupOperation => {
                families::is_whole_group(GroupOperation(value)) && at.has_extension(Extension::SPV_AMD_shader_ballot)
            }
            _ => false,
        };
        if !is_exempt {
            if kind != OperandKind::Capability {
                check_capabilities(at, row)?;
            }
            check_version(at, row, false)?;
        }
    }
    if kind == OperandKind::Decoration && Decoration(word) == Decoration::FPRoundingMode && at.env.is_vulkan() {
        let storage = [
            C::StorageBuffer16BitAccess,
            C::UniformAndStorageBuffer16BitAccess,
            C::StoragePushConstant16,
            C::StorageInputOutput16,
        ];
        ensure!(at, at.has_any(&storage), "FPRoundingMode needs the {} capability", list(&storage));
    }
    Ok(())
}

/// The first version of Vulkan that has the capability without an extension.
fn vulkan_version(capability: C) -> Option<Version> {
    Some(match capability {
        _ if families::is_in_vulkan_1_0(capability) => Version::V1_0,
        _ if families::is_in_vulkan_1_1(capability) => Version::V1_1,
        _ if families::is_in_vulkan_1_2(capability) => Version::V1_2,
        _ if families::is_in_vulkan_1_3(capability) => Version::V1_3,
        _ => return None,
    })
}

/// The same for OpenCL.
fn opencl_version(at: &Cursor, capability: C) -> Option<Version> {
    Some(match capability {
        C::Addresses
        | C::Float16Buffer
        | C::Int16
        | C::Int8
        | C::Kernel
        | C::Linkage
        | C::Vector16
        | C::ImageBasic
        | C::Float64
        | C::Float16 => Version::V1_2,
        C::Int64 if at.env.api() == Api::OpenCl => Version::V1_2,
        C::LiteralSampler | C::Sampled1D | C::Image1D | C::SampledBuffer | C::ImageBuffer if at.has(C::ImageBasic) => {
            Version::V1_2
        }
        C::ImageReadWrite if at.has(C::ImageBasic) => Version::new(2, 0),
        C::DeviceEnqueue | C::GenericPointer | C::Groups | C::Pipes => Version::new(2, 0),
        C::SubgroupDispatch | C::PipeStorage => Version::new(2, 2),
        _ => return None,
    })
}

fn check_environment(at: &Cursor) -> Result {
    let capability = C(at.word(1));
    let first = match at.env.api() {
        Api::Vulkan => vulkan_version(capability),
        Api::OpenCl | Api::OpenClEmbedded => opencl_version(at, capability),
        Api::Universal | Api::OpenGl => return Ok(()),
    };
    let is_core = first.is_some_and(|first| first <= at.env.api_version());
    let is_extended = capability.extensions().iter().any(|&extension| at.has_extension(extension));
    ensure!(at, is_core || is_extended, "{} has no {capability} capability, and no declared extension adds it", at.env);
    Ok(())
}
