//! spirv-cross's flags for HLSL.

use anyhow::Result;
use shadewright::Target;
use shadewright::translate::{HlslOptions, RegisterClass, Slot};

use super::flags::{Args, Flag, Language, number};
use crate::flags::Takes::{Nothing, Separate};
use crate::flags::{Flags, Row};

/// A flag that turns an option on or off.
macro_rules! set {
    ($option:ident = $value:literal) => {
        Flag::Apply(|args, _, _| {
            args.hlsl.$option = $value;
            Ok(())
        })
    };
}

#[rustfmt::skip]
pub const FLAGS: &[Row<Flag>] = &[
    ("--hlsl", Nothing, Flag::Language(Language::Hlsl)),
    ("--shader-model", Separate, Flag::Apply(|args, model, flags| number(model, flags).map(|it| args.hlsl.shader_model = Some(it)))),
    ("--hlsl-enable-compat", Nothing, Flag::Always),
    ("--hlsl-support-nonzero-basevertex-baseinstance", Nothing, set!(add_first_vertex = true)),
    ("--hlsl-basevertex-baseinstance-binding", Separate, Flag::Apply(first_vertex_slot)),
    ("--hlsl-auto-binding", Separate, Flag::Apply(automatic_registers)),
    ("--hlsl-force-storage-buffer-as-uav", Nothing, set!(read_only_buffers_as_uavs = true)),
    ("--hlsl-nonwritable-uav-texture-as-srv", Nothing, set!(read_only_images_as_textures = true)),
    ("--set-hlsl-vertex-input-semantic", Separate, Flag::Apply(semantic)),
    ("--set-hlsl-named-vertex-input-semantic", Separate, Flag::Apply(named_semantic)),
    ("--hlsl-user-semantic", Nothing, set!(user_semantics = true)),
    ("--hlsl-enable-16bit-types", Nothing, set!(minimum_precision = false)),
    ("--hlsl-flatten-matrix-vertex-input-semantics", Nothing, set!(number_matrix_columns = false)),
    ("--hlsl-preserve-structured-buffers", Nothing, Flag::Refused("every storage buffer is a ByteAddressBuffer")),
];

/// The options before any flag.
pub fn defaults() -> HlslOptions {
    let shader_model = Some(50);
    HlslOptions {
        shader_model,
        minimum_precision: true,
        number_matrix_columns: true,
        spirv_cross_names: true,
        ..HlslOptions::default()
    }
}

fn first_vertex_slot(args: &mut Args, register: String, flags: &mut Flags) -> Result<()> {
    args.hlsl.first_vertex_slot = Some(Slot { binding: number(register, flags)?, set: number(flags.value()?, flags)? });
    Ok(())
}

fn automatic_registers(args: &mut Args, class: String, flags: &mut Flags) -> Result<()> {
    use RegisterClass::{Cbv, Sampler, Srv, Uav};
    args.hlsl.automatic_registers.extend::<&[_]>(match &*class {
        // Push constants never have a register here.
        "push" => &[],
        "cbv" => &[Cbv],
        "srv" => &[Srv],
        "uav" => &[Uav],
        "sampler" => &[Sampler],
        "all" => &[Cbv, Srv, Uav, Sampler],
        other => return Err(flags.invalid(other)),
    });
    Ok(())
}

fn semantic(args: &mut Args, location: String, flags: &mut Flags) -> Result<()> {
    args.hlsl.vertex_semantics.push((number(location, flags)?, flags.value()?));
    Ok(())
}

fn named_semantic(args: &mut Args, name: String, flags: &mut Flags) -> Result<()> {
    args.hlsl.named_vertex_semantics.push((name, flags.value()?));
    Ok(())
}

/// What the flags ask for, those that all languages share among them.
pub fn target(args: &Args) -> Target {
    let (own, shared) = (&args.hlsl, &args.glsl);
    Target::Hlsl(HlslOptions {
        add_first_vertex: own.add_first_vertex || own.shader_model == Some(68),
        flip_y: shared.flip_y,
        fix_clip_space: shared.fix_clip_space,
        flatten_uniform_blocks: shared.flatten_uniform_blocks,
        remove_unused_variables: shared.remove_unused_variables,
        ..own.clone()
    })
}
