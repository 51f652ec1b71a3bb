//! Orders and dominators of a graph of indices.
//!
//! Nodes are `0..n`. Nothing here recurses, so a graph of any depth fits any stack, and each structure can be refilled
//! in place, so a caller with many small graphs allocates once.
//!
//! ```
//! use shadewright_flow::{Dominators, Graph};
//!
//! let diamond = Graph::from_edges(4, &[(0, 1), (0, 2), (1, 3), (2, 3)]);
//! let dominators = Dominators::new(&diamond, 0);
//! assert_eq!(dominators.parent(3), Some(0));
//! assert!(!dominators.dominates(1, 3));
//! assert!(Dominators::post(&diamond).dominates(3, 1));
//! ```

#![deny(missing_docs)]

mod dominators;
mod graph;
mod order;

pub use dominators::Dominators;
pub use graph::Graph;
pub use order::DepthFirst;

/// Stands for no node, and for the number of a node that a walk did not reach.
const NONE: u32 = u32::MAX;
