//! What every front end shares: files, spans, interned names, typed indices, diagnostics and limits.
//!
//! All the files of a compilation lie in one [`Sources`], so a [`Span`] is two numbers, and a [`Diagnostic`] finds its
//! file and line only when it is shown.
//!
//! ```
//! use shadewright_source::{Diagnostic, Sources, Span};
//!
//! let mut sources = Sources::default();
//! sources.add("a.frag", "void main() {\n  colour = 1;\n}")?;
//! let error = Diagnostic::error("unknown-name", "there is no `colour`").at(Span::new(16, 22));
//! assert_eq!(error.short(&sources), "a.frag:2:3: error: there is no `colour`");
//! # Ok::<(), Diagnostic>(())
//! ```

#![deny(missing_docs)]

pub mod advice;
pub mod analysis;
mod arena;
mod diagnostic;
mod explain;
mod include;
mod interner;
pub mod limits;
pub mod lints;
mod render;
mod sort;
mod sources;
mod span;
mod spelling;

pub use arena::{Arena, Identified, Idx, List, Pool};
pub use diagnostic::{Details, Diagnostic, Fix, Label, Severity};
pub use explain::explanations;
pub use include::{IncludeRequest, Included, Includer, normal_path};
pub use interner::{Interner, Name};
pub use render::printable;
pub use sort::sort_by_number;
pub use sources::{COMMAND_LINE, File, FileId, Location, Sources, decode};
pub use span::Span;
pub use spelling::{closest, describe_char, words};
