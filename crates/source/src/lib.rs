//! What every front end shares: files, spans, interned names, typed indices, diagnostics and limits.

mod arena;
mod diagnostic;
mod interner;
pub mod limits;
mod render;
mod sources;
mod span;
mod spelling;

pub use arena::{Arena, Idx, List, Pool};
pub use diagnostic::{Details, Diagnostic, Label, Severity};
pub use interner::{Interner, Name};
pub use render::printable;
pub use sources::{File, FileId, Location, Sources, decode};
pub use span::Span;
pub use spelling::{closest, describe_char};
