//! A Journey file to sentences with spans. Reading the sentences is the grammar's job.

mod model;

pub use model::*;
