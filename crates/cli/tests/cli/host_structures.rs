//! The declarations that `build` writes for a host, which the system's compilers must take.

use crate::sandbox::Sandbox;

const SHADER: &str = "#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8, local_size_y = 4) in;
struct Light { vec3 direction; };
struct Sum { double total; float count; };
layout(buffer_reference) buffer Node { Node next; int type; };
layout(set = 1, binding = 2) uniform Params { float gain; Light lights[2]; layout(row_major) mat2x3 turn; float taps[2]; } params;
layout(binding = 0, scalar) buffer Data { Sum sum; float last; vec3 points[]; };
layout(push_constant) uniform Push { Node first; };
void main() { points[0] = params.lights[first.type].direction * params.gain; }";

const KERNEL: &str = "struct Item { turn: mat2x2f, int: u32 }
@group(0) @binding(1) var<storage, read_write> items: array<Item>;
@compute @workgroup_size(64) fn step() { items[0].turn = items[1].turn; }";

#[test]
fn blocks_become_structures_with_their_padding() {
    let manifest = "[output]\nheader = 's.h'\nrust = 's.rs'\nstructures = true\n[defaults]\noptimize = 'performance'\n\
        [[shader]]\nsource = 'a.comp'\nname = 'blur'\n[[shader]]\nsource = 'b.wgsl'\nname = 'type'";
    let sandbox = Sandbox::new(&[("a.comp", SHADER), ("b.wgsl", KERNEL), ("shaders.toml", manifest)]);
    sandbox.ok("build shaders.toml");
    let declarations =
        |name, start| sandbox.text(name).split_once(start).map(|(_, rest)| format!("{start}{rest}")).unwrap();
    insta::assert_snapshot!("host_structures_in_c", declarations("s.h", "#define"));
    insta::assert_snapshot!("host_structures_in_rust", declarations("s.rs", "pub mod"));
    if cfg!(unix) {
        sandbox.shell("cc -std=c11 -fsyntax-only -x c s.h && c++ -fsyntax-only -x c++ s.h && rustc -Dwarnings --crate-type lib --emit metadata s.rs");
    }
}
