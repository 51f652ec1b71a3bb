//! GLSL's critical section must start and end in `main`, outside any control flow. SPIR-V's may be anywhere.

use shadewright_ir::{Id, Module};
use shadewright_spirv::{Capability, Op};

/// If GLSL cannot have the section where it is, takes it out and gives true. The whole shader must then be the section.
pub fn widen(module: &mut Module) -> bool {
    let kinds = [
        Capability::FragmentShaderPixelInterlockEXT,
        Capability::FragmentShaderSampleInterlockEXT,
        Capability::FragmentShaderShadingRateInterlockEXT,
    ];
    if !kinds.into_iter().any(|kind| module.has_capability(kind)) {
        return false;
    }
    let is_bound = |module: &Module, id: Id| {
        matches!(module[id].op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT)
    };
    let main = module.functions.iter().find(|function| function.id == module.entry_points[0].function);
    let blocks = main.into_iter().flat_map(|main| &main.blocks);
    let before_return = blocks.take_while(|block| block.depth == 0 || !block.returns(module));
    let placed =
        before_return.filter(|block| block.depth == 0 && block.continue_target.is_none()).flat_map(|block| &block.body);
    let (placed, all) =
        (placed.filter(|&&id| is_bound(module, id)).count(), module.code().filter(|&id| is_bound(module, id)).count());
    let must_widen = placed != all || all > 2;
    if must_widen {
        module.rewrite_code(|cursor, id| {
            if !is_bound(cursor, id) {
                cursor.keep(id);
            }
        });
    }
    must_widen
}
