//! TypeScript: reading it with SWC, building it as a tree, printing it as Prettier would, and merging it.

mod nesting;
mod parse;
mod tree;

pub use parse::{Comment, Parsed, map_in_parallel, parse, span_of};
pub use tree::*;
