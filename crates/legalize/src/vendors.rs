//! Vendors' instructions that have standard twins.

use shadewright_ir::Module;
use shadewright_lift::Refusal;
use shadewright_spirv::Capability;

/// AMD's reductions have standard twins, which more drivers take.
pub fn replace_vendor_groups(module: &mut Module) -> Result<(), Refusal> {
    if !module.has_capability(Capability::Groups) {
        return Ok(());
    }
    shadewright_opt::apply(module, &shadewright_opt::Pass::AmdExtToKhr, &Default::default()).map_err(Refusal::new)
}
