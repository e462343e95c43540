//! TypeScript: reading it with SWC, building it as a tree, printing it as Prettier would, and merging it.

mod literal;
mod merge;
mod nesting;
mod parse;
mod print;
pub mod resolve;
pub mod syntax;
mod token;
mod tree;

pub use literal::{is_identifier, is_reserved, string_literal};
pub use merge::*;
pub use parse::{Comment, Parsed, map_in_parallel, parse, span_of};
#[cfg(test)]
pub use print::print_object_file;
pub use print::{print_block_file, print_expr, print_member, print_statements};
pub use resolve::{is_code, without_ending};
pub use token::token_digest;
pub use tree::*;
