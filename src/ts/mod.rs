//! TypeScript: reading it with SWC, building it as a tree, printing it as Prettier would, and merging it.

mod tree;

pub use tree::*;
