//! DirectX containers, from DXC and FXC: reading, editing and signing them, their YAML form, and DXIL listings.
//!
//! ```
//! use shadewright_dx::{Container, PartName, verify};
//!
//! let mut container = Container::default();
//! container.add("PRIV".parse()?, b"mine".as_slice())?;
//! let bytes = container.to_signed_bytes()?;
//! verify(&bytes)?;
//! assert_eq!(*Container::parse(&bytes)?.part(PartName(*b"PRIV"))?.data, *b"mine");
//! # Ok::<(), shadewright_dx::Error>(())
//! ```

#![deny(missing_docs)]

mod bitcode;
mod container;
mod digest;
mod error;
mod field;
mod info;
mod parts;
mod reader;
mod select;
mod tables;
mod value;
pub mod yaml;

pub use bitcode::{ListingOptions, disassemble};
pub use container::{Container, Part, PartName};
pub use digest::{DigestStatus, sign, verify};
pub use error::{Error, Result};
pub use info::Info;
pub use select::{Category, Selection, Syntax};
