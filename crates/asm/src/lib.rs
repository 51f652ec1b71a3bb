//! SPIR-V as text: an assembler, and listings in the styles of spirv-dis and glslang.
//!
//! ```
//! use shadewright_asm::{AssembleOptions, DisassembleOptions, assemble, disassemble};
//!
//! let words = assemble("%t = OpTypeInt 32 0  %c = OpConstant %t 7", &AssembleOptions::default()).unwrap();
//! assert!(disassemble(&words, &DisassembleOptions::default())?.ends_with("%uint_7 = OpConstant %uint 7\n"));
//! # Ok::<(), shadewright_spirv::ReadError>(())
//! ```

#![deny(missing_docs)]

mod assemble;
mod hex_stream;
mod listing;
mod number;

pub use assemble::{AssembleOptions, assemble};
pub use hex_stream::words_from_hex;
pub use listing::{DisassembleOptions, Printer, Style, disassemble, disassemble_in_pieces, disassemble_to_bytes};

/// Whether a byte may be in the name of an id.
static IS_NAME_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};
