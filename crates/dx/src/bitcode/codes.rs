//! The numbers of blocks and of their records, named as in LLVM 3.7's `LLVMBitCodes.h`.

/// The kinds of block.
pub mod block {
    pub const BLOCKINFO: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const PARAMATTR: u64 = 9;
    pub const PARAMATTR_GROUP: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const IDENTIFICATION: u64 = 13;
    pub const VALUE_SYMTAB: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const METADATA_ATTACHMENT: u64 = 16;
    pub const TYPE: u64 = 17;
}

/// The records of the module's own block.
pub mod module {
    pub const VERSION: u64 = 1;
    pub const TRIPLE: u64 = 2;
    pub const DATALAYOUT: u64 = 3;
    pub const ASM: u64 = 4;
    pub const SECTIONNAME: u64 = 5;
    pub const GLOBALVAR: u64 = 7;
    pub const FUNCTION: u64 = 8;
    pub const ALIAS: u64 = 9;
    pub const GCNAME: u64 = 11;
    pub const COMDAT: u64 = 12;
}

/// The records of the type table.
pub mod ty {
    pub const NUMENTRY: u64 = 1;
    pub const VOID: u64 = 2;
    pub const FLOAT: u64 = 3;
    pub const DOUBLE: u64 = 4;
    pub const LABEL: u64 = 5;
    pub const OPAQUE: u64 = 6;
    pub const INTEGER: u64 = 7;
    pub const POINTER: u64 = 8;
    pub const HALF: u64 = 10;
    pub const ARRAY: u64 = 11;
    pub const VECTOR: u64 = 12;
    pub const X86_FP80: u64 = 13;
    pub const FP128: u64 = 14;
    pub const PPC_FP128: u64 = 15;
    pub const METADATA: u64 = 16;
    pub const X86_MMX: u64 = 17;
    pub const STRUCT_ANON: u64 = 18;
    pub const STRUCT_NAME: u64 = 19;
    pub const STRUCT_NAMED: u64 = 20;
    pub const FUNCTION: u64 = 21;
}

/// The records of a block of constants. `CE` is a constant expression.
pub mod constant {
    pub const SETTYPE: u64 = 1;
    pub const NULL: u64 = 2;
    pub const UNDEF: u64 = 3;
    pub const INTEGER: u64 = 4;
    pub const WIDE_INTEGER: u64 = 5;
    pub const FLOAT: u64 = 6;
    pub const AGGREGATE: u64 = 7;
    pub const STRING: u64 = 8;
    pub const CSTRING: u64 = 9;
    pub const CE_BINOP: u64 = 10;
    pub const CE_CAST: u64 = 11;
    pub const CE_GEP: u64 = 12;
    pub const CE_SELECT: u64 = 13;
    pub const CE_EXTRACTELT: u64 = 14;
    pub const CE_INSERTELT: u64 = 15;
    pub const CE_SHUFFLEVEC: u64 = 16;
    pub const CE_CMP: u64 = 17;
    pub const CE_SHUFVEC_EX: u64 = 19;
    pub const CE_INBOUNDS_GEP: u64 = 20;
    pub const DATA: u64 = 22;
}

/// The records of a block of metadata. The nodes of debug information are numbered on from `GENERIC_DEBUG`.
pub mod metadata {
    pub const STRING: u64 = 1;
    pub const VALUE: u64 = 2;
    pub const NODE: u64 = 3;
    pub const NAME: u64 = 4;
    pub const DISTINCT_NODE: u64 = 5;
    pub const KIND: u64 = 6;
    pub const LOCATION: u64 = 7;
    pub const NAMED_NODE: u64 = 10;
    pub const GENERIC_DEBUG: u64 = 12;
}

/// The records of a function's body. An `_OLD` form leaves out a type that the newer one has.
pub mod function {
    pub const DECLAREBLOCKS: u64 = 1;
    pub const BINOP: u64 = 2;
    pub const CAST: u64 = 3;
    pub const GEP_OLD: u64 = 4;
    pub const SELECT: u64 = 5;
    pub const EXTRACTELT: u64 = 6;
    pub const INSERTELT: u64 = 7;
    pub const SHUFFLEVEC: u64 = 8;
    pub const CMP: u64 = 9;
    pub const RET: u64 = 10;
    pub const BR: u64 = 11;
    pub const SWITCH: u64 = 12;
    pub const INVOKE: u64 = 13;
    pub const UNREACHABLE: u64 = 15;
    pub const PHI: u64 = 16;
    pub const ALLOCA: u64 = 19;
    pub const LOAD: u64 = 20;
    pub const VAARG: u64 = 23;
    pub const STORE_OLD: u64 = 24;
    pub const EXTRACTVAL: u64 = 26;
    pub const INSERTVAL: u64 = 27;
    pub const CMP2: u64 = 28;
    pub const VSELECT: u64 = 29;
    pub const INBOUNDS_GEP_OLD: u64 = 30;
    pub const INDIRECTBR: u64 = 31;
    pub const DEBUG_LOC_AGAIN: u64 = 33;
    pub const CALL: u64 = 34;
    pub const DEBUG_LOC: u64 = 35;
    pub const FENCE: u64 = 36;
    pub const CMPXCHG_OLD: u64 = 37;
    pub const ATOMICRMW: u64 = 38;
    pub const RESUME: u64 = 39;
    pub const LOADATOMIC: u64 = 41;
    pub const STOREATOMIC_OLD: u64 = 42;
    pub const GEP: u64 = 43;
    pub const STORE: u64 = 44;
    pub const STOREATOMIC: u64 = 45;
    pub const CMPXCHG: u64 = 46;
    pub const LANDINGPAD: u64 = 47;
}
