//! Azure DevOps: its work items, plans and test runs, and the way from an item's text to test cases, features and Journeys.
//!
//! Only `transport`, `api`, `plan` and `run` talk to the service, and nothing is written without a [`consent::Permit`].

mod api;
pub mod attachment;
mod code_delta;
mod connection;
pub mod consent;
pub mod criteria;
pub mod dedup;
pub mod draft;
pub mod gap;
pub mod item;
pub mod link;
pub mod manual;
mod parameters;
pub mod plan;
mod rich_text;
pub mod run;
mod steps;
pub mod test_case;
mod text;
mod transport;

pub use connection::Connection;
pub use rich_text::plain as plain_text;
pub use text::squeeze;
pub use transport::Client;
