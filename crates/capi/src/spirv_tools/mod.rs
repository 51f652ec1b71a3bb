//! SPIRV-Tools' C interface for assembling, disassembling, validating and optimising, which
//! `include/spirv-tools/libspirv.h` declares.

mod environment;
mod optimizer;
mod results;
mod text;
mod validator;
