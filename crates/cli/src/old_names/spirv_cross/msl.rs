//! spirv-cross's flags for MSL.

use anyhow::Result;
use shadewright::Target;
use shadewright::translate::{MslConventions, MslOptions};

use super::flags::{Args, Flag, Language, number};
use crate::flags::Takes::{Joined, Nothing, Separate};
use crate::flags::{Flags, Row};

/// A flag that turns an option on.
macro_rules! enable {
    ($option:ident) => {
        Flag::Apply(|args, _, _| {
            args.msl.$option = true;
            Ok(())
        })
    };
}

#[rustfmt::skip]
pub const FLAGS: &[Row<Flag>] = &[
    ("--msl --metal", Nothing, Flag::Language(Language::Msl)),
    ("--msl-version", Separate, Flag::Apply(version)),
    ("--msl-ios", Nothing, enable!(ios)),
    ("--msl-decoration-binding", Nothing, enable!(bindings_as_indices)),
    ("--msl-argument-buffers", Nothing, enable!(argument_buffers)),
    ("--msl-force-active-argument-buffer-resources", Nothing, enable!(whole_argument_buffers)),
    ("--msl-discrete-descriptor-set", Separate, Flag::Apply(|args, set, flags| number(set, flags).map(|set| args.msl.discrete_sets.push(set)))),
    ("--msl-device-argument-buffer", Separate, Flag::Apply(|args, set, flags| number(set, flags).map(|set| args.msl.device_sets.push(set)))),
    ("--msl-framebuffer-fetch", Nothing, enable!(framebuffer_fetch)),
    ("--msl-pad-fragment-output", Nothing, enable!(pad_fragment_outputs)),
    ("--msl-disable-frag-depth-builtin", Nothing, enable!(no_depth)),
    ("--msl-disable-frag-stencil-ref-builtin", Nothing, enable!(no_stencil)),
    ("--msl-texture-buffer-native", Nothing, Flag::Apply(|args, _, _| {
        args.has_texture_buffers = true;
        Ok(())
    })),
    // The text is the same for both tiers, and has what the others ask for or does without what they turn off.
    ("--msl-argument-buffer-tier", Separate, Flag::Always),
    ("--msl-ios-use-simdgroup-functions --msl-no-manual-helper-invocation-updates --msl-force-native-arrays", Nothing, Flag::Always),
    ("--msl-capture-output --msl-domain-lower-left --msl-raw-buffer-tese-input --msl-multi-patch-workgroup \
      --msl-vertex-for-tessellation", Nothing, Flag::Refused("MSL is written for vertex, fragment and compute shaders")),
    ("--msl-", Joined, Flag::Refused("it is not among those that --help lists")),
];

/// The version has two digits for its minor part and two for a patch, as in 20100. Text for 3.2 suits any later one.
fn version(args: &mut Args, text: String, flags: &mut Flags) -> Result<()> {
    let version = number(text, flags)?;
    args.msl.version = Some((version / 10000 * 10 + (version / 100 % 100).min(9)).min(32));
    Ok(())
}

/// What the flags ask for, those that all languages share among them.
pub fn target(args: &Args) -> Target {
    Target::Msl(MslOptions {
        conventions: MslConventions::SpirvCross,
        texel_buffers_as_2d: !args.has_texture_buffers,
        zero_variables: args.glsl.zero_variables,
        fix_clip_space: args.glsl.fix_clip_space,
        flip_y: args.glsl.flip_y,
        ..args.msl.clone()
    })
}
