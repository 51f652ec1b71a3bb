//! Help while a shader is written: diagnostics, hover, completion, navigation and renaming.
//!
//! A [`Workspace`] holds the open documents and answers questions about them. It is plain data in and out, with no
//! thread, clock or file, so a web page can use it as it is. The `server` feature puts the Language Server Protocol
//! in front of it, and a [`Project`] on disk behind it.
//!
//! ```
//! use shadewright_lsp::{LoneFiles, Position, Workspace};
//!
//! let mut workspace = Workspace::new(LoneFiles);
//! workspace.set_text("a.wgsl", "const SIDE = 4 * 2;\nconst AREA = SIDE * SDIE;");
//! assert_eq!(workspace.problems("a.wgsl")[0].fixes[0].title, "Write `SIDE`");
//! let hover = workspace.hover("a.wgsl", Position { line: 1, character: 14 }).unwrap();
//! assert_eq!(hover.markdown, "```wgsl\nconst SIDE: AbstractInt = 8\n```");
//! ```
//!
//! Nothing is incremental: after an edit, the whole shader is checked again by the request that a build would make.

#![deny(missing_docs)]

mod completion;
mod cursor;
mod hover;
mod includers;
mod navigation;
mod outline;
mod positions;
mod problems;
mod project;
mod rename;
#[cfg(feature = "server")]
pub mod server;
mod signature;
mod workspace;

pub use completion::Completion;
pub use hover::Hover;
pub use outline::Symbol;
pub use positions::{Edit, Location, Position, Range};
pub use problems::{Problem, QuickFix};
pub use project::{LoneFiles, Project, Settings};
pub use shadewright::source::analysis::{Kind, Signature};
pub use signature::SignatureHelp;
pub use workspace::Workspace;
